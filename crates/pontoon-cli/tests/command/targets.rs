//! Binding for Arm on x86-64. `cargo xtask matrix aarch64` also runs Rust there.
#![cfg(target_arch = "x86_64")]

use std::fs;

use pontoon_host::Target;

use crate::platform::emulated;
use crate::project::{Project, assert_mentions, outcome, succeed};

const ARM: Target = Target::AARCH64_LINUX;

const HEADER: &str = "#include <float.h>\nenum { DIGITS = LDBL_MANT_DIG };\nchar initial(void);\n";

fn project() -> Project {
    Project::with(&[("name.h", HEADER), ("name.c", "char initial(void) { return 200; }\n")])
}

#[test]
fn gcc_and_clang_give_the_targets_values() {
    let project = project();
    for compiler in ["aarch64-linux-gnu-gcc", "clang-22"] {
        let mut bind = project.pontoon(&format!("bind name.h --target {} --out out", ARM.triple));
        succeed(bind.env("CC_aarch64_unknown_linux_gnu", compiler));
        assert_mentions(&project.read("out/src/bindings.rs"), &["= 113;", "fn initial() -> u8"]);
    }
}

#[test]
fn neon_types_bind_in_c_and_in_cpp() {
    let header = "#include <arm_neon.h>\ntypedef uint8x8_t Bytes;\nstruct Lanes { float32x4_t all; Bytes some; };\n\
                  static inline int32x4_t twice(int32x4_t lanes) { return vaddq_s32(lanes, lanes); }\n";
    let project = Project::with(&[("lanes.h", header)]);
    for language in ["c", "c++"] {
        project.bind(&format!("lanes.h --lang {language} --target {}", ARM.triple));
        assert_eq!((project.bound().len(), project.report().len()), (5, 5), "{:#?}", project.report());
    }
}

#[test]
fn a_crate_builds_only_for_its_target() {
    let project = project();
    project.bind(&format!("name.h --name name-on-arm --target {}", ARM.triple));
    let (status, printed) = outcome(&mut project.cargo("check", "out"));
    assert_eq!(status, Some(101));
    assert_mentions(&printed, &["bound for the target aarch64", "--target x86_64-unknown-linux-gnu"]);
}

#[test]
fn what_is_for_another_target_is_refused() {
    let project = project();
    for name in ["aarch64-apple-darwin", "x86_64-pc-windows-msvc", "arm"] {
        assert_mentions(&project.refusal(&format!("name.h --target {name}")), &[name, ARM.triple]);
    }
    let arguments = format!("name.h --target {}", ARM.triple);
    let (_, printed) = outcome(project.pontoon(&format!("bind --out out {arguments}")).env("CC", "gcc"));
    assert_mentions(&printed, &["`gcc ", "another target", "CC_aarch64_unknown_linux_gnu"]);

    succeed(&mut project.command("cc", "-shared -fPIC name.c -o libname.so"));
    succeed(&mut project.command("cc", "-c name.c"));
    succeed(&mut project.command("ar", "crs libname.a name.o"));
    for (link, file) in [("name", "libname.so"), ("static=name", "libname.a")] {
        let message = project.refusal(&format!("{arguments} --link {link} -- -L."));
        assert_mentions(&message, &[&format!("{file} is for another target")]);
    }
}

#[test]
fn a_bundle_has_the_targets_libraries() {
    let project = project();
    let main = "#include <iostream>\nextern \"C\" char initial();\nint main() { std::cout << +initial(); }\n";
    project.write("main.cpp", main);
    project.write("site/README", "");
    succeed(&mut project.command("aarch64-linux-gnu-gcc", "-shared -fPIC name.c -o site/libname.so"));
    succeed(
        &mut project
            .command("aarch64-linux-gnu-g++", "main.cpp -Lsite -lname -Wl,-rpath,$ORIGIN/site -o greet"),
    );
    assert_mentions(
        &succeed(&mut project.pontoon("bundle greet --out dist")),
        &["aarch64-linux-gnu/lib/libstdc++.so.6"],
    );
    fs::remove_dir_all(project.path("site")).unwrap();
    assert_eq!(succeed(&mut emulated(ARM, project.path("dist/greet"))), "200");

    succeed(&mut project.command("cc", "-shared -fPIC name.c -o libours.so"));
    let (_, printed) = outcome(&mut project.pontoon("bundle greet --out dist --with libours.so"));
    assert_mentions(&printed, &["libours.so: it is for x86_64"]);
}
