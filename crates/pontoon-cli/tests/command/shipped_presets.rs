//! The CUDA, NCCL and libtorch presets as ordinary dependencies.

use crate::platform;
use crate::project::{Project, built, succeed, workspace};

#[test]
fn a_crate_with_no_build_script_runs_with_an_empty_environment() {
    let crates = [
        ("pontoon", "crates/pontoon"),
        ("pontoon-cuda", "presets/cuda"),
        ("pontoon-nccl", "presets/nccl"),
        ("pontoon-torch", "presets/torch"),
    ];
    let crates = crates.map(|(name, folder)| (name, workspace().join(folder)));
    let printed = Project::with(&[]).run_program_with(
        "five-types",
        &crates,
        ", default-features = false",
        include_str!("../programs/five_types.rs"),
    );
    assert_eq!(printed, "NCCL and the CUDA runtime are the versions of their headers\n");
}

#[test]
#[ignore = "generating libtorch again takes minutes: `cargo xtask matrix torch-outside` and `torch-aarch64` run it"]
fn so_does_one_with_tensors_and_its_bundle() {
    let (project, crates) = (Project::with(&[]), [("pontoon-torch", workspace().join("presets/torch"))]);
    let printed = project.run_program("tensors", &crates, include_str!("../programs/tensors.rs"));
    assert_eq!(printed, "12, with the CUDA back end\n");

    let program = built("tensors");
    succeed(project.command(env!("CARGO_BIN_EXE_pontoon"), "bundle --out dist").arg(program));
    let bundled = succeed(platform::program(project.path("dist/tensors")).arg(project.path("dist")));
    assert_eq!(bundled, printed);
}
