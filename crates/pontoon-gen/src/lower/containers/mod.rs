//! Strings and containers where they lie: as results, and as parameters beside Rust's collections.

mod arrays;
mod kinds;
mod planning;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use quote::quote;

use super::Outcome;
use super::shape::Shapes;
use crate::config::preset::Roles;
use crate::model::codec::Family;
use crate::model::ir::*;
use crate::model::rust_type::{Borrow, Library, RustType, TraitBound};
use crate::name::Names;
use crate::plan::{Accepts, Container, Shape, Wire};

/// A container, and a bit for each of its integers that Rust spells `usize` or `isize`.
type Key = (RecordId, u64);

pub struct Containers<'a> {
    shapes: &'a Shapes<'a>,
    names: &'a Names,
    known: RefCell<HashMap<Key, Outcome<Rc<Container>>>>,
}

impl<'a> Containers<'a> {
    pub fn new(shapes: &'a Shapes, names: &'a Names) -> Self {
        Self { shapes, names, known: RefCell::default() }
    }

    /// A reference or a pointer that C++ gives. `None` if it stays converted.
    pub fn lent(&self, ty: &Type, roles: &Roles) -> Option<Outcome<Shape>> {
        if let Some(array) = self.array(ty) {
            return Some(array);
        }
        let value = ty.target();
        let is_pointer = ty.pointee().is_some() && roles.slice.is_none() && !roles.owned && !roles.is_static;
        if !is_pointer && !matches!(ty.kind, TypeKind::Reference(_))
            || self.shapes.contracts.kin(value).is_none()
        {
            return None;
        }
        let place = |target: RustType| {
            let shape = self.shapes.reference_to(value, target);
            if is_pointer { self.shapes.optional_reference(ty, shape) } else { shape }
        };
        let is_raw = is_pointer && !roles.is_reference();
        if value.is_const && (self.is_slice(value) || !self.is_read_in_place(value)) {
            return None;
        }
        if let Some(owner) = self.same_bytes(value) {
            return Some(Ok(Shape { is_raw, ..place(owner) }));
        }
        let shape = self.container(value).map(|container| Shape {
            is_raw: is_raw || container.value.is_raw,
            container: Some(container.clone()),
            ..place(container.ty.clone())
        });
        // What has no wrapper can still be copied, or be a raw pointer.
        (shape.is_ok() || !value.is_const && !is_raw).then_some(shape)
    }

    /// Lets a `const std::string &` parameter take a string that the program holds, with no copy.
    pub fn with_held_text(&self, shape: Shape, ty: &Type) -> Shape {
        let TypeKind::Reference(text) = &ty.kind else { return shape };
        let is_copied = text.is_const && shape.codec.family == Family::Span && shape.accepts.is_some();
        match (is_copied && self.kind(text) == Library::Text).then(|| self.container(text)) {
            Some(Ok(container)) => {
                let codec = Family::Borrowed.of(text.with_const(false).spell(self.shapes.api));
                Shape { codec, container: Some(container), ..shape }
            }
            _ => shape,
        }
    }

    /// Lets a parameter take the C++ object too. Only a `generic` one can, but its wrapper is the same for all.
    pub fn widened(&self, shape: Shape, ty: &Type, generic: bool) -> Shape {
        let value = ty.target();
        let is_changed = matches!(shape.wire, Wire::InOut(_));
        let is_wanted = if is_changed {
            self.kind(value) != Library::Place
        } else {
            self.is_read_in_place(value) && !self.is_slice(value)
        };
        let container = is_wanted.then(|| self.container(value).ok()).flatten();
        let Some(container) = container.filter(|it| is_changed || it.argument.is_some() && !shape.needs_mut)
        else {
            return shape;
        };
        let (stored, put) = (&container.stored, &shape.put);
        let any = |name| {
            RustType::Impl(vec![
                TraitBound::Trait(name, None, vec![stored.clone()]),
                TraitBound::MaybeUnsized,
            ])
        };
        if is_changed {
            let declared = any(Library::MutArgument).borrowed(Borrow::Exclusive);
            let prepare = quote!(::pontoon::containers::MutArgument::<#stored>::__lend(__given));
            return Shape {
                accepts: Some(Accepts { declared, prepare, lasting: None }),
                container: Some(container),
                ..shape
            };
        }
        let family = if matches!(ty.kind, TypeKind::Reference(_) | TypeKind::Pointer(_)) {
            Family::Either
        } else {
            Family::EitherValue
        };
        let codec = family.of(value.with_const(false).spell(self.shapes.api)).holding([&shape.codec]);
        if !generic {
            return Shape { codec, put: quote!(__tape.value(0usize); #put), ..shape };
        }
        let put = quote!(::pontoon::containers::Argument::<#stored>::__put(*__value, __tape););
        Shape {
            rust: any(Library::Argument).shared(),
            codec,
            put,
            container: Some(container.clone()),
            ..shape
        }
    }
}
