//! The harness as a child process, confined to a scratch folder.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};

use anyhow::{Context, Result, bail};
use landlock::{ABI, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, path_beneath_rules};
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
use tempfile::TempDir;

use super::library::Library;
use super::program::Program;
use crate::paths::children;

/// What one call may use.
#[derive(Clone, Copy)]
pub struct Limits {
    pub seconds: u32,
    pub megabytes: u32,
}

/// Which side of each block of the heap cannot be touched. The harness knows each by its letter.
#[derive(Clone, Copy)]
#[repr(u8)]
pub enum Fence {
    After = b'a',
    Before = b'b',
    Absent = b'n',
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answer {
    Passed,
    /// It gave an `Err`, or panicked.
    Refused,
    /// An earlier step has not made its argument.
    Skipped,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    Signal(i32),
    Hang,
    Exit(i32),
    /// Rust has ended the process for lack of memory.
    OutOfMemory,
}

pub struct Run {
    /// Those of each program that was started.
    pub answers: Vec<Vec<Answer>>,
    /// What ended the last of them.
    pub fault: Option<Fault>,
}

pub struct Process<'l> {
    library: &'l Library,
    child: Child,
    output: BufReader<ChildStdout>,
    /// It holds the log, and the folder that the calls run in.
    scratch: TempDir,
}

/// Keeps this thread, and what it starts, from the network, from other processes and from writing outside `folder`.
fn confine(folder: &Path) -> Result<()> {
    let writing = AccessFs::from_write(ABI::V3);
    let allowed = path_beneath_rules([folder, Path::new("/dev/null")], writing);
    Ruleset::default().handle_access(writing)?.create()?.add_rules(allowed)?.restrict_self()?;

    let denied = [libc::SYS_socket, libc::SYS_kill].map(|call| (call, Vec::new())).into();
    let (denial, machine) = (SeccompAction::Errno(libc::EPERM as u32), std::env::consts::ARCH.try_into()?);
    let filter = BpfProgram::try_from(SeccompFilter::new(denied, SeccompAction::Allow, denial, machine)?)?;
    Ok(seccompiler::apply_filter(&filter)?)
}

impl<'l> Process<'l> {
    pub fn start(harness: &Path, library: &'l Library, limits: Limits) -> Result<Self> {
        let scratch = TempDir::with_prefix("pontoon-audit-")?;
        let (folder, log) = (scratch.path().join("folder"), scratch.path().join("log"));
        fs::create_dir(&folder)?;
        let mut command = Command::new(harness);
        command.args([limits.seconds, limits.megabytes].map(|it| it.to_string())).current_dir(&folder);
        command.envs([("HOME", &folder), ("TMPDIR", &folder)]).env("RUST_BACKTRACE", "0");
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(File::options().append(true).create(true).open(log)?);
        let confined = || confine(&folder).and_then(|()| Ok(command.spawn()?));
        let child = std::thread::scope(|scope| scope.spawn(confined).join().expect("it does not panic"));
        let mut child =
            child.map_err(|error| anyhow::anyhow!("cannot start {}: {error}", harness.display()))?;
        let output = BufReader::new(child.stdout.take().context("it has a pipe")?);
        let mut process = Self { library, child, output, scratch };
        // A library may print something when it is loaded.
        while process.line()? != "ready" {}
        Ok(process)
    }

    fn line(&mut self) -> Result<String> {
        let mut line = Vec::new();
        if self.output.read_until(b'\n', &mut line)? == 0 {
            bail!("the program that makes the calls has ended: {}", self.last_words());
        }
        Ok(String::from_utf8_lossy(&line).trim_end().to_owned())
    }

    /// The last line that the calls of the last run have printed.
    pub fn last_words(&self) -> String {
        let log = fs::read(self.scratch.path().join("log")).unwrap_or_default();
        let log = String::from_utf8_lossy(&log);
        let mut lines =
            log.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("note: "));
        lines.next_back().unwrap_or_default().chars().take(200).collect()
    }

    /// Runs programs in one new process, with an empty folder.
    pub fn run(&mut self, programs: &[&Program], fence: Fence) -> Result<Run> {
        for left in children(&self.scratch.path().join("folder")) {
            _ = fs::remove_file(&left).or_else(|_| fs::remove_dir_all(&left));
        }
        fs::write(self.scratch.path().join("log"), "")?;
        let mut request = String::from(fence as u8 as char);
        programs.iter().for_each(|program| program.encode(self.library, &mut request));
        self.child.stdin.as_ref().context("it has a pipe")?.write_all((request + "\n").as_bytes())?;

        let line = self.line()?;
        let (letters, status) = line.rsplit_once(' ').context("the harness has given no status")?;
        let status = ExitStatus::from_raw(status.parse()?);
        let answer = |letter| match letter {
            '+' => Answer::Passed,
            '-' => Answer::Refused,
            _ => Answer::Skipped,
        };
        let answers =
            letters.split('|').take(programs.len()).map(|it| it.chars().map(answer).collect()).collect();
        let fault = match status.signal() {
            _ if letters.matches('|').count() == programs.len() => None,
            Some(libc::SIGPROF | libc::SIGALRM) => Some(Fault::Hang),
            Some(libc::SIGABRT) if self.last_words().starts_with("memory allocation of") => {
                Some(Fault::OutOfMemory)
            }
            Some(signal) => Some(Fault::Signal(signal)),
            None => status.code().map(Fault::Exit),
        };
        Ok(Run { answers, fault })
    }
}

impl Drop for Process<'_> {
    /// Waiting closes its input, with which it ends.
    fn drop(&mut self) {
        _ = self.child.wait();
    }
}
