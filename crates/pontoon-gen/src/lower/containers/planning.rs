//! The marker type, the wrapper and the elements of each container.

use std::cell::RefCell;
use std::rc::Rc;

use quote::{format_ident, quote};

use super::{Containers, Key};
use crate::config::preset::Roles;
use crate::lower::Outcome;
use crate::lower::shape::Allowed;
use crate::model::codec::Codec;
use crate::model::ir::*;
use crate::model::kin::Kin;
use crate::model::rust_type::{Declared, Library, Lifetime, RustType, TypeDeclaration};
use crate::model::skip::Skip;
use crate::model::tokens::local_path;
use crate::name::module;
use crate::plan::{Argument, CONTAINERS, Container, Elements, Shape};

/// The type parameters of an `impl Argument`.
const PARAMETERS: [&str; 8] = ["__A", "__B", "__C", "__D", "__E", "__F", "__G", "__H"];

impl Containers<'_> {
    pub(super) fn container(&self, ty: &Type) -> Outcome<Rc<Container>> {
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

    fn plan(&self, ty: &Type, (id, sizes): Key) -> Outcome<Container> {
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
