//! Docs as docs.rs builds them: with no headers, no libclang and no network.

use std::fs;
use std::process::Command;

use crate::project::{Project, shared_target, succeed, workspace};

fn without_anything(project: &Project, mut cargo: Command) -> Command {
    cargo.env("DOCS_RS", "1").env("LIBCLANG_PATH", project.path("absent"));
    cargo.envs(
        ["PONTOON_CACHE", "CUDA_HOME", "NCCL_HOME", "LIBTORCH", "OPENCV_HOME"]
            .map(|it| (it, project.path("absent"))),
    );
    cargo
}

#[track_caller]
fn assert_shows(page: &str, parts: &[&str]) {
    let text = fs::read_to_string(shared_target().join("doc").join(page)).unwrap();
    parts.iter().for_each(|part| assert!(text.contains(part), "`{part}` is not in {page}"));
}

#[test]
fn a_written_crate_shows_all_its_bindings() {
    let header = "#define TIDE_VERSION \"1.2\"\n/// Metres above the datum.\ndouble height(int hour);\n";
    let project = Project::with(&[("tide.h", header)]);
    project.bind("tide.h --name documented-tide");
    fs::remove_file(project.path("tide.h")).unwrap();
    succeed(&mut without_anything(&project, project.cargo("doc --no-deps", "out")));
    assert_shows("documented_tide/fn.height.html", &["Metres above the datum"]);
    assert_shows("documented_tide/constant.TIDE_VERSION.html", &["CStr"]);
}

#[test]
fn each_preset_shows_what_is_written_by_hand() {
    let project = Project::with(&[]);
    let mut cargo =
        project.command(env!("CARGO"), "doc --quiet --no-deps --offline --all-features --manifest-path");
    cargo.arg(workspace().join("Cargo.toml")).env("CARGO_TARGET_DIR", shared_target());
    cargo.args(["cuda", "nccl", "opencv", "torch"].map(|name| format!("--package=pontoon-{name}")));
    succeed(&mut without_anything(&project, cargo));
    assert_shows("pontoon_cuda/struct.Stream.html", &["method.launch", "method.capture"]);
    assert_shows("pontoon_nccl/struct.Queue.html", &["method.all_reduce", "method.all_to_all"]);
    assert_shows("pontoon_opencv/cv/struct.Mat.html", &["method.set_at"]);
    assert_shows("pontoon_torch/at/struct.Tensor.html", &["method.to_vec"]);
    assert_shows("pontoon_torch/model/trait.Module.html", &["method.load_state_dict"]);
}
