//! Macros. The compiler says what each one is; its tokens only say whether it is harmless to ask.

use std::collections::{BTreeMap, BTreeSet};

use clang_sys::*;

use super::declarations::constant;
use super::importer::Importer;
use super::probes::{Answer, Question};
use crate::Result;
use crate::clang::Cursor;
use crate::config::preset::Pattern;
use crate::model::ir::*;
use crate::model::skip::Skip;

/// Every macro by name, as last defined.
struct Macros<'u>(BTreeMap<String, Cursor<'u>>);

impl Macros<'_> {
    fn body(&self, name: &str) -> Vec<String> {
        self.0
            .get(name)
            .map_or(Vec::new(), |it| it.tokens().into_iter().skip(1).map(|token| token.text).collect())
    }

    /// The bodies of a macro and of every macro that it mentions.
    fn bodies(&self, name: &str) -> Vec<Vec<String>> {
        let (mut bodies, mut seen, mut unread) = (Vec::new(), BTreeSet::new(), vec![name.to_owned()]);
        while let Some(name) = unread.pop() {
            if self.0.contains_key(&name) && seen.insert(name.clone()) {
                bodies.push(self.body(&name));
                unread.extend(bodies.last().into_iter().flatten().cloned());
            }
        }
        bodies
    }
}

/// Whether a failed use of these tokens would leave the next line of a probe alone.
fn is_contained(body: &[String]) -> bool {
    let count = |token| body.iter().filter(|it| *it == token).count();
    [("(", ")"), ("{", "}"), ("[", "]")].into_iter().all(|(open, close)| count(open) == count(close))
        && [";", "_Pragma", "namespace", "template"].into_iter().all(|token| count(token) == 0)
}

