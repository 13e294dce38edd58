//! What the objects and closures in a result borrow.

use super::{Lifetimes, Loan, Operand, Ties};
use crate::contract::{Contract, Hazard, Source};
use crate::model::ir::*;
use crate::model::kin::Kin;

/// The names of the methods that give an independent copy of a polymorphic object.
const COPIES: [&str; 3] = ["clone", "copy", "duplicate"];

/// A class that a function gives, and how.
#[derive(Clone, Copy)]
pub(super) struct Given {
    pub class: RecordId,
    /// Whether it is the result itself, by value, so that the body tells where its pointers come from.
    pub is_made: bool,
    pub is_referenced: bool,
    /// Whether it is made, and the role `from` says what it borrows.
    pub is_ruled: bool,
}

/// What a function's body shows of its result. An override may do more, but not less.
struct Shown {
    origins: Origins,
    is_complete: bool,
}

impl Shown {
    fn of(function: &Function) -> Self {
        let is_overridable = matches!(function.virtuality, Virtuality::Virtual | Virtuality::Pure);
        let origins = function.flow.as_ref().map(|flow| flow.result);
        Self { origins: origins.unwrap_or_default(), is_complete: origins.is_some() && !is_overridable }
    }

    fn allows(&self, operand: &Operand) -> bool {
        !self.is_complete || operand.among(self.origins).any() != 0
    }
}

fn may_lend(contract: &Contract, operand: &Operand) -> bool {
    let lenders = &contract.lenders.value;
    !contract.result.is_static && operand.at.checked_sub(1).map_or(lenders.object, |at| lenders.params[at])
}

