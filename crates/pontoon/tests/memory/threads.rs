use std::cell::RefCell;
use std::sync::Barrier;
use std::thread;

use pontoon::{Pointer, PointerArray, Result};

use crate::support::*;

#[test]
fn writers_on_many_threads_lose_no_update() -> Result<()> {
    let _exclusive = exclusive();
    let counters = Pointer::<u64>::new(2)?;
    thread::scope(|scope| {
        for mut handle in vec![counters.clone(); 4] {
            scope.spawn(move || {
                let mut done = 0;
                while done < 1000 {
                    match handle.as_mut_slice() {
                        Ok(mut both) => {
                            both.iter_mut().for_each(|counter| *counter += 1);
                            done += 1;
                        }
                        Err(_) => thread::yield_now(),
                    }
                    assert!(handle.as_slice().map_or(true, |both| both[0] == both[1]), "a torn read");
                }
            });
        }
    });
    assert_eq!(counters.to_vec()?, [4000, 4000]);
    Ok(())
}

#[test]
fn exactly_one_of_many_releasing_threads_frees() -> Result<()> {
    let _exclusive = exclusive();
    let (runs, start) = (Runs::default(), &Barrier::new(4));
    for round in 1..=20 {
        let handles = vec![runs.adopt::<u8>(8)?; 4];
        let freed = thread::scope(|scope| {
            let release = |mut handle: Pointer<u8>| scope.spawn(move || (start.wait(), handle.release()).1);
            let threads: Vec<_> = handles.into_iter().map(release).collect();
            threads.into_iter().map(|thread| usize::from(thread.join().unwrap())).sum::<usize>()
        });
        assert_eq!((freed, runs.get()), (1, round));
    }
    Ok(())
}

#[test]
fn totals_hold_across_hundreds_of_threads_and_their_exits() {
    // In its own process, because valgrind is slow to start threads.
    in_own_process(&[], || {
        const THREADS: usize = 300;
        let all_alive = Barrier::new(THREADS);
        let allocate = || {
            let pointer = Pointer::<u8>::new(3).unwrap();
            all_alive.wait();
            (0..1000).for_each(|_| drop(Pointer::<u8>::new(5).unwrap()));
            pointer
        };
        let pointers: Vec<_> = thread::scope(|scope| {
            let threads: Vec<_> = (0..THREADS).map(|_| scope.spawn(allocate)).collect();
            threads.into_iter().map(|thread| thread.join().unwrap()).collect()
        });
        assert_eq!(totals(), (THREADS, 3 * THREADS));
        drop(pointers);
        assert_eq!(totals(), (0, 0));
    });
}

#[test]
fn a_pointer_in_a_thread_local_is_refunded_at_exit() {
    thread_local! {
        static KEPT: RefCell<Pointer<u8>> = const { RefCell::new(Pointer::null()) };
    }
    let _exclusive = exclusive();
    // `KEPT` is first used before the allocation, so it is destroyed after the thread's own tally.
    let keep = || KEPT.with_borrow_mut(|kept| *kept = Pointer::new(9).unwrap());
    assert_eq!(thread::spawn(move || (keep(), totals()).1).join().unwrap(), (1, 9));
    assert_eq!(totals(), (0, 0));
}

#[test]
fn untyped_pointers_and_string_arrays_cross_threads() -> Result<()> {
    let _exclusive = exclusive();
    let (untyped, strings) = (Pointer::from_value(5u8)?.to_untyped()?, PointerArray::from_strings(["a"])?);
    let read = move || Ok((untyped.cast::<u8>()?.get(0)?, strings.get(0)?.to_string_lossy()?));
    let seen: Result<_> = thread::spawn(read).join().unwrap();
    assert_eq!(seen?, (5, "a".to_owned()));
    Ok(())
}
