//! A `malloc` that puts each block against a page that cannot be touched, and never uses an address twice.
//!
//! So a library crashes at once where it would have read past a block or used a freed one, even if it is prebuilt.

use std::ffi::{c_int, c_void};
use std::ptr::null_mut;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicUsize};

use libc::{
    MAP_ANONYMOUS, MAP_FAILED, MAP_FIXED, MAP_NORESERVE, MAP_PRIVATE, PROT_NONE, PROT_READ, PROT_WRITE,
};

const PAGE: usize = 4096;
const PAGES: usize = 1 << 22;
const LARGEST: usize = 1 << 26;
const MAPPING: c_int = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
/// What new blocks are filled with, and what has to stay in the bytes that round one up.
const FILLER: u8 = 0xA5;

static ARENA: AtomicPtr<u8> = AtomicPtr::new(null_mut());
static NEXT_PAGE: AtomicUsize = AtomicUsize::new(1);
static IS_BEFORE: AtomicBool = AtomicBool::new(false);
/// By the page that a block starts in: its size plus one, or 0 if none is there.
static SIZES: [AtomicUsize; PAGES] = [const { AtomicUsize::new(0) }; PAGES];

unsafe extern "C" {
    safe fn __libc_memalign(alignment: usize, size: usize) -> *mut c_void;
    safe fn __libc_calloc(count: usize, size: usize) -> *mut c_void;
    fn __libc_realloc(block: *mut c_void, size: usize) -> *mut c_void;
    fn __libc_free(block: *mut c_void);
}

/// From now on blocks have the page after them, or if `is_before` before them.
pub fn raise(is_before: bool) {
    // SAFETY: it maps new memory only.
    let arena = unsafe { libc::mmap(null_mut(), PAGES * PAGE, PROT_NONE, MAPPING, -1, 0) };
    assert_ne!(arena, MAP_FAILED, "cannot reserve addresses for the heap");
    IS_BEFORE.store(is_before, Relaxed);
    ARENA.store(arena.cast(), Relaxed);
}

/// `None` once pages or mappings have run out, and for what is too large.
fn fenced(alignment: usize, size: usize) -> Option<*mut c_void> {
    let arena =
        Some(ARENA.load(Relaxed)).filter(|it| !it.is_null() && size <= LARGEST && alignment <= PAGE)?;
    let (rounded, pages) = (size.max(1).next_multiple_of(alignment), size.max(1).div_ceil(PAGE));
    let first = Some(NEXT_PAGE.fetch_add(pages + 1, Relaxed)).filter(|first| first + pages < PAGES)?;
    let offset = if IS_BEFORE.load(Relaxed) { 0 } else { pages * PAGE - rounded };
    // SAFETY: these pages lie in the arena, and no other block has had them.
    unsafe {
        let start = arena.add(first * PAGE);
        (libc::mprotect(start.cast(), pages * PAGE, PROT_READ | PROT_WRITE) == 0).then_some(())?;
        start.add(offset).write_bytes(FILLER, rounded);
        SIZES[first + offset / PAGE].store(size + 1, Relaxed);
        Some(start.add(offset).cast())
    }
}

/// Where its size is kept, if the block is one of ours.
fn record(block: *mut c_void) -> Option<&'static AtomicUsize> {
    let arena = Some(ARENA.load(Relaxed)).filter(|it| !it.is_null())?;
    SIZES.get(block.addr().checked_sub(arena.addr())? / PAGE)
}

fn fail(problem: &str) -> ! {
    // SAFETY: it writes the bytes of a slice.
    unsafe { libc::write(2, problem.as_ptr().cast(), problem.len()) };
    std::process::abort()
}

fn size_of_live(recorded: usize) -> usize {
    recorded.checked_sub(1).unwrap_or_else(|| fail("a block is freed twice\n"))
}

#[unsafe(no_mangle)]
extern "C" fn aligned_alloc(alignment: usize, size: usize) -> *mut c_void {
    fenced(alignment.max(16), size).unwrap_or_else(|| __libc_memalign(alignment, size))
}

#[unsafe(no_mangle)]
extern "C" fn memalign(alignment: usize, size: usize) -> *mut c_void {
    aligned_alloc(alignment, size)
}

#[unsafe(no_mangle)]
extern "C" fn posix_memalign(block: &mut *mut c_void, alignment: usize, size: usize) -> c_int {
    *block = aligned_alloc(alignment, size);
    if block.is_null() { libc::ENOMEM } else { 0 }
}

#[unsafe(no_mangle)]
extern "C" fn malloc(size: usize) -> *mut c_void {
    aligned_alloc(16, size)
}

#[unsafe(no_mangle)]
extern "C" fn calloc(count: usize, size: usize) -> *mut c_void {
    let Some(block) = fenced(16, count.saturating_mul(size)) else { return __libc_calloc(count, size) };
    // SAFETY: it has that many bytes.
    unsafe { block.write_bytes(0, count * size) };
    block
}

#[unsafe(no_mangle)]
unsafe extern "C" fn realloc(block: *mut c_void, size: usize) -> *mut c_void {
    // SAFETY: the caller gives null or a live block, and its record tells whose that is.
    unsafe {
        let Some(recorded) = record(block) else {
            return if block.is_null() { malloc(size) } else { __libc_realloc(block, size) };
        };
        let moved = malloc(size);
        if !moved.is_null() {
            moved.copy_from(block, size.min(size_of_live(recorded.load(Relaxed))));
            free(block);
        }
        moved
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn free(block: *mut c_void) {
    // SAFETY: as in `realloc`. A block of ours has its pages to itself, and is rounded up to at least 16 bytes.
    unsafe {
        let Some(recorded) = record(block) else { return __libc_free(block) };
        let size = size_of_live(recorded.swap(0, Relaxed));
        if (size..size.max(1).next_multiple_of(16)).any(|at| block.cast::<u8>().add(at).read() != FILLER) {
            fail("something has written past the end of a block\n");
        }
        let offset = block.addr() % PAGE;
        libc::mmap(block.sub(offset), offset + size.max(1), PROT_NONE, MAPPING | MAP_FIXED, -1, 0);
    }
}

/// The C library's would read a header that our blocks do not have.
#[unsafe(no_mangle)]
unsafe extern "C" fn malloc_usable_size(block: *mut c_void) -> usize {
    // SAFETY: it is the C library's function of this signature, and gets one of that library's blocks.
    let of_libc = || unsafe {
        let next = libc::dlsym(libc::RTLD_NEXT, c"malloc_usable_size".as_ptr());
        std::mem::transmute::<*mut c_void, extern "C" fn(*mut c_void) -> usize>(next)(block)
    };
    record(block).map_or_else(of_libc, |recorded| size_of_live(recorded.load(Relaxed)))
}
