//! The rows that time a loop. Each program alternates with its C++ baseline, and prints every round.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use super::Options;
use super::builds::{with_opencv_crate, with_pontoon, with_tch};
use super::process::{build, folder, program};
use super::row::{Round, Row};
use crate::apt;
use crate::setup::package_root;
use crate::step::{Result, run, workspace};

/// What `benches/calls/build.rs` asks of the C++ compiler.
const ALIGNED: &str = "-Cllvm-args=-align-all-functions=6 -Cllvm-args=-align-loops=64";

const LTO: &str = "-Clinker-plugin-lto -Clinker=clang-22 -Clink-arg=-fuse-ld=lld";

/// Each program is started this often, since where its code lands in memory moves the result.
const STARTS: usize = 21;

fn rows(program: &mut Command, names: &[&str]) -> Result<Vec<Row>> {
    program.args(names).env("OMP_NUM_THREADS", "1").env("MKL_NUM_THREADS", "1").stderr(Stdio::inherit());
    let mut rounds = BTreeMap::<String, Vec<Round>>::new();
    for _ in 0..STARTS {
        let done = program.output().map_err(|error| format!("cannot run {program:?}: {error}"))?;
        if !done.status.success() {
            return Err(format!("{program:?} failed ({})", done.status).into());
        }
        for line in String::from_utf8(done.stdout)?.lines() {
            let [name, baseline, ours] = line.split(' ').collect::<Vec<_>>()[..] else {
                return Err(format!("{program:?} printed `{line}`").into());
            };
            rounds.entry(name.into()).or_default().push((baseline.parse()?, ours.parse()?));
        }
    }
    Ok(rounds.iter().map(|(name, rounds)| Row::new(name, rounds)).collect())
}

fn calls_with(features: &str, names: &[&str]) -> Result<Vec<Row>> {
    run(build("calls", &format!("--package pontoon-bench-calls {features}")).env("RUSTFLAGS", ALIGNED))?;
    rows(&mut Command::new(program("calls", "pontoon-bench-calls")), names)
}

pub fn calls(names: &[&str], _: &Options) -> Result<Vec<Row>> {
    calls_with("", names)
}

pub fn static_calls(names: &[&str], _: &Options) -> Result<Vec<Row>> {
    let names: Vec<&str> = names.iter().filter_map(|name| name.strip_suffix("_static")).collect();
    let mut rows = calls_with("--features static", &names)?;
    rows.iter_mut().for_each(|row| row.name += "_static");
    Ok(rows)
}

/// Compiles a file of `benches/tensors/cpp` into a library, as optimised as a release build.
fn baseline(compiler: &str, name: &str, libraries: &[&str]) -> Result<PathBuf> {
    let (torch, library) = (package_root("torch")?, folder(&format!("{name}.so")));
    let mut command = Command::new(compiler);
    command.args(["-O3", "-std=gnu++20", "-w", "-shared", "-fPIC", "-fvisibility-inlines-hidden"]);
    command.arg(workspace().join(format!("benches/tensors/cpp/{name}.cpp"))).arg("-o").arg(&library);
    for (flag, path) in [("-I", "include"), ("-I", "include/torch/csrc/api/include"), ("-L", "lib")] {
        command.arg(flag).arg(torch.join(path));
    }
    run(command.args(libraries))?;
    Ok(library)
}

pub fn float8(names: &[&str], _: &Options) -> Result<Vec<Row>> {
    apt::install(&["clang-22", "lld-22"])?;
    let mut build = build("lto", "--package pontoon-bench-tensors --no-default-features --bin float8");
    run(build.env("RUSTFLAGS", LTO).env("CXX", "clang++-22"))?;
    rows(
        Command::new(program("lto", "float8")).env("BASELINE", baseline("clang++-22", "float8", &[])?),
        names,
    )
}

pub fn tensors(names: &[&str], _: &Options) -> Result<Vec<Row>> {
    crate::setup::part_packages()?;
    run(&mut with_pontoon("first", "tensors")?)?;
    run(&mut with_tch("tensors")?)?;
    let (baseline, libraries) =
        (baseline("c++", "tensors", &["-ltorch_cpu", "-lc10"])?, package_root("torch")?.join("lib"));
    let measure = |target| {
        let mut command = Command::new(program(target, "tensors"));
        rows(command.env("BASELINE", &baseline).env("LD_LIBRARY_PATH", &libraries), names)
    };
    let mut rows = measure("first")?;
    rows.iter_mut().zip(measure("tch")?).for_each(|(row, tch)| row.tch = Some(tch.ratio));
    Ok(rows)
}

pub fn pixels(names: &[&str], _: &Options) -> Result<Vec<Row>> {
    with_opencv_crate("--lib")?;
    run(&mut build("first", "--package pontoon-bench-images --bin pixels"))?;
    rows(
        Command::new(program("first", "pixels")).env("BASELINE", program("opencv", "libpeer_opencv.so")),
        names,
    )
}
