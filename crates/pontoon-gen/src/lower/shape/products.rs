//! Optionals, tuples and variants.

use quote::{format_ident, quote};

use super::{Mode, Shapes, codecs_of, types_of};
use crate::lower::Outcome;
use crate::model::codec::{Codec, Family};
use crate::model::ir::*;
use crate::model::rust_type::{Library, RustType};
use crate::model::tokens::number;
use crate::plan::Shape;

/// The runtime has `Variant1` to `Variant16`.
const MOST_ALTERNATIVES: usize = 16;

/// Where one alternative is absent, nothing would tell Rust the type behind its `impl Trait`.
fn concrete(mode: Mode) -> Mode {
    if matches!(mode, Mode::Lend { .. }) { Mode::Lend { generic: false } } else { mode }
}

/// `codec` is still without that of the `item`.
fn optional(codec: Codec, item: &Shape) -> Shape {
    let (putter, getter) = (item.putter(), item.getter());
    Shape {
        rust: item.rust.clone().optional(),
        codec: codec.holding([&item.codec]),
        put: quote!(__tape.each(__value, #putter);),
        get: quote!(__reader.optional(#getter)),
        ..Shape::of(&[item])
    }
}

impl Shapes<'_> {
    pub(super) fn optional(&self, ty: &Type, mode: Mode) -> Outcome<Shape> {
        let item = self.value(self.first_arg(ty)?, concrete(mode))?;
        Ok(optional(Family::Optional.of(self.unqualified(ty)), &item))
    }

    /// A look-alike of `optional<span<const T>>` whose template argument is `T`.
    pub(super) fn optional_span(&self, ty: &Type, mode: Mode) -> Outcome<Shape> {
        let spelled = self.unqualified(ty);
        let span = format!("pontoon::Bare<decltype(*std::declval<{spelled} &>())>");
        let item = self.sequence_as(ty, &span, concrete(mode), true)?;
        Ok(optional(Family::Optional.of(spelled), &item))
    }

    /// A smart pointer or function, `filled` when it is not empty.
    pub(super) fn nullable(&self, ty: &Type, filled: Shape) -> Shape {
        optional(Family::Nullable.of(self.unqualified(ty)), &filled)
    }

    pub(super) fn tuple(&self, spelled: String, types: &[Type], mode: Mode) -> Outcome<Shape> {
        let parts = types.iter().map(|part| self.value(part, mode)).collect::<Outcome<Vec<_>>>()?;
        let names: Vec<_> = (0..parts.len()).map(|at| format_ident!("__part_{at}")).collect();
        let (puts, gets) = (parts.iter().map(|it| &it.put), parts.iter().map(|it| &it.get));
        Ok(Shape {
            rust: RustType::Tuple(types_of(&parts)),
            codec: Family::Tuple.of(spelled).holding(codecs_of(&parts)),
            put: quote!(let (#(#names,)*) = __value; #({ let __value = #names; #puts })*),
            get: quote!((#(#gets,)*)),
            is_key: parts.len() <= 12 && parts.iter().all(|part| part.is_key),
            ..Shape::of(&parts.iter().collect::<Vec<_>>())
        })
    }

    pub(super) fn variant(&self, ty: &Type, mode: Mode) -> Outcome<Shape> {
        let parts = ty
            .arguments()
            .iter()
            .map(|part| self.value(part, concrete(mode)))
            .collect::<Outcome<Vec<_>>>()?;
        if !(1..=MOST_ALTERNATIVES).contains(&parts.len()) {
            return Err(self.types.unsupported(ty));
        }
        let name = Library::Variant(parts.len());
        let cases: Vec<_> = (0..parts.len()).map(|at| format_ident!("V{at}")).collect();
        let indexes: Vec<_> = (0..parts.len() as u64).map(number).collect();
        let (puts, gets) = (parts.iter().map(|it| &it.put), parts.iter().map(|it| &it.get));
        Ok(Shape {
            rust: name.of_all(types_of(&parts)),
            codec: Family::Variant.of(self.unqualified(ty)).holding(codecs_of(&parts)),
            put: quote! {
                match __value {
                    #(#name::#cases(__value) => { __tape.value::<usize>(#indexes); #puts })*
                }
            },
            get: quote! {
                match __reader.value::<usize>() {
                    #(#indexes => #name::#cases(#gets),)* _ => ::core::unreachable!()
                }
            },
            ..Shape::of(&parts.iter().collect::<Vec<_>>())
        })
    }

    pub(super) fn unit(&self, ty: &Type) -> Shape {
        Shape { codec: Family::Unit.of(self.unqualified(ty)), get: quote!(()), ..Shape::of(&[]) }
    }
}