impl<'u> Importer<'_, '_, 'u> {
    pub fn ask_about_macros(&mut self, top_level: &[Cursor<'u>]) -> Result<()> {
        let definitions = top_level.iter().filter(|cursor| cursor.kind() == CXCursor_MacroDefinition);
        let macros = Macros(definitions.map(|cursor| (cursor.name(), *cursor)).collect());
        for (name, &cursor) in &macros.0 {
            self.api().macro_names.insert(name.clone());
            let head = self.state.head_in(Scope::default(), cursor, name.clone());
            // `#define X X` only tells the preprocessor that the enumerator or variable `X` exists.
            if head.selection != Selection::Needed
                && self.state.is_used(&head.scope, cursor)
                && macros.body(name) != [name.as_str()]
            {
                self.ask_about_macro(head, cursor, &macros);
            }
        }
        let own = macros.0.iter().filter(|(_, it)| self.state.files.has(&self.state.files.locate(**it)));
        let own = own.map(|(name, _)| name.clone()).collect();
        self.state.note_macros(own, |name| macros.body(name));
        for (at, rule) in self.state.setup.preset.macros.iter().enumerate() {
            let (result, name, params) = prototype(rule).ok_or_else(|| rule.error("is not a C prototype"))?;
            self.ask(Question::MacroSignature(at), |probe| format!("{result} {probe}{params};"));
            if self.state.macros.contains_key(name) {
                rule.mark_used();
            }
            rule.require_use("macros", macros.0.keys().map(String::as_str))?;
        }
        Ok(())
    }

    fn ask_about_macro(&mut self, head: Head, cursor: Cursor<'u>, macros: &Macros) {
        let name = head.name.clone();
        let body = macros.body(&name);
        let is_function_like = cursor.is_function_like();
        let signature =
            format!("#define {name}{}{}", if is_function_like { "" } else { " " }, body.join(" "));
        let has_prototype =
            self.state.setup.preset.macros.iter().filter_map(prototype).any(|it| it.1 == name);
        if has_prototype {
            let head = Head { doc: Some(signature), ..head };
            self.state.macros.insert(name, head);
            return;
        }
        let bodies = if is_function_like { Vec::new() } else { macros.bodies(&name) };
        let has_value = !body.is_empty() && bodies.iter().all(|body| is_contained(body));
        if is_function_like || !has_value || !head.is_selected() {
            let reason = if is_function_like { Skip::FunctionMacro } else { Skip::NoValue };
            return self.unbindable(head, Kind::Macro, signature.trim_end().to_owned(), reason);
        }

        let mut first_tokens =
            std::iter::successors(Some(name.clone()), |it| macros.body(it).first().cloned()).take(64);
        let declared = Pattern::lookup(&self.state.setup.preset.constants, &head.subject()).cloned();
        let types = match declared {
            Some(ty) => vec![ty],
            None if first_tokens.any(|token| token == "{") => self.initialized_types(&name, &bodies),
            None => {
                let variable = if self.state.api.is_cxx { "auto" } else { "__auto_type" };
                let lines = |probe: &str| {
                    let ty = format!("typedef __typeof__({name}) {probe}_type;");
                    format!(
                        "{ty}\nstatic const {variable} {probe}_value = {name};\ntypedef {name} {probe}_alias;"
                    )
                };
                return self.ask_if_defined(Question::Macro { head, signature }, &name, lines);
            }
        };
        let line = |probe: &str, at, ty| format!("static const __typeof__({ty}) {probe}_{at} = {name};\n");
        let lines = |probe: &str| types.iter().enumerate().map(|(at, ty)| line(probe, at, ty)).collect();
        self.ask_if_defined(Question::Initializer { head, signature }, &name, lines);
    }

    fn ask_if_defined(&mut self, question: Question, name: &str, lines: impl FnOnce(&str) -> String) {
        self.ask(question, |probe| format!("#ifdef {name}\ntypedef int {probe};\n{}\n#endif", lines(probe)));
    }

    /// The structs that a brace list may be meant for, likeliest first: the one whose size it takes,
    /// then those that its name starts with.
    fn initialized_types(&self, name: &str, bodies: &[Vec<String>]) -> Vec<String> {
        let api = &self.state.api;
        let squash =
            |name: &str| name.trim_end_matches("_t").trim_end_matches("_s").replace('_', "").to_lowercase();
        let aliases = api
            .aliases
            .iter()
            .filter(|it| it.target.record().is_some())
            .map(|it| (&it.head, &it.head.qualified));
        let records = api.records.iter().filter(|it| !it.is_unnamed).map(|it| (&it.head, &it.spelling));
        let is_measured = |ty: &str| {
            let measures =
                |window: &[String]| window[0] == "sizeof" && window[1..].iter().any(|word| word == ty);
            bodies.iter().any(|body| body.windows(4).any(measures))
        };
        let mut ranked: Vec<(bool, usize, &String)> = aliases
            .chain(records)
            .map(|(head, spelling)| {
                let shared =
                    if squash(name).contains(&squash(&head.name)) { squash(&head.name).len() } else { 0 };
                (is_measured(&head.name), shared, spelling)
            })
            .filter(|&(is_measured, shared, _)| is_measured || shared > 2)
            .collect();
        ranked
            .sort_by_key(|&(is_measured, shared, _)| std::cmp::Reverse((is_measured && shared > 0, shared)));
        ranked.into_iter().map(|(_, _, spelling)| spelling.clone()).collect()
    }

    pub fn read_macro(&mut self, head: Head, signature: String, answer: &Answer<'u>) {
        let head = Head { doc: Some(signature.clone()), ..head };
        if let Some(alias) = answer.get("_alias") {
            let target = self.ty(alias.aliased_type());
            return self.api().aliases.push(Alias { head, target, is_macro: true, instance: None });
        }
        let named = answer.get_even_if_wrong("_type").and_then(sole_name);
        // An enumerator of C is an `int`, unless it is reached by its own name, which needs its enum bound here.
        let is_renamed = |it: &Cursor| {
            it.kind() != CXCursor_EnumConstantDecl
                || !self.state.api.is_cxx && self.state.files.has(&self.state.files.locate(*it))
        };
        if let Some(target) = named.filter(is_renamed) {
            let target = Target::Renamed(self.head(target).qualified);
            return self.api().usings.push(Using { head, target });
        }
        match (answer.get("_type"), answer.get("_value")) {
            (Some(ty), Some(value)) => {
                // Only the variable's type keeps its typedef, and only `typeof` keeps an array.
                let is_array = ty.aliased_type().canonical().len().is_some();
                let written = value.initializer().map(without_conversions).filter(|_| !is_array);
                let ty = self.ty(written.map_or(ty.aliased_type().canonical(), Cursor::ty));
                let value = constant(value, &ty);
                self.api().variables.push(Variable {
                    head,
                    ty,
                    value,
                    is_macro: true,
                    is_thread_local: false,
                    installed: None,
                });
            }
            (Some(_), None) => self.unbindable(head, Kind::Macro, signature, Skip::NotConstant),
            _ => self.unbindable(head, Kind::Macro, signature, Skip::NoValue),
        }
    }

    pub fn read_initializer(&mut self, head: Head, signature: String, answer: &Answer<'u>) {
        match answer.first_numbered() {
            Some(probe) => {
                let ty = self.ty(probe.ty().canonical());
                let is_brace_list = probe.initializer().is_some_and(|it| it.kind() == CXCursor_InitListExpr);
                let value = match constant(probe, &ty) {
                    Value::Initializer { data, .. } => Value::Initializer { is_brace_list, data },
                    number => number,
                };
                self.api().variables.push(Variable {
                    head: Head { doc: Some(signature), ..head },
                    ty,
                    value,
                    is_macro: true,
                    is_thread_local: false,
                    installed: None,
                });
            }
            None => self.unbindable(head, Kind::Macro, signature, Skip::UnknownInitializer),
        }
    }

    pub fn read_macro_signature(&mut self, rule: &Pattern, declaration: Cursor<'u>) {
        let Some((_, name, _)) = prototype(rule) else { return };
        let Some(head) = self.state.macros.get(name).cloned() else { return };
        let args: Vec<String> = (0..declaration.params().len()).map(|at| format!("(${at})")).collect();
        let is_call =
            head.doc.as_ref().is_some_and(|definition| definition.starts_with(&format!("#define {name}(")));
        let callee = Callee::Expression(if is_call {
            format!("{name}({})", args.join(", "))
        } else {
            name.to_owned()
        });
        let id = FunctionId(self.api().functions.len());
        self.api().functions.push(Function::new(
            head,
            FunctionKind::Free,
            Origin::Macro,
            TypeKind::Void.into(),
            callee,
        ));
        self.read_signature(id, declaration);
    }
}

/// The result, name and parameter list of `int F(int x)`.
fn prototype(rule: &Pattern) -> Option<(&str, &str, &str)> {
    let (start, params) = rule.parts();
    let start = start.trim_end();
    let (result, name) = start.split_at(start.rfind([' ', '*', '&'])? + 1);
    Some((result, name, params?))
}

fn without_conversions(expression: Cursor) -> Cursor {
    match expression.children()[..] {
        [inner] if expression.kind() == CXCursor_UnexposedExpr => without_conversions(inner),
        _ => expression,
    }
}

/// The function, variable or enumerator that an expression is nothing but the name of.
fn sole_name(declaration: Cursor) -> Option<Cursor> {
    let mut parts = declaration.descendants().into_iter().skip(1);
    let wrappers = [CXCursor_ParenExpr, CXCursor_UnexposedExpr];
    parts
        .find(|part| !wrappers.contains(&part.kind()))
        .filter(|part| part.kind() == CXCursor_DeclRefExpr)?
        .referenced()
}
