//! The version of Rust. Public only for Pontoon's own checks.

use std::process::Command;

use crate::error::{Cause, Error, IoContext};

/// What `rustc -vV` says.
#[derive(Debug, PartialEq, Eq)]
pub struct Version {
    /// 89 for Rust 1.89.
    pub minor: u32,
    /// The major version of its LLVM. A rustc with another back end has none.
    pub llvm: Option<u32>,
}

/// Asks `rustc`, which may be a wrapper with arguments of its own.
pub fn version(rustc: &mut Command) -> Result<Version, Error> {
    let output = rustc.arg("-vV").output().cannot("run", rustc.get_program())?;
    let text = String::from_utf8_lossy(&output.stdout);
    let number =
        |start| text.lines().find_map(|line| line.strip_prefix(start)?.split('.').next()?.parse().ok());
    match number("rustc 1.") {
        Some(minor) if output.status.success() => Ok(Version { minor, llvm: number("LLVM version: ") }),
        _ => {
            let printed = format!("{text}{}", String::from_utf8_lossy(&output.stderr)).trim().to_owned();
            Err(Cause::NoRustVersion { program: rustc.get_program().into(), printed }.into())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_error;

    fn of_script(script: &str) -> Result<Version, Error> {
        version(Command::new("sh").args(["-c", script]))
    }

    #[test]
    fn the_release_and_its_llvm_are_read() {
        let nightly = "printf 'rustc 1.100.0-nightly (f00 2026-01-02)\\nLLVM version: 23.1.0\\n'";
        assert_eq!(of_script(nightly).unwrap(), Version { minor: 100, llvm: Some(23) });
        assert_eq!(of_script("echo rustc 1.89.0").unwrap(), Version { minor: 89, llvm: None });
    }

    #[test]
    fn a_rustc_that_is_absent_or_fails_is_named() {
        assert_error(version(&mut Command::new("absent-rustc")), &["cannot run absent-rustc"]);
        assert_error(of_script("echo no toolchain >&2; exit 1"), &["`sh -vV`", "no toolchain"]);
    }
}
