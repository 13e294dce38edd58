//! A function for each recorded call. C++ picks the overload, and tells the type of the result.

use clang_sys::*;

use crate::clang::{Cursor, Ty};
use crate::config::uses::{Called, Instantiation};
use crate::model::ir::*;
use crate::model::skip::Skip;
use crate::parse::importer::Importer;
use crate::parse::probes::{Answer, Question};
use crate::parse::unnameable::result_type;

/// A recorded call while its probe is out.
pub struct UsedCall {
    recorded: Instantiation,
    head: Head,
    kind: FunctionKind,
    /// Its position among the used templates.
    template: Option<usize>,
    /// For each argument, whether its type is deduced.
    is_deduced: Vec<bool>,
    /// The ways to write the call, best first.
    expressions: Vec<String>,
    /// The same as the probe has them.
    samples: Vec<String>,
}

/// Rust has one form for what C++ may take as a reference or a pointer, and one for a string or a `const char *`.
fn ways_to_pass(types: &[String]) -> Vec<Vec<String>> {
    let way = |(by_address, as_c_string): (bool, bool)| {
        let argument = |(at, ty): (usize, &String)| match ty.as_str() {
            "const std::string &" if as_c_string => format!("${at}.c_str()"),
            _ if by_address && ty.ends_with('&') && !ty.contains("const") => format!("std::addressof(${at})"),
            _ => format!("${at}"),
        };
        Vec::from_iter(types.iter().enumerate().map(argument))
    };
    let mut ways = Vec::new();
    for way in [(false, false), (true, false), (false, true), (true, true)].map(way) {
        ways.extend(Some(way).filter(|way| !ways.contains(way)));
    }
    ways
}

fn result_of(probe: Cursor) -> Ty {
    probe.aliased_type().canonical()
}

impl<'u> Importer<'_, '_, 'u> {
    /// Asks about each recorded call that was not asked about, and whose callee is known by now.
    pub fn ask_about_uses(&mut self) {
        for recorded in self.state.setup.preset.uses.iter().flat_map(|uses| &uses.instantiations) {
            let Some((call, types)) = self.used_call(recorded) else { continue };
            if !self.state.seen.insert(recorded.label()) {
                continue;
            }
            let object = call.head.scope.record.zip(if let FunctionKind::Method(it) = call.kind {
                Some(it)
            } else {
                None
            });
            let object = object.map(|(id, receiver)| {
                sample(&format!("{} {}", self.state.api[id].spelling, receiver.spelling()))
            });
            let written = |expression: &String| {
                let arguments = types.iter().enumerate().rev();
                let expression = expression.replace("$self", object.as_deref().unwrap_or_default());
                arguments.fold(expression, |text, (at, ty)| text.replace(&format!("${at}"), &sample(ty)))
            };
            let results = Vec::from_iter(call.expressions.iter().map(written));
            let call = UsedCall { samples: results.clone(), ..call };
            let lists = [("params", types.join(", ")), ("types", recorded.types.join(", "))];
            self.state.depth = 0;
            self.ask(Question::Used(Box::new(call)), |probe| {
                let results = results
                    .iter()
                    .enumerate()
                    .map(|(at, it)| format!("using {probe}_{at} = decltype({it});"));
                let lists = lists.iter().map(|(name, list)| format!("using {probe}_{name} = void({list});"));
                Vec::from_iter(results.chain(lists)).join("\n")
            });
        }
    }

    /// With the type of each argument.
    fn used_call(&self, recorded: &Instantiation) -> Option<(UsedCall, Vec<String>)> {
        let api = &self.state.api;
        let class = |name: &str| {
            self.state.records.get(name.trim_start_matches("const ").trim_end_matches([' ', '&'])).copied()
        };
        // The lock has a class by its own name, which may be private or local.
        let spelled =
            |ty: &String| class(ty).map_or(ty.clone(), |id| ty.replacen(&api[id].key, &api[id].spelling, 1));
        let mut types = Vec::from_iter(recorded.arguments.iter().map(spelled));
        let (mut template, mut is_deduced) = (None, vec![true; types.len()]);
        let member = |owner: RecordId, name: String, scope: Scope| Head {
            qualified: self.state.qualify(&scope, &name),
            name,
            scope,
            doc: None,
            ..api[owner].head.clone()
        };
        let (head, kind, start) = match &recorded.of {
            Called::Function(key) => {
                let (at, form) = api.templates.iter().enumerate().find(|(_, it)| it.key() == *key)?;
                let (widths, mut deduced) =
                    (form.widths(types.len())?, std::mem::take(&mut types).into_iter());
                (template, is_deduced) = (Some(at), Vec::new());
                for ((_, param), width) in form.params.iter().zip(widths) {
                    types.extend(if let TemplateParam::Fixed(ty) = param {
                        Some(ty.spell(api))
                    } else {
                        None
                    });
                    is_deduced.resize(types.len(), false);
                    types.extend(deduced.by_ref().take(width));
                    is_deduced.resize(types.len(), true);
                }
                let explicit =
                    if form.types == 0 { String::new() } else { format!("<{}>", recorded.types.join(", ")) };
                let scope = form.receiver.map_or(api.qualifier(&form.head.scope), |_| "$self.".to_owned());
                let kind = form.receiver.map_or(FunctionKind::Free, FunctionKind::Method);
                (form.head.clone(), kind, format!("{scope}{}{explicit}", form.head.name))
            }
            Called::Constructor(name) => {
                let id = class(name).filter(|&id| api[id].definition.is_some())?;
                let head = member(id, api[id].head.name.clone(), self.state.scope_in(id));
                (head, FunctionKind::Constructor { is_converting: true }, format!("pontoon::Id<{name}>"))
            }
            Called::Operator(symbol) => {
                let id =
                    recorded.arguments.iter().find_map(|ty| class(ty).filter(|&id| api[id].kin.is_none()))?;
                let scope = Scope { record: None, ..api[id].head.scope.clone() };
                (member(id, format!("operator{symbol}"), scope), FunctionKind::Free, String::new())
            }
        };
        let expression = |arguments: Vec<String>| match &recorded.of {
            Called::Operator(symbol) => format!("({})", arguments.join(&format!(" {symbol} "))),
            _ => format!("{start}({})", arguments.join(", ")),
        };
        let expressions = ways_to_pass(&types).into_iter().map(expression).collect();
        Some((
            UsedCall {
                recorded: recorded.clone(),
                head,
                kind,
                template,
                is_deduced,
                expressions,
                samples: Vec::new(),
            },
            types,
        ))
    }

