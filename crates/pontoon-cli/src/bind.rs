//! `pontoon bind`.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use pontoon_gen::{Error, Exports, Language, NameLock, Pattern, Preset, Result, Setup};

use crate::crate_files::{self, Dependency};
use crate::output::Output;
use crate::{shipped, summary};

pub const EXAMPLES: &str = "\
Examples:
  pontoon bind sqlite3.h --link sqlite3 --out sqlite3
  pontoon bind tinyxml2.h --pkg-config tinyxml2 --safe 'tinyxml2::XMLDocument::*' --out xml
  pontoon bind include/shapes.hpp --source src/shapes.cpp --out shapes -- -std=c++20 -DFAST
  pontoon bind --preset pontoon.toml --out shapes";

#[derive(Clone, Copy, ValueEnum)]
enum Lang {
    C,
    #[value(name = "c++")]
    Cxx,
}

#[derive(Args)]
pub struct Options {
    /// The headers: paths, or names on the include path
    #[arg(required_unless_present = "preset", value_name = "HEADER")]
    headers: Vec<PathBuf>,
    /// Take everything from a pontoon.toml, with all its parts; other options add to it
    #[arg(long, value_name = "FILE")]
    preset: Option<PathBuf>,
    /// The folder of the crate
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The name of the crate [default: the preset's, or else the first header's]
    #[arg(long, value_name = "CRATE")]
    name: Option<String>,
    /// A source file to compile into the crate
    #[arg(long, value_name = "FILE")]
    source: Vec<PathBuf>,
    /// Take flags and libraries from a pkg-config package
    #[arg(long, value_name = "NAME")]
    pkg_config: Vec<String>,
    /// Link a library
    #[arg(long, value_name = "NAME")]
    link: Vec<String>,
    /// Vouch that the functions which match are safe to call
    #[arg(long, value_name = "PATTERN")]
    safe: Vec<String>,
    /// The language [default: .h is C unless it only parses as C++]
    #[arg(long)]
    lang: Option<Lang>,
    /// Flags for the compiler
    #[arg(last = true, value_name = "CLANG_ARGS")]
    flags: Vec<String>,
}

pub fn run(options: Options) -> Result<()> {
    let here = std::env::current_dir().map_err(Error::file("."))?;
    let (mut preset, mut heirs) = (Preset::default(), Vec::new());
    preset.folder = here.clone();
    if let Some(file) = &options.preset {
        preset = Preset::read(file, |_| true)?;
        heirs.extend(Preset::file_at(file).canonicalize());
    }
    // A path on the command line starts from here, not from the preset's folder.
    let from_here = |path: PathBuf| if path.exists() { here.join(path) } else { path };
    preset.headers.extend(options.headers.into_iter().map(from_here));
    preset.sources.extend(options.source.into_iter().map(from_here));
    preset.pkg_config.extend(options.pkg_config);
    preset.link.extend(options.link);
    preset.flags.extend(options.flags);
    preset.safe.extend(options.safe.iter().map(|pattern| Pattern::new(pattern, "--safe")));
    preset.name = options.name.or(preset.name);
    preset.lang = options
        .lang
        .map(|lang| if matches!(lang, Lang::C) { Language::C } else { Language::Cxx })
        .or(preset.lang);

    let out = std::path::absolute(&options.out).map_err(Error::file(&options.out))?;
    let mut output = Output::new(&out);
    let crates = Crates { output: &mut output, out: &out, heirs };
    let summary = crates.bind_root(&preset, options.preset.is_some())?;
    output.commit()?;
    println!("{}", summary::text(&summary, &options.out));
    Ok(())
}

/// Generates a crate, and one inside it for each inherited preset that is not already a crate.
struct Crates<'c> {
    output: &'c mut Output,
    out: &'c Path,
    heirs: Vec<PathBuf>,
}

