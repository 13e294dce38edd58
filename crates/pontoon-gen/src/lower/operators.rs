//! Rust's operator traits for C++'s operators.

use super::Lowering;
use super::classes::Holding;
use super::functions::Bound;
use super::operands::Operand;
use super::signature::Call;
use super::tokens::{borrows, elided, show};
use super::traits::invoke;
use crate::ir::*;
use crate::preset::Kin;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

const BINARY: [(&str, &str, char); 10] = [
    ("+", "Add", '+'),
    ("-", "Sub", '-'),
    ("*", "Mul", '*'),
    ("/", "Div", '/'),
    ("%", "Rem", '%'),
    ("&", "BitAnd", '&'),
    ("|", "BitOr", '|'),
    ("^", "BitXor", '^'),
    ("<<", "Shl", '<'),
    (">>", "Shr", '>'),
];

impl Lowering<'_> {
    fn is_boxed(&self, operand: &Operand) -> bool {
        operand.is_reference
            && operand.class.is_some_and(|id| {
                self.holding(id) == Holding::Opaque && self.classes.get(&id).is_some_and(|it| it.is_ownable)
            })
    }

    /// A plain enum already has the bit operators, and every enum its comparisons.
    fn is_built_in(&self, function: &Function, symbol: &str) -> bool {
        let is_bitwise = ["|", "&", "^", "~", "|=", "&=", "^="].contains(&symbol);
        function.params.iter().all(|param| match param.ty.referent().kind {
            TypeKind::Enum(id) => {
                ["==", "<"].contains(&symbol) || is_bitwise && self.has_free_bit_operators(id)
            }
            _ => false,
        }) && function.receiver().is_none()
    }

    pub(super) fn unary(
        &mut self,
        operand: &Operand,
        function: &Function,
        bound: &Bound,
        call: &Call,
    ) -> Option<TokenStream> {
        let (name, tag) = match function.operator()? {
            "-" => ("Neg", 'n'),
            "!" | "~" if !self.is_built_in(function, "~") => ("Not", '!'),
            _ => return None,
        };
        let Operand { ty, bare, .. } = operand;
        if !operand.is_local
            || operand.is_mutable
            || borrows(&call.result.rust)
            || !self.traits.claim(format!("{name} {}", show(ty)))
        {
            return None;
        }
        let (r#trait, method, output) =
            (format_ident!("{name}"), format_ident!("{}", name.to_lowercase()), call.output());
        let body = invoke(bound, call, &[operand.pass(quote!(self))]);
        let for_owned = self.is_boxed(operand).then(|| {
            quote! {
                impl ::pontoon::glue::Operator<#tag, ()> for #bare {
                    type Output = #output;
                    fn apply(&self, _: ()) -> #output { #body }
                }
            }
        });
        Some(quote! {
            impl<'a> ::core::ops::#r#trait for #ty {
                type Output = #output;
                #[inline]
                fn #method(self) -> #output { #body }
            }
            #for_owned
        })
    }

    pub(super) fn binary(
        &mut self,
        left: &Operand,
        right: &Operand,
        function: &Function,
        bound: &Bound,
        call: &Call,
    ) -> Option<TokenStream> {
        let symbol = function.operator()?;
        if !left.is_local && !right.is_local || right.is_mutable || self.is_built_in(function, symbol) {
            return None;
        }
        if ["==", "<"].contains(&symbol) {
            return self.comparison(left, right, function, bound, call);
        }
        if symbol == "[]" {
            return self.index(left, right, function, bound, call);
        }
        let assigned = symbol.strip_suffix('=');
        let &(_, name, tag) = BINARY.iter().find(|it| it.0 == assigned.unwrap_or(symbol))?;
        let Operand { ty, bare, .. } = left;
        let right_bare = &right.bare;
        let as_owned =
            self.is_boxed(right).then(|| quote!(&'a ::pontoon::Owned<#right_bare>)).filter(|_| left.is_local);
        let mut items = TokenStream::new();
        for (other, value) in [(right.ty.clone(), right.pass(quote!(__right)))]
            .into_iter()
            .chain(as_owned.map(|ty| (ty, quote!(&**__right))))
        {
            let other = super::tokens::with_lifetime(&other, "b");
            if assigned.is_some() {
                let (r#trait, method) =
                    (format_ident!("{name}Assign"), format_ident!("{}_assign", name.to_lowercase()));
                let body = invoke(bound, call, &[quote!(self), value]);
                let is_new = left.is_reference
                    && self.traits.claim(format!("{trait} {} {}", show(bare), show(&other)));
                items.extend(is_new.then(|| {
                    quote! {
                        impl<'b> ::core::ops::#r#trait<#other> for #bare {
                            #[inline]
                            fn #method(&mut self, __right: #other) { let _ = #body; }
                        }
                    }
                }));
            } else if !left.is_mutable
                && !borrows(&call.result.rust)
                && self.traits.claim(format!("{name} {} {}", show(ty), show(&other)))
            {
                let (r#trait, method, output) =
                    (format_ident!("{name}"), format_ident!("{}", name.to_lowercase()), call.output());
                let body = invoke(bound, call, &[left.pass(quote!(self)), value]);
                items.extend(quote! {
                    impl<'a, 'b> ::core::ops::#r#trait<#other> for #ty {
                        type Output = #output;
                        #[inline]
                        fn #method(self, __right: #other) -> #output { #body }
                    }
                });
                items.extend((left.is_local && self.is_boxed(left)).then(|| {
                    quote! {
                        impl<'b> ::pontoon::glue::Operator<#tag, #other> for #bare {
                            type Output = #output;
                            fn apply(&self, __right: #other) -> #output { #body }
                        }
                    }
                }));
            }
        }
        Some(items)
    }

    fn comparison(
        &mut self,
        left: &Operand,
        right: &Operand,
        function: &Function,
        bound: &Bound,
        call: &Call,
    ) -> Option<TokenStream> {
        let is_shared = |it: &Operand| {
            !it.is_mutable
                && (it.is_reference
                    || !borrows(&it.ty) && it.class.is_none_or(|id| self.holding(id) == Holding::Plain))
        };
        let is_copied = function.params.iter().all(|it| {
            it.ty.is_reference()
                || self.is_plain(&it.ty)
                || self.kin(&it.ty).is_some_and(|kin| kin == Kin::StringView)
        });
        let is_plain_or_lent = |it: &Operand| it.is_reference || !show(&it.ty).contains('<');
        if function.result.prim() != Some(Prim::Bool)
            || !is_copied
            || ![left, right].into_iter().all(|it| is_shared(it) && is_plain_or_lent(it))
        {
            return None;
        }
        let (this, other) = (elided(&left.bare), elided(&right.bare));
        let equality = format!("PartialEq {} {}", show(&this), show(&other));
        let compare = |a, b| invoke(bound, call, &[left.pass_borrowed(a), right.pass_borrowed(b)]);
        let forward = compare(quote!(self), quote!(__other));
        if function.operator() == Some("==") {
            return self.traits.claim(equality).then(|| {
                quote! {
                    impl ::core::cmp::PartialEq<#other> for #this {
                        #[inline]
                        fn eq(&self, __other: &#other) -> bool { #forward }
                    }
                }
            });
        }
        if show(&this) == show(&other) && self.traits.claim(format!("PartialOrd {}", show(&this))) {
            let backward = compare(quote!(__other), quote!(self));
            let item = quote! {
                impl ::core::cmp::PartialOrd for #this {
                    fn partial_cmp(&self, __other: &Self) -> ::core::option::Option<::core::cmp::Ordering> {
                        match () {
                            () if self < __other => ::core::option::Option::Some(::core::cmp::Ordering::Less),
                            () if #backward => ::core::option::Option::Some(::core::cmp::Ordering::Greater),
                            () => (self == __other).then_some(::core::cmp::Ordering::Equal),
                        }
                    }
                    #[inline]
                    fn lt(&self, __other: &Self) -> bool { #forward }
                }
            };
            self.traits.waiting.push((equality, function.head.scope.clone(), item));
        }
        None
    }

    /// `IndexMut` needs an `Index` with the same output, so like `PartialOrd` it waits.
    fn index(
        &mut self,
        object: &Operand,
        index: &Operand,
        function: &Function,
        bound: &Bound,
        call: &Call,
    ) -> Option<TokenStream> {
        let referent = function.result.referent();
        // The trait's result cannot borrow from its index.
        let lends_index = call.args[0].declared.as_ref().is_some_and(borrows);
        let is_lent = matches!(function.result.kind, TypeKind::Reference(_))
            && self.kin(referent).is_none()
            && borrows(&call.result.rust);
        if !is_lent || lends_index {
            return None;
        }
        let output = self.without_aliases(|cx| cx.pointee(referent));
        let (output, this, key) = (output.ok()?, &object.bare, super::tokens::with_lifetime(&index.ty, "b"));
        let body = invoke(bound, call, &[quote!(self), index.pass(quote!(__index))]);
        let (pair, with_output) = (
            format!("{} {}", show(this), show(&key)),
            format!("Index {} {} {}", show(this), show(&key), show(&output)),
        );
        if !object.is_mutable {
            let is_new = self.traits.claim(format!("Index {pair}")) && self.traits.claim(with_output);
            return is_new.then(|| {
                quote! {
                    impl<'b> ::core::ops::Index<#key> for #this {
                        type Output = #output;
                        #[inline]
                        fn index(&self, __index: #key) -> &#output { #body }
                    }
                }
            });
        }
        if !referent.is_const && self.traits.claim(format!("IndexMut {pair}")) {
            let item = quote! {
                impl<'b> ::core::ops::IndexMut<#key> for #this {
                    #[inline]
                    fn index_mut(&mut self, __index: #key) -> &mut #output { #body }
                }
            };
            self.traits.waiting.push((with_output, function.head.scope.clone(), item));
        }
        None
    }
}
