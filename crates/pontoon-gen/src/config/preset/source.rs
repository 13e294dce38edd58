//! Reading a versioned TOML file so that every complaint can point at a line.

use std::cell::RefCell;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::config::limits;
use crate::{Error, Result};

thread_local! {
    /// The file being read. serde has no way to pass it to a `Pattern`.
    static CURRENT: RefCell<Source> = RefCell::default();
}

/// `file:line` for a byte offset in the file being read.
pub(super) fn place(offset: usize) -> String {
    CURRENT.with_borrow(|source| source.place_at(offset))
}

/// A file's name and text. Both are empty for a preset that is made of options.
#[derive(Clone, Debug, Default)]
pub(crate) struct Source {
    name: String,
    text: String,
}

impl Source {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = limits::read(path, limits::PRESET_BYTES)?;
        // Bytes that are not UTF-8 are harmless in a comment, and match nothing in a rule.
        let text = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned();
        Ok(Self { name: path.display().to_string(), text })
    }

    /// The preset that a file of this text would give.
    #[cfg(test)]
    pub fn preset(text: &str) -> super::Preset {
        let source = Self { name: "folder/pontoon.toml".into(), text: format!("{text}\n") };
        super::Preset { extra: "\n".into(), ..source.parse(super::VERSION).unwrap() }
    }

    pub fn parse<T: DeserializeOwned>(&self, version: u32) -> Result<T> {
        #[derive(Deserialize)]
        struct Versioned {
            version: Option<u32>,
        }

        CURRENT.set(self.clone());
        let located = |error: toml::de::Error| {
            Error::preset(place(error.span().map_or(0, |span| span.start)), with_suggestion(error.message()))
        };
        match toml::from_str::<Versioned>(&self.text).map_err(located)?.version {
            Some(found) if found != version => Err(Error::preset(
                self.place_of(&["version"]),
                format!("it has format version {found}, and this Pontoon reads version {version}"),
            )),
            _ => toml::from_str(&self.text).map_err(located),
        }
    }

    fn place_at(&self, offset: usize) -> String {
        let line = 1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        format!("{}:{line}", self.name)
    }

    /// The place of the entry that most of `keys` lead to, in the preset itself or in one of its parts.
    pub fn place_of(&self, keys: &[&str]) -> String {
        let Ok(root) = DeTable::parse(&self.text) else { return self.name.clone() };
        let root = DeValue::Table(root.into_inner());
        let parts = root.get("parts").and_then(|parts| parts.get_ref().as_table());
        let parts = parts.into_iter().flat_map(|parts| parts.values().map(Spanned::get_ref));
        match parts.chain([&root]).map(|table| offsets(table, keys)).max_by_key(Vec::len).as_deref() {
            Some([.., offset]) => self.place_at(*offset),
            _ if self.name.is_empty() => "the options".to_owned(),
            _ => self.name.clone(),
        }
    }
}

/// Where each of `keys` stands, as far as they lead. In an array, a key is an element's text.
fn offsets(mut value: &DeValue, keys: &[&str]) -> Vec<usize> {
    let step = |key: &&str| {
        let element = || value.as_array()?.iter().find(|it| it.get_ref().as_str() == Some(key));
        let found = value.get(*key).or_else(element)?;
        value = found.get_ref();
        Some(found.span().start)
    };
    keys.iter().map_while(step).collect()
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
