//! The rows that time a generator or a whole build.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use super::Options;
use super::process::{Cost, bind, build, cost, folder, program, remove};
use super::project::Project;
use super::row::{Round, Row};
use crate::apt;
use crate::setup::package_root;
use crate::step::{Result, cargo, cargo_command, run, workspace};

const PEERS: &str = "--manifest-path benches/peers/Cargo.toml";

/// They are a workspace apart, which the main one's checks do not reach.
pub fn check_peers() -> Result {
    cargo(&format!("fmt --check {PEERS} --package peer-bindgen --package peer-opencv --package peer-tch"))?;
    run(with_clang(&mut cargo_command(&format!(
        "clippy {PEERS} --workspace --all-features --locked -- -D warnings"
    )))?)
}

/// The `opencv` crate runs clang as well as libclang.
fn with_clang(command: &mut Command) -> Result<&mut Command> {
    apt::install(&["clang-22", "libopencv-dev", "pkg-config"])?;
    Ok(command.env("CLANG_PATH", "/usr/bin/clang-22").env("LIBCLANG_PATH", crate::setup::libclang()?))
}

pub fn generate_cuda(_: &[&str], _: &Options) -> Result<Vec<Row>> {
    run(&mut build("bindgen", &format!("{PEERS} --package peer-bindgen")))?;
    let header = package_root("cuda")?.join("include/cuda.h");
    let mut bindgen = Command::new(program("bindgen", "peer-bindgen"));
    bindgen.arg(&header).arg(folder("bindgen/cuda.rs"));
    bindgen.env("LIBCLANG_PATH", crate::setup::libclang()?);
    let round = |_| Ok((cost(&mut bindgen)?.seconds, cost(&mut bind(&header)?)?.seconds));
    Ok(vec![Row::new("generate_cuda", &(0..15).map(round).collect::<Result<Vec<_>>>()?)])
}

/// Builds one of `benches/tensors`, with a cache that holds nothing but what such builds have made.
pub fn with_pontoon(target: &str, program: &str) -> Result<Command> {
    let mut command = build(target, &format!("--package pontoon-bench-tensors --bin {program}"));
    command.env("PONTOON_CACHE", folder("cache")).env("LIBTORCH", package_root("torch")?);
    command.env("LIBCLANG_PATH", crate::setup::libclang()?);
    Ok(command)
}

/// Builds its twin in `benches/peers/tch`.
pub fn with_tch(program: &str) -> Result<Command> {
    let mut command = build("tch", &format!("{PEERS} --package peer-tch --bin {program}"));
    command.env("LIBTORCH", package_root("torch")?);
    Ok(command)
}

/// Builds `benches/peers/opencv`.
pub fn with_opencv_crate(targets: &str) -> Result<Cost> {
    cost(with_clang(&mut build("opencv", &format!("{PEERS} --package peer-opencv {targets}")))?)
}

/// The rows of builds, each with its rounds.
#[derive(Default)]
struct Rounds(BTreeMap<&'static str, Vec<Round>>);

impl Rounds {
    fn add(&mut self, name: &'static str, theirs: f64, ours: f64) {
        self.0.entry(name).or_default().push((theirs, ours));
    }

    fn rows(self, options: &Options) -> Vec<Row> {
        let row = |(name, rounds): (&str, Vec<Round>)| Row::new(name, &rounds).built(options.is_installed);
        self.0.into_iter().map(row).collect()
    }
}

/// What a build costs after a file was saved.
fn after_saving(file: &Path, build: impl FnOnce() -> Result<Cost>) -> Result<f64> {
    std::fs::write(file, std::fs::read(file)?)?;
    Ok(build()?.seconds)
}

pub fn torch(names: &[&str], options: &Options) -> Result<Vec<Row>> {
    const PROGRAM: &str = "ten_functions";
    crate::setup::part_packages()?;
    cargo(&format!("fetch --locked {PEERS}"))?;
    let project = |name| {
        Project::new(
            name,
            "torch",
            &[("src/main.rs", "benches/tensors/src/bin/ten_functions.rs")],
            "",
            options,
        )
    };
    let (mut rounds, mut sizes) = (Rounds::default(), None);
    for _ in 0..options.rounds {
        remove(&folder("tch"))?;
        let tch = cost(&mut with_tch(PROGRAM)?)?;
        if names != ["torch_used_build"] {
            let (first, second) = (project("first")?, project("second")?);
            let cold = first.build_cold("cache")?;
            rounds.add("torch_cold_build", tch.seconds, cold.seconds);
            rounds.add("torch_cold_wall", tch.wall_seconds, cold.wall_seconds);
            rounds.add("torch_cached_build", tch.seconds, second.build("cache")?.seconds);
            let theirs = workspace().join("benches/peers/tch/src/bin/ten_functions.rs");
            let theirs = after_saving(&theirs, || cost(&mut with_tch(PROGRAM)?))?;
            rounds.add("torch_rebuild", theirs, after_saving(&first.main(), || first.build("cache"))?);
            first.agree_with(
                Command::new(program("tch", PROGRAM))
                    .env("LD_LIBRARY_PATH", package_root("torch")?.join("lib")),
            )?;
            sizes = Some([stripped_size(&first.program())?, stripped_size(&program("tch", PROGRAM))?]);
        }
        if names.contains(&"torch_used_build") {
            let files = [
                ("src/main.rs", "examples/torch/src/bin/digits.rs"),
                ("src/lib.rs", "examples/torch/src/lib.rs"),
            ];
            let more = "indicatif = { version = '0.18', default-features = false }";
            let digits = Project::new("pontoon-torch-examples", "torch", &files, more, options)?;
            digits.trim()?;
            rounds.add("torch_used_build", tch.seconds, digits.build_cold("used-cache")?.seconds);
        }
    }
    let mut rows = rounds.rows(options);
    rows.iter_mut().filter(|row| row.name == "torch_cold_build").for_each(|row| row.program_bytes = sizes);
    Ok(rows)
}

fn stripped_size(program: &Path) -> Result<u64> {
    run(Command::new("strip").arg(program).arg("-o").arg(folder("stripped")))?;
    Ok(folder("stripped").metadata()?.len())
}

pub fn opencv(names: &[&str], options: &Options) -> Result<Vec<Row>> {
    cargo(&format!("fetch --locked {PEERS}"))?;
    let mut rounds = Rounds::default();
    for _ in 0..options.rounds {
        remove(&folder("opencv"))?;
        let theirs = with_opencv_crate("--bins")?.seconds;
        for name in ["opencv_cold_build", "opencv_used_build"].into_iter().filter(|name| names.contains(name))
        {
            let job = Project::new(
                name,
                "opencv",
                &[("src/main.rs", "benches/images/src/bin/job.rs")],
                "",
                options,
            )?;
            if name == "opencv_used_build" {
                job.trim()?;
            }
            rounds.add(name, theirs, job.build_cold(name)?.seconds);
            job.agree_with(&mut Command::new(program("opencv", "peer-opencv")))?;
        }
    }
    Ok(rounds.rows(options))
}
