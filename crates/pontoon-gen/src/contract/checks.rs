//! What the shim checks around a call: its preconditions, and a result that is a status.

use super::Contracts;
use crate::config::preset::{Pattern, Preset, StatusRule};
use crate::model::ir::*;
use crate::model::subject::Subject;

/// A result that tells whether the call has failed. Each text is an expression over `status`.
#[derive(Clone, Debug)]
pub struct Status {
    /// The type that describes a failure.
    pub name: String,
    pub ok: String,
    /// That description.
    pub error: String,
    pub message: Option<String>,
    pub code: Option<String>,
    /// Whether the error can keep the description as an object, since that points at nothing.
    pub keeps_object: bool,
    /// What it holds if all went well.
    pub value: Option<(Type, String)>,
}

/// The condition about the parameter `name`, if it is one about `self`.
fn about(condition: &str, name: &str) -> Option<String> {
    let is_gap = |letter: char| !letter.is_alphanumeric() && letter != '_';
    let renamed = condition.split_inclusive(is_gap).flat_map(|piece| match piece.trim_end_matches(is_gap) {
        "self" => [name, &piece["self".len()..]],
        _ => ["", piece],
    });
    condition.split(is_gap).any(|word| word == "self").then(|| renamed.collect())
}

impl Contracts<'_> {
    /// Every precondition that the preset states for a function, or for the class of one of its parameters.
    pub(super) fn conditions(
        &self,
        function: &Function,
        preset: &Preset,
        subjects: &[Subject],
    ) -> Vec<String> {
        let rules = &preset.requires.conditions;
        let applies =
            |pattern: &Pattern, subjects: &[Subject]| subjects.iter().any(|subject| pattern.matches(subject));
        let mut all =
            Vec::from_iter(rules.iter().filter(|it| applies(it.0, subjects)).map(|it| it.1.clone()));
        for (at, param) in function.params.iter().enumerate().filter(|_| !rules.is_empty()) {
            // A class's own functions are how it comes to be right.
            let class = param.ty.referent().record().filter(|&id| Some(id) != function.head.scope.record);
            let Some(names) = class.map(|id| self.api[id].subjects()) else { continue };
            let stated = rules
                .iter()
                .filter(|(pattern, condition)| condition.contains("self") && applies(pattern, &names));
            all.extend(stated.filter_map(|(_, condition)| about(condition, &function.param_name(at))));
        }
        all
    }

    pub(super) fn status(&self, function: &Function, preset: &Preset) -> Option<Status> {
        let (api, result) = (self.api, &function.result);
        if function.origin != Origin::Declared || function.is_constructor() || function.operator().is_some() {
            return None;
        }
        let instance = result.record().and_then(|id| api[id].instance.as_ref());
        let argument = |at: usize| instance?.args.get(at)?.ty.clone();
        let is_plain_object = |ty: &Type| {
            let makeup = ty.record().and_then(|id| api[id].makeup);
            makeup.is_some_and(|makeup| self.reach.loose(makeup).is_empty())
        };
        // A number can be a count as well as a status.
        let held = if result.record().is_some() { argument(0) } else { Some(result.clone()) };
        let valued =
            |expression: &str| Some((held.clone().filter(|ty| !ty.is_void())?, expression.to_owned()));
        if let Some(expected) = instance.filter(|it| it.template == "std::expected") {
            return Some(Status {
                name: expected.args.get(1)?.display.clone(),
                ok: "status.has_value()".into(),
                error: "status.error()".into(),
                message: None,
                code: None,
                keeps_object: argument(1).as_ref().is_some_and(is_plain_object),
                value: valued("*status"),
            });
        }
        let (name, StatusRule { ok, message, code, value, .. }) = self.status_rule(function, preset)?;
        Some(Status {
            name,
            ok: ok.clone(),
            error: "status".into(),
            message: message.clone(),
            code: code.clone(),
            keeps_object: is_plain_object(result),
            value: value.as_deref().and_then(valued),
        })
    }

    /// With the name of the type. A status class's own functions only make and combine its values.
    fn status_rule<'p>(&self, function: &Function, preset: &'p Preset) -> Option<(String, &'p StatusRule)> {
        let (api, result) = (self.api, &function.result);
        if preset.status.is_empty() {
            return None;
        }
        let classes =
            Vec::from_iter(result.record().into_iter().flat_map(|id| [vec![id], api.ancestors(id)].concat()));
        let mut names = Vec::from_iter(classes.iter().flat_map(|&id| api[id].subjects()));
        match result.sugar {
            Sugar::Alias(id) => names.insert(0, api[id].head.subject()),
            Sugar::PointerSized => {
                names.push(Subject::named(function.result_spelling.trim_start_matches("std::")))
            }
            Sugar::None | Sugar::VaListByValue => {}
        }
        match result.kind {
            TypeKind::Enum(id) => names.push(api[id].head.subject()),
            TypeKind::Prim(prim) => names.push(Subject::named(prim.spelling())),
            _ => {}
        }
        let subjects = function.subjects();
        let covers =
            |rule: &&StatusRule| rule.functions.is_empty() || Pattern::any_of(&rule.functions, &subjects);
        let found = names
            .into_iter()
            .find_map(|name| Some((Pattern::lookup(&preset.status, &name).filter(covers)?, name)));
        let is_own = function.head.scope.record.is_some_and(|owner| classes.contains(&owner));
        let (rule, Subject { name, .. }) = found.filter(|_| !is_own)?;
        // A subject's name has no spaces.
        let number = result.prim().map(Prim::spelling).filter(|it| Subject::named(it).name == name);
        Some((number.map_or(name, str::to_owned), rule))
    }
}
