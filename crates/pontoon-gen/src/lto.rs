//! Cross-language LTO: compiling a shim to LLVM bitcode, which the linker inlines into Rust.
//!
//! The crates of `pontoon bind` hold a copy of this file, so it uses only the standard library.

use std::path::Path;
use std::process::Command;
use std::{fs, io};

/// Whether the Rust flags of this build script ask for it, and the C++ compiler can do it.
pub fn applies(is_clang: impl FnOnce() -> bool) -> bool {
    let flags = std::env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    let last =
        flags.split('\x1f').filter_map(|flag| Some(flag.split_once("linker-plugin-lto")?.1)).next_back();
    if last.is_none_or(|value| ["=n", "=no", "=off", "=false"].contains(&value)) {
        return false;
    }
    is_clang() || {
        println!(
            "cargo::warning=C++ is not inlined into Rust, because CXX is not clang. See `pontoon doctor`."
        );
        false
    }
}

/// Compiles `source` to the bitcode file `object`. `clang` gives the compiler with its flags.
pub fn compile(clang: impl Fn() -> Command, source: &Path, object: &Path) -> io::Result<()> {
    let run = |flags: &[&str], from: &Path, to: &Path| {
        let done = clang().arg("-flto=thin").args(flags).arg(from).arg("-o").arg(to).output()?;
        let failure =
            || io::Error::other(format!("clang failed:\n{}", String::from_utf8_lossy(&done.stderr)));
        if done.status.success() { Ok(()) } else { Err(failure()) }
    };
    let text = object.with_extension("ll");
    run(&["-S", "-emit-llvm"], source, &text)?;
    fs::write(&text, without_idle_personalities(&fs::read_to_string(&text)?))?;
    run(&["-c", "-Qunused-arguments"], &text, object)?;
    fs::remove_file(text)
}

/// LLVM does not inline a function with C++'s exception personality into one with Rust's. A wrapper keeps its
/// personality even when clang has proved that nothing in it throws, and has removed every handler.
fn without_idle_personalities(module: &str) -> String {
    const PERSONALITY: &str = " personality ptr @__gxx_personality_v0";
    let lighten = |part: &str| match part.contains(" landingpad ") {
        true => part.to_owned(),
        false => part.replacen(PERSONALITY, "", 1),
    };
    // What comes before the first function holds the strings, which may say anything.
    let mut parts = module.split("\ndefine ");
    let globals = parts.next().map(str::to_owned);
    globals.into_iter().chain(parts.map(lighten)).collect::<Vec<_>>().join("\ndefine ")
}
