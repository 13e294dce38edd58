//! Writing a checkpoint without risking the last one.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use super::about;
use crate::Result;

/// Has `write` fill a new file beside `path`, which takes the place of `path` once it is whole.
pub(crate) fn replace_file(path: &Path, write: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    static DRAFTS: AtomicU64 = AtomicU64::new(0);
    let mut draft = path.as_os_str().to_owned();
    draft.push(format!(".{}-{}.partial", std::process::id(), DRAFTS.fetch_add(1, Ordering::Relaxed)));
    let rename = |()| std::fs::rename(&draft, path).map_err(|error| about(path, error));
    write(Path::new(&draft)).and_then(rename).inspect_err(|_| _ = std::fs::remove_file(&draft))
}
