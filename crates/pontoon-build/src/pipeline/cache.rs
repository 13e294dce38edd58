//! Generated code and compiled shims, kept outside `target/` and shared by every project.
//!
//! An entry is named by the preset, flags, compilers and generator. It records the contents of every
//! file that went into it and came out, and is made again when any differs.

use std::fs::{self, File};
use std::ops::Bound::{Excluded, Included};
use std::ops::RangeBounds;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use pontoon_gen::{Error, Language, NameLock, Result, Setup};
use pontoon_host::cache;
use pontoon_shim::cargo::Optimisation;
use pontoon_shim::link::Libraries;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::json;
use super::pool::Pool;
use super::products::{self, Products};

const MANIFEST: &str = "manifest.json";

/// A file larger than this is a library, and is known by its size and time instead of being read.
const LARGEST_READ: u64 = 16 << 20;

#[derive(Deserialize, Serialize)]
struct Manifest {
    products: Products,
    /// See [`view`].
    view: String,
    /// The digests of the lock that went in and of the one that came out, which gives the same again.
    locks: [Option<String>; 2],
    /// The digest of each of the products' inputs, then of each of their files.
    digests: Vec<Option<String>>,
}

fn digest(path: &Path) -> Option<String> {
    let metadata = path.metadata().ok()?;
    if metadata.len() > LARGEST_READ {
        return Some(format!("{} {:?}", metadata.len(), metadata.modified().ok()?));
    }
    Some(digest_of(&fs::read(path).ok()?))
}

fn digest_of(bytes: &[u8]) -> String {
    format!("{:032x}", xxh3_128(bytes))
}

fn digests(products: &Products, folder: &Path) -> Vec<Option<String>> {
    let files = products.files.iter().map(|name| folder.join(name));
    products.inputs().cloned().chain(files).map(|path| digest(&path)).collect()
}

/// A hash of all that the compiler and the linker would find now, and the preprocessor's output for the headers.
///
/// The files that were read cannot show a header that has appeared since, earlier on the path or behind
/// `__has_include`. The preprocessor's output does.
fn view(setup: &Setup, level: &str, out: &Path) -> Result<(String, Vec<u8>)> {
    let (prelude, toolchain) = (out.join("prelude"), setup.toolchain());
    fs::write(&prelude, setup.prelude(None)).map_err(Error::file(&prelude))?;
    let (mut hasher, mut commands) = (Xxh3::new(), Vec::new());
    for language in setup.language().map_or(vec![Language::C, Language::Cxx], |known| vec![known]) {
        // By its name, the file would bring this project's folder into the output.
        let mut command = toolchain.preprocess(language, "-", level);
        command.stdin(File::open(&prelude).map_err(Error::file(&prelude))?);
        commands.push(command);
        hasher.update(
            format!("{:?}", Libraries::find(setup.native(), toolchain, language, setup.sources())).as_bytes(),
        );
    }
    // Whatever fails here fails again while generating, with its message.
    let output =
        |mut command: Command| command.arg("-dD").output().map(|done| done.stdout).unwrap_or_default();
    let headers = Vec::from_iter(commands.into_iter().map(output)).concat();
    hasher.update(&headers);
    for source in setup.sources() {
        hasher.update(&output(toolchain.preprocess(Language::of_source(source), source, level)));
    }
    fs::remove_file(&prelude).map_err(Error::file(&prelude))?;
    Ok((format!("{:032x}", hasher.digest128()), headers))
}

