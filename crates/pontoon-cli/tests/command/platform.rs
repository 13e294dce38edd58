//! The target and the compilers of the tests that compare Rust with C++. The matrix chooses others by variables.

use std::env;
use std::ffi::OsStr;
use std::process::Command;

use pontoon_host::Target;
use pontoon_shim::Language;

/// `PONTOON_TEST_TARGET`, which needs cargo's variables for its linker and its runner.
pub fn foreign() -> Option<Target> {
    env::var("PONTOON_TEST_TARGET").ok().map(|name| Target::named(&name).unwrap())
}

/// The compiler that the bindings get, with the environment's flags.
pub fn compiler(language: Language) -> Command {
    let (variable, flags, usual, cross) = match language {
        Language::C => ("CC", "CFLAGS", "cc", "gcc"),
        Language::Cxx => ("CXX", "CXXFLAGS", "c++", "g++"),
    };
    let own = || env::var(variable).unwrap_or(usual.into());
    let mut command =
        Command::new(foreign().map_or_else(own, |target| format!("{}-{cross}", target.multiarch)));
    command.args(env::var(flags).unwrap_or_default().split_whitespace());
    command
}

/// Runs a program of the target, with an empty environment.
pub fn program(file: impl AsRef<OsStr>) -> Command {
    let mut command = foreign().map_or_else(|| Command::new(&file), |target| emulated(target, &file));
    command.env_clear();
    command
}

/// Runs a program under qemu, with the C library of Debian's cross compiler.
pub fn emulated(target: Target, file: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(format!("/usr/bin/qemu-{}", target.processor()));
    command.arg("-L").arg(format!("/usr/{}", target.multiarch)).arg(file);
    command
}
