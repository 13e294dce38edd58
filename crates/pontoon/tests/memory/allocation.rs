use std::cell::Cell;
use std::ffi::c_void;
use std::hint::black_box;
use std::panic::catch_unwind;

use pontoon::{Plain, Pointer, PointerArray, Result, memory};

use crate::support::*;

#[test]
fn the_sample_from_the_design() -> Result<()> {
    let _exclusive = exclusive();
    let mut edges = Pointer::<Edge>::new(4)?;
    edges.set_position(1)?;
    assert_eq!((edges.position(), edges.limit(), edges.capacity()), (1, 4, 4));
    assert_eq!((memory::total_count(), memory::total_bytes()), (1, 32));
    memory::set_max_bytes(Some(memory::parse_bytes("1k")?));
    assert!(Pointer::<u8>::new(2048).is_err());
    Ok(())
}

#[test]
fn elements_start_as_their_default() -> Result<()> {
    let _exclusive = exclusive();
    assert_eq!(Pointer::<Padded>::new(3)?.to_vec()?, [Padded::default(); 3]);
    assert_eq!(Pointer::<bool>::new_signed(2)?.to_vec()?, [false; 2]);
    assert!(Pointer::<Params>::new(2)?.get(1)?.name.is_null());
    assert_eq!(Pointer::from_value(1.5)?.to_vec()?, [1.5]);
    assert_eq!(Pointer::filled(3, [1u8, 2])?.to_vec()?, [[1, 2]; 3]);
    Ok(())
}

#[test]
fn memory_is_aligned_for_its_type_or_as_asked() -> Result<()> {
    let _exclusive = exclusive();
    let mut live = Vec::new();
    for count in 0..20 {
        let (bytes, wide) = (Pointer::<u8>::new(count)?, Pointer::<Wide>::new(count)?);
        let mut page = Pointer::<u8>::new_aligned(count, 4096)?;
        assert_eq!((bytes.address() % 16, wide.address() % 128, page.address() % 4096), (0, 0, 0));
        page.resize(count * 3)?;
        assert_eq!(page.address() % 4096, 0);
        live.push((bytes, wide, page));
    }
    assert_eq!(Pointer::<Wide>::new_aligned(1, 2)?.address() % 128, 0);
    assert_refused!(Pointer::<u8>::new_aligned(1, 24), InvalidAlignment(24));
    assert_refused!(Pointer::<u8>::new_aligned(1, 0), InvalidAlignment(0));
    Ok(())
}

#[test]
fn impossible_sizes_are_errors_and_leave_the_totals() -> Result<()> {
    let _exclusive = exclusive();
    let mut kept = Pointer::from_slice(&[1u32, 2])?;
    for budget in [None, Some(usize::MAX)] {
        memory::set_max_bytes(budget);
        assert_refused!(Pointer::<u32>::new_signed(-1), NegativeSize(-1));
        assert_refused!(Pointer::<u8>::new(usize::MAX), TooLarge { .. });
        assert_refused!(Pointer::<u64>::new(1 << 61), TooLarge { size: 8, .. });
        assert_refused!(Pointer::<u8>::new_aligned(1, 1 << 63), TooLarge { .. });
        assert_refused!(memory::calloc(1 << 32, 1 << 32), TooLarge { .. });
        assert_refused!(PointerArray::<u8>::new(usize::MAX), TooLarge { .. });
        assert_refused!(Pointer::<u8>::new(black_box(1 << 60)), AllocationFailed { .. });
        assert_refused!(Pointer::<u8>::new(black_box(isize::MAX as usize)), AllocationFailed { .. });
        assert_refused!(Pointer::<Wide>::new(black_box(1 << 53)), AllocationFailed { .. });
        assert_refused!(kept.resize(black_box(1 << 58)), AllocationFailed { .. });
        assert_eq!((totals(), kept.to_vec()?), ((1, 8), vec![1, 2]));
    }
    let message = Pointer::<u8>::new(-3i32 as usize).unwrap_err().to_string();
    assert!(message.contains("count -3"), "{message}");
    Ok(())
}

#[test]
fn a_default_that_panics_leaks_nothing() {
    #[derive(Debug, Clone, Copy)]
    #[repr(C)]
    struct Fussy(u8);
    // SAFETY: `repr(C)`.
    unsafe impl Plain for Fussy {}
    impl Default for Fussy {
        fn default() -> Self {
            panic!("no default")
        }
    }
    let _exclusive = exclusive();
    assert!(catch_unwind(|| Pointer::<Fussy>::new(3)).is_err());
    assert_eq!(totals(), (0, 0));
}

#[test]
fn elements_with_no_size_work() -> Result<()> {
    let _exclusive = exclusive();
    let nothing = Pointer::<[u32; 0]>::new(1 << 50)?;
    assert_eq!((nothing.offset(5)?.len(), nothing.as_bytes()?.len()), (Some((1 << 50) - 5), 0));
    assert_eq!(totals(), (1, 0));
    assert_refused!(Pointer::<u32>::new(1)?.cast::<[u32; 0]>(), Indivisible { size: 0, .. });
    Ok(())
}

#[test]
fn resize_keeps_elements_and_adds_defaults() -> Result<()> {
    let _exclusive = exclusive();
    let (first, default) = (Padded { tag: 1, value: 2 }, Padded::default());
    let mut pointer = Pointer::<Padded>::null();
    pointer.resize(2)?;
    pointer.set(0, first)?;
    pointer.resize(3)?;
    assert_eq!((pointer.to_vec()?, totals()), (vec![first, default, default], (1, 24)));
    pointer.set_position(2)?.resize(1)?;
    assert_eq!((pointer.position(), pointer.limit(), totals()), (1, 1, (1, 8)));

    let _view = pointer.clone();
    assert_refused!(pointer.resize(9), Shared { references: 2, .. });
    assert_refused!(Runs::default().adopt::<u8>(1)?.resize(2), NotResizable);
    Ok(())
}

thread_local! {
    static MALLOCS: Cell<usize> = const { Cell::new(0) };
}

/// Stands in for glibc's `malloc`, which Rust's allocator calls too, in order to count.
#[cfg(target_env = "gnu")]
#[unsafe(no_mangle)]
extern "C" fn malloc(size: usize) -> *mut c_void {
    unsafe extern "C" {
        safe fn __libc_malloc(size: usize) -> *mut c_void;
    }
    MALLOCS.set(MALLOCS.get() + 1);
    __libc_malloc(size)
}

#[test]
#[cfg_attr(not(target_env = "gnu"), ignore = "counts calls to glibc")]
fn a_small_struct_and_its_views_take_one_heap_allocation() {
    // In its own process, because valgrind would replace the `malloc` above.
    in_own_process(&[], || {
        let before = MALLOCS.get();
        let pointer = black_box(Pointer::<Params>::new(1).unwrap());
        drop(black_box((pointer.clone(), pointer.offset(1).unwrap(), pointer.to_untyped().unwrap())));
        assert_eq!(MALLOCS.get() - before, 1);
        drop(black_box(Box::new(0u8)));
        assert_eq!(MALLOCS.get() - before, 2, "the count must see Rust's allocations as well");
    });
}
