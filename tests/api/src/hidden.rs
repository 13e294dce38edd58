//! Taking the names of hidden items out of rustdoc's JSON. Public items mention them in bounds, as in
//! `impl<T: glue::Duplicate> Clone for Owned<T>`, but programs do not, so they are free to change.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;
use tempfile::NamedTempFile;

/// A copy of the file, in which each hidden item is called `_` and has no arguments.
pub fn masked(json: &Path) -> Result<NamedTempFile> {
    let mut docs: Value = serde_json::from_str(&crate::read(json)?)?;
    let ids = |table: &str| docs[table].as_object().into_iter().flat_map(|it| it.keys().cloned());
    let shown: HashSet<String> = ids("index").chain(ids("paths")).collect();
    mask(&mut docs["index"], &shown);
    let copy = NamedTempFile::new()?;
    std::fs::write(&copy, docs.to_string()).with_context(|| format!("cannot copy {}", json.display()))?;
    Ok(copy)
}

fn mask(value: &mut Value, shown: &HashSet<String>) {
    if value["path"].is_string() && !shown.contains(&value["id"].to_string()) {
        value["path"] = "_".into();
        value["args"] = Value::Null;
    }
    match value {
        Value::Array(elements) => elements.iter_mut().for_each(|it| mask(it, shown)),
        Value::Object(fields) => fields.values_mut().for_each(|it| mask(it, shown)),
        _ => {}
    }
}
