use pontoon::Result;
use pontoon_fixtures::shortcuts::cpp_containers::string;
use pontoon_fixtures::shortcuts::quick::{self, Point, Silo, Tank, Tower, Unit};

/// The functions that have a way around their wrappers.
fn bypassing() -> Vec<&'static str> {
    let functions = include_str!(concat!(env!("OUT_DIR"), "/shortcuts/bindings.rs")).split("pub fn ").skip(1);
    let bypassing = functions.filter(|text| text.contains("pontoon_no_shortcuts"));
    let mut names = Vec::from_iter(bypassing.filter_map(|text| text.split(['(', '<']).next()));
    // clang has that body too, and gcc another.
    names.retain(|name| *name != "by_compiler");
    names.sort();
    names
}

#[test]
fn only_what_is_that_simple_has_a_shortcut() {
    let expected = "corner corner_mut farther height is_open label level made place_of rate scaled set_label set_level \
                    set_open unit";
    assert_eq!(bypassing().join(" "), expected);
}

#[test]
fn getters_and_setters_reach_the_field_that_cpp_does() -> Result<()> {
    let mut tank = Tank::new()?;
    assert_eq!((tank.level()?, tank.is_open(), tank.unit()?, tank.rate()?), (-40, true, Unit::gallon, 0.5));
    tank.set_level(70)?;
    tank.set_open(false);
    tank.set_label(-3).corner_mut()?.y = 8;
    assert_eq!((tank.widened()?, tank.counted()?, tank.level()?, tank.flags()?), (70, 71, 71, 5));
    assert_eq!((tank.is_open(), tank.unit()?, tank.label(), tank.corner()?.y), (false, Unit::gallon, -3, 8));
    assert_eq!(tank.by_compiler()?, tank.expected_by_compiler()?);
    Ok(())
}

#[test]
fn a_noexcept_function_gets_its_arguments_as_from_cpp() -> Result<()> {
    let (tank, far) = (Tank::new()?, Point { x: 9, y: 1 });
    assert_eq!((tank.scaled(-2, -30.0, Unit::gallon), Tank::made()), (-9, 1984));
    assert_eq!((tank.farther(&far).x, tank.farther(&Point { x: 0, y: 0 }).x), (9, 3));
    Ok(())
}

#[test]
fn overrides_and_bases_elsewhere_in_the_object_are_respected() -> Result<()> {
    let silo = Silo::new()?;
    let tower: &Tower = &silo;
    assert_eq!((tower.height()?, tower.depth()?, tower.floors()), (12, -1, 1));
    assert_eq!((tower.level()?, tower.scaled(4, 0.0, Unit::litre)), (-40, -10));
    Ok(())
}

#[test]
fn a_string_that_the_program_holds_is_not_copied() -> Result<()> {
    let mut text = string::from_value("longer than a string's own buffer".into());
    let place = std::ptr::from_ref::<string>(&text).addr();
    assert_eq!([quick::place_of(&text), quick::place_of(&*text), quick::place_of(&mut text)], [place; 3]);
    assert_eq!(quick::checked_place_of(&text)?, place);
    assert_ne!(quick::place_of(&text[..]), place);
    assert_eq!(quick::joined("a\0b", &text)?, "alonger than a string's own buffer");
    assert_eq!(quick::joined(text, "")?.len(), 33);
    Ok(())
}
