//! Functions, methods and constructors.

use clang_sys::*;

use super::bodies::Bodies;
use super::importer::{Importer, State};
use super::probes::Question;
use super::types::display;
use super::unnameable::result_type;
use crate::clang::Cursor;
use crate::model::ir::*;
use crate::model::skip::Skip;
use crate::model::subject::Subject;

impl<'u> Importer<'_, '_, 'u> {
    /// Reads a function, or what another declaration of it adds. `owner` is the class that offers it.
    pub fn function(&mut self, cursor: Cursor<'u>, owner: Option<RecordId>) -> Option<FunctionId> {
        let id = self.function_as(cursor, owner, cursor.access(), None)?;
        // A friend that is also declared outside its class is no longer hidden.
        if let Callee::Friend(name) = &self.state.api[id].callee {
            self.api()[id].callee = Callee::Named(name.clone());
        }
        Some(id)
    }

    pub fn friend(&mut self, cursor: Cursor<'u>) {
        let is_new = !self.state.functions.contains_key(&(None, cursor.usr()));
        if let Some(id) = self.function_as(cursor, None, Access::Public, None).filter(|_| is_new) {
            let function = &mut self.api()[id];
            if matches!(function.callee, Callee::Named(_)) && function.instance.is_none() {
                function.callee = Callee::Friend(function.head.name.clone());
            }
            if cursor.name() == "operator<=>" && cursor.printed().ends_with("= default") {
                self.state.defaulted_orderings.push(id);
            }
        }
    }

    /// Reports a friend template that its class defines. Any other is declared elsewhere, and reported there.
    pub fn friend_template(&mut self, friend: Cursor<'u>) {
        for template in friend.children().into_iter().filter(|it| it.kind() == CXCursor_FunctionTemplate) {
            if template.definition().is_some_and(|definition| definition.position() == template.position()) {
                self.declaration(template);
            }
        }
    }

    /// A base's member that a using-declaration brings into `owner`.
    pub fn inherited_member(&mut self, member: Cursor<'u>, using: Cursor<'u>, owner: RecordId) {
        let is_function =
            [CXCursor_CXXMethod, CXCursor_ConversionFunction, CXCursor_Constructor].contains(&member.kind());
        let is_constructor = member.kind() == CXCursor_Constructor;
        // A class never inherits these three, and its constructors keep the access that they had.
        let is_special =
            member.is_copy_constructor() || member.is_move_constructor() || member.is_default_constructor();
        let access = if is_constructor { member.access() } else { using.access() };
        if is_function && !is_special && member.access() != Access::Private {
            // The base may lie anywhere in the object.
            let id = self.function_as(member, Some(owner), access, None);
            id.into_iter().for_each(|id| self.api()[id].shortcut = None);
        }
    }

