//! Variables, constants and the macros that have a value.

use super::places::{self, Place};
use super::{constants, loading, require_wanted};
use crate::config::preset::Roles;
use crate::lower::{Context, Outcome, Output};
use crate::model::ir::*;
use crate::model::rust_type::Lifetime;
use crate::model::skip::Skip;
use crate::plan::{Declaration, Doc, Form, Item, Static};

pub fn plan(cx: &Context, out: &mut Output, id: VariableId) {
    let head = &cx.api[id].head;
    if head.selection == Selection::Needed {
        return;
    }
    let outcome = plan_item(cx, out, id);
    if outcome.is_ok() {
        out.assume(Id::Variable(id));
        out.declare(head, &cx.names.variables[id.0]);
    }
    out.report(Declaration::Variable(id), outcome);
}

fn plan_item(cx: &Context, out: &mut Output, id: VariableId) -> Outcome<Form> {
    let (variable, name) = (&cx.api[id], &cx.names.variables[id.0]);
    let Variable { head, ty, value, is_macro, .. } = variable;
    require_wanted(head)?;
    if let Some(owner) = head.scope.record {
        out.need(&cx.types.record_path(owner)?);
    }
    match value {
        Value::Symbol(symbol)
            if cx.contracts.is_plain(ty)
                || cx.contracts.is_incomplete(ty)
                || ty.is_atomic() && !ty.is_const =>
        {
            return plan_linked(cx, out, variable, name, symbol);
        }
        Value::Symbol(_) | Value::Place => {}
        Value::Integer(_) | Value::Float(_) | Value::Initializer { .. } => match constants::plan(cx, out, id)
        {
            // A constant that is built at run time, or is an object, is read through the shim.
            Err(_) if cx.api.is_cxx && !is_macro => {}
            outcome => return outcome,
        },
    }
    let place = Place {
        head,
        ty,
        expression: variable.spelling(cx.api),
        field: None,
        roles: Roles::default(),
        is_thread_local: variable.is_thread_local,
    };
    places::plan(cx, out, &place, name, cx.names.accessors.get(&id))
}

fn plan_linked(
    cx: &Context,
    out: &mut Output,
    variable: &Variable,
    name: &str,
    symbol: &str,
) -> Outcome<Form> {
    let Variable { head, ty, .. } = variable;
    if loading::library_of(cx, head).is_some() {
        return Err(Skip::NeedsLinking);
    }
    let (symbol, path) = (cx.symbols.link_name(symbol)?, cx.types.member_path(&head.scope, name));
    let is_mutable = (!ty.element().is_const || ty.is_volatile) && !ty.is_atomic();
    let ty = cx.types.plain(ty).or_else(|_| cx.types.pointee(ty))?.with_views(Lifetime::Static);
    let form = Form::Static { path: path.clone(), ty: ty.clone(), is_mutable };
    let linked = Static { path, doc: Doc::of(head), ty, symbol, is_mutable };
    out.add_member(&head.scope, Item::Static(Box::new(linked)));
    Ok(form)
}
