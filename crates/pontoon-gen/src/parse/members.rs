//! What the members of a class, private ones too, can point at.

use std::collections::HashMap;

use clang_sys::*;

use crate::clang::{Cursor, Ty};
use crate::model::ir::{Access, InnerPointers};

pub fn element_record(field: Cursor) -> Option<Ty> {
    Some(field.ty().innermost()).filter(|ty| ty.kind() == CXType_Record)
}

/// Whether `test` holds for a field of the class, of a base, or of a member.
pub fn has_field<'u>(ty: Ty<'u>, test: fn(Cursor<'u>) -> bool) -> bool {
    let is_inside = |field| element_record(field).is_some_and(|member| has_field(member, test));
    ty.fields().into_iter().any(|field| test(field) || is_inside(field))
        || ty.bases().into_iter().any(|base| has_field(base.ty().canonical(), test))
}

pub fn is_pointer(field: Cursor) -> bool {
    field.ty().is_address()
}

pub fn has_no_destructor(ty: Ty) -> bool {
    ty.methods().iter().all(|method| method.kind() != CXCursor_Destructor || method.is_defaulted())
}

/// Whether a value of the type only points at something: a pointer, a reference, or a class such as `string_view`.
fn is_view(ty: Ty) -> bool {
    fn owns_nothing(ty: Ty) -> bool {
        let bases = ty.bases().into_iter().map(|base| base.ty().canonical());
        has_no_destructor(ty)
            && ty.fields().into_iter().filter_map(element_record).chain(bases).all(owns_nothing)
    }
    let ty = ty.canonical();
    ty.is_address() || ty.kind() == CXType_Record && has_field(ty, is_pointer) && owns_nothing(ty)
}

/// The answers so far, by the USR of each class.
#[derive(Default)]
pub struct Analysed(HashMap<String, InnerPointers>);

impl Analysed {
    /// What initialisers and inline bodies show of pointers from an object into itself.
    pub fn inner_pointers(&mut self, ty: Ty) -> InnerPointers {
        let Some(class) = ty.declaration() else { return InnerPointers::default() };
        let usr = class.usr();
        if let Some(known) = self.0.get(&usr) {
            return known.clone();
        }
        let (fields, mut found) = (ty.fields(), InnerPointers::default());
        // A class with a destructor is never moved, and keeps its private members consistent itself.
        let has_setter =
            |field: &Cursor| field.access() == Access::Public && element_record(*field).is_some();
        if has_no_destructor(ty) || fields.iter().any(has_setter) {
            if fields.iter().any(|field| is_view(field.ty())) && !class.is_standard() {
                // An instantiation has no bodies or initialisers until something uses them.
                let written =
                    class.template().and_then(Cursor::definition).filter(|_| class.children().is_empty());
                written
                    .or(class.definition())
                    .into_iter()
                    .flat_map(Cursor::children)
                    .for_each(|it| read_member(it, &mut found));
            }
            let bases = ty.bases().into_iter().map(|base| base.ty().canonical());
            let mut parts = fields.into_iter().filter_map(element_record).chain(bases);
            found.exist |= parts.any(|part| self.inner_pointers(part).exist);
        }
        self.0.insert(usr, found.clone());
        found
    }
}

/// Reads each value that a field's declaration or a method gives to a view of the same object.
fn read_member(member: Cursor, found: &mut InnerPointers) {
    let mut given = |view: Cursor, value: Cursor| {
        if is_view(view.ty()) {
            read_value(value, view.ty().is_reference(), found);
        }
    };
    match (member.kind(), member.definition()) {
        (CXCursor_FieldDecl, _) => member.children().into_iter().for_each(|value| given(member, value)),
        (CXCursor_Constructor | CXCursor_CXXMethod, Some(method)) => {
            for initialiser in
                method.children().windows(2).filter(|pair| pair[0].kind() == CXCursor_MemberRef)
            {
                initialiser[0].referenced().into_iter().for_each(|field| given(field, initialiser[1]));
            }
            // The left side of any other operator is wrapped in a conversion to its value.
            let may_assign = |it: &Cursor| {
                it.kind() == CXCursor_BinaryOperator
                    || it.kind() == CXCursor_CallExpr && it.name() == "operator="
            };
            for operands in method.descendants().into_iter().filter(may_assign).map(Cursor::children) {
                if let [left, .., right] = operands[..]
                    && left.kind() == CXCursor_MemberRefExpr
                    && left.descendants().into_iter().any(is_own_member)
                {
                    given(left, right);
                }
            }
        }
        _ => {}
    }
}

/// Whether it is `member` or `this->member`.
pub fn is_own_member(expression: Cursor) -> bool {
    let is_this = |it: &Cursor| [CXCursor_CXXThisExpr, CXCursor_UnexposedExpr].contains(&it.kind());
    expression.kind() == CXCursor_MemberRefExpr && expression.descendants()[1..].iter().all(is_this)
}

/// Notes the members that the `value` of a view can point at. With `is_addressed`, its own place is what counts.
fn read_value(value: Cursor, mut is_addressed: bool, found: &mut InnerPointers) {
    let ty = value.ty().canonical();
    let field = value
        .referenced()
        .filter(|it| value.kind() == CXCursor_MemberRefExpr && it.kind() == CXCursor_FieldDecl);
    // A number or a view that is read is only copied.
    let is_copied = || !is_addressed && ty.len().is_none() && (ty.kind() != CXType_Record || is_view(ty));
    match value.kind() {
        CXCursor_CXXThisExpr => found.exist = true,
        CXCursor_UnaryExpr | CXCursor_LambdaExpr => return,
        CXCursor_ArraySubscriptExpr if is_copied() => return,
        CXCursor_MemberRefExpr if field.is_some() && is_copied() => return,
        CXCursor_MemberRefExpr if is_own_member(value) => {
            // The target of a smart pointer stays where it is when the object is moved or copied.
            found.exist |=
                field.is_some() && !is_instance(ty, "unique_ptr") && !is_instance(ty, "shared_ptr");
            return found.targets.extend(field.map(Cursor::name));
        }
        CXCursor_UnaryOperator => {
            let operand = value.children().first().map(|operand| operand.ty().canonical());
            is_addressed = ty.kind() == CXType_Pointer && operand == Some(ty.pointee());
        }
        // The place of `p->x` or `p[i]` is wherever `p` points.
        CXCursor_UnexposedExpr | CXCursor_CallExpr if ty.is_address() => is_addressed = false,
        _ => {}
    }
    value.children().into_iter().for_each(|part| read_value(part, is_addressed, found));
}

/// Whether the type is an instantiation of a template of the standard library.
pub fn is_instance(ty: Ty, template: &str) -> bool {
    ty.canonical().declaration().is_some_and(|class| class.name() == template && class.is_standard())
}
