//! Generated code and compiled shims, kept outside `target/` and shared by every project.
//!
//! An entry is named by the preset, flags, compilers and generator. It records the contents of every
//! file that went into it and came out, and is made again when any differs.

use std::fs::File;
use std::ops::Bound::{Excluded, Included};
use std::ops::RangeBounds;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use pontoon_gen::{Error, Exports, Generated, Language, Link, Optimisation, Result, Setup, output};
use pontoon_host::cache;
use pontoon_host::libclang::{CRASH_REMEDY, CRASHED, LastWords};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use crate::{BOUND, REPORT};

pub const ARCHIVE: &str = "shim.a";
pub const EXPORTS: &str = "exports.json";
const MANIFEST: &str = "manifest.json";

/// A file larger than this is a library, and is known by its size and time instead of being read.
const LARGEST_READ: u64 = 16 << 20;

#[derive(Deserialize, Serialize)]
struct Manifest {
    inputs: Vec<(PathBuf, String)>,
    outputs: Vec<(String, String)>,
    links: Vec<Link>,
    has_cxx: bool,
}

/// A valid entry. No other build replaces it while this exists.
pub struct Entry {
    folder: PathBuf,
    manifest: Manifest,
    _lock: File,
}

fn digest(path: &Path) -> Option<String> {
    let metadata = path.metadata().ok()?;
    if metadata.len() > LARGEST_READ {
        return Some(format!("{} {:?}", metadata.len(), metadata.modified().ok()?));
    }
    Some(format!("{:032x}", xxh3_128(&std::fs::read(path).ok()?)))
}

fn to_json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(|error| Error::file("a path in the preset")(error.into()))
}

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_slice(&std::fs::read(path).map_err(Error::file(path))?)
        .map_err(|error| Error::file(path)(error.into()))
}

/// The entry for a setup, generated now unless a valid one is there.
pub fn entry(setup: &Setup, optimisation: &Optimisation) -> Result<Entry> {
    let compilers = [Language::C, Language::Cxx].map(|language| setup.toolchain().version(language).ok());
    let key = to_json(&(setup, optimisation, compilers, pontoon_gen::FINGERPRINT))?;
    let folder = cache::bindings_dir()?.join(format!("{:032x}", xxh3_128(key.as_bytes())));
    let lock = cache::hold(&folder)?;
    let is_valid = |manifest: &Manifest| {
        let outputs = manifest.outputs.iter().map(|(name, known)| (folder.join(name), known.clone()));
        std::fs::read_to_string(folder.join(cache::SEAL))
            .is_ok_and(|it| it == seal(&folder, setup, optimisation))
            && outputs
                .chain(manifest.inputs.iter().cloned())
                .all(|(path, known)| digest(&path) == Some(known))
    };
    let manifest = match read_json(&folder.join(MANIFEST)).ok().filter(is_valid) {
        Some(manifest) => manifest,
        None => fill(&folder, setup, optimisation)?,
    };
    Ok(Entry { folder, manifest, _lock: lock })
}

/// What the entry is, for a listing, and the hash of its manifest.
fn seal(folder: &Path, setup: &Setup, optimisation: &Optimisation) -> String {
    let hash = digest(&folder.join(MANIFEST)).unwrap_or_default();
    format!("{} at -O{}\n{hash}\n", setup.label(), optimisation.level)
}

/// The seal is written last, so an entry whose build was killed is simply not valid.
fn fill(folder: &Path, setup: &Setup, optimisation: &Optimisation) -> Result<Manifest> {
    // The compiler of a killed build may still be writing to that build's folder.
    let scratch = folder.join(format!("scratch-{}", std::process::id()));
    cache::remove(folder)?;
    std::fs::create_dir_all(&scratch).map_err(Error::file(&scratch))?;
    let started = changed(&scratch);
    let last_words = LastWords::new(&format!("cargo::error={CRASHED}, or was killed. {CRASH_REMEDY}"));
    let manifest = pontoon_gen::generate(setup, &scratch, optimisation)
        .and_then(|generated| store(folder, &scratch, setup, generated));
    drop(last_words);
    cache::remove(if manifest.is_ok() { &scratch } else { folder })?;
    let manifest = manifest?;

    let write = |name, text| std::fs::write(folder.join(name), text).map_err(Error::file(folder.join(name)));
    write(MANIFEST, to_json(&manifest)?)?;
    // A header that was saved meanwhile has its new hash, beside bindings that may be of its old text.
    let meanwhile = (Excluded(started), Included(changed(&folder.join(MANIFEST))));
    if !manifest.inputs.iter().any(|(input, _)| meanwhile.contains(&changed(input))) {
        write(cache::SEAL, seal(folder, setup, optimisation))?;
    }
    Ok(manifest)
}

