//! Proxies: parameters that only remember where their argument is.
//!
//! ```cpp
//! class In { const void *at; public: In(const double &); In(std::vector<int> &); };
//! double measure(const In &);              // `measure(5.0)`: the 5.0 lasts until the call returns
//! ```
//!
//! Where Rust has no C++ object to point at, the shim makes one, and keeps it beside the proxy in a loan.

use std::rc::Rc;

use super::helpers::hidden;
use crate::contract::Hazard;
use crate::lower::{Context, Output, traits};
use crate::model::ir::*;
use crate::model::rust_type::Lifetime;
use crate::plan::Callable;

/// Lets a parameter of the class take what this `constructor` would point at.
pub fn plan(cx: &Context, out: &mut Output, id: FunctionId, constructor: &Rc<Callable>) {
    let (declared, call) = (&cx.api[id], &constructor.call);
    if declared.origin == Origin::Aggregate {
        return plan_braces(cx, out, id, constructor);
    }
    let Some(owner) = declared.head.scope.record.filter(|_| call.required == 1 && !call.has_outs()) else {
        return;
    };
    let (class, arg) = (cx.types.class(owner), &call.args[0]);
    let is_converting = declared.kind == FunctionKind::Constructor { is_converting: true }
        && declared.origin == Origin::Declared;
    let needs_only_a_home = call.hazards.iter().all(|hazard| matches!(hazard, Hazard::KeepsCopy(_)));
    let (value, is_lent) = (arg.ty.referent(), matches!(arg.ty.kind, TypeKind::Reference(_)));
    let is_number_or_struct =
        cx.contracts.is_plain(value) && value.is_const && arg.borrow != Lifetime::Elided;
    let is_converted = !call.is_safe() && cx.contracts.kin(value).is_some() && !arg.shape.is_view;
    let is_wanted =
        class.has_lifetime && class.converts && class.is_ownable && is_converting && needs_only_a_home;
    if !is_wanted
        || !is_lent
        || !(is_number_or_struct || is_converted)
        || cx.contracts.lifetimes().has_views(value)
    {
        return;
    }

    let loan = format!("pontoon::Loan<{}, {}>", cx.api[owner].spelling, value.spell(cx.api));
    let param = |name: &str, ty: &Type| Param {
        name: name.into(),
        ty: ty.clone(),
        spelling: String::new(),
        default: None,
    };
    let (source, address) = (param("source", &arg.ty), Type::from(TypeKind::Void).pointer());
    let open = hidden(cx, out, "open", vec![source.clone()], address.clone(), format!("{loan}::open($0)"));
    let close = (!value.is_const).then(|| {
        let params = vec![param("loan", &address), source];
        hidden(cx, out, "close", params, TypeKind::Void.into(), format!("{loan}::close($0, $1)"))
    });
    if let (Ok(open), Ok(close)) = (open, close.transpose()) {
        traits::offer_loan(cx, out, id, &open, close);
    }
}

/// The same for the fields of an aggregate, in a tuple.
fn plan_braces(cx: &Context, out: &mut Output, id: FunctionId, constructor: &Callable) {
    let (declared, hazards) = (&cx.api[id], &constructor.call.hazards);
    let Some(owner) = declared.head.scope.record else { return };
    let class = cx.types.class(owner);
    let needs_only_a_home = hazards.iter().all(|hazard| matches!(hazard, Hazard::KeepsCopy(_)));
    // What C++ changed in a copy would not come back.
    let is_copied =
        |ty: &Type| cx.contracts.is_lent_copy(ty) || ty.referent().is_const && ty.referent().is_scalar();
    let loses_changes = declared.params.iter().any(|it| is_copied(&it.ty) && !it.ty.referent().is_const);
    if !(class.has_lifetime && class.converts && class.is_ownable && needs_only_a_home) || loses_changes {
        return;
    }
    let kept =
        |Param { ty, .. }: &Param| if is_copied(ty) { ty.referent().with_const(false) } else { ty.clone() };
    let parts = Vec::from_iter(declared.params.iter().map(|param| kept(param).spell(cx.api)));
    let class = &cx.api[owner].spelling;
    let braces = format!("pontoon::Braces<{class}, {}>", parts.join(", "));
    let expression = format!("pontoon::Loan<{class}, const {braces}>::open({braces}{{{{$args}}}})");
    if let Ok(open) =
        hidden(cx, out, "open", declared.params.clone(), Type::from(TypeKind::Void).pointer(), expression)
    {
        traits::offer_loan(cx, out, id, &open, None);
    }
}
