//! A call allocates only if the C++ call does, or for what Rust then owns.
//!
//! This program replaces `malloc`, so it counts for both languages.

use std::cell::Cell;
use std::ffi::c_void;
use std::hint::black_box;
use std::time::Duration;

use pontoon_fixtures::allocations::frugal::*;

thread_local!(static COUNT: Cell<usize> = const { Cell::new(0) });

macro_rules! counted {
    ($($name:ident($($argument:ident: $type:ty),*) => $real:ident;)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($argument: $type),*) -> *mut c_void {
            unsafe extern "C" {
                fn $real($($argument: $type),*) -> *mut c_void;
            }
            COUNT.set(COUNT.get() + 1);
            // SAFETY: it is glibc's own function of this name.
            unsafe { $real($($argument),*) }
        }
    )*};
}

counted! {
    malloc(size: usize) => __libc_malloc;
    calloc(count: usize, size: usize) => __libc_calloc;
    realloc(block: *mut c_void, size: usize) => __libc_realloc;
}

fn allocations<T>(work: impl FnOnce() -> T) -> usize {
    let before = COUNT.get();
    black_box(work());
    COUNT.get() - before
}

#[track_caller]
fn assert_free<T: PartialEq + std::fmt::Debug>(call: impl FnOnce() -> pontoon::Result<T>, expected: T) {
    assert_eq!(allocations(|| assert_eq!(call().unwrap(), expected)), 0);
}

#[test]
fn both_languages_are_counted() {
    // The gauge, its label and its marks.
    assert_eq!(allocations(|| shared_gauge().unwrap()), 3);
    assert_eq!(allocations(|| letter().unwrap()), 1);
}

#[test]
fn values_and_views_cross_on_the_stack() {
    assert_free(|| mirrored(Point { x: 1, y: 2 }).map(|point| point.x), 2);
    assert_free(|| rest("a text too long to lie inside a string").map(|text| text.len()), 37);
    assert_free(|| length("short"), 5);
    assert_free(|| half(Some(8)), Some(4));
    assert_free(|| split((1, 0.5)), (1, 0.5));
    assert_free(|| rotated([1, 2, 3]), [2, 3, 1]);
    assert_free(|| doubled(Duration::from_millis(4)), Duration::from_millis(8));
}

#[test]
fn methods_builders_and_bases_allocate_nothing() {
    let mut dial = Dial::new().unwrap();
    assert_free(|| dial.raise(), ());
    assert_free(|| dial.raise_with().times(4).call(), ());
    assert_free(|| dial.read(), 5);
    assert_free(|| dial.label().map(|label| label.len()), 41);
    assert_free(|| dial.marks(), &[1, 2, 3][..]);
}

#[test]
fn smart_pointers_are_lent_as_they_are() {
    let (shared, mut owned) = (shared_gauge().unwrap().unwrap(), Gauge::new().unwrap());
    assert_free(|| read_shared(&shared), 0);
    assert_free(|| read_unique(&mut owned), 0);
}

#[test]
fn a_closure_is_on_the_heap_only_if_cpp_may_keep_what_it_holds() {
    let mut seen = [0; 3];
    let note = |at: i32| {
        seen[at as usize] = at;
        at
    };
    assert_free(|| visit(note), 3);
    assert_eq!(seen, [0, 1, 2]);
    assert_free(|| keepable(|at| at + 1), 2);
    assert_free(|| Ok(quietly(|at| at + 1)), 2);

    // One for what it holds, and one inside libstdc++'s `std::function`, as for a C++ lambda with a destructor.
    let step = black_box(4);
    assert!((1..=2).contains(&allocations(|| keepable(move |at| at + step).unwrap())));
}
