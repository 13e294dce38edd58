//! Whether the installed headers still say what a crate was made from.
//!
//! The generator asks the compiler about every declaration, and the crate keeps those questions: assertions and
//! constants in `facts`, tokens in `spellings`. Its build script asks them again.

mod blame;
mod data;
pub mod declarations;
pub mod spellings;
pub mod tokens;

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

pub use blame::blame;
pub use data::{Address, Constants, Data};
use declarations::Declaration;
use spellings::Spellings;

use crate::error::{read, write};
use crate::{Error, Language, Result, Toolchain, run};

/// The stem of the file of assertions and constants.
pub const FACTS: &str = "facts";

/// The stem of the file with the tokens of each [`Spelling`], in order.
pub const SPELLINGS: &str = "spellings";

/// What starts the comment that says what the lines after it are about.
pub const HEADING: &str = "/* Checks ";

/// What the compiler answered when a crate was made.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Expected {
    /// The constants of the file `facts`.
    pub values: Vec<Value>,
    /// The symbols of the constants there that may change. Rust reads their bytes from a file of that name.
    pub followed: Vec<String>,
    /// The defaults, and the macros that rename.
    pub spellings: Vec<Spelling>,
}

/// A constant that Rust has a copy of.
#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    /// For people, such as "the value of `LIMIT`".
    pub what: String,
    /// Its symbol in the object file.
    pub symbol: String,
    /// Its [`Data`], printed.
    pub data: String,
}

/// Tokens that the bindings rely on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Spelling {
    /// For people.
    pub what: String,
    /// A macro's expansion, or a default as the wrapper has it.
    pub tokens: String,
    /// Where a default stands. For a macro, `None`.
    pub parameter: Option<Parameter>,
}

/// A parameter with a default.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Parameter {
    /// The name of the header, without its folder.
    pub file: String,
    /// The function's [`Declaration::path`].
    pub function: String,
    /// Its [`Declaration::params`], joined.
    pub list: String,
    /// The position in that list.
    pub at: usize,
}

impl Expected {
    /// What is different now. `shim` is the folder of the questions.
    pub(crate) fn changes(
        &self,
        (toolchain, level): (&Toolchain, &str),
        language: Language,
        shim: &Path,
        out: &Path,
    ) -> Result<BTreeSet<String>> {
        let (source, object) = (shim.join(language.file(FACTS)), out.join("facts.o"));
        let mut command = toolchain.compile(&source, &object, level);
        let done = run(&mut command)?;
        let mut changes = if done.status.success() {
            self.changed_values(&object, out)?
        } else {
            let messages = String::from_utf8_lossy(&done.stderr);
            let refused = refused(&source, &messages)?;
            if refused.is_empty() {
                return Err(Error::tool(&command, format!("cannot compile the headers:\n{messages}")));
            }
            refused
        };
        if !self.spellings.is_empty() {
            let spellings = Spellings::ask(toolchain, &shim.join(language.file(SPELLINGS)), level)?;
            changes.extend(self.changed_spellings(&spellings));
        }
        Ok(changes)
    }

    fn changed_values(&self, object: &Path, out: &Path) -> Result<BTreeSet<String>> {
        let bytes = read(object)?;
        let constants = Constants::parse(&bytes).map_err(Error::damaged(object))?;
        for symbol in &self.followed {
            let data = constants.get(symbol).ok_or_else(|| Error::damaged(object)(format!("no {symbol}")))?;
            write(&out.join(symbol), data.text(0).unwrap_or(&data.bytes))?;
        }
        let holds =
            |value: &Value| constants.get(&value.symbol).is_some_and(|it| it.to_string() == value.data);
        Ok(self.values.iter().filter(|value| !holds(value)).map(|value| value.what.clone()).collect())
    }

    fn changed_spellings(&self, spellings: &Spellings) -> Vec<String> {
        let parameters = self.spellings.iter().filter_map(|it| it.parameter.as_ref());
        let declarations = spellings.declarations(&parameters.map(|it| it.file.as_str()).collect());
        let mut overloads: HashMap<String, Vec<&Declaration>> = HashMap::new();
        declarations.iter().for_each(|it| overloads.entry(it.path()).or_default().push(it));

        let holds = |spelling: &Spelling, expanded: &Vec<&str>| {
            let known = tokens::split(&spelling.tokens);
            let Some(Parameter { function, list, at, .. }) = &spelling.parameter else {
                return *expanded == known;
            };
            let (all, list) = (overloads.get(function).map_or(&[][..], Vec::as_slice), tokens::split(list));
            // If a parameter has been renamed, any overload will do.
            let is_renamed = all.iter().all(|it| it.params != list);
            let mut defaults =
                all.iter().filter(|it| is_renamed || it.params == list).map(|it| it.defaults.get(*at));
            defaults.any(|default| default == Some(expanded) || default == Some(&known))
        };
        let mut answers = spellings.answers().into_iter();
        let changed = self.spellings.iter().filter(|it| !answers.next().is_some_and(|now| holds(it, &now)));
        changed.map(|spelling| spelling.what.clone()).collect()
    }
}

/// The headings of the lines that the compiler's messages are about.
fn refused(source: &Path, messages: &str) -> Result<BTreeSet<String>> {
    let text = String::from_utf8_lossy(&read(source)?).into_owned();
    let mut current = None;
    let heading = |line| {
        current = str::strip_prefix(line, HEADING).map(|rest| rest.trim_end_matches(" */")).or(current);
        current
    };
    let headings: Vec<Option<&str>> = text.lines().map(heading).collect();
    let blamed = blame(messages, &source.to_string_lossy(), |line| *headings.get(line.checked_sub(1)?)?);
    Ok(blamed.into_iter().map(|(heading, _)| heading.to_owned()).collect())
}
