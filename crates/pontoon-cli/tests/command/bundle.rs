//! `pontoon bundle`: the folder runs when all that it was made from is gone.

use std::fs;
use std::process::Command;

use crate::project::{Project, assert_mentions, json, outcome, shared_target, succeed};

/// Laid out as wheels are: `toll` finds `rate` by a relative path, and opens `night` by itself.
fn vendor() -> Project {
    let project = Project::with(&[
        ("toll.h", "int toll_for(int axles);\n"),
        ("rate.c", "int rate(void) { return 3; }\n"),
        ("night.c", "int rate(void);\nint night(void) { return 100 * rate(); }\n"),
        (
            "toll.c",
            "#include <dlfcn.h>\nint rate(void);\nint toll_for(int axles) {\n\
             int (*night)(void) = dlsym(dlopen(\"libnight.so.2\", RTLD_NOW), \"night\");\n\
             return axles * rate() + night(); }\n",
        ),
        ("versions", "TOLL_1 { global: *; };"),
        (
            "main.c",
            "#include <stdio.h>\nint toll_for(int);\nint main(void) { printf(\"%d\\n\", toll_for(5)); }\n",
        ),
        ("site/rate/lib/unused.so", ""),
        ("site/toll/lib/README", ""),
    ]);
    let needs_rate =
        "site/rate/lib/librate.so.1 -Wl,--enable-new-dtags,-rpath,$ORIGIN/../../rate/lib:$ORIGIN";
    for arguments in [
        "rate.c -Wl,-soname,librate.so.1 -o site/rate/lib/librate.so.1".to_owned(),
        format!("night.c {} -o site/toll/lib/libnight.so.2", needs_rate.trim_end_matches(":$ORIGIN")),
        format!("toll.c {needs_rate} -Wl,--version-script=versions -o site/toll/lib/libtoll.so"),
    ] {
        succeed(&mut project.command("cc", &format!("-shared -fPIC {arguments}")));
    }
    project
}

/// What the bundled program prints once the bundle has moved and the libraries' folder is gone.
fn run_elsewhere(project: &Project, program: &str) -> String {
    fs::remove_dir_all(project.path("site")).unwrap();
    fs::rename(project.path("dist"), project.path("far away é")).unwrap();
    succeed(Command::new(project.path("far away é").join(program)).env_clear().current_dir("/"))
}

fn link_main(project: &Project, flags: &str) {
    succeed(
        project
            .command("cc", &format!("main.c {flags} -o pay"))
            .arg(project.path("site/toll/lib/libtoll.so")),
    );
}

#[test]
fn a_rust_program_takes_what_it_links_and_what_it_loads_at_first_use() {
    let project = vendor();
    project.write("fee.h", "int fee(void);\nint lane(void);\n");
    project.write("fee.c", "int fee(void) { return 9; }\n");
    project.write("site/fee/README", "");
    for file in ["libfee.so.1", "libfee-data.so", "liblane.so.1"] {
        succeed(&mut project.command("cc", &format!("-shared -fPIC fee.c -o site/fee/{file}")));
    }
    let preset = "version = 1\nheaders = ['toll.h', 'fee.h']\nlink = ['toll']\nsafe = ['*']\n\
                  flags = ['-Lsite/toll/lib', '-Lsite/fee']\n\
                  [load.fee]\nfiles = ['libfee.so.1']\nfunctions = ['fee']\ncompanions = ['libfee-']\n\
                  [load.lane]\nfiles = ['liblane.so.1']\nfunctions = ['lane']\nsystem = true\n";
    project.write("pontoon.toml", preset);
    project.bind("--preset pontoon.toml");
    let main = r#"fn main() { println!("{} {} {}", toll::toll_for(5), toll::fee(), toll::load().is_ok()); }"#;
    assert_eq!(project.run_program("bundled", &[("toll", project.path("out"))], main), "315 9 false\n");

    let made = json(project.pontoon("bundle --out dist").arg(shared_target().join("debug/bundled")));
    let names: Vec<_> = made["libraries"].as_array().unwrap().iter().map(|it| &it["name"]).collect();
    assert_eq!(
        names,
        ["libfee-data.so", "libfee.so.1", "libgcc_s.so.1", "libnight.so.2", "librate.so.1", "libtoll.so"]
    );
    assert_eq!(made["expected"], serde_json::json!(["liblane.so.1"]));
    // The bundle's copy wins over one that is where the program was built.
    succeed(&mut project.command("cc", "-shared -Drate=fee rate.c -o site/fee/libfee.so.1"));
    assert_eq!(succeed(&mut Command::new(project.path("dist/bundled"))), "315 9 false\n");
    assert_eq!(run_elsewhere(&project, "bundled"), "315 9 false\n");
}

#[test]
fn programs_at_fixed_and_free_addresses_run_and_untouched_libraries_are_identical() {
    for flags in ["-no-pie", "-pie -fPIE -Wl,-z,now -s"] {
        let project = vendor();
        link_main(&project, flags);
        succeed(&mut project.pontoon("bundle pay --out dist"));
        let bytes = |name| fs::read(project.path(name)).unwrap();
        assert!(bytes("dist/lib/libtoll.so") == bytes("site/toll/lib/libtoll.so"));
        assert_eq!(run_elsewhere(&project, "pay"), "315\n", "{flags}");
    }
}

#[test]
fn bundling_again_keeps_the_users_files_and_drops_what_is_left_out() {
    let project = vendor();
    link_main(&project, "");
    succeed(&mut project.pontoon("bundle pay --out dist"));
    project.write("dist/model.bin", "mine");
    assert_mentions(
        &succeed(&mut project.pontoon("bundle pay --out dist --without librate")),
        &[", librate.so.1."],
    );
    assert!(!project.path("dist/lib/librate.so.1").exists() && project.read("dist/model.bin") == "mine");

    let (status, message) = outcome(&mut project.pontoon("bundle pay --out ."));
    assert_eq!(status, Some(1));
    assert_mentions(&message, &["pay", "will not replace"]);
}

#[test]
fn a_library_that_is_not_found_is_refused_until_it_is_named() {
    let project = vendor();
    link_main(&project, "");
    fs::rename(project.path("site/rate/lib/librate.so.1"), project.path("site/librate.so.1")).unwrap();
    let (status, message) = outcome(&mut project.pontoon("bundle pay --out dist"));
    assert_eq!((status, project.path("dist").exists()), (Some(1), false));
    assert_mentions(&message, &["cannot find librate.so.1", "libtoll.so needs", "--with"]);

    succeed(&mut project.pontoon("bundle pay --out dist --with site/librate.so.1"));
    assert_eq!(run_elsewhere(&project, "pay"), "315\n");
}

#[test]
fn what_is_not_a_whole_program_is_refused() {
    let project = vendor();
    link_main(&project, "");
    project.write("cut", &fs::read(project.path("pay")).unwrap()[..2000]);
    for (file, cause) in
        [("main.c", "not a program"), ("site", "not a program"), ("cut", "cut short"), ("no", "No such")]
    {
        let (status, message) = outcome(&mut project.pontoon(&format!("bundle {file} --out dist")));
        assert_eq!(status, Some(1), "{message}");
        assert_mentions(&message, &[file, cause]);
    }
}
