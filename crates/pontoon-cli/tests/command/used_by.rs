//! Binding what a crate uses.

use std::process::Command;

use crate::project::{Project, assert_mentions, outcome, succeed};

const HEADER: &str = "#include <ostream>
#include <string>
#include <vector>
inline int called() { return 1; }
inline int never_called() { return 2; }
template <class T> int width(T) { return sizeof(T); }
template <class T> T half(T value) { static_assert(sizeof(T) > 1, \"too narrow to halve\"); return value / 2; }
template <class T> T *fill(T *target) { *target = 7; return target; }
template <class... Targets> int fill_all(Targets *...targets) { return (*fill(targets) + ...); }
template <class Pointer> void reset(Pointer target) { *target = 0; }
template <class T> void print(std::ostream &out, const T &value) { out << value; }
template <class T> struct Stack {
    std::vector<T> items;
    Stack<Stack> wrapped() const { return {{*this}}; }
    size_t size() const { return items.size(); }
    template <class U> const T &pushed(const U &item) { return items.emplace_back(item); }
};
using Words = Stack<std::string>;
";

const BIND: &str = "bind lib.hpp --name lib --safe * --used-by app --out out";

fn write(project: &Project, name: &str, body: &str) {
    let main = format!("fn main() -> lib::pontoon::Result<()> {{\n{body}\nOk(())\n}}\n");
    project.write_program(name, &[("lib", project.path("out"))], "", &main);
}

fn bound(name: &str, body: &str) -> Project {
    let project = Project::with(&[("lib.hpp", HEADER)]);
    write(&project, name, body);
    succeed(&mut project.pontoon_beside_cargo(BIND));
    project
}

fn run(project: &Project) -> Command {
    project.cargo("run", "app")
}

#[test]
fn a_use_that_is_not_recorded_names_the_command() {
    let project = bound("used-later", r#"print!("{} {}", lib::called()?, lib::width(1u8)?);"#);
    assert_eq!(succeed(&mut run(&project)), "1 1");
    assert!(project.report().iter().all(|entry| entry["name"] != "never_called"));

    // The literal is an `i32`, though the only instantiation is for `u8`.
    write(&project, "used-later", r#"print!("{}", lib::width(1)?);"#);
    assert_mentions(
        &outcome(&mut run(&project)).1,
        &["`width` is not instantiated", "(i32,)", "run `pontoon bind` again"],
    );
    succeed(&mut project.pontoon_beside_cargo(BIND));
    assert_eq!(succeed(&mut run(&project)), "4");
}

#[test]
fn what_cxx_rejects_is_reported_at_the_rust_call() {
    let project = Project::with(&[("lib.hpp", HEADER)]);
    write(&project, "used-wrongly", "lib::half(8u8)?;");
    let (status, message) = outcome(&mut project.pontoon_beside_cargo(BIND));
    assert_eq!(status, Some(1));
    assert_mentions(&message, &["src/main.rs:2:", "`half(unsigned char)`", "too narrow to halve"]);
}

#[test]
fn a_chain_of_calls_is_followed_and_keeps_its_lifetimes() {
    let body = r#"let (mut words, mut small, mut large) = (lib::Words::new()?, 0u8, 0i64);
        print!("{} ", words.pushed("tea")?);
        print!("{} {}", words.wrapped()?.wrapped()?.size()?, lib::fill_all((&mut small, &mut large))?);"#;
    let project = bound("used-in-a-chain", body);
    assert_eq!(succeed(&mut run(&project)), "tea 1 14");
}

#[test]
fn a_mutable_argument_may_be_a_pointer_and_a_stream_is_a_writer() {
    let body = "let mut number = 5; lib::reset(&mut number)?; lib::print(&mut std::io::stdout(), number)?;";
    assert_eq!(succeed(&mut run(&bound("used-through-pointers", body))), "0");
}

#[test]
fn an_error_that_stalls_the_search_is_shown() {
    let project = Project::with(&[("lib.hpp", HEADER)]);
    write(&project, "used-and-broken", "lib::misspelt()?;");
    let (status, message) = outcome(&mut project.pontoon_beside_cargo(BIND));
    assert_eq!(status, Some(0));
    assert_mentions(&message, &["may have missed later calls", "src/main.rs:2:6", "`misspelt`"]);
}

#[test]
fn the_lock_repeats_the_bindings_with_no_search() {
    let project = Project::with(&[("lib.hpp", HEADER)]);
    write(&project, "used-again", r#"let unrelated = lib::half(5.0)?; print!("{unrelated}");"#);
    succeed(&mut project.pontoon_beside_cargo(&format!("{BIND} --write-preset pontoon.toml")));
    let lock = project.read("uses.lock");
    assert!(lock.contains("function = \"half\"") && !lock.contains("unrelated"), "{lock}");

    let preset = pontoon_gen::Preset::read(&project.path("pontoon.toml"), |_| true).unwrap();
    let setup =
        pontoon_gen::Setup::new(&preset, "lib", Default::default(), &[], Default::default(), None).unwrap();
    let optimisation = pontoon_shim::cargo::Optimisation { level: "0".into(), is_bitcode: false };
    let again =
        pontoon_gen::generate(&setup, tempfile::tempdir().unwrap().path(), &optimisation, &[]).unwrap();
    assert_eq!(again.report.declarations.len(), project.report().len());
    assert_mentions(&again.rust[0].1, &["half_Use<'a, 's, (f64,)> for ()"]);
}
