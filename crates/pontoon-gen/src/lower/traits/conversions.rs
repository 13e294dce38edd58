//! `From` for conversion operators and for constructors of one argument.

use super::{Header, Offer, Offered, Omission, offer_each};
use crate::lower::call::operands::{Operand, Passing, Rank};
use crate::model::class::Holding;
use crate::model::ir::*;
use crate::model::rust_type::{Library, Lifetime, RustType};
use crate::plan::{Making, Trait};

fn omit(because: &'static str) -> Offered {
    Err(Omission { name: "From", because })
}

impl Offer<'_> {
    pub(super) fn conversion(&mut self) -> Offered {
        let (cx, call) = (self.cx, &self.callee.call);
        let Some(object) = cx.calls.object_operand(self.callee) else { return Ok(()) };
        let (declared, result) = (&self.declared().result, call.output().unaliased());
        if object.passing == Passing::Changed {
            return omit("it is not const");
        }
        if call.result.rust.borrows() || result.borrows() && object.passing != Passing::Shared {
            return omit("its result borrows");
        }
        // Any type converts to itself and to an `Option` of itself, and any reference to an `Owned`.
        let (source, value) = (&object.ty, declared.referent());
        let is_owned = cx.contracts.is_opaque(value) && cx.contracts.kin(value).is_none();
        if is_owned || result.is_same(source) || result.is_same(&source.clone().optional()) {
            return omit("it could overlap with one that its result's type has");
        }
        let rank = object.rank + Rank { inexact_types: cx.calls.inexact_types(declared), ..Rank::default() };
        let header = Header::with("From", source, &result);
        self.enter(header, rank, Some((Trait::From(source.clone()), result)), vec![object.forward()]);
        Ok(())
    }

    pub(super) fn construction(&mut self, owner: RecordId) -> Offered {
        let class = self.constructed("From", owner)?;
        offer_each("From", self.cx.calls.operands(&self.callee.call.args[0]), |source| {
            self.construction_from(owner, &class, &self.lasting_source(owner, source))
        })
    }

    /// A view would point at the copy that `from` has, so it is made from a reference.
    ///
    /// ```cpp
    /// struct Row { Row(const Matrix &m) : matrix(&m) {} const Matrix *matrix; };
    /// ```
    fn lasting_source(&self, owner: RecordId, source: Operand) -> Operand {
        let is_view = |id| self.cx.contracts.is_view_class(id);
        // A view of another view, as a `const_iterator` of an `iterator`, copies its pointers.
        let is_kept = is_view(owner) && !source.class.is_some_and(is_view)
            || self.callee.call.args[0].borrow != Lifetime::Elided;
        if source.passing != Passing::Lent || !is_kept {
            return source;
        }
        Operand::new(source.bare.shared(), Passing::Shared, source.rank)
    }

    /// A converting constructor also serves where the class is a parameter.
    fn construction_from(&mut self, owner: RecordId, this: &RustType, source: &Operand) -> Offered {
        if source.class.is_some_and(|id| id == owner || self.cx.api.ancestors(id).contains(&owner)) {
            return omit("it takes its own class, or one derived from it");
        }
        let (class, ty) = (self.cx.types.class(owner), &source.ty);
        let is_converting = self.declared().kind == FunctionKind::Constructor { is_converting: true };
        if is_converting && class.converts && class.has_lifetime && class.is_ownable {
            self.proxy(this, source, Making::Direct);
        }
        if source.passing == Passing::Changed {
            return omit("it takes its argument by mutable reference");
        }
        let is_number =
            self.callee.call.args[0].ty.referent().prim().is_some_and(|it| it != Prim::LongDouble);
        // The class's own `from` takes what the orphan rule keeps from the trait's.
        let is_by_value = !source.is_reference() && !is_number && !matches!(ty, RustType::Tuple(_));
        if class.holding == Holding::Opaque && is_by_value && self.cx.names.classes[owner.0].has_from {
            let implements = Some((Trait::Convert(ty.clone()), this.clone()));
            self.enter(Header::with("Convert", ty, this), source.rank, implements, vec![source.forward()]);
        }
        let implements = match class.holding {
            // For these the runtime has the `From`.
            Holding::Opaque if source.is_reference() || is_number => {
                (Trait::Convert(ty.clone()), this.clone())
            }
            Holding::Opaque if source.is_local => (Trait::From(ty.clone()), Library::Owned.of(this.clone())),
            Holding::Opaque => return omit("this crate declares neither its argument's type nor `Owned`"),
            _ => (Trait::From(ty.clone()), this.clone()),
        };
        self.enter(Header::with("From", ty, this), source.rank, Some(implements), vec![source.forward()]);

        if is_converting && class.converts && !class.has_lifetime && class.holding != Holding::Plain {
            let implements = Some((Trait::IntoRef(this.clone()), ty.clone()));
            self.enter(Header::with("IntoRef", this, ty), source.rank, implements, vec![source.forward()]);
        }
        Ok(())
    }
}
