//! The traits of `std::ops` for C++'s arithmetic, bit and assignment operators.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::Lowering;
use super::operands::{Operand, Passing};
use super::traits::{Header, Offered, Omission, Rank, Target, offer_each, pairs};
use crate::model::class::Holding;
use crate::model::ir::*;
use crate::model::rust_type::{Borrow, Library, Lifetime, RustType};

/// An operator, its two traits, and the character by which `pontoon::glue::Operator` knows it.
struct Binary {
    symbol: &'static str,
    name: &'static str,
    assigning: &'static str,
    tag: char,
}

const BINARY: [Binary; 10] = [
    Binary { symbol: "+", name: "Add", assigning: "AddAssign", tag: '+' },
    Binary { symbol: "-", name: "Sub", assigning: "SubAssign", tag: '-' },
    Binary { symbol: "*", name: "Mul", assigning: "MulAssign", tag: '*' },
    Binary { symbol: "/", name: "Div", assigning: "DivAssign", tag: '/' },
    Binary { symbol: "%", name: "Rem", assigning: "RemAssign", tag: '%' },
    Binary { symbol: "&", name: "BitAnd", assigning: "BitAndAssign", tag: '&' },
    Binary { symbol: "|", name: "BitOr", assigning: "BitOrAssign", tag: '|' },
    Binary { symbol: "^", name: "BitXor", assigning: "BitXorAssign", tag: '^' },
    Binary { symbol: "<<", name: "Shl", assigning: "ShlAssign", tag: '<' },
    Binary { symbol: ">>", name: "Shr", assigning: "ShrAssign", tag: '>' },
];

const CHANGES_OPERAND: &str = "it takes an operand by mutable reference";
const RESULT_BORROWS: &str = "its result borrows";

/// The orphan rule.
pub fn require_local(name: &'static str, operands: &[&Operand]) -> Offered {
    if operands.iter().any(|operand| operand.is_local) {
        return Ok(());
    }
    let because = if operands.iter().any(|operand| operand.passing == Passing::Moved) {
        "it takes an operand by value that is not `Copy`"
    } else {
        "this crate declares none of its operands"
    };
    Err(Omission { name, because })
}

