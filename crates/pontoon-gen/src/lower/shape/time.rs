//! `std::chrono`'s durations and points in time.

use proc_macro2::TokenStream;
use quote::quote;

use crate::model::codec::{Codec, Family};
use crate::model::rust_type::Library;
use crate::plan::Shape;

/// `Tape` and `Reader` each have the `method`.
fn shape(rust: Library, codec: Codec, method: TokenStream) -> Shape {
    Shape {
        rust: rust.bare(),
        codec,
        put: quote!(__tape.#method(*__value);),
        get: quote!(__reader.#method()),
        ..Shape::of(&[])
    }
}

pub(super) fn duration(spelled: String) -> Shape {
    shape(Library::Duration, Family::Duration.of(spelled), quote!(duration))
}

pub(super) fn system_time(spelled: String) -> Shape {
    shape(Library::SystemTime, Family::TimePoint.of(spelled), quote!(system_time))
}

pub(super) fn instant(spelled: String) -> Shape {
    shape(Library::Instant, Family::TimePoint.of(spelled), quote!(instant))
}
