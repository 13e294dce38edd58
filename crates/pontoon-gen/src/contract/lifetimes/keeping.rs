//! Functions after which one operand points at another.
//!
//! ```cpp
//! class Recorder {
//!     std::vector<int> *out;
//!     void attach(std::vector<int> &values) { out = &values; }
//!     void copy_to(std::vector<int> &values) const { values.push_back(1); }    // its body keeps nothing
//! };
//! ```

use super::{Lifetimes, Loan, Operand, Ties};
use crate::contract::{Contract, Hazard, Source};
use crate::model::ir::*;
use crate::model::kin::Kin;

impl Lifetimes<'_> {
    pub(super) fn tie_kept(self, function: &Function, operands: &[Operand], ties: &mut Ties) {
        let is_borrowed =
            |it: &Operand| it.roles.is_some_and(|roles| roles.borrowed && !roles.kept || roles.scoped);
        for operand in
            operands.iter().filter(|it| (it.is_lent || it.has_views) && !it.is_not_kept() && !is_borrowed(it))
        {
            let name = || operand.name.clone();
            if let Some(said_by) = self.escape(function, operand) {
                ties.hazards.push(Hazard::Keeps { name: name(), said_by });
                continue;
            }
            for keeper in operands.iter().filter(|keeper| keeper.at != operand.at && keeper.is_lent) {
                let Some((loan, said_by)) = self.kept_loan(function, keeper, operand) else { continue };
                // Through a shared reference, a lifetime could be made as short as the argument's.
                let is_exclusive = keeper.is_mutable
                    && !keeper.value.record().is_some_and(|id| self.contracts.is_used_shared(id));
                if loan.borrow && operand.is_fleeting {
                    ties.hazards.push(Hazard::KeepsCopy(name()));
                } else if keeper.has_views && is_exclusive {
                    ties.kept[operand.at].join(loan);
                    ties.kept[keeper.at].source = true;
                    let what = if loan.borrow { "" } else { "what is borrowed by " };
                    ties.reasons
                        .push(format!("`{}` may keep {what}`{}`, says {said_by}", keeper.name, operand.name));
                } else {
                    ties.hazards.push(Hazard::Keeps { name: name(), said_by });
                }
            }
        }
    }

    /// Whether something goes on referring to the `std::function` that a closure becomes for the call.
    ///
    /// ```cpp
    /// class Task { const std::function<int()> &work; public: Task(const std::function<int()> &work); };
    /// ```
    pub(super) fn keeps_function_object(self, function: &Function, operand: &Operand) -> bool {
        let is_reference = operand.at > 0 && function.params[operand.at - 1].ty.is_reference();
        if !is_reference || self.contracts.kin(&operand.value) != Some(Kin::Function) || operand.is_not_kept()
        {
            return false;
        }
        let own =
            function.head.scope.record.filter(|_| function.is_constructor() || function.receiver().is_some());
        let keepers = own.into_iter().chain(self.classes_in(&function.result));
        let mut pointers =
            keepers.filter_map(|id| self.api[id].makeup).flat_map(|it| self.reach.loose(it).to_vec());
        let can_keep = pointers.any(|pointer| Some(pointer.target) == self.makeup(&operand.value));
        match &function.flow {
            Some(flow) if function.virtuality == Virtuality::None => {
                can_keep && operand.among(flow.result | flow.kept_by[0]).any() != 0
                    || operand.among(flow.escaped).address != 0
            }
            _ => can_keep,
        }
    }

    /// Whether a stream may be used after the call, where no member shows it. Rust's reader would be gone by then.
    ///
    /// ```cpp
    /// class Parser { struct State; std::unique_ptr<State> state; public: explicit Parser(std::istream &); };
    /// std::unique_ptr<Sink> make_sink(std::ostream &);
    /// ```
    pub fn may_hide_stream(self, function: &Function, contract: &Contract, at: usize) -> bool {
        let operand = &Operand::all(self, function, contract)[at + 1];
        let held =
            function.head.scope.record.and_then(|id| self.api[id].makeup).map(|it| self.reach.held(it));
        let has_part = |test: fn(&Makeup) -> bool| {
            held.as_ref().is_some_and(|it| it.types.iter().any(|&part| test(&self.api.anatomy[part])))
        };
        let has_private_state = has_part(|part| part.substance == Substance::Incomplete);
        let is_hidden = |ty: &Type| {
            let is_polymorphic = |id: RecordId| self.api[id].traits.has(Traits::POLYMORPHIC);
            self.contracts.kin(ty) == Some(Kin::Function)
                || self.classes_in(ty.target()).into_iter().any(is_polymorphic)
        };
        let has_keeper = match function.receiver() {
            _ if function.is_constructor() => {
                held.as_ref().is_some_and(|it| it.has_hidden)
                    || has_part(|part| part.name.contains("stream<"))
            }
            Some(Receiver::Mutable) if function.result.is_void() => has_private_state,
            _ => !function.result.is_reference() && is_hidden(&function.result),
        };
        let flows = function.flow.as_ref().map(|it| operand.among(it.result | it.kept_by[0]).any() != 0);
        let is_ruled_out = flows == Some(false) && !function.is_constructor();
        !operand.is_not_kept() && (self.escape(function, operand).is_some() || has_keeper && !is_ruled_out)
    }

    /// Who says that the operand is kept by something that no lifetime can speak for.
    fn escape(self, function: &Function, operand: &Operand) -> Option<Source> {
        let escaped = function.flow.as_ref().map(|flow| flow.escaped).unwrap_or_default();
        if operand.is_said_kept() && function.kind == FunctionKind::Free {
            Some(Source::role("kept"))
        } else if operand.annotation == Annotation::CapturedBy(None) {
            Some(Source::Attribute)
        } else {
            let is_sure =
                operand.is_surely_in(escaped) || operand.has_views && operand.among(escaped).contents == 1;
            is_sure.then_some(Source::Body)
        }
    }

    /// Whether a constructor of the keeper takes the operand's class, or a method of that gives the keeper's.
    fn is_made_from(self, keeper: &Operand, operand: &Operand) -> bool {
        let Some((view, owner)) = keeper.value.record().zip(operand.value.record()) else { return false };
        let members = |class| self.contracts.members.of(Some(class)).map(|id| &self.api[id]);
        let takes_owner = |it: &Function| {
            it.is_constructor() && it.params.iter().any(|param| param.ty.referent().record() == Some(owner))
        };
        members(view).any(takes_owner) || members(owner).any(|it| it.result.record() == Some(view))
    }

    fn kept_loan(self, function: &Function, keeper: &Operand, operand: &Operand) -> Option<(Loan, Source)> {
        let (whole, source) =
            (Loan { borrow: operand.is_lent, source: operand.has_views }, operand.has_views);
        if operand.is_said_kept() && keeper.at == 0 {
            return Some((whole, Source::role("kept")));
        }
        if operand.annotation == Annotation::CapturedBy(Some(keeper.at)) {
            return Some((Loan { borrow: whole.borrow && !source, source }, Source::Attribute));
        }
        let shown = function.flow.as_ref().and_then(|flow| flow.kept_by.get(keeper.at)).copied();
        let can_point = keeper.value.record().is_none_or(|id| self.can_point(id));
        if operand.is_surely_in(shown.unwrap_or_default()) && can_point {
            return Some((whole, Source::Body));
        }
        let found = shown.map(|shown| operand.among(shown));
        if source
            && (found.is_some_and(|it| it.contents == 1)
                || function.origin == Origin::Setter && keeper.at == 0)
        {
            return Some((Loan { borrow: false, source }, Source::Body));
        }
        let is_overridable = matches!(function.virtuality, Virtuality::Virtual | Virtuality::Pure);
        let is_possible = keeper.is_mutable && (is_overridable || found.is_none_or(|it| it.any() != 0));
        let is_exempt = keeper.value.record().is_some_and(|id| self.is_exempt(id));
        if !is_possible || is_exempt {
            return None;
        }
        let pointers = self.pointers_in(&keeper.value);
        // These take a copy of an object's members, or of the smart pointer.
        let is_copied = function.operator() == Some("=") && operand.value.record() == keeper.value.record()
            || function.head.name == "swap"
            || self.contracts.kin(&operand.value).is_some_and(Kin::shares_its_target);
        // What an argument hides counts only where there is a sign that the keeper looks into it.
        let is_suspect =
            keeper.has_views && !operand.has_views && (found.is_some() || self.is_made_from(keeper, operand));
        let can_point_into = |target| match is_suspect {
            true => operand.may_hold(self, target),
            false => operand.holds(self, target),
        };
        let borrower = pointers.iter().find(|pointer| !is_copied && can_point_into(pointer.target));
        let sources = self.pointers_in(&operand.value);
        let is_related = operand.value.record() == keeper.value.record()
            || pointers.iter().any(|pointer| {
                let leads = |it: &Pointer| self.reach.held(it.target).types.contains(&pointer.target);
                self.reach.is_void(pointer.target) || sources.iter().any(leads)
            });
        let loan = Loan {
            borrow: borrower.is_some(),
            source: source && is_related && (keeper.has_views || !pointers.is_empty()),
        };
        loan.is_any().then(|| (loan, self.said_by(borrower, &pointers)))
    }
}
