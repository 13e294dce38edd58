//! Libraries with programs over them. Each folder of `answers`, `declarations`, `hazards`, `jobs` and `libraries` is a test.
//!
//! | File | Holds |
//! |---|---|
//! | `case.h`, `case.hpp`, `case*.c`, `case*.cpp` | The header and its sources |
//! | `pontoon.toml` | Or else a preset |
//! | `bind.txt` | Variables, then further arguments of `pontoon bind`; by default `--safe '*'`. `{crate}` is the twin's. |
//! | `twin.rs` | A program, which prints `expected.txt`, and what `expect.c` or `expect.cpp` prints |
//! | `misuse*.rs` | Safe code that rustc refuses with the error on its first line, or else that runs cleanly |
//! | `wanted.txt`, `skipped.txt` | Names that are bound; names that are not, each with a part of the reason |

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use pontoon_shim::Language;
use serde_json::Value;

use crate::project::{Project, VALGRIND, assert_mentions, outcome, succeed};

struct Case {
    folder: PathBuf,
    project: Project,
    /// The environment of every command.
    variables: Vec<(String, String)>,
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

    /// What the compiler needs of the preset and of `bind.txt`.
    fn flags(&self) -> Vec<String> {
        let preset: toml::Table = self.text("pontoon.toml").unwrap_or_default().parse().unwrap();
        let names = preset.get("link").and_then(toml::Value::as_array).into_iter().flatten();
        let words = shlex::split(&self.text("bind.txt").unwrap_or_default()).unwrap();
        let flags = |(at, word): (usize, &String)| match word.as_str() {
            "--link" => format!("-l{}", words[at + 1]),
            "--pkg-config" => {
                succeed(Command::new("pkg-config").args(["--cflags", "--libs", &words[at + 1]]))
            }
            _ if word.starts_with("-std=") || word.starts_with("-I/") => word.clone(),
            _ => String::new(),
        };
        let all = names
            .filter_map(|name| name.as_str().filter(|name| !name.starts_with('?')))
            .map(|name| format!("-l{name}"))
            .chain(words.iter().enumerate().map(flags));
        all.flat_map(|flags| shlex::split(&flags).unwrap()).collect()
    }

