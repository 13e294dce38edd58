//! Constants, from the values and the bytes that the compiler has given.

use std::ffi::CString;

use pontoon_shim::check::Data;

use super::literals;
use crate::lower::{Context, Outcome, Output};
use crate::model::ir::*;
use crate::model::rust_type::{Library, Lifetime, RustType};
use crate::model::skip::Skip;
use crate::plan::{Constant, Doc, Form, Item, Literal, Reading, Static};

/// Larger tables stay in the shim instead of becoming pages of Rust.
const LARGEST_LITERAL: usize = 4096;

pub fn plan(cx: &Context, out: &mut Output, id: VariableId) -> Outcome<Form> {
    let (variable, name) = (&cx.api[id], cx.names.variables[id.0].clone());
    let Variable { head, ty, value, .. } = variable;
    let (mut rust, path) = (cx.types.plain(ty)?, cx.types.member_path(&head.scope, &name));
    let doc = match variable.is_macro {
        true => Doc::default().about(head.doc.clone()),
        false => Doc::of(head),
    };
    let prim = cx.api.underlying(ty).unwrap_or(Prim::Int);
    let mut value_or = |literal, reading| installed(out, &variable.installed, reading).unwrap_or(literal);
    let value = match value {
        Value::Integer(value) => {
            literals::typed(cx, ty, value_or(Literal::Integer(*value, prim), Reading::Integer(prim)))?
        }
        Value::Float(value) if prim == Prim::Float => value_or(Literal::Float(*value as f32), Reading::Float),
        Value::Float(value) => value_or(Literal::Double(*value), Reading::Float),
        Value::Initializer { data: Some(data), .. } => match whole_literal(cx, ty, data) {
            Some(literal @ Literal::Text(_)) => {
                rust = Library::CStr.bare().shared().elided();
                value_or(literal, Reading::Text)
            }
            Some(Literal::Bytes(bytes)) => {
                rust = RustType::Array(RustType::BYTE.into(), bytes.len() as u64).shared().elided();
                value_or(Literal::Bytes(bytes), Reading::Bytes)
            }
            Some(literal) => value_or(literal, Reading::Value),
            // Rust's `const` cannot spell it, as with -1 for a function pointer.
            None => {
                let symbol = out.keep(cx.wrappers.draft(&name, &variable.copy(cx.api))?);
                let ty = if variable.is_behind_address() {
                    rust.shared().with_lifetime(Lifetime::Static)
                } else {
                    rust
                };
                let form = Form::ShimConstant(path.clone(), ty.clone());
                out.add_member(
                    &head.scope,
                    Item::Static(Box::new(Static { path, doc, ty, symbol, is_mutable: false })),
                );
                return Ok(form);
            }
        },
        _ => return Err(Skip::NotConstant),
    };
    out.assume(Id::Value(id));
    out.add_member(&head.scope, Item::Constant(Box::new(Constant { name, doc, ty: rust.clone(), value })));
    Ok(Form::Constant(path, rust))
}

/// The value of a constant that follows the installed headers, if it has a `file` for that.
pub fn installed(out: &mut Output, file: &Option<String>, reading: Reading) -> Option<Literal> {
    out.plan.assumptions.followed.extend(file.clone());
    Some(Literal::Installed(file.clone()?, reading))
}

/// Text is a `CStr`, unless it has a NUL among its bytes or none at their end.
fn whole_literal(cx: &Context, ty: &Type, data: &Data) -> Option<Literal> {
    let text = match (&ty.kind, ty.pointee()) {
        (TypeKind::Array(element, _), _) if element.is_plain_char() => Some(&data.bytes[..]),
        (_, Some(pointee)) if pointee.is_plain_char() && pointee.is_const => data.text(0),
        _ => None,
    };
    match text.filter(|bytes| !bytes.is_empty()).map(|bytes| CString::from_vec_with_nul(bytes.to_vec())) {
        Some(Ok(text)) => Some(Literal::Text(text)),
        Some(Err(error)) => Some(Literal::Bytes(error.into_bytes())),
        None if literals::size_of(cx, ty)? > LARGEST_LITERAL => None,
        None => literals::read(cx, ty, data, 0),
    }
}