impl Lowering<'_> {
    pub(super) fn offer_operator(&mut self, symbol: &str, target: &Target) -> Offered {
        let find = |symbol| BINARY.iter().find(|binary| binary.symbol == symbol);
        let (computing, assigning) = (find(symbol), symbol.strip_suffix('=').and_then(find));
        match (&self.sides(target)[..], symbol, computing, assigning) {
            ([only], "-", ..) => offer_each("Neg", only, |it| self.offer_unary("Neg", 'n', it, target)),
            ([only], "!" | "~", ..) => offer_each("Not", only, |it| self.offer_unary("Not", '!', it, target)),
            ([left, right], "[]", ..) => {
                offer_each("Index", pairs(left, right), |both| self.offer_index(both, target))
            }
            ([left, right], _, Some(binary), _) => {
                offer_each(binary.name, pairs(left, right), |both| self.offer_binary(binary, both, target))
            }
            ([left, right], _, _, Some(binary)) => offer_each(binary.assigning, pairs(left, right), |both| {
                self.offer_assignment(binary, both, target)
            }),
            ([left, right], ..) => self.offer_comparison(symbol, left, right, target),
            _ => Ok(()),
        }
    }

    fn offer_unary(&mut self, name: &'static str, tag: char, operand: &Operand, target: &Target) -> Offered {
        let omit = |because| Err(Omission { name, because });
        require_local(name, &[operand])?;
        if operand.passing == Passing::Changed {
            return omit(CHANGES_OPERAND);
        }
        if target.call.result.rust.borrows() {
            return omit(RESULT_BORROWS);
        }
        if target.function.operator() == Some("~") && self.has_logical_not(target.function) {
            return omit("Rust's `!` stands for the type's `operator!`");
        }
        let (r#trait, method) = (format_ident!("{name}"), format_ident!("{}", name.to_lowercase()));
        let (ty, output) = (&operand.ty, target.call.output());
        let body = target.invoke(&[operand.pass(quote!(self))]);
        let for_owned = self.forward_from_owned(operand, tag, &RustType::UNIT, &output, &body);
        let item = quote! {
            impl<'a> ::core::ops::#r#trait for #ty {
                type Output = #output;
                #[inline]
                fn #method(self) -> #output { #body }
            }
            #for_owned
        };
        self.traits.offer(Header::new(name, ty), target.candidate(operand.rank, item));
        Ok(())
    }

    /// Whether the operand of `complement` also has an `operator!`, bound or not.
    fn has_logical_not(&self, complement: &Function) -> bool {
        let operand_of = |function: &Function| match function.params.first() {
            Some(param) => Some(param.ty.referent().kind.clone()),
            None => function.head.scope.record.map(|id| TypeKind::Record(id, Vec::new())),
        };
        let operand = operand_of(complement);
        let mut nots = self.api.functions.iter().filter(|function| function.operator() == Some("!"));
        nots.any(|not| match (&operand, operand_of(not)) {
            (Some(TypeKind::Enum(own)), Some(TypeKind::Enum(other))) => *own == other,
            (Some(TypeKind::Record(own, _)), Some(TypeKind::Record(other, _))) => {
                *own == other || self.api.ancestors(*own).contains(&other)
            }
            _ => false,
        })
    }

    fn offer_binary(&mut self, binary: &Binary, [left, right]: [&Operand; 2], target: &Target) -> Offered {
        let name = binary.name;
        if left.passing == Passing::Changed || right.passing == Passing::Changed {
            return Err(Omission { name, because: CHANGES_OPERAND });
        }
        require_local(name, &[left, right])?;
        if target.call.result.rust.borrows() {
            return Err(Omission { name, because: RESULT_BORROWS });
        }
        let (r#trait, method) = (format_ident!("{name}"), format_ident!("{}", name.to_lowercase()));
        let (ty, output) = (&left.ty, target.call.output());
        for (right_type, value) in self.right_forms(left, right) {
            let other = right_type.with_lifetime(Lifetime::B);
            let body = target.invoke(&[left.pass(quote!(self)), value]);
            let for_owned = self.forward_from_owned(left, binary.tag, &other, &output, &body);
            let item = quote! {
                impl<'a, 'b> ::core::ops::#r#trait<#other> for #ty {
                    type Output = #output;
                    #[inline]
                    fn #method(self, __right: #other) -> #output { #body }
                }
                #for_owned
            };
            let candidate = target.candidate(left.rank + right.rank, item);
            self.traits.offer(Header::with(name, &right_type, ty), candidate);
        }
        Ok(())
    }

    fn offer_assignment(
        &mut self,
        binary: &Binary,
        [left, right]: [&Operand; 2],
        target: &Target,
    ) -> Offered {
        let name = binary.assigning;
        if !left.is_reference() {
            return Err(Omission { name, because: "it does not take its left operand by mutable reference" });
        }
        if right.passing == Passing::Changed {
            return Err(Omission { name, because: "it takes its right operand by mutable reference" });
        }
        require_local(name, &[left, right])?;
        let (r#trait, method) =
            (format_ident!("{name}"), format_ident!("{}_assign", binary.name.to_lowercase()));
        let this = left.bare.elided();
        let object = left.pass_shared(quote!(&*self)).unwrap_or(quote!(self));
        for (right_type, value) in self.right_forms(left, right) {
            let other = right_type.with_lifetime(Lifetime::B);
            let body = target.invoke(&[object.clone(), value]);
            let item = quote! {
                impl<'b> ::core::ops::#r#trait<#other> for #this {
                    #[inline]
                    fn #method(&mut self, __right: #other) { let _ = #body; }
                }
            };
            let candidate = target.candidate(assigned_rank(left, target.function) + right.rank, item);
            self.traits.offer(Header::with(name, &right_type, &left.bare), candidate);
        }
        Ok(())
    }

    /// The types that an impl takes on the right, and the argument that each gives as `__right`.
    fn right_forms(&mut self, left: &Operand, right: &Operand) -> Vec<(RustType, TokenStream)> {
        let mut forms = vec![(right.ty.clone(), right.pass(quote!(__right)))];
        // `Owned` is foreign, so only the left operand can satisfy the orphan rule.
        if left.is_local && self.is_held_in_owned(right) {
            let borrow = Borrow::exclusive_if(right.passing == Passing::Exclusive);
            forms.push((Library::Owned.of(right.bare.clone()).borrowed(borrow), quote!(&#borrow **__right)));
        }
        forms
    }

    /// The impl through which the runtime gives `&Owned<T>` an operator of `&T`.
    fn forward_from_owned(
        &mut self,
        left: &Operand,
        tag: char,
        right: &RustType,
        output: &RustType,
        body: &TokenStream,
    ) -> Option<TokenStream> {
        let class = &left.bare;
        (left.is_local && left.passing == Passing::Shared && self.is_held_in_owned(left)).then(|| {
            quote! {
                impl<'b> ::pontoon::glue::Operator<#tag, #right> for #class {
                    type Output = #output;
                    fn apply(&self, __right: #right) -> #output { #body }
                }
            }
        })
    }

    fn is_held_in_owned(&mut self, operand: &Operand) -> bool {
        let class = operand.class.filter(|_| operand.is_reference()).map(|id| self.class(id));
        class.is_some_and(|class| class.holding == Holding::Opaque && class.is_ownable)
    }
}

/// The rank of the left operand of an assignment, which unlike other operands is not const.
fn assigned_rank(left: &Operand, function: &Function) -> Rank {
    let (is_rvalue, is_const) = match (function.receiver(), &function.params[0].ty) {
        (Some(receiver), _) => {
            (matches!(receiver, Receiver::Rvalue | Receiver::ConstRvalue), receiver.is_const())
        }
        (None, ty) => (matches!(ty.kind, TypeKind::Rvalue(_)), ty.referent().is_const),
    };
    Rank { mismatched_references: Rank::of_reference(is_rvalue, is_const), ..left.rank }
}
