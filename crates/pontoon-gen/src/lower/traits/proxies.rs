//! `IntoRef` for a class with a lifetime: each value that C++ would make one from.

use std::rc::Rc;

use super::{Header, Offer};
use crate::lower::call::operands::{Operand, Passing, Rank};
use crate::model::class::Holding;
use crate::model::ir::Origin;
use crate::model::kin::Kin;
use crate::model::rust_type::{Borrow, Library, RustType};
use crate::plan::{Arg, Callable, Making, Proxy, Trait};

impl Offer<'_> {
    pub(super) fn loan(mut self, close: Option<Rc<Callable>>) {
        let (owner, arg) = (self.declared().head.scope.record, &self.callee.call.args[0]);
        let Some(class) = owner.and_then(|id| self.cx.types.record_path(id).ok()) else { return };
        if self.declared().origin == Origin::Aggregate {
            return self.loan_from_tuple(&class);
        }
        let sources: Vec<Operand> = match close {
            None => self.cx.calls.operands(arg).into_iter().chain(self.owning_elements(arg)).collect(),
            Some(_) => {
                let types = arg.shape.changed_types().into_iter();
                types
                    .map(|ty| {
                        Operand::new(
                            ty.unaliased().borrowed(Borrow::Exclusive),
                            Passing::Changed,
                            Rank::default(),
                        )
                    })
                    .collect()
            }
        };
        for source in sources {
            self.proxy(&class, &source, Making::Loan(close.clone()));
        }
    }

    /// A slice of elements as C++ gives them, so that what one call has filled can go to the next.
    fn owning_elements(&self, arg: &Arg) -> Option<Operand> {
        let (container, contracts) = (arg.shape.container.as_ref()?, self.cx.contracts);
        let element = arg.ty.referent().arguments().first()?;
        let item = container.items.as_ref()?.value.rust.unaliased();
        let leads_to_lent = match contracts.kin(element) {
            Some(Kin::String) => item.is_same(&Library::BString.bare()),
            Some(Kin::Vector) => contracts.elements(element).all(|it| contracts.is_plain(it)),
            Some(_) => false,
            None => matches!(item, RustType::Library(Library::Owned, ..)),
        };
        let takes_any = matches!(&container.argument.as_ref()?.ty, RustType::Slice(it) if matches!(**it, RustType::Parameter(_)));
        (leads_to_lent && takes_any)
            .then(|| Operand::new(item.slice().shared(), Passing::Shared, Rank::default()))
    }

    fn loan_from_tuple(&mut self, class: &RustType) {
        let parts = self.callee.call.args.iter().map(|arg| self.cx.calls.operands(arg).into_iter().next());
        let Some(parts) = parts.collect::<Option<Vec<Operand>>>() else { return };
        let source = RustType::Tuple(parts.iter().map(|part| part.ty.clone()).collect());
        let proxy = Proxy { class: class.clone(), making: Making::Loan(None), also: Vec::new() };
        let (header, args) =
            (Header::with("IntoRef", class, &source), parts.iter().map(Operand::forward).collect());
        self.enter(header, Rank::default(), Some((Trait::Proxy(Box::new(proxy)), source)), args);
    }

    pub(super) fn proxy(&mut self, class: &RustType, source: &Operand, making: Making) {
        let also = source
            .ty
            .referent()
            .map(|(borrow, target)| self.leading_to(target).into_iter().map(move |ty| ty.borrowed(borrow)));
        let proxy = Proxy { class: class.clone(), making, also: also.into_iter().flatten().collect() };
        let implements = Some((Trait::Proxy(Box::new(proxy)), source.ty.clone()));
        self.enter(
            Header::with("IntoRef", class, &source.ty),
            source.rank,
            implements,
            vec![source.forward()],
        );
    }

    /// The types that a reference is coerced from, which a generic parameter does not do by itself.
    fn leading_to(&self, target: &RustType) -> Vec<RustType> {
        match (target, target.class().map(|id| self.cx.types.class(id))) {
            (RustType::Primitive("str"), _) => vec![Library::String.bare()],
            (RustType::Slice(element), _) => {
                let texts = [Library::BStr.bare(), Library::BString.bare()]
                    .into_iter()
                    .filter(|_| element.is_same(&RustType::BYTE));
                [RustType::AnyArray(element.clone()), Library::Vec.of((**element).clone())]
                    .into_iter()
                    .chain(texts)
                    .collect()
            }
            (_, Some(class)) if class.holding == Holding::Opaque && class.is_ownable => {
                vec![Library::Owned.of(target.clone())]
            }
            _ => Vec::new(),
        }
    }
}
