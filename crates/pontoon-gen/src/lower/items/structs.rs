//! The Rust struct of a plain record: its fields, its padding and its `Default`.

use super::fields::member;
use crate::config::preset::Pattern;
use crate::lower::types::layout::{Layout, Part, Placement, Stored};
use crate::lower::{Context, Output};
use crate::model::ir::*;
use crate::model::rust_type::RustType;
use crate::plan::{Initial, Padding, PlainStruct, Raised, Slot, Storage};

pub fn plan(
    cx: &Context,
    out: &mut Output,
    id: RecordId,
    definition: &Definition,
    path: &RustType,
) -> PlainStruct {
    let layout = cx.types.layout(id);
    let placed = layout.placements.iter().enumerate();
    let (positions, members): (Vec<usize>, Vec<_>) =
        placed.filter_map(|(at, placement)| Some((at, member(cx, id, at, placement)?))).unzip();
    let is_private = layout.is_private || !layout.bytes.any_bits && stores_invariant(cx, definition, &layout);
    let slot = |part: &Part| match part {
        Part::Field(at) => positions.binary_search(at).ok().map(Slot::Member),
        Part::Storage(Stored { range, is_float }) if *is_float && !layout.is_private => {
            Some(Slot::Storage(range.clone(), Storage::Float))
        }
        Part::Storage(Stored { range, .. }) => {
            Some(Slot::Storage(range.clone(), if is_private { Storage::Private } else { Storage::Bytes }))
        }
        Part::Padding(_) => None,
    };
    let raised = |align| {
        if align <= 16 && layout.bytes.has_storage { Raised::ByEmptyArray } else { Raised::ByAttribute }
    };
    let default = initial(cx, out, id).inspect(|_| out.traits.reserve_default(path));
    PlainStruct {
        size: definition.size,
        align: definition.align,
        packed: layout.packed,
        raised: layout.raised.map(raised),
        slots: layout.parts.iter().filter_map(slot).collect(),
        is_shown_as_printed: members.is_empty() && out.traits.displays(path),
        members,
        has_private_members: layout.is_private,
        padding: layout.bytes.any_bits.then(|| padding(cx, definition, &layout)),
        default,
    }
}

/// Whether storage holds a misaligned member that not every byte is valid for.
fn stores_invariant(cx: &Context, definition: &Definition, layout: &Layout) -> bool {
    definition.fields.iter().zip(&layout.placements).any(|(field, placement)| {
        matches!(placement, Placement::Accessors(_))
            && !field.in_union
            && field.ty.element().record().is_some_and(|id| !cx.types.class(id).bytes.any_bits)
    })
}

fn padding(cx: &Context, definition: &Definition, layout: &Layout) -> Vec<Padding> {
    let padding = |part: &Part| match part {
        Part::Padding(range) => Some(Padding::Gap(range.clone())),
        Part::Field(at) => match (&definition.fields[*at], &layout.placements[*at]) {
            (field, Placement::Field(ty)) if cx.types.bytes(&field.ty).has_padding => {
                Some(Padding::Nested(field.bit_offset / 8, ty.clone()))
            }
            _ => None,
        },
        Part::Storage(_) => None,
    };
    layout.parts.iter().filter_map(padding).collect()
}

/// Zeroes as in C, or the preset's initializer. A C++ constructor's `Default` is made with its function.
fn initial(cx: &Context, out: &mut Output, id: RecordId) -> Option<Initial> {
    let (api, defaults) = (cx.api, &cx.setup.preset.defaults);
    let aliases =
        api.aliases.iter().filter(|alias| !defaults.is_empty() && alias.target.record() == Some(id));
    let mut subjects = api[id].subjects().into_iter().chain(aliases.map(|alias| alias.head.subject()));
    let Some((rule, constant)) = subjects.find_map(|subject| Pattern::lookup_rule(defaults, &subject)) else {
        return cx.contracts.is_zero_initialized(id).then_some(Initial::Zeroed);
    };
    let found = api.variables().find(|(_, it)| it.head.qualified == *constant && it.ty.record() == Some(id));
    if found.is_none() {
        let ty = &api[id].head.qualified;
        out.refuse_rule(
            rule.place(),
            format!("`{constant}` in `defaults` is no constant of the type `{ty}`"),
        );
    }
    found.map(|(id, it)| Initial::Constant(cx.types.member_path(&it.head.scope, &cx.names.variables[id.0])))
}
