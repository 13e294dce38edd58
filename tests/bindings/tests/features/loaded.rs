use pontoon_fixtures::loaded::*;

use crate::support::panic_of;

#[test]
fn the_first_call_loads_the_library() {
    assert_eq!(cbrt(8.0), 2.0);
    assert!(libraries::math.path().unwrap().ends_with("libm.so.6"));
}

#[test]
fn what_is_missing_gives_the_presets_status() {
    assert_eq!((absent_start(), math_of_the_future()), (LINK_NO_LIBRARY, LINK_NO_SYMBOL));
}

#[test]
fn errors_name_what_is_missing() {
    assert!(load().unwrap_err().to_string().contains("libpontoon-absent.so.1"));
    assert!(panic_of(absent_count).contains("libpontoon-absent.so.1"));
    let error = libraries::math.symbol("math_of_the_future").unwrap_err().to_string();
    assert!(error.contains("math_of_the_future") && error.contains("libm.so.6"), "{error}");
}

#[test]
fn an_inline_function_calls_through_to_the_library() {
    assert_eq!((cube_side(8.0), start_inline()), (2.0, LINK_NO_LIBRARY));
}

#[test]
fn a_status_can_be_the_first_member_of_a_struct() {
    let report = absent_check();
    assert_eq!((report.code, report.detail), (LINK_NO_LIBRARY, 0));
}
