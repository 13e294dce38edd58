//! `shim/recipe`, which tells a generated crate's build script what to do.
//!
//! It is a list of shell words: each key is followed by its values. The build script stays one line that every
//! release can compile, so that a crate from another release gets as far as being told to bind again.

use std::path::{Path, PathBuf};

use crate::check::{Expected, Parameter, Spelling, Value};
use crate::isolate::Owner;
use crate::target::{CxxLibrary, Target};
use crate::{Error, Language, Native, REVISION, Result, version};

/// How to build the C or C++ side of one set of bindings.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recipe {
    /// What the symbol of every wrapper starts with.
    pub prefix: String,
    /// The language of the shim.
    pub language: Language,
    /// What it was bound for. The file has only its name and its C++ library.
    pub target: Target,
    /// The files of wrappers, in the folder `shim`.
    pub wrappers: Vec<String>,
    /// Whether the preset says `split`.
    pub is_split: bool,
    /// Flags and libraries.
    pub native: Native,
    /// The files to compile with the shim.
    pub sources: Vec<PathBuf>,
    /// The libraries that are inherited, then the crate's own.
    pub owners: Vec<Owner>,
    /// What the headers said.
    pub expected: Expected,
}

/// How a crate was made.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Origin {
    /// The shell command that makes it again.
    pub command: String,
    /// Where to run that, from the crate's folder.
    pub folder: PathBuf,
}

/// The flag that caps the optimisation of a split shim. Its wrappers gain little from more than `-O1`, and
/// thousands of them would take several times as long.
pub fn split_flag(is_split: bool, level: &str) -> Option<&'static str> {
    (is_split && level != "0").then_some("-O1")
}

fn line(key: &str, values: &[&str]) -> String {
    values.iter().fold(key.to_owned(), |line, value| line + " " + &quoted(value)) + "\n"
}

impl Origin {
    /// The first line of the file. No release may change its form.
    pub fn text(&self) -> String {
        line("made-by", &[&release(), &self.command, &self.folder.to_string_lossy()])
    }

    /// The error for a crate in `folder` that has to be made again.
    pub(crate) fn stale(&self, folder: &Path, problem: String) -> Error {
        let folder = folder.join(&self.folder);
        let folder = quoted(&folder.canonicalize().unwrap_or(folder).to_string_lossy());
        Error::Stale { problem, command: format!("cd {folder} && {}", self.command) }
    }
}

fn quoted(word: &str) -> String {
    shlex::try_quote(word).map_or_else(|_| word.replace('\0', ""), Into::into)
}

fn release() -> String {
    format!("{} (revision {REVISION})", version())
}

impl Recipe {
    /// The file's place in a crate.
    pub const FILE: &str = "shim/recipe";

    /// The file's text after that of its [`Origin`].
    pub fn text(&self) -> String {
        let mut text = String::new();
        let mut line = |key: &str, values: &[&str]| text += &line(key, values);
        line("shim", &[self.language.name(), &self.prefix, if self.is_split { "split" } else { "whole" }]);
        line("target", &[self.target.triple, self.target.cxx_library.name()]);
        self.wrappers.iter().for_each(|file| line("wrappers", &[file]));
        self.native.flags.iter().for_each(|flag| line("flag", &[flag]));
        self.native.library_folders.iter().for_each(|folder| line("search", &[&folder.to_string_lossy()]));
        self.native.libraries.iter().for_each(|library| line("link", &[library]));
        self.sources.iter().for_each(|source| line("source", &[&source.to_string_lossy()]));
        for Owner { home, names } in &self.owners {
            let names = Vec::from_iter(names.iter().map(String::as_str)).join(" ");
            line("owner", &[&home.clone().unwrap_or_default().to_string_lossy(), &names]);
        }
        for (symbol, bytes) in &self.expected.followed {
            line("follow", &[symbol, &Vec::from_iter(bytes.iter().map(u8::to_string)).join(",")]);
        }
        self.expected.values.iter().for_each(|it| line("value", &[&it.what, &it.symbol, &it.data]));
        self.expected.called.iter().for_each(|it| line("called", &[&it.what, &it.symbol, &it.data]));
        self.expected.bodies.iter().for_each(|(file, text)| line("body", &[file, text]));
        for Spelling { what, tokens, parameter } in &self.expected.spellings {
            match parameter {
                Some(it) => {
                    line("default", &[what, tokens, &it.file, &it.function, &it.list, &it.at.to_string()])
                }
                None => line("macro", &[what, tokens]),
            }
        }
        text
    }

