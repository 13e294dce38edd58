//! Structs, classes and unions: their names, layouts and members.

use std::collections::HashSet;

use clang_sys::*;

use super::importer::Importer;
use super::members::{element_record, has_field, has_no_destructor, is_pointer};
use super::types::{display, identity, shim_spelling};
use crate::clang::{Cursor, Ty};
use crate::config::preset::Pattern;
use crate::model::ir::*;
use crate::model::kin::Kin;
use crate::model::subject::Subject;

/// Instantiations further than this from the headers get no methods: `Box<T>::wrap` gives a `Box<Box<T>>`.
const INSTANTIATION_DEPTH: u32 = 1;

/// A longer one stays an object: as an array of `bool` it would fill the stack.
const LONGEST_BITSET: u64 = 4096;

impl<'u> Importer<'_, '_, 'u> {
    pub fn record(&mut self, ty: Ty<'u>) -> RecordId {
        let ty = ty.canonical().unqualified();
        let declaration = ty.declaration().expect("a record type has a declaration");
        let cursor = declaration.definition().unwrap_or(declaration);
        let local = self.state.unnameable.local(ty).map(|local| local.name.clone());
        let (is_public, is_unnamed) =
            (cursor.access() == Access::Public && local.is_none(), cursor.is_unnamed() && local.is_none());
        let key = if is_unnamed { format!("{}{:?}", shim_spelling(ty), ty.size()) } else { identity(ty) };
        if let Some(&id) = self.state.records.get(&key) {
            return id;
        }

        let scope = self.scope_of(cursor);
        let mut head = self.state.unselected_head(scope, cursor, local.unwrap_or(cursor.name()));
        let instance = cursor.template().and(ty.template_args()).map(|args| self.instance(&head, ty, args));
        if let Some(instance) = &instance {
            let args: Vec<&str> = instance.args.iter().map(|arg| arg.display.as_str()).collect();
            let is_standard = head.qualified.starts_with("std::");
            head.qualified =
                if is_standard { display(ty) } else { format!("{}<{}>", head.qualified, args.join(", ")) };
        }
        let spelling = self.state.unnameable.spelling(&self.state.api, &head, ty, instance.as_ref());
        let mut record = Record {
            head,
            key: key.clone(),
            spelling,
            is_unnamed,
            is_public,
            is_union: cursor.kind() == CXCursor_UnionDecl,
            instance,
            kin: None,
            holds: None,
            definition: None,
            makeup: self.state.makeup(ty),
            traits: if self.state.api.is_cxx { Traits::default() } else { Traits::OF_C },
            elements: [None, None],
        };
        let subjects = record.subjects();
        record.kin = self.kin(&record, &subjects);
        let in_template = self.is_in_template(&record);
        let is_called = self.state.setup.preset.uses.as_ref().is_some_and(|it| it.classes.contains(&key));
        let depth = if is_called { 0 } else { self.state.depth };
        // By use, rustc tells which of the further ones need their methods.
        let limit = if self.state.setup.preset.uses.is_some() { 0 } else { INSTANTIATION_DEPTH };
        let is_near = !in_template || depth <= limit;
        if is_near && !is_unnamed {
            record.head.selection = self.state.selection(&record.head, &subjects);
        }
        if is_called {
            record.head.selection = self.state.selection_by_use(&record);
        }

        // Reading its scope or its arguments may have led back here.
        if let Some(&id) = self.state.records.get(&key) {
            return id;
        }
        let id = RecordId(self.api().records.len());
        let is_kin = record.kin.is_some();
        self.state.records.insert(key, id);
        self.api().records.push(record);
        if self.state.api.is_cxx && is_unnamed {
            self.api()[id].traits = if is_c_like(ty) { Traits::OF_C } else { Traits::default() };
        }
        if !is_kin {
            if !in_template || is_unnamed {
                self.undefined.push_back((id, ty));
            }
            if self.state.api.is_cxx && !is_unnamed {
                self.at_depth(depth, |importer| importer.ask_about_class(id, in_template));
            }
        }
        id
    }

    pub fn is_in_template(&self, record: &Record) -> bool {
        record.instance.is_some()
            || record.head.scope.record.is_some_and(|it| self.is_in_template(&self.state.api[it]))
    }

