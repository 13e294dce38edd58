//! What the command prints. Colour and progress appear only on a terminal.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use anyhow::{Result, bail};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use pontoon_shim::progress::Watcher;
use serde::Serialize;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const NOTABLE: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// Prints to standard output. A reader that has had enough, as `head` does, is no error.
pub fn print(text: &str) -> Result<()> {
    match writeln!(anstream::stdout(), "{text}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => bail!("cannot print the result: {error}"),
        _ => Ok(()),
    }
}

/// Prints a result for a script if `as_json`, or else for a person.
pub fn print_result<T: Serialize>(result: &T, as_json: bool, text: impl FnOnce(&T) -> String) -> Result<()> {
    print(&if as_json { serde_json::to_string_pretty(result)? } else { text(result) })
}

pub fn print_error(error: &anyhow::Error) {
    // clang's messages have their own `error:`, after the file and line.
    let text = error.to_string();
    let is_labelled = text.lines().next().is_some_and(|line| line.contains("error: "));
    let label = if is_labelled { String::new() } else { paint(BAD, "error: ") };
    _ = writeln!(anstream::stderr(), "{label}{text}");
}

/// A line on standard error that shows the work is going on, until it is dropped.
pub fn spinner(work: String) -> ProgressBar {
    started(ProgressBar::new_spinner(), "{spinner} {msg}{prefix} ({elapsed})").with_message(work)
}

/// Adds the generator's current step to that line.
pub fn with_steps(spinner: &ProgressBar) -> Watcher {
    let spinner = spinner.downgrade();
    Watcher::new(move |step| spinner.upgrade().into_iter().for_each(|it| it.set_prefix(format!(": {step}"))))
}

/// The same for copying a known number of bytes.
pub fn byte_bar(total: u64) -> ProgressBar {
    started(ProgressBar::new(total), "{bar:30} {bytes} of {total_bytes} {wide_msg}")
}

/// The same for a known number of `things`.
pub fn count_bar(total: u64, things: &'static str) -> ProgressBar {
    started(ProgressBar::new(total), "{bar:30} {human_pos} of {human_len} {msg} ({elapsed})")
        .with_message(things)
}

fn started(bar: ProgressBar, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the templates are valid");
    let bar = bar.with_style(style).with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(Duration::from_millis(200));
    bar
}

/// `1 entry`, `2 entries`.
pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

pub fn size(bytes: u64) -> String {
    indicatif::DecimalBytes(bytes).to_string()
}
