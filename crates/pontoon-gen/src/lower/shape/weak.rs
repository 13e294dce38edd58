//! `std::weak_ptr`. It may be empty or expired, so it needs no `Option`.

use quote::quote;

use super::Mode;
use crate::model::codec::Family;
use crate::model::rust_type::{Library, RustType};
use crate::plan::Shape;

pub(super) fn shape(spelled: String, target: RustType, mode: Mode) -> Shape {
    let (owned, codec) = (Library::WeakPtr.of(target), Family::Weak.of(spelled));
    let get = quote!(__reader.value::<#owned>());
    let (rust, value) = match mode {
        Mode::Lend { .. } => (owned.shared(), quote!(*__value)),
        Mode::Own | Mode::Borrow => (owned, quote!(__value)),
    };
    Shape { rust, codec, put: quote!(__tape.value(::pontoon::glue::address(#value));), get, ..Shape::of(&[]) }
}
