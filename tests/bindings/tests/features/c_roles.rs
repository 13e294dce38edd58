use std::ffi::c_char;
use std::sync::Arc;
use std::thread;

use pontoon_fixtures::c_roles::*;

use crate::support::panic_of;

#[test]
fn strings_are_lent_nullable_or_owned() {
    assert_eq!(text_length(c"four"), 4);
    assert_eq!((text_length_or(Some(c"ab"), -1), text_length_or(None, -1)), (2, -1));
    assert_eq!(text_upper(c"quiet").as_deref(), Some(c"QUIET"));
    assert_eq!(text_after(c"key=value", b'=' as c_char), (1, Some(c"value")));
    assert_eq!(text_after(c"key", b'=' as c_char), (0, None));

    let mut bus = bus_new().unwrap();
    assert_eq!(bus_get_name(&bus), None);
    bus_name(&mut bus, c"night");
    assert_eq!(bus_get_name(&bus), Some(c"night"));
}

#[test]
fn slices_give_their_length() {
    assert_eq!((dot(&[1, 2, 3], &[4, 5, 6]), dot(&[], &[])), (32, 0));
    let mut bytes = [0; 4];
    bytes_fill(&mut bytes[1..3], 9);
    assert_eq!(bytes, [0, 9, 9, 0]);
}

#[test]
fn a_length_that_c_would_get_wrong_panics() {
    assert!(panic_of(|| dot(&[1, 2], &[1])).contains("equally long"));
    assert!(panic_of(|| dot(&[0; 256], &[0; 256])).contains("256"));
}

#[test]
fn an_owned_result_is_freed_by_its_function() {
    let (made, (status, opened)) = (bus_new(), bus_open(1));
    assert_eq!((status, bus_count()), (0, 2));
    drop((made, opened));
    assert!(matches!(bus_open(0), (-1, None)));
    assert_eq!(bus_count(), 0);
}

#[test]
fn scoped_callbacks_borrow_and_nest() {
    let mut pairs = Vec::new();
    range_each(3, |outer| {
        range_each(outer, |inner| {
            pairs.push((outer, inner));
            0
        });
        0
    });
    assert_eq!(pairs, [(1, 0), (2, 0), (2, 1)]);
}

#[test]
fn many_callbacks_are_kept_and_each_is_destroyed_once() {
    let (mut bus, captured) = (bus_new().unwrap(), Arc::new(1));
    for number in 0..1000 {
        let captured = Arc::clone(&captured);
        bus_listen(&mut bus, move |event| event * number + *captured);
    }
    assert_eq!((bus_emit(&bus, 2), Arc::strong_count(&captured)), (1_000_000, 1001));
    drop(bus);
    assert_eq!(Arc::strong_count(&captured), 1);
}

#[test]
fn a_kept_callback_runs_on_a_thread_of_c() {
    let (mut bus, home) = (bus_new().unwrap(), thread::current().id());
    bus_listen(&mut bus, move |event| if thread::current().id() == home { 0 } else { event });
    assert_eq!((bus_emit(&bus, 7), bus_emit_from_thread(&bus, 7)), (0, 7));
}

#[test]
fn a_panic_waits_for_c_to_return() {
    assert_eq!(panic_of(|| range_each(3, |number| panic!("at {number}"))), "at 0");
    assert_eq!(range_visits(), 3);
}

#[test]
fn a_panic_in_a_destroyed_callback_reaches_the_owner() {
    struct Bomb;
    impl Drop for Bomb {
        fn drop(&mut self) {
            panic!("dropped");
        }
    }
    let (mut bus, bomb) = (bus_new().unwrap(), Bomb);
    bus_listen(&mut bus, move |_| size_of_val(&bomb) as i32);
    assert_eq!(panic_of(|| drop(bus)), "dropped");
    assert_eq!(bus_count(), 0);
}
