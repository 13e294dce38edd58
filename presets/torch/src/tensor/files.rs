//! Writing a checkpoint without risking the last one.

use std::path::Path;

use super::failure;
use crate::Result;

/// Has `write` fill a new file beside `path`, which takes the place of `path` once it is whole.
pub(crate) fn replace_file(path: &Path, write: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    let mut draft = path.as_os_str().to_owned();
    draft.push(format!(".{}.partial", std::process::id()));
    let rename =
        |()| std::fs::rename(&draft, path).map_err(|error| failure(format!("{}: {error}", path.display())));
    write(Path::new(&draft)).and_then(rename).inspect_err(|_| _ = std::fs::remove_file(&draft))
}
