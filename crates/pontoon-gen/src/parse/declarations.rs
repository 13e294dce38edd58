//! Walking namespaces and classes, and the simpler kinds of declaration.

use clang_sys::*;

use super::importer::Importer;
use crate::clang::{Cursor, Number};
use crate::config::preset::Pattern;
use crate::model::ir::*;
use crate::model::skip::Skip;

impl<'u> Importer<'_, '_, 'u> {
    pub fn walk(&mut self, cursors: &[Cursor<'u>]) {
        for &cursor in cursors {
            match cursor.kind() {
                // Another file can be included inside these.
                CXCursor_Namespace | CXCursor_LinkageSpec => self.walk(&cursor.children()),
                CXCursor_MacroExpansion | CXCursor_MacroDefinition | CXCursor_InclusionDirective => {}
                // The members of a class that are defined outside it are read with the class.
                _ if cursor.parent().is_some_and(is_class)
                    && self.state.api.is_cxx
                    && !cursor.is_record() => {}
                // What a constant expression happened to instantiate stands where its template does.
                _ if cursor.template().is_some_and(|it| it.position() == cursor.position()) => {}
                _ if self.state.files.has(&self.state.files.locate(cursor)) => self.declaration(cursor),
                _ => {}
            }
        }
        self.define_all();
    }

    pub fn declaration(&mut self, cursor: Cursor<'u>) {
        if self.state.setup.preset.uses.is_some() && cursor.parent().is_some() {
            let scope = self.scope_of(cursor);
            if !self.state.is_used(&scope, cursor) {
                return;
            }
        }
        match cursor.kind() {
            CXCursor_FunctionDecl => _ = self.function(cursor, None),
            CXCursor_VarDecl => self.variable(cursor),
            CXCursor_EnumDecl => _ = self.enumeration(cursor.ty()),
            CXCursor_TypedefDecl | CXCursor_TypeAliasDecl => _ = self.alias(cursor),
            CXCursor_UsingDeclaration | CXCursor_UsingDirective | CXCursor_NamespaceAlias => {
                self.using(cursor)
            }
            CXCursor_FunctionTemplate | CXCursor_ClassTemplate | CXCursor_TypeAliasTemplateDecl => {
                self.template(cursor)
            }
            // A variable template, which libclang has no kind for.
            CXCursor_UnexposedDecl if cursor.printed().starts_with("template <") => self.template(cursor),
            // An unnamed record is named by its first use, but an enum inside it stands alone.
            _ if cursor.is_record() && cursor.is_unnamed() => {
                cursor.children().into_iter().for_each(|child| self.declaration(child));
            }
            _ if cursor.is_record() => _ = self.record(cursor.ty()),
            _ => {}
        }
    }

    fn template(&mut self, cursor: Cursor<'u>) {
        let is_deduction_guide = cursor.name().starts_with("<deduction");
        if is_deduction_guide || cursor.is_deleted() || !self.state.seen.insert(cursor.usr()) {
            return;
        }
        let head = self.head(cursor);
        if cursor.kind() == CXCursor_FunctionTemplate {
            super::defaulted::ask_about_defaulted(self, &head, cursor, None);
            super::operator_templates::note_operator_template(self, &head, cursor);
            super::used::note_used_template(self, &head, cursor);
            super::listed::ask_about_constructor(self, &head, cursor, None);
        } else if cursor.kind() != CXCursor_UnexposedDecl {
            super::class_templates::ask_about_names(self, &head, cursor);
        }
        self.report_template(head, cursor);
    }

    pub fn report_template(&mut self, mut head: Head, cursor: Cursor<'u>) {
        let kind = match (cursor.kind(), head.scope.record) {
            (CXCursor_FunctionTemplate, None) => Kind::Function,
            (CXCursor_FunctionTemplate, Some(owner)) if self.state.api[owner].head.name == head.name => {
                Kind::Constructor
            }
            (CXCursor_FunctionTemplate, Some(_)) => Kind::Method,
            (CXCursor_UnexposedDecl, _) => Kind::Variable,
            _ => Kind::Type,
        };
        head.doc = None;
        let printed = cursor.printed();
        let signature =
            printed.split(" {").next().unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
        self.unbindable(head, kind, signature, Skip::Template);
    }

    pub fn alias(&mut self, cursor: Cursor<'u>) -> AliasId {
        let head = self.head(cursor);
        if let Some(&id) = self.state.aliases.get(&head.qualified) {
            return id;
        }
        let target = self.named_type(cursor.aliased_type(), &format!("{}_target", head.name), &head);
        let id = AliasId(self.api().aliases.len());
        self.state.aliases.insert(head.qualified.clone(), id);
        self.api().aliases.push(Alias { head, target, is_macro: false, instance: None });
        id
    }

    pub fn enumeration(&mut self, ty: crate::clang::Ty<'u>) -> Option<EnumId> {
        let declaration = ty.canonical().declaration()?;
        let key = if declaration.is_unnamed() { declaration.usr() } else { super::types::shim_spelling(ty) };
        if let Some(&id) = self.state.enums.get(&key) {
            return Some(id);
        }
        let cursor = declaration.definition().unwrap_or(declaration);
        let underlying = self.ty(cursor.enum_type().valid()?).prim()?;
        let scope = self.scope_of(cursor);
        let name = if cursor.is_unnamed() { String::new() } else { cursor.name() };
        let head = self.state.head_in(scope, cursor, name);

        let spelling = self.state.unnameable.spelling(&self.state.api, &head, ty.canonical(), None);
        let mut listed = cursor.children();
        listed.retain(|child| child.kind() == CXCursor_EnumConstantDecl);
        self.state.note_enumerators(&listed, head.name.is_empty());
        let enumerator = |child: Cursor| {
            let mut own = self.state.head_in(head.scope.clone(), child, child.name());
            if cursor.is_scoped() {
                own.qualified = format!("{}::{}", head.qualified, own.name);
                if head.is_selected() {
                    let is_excluded = Pattern::any(&self.state.setup.preset.exclude, &own.subject());
                    own.selection = if is_excluded { Selection::Excluded } else { Selection::Selected };
                }
            }
            let is_excluded_alone = own.selection == Selection::Excluded && head.is_selected();
            if !head.name.is_empty() && !is_excluded_alone {
                own.selection = head.selection;
            }
            Enumerator { head: own, value: child.enumerator_value(underlying.is_signed()), installed: None }
        };
        let enumerators = listed.into_iter().map(enumerator).collect();
        let id = EnumId(self.api().enums.len());
        self.state.enums.insert(key, id);
        self.api().enums.push(Enum {
            head,
            spelling,
            underlying,
            is_scoped: cursor.is_scoped(),
            enumerators,
        });
        Some(id)
    }

    pub fn variable(&mut self, declaration: Cursor<'u>) {
        let cursor = declaration.definition().filter(|it| it.initializer().is_some()).unwrap_or(declaration);
        let head = self.head(declaration);
        if head.selection == Selection::Needed || !self.state.seen.insert(cursor.usr()) {
            return;
        }
        let ty = self.named_type(cursor.ty(), &format!("{}_type", head.name), &head);
        let is_constant = ty.element().is_const && !ty.is_volatile && cursor.initializer().is_some();
        let is_linked =
            cursor.has_external_linkage() && cursor.definition().is_none() && !cursor.is_thread_local();
        let value = if is_constant {
            self.state.note_constant(cursor);
            constant(cursor, &ty)
        } else if is_linked && head.scope.record.is_none() {
            Value::Symbol(cursor.symbol())
        } else {
            Value::Place
        };
        self.api().variables.push(Variable {
            head,
            ty,
            value,
            is_macro: false,
            is_thread_local: cursor.is_thread_local(),
            installed: None,
        });
    }

    fn using(&mut self, cursor: Cursor<'u>) {
        let mut head = self.head(cursor);
        let target = if cursor.kind() == CXCursor_UsingDeclaration {
            let Some(&first) = cursor.overloads().first() else { return };
            // A template is no scope of ours, and its members have no name to re-export.
            if head.scope.record.is_some()
                || first.parent().is_some_and(|it| it.kind() == CXCursor_ClassTemplate)
            {
                return;
            }
            Target::Named(self.head(first).qualified)
        } else {
            let Some(mut namespace) = cursor.children().last().and_then(|last| last.referenced()) else {
                return;
            };
            while let Some(aliased) = (namespace.kind() == CXCursor_NamespaceAlias)
                .then(|| namespace.children().last()?.referenced())
                .flatten()
            {
                namespace = aliased;
            }
            let path = self.scope_inside(namespace).namespaces;
            if cursor.kind() == CXCursor_NamespaceAlias {
                Target::Namespace(path)
            } else {
                head.selection = Selection::Selected;
                head.qualified = format!("using namespace {}", path.join("::"));
                Target::AllOf(path)
            }
        };
        if head.is_selected() {
            self.api().usings.push(Using { head, target });
        }
    }
}

fn is_class(cursor: Cursor) -> bool {
    cursor.is_record()
        || [CXCursor_ClassTemplate, CXCursor_ClassTemplatePartialSpecialization].contains(&cursor.kind())
}

/// The value of a constant variable: a number if libclang can give it exactly.
pub fn constant(variable: Cursor, ty: &Type) -> Value {
    let is_exact = matches!(ty.kind, TypeKind::Enum(_)) || ty.prim().is_some_and(|prim| prim.size() <= 8);
    match is_exact.then(|| variable.evaluate()).flatten() {
        Some(Number::Integer(value)) => Value::Integer(value),
        Some(Number::Float(value)) => Value::Float(value),
        None => Value::Initializer { is_brace_list: false, data: None },
    }
}
