//! A program built with `panic = "abort"` says why it ends.

use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use crate::project::{Project, assert_mentions, shared_target, succeed};

const HEADER: &str = r#"
#include <functional>
#include <stdexcept>
#include <string>

inline int refuse(const std::string &why) { throw std::runtime_error(why); }
inline int apply(std::function<int()> step) { return step(); }
inline int apply_quietly(std::function<int()> step) noexcept { return step(); }

struct Oven {
    virtual ~Oven() = default;
    virtual int heat() const { throw std::runtime_error("no gas"); }
    int bake() const { return heat(); }
};

struct Fuse {
    ~Fuse() noexcept(false) { throw std::runtime_error("blown"); }
};
"#;

const MAIN: &str = r#"
use oven::*;

struct Inheriting;
impl OvenImpl for Inheriting {}

struct Overriding;
impl OvenImpl for Overriding {
    fn heat(&self, base: &OvenSubclass) -> i32 {
        1 + base.heat().unwrap_or_else(|error| pontoon::throw(error))
    }
}

fn main() {
    let error = |why: &str| refuse(why).unwrap_err();
    match std::env::args().nth(1).unwrap().as_str() {
        "result" => println!("{}", error("caught")),
        "closure" => drop(apply(move || pontoon::throw(error("too hot")))),
        "noexcept" => _ = apply_quietly(move || pontoon::throw(error("too quiet"))),
        "outside" => pontoon::throw(error("no caller")),
        "inherited" => drop(Oven::implement(Inheriting).unwrap().bake()),
        "overridden" => drop(Oven::implement(Overriding).unwrap().bake()),
        "destructor" => drop(Fuse::new().unwrap()),
        _ => drop(apply(|| panic!("burnt"))),
    }
}
"#;

const MANIFEST: &str = "package = { name = 'aborting', edition = '2024' }\n\
                        dependencies.oven.path = '../out'\n\
                        profile.dev.panic = 'abort'\n";

#[test]
fn an_error_that_would_unwind_is_printed_before_the_abort() {
    let project =
        Project::with(&[("oven.hpp", HEADER), ("app/Cargo.toml", MANIFEST), ("app/src/main.rs", MAIN)]);
    project.bind("oven.hpp --safe *");
    succeed(&mut project.cargo("build", "app"));
    let program = |case| {
        let mut command = Command::new(shared_target().join("debug/aborting"));
        // A core dump goes with the project's folder.
        command.arg(case).current_dir(project.path("app"));
        command
    };
    assert_eq!(succeed(&mut program("result")), "std::runtime_error: caught\n");

    let (setting, place) = ("panic = \"abort\"", "src/main.rs");
    for (case, said) in [
        ("closure", &["std::runtime_error: too hot", setting, place][..]),
        ("noexcept", &["std::runtime_error: too quiet", setting, place]),
        ("outside", &["std::runtime_error: no caller", setting, place]),
        ("inherited", &["std::runtime_error: no gas", setting]),
        ("overridden", &["std::runtime_error: no gas", setting, place]),
        ("destructor", &["std::runtime_error: blown"]),
        ("panic", &["burnt", place]),
    ] {
        let output = program(case).output().unwrap();
        assert_eq!(output.status.signal(), Some(libc::SIGABRT), "{case}: {output:?}");
        assert_mentions(&String::from_utf8_lossy(&output.stderr), said);
    }
}
