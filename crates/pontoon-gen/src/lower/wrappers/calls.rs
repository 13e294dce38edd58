//! The wrapper of a function.

use super::{Wrappers, checks};
use crate::lower::Outcome;
use crate::model::ir::*;
use crate::model::skip::Skip;
use crate::plan::{Arg, Call, GIVEN_BITS, Wire};
use crate::shim::{Piece, expose};

/// Who spells out the defaults that the caller leaves.
#[derive(Clone, Copy, PartialEq)]
enum Defaults {
    /// The wrapper, so any subset can be given.
    Respelled,
    /// The compiler, which can only supply the last ones.
    Trailing,
}

/// Replaces `$self`, `$args`, `$0`, `$1` and so on, in one pass.
pub(super) fn fill(template: &str, object: &str, args: &[String]) -> String {
    let mut parts = template.split('$');
    let mut filled = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let digits = part.find(|letter: char| !letter.is_ascii_digit()).unwrap_or(part.len());
        match (
            part[..digits].parse().ok().and_then(|at: usize| args.get(at)),
            part.strip_prefix("self"),
            part.strip_prefix("args"),
        ) {
            (Some(arg), _, _) => filled.extend([arg, &part[digits..]]),
            (_, Some(rest), _) => filled.extend([object, rest]),
            (_, _, Some(rest)) => filled.extend([&args.join(", "), rest]),
            _ => filled.extend(["$", part]),
        }
    }
    filled
}

/// The statement that gives Rust the value of `expression`, as the call's result.
pub(super) fn store(call: &Call, expression: &str) -> String {
    match &call.result.wire {
        Wire::Void => format!("(void)({expression});"),
        Wire::Direct(direct) => direct.store.replacen('$', expression, 1),
        _ if call.places_span() => format!("pontoon::place_span(pn_out, {expression});"),
        _ => format!("pontoon::deliver<{}>(pn_out, {expression});", call.result.codec),
    }
}

/// The method or field that an expression reaches, whose name a later macro may have taken.
fn member_name(expression: &str) -> Option<&str> {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let (_, member) = expression
        .split_once("$self.")
        .or_else(|| expression.strip_prefix("(pontoon::Id<")?.rsplit_once(">::"))?;
    member.split(|letter| !is_word(letter)).next()
}

