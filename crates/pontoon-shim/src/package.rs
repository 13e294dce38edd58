//! From object files to what cargo links: one archive, and for each library a stand-in or a linker script.

use std::path::{Path, PathBuf};

use crate::error::write;
use crate::isolate::{Renaming, rivals};
use crate::link::{Libraries, build_stand_in};
use crate::{Error, Recipe, Result, Toolchain, output};

/// Writes the libraries into `out`, and returns the lines that make cargo link them from a searched folder.
///
/// The `objects` are changed in place. `place` is different for any two crates of one program.
pub fn package(
    recipe: &Recipe,
    (toolchain, level): (&Toolchain, &str),
    libraries: &Libraries,
    objects: &[PathBuf],
    place: &str,
    out: &Path,
) -> Result<Vec<String>> {
    let scratch = objects.first().and_then(|object| object.parent()).unwrap_or(out);
    let mut objects = Renaming::new(recipe, place, libraries.symbols()?).apply(objects, toolchain, level)?;
    objects.extend(rivals::guard(libraries, toolchain, scratch)?);

    let name = format!("{}-{place}", recipe.prefix);
    let archive = out.join(format!("lib{name}.a"));
    if archive.exists() {
        std::fs::remove_file(&archive).map_err(Error::file(&archive))?;
    }
    output(toolchain.archiver()?.arg("crsD").arg(&archive).args(&objects))?;
    // As in a C++ program, a file's initialisers run even if nothing names anything in it.
    let mut directives = vec![format!("cargo::rustc-link-lib=static:+whole-archive={name}")];

    for (at, link) in libraries.links.iter().chain(&libraries.runtime).enumerate() {
        let library = out.join(format!("lib{name}-{at}.so"));
        if link.needs_stand_in() {
            build_stand_in(link, toolchain, scratch, &library)?;
        } else {
            write(&library, link.script())?;
        }
        directives.push(format!("cargo::rustc-link-lib=dylib={name}-{at}"));
    }
    Ok(directives)
}
