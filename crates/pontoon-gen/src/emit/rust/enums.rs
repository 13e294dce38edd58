//! An enum's newtype, with its constants and operators.

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::traits::comparison;
use crate::model::ir::Prim;
use crate::model::keywords::ident;
use crate::model::rust_type::RustType;
use crate::plan::{BIT_OPERATORS, Comparison, Literal, Newtype};

pub fn definition(newtype: &Newtype) -> TokenStream {
    let Newtype { name: text, doc, enumerators, .. } = newtype;
    let (mut constants, mut arms, mut values) = (Vec::new(), Vec::new(), BTreeSet::new());
    for (label, doc, value) in enumerators {
        let name = ident(label);
        constants.push(quote!(#doc pub const #name: Self = Self(#value);));
        let pattern = match value {
            Literal::Integer(number, _) => values.insert(*number).then(|| quote!(#value)),
            _ => Some(quote!(__value if __value == Self::#name.0)),
        };
        arms.extend(pattern.map(|pattern| quote!(#pattern => __out.write_str(#label),)));
    }
    let (name, underlying, is_closed) =
        (ident(text), RustType::from(newtype.underlying), newtype.ty.is_closed);
    let visibility = if is_closed { quote!(pub(crate)) } else { quote!(pub) };
    let conversions = is_closed.then(|| checked_conversions(&name, newtype.underlying, &values));
    let any_bits = (newtype.underlying != Prim::Bool && !is_closed)
        .then(|| quote!(unsafe impl ::pontoon::AnyBits for #name {}));
    let default = (!is_closed || values.contains(&0)).then(|| quote!(Default,));
    let flags = bit_operators(&name, &newtype.bit_operators);
    let integers = newtype.integers.iter().map(|&it| RustType::from(it));
    let ordering = (!newtype.ordering.is_empty()).then(|| ordering(newtype));
    let derived_ordering = ordering.is_none().then(|| quote!(PartialOrd, Ord,));
    quote! {
        #doc
        #[repr(transparent)]
        #[derive(Clone, Copy, #default PartialEq, Eq, #derived_ordering Hash)]
        pub struct #name(#visibility #underlying);
        impl #name { #(#constants)* #conversions }
        unsafe impl ::pontoon::Plain for #name {}
        #any_bits
        ::pontoon::glue::integers!(#name: #(#integers),*);
        #flags
        #ordering
        impl ::core::fmt::Debug for #name {
            fn fmt(&self, __out: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                match self.0 {
                    #(#arms)*
                    __other => __out.debug_tuple(#text).field(&__other).finish(),
                }
            }
        }
    }
}

/// `PartialOrd` and `Ord` of an enum that has an ordering operator of its own, and so cannot derive them.
fn ordering(newtype: &Newtype) -> TokenStream {
    use Comparison::*;
    let this = &newtype.ty.rust;
    let methods =
        [(Lt, quote!(<)), (Le, quote!(<=)), (Gt, quote!(>)), (Ge, quote!(>=))].map(|(wanted, symbol)| {
            comparison(
                wanted,
                &RustType::Parameter("Self"),
                &newtype.ordering,
                Some(quote!(self.0 #symbol __other.0)),
            )
        });
    quote! {
        impl ::core::cmp::PartialOrd for #this {
            fn partial_cmp(&self, __other: &Self) -> ::core::option::Option<::core::cmp::Ordering> {
                ::core::option::Option::Some(::core::cmp::Ord::cmp(self, __other))
            }
            #(#methods)*
        }
        impl ::core::cmp::Ord for #this {
            fn cmp(&self, __other: &Self) -> ::core::cmp::Ordering {
                // Values that `<` does not tell apart are still unequal for the derived `==`.
                (__other < self).cmp(&(self < __other)).then(self.0.cmp(&__other.0))
            }
        }
    }
}

fn bit_operators(name: &Ident, wanted: &[&str]) -> TokenStream {
    if wanted == BIT_OPERATORS {
        return quote!(::pontoon::glue::flags!(#name););
    }
    let mut items = Vec::from_iter(wanted.contains(&"Not").then(|| {
        quote!(impl ::core::ops::Not for #name { type Output = Self; fn not(self) -> Self { Self(!self.0) } })
    }));
    for (operator, symbol) in [("BitOr", quote!(|)), ("BitAnd", quote!(&)), ("BitXor", quote!(^))] {
        let (r#trait, method) = (format_ident!("{operator}"), format_ident!("{}", operator.to_lowercase()));
        if wanted.iter().any(|name| r#trait == name) {
            items.push(quote! {
                impl ::core::ops::#r#trait for #name {
                    type Output = Self;
                    fn #method(self, __right: Self) -> Self { Self(self.0 #symbol __right.0) }
                }
            });
        }
        let (r#trait, method) = (format_ident!("{operator}Assign"), format_ident!("{method}_assign"));
        if wanted.iter().any(|name| r#trait == name) {
            items.push(quote! {
                impl ::core::ops::#r#trait for #name {
                    fn #method(&mut self, __right: Self) { self.0 = self.0 #symbol __right.0 }
                }
            });
        }
    }
    items.into_iter().collect()
}

fn checked_conversions(name: &Ident, underlying: Prim, named: &BTreeSet<i128>) -> TokenStream {
    let (raw, named) =
        (RustType::from(underlying), named.iter().map(|&value| Literal::Integer(value, underlying)));
    quote! {
        /// The enumerator with this value, if there is one.
        pub const fn from_raw(__value: #raw) -> ::core::option::Option<Self> {
            match __value {
                #(#named => ::core::option::Option::Some(#name(__value)),)*
                _ => ::core::option::Option::None,
            }
        }
        /// # Safety
        /// The library can bear this value.
        pub const unsafe fn from_raw_unchecked(__value: #raw) -> Self { #name(__value) }
        /// The value.
        pub const fn to_raw(self) -> #raw { self.0 }
    }
}
