//! Installs libclang with apt, or from conda-forge.

#[cfg(test)]
mod tests;

use std::path::Path;

use super::version::leading_number;
use super::{CACHE_FOLDER, DONE_MARKER, Libclang, MINIMUM, find_in, system_folders};
use crate::apt::Apt;
use crate::conda::Conda;
use crate::environment::Environment;
use crate::error::{Cause, Error, Places, Result};
use crate::files;

/// The release that Pontoon is tested with.
const PREFERRED: u32 = 22;

/// Like [`find`](super::find), but installs libclang if there is none: with apt (through sudo unless the user is
/// root), else from conda-forge into Pontoon's cache. Progress goes to standard error.
pub fn install() -> std::result::Result<Libclang, Error> {
    install_in(&Environment::current(), Path::new("/usr"))
}

fn install_in(environment: &Environment, usr: &Path) -> Result<Libclang> {
    let find = || find_in(environment, &system_folders(usr));
    match find() {
        Err(error) if matches!(*error.0, Cause::NoLibclang { .. }) => {}
        // Installing would not mend a wrong LIBCLANG_PATH.
        found_or_misdirected => return found_or_misdirected,
    }
    let mut attempts = Places::default();
    match with_apt(environment) {
        Ok(()) => return find(),
        Err(reason) => attempts.add("apt", reason),
    }
    match with_conda(environment, || find().is_ok()) {
        Ok(()) => return find(),
        Err(error) => attempts.add("conda-forge", error),
    }
    Err(Cause::CannotInstallLibclang { attempts }.into())
}

fn with_apt(environment: &Environment) -> std::result::Result<(), String> {
    let apt = Apt::new(environment)?;
    apt.update();
    let major = (apt.available("libclang1-").iter())
        .filter_map(|name| leading_number(name.strip_prefix("libclang1-")?))
        .filter(|major| *major >= MINIMUM)
        .min_by_key(|major| major.abs_diff(PREFERRED))
        .ok_or(format!("it offers no libclang {MINIMUM} or newer"))?;
    // The library and its builtin headers; libclang-N-dev would add hundreds of MB of static libraries.
    let (library, headers) = (format!("libclang1-{major}"), format!("libclang-common-{major}-dev"));
    apt.install(&[&library, &headers]).map_err(|error| error.to_string())
}

fn with_conda(environment: &Environment, is_installed: impl Fn() -> bool) -> Result<()> {
    let conda = Conda::find_in(environment)?;
    let cache = environment.cache_dir()?;
    let _lock = files::lock(&cache.join("libclang.lock"))?;
    if is_installed() {
        return Ok(());
    }
    let prefix = cache.join(CACHE_FOLDER);
    files::remove_file(&prefix.join(DONE_MARKER))?;
    files::remove_folder(&prefix)?;
    eprintln!("Downloading libclang {PREFERRED} from conda-forge (about 150 MB) into {}", prefix.display());
    // `libclang13` is the library, named for its SONAME, and `clang-N` has the builtin headers.
    conda.create(&prefix, &[format!("libclang13={PREFERRED}"), format!("clang-{PREFERRED}")])?;
    files::write_whole(&prefix.join(DONE_MARKER), "")
}
