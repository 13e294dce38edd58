//! `cargo xtask`: each command is a list of steps.

mod api;
mod apt;
mod bench;
mod fetch;
mod gpu;
mod matrix;
mod oldest;
mod python;
mod quick;
mod setup;
mod step;

use std::process::{Command, ExitCode};

use pontoon_host::rustc;
use step::{Result, cargo, cargo_with, step};

const USAGE: &str = "\
Usage: cargo xtask COMMAND

  setup  Fetch libclang if none fits, and the presets' pinned wheels
         --all  also those of the presets' optional parts, and the tests' Python
  matrix Test other versions, targets and the registry; a name picks one row
  bench  Measure calls and builds against their baselines; names pick rows
         --json      print the rows as JSON
         --rounds N  repeat the builds
         --installed let them hand their work to an optimised `pontoon`
         scaling     instead, bind ten times as much of each kind; names pick kinds
         searches    instead, bind three jobs by use
  api    Check that CHANGELOG.md lists each break of a released name or signature
         --record  then take the present ones as released
  golden Write the generator's reviewed output again, for `git diff`
  demo   Set up, then run the demo
  test   Set up, then run rustfmt, clippy and every test
         --quick  only rustfmt and the fast tests that need no vendor package
         --gpu    only the tests that need a GPU";

/// The Debian packages that the tests need.
const TEST_PACKAGES: &[&str] = &[
    "valgrind",
    "pkg-config",
    "clang-22",
    "lld-22",
    "libc++-22-dev",
    "libc++abi-22-dev",
    "g++-aarch64-linux-gnu",
    "qemu-user",
    "libsqlite3-dev",
    "libtinyxml2-dev",
    "libyaml-cpp-dev",
    "libleveldb-dev",
    "libpugixml-dev",
    "libz3-dev",
    "nlohmann-json3-dev",
    "libeigen3-dev",
    "libre2-dev",
    "libprotobuf-dev",
    "protobuf-compiler",
    "librocksdb-dev",
    "libfaiss-dev",
    "liblapack-dev",
    "libopencv-dev",
    "python3-opencv",
];

/// Runs test programs under valgrind. Rust's test harness keeps a block that is "possibly lost".
const VALGRIND: (&str, &str) = (
    "CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER",
    "valgrind -q --error-exitcode=1 --leak-check=full \
     --show-leak-kinds=definite,indirect --errors-for-leak-kinds=definite,indirect",
);

/// The tests that call generated bindings, less one: valgrind computes `long double` in 64 bits.
const CALLS: &str =
    "--package pontoon-fixtures --test corpus --test features -- --skip long_double_keeps_all_its_bits";

fn libclang() -> Result {
    step("libclang", || setup::libclang().map(|path| eprintln!("{}", path.display())))
}

fn setup() -> Result {
    libclang()?;
    step("vendor packages", setup::vendor_packages)
}

fn setup_all() -> Result {
    setup()?;
    step("packages of optional parts", setup::part_packages)?;
    step("the tests' Python", python::install)
}

fn demo() -> Result {
    setup()?;
    step("demo", || cargo("run --package pontoon-demo"))
}

fn golden() -> Result {
    libclang()?;
    cargo_with(
        &[("PONTOON_UPDATE_GOLDEN", "1")],
        "test --package pontoon-cli --no-default-features --test command -- golden",
    )
}

fn lto_test() -> Result {
    if rustc::version(&mut Command::new("rustc"))?.llvm != Some(22) {
        eprintln!("ignored: it needs a rustc of LLVM 22, like the tests' clang");
        return Ok(());
    }
    cargo("test --workspace --all-features --test command -- --ignored lto_inlines")
}

fn quick_test() -> Result {
    libclang()?;
    step("rustfmt", || cargo("fmt --all --check"))?;
    step("quick tests", quick::tests)
}

fn test() -> Result {
    step("Debian packages", || apt::install(TEST_PACKAGES))?;
    setup_all()?;
    step("rustfmt", || cargo("fmt --all --check"))?;
    step("ruff and mypy", python::check)?;
    step("clippy", || cargo("clippy --workspace --all-targets --all-features -- -D warnings"))?;
    step("rustfmt and clippy on the peers' benchmarks", bench::check_peers)?;
    step("tests", || cargo("test --workspace --all-features --no-fail-fast"))?;
    step("released names and signatures", || api::check(&[]))?;
    step("the oldest Rust", oldest::check)?;
    step("cross-language LTO", lto_test)?;
    step("the driver's symbols", gpu::driver_symbols)?;
    step("native memory under valgrind", || {
        cargo_with(&[VALGRIND], "test --package pontoon --all-features --lib --test memory")
    })?;
    step("bindings under valgrind", || cargo_with(&[VALGRIND], &format!("test {CALLS}")))?;
    step("every float as Float8_e5m2", || {
        cargo("test --package pontoon-torch --no-default-features --release --test float8_e5m2")
    })
}

fn main() -> ExitCode {
    let arguments: Vec<_> =
        std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let result = match arguments.join(" ").as_str() {
        "setup" => setup(),
        "setup --all" => setup_all(),
        "test --quick" => quick_test(),
        "test --gpu" => setup_all().and_then(|()| step("GPU tests", gpu::tests)),
        "matrix" => matrix::run_rows(None),
        row if row.starts_with("matrix ") => matrix::run_rows(row.strip_prefix("matrix ")),
        _ if arguments.first().is_some_and(|command| command == "bench") => bench::run(&arguments[1..]),
        "api" => setup_all().and_then(|()| api::check(&[])),
        "api --record" => setup_all().and_then(|()| api::check(&["--record"])),
        "golden" => golden(),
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
