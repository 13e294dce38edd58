//! Loops that reach a growing container at each step. The baseline is the same loop with a tenth of the steps.

use pontoon_bench_harness::compare;

use crate::subject::cpp_containers::vector_long;
use crate::subject::{Ledger, append_to};

const STEPS: i64 = 1000;

/// Takes so many steps, and returns how many of them it can see afterwards.
type Job = fn(i64) -> usize;

fn map_field(steps: i64) -> usize {
    let mut ledger = Ledger::new().unwrap();
    (0..steps).for_each(|step| _ = ledger.totals_mut().insert(step, step));
    ledger.totals().len()
}

fn vector_field(steps: i64) -> usize {
    let mut ledger = Ledger::new().unwrap();
    (0..steps).for_each(|_| ledger.notes_mut().push("note".into()));
    ledger.notes().len()
}

fn const_result(steps: i64) -> usize {
    let mut ledger = Ledger::new().unwrap();
    ledger.notes_mut().resize(steps as usize, "note".into());
    (0..steps as usize).filter(|&at| ledger.history().unwrap()[at] == "note").count()
}

fn by_reference(steps: i64) -> usize {
    let mut numbers = vector_long::new();
    (0..steps).for_each(|step| append_to(&mut numbers, step).unwrap());
    numbers.len()
}

pub fn rows() {
    let jobs: [(&str, Job); 4] = [
        ("map_field", map_field),
        ("vector_field", vector_field),
        ("const_result", const_result),
        ("by_reference", by_reference),
    ];
    for (name, job) in jobs {
        let repeated = |steps| move |count| (0..count).map(|_| job(steps) as i64 / steps).sum();
        compare(name, repeated(STEPS), repeated(10 * STEPS));
    }
}
