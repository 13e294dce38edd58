//! The generator's modules import downward only, and no type spreads over a whole stage.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// Each may use those before it.
const LAYERS: [&str; 16] = [
    "error", "model", "calls", "config", "report", "shim", "clang", "parse", "linkage", "verify", "confirm",
    "contract", "name", "plan", "lower", "emit",
];

fn sources(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(path.extension().is_some_and(|it| it == "rs").then(|| path.to_owned())),
    }
}

/// The `a` of each `crate::a`, and all the words of each `crate::{a, b}`.
fn imports(text: &str) -> impl Iterator<Item = &str> {
    text.split("crate::").skip(1).flat_map(|rest| {
        let words = rest.split(';').next().unwrap().split(|c: char| !c.is_alphanumeric() && c != '_');
        words.take(if rest.starts_with('{') { usize::MAX } else { 1 })
    })
}

#[test]
fn no_module_imports_a_later_one() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let rank = |name: &str| LAYERS.iter().position(|layer| *layer == name);
    let mut upward = Vec::new();
    for file in sources(&root) {
        let top = Path::new(file.strip_prefix(&root).unwrap().iter().next().unwrap());
        let module = top.file_stem().unwrap().to_str().unwrap();
        if module == "lib" {
            continue;
        }
        let own = rank(module).unwrap_or_else(|| panic!("give `{module}` a place in LAYERS"));
        let text = fs::read_to_string(&file).unwrap();
        let later = imports(&text).filter(|name| rank(name).is_some_and(|used| used > own));
        upward.extend(later.map(|name| format!("{}: {name}", file.display())));
    }
    assert!(upward.is_empty(), "{upward:#?}");
}

/// The type of an inherent `impl` that starts on this line.
fn implemented(line: &str) -> Option<&str> {
    let header = line.strip_prefix("impl").filter(|header| !header.contains(" for "))?;
    let ty = if header.starts_with('<') { header.split_once("> ")?.1 } else { header.trim_start() };
    ty.split(['<', ' ']).next()
}

#[test]
fn no_type_has_methods_in_more_than_ten_files() {
    let mut files: BTreeMap<String, BTreeSet<PathBuf>> = BTreeMap::new();
    for file in sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src")) {
        for ty in fs::read_to_string(&file).unwrap().lines().filter_map(implemented) {
            files.entry(ty.to_owned()).or_default().insert(file.clone());
        }
    }
    assert!(files["Shapes"].len() > 1);
    files.retain(|_, files| files.len() > 10);
    assert!(files.is_empty(), "{files:#?}");
}
