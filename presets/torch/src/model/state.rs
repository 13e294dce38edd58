//! A model's tensors by name, out and in.

use std::collections::{HashMap, HashSet};

use super::parts::{Leaf, Part, joined, leaves};
use crate::tensor::failure;
use crate::tensor::failure::placed;
use crate::{__layer, Result, Tensor, torch};

type Named = Vec<(String, Tensor)>;

/// The names that a lenient load found on one side only.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unmatched {
    /// The model has these, and they keep their values.
    pub missing: Vec<String>,
    /// The model has no use for these.
    pub unexpected: Vec<String>,
}

pub(crate) fn all(part: &(impl Part + ?Sized)) -> Result<Named> {
    let mut state = Vec::new();
    for (name, leaf) in leaves(part) {
        match leaf {
            Leaf::Parameter(tensor) | Leaf::Buffer(tensor) => state.push((name, tensor.share())),
            Leaf::Layer(layer) => state
                .extend(layer.state_dict()?.into_iter().map(|(own, tensor)| (joined(&name, &own), tensor))),
        }
    }
    Ok(state)
}

pub(crate) fn parameters(part: &(impl Part + ?Sized)) -> Result<Named> {
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    for (name, leaf) in leaves(part) {
        match leaf {
            Leaf::Parameter(tensor) => found.push((name, tensor.share())),
            Leaf::Buffer(_) => {}
            Leaf::Layer(layer) => found.extend(
                layer.named_parameters()?.into_iter().map(|(own, tensor)| (joined(&name, &own), tensor)),
            ),
        }
    }
    found.retain(|(_, tensor)| seen.insert(__layer::identity_of(tensor)));
    Ok(found)
}

#[track_caller]
pub(crate) fn load(
    own: &[(String, Tensor)],
    given: &[(String, Tensor)],
    is_strict: bool,
) -> Result<Unmatched> {
    let targets: HashMap<&str, &Tensor> = own.iter().map(|(name, tensor)| (name.as_str(), tensor)).collect();
    let (mut unmatched, mut faults, mut names) = (Unmatched::default(), Vec::new(), HashSet::new());
    let mut copies = HashMap::new();
    for (name, source) in given {
        let Some(&target) = targets.get(name.as_str()) else {
            unmatched.unexpected.push(name.clone());
            continue;
        };
        let fault = if names.insert(name) {
            placed(misfit(source, target))?
        } else {
            Some("stands twice".to_owned())
        };
        faults.extend(fault.map(|fault| format!("`{name}` {fault}")));
        copies.insert(__layer::identity_of(target), (target, source));
    }
    let is_missing = |(_, tensor): &&(String, Tensor)| !copies.contains_key(&__layer::identity_of(tensor));
    unmatched.missing.extend(own.iter().filter(is_missing).map(|(name, _)| name.clone()));
    if is_strict {
        faults.extend(unmatched.missing.iter().map(|name| format!("`{name}` is missing")));
        faults.extend(unmatched.unexpected.iter().map(|name| format!("the module has no `{name}`")));
    }
    if !faults.is_empty() {
        return Err(failure(faults.join("\n")));
    }
    placed(crate::no_grad(|| {
        copies.values().try_for_each(|(target, source)| target.copy_(*source).map(drop))
    }))?;
    Ok(unmatched)
}

/// Why a copy would fail, after others had been made.
fn misfit(source: &Tensor, target: &Tensor) -> Result<Option<String>> {
    if !source.defined()
        || source.is_nested()?
        || source.is_meta()?
        || source.is_quantized()? != target.is_quantized()?
    {
        return Ok(Some("has no plain elements".to_owned()));
    }
    let (given, wanted) = (source.sizes(), target.sizes());
    let repeats = || {
        Ok::<_, crate::Error>(
            target.strides()?.iter().zip(wanted.iter()).any(|(&stride, &size)| stride == 0 && size > 1),
        )
    };
    Ok(if given != wanted {
        Some(format!("has the sizes {given:?}, but the module needs {wanted:?}"))
    } else if source.layout()? != target.layout()? {
        Some(format!("is {}, but the module's is {}", source.layout()?, target.layout()?))
    } else {
        (target.layout()? == torch::kStrided && repeats()?)
            .then(|| "is an expanded tensor in the module, and cannot be written to".to_owned())
    })
}
