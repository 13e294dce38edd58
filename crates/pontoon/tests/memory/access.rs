use std::collections::HashSet;
use std::ffi::c_void;

use pontoon::{Pointer, Result};

use crate::support::*;

#[test]
fn indices_count_from_the_position_and_stop_at_the_limit() -> Result<()> {
    let _exclusive = exclusive();
    let mut numbers = Pointer::from_slice(&[10, 11, 12, 13])?;
    numbers.set_position(1)?.set_limit(3)?;
    assert_eq!((numbers.get(0)?, numbers.len()), (11, Some(2)));
    assert_eq!(numbers.as_ptr().addr(), numbers.address() + 4);
    assert_refused!(numbers.get(2), IndexOutOfRange { index: 2, len: 2, .. });
    assert_refused!(numbers.set(usize::MAX, 0), IndexOutOfRange { .. });
    assert_refused!(numbers.set_limit(0), OutOfRange { what: "limit", .. });
    assert_refused!(numbers.set_limit(5), OutOfRange { what: "limit", .. });
    let message = numbers.set_position(99).unwrap_err().to_string();
    assert_eq!(message, "position 99 is out of range: it must be from 0 to 3");
    Ok(())
}

#[test]
fn views_share_the_memory_and_stay_inside_it() -> Result<()> {
    let _exclusive = exclusive();
    let edges = Pointer::<Edge>::new(4)?;
    let mut third = edges.offset(2)?;
    third.get_mut(0)?.from_port = 200;
    assert_eq!((edges.get(2)?.from_port, third.capacity(), totals()), (200, 2, (1, 32)));
    assert_eq!(third.offset(-2)?, edges);
    assert_eq!(edges.view(1..=2)?.len(), Some(2));
    for count in [-3, 3, isize::MIN, isize::MAX] {
        assert_refused!(third.offset(count), OutOfRange { what: "offset", min: -2, max: 2, .. });
    }
    assert_refused!(edges.view(..=usize::MAX), OutOfRange { what: "range end", .. });
    assert_refused!(edges.view(5..), OutOfRange { what: "range start", .. });
    Ok(())
}

#[test]
fn bulk_writes_keep_to_position_and_limit() -> Result<()> {
    let _exclusive = exclusive();
    let all = Pointer::from_slice(&[1u16, 2, 3, 4, 5])?;
    all.offset(1)?.put(&all.view(..3)?)?;
    assert_eq!(all.to_vec()?, [1, 1, 2, 3, 5]);
    all.view(..1)?.fill(9)?;
    all.view(1..2)?.zero()?;
    all.view(2..3)?.fill_bytes(1)?;
    all.offset(5)?.fill(7)?;
    assert_refused!(all.offset(3)?.put(&all), OutOfRange { value: 5, max: 2, .. });
    assert_refused!(all.offset(4)?.put_slice(&[0, 0]), OutOfRange { value: 2, max: 1, .. });
    assert_eq!(all.to_vec()?, [9, 0, 257, 3, 5]);
    Ok(())
}

#[test]
fn slices_are_the_memory_itself() -> Result<()> {
    let _exclusive = exclusive();
    let mut numbers = Pointer::<u32>::new(3)?;
    let address = numbers.set_position(1)?.as_ptr();
    assert_eq!(numbers.as_slice()?.as_ptr_range(), address..address.wrapping_add(2));
    assert_eq!(numbers.as_bytes()?.as_ptr(), address.cast());
    numbers.as_mut_bytes()?[4..].copy_from_slice(&77u32.to_ne_bytes());
    assert_eq!(*numbers.as_mut_slice()?, [0, 77]);
    Ok(())
}

#[test]
fn an_allocation_has_many_readers_or_one_writer() -> Result<()> {
    let _exclusive = exclusive();
    let mut numbers = Pointer::<u32>::new(2)?;
    let mut bytes = numbers.cast::<u8>()?;

    let reader = numbers.as_slice()?;
    assert_eq!(bytes.get(0)?, 0);
    assert_refused!(bytes.set(0, 1), Borrowed { mutably: false, .. });
    assert_refused!(numbers.clone().put(&numbers), Borrowed { mutably: false, .. });
    drop(reader);

    let writer = numbers.as_mut_slice()?;
    assert_refused!(bytes.as_bytes(), Borrowed { mutably: true, .. });
    assert_refused!(bytes.zero(), Borrowed { mutably: true, .. });
    drop(writer);
    bytes.zero()
}