/// When a file last changed, which unlike the time of modification no tool can set.
fn changed(path: &Path) -> Option<(i64, i64)> {
    path.metadata().ok().map(|data| (data.ctime(), data.ctime_nsec()))
}

fn store(folder: &Path, scratch: &Path, setup: &Setup, generated: Generated) -> Result<Manifest> {
    let archiver = std::env::var_os("AR").unwrap_or_else(|| "ar".into());
    output(Command::new(archiver).arg("crsD").arg(folder.join(ARCHIVE)).args(&generated.objects))?;
    let bound = generated.report.declarations.iter().filter(|it| it.is_bound());
    let mut files = generated.shim;
    files.extend([
        ("bindings.rs", generated.rust),
        (BOUND, bound.flat_map(|it| [&it.name, "\n"]).collect()),
        (REPORT, generated.report.to_json()),
        (pontoon_gen::NameLock::FILE_NAME, generated.lock.to_toml()),
        (EXPORTS, to_json(&generated.exports)?),
    ]);
    for (name, text) in &files {
        std::fs::write(folder.join(name), text).map_err(Error::file(folder.join(name)))?;
    }

    let mut inputs = generated.headers;
    inputs.extend(generated.links.iter().flat_map(Link::files).cloned());
    inputs.extend(generated.objects.iter().flat_map(|object| pontoon_host::compiled_from(object)));
    inputs.retain(|input| !input.starts_with(scratch));
    inputs.sort();
    inputs.dedup();
    let mut names: Vec<String> = files.iter().map(|file| file.0).chain([ARCHIVE]).map(Into::into).collect();
    for (at, link) in generated.links.iter().enumerate().filter(|(_, link)| link.needs_stand_in) {
        let (name, source) = (format!("lib{}.so", stand_in_name(setup, at)), scratch.join("stand-in.s"));
        std::fs::write(&source, link.stand_in()?).map_err(Error::file(&source))?;
        let mut command = setup.toolchain().compiler(Language::C);
        command.args(["-shared", "-nostdlib", "-s", "-Xlinker", "-soname", "-Xlinker"]).arg(&link.file);
        output(command.arg(&source).arg("-o").arg(folder.join(&name)))?;
        names.push(name);
    }
    Ok(Manifest {
        inputs: inputs.into_iter().filter_map(|path| digest(&path).map(|digest| (path, digest))).collect(),
        outputs: (names.into_iter())
            .map(|name| (name.clone(), digest(&folder.join(name)).unwrap_or_default()))
            .collect(),
        links: generated.links,
        has_cxx: generated.language == Language::Cxx
            || setup.sources().iter().any(|it| Language::of_source(it) == Language::Cxx),
    })
}

/// What the linker calls the stand-in for the link at this position.
pub fn stand_in_name(setup: &Setup, at: usize) -> String {
    format!("{}-{at}", setup.label())
}

impl Entry {
    pub fn copy_to(&self, folder: &Path) -> Result<()> {
        std::fs::create_dir_all(folder).map_err(Error::file(folder))?;
        let copy = |name: &String| {
            std::fs::copy(self.folder.join(name), folder.join(name)).map_err(Error::file(folder.join(name)))
        };
        self.manifest.outputs.iter().try_for_each(|(name, _)| copy(name).map(drop))
    }

    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.manifest.inputs.iter().map(|(path, _)| path.as_path())
    }

    pub fn links(&self) -> &[Link] {
        &self.manifest.links
    }

    pub fn has_cxx(&self) -> bool {
        self.manifest.has_cxx
    }

    pub fn exports(&self) -> Result<Exports> {
        read_json(&self.folder.join(EXPORTS))
    }
}
