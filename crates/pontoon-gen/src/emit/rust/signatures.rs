//! What follows a function's name.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use crate::model::keywords::ident;
use crate::model::rust_type::{Borrow, Lifetime, RustType};
use crate::plan::{Adapter, Arg, CSignature, Call};

pub fn signature(call: &Call) -> TokenStream {
    let receiver = object_borrow(call).map(|borrow| quote!(#borrow self));
    let declared =
        call.required_args().iter().filter_map(|Arg { name, declared, .. }| Some((name, declared.as_ref()?)));
    let params = receiver.into_iter().chain(declared.clone().map(|(name, ty)| quote!(#name: #ty)));
    let implemented = call.adapters.iter().find_map(|adapter| match adapter {
        Adapter::Implementation { r#trait, .. } => Some(quote!(Implementation: #r#trait)),
        _ => None,
    });
    let (output, returns) = (call.output(), returns(call));
    let generics =
        generics(call.lends_object(), declared.map(|(_, ty)| ty).chain([&output]), implemented.as_ref());
    quote!(#generics (#(#params),*) #returns)
}

/// How a method borrows its object, such as `&'a mut`.
pub fn object_borrow(call: &Call) -> Option<TokenStream> {
    let object = call.object.as_ref()?;
    let (lifetime, borrow) = (object.lends.then_some(Lifetime::A), Borrow::exclusive_if(object.is_exclusive));
    Some(quote!(&#lifetime #borrow))
}

/// `-> T`, `-> Result<T>` or nothing.
pub fn returns(call: &Call) -> TokenStream {
    let output = call.output();
    match (call.is_fallible, call.chains) {
        (_, true) => quote!(-> &mut Self),
        (true, _) => quote!(-> ::pontoon::Result<#output>),
        _ if output == RustType::UNIT => TokenStream::new(),
        _ => quote!(-> #output),
    }
}

/// `<'a, 'b, T>`, with only the lifetimes of the `types`, and of an object that `lends`.
pub fn generics<'t>(
    lends: bool,
    types: impl Iterator<Item = &'t RustType> + Clone,
    params: Option<&TokenStream>,
) -> Option<TokenStream> {
    let is_used = |lifetime: &Lifetime| {
        lends && *lifetime == Lifetime::A || types.clone().any(|ty| ty.mentions(*lifetime))
    };
    let lifetimes = [Lifetime::A, Lifetime::B].into_iter().filter(is_used).map(|lifetime| quote!(#lifetime));
    let all: Vec<TokenStream> = lifetimes.chain(params.cloned()).collect();
    (!all.is_empty()).then(|| quote!(<#(#all),*>))
}

impl ToTokens for CSignature {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let (names, types): (Vec<_>, Vec<_>) = self.params.iter().map(|(name, ty)| (ident(name), ty)).unzip();
        let (dots, result) = (self.is_variadic.then(|| quote!(...)), self.result.iter());
        tokens.extend(quote!((#(#names: #types,)* #dots) #(-> #result)*));
    }
}
