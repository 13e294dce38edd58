//! The wrappers that the builds of one split preset have compiled, so that one more part costs only its own.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use pontoon_gen::{Compiled, Error, Result};
use pontoon_host::cache;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::cache::changed;
use super::json;

/// The most object files that are kept. The oldest go first.
const MOST_BATCHES: usize = 24;

/// A hash of the lines that the preprocessor leaves of each header.
type Reading = BTreeMap<String, u64>;

/// What lies beside an object file.
#[derive(Deserialize, Serialize)]
struct Batch {
    reading: Reading,
    symbols: HashSet<String>,
}

/// An entry of the cache. One that cannot be read or written costs time, not the build.
pub struct Pool {
    folder: PathBuf,
    title: String,
    reading: Reading,
    started: Option<(i64, i64)>,
}

impl Pool {
    /// `preprocessed` are the headers of this build, as they were when it `started`.
    pub fn new(key: &str, label: &str, preprocessed: &[u8], started: Option<(i64, i64)>) -> Option<Self> {
        let folder = cache::bindings_dir().ok()?.join(key);
        Some(Self { folder, title: format!("{label}'s wrappers"), reading: reading(preprocessed), started })
    }

    /// Copies into `scratch` the object files whose headers are all among this build's, and mean the same there.
    pub fn take(&self, scratch: &Path) -> Vec<Compiled> {
        let Ok(_lock) = cache::hold(&self.folder) else { return Vec::new() };
        let take = |list: PathBuf| {
            let Batch { reading, symbols } = serde_json::from_slice(&intact(&list)?).ok()?;
            reading.iter().all(|(file, lines)| self.reading.get(file) == Some(lines)).then_some(())?;
            let object = scratch.join(list.with_extension("o").file_name()?);
            fs::write(&object, intact(&list.with_extension("o"))?).ok()?;
            Some(Compiled { object, symbols })
        };
        self.lists().into_iter().filter_map(take).collect()
    }

    pub fn add(&self, compiled: &[Compiled]) -> Result<()> {
        // The compiler may have read a header that was saved meanwhile.
        if self.reading.keys().any(|header| changed(Path::new(header)) > self.started) {
            return Ok(());
        }
        let _lock = cache::hold(&self.folder)?;
        let write = |file: PathBuf, bytes: &[u8]| fs::write(&file, bytes).map_err(Error::file(&file));
        fs::create_dir_all(&self.folder).map_err(Error::file(&self.folder))?;
        write(self.folder.join(cache::SEAL), self.title.as_bytes())?;
        for Compiled { object, symbols } in compiled {
            let code = fs::read(object).map_err(Error::file(object))?;
            let list = json::text(&Batch { reading: self.reading.clone(), symbols: symbols.clone() })?;
            let stem = self.folder.join(format!("{}-{}", hash(list.as_bytes()), hash(&code)));
            write(stem.with_extension("o"), &code)?;
            write(stem.with_extension("json"), list.as_bytes())?;
        }
        let mut lists = self.lists();
        lists.sort_by_key(|list| std::cmp::Reverse(changed(list)));
        for old in lists.iter().skip(MOST_BATCHES).flat_map(|list| [list.clone(), list.with_extension("o")]) {
            fs::remove_file(&old).map_err(Error::file(&old))?;
        }
        Ok(())
    }

    fn lists(&self) -> Vec<PathBuf> {
        let files = self.folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        files.filter(|file| file.extension().is_some_and(|it| it == "json")).collect()
    }
}

fn hash(bytes: &[u8]) -> String {
    format!("{:016x}", xxh3_64(bytes))
}

/// The contents of a file, if its name has their hash.
fn intact(file: &Path) -> Option<Vec<u8>> {
    let name = file.file_name()?.to_str()?;
    fs::read(file).ok().filter(|bytes| name.contains(&hash(bytes)))
}

/// How often a header is included does not count, since further headers include it again.
fn reading(preprocessed: &[u8]) -> Reading {
    let text = String::from_utf8_lossy(preprocessed);
    let (mut stretches, mut file) = (HashMap::<&str, HashSet<u64>>::new(), "");
    let (mut start, mut at) = (0, 0);
    for line in text.split_inclusive('\n').chain(["# 0 \"\""]) {
        let named = line.strip_prefix("# ").and_then(|marker| marker.split('"').nth(1));
        if let Some(next) = named {
            let stretch = text[start..at].trim();
            if !stretch.is_empty() {
                stretches.entry(file).or_default().insert(xxh3_64(stretch.as_bytes()));
            }
            (file, start) = (next, at + line.len());
        }
        at += line.len();
    }
    let sum = |hashes: HashSet<u64>| hashes.into_iter().fold(0, u64::wrapping_add);
    stretches.into_iter().map(|(file, hashes)| (file.to_owned(), sum(hashes))).collect()
}
