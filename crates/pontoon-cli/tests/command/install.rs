//! The command and its crates, away from the checkout.

use std::fs;
use std::process::Command;

use crate::project::{Project, assert_mentions, shared_target, succeed, workspace};

const HEADERS: [(&str, &str); 2] = [
    ("left.hpp", "inline int twice(int value) { return 2 * value; }\n"),
    ("right.hpp", "#include <stdexcept>\ninline int fail(int) { throw std::range_error(\"far\"); }\n"),
];

/// The two errors have to be of one type.
const MAIN: &str = r#"fn main() {
    println!("{}", left::twice(4).and_then(right::fail).unwrap_err());
}"#;

fn run_both(project: &Project, name: &str, folder: &str) {
    let crates = ["left", "right"].map(|name| (name, project.path(folder).join(name)));
    assert_eq!(project.run_program(name, &crates, MAIN), "std::range_error: far\n");
}

#[test]
fn two_crates_share_a_runtime_that_moves_with_the_project() {
    let project = Project::with(&HEADERS);
    let bind = |name: &str| {
        succeed(
            &mut project
                .pontoon(&format!("bind {name}.hpp --safe * --runtime here/pontoon --out here/{name}")),
        )
    };
    bind("left");
    project.write("here/pontoon/crates/pontoon/src/lib.rs", "damage, which the next command mends");
    bind("right");
    fs::rename(project.path("here"), project.path("there")).unwrap();
    run_both(&project, "moved-runtime", "there");
}

#[test]
fn the_runtime_can_come_from_git() {
    let project = Project::with(&[("shape.h", "int area(int side);\n")]);
    project.bind("shape.h --runtime file:///srv/pontoon");
    assert_mentions(&project.read("out/Cargo.toml"), &["pontoon = { git = \"file:///srv/pontoon\", version"]);
}

/// A project with a clone of the last commit in `checkout`.
fn with_checkout() -> Project {
    let project = Project::with(&HEADERS);
    succeed(project.command("git", "clone --quiet").arg(workspace()).arg("checkout"));
    project
}

fn cargo(project: &Project, arguments: &str) -> Command {
    let mut cargo = project.command(env!("CARGO"), arguments);
    cargo.env("CARGO_TARGET_DIR", shared_target().with_file_name("installs"));
    cargo.envs([("CARGO_PROFILE_DEV_DEBUG", "false"), ("CARGO_INCREMENTAL", "0")]);
    cargo
}

fn use_installed(project: &Project, name: &str) {
    fs::remove_dir_all(project.path("checkout")).unwrap();
    let pontoon = |arguments: &str| {
        let mut command = project.command(project.path("root/bin/pontoon").to_str().unwrap(), arguments);
        succeed(command.env("XDG_DATA_HOME", project.path("data")))
    };
    assert_mentions(&pontoon("doctor"), &["nccl", "data/pontoon/"]);
    pontoon("bind left.hpp --safe * --out crates/left");
    pontoon("bind right.hpp --safe * --out crates/right");
    assert_mentions(&project.read("crates/left/Cargo.toml"), &["data/pontoon/"]);
    run_both(project, name, "crates");

    project.write(
        "wait.h",
        "#include <cuda_runtime_api.h>\nstatic inline int is_ok(cudaError_t e) { return !e; }\n",
    );
    project.write(
        "pontoon.toml",
        "version = 1\nheaders = ['wait.h']\ninherits = ['pontoon-cuda']\nsafe = ['*']\n",
    );
    pontoon("bind --preset pontoon.toml --out crates/wait");
    let main = r#"fn main() { println!("{}", wait::is_ok(wait::pontoon_cuda::sys::cudaSuccess)); }"#;
    assert_eq!(project.run_program(name, &[("wait", project.path("crates/wait"))], main), "1\n");
}

#[test]
#[ignore = "builds the command and the generator again, which takes minutes"]
fn installed_from_git() {
    let project = with_checkout();
    let url = format!("file://{}", project.path("checkout").display());
    succeed(&mut cargo(&project, &format!("install --debug --locked --root root --git {url} pontoon-cli")));
    use_installed(&project, "from-git");
}

#[test]
#[ignore = "builds the command and the generator again, which takes minutes"]
fn installed_from_packages() {
    let project = with_checkout();
    let crates = ["pontoon-host", "pontoon-shim", "pontoon-gen", "pontoon-build", "pontoon-cli"];
    let packages = crates.map(|name| format!("--package {name}")).join(" ");
    succeed(&mut cargo(
        &project,
        &format!("package --no-verify --manifest-path checkout/Cargo.toml {packages}"),
    ));

    let mut install = cargo(&project, "install --debug --root root");
    for name in crates {
        let release = format!("{name}-{}", env!("CARGO_PKG_VERSION"));
        let package = shared_target().with_file_name("installs").join(format!("package/{release}.crate"));
        succeed(project.command("tar", "-xf").arg(package));
        let folder = project.path(&release);
        match name {
            "pontoon-cli" => install.arg("--path").arg(folder),
            _ => install.arg("--config").arg(format!("patch.crates-io.{name}.path={folder:?}")),
        };
    }
    succeed(&mut install);
    for name in crates {
        fs::remove_dir_all(project.path(&format!("{name}-{}", env!("CARGO_PKG_VERSION")))).unwrap();
    }
    use_installed(&project, "from-packages");
}

#[test]
#[ignore = "builds the generator again, which takes minutes"]
fn presets_as_git_dependencies() {
    let project = with_checkout();
    let source = format!("{{ git = \"file://{}\" }}", project.path("checkout").display());
    let manifest = format!(
        "[package]\nname = 'app'\nedition = '2024'\n[dependencies]\npontoon-cuda = {source}\npontoon-nccl = {source}\n"
    );
    project.write("app/Cargo.toml", manifest);
    let main = r#"fn main() {
        let mut version = 0;
        unsafe { pontoon_nccl::sys::ncclGetVersion(&mut version) };
        let _: pontoon_cuda::sys::cudaStream_t = std::ptr::null_mut();
        print!("{}", version == pontoon_nccl::sys::NCCL_VERSION_CODE);
    }"#;
    project.write("app/src/main.rs", main);
    assert_eq!(succeed(&mut cargo(&project, "run --quiet --manifest-path app/Cargo.toml")), "true");
}

#[test]
#[cfg(feature = "conda-forge")]
#[ignore = "downloads libclang: `cargo xtask matrix registry` runs it"]
fn conda_forges_libclang_needs_no_other_program_to_fetch_and_reads_the_systems_headers() {
    let project = Project::with(&HEADERS);
    let prefix = pontoon_host::libclang::conda_prefix(&project.path("cache"));
    // `fetch libclang` would be content with the system's.
    project.write("pontoon.toml", format!("version = 1\npackages.libclang.conda = {:?}\n", prefix.specs()));
    let pontoon = |arguments| {
        let mut command = project.pontoon(arguments);
        command.env("PONTOON_CACHE", project.path("cache")).env_remove("LIBCLANG_PATH");
        command
    };
    succeed(pontoon("fetch --preset pontoon.toml").env("PATH", ""));
    assert_mentions(&succeed(&mut pontoon("fetch libclang")), &[prefix.path().to_str().unwrap()]);
    succeed(&mut pontoon("bind left.hpp --safe * --out left"));
    succeed(&mut pontoon("bind right.hpp --safe * --out right"));
    run_both(&project, "with-fetched-libclang", "");
}
