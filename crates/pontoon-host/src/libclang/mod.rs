//! Finds libclang.

mod crash;
#[cfg(test)]
mod tests;
mod version;

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

pub use self::crash::{LastWords, crash_message};
use crate::environment::Environment;
use crate::error::{Cause, Error, Places};
use crate::files::{entries, existing_folders};
use crate::{CondaPrefix, Target};

/// The first release that can list the members of an instantiated template.
const MINIMUM: u32 = 21;

/// conda-forge's packages of the release that Pontoon is tested with. The library is named for its SONAME, and
/// `clang-N` has the builtin headers.
const PACKAGES: [&str; 2] = ["libclang13=22", "clang-22"];

/// Where in a `cache` a fetch puts libclang.
pub fn conda_prefix(cache: &Path) -> CondaPrefix {
    CondaPrefix::new(cache, "libclang", &PACKAGES.map(String::from))
}

/// A libclang that is new enough for Pontoon.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Libclang {
    /// The shared library.
    pub path: PathBuf,
    /// Its major version.
    pub major: u32,
    /// The value for clang's `-resource-dir`: the folder whose `include` has `stddef.h`.
    pub resource_dir: Option<PathBuf>,
}

/// Finds libclang 21 or newer with its builtin headers: at `LIBCLANG_PATH` (a file or a folder), else
/// in the active conda environment, else in Pontoon's cache, else the newest on the system.
pub fn find() -> Result<Libclang, Error> {
    find_in(&Environment::current(), &system_folders(Path::new("/usr")))
}

fn find_in(environment: &Environment, system: &[PathBuf]) -> Result<Libclang, Error> {
    let mut places = Places::default();
    if let Some(path) = environment.path("LIBCLANG_PATH") {
        return newest(&[path], &mut places)
            .ok_or_else(|| Cause::UnfitLibclangPath { minimum: MINIMUM, places }.into());
    }
    places.add("LIBCLANG_PATH", "not set");
    in_conda(environment, &mut places)
        .or_else(|| in_cache(environment, &mut places))
        .or_else(|| newest(system, &mut places))
        .ok_or_else(|| Cause::NoLibclang { minimum: MINIMUM, places }.into())
}

fn in_conda(environment: &Environment, places: &mut Places) -> Option<Libclang> {
    let Some(prefix) = environment.path("CONDA_PREFIX") else {
        places.add("CONDA_PREFIX", "not set");
        return None;
    };
    newest(&[prefix.join("lib")], places)
}

fn in_cache(environment: &Environment, places: &mut Places) -> Option<Libclang> {
    let cache = environment.cache_dir().inspect_err(|error| places.add("the cache", error)).ok()?;
    let prefix = conda_prefix(&cache);
    if !prefix.is_complete() {
        places.add(prefix.path().display(), "not installed");
        return None;
    }
    newest(&[prefix.path().join("lib")], places)
}

/// The library folders that Debian, Fedora, Arch, Gentoo and a build from source use.
fn system_folders(usr: &Path) -> Vec<PathBuf> {
    let versioned = [("lib", "llvm"), ("lib64", "llvm"), ("lib/llvm", "")]
        .into_iter()
        .flat_map(|(folder, prefix)| entries(&usr.join(folder), prefix))
        .flat_map(|llvm| [llvm.join("lib"), llvm.join("lib64")]);
    let plain = [&format!("lib/{}", Target::HOST.multiarch), "lib64", "lib", "local/lib"]
        .map(|folder| usr.join(folder));
    existing_folders(versioned.chain(plain))
}

/// The newest usable libclang among `paths`, each a library or a folder.
fn newest(paths: &[PathBuf], places: &mut Places) -> Option<Libclang> {
    let mut seen = std::collections::HashSet::new();
    let mut usable = Vec::new();
    for path in paths {
        let libraries = if path.is_file() { vec![path.clone()] } else { libraries_in(path) };
        if libraries.is_empty() {
            places.add(path.display(), if path.exists() { "has no libclang" } else { "does not exist" });
        }
        for library in libraries {
            // One library has many links.
            let real = library.canonicalize().unwrap_or_else(|_| library.clone());
            if seen.insert(real.clone()) {
                match examine(&library, real) {
                    Ok(libclang) => usable.push(libclang),
                    Err(reason) => places.add(library.display(), reason),
                }
            }
        }
    }
    usable.into_iter().min_by_key(|libclang| Reverse(libclang.major))
}

/// The files named like `libclang.so.13` or `libclang-22.so`; `libclang-cpp.so` is another library.
fn libraries_in(folder: &Path) -> Vec<PathBuf> {
    let is_libclang = |file: &PathBuf| {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let version = name.strip_prefix("libclang").and_then(|rest| rest.split_once(".so"));
        version.is_some_and(|(version, _)| version.chars().all(|c| c.is_ascii_digit() || "-.".contains(c)))
    };
    entries(folder, "libclang").into_iter().filter(|file| is_libclang(file) && file.is_file()).collect()
}

/// Checks the library at `link`, whose real path is `real`.
fn examine(link: &Path, real: PathBuf) -> Result<Libclang, String> {
    let major = version::major(&real)?;
    if major < MINIMUM {
        return Err(format!("libclang {major} is too old"));
    }
    let resource_dir =
        [&real, link]
            .into_iter()
            .find_map(|library| resource_dir(library.parent()?, major))
            .ok_or(format!("libclang {major} lacks its builtin headers (clang/{major}/include/stddef.h)"))?;
    Ok(Libclang { path: real, major, resource_dir: Some(resource_dir) })
}

fn resource_dir(library_folder: &Path, major: u32) -> Option<PathBuf> {
    // LLVM's own layout, then Fedora's, Debian's and Gentoo's.
    ["clang", "../lib/clang", &format!("../llvm-{major}/lib/clang"), "../../../clang"]
        .into_iter()
        .map(|clang| library_folder.join(clang).join(major.to_string()))
        .find(|folder| folder.join("include/stddef.h").is_file())?
        .canonicalize()
        .ok()
}