#[test]
fn a_forgotten_guard_blocks_access_but_not_freeing() -> Result<()> {
    let _exclusive = exclusive();
    let mut padded = Pointer::<Padded>::new(1)?;
    let mut bytes = padded.cast::<u8>()?;
    let mut guard = padded.as_mut_slice()?;
    guard.copy_from_slice(&Padded::dirty(1, 2));
    std::mem::forget(guard);
    drop(padded);
    assert_refused!(bytes.get(1), Borrowed { mutably: true, .. });
    assert_refused!(bytes.resize(16), Borrowed { mutably: true, .. });
    assert!(bytes.release());
    Ok(())
}

#[test]
fn null_empty_and_unknown_are_three_states() -> Result<()> {
    let _exclusive = exclusive();
    let (mut null, empty) = (Pointer::<u32>::default(), Pointer::<u32>::new(0)?);
    let mut backing = [1u32, 2, 3];
    let mut unknown = Pointer::from_raw(backing.as_mut_ptr());
    let state = |pointer: &Pointer<u32>| (pointer.is_null(), pointer.is_empty(), pointer.len());
    assert_eq!(state(&null), (true, true, Some(0)));
    assert_eq!(state(&empty), (false, true, Some(0)));
    assert_eq!(state(&unknown), (false, false, None));

    assert_refused!(null.fill(0), Null);
    assert_refused!(null.offset(1), Null);
    assert!(null.as_ptr().is_null() && null.cast::<u8>()?.is_null());
    assert_eq!(*empty.as_slice()?, []);
    assert_refused!(unknown.get(0), UnknownLength);
    assert_refused!(unknown.zero(), UnknownLength);
    assert_refused!(unknown.set_position(0), UnknownLength);
    assert_refused!(unknown.offset(isize::MIN), OutOfRange { .. });
    assert_eq!(unknown.cast::<u8>()?.len(), None);

    let mut tail = unknown.offset(1)?;
    // SAFETY: two elements follow, and nothing else uses them.
    assert_eq!(unsafe { tail.assume_capacity(2) }?.to_vec()?, [2, 3]);
    // SAFETY: as above.
    assert_refused!(unsafe { tail.assume_capacity(1) }, KnownLength);
    Ok(())
}

#[test]
fn two_routes_to_one_element_are_equal_and_hash_alike() -> Result<()> {
    let _exclusive = exclusive();
    let first = Pointer::<u32>::new(4)?;
    let mut moved = first.clone();
    moved.set_position(2)?;
    assert_eq!(moved, first.offset(2)?);
    assert_ne!(moved, first);
    let set = HashSet::from([first.offset(2)?, moved, first, Pointer::null(), Pointer::null()]);
    assert_eq!(set.len(), 3);
    Ok(())
}

#[test]
fn debug_shows_the_state() -> Result<()> {
    let _exclusive = exclusive();
    let mut numbers = Pointer::<u32>::new(4)?;
    let address = numbers.set_position(1)?.set_limit(3)?.address();
    let rest = "position: 1, limit: 3, capacity: 4, references: 1, deallocator: free";
    assert_eq!(format!("{numbers:?}"), format!("Pointer<u32> {{ address: {address:#x}, {rest} }}"));
    assert_eq!(format!("{numbers:p}"), format!("{:#x}", address + 4));
    assert_eq!(format!("{:?}", Pointer::<u8>::null()), "Pointer<u8>(null)");
    let unknown = Pointer::from_raw(std::ptr::dangling_mut::<u8>());
    assert_eq!(format!("{unknown:?}"), "Pointer<u8> { address: 0x1, capacity: unknown, deallocator: none }");
    Ok(())
}

#[test]
fn size_and_field_offsets_by_name() -> Result<()> {
    assert_eq!((Pointer::<Edge>::size_of(), Pointer::<c_void>::size_of()), (8, 1));
    let offset = Pointer::<Edge>::offset_of;
    assert_eq!((offset("type")?, offset("r#type")?, offset("reserved")?), (2, 2, 3));
    let message = offset("port").unwrap_err().to_string();
    assert!(message.ends_with("no field `port`; its fields are [from_port, to_port, type, reserved]"));
    Ok(())
}
