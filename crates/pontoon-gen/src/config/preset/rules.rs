//! Asking a preset about a declaration.

use std::collections::BTreeMap;

use super::roles::RulePlace;
use super::{Pattern, Preset, Roles};
use crate::model::ir::{Field, Function};
use crate::model::subject::Subject;
use crate::{Error, Result};

impl Pattern {
    /// Whether any of `patterns` matches, and no exception among them.
    pub(crate) fn any(patterns: &[Self], subject: &Subject) -> bool {
        Self::any_of(patterns, std::slice::from_ref(subject))
    }

    /// The same for something that has several names.
    pub(crate) fn any_of(patterns: &[Self], subjects: &[Subject]) -> bool {
        Self::deciding(patterns, subjects).is_some_and(|pattern| !pattern.is_exception())
    }

    /// An exception that matches, or else the first pattern that does. All are tried, so that each counts as used.
    pub(crate) fn deciding<'p>(patterns: &'p [Self], subjects: &[Subject]) -> Option<&'p Self> {
        let mut found = None;
        for subject in subjects {
            for pattern in patterns {
                if pattern.matches(subject) && (found.is_none() || pattern.is_exception()) {
                    found = Some(pattern);
                }
            }
        }
        found
    }

    /// The value of the most precise pattern that matches.
    pub(crate) fn lookup<'a, T>(table: &'a BTreeMap<Self, T>, subject: &Subject) -> Option<&'a T> {
        Self::lookup_rule(table, subject).map(|(_, value)| value)
    }

    /// The same with that pattern.
    pub(crate) fn lookup_rule<'a, T>(
        table: &'a BTreeMap<Self, T>,
        subject: &Subject,
    ) -> Option<(&'a Self, &'a T)> {
        let matching = table.iter().filter(|(pattern, _)| pattern.matches(subject));
        matching.max_by_key(|(pattern, _)| pattern.precision())
    }
}

impl Preset {
    /// The roles of a parameter, found by its `name` or else by the `spelling` of its type.
    pub(crate) fn roles(
        &self,
        function: &Subject,
        name: &str,
        spelling: &str,
        fit: impl Fn(&Roles) -> bool,
    ) -> Roles {
        let tables = self.params.iter().filter(|(pattern, _)| pattern.fits(function));
        let rules =
            tables.flat_map(|(pattern, table)| table.iter().map(move |(key, roles)| (pattern, key, roles)));
        rules
            .filter(|(_, key, roles)| (key.is(name) || key.is(spelling)) && fit(roles))
            .inspect(|(pattern, key, _)| [pattern, key].into_iter().for_each(|used| used.mark_used()))
            .max_by_key(|(pattern, key, _)| (key.is(name), pattern.precision()))
            .map(|(_, key, roles)| Roles { place: RulePlace(key.place().to_owned()), ..roles.clone() })
            .unwrap_or_default()
    }

    /// Whether only its class may change a field.
    pub(crate) fn is_read_only(&self, field: &Field) -> bool {
        !self.read_only.is_empty() && Pattern::any(&self.read_only, &field.head.subject())
    }

    /// Whether C can call a Rust closure, whose panic then waits for a C function to return.
    pub(crate) fn has_c_callbacks(&self) -> bool {
        self.params.values().flat_map(|table| table.values()).any(|roles| roles.context.is_some())
    }

    /// Whether `rename` gives a function its name.
    pub(crate) fn renames(&self, function: &Function) -> bool {
        Pattern::lookup(&self.rename, &function.subject()).is_some()
    }

    /// The word that `overloads` gives a function for the type of one of its parameters.
    pub(crate) fn overload_word(&self, function: &Function) -> Option<&String> {
        let subject = function.subject();
        let mut tables = self.overloads.iter().filter(|(pattern, _)| pattern.matches(&subject));
        tables.find_map(|(_, words)| {
            function.params.iter().find_map(|it| Pattern::lookup(words, &Subject::named(&it.spelling)))
        })
    }

    /// Fails with every rule that matched nothing. `names` are the declarations it could have meant.
    pub(crate) fn require_every_rule_used(&self, names: &[&str]) -> Result<()> {
        let loads = self.load.values();
        let lists: [(&str, Vec<&Pattern>); 33] = [
            ("files", self.files.iter().collect()),
            ("select", self.select.iter().collect()),
            ("exclude", self.exclude.iter().collect()),
            ("safe", self.safe.iter().collect()),
            ("unsafe", self.r#unsafe.iter().collect()),
            ("no-fail", self.no_fail.iter().collect()),
            ("read-only", self.read_only.iter().collect()),
            ("relocatable", self.relocatable.iter().collect()),
            ("shared", self.shared.iter().collect()),
            ("borrowing", self.borrowing.iter().collect()),
            ("views", self.views.iter().collect()),
            ("owners", self.owners.iter().collect()),
            ("interior-mutable", self.interior_mutable.iter().collect()),
            ("send", self.send.iter().collect()),
            ("sync", self.sync.iter().collect()),
            ("same-thread", self.same_thread.iter().collect()),
            ("sealed", self.sealed.iter().collect()),
            ("closed", self.closed.iter().collect()),
            ("holders", self.holders.iter().collect()),
            ("setters", self.setters.iter().flat_map(|(methods, parameter)| [methods, parameter]).collect()),
            ("rename", self.rename.keys().collect()),
            (
                "overloads",
                self.overloads.iter().flat_map(|(pattern, words)| words.keys().chain([pattern])).collect(),
            ),
            ("kin", self.kin.keys().collect()),
            ("constants", self.constants.keys().collect()),
            ("defaults", self.defaults.keys().collect()),
            ("messages", self.messages.keys().collect()),
            ("requires", self.requires.conditions.keys().collect()),
            ("status", self.status.iter().flat_map(|(ty, rule)| rule.functions.iter().chain([ty])).collect()),
            ("repair", self.repair.keys().collect()),
            ("instead", self.instead.keys().collect()),
            ("guards", self.guards.keys().collect()),
            (
                "load",
                loads
                    .flat_map(|l| [&l.headers, &l.functions, &l.missing_library, &l.missing_symbol])
                    .flatten()
                    .collect(),
            ),
            ("params", {
                let required = self.params.iter().filter(|(pattern, _)| !pattern.is_optional());
                required.flat_map(|(pattern, table)| table.keys().chain([pattern])).collect()
            }),
        ];
        let rules =
            lists.iter().flat_map(|(key, patterns)| patterns.iter().map(move |pattern| (key, pattern)));
        let mut unused =
            rules.filter_map(|(key, pattern)| pattern.require_use(key, names.iter().copied()).err());
        // Parsing a large library again for each would take long.
        match unused.next() {
            Some(Error::Preset { place, problem }) => {
                let problem = unused.fold(problem, |text, error| format!("{text}\n{error}"));
                Err(Error::Preset { place, problem })
            }
            first => first.map_or(Ok(()), Err),
        }
    }
}