    pub fn read_used(&mut self, call: UsedCall, answer: &Answer<'u>, error: Option<&String>) {
        let UsedCall { recorded, mut head, kind, template, is_deduced, expressions, samples } = call;
        let mut ways = expressions
            .into_iter()
            .enumerate()
            .filter_map(|(at, it)| Some((answer.get(&format!("_{at}"))?, it, at)));
        let way = ways.next();
        let mut list = |suffix| {
            Some(Vec::from_iter(
                answer.get(suffix)?.aliased_type().params().into_iter().map(|it| self.ty(it)),
            ))
        };
        let (Some(given), Some(types), Some((probe, expression, at))) =
            (list("_params"), list("_types"), way)
        else {
            let kind = if head.scope.record.is_some() { Kind::Method } else { Kind::Function };
            let reason = Skip::DoesNotCompile(error.cloned().unwrap_or_default());
            return self.unbindable(head, kind, recorded.label(), reason);
        };
        let calls = probe.descendants().into_iter().filter(|it| it.kind() == CXCursor_CallExpr);
        let callee = calls.filter_map(Cursor::referenced).find(|it| it.name() == head.name);
        // The callee's parameters line up with the arguments, unless it is an operator and a method.
        let callee = callee.filter(|it| {
            matches!(kind, FunctionKind::Method(_)) || it.kind() != CXCursor_CXXMethod || it.is_static()
        });
        let params = self.used_params(&given, &is_deduced, callee);
        let has_temporary =
            given.iter().zip(&is_deduced).any(|(ty, &is_deduced)| is_deduced && !ty.is_reference());
        let result = match result_type(self, result_of(probe), &head, |_| samples[at].clone()) {
            _ if matches!(kind, FunctionKind::Constructor { .. }) => TypeKind::Void.into(),
            // `max(1, 2)` gives a reference to an argument, which Rust has given up.
            ty if has_temporary && ty.referent().is_const => ty.referent().with_const(false),
            ty if matches!(ty.kind, TypeKind::Rvalue(_)) => ty.referent().with_const(false),
            ty => ty.with_const(false),
        };

        let instance = Instance { template: head.qualified.clone(), args: Vec::new() };
        head.qualified +=
            &if types.is_empty() { String::new() } else { format!("<{}>", recorded.types.join(", ")) };
        let spellings = Vec::from_iter(given.iter().map(|ty| ty.spell(&self.state.api)));
        let constness = if kind == FunctionKind::Method(Receiver::Const) { " const" } else { "" };
        let function = Function {
            params,
            result_spelling: if result.is_void() { String::new() } else { result.spell(&self.state.api) },
            overload: format!("({}){constness}", spellings.join(", ")),
            instance: Some(instance),
            is_behind_generic: template.is_some(),
            // `decltype` does not look into a template's body, which may refuse the first way.
            other_ways: ways.filter(|way| result_of(way.0) == result_of(probe)).map(|way| way.1).collect(),
            ..Function::new(head, kind, Origin::Declared, result, Callee::Expression(expression))
        };
        let id = FunctionId(self.api().functions.len());
        self.api().functions.push(function);
        let arguments =
            given.into_iter().zip(is_deduced).filter_map(|(ty, is_deduced)| is_deduced.then_some(ty));
        let instance = UsedInstance { function: id, types, arguments: arguments.collect() };
        template.into_iter().for_each(|at| self.state.api.templates[at].instances.push(instance.clone()));
    }

    /// A value that the callee could point at is a reference, so that the contract sees that.
    fn used_params(&self, given: &[Type], is_deduced: &[bool], callee: Option<Cursor>) -> Vec<Param> {
        let declared = callee.map(Cursor::params).unwrap_or_default();
        let param = |(at, ty): (usize, &Type)| {
            let is_copied =
                ty.record().is_none() && declared.get(at).is_some_and(|it| !it.ty().is_reference());
            let is_lent = is_deduced[at] && !ty.is_reference() && !is_copied;
            let ty = if is_lent { ty.with_const(true).reference() } else { ty.clone() };
            Param { name: String::new(), spelling: ty.spell(&self.state.api), ty, default: None }
        };
        given.iter().enumerate().map(param).collect()
    }
}
