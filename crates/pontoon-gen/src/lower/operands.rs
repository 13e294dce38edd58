//! The concrete Rust types that stand for a parameter where `impl Trait` cannot.

use super::Lowering;
use super::classes::Holding;
use super::shape::{Latitude, Wire};
use super::signature::Arg;
use super::tokens::show;
use crate::ir::*;
use crate::preset::Kin;
use proc_macro2::TokenStream;
use quote::quote;

/// One side of an operator, or the source of a conversion.
#[derive(Clone)]
pub struct Operand {
    /// How the trait takes it: a plain value by value, an object by reference.
    pub ty: TokenStream,
    /// The same without a reference.
    pub bare: TokenStream,
    pub is_reference: bool,
    /// Whether the function wants a reference where the trait has a value.
    pub is_lent: bool,
    pub is_mutable: bool,
    /// Whether this crate declares it, as the orphan rule asks.
    pub is_local: bool,
    pub class: Option<RecordId>,
}

impl Operand {
    /// The argument for the function, given the trait's.
    pub fn pass(&self, value: TokenStream) -> TokenStream {
        if self.is_lent { quote!(&#value) } else { value }
    }

    /// The same, given a reference to `bare`.
    pub(super) fn pass_borrowed(&self, reference: TokenStream) -> TokenStream {
        if self.is_reference || self.is_lent { reference } else { quote!(*#reference) }
    }
}

impl Lowering<'_> {
    pub(super) fn without_aliases<T>(&mut self, spell: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.spells_aliases, false);
        let spelled = spell(self);
        self.spells_aliases = before;
        spelled
    }

    /// The concrete types that can stand for an argument.
    pub(super) fn operands(&mut self, arg: &Arg) -> Vec<Operand> {
        match &arg.declared {
            Some(declared)
                if arg.roles.slice.is_none() && !arg.roles.is_static && arg.roles.context.is_none() =>
            {
                self.operands_of(&arg.ty, &arg.roles, declared.to_string().starts_with('&'))
            }
            _ => Vec::new(),
        }
    }

    pub(super) fn operands_of(
        &mut self,
        ty: &Type,
        roles: &crate::preset::Roles,
        wants_reference: bool,
    ) -> Vec<Operand> {
        let value = ty.referent();
        let is_mutable = matches!(ty.kind, TypeKind::Reference(_)) && !value.is_const;
        let is_plain = self.is_plain(value) && value.pointee().is_none() && !is_mutable;
        let shape =
            self.without_aliases(|cx| cx.sent(if is_plain { value } else { ty }, roles, Latitude::default()));
        let kin = self.kin(value);
        let Some(shape) = shape.ok().filter(|it| it.accepts.is_none()) else {
            return Vec::new();
        };
        if matches!(shape.wire, Wire::InOut(_)) || kin == Some(Kin::Function) {
            return Vec::new();
        }
        let class = value.record().filter(|_| kin.is_none() && self.as_array_or_complex(value).is_none());
        let is_local = match value.kind {
            TypeKind::Enum(id) => {
                !self.setup.inherited.enums.contains_key(crate::exports::shared_key(&self.api[id].spelling))
            }
            _ => class.is_some_and(|id| {
                self.foreign_record(id).is_none()
                    && (ty.is_reference() || self.holding(id) != Holding::Opaque)
            }),
        };
        let is_text =
            show(&shape.rust).ends_with("BStr") && matches!(kin, Some(Kin::String | Kin::StringView));
        let types = if is_text { vec![quote!(&'a str), quote!(&'a [u8])] } else { vec![shape.rust] };
        let operand = |ty: TokenStream| {
            let is_reference = ty.to_string().starts_with('&');
            let skipped =
                if is_reference { 3 + usize::from(ty.to_string().starts_with("& 'a mut")) } else { 0 };
            let bare = ty.clone().into_iter().skip(skipped).collect();
            Operand {
                ty,
                bare,
                is_reference,
                is_lent: is_plain && wants_reference,
                is_mutable,
                is_local,
                class,
            }
        };
        types.into_iter().map(operand).collect()
    }
}
