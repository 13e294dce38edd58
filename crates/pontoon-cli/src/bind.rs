//! `pontoon bind`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};
use pontoon_build::pipeline::{Member, REPORT};
use pontoon_gen::project::Project;
use pontoon_gen::uses::Uses;
use pontoon_gen::{Error, Language, Pattern, Preset};
use pontoon_shim::native;
use pontoon_shim::target::Target;

use crate::crates::Crates;
use crate::output::Output;
use crate::shipped::Runtime;
use crate::summary::Summary;
use crate::used_by::{self, Search, Stage};
use crate::{compile_commands, origin, paths, starter, terminal};

pub const EXAMPLES: &str = "\
Examples:
  pontoon bind sqlite3.h --link sqlite3 --out sqlite3
  pontoon bind tinyxml2.h --pkg-config tinyxml2 --safe 'tinyxml2::XMLDocument::*' --out xml
  pontoon bind include/shapes.hpp --source src/shapes.cpp --out shapes -- -std=c++20 -DFAST
  pontoon bind include/shapes.hpp --compile-commands build --write-preset pontoon.toml --out shapes
  pontoon bind --preset pontoon.toml --target aarch64-unknown-linux-gnu --out shapes-arm";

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
    /// Link a library; static=NAME takes its archive
    #[arg(long, value_name = "NAME")]
    link: Vec<String>,
    /// Vouch that the functions which match are safe to call
    #[arg(long, value_name = "PATTERN")]
    safe: Vec<String>,
    /// Bind only what the crate in this folder uses, and instantiate templates for its calls
    #[arg(long, value_name = "CRATE")]
    used_by: Option<PathBuf>,
    /// The language [default: .h is C unless it only parses as C++]
    #[arg(long)]
    lang: Option<Lang>,
    /// Bind for another kind of machine, such as aarch64-unknown-linux-gnu
    #[arg(long, value_name = "TRIPLE")]
    target: Option<String>,
    /// Take the compiler's flags from a compile_commands.json, or from the one in a folder
    #[arg(long, value_name = "FILE")]
    compile_commands: Option<PathBuf>,
    /// Also write these options as a new pontoon.toml, to refine and use with --preset
    #[arg(long, value_name = "FILE", conflicts_with = "preset")]
    write_preset: Option<PathBuf>,
    /// Where the crate takes Pontoon's runtime from: a folder to keep a copy in, a git URL, or crates-io
    /// [default: the registry if this command is from there, or else one place for this machine]
    #[arg(long, value_name = "DIR|URL")]
    runtime: Option<String>,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    /// Flags for the compiler
    #[arg(last = true, value_name = "CLANG_ARGS")]
    flags: Vec<String>,
}

pub fn run(options: Options, scratch: &Path) -> Result<()> {
    let out = paths::resolved(&options.out).map_err(Error::file(&options.out))?;
    // Generating can take minutes, so what is sure to fail at the end is refused now.
    if let Some(file) = out.ancestors().find(|path| path.exists()).filter(|path| !path.is_dir()) {
        bail!("{}: it is a file, and --out needs a folder", file.display());
    }
    if out.to_str().is_none() {
        bail!("{}: cargo cannot use a folder whose path is not UTF-8", out.display());
    }
    if let Some(file) = options.write_preset.as_ref().filter(|file| file.symlink_metadata().is_ok()) {
        bail!("{}: it exists, and --write-preset will not replace it", file.display());
    }
    let target = options.target.as_deref().map_or(Ok(Target::HOST), Target::named)?;
    let preset = options.preset()?;
    let name = preset.crate_name()?;
    let runtime = Runtime::new(options.runtime.as_deref())?;

    let spinner = terminal::spinner(format!("Binding {name}"));
    let here = std::env::current_dir().map_err(Error::file("."))?;
    let project = origin::project(&out, &here, &preset, &options.paths());
    let crates = Crates {
        project: &project,
        command: options.command(&project, &here),
        runtime: &runtime,
        target,
        scratch,
    };
    let new_preset =
        options.write_preset.as_ref().map(|it| paths::resolved(it).map_err(Error::file(it))).transpose()?;
    let lock_folder = match (&new_preset, &options.preset) {
        (Some(file), _) => file.parent().unwrap_or(&out),
        (None, Some(_)) => &preset.folder,
        (None, None) => &out,
    };
    let lock = lock_folder.join(Uses::FILE_NAME);
    let bind = |uses: Option<&Uses>, stage: Stage| {
        let (mut output, mut preset) = (Output::new(&out), preset.clone());
        (preset.uses, preset.is_sketch) = (uses.cloned(), stage == Stage::Sketch);
        let is_trial = stage != Stage::Final;
        if let Some(file) = new_preset.as_ref().filter(|_| !is_trial) {
            output.add_unlisted(file.clone(), starter::text(&preset, &name, file)?);
        }
        let _steps = terminal::with_steps(&spinner);
        let made = crates.bind(
            Member::root(preset, name.clone(), options.preset.as_deref()),
            is_trial,
            &mut output,
        )?;
        if let Some(uses) = uses {
            output.add_unlisted(lock.clone(), used_by::recorded(uses, &made)?.to_toml());
        }
        if matches!(runtime, Runtime::Shared | Runtime::Folder(_)) {
            runtime.provide()?;
        }
        output.commit()?;
        Ok(made)
    };
    let made = match preset.used_by.as_ref().map(|user| preset.folder.join(user)) {
        Some(user) => Search { user: &user, lock: &lock, target, progress: &spinner }
            .run(|uses, stage| bind(Some(uses), stage))?,
        None => bind(None, Stage::Final)?,
    };
    let report = serde_json::from_str(&made.read(REPORT)?)?;
    drop(spinner);

    let libraries = made.products.libraries;
    let symbols_checked = !libraries.is_empty() || !preset.sources.is_empty() || options.preset.is_some();
    let mut summary = Summary::new(name, &report, libraries, &options.out);
    summary.symbols_checked = symbols_checked;
    summary.preset = options.write_preset;
    terminal::print_result(&summary, options.json, Summary::text)
}

