//! What follows a function's name.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};

use super::parameters;
use crate::model::keywords::ident;
use crate::model::rust_type::{Borrow, Lifetime, RustType};
use crate::plan::{Adapter, Arg, CSignature, Call, Parameter};

/// The arguments by which a function chooses among overloads.
pub struct Choice<'c> {
    pub positions: &'c [usize],
    /// What they take together.
    pub parameter: Parameter,
}

/// The object and the required arguments, with the type parameters and the `where` bound that they need.
#[derive(Default)]
pub struct Params {
    pub list: Vec<TokenStream>,
    pub generics: Vec<TokenStream>,
    pub bound: Option<TokenStream>,
}

/// What the arguments are converted from lasts for `lifetime`.
pub fn params(call: &Call, lifetime: Lifetime, choice: Option<&Choice>) -> Params {
    let mut params = Params::default();
    params.list.extend(object_borrow(call).map(|borrow| quote!(#borrow self)));
    for (at, Arg { name, declared, fit, .. }) in call.required_args().iter().enumerate() {
        let Some(declared) = declared else { continue };
        let (marker, choice) = (parameters::marker(at), choice.filter(|it| it.positions.contains(&at)));
        let ty = match (choice, fit) {
            (Some(Choice { positions: [_], parameter }), _) | (None, Some(parameter)) => {
                params.generics.push(quote!(#marker));
                parameters::fitting(parameter, lifetime, &marker)
            }
            (Some(_), _) => {
                let own = type_at(at);
                params.generics.push(own.clone());
                own
            }
            (None, None) => quote!(#declared),
        };
        params.list.push(quote!(#name: #ty));
    }
    if let Some(Choice { positions, parameter }) = choice.filter(|it| it.positions.len() > 1) {
        let (types, marker) = (positions.iter().map(|&at| type_at(at)), parameters::marker(positions[0]));
        let kind = parameters::kind(parameter, lifetime);
        params.bound = Some(quote!((#(#types),*): ::pontoon::Fits<#kind, #marker>,));
        params.generics.push(quote!(#marker));
    }
    params
}

fn type_at(at: usize) -> TokenStream {
    format_ident!("__Type{at}").into_token_stream()
}

/// The lifetimes that a function declares.
pub fn own_lifetimes(call: &Call, choice: Option<&Choice>) -> Vec<Lifetime> {
    let is_own = |lifetime: &Lifetime| {
        call.mentions(*lifetime, false) && !(call.views.is_in_view && *lifetime == Lifetime::S)
    };
    let mut kinds =
        call.required_args().iter().flat_map(|arg| &arg.fit).chain(choice.map(|it| &it.parameter));
    let converted = kinds.any(parameters::borrows).then_some(Lifetime::F);
    [Lifetime::A, Lifetime::B, Lifetime::S].into_iter().filter(is_own).chain(converted).collect()
}

/// The signature with each parameter's own type, as the report shows it.
pub fn signature(call: &Call) -> TokenStream {
    let args = call.args.iter().map(|arg| Arg { fit: None, ..arg.clone() }).collect();
    taking(&Call { args, ..call.clone() }, None)
}

/// The signature with all that the parameters take.
pub fn taking(call: &Call, choice: Option<&Choice>) -> TokenStream {
    let Params { list, generics: mut types, bound } = params(call, Lifetime::F, choice);
    types.extend(call.adapters.iter().find_map(|adapter| match adapter {
        Adapter::Implementation { r#trait, .. } => Some(quote!(Implementation: #r#trait)),
        _ => None,
    }));
    let types = (!types.is_empty()).then(|| quote!(#(#types),*));
    let lifetimes = own_lifetimes(call, choice);
    // An overload that is called from here may take the chosen argument and another for one `'b`.
    let joins = choice.is_some() && lifetimes.ends_with(&[Lifetime::B, Lifetime::F]);
    let bound = if joins { Some(quote!(#bound 'f: 'b)) } else { bound };
    let (generics, returns) = (generics(lifetimes, types.as_ref()), returns(call));
    let outlived = &call.views.outlived;
    let bound = bound.or_else(|| (!outlived.is_empty()).then(|| quote!('s: #(#outlived)+*))).into_iter();
    quote!(#generics (#(#list),*) #returns #(where #bound)*)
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
