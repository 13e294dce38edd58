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

/// Every precondition that the preset states for a function.
pub(super) fn conditions(preset: &Preset, subjects: &[Subject]) -> Vec<String> {
    let applies = |pattern: &Pattern| subjects.iter().any(|subject| pattern.matches(subject));
    preset
        .requires
        .conditions
        .iter()
        .filter(|(pattern, _)| applies(pattern))
        .map(|(_, it)| it.clone())
        .collect()
}

impl Contracts<'_> {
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
            Sugar::None => {}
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