/// Puts the products of a setup into `out`: from a valid entry, or else generated now.
pub fn provide(setup: &Setup, optimisation: &Optimisation, out: &Path) -> Result<Products> {
    pontoon_shim::progress::step("looking in the cache");
    cache::remove(out)?;
    fs::create_dir_all(out).map_err(Error::file(out))?;
    let compilers = [Language::C, Language::Cxx].map(|language| setup.toolchain().version(language).ok());
    let tools = json::text(&(optimisation, compilers, pontoon_gen::FINGERPRINT))?;
    let key = json::text(&(setup, &tools))?;
    let key = digest_of(key.as_bytes());
    // A cache that cannot be written costs time, not the build.
    let entry = Entry::hold(&key, format!("{} at -O{}", setup.label(), optimisation.level));
    let started = changed(out);
    let (view, preprocessed) = view(setup, &optimisation.level, out)?;
    let lock = digest_of(setup.lock().to_toml().as_bytes());
    if let Some(products) = entry.as_ref().and_then(|entry| entry.restore(&view, &lock, out)) {
        return Ok(products);
    }

    entry.iter().for_each(|entry| _ = entry.clear());
    let lineage = setup.lineage().filter(|_| !optimisation.is_bitcode);
    let pool = lineage.and_then(|it| {
        Pool::new(&digest_of((it + &tools).as_bytes()), setup.label(), &preprocessed, started)
    });
    drop(preprocessed);
    let made = products::make(setup, optimisation, &key[..12], pool.as_ref(), out);
    if let Some(entry) = entry
        && !made.as_ref().is_ok_and(|products| entry.store(products, view, lock, out, started).is_ok())
    {
        _ = cache::remove(&entry.folder);
    }
    made
}

/// An entry that no other build has while this exists.
struct Entry {
    folder: PathBuf,
    /// What it is, for a listing.
    title: String,
    _lock: File,
}

impl Entry {
    fn hold(key: &str, title: String) -> Option<Self> {
        let folder = cache::bindings_dir().ok()?.join(key);
        Some(Self { _lock: cache::hold(&folder).ok()?, folder, title })
    }

    fn seal(&self) -> String {
        format!("{}\n{}\n", self.title, digest(&self.folder.join(MANIFEST)).unwrap_or_default())
    }

    /// Copies the entry into `out`, if it is valid.
    fn restore(&self, view: &str, lock: &str, out: &Path) -> Option<Products> {
        fs::read_to_string(self.folder.join(cache::SEAL)).ok().filter(|seal| *seal == self.seal())?;
        let manifest: Manifest = json::read(&self.folder.join(MANIFEST)).ok()?;
        let is_valid = manifest.view == view
            && manifest.locks.iter().flatten().any(|known| known == lock)
            && manifest.digests == digests(&manifest.products, &self.folder);
        (is_valid && copy(&manifest.products, &self.folder, out).is_ok()).then_some(manifest.products)
    }

    fn clear(&self) -> Result<()> {
        cache::remove(&self.folder)?;
        fs::create_dir_all(&self.folder).map_err(Error::file(&self.folder))
    }

    /// The seal is written last, so an entry whose build was killed is simply not valid.
    fn store(
        &self,
        products: &Products,
        view: String,
        lock: String,
        out: &Path,
        started: Option<(i64, i64)>,
    ) -> Result<()> {
        copy(products, out, &self.folder)?;
        let write = |name, text| fs::write(self.folder.join(name), text).map_err(Error::file(&self.folder));
        let (digests, locks) =
            (digests(products, &self.folder), [Some(lock), digest(&out.join(NameLock::FILE_NAME))]);
        write(MANIFEST, json::text(&Manifest { products: products.clone(), view, locks, digests })?)?;
        // A header that was saved meanwhile has its new hash, beside bindings that may be of its old text.
        let meanwhile = (Excluded(started), Included(changed(&self.folder.join(MANIFEST))));
        if !products.inputs().any(|input| meanwhile.contains(&changed(input))) {
            write(cache::SEAL, self.seal())?;
        }
        Ok(())
    }
}

fn copy(products: &Products, from: &Path, to: &Path) -> Result<()> {
    let copy = |name| products::put(&to.join(name), |file| fs::copy(from.join(name), file).map(drop));
    products.files.iter().try_for_each(copy)
}

/// When a file last changed, which unlike the time of modification no tool can set.
pub fn changed(path: &Path) -> Option<(i64, i64)> {
    path.metadata().ok().map(|data| (data.ctime(), data.ctime_nsec()))
}
