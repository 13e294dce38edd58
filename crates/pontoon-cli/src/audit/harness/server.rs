//! Runs each line of the input in a process of its own.
//!
//! A line has a letter for the fence, then programs that end with `|`, of steps that end with `;`. The answer has
//! a letter for each step and a `|` for each program as far as they got, and then the process's status.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::os::fd::{AsRawFd, FromRawFd};
use std::panic::{self, AssertUnwindSafe};

use super::arguments::{Arguments, Outcome, View};
use super::fence;

pub type Function = fn(&mut Arguments) -> Outcome;

/// No argument has this value, so no function closes the descriptors from here on.
const OWN_DESCRIPTORS: i32 = 777;

/// A call that waits uses no CPU time, and may take this many times longer.
const WAITING: u32 = 4;

pub fn serve(functions: &[Function], views: &[View]) {
    let [seconds, megabytes] = [1, 2].map(|at| std::env::args().nth(at).unwrap().parse::<u32>().unwrap());
    let nothing = File::open("/dev/null").unwrap();
    // SAFETY: the copies are new, and the library then reads nothing and prints to the log.
    let (requests, mut answers) = unsafe {
        let [input, output] = [0, 1].map(|it| libc::fcntl(it, libc::F_DUPFD_CLOEXEC, OWN_DESCRIPTORS));
        libc::dup2(nothing.as_raw_fd(), 0);
        libc::dup2(2, 1);
        (File::from_raw_fd(input), File::from_raw_fd(output))
    };
    limit(megabytes);
    writeln!(answers, "\nready").unwrap();
    for request in BufReader::new(requests).lines().map_while(Result::ok) {
        let mut status = 0;
        // SAFETY: this process calls no function of the library, and so has no other thread that holds a lock.
        match unsafe { libc::fork() } {
            0 => run(&request, functions, views, seconds, &answers),
            // SAFETY: it writes only `status`.
            child => assert!(child > 0 && unsafe { libc::waitpid(child, &mut status, 0) } == child),
        }
        writeln!(answers, " {status}").unwrap();
    }
}

fn limit(megabytes: u32) {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let used = status.split("VmData:").nth(1).and_then(|rest| rest.split_whitespace().next()).unwrap();
    let (used, more) = (used.parse::<u64>().unwrap() << 10, u64::from(megabytes) << 20);
    for (resource, most) in
        [(libc::RLIMIT_DATA, used + more), (libc::RLIMIT_FSIZE, more), (libc::RLIMIT_CORE, 0)]
    {
        // SAFETY: it reads only the limits.
        unsafe { libc::setrlimit(resource, &libc::rlimit { rlim_cur: most, rlim_max: most }) };
    }
    // SAFETY: a file that grows too large is then an error of the write.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
}

fn start_clocks(seconds: u32) {
    let time = |seconds: u32| libc::timeval { tv_sec: seconds.into(), tv_usec: 0 };
    let timer = libc::itimerval { it_interval: time(0), it_value: time(seconds) };
    // SAFETY: they read only `timer`. Either signal ends the process.
    unsafe {
        libc::setitimer(libc::ITIMER_PROF, &timer, std::ptr::null_mut());
        libc::alarm(seconds.saturating_mul(WAITING));
    }
}

fn run(request: &str, functions: &[Function], views: &[View], seconds: u32, mut answers: &File) -> ! {
    let (side, programs) = request.split_at(1);
    panic::set_hook(Box::new(|_| {}));
    if side != "n" {
        fence::raise(side == "b");
    }
    for program in programs.split_terminator('|') {
        let mut objects = Vec::<Option<_>>::new();
        for step in program.split_terminator(';') {
            let mut inputs = step.split(' ').filter_map(|word| word.strip_prefix('v')?.parse::<usize>().ok());
            let can_run = inputs.all(|at| objects[at].is_some());
            let mut arguments = Arguments {
                words: step.split_whitespace(),
                objects: &mut objects,
                views,
                temporaries: Vec::new(),
            };
            start_clocks(seconds);
            let call = AssertUnwindSafe(|| functions[arguments.case()](&mut arguments));
            let (letter, object) = match can_run.then(|| panic::catch_unwind(call)) {
                Some(Ok(Some(object))) => (b"+", object),
                Some(_) => (b"-", None),
                None => (b"?", None),
            };
            drop(arguments);
            objects.push(object);
            answers.write_all(letter).unwrap();
        }
        objects
            .into_iter()
            .rev()
            .for_each(|object| _ = panic::catch_unwind(AssertUnwindSafe(|| drop(object))));
        answers.write_all(b"|").unwrap();
    }
    // SAFETY: the parent's handlers are not this process's to run.
    unsafe { libc::_exit(0) }
}
