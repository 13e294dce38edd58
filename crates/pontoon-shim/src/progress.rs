//! What the work is at, for whoever waits for it.

use std::fs::File;
use std::io::{IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// Holds the id of cargo's process, for a program that a build script hands its work to.
pub const CARGO_PROCESS: &str = "PONTOON_CARGO_PROCESS";

/// A build that is shorter says nothing.
const QUIET: Duration = Duration::from_secs(5);
/// How often a line is repeated while its step goes on.
const REMINDER: Duration = Duration::from_secs(30);

struct Step {
    what: String,
    started: Instant,
    cpu_seconds: f64,
}

static STEPS: Mutex<Vec<Step>> = Mutex::new(Vec::new());

/// Ends the last step and starts the next.
pub fn step(what: impl Into<String>) {
    let step = Step { what: what.into(), started: Instant::now(), cpu_seconds: cpu_seconds() };
    STEPS.lock().unwrap_or_else(PoisonError::into_inner).push(step);
}

/// Those of this process, and of the compilers that it has waited for.
fn cpu_seconds() -> f64 {
    // SAFETY: all zeros are a valid `rusage`, and `getrusage` writes only to it.
    let used = [libc::RUSAGE_SELF, libc::RUSAGE_CHILDREN].map(|whose| unsafe {
        let mut usage = std::mem::zeroed();
        libc::getrusage(whose, &mut usage);
        usage
    });
    used.iter()
        .flat_map(|it| [it.ru_utime, it.ru_stime])
        .map(|it| it.tv_sec as f64 + it.tv_usec as f64 / 1e6)
        .sum()
}

/// Shows the steps until it is dropped.
pub struct Watcher(Option<(Sender<()>, JoinHandle<()>)>);

impl Watcher {
    /// Calls `show` with the current step, a few times a second.
    pub fn new(mut show: impl FnMut(&str) + Send + 'static) -> Self {
        let (stop, stopped) = mpsc::channel();
        let thread = std::thread::spawn(move || {
            while stopped.recv_timeout(Duration::from_millis(200)) == Err(RecvTimeoutError::Timeout) {
                let current =
                    STEPS.lock().unwrap_or_else(PoisonError::into_inner).last().map(|it| it.what.clone());
                current.iter().for_each(|what| show(what));
            }
        });
        Self(Some((stop, thread)))
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.0.take() {
            drop(stop);
            _ = thread.join();
        }
    }
}

/// Runs a build script's `work`, and then prints what each step took, which `cargo build -vv` shows.
///
/// Cargo keeps a script's output until it ends. So if cargo itself writes to a terminal, the steps go straight there.
pub fn of_build_script<T>(name: &str, work: impl FnOnce() -> T) -> T {
    let cargo =
        std::env::var(CARGO_PROCESS).unwrap_or_else(|_| std::os::unix::process::parent_id().to_string());
    let stream = std::path::PathBuf::from(format!("/proc/{cargo}/fd/2"));
    // Opening a pipe that nobody reads would wait for ever.
    let is_device =
        stream.metadata().is_ok_and(|it| std::os::unix::fs::FileTypeExt::is_char_device(&it.file_type()));
    let terminal = is_device.then(|| File::options().append(true).open(stream).ok()).flatten();
    let watcher = terminal.filter(File::is_terminal).map(|mut terminal| {
        let (name, started, mut last) = (name.to_owned(), Instant::now(), (String::new(), Instant::now()));
        Watcher::new(move |what| {
            if started.elapsed() > QUIET && (last.0 != what || last.1.elapsed() > REMINDER) {
                last = (what.to_owned(), Instant::now());
                // It takes the line of cargo's own bar, which cargo draws again below.
                let line =
                    format!("\r\x1b[K     Binding {name}: {what} ({} s)\n", started.elapsed().as_secs());
                _ = terminal.write_all(line.as_bytes());
            }
        })
    });
    let result = work();
    drop(watcher);
    step("");
    let steps = std::mem::take(&mut *STEPS.lock().unwrap_or_else(PoisonError::into_inner));
    for (step, next) in steps.iter().zip(steps.iter().skip(1)) {
        let (wall, cpu) = ((next.started - step.started).as_secs_f64(), next.cpu_seconds - step.cpu_seconds);
        println!("{wall:7.1} s, {cpu:7.1} of CPU: {}", step.what);
    }
    result
}
