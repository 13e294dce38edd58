//! Variadic functions.

use super::loading;
use crate::lower::{Context, Outcome, Output};
use crate::model::ir::*;
use crate::model::skip::Skip;
use crate::plan::{Address, Doc, Form, Item, Variadic};
use crate::shim::Piece;

pub fn plan(cx: &Context, out: &mut Output, function: &Function, name: &str) -> Outcome<Form> {
    if function.kind != FunctionKind::Free {
        return Err(Skip::Variadic);
    }
    let signature = cx.calls.c_signature(function).map_err(|_| Skip::Variadic)?;
    let address = match (&function.callee, loading::library_of(cx, &function.head)) {
        (Callee::Symbol(symbol), Some(library)) => {
            Address::Loaded(loading::plan_function(cx, out, function, symbol, library)?.into())
        }
        (Callee::Symbol(symbol), None) => Address::Linked(cx.symbols.link_name(symbol)?),
        _ => Address::InShim(out.keep(address_piece(cx, function, name)?)),
    };
    let (head, path) = (&function.head, cx.types.member_path(&function.head.scope, name));
    let form = Form::Variadic(path.clone(), signature.clone());
    let doc = Doc::of(head).about(function.signature());
    out.add_member(&head.scope, Item::Variadic(Box::new(Variadic { path, doc, signature, address })));
    Ok(form)
}

fn address_piece(cx: &Context, function: &Function, name: &str) -> Outcome<Piece> {
    let head = &function.head;
    if !cx.api.is_cxx {
        return cx.wrappers.draft(name, &format!("void *const $name = (void *){};", head.name));
    }
    let params = function.params.iter().map(|param| param.ty.clone()).collect();
    let signature =
        Signature { params, result: function.result.clone(), is_variadic: true, is_noexcept: false };
    let ty = signature.spell(cx.api);
    cx.wrappers.draft(name, &format!("extern \"C\" pontoon::Id<{ty}> *const $name = &::{};", head.qualified))
}
