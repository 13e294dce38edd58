//! What the inline body of a const method shows of what it lends, and of what it changes.

use clang_sys::*;

use super::bodies::leftmost;
use super::members::{is_instance, is_own_member, is_pointer};
use crate::clang::Cursor;

/// The non-const methods of containers that free nothing.
const ACCESSORS: [&str; 9] = ["at", "back", "begin", "data", "end", "find", "front", "get", "operator[]"];

/// Whether a method's inline body returns only what the object alone owns: a `mutable` member, or the target of
/// a `std::unique_ptr` member.
pub fn returns_owned_member(method: Cursor) -> bool {
    let statements = method.definition().map(Cursor::descendants).unwrap_or_default();
    let returns = Vec::from_iter(statements.into_iter().filter(|it| it.kind() == CXCursor_ReturnStmt));
    !returns.is_empty()
        && returns.into_iter().all(|it| it.children().first().is_some_and(|&value| is_owned_place(value)))
}

fn is_owned_place(value: Cursor) -> bool {
    let is_unique = |pointer: Cursor| {
        let pointer = unwrapped(pointer);
        is_own_member(pointer) && is_instance(pointer.ty(), "unique_ptr")
    };
    let value = unwrapped(value);
    match (value.kind(), &value.children()[..]) {
        (CXCursor_CallExpr, [pointer, _]) if value.name() == "operator*" => is_unique(*pointer),
        (CXCursor_CallExpr, [callee]) if value.name() == "get" => {
            callee.children().first().copied().is_some_and(is_unique)
        }
        // What a `mutable` pointer leads to is not the member.
        (CXCursor_MemberRefExpr, _) => {
            let is_held = |field: Cursor| field.is_mutable() && !is_pointer(field);
            is_own_member(value) && value.referenced().is_some_and(is_held)
        }
        // `*p.get()` and `&member`
        (CXCursor_UnaryOperator, [operand]) => is_owned_place(*operand),
        _ => false,
    }
}

/// The expression inside parentheses and implicit conversions.
pub fn unwrapped(expression: Cursor) -> Cursor {
    match (expression.kind(), &expression.children()[..]) {
        (CXCursor_UnexposedExpr | CXCursor_ParenExpr, [inner]) => unwrapped(*inner),
        _ => expression,
    }
}

/// Whether each call frees what the last one lent. A cache that is filled once, under an `if`, does not.
///
/// ```cpp
/// const std::string &Label::format(int n) const { buffer = std::to_string(n); return buffer; }
/// ```
pub fn rewrites_result(method: Cursor) -> bool {
    let Some((_, body)) = super::anatomy::with_body(method).filter(|_| is_borrow(method)) else {
        return false;
    };
    let (statements, all) = (body.children(), body.descendants());
    let returned =
        all.into_iter().filter(|it| it.kind() == CXCursor_ReturnStmt).flat_map(Cursor::descendants);
    let lent = Vec::from_iter(returned.filter_map(mutable_member));
    let changes_lent = |statement: Cursor| {
        let call = unwrapped(statement);
        let callee = call.referenced().filter(|it| it.kind() == CXCursor_CXXMethod && !it.is_const());
        let object = leftmost(call).find_map(mutable_member);
        call.kind() == CXCursor_CallExpr && callee.is_some() && object.is_some_and(|it| lent.contains(&it))
    };
    !lent.is_empty() && statements.into_iter().any(changes_lent)
}

/// Whether a const method calls a non-const one on what its object points at, or on what its lambda has captured.
///
/// ```cpp
/// struct Edit { Doc &doc; void clear() const { doc.text = ""; } };
/// ```
pub fn changes_target(method: Cursor) -> bool {
    let Some((definition, body)) = super::anatomy::with_body(method) else { return false };
    let is_outside = |part: Cursor| {
        let Some(named) = part.referenced() else { return false };
        let is_captured = part.kind() == CXCursor_DeclRefExpr
            && [CXCursor_VarDecl, CXCursor_ParmDecl].contains(&named.kind())
            && named.parent() != Some(definition);
        is_captured && method.parent().is_some_and(Cursor::is_unnamed)
            || named.kind() == CXCursor_FieldDecl && is_pointer(named) && is_own_member(part)
    };
    let changes = |call: Cursor| {
        let is_mutating = |it: Cursor| it.kind() == CXCursor_CXXMethod && !it.is_const() && !it.is_static();
        call.kind() == CXCursor_CallExpr
            && call.referenced().is_some_and(|it| is_mutating(it) && !ACCESSORS.contains(&it.name().as_str()))
            && leftmost(call).any(is_outside)
    };
    body.descendants().into_iter().any(changes)
}

fn is_borrow(method: Cursor) -> bool {
    let result = method.ty().result().canonical();
    result.is_address() || is_instance(result, "basic_string_view") || is_instance(result, "span")
}

fn mutable_member(expression: Cursor) -> Option<Cursor> {
    let field = (expression.kind() == CXCursor_MemberRefExpr).then(|| expression.referenced()).flatten()?;
    (field.kind() == CXCursor_FieldDecl && field.is_mutable() && is_own_member(expression)).then_some(field)
}
