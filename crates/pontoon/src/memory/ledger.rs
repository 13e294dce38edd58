//! Counts live bytes and allocations.
//!
//! Four locked instructions on shared counters would cost more than `malloc` and `free` themselves, and
//! far more once threads contend. So each thread writes its own tally, and a total is their sum. A tally
//! goes negative when its thread frees what another allocated.

use std::cell::Cell;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicIsize, AtomicUsize};

/// Aligned so that no two threads write to one pair of cache lines.
#[repr(align(128))]
struct Tally {
    bytes: AtomicIsize,
    count: AtomicIsize,
    leased: AtomicBool,
}

impl Tally {
    const fn new() -> Self {
        Self { bytes: AtomicIsize::new(0), count: AtomicIsize::new(0), leased: AtomicBool::new(false) }
    }
}

static TALLIES: [Tally; 128] = [const { Tally::new() }; 128];
/// How many of `TALLIES` have ever been leased.
static TALLIES_USED: AtomicUsize = AtomicUsize::new(0);
/// For threads that found no free tally, or are exiting and have returned theirs.
static COMMON: Tally = Tally::new();

/// A thread's sole right to write a tally. The figures stay in it for the next thread.
struct Lease(Option<&'static Tally>);

impl Lease {
    fn take() -> Self {
        let free = |tally: &Tally| tally.leased.compare_exchange(false, true, Acquire, Relaxed).is_ok();
        let tally = TALLIES.iter().position(free).map(|index| {
            TALLIES_USED.fetch_max(index + 1, Relaxed);
            &TALLIES[index]
        });
        OWN.set(tally);
        Self(tally)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        OWN.set(None);
        if let Some(tally) = self.0 {
            tally.leased.store(false, Release);
        }
    }
}

thread_local! {
    /// A copy of `LEASE` that needs no check for initialisation or destruction.
    static OWN: Cell<Option<&'static Tally>> = const { Cell::new(None) };
    static LEASE: Lease = Lease::take();
}

/// Adds to the totals.
#[inline]
pub(crate) fn record(bytes: isize, count: isize) {
    match OWN.get() {
        Some(tally) => {
            tally.bytes.store(tally.bytes.load(Relaxed).wrapping_add(bytes), Relaxed);
            tally.count.store(tally.count.load(Relaxed).wrapping_add(count), Relaxed);
        }
        None => record_without_tally(bytes, count),
    }
}

#[cold]
fn record_without_tally(bytes: isize, count: isize) {
    let tally = LEASE.try_with(|lease| lease.0).ok().flatten().unwrap_or(&COMMON);
    tally.bytes.fetch_add(bytes, Relaxed);
    tally.count.fetch_add(count, Relaxed);
}

pub(super) fn bytes() -> usize {
    sum(|tally| &tally.bytes)
}

pub(super) fn count() -> usize {
    sum(|tally| &tally.count)
}

fn sum(figure: fn(&Tally) -> &AtomicIsize) -> usize {
    let tallies = TALLIES[..TALLIES_USED.load(Relaxed)].iter().chain([&COMMON]);
    let total = tallies.map(|tally| figure(tally).load(Relaxed)).fold(0, isize::wrapping_add);
    // A sum can see a free and miss the allocation that was in flight just before it.
    total.try_into().unwrap_or(0)
}
