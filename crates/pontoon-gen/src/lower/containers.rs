//! Strings and containers where they lie: as results, and as parameters beside Rust's collections.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use quote::{format_ident, quote};

use super::Outcome;
use super::shape::{Allowed, Shapes};
use crate::config::preset::Roles;
use crate::model::class::Holding;
use crate::model::codec::{Codec, Family};
use crate::model::ir::*;
use crate::model::kin::Kin;
use crate::model::rust_type::{Borrow, Declared, Library, Lifetime, RustType, TraitBound, TypeDeclaration};
use crate::model::skip::Skip;
use crate::model::tokens::local_path;
use crate::name::{Names, module};
use crate::plan::{Accepts, Argument, CONTAINERS, Container, Elements, Shape, Wire};

/// The type parameters of an `impl Argument`.
const PARAMETERS: [&str; 8] = ["__A", "__B", "__C", "__D", "__E", "__F", "__G", "__H"];

pub struct Containers<'a> {
    shapes: &'a Shapes<'a>,
    names: &'a Names,
    known: RefCell<HashMap<(RecordId, u64), Outcome<Rc<Container>>>>,
}

impl<'a> Containers<'a> {
    pub fn new(shapes: &'a Shapes, names: &'a Names) -> Self {
        Self { shapes, names, known: RefCell::default() }
    }

