//! Hashes the source of all that makes bindings, for `FINGERPRINT`.

use std::io;
use std::path::Path;

use xxhash_rust::xxh3::Xxh3;

fn hash(path: &Path, hasher: &mut Xxh3) -> io::Result<()> {
    if path.is_file() {
        hasher.update(&std::fs::read(path)?);
        return Ok(());
    }
    let mut entries = path.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    entries.sort();
    entries.iter().try_for_each(|entry| hash(entry, hasher))
}

fn main() -> io::Result<()> {
    let mut hasher = Xxh3::new();
    hasher.update(env!("CARGO_PKG_VERSION").split('+').next().unwrap_or_default().as_bytes());
    // In a registry the neighbours are elsewhere, and the version stands for them.
    for folder in ["src", "../pontoon-build/src", "../pontoon-shim/src"]
        .map(Path::new)
        .into_iter()
        .filter(|it| it.exists())
    {
        hash(folder, &mut hasher)?;
        println!("cargo::rerun-if-changed={}", folder.display());
    }
    println!("cargo::rustc-env=PONTOON_GEN_FINGERPRINT={:016x}", hasher.digest());
    Ok(())
}
