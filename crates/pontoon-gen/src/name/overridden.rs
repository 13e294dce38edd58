//! The declarations whose names mean something else by the end of the headers.
//!
//! ```c
//! int open_file(void);
//! #define open_file open_file_v2     // C's `open_file()` calls this, and so does Rust's
//! ```

use std::collections::{BTreeSet, HashMap};

use crate::model::ir::*;
use crate::model::skip::Skip;

/// The global names that a macro takes from a function, a variable or an enumerator.
pub fn names(api: &Api) -> BTreeSet<&str> {
    let number = |it: &Variable| if let Value::Integer(value) = it.value { Some(value) } else { None };
    let functions = api.functions.iter().filter(|it| it.origin != Origin::Macro).map(|it| (&it.head, None));
    let variables = api.variables.iter().filter(|it| !it.is_macro).map(|it| (&it.head, number(it)));
    let enumerators = api.enums.iter().filter(|it| !it.is_scoped).flat_map(|it| &it.enumerators);
    let declared: HashMap<&str, Option<i128>> = functions
        .chain(variables)
        .chain(enumerators.map(|it| (&it.head, Some(it.value))))
        .filter(|(head, _)| head.scope == Scope::default() && api.macro_names.contains(&head.name))
        .map(|(head, value)| (head.name.as_str(), value))
        .collect();

    let constants = api.variables.iter().filter(|it| it.is_macro).map(|it| (&it.head, number(it)));
    let renames =
        api.usings.iter().filter(|it| matches!(&it.target, Target::Renamed(to) if *to != it.head.name));
    let computed =
        api.unbindable.iter().filter(|it| it.kind == Kind::Macro && it.reason == Skip::NotConstant);
    let others = renames.map(|it| &it.head).chain(computed.map(|it| &it.head)).map(|head| (head, None));
    // A macro that repeats an enumerator's value only lets the preprocessor see it.
    let differs = |(head, value): &(&Head, Option<i128>)| {
        declared.get(head.name.as_str()).is_some_and(|known| known.is_none() || known != value)
    };
    constants.chain(others).filter(differs).map(|(head, _)| head.name.as_str()).collect()
}
