//! A Rust struct with the same bytes as a C struct or union, passed in the same registers.
//!
//! A member becomes a Rust field where `repr(C)` can put it in its place. All other bytes become
//! storage, which accessors or the shim read.

use std::ops::Range;

use super::{Lowering, Outcome};
use crate::config::preset::Roles;
use crate::model::class::Bytes;
use crate::model::ir::*;
use crate::model::rust_type::RustType;
use crate::model::skip::Skip;

/// The largest struct that x86-64 passes in registers.
const IN_REGISTERS: u64 = 16;

pub enum Slot {
    /// The member at this position among the record's fields.
    Field(usize),
    Storage {
        range: Range<u64>,
        is_float: bool,
    },
    Padding(Range<u64>),
}

pub enum Reach {
    /// It is a Rust field.
    Field(RustType),
    /// Rust reads it from storage.
    Accessors(RustType),
    /// Only C or C++ may touch it.
    Shim,
}

pub struct Layout {
    pub slots: Vec<Slot>,
    pub reach: Vec<Reach>,
    pub packed: Option<u64>,
    /// The alignment, if the fields alone do not give it.
    pub raised: Option<u64>,
    /// Whether the storage may be uninitialised, or hold invariants.
    pub is_private: bool,
    pub bytes: Bytes,
}

/// A number or pointer inside a struct.
struct Leaf {
    range: Range<u64>,
    is_float: bool,
}

fn overlap(a: &Range<u64>, b: &Range<u64>) -> bool {
    a.start < b.end && b.start < a.end
}

fn span(field: &Field) -> Range<u64> {
    field.bit_offset / 8
        ..field
            .bit_width
            .map_or(field.bit_offset / 8 + field.size, |width| (field.bit_offset + width).div_ceil(8))
}

