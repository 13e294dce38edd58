//! Each kind of call through generated bindings. `cpp/baseline.cpp` has the same loops in C++.

use std::hint::black_box;

use pontoon::Pointer;
use pontoon_bench_harness::compare;

mod growth;

mod subject {
    pontoon::include_bindings!();
}

use subject::cpp_containers::string;
use subject::{Counter, Point, Sample, add, baseline, first_of, length_of, point_at, sum_of};

#[inline(never)]
fn c_call(count: i64) -> i64 {
    (0..count).fold(0, |sum, at| add(sum, at))
}

#[inline(never)]
fn method(count: i64) -> i64 {
    let mut counter = Counter::new().unwrap();
    (0..count).fold(0, |_, at| counter.bump(at).unwrap())
}

#[inline(never)]
fn field(count: i64) -> i64 {
    let mut sample = Sample::default();
    for at in 0..count {
        sample.set_weight(sample.weight() + at);
        black_box(&mut sample);
    }
    sample.weight()
}

#[inline(never)]
fn allocate(count: i64) -> i64 {
    for _ in 0..count {
        black_box(&Pointer::<Point>::new(1).unwrap());
    }
    count
}

#[inline(never)]
fn by_value(count: i64) -> i64 {
    (0..count).map(|at| point_at(at).unwrap()).map(|point| point.x + point.y).sum()
}

#[inline(never)]
fn callback(count: i64) -> i64 {
    sum_of(count, move |at| at ^ count).unwrap()
}

#[inline(never)]
fn inline_getter(count: i64) -> i64 {
    let mut counter = Counter::new().unwrap();
    counter.add(3);
    let (counter, mut sum): (&Counter, _) = (&counter, 0);
    for _ in 0..count {
        sum += counter.total().unwrap();
        black_box(std::ptr::from_ref(counter).cast::<u8>());
    }
    sum
}

#[inline(never)]
fn never_throws(count: i64) -> i64 {
    let mut counter = Counter::new().unwrap();
    (0..count).fold(0, |_, at| counter.add(at))
}

#[inline(never)]
fn string_held(count: i64) -> i64 {
    let text = string::from_value("x".repeat(40).into());
    (0..count).map(|_| length_of(&text)).sum()
}

#[inline(never)]
fn string_checked(count: i64) -> i64 {
    let text = string::from_value("x".repeat(40).into());
    (0..count).map(|_| first_of(&text).unwrap()).sum()
}

fn row(name: &str, baseline: fn(i64) -> pontoon::Result<i64>, ours: fn(i64) -> i64) {
    compare(name, |count| baseline(count).unwrap(), ours);
}

fn main() {
    row("c_call", baseline::c_call, c_call);
    row("method", baseline::method, method);
    row("field", baseline::field, field);
    row("allocate", baseline::allocate, allocate);
    row("by_value", baseline::by_value, by_value);
    row("callback", baseline::callback, callback);
    row("inline_getter", baseline::inline_getter, inline_getter);
    row("noexcept", baseline::never_throws, never_throws);
    row("string_held", baseline::string_held, string_held);
    row("string_checked", baseline::string_checked, string_checked);
    growth::rows();
}
