//! Finding every library that a program needs.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use object::elf::{DT_NEEDED, DT_SONAME};
use pontoon_gen::Error;
use pontoon_shim::target::Target;

use super::elf::Elf;
use super::first_use::{self, Declared, name};
use super::loader::{Loader, search_folders};

/// The C library's files, which have to be of one release with the machine's loader.
const C_LIBRARY: &str = "libc libm libmvec libdl libpthread librt libutil libresolv libanl";

#[derive(Default)]
pub struct Libraries {
    /// By the name that each is asked for by.
    pub files: BTreeMap<String, Elf>,
    /// Further names of those files.
    pub aliases: BTreeMap<String, String>,
    /// What the other machine has to have, the C library aside.
    pub expected: BTreeSet<String>,
    /// What would be opened on demand, or is needed by such a library, and is not on this machine either.
    pub not_found: BTreeSet<String>,
    target: Target,
    /// How the names start of libraries to leave out.
    left_out: Vec<String>,
    /// The libraries whose text has not been searched for others yet.
    unsearched: VecDeque<String>,
}

impl Libraries {
    /// `extra` are files to add whatever `left_out` says.
    pub fn of(
        program: &Elf,
        declared: &[Declared],
        extra: &[PathBuf],
        left_out: Vec<String>,
    ) -> Result<Self> {
        let mut libraries = Self { left_out, target: program.target, ..Self::default() };
        // Added first, these can stand for libraries that the loader does not find.
        for file in extra {
            libraries.add(file)?;
        }
        let extra_needs = extra.iter().map(|file| Elf::open(file)).collect::<Result<Vec<_>>>()?;
        for elf in [program].into_iter().chain(&extra_needs) {
            if let Some((missing, user)) = libraries.add_needs(elf)?.first() {
                bail!(
                    "cannot find {missing}, which {user} needs. Bundle where the program runs, or name the \
                     file with --with, or leave it to the other machine with --without."
                );
            }
        }
        let is_named = |name: &String| extra.iter().any(|file| file.ends_with(name));
        for library in declared.iter().filter(|library| !library.names.iter().any(is_named)) {
            match library.files(&program.path).filter(|_| !library.is_the_machines()) {
                Some(files) => files.iter().try_for_each(|file| libraries.add_opened(file))?,
                None => libraries.expect(&library.names, library.is_the_machines()),
            }
        }
        libraries.add_mentioned()?;
        // What one library cannot find, another may have brought.
        let missed = std::mem::take(&mut libraries.not_found);
        libraries.not_found = missed.into_iter().filter(|name| !libraries.has(name)).collect();
        Ok(libraries)
    }

    /// The name of each file and alias.
    pub fn names(&self) -> BTreeSet<String> {
        self.files.keys().chain(self.aliases.keys()).cloned().collect()
    }

    fn expect(&mut self, names: &[String], is_the_machines: bool) {
        let Some(first) = names.first().filter(|_| !names.iter().any(|name| self.has(name))) else { return };
        let is_expected = is_the_machines || self.is_left_out(first);
        if is_expected { &mut self.expected } else { &mut self.not_found }.insert(first.clone());
    }

    fn is_left_out(&self, name: &str) -> bool {
        self.left_out.iter().any(|start| name.starts_with(start))
    }

    /// The loader knows a library by its SONAME too.
    fn has(&self, name: &str) -> bool {
        self.files.contains_key(name)
            || self.aliases.contains_key(name)
            || self.files.values().any(|elf| elf.texts(DT_SONAME) == [name])
    }

    /// Returns whether the file is new.
    fn add(&mut self, file: &Path) -> Result<bool> {
        let (name, real) = (name(file), file.canonicalize().map_err(Error::file(file))?);
        match self.files.iter().find(|(_, elf)| elf.path.canonicalize().is_ok_and(|known| known == real)) {
            Some((first, _)) if *first == name => Ok(false),
            // A second copy would be loaded apart from the first.
            Some((first, _)) => {
                self.aliases.insert(name, first.clone());
                Ok(false)
            }
            None => {
                let elf = Elf::open(file)?;
                if elf.target != self.target {
                    bail!(
                        "{}: it is for {}, and the program for {}",
                        file.display(),
                        elf.target.triple,
                        self.target.triple
                    );
                }
                if let Some(other) = self.files.insert(name.clone(), elf) {
                    bail!("two libraries are called {name}: {} and {}", other.path.display(), file.display());
                }
                self.unsearched.push_back(name);
                Ok(true)
            }
        }
    }

    /// Adds all that loading `root` loads. Returns each name that was not found, with who needs it.
    fn add_needs(&mut self, root: &Elf) -> Result<Vec<(String, String)>> {
        let needs = |elf: &Elf| {
            let user = elf.path.display().to_string();
            elf.texts(DT_NEEDED).into_iter().map(move |needed| (needed, user.clone()))
        };
        let mut unread: VecDeque<_> = needs(root).collect();
        if unread.is_empty() {
            return Ok(Vec::new());
        }
        let loader = Loader::of(root)?;
        let mut missing = Vec::new();
        while let Some((needed, user)) = unread.pop_front() {
            let name = name(Path::new(&needed));
            let is_path = needed.starts_with('/') && Path::new(&needed).is_file();
            if Path::new(root.platform().loader).ends_with(&name)
                || C_LIBRARY.split(' ').any(|stem| name.starts_with(&format!("{stem}.so")))
                || self.has(&name) && !is_path
            {
                continue;
            }
            let file =
                if is_path { Some(PathBuf::from(&needed)) } else { loader.find(&name, Path::new(&user)) };
            match file {
                _ if self.is_left_out(&name) && !self.has(&name) => _ = self.expected.insert(name),
                Some(file) if self.add(&file)? => unread.extend(needs(&self.files[&name])),
                Some(_) => {}
                None => missing.push((needed, user)),
            }
        }
        Ok(missing)
    }

    /// Adds a library that the program starts without, so that what it lacks is no error.
    fn add_opened(&mut self, file: &Path) -> Result<()> {
        let name = name(file);
        if self.has(&name) {
            return Ok(());
        }
        if self.is_left_out(&name) {
            self.expected.insert(name);
        } else if self.add(file)? {
            let missing = self.add_needs(&Elf::open(file)?)?;
            self.not_found.extend(missing.into_iter().map(|(name, _)| name));
        }
        Ok(())
    }

    fn add_mentioned(&mut self) -> Result<()> {
        while let Some(next) = self.unsearched.pop_front() {
            let elf = &self.files[&next];
            let mut folders = search_folders(&elf.path);
            // In a folder that all the system's libraries share, a name in a library's text means little.
            folders.retain(|folder| !self.target.is_system_folder(folder));
            if !folders.is_empty() {
                let files = first_use::mentioned(elf, &folders).map_err(Error::file(&elf.path))?;
                files.iter().try_for_each(|file| self.add_opened(file))?;
            }
        }
        Ok(())
    }
}
