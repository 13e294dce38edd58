//! x86-64: each eight bytes of a small struct take one register, whose kind depends on the scalars that lie there.

use std::ops::Range;

use super::{Stored, overlap, span};
use crate::model::ir::*;

/// The size of the largest struct that travels in registers.
const IN_REGISTERS: u64 = 16;

/// A number or pointer inside a struct.
struct Leaf {
    range: Range<u64>,
    is_float: bool,
}

pub fn has_c_abi(api: &Api, id: RecordId) -> bool {
    let size = api[id].definition.as_ref().map_or(0, |definition| definition.size);
    let is_in_memory = size > IN_REGISTERS
        && api[id].fields().iter().all(|it| {
            !matches!(it.ty.kind, TypeKind::Vector { .. } | TypeKind::Atomic(..) | TypeKind::Unsupported(_))
        });
    let fills_its_registers = |leaves: Vec<Leaf>| {
        (0..size).step_by(8).all(|at| leaves.iter().any(|it| overlap(&it.range, &(at..at + 8))))
    };
    is_in_memory || (1..=IN_REGISTERS).contains(&size) && leaves(api, id).is_some_and(fills_its_registers)
}

/// Where only floats lie, each four bytes are one.
pub fn storage(api: &Api, id: RecordId, gap: Range<u64>) -> Option<Vec<Stored>> {
    let leaves = leaves(api, id).filter(|leaves| leaves.iter().any(|leaf| leaf.is_float))?;
    let chunk = |start: u64| {
        let range = start.max(gap.start)..(start + 4).min(gap.end);
        let is_float =
            range == (start..start + 4) && leaves.iter().all(|it| it.is_float || !overlap(&it.range, &range));
        Stored { range, is_float }
    };
    Some((gap.start / 4 * 4..gap.end).step_by(4).map(chunk).collect())
}

/// The scalars of a small struct. `None` if it is larger, or one is misaligned, hidden or of a kind that Rust
/// passes otherwise.
fn leaves(api: &Api, id: RecordId) -> Option<Vec<Leaf>> {
    api[id].definition.as_ref().filter(|definition| definition.size <= IN_REGISTERS)?;
    let mut leaves = Vec::new();
    add_leaves(api, &id.into(), 0..0, &mut leaves).map(|()| leaves)
}

fn add_leaves(api: &Api, ty: &Type, range: Range<u64>, leaves: &mut Vec<Leaf>) -> Option<()> {
    let size = range.end - range.start;
    match &ty.kind {
        TypeKind::Array(_, None | Some(0)) => {}
        TypeKind::Array(element, Some(len)) => {
            let starts = (0..*len).map(|at| range.start + at * size / len);
            starts
                .into_iter()
                .try_for_each(|start| add_leaves(api, element, start..start + size / len, leaves))?;
        }
        TypeKind::Record(id, _) => {
            let definition = api[*id].definition.as_ref().filter(|it| !it.has_hidden_state)?;
            let first = leaves.len();
            for field in &definition.fields {
                let own = range.start + span(field).start..range.start + span(field).end;
                match field.bit_width {
                    Some(_) => leaves.push(Leaf { range: own, is_float: false }),
                    None if field.head.selection == Selection::Excluded => return None,
                    None => add_leaves(api, &field.ty, own, leaves)?,
                }
            }
            // A packed record's storage is bytes, which would take its floats to integer registers.
            let is_packed = definition.fields.iter().any(|field| field.align > definition.align);
            if is_packed && leaves[first..].iter().any(|leaf| leaf.is_float) {
                return None;
            }
        }
        _ if ty.is_scalar() && range.start.is_multiple_of(size) => {
            leaves.push(Leaf { range, is_float: ty.prim().is_some_and(Prim::is_float) });
        }
        _ => return None,
    }
    Some(())
}
