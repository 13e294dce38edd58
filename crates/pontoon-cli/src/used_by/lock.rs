//! What of a search is worth recording.

use std::collections::BTreeSet;

use anyhow::Result;
use pontoon_build::pipeline::{Made, REPORT};
use pontoon_gen::report::{Declaration, Report, Status};
use pontoon_gen::uses::Uses;

/// The uses without the identifiers that mean nothing in the library, so that the lock changes only when it has to.
pub fn recorded(uses: &Uses, made: &Made) -> Result<Uses> {
    let report: Report = serde_json::from_str(&made.read(REPORT)?)?;
    let texts =
        report.declarations.iter().flat_map(|it| [Some(&it.name), it.item.as_ref().map(|item| &item.path)]);
    let known: BTreeSet<&str> =
        texts.flatten().flat_map(|text| text.split(|it: char| !it.is_alphanumeric() && it != '_')).collect();
    let is_known = |name: &str| {
        let starts = name.match_indices('_').map(|(at, _)| &name[..at]);
        [name, name.trim_start_matches("set_"), name.trim_end_matches("Impl")]
            .into_iter()
            .chain(starts)
            .any(|it| known.contains(it))
    };
    let mut uses = uses.clone();
    uses.names.retain(|name| {
        name != "_" && is_known(name)
            || Uses::ITERATING.contains(&name.as_str())
            || name.starts_with("op_")
            || name == "downcast_ref"
    });
    let templates: BTreeSet<&str> =
        report.declarations.iter().filter(|it| is_of_template(it)).map(plain_name).collect();
    uses.calls.retain(|call| templates.iter().any(|name| call.name.starts_with(name)));
    Ok(uses)
}

fn is_of_template(declaration: &Declaration) -> bool {
    match &declaration.status {
        Status::Bound { rust } => rust.contains("::__") || rust.contains("fn __"),
        _ => true,
    }
}

/// `get` for `store::Box<long>::get<int>`.
pub fn plain_name(declaration: &Declaration) -> &str {
    let (name, mut depth) = (declaration.name.as_str(), 0);
    let is_start = |letter: char| {
        depth += i32::from(letter == '>') - i32::from(letter == '<');
        depth == 0 && letter == ':'
    };
    let own = name.rsplit(is_start).next().unwrap_or(name);
    own.split('<').next().unwrap_or(own)
}
