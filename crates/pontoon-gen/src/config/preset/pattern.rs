//! Patterns over qualified names.

use std::cell::Cell;
use std::cmp::Ordering;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::source;
use crate::model::subject::{Subject, squeeze};
use crate::{Error, Result};

/// What a rule applies to: a qualified name in which `*` stands for any text.
///
/// With a parameter list it picks overloads, and there `*` is a pointer. A leading `?` marks a rule
/// for other versions of the library, which may match nothing, and a leading `!` an exception to its
/// list. A trailing `in FILE` keeps it to the headers whose paths end so. `Base+` is a class and all
/// that derive from it.
#[derive(Clone, Debug)]
pub struct Pattern {
    written: String,
    name: String,
    params: Option<String>,
    file: Option<String>,
    is_exception: bool,
    takes_derived: bool,
    place: String,
    matched: Cell<bool>,
}

impl Pattern {
    /// A pattern that was written at `place`, which an error about it will name.
    pub fn new(written: &str, place: &str) -> Self {
        let text = written.strip_prefix('?').unwrap_or(written);
        let (is_exception, text) = text.strip_prefix('!').map_or((false, text), |rest| (true, rest));
        let (text, file) = text
            .rsplit_once(" in ")
            .map_or((text, None), |(text, file)| (text, Some(format!("*/{}", file.trim()))));
        let (name, params) = split_params(text);
        let (name, params) = (squeeze(name), params.map(squeeze));
        let base =
            name.strip_suffix('+').filter(|base| !base.ends_with(['+', '*']) && !base.ends_with("operator"));
        let (takes_derived, name) = (base.is_some(), base.unwrap_or(&name).to_owned());
        Self {
            written: written.to_owned(),
            name,
            params,
            file,
            is_exception,
            takes_derived,
            place: place.to_owned(),
            matched: Cell::new(false),
        }
    }

    pub(super) fn written(&self) -> &str {
        &self.written
    }

    /// The text, without the mark for other versions.
    pub(crate) fn text(&self) -> &str {
        self.written.strip_prefix('?').unwrap_or(&self.written)
    }

    /// The text before the parameter list, and the list.
    pub(crate) fn parts(&self) -> (&str, Option<&str>) {
        split_params(self.text())
    }

    /// The file and line where it is written.
    pub(crate) fn place(&self) -> &str {
        &self.place
    }

    pub(crate) fn is_optional(&self) -> bool {
        self.written.starts_with('?')
    }

    /// Whether the pattern fits, without counting as a use of its rule.
    pub(crate) fn fits(&self, subject: &Subject) -> bool {
        let is_named = match self.takes_derived {
            true => subject.lineage.iter().any(|name| glob(&self.name, name)),
            false => glob(&self.name, &subject.name),
        };
        is_named
            && self.params.as_ref().is_none_or(|params| *params == subject.params)
            && self.file.as_ref().is_none_or(|file| glob(file, &subject.file))
    }

    pub(crate) fn is_exception(&self) -> bool {
        self.is_exception
    }

    pub(crate) fn matches(&self, subject: &Subject) -> bool {
        let fits = self.fits(subject);
        if fits {
            self.mark_used();
        }
        fits
    }

    /// Whether the pattern is exactly this text, in which `*` is a pointer.
    pub(crate) fn is(&self, text: &str) -> bool {
        squeeze(self.text()) == squeeze(text)
    }

    /// How much the pattern says. Where rules disagree, the one that says most wins.
    pub(crate) fn precision(&self) -> usize {
        self.name.bytes().filter(|&byte| byte != b'*').count() + self.params.as_ref().map_or(0, String::len)
    }

    pub(crate) fn mark_used(&self) {
        self.matched.set(true);
    }

    pub(crate) fn error(&self, problem: impl std::fmt::Display) -> Error {
        Error::preset(&self.place, format!("`{}` {problem}", self.text()))
    }

