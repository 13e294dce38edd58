//! Times two loops in turns, so that a busy machine slows both alike.
//!
//! Each round is printed as `name baseline ours`, in CPU seconds for one operation. `cargo xtask bench`
//! reads those lines.

use std::mem::ManuallyDrop;

const ROUNDS: usize = 31;

/// How long the baseline runs in one round, in seconds.
const ROUND_TIME: f64 = 0.004;

/// CPU seconds of the whole process, so that work on another thread would count.
fn now() -> f64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: it only writes `time`.
    unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time) };
    time.tv_sec as f64 + time.tv_nsec as f64 * 1e-9
}

/// A loop of so many operations. It returns a value that depends on all of them.
type Loop<'l> = &'l mut dyn FnMut(i64) -> i64;

fn time(work: Loop, count: i64) -> (f64, i64) {
    let start = now();
    let value = work(count);
    (now() - start, value)
}

/// Runs one row, unless the program's arguments name only others.
///
/// # Panics
/// If the two loops compute different values, as one that was optimised away would.
pub fn compare(name: &str, mut baseline: impl FnMut(i64) -> i64, mut ours: impl FnMut(i64) -> i64) {
    if std::env::args().len() > 1 && !std::env::args().any(|wanted| wanted == name) {
        return;
    }
    assert_eq!(baseline(1), ours(1), "{name} computes another value than its baseline");
    let mut count = 1;
    loop {
        ours(count);
        if time(&mut baseline, count).0 >= ROUND_TIME {
            break;
        }
        count = count.checked_mul(2).unwrap_or_else(|| panic!("the baseline of {name} takes no time"));
    }
    for round in 0..ROUNDS {
        // Whichever goes second finds the caches warmer.
        let (theirs, own) = if round % 2 == 0 {
            (time(&mut baseline, count), time(&mut ours, count))
        } else {
            let own = time(&mut ours, count);
            (time(&mut baseline, count), own)
        };
        assert_eq!(theirs.1, own.1, "{name} computes another value than its baseline");
        println!("{name} {:e} {:e}", theirs.0 / count as f64, own.0 / count as f64);
    }
}

/// [`compare`] with the C++ loop of the same name, in the library that `BASELINE` names.
///
/// # Safety
/// That library has a function `int64_t name(int64_t)`, which is safe to call.
pub unsafe fn compare_with_library(name: &str, ours: impl FnMut(i64) -> i64) {
    let path = std::env::var_os("BASELINE").expect("`cargo xtask bench` sets BASELINE");
    // SAFETY: the caller's promise. The library is never unloaded.
    let baseline = unsafe {
        let library = ManuallyDrop::new(libloading::Library::new(path).expect("the baseline loads"));
        *library.get::<extern "C" fn(i64) -> i64>(name.as_bytes()).expect("the baseline has the row")
    };
    compare(name, |count| baseline(count), ours);
}
