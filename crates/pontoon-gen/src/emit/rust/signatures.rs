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
    let params = receiver.into_iter().chain(declared.map(|(name, ty)| quote!(#name: #ty)));
    let implemented = call.adapters.iter().find_map(|adapter| match adapter {
        Adapter::Implementation { r#trait, .. } => Some(quote!(Implementation: #r#trait)),
        _ => None,
    });
    let is_own = |lifetime: &Lifetime| {
        call.mentions(*lifetime, false) && !(call.views.is_in_view && *lifetime == Lifetime::S)
    };
    let lifetimes = [Lifetime::A, Lifetime::B, Lifetime::S].into_iter().filter(is_own);
    let (generics, returns) = (generics(lifetimes, implemented.as_ref()), returns(call));
    let outlived = &call.views.outlived;
    let bound = (!outlived.is_empty()).then(|| quote!(where 's: #(#outlived)+*));
    quote!(#generics (#(#params),*) #returns #bound)
}

/// How a method borrows its object, such as `&'a mut`.
pub fn object_borrow(call: &Call) -> Option<TokenStream> {
    let object = call.object.as_ref()?;
    let lifetime = Some(object.lifetime).filter(|it| *it != Lifetime::Elided);
    let borrow = Borrow::exclusive_if(object.is_exclusive);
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

/// `<'a, 'b, T>`, or nothing.
pub fn generics(
    lifetimes: impl IntoIterator<Item = Lifetime>,
    params: Option<&TokenStream>,
) -> Option<TokenStream> {
    let all = Vec::from_iter(lifetimes.into_iter().map(|lifetime| quote!(#lifetime)).chain(params.cloned()));
    (!all.is_empty()).then(|| quote!(<#(#all),*>))
}

impl ToTokens for CSignature {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let (names, types): (Vec<_>, Vec<_>) = self.params.iter().map(|(name, ty)| (ident(name), ty)).unzip();
        let (dots, result) = (self.is_variadic.then(|| quote!(...)), self.result.iter());
        tokens.extend(quote!((#(#names: #types,)* #dots) #(-> #result)*));
    }
}
