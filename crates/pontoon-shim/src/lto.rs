//! Cross-language LTO: compiling a shim to LLVM bitcode, which the linker inlines into Rust.

use std::path::{Path, PathBuf};

use crate::error::write;
use crate::{Language, Result, Toolchain, output};

/// Whether the Rust flags of this build script ask for it, and the C++ compiler can do it.
pub(crate) fn applies(is_clang: impl FnOnce() -> bool) -> bool {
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

/// Compiles `source` to LLVM's text form beside `object`. [`package`](crate::package) takes it for an object.
pub fn compile(toolchain: &Toolchain, source: &Path, object: &Path, level: &str) -> Result<PathBuf> {
    let (mut clang, text) = (toolchain.command(Language::Cxx, level), object.with_extension("ll"));
    clang.args(["-flto=thin", "-S", "-emit-llvm"]).arg(source).arg("-o").arg(&text);
    output(clang.arg("-MD").arg("-MF").arg(object.with_extension("d")))?;
    Ok(text)
}

/// Makes the bitcode file `object` from that text.
pub(crate) fn assemble(toolchain: &Toolchain, module: &str, object: &Path, level: &str) -> Result<()> {
    let (mut clang, text) = (toolchain.command(Language::Cxx, level), object.with_extension("ll"));
    write(&text, without_idle_personalities(module))?;
    output(clang.args(["-flto=thin", "-c", "-Qunused-arguments"]).arg(&text).arg("-o").arg(object)).map(drop)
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
