//! `PartialEq` and `PartialOrd`. Each comparison that C++ declares is called, and the others are derived.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};

use super::{Candidate, Header, Offered, Omission, Target, offer_each, pairs};
use crate::lower::Lowering;
use crate::lower::operands::Operand;
use crate::lower::operators::require_local;
use crate::model::ir::*;

/// Each operator and its method. A comparison's header has the method's name, since a trait has several.
const METHODS: [(&str, &str); 6] = [
    ("==", "PartialEq::eq"),
    ("!=", "PartialEq::ne"),
    ("<", "PartialOrd::lt"),
    ("<=", "PartialOrd::le"),
    (">", "PartialOrd::gt"),
    (">=", "PartialOrd::ge"),
];

pub const EQ: &str = METHODS[0].1;
pub const NE: &str = METHODS[1].1;
pub const LT: &str = METHODS[2].1;
pub const LE: &str = METHODS[3].1;
pub const GT: &str = METHODS[4].1;
pub const GE: &str = METHODS[5].1;

pub fn is_method(name: &str) -> bool {
    METHODS.iter().any(|(_, method)| *method == name)
}

impl Lowering<'_> {
    pub(in crate::lower) fn offer_comparison(
        &mut self,
        symbol: &str,
        left: &[Operand],
        right: &[Operand],
        target: &Target,
    ) -> Offered {
        let Some(&(_, name)) = METHODS.iter().find(|(operator, _)| *operator == symbol) else {
            return Ok(());
        };
        offer_each(name, pairs(left, right), |both| self.offer_method(name, both, target))
    }

    fn offer_method(&mut self, name: &'static str, [left, right]: [&Operand; 2], target: &Target) -> Offered {
        let omit = |because| Err(Omission { name, because });
        let (Some(this), Some(other)) = (left.pass_shared(quote!(self)), right.pass_shared(quote!(__other)))
        else {
            return omit("it moves or may change an operand");
        };
        require_local(name, &[left, right])?;
        let is_same_type = left.bare.is_same(&right.bare);
        let is_equality = name == EQ || name == NE;
        if !is_equality && !is_same_type {
            return omit("its operands have different types");
        }
        if is_equality && is_same_type && left.class.is_none() {
            return omit("an enum's `==` must be the derived one for its constants to be patterns");
        }
        let result = target.invoke(&[this, other]);
        let body = match target.function.result.prim() {
            Some(Prim::Bool) => result,
            Some(prim) if prim.is_integer() => quote!(#result != 0),
            _ => return omit("its result is no `bool`"),
        };
        let candidate = target.candidate(left.rank + right.rank, body);
        self.traits.offer(Header::with(name, &right.bare, &left.bare), candidate);
        Ok(())
    }
}

/// The impl that `==` or `<` leads. The other comparisons are methods of those, and add no item.
pub fn assemble(header: &Header, best: &BTreeMap<Header, Candidate>) -> Result<TokenStream, Omission> {
    let body = |name| best.get(&header.named(name)).map(|candidate| candidate.code.clone());
    let omit = |because| Err(Omission { name: header.name, because });
    let (this, other) = (&header.this, header.argument.to_token_stream());
    let methods = |bodies: &[(&str, Option<TokenStream>)]| -> TokenStream {
        bodies.iter().filter_map(|(name, body)| Some(method(name, &other, body.as_ref()?))).collect()
    };
    match header.name {
        _ if body(EQ).is_none() => omit("these operands have no `PartialEq::eq`"),
        EQ => {
            let methods = methods(&[(EQ, body(EQ)), (NE, body(NE))]);
            Ok(quote!(impl ::core::cmp::PartialEq<#other> for #this { #methods }))
        }
        LT => {
            let greater = body(GT).or(Some(quote!(__other < self)));
            let methods = methods(&[(LT, body(LT)), (LE, body(LE)), (GT, greater), (GE, body(GE))]);
            Ok(quote! {
                impl ::core::cmp::PartialOrd for #this {
                    fn partial_cmp(&self, __other: &Self) -> ::core::option::Option<::core::cmp::Ordering> {
                        use ::core::{cmp::Ordering, option::Option::Some};
                        match () {
                            () if self < __other => Some(Ordering::Less),
                            () if self > __other => Some(Ordering::Greater),
                            () => (self == __other).then_some(Ordering::Equal),
                        }
                    }
                    #methods
                }
            })
        }
        LE | GT | GE if body(LT).is_none() => omit("these operands have no `PartialOrd::lt`"),
        _ => Ok(TokenStream::new()),
    }
}

/// The method of the header `name`.
pub fn method(name: &str, other: &TokenStream, body: &TokenStream) -> TokenStream {
    let method = format_ident!("{}", name.rsplit(':').next().unwrap_or(name));
    quote!(#[inline] fn #method(&self, __other: &#other) -> bool { #body })
}
