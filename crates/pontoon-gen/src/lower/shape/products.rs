//! Optionals, tuples, variants and durations.

use quote::{format_ident, quote};

use super::{Mode, Shape};
use crate::ir::*;
use crate::lower::tokens::number;
use crate::lower::{Lowering, Outcome};

/// The runtime has `Variant1` to `Variant16`.
const MOST_ALTERNATIVES: usize = 16;

/// Where one alternative is absent, nothing would tell Rust the type behind its `impl Trait`.
fn concrete(mode: Mode) -> Mode {
    if matches!(mode, Mode::Lend { .. }) { Mode::Lend { generic: false } } else { mode }
}

fn codecs(parts: &[Shape]) -> String {
    parts.iter().map(|part| format!(", {}", part.codec)).collect()
}

fn optional(codec: String, item: &Shape) -> Shape {
    let (rust, putter, getter) = (&item.rust, item.putter(), item.getter());
    Shape {
        rust: quote!(::core::option::Option<#rust>),
        codec,
        put: quote!(__tape.each(__value, #putter);),
        get: quote!(__reader.optional(#getter)),
        ..Shape::of(&[item])
    }
}

impl Lowering<'_> {
    pub(super) fn optional(&mut self, ty: &Type, mode: Mode) -> Outcome<Shape> {
        let item = self.value(self.first_arg(ty)?, concrete(mode))?;
        Ok(optional(format!("pontoon::Optional<{}, {}>", self.unqualified(ty), item.codec), &item))
    }

    /// A look-alike of `optional<span<const T>>` whose template argument is `T`.
    pub(super) fn optional_span(&mut self, ty: &Type, mode: Mode) -> Outcome<Shape> {
        let spelled = self.unqualified(ty);
        let span = format!("pontoon::Bare<decltype(*std::declval<{spelled} &>())>");
        let item = self.sequence_as(ty, &span, concrete(mode), true)?;
        Ok(optional(format!("pontoon::Optional<{spelled}, {}>", item.codec), &item))
    }

    /// A smart pointer or function, `filled` when it is not empty.
    pub(super) fn nullable(&self, ty: &Type, filled: Shape) -> Shape {
        optional(format!("pontoon::Nullable<{}, {}>", self.unqualified(ty), filled.codec), &filled)
    }

    pub(super) fn tuple(&mut self, spelled: String, types: &[Type], mode: Mode) -> Outcome<Shape> {
        let parts = types.iter().map(|part| self.value(part, mode)).collect::<Outcome<Vec<_>>>()?;
        let names: Vec<_> = (0..parts.len()).map(|at| format_ident!("__part_{at}")).collect();
        let (rust, puts, gets) =
            (parts.iter().map(|it| &it.rust), parts.iter().map(|it| &it.put), parts.iter().map(|it| &it.get));
        Ok(Shape {
            rust: quote!((#(#rust,)*)),
            codec: format!("pontoon::Tuple<{spelled}{}>", codecs(&parts)),
            put: quote!(let (#(#names,)*) = __value; #({ let __value = #names; #puts })*),
            get: quote!((#(#gets,)*)),
            is_key: parts.len() <= 12 && parts.iter().all(|part| part.is_key),
            ..Shape::of(&parts.iter().collect::<Vec<_>>())
        })
    }

    pub(super) fn variant(&mut self, ty: &Type, mode: Mode) -> Outcome<Shape> {
        let parts =
            self.args(ty).iter().map(|part| self.value(part, concrete(mode))).collect::<Outcome<Vec<_>>>()?;
        if !(1..=MOST_ALTERNATIVES).contains(&parts.len()) {
            return Err(self.unsupported(ty));
        }
        let name = format_ident!("Variant{}", parts.len());
        let cases: Vec<_> = (0..parts.len()).map(|at| format_ident!("V{at}")).collect();
        let indexes: Vec<_> = (0..parts.len() as u64).map(number).collect();
        let (rust, puts, gets) =
            (parts.iter().map(|it| &it.rust), parts.iter().map(|it| &it.put), parts.iter().map(|it| &it.get));
        Ok(Shape {
            rust: quote!(::pontoon::#name<#(#rust),*>),
            codec: format!("pontoon::Variant<{}{}>", self.unqualified(ty), codecs(&parts)),
            put: quote! {
                match __value {
                    #(::pontoon::#name::#cases(__value) => { __tape.value::<usize>(#indexes); #puts })*
                }
            },
            get: quote! {
                match __reader.value::<usize>() {
                    #(#indexes => ::pontoon::#name::#cases(#gets),)* _ => ::core::unreachable!()
                }
            },
            ..Shape::of(&parts.iter().collect::<Vec<_>>())
        })
    }

    pub(super) fn unit(&self, ty: &Type) -> Shape {
        Shape {
            rust: quote!(()),
            codec: format!("pontoon::Unit<{}>", self.unqualified(ty)),
            get: quote!(()),
            ..Shape::of(&[])
        }
    }

    pub(super) fn duration(&self, ty: &Type) -> Shape {
        Shape {
            rust: quote!(::core::time::Duration),
            codec: format!("pontoon::Duration<{}>", self.unqualified(ty)),
            put: quote!(__tape.duration(*__value);),
            get: quote!(__reader.duration()),
            ..Shape::of(&[])
        }
    }
}
