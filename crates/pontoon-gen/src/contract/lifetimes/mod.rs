//! Which classes have a lifetime, and what each function ties it to.
//!
//! The members say what a class can point at. A body or an attribute can show that it does, or that it does not,
//! and a rule has the last word.

mod contexts;
mod keeping;
mod operand;
mod reach;
mod references;
mod results;
mod views;

use std::rc::Rc;

pub use reach::Reach;
pub(super) use views::infer;

use super::{Contract, Contracts, Fact, Hazard, Source};
use crate::model::class::Holding;
use crate::model::ir::*;
use crate::model::kin::Kin;
use operand::Operand;

/// What something needs of one operand.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Loan {
    /// The operand itself stays borrowed.
    pub borrow: bool,
    /// What the operand's views point at has to last.
    pub source: bool,
}

/// The loans of a function. Each list has the object, then every parameter.
#[derive(Clone, Debug, Default)]
pub struct Ties {
    /// For a result that is a reference, text, a closure, or in a `Borrowing`.
    pub references: Vec<Loan>,
    /// For the classes with a lifetime that the result holds.
    pub views: Vec<Loan>,
    /// For what the object, or an argument, keeps. The keeper's own `source` is among them.
    pub kept: Vec<Loan>,
    /// Whether the result borrows though no member shows it, as a closure does.
    pub hides_borrow: bool,
    pub hazards: Vec<Hazard>,
    /// Where each loan came from, in words.
    pub reasons: Vec<String>,
}

impl Loan {
    pub fn is_any(self) -> bool {
        self.borrow || self.source
    }

    fn join(&mut self, other: Self) {
        *self = Self { borrow: self.borrow || other.borrow, source: self.source || other.source };
    }
}

/// Answers for types and functions, once the classes are settled.
#[derive(Clone, Copy)]
pub struct Lifetimes<'c> {
    api: &'c Api,
    contracts: &'c Contracts<'c>,
    reach: &'c Reach<'c>,
}

impl<'c> Lifetimes<'c> {
    pub fn new(contracts: &'c Contracts<'c>) -> Self {
        Self { api: contracts.api, contracts, reach: &contracts.reach }
    }

    pub fn ties(self, function: &Function, contract: &Contract) -> Ties {
        let operands = Operand::all(self, function, contract);
        let none = vec![Loan::default(); operands.len()];
        let mut ties = Ties { references: none.clone(), views: none.clone(), kept: none, ..Ties::default() };
        self.tie_references(function, contract, &operands, &mut ties);
        if self.api.is_cxx {
            self.tie_views(function, contract, &operands, &mut ties);
            self.tie_kept(function, &operands, &mut ties);
            let kept = operands.iter().filter(|operand| self.keeps_function_object(function, operand));
            ties.hazards.extend(kept.map(|operand| Hazard::KeepsCopy(operand.name.clone())));
        } else {
            // No type of C has a lifetime to tie it to.
            let kept = operands.iter().filter(|operand| operand.is_lent && operand.is_said_kept());
            ties.hazards.extend(
                kept.map(|it| Hazard::Keeps { name: it.name.clone(), said_by: Source::role("kept") }),
            );
        }
        ties.hazards.dedup();
        ties.reasons.dedup();
        ties
    }

    pub fn has_lifetime(self, id: RecordId) -> bool {
        self.contracts.class(id).has_lifetime.value
    }

    /// Whether a value of the type, or what it refers to, holds a class that has a lifetime.
    pub fn has_views(self, ty: &Type) -> bool {
        self.classes_in(ty).into_iter().any(|id| self.has_lifetime(id))
    }

    /// Whether a method of a copyable view makes another view, as `append_child` does.
    pub fn acts_through_handle(self, method: &Function) -> bool {
        let is_handle =
            method.head.scope.record.is_some_and(|id| self.contracts.holding(id) == Holding::Plain);
        is_handle && method.operator().is_none() && self.contracts.makes_view(method)
    }

    /// Whether an iterator has its element in itself, though it claims that references to it last.
    ///
    /// ```cpp
    /// class NodeIterator { mutable Node current; public: Node &operator*() const { return current; } };
    /// ```
    pub fn stashes(self, iterator: &Type, element: &Type) -> bool {
        let both = self.makeup(iterator).zip(self.makeup(element)).filter(|_| element.record().is_some());
        both.is_some_and(|(iterator, element)| self.api.anatomy[iterator].parts.contains(&element))
    }

    /// The classes that a type is, refers to or contains. A raw pointer leads to none.
    fn classes_in(self, ty: &Type) -> Vec<RecordId> {
        let ty = ty.referent().element();
        match ty.record().map(|id| (id, self.api[id].kin)) {
            None | Some((_, Some(Kin::Function))) => Vec::new(),
            Some((id, None)) => vec![id],
            Some(_) => self.contracts.elements(ty).flat_map(|element| self.classes_in(element)).collect(),
        }
    }

