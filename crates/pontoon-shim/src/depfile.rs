//! The `.d` file in which a compiler lists what it read.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

/// The files that went into an object file, by the `.d` file beside it.
pub fn compiled_from(object: &Path) -> Vec<PathBuf> {
    prerequisites(&std::fs::read(object.with_extension("d")).unwrap_or_default())
}

/// The words after the target of a rule for `make`. They are bytes, as paths are.
fn prerequisites(mut rule: &[u8]) -> Vec<PathBuf> {
    let mut words = vec![Vec::new()];
    while !rule.is_empty() {
        let (byte, rest) = match rule {
            [b'\\', byte @ (b' ' | b'\t' | b'#'), rest @ ..] | [b'$', byte @ b'$', rest @ ..] => {
                (Some(*byte), rest)
            }
            [b'\\', b'\n', rest @ ..] | [b' ' | b'\n', rest @ ..] => (None, rest),
            _ => (Some(rule[0]), &rule[1..]),
        };
        match (byte, words.last_mut()) {
            (Some(byte), Some(word)) => word.push(byte),
            _ => words.push(Vec::new()),
        }
        rule = rest;
    }
    words
        .into_iter()
        .filter(|word| !word.is_empty())
        .skip(1)
        .map(|word| OsString::from_vec(word).into())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_are_undone_and_other_bytes_kept() {
        let found = prerequisites(b"a\\ b.o: /my\\ lib/\\#1.h \\\n /$$x/caf\xe9\xc2\xa0.h\n");
        let found: Vec<&[u8]> = found.iter().map(|path| path.as_os_str().as_encoded_bytes()).collect();
        assert_eq!(found, [&b"/my lib/#1.h"[..], b"/$x/caf\xe9\xc2\xa0.h"]);
    }
}
