//! A value, and who said it.

use std::fmt;
use std::path::Path;

use crate::config::preset::Pattern;
use crate::model::subject::Subject;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Source {
    /// Nothing says otherwise.
    #[default]
    Default,
    Header,
    /// The rule at this file and line.
    Rule(String),
    /// A preset that this one inherits.
    Parent,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fact<T> {
    pub value: T,
    pub source: Source,
}

impl Source {
    pub fn says<T>(self, value: T) -> Fact<T> {
        Fact { value, source: self }
    }
}

impl Fact<bool> {
    /// Whether a list of the preset holds a declaration.
    pub fn listed(patterns: &[Pattern], subjects: &[Subject]) -> Self {
        let said = |rule: &Pattern| Source::Rule(rule.place().to_owned()).says(!rule.is_exception());
        Pattern::deciding(patterns, subjects).map(said).unwrap_or_default()
    }
}

impl fmt::Display for Source {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Default => out.write_str("the default"),
            Self::Header => out.write_str("the header"),
            // Without its folder, so that a crate is the same wherever it was made.
            Self::Rule(place) => match Path::new(place).file_name() {
                Some(file) => write!(out, "the rule at {}", file.display()),
                None => out.write_str("a rule"),
            },
            Self::Parent => out.write_str("an inherited preset"),
        }
    }
}
