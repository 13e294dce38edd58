use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::time::Duration;

use pontoon::{BStr, BString, Complex, Owned, Result, Variant2, Variant4};
use pontoon_fixtures::standard_types::kin::*;

use crate::support::{panic_of, status, thrown};

fn keys(cuts: &[i32]) -> Result<Vec<Owned<Key>>> {
    cuts.iter().copied().map(Key::new).collect()
}

fn cuts(keys: &[Owned<Key>]) -> Vec<i32> {
    keys.iter().map(|key| key.cut()).collect()
}

#[test]
fn optionals() -> Result<()> {
    assert_eq!([halve(Some(8))?, halve(Some(3))?, halve(None)?], [Some(4), None, None]);
    assert_eq!((shout(Some("a\0b".into()))?, shout(None)?), (Some("a\0b!".into()), None));
    for value in [None, Some(None), Some(Some(false)), Some(Some(true))] {
        assert_eq!(same_maybe(value)?, value);
    }
    assert_eq!(next_token(Some(&*Token::new(1)?))?.unwrap().id(), 2);
    assert_eq!(same_wide(Some(Wide { lanes: [1, 2, 3, 4] }))?.unwrap().lanes, [1, 2, 3, 4]);
    Ok(())
}

#[test]
fn variants() -> Result<()> {
    assert_eq!(next_cell(Variant4::V0(()))?, Variant4::V1(7));
    assert_eq!(next_cell(Variant4::V1(-12))?, Variant4::V2("-12".into()));
    assert_eq!(next_cell(Variant4::V2("ab".into()))?, Variant4::V3(vec![0.5, 0.5]));
    assert_eq!(next_cell(Variant4::V3(&[]))?, Variant4::V0(()));
    assert_eq!(same_side(Variant2::V1(3))?, Variant2::V1(3));
    assert!(matches!(same_key(Variant2::V0(Key::new(5)?))?, Variant2::V0(key) if key.cut() == 5));
    Ok(())
}

#[test]
fn tuples_and_arrays() -> Result<()> {
    let (point, text, flag) = rotate((true, Point { x: -2, y: 0.5 }, "text"))?;
    assert_eq!((point.x, point.y, text, flag), (-2, 0.5, "text".into(), true));
    assert_eq!(flip((255, "x"))?, ("x".into(), 255));
    let (mut a, mut b) = (9, 4);
    *ordered(&mut a, &mut b)?.0 = 0;
    assert_eq!((a, b), (9, 0));
    assert_eq!(reverse([1, 2, 3])?, [3, 2, 1]);
    assert_eq!(swap_words(["a", "b"])?, ["b", "a"]);
    Ok(())
}

#[test]
fn spans_are_not_copied() -> Result<()> {
    assert_eq!((total(&[0.5, 2.0])?, total(&[])?), (2.5, 0.0));
    let mut values = [10; 3];
    count_up(&mut values)?;
    assert_eq!(values, [10, 11, 12]);
    assert!(std::ptr::eq(tail(&values)?, &values[1..]));
    Ok(())
}

#[test]
fn views_of_converted_elements() -> Result<()> {
    assert_eq!(join(&["a", "", "c"])?, "ac");
    assert_eq!(halves("abcd")?, ["ab", "cd"]);
    assert_eq!(same_wide_text(&[0x1F600, 0, 0xD800])?, [0x1F600, 0, 0xD800]);
    // What C++ wrote to converted copies would be lost.
    assert_eq!(status("standard-types", "kin::shout_all").unwrap(), "skipped");
    Ok(())
}

#[test]
fn a_span_of_fixed_extent_takes_no_other_length() -> Result<()> {
    assert_eq!(third(&[1, 2, 3])?, 3);
    assert_eq!(thrown(third(&[1])), "std::length_error: the span needs exactly 3 elements");
    Ok(())
}

#[test]
fn sets_maps_and_lists() -> Result<()> {
    assert_eq!(sorted(&HashSet::from(["b", "a"]))?, BTreeSet::from(["a", "b"].map(BString::from)));
    assert_eq!(hashed(&BTreeSet::from([1, -1]))?, HashSet::from([-1, 1]));
    assert_eq!(bag(&[2, 1, 2])?, [1, 2, 2]);
    assert_eq!(queue(&[2.5, -1.0, 2.5])?, [-1.0, 2.5]);
    let inverse = by_value(&HashMap::from([("x", 2), ("y", 1), ("z", 2)]))?;
    assert_eq!(inverse, [(1, "y".into()), (2, "x".into()), (2, "z".into())]);
    Ok(())
}

#[test]
fn long_containers_outgrow_the_tapes_first_block() -> Result<()> {
    let numbers: Vec<i32> = (0..5000).collect();
    assert_eq!(bag(&numbers)?, numbers);
    assert_eq!(cuts(&recut(keys(&numbers[..100])?)?), numbers[..101]);
    Ok(())
}

#[test]
fn deep_nesting_in_each_direction() -> Result<()> {
    let row = vec![None, Some((Variant4::V2("x".into()), ["y".into()]))];
    let expected: Deep = BTreeMap::from([((1, "a".into()), row), ((2, "".into()), Vec::new())]);
    assert_eq!(make_deep()?, expected);

    let row = [None, Some((Variant4::V2(BStr::new("x")), [BStr::new("y")]))];
    assert!(is_deep(&BTreeMap::from([((1, "a"), &row[..]), ((2, ""), &[])]))?);
    assert!(!is_deep(&BTreeMap::from([((1, "a"), &row[..1]), ((2, ""), &[])]))?);

    let mut deep = expected.clone();
    deep.pop_last();
    deepen(&mut deep)?;
    assert_eq!(deep, expected);
    Ok(())
}