    /// A reference or a pointer that C++ gives. `None` if it stays converted.
    pub fn lent(&self, ty: &Type, roles: &Roles) -> Option<Outcome<Shape>> {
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

    /// The runtime's type for it.
    fn kind(&self, ty: &Type) -> Library {
        let (api, first) = (self.shapes.api, ty.arguments().first());
        // A look-alike need not have the methods.
        let kin = ty
            .record()
            .filter(|&id| api[id].head.qualified.starts_with("std::"))
            .and(self.shapes.contracts.kin(ty));
        match kin {
            Some(Kin::String) if first.and_then(Type::prim).is_none_or(|it| it.size() == 1) => Library::Text,
            Some(Kin::String) => Library::Vector,
            Some(Kin::Vector)
                if first.is_some_and(|it| self.has_same_bytes(it) && it.prim() != Some(Prim::Bool)) =>
            {
                Library::Vector
            }
            Some(Kin::Vector | Kin::List) => Library::Sequence,
            Some(Kin::Set | Kin::Multiset | Kin::UnorderedSet) => Library::Set,
            Some(Kin::Map | Kin::Multimap | Kin::UnorderedMap) => Library::Map,
            _ => Library::Place,
        }
    }

    fn has_same_bytes(&self, ty: &Type) -> bool {
        let contracts = self.shapes.contracts;
        contracts.is_plain(ty) || ty.record().is_some_and(|id| contracts.holding(id) == Holding::Relocatable)
    }

    /// Whether a const reference to it is text or a slice, which is in place already.
    fn is_slice(&self, ty: &Type) -> bool {
        let is_flat = |it: &Type| {
            it.record().is_none_or(|id| {
                self.shapes.contracts.is_plain(it) || self.shapes.types.class(id).is_copyable
            })
        };
        match self.kind(ty) {
            Library::Vector => ty.arguments().first().is_some_and(is_flat),
            kind => kind == Library::Text,
        }
    }

    /// Whether a reference to each of its elements is as good to read as the element converted.
    fn is_read_in_place(&self, ty: &Type) -> bool {
        let is_readable =
            |element: &Type| self.shapes.contracts.kin(element).is_none() || self.is_read_in_place(element);
        self.kind(ty) != Library::Place && self.shapes.contracts.elements(ty).take(2).all(is_readable)
    }

    /// A `std::unique_ptr` to an object has the bytes of an `Option<Owned<T>>`.
    fn same_bytes(&self, ty: &Type) -> Option<RustType> {
        self.shapes
            .owned(ty)
            .ok()
            .filter(|shape| shape.codec.family == Family::Unique && !shape.rust.borrows())
            .map(|shape| shape.rust)
    }

    fn container(&self, ty: &Type) -> Outcome<Rc<Container>> {
        let id = ty.record().ok_or_else(|| self.shapes.types.unsupported(ty))?;
        let key = (
            id,
            self.pointer_sized(ty).into_iter().take(64).rev().fold(0, |bits, is| bits << 1 | u64::from(is)),
        );
        if let Some(known) = self.known.borrow().get(&key) {
            return known.clone();
        }
        let container = self.plan(&ty.with_const(false), key).map(Rc::new);
        self.known.borrow_mut().insert(key, container.clone());
        container
    }

    /// For each integer of eight bytes in it, whether it is a `usize` or an `isize`.
    fn pointer_sized(&self, ty: &Type) -> Vec<bool> {
        match ty.prim().filter(|prim| prim.is_integer() && prim.size() == 8) {
            Some(_) => vec![
                self.shapes
                    .types
                    .plain(ty)
                    .is_ok_and(|it| matches!(it.unaliased(), RustType::Primitive("usize" | "isize"))),
            ],
            None => self
                .shapes
                .contracts
                .elements(ty.target().element())
                .flat_map(|element| self.pointer_sized(element))
                .collect(),
        }
    }

    fn plan(&self, ty: &Type, (id, sizes): (RecordId, u64)) -> Outcome<Container> {
        let (api, kind, value) = (self.shapes.api, self.kind(ty), self.shapes.owned(ty)?);
        // Its type has no lifetime for what its elements point at.
        if value.is_one_way || value.is_view || value.rust.borrows() || value.rust.mentions(Lifetime::Open) {
            return Err(Skip::Dangling(ty.clone().reference().spell(api)));
        }
        let mut inner = Vec::new();
        let mut elements = |at: usize| self.elements(ty, &ty.arguments()[at], &mut inner).map(Some);
        let (keys, items) = match kind {
            Library::Vector | Library::Sequence => (None, elements(0)?),
            Library::Set => (elements(0)?, None),
            Library::Map => (elements(0)?, elements(1)?),
            _ => (None, None),
        };
        let (spelled, whole, is_copyable) = (ty.spell(api), &value.codec, self.is_copyable(ty));
        let codec = |elements: &Option<Elements>| {
            elements.as_ref().map_or(Codec::default(), |it| it.value.codec.clone())
        };
        let server = match kind {
            Library::Text => format!("Text<{spelled}, {whole}>"),
            Library::Vector | Library::Sequence => {
                format!("Items<{spelled}, {whole}, {}, {is_copyable}>", codec(&items))
            }
            Library::Set | Library::Map => {
                format!("Keys<{spelled}, {whole}, {}, {}, {is_copyable}>", codec(&keys), codec(&items))
            }
            _ => format!("Place<{spelled}, {whole}, {is_copyable}>"),
        };
        let name = self.name(id, sizes);
        let declared = |declaration, depth: usize| {
            let path =
                local_path(&Vec::from_iter(CONTAINERS[..depth].iter().map(|&it| it.to_owned())), &name);
            Declared { declaration, is_local: true, path, lifetime: None }
        };
        let stored = RustType::Declared(declared(TypeDeclaration::Stored(id, sizes), 2));
        Ok(Container {
            qualified: api[id].head.qualified.clone(),
            ty: RustType::Alias(
                declared(TypeDeclaration::Container(id, sizes), 1),
                kind.of(stored.clone()).into(),
            ),
            stored,
            wrapper: self.shapes.wrappers.container(&name, &server)?,
            has_repeated_keys: matches!(api[id].kin, Some(Kin::Multimap | Kin::Multiset)),
            argument: (is_copyable && self.is_read_in_place(ty) && !self.is_slice(ty))
                .then(|| self.argument(ty))
                .flatten(),
            name,
            value,
            is_copyable,
            keys,
            items,
            inner,
        })
    }

    /// They share one module, so a look-alike's name starts with its namespaces.
    fn name(&self, id: RecordId, sizes: u64) -> String {
        let (head, own) = (&self.shapes.api[id].head, self.names.records[id.0].clone());
        let outer = module(&head.scope).into_iter().skip(usize::from(head.qualified.starts_with("std::")));
        let suffix = match sizes {
            0 => None,
            1 => Some("usize".to_owned()),
            bits => Some(format!("usize{bits}")),
        };
        Vec::from_iter(outer.chain([own]).chain(suffix)).join("_")
    }

    fn elements(&self, container: &Type, ty: &Type, inner: &mut Vec<Rc<Container>>) -> Outcome<Elements> {
        let (value, contracts) = (self.shapes.owned(ty)?, self.shapes.contracts);
        let kind = match (contracts.kin(ty), self.same_bytes(ty)) {
            _ if ty.prim() == Some(Prim::Bool) && contracts.kin(container) == Some(Kin::Vector) => {
                Library::BitElement.bare()
            }
            (_, Some(owner)) => Library::SameElement.of(owner),
            (None, _) if contracts.is_plain(ty) => Library::SameElement.of(value.rust.clone()),
            (None, _) => Library::ClassElement.of(self.shapes.types.pointee(ty)?),
            (Some(_), _) => {
                let nested = self.container(ty)?;
                inner.push(nested.clone());
                match self.kind(ty) {
                    Library::Text => Library::WordElement.of(nested.stored.clone()),
                    _ => Library::NestedElement.of(nested.ty.clone()),
                }
            }
        };
        Ok(Elements { value, kind })
    }

    /// C++'s own trait says that any container is.
    fn is_copyable(&self, ty: &Type) -> bool {
        match (self.shapes.contracts.kin(ty), ty.record()) {
            (Some(Kin::UniquePtr), _) => false,
            (Some(kin), _) => {
                kin.shares_its_target() || self.shapes.contracts.elements(ty).all(|it| self.is_copyable(it))
            }
            (None, Some(id)) => self.shapes.contracts.is_plain(ty) || self.shapes.types.class(id).is_copyable,
            (None, None) => true,
        }
    }

    /// The parameter's type as it is without a container, with a name for each `impl Trait`.
    fn argument(&self, ty: &Type) -> Option<Argument> {
        let allowed = Allowed { generic: true, generic_inside: true, ..Allowed::default() };
        let Shape { rust, put, .. } = self.shapes.sent(ty, &Roles::default(), allowed).ok()?;
        let collection = rust.referent()?.1.unaliased();
        // A generic parameter coerces nothing, so an object can be whatever leads to one.
        if let RustType::Slice(element) = &collection
            && let Some((_, class)) = element.referent().filter(|(_, target)| target.class().is_some())
        {
            let address = quote!(::pontoon::glue::address(::core::convert::AsRef::<#class>::as_ref(__value)));
            return Some(Argument {
                generics: vec![quote!(__A: ::core::convert::AsRef<#class>)],
                ty: RustType::Parameter(PARAMETERS[0]).slice(),
                put: quote!(__tape.each(*__value, |__tape, __value| __tape.value(#address));),
                empty: Some((**element).clone()),
            });
        }
        let generics = RefCell::new(Vec::new());
        let ty = collection.rewritten(&|part| {
            let RustType::Impl(bounds) = part else { return None };
            let name = PARAMETERS.get(generics.borrow().len())?;
            let parameter = format_ident!("{name}");
            generics.borrow_mut().push(quote!(#parameter: #(#bounds)+*));
            Some(RustType::Parameter(name))
        });
        (!ty.is_generic()).then(|| Argument { generics: generics.take(), ty, put, empty: None })
    }
}
