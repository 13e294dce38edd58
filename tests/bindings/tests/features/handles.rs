//! The rules for libraries of handles: closed enums, holders, setters, overload words and repairs.

use pontoon::Result;
use pontoon_fixtures::handles::shop::*;

#[test]
fn a_closed_enum_has_only_its_enumerators() -> Result<()> {
    assert_eq!([0, 1, 2, -1].map(Size::from_raw), [Some(Size::Small), Some(usual), None, None]);
    assert_eq!((millilitres(usual)?, usual.to_raw()), (400, 1));
    Ok(())
}

#[test]
fn a_handle_by_value_is_lent() -> Result<()> {
    let stock = Stock::new(3)?;
    stock.share().take(1)?;
    assert_eq!((count_of(&stock)?, stock.count()?), (2, 2));
    Ok(())
}

#[test]
fn what_a_call_leaves_broken_is_repaired() -> Result<()> {
    let (first, mut second) = (Stock::new(3)?, Stock::new(3)?);
    assert_eq!(first.take(5).unwrap_err().to_string(), "std::range_error: sold out");
    assert!(take_from(&mut second, 5).is_err());
    assert_eq!((first.count()?, second.count()?), (0, 0));
    Ok(())
}

#[test]
fn a_holder_is_made_and_used_as_what_it_holds() -> Result<()> {
    let machine = Machine::new_with(2).heat(95).call()?;
    assert_eq!((machine.brew()?, brew_twice(&machine.share())?, machine.heat()?), (2, 6, 95));
    assert_eq!(Machine::new_recipe(Recipe::new().set_shots(3))?.brew()?, 3);
    assert_eq!(size_of::<Machine>(), 16);
    Ok(())
}

#[test]
fn an_optional_span_is_an_option_of_a_slice() -> Result<()> {
    assert_eq!((last_or(Some(&[1, 2]), 9)?, last_or(None::<&[i32]>, 9)?, nothing(())?), (2, 9, 7));
    assert_eq!([last_or(3, 9)?, last_or(&[3, 4], 9)?], [3, 4]);
    Ok(())
}

#[test]
fn an_overload_takes_new_names_and_changed_types() -> Result<()> {
    let prices = [price(1)?, price_rounded(1, true)?, price_double(1.0)?, price_double_rounded(1.0, true)?];
    assert_eq!(prices, [1, 2, 10, 11]);
    Ok(())
}

#[test]
fn a_template_can_be_named_apart_from_a_function() -> Result<()> {
    assert_eq!((whole_unit()?, unit::<f32>()?), (1, 2.0));
    Ok(())
}