impl Options {
    /// The paths among the options that name what is read.
    fn paths(&self) -> Vec<PathBuf> {
        let flags = native::joined(&self.flags);
        let flagged = flags.iter().filter_map(|flag| Some(native::split_path(flag)?.1.into()));
        let files = self
            .headers
            .iter()
            .chain(&self.source)
            .chain(&self.preset)
            .chain(&self.compile_commands)
            .chain(&self.used_by);
        files.cloned().chain(flagged).collect()
    }

    /// The shell command that does the same from the crate's folder, wherever the project is by then.
    fn command(&self, project: &Project, here: &Path) -> String {
        let from_crate = |path: &Path| project.portable(&here.join(path));
        let text = |path: &PathBuf| from_crate(path).display().to_string();
        let name_or_path = |it: &PathBuf| if it.exists() { text(it) } else { it.display().to_string() };
        let folder_or_url = |it: &String| if Runtime::is_folder(it) { text(&it.into()) } else { it.clone() };
        let lang = self.lang.and_then(|lang| Some(lang.to_possible_value()?.get_name().to_owned()));
        let mut options = vec![
            ("--out", vec![".".to_owned()]),
            ("--target", Vec::from_iter(self.target.clone())),
            ("--runtime", self.runtime.iter().map(folder_or_url).collect()),
            (
                "--preset",
                self.preset.iter().chain(&self.write_preset).map(|it| text(&Preset::file_at(it))).collect(),
            ),
        ];
        let (mut words, mut flags) = (vec!["pontoon".to_owned(), "bind".to_owned()], Vec::new());
        // A preset that is written now holds all the rest.
        if self.write_preset.is_none() {
            words.extend(self.headers.iter().map(name_or_path));
            options.extend([
                ("--name", Vec::from_iter(self.name.clone())),
                ("--lang", Vec::from_iter(lang)),
                ("--source", self.source.iter().map(text).collect()),
                ("--compile-commands", self.compile_commands.iter().map(text).collect()),
                ("--pkg-config", self.pkg_config.clone()),
                ("--link", self.link.clone()),
                ("--safe", self.safe.clone()),
                ("--used-by", self.used_by.iter().map(text).collect()),
            ]);
            flags = native::rebased(&native::rebased(&self.flags, |path| here.join(path)), |it| {
                project.portable(it)
            });
        }
        for (option, values) in options {
            words.extend(values.into_iter().flat_map(|value| [option.to_owned(), value]));
        }
        words.extend((!flags.is_empty()).then(|| "--".to_owned()).into_iter().chain(flags));
        words.iter().map(|word| paths::quoted(word.as_ref())).collect::<Vec<_>>().join(" ")
    }

    /// The preset file, if there is one, with what the other options add.
    fn preset(&self) -> Result<Preset> {
        let here = std::env::current_dir().map_err(Error::file("."))?;
        let mut preset = Preset::default();
        preset.folder = here.clone();
        if let Some(file) = &self.preset {
            preset = Preset::read(file, |_| true)?;
        }
        // A path on the command line starts from here, not from the preset's folder.
        let from_here = |path: &PathBuf| if path.exists() { here.join(path) } else { path.clone() };
        preset.headers.extend(self.headers.iter().map(from_here));
        preset.sources.extend(self.source.iter().map(from_here));
        preset.pkg_config.extend(self.pkg_config.iter().cloned());
        preset.link.extend(self.link.iter().cloned());
        if let Some(database) = &self.compile_commands {
            let flags = compile_commands::flags(database, &preset)?;
            preset.flags.extend(flags);
        }
        preset.flags.extend(native::rebased(&self.flags, |path| here.join(path)));
        for pattern in &self.safe {
            preset.safe.extend(Pattern::new(pattern, "--safe").alternatives()?);
        }
        preset.used_by = self.used_by.as_ref().map(|it| here.join(it)).or(preset.used_by);
        preset.name = self.name.clone().or(preset.name);
        preset.lang = match self.lang {
            Some(Lang::C) => Some(Language::C),
            Some(Lang::Cxx) => Some(Language::Cxx),
            None => preset.lang,
        };
        Ok(preset)
    }
}
