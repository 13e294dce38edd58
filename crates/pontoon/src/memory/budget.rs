//! Admits allocations against the budgets, and reads the totals.

use std::ptr::NonNull;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, Mutex, PoisonError};

use super::{Budget, MemoryError, ledger, parse_bytes, physical};
use crate::Result;

/// A budget in bytes, or what is wrong with the environment variable that should give it.
type Limit = Result<Option<usize>, MemoryError>;

struct Limits {
    bytes: Limit,
    physical: Limit,
}

static LIMITS: LazyLock<Mutex<Limits>> = LazyLock::new(|| {
    let (bytes, physical) = (from_variable("PONTOON_MAX_BYTES"), from_variable("PONTOON_MAX_PHYSICAL_BYTES"));
    Mutex::new(Limits { bytes, physical })
});

/// Whether allocations may skip the lock: there is no budget, and nobody is adding up the ledger.
static UNRESTRICTED: AtomicBool = AtomicBool::new(false);

fn from_variable(name: &'static str) -> Limit {
    let value = std::env::var_os(name).unwrap_or_default();
    match value.to_string_lossy().trim() {
        "" => Ok(None),
        text => parse_bytes(text)
            .map(Some)
            .map_err(|error| MemoryError::InvalidVariable { name, reason: error.to_string() }),
    }
}

/// Runs `action` while new allocations wait. Frees go on, but they only make room.
fn locked<R>(action: impl FnOnce(&mut Limits) -> R) -> R {
    let mut limits = LIMITS.lock().unwrap_or_else(PoisonError::into_inner);
    UNRESTRICTED.store(false, Ordering::Relaxed);
    let result = action(&mut limits);
    UNRESTRICTED.store(matches!((&limits.bytes, &limits.physical), (Ok(None), Ok(None))), Ordering::Relaxed);
    result
}

/// Bytes to put on the ledger. Neither figure exceeds `isize::MAX`.
#[derive(Clone, Copy)]
pub(crate) struct Request {
    pub bytes: usize,
    /// The counted bytes of an allocation whose place on the ledger this one takes.
    pub replaces: Option<usize>,
}

impl Request {
    #[inline]
    fn record(self) {
        let growth = self.bytes.cast_signed() - self.replaces.unwrap_or(0).cast_signed();
        ledger::record(growth, self.replaces.is_none().into());
    }

    /// `new_pages` is how many of the bytes the process does not have yet.
    fn check(self, limits: &Limits, new_pages: usize) -> Result<()> {
        if self.replaces.is_some_and(|old| self.bytes <= old) {
            return Ok(());
        }
        let fit = |budget, more: usize, used: usize, limit| match used.checked_add(more) {
            Some(total) if total <= limit => Ok(()),
            _ => Err(MemoryError::OverBudget { budget, requested: self.bytes, used, limit }),
        };
        if let Some(limit) = limits.bytes.clone()? {
            fit(Budget::Bytes, self.bytes - self.replaces.unwrap_or(0), ledger::bytes(), limit)?;
        }
        if let Some(limit) = limits.physical.clone()? {
            fit(Budget::PhysicalBytes, new_pages, physical::physical_bytes()?, limit)?;
        }
        Ok(())
    }

    /// Counts memory that exists already, if the budgets allow it.
    pub fn admit(self) -> Result<()> {
        if UNRESTRICTED.load(Ordering::Relaxed) {
            self.record();
            return Ok(());
        }
        locked(|limits| self.check(limits, 0).map(|()| self.record()))
    }

    /// Calls `allocator` if the budgets allow it, and counts what it returns.
    ///
    /// # Safety
    /// `allocator` returns null, or fresh memory of at least `self.bytes`.
    #[inline]
    pub unsafe fn allocate(self, allocator: impl FnOnce() -> *mut u8) -> Result<NonNull<u8>> {
        if UNRESTRICTED.load(Ordering::Relaxed) {
            self.settle(allocator())
        } else {
            // SAFETY: the caller's promise is the same.
            unsafe { self.allocate_within_limits(allocator) }
        }
    }

    #[cold]
    unsafe fn allocate_within_limits(self, allocator: impl FnOnce() -> *mut u8) -> Result<NonNull<u8>> {
        locked(|limits| {
            self.check(limits, self.bytes)?;
            let start = self.settle(allocator())?;
            if matches!(limits.physical, Ok(Some(_))) {
                // Untouched pages are not resident, so the next thread in line would not see them.
                for offset in (0..self.bytes).step_by(physical::page_size()) {
                    // SAFETY: the offset is inside the fresh memory, which nothing else uses.
                    unsafe { start.add(offset).write_volatile(0) }
                }
            }
            Ok(start)
        })
    }

    #[inline]
    fn settle(self, start: *mut u8) -> Result<NonNull<u8>> {
        let Some(start) = NonNull::new(start) else {
            return Err(MemoryError::AllocationFailed { requested: self.bytes }.into());
        };
        self.record();
        Ok(start)
    }
}

/// The bytes that live [`Pointer`](crate::Pointer)s own. Views and unowned memory add nothing.
pub fn total_bytes() -> usize {
    locked(|_| ledger::bytes())
}

/// The number of allocations that live [`Pointer`](crate::Pointer)s own.
pub fn total_count() -> usize {
    locked(|_| ledger::count())
}

/// The budget on [`total_bytes`], at first from `PONTOON_MAX_BYTES`.
///
/// While that variable is malformed this is `Some(0)`, and every allocation fails with the reason.
pub fn max_bytes() -> Option<usize> {
    locked(|limits| limits.bytes.clone().unwrap_or(Some(0)))
}

/// Sets or lifts the budget on [`total_bytes`]. It binds allocations that start afterwards and frees nothing.
pub fn set_max_bytes(limit: Option<usize>) {
    locked(|limits| limits.bytes = Ok(limit));
}

/// The budget on [`physical_bytes`](super::physical_bytes), at first from `PONTOON_MAX_PHYSICAL_BYTES`.
///
/// While that variable is malformed this is `Some(0)`, and every allocation fails with the reason.
pub fn max_physical_bytes() -> Option<usize> {
    locked(|limits| limits.physical.clone().unwrap_or(Some(0)))
}

/// Sets or lifts the budget on [`physical_bytes`](super::physical_bytes).
///
/// While it is set, each allocation asks the operating system, which takes microseconds.
pub fn set_max_physical_bytes(limit: Option<usize>) {
    locked(|limits| limits.physical = Ok(limit));
}
