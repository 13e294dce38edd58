//! Layers against Python's torch, forward and backward, on the samples of the installed `module_db`.

mod table;

use std::collections::{BTreeMap, BTreeSet};

use pontoon_torch::torch::{self, nn};
use pontoon_torch::{Result, Tensor, Value};

use crate::python;

struct Sample<'v>(&'v Value);

impl<'v> Sample<'v> {
    fn entries(&self, key: &str) -> &'v [(Value, Value)] {
        let Ok(Value::Dict(entries)) = self.0.get(key) else { panic!("a sample has `{key}`") };
        entries
    }

    fn option(&self, name: &str) -> Option<&'v Value> {
        self.0.get("options").unwrap().get(name).ok()
    }

    fn input(&self, name: &str) -> Option<&'v Value> {
        self.0.get("inputs").unwrap().get(name).ok().filter(|value| !matches!(value, Value::None))
    }

    /// Undefined if the sample has none.
    fn named(&self, name: &str) -> Tensor {
        self.input(name).map_or_else(Tensor::new, |value| value.tensor().unwrap().share())
    }

    /// A tuple of numbers becomes a tensor.
    fn at(&self, position: usize) -> Tensor {
        let value = &self.entries("inputs")[position].1;
        value.tensor().map_or_else(|_| torch::tensor(table::ints(value)).unwrap(), Tensor::share)
    }

    /// What differs from Python, if anything does.
    fn compare(
        &self,
        layer: &nn::Module,
        forward: impl FnOnce() -> Result<Vec<Tensor>>,
    ) -> Result<Option<String>> {
        let tensors = |key| self.0.get(key)?.state_dict();
        layer.load_state_dict(&tensors("state")?)?;
        layer.train_with().on(self.0.get("training")?.bool()?).call()?;
        let outputs = forward()?;
        let mut loss = torch::zeros(&[])?;
        for output in &outputs {
            loss = loss.add((output * torch::arange(output.numel())?.cos()?.view_as(output)?).sum()?)?;
        }
        if loss.requires_grad() {
            loss.backward()?;
        }
        let gradient = |it: &Tensor| if it.grad()?.defined() { it.grad() } else { torch::zeros_like(it) };
        let inputs = tensors("inputs")?.into_iter().filter(|(_, it)| it.requires_grad());
        let (parameters, state) =
            (BTreeMap::from_iter(layer.named_parameters()?), BTreeMap::from_iter(layer.state_dict()?));
        let ours = [
            ("outputs", outputs),
            ("input gradients", inputs.map(|(_, it)| gradient(&it)).collect::<Result<_>>()?),
            (
                "parameter gradients",
                tensors("parameter gradients")?
                    .iter()
                    .map(|(name, _)| gradient(&parameters[name]))
                    .collect::<Result<_>>()?,
            ),
            ("state after", tensors("state after")?.iter().map(|(name, _)| state[name].share()).collect()),
        ];
        for (key, ours) in ours {
            let theirs = tensors(key)?;
            for (ours, (name, theirs)) in ours.iter().zip(&theirs) {
                let is_alike = ours.sizes() == theirs.sizes() && ours.scalar_type() == theirs.scalar_type();
                if !is_alike || !ours.allclose_with(theirs).rtol(1e-3).atol(2e-4).equal_nan(true).call()? {
                    return Ok(Some(format!("{key}: {name}")));
                }
            }
            assert_eq!(ours.len(), theirs.len(), "{key}");
        }
        Ok(None)
    }
}

#[test]
fn layers_give_pythons_outputs_and_gradients() -> Result<()> {
    let file = tempfile::Builder::new().prefix("saved").tempfile().unwrap();
    python::run("tests/python/layer_samples.py", file.path(), &[]);
    let (samples, mut layers, mut wrong) =
        (Value::read(&file)?, BTreeSet::new(), BTreeMap::<_, Vec<_>>::new());
    for (at, sample) in samples.items()?.iter().enumerate() {
        let name = sample.get("layer")?.text()?;
        layers.insert(name);
        if let Some(fault) =
            table::compare(name, &Sample(sample)).unwrap_or_else(|error| Some(error.to_string()))
        {
            wrong.entry((name, fault)).or_default().push(at);
        }
    }
    assert!(wrong.is_empty(), "{}", String::from_iter(wrong.iter().map(|it| format!("{it:?}\n"))));
    assert!(layers.len() >= 90);
    println!("{} layers agree on {} samples", layers.len(), samples.items()?.len());
    Ok(())
}