impl Lifetimes<'_> {
    pub(super) fn given(self, function: &Function, contract: &Contract) -> Vec<Given> {
        let made =
            function.head.scope.record.filter(|_| function.is_constructor() && function.result.is_void());
        let is_ruled = matches!(contract.lenders.source, Source::Rule { .. });
        let given = |class, is_made, is_referenced| Given {
            class,
            is_made,
            is_referenced,
            is_ruled: is_made && is_ruled,
        };
        let mut all = Vec::from_iter(made.map(|class| given(class, true, false)));
        let pointee = function.result.pointee().filter(|_| contract.result.needs_pointer());
        let is_referenced = function.result.is_reference() || pointee.is_some() && !contract.result.owned;
        let classes = self.classes_in(pointee.unwrap_or(&function.result));
        all.extend(classes.into_iter().map(|class| given(class, !is_referenced, is_referenced)));
        for (param, _) in function.params.iter().zip(&contract.params).filter(|(_, roles)| roles.out) {
            let classes = self.classes_in(param.ty.target().target());
            all.extend(classes.into_iter().map(|class| given(class, false, false)));
        }
        all
    }

    /// What a class that the function gives needs of an operand, and who says so.
    ///
    /// ```cpp
    /// Node Document::first() const;            // borrows the document
    /// Node Node::next() const;                 // needs only what this node points at
    /// ```
    pub(super) fn view_loan(
        self,
        function: &Function,
        given: Given,
        operand: &Operand,
    ) -> Option<(Loan, Source)> {
        let shown = if given.is_made {
            Shown::of(function)
        } else {
            Shown { origins: Origins::NONE, is_complete: false }
        };
        let is_kept = function.is_constructor()
            && (operand.is_said_kept() || operand.annotation == Annotation::CapturedBy(Some(0)));
        let is_bound = given.is_made && operand.annotation == Annotation::Bound;
        let source = operand.has_views;
        if operand.is_lent && (is_kept || is_bound && !source) {
            let said_by = if operand.is_said_kept() { Source::role("kept") } else { Source::Attribute };
            return Some((Loan { borrow: true, source }, said_by));
        }
        if operand.is_surely_in(shown.origins) && self.can_point(given.class) {
            return Some((Loan { borrow: true, source }, Source::Body));
        }
        let pointers = self.pointers(given.class);
        if !is_bound && !given.is_ruled && !shown.allows(operand)
            || pointers.is_empty() && !self.has_lifetime(given.class)
        {
            return None;
        }
        let is_polymorphic = self.api[given.class].traits.has(Traits::POLYMORPHIC);
        // A polymorphic view lends only under its own borrow, so a reference to one needs no second.
        let is_itself = operand.value.record() == Some(given.class);
        let is_copy = matches!(function.origin, Origin::CopyConstructor { .. } | Origin::MoveConstructor);
        let only_refers = given.is_referenced && (is_itself || is_polymorphic) || is_copy && !is_polymorphic;
        // Until something else gives it a lifetime, an object of the same class has none to pass on.
        let is_kin = operand.value.record().is_some_and(|id| self.are_related(id, given.class));
        // `View &View::skip(const Text &)` gives `*this`, and what that keeps is another question.
        let is_this = given.is_referenced
            && function.head.scope.record == Some(given.class)
            && function.receiver() == Some(Receiver::Mutable);
        if is_kin && !self.has_lifetime(given.class) && !source || is_this && !is_itself {
            return None;
        }
        // A class can have its lifetime from a body, though its members seem to be its own.
        let is_said = given.is_ruled
            || matches!(self.contracts.class(given.class).has_lifetime.source, Source::Rule { .. });
        let is_unknown =
            (pointers.is_empty() || is_said) && operand.is_lent && !source && !operand.is_fleeting;
        // The `void *` of an element that is only referred to is there for the user's data.
        let is_for_users = |it: &Pointer| {
            given.is_referenced && !self.has_lifetime(given.class) && self.reach.is_void(it.target)
        };
        let borrower = pointers.iter().find(|it| !is_for_users(it) && operand.may_hold(self, it.target));
        let borrow = !only_refers && (is_unknown || borrower.is_some());
        // A proxy points at its argument for one call, and at nothing that an unrelated class could.
        let is_proxy = operand.at > 0 && operand.value.record().is_some_and(|id| self.contracts.converts(id));
        let is_related = || self.reach.leads_from(&pointers, &self.pointers_in(&operand.value));
        let needs_relation =
            !is_itself && !pointers.is_empty() && (is_proxy || !self.has_lifetime(given.class));
        let loan = Loan { borrow, source: source && (!needs_relation || is_related()) };
        loan.is_any().then(|| (loan, self.said_by(borrower, &pointers)))
    }

    pub(super) fn lenders<'o, 'f>(contract: &Contract, operands: &'o [Operand<'f>]) -> Vec<&'o Operand<'f>> {
        operands.iter().filter(|operand| may_lend(contract, operand)).collect()
    }

    pub(super) fn tie_views(
        self,
        function: &Function,
        contract: &Contract,
        operands: &[Operand],
        ties: &mut Ties,
    ) {
        for given in self.given(function, contract).into_iter().filter(|it| !self.is_exempt(it.class)) {
            let class = &self.api[given.class].head.qualified;
            for operand in Self::lenders(contract, operands) {
                let Some((loan, said_by)) = self.view_loan(function, given, operand) else { continue };
                let name = operand.name.clone();
                if ties.hides_borrow && ties.references[operand.at].borrow && !self.has_lifetime(given.class)
                {
                    continue;
                }
                if self.has_lifetime(given.class) {
                    ties.views[operand.at].join(loan);
                    let what = if loan.borrow { "" } else { "what is borrowed by " };
                    ties.reasons.push(format!("its `{class}` borrows {what}`{name}`, says {said_by}"));
                } else if !self.is_raw(given.class)
                    && !matches!(function.origin, Origin::Getter | Origin::MutableGetter)
                {
                    ties.hazards.push(Hazard::OutlivesSource {
                        class: class.clone(),
                        name: name.clone(),
                        said_by,
                    });
                }
                if loan.borrow && operand.is_fleeting {
                    let hazard =
                        if function.is_constructor() { Hazard::KeepsCopy } else { Hazard::PointsAtCopy };
                    ties.hazards.push(hazard(name));
                }
            }
        }
    }

    /// Ties a result whose type hides its members. Returns whether it is one.
    ///
    /// ```cpp
    /// std::function<int()> Tally::counter() { return [this] { return ++count; }; }
    /// std::unique_ptr<Cursor> Table::scan();   // `Cursor` is abstract, and the real class is in no header
    /// ```
    pub(super) fn tie_hidden(
        self,
        function: &Function,
        contract: &Contract,
        lenders: &[&Operand],
        ties: &mut Ties,
    ) -> bool {
        let result = &function.result;
        let is_closure = self.contracts.kin(result.referent()) == Some(Kin::Function);
        let owned = match self.contracts.kin(result) {
            Some(Kin::UniquePtr) => result.arguments().first(),
            _ => result.pointee().filter(|_| contract.result.owned && contract.result.free_with.is_none()),
        };
        let is_hidden = |id: RecordId| {
            self.api[id].traits.has(Traits::POLYMORPHIC) && !self.contracts.class(id).is_borrowing.value
        };
        if !is_closure && !owned.and_then(Type::record).is_some_and(is_hidden) {
            return false;
        }
        let shown = Shown::of(function);
        let is_copy = COPIES.iter().any(|name| function.head.name.eq_ignore_ascii_case(name))
            && function.params.is_empty();
        for operand in lenders {
            let is_sure = operand.is_surely_in(shown.origins) && !result.is_reference();
            let said_by = match &contract.lenders.source {
                rule @ Source::Rule { .. } => rule.clone(),
                _ if operand.annotation == Annotation::Bound => Source::Attribute,
                _ if is_sure => Source::Body,
                _ if !shown.allows(operand) || operand.is_fleeting => continue,
                _ if is_closure || operand.at == 0 && !is_copy => Source::Default,
                _ => continue,
            };
            if operand.is_lent || operand.has_views {
                ties.references[operand.at] = Loan { borrow: operand.is_lent, source: !operand.is_lent };
                ties.hides_borrow = true;
                ties.reasons.push(format!("its result borrows `{}`, says {said_by}", operand.name));
                ties.hazards.extend(operand.is_fleeting.then(|| Hazard::PointsAtCopy(operand.name.clone())));
            }
        }
        true
    }
}
