//! A new user's project: one program on one preset, outside the workspace.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use super::Options;
use super::process::{self, Cost, cost, folder, remove};
use crate::setup::package_root;
use crate::step::{Result, cargo_command, output, run, workspace};

pub struct Project {
    root: PathBuf,
    /// The folder that goes first on the `PATH`.
    commands: PathBuf,
}

impl Project {
    /// `files` are each a path in the project and one in the workspace. `more` are further lines of dependencies.
    pub fn new(
        name: &str,
        preset: &str,
        files: &[(&str, &str)],
        more: &str,
        options: &Options,
    ) -> Result<Self> {
        let (root, path) = (folder("projects").join(name), workspace().join("presets").join(preset));
        remove(&root)?;
        fs::create_dir_all(root.join("src"))?;
        let manifest = format!(
            "[package]\nname = '{name}'\nedition = '2024'\n[workspace]\n\
             [dependencies]\npontoon-{preset}.path = {path:?}\n{more}"
        );
        fs::write(root.join("Cargo.toml"), manifest)?;
        for (own, source) in files.iter().chain(&[("Cargo.lock", "Cargo.lock")]) {
            fs::copy(workspace().join(source), root.join(own))?;
        }
        run(cargo_command("fetch --quiet").current_dir(&root))?;

        // A `pontoon` that refuses the work hides any that is installed.
        let commands = root.join("commands");
        let command = if options.is_installed {
            process::command()?.get_program().into()
        } else {
            PathBuf::from("/bin/false")
        };
        fs::create_dir(&commands)?;
        std::os::unix::fs::symlink(command, commands.join("pontoon"))?;
        Ok(Self { root, commands })
    }

    pub fn trim(&self) -> Result {
        cost(process::command()?.arg("trim").arg(&self.root)).map(drop)
    }

    /// A release build, with the [`folder`] of this name as Pontoon's cache.
    pub fn build(&self, cache: &str) -> Result<Cost> {
        let path = std::env::var_os("PATH").unwrap_or_default();
        let path =
            std::env::join_paths([self.commands.clone()].into_iter().chain(std::env::split_paths(&path)))?;
        let mut build = cargo_command("build --release --offline");
        build.current_dir(&self.root).env("CARGO_TARGET_DIR", self.root.join("target")).env("PATH", path);
        build.env("PONTOON_CACHE", folder(cache)).env("LIBTORCH", package_root("torch")?);
        cost(build.env("LIBCLANG_PATH", crate::setup::libclang()?))
    }

    pub fn build_cold(&self, cache: &str) -> Result<Cost> {
        remove(&folder(cache))?;
        self.build(cache)
    }

    pub fn main(&self) -> PathBuf {
        self.root.join("src/main.rs")
    }

    pub fn program(&self) -> PathBuf {
        self.root.join("target/release").join(self.root.file_name().unwrap_or_default())
    }

    /// Fails unless the program prints what the `peer` does.
    pub fn agree_with(&self, peer: &mut Command) -> Result {
        let (ours, theirs) = (output(&mut Command::new(self.program()))?, output(peer)?);
        if ours == theirs {
            Ok(())
        } else {
            Err(format!("Pontoon's program prints {ours}, and its peer {theirs}").into())
        }
    }
}
