//! Smart pointers. They stay C++'s, with their deleters; null is `None`.

use proc_macro2::TokenTree;
use quote::quote;

use super::{Accepts, Mode, Shape, Wire};
use crate::ir::*;
use crate::lower::classes::Holding;
use crate::lower::tokens::elided;
use crate::lower::{Lowering, Outcome};
use crate::preset::{Kin, Roles};

/// A parameter that takes the `T` of an `Option<T>` shape: null is often more than C++ can bear.
pub(super) fn required(shape: Shape) -> Shape {
    let trees: Vec<TokenTree> = shape.rust.clone().into_iter().collect();
    let open = trees
        .iter()
        .position(|tree| matches!(tree, TokenTree::Punct(it) if it.as_char() == '<'))
        .unwrap_or(0);
    let declared = trees[open + 1..trees.len() - 1].iter().cloned().collect();
    Shape {
        accepts: Some(Accepts {
            declared,
            prepare: quote!(::core::option::Option::Some(__given)),
            lasting: None,
        }),
        ..shape
    }
}

impl Lowering<'_> {
    pub(super) fn unique(&mut self, ty: &Type, mode: Mode) -> Outcome<Shape> {
        let (pointee, spelled) = (self.first_arg(ty)?, self.unqualified(ty));
        if matches!(pointee.kind, TypeKind::Array(..)) {
            return Err(self.unsupported(ty));
        }
        if mode == Mode::Borrow {
            let target = self.pointee(pointee)?;
            let get = quote!(<#target as ::pontoon::Native>::from_address(__reader.value()).as_ref());
            let rust = quote!(::core::option::Option<&'a #target>);
            return Ok(Shape {
                rust,
                codec: "pontoon::Pointee".into(),
                get,
                is_one_way: true,
                ..Shape::of(&[])
            });
        }
        let is_deleted = self.has_default_deleter(ty);
        let class = pointee.record().filter(|_| self.kin(pointee).is_none()).map(|id| (id, self.class(id)));
        let shape = match class {
            Some((id, class)) if is_deleted && class.holding == Holding::Opaque && class.is_ownable => {
                let path = self.pointee(pointee)?;
                let owner = self.owner(id, &path);
                let (rust, put) = (
                    quote!(::core::option::Option<#owner>),
                    quote!(__tape.value(::pontoon::glue::address_mut(__value));),
                );
                let inferred = elided(&rust);
                Shape {
                    rust,
                    codec: format!("pontoon::Unique<{spelled}>"),
                    put,
                    get: quote!(__reader.value::<#inferred>()),
                    ..Shape::of(&[])
                }
            }
            _ if is_deleted && (self.is_plain(pointee) || self.kin(pointee).is_some()) => {
                let item = self.value(pointee, Mode::Own)?;
                let (rust, put, get) = (&item.rust, &item.put, &item.get);
                let filled = Shape {
                    rust: quote!(::std::boxed::Box<#rust>),
                    codec: format!("pontoon::UniqueValue<{spelled}, {}>", item.codec),
                    put: quote!(let __value = &mut **__value; #put),
                    get: quote!(::std::boxed::Box::new(#get)),
                    ..Shape::of(&[&item])
                };
                self.nullable(ty, filled)
            }
            _ => {
                let target = self.pointee(pointee)?;
                self.smart(
                    ty,
                    quote!(::pontoon::UniquePtr<#target>),
                    format!("pontoon::UniqueWithDeleter<{spelled}>"),
                    true,
                )
            }
        };
        Ok(Shape { needs_mut: true, ..shape })
    }

    /// A `const std::unique_ptr<T>&` that holds Rust's object for the call. `None` for any other type.
    pub(super) fn lent_unique(&mut self, ty: &Type, kin: Kin, roles: &Roles) -> Outcome<Option<Shape>> {
        if kin != Kin::UniquePtr || !self.has_default_deleter(ty) {
            return Ok(None);
        }
        let pointee = self.first_arg(ty)?;
        if self.kin(pointee).is_some() || matches!(pointee.kind, TypeKind::Array(..)) {
            return Ok(None);
        }
        let (object, spelled) = (self.reference(pointee)?, self.unqualified(ty));
        let codec = format!("pontoon::Unowned<{spelled}, {}>", roles.nullable);
        let lent = Shape { wire: Wire::Tape, is_temporary: true, ..object };
        Ok(Some(Shape { codec, ..if roles.nullable { self.nullable(ty, lent) } else { lent } }))
    }

    fn has_default_deleter(&self, ty: &Type) -> bool {
        let deleter =
            self.args(ty).get(1).and_then(Type::record).and_then(|id| self.api[id].instance.as_ref());
        deleter.is_some_and(|it| it.template == "std::default_delete")
    }

    pub(super) fn shared(&mut self, ty: &Type, mode: Mode) -> Outcome<Shape> {
        let pointee = self.first_arg(ty)?;
        let target = self.pointee(pointee)?;
        let (rust, codec) =
            (quote!(::pontoon::SharedPtr<#target>), format!("pontoon::Shared<{}>", self.unqualified(ty)));
        if !matches!(mode, Mode::Lend { .. }) {
            return Ok(self.smart(ty, rust, codec, false));
        }
        let put = quote!(__tape.value(::pontoon::glue::address(*__value)););
        Ok(Shape { rust: quote!(&'a #rust), codec, put, ..Shape::of(&[]) })
    }

    /// A shared pointer that C++ gives, and that is known not to be null.
    pub(in crate::lower) fn filled_shared(&mut self, ty: &Type) -> Outcome<Shape> {
        let (optional, target) = (self.shared(ty, Mode::Own)?, self.pointee(self.first_arg(ty)?)?);
        let get = &optional.get;
        Ok(Shape {
            rust: quote!(::pontoon::SharedPtr<#target>),
            get: quote!(::pontoon::glue::not_null(#get)),
            ..optional
        })
    }

    /// One of the runtime's smart pointers, which C++ reads through its address.
    fn smart(&self, ty: &Type, rust: proc_macro2::TokenStream, codec: String, is_moved: bool) -> Shape {
        let address = if is_moved { quote!(address_mut) } else { quote!(address) };
        let put = quote!(__tape.value(::pontoon::glue::#address(__value)););
        self.nullable(
            ty,
            Shape { get: quote!(__reader.value::<#rust>()), rust, codec, put, ..Shape::of(&[]) },
        )
    }
}
