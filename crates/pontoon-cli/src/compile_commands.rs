//! The flags that a library was compiled with, from its `compile_commands.json`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use pontoon_gen::{Language, Preset, limits};
use pontoon_shim::native;
use serde::Deserialize;

use crate::paths;

/// How the flags start that change what a header declares or how it is laid out. The others are about
/// warnings, optimisation and output, or, like `-fno-exceptions`, would stop the shim from compiling.
const KEPT: &str = "-D -U -std= -I -isystem -iquote -idirafter -include --sysroot= -pthread -march= -mavx -msse \
    -mssse -mfma -mf16c -mbmi -mms-bitfields -fshort- -fpack-struct -fsigned-char -funsigned-char -fms-extensions \
    -fchar8_t -fno-char8_t -fno-operator-names";

#[derive(Deserialize)]
struct Entry {
    directory: PathBuf,
    file: PathBuf,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

/// The flags of the entry that is most likely to be of the preset's library.
pub fn flags(path: &Path, preset: &Preset) -> Result<Vec<String>> {
    let file = if path.is_dir() { path.join("compile_commands.json") } else { path.to_owned() };
    let bytes = limits::read(&file, limits::REPORT_BYTES)?;
    let entries: Vec<Entry> =
        serde_json::from_str(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}'))
            .map_err(|error| anyhow!("{}: it is not a compilation database: {error}", file.display()))?;
    let real = |paths: &[PathBuf]| -> Vec<PathBuf> {
        paths.iter().map(|path| preset.folder.join(path).canonicalize().unwrap_or(path.clone())).collect()
    };
    let (headers, sources) = (real(&preset.headers), real(&preset.sources));
    let database = paths::resolved(&file).map_err(pontoon_gen::Error::file(&file))?;

    let mut best = None;
    for entry in &entries {
        let folder = database.with_file_name("").join(&entry.directory);
        let unsplit = || {
            format!(
                "{}: the entry for {} has no command that can be read",
                file.display(),
                entry.file.display()
            )
        };
        let flags = kept_flags(&entry.words(&folder).with_context(unsplit)?, &folder);
        let compiled = folder.join(&entry.file);
        let fit = fit(&compiled.canonicalize().unwrap_or(compiled), &flags, &headers, &sources);
        if best.as_ref().is_none_or(|(known, _, _)| fit > *known) {
            best = Some((fit, entry, flags));
        }
    }
    let (_, entry, mut flags) = best.with_context(|| format!("{}: it has no entries", file.display()))?;
    // A standard also names a language, and a C++ header may be the interface of C sources.
    if Language::of_source(&entry.file) == Language::C
        && headers.iter().any(|it| it.extension() != Some("h".as_ref()))
    {
        flags.retain(|flag| !flag.starts_with("-std="));
    }
    Ok(flags)
}

/// Greater for a better guess: a named source, then one that sees a header and is named after it, then
/// one that sees a header, then whichever lies nearest.
fn fit(compiled: &Path, flags: &[String], headers: &[PathBuf], sources: &[PathBuf]) -> impl Ord + use<> {
    let searched = flags.iter().filter_map(|flag| Some(native::split_path(flag)?.1));
    let searched: Vec<&Path> = searched.map(Path::new).chain(compiled.parent()).collect();
    let is_seen = |header: &PathBuf| {
        searched
            .iter()
            .any(|folder| header.starts_with(folder) || header.is_relative() && folder.join(header).exists())
    };
    let nearness =
        |header: &PathBuf| header.components().zip(compiled.components()).take_while(|(a, b)| a == b).count();
    (
        sources.iter().any(|source| source == compiled),
        headers.iter().any(is_seen),
        headers.iter().any(|header| header.file_stem() == compiled.file_stem()),
        headers.iter().map(nearness).max(),
    )
}

impl Entry {
    /// The command's words, with those of each response file in its place.
    fn words(&self, folder: &Path) -> Option<Vec<String>> {
        let words = self.arguments.clone().or_else(|| shlex::split(self.command.as_ref()?))?;
        let expand = |word: String| {
            let file = word
                .strip_prefix('@')
                .and_then(|it| limits::read(&folder.join(it), limits::PRESET_BYTES).ok());
            file.and_then(|text| shlex::split(&String::from_utf8_lossy(&text))).unwrap_or_else(|| vec![word])
        };
        Some(words.into_iter().flat_map(expand).collect())
    }
}

fn kept_flags(words: &[String], folder: &Path) -> Vec<String> {
    let (mut kept, mut words) = (Vec::new(), words.iter().skip(1));
    while let Some(word) = words.next() {
        let mut value = || words.next().map_or("", String::as_str);
        match word.as_str() {
            // What follows is another tool's, or a precompiled header of another compiler's.
            "-Xclang" | "-Xlinker" | "-Xassembler" | "-include-pch" => _ = value(),
            "--sysroot" => kept.push(format!("--sysroot={}", value())),
            "-D" | "-U" => kept.push(format!("{word}{}", value())),
            _ if native::split_path(word).is_some_and(|(_, path)| path.is_empty()) => {
                kept.push(format!("{word}{}", value()))
            }
            _ => kept.push(word.clone()),
        }
    }
    for flag in kept.iter_mut().filter(|flag| native::is_old_standard(flag)) {
        flag.replace_range(flag.len() - 2.., "17");
    }
    kept.retain(|flag| KEPT.split(' ').any(|start| flag.starts_with(start)));
    native::rebased(&kept, |path| paths::resolved(&folder.join(path)).unwrap_or_else(|_| folder.join(path)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_changes_the_headers_is_kept() {
        let command = "c++ -D A=1 -DB -I ../inc -isystem/sys -O2 -Wall -std=gnu++11 -fno-exceptions \
                       -Xclang -include-pch -Xclang x.pch -MD -MF a.d -o a.o -c a.cpp";
        let kept = kept_flags(&shlex::split(command).unwrap(), Path::new("/absent/build"));
        assert_eq!(kept, ["-DA=1", "-DB", "-I/absent/inc", "-isystem/sys", "-std=gnu++17"]);
    }
}
