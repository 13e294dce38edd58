//! How a value of each type crosses between Rust and C++. Each file gives both sides for one family.
//!
//! The Rust snippets use fixed names: `put` appends the value behind the reference `__value` to
//! `__tape`, and `get` reads one from `__reader`. Every lifetime is `'a` until a signature decides.

mod bitset;
mod callbacks;
mod collections;
mod objects;
mod pointers;
mod products;
mod smart;
mod text;
mod weak;

use proc_macro2::TokenStream;
use quote::quote;

pub use callbacks::answer;

use super::{Lowering, Outcome};
use crate::config::preset::Roles;
use crate::model::codec::{Codec, Family};
use crate::model::ir::*;
use crate::model::kin::Kin;
use crate::model::rust_type::{Borrow, Library, RustType};
use crate::model::skip::Skip;

#[derive(Clone, Default)]
pub struct Shape {
    pub rust: RustType,
    pub codec: Codec,
    pub put: TokenStream,
    pub get: TokenStream,
    pub wire: Wire,
    /// A wider type that a parameter takes, and turns into `rust`.
    pub accepts: Option<Accepts>,
    /// C++ moves from it or writes to it, so `__value` is `&mut`.
    pub needs_mut: bool,
    /// It holds a pointer that the preset has not explained.
    pub is_raw: bool,
    /// The C++ value points at something that it does not own.
    pub is_view: bool,
    /// It has no `put`.
    pub is_one_way: bool,
    /// Rust orders and hashes it as C++ does.
    pub is_key: bool,
    /// C++ sees a copy that ends with the call.
    pub is_temporary: bool,
}

/// How a whole parameter or result travels. Inside a container everything is on the tape.
#[derive(Clone, Default)]
pub enum Wire {
    #[default]
    Tape,
    Void,
    /// A tape of two words, which this expression gives.
    Span(TokenStream),
    /// These contents go over, and come back.
    InOut(Box<Shape>),
    Direct(Box<Direct>),
}

#[derive(Clone)]
pub struct Direct {
    /// The wrapper's parameter in Rust and in C++.
    pub abi: RustType,
    pub cpp: String,
    /// Makes that parameter from `__value`.
    pub send: TokenStream,
    /// Makes the C++ argument from the parameter `$`.
    pub argument: String,
    /// Writes the C++ result `$` to `pn_out`, where Rust finds an `out`.
    pub store: String,
    pub out: RustType,
    /// Makes the Rust value from that `__abi`, unless it is that value.
    pub receive: Option<TokenStream>,
}

impl Direct {
    /// The Rust value, from `__abi`.
    pub fn received(&self) -> TokenStream {
        self.receive.clone().unwrap_or_else(|| quote!(__abi))
    }
}

#[derive(Clone)]
pub struct Accepts {
    pub declared: RustType,
    /// Makes the value from `__given`.
    pub prepare: TokenStream,
    /// The same two for a value that has to last for `'a`, if they differ.
    pub lasting: Option<(RustType, TokenStream)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// Rust lends it for a call. `generic` allows `impl Trait` in its type.
    Lend { generic: bool },
    /// The receiver gets it for good.
    Own,
    /// Rust looks at C++'s.
    Borrow,
}

/// What a parameter's type may be like.
#[derive(Clone, Copy, Default)]
pub struct Latitude {
    /// It may be generic as a whole, and inside.
    pub generic: bool,
    pub generic_inside: bool,
    /// The result may point at it, so it must not become a temporary.
    pub may_be_kept: bool,
}

impl Shape {
    /// A shape with the properties that it gets from its parts.
    fn of(parts: &[&Shape]) -> Self {
        let any = |flag: fn(&Shape) -> bool| parts.iter().any(|part| flag(part));
        Self {
            needs_mut: any(|it| it.needs_mut),
            is_raw: any(|it| it.is_raw),
            is_view: any(|it| it.is_view),
            is_one_way: any(|it| it.is_one_way),
            is_temporary: true,
            ..Self::default()
        }
    }

    pub fn void() -> Self {
        Self { get: quote!(()), wire: Wire::Void, ..Self::default() }
    }

    /// Its type as a parameter, of a function or of a callback.
    pub fn param_type(&self) -> RustType {
        let Wire::InOut(contents) = &self.wire else { return self.rust.clone() };
        contents.rust.clone().borrowed(Borrow::Exclusive)
    }

