//! Reads what types are made of, as far as their members lead.

use std::collections::{HashMap, HashSet};

use clang_sys::*;
use pontoon_shim::target::DataModel;

use super::attributes;
use super::types::{identity, prim};
use crate::clang::{Cursor, Ty};
use crate::model::ir::*;
use crate::model::kin::Kin;

/// The standard templates that hold their arguments, beside those that are converted.
const HOLDERS: [&str; 6] = ["atomic", "expected", "forward_list", "priority_queue", "queue", "stack"];

/// How the names start for the iterators that point at nodes: libstdc++'s, then libc++'s.
const NODE_ITERATORS: [&str; 12] = [
    "_Bit",
    "_Fwd_list",
    "_List",
    "_Local",
    "_Node",
    "_Rb_tree",
    "__bit",
    "__forward_list",
    "__hash",
    "__list",
    "__map",
    "__tree",
];

#[derive(Default)]
pub struct Dissector {
    pub anatomy: Anatomy,
    has_pointers: HashMap<MakeupId, bool>,
}

/// The types that one reading has met and not yet opened. They can nest without bound.
struct Pending<'u> {
    model: DataModel,
    types: Vec<(MakeupId, Ty<'u>)>,
}

impl Dissector {
    /// Reads a type again if it was incomplete, since a template may have been instantiated meanwhile.
    pub fn read(&mut self, ty: Ty, model: DataModel) -> MakeupId {
        let mut pending = Pending { model, types: Vec::new() };
        let root = self.meet(ty, &mut pending);
        while let Some((id, ty)) = pending.types.pop() {
            let mut makeup = self.anatomy[id].clone();
            match ty.declaration().filter(|class| class.is_standard()) {
                Some(class) => self.open_standard(ty, &class.name(), &mut makeup, &mut pending),
                None => self.open_class(ty, &mut makeup, &mut pending),
            }
            makeup.pointers.iter_mut().for_each(|pointer| pointer.holder = id);
            self.anatomy.makeups[id.0] = makeup;
        }
        root
    }

    /// Whether a value of the type can lead to anything outside its own bytes and containers.
    pub fn carries_pointers(&mut self, ty: Ty, model: DataModel) -> bool {
        let ty = ty.innermost();
        match ty.kind() {
            CXType_Record => {
                let id = self.read(ty, model);
                self.has_pointers(id)
            }
            // A template's parameter can stand for anything.
            CXType_Unexposed | CXType_Dependent | CXType_Auto => true,
            _ => ty.is_address(),
        }
    }

    fn has_pointers(&mut self, id: MakeupId) -> bool {
        if let Some(&known) = self.has_pointers.get(&id) {
            return known;
        }
        let (mut seen, mut unseen, mut found) = (HashSet::from([id]), vec![id], false);
        while let Some(next) = unseen.pop().filter(|_| !found) {
            let makeup = &self.anatomy[next];
            // A template that is instantiated later may have any members, so this answer is not kept.
            if makeup.substance == Substance::Incomplete {
                return true;
            }
            // Behind a base there may be any derived class.
            found = !makeup.pointers.is_empty()
                || makeup.substance == Substance::Closure
                || makeup.has_virtuals && next != id;
            unseen.extend(makeup.inside().chain(makeup.shares.iter().copied()).filter(|it| seen.insert(*it)));
        }
        self.has_pointers.insert(id, found);
        found
    }

