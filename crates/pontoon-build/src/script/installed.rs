//! Handing a build script's work to an installed `pontoon`.
//!
//! Cargo does not optimise a build script, and `cargo install` does optimise the command. Only one that was made
//! from the same source takes the work, so the result is the same.

use std::ffi::OsString;
use std::process::{Command, ExitCode, Stdio};

use pontoon_gen::FINGERPRINT;
use pontoon_shim::progress::CARGO_PROCESS;

use super::Setting;

/// The hidden subcommand that does it.
pub const COMMAND: &str = "build-script";

/// The status for an error in the work. Any other failure is of a program that cannot take it.
const FAILED: u8 = 71;

/// `None` if no command on the `PATH` has taken the work.
pub(super) fn hand_over(settings: &[Setting]) -> Option<Result<(), String>> {
    let mut command = Command::new("pontoon");
    command.args([COMMAND, "--", FINGERPRINT]).stdout(Stdio::inherit());
    command.env(CARGO_PROCESS, std::os::unix::process::parent_id().to_string());
    let done = command
        .args(settings.iter().flat_map(|(key, value)| [key.as_ref(), value.as_os_str()]))
        .output()
        .ok()?;
    match done.status.code() {
        Some(0) => Some(Ok(())),
        Some(code) if code != i32::from(FAILED) => None,
        Some(_) => Some(Err(String::from_utf8_lossy(&done.stderr).trim_end().to_owned())),
        None => Some(Err(format!("the installed `pontoon` ended early ({})", done.status))),
    }
}

/// The command's side. `words` are the fingerprint, then the settings.
pub fn serve(words: Vec<OsString>) -> ExitCode {
    let mut words = words.into_iter();
    if words.next().is_none_or(|fingerprint| fingerprint != FINGERPRINT) {
        return ExitCode::FAILURE;
    }
    let settings = std::iter::from_fn(|| Some((words.next()?.into_string().ok()?, words.next()?)));
    match super::root(&settings.collect::<Vec<_>>()).and_then(super::build) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::from(FAILED)
        }
    }
}
