//! Whether a function's shortcut suits the Rust form of its call.

use crate::lower::Context;
use crate::model::codec::Family;
use crate::model::ir::*;
use crate::model::rust_type::RustType;
use crate::plan::{Arg, Bypass, Call, Shape, Wire};

pub fn plan(cx: &Context, function: &Function, call: &Call) -> Option<Bypass> {
    // An expression may do more than call the function, or do it to another object.
    let is_accessor = matches!(function.origin, Origin::Getter | Origin::MutableGetter | Origin::Setter);
    let is_plain_call = (is_accessor || matches!(function.callee, Callee::Named(_)))
        && call.checks.is_none()
        && call.adapters.is_empty()
        && call.optional_args().is_empty();
    match (function.shortcut.as_ref().filter(|_| is_plain_call)?, &call.args[..]) {
        (&Shortcut::Field { offset, .. }, []) if is_lent(&function.result, &call.result) => {
            Some(Bypass::Lend(offset))
        }
        (&Shortcut::Field { offset, .. }, []) => is_copied(&call.result).then_some(Bypass::Read(offset)),
        (&Shortcut::Field { offset, .. }, [Arg { ty, shape, .. }]) => {
            (cx.api.underlying(ty).is_some() && is_scalar(ty, shape)).then_some(Bypass::Write(offset))
        }
        (Shortcut::Symbol(symbol), args) => {
            let is_simple = |ty: &Type, shape: &Shape| is_scalar(ty, shape) || is_lent(ty, shape);
            let is_like_c =
                args.iter().all(|arg| is_simple(&arg.ty, &arg.shape) || arg.held_text().is_some())
                    && (function.result.is_void() || is_simple(&function.result, &call.result));
            let is_linked = cx.setup.preset.load.is_empty() && !call.is_fallible;
            cx.symbols.link_name(symbol).ok().filter(|_| is_like_c && is_linked).map(Bypass::Call)
        }
        (Shortcut::Field { .. }, _) => None,
    }
}

/// Whether Rust has the very bytes of the C++ value.
fn is_copied(shape: &Shape) -> bool {
    matches!(shape.wire, Wire::Direct(_)) && shape.codec.family == Family::Value
}

fn is_scalar(ty: &Type, shape: &Shape) -> bool {
    ty.is_scalar() && is_copied(shape)
}

/// Whether Rust has just the address behind a C++ reference. An array of objects also needs their size.
fn is_lent(ty: &Type, shape: &Shape) -> bool {
    let is_address = matches!(&shape.wire, Wire::Direct(direct) if direct.out == RustType::address());
    matches!(ty.kind, TypeKind::Reference(_)) && shape.codec.family == Family::Ref && is_address
}
