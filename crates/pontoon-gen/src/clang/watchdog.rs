//! Giving up on a parse that eats memory without end. libclang has neither a limit nor a way to cancel.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use crate::config::limits::PARSE_BYTES;
use crate::{Error, Result};

/// How many parses are running. Memory is known only for the whole process, so each adds to the allowance.
static RUNNING: AtomicU64 = AtomicU64::new(0);

/// Runs `parse` on another thread. Past the limit that thread is left behind, so the program should end.
pub fn watch<T: Send + 'static>(parse: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    let (before, (sender, receiver)) = (resident_bytes(), mpsc::channel());
    let mut crowd = RUNNING.fetch_add(1, Relaxed) + 1;
    std::thread::spawn(move || _ = sender.send(parse()));
    let result = loop {
        crowd = crowd.max(RUNNING.load(Relaxed));
        match receiver.recv_timeout(Duration::from_millis(50)) {
            Ok(parsed) => break Ok(parsed),
            Err(RecvTimeoutError::Disconnected) => break Err(Error::Bug("a parse panicked".into())),
            Err(_) if resident_bytes().saturating_sub(before) > crowd * PARSE_BYTES => {
                break Err(Error::Libclang(format!(
                    "parsing the headers takes more than {} GiB of memory, which is Pontoon's limit; \
                     look for a macro that multiplies its arguments, or an `#include` of a device",
                    PARSE_BYTES >> 30
                )));
            }
            Err(_) => {}
        }
    };
    RUNNING.fetch_sub(1, Relaxed);
    result
}

/// Zero where `/proc` is not mounted, which lifts the limit.
fn resident_bytes() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:"));
    line.and_then(|it| it.split_whitespace().next()?.parse::<u64>().ok()).unwrap_or(0) << 10
}
