//! The traits that take no operand but the class: `Default`, `Clone` and `IntoIterator`.

use quote::quote;

use super::{Header, Offered, Omission, Rank, Target};
use crate::config::preset::Pattern;
use crate::lower::Lowering;
use crate::model::class::Holding;
use crate::model::ir::*;
use crate::model::rust_type::{Borrow, Library, RustType};

impl Lowering<'_> {
    /// The class, if its constructor `target` gives the class itself or an `Owned` of it.
    pub(super) fn constructed(
        &mut self,
        name: &'static str,
        owner: RecordId,
        target: &Target,
    ) -> Result<RustType, Omission> {
        let path = self.record_path(owner).unwrap_or_default();
        let value = match self.holding(owner) {
            Holding::Opaque => Library::Owned.of(path.clone()),
            _ => path.clone(),
        };
        if !target.call.result.rust.is_same(&value) {
            return Err(Omission { name, because: "its result borrows, or is converted" });
        }
        Ok(path)
    }

    pub(super) fn offer_default(&mut self, owner: RecordId, target: &Target) -> Offered {
        let (class, body) = (self.constructed("Default", owner, target)?, target.invoke(&[]));
        let item = match self.holding(owner) {
            Holding::Opaque => quote! {
                impl ::pontoon::glue::Create for #class { fn create() -> ::pontoon::Owned<Self> { #body } }
            },
            _ => {
                quote!(impl ::core::default::Default for #class { #[inline] fn default() -> Self { #body } })
            }
        };
        self.traits.offer(Header::new("Default", &class), target.candidate(Rank::default(), item));
        Ok(())
    }

    pub(super) fn offer_clone(&mut self, owner: RecordId, target: &Target) -> Offered {
        // A copy that the preset has given another name is not what `clone` means for the class.
        if Pattern::lookup(&self.preset.rename, &target.function.subject()).is_some() {
            return Ok(());
        }
        let (class, body) = (self.constructed("Clone", owner, target)?, target.invoke(&[quote!(self)]));
        let item = match self.holding(owner) {
            Holding::Opaque => quote! {
                impl ::pontoon::glue::Duplicate for #class {
                    fn duplicate(&self) -> ::pontoon::Owned<Self> { #body }
                }
            },
            _ => quote!(impl ::core::clone::Clone for #class { #[inline] fn clone(&self) -> Self { #body } }),
        };
        self.traits.offer(Header::new("Clone", &class), target.candidate(Rank::default(), item));
        Ok(())
    }

    pub(super) fn offer_iterator(&mut self, owner: RecordId, target: &Target) -> Offered {
        let (path, iterator) = (self.record_path(owner).unwrap_or_default(), &target.call.result.rust);
        let is_mutable = target.call.object.as_ref().is_some_and(|object| object.is_exclusive);
        let (element, body) =
            (quote!(<#iterator as ::core::iter::Iterator>::Item), target.invoke(&[quote!(self)]));
        let for_owned = (!is_mutable && self.holding(owner) == Holding::Opaque).then(|| {
            quote! {
                impl ::pontoon::glue::Iterate for #path {
                    type Item<'a> = #element;
                    fn iterate<'a>(&'a self) -> #iterator { #body }
                }
            }
        });
        let this = path.borrowed(Borrow::exclusive_if(is_mutable));
        let item = quote! {
            impl<'a> ::core::iter::IntoIterator for #this {
                type Item = #element;
                type IntoIter = #iterator;
                fn into_iter(self) -> #iterator { #body }
            }
            #for_owned
        };
        self.traits.offer(Header::new("IntoIterator", &this), target.candidate(Rank::default(), item));
        Ok(())
    }
}
