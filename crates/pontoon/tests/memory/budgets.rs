use std::sync::Barrier;
use std::thread;

use pontoon::memory::{self, Budget};
use pontoon::{Pointer, Result};

use crate::support::*;

const MIB: usize = 1 << 20;

/// What each of `threads` gets when they all ask for `bytes` at once.
fn race(threads: usize, bytes: usize) -> Vec<Result<Pointer<u8>>> {
    let start = Barrier::new(threads);
    thread::scope(|scope| {
        let racer = || {
            start.wait();
            Pointer::new(bytes)
        };
        let racers: Vec<_> = (0..threads).map(|_| scope.spawn(racer)).collect();
        racers.into_iter().map(|racer| racer.join().unwrap()).collect()
    })
}

#[test]
fn going_over_names_the_request_the_use_and_the_limit() -> Result<()> {
    let _exclusive = exclusive();
    let _before_the_budget = Pointer::<u64>::new(100)?;
    memory::set_max_bytes(Some(1024));
    let message = Pointer::<u8>::new(225).unwrap_err().to_string();
    assert_eq!(message, "cannot take 225 bytes: 800 are in use and max_bytes is 1024");
    assert_refused!(Pointer::<u8>::new(1 << 60), OverBudget { budget: Budget::Bytes, .. });
    let _last_bytes = Pointer::<u8>::new(224)?;
    assert_eq!((totals(), memory::max_bytes()), ((2, 1024), Some(1024)));
    Ok(())
}

#[test]
fn a_resize_needs_room_only_for_its_growth() -> Result<()> {
    let _exclusive = exclusive();
    memory::set_max_bytes(Some(1000));
    let mut buffer = Pointer::<u8>::new(600)?;
    buffer.resize(1000)?;
    assert_refused!(buffer.resize(1001), OverBudget { used: 1000, .. });
    memory::set_max_bytes(Some(10));
    buffer.resize(500)?;
    assert_eq!(totals(), (1, 500));
    Ok(())
}

#[test]
fn threads_racing_for_the_last_bytes_get_exactly_what_fits() {
    let _exclusive = exclusive();
    memory::set_max_bytes(Some(350));
    for _ in 0..20 {
        let (won, lost): (Vec<_>, Vec<_>) = race(6, 100).into_iter().partition(Result::is_ok);
        assert_eq!((won.len(), totals()), (3, (3, 300)));
        for refusal in lost {
            assert_refused!(refusal, OverBudget { requested: 100, used: 300, limit: 350, .. });
        }
    }
}

#[test]
fn churning_threads_never_pass_the_budget() {
    let _exclusive = exclusive();
    memory::set_max_bytes(Some(250));
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                for _ in 0..500 {
                    let held = Pointer::<u8>::new(100);
                    let least = if held.is_ok() { 100 } else { 0 };
                    assert!((least..=200).contains(&memory::total_bytes()));
                }
            });
        }
    });
}

#[test]
fn the_physical_budget_holds_when_threads_race() {
    in_own_process(&[], || {
        let before = memory::physical_bytes().unwrap();
        let limit = before + 80 * MIB;
        memory::set_max_physical_bytes(Some(limit));
        let (won, lost): (Vec<_>, Vec<_>) = race(6, 32 * MIB).into_iter().partition(Result::is_ok);
        assert_eq!((won.len(), memory::max_physical_bytes()), (2, Some(limit)));
        assert!((before + 60 * MIB..limit).contains(&memory::physical_bytes().unwrap()));
        for refusal in lost {
            assert_refused!(
                refusal,
                OverBudget { budget: Budget::PhysicalBytes, requested, used, limit: named, .. }
                    if (*requested, *named) == (32 * MIB, limit) && used + requested > limit
            );
        }
        drop(won);
        assert!(Pointer::<u8>::new(32 * MIB).is_ok());
    });
}

#[test]
fn the_machine_has_more_than_the_process() -> Result<()> {
    let (process, total) = (memory::physical_bytes()?, memory::total_physical_bytes()?);
    assert!(0 < process && process < total);
    assert!((1..total).contains(&memory::available_physical_bytes()?));
    Ok(())
}

#[test]
fn there_is_no_budget_by_default() {
    in_own_process(&[("PONTOON_MAX_BYTES", "")], || {
        assert_eq!((memory::max_bytes(), memory::max_physical_bytes()), (None, None));
    });
}

#[test]
fn variables_set_the_budgets_and_the_api_overrides_them() {
    in_own_process(&[("PONTOON_MAX_BYTES", "1.5 KiB"), ("PONTOON_MAX_PHYSICAL_BYTES", "50%")], || {
        assert_refused!(Pointer::<u8>::new(1537), OverBudget { limit: 1536, .. });
        assert_eq!(memory::max_physical_bytes(), Some(memory::total_physical_bytes().unwrap() / 2));
        memory::set_max_bytes(None);
        assert!(Pointer::<u8>::new(1537).is_ok());
    });
}

#[test]
fn a_malformed_variable_fails_allocations_by_name() {
    in_own_process(&[("PONTOON_MAX_PHYSICAL_BYTES", "lots")], || {
        let message = Pointer::<u8>::new(1).unwrap_err().to_string();
        assert!(message.starts_with("PONTOON_MAX_PHYSICAL_BYTES: \"lots\" is not a byte size"), "{message}");
        assert_eq!((memory::max_physical_bytes(), totals()), (Some(0), (0, 0)));
        memory::set_max_physical_bytes(None);
        assert!(Pointer::<u8>::new(1).is_ok());
    });
}