#[test]
fn durations_round_up_and_refuse_what_does_not_fit() -> Result<()> {
    assert_eq!(whole_milliseconds(Duration::from_micros(1_002_999))?, Duration::from_millis(1003));
    assert_eq!(in_minutes(Duration::from_secs(90))?, Duration::from_secs(90));
    assert_eq!(seconds(i64::MAX)?, Duration::from_secs(i64::MAX as u64));
    assert_eq!(short_ticks(Duration::from_secs(32767))?, 32767);
    assert!(thrown(short_ticks(Duration::from_secs(32768))).starts_with("std::range_error"));
    assert!(thrown(whole_milliseconds(Duration::MAX)).starts_with("std::range_error"));
    assert!(thrown(seconds(-1)).starts_with("std::range_error"));
    Ok(())
}

#[test]
fn complex_numbers() -> Result<()> {
    assert_eq!(square(Complex { re: 1.0, im: 2.0 })?, Complex { re: -3.0, im: 4.0 });
    assert_eq!(conjugates(&[Complex { re: 1.0, im: 2.0 }])?, [Complex { re: 1.0, im: -2.0 }]);
    Ok(())
}

#[test]
fn move_only_elements_are_given_or_lent() -> Result<()> {
    let mut ring = recut(keys(&[7, 8])?)?;
    assert_eq!(sum_cuts(&mut ring)?, 17);
    drop_last(&mut ring)?;
    assert_eq!(cuts(&ring), [7, 8]);

    let labelled = label(vec![ring.pop(), None])?;
    assert_eq!(labelled[BStr::new("8")].as_ref().unwrap().cut(), 8);
    assert!(labelled[BStr::new("none")].is_none());
    Ok(())
}

#[test]
fn changes_through_a_reference_come_back_even_after_an_exception() -> Result<()> {
    let mut switch = None;
    toggle(&mut switch)?;
    assert_eq!(switch, Some("on".into()));
    let (mut a, mut b) = (BString::from("a"), BString::from("b".repeat(40)));
    exchange(&mut a, &mut b)?;
    assert_eq!((a.len(), b), (40, "a".into()));

    let mut numbers = vec![1];
    assert_eq!(thrown(push_then_throw(&mut numbers)), "std::runtime_error: late");
    assert_eq!(numbers, [1, 9]);
    Ok(())
}

#[test]
fn members_are_read_and_changed_in_place() -> Result<()> {
    let mut shelf = Shelf::new()?;
    // SAFETY: the pointer is only compared.
    assert_eq!(shelf.numbers()?.as_ptr(), unsafe { shelf.first_number()? });
    shelf.keys_mut()?.push(Key::new(6)?);
    assert_eq!(shelf.keys()?.iter().map(|key| key.cut()).collect::<Vec<_>>(), [4, 6]);
    shelf.note_mut().set(Some("dusty".into()));
    assert_eq!(shelf.note().unwrap(), "dusty");
    assert_eq!(shelf.set_note(None).note(), None);
    Ok(())
}

#[test]
fn an_exception_in_mid_conversion_leaks_and_doubles_nothing() -> Result<()> {
    let (good, stuck) = (Token::new(1)?, Token::new(-1)?);
    assert_eq!(sum_ids(&[&good, &good])?, 2);
    assert_eq!(thrown(sum_ids(&[&good, &stuck, &good])), "std::domain_error: stuck");
    assert_eq!(thrown(tokens(&[1, 2, -3, 4])), "std::domain_error: stuck");
    assert_eq!(Token::live(), 2);

    let mut list = vec![good];
    assert_eq!(thrown(add_token(&mut list, -5)), "std::domain_error: stuck");
    list.push(stuck);
    assert_eq!(thrown(add_token(&mut list, 5)), "std::domain_error: stuck");
    assert_eq!((list.len(), Token::live()), (2, 2));
    Ok(())
}

#[test]
fn a_push_that_throws_panics_and_loses_nothing() -> Result<()> {
    let (mut shelf, stuck) = (Shelf::new()?, Token::new(-1)?);
    shelf.add_token(1)?;
    assert_eq!(panic_of(|| shelf.tokens().unwrap().push(stuck)), "std::domain_error: stuck");
    assert_eq!((shelf.token_count()?, Token::live()), (1, 1));
    Ok(())
}

#[test]
fn a_bitset_is_an_array_with_the_same_indexes() -> Result<()> {
    assert_eq!(bit_text([true, false, false, true, false])?, "01001");
    let only = |set: [usize; 3]| std::array::from_fn(|at| set.contains(&at));
    assert_eq!(shifted(only([0, 62, 127]), 2)?, only([2, 64, 129]));
    let mut all = vec![[true, false], [false, false]];
    flip_all(&mut all)?;
    assert_eq!(all, [[false, true], [true, true]]);
    let mut switches = Switches::default();
    assert_eq!(switches.on(), [false, true, true]);
    switches.set_on([true, false, false]);
    assert_eq!(switches.on(), [true, false, false]);
    // A long one stays an object.
    assert_eq!(size_of_val(many_bits()?), 6400 / 8);
    Ok(())
}
