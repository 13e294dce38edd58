//! Saying why a build script died, when libclang takes the whole process down.

use std::io::Write;
use std::process::{Child, Command, Stdio};

/// What is said, on one line, when generating ends by a fault. `how` it ended follows the first words.
pub fn crash_message(headers: &str, how: &str) -> String {
    format!(
        "libclang crashed ({how}) while reading {headers}. Unless it printed a cause, such as a full disk, look \
         for an expression, a type or a template that is nested thousands deep. Bind fewer headers to find it, \
         or try another libclang with LIBCLANG_PATH."
    )
}

/// Prints a message if this process dies before the value is dropped.
///
/// A stack overflow in one of libclang's threads runs no signal handler, so another process has to watch.
#[derive(Debug)]
pub struct LastWords(Option<Child>);

impl LastWords {
    /// Leaves the line `message` for standard output. Without a shell to keep it, nothing is printed.
    pub fn new(message: &str) -> Self {
        let mut watcher = Command::new("/bin/sh");
        watcher.args(["-c", r#"read -r _ || printf '%s\n' "$1""#, "sh", message]).stdin(Stdio::piped());
        Self(watcher.spawn().ok())
    }
}

impl Drop for LastWords {
    fn drop(&mut self) {
        if let Some(watcher) = &mut self.0 {
            _ = watcher.stdin.take().map(|mut input| input.write_all(b"\n"));
            _ = watcher.wait();
        }
    }
}
