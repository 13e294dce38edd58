//! The traits that take no operand but their own type: `Default`, `Clone`, `IntoIterator` and `Display`.

use super::{Header, Offer, Offered, Omission, offer_each, require_local};
use crate::config::preset::Pattern;
use crate::lower::call::operands::Rank;
use crate::model::class::Holding;
use crate::model::ir::*;
use crate::model::rust_type::{Borrow, Library, RustType};
use crate::plan::{Forward, Trait};

impl Offer<'_> {
    fn stays_in_place(&self, class: RecordId) -> bool {
        self.cx.contracts.holding(class) == Holding::Opaque
    }

    /// The class, if the constructor gives the class itself or an `Owned` of it.
    pub(super) fn constructed(&self, name: &'static str, owner: RecordId) -> Result<RustType, Omission> {
        let class = self.cx.types.record_path(owner).unwrap_or_default();
        let value = if self.stays_in_place(owner) { Library::Owned.of(class.clone()) } else { class.clone() };
        if !self.callee.call.result.rust.is_same(&value) || self.callee.call.output().borrows() {
            return Err(Omission { name, because: "its result borrows, or is converted" });
        }
        Ok(class)
    }

    pub(super) fn default_of(&mut self, owner: RecordId) -> Offered {
        let class = self.constructed("Default", owner)?;
        let r#trait = if self.stays_in_place(owner) { Trait::Create } else { Trait::Default };
        self.enter(Header::new("Default", &class), Rank::default(), Some((r#trait, class)), Vec::new());
        Ok(())
    }

    pub(super) fn clone_of(&mut self, owner: RecordId) -> Offered {
        // A copy that the preset has given another name is not what `clone` means for the class.
        if Pattern::lookup(&self.cx.setup.preset.rename, &self.declared().subject()).is_some() {
            return Ok(());
        }
        let class = self.constructed("Clone", owner)?;
        let r#trait = if self.stays_in_place(owner) { Trait::Duplicate } else { Trait::Clone };
        self.enter(
            Header::new("Clone", &class),
            Rank::default(),
            Some((r#trait, class)),
            vec![Forward::Same],
        );
        Ok(())
    }

    pub(super) fn iterator(&mut self, owner: RecordId) -> Offered {
        let (class, is_mutable) =
            (self.cx.types.record_path(owner).unwrap_or_default(), self.callee.call.changes_object());
        let r#trait = Trait::IntoIterator((!is_mutable && self.stays_in_place(owner)).then(|| class.clone()));
        let this = class.borrowed(Borrow::exclusive_if(is_mutable));
        self.enter(
            Header::new("IntoIterator", &this),
            Rank::default(),
            Some((r#trait, this)),
            vec![Forward::Same],
        );
        Ok(())
    }

    pub(super) fn display(&mut self) -> Offered {
        let name = "Display";
        offer_each(name, self.cx.calls.operands(&self.callee.call.args[0]), |operand| {
            let because = "it moves or may change what it prints";
            let value = operand.forward_shared().ok_or(Omission { name, because })?;
            require_local(name, &[&operand])?;
            let header = Header::new(name, &operand.bare);
            self.enter(header, operand.rank, Some((Trait::Display, operand.bare)), vec![value]);
            Ok(())
        })
    }
}