    /// `written_args` are the template arguments, such as `<int>`, where a preset spelled them. They are
    /// empty if each has its default.
    pub fn function_as(
        &mut self,
        cursor: Cursor<'u>,
        owner: Option<RecordId>,
        access: Access,
        written_args: Option<&str>,
    ) -> Option<FunctionId> {
        let is_hidden = access == Access::Private && !cursor.is_virtual();
        let is_unavailable = cursor.is_deleted() && cursor.is_unavailable();
        if cursor.is_deleted() && !is_unavailable || is_hidden {
            return None;
        }
        // A private class in a signature is often a key, which only its owner may make.
        let makes_key = cursor.kind() == CXCursor_Constructor
            && !cursor.is_copy_constructor()
            && owner.is_some_and(|id| !self.state.api[id].is_public);
        if makes_key {
            return None;
        }
        // Conversions to two instantiations of one template have the same USR.
        let converted = (cursor.kind() == CXCursor_ConversionFunction).then(|| display(cursor.ty().result()));
        // A template with its defaults stands beside the same instantiation that a rule spells out.
        let defaults = if written_args == Some("") { "<>" } else { "" };
        let key = (owner, cursor.usr() + &converted.unwrap_or_default() + defaults);
        if let Some(&id) = self.state.functions.get(&key) {
            self.redeclare(id, cursor);
            return Some(id);
        }

        let (kind, origin) = kind_of(cursor);
        let scope = match owner {
            Some(owner) => self.state.scope_in(owner),
            None => self.scope_of(cursor),
        };
        let name = self.function_name(cursor, owner, origin);
        // An instantiation can be declared in a probe, but its template is the library's.
        let pattern = cursor.template().filter(|it| it.kind() == CXCursor_FunctionTemplate);
        let is_in_library = self.state.files.has(&self.state.files.locate(cursor));
        let mut head =
            self.state.unselected_head(scope, pattern.filter(|_| !is_in_library).unwrap_or(cursor), name);
        let overload = overload(cursor);
        let subject = |head: &Head| Subject::new(&head.qualified, &overload).declared_in(&head.location.file);
        let mut subjects = vec![subject(&head)];
        let template = head.qualified.clone();
        let instance = pattern.map(|_| self.function_instance(cursor, template));
        let args = instance.as_ref().map_or(String::new(), |instance| {
            let all: Vec<&str> = instance.args.iter().map(|arg| arg.display.as_str()).collect();
            written_args.map_or_else(|| format!("<{}>", all.join(", ")), Into::into)
        });
        head.qualified += &args;
        subjects.extend(instance.is_some().then(|| subject(&head)));
        head.selection = self.state.selection(&head, &subjects);
        if head.selection == Selection::Needed {
            return None;
        }

        if is_unavailable {
            let kind = match kind {
                FunctionKind::Constructor { .. } => Kind::Constructor,
                _ if owner.is_some() => Kind::Method,
                _ => Kind::Function,
            };
            if access == Access::Public && self.state.seen.insert(key.1) {
                let signature = format!("{}{overload}", head.qualified);
                self.unbindable(head, kind, signature, Skip::Unavailable);
            }
            return None;
        }

        // libclang prints an enumerator as its number, and an operator deduces all its arguments anyway.
        let is_deduced = written_args.is_none()
            && head.name.starts_with("operator")
            && args.split([' ', '<', '>', ',']).any(|it| it.parse::<i64>().is_ok());
        let callee = self.callee(cursor, &head, if is_deduced { "" } else { &args });
        let mut function = Function::new(head, kind, origin, TypeKind::Void.into(), callee);
        (function.overload, function.access, function.instance) = (overload, access, instance);
        function.virtuality = virtuality(cursor);
        function.is_nodiscard =
            cursor.children().iter().any(|child| child.kind() == CXCursor_WarnUnusedResultAttr);
        let id = FunctionId(self.api().functions.len());
        self.state.functions.insert(key, id);
        self.api().functions.push(function);
        self.read_signature(id, cursor);
        as_truth_test(&mut self.api()[id]);
        if self.state.api.is_cxx && self.state.api[id].head.is_selected() {
            let locate = |cursor: Cursor| self.state.files.locate(cursor);
            self.state.api[id].shortcut = super::shortcuts::of(&self.state.api[id], cursor, locate);
        }
        Some(id)
    }

    fn function_name(&mut self, cursor: Cursor<'u>, owner: Option<RecordId>, origin: Origin) -> String {
        let class = owner.map(|owner| self.state.api[owner].head.name.clone()).unwrap_or_default();
        match cursor.kind() {
            CXCursor_Constructor => class,
            CXCursor_Destructor => format!("~{class}"),
            _ if origin == Origin::Conversion => format!("operator {}", display(cursor.ty().result())),
            _ => cursor.name(),
        }
    }

    fn callee(&self, cursor: Cursor<'u>, head: &Head, args: &str) -> Callee {
        let is_external =
            cursor.has_external_linkage() && !cursor.is_inline() && cursor.definition().is_none();
        let symbol = (cursor.kind() == CXCursor_FunctionDecl && is_external).then(|| cursor.symbol());
        match symbol.filter(|symbol| !symbol.starts_with("_Z") && cursor.ty().canonical().has_c_convention())
        {
            Some(symbol) => Callee::Symbol(symbol),
            None if args.is_empty() || cursor.kind() == CXCursor_ConversionFunction => {
                Callee::Named(head.name.clone())
            }
            None => Callee::Named(format!("{} {args}", head.name)),
        }
    }

    pub fn read_signature(&mut self, id: FunctionId, cursor: Cursor<'u>) {
        let ty = cursor.ty();
        // An excluded function's types would be bound for nothing.
        let is_wanted = self.state.api[id].head.is_selected();
        let mut params = Vec::new();
        for param in cursor.params() {
            let ty = if is_wanted { self.param_type(param.ty()) } else { TypeKind::Void.into() };
            params.push(Param { name: param.name(), ty, spelling: param.ty().spelling(), default: None });
        }
        let has_result = ![CXCursor_Constructor, CXCursor_Destructor].contains(&cursor.kind());
        self.api()[id].params = params;
        if is_wanted {
            let head = self.state.api[id].head.clone();
            let result = result_type(self, ty.result(), &head, |api| api[id].sample_call(api));
            self.api()[id].result = result.with_const(false);
        }
        let function = &mut self.api()[id];
        function.has_const_result = ty.result().canonical().is_const();
        function.result_spelling = if has_result { ty.result().spelling() } else { String::new() };
        (function.is_variadic, function.is_noexcept) = (ty.canonical().is_variadic(), ty.is_noexcept());
        function.owns_result =
            function.mutable_target().is_some() && super::lending::returns_owned_member(cursor);
        function.rewrites_result = is_wanted && cursor.is_const() && super::lending::rewrites_result(cursor);
        function.changes_target = is_wanted && cursor.is_const() && super::lending::changes_target(cursor);
        self.read_defaults(id, cursor);
        self.deduce_result(id);
        if is_wanted && self.state.api.is_cxx {
            self.read_flow(id, cursor);
        }
    }

