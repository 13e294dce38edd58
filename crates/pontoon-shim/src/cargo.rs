//! What cargo tells a build script, and how the script ends.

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

/// Fails if cargo is building for another machine than this one.
pub fn refuse_cross_build() -> Result<()> {
    match (variable("TARGET"), variable("HOST")) {
        (Ok(target), Ok(host)) if target != host => {
            Err(Error::Target(format!("cargo is building for {target} on {host}")))
        }
        _ => Ok(()),
    }
}

/// Shows an error through cargo, and ends the build script.
pub fn fail(error: impl std::fmt::Display) -> ! {
    error.to_string().lines().for_each(|line| println!("cargo::error={line}"));
    std::process::exit(1)
}
