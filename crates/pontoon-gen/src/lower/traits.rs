//! Rust traits for what C++ has: constructors, conversions, operators, printing and iteration.
//!
//! A trait's methods are safe, so a trait appears only when the function behind it is. The function
//! itself is always there under its own name.

use std::collections::HashSet;

use proc_macro2::TokenStream;
use quote::quote;

use super::Lowering;
use super::classes::Holding;
use super::functions::Bound;
use super::operands::Operand;
use super::signature::Call;
use super::tokens::{borrows, show};
use crate::ir::*;
use crate::preset::{Kin, Pattern};

/// Two C++ overloads can be one Rust impl, as those for `long` and `long long` are. The first wins.
#[derive(Default)]
pub struct Implemented {
    keys: HashSet<String>,
    /// Impls that are written only if the one with their key is: `PartialOrd` needs `PartialEq`.
    pub waiting: Vec<(String, Scope, TokenStream)>,
}

impl Implemented {
    pub fn has(&self, key: &str) -> bool {
        self.keys.contains(key)
    }

    pub fn claim(&mut self, key: String) -> bool {
        self.keys.insert(key.replace("c_char", "i8"))
    }
}

/// The call of a function, which panics if C++ throws.
pub fn invoke(bound: &Bound, call: &Call, args: &[TokenStream]) -> TokenStream {
    let path = &bound.path;
    if call.is_fallible {
        quote!(::pontoon::glue::no_fail(#path(#(#args),*)))
    } else {
        quote!(#path(#(#args),*))
    }
}

impl Lowering<'_> {
    pub(super) fn write_traits(&mut self, function: &Function, bound: &Bound) {
        self.write_printer(function);
        let Some(call) = bound.call.as_ref().filter(|call| call.is_safe && call.outs.is_empty()) else {
            return;
        };
        let owner = function.head.scope.record;
        let mut sides: Vec<Vec<Operand>> = Vec::new();
        if let (Some(object), Some(owner)) = (&call.object, owner) {
            let ty =
                Type::from(TypeKind::Record(owner, Vec::new())).with_const(!object.is_exclusive).reference();
            sides.push(self.operands_of(&ty, &Default::default(), true));
        }
        for arg in &call.args[..call.required] {
            sides.push(self.operands(arg));
        }
        let items = match (function.origin, owner, &sides[..]) {
            // A copy that the preset has given another name is not what `clone` means for the class.
            (Origin::CopyConstructor { .. }, ..)
                if Pattern::lookup(&self.preset.rename, &function.subject()).is_some() =>
            {
                return;
            }
            (Origin::CopyConstructor { .. }, Some(owner), _) => {
                self.clone_impl(owner, invoke(bound, call, &[quote!(self)]))
            }
            (Origin::Iterator, Some(owner), _) => self.iterator_impl(owner, bound, call),
            (Origin::Conversion, _, [object]) => {
                object.iter().filter_map(|it| self.conversion(it, function, bound, call)).collect()
            }
            (_, Some(owner), []) if function.is_constructor() => {
                self.default_impl(owner, invoke(bound, call, &[]))
            }
            (Origin::Declared, Some(owner), [sources]) if function.is_constructor() => sources
                .iter()
                .filter_map(|source| self.construction(owner, source, function, bound, call))
                .collect(),
            (_, _, [only]) => only.iter().filter_map(|it| self.unary(it, function, bound, call)).collect(),
            (_, _, [left, right]) => {
                let pairs = left.iter().flat_map(|left| right.iter().map(move |right| (left, right)));
                pairs.filter_map(|(left, right)| self.binary(left, right, function, bound, call)).collect()
            }
            _ => TokenStream::new(),
        };
        if !items.is_empty() {
            self.add_item(&function.head.scope, items);
        }
    }

    pub(super) fn write_late_traits(&mut self) {
        for (equality, scope, item) in std::mem::take(&mut self.traits.waiting) {
            if !self.traits.claim(equality) {
                self.add_item(&scope, item);
            }
        }
    }

    fn clone_impl(&mut self, owner: RecordId, body: TokenStream) -> TokenStream {
        let (path, class) = (self.record_path(owner).unwrap_or_default(), self.class(owner));
        match class.holding {
            _ if class.is_borrowing || !self.traits.claim(format!("Clone {owner:?}")) => TokenStream::new(),
            Holding::Opaque => {
                quote! {
                    impl ::pontoon::glue::Duplicate for #path {
                        fn duplicate(&self) -> ::pontoon::Owned<Self> { #body }
                    }
                }
            }
            _ => quote!(impl ::core::clone::Clone for #path { #[inline] fn clone(&self) -> Self { #body } }),
        }
    }

    fn default_impl(&mut self, owner: RecordId, body: TokenStream) -> TokenStream {
        let (path, class) = (self.record_path(owner).unwrap_or_default(), self.class(owner));
        match class.holding {
            _ if class.is_borrowing || !self.traits.claim(format!("Default {owner:?}")) => TokenStream::new(),
            Holding::Opaque => {
                quote!(impl ::pontoon::glue::Create for #path { fn create() -> ::pontoon::Owned<Self> { #body } })
            }
            _ => quote!(impl ::core::default::Default for #path { #[inline] fn default() -> Self { #body } }),
        }
    }

    fn iterator_impl(&mut self, owner: RecordId, bound: &Bound, call: &Call) -> TokenStream {
        let (path, iterator, body) = (
            self.record_path(owner).unwrap_or_default(),
            &call.result.rust,
            invoke(bound, call, &[quote!(self)]),
        );
        let mutable = call.object.as_ref().filter(|it| it.is_exclusive).map(|_| quote!(mut));
        if !self.traits.claim(format!("IntoIterator {owner:?} {}", mutable.is_some())) {
            return TokenStream::new();
        }
        let item = quote!(<#iterator as ::core::iter::Iterator>::Item);
        let for_owned = (mutable.is_none() && self.holding(owner) == Holding::Opaque).then(|| {
            quote! {
                impl ::pontoon::glue::Iterate for #path {
                    type Item<'a> = #item;
                    fn iterate<'a>(&'a self) -> #iterator { #body }
                }
            }
        });
        quote! {
            impl<'a> ::core::iter::IntoIterator for &'a #mutable #path {
                type Item = #item;
                type IntoIter = #iterator;
                fn into_iter(self) -> #iterator { #body }
            }
            #for_owned
        }
    }

    fn conversion_impl(
        &mut self,
        source: &TokenStream,
        target: &TokenStream,
        body: &TokenStream,
    ) -> Option<TokenStream> {
        let (from, to) = (show(source), show(target));
        (from != to && self.traits.claim(format!("From {from} {to}"))).then(|| {
            quote! {
                impl<'a> ::core::convert::From<#source> for #target {
                    #[inline]
                    fn from(__value: #source) -> Self { #body }
                }
            }
        })
    }

    fn conversion(
        &mut self,
        object: &Operand,
        function: &Function,
        bound: &Bound,
        call: &Call,
    ) -> Option<TokenStream> {
        let is_opaque = self.is_opaque(&function.result) && self.kin(&function.result).is_none();
        // The standard library has its own `From` for these two.
        let is_wrapper =
            self.kin(&function.result).is_some_and(|kin| !matches!(kin, Kin::String | Kin::Vector));
        if object.is_mutable || borrows(&call.result.rust) || is_opaque || is_wrapper {
            return None;
        }
        let target = self.without_aliases(|cx| cx.received(&function.result, &Default::default(), true));
        self.conversion_impl(
            &object.ty,
            &target.ok()?.rust,
            &invoke(bound, call, &[object.pass(quote!(__value))]),
        )
    }

    /// Any constructor of one argument is a `From`. A converting one also serves where the class is a parameter.
    fn construction(
        &mut self,
        owner: RecordId,
        source: &Operand,
        function: &Function,
        bound: &Bound,
        call: &Call,
    ) -> Option<TokenStream> {
        let (path, class) = (self.record_path(owner).ok()?, self.class(owner));
        let is_kin = source.class.is_some_and(|id| id == owner || self.api.ancestors(id).contains(&owner));
        if class.is_borrowing || is_kin || source.is_mutable {
            return None;
        }
        let (ty, body) = (&source.ty, invoke(bound, call, &[source.pass(quote!(__value))]));
        let has_blanket = source.is_reference
            || function.params[0].ty.referent().prim().is_some_and(|it| it != Prim::LongDouble);
        let mut items = match class.holding {
            Holding::Opaque if has_blanket => {
                self.traits.claim(format!("From {} {owner:?}", show(ty))).then(|| {
                    quote! {
                        impl<'a> ::pontoon::glue::Convert<#ty> for #path {
                            fn convert(__value: #ty) -> ::pontoon::Owned<Self> { #body }
                        }
                    }
                })?
            }
            Holding::Opaque if source.is_local => {
                self.conversion_impl(ty, &quote!(::pontoon::Owned<#path>), &body)?
            }
            Holding::Opaque => return None,
            _ => self.conversion_impl(ty, &path, &body)?,
        };
        let is_converting = function.kind == FunctionKind::Constructor { is_converting: true };
        if is_converting && class.converts && class.holding != Holding::Plain {
            items.extend(quote! {
                impl<'a, 'b> ::pontoon::IntoRef<'b, #path> for #ty {
                    #[inline]
                    fn into_ref(self) -> ::pontoon::Held<'b, #path> {
                        let __value = self;
                        ::pontoon::Held::Made(#body)
                    }
                }
            });
        }
        Some(items)
    }
}
