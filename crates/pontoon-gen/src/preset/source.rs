//! Reading a versioned TOML file so that every complaint can point at a line.

use std::cell::RefCell;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::{Error, Result, limits};

thread_local! {
    /// The name and text of the file being read. serde has no way to pass them to a `Pattern`.
    static CURRENT: RefCell<(String, String)> = RefCell::default();
}

/// `file:line` for a byte offset in the file being read.
pub(super) fn place(offset: usize) -> String {
    CURRENT.with_borrow(|(name, text)| {
        format!("{name}:{}", 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count())
    })
}

pub(crate) fn parse_toml<T: DeserializeOwned>(path: &Path, version: u32) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        version: Option<u32>,
    }

    let bytes = limits::read(path, limits::PRESET_BYTES)?;
    // Bytes that are not UTF-8 are harmless in a comment, and match nothing in a rule.
    let text = String::from_utf8_lossy(&bytes);
    let text = text.trim_start_matches('\u{feff}');
    CURRENT.set((path.display().to_string(), text.to_owned()));
    let located = |error: toml::de::Error| {
        Error::preset(place(error.span().map_or(0, |span| span.start)), with_suggestion(error.message()))
    };
    match toml::from_str::<Versioned>(text).map_err(located)?.version {
        Some(found) if found != version => Err(Error::preset(
            path.display(),
            format!("it has format version {found}, and this Pontoon reads version {version}"),
        )),
        _ => toml::from_str(text).map_err(located),
    }
}

/// Replaces serde's list of every allowed word with the one that was probably meant.
fn with_suggestion(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let unknown = quoted.next().filter(|_| message.starts_with("unknown "));
    match unknown.zip(unknown.and_then(|word| nearest(word, quoted))) {
        Some((word, meant)) => format!("unknown key or value `{word}`; did you mean `{meant}`?"),
        None => message.to_owned(),
    }
}

/// The candidate that `word` is most likely a misspelling of.
pub(super) fn nearest<'a>(word: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let most = (word.len() / 3).clamp(1, 4);
    candidates
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= most)
        .map(|candidate| {
            (strsim::damerau_levenshtein(&word.to_lowercase(), &candidate.to_lowercase()), candidate)
        })
        .filter(|&(distance, _)| distance <= most)
        .min()
        .map(|(_, candidate)| candidate)
}
