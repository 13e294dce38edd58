//! The C or C++ side of a call.

use super::shape::Wire;
use super::signature::{Arg, Call};
use super::{Lowering, Outcome};
use crate::ir::*;
use crate::preset::Pattern;
use crate::shim::Piece;
use crate::skip::Skip;

/// The codecs that call `Reader::keep`.
const KEEPERS: [&str; 3] = ["pontoon::Function<", "pontoon::Unowned<", "pontoon::View<"];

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
                Err(skip) => self.out.misfits.push(format!("a rule in `messages` is wrong: {skip}")),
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
        let head = &function.head;
        let name = match &function.callee {
            Callee::Expression(expression) => return vec![expression.clone()],
            Callee::Friend(name) => return vec![format!("{name}($args)")],
            _ if function.origin == Origin::Conversion => {
                format!("operator pontoon::Id<{}>", function.result.spell(self.api))
            }
            Callee::Symbol(_) => head.name.clone(),
            Callee::Named(name) => name.clone(),
        };
        let scope = match head.scope.record {
            Some(owner) => format!("{}::", self.qualifier(owner)),
            None if self.api.is_cxx => {
                head.scope.namespaces.iter().fold("::".to_owned(), |scope, inner| scope + inner + "::")
            }
            None => return vec![format!("({name})($args)")],
        };
        // The parentheses keep a function-like macro of the same name out of it.
        let params: Vec<String> = function.params.iter().map(|param| param.ty.spell(self.api)).collect();
        let (result, params) = (function.result.spell(self.api), params.join(", "));
        match function.receiver() {
            None => vec![
                format!("({scope}{name})($args)"),
                format!("static_cast<{result} (*)({params})>(&{scope}{name})($args)"),
            ],
            Some(_) => {
                let qualifiers = function.overload.rsplit(')').next().unwrap_or_default();
                let exact = format!("static_cast<{result} ({scope}*)({params}){qualifiers}>(&{scope}{name})");
                vec![format!("($self.{name})($args)"), format!("($self.*{exact})($args)")]
            }
        }
    }

    /// The first wrapper for a call that is not known to fail.
    pub(super) fn wrapper(&self, name: &str, call: &Call, callees: &[String]) -> Outcome<Piece> {
        let has_defaults = call.required < call.args.len();
        let trailing = callees.first().filter(|_| has_defaults).map(|callee| (callee, Defaults::Trailing));
        let mut first_failure = None;
        for (at, (callee, defaults)) in
            callees.iter().map(|callee| (callee, Defaults::Respelled)).chain(trailing).enumerate()
        {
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
        let params: Vec<String> = (call.object.iter().map(|_| "void *pn_self".to_owned()))
            .chain(call.args.iter().enumerate().map(declare))
            .chain((call.required < call.args.len()).then(|| "unsigned long long pn_given".to_owned()))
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
        let mut before = String::new();
        let body = if defaults == Defaults::Trailing {
            let case = |count: usize| {
                format!(
                    "if (pn_given == {}u) {{ {} }} else ",
                    (1u128 << (count - call.required)) - 1,
                    statement(&args[..count])
                )
            };
            let gap =
                "throw std::invalid_argument(\"set every argument that comes before the last one you set\");";
            (call.required..=args.len()).map(case).collect::<String>() + gap
        } else {
            for (at, arg) in call.args.iter().enumerate() {
                let Some(default) = &arg.default else { continue };
                let keys: Vec<String> =
                    (0..default.private_members.len()).map(|member| format!("$name_{at}_{member}")).collect();
                for (key, member) in keys.iter().zip(&default.private_members) {
                    before += &format!(
                        "namespace pontoon {{ struct {key} {{ friend constexpr auto exposed({key}); }}; }}\n"
                    );
                    before += &format!("template struct pontoon::Expose<pontoon::{key}, &{member}>;\n");
                }
                let members: Vec<String> =
                    keys.iter().map(|key| format!("(*exposed(pontoon::{key}{{}}))")).collect();
                let (ty, value) = (self.argument_type(arg), fill(&default.expression, "", &members));
                args[at] = format!(
                    "(pn_given >> {} & 1 ? {} : pontoon::As<{ty}>::from({value}))",
                    at - call.required,
                    args[at]
                );
            }
            statement(&args)
        };
        before + &self.guarded_with(&params.join(", "), &body, &call.repairs)
    }

    /// An rvalue reference to a copy is bound to that copy.
    fn argument_type(&self, arg: &Arg) -> String {
        let is_copy = matches!(arg.ty.kind, TypeKind::Rvalue(_)) && arg.shape.is_temporary;
        if is_copy { arg.ty.referent() } else { &arg.ty }.spell(self.api)
    }

    /// An expression of exactly the parameter's type, so that C++ picks the right overload.
    fn argument(&self, at: usize, arg: &Arg) -> String {
        let codec = &arg.shape.codec;
        let store = if KEEPERS.iter().any(|it| codec.contains(it)) { ", pontoon::Store()" } else { "" };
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
