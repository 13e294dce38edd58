use std::ffi::c_void;

use pontoon::{Pointer, Result, memory};

use crate::support::*;

#[test]
fn a_cast_rescales_from_the_position() -> Result<()> {
    let _exclusive = exclusive();
    let mut ints = Pointer::from_slice(&[0, 0, -1, -1, 0, 0, 0])?;
    let longs = ints.set_position(2)?.set_limit(4)?.cast::<i64>()?;
    assert_eq!((longs.position(), longs.limit(), longs.capacity()), (0, 1, 2));
    assert_eq!((longs.get(0)?, ints.reference_count()), (-1, Some(2)));
    Ok(())
}

#[test]
fn an_untyped_pointer_casts_to_a_struct() -> Result<()> {
    let _exclusive = exclusive();
    let untyped: Pointer<c_void> = memory::malloc(48)?;
    untyped.cast::<Edge>()?.get_mut(1)?.to_port = 9;
    assert_eq!((untyped.as_bytes()?[9], untyped.cast::<Params>()?.len()), (9, Some(2)));
    assert_eq!(untyped.cast::<Params>()?.to_untyped()?, untyped);
    Ok(())
}

#[test]
fn a_misaligned_or_ragged_cast_is_an_error_and_leaves_the_totals() -> Result<()> {
    let _exclusive = exclusive();
    let bytes = Pointer::<u8>::new_aligned(256, 128)?;
    assert_refused!(bytes.view(1..5)?.cast::<u32>(), Misaligned { align: 4, .. });
    assert_refused!(bytes.view(64..192)?.cast::<Wide>(), Misaligned { align: 128, .. });
    assert_refused!(bytes.view(..6)?.cast::<u32>(), Indivisible { bytes: 6, size: 4, .. });
    assert_refused!(Pointer::from_raw(std::ptr::dangling_mut::<u8>()).cast::<u16>(), Misaligned { .. });
    assert_eq!((totals(), bytes.reference_count()), ((1, 256), Some(1)));
    Ok(())
}

#[test]
fn padding_reads_as_zero_even_outside_the_view_that_was_cast() -> Result<()> {
    let _exclusive = exclusive();
    let mut padded = Pointer::<Padded>::new(2)?;
    padded.put_slice(&Padded::dirty(1, 2))?;
    let bytes = padded.offset(1)?.cast::<u8>()?.offset(-8)?;
    assert_eq!(bytes.to_vec()?, [Padded::dirty(1, 2)[0].bytes(), Padded::default().bytes()].concat());
    assert_eq!(*Pointer::from_value(Padded::dirty(3, 4))?.as_bytes()?, Padded::dirty(3, 4)[0].bytes());
    Ok(())
}

#[test]
fn no_later_write_lets_padding_through() -> Result<()> {
    let _exclusive = exclusive();
    let dirty = Padded::dirty(1, 2);
    type Write<'a> = &'a dyn Fn(&mut Pointer<Padded>) -> Result<()>;
    let writes: [Write; 6] = [
        &|target| target.set(0, dirty[0]),
        &|target| target.fill(dirty[0]),
        &|target| target.put_slice(&dirty),
        &|target| target.put(&Pointer::from_slice(&dirty)?),
        &|target| target.get_mut(0).map(|mut element| *element = dirty[0]),
        &|target| target.as_mut_slice().map(|mut slice| slice.copy_from_slice(&dirty)),
    ];
    for write in writes {
        // Through a handle that is older than the cast, and through one that a cast made.
        let mut original = Pointer::<Padded>::new(1)?;
        let seen = original.clone().cast::<u8>()?;
        write(&mut original)?;
        assert_eq!(seen.to_vec()?, dirty[0].bytes());

        let bytes = Pointer::filled(8, 0xFFu8)?;
        write(&mut bytes.cast()?)?;
        assert_eq!(bytes.to_vec()?, dirty[0].bytes());
    }
    Ok(())
}

#[test]
fn casting_there_and_back_keeps_every_byte() -> Result<()> {
    let _exclusive = exclusive();
    let bytes = Pointer::filled(8, 0xFFu8)?;
    assert_eq!(*bytes.cast::<Padded>()?.as_bytes()?, [0xFF; 8]);
    let mut padded = Pointer::<Padded>::new(1)?;
    padded.fill_bytes(0xFF)?;
    assert_eq!(padded.cast::<u64>()?.get(0)?, u64::MAX);
    Ok(())
}

#[test]
fn only_the_first_cast_of_padded_memory_is_a_write() -> Result<()> {
    let _exclusive = exclusive();
    let padded = Pointer::<Padded>::new(1)?;
    let reader = padded.as_slice()?;
    assert_refused!(padded.cast::<u8>(), Borrowed { mutably: false, .. });
    drop(reader);
    padded.cast::<u8>()?;
    let reader = padded.as_slice()?;
    assert_eq!(*padded.as_bytes()?, reader[0].bytes());
    Ok(())
}

#[test]
fn an_unchecked_cast_still_checks_the_layout() -> Result<()> {
    let _exclusive = exclusive();
    let bytes = Pointer::from_slice(&[0u8, 1, 1])?;
    // SAFETY: every byte is 0 or 1, and nothing writes.
    let (flags, pairs) = unsafe { (bytes.cast_unchecked::<bool>()?, bytes.cast_unchecked::<[bool; 2]>()) };
    assert_eq!(flags.to_vec()?, [false, true, true]);
    assert_refused!(pairs, Indivisible { .. });
    Ok(())
}
