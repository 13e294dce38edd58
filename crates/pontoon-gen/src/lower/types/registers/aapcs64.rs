//! 64-bit Arm: up to four floats of one type take a vector register each. Any other struct takes one or two
//! integer registers, or past 16 bytes is passed by its address.

use std::ops::Range;

use super::{Stored, overlap, span};
use crate::model::ir::*;

const MOST_FLOATS: u64 = 4;

/// That many of the widest floats or vectors.
const LARGEST_IN_REGISTERS: u64 = MOST_FLOATS * 16;

/// What a type is made of.
#[derive(Clone, Copy, PartialEq)]
enum Members {
    /// Nothing but floats of this many bytes, with no gap.
    Floats(u64),
    /// Something that keeps it out of the vector registers, for C and for Rust.
    Mixed,
    /// What Rust has no type for, what is hidden, or what compilers count in different ways.
    Unknown,
}

pub fn has_c_abi(api: &Api, id: RecordId) -> bool {
    let Some(definition) = &api[id].definition else { return false };
    // An even register is taken for an alignment of 16, and compilers differ on whose alignment counts.
    let is_narrow = definition.align <= 8 && definition.fields.iter().all(|field| field.align <= 8);
    definition.size > LARGEST_IN_REGISTERS
        || match members(api, &id.into()) {
            Members::Floats(_) => true,
            Members::Mixed => definition.size > 16 || is_narrow,
            Members::Unknown => false,
        }
}

pub fn storage(api: &Api, id: RecordId, gap: Range<u64>) -> Option<Vec<Stored>> {
    let size = api[id].definition.as_ref().map(|it| it.size).filter(|size| *size <= LARGEST_IN_REGISTERS)?;
    let Members::Floats(width) = members(api, &id.into()) else { return None };
    let floats = gap.step_by(width as usize).map(|at| Stored { range: at..at + width, is_float: true });
    (size <= MOST_FLOATS * width).then(|| floats.collect())
}

fn members(api: &Api, ty: &Type) -> Members {
    match &ty.kind {
        TypeKind::Prim(it @ (Prim::Float | Prim::Double))
        | TypeKind::Complex(it @ (Prim::Float | Prim::Double)) => Members::Floats(it.size()),
        TypeKind::Array(element, Some(1..)) => members(api, element),
        TypeKind::Record(id, _) => {
            api[*id].definition.as_ref().map_or(Members::Unknown, |it| of_record(api, it))
        }
        TypeKind::Member(_) | TypeKind::Reference(_) => Members::Mixed,
        _ if ty.is_scalar() => Members::Mixed,
        _ => Members::Unknown,
    }
}

fn of_record(api: &Api, definition: &Definition) -> Members {
    let of_field = |field: &Field| match field.bit_width {
        Some(1..) => Members::Mixed,
        None if field.head.selection != Selection::Excluded => members(api, &field.ty),
        _ => Members::Unknown,
    };
    let all = Vec::from_iter(definition.fields.iter().map(of_field));
    let floats = Vec::from_iter(all.iter().filter(|it| matches!(it, Members::Floats(_))));
    if all.contains(&Members::Mixed) || floats.windows(2).any(|pair| pair[0] != pair[1]) {
        return Members::Mixed;
    }
    let Some(&&Members::Floats(width)) = floats.first() else { return Members::Unknown };
    let is_filled = |at| definition.fields.iter().any(|field| overlap(&span(field), &(at..at + width)));
    let is_known = floats.len() == all.len()
        && !definition.has_hidden_state
        && definition.align == width
        && (0..definition.size).step_by(width as usize).all(is_filled);
    if is_known { Members::Floats(width) } else { Members::Unknown }
}
