//! When the machine lets `bind` down: a message with the cause, nothing lost, and a next run that works.

use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use crate::project::{Project, assert_mentions, outcome, succeed};

const HEADER: (&str, &str) = ("shape.h", "static inline int area(int side) { return side * side; }\n");

#[test]
fn a_missing_compiler_or_an_old_libclang_is_named() {
    let project = Project::with(&[HEADER, ("old/libclang-14.so.1", "")]);
    for (variable, value, parts) in [
        ("CC", "absent-cc", ["`absent-cc` cannot be run", "is it installed?"]),
        ("LIBCLANG_PATH", "old", ["libclang-14.so.1: libclang 14 is too old", "21 or newer"]),
    ] {
        let (status, message) = outcome(project.pontoon("bind shape.h --out out").env(variable, value));
        assert_eq!((status, project.path("out").exists()), (Some(1), false));
        assert_mentions(&message, &parts);
    }
}

#[test]
fn a_crash_of_libclang_is_named_whether_or_not_it_catches_it() {
    let overflows = format!("enum {{ A = {}1 }};\n", "-~".repeat(200_000));
    let project = Project::with(&[("caught.h", "#pragma clang __debug crash\n"), ("fatal.h", &overflows)]);
    assert_mentions(&project.refusal("caught.h"), &["error: libclang", "crashed", "caught.h"]);
    assert_mentions(&project.refusal("fatal.h"), &["error: libclang crashed", "SIGSEGV", "fatal.h"]);
}

#[test]
fn a_library_of_another_version_is_named() {
    let header = "int toll_for(int axles);\nint toll_v2(void);\n";
    let project =
        Project::with(&[("toll.h", header), ("toll.c", "int toll_for(int axles) { return axles; }")]);
    succeed(&mut project.command("cc", "-shared -fPIC toll.c -o libtoll.so"));
    let summary = succeed(&mut project.pontoon("bind toll.h --link toll --out out -- -L."));
    assert_mentions(
        &summary,
        &["1 of 2 functions", "`toll_v2`", "libtoll.so: the library may be of another version"],
    );
}

#[test]
fn a_write_that_fails_leaves_the_earlier_crate() {
    let project = Project::with(&[HEADER]);
    project.bind("shape.h");
    // Only the report grows past the limit on a file's size, since every entry has the header's long path.
    let header = format!("{}/shape.h", vec!["long".repeat(50); 10].join("/"));
    project.write(&header, (0..1000).map(|at| format!("int f{at}(void);\n")).collect::<String>());
    let before = project.contents();
    let mut limited = project.command("sh", "-c");
    limited.args([
        r#"ulimit -f 3000; exec "$0" bind "$1" --out out"#,
        env!("CARGO_BIN_EXE_pontoon"),
        &header,
    ]);
    let (status, message) = outcome(&mut limited);
    assert_eq!(status, Some(1), "{message}");
    assert_mentions(&message, &["report.json", "File too large"]);
    assert!(project.contents() == before);
    project.bind(&header);
    assert_eq!(project.bound().len(), 1000);
}

/// Sends a signal to a `bind` that is at work, and checks that nothing goes on to report its compiler's failure.
fn stopped_by(signal: i32) -> Project {
    let project = Project::with(&[HEADER, ("cc.sh", "touch started; sleep 2; exit 1"), ("tmp/keep", "")]);
    let mut bind = project.pontoon("bind shape.h --out out");
    bind.env("CC", "sh cc.sh").env("TMPDIR", project.path("tmp"));
    let mut running = bind.stderr(Stdio::piped()).spawn().unwrap();
    while !project.path("started").exists() && running.try_wait().unwrap().is_none() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    succeed(project.command("sh", "-c").arg(format!("kill -{signal} {}", running.id())));
    // This waits for every process that has the pipe.
    let ended = running.wait_with_output().unwrap();
    assert!(ended.status.signal() == Some(signal) && ended.stderr.is_empty(), "{ended:?}");
    project
}

#[test]
fn an_interrupted_command_leaves_no_scratch_files() {
    assert_eq!(stopped_by(libc::SIGTERM).path("tmp").read_dir().unwrap().count(), 1);
}

#[test]
fn killing_the_command_stops_its_work_and_the_next_run_succeeds() {
    let project = stopped_by(libc::SIGKILL);
    project.write("out/src/.pontoon-staged-123456", "what a later kill leaves");
    project.bind("shape.h");
    assert!(project.bound().len() == 1 && !project.path("out/src/.pontoon-staged-123456").exists());
}

#[test]
fn commands_at_once_leave_the_crate_of_one_of_them() {
    let project = Project::with(&[("a.h", "int only_a(void);"), ("b.h", "int only_b(void);")]);
    let start =
        |header| project.pontoon(&format!("bind {header} --out out")).stdout(Stdio::null()).spawn().unwrap();
    assert!(["a.h", "b.h", "a.h", "b.h"].map(start).iter_mut().all(|bind| bind.wait().unwrap().success()));
    let together = project.contents();
    project.bind(if project.bound()[0]["name"] == "only_a" { "a.h" } else { "b.h" });
    assert!(project.contents() == together);
}
