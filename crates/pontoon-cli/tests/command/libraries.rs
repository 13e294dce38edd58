//! Generated crates that link to installed libraries.

use crate::project::{Project, succeed};

const TOLL_HEADER: &str = "extern int toll_rate;\nint toll_for(int axles);\nint toll_unbuilt(void);\n";
const TOLL_SOURCE: &str = "int toll_rate = 3;\nint toll_for(int axles) { return axles * toll_rate; }\n";

#[test]
fn a_library_in_its_own_folder_needs_no_search_path() {
    let project = Project::with(&[("toll.h", TOLL_HEADER), ("private/toll.c", TOLL_SOURCE)]);
    succeed(&mut project.command("cc", "-shared -fPIC private/toll.c -o private/libtoll.so"));
    project.bind("toll.h --link toll --safe toll_for -- -Lprivate");
    assert!(project.bound().iter().all(|entry| entry["name"] != "toll_unbuilt"));

    let main = r#"fn main() { unsafe { toll::toll_rate += 1 }; println!("{}", toll::toll_for(5)); }"#;
    assert_eq!(project.run_program("pay", &[("toll", project.path("out"))], main), "20\n");
}

#[test]
fn sqlite_binds_with_no_preset_and_answers_through_a_callback() {
    let project = Project::with(&[]);
    project.bind("sqlite3.h --link sqlite3");
    let main = include_str!("../programs/sqlite.rs");
    let printed = project.run_program("query", &[("sqlite3", project.path("out"))], main);
    assert_eq!(printed, "name=Pontoon\nmetres=40\nname=Ferry\nmetres=12\nno such table: absent\n");
}

#[test]
fn a_library_from_library_path_needs_no_variable_afterwards() {
    let project = Project::with(&[("toll.h", TOLL_HEADER), ("private/toll.c", TOLL_SOURCE)]);
    succeed(&mut project.command("cc", "-shared -fPIC private/toll.c -o private/libtoll.so"));
    let mut bind = project.pontoon("bind toll.h --link toll --safe * --out out");
    succeed(bind.env("LIBRARY_PATH", project.path("private")));
    let main = r#"fn main() { println!("{}", toll::toll_for(5)); }"#;
    assert_eq!(project.run_program("pay-by-variable", &[("toll", project.path("out"))], main), "15\n");
}

#[test]
fn a_call_reaches_the_default_version_or_the_pinned_one() {
    let source = |name: &str| {
        format!(
            "int {name}_1(void) {{ return 1; }}\nint {name}_2(void) {{ return 2; }}\n\
             __asm__(\".symver {name}_1,{name}@V1\");\n__asm__(\".symver {name}_2,{name}@@V2\");\n"
        )
    };
    let header = "int usual(void), pinned(void), inner(void);\n__asm__(\".symver pinned,pinned@V1\");\n\
                  static inline int both(void) { return 10 * usual() + pinned(); }\n";
    let project = Project::with(&[
        ("lib.h", header),
        ("outer.c", &(source("usual") + &source("pinned"))),
        ("inner.c", &source("inner")),
        (
            "versions.map",
            "V1 { global: usual; pinned; inner; local: *; };\nV2 { global: usual; pinned; inner; } V1;",
        ),
        (
            "linked.toml",
            "version = 1\nheaders = ['lib.h']\nsafe = ['*']\nlink = ['outer', 'inner']\nflags = ['-L.']\n",
        ),
    ]);
    let shared = "-shared -fPIC -Wl,--version-script=versions.map";
    succeed(&mut project.command("cc", &format!("{shared} inner.c -o libinner.so")));
    let loads_inner = "-L. -Wl,--no-as-needed -linner -Wl,-rpath,$ORIGIN";
    succeed(&mut project.command("cc", &format!("{shared} outer.c {loads_inner} -o libouter.so")));
    project.bind("--preset linked.toml");
    let main = r#"fn main() { print!("{:?}", [lib::usual(), lib::pinned(), lib::inner(), lib::both()]); }"#;
    assert_eq!(project.run_program("versioned", &[("lib", project.path("out"))], main), "[2, 1, 2, 21]");

    project.write("loaded.toml", "version = 1\nheaders = ['lib.h']\nsafe = ['*']\nflags = ['-L.']\nexclude = ['both']\n[load.outer]\nfiles = ['libouter.so']\n");
    project.bind("--preset loaded.toml");
    let main = r#"fn main() { print!("{:?}", [lib::usual(), lib::pinned()]); }"#;
    assert_eq!(project.run_program("versioned", &[("lib", project.path("out"))], main), "[2, 1]");
}