    /// What the program in C or C++ prints, if there is one.
    fn original(&self) -> Option<String> {
        let program = self.files(|name| name.starts_with("expect.c")).pop()?;
        let language = Language::of_source(&program);
        let files = [program].into_iter().chain(self.sources());
        Some(
            self.project.run_original(
                language,
                &Vec::from_iter(files.chain(self.flags().into_iter().map(Into::into))),
            ),
        )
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

    fn bind(folder: PathBuf) -> Self {
        let mut case = Self { folder, project: Project::with(&[]), variables: Vec::new() };
        let mut words = shlex::split(&case.text("bind.txt").unwrap_or("--safe '*'".into())).unwrap();
        let count = words.iter().take_while(|word| word.contains("FLAGS=")).count();
        let split = |word: String| word.split_once('=').map(|(name, value)| (name.into(), value.into()));
        case.variables = words.drain(..count).filter_map(split).collect();

        case.write_program(&case.text("twin.rs").unwrap_or_default());
        let words = words.into_iter().map(|word| word.replace("{crate}", "app"));
        let mut bind = case.project.pontoon_beside_cargo("bind --name case --out out");
        bind.args(case.files(|name| name.starts_with("case.h"))).envs(case.variables.clone());
        // A copy, because `names.lock` is written beside the preset.
        if let Some(preset) = case.text("pontoon.toml") {
            fs::write(case.project.path("pontoon.toml"), preset).unwrap();
            bind.args(["--preset", "pontoon.toml"]);
        }
        case.sources().iter().for_each(|source| _ = bind.arg("--source").arg(source));
        succeed(bind.args(words));
        case
    }

    fn write_program(&self, program: &str) {
        let name = self.folder.file_name().unwrap().to_str().unwrap();
        self.project.write_program(name, &[("case", self.project.path("out"))], "", program);
    }

    /// `cargo run` on a program.
    fn run(&self, program: &str, is_watched: bool) -> Command {
        self.write_program(program);
        let mut run = self.project.cargo("run", "app");
        run.envs(self.variables.clone()).envs(is_watched.then_some(VALGRIND));
        run
    }

    fn check_twin(&self, is_watched: bool) {
        let twin = self.text("twin.rs");
        let printed = succeed(&mut self.run(twin.as_deref().unwrap_or("fn main() {}"), is_watched));
        let answers = Vec::from_iter(self.text("expected.txt").into_iter().chain(self.original()));
        assert_eq!(twin.is_some(), !answers.is_empty());
        answers.iter().for_each(|answer| assert_eq!(printed, *answer));
    }

    fn check_misuses(&self) {
        for path in self.files(|name| name.starts_with("misuse")) {
            let program = fs::read_to_string(&path).unwrap();
            let (status, printed) = outcome(&mut self.run(&program, true));
            match program.lines().next().unwrap().strip_prefix("// error") {
                Some(error) => {
                    let mut codes = printed.lines().filter_map(|line| line.strip_prefix("error["));
                    let is_expected = |code: &str| code.starts_with(&error[1..]);
                    assert!(codes.next().is_some_and(is_expected) && codes.all(is_expected), "{printed}");
                }
                None => assert_eq!(status, Some(0), "{}: {printed}", path.display()),
            }
        }
    }
}

fn folder(group: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(group)
}

fn check(group: &str, test: &str) {
    let case = Case::bind(folder(group).join(test.replace('_', "-")));
    case.check_report();
    // An answer is about values, and valgrind computes some of them differently.
    case.check_twin(group != "answers");
    case.check_misuses();
}

macro_rules! cases {
    ($(#[$doc:meta])* $group:ident: $($(#[$ignore:meta])? $name:ident)*) => {
        $(#[$doc])*
        mod $group {
            $(#[test] $(#[$ignore])? fn $name() { super::check(stringify!($group), stringify!($name)) })*

            #[test]
            fn every_folder_is_a_test() {
                let folders = std::fs::read_dir(super::folder(stringify!($group))).unwrap();
                assert_eq!(folders.count(), [$(stringify!($name)),*].len());
            }
        }
    };
}

cases! {
    /// Ways for Rust to get another value than C or C++.
    answers:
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
    values_of_the_target
}

cases! {
    /// Ways for safe Rust to reach freed or aliased memory.
    hazards:
    aggregate_holds_a_view
    annotated_view
    base_that_acts_as_its_derived_class
    closure_holds_its_object
    const_method_changes_its_target
    const_method_lends_mutable
    const_method_rewrites_its_result
    container_changed_meanwhile
    container_only_read
    copies_that_end_with_the_call
    field_under_an_index
    handle_into_a_document
    input_iterator_reuses_its_value
    iterator_of_a_standard_container
    keeps_its_argument
    owner_derives_from_its_view
    points_into_itself
    proxy_parameters
    rule_names_the_lender
    setter_under_a_view
    span_field_lends_mutable
    stream_that_is_kept
    thread_local_outlives_its_thread
    used_after_a_move
    values_of_a_context
    view_inside_a_result
    view_of_an_unused_instantiation
}

cases! {
    /// Everyday C and C++ that is easy to skip, or to bind so that no program can use it.
    declarations:
    aggregates_from_tuples
    aliases_of_templates
    arrays_of_any_element
    atomic_fields_and_globals
    braces_and_enums_as_arguments
    class_templates_by_use
    clock_time_points
    friends_of_a_template_template
    local_classes_and_lambdas
    methods_of_deep_template_bases
    odd_but_legal_classes
    pointers_to_members
    private_types_in_public_signatures
    reference_and_const_fields
    references_to_functions
    replacements_and_guards
    rules_for_whole_families
    simd_vectors_by_value
    statuses_and_preconditions
    statuses_in_c
    streams_as_parameters
    templates_by_use
    templates_with_every_argument_defaulted
    three_way_comparison
}

cases! {
    /// Real work in Debian's libraries, with no rule about lifetimes.
    jobs:
    json
    leveldb
    pugixml
    z3
}

cases! {
    /// The first job of each template library's own tutorial, bound by use.
    libraries:
    #[ignore = "slow: `cargo xtask matrix libraries`"] armadillo
    #[ignore = "slow: `cargo xtask matrix libraries`"] eigen
    #[ignore = "slow: `cargo xtask matrix libraries`"] glm
    #[ignore = "slow: `cargo xtask matrix libraries`"] opencv
    #[ignore = "slow: `cargo xtask matrix libraries`"] tomlplusplus
}
