//! Whether a second name leads where libclang says.
//!
//! ```cpp
//! #ifdef __clang__
//! namespace current = portable;
//! #else
//! namespace current = tuned;
//! #endif
//! ```

use std::collections::HashMap;

use super::facts::Claim;
use crate::model::ir::*;

/// The C++ text of a fact for each using-declaration, using-directive and namespace alias.
pub fn facts(api: &Api) -> Vec<(Claim, &Head, String)> {
    let mut namers: HashMap<&str, Vec<usize>> = HashMap::new();
    let mut namespaces = Vec::new();
    for (at, Using { head, target }) in api.usings.iter().enumerate() {
        let (path, through) = match target {
            Target::Named(qualified) => {
                namers.entry(qualified).or_default().push(at);
                continue;
            }
            Target::AllOf(path) if !path.is_empty() => (path, api.qualifier(&head.scope)),
            Target::Namespace(path) => (path, format!("{}{}::", api.qualifier(&head.scope), head.name)),
            _ => continue,
        };
        // Namespaces cannot be compared, but a marker that is put in one can be looked for.
        let text =
            format!("namespace {} {{ struct $name; }}\nusing $name_seen = {through}$name;", path.join("::"));
        namespaces.push((Claim::Meaning(at, Kind::Type), head, text));
    }

    let mut facts = Vec::new();
    let mut compare = |named: &Head, claim: &dyn Fn(usize) -> Claim, same: &dyn Fn(&Scope) -> String| {
        for &at in namers.get(named.qualified.as_str()).into_iter().flatten() {
            let head = &api.usings[at].head;
            facts.push((claim(at), head, format!("static_assert({}, \"\");", same(&head.scope))));
        }
    };
    let from = |scope: &Scope, head: &Head| api.qualifier(scope) + &head.name;
    let types = api.records.iter().map(|it| &it.head).chain(api.enums.iter().map(|it| &it.head));
    for head in types.chain(api.aliases.iter().map(|it| &it.head)) {
        let same =
            |scope: &Scope| format!("pontoon::alike<{}, {}>", from(scope, head), from(&head.scope, head));
        compare(head, &|at| Claim::Meaning(at, Kind::Type), &same);
    }
    for Variable { head, .. } in &api.variables {
        compare(head, &|at| Claim::Meaning(at, Kind::Variable), &|scope| {
            format!("&{} == &{}", from(scope, head), from(&head.scope, head))
        });
    }
    for Enumerator { head, .. } in api.enums.iter().flat_map(|it| &it.enumerators) {
        compare(head, &|at| Claim::Meaning(at, Kind::Constant), &|scope| {
            format!("{} == {}", from(scope, head), from(&head.scope, head))
        });
    }
    for (id, function) in api.functions().filter(|(_, it)| it.head.is_selected()) {
        let address = |scope: &Scope| {
            let mut seen = function.clone();
            seen.head.scope = scope.clone();
            seen.address(api, &function.shim_name(api).unwrap_or_default())
        };
        let same = |scope: &Scope| format!("{} == {}", address(scope), address(&function.head.scope));
        compare(&function.head, &|at| Claim::Overload(at, id), &same);
    }
    facts.extend(namespaces);
    facts
}
