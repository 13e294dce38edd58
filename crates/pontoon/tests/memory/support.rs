//! Types shaped like generated ones, and isolation for tests of process-wide state.

use std::ffi::c_char;
use std::mem::offset_of;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pontoon::{AnyBits, Deallocator, Padding, Plain, Pointer, memory};

/// Asserts that a result is a `MemoryError` that matches a pattern.
macro_rules! assert_refused {
    ($result:expr, $pattern:pat $(if $condition:expr)?) => {{
        use pontoon::memory::MemoryError::*;
        let error = $result.expect_err("it should be refused");
        assert!(matches!(error.kind(), pontoon::ErrorKind::Memory($pattern) $(if $condition)?), "{error:?}");
    }};
}
pub(crate) use assert_refused;

/// Gives a test the totals and budgets to itself, and checks that it frees everything.
pub struct Exclusive {
    _lock: MutexGuard<'static, ()>,
}

pub fn exclusive() -> Exclusive {
    static LOCK: Mutex<()> = Mutex::new(());
    let lock = LOCK.lock().unwrap_or_else(PoisonError::into_inner);
    memory::set_max_bytes(None);
    memory::set_max_physical_bytes(None);
    Exclusive { _lock: lock }
}

impl Drop for Exclusive {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            assert_eq!(totals(), (0, 0), "the test leaked");
        }
    }
}

/// The count and the bytes.
pub fn totals() -> (usize, usize) {
    (memory::total_count(), memory::total_bytes())
}

/// Runs `body` in a fresh process that has `variables` set and runs only the calling test.
pub fn in_own_process(variables: &[(&str, &str)], body: impl FnOnce()) {
    const MARKER: &str = "PONTOON_TEST_CHILD";
    if std::env::var_os(MARKER).is_some() {
        return body();
    }
    let output = Command::new(std::env::current_exe().unwrap())
        .args(["--exact", std::thread::current().name().unwrap()])
        .env_remove("PONTOON_MAX_BYTES")
        .env_remove("PONTOON_MAX_PHYSICAL_BYTES")
        .envs(variables.iter().copied().chain([(MARKER, "1")]))
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && report.contains(" 1 passed"), "{report}");
}

/// How often a deallocator has run.
#[derive(Clone, Default)]
pub struct Runs(Arc<AtomicUsize>);

impl Runs {
    pub fn get(&self) -> usize {
        self.0.load(Ordering::SeqCst)
    }

    /// Calls `free`, and counts.
    pub fn deallocator(&self) -> Deallocator {
        let runs = self.clone();
        Deallocator::closure(move |address| {
            runs.0.fetch_add(1, Ordering::SeqCst);
            // SAFETY: the tests pair this only with `c_memory`.
            unsafe { libc::free(address) }
        })
    }

    /// Adopts `len` zeroes from C.
    pub fn adopt<T: AnyBits>(&self, len: usize) -> pontoon::Result<Pointer<T>> {
        // SAFETY: zeroes are valid for `AnyBits`, and the deallocator calls `free`.
        unsafe { Pointer::adopt(c_memory(len), Some(len), self.deallocator()) }
    }
}

/// Zeroed memory from C, for at least one element.
pub fn c_memory<T>(len: usize) -> *mut T {
    // SAFETY: `calloc` takes any sizes.
    unsafe { libc::calloc(len.max(1), size_of::<T>()).cast() }
}

/// Like `CUgraphEdgeData`.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Edge {
    pub from_port: u8,
    pub to_port: u8,
    pub r#type: u8,
    pub reserved: [u8; 5],
}

// SAFETY: `repr(C)`, with the compiler's offsets.
unsafe impl Plain for Edge {
    const FIELDS: &'static [(&'static str, usize)] = &[
        ("from_port", offset_of!(Edge, from_port)),
        ("to_port", offset_of!(Edge, to_port)),
        ("type", offset_of!(Edge, r#type)),
        ("reserved", offset_of!(Edge, reserved)),
    ];
}
// SAFETY: only bytes, so no padding.
unsafe impl AnyBits for Edge {}

/// Has padding, and a default that is not zeroes.
#[repr(C)]
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Padded {
    pub tag: u8,
    pub value: u32,
}

impl Padded {
    pub fn bytes(self) -> [u8; 8] {
        let [a, b, c, d] = self.value.to_ne_bytes();
        [self.tag, 0, 0, 0, a, b, c, d]
    }

    /// A value whose padding, unless someone clears it, is seen not to be zero even without valgrind.
    pub fn dirty(tag: u8, value: u32) -> [Self; 1] {
        let mut slot = std::mem::MaybeUninit::<[Self; 1]>::uninit();
        let padded = slot.as_mut_ptr().cast::<Self>();
        // SAFETY: the slot is writable, and every field is set before it is read.
        unsafe {
            padded.write_bytes(0xAA, 1);
            ((*padded).tag, (*padded).value) = (tag, value);
            slot.assume_init()
        }
    }
}

impl Default for Padded {
    fn default() -> Self {
        Self { tag: 7, value: 0xcafe_beef }
    }
}

// SAFETY: `repr(C)`.
unsafe impl Plain for Padded {}
// SAFETY: only numbers, with one gap after `tag`.
unsafe impl AnyBits for Padded {
    const PADDING: &'static [Padding] = &[Padding::Gap { offset: 1, len: 3 }];
}

/// Aligned more strictly than `malloc` aligns.
#[repr(C, align(128))]
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Wide(pub u8);

// SAFETY: `repr(C)`.
unsafe impl Plain for Wide {}
// SAFETY: one number, then padding.
unsafe impl AnyBits for Wide {
    const PADDING: &'static [Padding] = &[Padding::Gap { offset: 1, len: 127 }];
}

/// Has pointer fields like `netName` and `paramArray`.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default)]
pub struct Params {
    pub name: *const c_char,
    pub count: usize,
    pub edges: *mut Edge,
}

// SAFETY: `repr(C)`.
unsafe impl Plain for Params {}
// SAFETY: three words, each of which can hold anything.
unsafe impl AnyBits for Params {}
