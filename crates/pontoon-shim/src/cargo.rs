//! What cargo tells a build script, and how the script ends.

use crate::check::NO_SHORTCUTS;
use crate::target::Target;
use crate::{Error, Language, Result, Toolchain, lto};

/// How a shim is compiled.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Optimisation {
    /// What follows `-O`.
    pub level: String,
    /// Whether a C++ shim ends as bitcode, for [cross-language LTO](crate::lto).
    pub is_bitcode: bool,
}

/// A variable that cargo sets for every build script.
pub fn variable(name: &str) -> Result<String> {
    std::env::var(name).map_err(|_| Error::Tool {
        program: "cargo".into(),
        problem: format!("has not set {name}: call this from a build script"),
    })
}

/// How cargo wants this crate's code compiled.
pub fn optimisation(toolchain: &Toolchain) -> Result<Optimisation> {
    let is_clang = || toolchain.version(Language::Cxx).is_ok_and(|it| it.contains("clang"));
    Ok(Optimisation { level: variable("OPT_LEVEL")?, is_bitcode: lto::applies(is_clang) })
}

/// How a build script that generates has its code compiled: as for a release, so that all profiles share the result.
pub fn shared_optimisation(toolchain: &Toolchain) -> Result<Optimisation> {
    let wanted = optimisation(toolchain)?;
    let is_for_size = ["s", "z"].contains(&wanted.level.as_str());
    Ok(if is_for_size { wanted } else { Optimisation { level: "3".into(), ..wanted } })
}

/// Tells the bindings whether they may reach fields and `noexcept` functions without a wrapper.
pub fn use_shortcuts(is_right: bool) {
    println!("cargo::rustc-check-cfg=cfg({NO_SHORTCUTS})");
    if !is_right {
        println!("cargo::rustc-cfg={NO_SHORTCUTS}");
    }
}

/// What cargo is building for.
pub fn target() -> Result<Target> {
    match (variable("TARGET"), variable("HOST")) {
        (Ok(target), Ok(host)) if target != host => Target::named(&target),
        _ => Ok(Target::HOST),
    }
}

/// Whether docs.rs is building, which has no network, no libclang and no vendor's headers.
pub fn is_docs_rs() -> bool {
    println!("cargo::rerun-if-env-changed=DOCS_RS");
    std::env::var_os("DOCS_RS").is_some_and(|it| !it.is_empty())
}

/// Shows an error through cargo, and ends the build script.
pub fn fail(error: impl std::fmt::Display) -> ! {
    error.to_string().lines().for_each(|line| println!("cargo::error={line}"));
    std::process::exit(1)
}
