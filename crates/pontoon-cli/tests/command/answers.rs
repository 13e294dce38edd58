//! Rust gets the values that C and C++ get. Each folder of `tests/answers` stands for a way not to.
//!
//! | File | Holds |
//! |---|---|
//! | `case.h`, `case.hpp`, `case*.c`, `case*.cpp` | The header and its sources |
//! | `bind.txt` | Variables, then further arguments of `pontoon bind`; by default `--safe '*'` |
//! | `twin.rs` | A program, which prints `expected.txt`, and what `expect.c` or `expect.cpp` prints |
//! | `wanted.txt`, `skipped.txt` | Names that are bound; names that are not, each with a part of the reason |

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::project::{Project, assert_mentions, succeed};

struct Case {
    folder: PathBuf,
    project: Project,
}

impl Case {
    fn files(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
        let all = fs::read_dir(&self.folder).unwrap().map(|entry| entry.unwrap());
        let mut files: Vec<_> =
            all.filter(|it| is_wanted(it.file_name().to_str().unwrap())).map(|it| it.path()).collect();
        files.sort();
        files
    }

    fn sources(&self) -> Vec<PathBuf> {
        self.files(|name| name.starts_with("case") && name.contains(".c"))
    }

    fn text(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.folder.join(name)).ok()
    }

    /// What the program in C or C++ prints, if there is one.
    fn original(&self) -> Option<String> {
        let program = self.files(|name| name.starts_with("expect.c")).pop()?;
        let compiler = if program.ends_with("expect.c") { "cc" } else { "c++" };
        succeed(self.project.command(compiler, "-w -o original").arg(program).args(self.sources()));
        Some(succeed(&mut self.project.command("./original", "")))
    }

    fn check_report(&self) {
        let bound = self.project.bound();
        for name in self.text("wanted.txt").unwrap_or_default().lines() {
            assert!(bound.iter().any(|entry| entry["name"] == name), "{name} is not bound");
        }
        let entries = self.project.report();
        let skipped = self.text("skipped.txt").unwrap_or_default();
        let is_disputed = |entry: &&Value| {
            entry["reason"].as_str().is_some_and(|it| it.contains("libclang") || it.contains("disagree"))
        };
        for name in entries.iter().filter(is_disputed).map(|entry| entry["name"].as_str().unwrap()) {
            assert!(skipped.contains(&format!("{name}: ")), "{name} is skipped");
        }
        for line in skipped.lines() {
            let (name, reason) = line.split_once(": ").unwrap();
            let entry = entries.iter().find(|entry| entry["name"] == name).unwrap();
            assert_mentions(entry["reason"].as_str().unwrap_or(name), &[reason]);
        }
    }
}

fn check(test: &str) {
    let name = test.replace('_', "-");
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/answers").join(&name);
    let case = Case { folder, project: Project::with(&[]) };
    let mut words = shlex::split(&case.text("bind.txt").unwrap_or("--safe '*'".into())).unwrap();
    let count = words.iter().take_while(|word| word.contains("FLAGS=")).count();
    let variables: Vec<String> = words.drain(..count).collect();
    let variables = || variables.iter().filter_map(|word| word.split_once('='));

    let mut bind = case.project.pontoon("bind --name case --out out");
    bind.args(case.files(|name| name.starts_with("case.h"))).envs(variables());
    case.sources().iter().for_each(|source| _ = bind.arg("--source").arg(source));
    succeed(bind.args(words));
    case.check_report();

    let twin = case.text("twin.rs");
    case.project.write_program(
        &name,
        &[("case", case.project.path("out"))],
        "",
        twin.as_deref().unwrap_or("fn main() {}"),
    );
    let printed = succeed(case.project.cargo("run", "app").envs(variables()));
    let answers = Vec::from_iter(case.text("expected.txt").into_iter().chain(case.original()));
    assert_eq!(twin.is_some(), !answers.is_empty());
    answers.iter().for_each(|answer| assert_eq!(printed, *answer));
}

macro_rules! cases {
    ($($name:ident)*) => {
        $(#[test] fn $name() { check(stringify!($name)) })*

        #[test]
        fn every_folder_is_a_test() {
            let folders = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/answers")).unwrap();
            assert_eq!(folders.count(), [$(stringify!($name)),*].len());
        }
    };
}

cases! {
    compiler_branches_in_c
    compiler_branches_in_cpp
    compiler_dependent_values
    const_methods_that_lend
    default_arguments_with_equal_names
    defaults_in_their_own_scope
    durations_with_odd_ticks
    flags_from_the_environment
    flags_in_order
    flags_that_change_types
    macros_that_override_names
    operators_that_break_the_build
    parameters_named_like_constants
    scanf_of_the_standard
    source_that_registers_itself
    symbol_labels_and_versions
    unsigned_plain_char
    usings_that_depend_on_the_compiler
}