impl Wrappers<'_> {
    /// The ways to call a function, best first.
    pub fn callees(&self, function: &Function) -> Vec<String> {
        let name = match (&function.callee, function.shim_name(self.api)) {
            (Callee::Expression(expression), _) => return vec![expression.clone()],
            (Callee::Friend(name), _) => return vec![format!("{name}($args)")],
            (_, name) => name.unwrap_or_default(),
        };
        // The parentheses keep a function-like macro of the same name out of it.
        let (scope, exact) = (self.api.qualifier(&function.head.scope), function.address(self.api, &name));
        match function.receiver() {
            None if !self.api.is_cxx => vec![format!("({name})($args)")],
            None => vec![format!("({scope}{name})($args)"), format!("{exact}($args)")],
            Some(_) => vec![format!("($self.{name})($args)"), format!("($self.*{exact})($args)")],
        }
    }

    /// The first wrapper for a call that is not known to fail.
    pub fn for_call(&self, name: &str, call: &Call, callees: &[String]) -> Outcome<Piece> {
        let has_defaults = call.required < call.args.len();
        let can_respell =
            call.args.iter().filter_map(|arg| arg.default.as_ref()).all(|it| it.respelled.is_some());
        let respelled = callees.iter().filter(|_| can_respell).map(|callee| (callee, Defaults::Respelled));
        let trailing = callees.first().filter(|_| has_defaults).map(|callee| (callee, Defaults::Trailing));
        let mut first_failure = None;
        for (at, (callee, defaults)) in respelled.chain(trailing).enumerate() {
            // The later callees only name the overload more exactly.
            let is_ambiguous = first_failure.iter().any(|it: &Skip| it.to_string().contains("ambiguous"));
            if at > 0 && defaults == Defaults::Respelled && !is_ambiguous {
                continue;
            }
            match self.draft(name, &self.wrapper_text(call, callee, defaults)) {
                Err(skip @ Skip::DoesNotCompile(_)) => _ = first_failure.get_or_insert(skip),
                settled => return settled,
            }
        }
        Err(first_failure.unwrap_or(Skip::Unbound(name.to_owned())))
    }

    fn wrapper_text(&self, call: &Call, callee: &str, defaults: Defaults) -> String {
        let declare = |(at, arg): (usize, &Arg)| match &arg.shape.wire {
            Wire::Direct(direct) => format!("{} pn_{at}", direct.cpp),
            _ => format!("void *pn_{at}"),
        };
        let words = (call.args.len() - call.required).div_ceil(GIVEN_BITS);
        let params: Vec<String> = (call.object.iter().map(|_| "void *pn_self".to_owned()))
            .chain(call.args.iter().enumerate().map(declare))
            .chain((0..words).map(|word| format!("unsigned long long pn_given_{word}")))
            .chain(call.checks.iter().flat_map(|it| checks::params(it)))
            .chain((!matches!(call.result.wire, Wire::Void)).then(|| "void *pn_out".to_owned()))
            .collect();
        let object = call.object.as_ref().map_or(String::new(), |object| match self.api.is_cxx {
            true => {
                format!("static_cast<{0} {1}>(*({0} *)pn_self)", object.spelling, object.receiver.spelling())
            }
            false => format!("(*({} *)pn_self)", object.spelling),
        });
        let statement = |args: &[String]| match &call.checks {
            Some(checks) => checks::statement(self.api, call, checks, callee, &object, args),
            None => store(call, &fill(callee, &object, args)),
        };

        let mut args: Vec<String> =
            call.args.iter().enumerate().map(|(at, arg)| self.argument(at, arg)).collect();
        let (mut before, mut hidden) = (String::new(), Vec::new());
        let body = if defaults == Defaults::Trailing {
            let case = |count: usize| {
                let bits = |word| (count - call.required).saturating_sub(word * GIVEN_BITS).min(GIVEN_BITS);
                let given =
                    (0..words).map(|word| format!("pn_given_{word} == {}u", (1u128 << bits(word)) - 1));
                format!(
                    "if ({}) {{ {} }} else ",
                    given.collect::<Vec<_>>().join(" && "),
                    statement(&args[..count])
                )
            };
            let gap =
                "throw std::invalid_argument(\"set every argument that comes before the last one you set\");";
            (call.required..=args.len()).map(case).collect::<String>() + gap
        } else {
            for (at, arg) in call.args.iter().enumerate() {
                let Some(default) = arg.default.as_ref().and_then(|it| it.respelled.as_ref()) else {
                    continue;
                };
                let expose = |(number, member)| expose(member, &format!("$name_{at}_{number}"), &mut before);
                let members: Vec<String> = default.private_members.iter().enumerate().map(expose).collect();
                let (ty, value) = (self.argument_type(arg), fill(&default.expression, "", &members));
                let (word, bit) = ((at - call.required) / GIVEN_BITS, (at - call.required) % GIVEN_BITS);
                args[at] = format!(
                    "(pn_given_{word} >> {bit} & 1 ? {} : pontoon::As<{ty}>::from({value}))",
                    args[at]
                );
                hidden.extend(default.hidden.iter().map(String::as_str));
            }
            statement(&args)
        };
        hidden.extend(member_name(callee));
        self.api.shielded(hidden, before + &self.guarded_with(&params.join(", "), &body, &call.repairs))
    }

    /// An rvalue reference to a copy is bound to that copy.
    fn argument_type(&self, arg: &Arg) -> String {
        let is_copy = matches!(arg.ty.kind, TypeKind::Rvalue(_)) && arg.shape.is_temporary;
        if is_copy { arg.ty.referent() } else { &arg.ty }.spell(self.api)
    }

    /// An expression of exactly the parameter's type, so that C++ picks the right overload.
    fn argument(&self, at: usize, arg: &Arg) -> String {
        let codec = &arg.shape.codec;
        let store = if codec.needs_store() { ", pontoon::Store()" } else { "" };
        let reader = format!("pontoon::Reader(pn_{at}{store}).self()");
        let value = match &arg.shape.wire {
            Wire::Direct(direct) if !self.api.is_cxx => {
                return direct.argument.replacen('$', &format!("pn_{at}"), 1);
            }
            Wire::Direct(direct) => {
                return format!(
                    "static_cast<{}>({})",
                    self.argument_type(arg),
                    direct.argument.replacen('$', &format!("pn_{at}"), 1)
                );
            }
            Wire::InOut(_) => format!("{codec}::Lent({reader}).get()"),
            _ => format!("{codec}::read({reader})"),
        };
        match arg.ty.pointee() {
            Some(pointee) => format!("std::addressof(static_cast<{} &>({value}))", pointee.spell(self.api)),
            None => format!("static_cast<{}>({value})", self.argument_type(arg)),
        }
    }
}
