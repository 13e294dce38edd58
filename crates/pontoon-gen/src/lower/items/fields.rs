//! A getter and a chainable setter for every field.

use super::places::{self, Place};
use super::require_wanted;
use crate::contract::Contracts;
use crate::lower::types::layout::Placement;
use crate::lower::{Context, Outcome, Output};
use crate::model::class::Holding;
use crate::model::ir::*;
use crate::model::keywords::ident;
use crate::model::rust_type::Lifetime;
use crate::plan::{Accessors, Declaration, Doc, FlexibleArray, Form, Item, Member, Reach};

pub fn plan_all(cx: &Context, out: &mut Output, id: RecordId) {
    let layout = (cx.contracts.holding(id) == Holding::Plain).then(|| cx.types.layout(id));
    for (at, field) in cx.api[id].fields().iter().enumerate() {
        let member = layout.as_ref().and_then(|layout| member(cx, id, at, &layout.placements[at]));
        if member.is_none() && !cx.trimming.may_be_called(&cx.names.fields[id.0][at]) {
            continue;
        }
        let outcome = require_wanted(&field.head).and_then(|()| match member {
            Some(member) => plan_member(cx, out, id, at, member),
            None => plan_through_shim(cx, out, id, at),
        });
        out.report(Declaration::Field(id, at), outcome);
    }
}

/// A field of a plain struct, if Rust can read it there.
pub fn member(cx: &Context, id: RecordId, at: usize, placement: &Placement) -> Option<Member> {
    let (Placement::Field(ty) | Placement::Accessors(ty)) = placement else { return None };
    let field = &cx.api[id].fields()[at];
    let (bytes, is_flag) = (cx.types.bytes(&field.ty), field.ty.prim() == Some(Prim::Bool));
    // A `bool` in storage is read as "not zero".
    let reach = match (placement, field.bit_width.or(is_flag.then_some(8))) {
        (Placement::Field(_), _) => Reach::Field,
        (_, Some(width)) => Reach::Bits {
            width,
            underlying: cx.api.underlying(&field.ty).unwrap_or(Prim::UInt),
            of_enum: if let TypeKind::Enum(id) = field.ty.kind { cx.types.enum_type(id).ok() } else { None },
        },
        (_, None) => Reach::Bytes { has_padding: bytes.has_padding && bytes.any_bits },
    };
    Some(Member {
        name: cx.names.fields[id.0][at].clone(),
        doc: Doc::of(&field.head),
        ty: ty.clone(),
        bit_offset: field.bit_offset,
        reach,
        is_bit_field: field.bit_width.is_some(),
        is_empty: field.size == 0,
        is_safe: Contracts::is_always_valid(field, bytes),
    })
}

fn plan_member(cx: &Context, out: &mut Output, id: RecordId, at: usize, member: Member) -> Outcome<Form> {
    let (field, names) = (&cx.api[id].fields()[at], &cx.names.classes[id.0].fields[at]);
    let (scope, getter) = (&field.head.scope, names.getter.clone());
    let form = Form::Field(cx.types.member_path(scope, &getter), member.ty.clone());
    let item = match (field.flexible_element(), names.lender.clone()) {
        (Some(element), Some(lender)) => {
            let (element, offset) =
                (cx.types.plain(element)?.with_views(Lifetime::Static), field.bit_offset / 8);
            Item::FlexibleArray(Box::new(FlexibleArray { doc: member.doc, getter, lender, element, offset }))
        }
        _ => Item::Accessors(Box::new(Accessors {
            member,
            c_name: field.head.name.clone(),
            getter,
            setter: (!field.ty.is_const).then(|| names.setter.clone()),
            value: ident(&cx.names.parameter(scope, "value", &[])),
        })),
    };
    out.add_member(scope, item);
    Ok(form)
}

fn plan_through_shim(cx: &Context, out: &mut Output, id: RecordId, at: usize) -> Outcome<Form> {
    let (field, names) = (&cx.api[id].fields()[at], &cx.names.classes[id.0].fields[at]);
    let place = Place {
        head: &field.head,
        ty: &field.ty,
        expression: format!("$self.{}", field.head.name),
        field: Some(field),
        roles: cx.contracts.class(id).fields[at].clone(),
        is_thread_local: false,
    };
    let is_writable = !cx.contracts.class(id).read_only[at];
    places::plan(cx, out, &place, &names.getter, is_writable.then_some(names))
}
