//! `std::bitset<N>`, which is a `[bool; N]`: element `i` is C++'s `bits[i]`.

use quote::quote;

use super::Shape;
use crate::lower::tokens::number;
use crate::model::codec::Family;
use crate::model::ir::*;
use crate::model::rust_type::RustType;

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
    use crate::lower::tokens::show;

    #[test]
    fn both_sides_have_the_length() {
        let shape = shape("std::bitset<70>".into(), 70);
        assert_eq!(show(&shape.rust), "[bool; 70]");
        assert_eq!(shape.codec.to_string(), "pontoon::Bitset<std::bitset<70>>");
    }
}
