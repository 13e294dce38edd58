//! The traits of `std::ops` for C++'s arithmetic, bit and assignment operators.

use super::{Header, Offer, Offered, Omission, offer_each, pairs, require_local};
use crate::lower::call::operands::{Operand, Passing, Rank};
use crate::model::class::Holding;
use crate::model::ir::*;
use crate::model::rust_type::{Borrow, Library, Lifetime, RustType};
use crate::plan::{Forward, OwnedOperator, Trait};

/// An operator, its two traits, and the character by which `pontoon::glue::Operator` knows it.
pub struct Binary {
    pub symbol: &'static str,
    pub name: &'static str,
    assigning: &'static str,
    pub tag: char,
}

pub const BINARY: [Binary; 10] = [
    Binary { symbol: "+", name: "Add", assigning: "AddAssign", tag: '+' },
    Binary { symbol: "-", name: "Sub", assigning: "SubAssign", tag: '-' },
    Binary { symbol: "*", name: "Mul", assigning: "MulAssign", tag: '*' },
    Binary { symbol: "/", name: "Div", assigning: "DivAssign", tag: '/' },
    Binary { symbol: "%", name: "Rem", assigning: "RemAssign", tag: '%' },
    Binary { symbol: "&", name: "BitAnd", assigning: "BitAndAssign", tag: '&' },
    Binary { symbol: "|", name: "BitOr", assigning: "BitOrAssign", tag: '|' },
    Binary { symbol: "^", name: "BitXor", assigning: "BitXorAssign", tag: '^' },
    Binary { symbol: "<<", name: "Shl", assigning: "ShlAssign", tag: '<' },
    Binary { symbol: ">>", name: "Shr", assigning: "ShrAssign", tag: '>' },
];

const CHANGES_OPERAND: &str = "it takes an operand by mutable reference";
const RESULT_BORROWS: &str = "its result borrows";

