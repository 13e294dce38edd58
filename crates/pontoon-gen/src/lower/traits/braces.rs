//! Tuples for C++'s braces: `resize((5, 3))` for `resize({5, 3})`.

use super::{Header, Offer};
use crate::lower::call::operands::{Operand, Passing, Rank};
use crate::model::class::Holding;
use crate::model::ir::*;
use crate::model::rust_type::{Lifetime, RustType};
use crate::plan::{Braces, Trait};

impl Offer<'_> {
    /// Offers a constructor for a tuple of its required arguments, and for each longer one whose further parts are numbers.
    pub(super) fn braces(&mut self, owner: RecordId) {
        let (cx, call) = (self.cx, &self.callee.call);
        let class = cx.types.class(owner);
        let Some(this) = self.constructed("From", owner).ok().filter(|_| !class.has_lifetime) else { return };
        let builder = self.id.and_then(|id| cx.names.builders.get(&id));
        let part = |at: usize| {
            let arg = &call.args[at];
            let is_usable = |it: &Operand| match it.passing {
                _ if at >= call.required => {
                    builder.is_some() && arg.ty.referent().prim().is_some() && it.passing == Passing::Copied
                }
                Passing::Changed | Passing::Exclusive => false,
                _ => arg.borrow == Lifetime::Elided && !it.ty.has_views(),
            };
            cx.calls.operands(arg).into_iter().next().filter(is_usable)
        };
        let parts = Vec::from_iter((0..call.args.len().min(MOST_PARTS)).map_while(part));
        for parts in (call.required.max(2)..=parts.len()).map(|count| &parts[..count]) {
            let source = RustType::Tuple(parts.iter().map(|it| it.ty.clone()).collect());
            let setters = Vec::from_iter(
                call.args[call.required..parts.len()].iter().filter_map(|it| it.setter.clone()),
            );
            let builder = builder.filter(|_| !setters.is_empty()).map(|it| it.function.clone());
            let is_lent = class.converts && class.holding != Holding::Plain;
            let braces = Braces { source: source.clone(), holding: class.holding, is_lent, builder, setters };
            // A constructor that takes a `std::pair` has the better claim.
            let rank = parts
                .iter()
                .fold(Rank { is_conversion_operator: true, ..Rank::default() }, |all, it| all + it.rank);
            let implements = Some((Trait::Braces(Box::new(braces)), this.clone()));
            self.enter(
                Header::with("From", &source, &this),
                rank,
                implements,
                parts.iter().map(Operand::forward).collect(),
            );
        }
    }
}
