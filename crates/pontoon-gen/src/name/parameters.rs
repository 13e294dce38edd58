//! The names of parameters. One that is called like a constant in scope would be a pattern, not a binding.

use super::{Names, Space, module};
use crate::model::ir::{Function, Scope};
use crate::model::keywords::{is_usable, spell};

/// `wanted`, with as many `_` after it as make it free.
fn free(wanted: &str, taken: &[String], is_pattern: impl Fn(&str) -> bool) -> String {
    let mut name = spell(if wanted.starts_with("__") { wanted.trim_start_matches('_') } else { wanted });
    let is_variant = |name: &str| ["Some", "None", "Ok", "Err"].contains(&name);
    while !is_usable(&name) || is_variant(&name) || is_pattern(&name) || taken.contains(&name) {
        name.push('_');
    }
    name
}

fn each(function: &Function, reserved: &[String], name: impl Fn(&str, &[String]) -> String) -> Vec<String> {
    let mut names = reserved.to_vec();
    (0..function.params.len()).for_each(|at| names.push(name(&function.param_name(at), &names)));
    names.split_off(reserved.len())
}

impl Names {
    /// A name for a parameter of a function that stands in `scope`.
    pub fn parameter(&self, scope: &Scope, wanted: &str, taken: &[String]) -> String {
        let visible = self.visible_modules(module(scope));
        free(wanted, taken, |name| visible.iter().any(|values| self.is_pattern(values, name)))
    }

    /// The same for each parameter of a function. None is among the `reserved`.
    pub fn parameters(&self, scope: &Scope, function: &Function, reserved: &[String]) -> Vec<String> {
        each(function, reserved, |wanted, taken| self.parameter(scope, wanted, taken))
    }

    /// The method by which a builder would set each. Callers write these, so no re-export may change them.
    pub fn setters(&self, function: &Function) -> Vec<String> {
        let values = Space::Values(module(&function.head.scope));
        let is_own = |name: &str| {
            self.is_pattern(&values, name)
                && !self.imported_patterns.contains(&(values.clone(), name.to_owned()))
        };
        let setters = each(function, &[], |wanted, taken| free(wanted, taken, is_own));
        setters.into_iter().map(|name| if name == "call" { name + "_" } else { name }).collect()
    }

    /// The values of a module, and of those that using-directives bring into it.
    fn visible_modules(&self, own: Vec<String>) -> Vec<Space> {
        let (mut modules, mut next) = (vec![own], 0);
        while let Some(module) = modules.get(next) {
            for other in self.globs.get(module).into_iter().flatten() {
                if !modules.contains(other) {
                    modules.push(other.clone());
                }
            }
            next += 1;
        }
        modules.into_iter().map(Space::Values).collect()
    }
}
