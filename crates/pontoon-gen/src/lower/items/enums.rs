//! Enums and their enumerators.

use super::constants::installed;
use super::exports::public_path;
use crate::config::exports::shared_key;
use crate::config::preset::Pattern;
use crate::lower::traits::enum_operators;
use crate::lower::{Context, Output};
use crate::model::ir::*;
use crate::model::rust_type::RustType;
use crate::plan::{Constant, Declaration, Doc, EnumType, Form, Item, Literal, Newtype, Reading};

pub fn plan(cx: &Context, out: &mut Output, id: EnumId) {
    let Enum { head, spelling, underlying, enumerators, .. } = &cx.api[id];
    if head.name.is_empty() {
        if enumerators.iter().any(|enumerator| enumerator.head.is_selected()) {
            out.assume(Id::Enum(id));
        }
        return plan_enumerators(cx, out, id, None, true);
    }
    let ty = cx.types.enum_type(id);
    out.report(Declaration::Enum(id), ty.clone().map(|ty| Form::Newtype(ty.rust, *underlying)));
    if head.objection.is_some() {
        return;
    }
    let Ok(ty) = ty else { return plan_enumerators(cx, out, id, None, false) };
    out.assume(Id::Enum(id));
    plan_enumerators(cx, out, id, Some(&ty.rust), ty.rust.is_local());
    if ty.rust.is_local() {
        let (key, name) = (shared_key(spelling).to_owned(), &cx.names.enums[id.0]);
        out.plan.exports.closed.extend(ty.is_closed.then(|| key.clone()));
        out.plan.exports.enums.insert(key, public_path(cx, &head.scope, name));
        out.declare(head, name);
        let newtype = newtype(cx, out, id, ty);
        out.add_item(&head.scope, Item::Enum(Box::new(newtype)));
    }
}

/// Reports each enumerator, and unless the enum is scoped puts it beside the enum, as C has it.
fn plan_enumerators(cx: &Context, out: &mut Output, id: EnumId, named: Option<&RustType>, is_ours: bool) {
    let Enum { head, underlying, enumerators, .. } = &cx.api[id];
    // Without a name to go by, C gives the type `int` to enumerators that fit one.
    let fits_int = !cx.api.is_cxx && enumerators.iter().all(|it| i32::try_from(it.value).is_ok());
    for (at, (enumerator, (name, outer))) in enumerators.iter().zip(&cx.names.enumerators[id.0]).enumerate() {
        let given = named.is_none().then(|| given_type(cx, enumerator)).flatten();
        let own_type = given.unwrap_or(if fits_int { Prim::Int } else { *underlying });
        let ty = named.cloned().unwrap_or(own_type.into());
        let form = match named {
            Some(_) => Form::Enumerator(ty.clone(), name.clone()),
            None => {
                Form::Constant(cx.types.member_path(&head.scope, outer.as_ref().unwrap_or(name)), ty.clone())
            }
        };
        out.report(Declaration::Enumerator(id, at), Ok(form));

        let own = &enumerator.head;
        let is_wanted = own.is_selected() || own.selection == Selection::Needed && named.is_some();
        let Some(outer) = outer.as_ref().filter(|_| is_ours && is_wanted) else { continue };
        let value = match named {
            Some(_) => Literal::Enumerator(ty.clone(), name.clone()),
            None => value_of(out, enumerator, given.unwrap_or(*underlying)),
        };
        let constant = Constant { name: outer.clone(), doc: Doc::of(own), ty: ty.clone(), value };
        out.add_member(&head.scope, Item::Constant(Box::new(constant)));
        out.declare(own, outer);
    }
}

/// The integer type that the preset's `constants` gives an enumerator of an unnamed enum, if that holds it.
fn given_type(cx: &Context, enumerator: &Enumerator) -> Option<Prim> {
    use Prim::*;
    let spelling = Pattern::lookup(&cx.setup.preset.constants, &enumerator.head.subject())?;
    let mut integers = [SChar, UChar, Short, UShort, Int, UInt, Long, ULong, LongLong, ULongLong].into_iter();
    integers.find(|it| it.spelling() == spelling && it.holds(enumerator.value))
}

fn value_of(out: &mut Output, enumerator: &Enumerator, prim: Prim) -> Literal {
    installed(out, &enumerator.installed, Reading::Integer(prim))
        .unwrap_or(Literal::Integer(enumerator.value, prim))
}

fn newtype(cx: &Context, out: &mut Output, id: EnumId, ty: EnumType) -> Newtype {
    let (listed, name) = (&cx.api[id], cx.names.enums[id.0].clone());
    let (head, underlying, mut enumerators) = (&listed.head, listed.underlying, Vec::new());
    for (enumerator, (label, _)) in listed.enumerators.iter().zip(&cx.names.enumerators[id.0]) {
        let value = match enumerator.head.selection {
            Selection::Excluded => continue,
            // What safe code can make of a closed enum is settled now.
            _ if ty.is_closed => Literal::Integer(enumerator.value, underlying),
            _ => value_of(out, enumerator, underlying),
        };
        enumerators.push((label.clone(), Doc::of(&enumerator.head), value));
    }
    // A plain enum has C's bit operators; a scoped one has only those that its library declares.
    let has_bit_operators = !listed.is_scoped && !ty.is_closed;
    // C++ promotes an enum to `int` if each enumerator fits.
    let fits_int = !listed.is_scoped
        && underlying.size() <= 4
        && listed.enumerators.iter().all(|it| Prim::Int.holds(it.value));
    let wider = [(Prim::Int, fits_int || underlying.size() < 4), (Prim::Long, underlying.size() < 8)];
    let wider =
        wider.into_iter().filter(|(it, fits)| *fits && it.rust() != underlying.rust()).map(|(it, _)| it);
    Newtype {
        integers: [underlying].into_iter().chain(wider).collect(),
        doc: Doc::of(head).about((name != head.qualified).then(|| head.qualified.clone())),
        ordering: enum_operators::take_ordering(&mut out.traits, &ty.rust),
        bit_operators: if has_bit_operators {
            enum_operators::built_in(&out.traits, &ty.rust)
        } else {
            Vec::new()
        },
        name,
        ty,
        underlying,
        enumerators,
    }
}
