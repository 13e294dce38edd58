//! How a value of each type crosses between Rust and C++. Each file gives both sides for one family.

mod bitset;
mod callbacks;
mod collections;
mod functions;
mod objects;
mod ordering;
mod pointers;
mod products;
mod smart;
mod streams;
mod text;
mod time;
mod weak;

use quote::quote;

use super::Outcome;
use super::types::Types;
use super::wrappers::Wrappers;
use crate::config::preset::Roles;
use crate::contract::Contracts;
use crate::model::codec::{Codec, Family};
use crate::model::ir::*;
use crate::model::kin::Kin;
use crate::model::rust_type::{Library, RustType};
use crate::model::skip::Skip;
use crate::plan::{Shape, Wire};

pub struct Shapes<'a> {
    pub api: &'a Api,
    pub contracts: &'a Contracts<'a>,
    pub types: &'a Types<'a>,
    pub wrappers: &'a Wrappers<'a>,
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
pub struct Allowed {
    /// It may be generic as a whole, and inside.
    pub generic: bool,
    pub generic_inside: bool,
    /// The result may point at it, so it must not become a temporary.
    pub may_be_kept: bool,
    /// The function makes a value of a context, which it need not have alone for that.
    pub shares_contexts: bool,
}

fn types_of(shapes: &[Shape]) -> Vec<RustType> {
    shapes.iter().map(|shape| shape.rust.clone()).collect()
}

fn codecs_of(shapes: &[Shape]) -> impl Iterator<Item = &Codec> {
    shapes.iter().map(|shape| &shape.codec)
}

