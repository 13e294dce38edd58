//! A value, and who said it.

use std::fmt;

use crate::config::preset::Pattern;
use crate::model::subject::Subject;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Source {
    /// Nothing says otherwise.
    #[default]
    Default,
    Header,
    /// A member of the class `holder`, perhaps a private one, that can point at a `target`.
    Member {
        holder: String,
        target: String,
    },
    /// A function's inline body.
    Body,
    Attribute,
    /// It follows from other facts, as this says.
    Inferred(String),
    /// The rule with this text, under this key of the preset. Its line would tie the bindings to every comment.
    Rule {
        key: &'static str,
        text: String,
    },
    /// A preset that this one inherits.
    Parent,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fact<T> {
    pub value: T,
    pub source: Source,
}

impl Source {
    pub fn role(role: &str) -> Self {
        Self::Rule { key: "params", text: role.to_owned() }
    }

    pub fn says<T>(self, value: T) -> Fact<T> {
        Fact { value, source: self }
    }
}

impl Fact<bool> {
    /// Whether the preset's list `key` holds a declaration.
    pub fn listed(key: &'static str, patterns: &[Pattern], subjects: &[Subject]) -> Self {
        let said =
            |rule: &Pattern| Source::Rule { key, text: rule.text().to_owned() }.says(!rule.is_exception());
        Pattern::deciding(patterns, subjects).map(said).unwrap_or_default()
    }
}

impl fmt::Display for Source {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Default => out.write_str("the default"),
            Self::Header => out.write_str("the header"),
            Self::Member { holder, target } => {
                write!(out, "a member of `{holder}` that points at `{target}`")
            }
            Self::Body => out.write_str("the inline body"),
            Self::Attribute => out.write_str("an attribute"),
            Self::Inferred(reason) => out.write_str(reason),
            Self::Rule { key, text } => write!(out, "the rule `{text}` in `{key}`"),
            Self::Parent => out.write_str("an inherited preset"),
        }
    }
}