    fn read_flow(&mut self, id: FunctionId, cursor: Cursor<'u>) {
        let State { api, flows, dissector, .. } = &mut *self.state;
        api[id].flow = Bodies { flows, dissector, model: api.target.data_model, depth: 0 }.flow(cursor);
        api[id].annotations = super::attributes::annotations(cursor);
    }

    /// A template's `auto` result is known only once something calls the function.
    fn deduce_result(&mut self, id: FunctionId) {
        let api = &self.state.api;
        let function = &api[id];
        let is_undeduced =
            matches!(&function.result.referent().kind, TypeKind::Unsupported(name) if name.contains("auto"));
        if is_undeduced && matches!(function.callee, Callee::Named(_)) {
            let call = function.sample_call(api);
            self.ask(Question::Result(id), |probe| format!("using {probe} = decltype({call});"));
        }
    }

    /// A later declaration can add names and defaults.
    fn redeclare(&mut self, id: FunctionId, cursor: Cursor<'u>) {
        let function = &mut self.api()[id];
        for (param, again) in
            function.params.iter_mut().zip(cursor.params()).filter(|(it, _)| it.name.is_empty())
        {
            param.name = again.name();
        }
        self.read_defaults(id, cursor);
    }
}

/// Before `explicit operator bool`, a class that can be tested converted to a pointer to a method.
fn as_truth_test(function: &mut Function) {
    let is_method_pointer =
        matches!(&function.result.kind, TypeKind::Member(it) if it.member.function().is_some());
    if function.origin == Origin::Conversion && is_method_pointer {
        function.head.name = "operator bool".into();
        function.result = TypeKind::Prim(Prim::Bool).into();
        function.callee = Callee::Expression("static_cast<bool>($self)".into());
    }
}

fn kind_of(cursor: Cursor) -> (FunctionKind, Origin) {
    let receiver = match (cursor.is_const(), cursor.ty().canonical().ref_qualifier() == " &&") {
        (true, false) => Receiver::Const,
        (false, false) => Receiver::Mutable,
        (true, true) => Receiver::ConstRvalue,
        (false, true) => Receiver::Rvalue,
    };
    match cursor.kind() {
        CXCursor_Constructor => {
            let origin = if cursor.is_copy_constructor() {
                Origin::CopyConstructor { is_declared: true }
            } else if cursor.is_move_constructor() {
                Origin::MoveConstructor
            } else if cursor.is_defaulted() {
                Origin::DefaultedConstructor { is_declared: true }
            } else {
                Origin::Declared
            };
            (FunctionKind::Constructor { is_converting: cursor.is_converting_constructor() }, origin)
        }
        CXCursor_Destructor => (FunctionKind::Method(receiver), Origin::Destructor),
        CXCursor_ConversionFunction => (FunctionKind::Method(receiver), Origin::Conversion),
        CXCursor_CXXMethod if !cursor.is_static() => (FunctionKind::Method(receiver), Origin::Declared),
        _ => (FunctionKind::Free, Origin::Declared),
    }
}

fn virtuality(cursor: Cursor) -> Virtuality {
    if !cursor.is_virtual() {
        Virtuality::None
    } else if cursor.is_pure() {
        Virtuality::Pure
    } else if cursor.children().iter().any(|child| child.kind() == CXCursor_CXXFinalAttr) {
        Virtuality::Final
    } else {
        Virtuality::Virtual
    }
}

/// The canonical parameter list and qualifiers, so that respelling a header changes nothing.
fn overload(cursor: Cursor) -> String {
    let ty = cursor.ty().canonical();
    let params = ty.params().into_iter().map(display).chain(ty.is_variadic().then(|| "...".to_owned()));
    let constness = if cursor.is_const() { " const" } else { "" };
    format!("({}){constness}{}", params.collect::<Vec<_>>().join(", "), ty.ref_qualifier())
}
