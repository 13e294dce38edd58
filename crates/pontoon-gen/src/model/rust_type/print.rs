//! A Rust type as tokens.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, quote};

use super::{Borrow, Declared, FnSignature, Library, Lifetime, RustType, TraitBound};

impl ToTokens for Lifetime {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Self::A => quote!('a),
            Self::B => quote!('b),
            Self::K => quote!('k),
            Self::F => quote!('f),
            Self::Static => quote!('static),
            Self::S => quote!('s),
            Self::Elided | Self::Open => quote!('_),
        });
    }
}

/// The `mut` of a reference.
impl ToTokens for Borrow {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend((*self == Self::Exclusive).then(|| quote!(mut)));
    }
}

impl ToTokens for FnSignature {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let (params, result) = (&self.params, self.result.iter());
        tokens.extend(quote!((#(#params),*) #(-> #result)*));
    }
}

impl ToTokens for TraitBound {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Self::Trait(name, lifetime, args) => applied(*name, *lifetime, args),
            Self::Call(name, signature) => quote!(#name #signature),
            Self::Outlives(lifetime) => quote!(#lifetime),
            Self::MaybeUnsized => quote!(?::core::marker::Sized),
        });
    }
}

fn applied(name: Library, lifetime: Option<Lifetime>, args: &[RustType]) -> TokenStream {
    let (is_bare, lifetime) = (args.is_empty() && lifetime.is_none(), lifetime.into_iter());
    if is_bare { quote!(#name) } else { quote!(#name<#(#lifetime,)* #(#args),*>) }
}

impl ToTokens for RustType {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Self::Primitive(name) | Self::Parameter(name) => {
                Ident::new(name, Span::call_site()).into_token_stream()
            }
            Self::Declared(Declared { path, lifetime: Some(lifetime), .. }) => quote!(#path<#lifetime>),
            Self::Declared(declared) | Self::Alias(declared, _) => declared.path.clone(),
            Self::Library(name, lifetime, args) => applied(*name, *lifetime, args),
            Self::Reference(lifetime, borrow, target) => {
                let lifetime = Some(lifetime).filter(|it| **it != Lifetime::Elided);
                match &**target {
                    Self::Impl(bounds) | Self::Dyn(bounds) if bounds.len() > 1 => {
                        quote!(&#lifetime #borrow (#target))
                    }
                    _ => quote!(&#lifetime #borrow #target),
                }
            }
            Self::Pointer(Borrow::Shared, target) => quote!(*const #target),
            Self::Pointer(Borrow::Exclusive, target) => quote!(*mut #target),
            Self::Slice(element) => quote!([#element]),
            Self::Array(element, len) => {
                let len = Literal::u64_unsuffixed(*len);
                quote!([#element; #len])
            }
            Self::Length(len) => Literal::u64_unsuffixed(*len).into_token_stream(),
            Self::AnyArray(element) => quote!([#element; __N]),
            Self::Tuple(parts) => quote!((#(#parts,)*)),
            Self::Function { signature: FnSignature { params, result }, is_variadic, is_safe } => {
                let (dots, result) = (is_variadic.then(|| quote!(...)), result.iter());
                let unsafety = (!is_safe).then(|| quote!(unsafe));
                quote!(#unsafety extern "C" fn(#(#params,)* #dots) #(-> #result)*)
            }
            Self::Impl(bounds) => quote!(impl #(#bounds)+*),
            Self::Dyn(bounds) => quote!(dyn #(#bounds)+*),
        });
    }
}
