//! What stands for the bindings on docs.rs, so that rustdoc can show the Rust that is written around them.

use std::fs;
use std::path::Path;

use pontoon_gen::{BINDINGS, Error, Preset, Result};
use pontoon_shim::watch;

/// The `cfg` that tells a crate so.
pub const CFG: &str = "pontoon_outline";

/// The file beside a preset that declares the names which that Rust has outside the bodies of its functions.
const FILE: &str = "outline.rs";

pub fn write(preset: &Preset, folder: &Path) -> Result<()> {
    println!("cargo::rustc-cfg={CFG}");
    let source = preset.folder.join(FILE);
    let text = if source.exists() {
        watch::file(&source);
        // As in real bindings, the crate's own names hide these.
        format!(
            "#[allow(missing_docs, non_snake_case, dead_code)]\nmod __bindings {{ ::core::include!({source:?}); }}\npub use self::__bindings::*;\n"
        )
    } else {
        String::new()
    };
    fs::create_dir_all(folder)
        .and_then(|()| fs::write(folder.join(BINDINGS), text))
        .map_err(Error::file(folder))
}
