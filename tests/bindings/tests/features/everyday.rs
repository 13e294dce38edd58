use std::cmp::Ordering::{Equal, Greater, Less};
use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant, UNIX_EPOCH};

use pontoon::Result;
use pontoon_fixtures::everyday::daily::*;

#[test]
fn the_first_and_the_last_moment_survive_a_round_trip() -> Result<()> {
    // The clock of libstdc++ counts nanoseconds, and that of libc++ microseconds.
    let firsts = [Duration::from_nanos, Duration::from_micros].map(|ticks| UNIX_EPOCH - ticks(1 << 63));
    assert!(firsts.contains(&limit(false)?));
    assert!(is_limit(limit(false)?)? && is_limit(limit(true)?)?);
    Ok(())
}

#[test]
fn a_point_that_the_other_side_cannot_hold_is_an_error() -> Result<()> {
    assert!(last_hour().unwrap_err().to_string().contains("out of range for Rust"));
    assert_eq!(seconds_of(UNIX_EPOCH - Duration::from_secs(32768))?, -32768);
    let error = seconds_of(UNIX_EPOCH + Duration::from_secs(32768)).unwrap_err();
    assert!(error.to_string().contains("out of range for C++"));
    Ok(())
}

#[test]
fn an_instant_is_on_the_steady_clock() -> Result<()> {
    let (before, theirs, after) = (Instant::now(), now()?, Instant::now());
    // Under valgrind, the two readings that relate the clocks lie far apart.
    assert!(before <= theirs && theirs <= after + Duration::from_millis(50));
    assert_eq!(same(before)?, before);
    Ok(())
}

#[test]
fn a_strong_ordering_sorts() -> Result<()> {
    let mut names = [("Ann", "Yew"), ("Cy", "Ash"), ("Bo", "Ash")].map(Name::from);
    names.sort();
    assert_eq!(names.map(|name| name.first().unwrap()), ["Bo", "Cy", "Ann"]);
    let orders = [Some(Less), Some(Equal), None].map(|order| reversed(order).unwrap());
    assert_eq!(orders, [Some(Greater), Some(Equal), None]);
    Ok(())
}

#[test]
fn both_sides_see_one_atomic() -> Result<()> {
    let mut tally = Tally::new()?;
    tally.hits().fetch_add(4usize, SeqCst);
    assert_eq!(tally.hit()?, 5);
    tally.is_open().store(false, SeqCst);
    assert_eq!((tally.hit()?, bump(visits())?, bump(&AtomicI32::new(1))?), (0, 8, 2));
    Ok(())
}

#[test]
fn an_enum_converts_to_the_integers_that_hold_it() {
    assert_eq!((i32::from(minus), i64::from(minus)), (-1, -1));
    assert_eq!((u16::from(Port::web), i32::from(Port::web)), (80, 80));
}

#[test]
fn a_tuple_leaves_out_the_arguments_that_braces_could() -> Result<()> {
    let mut extent = Extent_long::new(5, 1)?;
    assert_eq!((volume((2, 3))?, volume((2, 3, 4))?, volume(extent.set_volume(5))?), (6, 24, 5));
    assert_eq!(length(&Name::from(("Ann", "Yew")))?, 3);
    Ok(())
}

#[test]
fn an_instantiation_has_the_operators_of_its_template() {
    assert_eq!((Extent_long::from((2, 3)) * 7).to_string(), "42");
}

#[test]
fn a_template_with_defaults_is_a_plain_function_beside_its_generic_form() -> Result<()> {
    assert_eq!((half()?, half_as::<f32>()?, half_double()?), (0.5f64, 0.5f32, 0.5f64));
    Ok(())
}
