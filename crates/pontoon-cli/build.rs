//! Lists the files under `shipped/` for embedding.
//!
//! That folder has links to the runtime, the generator and the presets, and `cargo package` turns them into
//! copies. It would leave out a folder with a `Cargo.toml`, so those are linked as `Cargo.toml.in`.

use std::io;
use std::path::{Path, PathBuf};

fn list(path: &Path, name: &Path, rows: &mut Vec<String>) -> io::Result<()> {
    if path.is_file() {
        rows.push(format!("({name:?}, include_bytes!({path:?})),\n"));
        return Ok(());
    }
    let unreadable = |error| io::Error::other(format!("{}: {error}", path.display()));
    path.read_dir().map_err(unreadable)?.try_for_each(|entry| {
        let entry = entry?;
        list(&entry.path(), &name.join(entry.file_name()), rows)
    })
}

fn main() -> io::Result<()> {
    let folder = |variable| PathBuf::from(std::env::var_os(variable).expect("cargo sets it"));
    let mut rows = Vec::new();
    list(&folder("CARGO_MANIFEST_DIR").join("shipped"), Path::new(""), &mut rows)?;
    rows.sort();
    println!("cargo::rerun-if-changed=shipped");
    std::fs::write(folder("OUT_DIR").join("shipped.rs"), format!("&[\n{}]\n", rows.concat()))
}
