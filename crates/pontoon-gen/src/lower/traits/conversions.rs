//! `From` for conversion operators and for constructors of one argument.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Header, Offered, Omission, Rank, Target, offer_each};
use crate::lower::Lowering;
use crate::lower::operands::{Operand, Passing};
use crate::model::class::Holding;
use crate::model::ir::*;
use crate::model::rust_type::{Library, RustType};

fn omit(because: &'static str) -> Offered {
    Err(Omission { name: "From", because })
}

fn from_impl(source: &RustType, result: &RustType, body: &TokenStream) -> TokenStream {
    quote! {
        impl<'a> ::core::convert::From<#source> for #result {
            #[inline]
            fn from(__value: #source) -> Self { #body }
        }
    }
}

impl Lowering<'_> {
    pub(super) fn offer_conversion(&mut self, target: &Target) -> Offered {
        let Some(object) = self.object_operand(target) else { return Ok(()) };
        let (declared, result) = (&target.function.result, target.call.output().unaliased());
        if object.passing == Passing::Changed {
            return omit("it is not const");
        }
        if target.call.result.rust.borrows() {
            return omit("its result borrows");
        }
        // Any type converts to itself and to an `Option` of itself, and any reference to an `Owned`.
        let (source, value) = (&object.ty, declared.referent());
        let is_owned = self.is_opaque(value) && self.kin(value).is_none();
        if is_owned || result.is_same(source) || result.is_same(&source.clone().optional()) {
            return omit("it could overlap with one that its result's type has");
        }
        let item = from_impl(&object.ty, &result, &target.invoke(&[object.pass(quote!(__value))]));
        let rank = object.rank + Rank { inexact_types: self.inexact_types(declared), ..Rank::default() };
        self.traits.offer(Header::with("From", &object.ty, &result), target.candidate(rank, item));
        Ok(())
    }

    pub(super) fn offer_construction(&mut self, owner: RecordId, target: &Target) -> Offered {
        let class = self.constructed("From", owner, target)?;
        let sources = self.operands(&target.call.args[0]);
        offer_each("From", sources, |source| {
            let source = self.lasting_source(owner, source);
            self.offer_source(owner, &class, &source, target)
        })
    }

    /// A view would point at the copy that `from` has, so it is made from a reference.
    ///
    /// ```cpp
    /// struct Row { Row(const Matrix &m) : matrix(&m) {} const Matrix *matrix; };
    /// ```
    fn lasting_source(&self, owner: RecordId, source: Operand) -> Operand {
        // A view of another view, as a `const_iterator` of an `iterator`, copies its pointers.
        let is_view = source.class.is_some_and(|id| self.is_view_class(id));
        if source.passing != Passing::Lent || !self.is_view_class(owner) || is_view {
            return source;
        }
        Operand::new(source.bare.shared(), Passing::Shared, source.rank)
    }

    /// A converting constructor also serves where the class is a parameter.
    fn offer_source(
        &mut self,
        owner: RecordId,
        this: &RustType,
        source: &Operand,
        target: &Target,
    ) -> Offered {
        if source.class.is_some_and(|id| id == owner || self.api.ancestors(id).contains(&owner)) {
            return omit("it takes its own class, or one derived from it");
        }
        if source.passing == Passing::Changed {
            return omit("it takes its argument by mutable reference");
        }
        let (class, ty) = (self.class(owner), &source.ty);
        let body = target.invoke(&[source.pass(quote!(__value))]);
        let is_number = target.call.args[0].ty.referent().prim().is_some_and(|it| it != Prim::LongDouble);
        let item = match class.holding {
            // For these the runtime has the `From`.
            Holding::Opaque if source.is_reference() || is_number => quote! {
                impl<'a> ::pontoon::glue::Convert<#ty> for #this {
                    fn convert(__value: #ty) -> ::pontoon::Owned<Self> { #body }
                }
            },
            Holding::Opaque if source.is_local => from_impl(ty, &Library::Owned.of(this.clone()), &body),
            Holding::Opaque => return omit("this crate declares neither its argument's type nor `Owned`"),
            _ => from_impl(ty, this, &body),
        };
        self.traits.offer(Header::with("From", ty, this), target.candidate(source.rank, item));

        let is_converting = target.function.kind == FunctionKind::Constructor { is_converting: true };
        if is_converting && class.converts && class.holding != Holding::Plain {
            let item = quote! {
                impl<'a, 'b> ::pontoon::IntoRef<'b, #this> for #ty {
                    #[inline]
                    fn into_ref(self) -> ::pontoon::Held<'b, #this> {
                        let __value = self;
                        ::pontoon::Held::Made(#body)
                    }
                }
            };
            self.traits.offer(Header::with("IntoRef", this, ty), target.candidate(source.rank, item));
        }
        Ok(())
    }
}
