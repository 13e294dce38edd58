//! The functions that Rust can do without a wrapper for.
//!
//! ```cpp
//! int width() const { return width_; }
//! void set_width(int width) { width_ = width; }
//! int area() const noexcept;
//! ```

use clang_sys::*;

use super::lending::unwrapped;
use super::members::is_own_member;
use crate::clang::{Cursor, Ty};
use crate::model::ir::{Callee, FieldBody, Function, Location, Origin, Shortcut, Virtuality};

/// `locate` gives a cursor's place.
pub fn of(function: &Function, cursor: Cursor, locate: impl Fn(Cursor) -> Location) -> Option<Shortcut> {
    let is_ordinary = function.origin == Origin::Declared
        && matches!(function.callee, Callee::Named(_))
        && function.virtuality == Virtuality::None
        && !function.is_constructor()
        && !function.is_variadic
        && cursor.template().is_none();
    match cursor.definition() {
        _ if !is_ordinary => None,
        Some(definition) if function.receiver().is_some() && function.operator().is_none() => {
            let (field, value) = touched_field(definition)?;
            let body = FieldBody { field: field.name(), value, place: locate(definition) };
            Some(Shortcut::Field { offset: field.bit_offset() / 8, body: Some(body.into()) })
        }
        Some(_) => None,
        None => {
            let is_linked = cursor.has_external_linkage() && !cursor.is_inline();
            let is_simple = function.is_noexcept && cursor.ty().canonical().has_c_convention();
            (is_linked && is_simple).then(|| Shortcut::Symbol(cursor.symbol()))
        }
    }
}

/// The field of its own class that a method returns as it is, or that it assigns the parameter with this name to.
fn touched_field(method: Cursor) -> Option<(Cursor, Option<String>)> {
    let (params, result) = (method.params(), method.ty().result().canonical());
    if params.len() > 1 {
        return None;
    }
    let body = method.children().into_iter().find(|it| it.kind() == CXCursor_CompoundStmt)?;
    let [statement] = body.children()[..] else { return None };
    let (member, ty, value) = match (statement.kind(), &statement.children()[..], &params[..]) {
        (CXCursor_ReturnStmt, &[returned], []) => (unwrapped(returned), result, None),
        (CXCursor_BinaryOperator, &[target, assigned], &[param])
            if statement.binary_operator() == CXBinaryOperator_Assign
                && unwrapped(assigned).referenced() == Some(param)
                && !param.ty().is_reference()
                && !method.is_const()
                && result.kind() == CXType_Void =>
        {
            (target, param.ty().canonical(), Some(param.name()))
        }
        _ => return None,
    };
    let field = member.referenced().filter(|it| is_own_member(member) && it.kind() == CXCursor_FieldDecl)?;
    let (own, ty) = (field.ty().canonical(), if ty.is_reference() { ty.pointee() } else { ty });
    let is_plain = field.bit_width().is_none() && !own.is_volatile() && !own.is_reference();
    (is_plain && is_alike(own, ty) && field.parent() == method.parent()).then_some((field, value))
}

fn is_alike(first: Ty, second: Ty) -> bool {
    first.canonical().unqualified().spelling() == second.canonical().unqualified().spelling()
}
