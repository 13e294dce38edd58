use std::collections::BTreeMap;
use std::fmt::Write;

use pontoon::{BString, Result};
use pontoon_fixtures::containers::cpp_containers::vector_int;
use pontoon_fixtures::containers::depot::*;

use crate::support::panic_of;

#[test]
fn cxx_sees_each_change_at_once() -> Result<()> {
    let mut depot = Depot::new()?;
    write!(depot.name_mut(), "dock {}", 4).unwrap();
    depot.counts_mut().extend([3, 1, 2]);
    depot.counts_mut().sort();
    depot.labels_mut().push("fragile".into());
    depot.labels_mut().get_mut(0).unwrap().push_str("!");
    depot.bins_mut().entry("nuts".into()).or_default().extend([5, 6]);
    assert_eq!(depot.describe()?, "dock 4: 1 2 3 fragile! nuts=2");
    Ok(())
}

#[test]
fn a_text_has_the_methods_of_a_string() -> Result<()> {
    let mut depot = Depot::new()?;
    let name = depot.name_mut();
    name.set("a name that is too long to be inline");
    name.replace_range(2..6, b"\0\xff");
    name.truncate(9);
    name.insert(0, b'[');
    name.push_char('é');
    shout(name)?;
    assert_eq!((name.remove(1), name.pop()), (b'a', Some(b'!')));
    assert_eq!(*name, b"[ \0\xff that\xc3\xa9");
    assert!(panic_of(|| name.replace_range(50.., "")).contains("50"));
    Ok(())
}

/// Does the same to a `Vec` and to a container, and compares them after each step.
macro_rules! beside_a_vec {
    ($container:expr, $item:expr) => {{
        let (container, mut model, item) = ($container, Vec::new(), $item);
        macro_rules! both {
            ($it:ident => $step:expr) => {
                let ours = { let $it = &mut *container; $step };
                let rusts = { let $it = &mut model; $step };
                assert_eq!((ours, container.to_value()), (rusts, model.clone()), stringify!($step));
            };
        }
        both!(it => it.extend([5, 3, 3, 8, 1, 9, 4].map(item)));
        both!(it => it.insert(2, item(6)));
        both!(it => it.remove(0));
        both!(it => it.dedup());
        both!(it => it.reverse());
        both!(it => Vec::from_iter(it.drain(1..3)));
        both!(it => it.resize(9, item(2)));
        both!(it => it.retain(|element| *element != item(3)));
        both!(it => it.sort());
        both!(it => it.split_off(3));
        both!(it => it.pop());
        both!(it => it.truncate(50));
        both!(it => it.clear());
        both!(it => it.pop());
    }};
}

#[test]
fn each_sequence_does_what_a_vec_does() -> Result<()> {
    let mut depot = Depot::new()?;
    beside_a_vec!(depot.counts_mut(), |number: i32| number);
    beside_a_vec!(depot.queue_mut(), |number: i32| number);
    beside_a_vec!(depot.flags_mut(), |number: i32| number % 2 == 0);
    beside_a_vec!(depot.labels_mut(), |number: i32| BString::from(number.to_string().repeat(30)));
    Ok(())
}

#[test]
fn an_index_past_the_end_panics() -> Result<()> {
    let mut depot = Depot::new()?;
    depot.queue_mut().push_front(1);
    assert_eq!(depot.queue().get(1), None);
    assert_eq!(panic_of(|| depot.queue()[1]), "index out of bounds: the len is 1 but the index is 1");
    assert_eq!(panic_of(|| depot.queue_mut().insert(2, 0)), "cannot insert at 2 among 1 elements");
    assert_eq!(panic_of(|| depot.counts_mut().remove(0)), "cannot remove element 0 of 0");
    Ok(())
}

#[test]
fn maps_and_sets_use_the_order_and_the_keys_of_cxx() -> Result<()> {
    let mut depot = Depot::new()?;
    depot.doors_mut().extend([2, 9, 4, 9]);
    assert_eq!(Vec::from_iter(depot.doors().iter().copied()), [9, 4, 2]);
    assert_eq!((depot.doors_mut().remove(&4), depot.doors_mut().remove(&4)), (true, false));

    let owners = depot.owners_mut();
    assert_eq!((owners.insert(1, "ann".into()), owners.insert(1, "bo".into())), (None, Some("ann".into())));
    owners.extend([(2, "cy".into()), (3, "di".into())]);
    owners.retain(|&door, _| door != 2);
    assert_eq!(owners.remove(&3).unwrap(), "di");
    assert_eq!(*owners, BTreeMap::from([(1, "bo")]));

    depot.visits_mut().extend([(1, 10), (1, 11)]);
    assert_eq!(format!("{:?}", depot.visits()), "{1: 10, 1: 11}");
    Ok(())
}

#[test]
fn a_single_value_is_replaced_where_it_lies() -> Result<()> {
    let mut depot = Depot::new()?;
    assert_eq!((depot.limit_mut().replace(Some(3)), depot.limit()), (None, Some(3)));
    *depot.spare_mut() = Some(Crate::new(8)?);
    assert_eq!(depot.spare_mut().take().unwrap().weight(), 8);
    assert!(depot.spare_mut().is_none());
    Ok(())
}

#[test]
fn nothing_is_copied_to_read_a_container_or_to_pass_it_on() -> Result<()> {
    let mut depot = Depot::new()?;
    depot.crates_mut().push(Crate::new(8)?);
    depot.counts_mut().push(1);
    assert_eq!((depot.stock()?[0].copies(), copies_in(depot.stock()?)?), (0, 0));
    assert_eq!(copies_in(&[&Crate::new(8)?])?, 1);
    assert_eq!(address_of(depot.counts())?, depot.counts().as_ptr().addr());
    Ok(())
}

#[test]
fn a_program_can_own_one() -> Result<()> {
    let (mut own, mut rusts) = (vector_int::from_value(vec![1]), vec![1]);
    own.reserve(99);
    assert_eq!(room_after_append(&mut own)?, 100);
    room_after_append(&mut rusts)?;
    assert_eq!(own, rusts);
    assert_eq!(own.clone(), [1, 7]);
    Ok(())
}

#[test]
fn an_exception_is_a_panic_and_leaves_the_container_whole() -> Result<()> {
    let mut depot = Depot::new()?;
    depot.crates_mut().extend([Crate::new(1)?, Crate::new(-1)?]);
    assert!(panic_of(|| depot.crates().to_owned()).contains("too light to copy"));
    assert_eq!(Vec::from_iter(depot.crates().iter().map(Crate::weight)), [1, -1]);
    Ok(())
}
