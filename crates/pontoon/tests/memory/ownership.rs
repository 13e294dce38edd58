use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::channel;

use pontoon::{Deallocator, Pointer, PointerScope, Result, memory};

use crate::support::*;

/// One byte of C memory, whose deallocator frees it and then calls `then`.
fn notifying(then: impl FnOnce() + Send + 'static) -> Result<Pointer<u8>> {
    let deallocator = Deallocator::closure(|address| {
        // SAFETY: the address is the one from `c_memory` below.
        unsafe { libc::free(address) };
        then();
    });
    // SAFETY: one zeroed byte, which the closure frees.
    unsafe { Pointer::adopt(c_memory(1), Some(1), deallocator) }
}

#[test]
fn the_last_view_runs_the_deallocator_once() -> Result<()> {
    let _exclusive = exclusive();
    let runs = Runs::default();
    let mut owner = runs.adopt::<u32>(4)?;
    let mut view = owner.offset(3)?.cast::<u8>()?;
    assert_eq!((view.reference_count(), totals()), (Some(2), (1, 16)));
    assert!(!owner.release() && owner.is_null());
    assert_eq!((view.to_vec()?, runs.get()), (vec![0; 4], 0));
    assert!(view.release());
    assert!(!view.release());
    assert_refused!(view.get(0), Null);
    drop(view);
    assert_eq!(runs.get(), 1);
    Ok(())
}

#[test]
fn a_c_function_gets_the_adopted_address() -> Result<()> {
    static SUM_OF_FREED: AtomicUsize = AtomicUsize::new(0);
    unsafe extern "C" fn destroy(address: *mut c_void) {
        SUM_OF_FREED.fetch_add(address.addr(), Ordering::SeqCst);
        // SAFETY: it is only given memory from `c_memory`.
        unsafe { libc::free(address) }
    }
    let _exclusive = exclusive();
    let address = c_memory::<u32>(4);
    // SAFETY: four zeroed elements, which `destroy` frees.
    let whole = unsafe { Pointer::adopt(address, None, Deallocator::c_function(destroy)) }?;
    let mut tail = whole.offset(1)?;
    assert_eq!((tail.len(), totals()), (None, (1, 0)));
    // SAFETY: three of the elements follow.
    assert_refused!(unsafe { tail.assume_capacity(3) }, Shared { references: 2, .. });
    drop(whole);
    // SAFETY: as above.
    unsafe { tail.assume_capacity(3) }?.fill(1)?;
    assert_eq!(totals(), (1, 12));
    drop(tail);
    assert_eq!(SUM_OF_FREED.load(Ordering::SeqCst), address.addr());
    Ok(())
}

#[test]
fn a_refused_adoption_frees_the_memory() {
    let _exclusive = exclusive();
    let runs = Runs::default();
    memory::set_max_bytes(Some(3));
    assert_refused!(runs.adopt::<u32>(1), OverBudget { requested: 4, .. });
    // SAFETY: the length is refused before anything is read, and the deallocator calls `free`.
    let huge = unsafe { Pointer::<u32>::adopt(c_memory(1), Some(usize::MAX), runs.deallocator()) };
    assert_refused!(huge, TooLarge { .. });
    // SAFETY: null is refused.
    assert_refused!(unsafe { Pointer::<u8>::adopt(std::ptr::null_mut(), None, runs.deallocator()) }, Null);
    assert_eq!(runs.get(), 2);
}

#[test]
fn deallocate_frees_now_or_says_why_not() -> Result<()> {
    let _exclusive = exclusive();
    let mut owner = Pointer::<u8>::new(8)?;
    let view = owner.clone();
    assert_refused!(owner.deallocate(), Shared { references: 2, .. });
    drop(view);
    owner.deallocate()?;
    assert_eq!((owner.is_null(), totals()), (true, (0, 0)));
    owner.deallocate()
}

#[test]
fn unowned_memory_is_neither_counted_nor_freed() -> Result<()> {
    let _exclusive = exclusive();
    let mut backing = [0u16; 3];
    let address = backing.as_mut_ptr();
    // SAFETY: the array outlives the handle, and is not used meanwhile.
    let mut view = unsafe { Pointer::from_raw_parts(address, 3) }?;
    view.fill(5)?;
    assert_eq!((view.is_owned(), view.reference_count(), totals()), (false, None, (0, 0)));
    assert_refused!(view.deallocate(), NotOwned);
    assert!(!view.release());
    // SAFETY: the address is refused before anything is read.
    assert_refused!(unsafe { Pointer::from_raw_parts(address.byte_add(1), 1) }, Misaligned { .. });
    assert_eq!(backing, [5; 3]);
    Ok(())
}

