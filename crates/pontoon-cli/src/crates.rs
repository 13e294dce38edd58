//! Generating a crate, and one inside it for each inherited preset that is not already a crate.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use pontoon_gen::project::Project;
use pontoon_gen::{Error, Exports, Generated, NameLock, Preset, Setup};
use pontoon_shim::Origin;
use pontoon_shim::cargo::Optimisation;

use crate::crate_files::{Crate, Dependency};
use crate::output::Output;
use crate::paths::relative;
use crate::shipped::{self, Runtime, Source};

/// The crates that a generated one uses, and Rust's keywords.
const RESERVED: &str = "pontoon std core alloc test proc_macro pontoon_shim abstract as async await become box break \
    const continue crate do dyn else enum extern false final fn for gen if impl in let loop macro match mod move \
    mut override priv pub ref return self Self static struct super trait true try type typeof unsafe unsized \
    use virtual where while yield";

pub struct Crates<'c> {
    output: &'c mut Output,
    project: &'c Project,
    /// The command that makes all these crates again, from the outermost one's folder.
    command: String,
    runtime: &'c Runtime,
    scratch: &'c Path,
    /// The presets whose parents are being generated, to notice a cycle.
    heirs: Vec<PathBuf>,
}

impl<'c> Crates<'c> {
    pub fn new(
        output: &'c mut Output,
        project: &'c Project,
        command: String,
        runtime: &'c Runtime,
        scratch: &'c Path,
    ) -> Self {
        Self { output, project, command, runtime, scratch, heirs: Vec::new() }
    }

    /// `file` is where the preset was read from, if it was.
    pub fn bind(mut self, preset: &Preset, name: &str, file: Option<&Path>) -> Result<Generated> {
        self.heirs.extend(file.and_then(|file| Preset::file_at(file).canonicalize().ok()));
        let beside_preset = file.map(|_| preset.folder.join(NameLock::FILE_NAME));
        let in_crate = self.project.folder.join(NameLock::FILE_NAME);
        let lock = NameLock::read(beside_preset.as_ref().filter(|it| it.exists()).unwrap_or(&in_crate))?;
        let generated = self.generate(preset, name, lock, Some(&self.project.folder))?;
        if !generated.lock.is_empty() {
            // One that is not Pontoon's does not parse, and is not replaced.
            NameLock::read(&in_crate)?;
            for file in [in_crate].into_iter().chain(beside_preset) {
                self.output.add_unlisted(file, generated.lock.to_toml());
            }
        }
        Ok(generated)
    }

    /// Without a `folder`, only what an heir needs is worked out.
    fn generate(
        &mut self,
        preset: &Preset,
        name: &str,
        lock: NameLock,
        folder: Option<&Path>,
    ) -> Result<Generated> {
        let parents =
            preset.inherits.iter().map(|parent| self.parent(preset, parent)).collect::<Result<Vec<_>>>()?;
        let (exports, parents): (Vec<Exports>, Vec<Dependency>) = parents.into_iter().unzip();
        let mut setup = Setup::new(preset, name, &exports, lock)?;
        setup.project = folder.map(|folder| Project { folder: folder.to_owned(), ..self.project.clone() });
        let note = self.scratch.join(crate::worker::READING);
        std::fs::write(&note, setup.header_names()).map_err(Error::file(note))?;
        let scratch = tempfile::tempdir_in(self.scratch).map_err(Error::file(self.scratch))?;
        // Unoptimised code needs the most symbols, so what links now links in every profile.
        let unoptimised = Optimisation { level: "0".into(), is_bitcode: false };
        let generated = pontoon_gen::generate(&setup, scratch.path(), &unoptimised)?;
        if let Some(project @ Project { folder, .. }) = &setup.project {
            let origin =
                Origin { command: self.command.clone(), folder: relative(&self.project.folder, folder) };
            let runtime = self.runtime.sources()?;
            let made = Crate { name, project, preset, generated: &generated, origin, runtime, parents };
            made.files().into_iter().for_each(|(file, text)| self.output.add(folder.join(file), text));
        }
        Ok(generated)
    }

    fn parent(&mut self, heir: &Preset, parent: &Path) -> Result<(Exports, Dependency)> {
        let (file, shipped) = match Preset::file_at(&heir.folder.join(parent)).canonicalize() {
            Ok(file) => (file, None),
            Err(_) => {
                let place = shipped::preset_folder(parent)?.ok_or_else(|| heir.unknown_parent(parent))?;
                (
                    self.runtime.provide()?.join(&place).join(Preset::FILE_NAME),
                    Some(self.runtime.source(&place)?),
                )
            }
        };
        Preset::refuse_cycle(&self.heirs, &file)?;
        let is_crate = file.with_file_name("Cargo.toml").exists() && file.with_file_name("build.rs").exists();
        // A dependency on a crate turns on its default parts, so only their types are sure to exist.
        let usual =
            shipped::default_features(&std::fs::read(file.with_file_name("Cargo.toml")).unwrap_or_default());
        let preset = Preset::read(&file, |part| !is_crate || usual.iter().any(|it| it == part))?;
        let name = crate_name(&preset)?;
        let folder = if is_crate { preset.folder.clone() } else { self.project.folder.join(&name) };
        self.heirs.push(file);
        let lock = NameLock::read(&preset.folder.join(NameLock::FILE_NAME))?;
        let generated = self.generate(&preset, &name, lock, (!is_crate).then_some(&folder))?;
        self.heirs.pop();
        let is_shipped = shipped.is_some();
        let own = if is_crate { Source::Absolute(folder) } else { Source::Relative(folder) };
        Ok((generated.exports, Dependency { name, source: shipped.unwrap_or(own), is_shipped }))
    }
}

pub fn crate_name(preset: &Preset) -> Result<String> {
    let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "-_".contains(letter);
    let is_valid = |name: &str| {
        name.starts_with(|first: char| first.is_ascii_alphabetic())
            && name.chars().all(is_allowed)
            && !RESERVED.split(' ').any(|word| word == name.replace('-', "_"))
    };
    match &preset.name {
        Some(name) if is_valid(name) => Ok(name.clone()),
        Some(name) => bail!("the crate's name: cargo or Rust cannot take `{name}`"),
        None => {
            let stem = preset.headers.first().and_then(|header| header.file_stem()).unwrap_or_default();
            let name = stem.to_string_lossy().replace(|letter| !is_allowed(letter), "_");
            Ok(if is_valid(&name) { name } else { format!("lib{name}") })
        }
    }
}
