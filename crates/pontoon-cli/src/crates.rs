//! Generating a crate, and one inside it for each inherited preset that is not already a crate.

use std::path::Path;

use anyhow::Result;
use pontoon_build::pipeline::{self, Known, Made, Member, Order, Parent};
use pontoon_gen::project::Project;
use pontoon_gen::{Error, NameLock, Preset};
use pontoon_shim::Origin;
use pontoon_shim::cargo::Optimisation;
use pontoon_shim::target::Target;

use crate::crate_files::{Crate, Dependency, own_release};
use crate::output::Output;
use crate::paths::relative;
use crate::shipped::{self, Runtime, Source};

pub struct Crates<'c> {
    /// That of the outermost crate.
    pub project: &'c Project,
    /// The command that makes them all again, from that crate's folder.
    pub command: String,
    pub runtime: &'c Runtime,
    pub target: Target,
    pub scratch: &'c Path,
}

impl Crates<'_> {
    /// Adds the files of every crate to `output`, and returns the bindings of `root`.
    pub fn bind(&self, root: Member, is_trial: bool, output: &mut Output) -> Result<Made> {
        let beside_preset = root.file.as_ref().map(|_| root.preset.folder.join(NameLock::FILE_NAME));
        let in_crate = self.project.folder.join(NameLock::FILE_NAME);
        let own_lock = beside_preset.as_ref().filter(|file| file.exists()).unwrap_or(&in_crate);

        let family = pipeline::family(root, &|entry, file| self.shipped_preset(entry, file))?;
        let mut made = Vec::new();
        for (at, member) in family.iter().enumerate() {
            let (lock, folder) = match at + 1 == family.len() {
                true => (own_lock.clone(), self.project.folder.clone()),
                false => {
                    (member.preset.folder.join(NameLock::FILE_NAME), self.project.folder.join(&member.name))
                }
            };
            // Of a parent that is a crate, only what a child needs is worked out.
            let project = (!member.is_crate).then(|| Project { folder, ..self.project.clone() });
            made.push(self.make(member, &made, NameLock::read(&lock)?, project.clone())?);
            if let Some(project) = &project {
                let parents = member.parents.iter().zip(&member.preset.inherits);
                let parents = parents.filter_map(|(parent, entry)| match parent {
                    Parent::Member(at) => Some(self.dependency(&family[*at], &member.preset, entry)),
                    Parent::Built(_) => None,
                });
                let folder = relative(&self.project.folder, &project.folder);
                let (origin, runtime) =
                    (Origin { command: self.command.clone(), folder }, self.runtime.sources()?);
                let parents = parents.collect::<Result<_>>()?;
                let files =
                    Crate { member, project, made: &made[at], origin, runtime, parents, is_trial }.files()?;
                files.into_iter().for_each(|(file, text)| output.add(project.folder.join(file), text));
            }
        }

        let made = made.pop().expect("a family has its root");
        let lock = NameLock::read(&made.folder.join(NameLock::FILE_NAME))?;
        if !lock.is_empty() {
            // One that is not Pontoon's does not parse, and is not replaced.
            NameLock::read(&in_crate)?;
            [in_crate]
                .into_iter()
                .chain(beside_preset)
                .for_each(|file| output.add_unlisted(file, lock.to_toml()));
        }
        Ok(made)
    }

    fn make(
        &self,
        member: &Member,
        earlier: &[Made],
        lock: NameLock,
        project: Option<Project>,
    ) -> Result<Made> {
        let note = self.scratch.join(crate::worker::READING);
        std::fs::write(&note, member.preset.header_names()).map_err(Error::file(note))?;
        // Unoptimised code needs the most symbols, so what links now links in every profile.
        let optimisation = |_: &_| Ok(Optimisation { level: "0".into(), is_bitcode: false });
        let out = self.scratch.join(earlier.len().to_string());
        Ok(pipeline::make(member, earlier, Order { out, target: self.target, lock, project, optimisation })?)
    }

    /// One of Pontoon's own presets, for an entry of `inherits` that leads to no `file`.
    fn shipped_preset(&self, entry: &Path, file: Option<&Path>) -> Result<Option<Known>> {
        let place = if file.is_none() { shipped::preset_folder(entry)? } else { None };
        place.map(|it| Ok(Known::File(self.runtime.provide()?.join(it).join(Preset::FILE_NAME)))).transpose()
    }

    fn dependency(&self, parent: &Member, child: &Preset, entry: &Path) -> Result<Dependency> {
        let is_shipped = !Preset::file_at(&child.folder.join(entry)).exists();
        let source = match if is_shipped { shipped::preset_folder(entry)? } else { None } {
            Some(place) => self.runtime.source(&place)?,
            None if parent.is_crate => Source::Absolute(parent.preset.folder.clone()),
            None => Source::Relative(self.project.folder.join(&parent.name)),
        };
        let version = match (is_shipped, parent.is_crate) {
            (true, _) => Some(own_release()),
            (_, true) => None,
            _ => Some(parent.preset.manifest.version().to_owned()),
        };
        Ok(Dependency { name: parent.name.clone(), source, version, is_shipped })
    }
}
