//! Smart pointers. They stay C++'s, with their deleters; null is `None`.

use quote::quote;

use super::{Mode, Shapes};
use crate::config::preset::Roles;
use crate::lower::Outcome;
use crate::model::class::Holding;
use crate::model::codec::{Codec, Family};
use crate::model::ir::*;
use crate::model::kin::Kin;
use crate::model::rust_type::{Library, RustType};
use crate::plan::{Accepts, Shape, Wire};

/// A parameter that takes the `T` of an `Option<T>` shape: null is often more than C++ can bear.
pub(super) fn required(shape: Shape) -> Shape {
    let declared = shape.rust.option_of().unwrap_or(&shape.rust).clone();
    Shape {
        accepts: Some(Accepts {
            declared,
            prepare: quote!(::core::option::Option::Some(__given)),
            lasting: None,
        }),
        ..shape
    }
}

impl Shapes<'_> {
    pub(super) fn unique(&self, ty: &Type, mode: Mode) -> Outcome<Shape> {
        let (pointee, spelled) = (self.first_arg(ty)?, self.unqualified(ty));
        if matches!(pointee.kind, TypeKind::Array(..)) {
            return self.unique_array(ty, pointee, mode);
        }
        if mode == Mode::Borrow {
            let target = self.types.pointee(pointee)?;
            let get = quote!(<#target as ::pontoon::Native>::from_address(__reader.value()).as_ref());
            let rust = target.shared().optional();
            return Ok(Shape {
                rust,
                codec: Family::Pointee.into(),
                get,
                is_one_way: true,
                ..Shape::of(&[])
            });
        }
        let is_deleted = self.has_default_deleter(ty);
        let class = pointee
            .record()
            .filter(|_| self.contracts.kin(pointee).is_none())
            .map(|id| (id, self.types.class(id)));
        let shape = match class {
            Some((id, class)) if is_deleted && class.holding == Holding::Opaque && class.is_ownable => {
                let path = self.types.pointee(pointee)?;
                let owner = self.owner(id, &path);
                let (rust, put) =
                    (owner.optional(), quote!(__tape.value(::pontoon::glue::address_mut(__value));));
                let inferred = rust.elided();
                Shape {
                    rust,
                    codec: Family::Unique.of(spelled),
                    put,
                    get: quote!(__reader.value::<#inferred>()),
                    ..Shape::of(&[])
                }
            }
            _ if is_deleted
                && (self.contracts.is_plain(pointee) || self.contracts.kin(pointee).is_some()) =>
            {
                let item = self.value(pointee, Mode::Own)?;
                let (rust, put, get) = (&item.rust, &item.put, &item.get);
                let filled = Shape {
                    rust: Library::Box.of(rust.clone()),
                    codec: Family::UniqueValue.of(spelled).holding([&item.codec]),
                    put: quote!(let __value = &mut **__value; #put),
                    get: quote!(::std::boxed::Box::new(#get)),
                    ..Shape::of(&[&item])
                };
                self.nullable(ty, filled)
            }
            _ => {
                let target = self.types.pointee(pointee)?;
                self.smart(ty, Library::UniquePtr.of(target), Family::UniqueWithDeleter.of(spelled), true)
            }
        };
        Ok(Shape { needs_mut: true, ..shape })
    }

    /// One that stays in C++ shows as the address of its elements.
    fn unique_array(&self, ty: &Type, array: &Type, mode: Mode) -> Outcome<Shape> {
        let element = self.types.pointee(array)?;
        if mode == Mode::Borrow {
            let rust = self.types.plain(&array.element().with_const(true).pointer())?;
            let get = quote!(__reader.value::<#rust>());
            return Ok(Shape {
                rust,
                codec: Family::Pointee.into(),
                get,
                is_one_way: true,
                ..Shape::of(&[])
            });
        }
        let filled = Shape {
            get: quote!(::pontoon::UniqueArray::<#element>::__of(__reader.value())),
            put: quote!(__value.__put(__tape);),
            rust: Library::UniqueArray.of(element),
            codec: Family::UniqueArray.of(self.unqualified(ty)),
            needs_mut: true,
            is_raw: self.contracts.is_plain(array) && self.types.bytes(array).exposes_pointers,
            ..Shape::of(&[])
        };
        Ok(self.nullable(ty, filled))
    }

    /// A `const std::unique_ptr<T>&` that holds Rust's object for the call. `None` for any other type.
    pub(super) fn lent_unique(&self, ty: &Type, kin: Kin, roles: &Roles) -> Outcome<Option<Shape>> {
        if kin != Kin::UniquePtr || !self.has_default_deleter(ty) {
            return Ok(None);
        }
        let pointee = self.first_arg(ty)?;
        if self.contracts.kin(pointee).is_some() || matches!(pointee.kind, TypeKind::Array(..)) {
            return Ok(None);
        }
        let (object, spelled) = (self.reference(pointee)?, self.unqualified(ty));
        let codec = Family::Unowned.of(spelled).with(roles.nullable);
        let lent = Shape { wire: Wire::Tape, is_temporary: true, ..object };
        Ok(Some(Shape { codec, ..if roles.nullable { self.nullable(ty, lent) } else { lent } }))
    }

    fn has_default_deleter(&self, ty: &Type) -> bool {
        let deleter =
            ty.arguments().get(1).and_then(Type::record).and_then(|id| self.api[id].instance.as_ref());
        deleter.is_some_and(|it| it.template == "std::default_delete")
    }

    pub(super) fn shared(&self, ty: &Type, mode: Mode) -> Outcome<Shape> {
        let pointee = self.first_arg(ty)?;
        let target = self.types.pointee(pointee)?;
        let (rust, codec) = (Library::SharedPtr.of(target), Family::Shared.of(self.unqualified(ty)));
        if !matches!(mode, Mode::Lend { .. }) {
            return Ok(self.smart(ty, rust, codec, false));
        }
        let put = quote!(__tape.value(::pontoon::glue::address(*__value)););
        Ok(Shape { rust: rust.shared(), codec, put, ..Shape::of(&[]) })
    }

    /// A shared pointer that C++ gives, and that is known not to be null.
    pub fn filled_shared(&self, ty: &Type) -> Outcome<Shape> {
        let (optional, target) = (self.shared(ty, Mode::Own)?, self.types.pointee(self.first_arg(ty)?)?);
        let get = &optional.get;
        Ok(Shape {
            rust: Library::SharedPtr.of(target),
            get: quote!(::pontoon::glue::not_null(#get)),
            ..optional
        })
    }

    /// One of the runtime's smart pointers, which C++ reads through its address.
    fn smart(&self, ty: &Type, rust: RustType, codec: Codec, is_moved: bool) -> Shape {
        let address = if is_moved { quote!(address_mut) } else { quote!(address) };
        let put = quote!(__tape.value(::pontoon::glue::#address(__value)););
        self.nullable(
            ty,
            Shape { get: quote!(__reader.value::<#rust>()), rust, codec, put, ..Shape::of(&[]) },
        )
    }
}
