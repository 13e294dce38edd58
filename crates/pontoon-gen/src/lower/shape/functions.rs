//! References to functions. Unlike a pointer, one is never null.

use quote::quote;

use super::Shapes;
use crate::lower::Outcome;
use crate::model::codec::Family;
use crate::model::ir::*;
use crate::model::rust_type::RustType;
use crate::plan::{Shape, Wire};

/// A function that Rust gives needs no promise if it is safe itself, and no pointer goes in or out.
pub(super) fn reference(shapes: &Shapes, function: &Type, is_from_rust: bool) -> Outcome<Shape> {
    let signature = function.function().ok_or_else(|| shapes.types.unsupported(function))?;
    let is_value = |ty: &Type| {
        ty.is_void()
            || shapes.contracts.is_plain(ty)
                && !shapes.types.bytes(ty).exposes_pointers
                && !shapes.contracts.lifetimes().has_views(ty)
    };
    let needs_no_promise = is_from_rust
        && !signature.is_variadic
        && signature.params.iter().chain([&signature.result]).all(is_value);
    let mut rust = shapes.types.function_pointer(signature)?;
    if let RustType::Function { is_safe, .. } = &mut rust {
        *is_safe = needs_no_promise;
    }
    let (send, spelled) = (quote!(*__value as *mut ::core::ffi::c_void), function.spell(shapes.api));
    let receive = quote!(::core::mem::transmute::<*mut ::core::ffi::c_void, #rust>(__abi));
    let mut shape =
        shapes.scalar(&function.clone().pointer(), rust, RustType::address(), send, Some(receive));
    if let Wire::Direct(direct) = &mut shape.wire {
        (direct.argument, direct.store) =
            (format!("*({spelled} *)$"), "*(void **)pn_out = (void *)&($);".to_owned());
    }
    Ok(Shape { codec: Family::Ref.of(spelled), is_raw: !needs_no_promise, ..shape })
}
