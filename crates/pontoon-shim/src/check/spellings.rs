//! Asking the preprocessor how the headers spell their defaults, and what some tokens expand to after them.

use std::collections::HashSet;
use std::path::Path;

use super::declarations::{self, Declaration, ShortBody};
use super::tokens::{self, Token};
use crate::{Error, Language, Result, Toolchain, run};

/// Stands before each question, and after the last.
const SEPARATOR: &str = "__pontoon_spelling";

/// What follows the headers in a file that asks for the expansion of each of `questions`.
pub fn source<'q>(questions: impl IntoIterator<Item = &'q str>) -> String {
    questions.into_iter().chain([""]).map(|tokens| format!("{SEPARATOR} {tokens}\n")).collect()
}

/// The preprocessor's output for such a file.
pub struct Spellings {
    headers: String,
    answers: String,
}

impl Spellings {
    /// Preprocesses `file`.
    pub fn ask(toolchain: &Toolchain, file: &Path, level: &str) -> Result<Self> {
        let mut command = toolchain.preprocess(Language::of_source(file), file, level);
        let done = run(&mut command)?;
        // A question that misuses a macro is an error, and leaves the other answers as they are.
        let mut headers = String::from_utf8_lossy(&done.stdout).into_owned();
        let Some(end) = headers.find(SEPARATOR) else {
            let messages = String::from_utf8_lossy(&done.stderr);
            return Err(Error::tool(&command, format!("cannot read the headers:\n{}", messages.trim_end())));
        };
        Ok(Self { answers: headers.split_off(end), headers })
    }

    /// The expansion of each question.
    pub fn answers(&self) -> Vec<Vec<&str>> {
        tokens::split(&self.answers).split(|token| *token == SEPARATOR).skip(1).map(<[_]>::to_vec).collect()
    }

    /// The declarations with defaults, in the files of these names.
    pub fn declarations(&self, files: &HashSet<&str>) -> Vec<Declaration<'_>> {
        declarations::find(&self.tokens_of(files))
    }

    /// The functions of one short statement there.
    pub fn short_bodies(&self, files: &HashSet<&str>) -> Vec<ShortBody<'_>> {
        declarations::short_bodies(&self.tokens_of(files))
    }

    fn tokens_of(&self, files: &HashSet<&str>) -> Vec<Token<'_>> {
        // The preprocessor escapes some letters of a name.
        tokens::read(&self.headers, |file| files.contains(file) || file.contains('\\'))
    }
}
