//! Limits on input. Each is far above what the largest libraries need, and is refused at once.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::{Error, Result};

/// The size of a preset or a `names.lock`.
pub const PRESET_BYTES: u64 = 64 << 20;

/// The size of a `report.json` or a `compile_commands.json`.
pub const REPORT_BYTES: u64 = 1 << 30;

/// The size of a header that is named.
pub(crate) const HEADER_BYTES: u64 = 64 << 20;

/// Namespaces and classes inside each other.
pub(crate) const SCOPE_DEPTH: u32 = 128;

/// Template arguments, pointers, arrays and aliases inside each other; and members and base classes.
pub(crate) const TYPE_DEPTH: u32 = 256;

/// The types that one type names when it is written out.
pub(crate) const TYPE_PARTS: u64 = 100_000;

/// The tokens that one macro expands to.
pub(crate) const MACRO_TOKENS: u64 = 1_000_000;

/// The size of a constant, whose bytes go into the Rust source.
pub(crate) const CONSTANT_BYTES: u64 = 16 << 20;

/// The memory that libclang takes for one parse.
pub(crate) const PARSE_BYTES: u64 = 4 << 30;

/// Reads a text file of at most `limit` bytes. It may be a pipe.
pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let read = || {
        let mut file = File::open(path)?;
        if file.metadata()?.len() > limit {
            return Err(too_large(limit));
        }
        let mut bytes = start_of_text(&mut file)?;
        file.take(limit).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > limit { Err(too_large(limit)) } else { Ok(bytes) }
    };
    read().map_err(Error::file(path))
}

/// Reads enough of a file to tell that it is text, in UTF-8 or a one-byte encoding.
pub(crate) fn start_of_text(file: &mut File) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    file.take(1024).read_to_end(&mut start)?;
    match start[..] {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => {
            Err(io::Error::other("it is saved as UTF-16; save it as UTF-8"))
        }
        _ if start.contains(&0) => Err(io::Error::other("it has NUL bytes, so it is not text in UTF-8")),
        _ => Ok(start),
    }
}

pub(crate) fn too_large(limit: u64) -> io::Error {
    io::Error::other(format!("it is larger than Pontoon's limit of {} MiB", limit >> 20))
}