    fn kin(&self, record: &Record, subjects: &[Subject]) -> Option<Kin> {
        let name = record.instance.as_ref().map_or(&record.head.qualified, |instance| &instance.template);
        let declared = subjects.iter().find_map(|subject| {
            Pattern::lookup(&self.state.setup.preset.kin, subject).copied().or(self
                .state
                .setup
                .inherited
                .kin(subject))
        });
        let is_short =
            || record.instance.as_ref().and_then(|it| it.length(0)).is_some_and(|it| it <= LONGEST_BITSET);
        let time_point = record.instance.as_ref().filter(|it| it.template == "std::chrono::time_point");
        let clock = time_point.and_then(|it| Kin::of_clock(&it.args.first()?.display));
        declared.or(Kin::standard(name)).or(clock).filter(|kin| *kin != Kin::Bitset || is_short())
    }

    fn instance(&mut self, template: &Head, ty: Ty<'u>, args: Vec<Option<Ty<'u>>>) -> Instance {
        // libclang gives a value argument only as text, and the text leaves out those that have their default.
        let printed = super::templates::last_arguments(&display(ty));
        let values = ty.declaration().map(Cursor::template_args).unwrap_or_default();
        let arg = |(at, arg): (usize, Option<Ty<'u>>)| match arg {
            Some(arg) => self.type_argument(arg),
            None => {
                let value = || values.get(at).and_then(|value| value.err()).unwrap_or_default().to_string();
                TemplateArg {
                    display: printed.get(at).filter(|it| !it.is_empty()).cloned().unwrap_or_else(value),
                    ty: None,
                }
            }
        };
        Instance {
            template: template.qualified.clone(),
            args: args.into_iter().enumerate().map(arg).collect(),
        }
    }

    pub fn type_argument(&mut self, arg: Ty<'u>) -> TemplateArg {
        let ty = self.ty(arg.canonical());
        let class = ty.record().filter(|_| !ty.is_const).map(|id| self.state.api[id].head.qualified.clone());
        TemplateArg { display: class.unwrap_or_else(|| display(arg)), ty: Some(ty) }
    }

    /// Reads a record's layout, and its members if it is selected.
    pub fn define(&mut self, id: RecordId, ty: Ty<'u>) {
        let (Some(size), Some(align), Some(cursor)) = (ty.size(), ty.align(), ty.declaration()) else {
            return;
        };
        let mut definition = Definition {
            size,
            align,
            has_mutable_field: has_field(ty, Cursor::is_mutable),
            has_pointer_field: has_field(ty, is_pointer),
            ..Default::default()
        };
        if self.state.api.is_cxx && definition.has_pointer_field {
            definition.inner_pointers = self.state.analysed.inner_pointers(ty.canonical());
        }
        let is_standard = self.state.api[id].head.qualified.starts_with("std::");
        if let Some(template) = cursor.template().filter(|_| !is_standard) {
            let known = self.state.casting_templates.entry(template.usr());
            definition.casts_this = *known.or_insert_with(|| super::templates::casts_this(template));
        }
        let is_passed_on = self.state.is_only_passed_on(id);
        if is_standard {
            definition.has_hidden_state = true;
        } else {
            self.read_fields(id, ty, Place { path: "", bit_offset: 0, in_union: false }, &mut definition);
        }
        definition.has_hidden_state |= !ty.bases().is_empty();
        for base in ty.bases().into_iter().filter(|_| !is_passed_on) {
            let is_internal = is_standard
                && base.ty().canonical().declaration().is_some_and(|it| it.name().starts_with('_'));
            if base.access() == Access::Public && !is_internal {
                // The methods of a base count as the class's own, so it lies no further from the headers.
                let depth = match self.state.depth {
                    depth if !self.state.api[id].head.is_selected() => depth,
                    _ if self.state.setup.preset.uses.is_some() => 0,
                    depth => depth.min(INSTANTIATION_DEPTH),
                };
                definition.public_bases.push(self.at_depth(depth, |importer| importer.ty(base.ty())));
                if self.state.api[id].head.is_selected() {
                    super::used::select_base(self, base.ty());
                }
            }
        }
        for method in ty.methods().into_iter().filter(|method| !is_implicit(*method, cursor)) {
            definition.declares_constructor |= method.kind() == CXCursor_Constructor;
            definition.declares_default_constructor |= method.is_default_constructor();
            definition.declares_copy_constructor |= method.is_copy_constructor();
        }
        self.api()[id].makeup = self.state.makeup(ty);
        self.api()[id].definition = Some(definition);
        if self.state.api[id].head.is_selected() {
            self.read_members(id, ty, cursor.definition().unwrap_or(cursor));
        }
    }

