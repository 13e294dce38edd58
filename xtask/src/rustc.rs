//! The version of Rust, for the checks that need a certain one.

use std::process::Command;

use crate::step::Result;

pub struct Version {
    pub minor: u32,
    pub llvm: u32,
}

pub fn version() -> Result<Version> {
    let text = String::from_utf8(Command::new("rustc").arg("-vV").output()?.stdout)?;
    let number = |start: &str| {
        let rest = text.lines().find_map(|line| line.strip_prefix(start));
        rest.and_then(|it| it.split('.').next()?.parse().ok()).ok_or(format!("`rustc -vV` lacks `{start}`"))
    };
    Ok(Version { minor: number("release: 1.")?, llvm: number("LLVM version: ")? })
}
