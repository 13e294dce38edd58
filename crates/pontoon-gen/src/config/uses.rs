//! `uses.lock`: what a crate uses of a library, so that binding it again needs no search.

use std::collections::BTreeSet;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::config::preset::Source;

const VERSION: u32 = 1;

/// What rustc's error says between a generic function's key and its types, if the lock lacks those.
pub const NOT_INSTANTIATED: &str = "` is not instantiated for ";

/// What can follow a template's name in that of its generic function, besides a number.
const SUFFIXES: [&str; 3] = ["as", "generic", "mut"];

/// The contents of a `uses.lock`.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Uses {
    version: u32,
    /// For the record of `pontoon trim`: the dependencies whose build scripts bind only these names.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub crates: BTreeSet<String>,
    /// The crate's identifiers.
    #[serde(default)]
    pub names: BTreeSet<String>,
    /// Those of the [`OPERATORS`](Self::OPERATORS) that it has.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub operators: BTreeSet<String>,
    /// The classes whose members it calls, though they may lie far from the headers.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub classes: BTreeSet<String>,
    /// The forms of its calls.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub calls: BTreeSet<CallForm>,
    /// The types that it calls templates with.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub instantiations: BTreeSet<Instantiation>,
}

/// A call as it is written. `get::<i32>(2)` has one type and one argument.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct CallForm {
    /// The Rust name.
    pub name: String,
    /// How many arguments it has, not counting the object.
    pub arguments: usize,
    /// How many types its turbofish has, not counting `_`.
    pub types: usize,
}

/// A call with its types, as C++ spells them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub struct Instantiation {
    /// What is called.
    #[serde(flatten)]
    pub of: Called,
    /// The template arguments that the call spells out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub types: Vec<String>,
    /// The arguments that C++ deduces from, with a pack spread out.
    #[serde(default)]
    pub arguments: Vec<String>,
}

/// What an [`Instantiation`] calls.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Called {
    /// The generic function of this C++ scope and Rust name, as in `store::Box<long>::get`.
    Function(String),
    /// A constructor of this class.
    Constructor(String),
    /// The binary operator with this symbol.
    Operator(String),
}

impl Default for Uses {
    fn default() -> Self {
        let (crates, names, operators, classes, calls, instantiations) = Default::default();
        Self { version: VERSION, crates, names, operators, classes, calls, instantiations }
    }
}

impl Uses {
    /// The file's name.
    pub const FILE_NAME: &str = "uses.lock";

    /// Holds the path of the record of `pontoon trim`.
    pub const VARIABLE: &str = "PONTOON_USES";

    /// The words with which Rust calls `begin` and `end`.
    pub const ITERATING: [&str; 4] = ["for", "into_iter", "iter", "iter_mut"];

    /// The operators that a crate calls only where it writes them. Comparisons are also called by `sort` and its like.
    pub const OPERATORS: [&str; 22] = [
        "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=",
        "<<=", ">>=", "!", "[]",
    ];

    /// Reads a lock. Where there is no file, nothing is used.
    pub fn read(path: &Path) -> Result<Self> {
        if path.exists() { Source::read(path)?.parse(VERSION) } else { Ok(Self::default()) }
    }

    /// The file's text.
    pub fn to_toml(&self) -> String {
        let table = toml::to_string_pretty(self).expect("a lock holds only strings and numbers");
        format!("# Written by Pontoon. Commit it: it says what your crate uses of the library.\n{table}")
    }

    /// Only its `names`, which is all that trimming goes by.
    pub fn only_names(self) -> Self {
        Self { names: self.names, ..Self::default() }
    }

    /// Whether an identifier can be that of a declaration, of an overload of it, or of what it holds.
    pub(crate) fn mentions(&self, name: &str) -> bool {
        let longer = format!("{name}_");
        self.names.contains(name)
            || self.names.contains(&format!("set_{name}"))
            || self.names.range(longer.clone()..).next().is_some_and(|it| it.starts_with(&longer))
    }

    /// Whether it names something like the trait of a class with virtual methods.
    pub(crate) fn may_implement(&self) -> bool {
        self.names.iter().any(|name| name.ends_with("Impl"))
    }

    /// The calls that can be of the template `name`.
    pub(crate) fn calls_of<'u>(&'u self, name: &'u str) -> impl Iterator<Item = &'u CallForm> {
        let is_suffix = |word: &str| SUFFIXES.contains(&word) || word.parse::<u8>().is_ok();
        self.calls.iter().filter(move |call| {
            call.name.strip_prefix(name).is_some_and(|rest| {
                rest.is_empty() || rest.strip_prefix('_').is_some_and(|words| words.split('_').all(is_suffix))
            })
        })
    }
}

impl Instantiation {
    /// The call in words. It is the signature in the report of one that is skipped.
    pub fn label(&self) -> String {
        let (Called::Function(name) | Called::Constructor(name) | Called::Operator(name)) = &self.of;
        let start = if matches!(self.of, Called::Operator(_)) { "operator" } else { "" };
        let types =
            if self.types.is_empty() { String::new() } else { format!("<{}>", self.types.join(", ")) };
        format!("{start}{name}{types}({})", self.arguments.join(", "))
    }
}