#[test]
fn memory_that_is_given_away_is_cs_to_free() -> Result<()> {
    let _exclusive = exclusive();
    let (numbers, runs) = (Pointer::from_slice(&[1u32, 2])?, Runs::default());
    let tail = numbers.offset(1)?;
    assert_refused!(numbers.into_raw(), Shared { .. });
    let (numbers, wide) = (tail.into_raw()?, Pointer::<Wide>::new(2)?.into_raw()?);
    // SAFETY: one zeroed byte from `calloc`.
    let adopted = unsafe { Pointer::<u8>::adopt(c_memory(1), Some(1), Deallocator::free()) }?.into_raw()?;
    assert_eq!(totals(), (0, 0));
    // SAFETY: all three are now this test's, and came from C's allocator.
    unsafe {
        assert_eq!((*numbers, *adopted), (1, 0));
        libc::free(numbers.cast());
        libc::free(adopted.cast());
        drop(Pointer::adopt(wide, Some(2), runs.deallocator())?);
    }
    assert_eq!(runs.get(), 1);
    Ok(())
}

#[test]
fn giving_away_leaks_a_closure_that_owns_the_memory() {
    // In its own process, because valgrind would report the leak.
    in_own_process(&[], || {
        let backing = std::sync::Arc::new(());
        let captured = backing.clone();
        let address = notifying(move || drop(captured)).unwrap().into_raw().unwrap();
        assert_eq!((std::sync::Arc::strong_count(&backing), totals()), (2, (0, 0)));
        // SAFETY: it came from `c_memory`, and its deallocator will not run.
        unsafe { libc::free(address.cast()) };
    });
}

#[test]
fn c_can_hold_a_handle_and_release_it_by_callback() -> Result<()> {
    let _exclusive = exclusive();
    let foreign = Pointer::from_slice(&[1u32, 2])?.offset(1)?.into_foreign();
    let null = Pointer::<u32>::null().into_foreign();
    assert_eq!(totals(), (1, 8));
    // SAFETY: the data is read before its release, and each context is released once.
    unsafe {
        assert_eq!(*foreign.data, 2);
        (foreign.release)(foreign.context);
        (null.release)(null.context);
    }
    Ok(())
}

#[test]
fn a_deallocator_may_use_pointers_under_a_budget() -> Result<()> {
    let _exclusive = exclusive();
    memory::set_max_bytes(Some(100));
    let (held, (sender, seen)) = (Pointer::<u8>::new(10)?, channel());
    drop(notifying(move || {
        drop(held);
        sender.send(Pointer::<u8>::new(5).map(|_extra| totals()).unwrap()).unwrap();
    })?);
    assert_eq!(seen.try_recv(), Ok((2, 6)));
    Ok(())
}

#[test]
fn a_scope_frees_newest_first_even_when_a_deallocator_panics() -> Result<()> {
    let _exclusive = exclusive();
    let (sender, freed) = channel();
    let (mut scope, inner) = (PointerScope::new(), PointerScope::new());
    for id in 0..4 {
        let sender = sender.clone();
        let member = notifying(move || {
            sender.send(id).unwrap();
            assert_ne!(id, 2, "this deallocator panics");
        })?;
        [&scope, &inner][id / 2].attach(member);
    }
    scope.absorb(inner);
    assert_eq!(totals(), (4, 4));
    assert!(catch_unwind(AssertUnwindSafe(|| scope.clear())).is_err());
    assert_eq!((freed.try_iter().collect(), totals()), (vec![3, 2, 1, 0], (0, 0)));
    assert_eq!(scope.allocate::<u8>(2)?.len(), Some(2));
    Ok(())
}

#[test]
fn members_can_outlive_their_scope() -> Result<()> {
    let _exclusive = exclusive();
    let scope = PointerScope::new();
    let members = (0..20).map(|count| scope.allocate::<u8>(count)).collect::<Result<Vec<_>>>()?;
    let retained = members[3].offset(1)?;
    let detached = members.into_iter().nth(5).unwrap().take();
    assert_eq!((retained.reference_count(), detached.reference_count()), (Some(2), Some(1)));
    drop(scope);
    assert_eq!((retained.to_vec()?, totals()), (vec![0, 0], (2, 8)));
    Ok(())
}
