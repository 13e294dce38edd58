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

/// Builds `site/{folder}/lib{name}.so`, whose function `name` returns `value`.
fn library(project: &Project, folder: &str, name: &str, value: &str, flags: &str) {
    project.write(
        &format!("site/{folder}/{name}.c"),
        format!("int base(void); int {name}(void) {{ return {value}; }}"),
    );
    let files = format!("site/{folder}/{name}.c -L site/{folder} -o site/{folder}/lib{name}.so");
    succeed(&mut project.command("cc", &format!("-shared -fPIC {files} {flags}")));
}

/// Builds a program that prints the sum of what these libraries of `site/{folder}` return.
fn summing_program(project: &Project, name: &str, folder: &str, libraries: &[&str], flags: &str) {
    let each = |text: &str| libraries.iter().map(|it| text.replace('@', it)).collect::<String>();
    let (declarations, sum) = (each("int @(void);"), each("+ @()"));
    project.write(
        "sum.c",
        format!("#include <stdio.h>\n{declarations} int main() {{ printf(\"%d\", {sum}); }}"),
    );
    let folder = project.path("site").join(folder);
    let arguments =
        format!("sum.c -o {name} -L{0} -Wl,-rpath,{0} {1} {flags}", folder.display(), each(" -l@"));
    succeed(&mut project.command("cc", &arguments));
}

/// Builds such a program, bundles it into `dist`, and returns what the command prints.
fn bundle_sum(project: &Project, name: &str, folder: &str, libraries: &[&str], options: &str) -> String {
    summing_program(project, name, folder, libraries, "");
    succeed(&mut project.pontoon(&format!("bundle {name} --out dist {options}")))
}

/// What each program of `dist` prints while the original libraries are away.
fn answers<const N: usize>(project: &Project, programs: [&str; N]) -> [String; N] {
    fs::rename(project.path("site"), project.path("away")).unwrap();
    let answers = programs.map(|name| succeed(Command::new(project.path("dist").join(name)).env_clear()));
    fs::rename(project.path("away"), project.path("site")).unwrap();
    answers
}

