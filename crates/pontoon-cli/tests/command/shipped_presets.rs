//! The CUDA, NCCL and libtorch presets as ordinary dependencies.

use crate::project::{Project, workspace};

#[test]
fn a_crate_with_no_build_script_runs_with_an_empty_environment() {
    let crates = [
        ("pontoon", "crates/pontoon"),
        ("pontoon-cuda", "presets/cuda"),
        ("pontoon-nccl", "presets/nccl"),
        ("pontoon-torch", "presets/torch"),
    ];
    let crates = crates.map(|(name, folder)| (name, workspace().join(folder)));
    let printed =
        Project::with(&[]).run_program("five-types", &crates, include_str!("../programs/five_types.rs"));
    assert_eq!(printed, "NCCL and the CUDA runtime are the versions of their headers\n");
}