impl Offer<'_> {
    pub(super) fn operator(&mut self, symbol: &str) -> Offered {
        let find = |symbol| BINARY.iter().find(|binary| binary.symbol == symbol);
        let (computing, assigning) = (find(symbol), symbol.strip_suffix('=').and_then(find));
        match (&self.cx.calls.sides(self.callee)[..], symbol, computing, assigning) {
            ([only], "-", ..) => offer_each("Neg", only, |operand| self.unary("Neg", 'n', operand)),
            ([only], "!" | "~", ..) => offer_each("Not", only, |operand| self.unary("Not", '!', operand)),
            ([left, right], "[]", ..) => offer_each("Index", pairs(left, right), |[object, key]| {
                self.index(object, key, vec![key.forward()])
            }),
            ([object, rest @ ..], "()" | "[]", ..) if rest.len() > 1 => self.index_by_tuple(object, rest),
            ([left, right], _, Some(binary), _) => {
                offer_each(binary.name, pairs(left, right), |both| self.binary(binary, both))
            }
            ([left, right], _, _, Some(binary)) => {
                offer_each(binary.assigning, pairs(left, right), |both| self.assignment(binary, both))
            }
            ([left, right], ..) => self.comparison(symbol, left, right),
            _ => Ok(()),
        }
    }

    fn unary(&mut self, name: &'static str, tag: char, operand: &Operand) -> Offered {
        let omit = |because| Err(Omission { name, because });
        require_local(name, &[operand])?;
        if operand.passing == Passing::Changed {
            return omit(CHANGES_OPERAND);
        }
        if self.outlives(&[operand]) {
            return omit(RESULT_BORROWS);
        }
        if self.declared().operator() == Some("~") && self.has_logical_not(self.declared()) {
            return omit("Rust's `!` stands for the type's `operator!`");
        }
        let r#trait = Trait::Operator { name, right: None, for_owned: self.for_owned(operand, tag) };
        let header = Header::new(name, &operand.ty);
        self.enter(header, operand.rank, Some((r#trait, operand.ty.clone())), vec![operand.forward()]);
        if let Some(Operand { ty, rank, .. }) = self.given_up(operand) {
            let r#trait = Trait::Operator { name, right: None, for_owned: None };
            self.enter(Header::new(name, &ty), rank, Some((r#trait, ty)), vec![Forward::Referenced]);
        }
        Ok(())
    }

    /// The owner of an operand that C++ only looks at, if Rust holds that inline. An overload for an rvalue goes first.
    fn given_up(&self, operand: &Operand) -> Option<Operand> {
        let (class, call) = (self.cx.types.class(operand.class?), &self.callee.call);
        let is_free =
            !call.open_output().has_views() && !call.output().borrows() && self.declared().instance.is_none();
        let is_owner = class.holding == Holding::Relocatable && class.can_be_lent() && operand.is_local;
        let rank = operand.rank + Rank { mismatched_references: 3, ..Rank::default() };
        (operand.passing == Passing::Shared && is_owner && is_free)
            .then(|| Operand::new(operand.bare.clone(), Passing::Lent, rank))
    }

    /// Whether the result borrows what the trait's method does not have for long enough.
    fn outlives(&self, operands: &[&Operand]) -> bool {
        let call = &self.callee.call;
        let borrows =
            call.object.iter().map(|object| object.lifetime).chain(call.args.iter().map(|arg| arg.borrow));
        let is_lost = |(borrow, operand): (Lifetime, &&Operand)| {
            borrow != Lifetime::Elided && operand.passing != Passing::Shared
        };
        call.result.rust.borrows() || borrows.zip(operands).any(is_lost)
    }

    /// Whether the operand of `complement` also has an `operator!`, bound or not.
    fn has_logical_not(&self, complement: &Function) -> bool {
        let operand_of = |function: &Function| match function.params.first() {
            Some(param) => Some(param.ty.referent().kind.clone()),
            None => function.head.scope.record.map(|id| Type::from(id).kind),
        };
        let operand = operand_of(complement);
        let mut nots = self.cx.api.functions.iter().filter(|function| function.operator() == Some("!"));
        nots.any(|not| match (&operand, operand_of(not)) {
            (Some(TypeKind::Enum(own)), Some(TypeKind::Enum(other))) => *own == other,
            (Some(TypeKind::Record(own, _)), Some(TypeKind::Record(other, _))) => {
                *own == other || self.cx.api.ancestors(*own).contains(&other)
            }
            _ => false,
        })
    }

    fn binary(&mut self, binary: &Binary, [left, right]: [&Operand; 2]) -> Offered {
        let name = binary.name;
        if left.passing == Passing::Changed || right.passing == Passing::Changed {
            return Err(Omission { name, because: CHANGES_OPERAND });
        }
        require_local(name, &[left, right])?;
        if self.outlives(&[left, right]) {
            return Err(Omission { name, because: RESULT_BORROWS });
        }
        for left in [Some(left.clone()), self.given_up(left)].iter().flatten() {
            for (ty, value, rank) in self.right_forms(left, right) {
                let header = Header::with(name, &ty, &left.ty);
                let r#trait =
                    Trait::Operator { name, right: Some(ty), for_owned: self.for_owned(left, binary.tag) };
                self.enter(
                    header,
                    left.rank + rank,
                    Some((r#trait, left.ty.clone())),
                    vec![left.forward(), value],
                );
            }
        }
        Ok(())
    }

    fn assignment(&mut self, binary: &Binary, [left, right]: [&Operand; 2]) -> Offered {
        let name = binary.assigning;
        if !left.is_reference() {
            return Err(Omission { name, because: "it does not take its left operand by mutable reference" });
        }
        if right.passing == Passing::Changed {
            return Err(Omission { name, because: "it takes its right operand by mutable reference" });
        }
        require_local(name, &[left, right])?;
        let object = if left.passing == Passing::Shared { Forward::Reborrowed } else { Forward::Same };
        let own_rank = assigned_rank(left, self.declared());
        for (ty, value, rank) in self.right_forms(left, right) {
            let header = Header::with(name, &ty, &left.bare);
            let r#trait = Trait::Assignment { name: binary.name, right: ty };
            self.enter(
                header,
                own_rank + rank,
                Some((r#trait, left.bare.with_lifetime(Lifetime::Elided))),
                vec![object, value],
            );
        }
        Ok(())
    }

    /// The types that an impl takes on the right, how each becomes the argument, and its rank.
    fn right_forms(&self, left: &Operand, right: &Operand) -> Vec<(RustType, Forward, Rank)> {
        let mut forms = vec![(right.ty.clone(), right.forward(), right.rank)];
        forms.extend(self.given_up(right).map(|owner| (owner.ty, Forward::Referenced, owner.rank)));
        // `Owned` is foreign, so only the left operand can satisfy the orphan rule.
        if left.is_local && self.is_held_in_owned(right) {
            let borrow = Borrow::exclusive_if(right.passing == Passing::Exclusive);
            forms.push((
                Library::Owned.of(right.bare.clone()).borrowed(borrow),
                Forward::ThroughOwned(borrow),
                right.rank,
            ));
        }
        forms
    }

    fn for_owned(&self, left: &Operand, tag: char) -> Option<OwnedOperator> {
        let is_wanted = left.is_local && left.passing == Passing::Shared && self.is_held_in_owned(left);
        is_wanted.then(|| OwnedOperator { tag, class: left.bare.clone() })
    }

    fn is_held_in_owned(&self, operand: &Operand) -> bool {
        let class = operand.class.filter(|_| operand.is_reference()).map(|id| self.cx.types.class(id));
        class.is_some_and(|class| class.holding == Holding::Opaque && class.is_ownable)
    }
}

/// The rank of the left operand of an assignment, which unlike other operands is not const.
fn assigned_rank(left: &Operand, function: &Function) -> Rank {
    let (is_rvalue, is_const) = match (function.receiver(), &function.params[0].ty) {
        (Some(receiver), _) => {
            (matches!(receiver, Receiver::Rvalue | Receiver::ConstRvalue), receiver.is_const())
        }
        (None, ty) => (matches!(ty.kind, TypeKind::Rvalue(_)), ty.referent().is_const),
    };
    Rank { mismatched_references: Rank::of_reference(is_rvalue, is_const), ..left.rank }
}
