//! `Pointer` beside `malloc` and a Rust slice. Exits with 1 if it misses a target.
//!
//! The two sides take turns in short rounds, so that a busy machine slows both alike, and each figure is the
//! median over the rounds.

use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

use pontoon::{Plain, Pointer, memory};

const ROUNDS: usize = 301;

/// 32 bytes, like `CUDA_BATCH_MEM_OP_NODE_PARAMS_v1`.
#[repr(C)]
#[derive(Clone, Copy, Default)]
struct Small {
    context: usize,
    count: u32,
    array: usize,
    flags: u32,
}

// SAFETY: it is `repr(C)` and lists no fields.
unsafe impl Plain for Small {}

/// Nanoseconds per call.
#[inline(never)]
fn time(calls: u32, work: &mut impl FnMut()) -> f64 {
    let start = Instant::now();
    (0..calls).for_each(|_| work());
    start.elapsed().as_secs_f64() * 1e9 / f64::from(calls)
}

/// Prints a row, and says whether the ratio meets `target`.
fn compare(
    name: &str,
    target: Option<f64>,
    calls: u32,
    mut baseline: impl FnMut(),
    mut ours: impl FnMut(),
) -> bool {
    let rounds: Vec<_> = (0..ROUNDS).map(|_| (time(calls, &mut baseline), time(calls, &mut ours))).collect();
    let median = |figure: fn(&(f64, f64)) -> f64| {
        let mut figures: Vec<_> = rounds.iter().map(figure).collect();
        figures.sort_by(f64::total_cmp);
        figures[ROUNDS / 2]
    };
    let (baseline, ours, ratio) = (median(|r| r.0), median(|r| r.1), median(|r| r.1 / r.0));
    let met = target.is_none_or(|target| ratio <= target);
    let verdict = target.map(|target| format!("{} {target}x", if met { "within" } else { "OVER" }));
    println!("{name:<44} {baseline:>9.1} ns {ours:>9.1} ns {ratio:>7.2}x  {}", verdict.unwrap_or_default());
    met
}

fn malloc_and_free() {
    // SAFETY: what `malloc` returns goes straight to `free`.
    unsafe { libc::free(black_box(libc::malloc(size_of::<Small>()))) }
}

#[inline(always)]
fn new_and_drop() {
    black_box(&Pointer::<Small>::new(1).unwrap());
}

fn sum(numbers: &[u32]) -> u32 {
    numbers.iter().fold(0, |sum, &number| sum.wrapping_add(number))
}

fn main() -> pontoon::Result<ExitCode> {
    println!("{:<44} {:>12} {:>12} {:>8}", "", "baseline", "Pointer", "ratio");
    memory::set_max_physical_bytes(None);
    memory::set_max_bytes(None);
    let mut met = compare("allocate + free 32 bytes", Some(2.0), 20_000, malloc_and_free, new_and_drop);
    memory::set_max_bytes(Some(1 << 30));
    compare("  with max_bytes", None, 20_000, malloc_and_free, new_and_drop);
    memory::set_max_bytes(None);
    memory::set_max_physical_bytes(Some(1 << 30));
    compare("  with max_physical_bytes", None, 200, malloc_and_free, new_and_drop);
    memory::set_max_physical_bytes(None);

    // Each call takes the guard anew, so its cost is included. The margin is for timing noise.
    let mut vector: Vec<u32> = (0..16_384).collect();
    let mut pointer = Pointer::from_slice(&vector)?;
    met &= compare(
        "sum 16,384 u32 through a slice",
        Some(1.1),
        200,
        || _ = black_box(black_box(sum as fn(&[u32]) -> u32)(&vector)),
        || _ = black_box(black_box(sum as fn(&[u32]) -> u32)(&pointer.as_slice().unwrap())),
    );
    let indices: Vec<usize> = (0..vector.len()).map(|index| index * 7919 % vector.len()).collect();
    met &= compare(
        "index and update 16,384 u32 through a slice",
        Some(1.1),
        20,
        || {
            let slice = black_box(&mut vector).as_mut_slice();
            indices.iter().for_each(|&index| slice[index] ^= 1);
        },
        || {
            let mut guard = black_box(&mut pointer).as_mut_slice().unwrap();
            indices.iter().for_each(|&index| guard[index] ^= 1);
        },
    );
    compare(
        "get one element, without a slice",
        None,
        20_000,
        || _ = black_box(black_box(&vector)[1]),
        || _ = black_box(black_box(&pointer).get(1).unwrap()),
    );
    Ok(if met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
