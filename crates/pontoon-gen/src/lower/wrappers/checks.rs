//! A call between the checks of its preconditions and of its status.

use super::calls::{fill, store};
use crate::contract::Status;
use crate::model::ir::*;
use crate::plan::{Call, Checks};

/// `glue::Verdict` starts with a pointer to this.
const C_REPORT: &str =
    "(*(void (**)(void *, int, long long, const char *, __SIZE_TYPE__, void *))pn_verdict)";

/// The wrapper's further parameters.
pub fn params(checks: &Checks) -> impl Iterator<Item = String> {
    let lengths = checks.lengths.iter().map(|(at, _)| format!("__SIZE_TYPE__ pn_length_{at}"));
    lengths.chain(["void *pn_verdict".to_owned()])
}

fn mentions(expression: &str, name: &str) -> bool {
    expression.split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|word| word == name)
}

fn literal(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace(['\n', '\r'], " "))
}

/// Each argument is made once, and lives until the result is stored.
pub fn statement(
    api: &Api,
    call: &Call,
    checks: &Checks,
    callee: &str,
    object: &str,
    args: &[String],
) -> String {
    let held = Vec::from_iter((0..args.len()).map(|at| format!("pn_held_{at}")));
    let passed = |name: &String| {
        if api.is_cxx { format!("static_cast<decltype({name})>({name})") } else { name.clone() }
    };
    let invocation = fill(callee, object, &Vec::from_iter(held.iter().map(passed)));
    let scope = Scope { api, call, checks, object, held: &held };

    let mut body = String::from_iter(checks.conditions.iter().map(|it| scope.condition(it)));
    body.extend(checks.lengths.iter().map(|(at, length)| scope.length(*at, length)));
    body +=
        &checks.status.as_ref().map_or(store(call, &invocation), |status| scope.status(status, &invocation));
    if api.is_cxx {
        let params = Vec::from_iter(held.iter().map(|name| format!("auto &&{name}")));
        return format!("[&]({}) {{\n        {body}\n    }}({});", params.join(", "), args.join(", "));
    }
    let declared = call.args.iter().zip(&held).zip(args);
    String::from_iter(
        declared.map(|((arg, name), value)| format!("{} {name} = {value}; ", arg.ty.spell(api))),
    ) + &body
}

/// Gives the preset's expressions the names that they use.
struct Scope<'s> {
    api: &'s Api,
    call: &'s Call,
    checks: &'s Checks,
    object: &'s str,
    held: &'s [String],
}

impl Scope<'_> {
    /// The position and the name of each parameter that `expression` names.
    fn named<'e>(&'e self, expression: &'e str) -> impl Iterator<Item = (usize, &'e String)> {
        self.checks
            .names
            .iter()
            .enumerate()
            .take(self.held.len())
            .filter(|(_, name)| mentions(expression, name))
    }

    fn is_integer(&self, at: usize) -> bool {
        self.call.args[at].ty.referent().prim().is_some_and(Prim::is_integer)
    }

    /// With `is_wide`, integers have 128 bits, so that a product of them does not wrap.
    fn declarations(&self, expression: &str, is_wide: bool) -> String {
        let declare = |(at, name): (usize, &String)| match &self.held[at] {
            held if is_wide && self.is_integer(at) => format!("const __int128 {name} = {held}; "),
            held if self.api.is_cxx => format!("auto &{name} = {held}; "),
            held => format!("__typeof__({held}) {name} = {held}; "),
        };
        let has_self = self.call.object.is_some() && mentions(expression, "self");
        let object = has_self.then(|| format!("auto &&self = {}; ", self.object));
        object.into_iter().chain(self.named(expression).map(declare)).collect()
    }

    fn breach(&self, condition: &str, what: &str) -> String {
        let message = literal(&format!("`{}` requires {what}", self.checks.function));
        match self.api.is_cxx {
            true => format!("if (!({condition})) return pontoon::breach(pn_verdict, {message});"),
            false => format!(
                "if (!({condition})) {{ {C_REPORT}(pn_verdict, 0, 0, {message}, sizeof {message} - 1, 0); return 0; }}"
            ),
        }
    }

    fn condition(&self, condition: &str) -> String {
        let check = self.breach(condition, &format!("`{condition}`"));
        format!("{{ {}{check} }}\n        ", self.declarations(condition, false))
    }

    /// Two negative counts would give a length that looks right.
    fn length(&self, at: usize, length: &str) -> String {
        let counts = self.named(length).filter(|(at, _)| self.is_integer(*at));
        let signs = String::from_iter(counts.map(|(_, name)| format!("{name} >= 0 && ")));
        let what = format!("that `{}` has `{length}` elements", self.checks.names[at]);
        let check = self.breach(&format!("{signs}(__int128)pn_length_{at} == ({length})"), &what);
        format!("{{ {}{check} }}\n        ", self.declarations(length, true))
    }

    fn status(&self, status: &Status, invocation: &str) -> String {
        let Status { ok, error, message, code, keeps_object, value, .. } = status;
        let expressions =
            [Some(ok), message.as_ref(), code.as_ref(), value.as_ref().map(|it| &it.1)].into_iter().flatten();
        let names = self.declarations(&Vec::from_iter(expressions.cloned()).join(" "), false);
        if !self.api.is_cxx {
            let (code, message) = (code.as_ref().unwrap_or(error), message.as_deref().unwrap_or("0"));
            let stored = value
                .as_ref()
                .map_or(String::new(), |(_, value)| format!(" else {{ {} }}", store(self.call, value)));
            return format!(
                "__auto_type pn_status = {invocation}; {{ {names}{{ __typeof__(pn_status) status = pn_status; if (!({ok})) {{ \
                 const char *pn_text = {message}; \
                 {C_REPORT}(pn_verdict, 1, {code}, pn_text, pn_text ? __builtin_strlen(pn_text) : 0, 0); }}{stored} }} }}"
            );
        }
        let [code, message] = [code, message].map(|given| given.as_ref().unwrap_or(error));
        let stored = value
            .as_ref()
            .map_or(String::new(), |(_, value)| store(self.call, &format!("std::move({value})")));
        format!(
            "auto &&pn_status = {invocation};\n        {{ {names}{{ auto &status = pn_status; \
             if (!({ok})) return pontoon::fail<{keeps_object}>(pn_verdict, pontoon::code_of({code}, 0), \
             pontoon::text_of({message}), {error}); {stored} }} }}"
        )
    }
}
