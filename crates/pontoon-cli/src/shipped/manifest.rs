//! A workspace member's `Cargo.toml`, made to stand alone so that its copy can lie in anyone's workspace.

use std::path::Path;

use anyhow::{Context, Result};
use toml::{Table, Value};

use crate::paths::relative;

/// What is for working on Pontoon itself, and needs files that are not shipped.
const LEFT_OUT: [&str; 5] = ["dev-dependencies", "bench", "test", "example", "lints"];

/// `folder` is the member's place in the workspace. `build` is added to its version, because cargo
/// refuses two folders with one name and version, and a program may have crates from two releases.
pub fn standalone(member: &[u8], folder: &Path, root: &[u8], build: &str) -> Result<String> {
    let (mut manifest, root): (Table, Table) = (toml::from_slice(member)?, toml::from_slice(root)?);
    let shared = |table: &str, key: &str| {
        let value = root.get("workspace").and_then(|workspace| workspace.get(table)?.get(key));
        value.cloned().with_context(|| format!("the workspace has no `{table}.{key}`"))
    };
    manifest.retain(|key, _| !LEFT_OUT.contains(&key));

    for (key, value) in entries(&mut manifest, "package") {
        if value.get("workspace").is_some() {
            *value = shared("package", key)?;
        }
        if let ("version", Value::String(version)) = (key.as_str(), value) {
            *version += &format!("+{build}");
        }
    }
    let inherit = |scope: &mut Table| -> Result<()> {
        for table in ["dependencies", "build-dependencies"] {
            for (name, value) in entries(scope, table) {
                if let Some(own) = value.as_table().filter(|own| own.contains_key("workspace")) {
                    *value = dependency(shared("dependencies", name)?, own, folder).into();
                }
            }
        }
        Ok(())
    };
    inherit(&mut manifest)?;
    entries(&mut manifest, "target").filter_map(|(_, it)| it.as_table_mut()).try_for_each(inherit)?;
    if let Value::Table(package) = manifest.entry("package").or_insert(Table::new().into()) {
        package.remove("readme");
    }
    if let Value::Table(library) = manifest.entry("lib").or_insert(Table::new().into()) {
        library.extend(["test", "doctest"].map(|key| (key.to_owned(), false.into())));
    }
    Ok(format!("# {}\n{}", pontoon_gen::MARK, toml::to_string(&manifest)?))
}

fn entries<'t>(manifest: &'t mut Table, key: &str) -> impl Iterator<Item = (&'t String, &'t mut Value)> {
    manifest.get_mut(key).and_then(Value::as_table_mut).into_iter().flatten()
}

/// The workspace's entry for a dependency, with what the member in `folder` adds to it.
fn dependency(shared: Value, own: &Table, folder: &Path) -> Table {
    let mut merged = match shared {
        Value::Table(table) => table,
        version => Table::from_iter([("version".to_owned(), version)]),
    };
    if let Some(Value::String(path)) = merged.get_mut("path") {
        *path = relative(Path::new(path), folder).display().to_string();
    }
    for (key, value) in own.iter().filter(|(key, _)| *key != "workspace") {
        match (merged.get_mut(key), value) {
            (Some(Value::Array(features)), Value::Array(more)) => features.extend(more.iter().cloned()),
            _ => _ = merged.insert(key.clone(), value.clone()),
        }
    }
    merged
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_is_left_to_the_workspace() {
        let root = "[workspace.package]\nversion = '1.2.3'\n[workspace.dependencies]\n\
                    a = '1'\nb = { path = 'crates/b', features = ['x'] }";
        let member = "package.version.workspace = true\nlints.workspace = true\n[dependencies]\n\
                      a.workspace = true\nb = { workspace = true, features = ['y'], optional = true }\n\
                      [target.t.dependencies]\na.workspace = true";
        let expected = "package.version = '1.2.3+f00'\nlib = { test = false, doctest = false }\n[dependencies]\n\
                        a.version = '1'\nb = { path = '../../crates/b', features = ['x', 'y'], optional = true }\n\
                        [target.t.dependencies]\na.version = '1'";
        let made = standalone(member.as_bytes(), "presets/c".as_ref(), root.as_bytes(), "f00").unwrap();
        assert_eq!(made.parse::<Table>(), expected.parse());
    }
}
