//! Where the time goes, as a trace for Perfetto or `chrome://tracing`.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::files::replace_file;
use crate::tensor::modes::within;
use crate::{__layer, Result};

/// Runs `work`, and writes each operator that it calls on this thread, with its inputs' shapes, as a Chrome trace.
///
/// The trace is written also if `work` gives an `Err`. Calls on several threads take turns.
#[track_caller]
pub fn record<T>(path: impl AsRef<Path>, work: impl FnOnce() -> Result<T>) -> Result<T> {
    within(
        |work| {
            replace_file(path.as_ref(), |draft| __layer::with_profiler(draft.as_os_str().as_bytes(), work))
        },
        work,
    )
}

/// Runs `work` under a name of its own in the trace, as Python's `record_function` does.
#[track_caller]
pub fn span<T>(name: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    within(|work| __layer::with_span(name, work), work)
}
