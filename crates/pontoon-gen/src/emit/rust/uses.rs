//! The generic function of a template that a crate calls, and the trait that has an impl for each instantiation.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

use super::traits::forwarded;
use super::{docs, unsafety};
use crate::config::uses::NOT_INSTANTIATED;
use crate::model::keywords::ident;
use crate::plan::{ClassName, Decoy, Deduced, UsedCase, UsedGeneric, UsedOutput, UsedParam};

impl ToTokens for Deduced {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Self::One(ty) => quote!(#ty),
            Self::Pack(parts) => quote!((#(#parts,)*)),
        });
    }
}

fn safety(generic: &UsedGeneric) -> Option<TokenStream> {
    unsafety(generic.cases.iter().all(|case| case.invocation.callee.call.is_safe()))
}

/// The signature of the trait's method.
fn method(generic: &UsedGeneric, arguments: TokenStream) -> TokenStream {
    let (unsafety, object) =
        (safety(generic), generic.object.iter().map(|(borrow, class)| quote!(__object: &'a #borrow #class)));
    let fixed = generic.params.iter().filter_map(|(name, ty)| ty.fixed().map(|ty| quote!(#name: #ty)));
    quote!(#unsafety fn __call(#(#object,)* #(#fixed,)* __arguments: #arguments) -> ::pontoon::Result<Self::Output>)
}

fn case(generic: &UsedGeneric, UsedCase { types, arguments, invocation }: &UsedCase) -> TokenStream {
    let (mut values, mut patterns, mut deduced) = (Vec::new(), Vec::new(), arguments.iter());
    for (name, ty) in &generic.params {
        let Some(argument) = ty.fixed().is_none().then(|| deduced.next()).flatten() else {
            values.push(quote!(#name));
            continue;
        };
        let parts =
            Vec::from_iter((0..argument.parts().len()).map(|at| format_ident!("__{}", values.len() + at)));
        patterns.push(if let Deduced::Pack(_) = argument {
            quote!((#(#parts,)*))
        } else {
            quote!(#(#parts)*)
        });
        values.extend(parts.iter().map(Ident::to_token_stream));
    }
    let (path, call, args) =
        (&invocation.callee.path, &invocation.callee.call, forwarded(invocation, &values));
    let object = generic.object.as_ref().map(|_| quote!(__object,));
    let result = quote!(unsafe { #path(#object #(#args),*) });
    let result = if call.is_fallible { result } else { quote!(::core::result::Result::Ok(#result)) };
    let (name, arguments, output) = (ident(&generic.r#trait), quote!((#(#arguments,)*)), call.output());
    let method = method(generic, arguments.clone());
    quote! {
        impl<'a, 's: 'a> #name<'a, 's, #arguments> for (#(#types,)*) {
            type Output = #output;
            #[inline] #[track_caller]
            #method { let (#(#patterns,)*) = __arguments; #result }
        }
    }
}

pub fn definition(generic: &UsedGeneric) -> TokenStream {
    let (name, method) = (ident(&generic.r#trait), method(generic, quote!(Arguments)));
    let key = generic.key.replace('{', "{{").replace('}', "}}");
    let message = format!("`{key}{NOT_INSTANTIATED}the types `{{Self}}` and the arguments `{{Arguments}}`");
    let doc = docs::sentence(&format!("The types that `{}` is instantiated for.", generic.key));
    let cases = generic.cases.iter().map(|it| case(generic, it));
    quote! {
        #doc
        #[diagnostic::on_unimplemented(
            message = #message,
            label = "a new use of a template",
            note = "to add it, run `pontoon bind` again with `--used-by`, or with the preset that has `used-by`"
        )]
        pub trait #name<'a, 's: 'a, Arguments> {
            /// What the function gives for these types.
            type Output;
            #[doc(hidden)]
            #method;
        }
        #(#cases)*
    }
}

pub fn function(generic: &UsedGeneric) -> TokenStream {
    let (doc, name, unsafety) = (&generic.doc, ident(&generic.path.name), safety(generic));
    let types = Vec::from_iter((0..generic.types).map(|at| format_ident!("__T{at}")));
    let type_of = |at: &usize| format_ident!("__A{at}");
    let (mut params, mut deduced, mut fixed, mut values) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (name, param) in &generic.params {
        match param {
            UsedParam::Fixed(ty) => {
                params.push(quote!(#name: #ty));
                fixed.push(name);
            }
            UsedParam::Deduced(at) => {
                let ty = type_of(at);
                params.push(quote!(#name: #ty));
                deduced.push(ty);
                values.push(quote!(::pontoon::Deduce::deduce(#name)));
            }
        }
    }
    let distinct = deduced.iter().enumerate().filter(|(at, ty)| !deduced[..*at].contains(ty));
    let (distinct, r#trait) = (Vec::from_iter(distinct.map(|(_, ty)| ty)), ident(&generic.r#trait));
    let this = types
        .iter()
        .fold(quote!((#(#types,)*)), |this, ty| quote!(<#ty as ::pontoon::glue::Spelled>::Then<#this>));
    let this = distinct.iter().fold(this, |this, ty| quote!(#ty::Then<#this>));
    let arguments = quote!('a, 's, (#(#deduced::As,)*));
    let known = match &generic.output {
        UsedOutput::Fixed(ty) => Some(quote!(#ty)),
        UsedOutput::Like(at) => Some(type_of(at).into_token_stream()),
        UsedOutput::Element(at) => Some(type_of(at)).map(|ty| quote!(#ty::Element)),
        UsedOutput::OfInstantiation => None,
    };
    let (output, known) =
        (known.clone().unwrap_or(quote!(<#this as #r#trait<#arguments>>::Output)), known.into_iter());
    let receiver = generic.object.as_ref().map(|(borrow, _)| quote!(&'a #borrow self,));
    let (object, source) =
        (receiver.as_ref().map(|_| quote!(self,)), (!generic.is_in_view).then(|| quote!('s,)));
    quote! {
        #doc
        #[inline] #[track_caller]
        pub #unsafety fn #name<'a, #source #(#types,)* #(#distinct: ::pontoon::Deduce),*>(#receiver #(#params),*)
            -> ::pontoon::Result<#output>
        where
            's: 'a,
            #this: #r#trait<#arguments #(, Output = #known)*>,
        {
            unsafe { <#this as #r#trait<#arguments>>::__call(#object #(#fixed,)* (#(#values,)*)) }
        }
    }
}

pub fn decoy(class: &ClassName, decoy: &Decoy) -> TokenStream {
    let (Decoy::Operator { name, .. } | Decoy::Assignment { name }) = decoy;
    let s = class.has_lifetime.then(|| quote!('s,));
    let (r#trait, method) = (format_ident!("{name}"), format_ident!("{}", name.to_lowercase()));
    let implementation = |never: TokenStream| match decoy {
        Decoy::Operator { tag, is_by_value, .. } => {
            let (this, for_owned) = if *is_by_value {
                (quote!(#class), None)
            } else {
                (
                    quote!(&'a #class),
                    Some(quote! {
                        impl<#s 'a> ::pontoon::glue::Operator<'a, #tag, #never> for #class {
                            type Output = ();
                            fn apply(&'a self, _: #never) {}
                        }
                    }),
                )
            };
            quote! {
                #[doc(hidden)]
                impl<#s 'a> ::core::ops::#r#trait<#never> for #this { type Output = (); fn #method(self, _: #never) {} }
                #for_owned
            }
        }
        Decoy::Assignment { .. } => {
            let (r#trait, method) = (format_ident!("{name}Assign"), format_ident!("{method}_assign"));
            quote!(#[doc(hidden)] impl<#s> ::core::ops::#r#trait<#never> for #class { fn #method(&mut self, _: #never) {} })
        }
    };
    [quote!(::core::convert::Infallible), quote!((::core::convert::Infallible,))]
        .map(implementation)
        .into_iter()
        .collect()
}
