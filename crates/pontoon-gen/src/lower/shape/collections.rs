//! Vectors, spans, lists, arrays, sets and maps.

use quote::quote;

use super::{Allowed, Mode, Shapes, types_of};
use crate::lower::Outcome;
use crate::model::class::Holding;
use crate::model::codec::{Codec, Family};
use crate::model::ir::*;
use crate::model::kin::Kin;
use crate::model::rust_type::{Borrow, Library, RustType};
use crate::model::tokens::number;
use crate::plan::{Shape, Wire};

impl Shapes<'_> {
    /// `is_whole` says that it is a parameter, not an element of one.
    pub(super) fn sequence(&self, ty: &Type, mode: Mode, is_whole: bool) -> Outcome<Shape> {
        self.sequence_as(ty, &self.unqualified(ty), mode, is_whole)
    }

    /// The elements of `ty`, in a C++ container of the type `spelled`.
    pub(super) fn sequence_as(&self, ty: &Type, spelled: &str, mode: Mode, is_whole: bool) -> Outcome<Shape> {
        let (kin, element) = (self.contracts.kin(ty), self.first_arg(ty)?);
        let is_view = matches!(kin, Some(Kin::Span | Kin::OptionalSpan));
        let is_packed = kin == Some(Kin::Vector) && element.prim() == Some(Prim::Bool);
        let is_inline_copy = element.record().is_some_and(|id| {
            let class = self.types.class(id);
            class.holding == Holding::Relocatable && class.is_copyable && mode != Mode::Own
        });
        if kin != Some(Kin::List) && !is_packed && (self.contracts.is_plain(element) || is_inline_copy) {
            return self.contiguous(ty, spelled, mode, is_whole);
        }

        // What C++ wrote through the span would go to copies, and be lost.
        if self.is_mutable_span(ty, element) && matches!(mode, Mode::Lend { .. }) {
            return Err(self.types.unsupported(ty));
        }
        // A view does not own its elements, so taking it copies them.
        let item =
            if is_view && mode == Mode::Own { self.copied(element)? } else { self.value(element, mode)? };
        let held = self.unqualified(element);
        let codec = match is_view {
            true => Family::View.of(spelled).with(held).holding([&item.codec]),
            false => Family::Sequence.of(spelled).holding([&item.codec]),
        };
        let shape = listed(&item, mode, is_whole);
        Ok(Shape { codec, is_view: is_view || shape.is_view, ..shape })
    }

    /// Of the standard's spans only those of const elements are read-only. A look-alike always is.
    fn is_mutable_span(&self, ty: &Type, element: &Type) -> bool {
        self.contracts.kin(ty) == Some(Kin::Span)
            && !element.is_const
            && self.unqualified(ty).starts_with("std::span<")
    }

    /// Elements that Rust and C++ lay out alike, so that no copy is needed to look at them.
    fn contiguous(&self, ty: &Type, spelled: &str, mode: Mode, is_whole: bool) -> Outcome<Shape> {
        let (element, is_view) =
            (self.first_arg(ty)?, matches!(self.contracts.kin(ty), Some(Kin::Span | Kin::OptionalSpan)));
        let is_mutable = self.is_mutable_span(ty, element) && mode != Mode::Own;
        let item = self.types.pointee(element)?;
        let read = quote!((&*__reader.span::<#item>()));
        let (rust, get) = match mode {
            _ if is_mutable => {
                (item.clone().slice().borrowed(Borrow::Exclusive), quote!(&mut *__reader.span::<#item>()))
            }
            Mode::Lend { generic: true } if !is_whole => {
                (Library::AsRef.implemented(item.clone().slice()), read)
            }
            Mode::Own if is_view => {
                (Library::InlineVec.of(item.clone()), quote!(::pontoon::InlineVec::from #read))
            }
            Mode::Own => (Library::Vec.of(item.clone()), quote!(#read.to_vec())),
            _ => (item.clone().slice().shared(), read),
        };
        let elements = if is_mutable {
            quote!(&raw mut **__value)
        } else {
            quote!(::core::convert::AsRef::<[#item]>::as_ref(&*__value))
        };
        let span = quote!(::pontoon::glue::span(#elements));
        let codec = if is_view { Family::Span } else { Family::Buffer };
        Ok(Shape {
            rust,
            codec: codec.of(spelled).with(element.with_const(!is_mutable).spell(self.api)),
            put: quote!(__tape.value(#span);),
            get,
            wire: Wire::Span(span),
            needs_mut: is_mutable,
            is_raw: self.contracts.is_plain(element) && self.types.bytes(element).exposes_pointers,
            is_view,
            is_temporary: !is_view,
            ..Shape::default()
        })
    }

    pub(super) fn array(&self, ty: &Type, mode: Mode) -> Outcome<Shape> {
        let len = ty
            .record()
            .and_then(|id| self.contracts.array_len(id))
            .ok_or_else(|| self.types.unsupported(ty))?;
        let codec = Family::Array.of(self.unqualified(ty)).with(len);
        self.array_of(self.first_arg(ty)?, len, codec, mode)
    }

    /// A const reference to a C array, which gets copies of Rust's elements.
    pub(super) fn lent_array(&self, ty: &Type, allowed: Allowed) -> Outcome<Shape> {
        let (element, len) = (ty.element().with_const(false), ty.element_count().unwrap_or_default());
        let codec = Family::CArray.of(ty.spell(self.api)).with(len);
        self.array_of(&element, len, codec, Mode::Lend { generic: allowed.generic_inside })
    }

    fn array_of(&self, element: &Type, len: u64, codec: Codec, mode: Mode) -> Outcome<Shape> {
        let item = self.value(element, mode)?;
        let (rust, len, putter, get) =
            (RustType::Array(item.rust.clone().into(), len), number(len), item.putter(), &item.get);
        Ok(Shape {
            rust,
            codec: codec.holding([&item.codec]),
            put: quote!(__tape.each(__value, #putter);),
            get: quote!({ __reader.value::<usize>(); ::core::array::from_fn::<_, #len, _>(|_| #get) }),
            ..Shape::of(&[&item])
        })
    }

    /// Rust's own maps and sets serve where they keep the same keys in the same order. The rest are lists.
    pub(super) fn keyed(&self, ty: &Type, kin: Kin, mode: Mode) -> Outcome<Shape> {
        let args = ty.arguments();
        let arity = if matches!(kin, Kin::Map | Kin::Multimap | Kin::UnorderedMap) { 2 } else { 1 };
        let (parts, policies) = args.split_at_checked(arity).ok_or_else(|| self.types.unsupported(ty))?;
        let shapes = parts.iter().map(|part| self.value(part, mode)).collect::<Outcome<Vec<_>>>()?;
        let item = match parts {
            [key, value] => self.tuple(
                format!("std::pair<{}, {}>", self.unqualified(key), self.unqualified(value)),
                parts,
                mode,
            )?,
            _ => shapes[0].clone(),
        };
        let codec = Family::Sequence.of(self.unqualified(ty)).holding([&item.codec]);
        let is_usual = |policy: &Type| {
            let template = policy.record().and_then(|id| self.api[id].instance.as_ref());
            template.is_some_and(|it| {
                ["std::less", "std::hash", "std::equal_to", "std::allocator"].contains(&it.template.as_str())
            })
        };
        let container = match kin {
            _ if !shapes[0].is_key || !policies.iter().all(is_usual) => None,
            Kin::Set => Some(Library::BTreeSet),
            Kin::Map => Some(Library::BTreeMap),
            Kin::UnorderedSet => Some(Library::HashSet),
            Kin::UnorderedMap => Some(Library::HashMap),
            _ => None,
        };
        let Some(container) = container else { return Ok(Shape { codec, ..listed(&item, mode, true) }) };

        let inferred = container.of_all(vec![RustType::Parameter("_"); shapes.len()]);
        let (owned, is_lent) =
            (container.of_all(types_of(&shapes)), matches!(mode, Mode::Lend { .. }) && !item.needs_mut);
        let iter = if item.needs_mut { quote!(iter_mut) } else { quote!(iter) };
        let (putter, getter) = (item.putter(), item.getter());
        Ok(Shape {
            rust: if is_lent { owned.shared() } else { owned },
            codec,
            put: quote!(__tape.each(__value.#iter(), #putter);),
            get: quote!(__reader.each::<_, #inferred>(#getter)),
            ..Shape::of(&[&item])
        })
    }

    /// `begin()` to `end()` of `class`, which is spelled with its constness.
    pub fn range(&self, class: &str, element: &Type, copy: bool) -> Outcome<Shape> {
        let item = self.received(element, &Default::default(), copy)?;
        let getter = item.getter();
        Ok(Shape {
            rust: Library::Iter.borrowing(item.rust.clone()),
            codec: Family::Range.of(class).holding([&item.codec]),
            get: quote!(::pontoon::Iter::read(__reader, #getter)),
            is_one_way: true,
            ..Shape::of(&[&item])
        })
    }
}

/// A slice going to C++, or a `Vec` where elements are given away or come back.
fn listed(item: &Shape, mode: Mode, is_whole: bool) -> Shape {
    let (element, putter, getter) = (item.rust.clone(), item.putter(), item.getter());
    let rust = match mode {
        Mode::Lend { .. } if item.needs_mut => Library::Vec.of(element),
        // `impl Trait` cannot nest.
        Mode::Lend { generic: true } if !is_whole && element.is_generic() => Library::Vec.of(element),
        Mode::Lend { generic: true } if !is_whole => Library::AsRef.implemented(element.slice()),
        Mode::Lend { .. } => element.slice().shared(),
        Mode::Own | Mode::Borrow => Library::Vec.of(element),
    };
    let elements = if item.needs_mut {
        quote!(__value)
    } else {
        quote!(::core::convert::AsRef::<[_]>::as_ref(&*__value))
    };
    Shape {
        rust,
        put: quote!(__tape.each(#elements, #putter);),
        get: quote!(__reader.each::<_, ::std::vec::Vec<_>>(#getter)),
        ..Shape::of(&[item])
    }
}
