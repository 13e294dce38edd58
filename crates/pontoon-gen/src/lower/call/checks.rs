//! What a call's wrapper is to check.

use std::borrow::Cow;

use crate::contract::Contract;
use crate::model::ir::*;
use crate::plan::Checks;

/// A status goes into the error, and leaves as the result only the value that it may hold.
pub fn with_value_as_result<'f>(function: &'f Function, contract: &Contract) -> Cow<'f, Function> {
    let Some(status) = &contract.status else { return Cow::Borrowed(function) };
    let result = status.value.as_ref().map_or(TypeKind::Void.into(), |(ty, _)| ty.clone());
    Cow::Owned(Function { result, ..function.clone() })
}

pub fn of(function: &Function, contract: &Contract) -> Option<Box<Checks>> {
    let expressions =
        contract.params.iter().enumerate().filter_map(|(at, roles)| Some((at, roles.slice.clone()?)));
    let lengths = Vec::from_iter(expressions.filter(|(_, length)| !is_name(length)));
    let is_needed = !lengths.is_empty() || !contract.conditions.is_empty() || contract.status.is_some();
    is_needed.then(|| {
        Box::new(Checks {
            function: function.head.qualified.clone(),
            names: (0..function.params.len()).map(|at| function.param_name(at)).collect(),
            conditions: contract.conditions.clone(),
            lengths,
            status: contract.status.clone(),
        })
    })
}

/// Whether a slice's length is a parameter, which the slice then sets.
pub fn is_name(length: &str) -> bool {
    !length.starts_with(char::is_numeric)
        && length.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
}
