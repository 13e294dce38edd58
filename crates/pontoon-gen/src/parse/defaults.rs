//! Default arguments, and what each name in them means where they are declared.
//!
//! C++ cannot skip one default and give the next, so a wrapper has to spell each in its own scope.

use clang_sys::*;

use super::importer::Importer;
use super::templates::is_parameter;
use crate::clang::{Cursor, Number};
use crate::model::ir::*;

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
        let declaration = std::iter::successors(Some(cursor), |it| it.template()).last().unwrap_or(cursor);
        let written = declaration.params();
        if written.len() != function.params.len() {
            return;
        }
        for (at, param) in written.into_iter().enumerate() {
            if let (None, Some(value)) = (&self.state.api[id].params[at].default, param.initializer()) {
                let source = DefaultSource {
                    place: declaration.location(),
                    tokens: param
                        .written_tokens()
                        .splitn(2, |it| it == "=")
                        .nth(1)
                        .unwrap_or_default()
                        .join(" "),
                    references: self.references(id, value),
                };
                let written = param.printed().split_once(" = ").map(|(_, value)| value.to_owned());
                self.api()[id].params[at].default = written.map(|written| DefaultArg {
                    written,
                    source: Some(Box::new(source)),
                    respelled: None,
                });
            }
        }
    }

    fn references(&mut self, id: FunctionId, value: Cursor<'u>) -> Vec<(String, Meaning)> {
        let kinds = [CXCursor_DeclRefExpr, CXCursor_TypeRef, CXCursor_TemplateRef, CXCursor_NamespaceRef];
        let used = value.descendants().into_iter().filter(|it| kinds.contains(&it.kind()));
        let targets = used.filter_map(Cursor::referenced);
        targets.filter_map(|target| Some((target.name(), self.meaning(id, target)?))).collect()
    }

    fn meaning(&mut self, id: FunctionId, target: Cursor<'u>) -> Option<Meaning> {
        let is_in_lambda = target.parent().is_some_and(|parent| parent.kind() == CXCursor_CXXMethod);
        if is_in_lambda && !is_parameter(&target) {
            return Some(Meaning::Qualified(target.name()));
        }
        let name = self.global_name(id, target)?;
        let is_hidden = target.access() != Access::Public;
        let is_enumerator = target.kind() == CXCursor_EnumConstantDecl;
        Some(match target.kind() {
            CXCursor_VarDecl | CXCursor_CXXMethod | CXCursor_EnumConstantDecl if is_hidden => {
                let is_number =
                    || target.ty().is_const() && matches!(target.evaluate(), Some(Number::Integer(_)));
                Meaning::Private(PrivateMember { name, is_value: is_enumerator || is_number() })
            }
            // A call through a reference would lose the function's own defaults.
            CXCursor_FunctionDecl
                if target.template().is_none()
                    && target.params().iter().all(|it| it.initializer().is_none()) =>
            {
                let ty = super::types::shim_spelling(target.ty());
                Meaning::Exact(format!("static_cast<pontoon::Id<{ty}> &>({name})"))
            }
            _ => Meaning::Qualified(name),
        })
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
