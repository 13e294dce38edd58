//! Whether a reference that a view gives borrows the view, or only its source.

use super::{Lifetimes, Loan, Operand, Ties};
use crate::contract::Contract;
use crate::model::ir::*;
use crate::model::kin::Kin;

impl Lifetimes<'_> {
    /// ```cpp
    /// const std::string &Document::title() const;     // borrows the document
    /// std::string_view Node::name() const;            // a node has no text of its own to lend
    /// ```
    pub(super) fn tie_references(
        self,
        function: &Function,
        contract: &Contract,
        operands: &[Operand],
        ties: &mut Ties,
    ) {
        let lenders = Self::lenders(contract, operands);
        if self.tie_hidden(function, contract, &lenders, ties) {
            return;
        }
        let result = contract.result_type(function);
        let is_this = result.is_reference() && result.referent().record() == function.head.scope.record;
        for operand in lenders {
            let is_source_enough = operand.has_views
                && function.origin != Origin::Iterator
                && !contract.params.iter().any(|roles| roles.out)
                && self.only_leads_to(operand, &result);
            ties.references[operand.at] = match operand.has_views {
                // `Mat &Mat::setTo(InputArray)` gives `*this`.
                true if is_this
                    && operands[0].is_mutable
                    && operand.value.record() != result.referent().record() =>
                {
                    continue;
                }
                true => Loan {
                    borrow: !is_source_enough && operand.is_lent,
                    source: is_source_enough || !operand.is_lent,
                },
                false => Loan { borrow: true, source: false },
            };
        }
    }

    /// Whether a shared result cannot lie in the view itself.
    fn only_leads_to(self, view: &Operand, result: &Type) -> bool {
        let class = view.value.record().filter(|&id| self.api[id].kin.is_none());
        let is_context = result.target().record().is_some_and(|id| self.contracts.is_used_shared(id));
        let lies_outside = |shown: Option<MakeupId>| shown.is_some_and(|target| !view.may_hold(self, target));
        let shown = self.shown(result, false);
        class.is_some_and(|id| is_context || !self.changes_its_source(id, true))
            && !shown.is_empty()
            && shown.into_iter().all(lies_outside)
    }

    /// The types that a result has references to. `None` stands for a mutable one, or one that is not known.
    fn shown(self, ty: &Type, is_behind: bool) -> Vec<Option<MakeupId>> {
        let value = ty.target();
        let is_lent = is_behind || ty.is_reference() || ty.pointee().is_some();
        let is_shared =
            value.element().is_const || value.record().is_some_and(|id| self.contracts.is_used_shared(id));
        let elements =
            |is_behind| self.contracts.elements(value).flat_map(move |it| self.shown(it, is_behind));
        match self.contracts.kin(value) {
            _ if is_lent && !is_behind && !is_shared => vec![None],
            Some(Kin::StringView) if value.arguments().is_empty() => vec![self.api.anatomy.find("char")],
            Some(Kin::Span) if value.arguments().first().is_some_and(|it| !it.is_const) => vec![None],
            Some(kin) if kin.is_view() => elements(true).collect(),
            _ if is_lent => vec![self.makeup(value)],
            Some(_) => elements(false).collect(),
            None => Vec::new(),
        }
    }

    /// Whether what a reference leads to is among the members of a class.
    pub fn lies_in(self, target: &Type, class: RecordId) -> bool {
        let both = self.api[class].makeup.zip(self.makeup(target));
        both.is_some_and(|(whole, part)| self.reach.held(whole).types.contains(&part))
    }

    /// Whether the view has methods that can free a part of what it points at. Those that take `&mut self` count only
    /// if it `can_be_mutable`.
    ///
    /// ```cpp
    /// class Writer { std::string *out; public: void put(char); const std::string &text() const; };
    /// ```
    pub fn changes_its_source(self, id: RecordId, can_be_mutable: bool) -> bool {
        let can_be_freed = |pointer: &Pointer| {
            let target = &self.api.anatomy[pointer.target];
            let is_context = || {
                self.api
                    .records()
                    .any(|(id, it)| it.makeup == Some(pointer.target) && self.contracts.is_used_shared(id))
            };
            let has_memory = || {
                self.reach.held(pointer.target).types.iter().any(|&it| {
                    let part = &self.api.anatomy[it];
                    part.frees || part.name.starts_with("std::") && !part.parts.is_empty()
                })
            };
            !pointer.is_const && target.substance == Substance::Class && has_memory() && !is_context()
        };
        let changes = |function: &Function| {
            let is_mutable = function.receiver() == Some(Receiver::Mutable)
                && function.origin == Origin::Declared
                && function.operator().is_none();
            function.changes_target || is_mutable && can_be_mutable
        };
        let mut methods =
            [id].into_iter().chain(self.api.ancestors(id)).flat_map(|it| self.contracts.members.of(Some(it)));
        self.has_lifetime(id)
            && methods.any(|it| changes(&self.api[it]))
            && self.pointers(id).iter().any(can_be_freed)
    }
}