    fn read_fields(&mut self, id: RecordId, ty: Ty<'u>, outer: Place, definition: &mut Definition) {
        let in_union = outer.in_union || ty.declaration().is_some_and(|it| it.kind() == CXCursor_UnionDecl);
        for field in ty.fields() {
            let bit_offset = outer.bit_offset + field.bit_offset();
            let canonical = field.ty().canonical();
            let inner = canonical.declaration().filter(|it| {
                it.is_record() && it.is_unnamed() && (it.is_anonymous_member() || is_c_like(canonical))
            });
            if field.access() != Access::Public {
                definition.has_hidden_state = true;
            } else if let Some(inner) = inner {
                let path = if inner.is_anonymous_member() {
                    outer.path.to_owned()
                } else {
                    format!("{}{}.", outer.path, field.name())
                };
                self.read_fields(id, canonical, Place { path: &path, bit_offset, in_union }, definition);
            } else if !field.name().is_empty() {
                let head = self.state.head_in(
                    self.state.scope_in(id),
                    field,
                    format!("{}{}", outer.path, field.name()),
                );
                let owner = self.state.api[id].head.clone();
                let ty = self.named_type(
                    field.ty(),
                    &format!("{}_{}", owner.name, head.name.replace('.', "_")),
                    &owner,
                );
                let is_reference = ty.is_reference();
                let element =
                    if canonical.kind() == CXType_IncompleteArray { canonical.element() } else { field.ty() };
                definition.fields.push(Field {
                    head,
                    ty,
                    spelling: field.ty().spelling(),
                    bit_offset,
                    bit_width: field.bit_width(),
                    size: if is_reference { 8 } else { canonical.size().unwrap_or(0) },
                    align: if is_reference { 8 } else { element.canonical().align().unwrap_or(1) },
                    in_union,
                });
            }
        }
    }

    fn read_members(&mut self, id: RecordId, ty: Ty<'u>, cursor: Cursor<'u>) {
        for method in ty.methods().into_iter().filter(|method| !is_implicit(*method, cursor)) {
            if self.state.is_used(&self.state.scope_in(id), method) {
                self.function(method, Some(id));
            }
        }
        super::operator_templates::ask_about_operators(self, id);
        let children = cursor.children();
        let is_declaration =
            |child: &Cursor| child.kind() < CXCursor_ObjCSuperClassRef || child.kind() == CXCursor_FriendDecl;
        if !children.iter().any(is_declaration) {
            cursor
                .template()
                .and_then(Cursor::definition)
                .into_iter()
                .for_each(|it| self.ask_about_members(id, it));
        }
        for child in children {
            match child.kind() {
                CXCursor_FriendDecl => {
                    let friends =
                        child.children().into_iter().filter(|it| it.kind() == CXCursor_FunctionDecl);
                    friends.for_each(|friend| self.friend(friend));
                    self.friend_template(child);
                }
                _ if child.access() != Access::Public => {}
                CXCursor_UsingDeclaration => {
                    child.overloads().into_iter().for_each(|member| self.inherited_member(member, child, id));
                }
                _ => self.declaration(child),
            }
        }
        let has = |name| ty.methods().iter().any(|it| it.name() == name && it.access() == Access::Public);
        if has("begin") && has("end") {
            self.ask_about_elements(id);
        }
    }
}

/// Where the fields of an unnamed inner record stand in the outer one.
#[derive(Clone, Copy)]
struct Place<'p> {
    path: &'p str,
    bit_offset: u64,
    in_union: bool,
}

/// The compiler declares these itself, at the place of the class or of a using-declaration.
fn is_implicit(method: Cursor, class: Cursor) -> bool {
    let is_inherited = method.kind() == CXCursor_Constructor && !method.name().starts_with(&class.name());
    is_inherited
        || method.is_defaulted() && method.position() == class.definition().unwrap_or(class).position()
}

/// Whether an unnamed record, which no probe can name, could have been written in C.
fn is_c_like(ty: Ty) -> bool {
    ty.bases().is_empty()
        && has_no_destructor(ty)
        && ty.fields().into_iter().filter_map(element_record).all(has_no_destructor)
}

/// In C++ a function or variable hides a class of the same name, which then needs its keyword.
pub fn elaborate_hidden_names(api: &mut Api) {
    let values = api.functions.iter().map(|it| &it.head).chain(api.variables.iter().map(|it| &it.head));
    let hiding: HashSet<String> = values.filter(|_| api.is_cxx).map(|head| head.qualified.clone()).collect();
    for record in api.records.iter_mut().filter(|record| hiding.contains(&record.spelling)) {
        record.spelling.insert_str(0, if record.is_union { "union " } else { "struct " });
    }
    for hidden in api.enums.iter_mut().filter(|it| hiding.contains(&it.spelling)) {
        hidden.spelling.insert_str(0, "enum ");
    }
}
