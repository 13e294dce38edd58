//! The C or C++ side of a call.

use super::shape::Wire;
use super::signature::{Arg, Call, GIVEN_BITS};
use super::{Lowering, Outcome};
use crate::config::preset::Pattern;
use crate::model::ir::*;
use crate::model::skip::Skip;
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
fn fill(template: &str, object: &str, args: &[String]) -> String {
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

impl Lowering<'_> {
    /// The function that every wrapper's `catch` calls. It knows the preset's `messages`.
    pub(super) fn write_exception_handler(&mut self) {
        self.on_exception = "pontoon::caught".to_owned();
        let own = self
            .preset
            .messages
            .iter()
            .filter(|(class, _)| self.api.records.iter().any(|it| class.matches(&it.head.subject())));
        let own = own.map(|(class, method)| (class.text(), method));
        let rules =
            own.chain(self.setup.inherited.messages.iter().map(|(class, method)| (class.as_str(), method)));
        let catches: String = rules
            .map(|(class, method)| {
                format!(" catch (const {class} &e) {{ text = e.{method}(); return true; }}")
            })
            .collect();
        if !catches.is_empty() {
            let rule = format!(
                "[](std::string &text) {{ try {{ throw; }}{catches} catch (...) {{ return false; }} }}"
            );
            let text = format!(
                "__attribute__((cold, noinline)) static void *$name() noexcept {{ return pontoon::caught({rule}); }}"
            );
            match self.draft("caught", &text) {
                Ok(piece) => self.on_exception = self.keep(Piece { is_shared: true, ..piece }),
                Err(skip) => {
                    // The compiler's message names the method that is wrong.
                    let (mut rules, skip) = (self.preset.messages.iter(), skip.to_string());
                    let wrong = rules.find(|(_, method)| skip.contains(&format!("'{method}'")));
                    let place = wrong.map_or(self.preset.place(&["messages"]), |it| it.0.place().to_owned());
                    self.misfit(&place, format!("a rule in `messages` is wrong: {skip}"));
                }
            }
        }
    }

    /// A call of the preset's `repair` function for each object that `function` may leave half changed:
    /// what it takes by mutable reference, and its first operand if it returns a reference.
    pub(super) fn repairs(&self, function: &Function) -> String {
        if self.preset.repair.is_empty() {
            return String::new();
        }
        let is_in_place = function.result.is_reference();
        let object = function.receiver().and(function.head.scope.record).map(|id| (id, "pn_self".to_owned()));
        let params = function.params.iter().enumerate().filter_map(|(at, param)| {
            let TypeKind::Reference(target) = &param.ty.kind else { return None };
            let is_changed = !target.is_const || is_in_place && at == 0 && object.is_none();
            Some((target.record().filter(|_| is_changed && param.default.is_none())?, format!("pn_{at}")))
        });
        let repair = |(id, address): (RecordId, String)| {
            let class = &self.api[id];
            let mender = Pattern::lookup(&self.preset.repair, &class.head.subject())
                .filter(|_| class.kin.is_none())?;
            Some(format!("::{mender}(*({} *){address}); ", class.spelling))
        };
        object.clone().filter(|_| is_in_place).into_iter().chain(params).filter_map(repair).collect()
    }

    /// A function that returns null, or in C++ what `body` throws.
    pub(super) fn guarded(&self, params: &str, body: &str) -> String {
        self.guarded_with(params, body, "")
    }

    fn guarded_with(&self, params: &str, body: &str, repairs: &str) -> String {
        if !self.api.is_cxx {
            return format!(
                "void *$name({}) {{\n    {body}\n    return 0;\n}}",
                if params.is_empty() { "void" } else { params }
            );
        }
        let handler = &self.on_exception;
        let block = format!("{{\n    {body}\n    return nullptr;\n}}");
        format!(
            "extern \"C\" void *$name({params}) noexcept try {block} catch (...) {{ {repairs}return {handler}(); }}"
        )
    }

    /// What goes before `::` to name a member of a class.
    pub(super) fn qualifier(&self, id: RecordId) -> String {
        format!("pontoon::Id<{}>", self.api[id].spelling)
    }

    /// The ways to call a function, best first.
    pub(super) fn callees(&self, function: &Function) -> Vec<String> {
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
    pub(super) fn wrapper(&self, name: &str, call: &Call, callees: &[String]) -> Outcome<Piece> {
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
            .chain((!matches!(call.result.wire, Wire::Void)).then(|| "void *pn_out".to_owned()))
            .collect();
        let object = call.object.as_ref().map_or(String::new(), |object| match self.api.is_cxx {
            true => {
                format!("static_cast<{0} {1}>(*({0} *)pn_self)", object.spelling, object.receiver.spelling())
            }
            false => format!("(*({} *)pn_self)", object.spelling),
        });
        let statement = |args: &[String]| {
            let expression = fill(callee, &object, args);
            match &call.result.wire {
                Wire::Void => format!("(void)({expression});"),
                Wire::Direct(direct) => direct.store.replacen('$', &expression, 1),
                _ if call.places_span() => format!("pontoon::place_span(pn_out, {expression});"),
                _ => format!("pontoon::deliver<{}>(pn_out, {expression});", call.result.codec),
            }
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
