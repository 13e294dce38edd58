//! `std::bitset<N>`, which is a `[bool; N]`: element `i` is C++'s `bits[i]`.

use quote::quote;

use crate::model::codec::Family;
use crate::model::ir::*;
use crate::model::rust_type::RustType;
use crate::model::tokens::number;
use crate::plan::Shape;

pub(super) fn shape(spelled: String, len: u64) -> Shape {
    let count = number(len);
    Shape {
        rust: RustType::Array(RustType::from(Prim::Bool).into(), len),
        codec: Family::Bitset.of(spelled),
        put: quote!(__tape.value(__value.as_ptr());),
        get: quote!(__reader.bits::<#count>()),
        ..Shape::of(&[])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_sides_have_the_length() {
        let shape = shape("std::bitset<70>".into(), 70);
        assert_eq!(shape.rust, RustType::Array(RustType::Primitive("bool").into(), 70));
        assert_eq!(shape.codec.to_string(), "pontoon::Bitset<std::bitset<70>>");
    }
}
