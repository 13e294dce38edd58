//! Makes a program that fails as small and plain as it can be.

use anyhow::Result;
use pontoon_gen::calls::Ty;

use super::library::Library;
use super::program::{Program, Value, bare};
use super::{borrows, literals};

/// A longer list is changed only as a whole.
const LONG: usize = 8;

/// `fails` is asked at most `attempts` times.
pub fn shrink(
    mut program: Program,
    library: &Library,
    mut attempts: usize,
    mut fails: impl FnMut(&Program) -> Result<bool>,
) -> Result<Program> {
    // After a success the search goes on where it was, so that the same failures are not tried first again.
    let (mut next, mut misses) = (0, 0);
    loop {
        let mut candidates = simpler_programs(&program, library);
        candidates.retain(|it| borrows::are_sound(it, library));
        loop {
            if attempts == 0 || misses >= candidates.len() {
                return Ok(program);
            }
            (attempts, next) = (attempts - 1, next % candidates.len());
            if fails(&candidates[next])? {
                (program, misses) = (candidates.swap_remove(next), 0);
                break;
            }
            (next, misses) = (next + 1, misses + 1);
        }
    }
}

fn simpler_programs(program: &Program, library: &Library) -> Vec<Program> {
    let mut all = Vec::from_iter((0..program.0.len()).rev().map(|at| program.without(at, library)));
    all.retain(|shorter| !shorter.0.is_empty());
    for (at, step) in program.0.iter().enumerate().rev() {
        for (position, param) in library.callables[step.callable].params.iter().enumerate() {
            for value in simpler_values(&param.ty, &step.args[position]) {
                all.push(program.clone());
                all.last_mut().expect("it was just added").0[at].args[position] = value;
            }
        }
    }
    all
}

fn simpler_values(ty: &Ty, value: &Value) -> Vec<Value> {
    let mut all = match (bare(ty), value) {
        (Ty::Number(name), _) => vec![Value::Number(literals::plain_number(name).into())],
        (Ty::Text | Ty::CText, _) => vec![Value::Text(literals::PLAIN_TEXT.into())],
        (Ty::Enum(_) | Ty::Option(_), _) => vec![Value::NONE],
        (Ty::List(element), Value::Parts(parts)) if parts.len() > LONG => {
            let plain = simpler_values(element, &parts[0]).into_iter().chain([parts[0].clone()]).take(1);
            let alike = plain.map(|plain| vec![plain; parts.len()]);
            let (front, back) = parts.split_at(parts.len() / 2);
            let lists = [front.to_vec(), back.to_vec()].into_iter().chain(alike);
            return lists.filter(|list| list != parts).map(Value::Parts).collect();
        }
        (Ty::List(_), Value::Parts(parts)) if parts.len() > 1 => {
            Vec::from_iter((0..parts.len()).map(|at| Value::Parts([&parts[..at], &parts[at + 1..]].concat())))
        }
        _ => Vec::new(),
    };
    all.retain(|simpler| simpler != value);
    for (at, (ty, part)) in value.parts(ty).into_iter().enumerate() {
        all.extend(simpler_values(ty, part).into_iter().map(|simpler| {
            let mut whole = value.clone();
            whole.parts_mut()[at] = simpler;
            whole
        }));
    }
    all
}
