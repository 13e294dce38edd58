//! Generating in a second process, so that when libclang takes it down this one can say so.

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Command, ExitCode};
use std::sync::atomic::{AtomicI32, Ordering};

use anyhow::{Result, bail};
use pontoon_gen::Error;

/// Marks the second process, and holds its scratch folder.
const SCRATCH: &str = "PONTOON_WORKER_SCRATCH";

/// The file in that folder where the second process says which headers it is reading.
pub const READING: &str = "reading";

const INTERRUPTIONS: [libc::c_int; 3] = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP];

/// The second process while it runs, or else 0.
static WORKER: AtomicI32 = AtomicI32::new(0);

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
    let mut worker = worker.spawn().map_err(Error::file(&program))?;
    pass_on_interruptions(worker.id());
    let status = worker.wait().map_err(Error::file(&program))?;
    WORKER.store(0, Ordering::Relaxed);
    match (status.code(), status.signal()) {
        (Some(code), _) => Ok(ExitCode::from(code as u8)),
        (
            _,
            Some(libc::SIGSEGV | libc::SIGBUS | libc::SIGILL | libc::SIGABRT | libc::SIGFPE | libc::SIGTRAP),
        ) => {
            let headers =
                std::fs::read_to_string(scratch.path().join(READING)).unwrap_or("the headers".into());
            bail!(pontoon_host::libclang::crash_message(&headers, &status.to_string()))
        }
        (_, Some(signal)) if INTERRUPTIONS.contains(&signal) => {
            drop(scratch);
            // SAFETY: this only restores the signal's default action and takes it, which ends the process.
            unsafe {
                libc::signal(signal, libc::SIG_DFL);
                libc::raise(signal);
            }
            Ok(ExitCode::FAILURE)
        }
        (_, Some(libc::SIGKILL)) => {
            bail!("generating was killed ({status}); the machine may be out of memory")
        }
        _ => bail!("generating was stopped ({status})"),
    }
}

/// Lets this process outlive the worker, to remove a scratch folder that can hold hundreds of megabytes.
fn pass_on_interruptions(worker: u32) {
    extern "C" fn pass_on(signal: libc::c_int) {
        if let worker @ 1.. = WORKER.load(Ordering::Relaxed) {
            // SAFETY: `kill` may be called in a handler, and the id is that of this process's child.
            unsafe { libc::kill(worker, signal) };
        }
    }
    WORKER.store(worker as i32, Ordering::Relaxed);
    for signal in INTERRUPTIONS {
        // SAFETY: the handler only reads an atomic and makes one system call.
        unsafe { libc::signal(signal, pass_on as *const () as libc::sighandler_t) };
    }
}
