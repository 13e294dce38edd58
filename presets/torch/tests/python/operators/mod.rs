//! Operators against Python's torch, on the samples of the installed `op_db`.

mod arguments;
mod table;

use std::collections::HashMap;

use arguments::{Arguments, Packed};
use pontoon_torch::{Result, Tensor};
use serde::Deserialize;

use crate::python;

#[derive(Deserialize)]
struct Sample {
    arguments: Arguments,
    results: Vec<Packed>,
}

/// What an operator returns, as a flat list.
trait Results {
    fn flat(self) -> Vec<Tensor>;
}

impl Results for Tensor {
    fn flat(self) -> Vec<Tensor> {
        vec![self]
    }
}

impl Results for Vec<Tensor> {
    fn flat(self) -> Vec<Tensor> {
        self
    }
}

impl Results for (Tensor, Tensor) {
    fn flat(self) -> Vec<Tensor> {
        vec![self.0, self.1]
    }
}

impl Results for (Tensor, Tensor, Tensor) {
    fn flat(self) -> Vec<Tensor> {
        vec![self.0, self.1, self.2]
    }
}

impl Results for bool {
    fn flat(self) -> Vec<Tensor> {
        vec![Tensor::from_slice_sizes(&[self], &[]).unwrap()]
    }
}

/// Both ran the same kernels, but Python's inputs may have had other strides.
fn agree(ours: &Tensor, theirs: &Tensor) -> Result<bool> {
    let is_alike = ours.sizes() == theirs.sizes() && ours.scalar_type() == theirs.scalar_type();
    Ok(is_alike && ours.allclose_with(theirs).rtol(1e-4).atol(1e-5).equal_nan(true).call()?)
}

#[test]
fn operators_give_pythons_results() -> Result<()> {
    let (file, table) = (tempfile::NamedTempFile::new().unwrap(), table::operators());
    let names: Vec<&str> = table.iter().map(|(name, _)| *name).collect();
    python::run("tests/python/op_samples.py", file.path(), &names);
    let samples: HashMap<String, Vec<Sample>> =
        serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap();

    let mut wrong = Vec::new();
    for (name, call) in &table {
        assert!(!samples[*name].is_empty(), "op_db has no sample for {name}");
        for (at, Sample { arguments, results }) in samples[*name].iter().enumerate() {
            let ours = call(arguments).unwrap_or_else(|error| panic!("{name}, sample {at}: {error}"));
            let same = ours.iter().zip(results).map(|(ours, theirs)| agree(ours, &theirs.0));
            if ours.len() != results.len() || same.collect::<Result<Vec<_>>>()?.contains(&false) {
                wrong.push((name, at));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:?}");
    assert!(table.len() >= 200);
    println!("{} operators agree on {} samples", table.len(), samples.values().map(Vec::len).sum::<usize>());
    Ok(())
}
