//! Impls that no program can call, so that rustc names both operands of an operator that is missing.
//!
//! With one impl it takes that for granted, and with none it does not look at the right operand.

use crate::lower::traits::BINARY;
use crate::lower::{Context, Output};
use crate::model::class::Holding;
use crate::model::ir::*;
use crate::plan::{Decoy, Item, Marker};

pub fn plan(cx: &Context, out: &mut Output, id: RecordId) {
    let (head, holding) = (&cx.api[id].head, cx.contracts.holding(id));
    let Some(uses) = cx.setup.preset.uses.as_ref().filter(|_| head.is_selected()) else { return };
    let mut decoys = Vec::new();
    for binary in &BINARY {
        let (name, tag) = (binary.name, binary.tag);
        if uses.operators.contains(binary.symbol) {
            decoys.push(Decoy::Operator { name, tag, is_by_value: holding == Holding::Plain });
        }
        decoys.extend(
            uses.operators.contains(&format!("{}=", binary.symbol)).then_some(Decoy::Assignment { name }),
        );
    }
    out.add_item(
        &head.scope,
        Item::Markers(cx.types.class_name(id), decoys.into_iter().map(Marker::Decoy).collect()),
    );
}
