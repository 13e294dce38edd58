use std::cmp::Ordering;

use pontoon::memory::{calloc, free, malloc, memchr, memcmp, memcpy, memmove, memset, realloc};
use pontoon::{Pointer, Result};

use crate::support::*;

#[test]
fn allocation_is_zeroed_counted_and_never_dangles() -> Result<()> {
    let _exclusive = exclusive();
    let (mut block, cleared) = (malloc(3)?, calloc(2, 4)?);
    assert_eq!((&*cleared.as_bytes()?, totals()), (&[0; 8][..], (2, 11)));
    memset(&mut block, 7, 2)?;
    realloc(&mut block, 5)?;
    assert_eq!((&*block.as_bytes()?, totals()), (&[7, 7, 0, 0, 0][..], (2, 13)));

    let view = block.clone();
    assert_refused!(realloc(&mut block, 1), Shared { .. });
    assert_refused!(free(&mut block), Shared { .. });
    drop(view);
    free(&mut block)?;
    free(&mut block)?;
    assert_refused!(memset(&mut block, 0, 0), Null);
    realloc(&mut block, 1)?;
    assert_eq!(totals(), (2, 9));
    Ok(())
}

#[test]
fn the_position_counts_elements_and_the_length_bytes() -> Result<()> {
    let _exclusive = exclusive();
    let mut ints = Pointer::<i32>::new(3)?;
    memset(ints.set_position(1)?, 0xFF, 4)?;
    assert_eq!(ints.set_position(0)?.to_vec()?, [0, -1, 0]);
    assert_eq!((memchr(&ints, 0xFF, 12)?, memchr(&ints, 0xFF, 4)?), (Some(4), None));
    let zeroes = malloc(12)?;
    assert_eq!(
        (memcmp(&ints, &zeroes, 4)?, memcmp(&ints, &zeroes, 5)?),
        (Ordering::Equal, Ordering::Greater)
    );
    Ok(())
}

#[test]
fn only_memmove_may_overlap() -> Result<()> {
    let _exclusive = exclusive();
    let bytes = Pointer::from_slice(b"abcdef")?;
    assert_refused!(memcpy(&mut bytes.offset(2)?, &bytes, 3), Overlap);
    memmove(&mut bytes.offset(2)?, &bytes, 3)?;
    assert_eq!(bytes.to_vec()?, b"ababcf");
    memcpy(&mut bytes.clone(), &bytes.offset(3)?, 3)?;
    assert_eq!(bytes.to_vec()?, b"bcfbcf");
    Ok(())
}

#[test]
fn every_length_is_checked_on_both_sides() -> Result<()> {
    let _exclusive = exclusive();
    let (mut short, mut long) = (Pointer::from_value(1u32)?, Pointer::from_value(2u64)?);
    for result in [
        memset(&mut short, 0, 5),
        memcpy(&mut short, &long, 5),
        memcpy(&mut long, &short, 5),
        memmove(&mut short, &long, 5),
        memmove(&mut long, &short, 5),
        memcmp(&short, &long, 5).map(drop),
        memcmp(&long, &short, 5).map(drop),
        memchr(&short, 0, 5).map(drop),
    ] {
        assert_refused!(result, OutOfRange { what: "byte count", value: 5, max: 4, .. });
    }
    assert_eq!((short.get(0)?, long.get(0)?), (1, 2));
    Ok(())
}
