//! Hashes the generator's source, for `FINGERPRINT`.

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
    hash(Path::new("src"), &mut hasher)?;
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rustc-env=PONTOON_GEN_FINGERPRINT={:016x}", hasher.digest());
    Ok(())
}
