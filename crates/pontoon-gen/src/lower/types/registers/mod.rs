//! How the target's calling convention passes a struct by value.

mod aapcs64;
mod system_v;

use std::ops::Range;

use pontoon_shim::target::Abi;

use crate::model::ir::*;

/// Bytes of a struct that are no Rust field.
pub struct Stored {
    pub range: Range<u64>,
    /// Whether Rust has to take them for one float.
    pub is_float: bool,
}

/// Whether Rust passes its struct for a record as C passes the record.
pub fn has_c_abi(api: &Api, id: RecordId) -> bool {
    match api.target.abi {
        Abi::SystemV => system_v::has_c_abi(api, id),
        Abi::Aapcs64 => aapcs64::has_c_abi(api, id),
    }
}

/// How to store a `gap` of a record that is not packed, if plain bytes would take C's floats to integer registers.
pub fn storage(api: &Api, id: RecordId, gap: Range<u64>) -> Option<Vec<Stored>> {
    match api.target.abi {
        Abi::SystemV => system_v::storage(api, id, gap),
        Abi::Aapcs64 => aapcs64::storage(api, id, gap),
    }
}

pub fn overlap(a: &Range<u64>, b: &Range<u64>) -> bool {
    a.start < b.end && b.start < a.end
}

pub fn span(field: &Field) -> Range<u64> {
    field.bit_offset / 8
        ..field
            .bit_width
            .map_or(field.bit_offset / 8 + field.size, |width| (field.bit_offset + width).div_ceil(8))
}
