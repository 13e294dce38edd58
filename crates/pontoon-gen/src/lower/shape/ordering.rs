//! The results of `<=>`. They travel as -1, 0 or 1, and 2 for values that are not ordered.

use quote::quote;

use crate::model::codec::Family;
use crate::model::rust_type::Library;
use crate::plan::Shape;

pub(super) fn total(spelled: String) -> Shape {
    Shape {
        rust: Library::Ordering.bare(),
        codec: Family::Ordering.of(spelled).with(false),
        put: quote!(__tape.value(*__value as i8);),
        get: quote!(::core::cmp::Ord::cmp(&__reader.value::<i8>(), &0)),
        ..Shape::of(&[])
    }
}

pub(super) fn partial(spelled: String) -> Shape {
    Shape {
        rust: Library::Ordering.bare().optional(),
        codec: Family::Ordering.of(spelled).with(true),
        put: quote!(__tape.value(__value.map_or(2, |__order| __order as i8));),
        get: quote!({
            let __sign = __reader.value::<i8>();
            (__sign != 2).then(|| ::core::cmp::Ord::cmp(&__sign, &0))
        }),
        ..Shape::of(&[])
    }
}
