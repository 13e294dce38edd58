//! The conversation with cargo: its variables in, its directives out.

use std::path::{Path, PathBuf};

use pontoon_gen::{Error, Language, NameLock, Optimisation, Preset, Result, Setup, Toolchain, lto};

use super::{cache, parents};

pub fn variable(name: &str) -> Result<String> {
    std::env::var(name).map_err(|_| Error::Tool {
        program: "cargo".into(),
        problem: format!("has not set {name}: call this from a build script"),
    })
}

pub fn has_feature(part: &str) -> bool {
    std::env::var_os(format!("CARGO_FEATURE_{}", part.to_uppercase().replace('-', "_"))).is_some()
}

pub fn watch(file: &Path) {
    println!("cargo::rerun-if-changed={}", file.display());
}

/// How cargo wants this crate's code compiled.
pub fn optimisation(setup: &Setup) -> Result<Optimisation> {
    let is_clang = || setup.toolchain().version(Language::Cxx).is_ok_and(|it| it.contains("clang"));
    Ok(Optimisation { level: variable("OPT_LEVEL")?, is_bitcode: lto::applies(is_clang) })
}

/// Returns the folder of the results.
pub fn build(preset: &Preset) -> Result<PathBuf> {
    let out = PathBuf::from(variable("OUT_DIR")?);
    let name = variable("CARGO_PKG_NAME")?;
    let fixed = ["PONTOON_CACHE", "LIBCLANG_PATH", "PKG_CONFIG_PATH"].into_iter().chain(Toolchain::VARIABLES);
    for name in preset.variables().into_iter().chain(fixed.map(Into::into)) {
        println!("cargo::rerun-if-env-changed={name}");
    }

    let lock = preset.folder.join(NameLock::FILE_NAME);
    // Cargo reruns a script for ever over a file that does not exist.
    lock.exists().then(|| watch(&lock));
    let parents = parents::exports(preset, &mut Vec::new())?;
    let setup = Setup::new(preset, &name, &parents, NameLock::read(&lock)?)?;
    let entry = cache::entry(&setup, &optimisation(&setup)?)?;
    let name = setup.label();
    let (latest, out) = (out.join("bindings.rs"), out.join(name));
    entry.copy_to(&out)?;
    std::fs::copy(out.join("bindings.rs"), &latest).map_err(Error::file(&latest))?;
    entry.inputs().for_each(watch);

    // The archive's name has to be unique in a program with several sets of bindings.
    let archive = out.join(format!("lib{name}-shim.a"));
    std::fs::rename(out.join(cache::ARCHIVE), &archive).map_err(Error::file(&archive))?;
    println!("cargo::rustc-link-search=native={}", out.display());
    println!("cargo::rustc-link-lib=static={name}-shim");
    for (at, link) in entry.links().iter().enumerate() {
        if link.needs_stand_in {
            println!("cargo::rustc-link-lib=dylib={}", cache::stand_in_name(&setup, at));
        } else {
            link.directives().iter().for_each(|directive| println!("{directive}"));
        }
    }
    if entry.has_cxx() {
        println!("cargo::rustc-link-lib=stdc++");
    }
    parents::offer(preset, &out.join(cache::EXPORTS));
    Ok(out)
}
