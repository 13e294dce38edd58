//! A first `pontoon.toml`, from the options of `pontoon bind`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use pontoon_gen::{Language, Preset};
use serde::Serialize;
use toml::Value;

use crate::paths;

const HINTS: &str = r#"
# Functions are `unsafe` until a pattern in `safe` vouches for them. Other keys that are often wanted:
#
# exclude = ["ns::detail::*"]
# instantiate = ["ns::Box<float>"]
# macros = ["int VERSION(int major, int minor)"]
#
# [params]
# "ns::write" = { path = "c-string", data = "slice(size)", written = "out" }
"#;

/// The text for `file`. Paths in the project start from there, so that it can be committed.
pub fn text(preset: &Preset, name: &str, file: &Path) -> Result<String> {
    let folder = file.parent().unwrap_or(Path::new("/"));
    let rebase = |path: &Path| match paths::resolved(path) {
        Ok(real) if path.is_absolute() && is_near(&real, folder, &preset.folder) => {
            paths::relative(&real, folder)
        }
        _ => path.to_owned(),
    };
    let files = |paths: &[PathBuf]| paths.iter().map(|path| rebase(path)).collect::<Vec<_>>();
    let lang =
        preset.lang.map(|lang| if lang == Language::C { "lang = \"c\"\n" } else { "lang = \"c++\"\n" });
    let lists = [
        list("headers", &files(&preset.headers))?,
        list("sources", &files(&preset.sources))?,
        list("flags", &pontoon_shim::native::rebased(&preset.flags, rebase))?,
        list("pkg-config", &preset.pkg_config)?,
        list("link", &preset.link)?,
        list("safe", &preset.safe)?,
        preset
            .used_by
            .iter()
            .map(|it| Ok(format!("used-by = {}\n", Value::try_from(Path::new(".").join(rebase(it)))?)))
            .collect::<Result<_>>()?,
    ];
    Ok(format!("version = 1\nname = \"{name}\"\n{}{}{HINTS}", lang.unwrap_or_default(), lists.concat()))
}

/// Whether a path is under the preset's folder or the current one, and so moves with them.
fn is_near(path: &Path, folder: &Path, here: &Path) -> bool {
    [folder, here].into_iter().any(|near| near.parent().is_some() && path.starts_with(near))
}

fn list(key: &str, items: &[impl Serialize]) -> Result<String> {
    Ok(if items.is_empty() { String::new() } else { format!("{key} = {}\n", Value::try_from(items)?) })
}
