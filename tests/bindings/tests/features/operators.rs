use pontoon::{Owned, Result};
use pontoon_fixtures::operators::ops::{self, Access, Cell, Label, Length, Mask, Matrix, Node, Row, Urgency};

use crate::support::status;

#[test]
fn a_function_without_a_trait_stays_bound() {
    for name in ["ops::Cursor::operator[]", "ops::operator<<", "ops::Guarded::operator~"] {
        assert_eq!(status("operators", name).as_deref(), Some("bound"), "{name}");
    }
}

#[test]
fn an_rvalue_operand_is_taken() -> Result<()> {
    let mut left = Node::new("a")?;
    left += Node::new("b")?;
    assert_eq!(left.text(), "ab");
    Ok(())
}

#[test]
fn text_is_a_string_and_bytes_are_a_vector() {
    assert_eq!(Owned::<Label>::from("text").source(), "string");
    assert_eq!(Owned::<Label>::from(&b"text"[..]).source(), "bytes");
}

#[test]
fn an_alias_of_size_t_is_usize() {
    assert_eq!(usize::from(Length { value: 2 } + 3usize), 5);
}

#[test]
fn a_conversion_to_an_optional_of_another_type_is_from() {
    assert_eq!(Option::<i32>::from(Length { value: 2 }), Some(2));
}

#[test]
fn a_view_points_at_the_callers_value() -> Result<()> {
    let matrix = Matrix { corner: 1 };
    assert!(Row::from(&matrix).shows(&matrix)?);
    Ok(())
}

#[test]
fn not_is_the_logical_operator_where_there_are_both() {
    assert_eq!([!Mask { bits: 0 }, !Mask { bits: 1 }], [true, false]);
}

#[test]
fn the_complement_does_not_stand_in_for_an_unsafe_not() {
    // A method of the type's own traits would make this one ambiguous.
    trait Lacks {
        fn not(self) -> &'static str;
    }
    impl Lacks for ops::Guarded {
        fn not(self) -> &'static str {
            "no `Not`"
        }
    }
    #[expect(unused_imports)]
    use std::ops::Not;
    assert_eq!(ops::Guarded::default().not(), "no `Not`");
}

#[test]
fn declared_comparisons_are_called_and_the_others_derived() -> Result<()> {
    let (unknown, a, b) = (Cell::new("")?, Cell::new("a")?, Cell::new("b")?);
    assert_eq!([unknown == a, unknown != a, unknown >= a, unknown <= a], [false, false, true, false]);
    assert_eq!([b > a, a > b, a <= b], [true, false, true]);
    Ok(())
}

#[test]
fn an_enums_own_operators_replace_the_built_in_ones() {
    let mut sorted = [Urgency::Second, Urgency::First, Urgency::Third];
    sorted.sort_by(Ord::cmp);
    assert_eq!(sorted, [Urgency::Third, Urgency::Second, Urgency::First]);
    assert_eq!([Urgency::Third < Urgency::First, Urgency::Third > Urgency::First], [true, true]);
    assert_eq!((!Access::Read, Access::Read | Access::Write), (Access::Write, Access(3)));
}

#[test]
fn a_generic_function_takes_i64_as_long() -> Result<()> {
    assert_eq!(ops::width(1i64)?, 1);
    Ok(())
}
