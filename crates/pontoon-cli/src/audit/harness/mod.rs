//! The program that makes the calls: a function for each, and the files beside this one.

mod dispatch;

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use pontoon_gen::Error;

use self::dispatch::Dispatch;
use super::library::Library;
use super::package::Package;
use crate::cargo::{Messages, cargo, place_of};

const FILES: [(&str, &str); 3] = [
    ("arguments.rs", include_str!("arguments.rs")),
    ("fence.rs", include_str!("fence.rs")),
    ("server.rs", include_str!("server.rs")),
];

/// rustc tells of names first, then of types, and then of borrows.
const ROUNDS: usize = 4;

pub struct Harness {
    folder: PathBuf,
    target: PathBuf,
}

impl Harness {
    /// A crate in the package's target folder, which depends on the package.
    pub fn new(package: &Package, features: &[String]) -> Result<Self> {
        let folder = package.target.join("pontoon-audit").join(&package.name);
        let harness = Self { folder, target: package.target.clone() };
        harness.write("Cargo.toml", &package.manifest_of_user(features))?;
        FILES.iter().try_for_each(|(name, text)| harness.write(&format!("src/{name}"), text))?;
        // With the same versions, nothing has to be downloaded.
        if let Ok(lock) = fs::read_to_string(package.workspace.join("Cargo.lock")) {
            harness.write("Cargo.lock", &lock)?;
        }
        Ok(harness)
    }

    /// An unchanged file keeps its time, so that cargo builds nothing again.
    fn write(&self, name: &str, text: &str) -> Result<()> {
        let file = self.folder.join(name);
        if !fs::read_to_string(&file).is_ok_and(|old| old == text) {
            let folder = file.parent().unwrap_or(&self.folder);
            fs::create_dir_all(folder).and_then(|()| fs::write(&file, text)).map_err(Error::file(file))?;
        }
        Ok(())
    }

    /// What cargo says, and its own errors.
    fn cargo_build(&self, arguments: &[&str]) -> Result<(Messages, Option<String>)> {
        let mut build = cargo(&self.folder);
        build
            .args(["build", "--quiet", "--message-format=json", "--target-dir"])
            .arg(&self.target)
            .args(arguments);
        let output = build.output().context("cannot run cargo")?;
        let messages = Messages::read(&output.stdout);
        let rendered = messages.errors().take(3).filter_map(|error| error["rendered"].as_str());
        let errors = String::from_iter(rendered) + String::from_utf8_lossy(&output.stderr).trim_end();
        Ok((messages, (!output.status.success()).then_some(errors)))
    }

    /// Builds the package, and returns where its build script writes.
    pub fn build_package(&self, package: &Package) -> Result<Option<PathBuf>> {
        if !self.folder.join("src/main.rs").exists() {
            self.write("src/main.rs", "fn main() {}\n")?;
        }
        let (Messages(messages), errors) = self.cargo_build(&["--package", &package.id])?;
        errors.map_or(Ok(()), |errors| bail!("{} does not build:\n{errors}", package.name))?;
        let mut own = messages.iter().filter(|it| it["package_id"] == *package.id);
        Ok(own.find_map(|it| it["out_dir"].as_str()).map(PathBuf::from))
    }

    /// Returns the program. A call that rustc refuses becomes an obstacle in the library.
    pub fn build(&self, library: &mut Library, preamble: &str) -> Result<PathBuf> {
        let mut round = 0;
        loop {
            round += 1;
            let dispatch = Dispatch::new(library, preamble);
            self.write("src/main.rs", &dispatch.text)?;
            let (messages, errors) = self.cargo_build(&[])?;
            let Some(errors) = errors else {
                return Ok(messages
                    .0
                    .iter()
                    .find_map(|it| it["executable"].as_str())
                    .context("cargo names no program")?
                    .into());
            };
            let refused = Vec::from_iter(messages.errors().filter_map(|error| {
                let span = place_of(error)?;
                let line = span["line_start"].as_u64().filter(|_| span["file_name"] == "src/main.rs")?;
                Some((dispatch.number_at(line as usize)?, error["message"].as_str()?))
            }));
            if refused.is_empty() || round == ROUNDS {
                bail!("the program that makes the calls does not build:\n{errors}");
            }
            refused.into_iter().for_each(|(number, message)| library.refuse(number, message));
            library.index();
        }
    }
}
