//! Strings, string views and paths. Their bytes cross as they are: NULs, and whatever is not UTF-8.

use quote::quote;

use super::{Accepts, Mode, Shape, Wire};
use crate::ir::*;
use crate::lower::{Lowering, Outcome, plain};
use crate::preset::Kin;

impl Lowering<'_> {
    fn letter(&self, ty: &Type) -> Outcome<Prim> {
        // A look-alike that is no template holds `char`.
        self.args(ty).first().map_or(Some(Prim::Char), Type::prim).ok_or_else(|| self.unsupported(ty))
    }

    pub(super) fn text(&mut self, ty: &Type, mode: Mode) -> Outcome<Shape> {
        let is_view = self.kin(ty) == Some(Kin::StringView);
        Ok(Shape { is_view, is_temporary: !is_view, ..text(&self.unqualified(ty), self.letter(ty)?, mode) })
    }

    pub(super) fn sent_text(&mut self, ty: &Type, generic: bool) -> Outcome<Shape> {
        let shape = self.text(ty, Mode::Lend { generic: false })?;
        let bytes = quote!(::core::convert::AsRef<[u8]>);
        let accepts = Accepts {
            declared: quote!(impl #bytes),
            prepare: quote!(::pontoon::BStr::new(&__given)),
            lasting: Some((
                quote!(&'a (impl #bytes + ?::core::marker::Sized)),
                quote!(::pontoon::BStr::new(__given)),
            )),
        };
        Ok(Shape { accepts: (generic && self.letter(ty)?.size() == 1).then_some(accepts), ..shape })
    }

    pub(super) fn path(&self, ty: &Type, mode: Mode) -> Shape {
        let (path, bytes) = (quote!(::std::path::Path), quote!(::std::os::unix::ffi::OsStrExt));
        let borrowed = quote!(#path::new(<::std::ffi::OsStr as #bytes>::from_bytes(&*__reader.span::<u8>())));
        let (rust, get) = match mode {
            Mode::Lend { generic: true } => (quote!(impl ::core::convert::AsRef<#path>), borrowed),
            Mode::Own => (quote!(::std::path::PathBuf), quote!(#borrowed.to_owned())),
            _ => (quote!(&'a #path), borrowed),
        };
        let span = quote!(::pontoon::glue::span(#bytes::as_bytes(::core::convert::AsRef::<#path>::as_ref(&*__value).as_os_str())));
        let codec = format!("pontoon::Path<{}>", self.unqualified(ty));
        Shape {
            rust,
            codec,
            put: quote!(__tape.value(#span);),
            get,
            wire: Wire::Span(span),
            ..Shape::of(&[])
        }
    }

    pub(in crate::lower) fn std_string(&self) -> Shape {
        text("std::string", Prim::Char, Mode::Own)
    }
}

fn text(spelled: &str, letter: Prim, mode: Mode) -> Shape {
    let is_bytes = letter.size() == 1;
    let unit = if is_bytes { quote!(u8) } else { plain::prim(letter) };
    let units = quote!((&*__reader.span::<#unit>()));
    let (rust, get) = match (mode, is_bytes) {
        (Mode::Lend { generic: true }, _) => (quote!(impl ::core::convert::AsRef<[#unit]>), units),
        (Mode::Own, true) => (quote!(::pontoon::BString), quote!(::pontoon::BString::from #units)),
        (Mode::Own, false) => (quote!(::std::vec::Vec<#unit>), quote!(#units.to_vec())),
        (_, true) => (quote!(&'a ::pontoon::BStr), quote!(::pontoon::BStr::new #units)),
        (_, false) => (quote!(&'a [#unit]), units),
    };
    let span = quote!(::pontoon::glue::span(::core::convert::AsRef::<[#unit]>::as_ref(&*__value)));
    Shape {
        rust,
        codec: format!("pontoon::Span<{spelled}, {} const>", letter.spelling()),
        put: quote!(__tape.value(#span);),
        get,
        wire: Wire::Span(span),
        is_key: true,
        ..Shape::default()
    }
}
