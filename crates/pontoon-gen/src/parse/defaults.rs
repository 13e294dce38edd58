//! Default arguments, respelled so that C++ can evaluate them in the shim's scope.
//!
//! C++ cannot skip one default and give the next, so the builder needs each as an expression.

use std::collections::HashMap;

use clang_sys::*;

use super::importer::Importer;
use super::templates::is_parameter;
use crate::clang::{Cursor, Number};
use crate::ir::*;

impl<'u> Importer<'_, '_, 'u> {
    pub fn read_defaults(&mut self, id: FunctionId, cursor: Cursor<'u>) {
        let function = &self.state.api[id];
        // A function with C linkage keeps its C signature.
        if !self.state.api.is_cxx
            || matches!(function.callee, Callee::Symbol(_))
            || !function.head.is_selected()
        {
            return;
        }
        // An instantiation has no defaults until a call needs them; its template has them all.
        let written =
            std::iter::successors(Some(cursor), |it| it.template()).last().unwrap_or(cursor).params();
        if written.len() != function.params.len() {
            return;
        }
        for (at, param) in written.into_iter().enumerate() {
            if let (None, Some(initializer)) = (&self.state.api[id].params[at].default, param.initializer()) {
                let default = self.default_arg(id, at, param, initializer);
                self.api()[id].params[at].default = default;
            }
        }
    }

    fn default_arg(
        &mut self,
        id: FunctionId,
        at: usize,
        param: Cursor<'u>,
        value: Cursor<'u>,
    ) -> Option<DefaultArg> {
        let written = param.printed().split_once(" = ")?.1.to_owned();
        let api = &self.state.api;
        let ty = &api[id].params[at].ty;
        let is_small = matches!(ty.kind, TypeKind::Enum(_)) || ty.prim().is_some_and(|prim| prim.size() <= 8);
        if let Some(Number::Integer(number)) =
            (is_small && is_pure(value)).then(|| value.evaluate()).flatten()
        {
            let expression = format!("static_cast<{}>({}ull)", ty.spell(api), number as u64);
            return Some(DefaultArg { written, expression, private_members: Vec::new() });
        }

        let (mut names, mut private_members) = (HashMap::new(), Vec::new());
        let references =
            [CXCursor_DeclRefExpr, CXCursor_TypeRef, CXCursor_TemplateRef, CXCursor_NamespaceRef];
        let used = value.descendants().into_iter().filter(|it| references.contains(&it.kind()));
        for target in used.filter_map(Cursor::referenced) {
            let Some(mut name) = self.global_name(id, target) else { continue };
            if target.access() != Access::Public
                && [CXCursor_VarDecl, CXCursor_CXXMethod].contains(&target.kind())
            {
                private_members.push(name);
                name = format!("${}", private_members.len() - 1);
            }
            names.insert(target.name(), name);
        }
        Some(DefaultArg { expression: respell(&written, &names), written, private_members })
    }

    /// What names `target` from anywhere, for the instantiation that the function belongs to.
    fn global_name(&mut self, id: FunctionId, target: Cursor<'u>) -> Option<String> {
        let parent = target.parent()?;
        let (api, name) = (&self.state.api, target.name());
        let owner = api[id].head.scope.record.map(|owner| &api[owner]);
        if is_parameter(&target) {
            let instance =
                if parent.kind() == CXCursor_ClassTemplate { &owner?.instance } else { &api[id].instance };
            let at =
                parent.children().iter().filter(|it| is_parameter(it)).position(|it| it.name() == name)?;
            let arg = instance.as_ref()?.args.get(at)?;
            return Some(
                arg.ty
                    .as_ref()
                    .map_or(format!("({})", arg.display), |ty| format!("pontoon::Id<{}>", ty.spell(api))),
            );
        }
        match parent.kind() {
            _ if name.starts_with("operator") || name.starts_with("__builtin") => None,
            CXCursor_ClassTemplate | CXCursor_ClassTemplatePartialSpecialization => {
                Some(format!("{}::{name}", owner?.spelling))
            }
            CXCursor_EnumDecl if !parent.is_unnamed() => {
                Some(format!("{}::{name}", self.global_name(id, parent)?))
            }
            _ if parent.is_record() => Some(format!("{}::{name}", super::types::shim_spelling(parent.ty()))),
            _ => {
                let scope = self.scope_of(target);
                Some(format!("::{}", self.state.qualify(&scope, &name)))
            }
        }
    }
}

/// Whether evaluating it once is as good as evaluating it at every call.
fn is_pure(value: Cursor) -> bool {
    value.descendants().into_iter().all(|part| {
        let is_dependent = part.ty().spelling().contains("dependent");
        !is_dependent
            && ![CXCursor_CallExpr, CXCursor_BinaryOperator, CXCursor_TypeRef].contains(&part.kind())
    })
}

/// Replaces each identifier that starts a name. Those after `::`, `.` or `->`, and literals, stay.
fn respell(expression: &str, names: &HashMap<String, String>) -> String {
    let (mut respelled, mut rest) = (String::new(), expression);
    while let Some(first) = rest.chars().next() {
        let len = match first {
            '"' | '\'' => {
                let mut escaped = false;
                let closes = |letter| {
                    !std::mem::replace(&mut escaped, false) && {
                        escaped = letter == '\\';
                        letter == first
                    }
                };
                rest[1..].find(closes).map_or(rest.len(), |at| at + 2)
            }
            _ => rest
                .find(|letter: char| !letter.is_alphanumeric() && letter != '_')
                .unwrap_or(rest.len())
                .max(first.len_utf8()),
        };
        let (token, after) = rest.split_at(len);
        let is_member = ["::", ".", "->"].iter().any(|before| respelled.ends_with(before));
        respelled += names.get(token).filter(|_| !is_member).map_or(token, String::as_str);
        rest = after;
    }
    respelled
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_start_of_a_name_is_qualified() {
        let names = HashMap::from([("k".to_owned(), "::ns::k".to_owned())]);
        assert_eq!(
            respell(r#"f(k, a.k, T::k, "k\"k", 'k', kk)"#, &names),
            r#"f(::ns::k, a.k, T::k, "k\"k", 'k', kk)"#
        );
    }
}
