//! Generating the files of one set of bindings into a folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use pontoon_gen::{Error, Generated, Language, NameLock, Result, Setup};
use pontoon_shim::cargo::Optimisation;
use serde::{Deserialize, Serialize};

use super::json;
use super::pool::Pool;

/// What became of every declaration.
pub const REPORT: &str = "report.json";
/// How a program makes each safe call.
pub const CALLS: &str = "calls.json";
/// The qualified name of each bound declaration, on a line of its own.
pub const BOUND: &str = "bound.txt";
/// What a child needs.
pub const EXPORTS: &str = "exports.json";
/// How a crate builds its shim.
pub const RECIPE: &str = "recipe";

/// What has been generated into a folder.
#[derive(Clone, Deserialize, Serialize)]
pub struct Products {
    /// The names of the files there.
    pub files: Vec<PathBuf>,
    /// Those of them that are Rust.
    pub rust: Vec<String>,
    /// Those that are C or C++.
    pub shim: Vec<String>,
    /// The lines that make cargo link the libraries among them.
    pub directives: Vec<String>,
    /// The language that the headers were read as.
    pub language: Language,
    /// The headers and sources that were read.
    pub read: BTreeSet<PathBuf>,
    /// The libraries that are linked.
    pub libraries: Vec<PathBuf>,
    /// Whether the Rust code has constants that a crate's build script fills in.
    pub follows_headers: bool,
}

impl Products {
    /// Every file that they were made from.
    pub fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.read.iter().chain(&self.libraries)
    }
}

/// `out` has to hold nothing else of value. `place` tells these bindings from all others in a program.
pub fn make(
    setup: &Setup,
    optimisation: &Optimisation,
    place: &str,
    pool: Option<&Pool>,
    out: &Path,
) -> Result<Products> {
    // The compiler of a killed build may still be writing to that build's folder.
    let scratch = out.join(format!("scratch-{}", std::process::id()));
    fs::create_dir_all(&scratch).map_err(Error::file(&scratch))?;
    let earlier = pool.map(|pool| pool.take(&scratch)).unwrap_or_default();
    let generated = pontoon_gen::generate(setup, &scratch, optimisation, &earlier);
    if let (Some(pool), Ok(generated)) = (pool, &generated) {
        _ = pool.add(&generated.compiled);
    }
    let products = generated.and_then(|generated| write(setup, generated, &optimisation.level, place, out));
    pontoon_host::cache::remove(&scratch)?;
    let mut products = products?;
    products.read.retain(|file| !file.starts_with(&scratch));
    Ok(Products { files: files_in(out, Path::new("")).map_err(Error::file(out))?, ..products })
}

/// The paths from `root` of the files in one of its folders, at any depth.
fn files_in(root: &Path, folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in root.join(folder).read_dir()? {
        let path = folder.join(entry?.file_name());
        files.extend(if root.join(&path).is_dir() { files_in(root, &path)? } else { vec![path] });
    }
    Ok(files)
}

/// Lets `write` make a file, in a folder that may be new.
pub fn put(file: &Path, write: impl FnOnce(&Path) -> io::Result<()>) -> Result<()> {
    file.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| write(file)).map_err(Error::file(file))
}

fn write(setup: &Setup, generated: Generated, level: &str, place: &str, out: &Path) -> Result<Products> {
    let Generated { rust, shim, recipe, report, calls, lock, exports, objects, libraries, headers, .. } =
        generated;
    pontoon_shim::progress::step("packing the results");
    let bound = report.declarations.iter().filter(|it| it.is_bound());
    let texts = [
        (BOUND, bound.flat_map(|it| [&it.name, "\n"]).collect()),
        (REPORT, report.to_json()),
        (CALLS, json::text(&calls)?),
        (NameLock::FILE_NAME, lock.to_toml()),
        (EXPORTS, json::text(&exports)?),
        (RECIPE, recipe.text()),
    ];
    let [rust_names, shim_names] =
        [&rust, &shim].map(|files| files.iter().map(|(name, _)| name.clone()).collect());
    // A crate that is written out packages its own shim, and a sketch has none.
    let directives = match setup.project() {
        Some(_) => Vec::new(),
        None if objects.is_empty() => Vec::new(),
        None => pontoon_shim::package(&recipe, (setup.toolchain(), level), &libraries, &objects, place, out)?,
    };
    for (name, text) in texts.map(|(name, text)| (name.to_owned(), text)).into_iter().chain(rust).chain(shim)
    {
        put(&out.join(name), |file| fs::write(file, text))?;
    }
    Ok(Products {
        files: Vec::new(),
        rust: rust_names,
        shim: shim_names,
        directives,
        language: recipe.language,
        follows_headers: !recipe.expected.followed.is_empty(),
        read: objects.iter().flat_map(|object| pontoon_shim::compiled_from(object)).chain(headers).collect(),
        libraries: libraries.files().cloned().collect(),
    })
}
