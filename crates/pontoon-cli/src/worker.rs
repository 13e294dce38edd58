//! Generating in a second process, so that when libclang takes it down this one can say so.

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::{Result, bail};
use pontoon_gen::Error;

/// Marks the second process, and holds its scratch folder.
const SCRATCH: &str = "PONTOON_WORKER_SCRATCH";

/// Starts this command again with the same arguments. There, `work` is called with an empty folder.
pub fn run(work: impl FnOnce(&Path) -> Result<()>) -> Result<ExitCode> {
    if let Some(scratch) = std::env::var_os(SCRATCH) {
        return work(Path::new(&scratch)).map(|()| ExitCode::SUCCESS);
    }
    let scratch = tempfile::Builder::new().prefix("pontoon-").tempdir();
    let scratch = scratch.map_err(Error::file(std::env::temp_dir()))?;
    let program = std::env::current_exe().map_err(Error::file("the `pontoon` program"))?;
    let mut worker = Command::new(&program);
    worker.args(std::env::args_os().skip(1)).env(SCRATCH, scratch.path());
    // SAFETY: both are plain system calls, which may be made between fork and exec.
    unsafe {
        worker.pre_exec(|| {
            // Killing the command has to stop the work too.
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            // Passing the limit on a file's size is then an error that names the file.
            libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
            Ok(())
        });
    }
    let status = worker.status().map_err(Error::file(&program))?;
    match (status.code(), status.signal()) {
        (Some(code), _) => Ok(ExitCode::from(code as u8)),
        (
            _,
            Some(libc::SIGSEGV | libc::SIGBUS | libc::SIGILL | libc::SIGABRT | libc::SIGFPE | libc::SIGTRAP),
        ) => {
            bail!("{} ({status}). {}", pontoon_host::libclang::CRASHED, pontoon_host::libclang::CRASH_REMEDY)
        }
        (_, Some(libc::SIGKILL)) => {
            bail!("generating was killed ({status}); the machine may be out of memory")
        }
        _ => bail!("generating was stopped ({status})"),
    }
}