    /// Reads the file of the crate in `folder`. Relative paths stay so: a build script runs there.
    pub(crate) fn read(folder: &Path) -> Result<(Self, Origin)> {
        let file = folder.join(Self::FILE);
        let text = String::from_utf8_lossy(&crate::error::read(&file)?).replace("\r\n", "\n");
        let words = shlex::split(text.trim_start_matches('\u{feff}')).unwrap_or_default();
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let ["made-by", made_by, command, from, rest @ ..] = &words[..] else {
            return Err(Error::damaged(file)("it is damaged; run `pontoon bind` again"));
        };
        let origin = Origin { command: (*command).to_owned(), folder: from.into() };
        if *made_by != release() {
            let problem = format!("Pontoon {made_by} made this crate, and its runtime is {}.", release());
            return Err(origin.stale(folder, problem));
        }
        let recipe = Self::from_words(rest);
        Ok((recipe.ok_or_else(|| origin.stale(folder, format!("{} is damaged.", Self::FILE)))?, origin))
    }

    fn from_words(mut words: &[&str]) -> Option<Self> {
        let mut recipe = Self::default();
        let (native, expected) = (&mut recipe.native, &mut recipe.expected);
        while let Some((key, rest)) = words.split_first() {
            words = rest;
            let mut next = || words.split_off_first().map(|word| (*word).to_owned());
            match *key {
                "shim" => {
                    recipe.language = if next()? == "c" { Language::C } else { Language::Cxx };
                    (recipe.prefix, recipe.is_split) = (next()?, next()? == "split");
                }
                "target" => {
                    let (machine, library) = (Target::named(&next()?).ok()?, next()?);
                    let cxx_library = CxxLibrary::ALL.into_iter().find(|it| it.name() == library)?;
                    recipe.target = Target { cxx_library, ..machine };
                }
                "wrappers" => recipe.wrappers.push(next()?),
                "flag" => native.flags.push(next()?),
                "search" => native.library_folders.push(next()?.into()),
                "link" => native.libraries.push(next()?),
                "source" => recipe.sources.push(next()?.into()),
                "owner" => recipe.owners.push(Owner {
                    home: Some(next()?).filter(|home| !home.is_empty()).map(Into::into),
                    names: next()?.split_whitespace().map(Into::into).collect(),
                }),
                "follow" => {
                    expected.followed.push((next()?, next()?.split(',').flat_map(str::parse).collect()))
                }
                "value" => expected.values.push(Value { what: next()?, symbol: next()?, data: next()? }),
                "called" => expected.called.push(Value { what: next()?, symbol: next()?, data: next()? }),
                "body" => expected.bodies.push((next()?, next()?)),
                "macro" => {
                    expected.spellings.push(Spelling { what: next()?, tokens: next()?, parameter: None })
                }
                "default" => {
                    let (what, tokens, file, function, list) = (next()?, next()?, next()?, next()?, next()?);
                    let parameter = Some(Parameter { file, function, list, at: next()?.parse().ok()? });
                    expected.spellings.push(Spelling { what, tokens, parameter });
                }
                _ => return None,
            }
        }
        Some(recipe)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_back(text: &str) -> Result<(Recipe, Origin)> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("shim")).unwrap();
        std::fs::write(folder.path().join(Recipe::FILE), text).unwrap();
        Recipe::read(folder.path())
    }

    fn sample() -> (Recipe, Origin) {
        let parameter = Parameter { file: "a b.h".into(), function: "f".into(), list: "int ,".into(), at: 3 };
        let spelling =
            Spelling { what: "`f`".into(), tokens: "R\"(\n# '$x')\"".into(), parameter: Some(parameter) };
        let recipe = Recipe {
            language: Language::Cxx,
            target: Target { cxx_library: CxxLibrary::Libcxx, ..Target::AARCH64_LINUX },
            native: Native { flags: vec!["-DX=\"é\"".into()], ..Native::default() },
            owners: vec![
                Owner::default(),
                Owner { home: Some("..".into()), names: ["a".into(), "b".into()].into() },
            ],
            expected: Expected {
                spellings: vec![spelling],
                followed: vec![("v".into(), vec![7, 0])],
                ..Expected::default()
            },
            ..Recipe::default()
        };
        (recipe, Origin { command: "pontoon bind --safe '*'".into(), folder: ".".into() })
    }

    #[test]
    fn any_text_comes_back_also_after_git_has_changed_the_line_ends() {
        let (recipe, origin) = sample();
        let text = origin.text() + &recipe.text();
        assert_eq!(read_back(&text).unwrap(), sample());
        assert_eq!(read_back(&text.replace('\n', "\r\n")).unwrap(), sample());
    }

    #[test]
    fn another_release_gives_the_command() {
        let (recipe, origin) = sample();
        let error =
            read_back(&(origin.text().replace(version(), "0.0.9") + &recipe.text() + "unknown")).unwrap_err();
        assert!(error.to_string().contains("Pontoon 0.0.9") && error.to_string().ends_with(&origin.command));
    }
}