    fn meet<'u>(&mut self, ty: Ty<'u>, pending: &mut Pending<'u>) -> MakeupId {
        let ty = ty.innermost().unqualified();
        let name = match prim(ty.kind(), pending.model) {
            Some(prim) => Anatomy::name_of(prim).to_owned(),
            None => Some(identity(ty)).filter(|name| name != "std::byte").unwrap_or("char".into()),
        };
        let id = self.anatomy.intern(&name);
        let substance = &mut self.anatomy.makeups[id.0].substance;
        match ty.kind() {
            _ if *substance != Substance::Incomplete => {}
            CXType_Void => *substance = Substance::Void,
            CXType_Record if ty.size().is_none() && !ty.declaration().is_some_and(Cursor::is_standard) => {}
            CXType_Record => {
                // A lambda's members are what it captures.
                *substance = if name.starts_with("(lambda") { Substance::Closure } else { Substance::Class };
                pending.types.push((id, ty));
            }
            _ => *substance = Substance::Scalar,
        }
        id
    }

    /// The standard says what its types hold. Their members would only mislead.
    fn open_standard<'u>(&mut self, ty: Ty<'u>, name: &str, makeup: &mut Makeup, pending: &mut Pending<'u>) {
        let arguments = Vec::from_iter(ty.template_args().into_iter().flatten().flatten());
        let (first, kin) = (arguments.first().copied(), Kin::standard(&format!("std::{name}")));
        match kin {
            Some(Kin::Function) => makeup.substance = Substance::Closure,
            Some(kin) if kin.shares_its_target() => {
                makeup.shares.extend(first.map(|it| self.meet(it, pending)))
            }
            _ if kin.is_some_and(Kin::is_view) || name == "reference_wrapper" || name.contains("lock") => {
                if let Some(target) = first {
                    let is_const = target.is_const() || kin != Some(Kin::Span) && kin.is_some();
                    let target = self.meet(target, pending);
                    makeup.pointers.push(Pointer { target, is_const, is_lent: true, ..Pointer::default() });
                }
            }
            _ if name == "path" => makeup.parts.push(self.scalar("char")),
            _ if kin.is_some() || HOLDERS.contains(&name) => {
                let has_nodes = ["list", "map", "set"].iter().any(|end| name.ends_with(end))
                    && name != "bitset"
                    || kin == Some(Kin::Vector) && first.is_some_and(|it| it.kind() == CXType_Bool);
                makeup.parts.extend(has_nodes.then(|| self.node()));
                arguments.into_iter().for_each(|element| self.add_member(element, makeup, pending))
            }
            _ if NODE_ITERATORS.iter().any(|start| name.starts_with(start)) && name.contains("iterator") => {
                let is_const = name.contains("const");
                makeup.pointers.push(Pointer {
                    target: self.node(),
                    is_const,
                    is_lent: true,
                    ..Pointer::default()
                });
            }
            _ if (name.contains("iterator") || name == "__wrap_iter") && ty.size().is_some() => {
                self.open_class(ty, makeup, pending)
            }
            _ => {}
        }
    }

    fn scalar(&mut self, name: &str) -> MakeupId {
        let id = self.anatomy.intern(name);
        self.anatomy.makeups[id.0].substance = Substance::Scalar;
        id
    }

    /// What the iterator of a list, a map or a set points at. Its members do not tell the element's type.
    fn node(&mut self) -> MakeupId {
        self.scalar("std::container::node")
    }

    fn open_class<'u>(&mut self, ty: Ty<'u>, makeup: &mut Makeup, pending: &mut Pending<'u>) {
        makeup.bases = ty.bases().into_iter().map(|base| self.meet(base.ty(), pending)).collect();
        for field in ty.fields() {
            self.add_member(field.ty(), makeup, pending);
        }
        makeup.attribute = ty.declaration().and_then(attributes::ownership);
        for method in ty.methods() {
            makeup.has_virtuals |= method.is_virtual();
            makeup.frees |= method.kind() == CXCursor_Destructor && does_something(method);
            if method.kind() != CXCursor_Constructor
                || method.is_copy_constructor()
                || method.is_move_constructor()
            {
                continue;
            }
            for param in method.ty().canonical().params() {
                // What is moved from is taken over.
                let (list, class) = match param.kind() {
                    CXType_LValueReference if param.pointee().is_const() => {
                        (&mut makeup.reads, param.pointee())
                    }
                    CXType_LValueReference => (&mut makeup.takes, param.pointee()),
                    _ => (&mut makeup.copies, param),
                };
                list.extend((class.kind() == CXType_Record).then(|| self.meet(class, pending)));
            }
        }
    }

    fn add_member<'u>(&mut self, ty: Ty<'u>, makeup: &mut Makeup, pending: &mut Pending<'u>) {
        let ty = ty.innermost();
        if !ty.is_address() {
            return makeup.parts.push(self.meet(ty, pending));
        }
        let (pointee, is_lent) = (ty.pointee(), ty.is_reference());
        if [CXType_FunctionProto, CXType_FunctionNoProto].contains(&pointee.kind()) {
            return;
        }
        let target = self.meet(pointee, pending);
        // These are static, or the system's own business, as the list in a mutex is.
        let name = &self.anatomy[target].name;
        if name != "std::type_info" && !name.starts_with("__") {
            let is_const = pointee.is_const();
            // A class rarely owns a stream that it has only as its base, and Rust's stream ends with its call.
            let is_lent =
                is_lent || ["std::basic_istream<char>", "std::basic_ostream<char>"].contains(&name.as_str());
            makeup.pointers.push(Pointer { target, is_const, is_lent, ..Pointer::default() });
        }
    }
}

/// The definition that shows a function's body. That of an instantiation may be its template's.
pub fn with_body(function: Cursor) -> Option<(Cursor, Cursor)> {
    std::iter::successors(Some(function), |it| it.template().filter(|pattern| pattern != it)).find_map(|it| {
        let definition = it.definition()?;
        let is_body = |child: &Cursor| [CXCursor_CompoundStmt, CXCursor_CXXTryStmt].contains(&child.kind());
        Some((definition, definition.children().into_iter().find(is_body)?))
    })
}

fn does_something(destructor: Cursor) -> bool {
    let is_defaulted = destructor.is_defaulted() || destructor.definition().is_some_and(Cursor::is_defaulted);
    !is_defaulted && with_body(destructor).is_none_or(|(_, body)| !body.children().is_empty())
}
