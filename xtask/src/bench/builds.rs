//! The rows that time a generator or a whole build.

use std::process::Command;

use super::process::{bind, build, cost, folder, program, remove};
use super::{Options, Row};
use crate::setup::package_root;
use crate::step::{Result, cargo, run};

const PEERS: &str = "--manifest-path benches/peers/Cargo.toml";

/// They are a workspace apart, which the main one's checks do not reach.
pub fn check_peers() -> Result {
    cargo(&format!("fmt --check {PEERS} --package peer-bindgen --package peer-tch"))?;
    cargo(&format!("clippy {PEERS} --workspace --all-features --locked -- -D warnings"))
}

pub fn generate_cuda(_: &[&str], _: &Options) -> Result<Vec<Row>> {
    run(&mut build("bindgen", &format!("{PEERS} --package peer-bindgen")))?;
    let header = package_root("cuda")?.join("include/cuda.h");
    let mut bindgen = Command::new(program("bindgen", "peer-bindgen"));
    bindgen.arg(&header).arg(folder("bindgen/cuda.rs"));
    bindgen.env("LIBCLANG_PATH", pontoon_host::libclang::install()?.path);
    let round = |_| Ok((cost(&mut bindgen)?.seconds, cost(&mut bind(&header)?)?.seconds));
    Ok(vec![Row::new("generate_cuda", &(0..15).map(round).collect::<Result<Vec<_>>>()?)])
}

/// Builds one of `benches/tensors`, with a cache that holds nothing but what such builds have made.
pub fn with_pontoon(target: &str, program: &str) -> Result<Command> {
    let mut command = build(target, &format!("--package pontoon-bench-tensors --bin {program}"));
    command.env("PONTOON_CACHE", folder("cache")).env("LIBTORCH", package_root("torch")?);
    command.env("LIBCLANG_PATH", pontoon_host::libclang::install()?.path);
    Ok(command)
}

/// Builds its twin in `benches/peers/tch`.
pub fn with_tch(program: &str) -> Result<Command> {
    let mut command = build("tch", &format!("{PEERS} --package peer-tch --bin {program}"));
    command.env("LIBTORCH", package_root("torch")?);
    Ok(command)
}

pub fn torch(_: &[&str], options: &Options) -> Result<Vec<Row>> {
    const PROGRAM: &str = "ten_functions";
    crate::setup::part_packages()?;
    cargo("fetch --locked")?;
    cargo(&format!("fetch --locked {PEERS}"))?;
    let (mut cold, mut cached) = (Vec::new(), Vec::new());
    for _ in 0..options.rounds {
        ["tch", "cache", "first", "second"].into_iter().try_for_each(|name| remove(&folder(name)))?;
        let tch = cost(&mut with_tch(PROGRAM)?)?.seconds;
        cold.push((tch, cost(&mut with_pontoon("first", PROGRAM)?)?.seconds));
        cached.push((tch, cost(&mut with_pontoon("second", PROGRAM)?)?.seconds));
    }
    let size = |target| -> Result<u64> {
        run(Command::new("strip").arg(program(target, PROGRAM)).arg("-o").arg(folder("stripped")))?;
        Ok(folder("stripped").metadata()?.len())
    };
    let mut cold = Row::new("torch_cold_build", &cold);
    cold.program_bytes = Some([size("first")?, size("tch")?]);
    Ok(vec![cold, Row::new("torch_cached_build", &cached)])
}
