//! A folder outside the workspace in which to run `pontoon` and cargo.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use pontoon_shim::Language;
use serde_json::Value;
use tempfile::TempDir;

use crate::platform;

/// Makes `cargo run` fail if the program touches memory that it should not.
pub const VALGRIND: (&str, &str) =
    ("CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER", "valgrind -q --error-exitcode=99");

pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// The standard output of a command that must succeed.
#[track_caller]
pub fn succeed(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{command:?} ended with {status}:\n{}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

#[track_caller]
pub fn assert_mentions(message: &str, parts: &[&str]) {
    for part in parts {
        assert!(message.contains(part), "`{part}` is not in:\n{message}");
    }
}

/// The exit status of a command, and all that it printed.
pub fn outcome(command: &mut Command) -> (Option<i32>, String) {
    let Output { status, stdout, stderr } = command.output().unwrap();
    (status.code(), String::from_utf8_lossy(&[stdout, stderr].concat()).into_owned())
}

/// What a command prints with `--json`, whatever its status.
#[track_caller]
pub fn json(command: &mut Command) -> Value {
    let output = command.arg("--json").output().unwrap();
    serde_json::from_slice(&output.stdout).unwrap_or_else(|error| panic!("{error}: {output:?}"))
}

pub struct Project(TempDir);

impl Project {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let project = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| project.write(name, text));
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// A program to run in this folder, with arguments separated by spaces.
    pub fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command
    }

    pub fn pontoon(&self, arguments: &str) -> Command {
        let for_target = platform::foreign().and_then(|target| {
            Some(format!("bind --target {} {}", target.triple, arguments.strip_prefix("bind ")?))
        });
        self.command(env!("CARGO_BIN_EXE_pontoon"), for_target.as_deref().unwrap_or(arguments))
    }

    /// What a program in C or C++ prints, which the compiler makes from these arguments.
    #[track_caller]
    pub fn run_original(&self, language: Language, arguments: &[impl AsRef<OsStr>]) -> String {
        let mut compiler = platform::compiler(language);
        succeed(compiler.current_dir(self.0.path()).args(["-w", "-o", "original"]).args(arguments));
        succeed(platform::program(self.path("original")).current_dir(self.0.path()))
    }

    /// The same for one that runs cargo, which then shares the programs' target folder.
    pub fn pontoon_beside_cargo(&self, arguments: &str) -> Command {
        let mut command = self.pontoon(arguments);
        command.env("CARGO", env!("CARGO")).env("CARGO_TARGET_DIR", shared_target());
        command
    }

    /// Runs `pontoon bind` into `out`.
    #[track_caller]
    pub fn bind(&self, arguments: &str) {
        succeed(&mut self.pontoon(&format!("bind --out out {arguments}")));
    }

    /// The message of a `pontoon bind` that must end with status 1 and change nothing in the folder.
    #[track_caller]
    pub fn refusal(&self, arguments: &str) -> String {
        let before = self.contents();
        let output = self.pontoon(&format!("bind --out out {arguments}")).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(1), "{message}");
        assert!(self.contents() == before, "it changed the folder, and said: {message}");
        message
    }

    /// Every file in the folder.
    pub fn contents(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let (mut files, mut folders) = (BTreeMap::new(), vec![self.0.path().to_owned()]);
        while let Some(folder) = folders.pop() {
            for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
                if path.is_dir() {
                    folders.push(path);
                } else {
                    files.insert(path.clone(), fs::read(path).unwrap());
                }
            }
        }
        files
    }

    /// The entries of `out/report.json`.
    pub fn report(&self) -> Vec<Value> {
        let report: Value = serde_json::from_str(&self.read("out/report.json")).unwrap();
        report["declarations"].as_array().unwrap().clone()
    }

    /// Those that are bound.
    pub fn bound(&self) -> Vec<Value> {
        self.report().into_iter().filter(|entry| entry["status"] == "bound").collect()
    }

    /// Builds `main` against crates given by name and folder, and returns what it prints with an empty
    /// environment. Programs share a target folder, so each needs a `name` of its own.
    #[track_caller]
    pub fn run_program(&self, name: &str, dependencies: &[(&str, PathBuf)], main: &str) -> String {
        self.run_program_with(name, dependencies, "", main)
    }

    /// The same, with more `options` in each dependency's table.
    pub fn run_program_with(
        &self,
        name: &str,
        dependencies: &[(&str, PathBuf)],
        options: &str,
        main: &str,
    ) -> String {
        self.write_program(name, dependencies, options, main);
        succeed(&mut self.cargo("build", "app"));
        succeed(&mut platform::program(built(name)))
    }

    /// Writes such a program into the folder `app`.
    pub fn write_program(&self, name: &str, dependencies: &[(&str, PathBuf)], options: &str, main: &str) {
        let by_path =
            |(name, folder): &(&str, PathBuf)| format!("{name} = {{ path = {folder:?}{options} }}\n");
        let dependencies: String = dependencies.iter().map(by_path).collect();
        let package = format!("[package]\nname = {name:?}\nedition = \"2024\"\n");
        self.write("app/Cargo.toml", format!("{package}[dependencies]\n{dependencies}"));
        self.write("app/src/main.rs", main);
    }

    /// A cargo command on the crate in `folder`, for which a warning is an error.
    pub fn cargo(&self, command: &str, folder: &str) -> Command {
        // The workspace's versions, so that a new release of a dependency cannot fail the test.
        fs::copy(workspace().join("Cargo.lock"), self.path(folder).join("Cargo.lock")).unwrap();
        let mut cargo =
            self.command(env!("CARGO"), &format!("{command} --quiet --manifest-path {folder}/Cargo.toml"));
        cargo.env("CARGO_TARGET_DIR", shared_target());
        cargo.envs([("CARGO_PROFILE_DEV_DEBUG", "false"), ("CARGO_INCREMENTAL", "0")]);
        cargo.envs(platform::foreign().map(|target| ("CARGO_BUILD_TARGET", target.triple)));
        cargo.envs([("RUSTFLAGS", "-Dwarnings"), ("RUSTDOCFLAGS", "-Dwarnings")]);
        cargo
    }
}

pub fn shared_target() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("programs")
}

/// The file of a program that [`Project::run_program`] has built.
pub fn built(name: &str) -> PathBuf {
    shared_target().join(platform::foreign().map_or("", |target| target.triple)).join("debug").join(name)
}
