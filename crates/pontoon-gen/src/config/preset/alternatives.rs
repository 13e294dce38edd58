//! `{a|b}` in a rule, which stands for one rule with `a` and another with `b`.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::Pattern;
use crate::Result;

/// The most rules that one may stand for.
const LIMIT: usize = 1000;

impl Pattern {
    /// The patterns that this one stands for.
    pub fn alternatives(&self) -> Result<Vec<Self>> {
        let (mut done, mut pending) = (Vec::new(), vec![self.written().to_owned()]);
        while let Some(text) = pending.pop() {
            match first_choice(&text) {
                Some((before, choices, after)) => {
                    pending.extend(choices.rsplit('|').map(|choice| [before, choice, after].concat()));
                }
                None => done.push(Self::new(&text, self.place())),
            }
            if done.len() + pending.len() > LIMIT {
                return Err(self.error(format!("stands for more than {LIMIT} rules")));
            }
        }
        Ok(done)
    }
}

/// The text before, in and after the first braces that offer a choice. Those of `Box<Flags{A|B}>` are C++'s own.
fn first_choice(text: &str) -> Option<(&str, &str, &str)> {
    text.match_indices('{').find_map(|(at, _)| {
        let (before, (choices, after)) = (&text[..at], text[at + 1..].split_once('}')?);
        let is_in_template = before.matches('<').count() > before.matches('>').count();
        let follows_type =
            is_in_template && before.ends_with(|last: char| last.is_alphanumeric() || "_>".contains(last));
        (!follows_type && choices.contains('|') && !choices.contains('{')).then_some((before, choices, after))
    })
}

/// The value of a key.
pub(super) trait Rules {
    /// Replaces each rule with those that it stands for.
    fn spread(&mut self) -> Result<()> {
        Ok(())
    }
}

impl Rules for Vec<PathBuf> {}
impl Rules for Vec<String> {}
impl<T> Rules for BTreeMap<String, T> {}

impl Rules for Vec<Pattern> {
    fn spread(&mut self) -> Result<()> {
        *self = self.iter().map(Pattern::alternatives).collect::<Result<Vec<_>>>()?.concat();
        Ok(())
    }
}

impl<T: Clone> Rules for BTreeMap<Pattern, T> {
    fn spread(&mut self) -> Result<()> {
        for (pattern, value) in std::mem::take(self) {
            self.extend(pattern.alternatives()?.into_iter().map(|one| (one, value.clone())));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spread(text: &str) -> Vec<String> {
        Pattern::new(text, "test").alternatives().unwrap().iter().map(|it| it.written().into()).collect()
    }

    #[test]
    fn every_choice_meets_every_other() {
        assert_eq!(spread("?{A|B}::{get*|set}"), ["?A::get*", "?A::set", "?B::get*", "?B::set"]);
        assert_eq!(spread("env_{open|close}"), ["env_open", "env_close"]);
        assert_eq!(spread("f({const |}T &)"), ["f(const T &)", "f(T &)"]);
    }

    #[test]
    fn the_braces_of_cxx_stay() {
        for text in ["Box<Flags{A|B}>", "Box<Pair<int>{1|2}>", "f<{1, 2}>", "T::operator|", "f{"] {
            assert_eq!(spread(text), [text]);
        }
    }

    #[test]
    fn too_many_are_refused() {
        let error = Pattern::new(&"::{a|b}".repeat(60), "here:3").alternatives().unwrap_err().to_string();
        assert!(error.contains("here:3") && error.contains("more than 1000 rules"), "{error}");
    }
}
