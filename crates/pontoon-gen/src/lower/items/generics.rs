//! One generic Rust function for the instantiations of a function template.

use std::collections::HashMap;
use std::rc::Rc;

use crate::lower::{Context, Output};
use crate::model::ir::*;
use crate::model::kin::Kin;
use crate::model::rust_type::{Lifetime, RustType};
use crate::name::GenericNames;
use crate::plan::{Callable, Doc, Forward, Generic, GenericOutput, Invocation, Item};

/// An instantiation, seen as an impl of the template's trait.
struct Case {
    /// The Rust type that picks it.
    key: RustType,
    invocation: Invocation,
    /// Of two instantiations with one key, the one with fewer of these is called.
    inexact_types: u32,
    /// `None` for a parameter of the key's type.
    params: Vec<Option<RustType>>,
    returns_key: bool,
}

/// `bound` has the instantiations that have a Rust form.
pub fn plan(cx: &Context, out: &mut Output, names: &GenericNames, bound: &HashMap<FunctionId, Rc<Callable>>) {
    let callables = Vec::from_iter(names.instances.iter().filter_map(|id| bound.get(id)));
    let mut cases: Vec<Case> = Vec::new();
    for case in callables.iter().filter_map(|callable| case(cx, callable)) {
        let agrees = cases
            .first()
            .is_none_or(|first| first.params == case.params && first.returns_key == case.returns_key);
        match cases.iter_mut().find(|known| known.key.is_same(&case.key)) {
            Some(known) if agrees && case.inexact_types < known.inexact_types => *known = case,
            None if agrees => cases.push(case),
            _ => {}
        }
    }
    let Some(first) = cases.first() else { return };
    let Function { head, instance, .. } = &callables[0].function;
    let outputs = Vec::from_iter(cases.iter().map(|case| case.invocation.callee.call.output()));
    let output = if first.returns_key {
        GenericOutput::Key
    } else if outputs.iter().all(|output| *output == outputs[0]) {
        GenericOutput::Fixed(outputs[0].clone())
    } else if outputs.iter().any(RustType::borrows) {
        // An associated type cannot name the call's lifetime.
        return;
    } else {
        GenericOutput::Associated
    };
    let generic = Rc::new(Generic {
        path: cx.types.member_path(&head.scope, &names.function),
        r#trait: names.r#trait.clone(),
        doc: Doc::of(head).about(instance.as_ref().map(|it| it.template.clone())),
        params: first.params.clone(),
        output,
        cases: cases.into_iter().map(|case| (case.key, case.invocation)).collect(),
    });
    out.add_item(&head.scope, Item::GenericTrait(generic.clone()));
    out.add_member(&head.scope, Item::GenericFunction(generic));
}

fn case(cx: &Context, callee: &Rc<Callable>) -> Option<Case> {
    let Callable { function, call, .. } = &**callee;
    let argument = function.instance.as_ref()?.args.first()?.ty.as_ref().filter(|_| !call.has_outs())?;
    // The trait has no lifetime for views.
    if call.mentions(Lifetime::S, false)
        || call.open_output().mentions(Lifetime::Open)
        || cx.contracts.lifetimes().has_views(argument)
    {
        return None;
    }
    let bare = |ty: &Type| ty.referent().with_const(false).spell(cx.api);
    let is_argument = |ty: &Type| bare(ty) == bare(argument);
    let returns_key = is_argument(&function.result) && !call.result.rust.borrows();
    let returns_string = returns_key && cx.contracts.kin(argument) == Some(Kin::String);

    let mut key = (returns_key && !argument.is_void()).then(|| call.result.rust.unaliased());
    let (mut params, mut args) = (Vec::new(), Vec::new());
    for arg in call.required_args() {
        let declared = arg.declared.as_ref()?;
        let (param, forward) = if !is_argument(&arg.ty) {
            (Some(declared.clone()), Forward::Same)
        } else if returns_string && declared.is_generic() && !declared.borrows() {
            // A parameter that takes any bytes also takes the string that the function returns.
            (None, Forward::Same)
        } else {
            let operand = cx.calls.operands(arg).into_iter().next().filter(|_| !declared.borrows())?;
            if !key.get_or_insert_with(|| operand.ty.clone()).is_same(&operand.ty) {
                return None;
            }
            (None, operand.forward())
        };
        params.push(param);
        args.push(forward);
    }
    let key = key.or_else(|| Some(cx.shapes.owned(argument).ok()?.rust.unaliased()))?;
    let key = key.with_views(Lifetime::K);
    let (invocation, inexact_types) =
        (Invocation { callee: callee.clone(), args }, cx.calls.inexact_types(argument));
    Some(Case { key, invocation, inexact_types, params, returns_key })
}
