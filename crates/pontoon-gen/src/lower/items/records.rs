//! The Rust type of each struct, class and union.

use super::{adopted, bases, decoys, exports, fields, functions, helpers, holders, structs};
use crate::config::exports::shared_key;
use crate::lower::{Context, Output};
use crate::model::class::Holding;
use crate::model::ir::*;
use crate::model::rust_type::{Lifetime, RustType};
use crate::plan::{Body, Declaration, Doc, Form, Item, Marker, Opaque, Struct, TypeAlias};

pub fn plan(cx: &Context, out: &mut Output, id: RecordId) {
    let record = &cx.api[id];
    let path = cx.types.record_path(id);
    let form = if record.kin.is_some() && record.head.is_selected() {
        let arguments = record.instance.iter().flat_map(|it| &it.args).filter_map(|it| it.ty.clone());
        let converted = cx.shapes.owned(&TypeKind::Record(id, arguments.collect()).into());
        converted.inspect(|shape| out.need(&shape.rust)).map(|shape| Form::Type(shape.rust))
    } else {
        path.clone().map(|path| Form::Struct(path, cx.contracts.holding(id)))
    };
    out.report(Declaration::Record(id), form);
    let (Ok(path), None) = (path, cx.types.inherited_record(id)) else { return };

    let first_piece = out.plan.shim.pieces.len();
    plan_struct(cx, out, id, &path);
    plan_markers(cx, out, id);
    decoys::plan(cx, out, id);
    functions::plan_all(cx, out, Some(id));
    adopted::plan(cx, out, id);
    helpers::plan_iterators(cx, out, id, id, &cx.names.classes[id.0].iterators);
    helpers::plan_into_shared(cx, out, id);
    fields::plan_all(cx, out, id);
    match record.holds {
        Some(held) => holders::plan(cx, out, id, held),
        None => bases::plan_all(cx, out, id, path),
    }
    for piece in &mut out.plan.shim.pieces[first_piece..] {
        piece.class = Some(record.head.location.clone());
    }
}

fn plan_struct(cx: &Context, out: &mut Output, id: RecordId, path: &RustType) {
    let (record, class, name) = (&cx.api[id], cx.types.class(id), cx.names.class(id));
    let head = &record.head;
    let destructor =
        |out: &mut Output| cx.wrappers.destructor(id, class.holding).ok().map(|piece| out.keep(piece));
    let body = match (class.holding, &record.definition) {
        (Holding::Opaque, _) => Body::Opaque(Opaque {
            destructor: destructor(out),
            has_virtual_destructor: record.traits.has(Traits::VIRTUAL_DESTRUCTOR),
        }),
        (Holding::Plain, Some(definition)) => Body::Plain(structs::plan(cx, out, id, definition, path)),
        (Holding::Relocatable, Some(Definition { size, align, .. })) => Body::Relocatable {
            size: *size,
            align: *align,
            destructor: destructor(out),
            displays: out.traits.displays(path),
        },
        (Holding::Incomplete, _) | (_, None) => Body::Incomplete,
    };
    let doc = Doc::of(head).about((*name != head.qualified).then(|| head.qualified.clone()));
    out.add_item(&head.scope, Item::Struct(Box::new(Struct { name: cx.types.class_name(id), doc, body })));
    out.assume(Id::Record(id));
    let long = &cx.names.records[id.0];
    if long != name {
        let (doc, target) = (Doc::default().about(head.qualified.clone()), path.with_views(Lifetime::A));
        let alias = TypeAlias { name: long.clone(), doc, target, is_reexport: false };
        out.add_item(&head.scope, Item::Alias(Box::new(alias)));
    }
    out.declare(head, long);
    let exported = (exports::public_path(cx, &head.scope, name), class);
    out.plan.exports.records.insert(shared_key(&record.key).to_owned(), exported);
    if class.is_copyable && class.holding != Holding::Plain {
        cx.wrappers.copy_check(id).into_iter().for_each(|check| _ = out.keep(check));
    }
}

fn plan_markers(cx: &Context, out: &mut Output, id: RecordId) {
    let (record, class, contract) = (&cx.api[id], cx.types.class(id), cx.contracts.class(id));
    let can_be_made = class.is_ownable || class.has_lifetime && class.holding != Holding::Opaque;
    let mut markers = Vec::new();
    markers.extend(contract.is_send.value.then_some(Marker::Send));
    markers.extend(contract.is_sync.value.then_some(Marker::Sync));
    markers.extend(class.can_be_lent().then_some(Marker::Lent(class.holding)).filter(|_| cx.api.is_cxx));
    markers.extend(cx.parameters.is_handle(id).then_some(Marker::Handle));
    let converts = if class.has_lifetime { Marker::Proxy } else { Marker::Converts };
    markers.extend((class.converts && can_be_made).then(|| converts(class.holding)));
    if cx.api.is_cxx
        && !record.is_unnamed
        && record.definition.is_some()
        && cx.trimming.may_be_called("downcast_ref")
    {
        markers.extend(cx.wrappers.catch(id).ok().map(|piece| Marker::Catch(out.keep(piece))));
    }
    for base in [id].into_iter().chain(cx.api.ancestors(id)) {
        let Some(direction) = cx.api.stream(&Type::from(base).reference()) else { continue };
        let cast = cx.wrappers.cast("as_stream", "static_cast", &cx.api[base].spelling, &record.spelling);
        markers.extend(cast.ok().map(|piece| Marker::Stream(direction, out.keep(piece))));
    }
    markers.extend((class.is_ownable && cx.names.classes[id.0].has_from).then_some(Marker::From));
    markers.extend(cx.setup.preset.uses.as_ref().map(|_| Marker::Deducible(class.holding)));
    out.add_item(&record.head.scope, Item::Markers(cx.types.class_name(id), markers));
}
