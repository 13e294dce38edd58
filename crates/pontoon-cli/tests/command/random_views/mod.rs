//! Owners and views with random members and bodies, and random programs over them.
//!
//! Each program that leaves its owners alone compiles. Whichever compiles gets the right number, and is clean under
//! valgrind. `PONTOON_TEST_SEED` tries another library.

mod library;
mod program;

use std::collections::BTreeMap;

use serde_json::Value;

use crate::project::{Project, VALGRIND, succeed};
use crate::random_abi::Random;
use library::Library;
use program::Program;

const SEED: u64 = 1;
const FAMILIES: usize = 18;
const PROGRAMS: usize = 540;

/// The errors of the borrow checker. Any other means that a program is misspelled, or that a function is `unsafe`.
const REFUSALS: [&str; 7] = ["E0499", "E0502", "E0503", "E0505", "E0506", "E0597", "E0716"];

/// A function on each line, by the number of its program, and then `main`.
fn write(project: &Project, programs: &[Program], is_wanted: impl Fn(&usize) -> bool) {
    let (mut functions, mut calls) = (String::new(), String::new());
    for (at, Program { code, .. }) in programs.iter().enumerate() {
        if is_wanted(&at) {
            let signature = format!("#[allow(warnings)] fn p{at}() -> views::pontoon::Result<i32>");
            functions +=
                &format!("{signature} {{ use views::family{}::*; {code} Ok(answer) }}", at % FAMILIES);
            calls += &format!("println!(\"{{}}\", p{at}().unwrap());\n");
        }
        functions += "\n";
    }
    let main = format!("{functions}fn main() {{\n{calls}}}\n");
    project.write_program("random-views", &[("views", project.path("out"))], "", &main);
}

/// rustc's message for each program that it refuses.
fn refusals(project: &Project) -> BTreeMap<usize, String> {
    let output = project.cargo("build --message-format json", "app").output().unwrap();
    let lines = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let messages = lines.map(|line| line.unwrap()["message"].take()).filter(|it| it["level"] == "error");
    let refusal = |message: Value| {
        let (line, text) = (message["spans"][0]["line_start"].as_u64()?, message["rendered"].as_str()?);
        assert!(REFUSALS.iter().any(|code| message["code"]["code"] == *code), "{text}");
        Some((line as usize - 1, text.to_owned()))
    };
    messages.filter_map(refusal).collect()
}

#[test]
fn what_compiles_is_clean_and_what_is_right_compiles() {
    let seed = Random::seed(SEED);
    let mut random = Random(seed);
    let Library { header, source } = Library::new(&mut random, FAMILIES);
    let programs = Vec::from_iter((0..PROGRAMS).map(|_| Program::new(&mut random)));
    let project = Project::with(&[("views.hpp", &header), ("views.cpp", &source)]);
    project.bind("views.hpp --source views.cpp --safe * -- -std=c++20");

    write(&project, &programs, |_| true);
    let refused = refusals(&project);
    for (&at, message) in &refused {
        assert!(!programs[at].is_right, "with the seed {seed}, a right program is refused:\n{message}");
    }

    write(&project, &programs, |at| !refused.contains_key(at));
    let printed = succeed(project.cargo("run", "app").envs([VALGRIND]));
    let accepted = (0..PROGRAMS).filter(|at| !refused.contains_key(at));
    let expected: String = accepted.map(|at| format!("{}\n", programs[at].answer)).collect();
    assert_eq!(printed, expected, "with the seed {seed}");
    assert!(refused.len() > PROGRAMS / 4, "only {} programs are refused", refused.len());
}