    /// Fails if the rule never applied, suggesting one of `names`.
    pub(crate) fn require_use<'a>(&self, key: &str, names: impl Iterator<Item = &'a str>) -> Result<()> {
        if self.matched.get() || self.is_optional() {
            return Ok(());
        }
        Err(self.error(
            match source::nearest(&self.name, names).filter(|meant| squeeze(meant) != self.name) {
                Some(meant) => format!("in `{key}` matches nothing; did you mean `{meant}`?"),
                None => {
                    format!("in `{key}` matches nothing; if it is for another version, start it with `?`")
                }
            },
        ))
    }
}

/// Splits before the last parameter list, which `operator()` and `Box<int(int)>` are not.
fn split_params(text: &str) -> (&str, Option<&str>) {
    let Some(close) = text.rfind(')').filter(|&at| !text[at..].contains(['>', ':', '*'])) else {
        return (text, None);
    };
    let mut depth = 0;
    let open = text[..=close].rfind(|letter| {
        depth += i32::from(letter == ')') - i32::from(letter == '(');
        depth == 0
    });
    match open {
        Some(open) if !text[..open].trim_end().ends_with("operator") => (&text[..open], Some(&text[open..])),
        _ => (text, None),
    }
}

/// Whether `text` fits `pattern`, in which `*` stands for any run of characters.
pub(crate) fn glob(pattern: &str, text: &str) -> bool {
    // Build scripts are not optimised and this runs millions of times, so it calls nothing.
    let (pattern, text) = (pattern.as_bytes(), text.as_bytes());
    let (mut wanted, mut at, mut last_star) = (0, 0, None);
    while at < text.len() {
        if wanted < pattern.len() && pattern[wanted] == b'*' {
            wanted += 1;
            if wanted == pattern.len() {
                return true;
            }
            last_star = Some((wanted, at));
        } else if wanted < pattern.len() && pattern[wanted] == text[at] {
            (wanted, at) = (wanted + 1, at + 1);
        } else if let Some((after_star, taken)) = last_star {
            (wanted, at, last_star) = (after_star, taken + 1, Some((after_star, taken + 1)));
        } else {
            return false;
        }
    }
    pattern[wanted..].iter().all(|&byte| byte == b'*')
}

impl<'de> Deserialize<'de> for Pattern {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = toml::Spanned::<String>::deserialize(deserializer)?;
        Ok(Self::new(text.get_ref(), &source::place(text.span().start)))
    }
}

impl Serialize for Pattern {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.written)
    }
}

// Equal text on two lines is two rules, so that a part cannot replace a rule of the preset.
impl Ord for Pattern {
    fn cmp(&self, other: &Self) -> Ordering {
        (&self.written, &self.place).cmp(&(&other.written, &other.place))
    }
}

impl PartialOrd for Pattern {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Pattern {}

pub(crate) type Patterns = Vec<Pattern>;

#[cfg(test)]
mod tests {
    use super::*;

    fn fits(pattern: &str, name: &str, params: &str) -> bool {
        Pattern::new(pattern, "test").fits(&Subject::new(name, params))
    }

    #[test]
    fn a_star_is_any_text() {
        assert!(fits("*", "a::b", "()"));
        assert!(fits("a::*::get*", "a::Box<int, 3>::get", "() const"));
        assert!(!fits("a*a", "a", ""));
        assert!(!fits("a::b", "a::bc", ""));
    }

    #[test]
    fn a_plus_takes_derived_classes_unless_it_is_an_operator() {
        let circle = Subject { lineage: vec!["Circle".into(), "Shape".into()], ..Subject::named("Circle") };
        assert!(Pattern::new("Shape+", "test").fits(&circle) && !Pattern::new("Shape", "test").fits(&circle));
        for pattern in ["T::operator+", "T::operator +", "T::*+"] {
            assert!(fits(pattern, "T::operator+", "(int)") && !fits(pattern, "T::operator-", "(int)"));
        }
        assert!(fits("T::operator++", "T::operator++", "()"));
    }

    #[test]
    fn a_parameter_list_picks_one_overload() {
        assert!(fits("f(const char*) const", "f", "(const char *) const"));
        assert!(!fits("f(const char*)", "f", "(const char *, int *)"));
        assert!(fits("T::operator()", "T::operator()", "(int)"));
        assert!(!fits("T::operator()(long)", "T::operator()", "(int)"));
        assert!(fits("Box<int(int)>::get", "Box<int (int)>::get", "()"));
    }
}