    /// The pointers of a class that safe code can come to follow.
    fn pointers(self, id: RecordId) -> Rc<[Pointer]> {
        let loose = self.api[id].makeup.map(|makeup| self.reach.loose(makeup)).unwrap_or_default();
        if loose.is_empty() || !self.is_raw(id) {
            return loose;
        }
        let fields = self.api[id].fields().iter().filter_map(|field| field.ty.element().record());
        let mut reachable = Vec::from_iter(fields.flat_map(|field| self.pointers(field).to_vec()));
        reachable.retain(|_| !self.api[id].head.qualified.starts_with("std::"));
        reachable.into()
    }

    /// Whether safe code can put any address into it, so that all its methods are `unsafe`.
    fn is_raw(self, id: RecordId) -> bool {
        let record = &self.api[id];
        let is_raw_field = |at: usize| {
            let ty = record.fields()[at].ty.element();
            let is_raw = ty.pointee().is_some() || ty.record().is_some_and(|inner| self.is_raw(inner));
            is_raw && self.contracts.is_plain_field(id, at)
        };
        let is_standard =
            record.head.scope.namespaces.first().is_some_and(|it| self.api.target.cxx_library.owns(it));
        let has_pointer = record.definition.as_ref().is_some_and(|it| it.has_pointer_field);
        self.contracts.holding(id) == Holding::Plain
            && has_pointer
            && (is_standard
                || (0..record.fields().len()).any(is_raw_field)
                || record.bases().any(|it| self.is_raw(it)))
    }

    /// Whether it has a pointer of any kind, even one that it seems to own.
    fn can_point(self, id: RecordId) -> bool {
        self.api[id].makeup.is_some_and(|makeup| {
            let held = self.reach.held(makeup);
            held.has_raw || held.has_hidden || !self.reach.loose(makeup).is_empty()
        })
    }

    /// Whether one class is the other, or derives from it.
    fn are_related(self, one: RecordId, other: RecordId) -> bool {
        one == other || self.api.ancestors(one).contains(&other) || self.api.ancestors(other).contains(&one)
    }

    /// The member that can point into an operand, or else one that can point where that does.
    fn said_by(self, borrower: Option<&Pointer>, all: &[Pointer]) -> Source {
        borrower.or(all.first()).map_or(Source::Default, |pointer| self.reach.member(pointer))
    }

    /// Whether another member may point into the memory of a field, once the library's code has run.
    ///
    /// ```cpp
    /// struct Stock { std::vector<Item> items; void add(Item); private: std::map<int, Item *> index; };
    /// ```
    pub fn is_pointed_into(self, owner: RecordId, field: &Type) -> bool {
        let Some((whole, part)) = self.api[owner].makeup.zip(self.makeup(field)) else { return false };
        let can_aim = |it: &Function| {
            let changes = it.is_constructor() || it.receiver() == Some(Receiver::Mutable);
            let aims = |flow: &Rc<Flow>| (flow.kept_by[0] | flow.result).of(0).any() != 0;
            it.origin == Origin::Declared && changes && it.flow.as_ref().is_none_or(aims)
        };
        let (inside, own) = (self.reach.held(part), self.reach.loose(part));
        let leads_inside = |it: &Pointer| {
            it.target != part
                && inside.types.contains(&it.target)
                && !self.reach.is_untyped(it.target)
                && !own.contains(it)
        };
        let makeup = &self.api.anatomy[whole];
        let of_parts = makeup.inside().filter(|&it| it != part).flat_map(|it| self.reach.loose(it).to_vec());
        makeup.pointers.iter().copied().chain(of_parts).any(|it| leads_inside(&it))
            && self.contracts.members.of(Some(owner)).any(|id| can_aim(&self.api[id]))
    }

    fn pointers_in(self, ty: &Type) -> Vec<Pointer> {
        self.classes_in(ty).into_iter().flat_map(|id| self.pointers(id).to_vec()).collect()
    }

    fn makeup(self, ty: &Type) -> Option<MakeupId> {
        match ty.element().kind {
            TypeKind::Record(id, _) => self.api[id].makeup,
            TypeKind::Prim(prim) => self.api.anatomy.find(Anatomy::name_of(prim)),
            TypeKind::Enum(id) => self.api.anatomy.find(&self.api[id].spelling),
            _ => None,
        }
    }

    /// Whether a rule says that the class needs no lifetime, or has another way to borrow.
    fn is_exempt(self, id: RecordId) -> bool {
        let class = self.contracts.class(id);
        let Fact { value, source } = &class.has_lifetime;
        !value && matches!(source, Source::Rule { .. }) || class.is_borrowing.value || class.is_shared.value
    }
}
