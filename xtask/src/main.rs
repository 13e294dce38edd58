//! `cargo xtask`: each command is a list of steps.

mod gpu;
mod matrix;
mod setup;
mod step;

use std::process::ExitCode;

use step::{Result, cargo, step};

const USAGE: &str = "\
Usage: cargo xtask COMMAND

  setup  Install libclang if none fits, and fetch the presets' pinned wheels
         --all  also those of the presets' optional parts
  matrix Test the CUDA and NCCL presets against other versions; a name picks one row
  demo   Set up, then run the demo
  test   Set up, then run rustfmt, clippy and every test
         --gpu  only the tests that need a GPU";

/// The Debian packages that the tests need.
const TEST_PACKAGES: &[&str] = &[
    "valgrind",
    "pkg-config",
    "clang-22",
    "libsqlite3-dev",
    "libtinyxml2-dev",
    "libyaml-cpp-dev",
    "libleveldb-dev",
];

fn setup() -> Result {
    step("libclang", setup::libclang)?;
    step("vendor packages", setup::vendor_packages)
}

fn setup_all() -> Result {
    setup()?;
    step("packages of optional parts", setup::part_packages)
}

fn demo() -> Result {
    setup()?;
    step("demo", || cargo("run --package pontoon-demo"))
}

fn test() -> Result {
    setup_all()?;
    step("Debian packages", || setup::debian_packages(TEST_PACKAGES))?;
    step("rustfmt", || cargo("fmt --all --check"))?;
    step("clippy", || cargo("clippy --workspace --all-targets --all-features -- -D warnings"))?;
    step("tests", || cargo("test --workspace --all-features --no-fail-fast"))?;
    step("the driver's symbols", gpu::driver_symbols)
}

fn main() -> ExitCode {
    let arguments: Vec<_> =
        std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let result = match arguments.join(" ").as_str() {
        "setup" => setup(),
        "setup --all" => setup_all(),
        "test --gpu" => setup_all().and_then(|()| step("GPU tests", gpu::tests)),
        "matrix" => matrix::run(None),
        row if row.starts_with("matrix ") => matrix::run(row.strip_prefix("matrix ")),
        "demo" => demo(),
        "test" => test(),
        "" | "help" | "--help" | "-h" => {
            println!("{USAGE}");
            Ok(())
        }
        other => Err(format!("unknown command `{other}`\n\n{USAGE}").into()),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
