//! Whether the installed headers still say what a crate was made from.
//!
//! The generator asks the compiler about every declaration, and the crate keeps those questions: assertions and
//! constants in `facts`, tokens in `spellings`. Its build script asks them again.

mod blame;
mod data;
pub mod declarations;
pub mod spellings;
pub mod tokens;

use std::collections::{BTreeSet, HashMap, HashSet};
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

/// The macro that leaves out the facts of the shortcuts, and the `cfg` with which Rust takes none of them.
pub const NO_SHORTCUTS: &str = "pontoon_no_shortcuts";

/// What the compiler answered when a crate was made.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Expected {
    /// The constants of the file `facts`.
    pub values: Vec<Value>,
    /// The symbols of the constants there that may change, with their bytes. Rust reads those from a file of that name.
    pub followed: Vec<(String, Vec<u8>)>,
    /// The defaults, and the macros that rename.
    pub spellings: Vec<Spelling>,
    /// The symbols that Rust calls in place of a wrapper.
    pub called: Vec<Value>,
    /// The getters and setters whose fields Rust reaches itself: the name of a header, and a [`ShortBody`]'s text.
    ///
    /// [`ShortBody`]: declarations::ShortBody
    pub bodies: Vec<(String, String)>,
}

/// What is different from the [`Expected`].
#[derive(Default)]
pub(crate) struct Changes {
    /// What makes the bindings wrong.
    pub breaking: BTreeSet<String>,
    /// Whether something else has changed, such as a private member, so that only the wrappers are still right.
    pub spoils_shortcuts: bool,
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
    ) -> Result<Changes> {
        let (source, object) = (shim.join(language.file(FACTS)), out.join("facts.o"));
        let (mut command, mut changes) = (toolchain.compile(&source, &object, level), Changes::default());
        let mut done = run(&mut command)?;
        if !done.status.success() {
            changes.spoils_shortcuts = true;
            done = run(command.arg(format!("-D{NO_SHORTCUTS}")))?;
        }
        if done.status.success() {
            self.compare_values(&object, out, &mut changes)?;
        } else {
            let messages = String::from_utf8_lossy(&done.stderr);
            changes.breaking = refused(&source, &messages)?;
            if changes.breaking.is_empty() {
                return Err(Error::tool(&command, format!("cannot compile the headers:\n{messages}")));
            }
        }
        if !self.spellings.is_empty() || !self.bodies.is_empty() {
            let spellings = Spellings::ask(toolchain, &shim.join(language.file(SPELLINGS)), level)?;
            changes.breaking.extend(self.changed_spellings(&spellings));
            let found = spellings.short_bodies(&self.bodies.iter().map(|(file, _)| file.as_str()).collect());
            let found: HashSet<&String> = found.iter().map(|body| &body.text).collect();
            changes.spoils_shortcuts |= self.bodies.iter().any(|(_, text)| !found.contains(text));
        }
        Ok(changes)
    }

    /// Gives Rust the constants that may change as they were, where there are no headers to ask.
    pub(crate) fn write_followed(&self, out: &Path) -> Result<()> {
        self.followed.iter().try_for_each(|(symbol, bytes)| write(&out.join(symbol), bytes))
    }

    fn compare_values(&self, object: &Path, out: &Path, changes: &mut Changes) -> Result<()> {
        let bytes = read(object)?;
        let constants = Constants::parse(&bytes).map_err(Error::damaged(object))?;
        for (symbol, _) in &self.followed {
            let data = constants.get(symbol).ok_or_else(|| Error::damaged(object)(format!("no {symbol}")))?;
            write(&out.join(symbol), data.for_rust())?;
        }
        let holds =
            |value: &Value| constants.get(&value.symbol).is_some_and(|it| it.to_string() == value.data);
        changes.breaking.extend(self.values.iter().filter(|it| !holds(it)).map(|it| it.what.clone()));
        changes.spoils_shortcuts |= !self.called.iter().all(holds);
        Ok(())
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
