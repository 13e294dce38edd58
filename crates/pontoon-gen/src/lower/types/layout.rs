//! A Rust struct with the same bytes as a C struct or union, passed in the same registers.
//!
//! A member becomes a Rust field where `repr(C)` can put it in its place. All other bytes become
//! storage, which accessors or the shim read.

use std::ops::Range;

use super::Types;
pub use super::registers::Stored;
use super::registers::{self, overlap, span};
use crate::model::class::Bytes;
use crate::model::ir::*;
use crate::model::rust_type::{Lifetime, RustType};

pub enum Part {
    /// The member at this position among the record's fields.
    Field(usize),
    Storage(Stored),
    Padding(Range<u64>),
}

pub enum Placement {
    /// It is a Rust field.
    Field(RustType),
    /// Rust reads it from storage.
    Accessors(RustType),
    /// Only C or C++ may touch it.
    Shim,
}

pub struct Layout {
    pub parts: Vec<Part>,
    pub placements: Vec<Placement>,
    pub packed: Option<u64>,
    /// The alignment, if the fields alone do not give it.
    pub raised: Option<u64>,
    /// Whether the storage may be uninitialised, or hold invariants.
    pub is_private: bool,
    pub bytes: Bytes,
}

impl Types<'_> {
    fn field_type(&self, id: RecordId, at: usize) -> Option<RustType> {
        let ty = self
            .plain(&self.api[id].fields()[at].ty)
            .ok()
            .filter(|_| self.contracts.is_plain_field(id, at))?;
        let borrows = ty.has_views() && self.contracts.class(id).has_lifetime.value;
        Some(ty.with_views(if borrows { Lifetime::S } else { Lifetime::Static }))
    }

    pub fn layout(&self, id: RecordId) -> Layout {
        let api = self.api;
        let definition = api[id].definition.as_ref().expect("a plain record is defined");
        let fields = &definition.fields;
        let types: Vec<Option<RustType>> = (0..fields.len()).map(|at| self.field_type(id, at)).collect();
        let is_private = definition.has_hidden_state || types.iter().any(Option::is_none);
        let is_whole =
            |at: usize| types[at].is_some() && !fields[at].in_union && fields[at].bit_width.is_none();
        let is_packed = (0..fields.len()).any(|at| is_whole(at) && fields[at].align > definition.align);

        let mut bytes =
            Bytes { any_bits: !is_private, has_c_abi: registers::has_c_abi(api, id), ..Bytes::default() };
        // The standard's iterators and reference wrappers are pointers that no preset has explained.
        let is_standard =
            api[id].head.scope.namespaces.first().is_some_and(|it| api.target.cxx_library.owns(it));
        bytes.exposes_pointers = is_standard && definition.has_pointer_field;
        let (mut placed, mut placements, mut end) = (Vec::new(), Vec::new(), 0);
        for (at, field) in fields.iter().enumerate() {
            let Some(ty) = types[at].clone() else {
                placements.push(Placement::Shim);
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
                placements.push(Placement::Field(ty));
                end = offset + field.size;
            } else {
                bytes.any_bits &= inner.any_bits || field.in_union || is_flag(field);
                placements.push(Placement::Accessors(ty));
            }
        }
        for base in api[id].definition.iter().flat_map(|it| &it.public_bases) {
            bytes.exposes_pointers |= self.contracts.is_plain(base) && self.bytes(base).exposes_pointers;
        }

        let stored: Vec<Range<u64>> = (0..fields.len())
            .filter(|at| placed.iter().all(|it| it.0 != *at))
            .map(|at| span(&fields[at]))
            .collect();
        let storage = |range: Range<u64>| {
            let floats =
                (definition.align >= 4 && !is_packed).then(|| registers::storage(api, id, range.clone()));
            floats.flatten().unwrap_or(vec![Stored { range, is_float: false }]).into_iter().map(Part::Storage)
        };
        let (mut parts, mut end) = (Vec::new(), 0);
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
                    parts.extend(storage(gap));
                } else {
                    parts.push(Part::Padding(gap));
                }
            }
            parts.extend(at.map(Part::Field));
            end = offset + at.map_or(0, |at| fields[at].size);
        }

        bytes.has_padding |= parts.iter().any(|part| matches!(part, Part::Padding(_)));
        bytes.has_storage = parts.iter().any(|part| matches!(part, Part::Storage(_)));
        let raised =
            Some(definition.align).filter(|&align| align > placed.iter().map(|it| it.2).max().unwrap_or(1));
        // An empty array raises the alignment too, but is a field that a struct literal would have to name.
        let needs_repr_align = raised.is_some_and(|align| align > 16 || !bytes.has_storage && !is_packed);
        bytes.has_repr_align |= needs_repr_align;
        bytes.has_storage |= raised.is_some() && !needs_repr_align;
        Layout { parts, placements, packed: is_packed.then_some(definition.align), raised, is_private, bytes }
    }
}

/// A `bool` in storage is read as "not zero", so any byte will do.
fn is_flag(field: &Field) -> bool {
    field.ty.prim() == Some(Prim::Bool)
}
