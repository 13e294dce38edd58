//! The programs that generating and building run.

use std::path::PathBuf;
use std::process::Command;

use pontoon_host::rustc;
use pontoon_shim::output;

use super::{Check, Finding};

const MINIMUM_RUST: &str = env!("CARGO_PKG_RUST_VERSION");

/// Compiles only if the C++ standard library's headers are installed, and new enough.
const CXX_PROBE: &str = "-std=gnu++17 -E -include string_view -o /dev/null -xc++ /dev/null";
const C_PROBE: &str = "-E -include stdio.h -o /dev/null -xc /dev/null";

pub fn checks() -> Vec<Check> {
    let libclang =
        pontoon_host::libclang::find().map(|it| format!("version {}, at {}", it.major, it.path.display()));
    let or = |finding: Finding, remedy: &str| finding.map_err(|why| format!("{why}\n{remedy}"));
    vec![
        Check::required("Rust", or(rust(), "Install Rust with rustup.")),
        Check::required("C compiler", or(compiler("CC", "cc", C_PROBE), "Install gcc or clang, or set CC.")),
        Check::required(
            "C++ compiler",
            or(compiler("CXX", "c++", CXX_PROBE), "Install g++ or clang, or set CXX."),
        ),
        Check::required("ar", or(described(&mut command("AR", "ar")), "Install binutils, or set AR.")),
        Check::required("libclang", libclang.map_err(|error| error.to_string())),
        Check::optional(
            "pkg-config",
            or(described(&mut Command::new("pkg-config")), "Only --pkg-config needs it."),
        ),
        Check::optional("pip", or(pip(), "Only `pontoon fetch` needs it, for wheels.")),
        Check::optional("cross-language LTO", cross_language_lto()),
    ]
}

/// The command in a variable such as `CXX="ccache g++"`, or else the usual one.
fn command(variable: &str, usual: &str) -> Command {
    let words = std::env::var(variable).ok().and_then(|value| shlex::split(&value)).unwrap_or_default();
    let mut command = Command::new(words.first().map_or(usual, String::as_str));
    command.args(words.iter().skip(1)).env("LC_ALL", "C");
    command
}

fn printed(command: &mut Command) -> Finding {
    output(command).map_err(|error| error.to_string())
}

/// The first line of a program's `--version`, and where the program is.
fn described(command: &mut Command) -> Finding {
    let version = printed(command.arg("--version"))?;
    let program = PathBuf::from(command.get_program());
    let path = std::env::var_os("PATH").unwrap_or_default();
    let on_path =
        std::env::split_paths(&path).map(|folder| folder.join(&program)).find(|file| file.is_file());
    Ok(format!("{}, at {}", version.lines().next().unwrap_or_default(), on_path.unwrap_or(program).display()))
}

fn compiler(variable: &str, usual: &str, probe: &str) -> Finding {
    let found = described(&mut command(variable, usual))?;
    printed(command(variable, usual).args(probe.split(' '))).map(|_| found)
}

fn rust() -> Finding {
    let found = described(&mut command("RUSTC", "rustc"))?;
    if numbers_after(&found, "rustc ") < numbers_after(MINIMUM_RUST, "") {
        return Err(format!("{found}, is older than Rust {MINIMUM_RUST}."));
    }
    Ok(found)
}

fn pip() -> Finding {
    let ask = |python| printed(Command::new(python).args(["-m", "pip", "--version"]));
    ask("python3").or_else(|why| ask("python").map_err(|_| why)).map(|text| text.trim().to_owned())
}

/// rustc can inline C++ only if clang writes bitcode of the same LLVM release.
fn cross_language_lto() -> Finding {
    let version = rustc::version(&mut command("RUSTC", "rustc")).map_err(|error| error.to_string())?;
    let llvm = version.llvm.ok_or("rustc names no LLVM version")?;
    let candidates =
        [command("CXX", "c++"), Command::new(format!("clang++-{llvm}")), Command::new("clang++")];
    let clangs: Vec<(u32, String)> = (candidates.into_iter())
        .filter_map(|mut candidate| {
            let about = printed(candidate.arg("--version")).ok()?;
            Some((
                *numbers_after(&about, "clang version ").first()?,
                candidate.get_program().display().to_string(),
            ))
        })
        .collect();
    let remedy = format!("Inlining C++ into Rust needs clang {llvm}.");
    match (clangs.iter().find(|(major, _)| *major == llvm), clangs.first()) {
        (Some((_, clang)), _) => Ok(format!("rustc and {clang} both use LLVM {llvm}")),
        (None, Some((major, clang))) => {
            Err(format!("rustc uses LLVM {llvm}, and {clang} LLVM {major}. {remedy}"))
        }
        (None, None) => Err(format!("rustc uses LLVM {llvm}, and there is no clang++. {remedy}")),
    }
}

/// The parts of the dotted version that follows `label`.
fn numbers_after(text: &str, label: &str) -> Vec<u32> {
    let version = text.split_once(label).map_or("", |(_, rest)| rest);
    let end = version.find(|letter: char| !letter.is_ascii_digit() && letter != '.').unwrap_or(version.len());
    version[..end].split('.').map_while(|part| part.parse().ok()).collect()
}