impl Crates<'_> {
    fn bind_root(mut self, preset: &Preset, has_file: bool) -> Result<summary::Summary> {
        let name = crate_name(preset)?;
        let beside_preset = has_file.then(|| preset.folder.join(NameLock::FILE_NAME));
        let lock_file =
            beside_preset.clone().filter(|it| it.exists()).unwrap_or(self.out.join(NameLock::FILE_NAME));
        let generated = self.generate(preset, &name, NameLock::read(&lock_file)?, Some(self.out))?;
        if !generated.lock.is_empty() {
            for file in [self.out.join(NameLock::FILE_NAME)].into_iter().chain(beside_preset) {
                self.output.add_lock(file, generated.lock.to_toml());
            }
        }
        Ok(summary::Summary {
            name,
            links_nothing: generated.links.is_empty() && preset.sources.is_empty() && !has_file,
            report: generated.report,
        })
    }

    /// Without a `folder`, only what an heir needs is worked out.
    fn generate(
        &mut self,
        preset: &Preset,
        name: &str,
        lock: NameLock,
        folder: Option<&Path>,
    ) -> Result<pontoon_gen::Generated> {
        let parents =
            preset.inherits.iter().map(|parent| self.parent(preset, parent)).collect::<Result<Vec<_>>>()?;
        let (exports, dependencies): (Vec<Exports>, Vec<Dependency>) = parents.into_iter().unzip();
        let setup = Setup::new(preset, name, &exports, lock)?;
        let scratch = tempfile::tempdir().map_err(Error::file(std::env::temp_dir()))?;
        // Unoptimised code needs the most symbols, so what links now links in every profile.
        let generated = pontoon_gen::generate(&setup, scratch.path(), "0")?;
        if let Some(folder) = folder {
            for (file, text) in crate_files::files(name, preset, &setup, &generated, &dependencies)? {
                self.output.add(folder.join(file), text);
            }
        }
        Ok(generated)
    }

    fn parent(&mut self, heir: &Preset, parent: &Path) -> Result<(Exports, Dependency)> {
        let file = Preset::file_at(&heir.folder.join(parent))
            .canonicalize()
            .ok()
            .or_else(|| shipped::preset_named(parent));
        let file = file.ok_or_else(|| heir.unknown_parent(parent))?;
        Preset::refuse_cycle(&self.heirs, &file)?;
        let is_crate = file.with_file_name("Cargo.toml").exists() && file.with_file_name("build.rs").exists();
        // A dependency on a crate turns on none of its parts, so only the types outside them are sure to exist.
        let preset = Preset::read(&file, |_| !is_crate)?;
        let name = crate_name(&preset)?;
        let folder = if is_crate { preset.folder.clone() } else { self.out.join(&name) };
        self.heirs.push(file);
        let lock = NameLock::read(&preset.folder.join(NameLock::FILE_NAME))?;
        let generated = self.generate(&preset, &name, lock, (!is_crate).then_some(&folder))?;
        self.heirs.pop();
        Ok((generated.exports, Dependency { name, folder }))
    }
}

fn crate_name(preset: &Preset) -> Result<String> {
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "-_".contains(letter);
    let is_valid = |name: &str| {
        name.starts_with(|first: char| first.is_ascii_alphabetic())
            && name.chars().all(is_allowed)
            && !["pontoon", "std", "core", "alloc", "test", "cc", "self", "super", "crate"].contains(&name)
    };
    match &preset.name {
        Some(name) if is_valid(name) => Ok(name.clone()),
        Some(name) => Err(Error::Preset {
            place: "the crate's name".into(),
            problem: format!("cargo or Rust cannot take `{name}`"),
        }),
        None => {
            let stem = preset.headers.first().and_then(|header| header.file_stem()).unwrap_or_default();
            let name = stem.to_string_lossy().replace(|letter| !is_allowed(letter), "_");
            Ok(if is_valid(&name) { name } else { format!("lib{name}") })
        }
    }
}
