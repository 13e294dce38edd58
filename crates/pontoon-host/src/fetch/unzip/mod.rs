//! Takes the files out of a wheel, and lays them out as `site-packages` has them.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs::{File, Permissions};
use std::io::{BufReader, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use zip::ZipArchive;
use zip::result::ZipError;

use crate::error::{Error, IoContext};
use crate::files;

const EXECUTABLE: u32 = 0o111;

/// Why a wheel was not unpacked.
#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    /// The only failure that another download may mend.
    #[error("the download is damaged ({0})")]
    Damaged(String),

    #[error("the wheel is compressed with zip's method {0}, and Pontoon reads only deflate")]
    Compression(u16),

    #[error("the wheel has a file with the unsafe name {0:?}")]
    UnsafeName(String),

    #[error("`unpack` names {0}, which the wheel does not have")]
    NoSuchPath(String),

    #[error(transparent)]
    Io(#[from] Error),
}

fn damaged(error: impl Display) -> Failure {
    Failure::Damaged(error.to_string())
}

/// Unpacks `paths` of the wheel `file`, or all of it if there are none, into `folder`.
/// Returns the files written, relative to the folder.
pub(super) fn unpack(file: &Path, paths: &[String], folder: &Path) -> Result<Vec<String>, Failure> {
    let mut wheel =
        ZipArchive::new(BufReader::new(File::open(file).cannot("read", file)?)).map_err(damaged)?;
    let mut members = BTreeMap::new();
    for (index, name) in wheel.file_names().enumerate().filter(|(_, name)| !name.ends_with('/')) {
        members.insert(installed_name(name)?, index);
    }

    let is_under = |name: &str, path: &str| Path::new(name).starts_with(path);
    if let Some(path) = paths.iter().find(|path| !members.keys().any(|name| is_under(name, path))) {
        return Err(Failure::NoSuchPath(path.clone()));
    }
    members.retain(|name, _| paths.is_empty() || paths.iter().any(|path| is_under(name, path)));

    let mut buffer = vec![0; 1 << 18];
    for (name, index) in &members {
        let member = wheel.by_index(*index).map_err(|error| match error {
            ZipError::CompressionMethodNotSupported(method) => Failure::Compression(method),
            error => damaged(error),
        })?;
        let is_executable = member.unix_mode().is_some_and(|mode| mode & EXECUTABLE != 0);
        write(member, &folder.join(name), is_executable, &mut buffer)?;
    }
    Ok(members.into_keys().collect())
}

/// Where a member goes, relative to `site-packages`.
fn installed_name(name: &str) -> Result<String, Failure> {
    let parts: Vec<_> = name.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    if name.starts_with('/') || parts.is_empty() || parts.contains(&"..") || !name.chars().all(is_printable) {
        return Err(Failure::UnsafeName(name.to_owned()));
    }
    Ok(match parts.as_slice() {
        [data, "purelib" | "platlib", rest @ ..] if data.ends_with(".data") && !rest.is_empty() => {
            rest.join("/")
        }
        parts => parts.join("/"),
    })
}

/// Names are recorded one to a line, and shown in messages.
fn is_printable(letter: char) -> bool {
    // After a space, a combining accent is not escaped.
    matches!(letter, ' '..='~') || format!(" {letter}").escape_debug().count() == 2
}

/// Not `io::copy`, whose error would not tell a damaged wheel from a full disk.
fn write(mut member: impl Read, path: &Path, is_executable: bool, buffer: &mut [u8]) -> Result<(), Failure> {
    files::create_parent(path)?;
    let mut file = File::create(path).cannot("create", path)?;
    loop {
        match member.read(buffer).map_err(damaged)? {
            0 => break,
            length => file.write_all(&buffer[..length]).cannot("write", path)?,
        }
    }
    if is_executable {
        let mode = file.metadata().cannot("read", path)?.permissions().mode();
        file.set_permissions(Permissions::from_mode(mode | EXECUTABLE)).cannot("write", path)?;
    }
    Ok(())
}
