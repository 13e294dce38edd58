//! Strings, string views and paths. Their bytes cross as they are: NULs, and whatever is not UTF-8.

use quote::quote;

use super::{Mode, Shapes};
use crate::lower::Outcome;
use crate::model::codec::Family;
use crate::model::ir::*;
use crate::model::kin::Kin;
use crate::model::rust_type::{Library, RustType, TraitBound};
use crate::plan::{Accepts, Shape, Wire};

impl Shapes<'_> {
    fn letter(&self, ty: &Type) -> Outcome<Prim> {
        // A look-alike that is no template holds `char`.
        ty.arguments().first().map_or(Some(Prim::Char), Type::prim).ok_or_else(|| self.types.unsupported(ty))
    }

    pub(super) fn text(&self, ty: &Type, mode: Mode) -> Outcome<Shape> {
        let is_view = self.contracts.kin(ty) == Some(Kin::StringView);
        Ok(Shape { is_view, is_temporary: !is_view, ..text(&self.unqualified(ty), self.letter(ty)?, mode) })
    }

    pub(super) fn sent_text(&self, ty: &Type, generic: bool) -> Outcome<Shape> {
        let shape = self.text(ty, Mode::Lend { generic: false })?;
        let bytes = TraitBound::Trait(Library::AsRef, None, vec![RustType::BYTE.slice()]);
        let accepts = Accepts {
            declared: RustType::Impl(vec![bytes.clone()]),
            prepare: quote!(::pontoon::BStr::new(&__given)),
            lasting: Some((
                RustType::Impl(vec![bytes, TraitBound::MaybeUnsized]).shared(),
                quote!(::pontoon::BStr::new(__given)),
            )),
        };
        Ok(Shape { accepts: (generic && self.letter(ty)?.size() == 1).then_some(accepts), ..shape })
    }

    pub(super) fn path(&self, ty: &Type, mode: Mode) -> Shape {
        let (path, bytes) = (Library::Path.bare(), quote!(::std::os::unix::ffi::OsStrExt));
        let borrowed = quote!(#path::new(<::std::ffi::OsStr as #bytes>::from_bytes(&*__reader.span::<u8>())));
        let (rust, get) = match mode {
            Mode::Lend { generic: true } => (Library::AsRef.implemented(path.clone()), borrowed),
            Mode::Own => (Library::PathBuf.bare(), quote!(#borrowed.to_owned())),
            _ => (path.clone().shared(), borrowed),
        };
        let span = quote! {
            ::pontoon::glue::span(#bytes::as_bytes(::core::convert::AsRef::<#path>::as_ref(&*__value).as_os_str()))
        };
        let codec = Family::Path.of(self.unqualified(ty));
        Shape {
            rust,
            codec,
            put: quote!(__tape.value(#span);),
            get,
            wire: Wire::Span(span),
            ..Shape::of(&[])
        }
    }

    pub fn std_string(&self) -> Shape {
        text("std::string", Prim::Char, Mode::Own)
    }
}

fn text(spelled: &str, letter: Prim, mode: Mode) -> Shape {
    let is_bytes = letter.size() == 1;
    let unit = if is_bytes { RustType::BYTE } else { letter.into() };
    let units = quote!((&*__reader.span::<#unit>()));
    let (rust, get) = match (mode, is_bytes) {
        (Mode::Lend { generic: true }, _) => (Library::AsRef.implemented(unit.clone().slice()), units),
        (Mode::Own, true) => (Library::BString.bare(), quote!(::pontoon::BString::from #units)),
        (Mode::Own, false) => (Library::Vec.of(unit.clone()), quote!(#units.to_vec())),
        (_, true) => (Library::BStr.bare().shared(), quote!(::pontoon::BStr::new #units)),
        (_, false) => (unit.clone().slice().shared(), units),
    };
    let span = quote!(::pontoon::glue::span(::core::convert::AsRef::<[#unit]>::as_ref(&*__value)));
    Shape {
        rust,
        codec: Family::Span.of(spelled).with(format!("{} const", letter.spelling())),
        put: quote!(__tape.value(#span);),
        get,
        wire: Wire::Span(span),
        is_key: true,
        ..Shape::default()
    }
}
