//! `PartialEq` and `PartialOrd`. Each comparison that C++ declares is called, and the others are derived.

use std::collections::BTreeMap;

use super::{Candidate, Header, Offer, Offered, Omission, offer_each, pairs, require_local};
use crate::lower::call::operands::Operand;
use crate::model::ir::*;
use crate::model::kin::Kin;
use crate::plan::Comparison::{self, *};
use crate::plan::{Comparisons, Item};

const OPERATORS: [(&str, Comparison); 7] =
    [("<=>", Cmp), ("==", Eq), ("!=", Ne), ("<", Lt), ("<=", Le), (">", Gt), (">=", Ge)];

/// A comparison's header has its method's name, since a trait has several.
pub fn method(comparison: Comparison) -> &'static str {
    match comparison {
        Eq => "PartialEq::eq",
        Ne => "PartialEq::ne",
        Lt => "PartialOrd::lt",
        Le => "PartialOrd::le",
        Gt => "PartialOrd::gt",
        Ge => "PartialOrd::ge",
        Cmp => "PartialOrd::partial_cmp",
    }
}

impl Offer<'_> {
    pub(super) fn comparison(&mut self, symbol: &str, left: &[Operand], right: &[Operand]) -> Offered {
        let Some(&(_, comparison)) = OPERATORS.iter().find(|(operator, _)| *operator == symbol) else {
            return Ok(());
        };
        offer_each(method(comparison), pairs(left, right), |both| self.compare(comparison, both))
    }

    fn compare(&mut self, comparison: Comparison, [left, right]: [&Operand; 2]) -> Offered {
        let name = method(comparison);
        let omit = |because| Err(Omission { name, because });
        let (Some(this), Some(other)) = (left.forward_shared(), right.forward_shared()) else {
            return omit("it moves or may change an operand");
        };
        require_local(name, &[left, right])?;
        let (is_same_type, is_equality) = (left.bare.is_same(&right.bare), matches!(comparison, Eq | Ne));
        if !is_equality && !is_same_type {
            return omit("its operands have different types");
        }
        if is_equality && is_same_type && left.class.is_none() {
            return omit("an enum's `==` must be the derived one for its constants to be patterns");
        }
        let result = &self.declared().result;
        let is_ordering = matches!(self.cx.contracts.kin(result), Some(Kin::Ordering | Kin::PartialOrdering));
        match comparison {
            Cmp if left.class.is_none() => return omit("an enum has its own"),
            Cmp if !is_ordering => return omit("its result is no ordering"),
            Cmp => {}
            _ if result.prim().is_none_or(Prim::is_float) => return omit("its result is no `bool`"),
            _ => {}
        }
        self.enter(
            Header::with(name, &right.bare, &left.bare),
            left.rank + right.rank,
            None,
            vec![this, other],
        );
        Ok(())
    }
}

/// The impl that `==`, `<=>` or `<` leads. The other comparisons are methods of those, and add no item.
pub fn assemble(header: &Header, best: &BTreeMap<Header, Candidate>) -> Result<Option<Item>, Omission> {
    let find =
        |comparison| Some((comparison, best.get(&header.named(method(comparison)))?.invocation.clone()));
    let omit = |because| Err(Omission { name: header.name, because });
    let methods = match OPERATORS.into_iter().map(|(_, it)| it).find(|&it| method(it) == header.name) {
        _ if find(Eq).is_none() => return omit("these operands have no `PartialEq::eq`"),
        Some(Eq) => &[Eq, Ne][..],
        Some(Cmp) => &[Cmp, Lt, Le, Gt, Ge],
        _ if find(Cmp).is_some() => return Ok(None),
        Some(Lt) => &[Lt, Le, Gt, Ge],
        Some(Le | Gt | Ge) if find(Lt).is_none() => return omit("these operands have no `PartialOrd::lt`"),
        _ => return Ok(None),
    };
    let (this, other) = (header.this.clone(), header.argument.clone().unwrap_or_default());
    let declared = methods.iter().copied().filter_map(find).collect();
    Ok(Some(Item::Comparisons(Box::new(Comparisons { this, other, declared }))))
}