    /// A closure for `Reader::each` and its kin.
    pub fn getter(&self) -> TokenStream {
        let get = &self.get;
        quote!(|__reader| #get)
    }

    /// A closure for `Tape::each`.
    pub fn putter(&self) -> TokenStream {
        let put = &self.put;
        quote!(|__tape, __value| { #put })
    }

    /// `&` or `&mut`, as `put` needs it.
    pub fn borrow(&self) -> TokenStream {
        if self.needs_mut { quote!(&mut) } else { quote!(&) }
    }
}

fn types_of(shapes: &[Shape]) -> Vec<RustType> {
    shapes.iter().map(|shape| shape.rust.clone()).collect()
}

fn codecs_of(shapes: &[Shape]) -> impl Iterator<Item = &Codec> {
    shapes.iter().map(|shape| &shape.codec)
}

impl Lowering<'_> {
    /// A parameter that Rust passes to C++.
    pub(super) fn sent(&mut self, ty: &Type, roles: &Roles, latitude: Latitude) -> Outcome<Shape> {
        if let Some(shape) =
            self.described_pointer(ty, roles, Mode::Lend { generic: latitude.generic_inside }, latitude)
        {
            return shape;
        }
        let value = ty.referent();
        let is_mutable = matches!(ty.kind, TypeKind::Reference(_)) && !value.element().is_const;
        let is_read_only = matches!(ty.kind, TypeKind::Reference(_)) && !is_mutable;
        let kin = self.kin(value);
        let shape = match kin {
            Some(_) if is_mutable => return self.edit(value),
            Some(kin) if is_read_only && latitude.generic => self.lent_kin(value, kin, roles, latitude)?,
            Some(kin) => self.sent_kin(value, kin, roles, latitude)?,
            None if is_mutable && self.is_shared_object(value) => self.shared_reference(value)?,
            None if is_mutable || ty.is_reference() && !self.is_plain(value) => self.reference(value)?,
            None if is_read_only && (latitude.may_be_kept || !super::plain::is_scalar(value)) => {
                self.reference(value)?
            }
            // Copying a handle costs little, and the caller keeps theirs.
            None if self.is_copyable_handle(value) => {
                return self.value(value, Mode::Borrow);
            }
            None => self.value(value, Mode::Own)?,
        };
        let may_convert = latitude.generic
            && !latitude.may_be_kept
            && kin.is_none()
            && (is_read_only || !ty.is_reference());
        if may_convert { self.widened(shape, ty) } else { Ok(shape) }
    }

    /// A const reference. C++ only looks, so what cannot be copied for it must still be Rust's afterwards.
    fn lent_kin(&mut self, ty: &Type, kin: Kin, roles: &Roles, latitude: Latitude) -> Outcome<Shape> {
        if let Some(shape) = self.lent_unique(ty, kin, roles)? {
            return Ok(shape);
        }
        let shape = self.sent_kin(ty, kin, roles, latitude)?;
        Ok(if shape.needs_mut { self.edit(&ty.with_const(false)).unwrap_or(shape) } else { shape })
    }

    fn sent_kin(&mut self, ty: &Type, kin: Kin, roles: &Roles, latitude: Latitude) -> Outcome<Shape> {
        match kin {
            Kin::Function if latitude.generic && !roles.nullable => self.closure(ty, roles.scoped),
            Kin::Function | Kin::SharedPtr if roles.nullable => {
                let filled = self.value(ty, Mode::Lend { generic: false })?;
                Ok(self.nullable(ty, filled))
            }
            Kin::UniquePtr if !roles.nullable => Ok(smart::required(self.value(ty, Mode::Own)?)),
            Kin::String | Kin::StringView => self.sent_text(ty, latitude.generic),
            Kin::Vector | Kin::Span | Kin::List => {
                self.sequence(ty, Mode::Lend { generic: latitude.generic_inside }, true)
            }
            _ => self.value(ty, Mode::Lend { generic: latitude.generic_inside }),
        }
    }

    /// What C++ gives to Rust: a result, or a callback's argument. `copy` forbids borrowing.
    pub(super) fn received(&mut self, ty: &Type, roles: &Roles, copy: bool) -> Outcome<Shape> {
        let mode = if copy { Mode::Own } else { Mode::Borrow };
        if let Some(shape) = self.described_pointer(ty, roles, mode, Latitude::default()) {
            return shape;
        }
        let value = ty.referent();
        let is_lvalue = matches!(ty.kind, TypeKind::Reference(_));
        match self.kin(value) {
            _ if ty.is_void() => Ok(Shape::void()),
            Some(Kin::StringView | Kin::Span | Kin::OptionalSpan) if !is_lvalue || value.is_const => {
                self.value(value, mode)
            }
            _ if !is_lvalue => self.value(value, Mode::Own),
            _ if copy => self.copied(value),
            Some(_) if value.is_const => self.value(value, Mode::Borrow),
            Some(_) => self.edit(value),
            None => self.reference(value),
        }
    }

    fn copied(&mut self, ty: &Type) -> Outcome<Shape> {
        match ty.record().filter(|_| self.kin(ty).is_none() && !self.is_plain(ty)) {
            Some(id) if !self.class(id).is_copyable => {
                Err(Skip::NotCopyable(self.api[id].head.qualified.clone()))
            }
            _ => self.value(ty, Mode::Own),
        }
    }

    /// What a callback gives back to C++.
    pub(super) fn returned(&mut self, ty: &Type, roles: &Roles) -> Outcome<Shape> {
        let shape = self.received(ty, roles, false)?;
        let is_converted = self.kin(ty.pointee().unwrap_or(ty.referent())).is_some();
        let would_dangle = is_converted && (ty.is_reference() || ty.pointee().is_some() || shape.is_view);
        match ty.kind {
            _ if would_dangle => Err(Skip::Dangling(ty.spell(self.api))),
            TypeKind::Rvalue(_) => Err(self.unsupported(ty)),
            _ if shape.is_one_way => Err(self.unsupported(ty)),
            _ => Ok(shape),
        }
    }

    pub(super) fn owned(&mut self, ty: &Type) -> Outcome<Shape> {
        self.value(ty, Mode::Own)
    }

    /// The kin of a type that is converted. An array of plain values is not.
    pub(super) fn kin(&self, ty: &Type) -> Option<Kin> {
        self.api[ty.record()?].kin.filter(|_| !self.is_plain(ty))
    }

    fn value(&mut self, ty: &Type, mode: Mode) -> Outcome<Shape> {
        let Some(kin) = self.kin(ty) else {
            return match &ty.kind {
                // Only a tuple's element is a reference here.
                TypeKind::Reference(referent) if self.kin(referent).is_none() => self.reference(referent),
                TypeKind::Reference(referent) if referent.is_const && !matches!(mode, Mode::Lend { .. }) => {
                    Ok(Shape { is_one_way: true, ..self.value(referent, Mode::Borrow)? })
                }
                TypeKind::Nullptr => Ok(self.unit(ty)),
                TypeKind::Record(id, _) if !self.is_plain(ty) => self.object(*id, ty, mode),
                _ => self.copy(ty),
            };
        };
        match kin {
            Kin::String | Kin::StringView => self.text(ty, mode),
            Kin::Vector | Kin::Span | Kin::List => self.sequence(ty, mode, false),
            Kin::Path => Ok(self.path(ty, mode)),
            Kin::Array => self.array(ty, mode),
            Kin::Set | Kin::Multiset | Kin::UnorderedSet | Kin::Map | Kin::Multimap | Kin::UnorderedMap => {
                self.keyed(ty, kin, mode)
            }
            Kin::Optional => self.optional(ty, mode),
            Kin::OptionalSpan => self.optional_span(ty, mode),
            Kin::Tuple => self.tuple(self.unqualified(ty), self.args(ty), mode),
            Kin::Variant => self.variant(ty, mode),
            Kin::Monostate => Ok(self.unit(ty)),
            Kin::Duration => Ok(self.duration(ty)),
            Kin::Function => self.function(ty, mode),
            Kin::UniquePtr => self.unique(ty, mode),
            Kin::SharedPtr => self.shared(ty, mode),
            Kin::WeakPtr => Ok(weak::shape(self.unqualified(ty), self.pointee(self.first_arg(ty)?)?, mode)),
            Kin::Bitset => {
                let len = ty.record().and_then(|id| self.api[id].instance.as_ref()?.length(0));
                Ok(bitset::shape(self.unqualified(ty), len.ok_or_else(|| self.unsupported(ty))?))
            }
            Kin::Complex => Err(self.unsupported(ty)),
        }
    }

    /// A mutable reference to something that is converted.
    fn edit(&mut self, ty: &Type) -> Outcome<Shape> {
        let contents = self.value(ty, Mode::Own)?;
        if contents.is_one_way || contents.is_view {
            return Err(Skip::Dangling(ty.clone().reference().spell(self.api)));
        }
        let (rust, getter, putter) = (&contents.rust, contents.getter(), contents.putter());
        let inferred = rust.elided();
        Ok(Shape {
            rust: Library::Edit.borrowing(rust.clone()),
            codec: Family::Edit.of(self.unqualified(ty)).holding([&contents.codec]),
            get: quote!(::pontoon::Edit::<#inferred>::read(__reader, #getter, #putter)),
            needs_mut: true,
            wire: Wire::InOut(Box::new(contents.clone())),
            ..Shape::of(&[&contents])
        })
    }

    fn args<'t>(&self, ty: &'t Type) -> &'t [Type] {
        if let TypeKind::Record(_, args) = &ty.kind { args } else { &[] }
    }

    fn first_arg<'t>(&self, ty: &'t Type) -> Outcome<&'t Type> {
        self.args(ty).first().ok_or_else(|| self.unsupported(ty))
    }

    fn unqualified(&self, ty: &Type) -> String {
        Type { is_const: false, is_volatile: false, ..ty.clone() }.spell(self.api)
    }
}
