use std::cell::RefCell;

use pontoon::{Result, Variant2};
use pontoon_fixtures::arguments::paint::*;

#[test]
fn a_const_reference_takes_owned_and_borrowed_alike() -> Result<()> {
    let (mut canvas, cell) = (Canvas::new("plain")?, RefCell::new(Canvas::new("cell")?));
    assert_eq!([name_of(&canvas)?, name_of(&mut canvas)?, name_of(canvas)?], ["plain"; 3]);
    assert_eq!([name_of(&cell.borrow())?, name_of(&Poster::new()?)?], ["cell", "poster"]);
    Ok(())
}

#[test]
fn a_list_of_handles_can_be_one_of_references() -> Result<()> {
    let (one, two) = (Layer::new(1)?, Layer::new(2)?);
    let listed = vec![&one, &two];
    assert_eq!(
        [total(&[&one, &two])?, total(&listed)?, total(&[Layer::new(3)?])?, total(&[])?],
        [3, 3, 3, 0]
    );
    assert_eq!(one.shares()?, 1);
    Ok(())
}

#[test]
fn operands_can_be_given_up() -> Result<()> {
    let one = Layer::new(1)?;
    assert_eq!((-(&one + &one) + &one + Layer::new(5)?).depth()?, 4);
    Ok(())
}

#[test]
fn the_plain_name_takes_what_any_overload_would() -> Result<()> {
    let layer = Layer::new(1)?;
    assert_eq!([above(&layer, &layer)?, above(&layer, 7)?], ["layer 1", "shade 7"]);
    assert_eq!(above_with(&layer, &layer).margin(2).call()?, "layer 3");
    assert_eq!(above_with(&layer, 7).strictly(true).call()?, "shade 8");
    assert_eq!(
        [mix(&layer, &layer)?, mix(&layer, 2)?, mix(0.5, &layer)?],
        ["layer layer", "layer level", "level layer"]
    );
    let labels = [label(c"a")?, label(1)?, label(1u32)?, label(0.5)?, label(true)?];
    assert_eq!(labels, ["text", "int", "unsigned", "double", "bool"]);
    assert_eq!([named("a")?, named(String::from("b"))?, named(3)?], ["name a", "name b", "number 3"]);
    assert_eq!(count(5_000_000_000)?, "long");
    Ok(())
}

#[test]
fn optionals_and_variants_take_the_bare_value() -> Result<()> {
    assert_eq!([fill(2)?, fill(Some(2))?, fill(None)?], ["2 9 -", "2 9 -", "-1 9 -"]);
    assert_eq!(fill_with(1).sizes(&[4, 5]).unit("cm").call()?, "1 2 cm");
    assert_eq!(fill_with(1).sizes(Some(&[4])).unit(Some("in".into())).call()?, "1 1 in");
    assert_eq!([pad(2)?, pad(Same::default())?, pad(Variant2::V0(3.into()))?], ["2", "same", "3"]);
    Ok(())
}

#[test]
fn a_builder_chooses_by_its_optional_arguments() -> Result<()> {
    let layer = Layer::new(4)?;
    assert_eq!(clamp_with().low(None).high(&layer).call()?, "layers 0 4");
    assert_eq!(
        [clamp_with().low(1).high(2).call()?, clamp_with().high(2).call()?],
        ["shades 1 2", "shades 0 2"]
    );
    let mixed = clamp_with().low(1).high(&layer).call().unwrap_err();
    assert_eq!(mixed.to_string(), "no overload of `paint::clamp` takes this mix of arguments");
    Ok(())
}

#[test]
fn a_builder_has_the_setters_of_its_options() -> Result<()> {
    assert_eq!([stroke(6)?, stroke_with(6).tip("flat").call()?], ["2 round", "2 flat"]);
    let mut given = BrushOptions::new();
    given.set_tip("fan");
    assert_eq!(stroke_with(6).options(&given).width(6).call()?, "1 fan");
    assert_eq!(given.width(), 1);
    Ok(())
}

#[test]
fn a_rule_for_a_class_holds_where_it_is_used() {
    let breach = stroke_with(6).width(0).call().unwrap_err();
    assert_eq!(breach.to_string(), "`paint::stroke` requires `options.width() > 0`");
}

#[test]
fn an_error_knows_the_line_of_the_call() -> Result<()> {
    let zero = Layer::new(0)?;
    let (thrown, breach, line) = (op_neg(&zero), stroke_with(6).width(0).call(), line!());
    for error in [thrown.map(drop).unwrap_err(), breach.unwrap_err()] {
        assert_eq!((error.location().file(), error.location().line()), (file!(), line));
        assert!(format!("{error:?}").starts_with(&format!("{error}\n    at {}:{line}:", file!())));
    }
    Ok(())
}