impl Shapes<'_> {
    /// A parameter that Rust passes to C++.
    pub fn sent(&self, ty: &Type, roles: &Roles, allowed: Allowed) -> Outcome<Shape> {
        if let Some(shape) =
            self.described_pointer(ty, roles, Mode::Lend { generic: allowed.generic_inside }, allowed)
        {
            return shape;
        }
        if let Some(direction) =
            self.api.stream(ty).filter(|_| allowed.generic && !allowed.may_be_kept && !roles.is_static)
        {
            return Ok(self.lent_stream(ty, direction));
        }
        let value = ty.referent();
        let is_mutable = matches!(ty.kind, TypeKind::Reference(_)) && !value.element().is_const;
        let is_read_only = matches!(ty.kind, TypeKind::Reference(_)) && !is_mutable;
        let kin = self.contracts.kin(value);
        let shape = match kin {
            Some(_) if is_mutable => return self.written_back(value),
            Some(kin) if is_read_only && allowed.generic => self.lent_kin(value, kin, roles, allowed)?,
            Some(kin) => self.sent_kin(value, kin, roles, allowed)?,
            None if value.function().is_some() => return functions::reference(self, value, true),
            None if is_read_only && self.contracts.is_array_of_objects(value) => {
                return self.lent_array(value, allowed);
            }
            None if is_mutable && self.is_shared_object(value, allowed.shares_contexts) => {
                self.shared_reference(value)?
            }
            None if self.is_taken(ty) => self.value(value, Mode::Own)?,
            None if is_mutable || ty.is_reference() && !self.contracts.is_plain(value) => {
                self.reference(value)?
            }
            None if is_read_only && (allowed.may_be_kept || !value.is_scalar()) => self.reference(value)?,
            // Copying a handle costs little, and the caller keeps theirs.
            None if self.is_copyable_handle(value) => {
                return self.value(value, Mode::Borrow);
            }
            None => self.value(value, Mode::Own)?,
        };
        let may_convert =
            allowed.generic && !allowed.may_be_kept && kin.is_none() && (is_read_only || !ty.is_reference());
        if may_convert { self.widened(shape, ty) } else { Ok(shape) }
    }

    /// A const reference. C++ only looks, so what cannot be copied for it must still be Rust's afterwards.
    fn lent_kin(&self, ty: &Type, kin: Kin, roles: &Roles, allowed: Allowed) -> Outcome<Shape> {
        if let Some(shape) = self.lent_unique(ty, kin, roles)? {
            return Ok(shape);
        }
        let mut shape = self.sent_kin(ty, kin, roles, allowed)?;
        let allocator =
            ty.arguments().get(1).and_then(Type::record).and_then(|id| self.api[id].instance.as_ref());
        let is_standard = self.unqualified(ty).starts_with("std::vector<")
            && allocator.is_some_and(|it| it.template == "std::allocator");
        if shape.codec.family == Family::Buffer && is_standard {
            shape.codec.family = Family::Facade;
        }
        Ok(if shape.needs_mut { self.written_back(&ty.with_const(false)).unwrap_or(shape) } else { shape })
    }

    fn sent_kin(&self, ty: &Type, kin: Kin, roles: &Roles, allowed: Allowed) -> Outcome<Shape> {
        match kin {
            Kin::Function if allowed.generic && !roles.nullable => self.closure(ty, roles.scoped),
            Kin::Function | Kin::SharedPtr if roles.nullable => {
                let filled = self.value(ty, Mode::Lend { generic: false })?;
                Ok(self.nullable(ty, filled))
            }
            Kin::UniquePtr if !roles.nullable => Ok(smart::required(self.value(ty, Mode::Own)?)),
            Kin::String | Kin::StringView => self.sent_text(ty, allowed.generic),
            Kin::Vector | Kin::Span | Kin::List => {
                self.sequence(ty, Mode::Lend { generic: allowed.generic_inside }, true)
            }
            _ => self.value(ty, Mode::Lend { generic: allowed.generic_inside }),
        }
    }

    /// What C++ gives to Rust: a result, or a callback's argument. `copy` forbids borrowing.
    pub fn received(&self, ty: &Type, roles: &Roles, copy: bool) -> Outcome<Shape> {
        let mode = if copy { Mode::Own } else { Mode::Borrow };
        if let Some(shape) = self.described_pointer(ty, roles, mode, Allowed::default()) {
            return shape;
        }
        let value = ty.referent();
        let is_lvalue = matches!(ty.kind, TypeKind::Reference(_));
        match self.contracts.kin(value) {
            _ if ty.is_void() => Ok(Shape::void()),
            Some(Kin::StringView | Kin::Span | Kin::OptionalSpan) if !is_lvalue || value.is_const => {
                self.value(value, mode)
            }
            _ if value.function().is_some() => functions::reference(self, value, false),
            _ if !is_lvalue => self.value(value, Mode::Own),
            _ if copy => self.copied(value),
            Some(_) if value.is_const => self.value(value, Mode::Borrow),
            Some(_) => self.written_back(value),
            None => self.reference(value),
        }
    }

    fn copied(&self, ty: &Type) -> Outcome<Shape> {
        match ty.record().filter(|_| self.contracts.kin(ty).is_none() && !self.contracts.is_plain(ty)) {
            Some(id) if !self.types.class(id).is_copyable => {
                Err(Skip::NotCopyable(self.api[id].head.qualified.clone()))
            }
            _ => self.value(ty, Mode::Own),
        }
    }

    /// What a callback gives back to C++.
    pub fn returned(&self, ty: &Type, roles: &Roles) -> Outcome<Shape> {
        let shape = self.received(ty, roles, false)?;
        let is_converted = self.contracts.kin(ty.target()).is_some();
        let would_dangle = is_converted && (ty.is_reference() || ty.pointee().is_some() || shape.is_view);
        match ty.kind {
            _ if would_dangle => Err(Skip::Dangling(ty.spell(self.api))),
            TypeKind::Rvalue(_) => Err(self.types.unsupported(ty)),
            _ if shape.is_one_way => Err(self.types.unsupported(ty)),
            _ => Ok(shape),
        }
    }

    pub fn owned(&self, ty: &Type) -> Outcome<Shape> {
        self.value(ty, Mode::Own)
    }

    fn value(&self, ty: &Type, mode: Mode) -> Outcome<Shape> {
        let Some(kin) = self.contracts.kin(ty) else {
            return match &ty.kind {
                // Only a tuple's element is a reference here.
                TypeKind::Reference(referent) if self.contracts.kin(referent).is_none() => {
                    self.reference(referent)
                }
                TypeKind::Reference(referent) if referent.is_const && !matches!(mode, Mode::Lend { .. }) => {
                    Ok(Shape { is_one_way: true, ..self.value(referent, Mode::Borrow)? })
                }
                TypeKind::Nullptr => Ok(self.unit(ty)),
                TypeKind::Record(id, _) if !self.contracts.is_plain(ty) => self.object(*id, ty, mode),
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
            Kin::Tuple => self.tuple(self.unqualified(ty), ty.arguments(), mode),
            Kin::Variant => self.variant(ty, mode),
            Kin::Monostate => Ok(self.unit(ty)),
            Kin::Duration => Ok(time::duration(self.unqualified(ty))),
            Kin::SystemTime => Ok(time::system_time(self.unqualified(ty))),
            Kin::Instant => Ok(time::instant(self.unqualified(ty))),
            Kin::Ordering => Ok(ordering::total(self.unqualified(ty))),
            Kin::PartialOrdering => Ok(ordering::partial(self.unqualified(ty))),
            Kin::Function => self.function(ty, mode),
            Kin::UniquePtr => self.unique(ty, mode),
            Kin::SharedPtr => self.shared(ty, mode),
            Kin::WeakPtr => {
                Ok(weak::shape(self.unqualified(ty), self.types.pointee(self.first_arg(ty)?)?, mode))
            }
            Kin::Bitset => {
                let len = ty.record().and_then(|id| self.api[id].instance.as_ref()?.length(0));
                Ok(bitset::shape(self.unqualified(ty), len.ok_or_else(|| self.types.unsupported(ty))?))
            }
            Kin::Complex => Err(self.types.unsupported(ty)),
        }
    }

    /// A mutable reference to something that is converted.
    fn written_back(&self, ty: &Type) -> Outcome<Shape> {
        let contents = self.value(ty, Mode::Own)?;
        if contents.is_one_way || contents.is_view {
            return Err(Skip::Dangling(ty.clone().reference().spell(self.api)));
        }
        let (rust, getter, putter) = (&contents.rust, contents.getter(), contents.putter());
        let inferred = rust.elided();
        Ok(Shape {
            rust: Library::WriteBack.borrowing(rust.clone()),
            codec: Family::WriteBack.of(self.unqualified(ty)).holding([&contents.codec]),
            get: quote!(::pontoon::glue::WriteBack::<#inferred>::read(__reader, #getter, #putter)),
            needs_mut: true,
            wire: Wire::InOut(Box::new(contents.clone())),
            ..Shape::of(&[&contents])
        })
    }

    fn first_arg<'t>(&self, ty: &'t Type) -> Outcome<&'t Type> {
        ty.arguments().first().ok_or_else(|| self.types.unsupported(ty))
    }

    fn unqualified(&self, ty: &Type) -> String {
        Type { is_const: false, is_volatile: false, ..ty.clone() }.spell(self.api)
    }
}