impl Lowering<'_> {
    /// What the preset says of a pointer field. Such a field is hidden, so that safe code cannot break it.
    pub(super) fn field_roles(&self, id: RecordId, field: &Field) -> Roles {
        let fits = |roles: &Roles| field.ty.pointee().is_some() && (roles.c_string || roles.is_reference());
        self.preset.roles(&self.api[id].head.subject(), &field.head.name, "", fits)
    }

    fn field_type(&mut self, id: RecordId, field: &Field) -> Outcome<RustType> {
        if field.head.selection == Selection::Excluded || self.field_roles(id, field) != Roles::default() {
            return Err(Skip::Excluded(field.head.qualified.clone()));
        }
        self.plain(&field.ty)
    }

    pub(super) fn layout(&mut self, id: RecordId) -> Layout {
        let api = self.api;
        let definition = api[id].definition.as_ref().expect("a plain record is defined");
        let fields = &definition.fields;
        let types: Vec<Option<RustType>> =
            fields.iter().map(|field| self.field_type(id, field).ok()).collect();
        let is_private = definition.has_hidden_state || types.iter().any(Option::is_none);
        let is_whole =
            |at: usize| types[at].is_some() && !fields[at].in_union && fields[at].bit_width.is_none();
        let is_packed = (0..fields.len()).any(|at| is_whole(at) && fields[at].align > definition.align);

        let mut bytes = Bytes { any_bits: !is_private, has_c_abi: self.has_c_abi(id), ..Bytes::default() };
        // The standard's iterators and reference wrappers are pointers that no preset has explained.
        let is_standard = ["std::", "__gnu_cxx::"].iter().any(|it| api[id].head.qualified.starts_with(it));
        bytes.exposes_pointers = is_standard && definition.has_pointer_field;
        let (mut placed, mut reach, mut end) = (Vec::new(), Vec::new(), 0);
        for (at, field) in fields.iter().enumerate() {
            let Some(ty) = types[at].clone() else {
                reach.push(Reach::Shim);
                continue;
            };
            let inner = self.bytes(&field.ty);
            let (offset, align) = (field.bit_offset / 8, field.align.min(definition.align));
            bytes.exposes_pointers |= inner.exposes_pointers;
            if is_whole(at) && offset >= end && offset % align == 0 && !(is_packed && inner.has_repr_align) {
                bytes.any_bits &= inner.any_bits;
                bytes.has_padding |= inner.has_padding;
                bytes.has_repr_align |= inner.has_repr_align;
                placed.push((at, offset, align));
                reach.push(Reach::Field(ty));
                end = offset + field.size;
            } else {
                bytes.any_bits &= inner.any_bits || field.in_union || is_flag(field);
                reach.push(Reach::Accessors(ty));
            }
        }
        for base in api[id].definition.iter().flat_map(|it| &it.public_bases) {
            bytes.exposes_pointers |= self.is_plain(base) && self.bytes(base).exposes_pointers;
        }

        let stored: Vec<Range<u64>> = (0..fields.len())
            .filter(|at| placed.iter().all(|it| it.0 != *at))
            .map(|at| span(&fields[at]))
            .collect();
        let leaves = (definition.size <= IN_REGISTERS && definition.align >= 4 && !is_packed)
            .then(|| self.leaves(id))
            .flatten();
        let (mut slots, mut end) = (Vec::new(), 0);
        let stops = placed.iter().map(|&(at, offset, align)| (Some(at), offset, align)).chain([(
            None,
            definition.size,
            definition.align,
        )]);
        for (at, offset, align) in stops {
            let gap = end..offset;
            if !gap.is_empty() {
                let holds_data = is_private || stored.iter().any(|range| overlap(range, &gap));
                if holds_data || end.next_multiple_of(align) != offset {
                    slots.extend(storage(gap, leaves.as_deref()));
                } else {
                    slots.push(Slot::Padding(gap));
                }
            }
            slots.extend(at.map(Slot::Field));
            end = offset + at.map_or(0, |at| fields[at].size);
        }

        bytes.has_padding |= slots.iter().any(|slot| matches!(slot, Slot::Padding(_)));
        bytes.has_storage = slots.iter().any(|slot| matches!(slot, Slot::Storage { .. }));
        let raised =
            Some(definition.align).filter(|&align| align > placed.iter().map(|it| it.2).max().unwrap_or(1));
        // An empty array raises the alignment too, but is a field that a struct literal would have to name.
        let needs_repr_align = raised.is_some_and(|align| align > 16 || !bytes.has_storage && !is_packed);
        bytes.has_repr_align |= needs_repr_align;
        bytes.has_storage |= raised.is_some() && !needs_repr_align;
        Layout { slots, reach, packed: is_packed.then_some(definition.align), raised, is_private, bytes }
    }

    pub(super) fn has_c_abi(&self, id: RecordId) -> bool {
        let size = self.api[id].definition.as_ref().map_or(0, |definition| definition.size);
        let is_in_memory = size > IN_REGISTERS
            && self.api[id].fields().iter().all(|it| !matches!(it.ty.kind, TypeKind::Unsupported(_)));
        let fills_its_registers = |leaves: Vec<Leaf>| {
            (0..size).step_by(8).all(|at| leaves.iter().any(|it| overlap(&it.range, &(at..at + 8))))
        };
        is_in_memory || (1..=IN_REGISTERS).contains(&size) && self.leaves(id).is_some_and(fills_its_registers)
    }

    /// The scalars of a small struct. `None` if one is misaligned, hidden or of a kind that Rust passes otherwise.
    fn leaves(&self, id: RecordId) -> Option<Vec<Leaf>> {
        let mut leaves = Vec::new();
        self.add_leaves(&TypeKind::Record(id, Vec::new()).into(), 0..0, &mut leaves).map(|()| leaves)
    }

    fn add_leaves(&self, ty: &Type, range: Range<u64>, leaves: &mut Vec<Leaf>) -> Option<()> {
        let size = range.end - range.start;
        match &ty.kind {
            TypeKind::Array(_, None | Some(0)) => {}
            TypeKind::Array(element, Some(len)) => {
                let starts = (0..*len).map(|at| range.start + at * size / len);
                starts
                    .into_iter()
                    .try_for_each(|start| self.add_leaves(element, start..start + size / len, leaves))?;
            }
            TypeKind::Record(id, _) => {
                let definition = self.api[*id].definition.as_ref().filter(|it| !it.has_hidden_state)?;
                let first = leaves.len();
                for field in &definition.fields {
                    let own = range.start + span(field).start..range.start + span(field).end;
                    match field.bit_width {
                        Some(_) => leaves.push(Leaf { range: own, is_float: false }),
                        None if field.head.selection == Selection::Excluded => return None,
                        None => self.add_leaves(&field.ty, own, leaves)?,
                    }
                }
                // A packed record's storage is bytes, which would take its floats to integer registers.
                let is_packed = definition.fields.iter().any(|field| field.align > definition.align);
                if is_packed && leaves[first..].iter().any(|leaf| leaf.is_float) {
                    return None;
                }
            }
            _ if super::plain::is_scalar(ty) && range.start.is_multiple_of(size) => {
                leaves.push(Leaf { range, is_float: ty.prim().is_some_and(Prim::is_float) });
            }
            _ => return None,
        }
        Some(())
    }
}

/// A `bool` in storage is read as "not zero", so any byte will do.
fn is_flag(field: &Field) -> bool {
    field.ty.prim() == Some(Prim::Bool)
}

/// Bytes would make C's floats travel in integer registers, so where only floats lie the storage is `f32`.
fn storage(gap: Range<u64>, leaves: Option<&[Leaf]>) -> Vec<Slot> {
    let Some(leaves) = leaves.filter(|leaves| leaves.iter().any(|leaf| leaf.is_float)) else {
        return vec![Slot::Storage { range: gap, is_float: false }];
    };
    let chunk = |start: u64| {
        let range = start.max(gap.start)..(start + 4).min(gap.end);
        let is_float =
            range == (start..start + 4) && leaves.iter().all(|it| it.is_float || !overlap(&it.range, &range));
        Slot::Storage { range, is_float }
    };
    (gap.start / 4 * 4..gap.end).step_by(4).map(chunk).collect()
}