/// The entries of `dist/lib`.
fn in_lib(project: &Project) -> Vec<String> {
    let entries = fs::read_dir(project.path("dist/lib")).unwrap();
    let mut names: Vec<_> = entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn ones_tens_and_hundreds() -> Project {
    let project = Project::with(&[]);
    for (name, value) in [("one", "1"), ("ten", "10"), ("hundred", "100")] {
        library(&project, "v1", name, value, "");
    }
    project
}

#[test]
fn programs_share_a_folder_and_a_library_goes_with_the_last_that_needs_it() {
    let project = ones_tens_and_hundreds();
    bundle_sum(&project, "server", "v1", &["one", "ten"], "");
    bundle_sum(&project, "client", "v1", &["ten", "hundred"], "");
    assert_eq!(in_lib(&project), ["libhundred.so", "libone.so", "libten.so"]);
    assert_eq!(answers(&project, ["server", "client"]), ["11", "110"]);

    bundle_sum(&project, "server", "v1", &["hundred"], "");
    assert_eq!(in_lib(&project), ["libhundred.so", "libten.so"]);
    assert_eq!(answers(&project, ["server", "client"]), ["100", "110"]);

    fs::remove_file(project.path("dist/client")).unwrap();
    bundle_sum(&project, "server", "v1", &["hundred"], "");
    assert_eq!(in_lib(&project), ["libhundred.so"]);
}

#[test]
fn each_program_keeps_its_own_library_of_a_name_until_they_agree() {
    let project = Project::with(&[]);
    for (folder, value) in [("v1", "1"), ("v2", "2")] {
        library(&project, folder, "base", value, "");
        // From a folder inside `dist/lib`, the first of these paths leads to `dist/lib`.
        library(&project, folder, "ten", "10 * base()", "-lbase -Wl,-rpath,$ORIGIN/..:$ORIGIN");
    }
    bundle_sum(&project, "server", "v1", &["ten"], "");
    let said = bundle_sum(&project, "cli:$LIB", "v2", &["ten"], "");
    assert_mentions(&said, &["server does not use the same libbase.so", "dist/lib/for-cli"]);
    assert_eq!(answers(&project, ["server", "cli:$LIB"]), ["10", "20"]);

    bundle_sum(&project, "server", "v2", &["ten"], "");
    assert_eq!(answers(&project, ["server", "cli:$LIB"]), ["20", "20"]);
    bundle_sum(&project, "cli:$LIB", "v2", &["ten"], "");
    assert_eq!(in_lib(&project), ["libbase.so", "libten.so"]);
    assert_eq!(answers(&project, ["server", "cli:$LIB"]), ["20", "20"]);
}

#[test]
fn a_library_that_one_program_leaves_to_the_machine_is_not_taken_from_another() {
    let mut bundles = [("server", "--without libone"), ("client", "")];
    for _order in 0..2 {
        let project = ones_tens_and_hundreds();
        library(&project, "machine", "one", "7", "");
        for (name, options) in bundles {
            bundle_sum(&project, name, "v1", &["one"], options);
        }
        let mut server = Command::new(project.path("dist/server"));
        assert_eq!(succeed(server.env("LD_LIBRARY_PATH", project.path("site/machine"))), "7");
        assert_eq!(answers(&project, ["client"]), ["1"]);
        bundles.reverse();
    }
}

#[test]
fn a_folder_whose_list_is_as_released_keeps_its_program() {
    let project = ones_tens_and_hundreds();
    bundle_sum(&project, "server", "v1", &["one", "ten"], "");
    project.write("dist/.pontoon-files", "lib/libone.so\nlib/libten.so\nserver\n");
    bundle_sum(&project, "client", "v1", &["ten", "hundred"], "");
    assert_eq!(answers(&project, ["server", "client"]), ["11", "110"]);
    bundle_sum(&project, "server", "v1", &["ten"], "");
    assert_eq!(in_lib(&project), ["libhundred.so", "libten.so"]);
}

#[test]
fn a_second_bundle_that_is_refused_changes_nothing() {
    let project = ones_tens_and_hundreds();
    bundle_sum(&project, "server", "v1", &["one"], "");
    summing_program(&project, "client", "v1", &["ten"], "");
    fs::copy(project.path("client"), project.path("two\nlines")).unwrap();
    project.write("dist/lib/libten.so", "mine");
    let before = project.contents();
    for (program, cause) in [("client", "will not replace"), ("two\nlines", "line break")] {
        let (status, message) = outcome(project.pontoon("bundle --out dist").arg(program));
        assert_eq!(status, Some(1), "{message}");
        assert_mentions(&message, &[cause]);
        assert!(project.contents() == before);
    }
}

#[test]
fn symbol_versions_follow_a_library_that_is_named_by_its_path() {
    // Rust brings an lld, and this is the folder in which cc finds it.
    let libraries = succeed(Command::new("rustc").args(["--print", "target-libdir"]));
    let lld = format!("-fuse-ld=lld -B{}/../bin/gcc-ld", libraries.trim());
    for linker in ["-fuse-ld=bfd", &lld] {
        let project = Project::with(&[("versions", "SUM_1 { global: *; };")]);
        let path = |name| project.path(&format!("site/v1/lib{name}.so")).display().to_string();
        let flags = |name| format!("{linker} -Wl,--version-script=versions,-soname,{}", path(name));
        library(&project, "v1", "base", "4", &flags("base"));
        library(&project, "v1", "ten", "10 * base()", &format!("-lbase {}", flags("ten")));
        summing_program(&project, "pay", "v1", &["ten", "base"], linker);
        let needs = succeed(&mut project.command("readelf", "--version-info --wide pay"));
        assert_mentions(&needs, &[&format!("File: {}", path("ten")), "SUM_1"]);

        // The second program shares `libten.so`, whose copy is not the same as its original.
        succeed(&mut project.pontoon("bundle pay --out dist"));
        bundle_sum(&project, "client", "v1", &["ten"], "");
        assert_eq!(in_lib(&project), ["libbase.so", "libten.so"]);
        assert_eq!(answers(&project, ["client"]), ["40"], "{linker}");
        assert_eq!(run_elsewhere(&project, "pay"), "44", "{linker}");
    }
}
