//! Plain values, class objects, and references to either.

use proc_macro2::TokenStream;
use quote::quote;

use super::{Mode, Shapes};
use crate::lower::Outcome;
use crate::model::class::Holding;
use crate::model::codec::Family;
use crate::model::ir::*;
use crate::model::rust_type::{Borrow, Library, Lifetime, RustType, TraitBound};
use crate::model::skip::Skip;
use crate::plan::{Accepts, Direct, Shape, Wire};

impl Shapes<'_> {
    /// A number or pointer that C++ takes as `ty` and Rust passes as `abi`.
    pub(super) fn scalar(
        &self,
        ty: &Type,
        rust: RustType,
        abi: RustType,
        send: TokenStream,
        receive: Option<TokenStream>,
    ) -> Shape {
        let spelled = self.unqualified(ty);
        let cpp = self
            .api
            .underlying(ty)
            .map_or("void *".to_owned(), |prim| self.unqualified(&TypeKind::Prim(prim).into()));
        // C converts both ways by itself, and may have no name for the type.
        let (argument, store) = match self.api.is_cxx {
            true => (format!("({spelled})$"), format!("*({spelled} *)pn_out = $;")),
            false => ("$".to_owned(), format!("*({cpp} *)pn_out = ({cpp})($);")),
        };
        let direct = Direct { out: abi.clone(), abi, cpp, send, argument, store, receive };
        let (Direct { abi, send, .. }, received) = (&direct, direct.received());
        Shape {
            rust,
            codec: Family::Value.of(spelled),
            put: quote!(__tape.value::<#abi>(#send);),
            get: quote!({ let __abi = __reader.value::<#abi>(); #received }),
            wire: Wire::Direct(direct.into()),
            ..Shape::default()
        }
    }

    pub(super) fn copy(&self, ty: &Type) -> Outcome<Shape> {
        let (rust, spelled) = (self.types.plain(ty)?, self.unqualified(ty));
        let mut shape = self.scalar(ty, rust.clone(), rust.clone(), quote!(*__value), None);
        shape.get = quote!(__reader.value::<#rust>());
        shape.is_raw = self.types.bytes(ty).exposes_pointers;
        shape.is_key = self.api.underlying(ty).is_some_and(|prim| !prim.is_float());
        shape.is_temporary = true;
        if let (Wire::Direct(direct), Sugar::VaListByValue) = (&mut shape.wire, ty.sugar) {
            direct.argument = format!("*({spelled} *)$");
            shape.codec = Family::Ref.of(&spelled);
        }
        if let (Wire::Direct(direct), false) = (&mut shape.wire, ty.is_scalar()) {
            (direct.abi, direct.cpp) = (RustType::address(), "void *".to_owned());
            (direct.send, direct.argument) =
                (quote!(::pontoon::glue::address(__value)), format!("*({spelled} const *)$"));
            direct.store = match self.api.is_cxx {
                _ if matches!(ty.kind, TypeKind::Array(..)) => {
                    format!("__builtin_memcpy(pn_out, ($), sizeof({spelled}));")
                }
                true => format!("::new (pn_out) {spelled}($);"),
                false => {
                    format!("{spelled} pn_value = $; __builtin_memcpy(pn_out, &pn_value, sizeof pn_value);")
                }
            };
        }
        Ok(shape)
    }

    pub(super) fn reference(&self, referent: &Type) -> Outcome<Shape> {
        // Nothing tells Rust that a volatile value changes under its reference.
        if referent.is_volatile || matches!(referent.kind, TypeKind::Array(_, None)) {
            return Err(self.types.unsupported(&referent.clone().reference()));
        }
        Ok(self.reference_to(referent, self.types.pointee(referent)?))
    }

    /// The same where Rust sees the referent as a `target`.
    pub fn reference_to(&self, referent: &Type, target: RustType) -> Shape {
        // Other threads may have an atomic too, and a `&` can change one.
        let (spelled, is_mutable) =
            (referent.spell(self.api), !referent.element().is_const && !referent.is_atomic());
        let pointer = quote!(<#target as ::pontoon::Native>::from_address(__abi));
        let (send, receive) = match is_mutable {
            true => (quote!(::pontoon::glue::address_mut(&mut **__value)), quote!(&mut *#pointer)),
            false => (quote!(::pontoon::glue::address(&**__value)), quote!(&*#pointer)),
        };
        let (ty, rust) = (
            TypeKind::Pointer(Box::new(referent.clone())),
            target.borrowed(Borrow::exclusive_if(is_mutable)),
        );
        let mut shape = self.scalar(&ty.into(), rust, RustType::address(), send, Some(receive));
        shape.codec = Family::Ref.of(&spelled);
        shape.needs_mut = is_mutable;
        shape.is_view = true;
        shape.is_raw = self.contracts.is_plain(referent) && self.types.bytes(referent).exposes_pointers;
        if let Wire::Direct(direct) = &mut shape.wire {
            let address = if self.api.is_cxx { "pontoon::address" } else { "(void *)&" };
            (direct.argument, direct.store) =
                (format!("*({spelled} *)$"), format!("*(void **)pn_out = {address}($);"));
        }
        shape
    }

    /// Whether it is a class that stays in place, and that C++ changes through a `&`.
    pub(super) fn is_shared_object(&self, ty: &Type, shares_contexts: bool) -> bool {
        let class = ty.record().filter(|_| self.contracts.is_opaque(ty)).map(|id| self.types.class(id));
        class.is_some_and(|it| it.is_shared || it.is_interior_mutable || it.is_context && shares_contexts)
    }

    /// Whether it is a `T &&` for which Rust gives up the owner, since what C++ leaves of it is of no use.
    pub(super) fn is_taken(&self, ty: &Type) -> bool {
        let TypeKind::Rvalue(value) = &ty.kind else { return false };
        let is_owned = |id: RecordId| {
            let class = self.types.class(id);
            class.is_ownable && matches!(class.holding, Holding::Opaque | Holding::Relocatable)
        };
        !value.is_const && !self.contracts.is_plain(value) && value.record().is_some_and(is_owned)
    }

    pub(super) fn is_copyable_handle(&self, ty: &Type) -> bool {
        let class = ty.record().map(|id| self.types.class(id));
        class.is_some_and(|it| it.is_shared && it.is_copyable && it.holding == Holding::Relocatable)
    }

    /// A reference that is mutable in C++ alone.
    pub(super) fn shared_reference(&self, referent: &Type) -> Outcome<Shape> {
        let (mutable, mut shape) = (self.reference(referent)?, self.reference(&referent.with_const(true))?);
        if let (Wire::Direct(direct), Wire::Direct(mutable)) = (&mut shape.wire, mutable.wire) {
            direct.argument = mutable.argument;
        }
        Ok(Shape { codec: mutable.codec, ..shape })
    }

    /// A class that is not plain, by value. Going to C++ it is moved from, and Rust destroys the rest.
    pub(super) fn object(&self, id: RecordId, ty: &Type, mode: Mode) -> Outcome<Shape> {
        let (class, name) = (self.types.class(id), self.api[id].head.qualified.clone());
        if mode == Mode::Borrow || matches!(mode, Mode::Lend { .. }) && class.is_copyable {
            return Ok(Shape { is_view: false, ..self.reference(&ty.with_const(true))? });
        }
        let (path, spelled) = (self.types.pointee(ty)?, self.unqualified(ty));
        let (rust, object, codec, store) = match class.holding {
            Holding::Incomplete | Holding::Plain => return Err(self.types.unsupported(ty)),
            _ if !class.is_ownable => return Err(Skip::NotOwnable(name)),
            Holding::Relocatable => {
                (path, quote!(__value), Family::Inline, format!("::new (pn_out) {spelled}($);"))
            }
            Holding::Opaque => (
                self.owner(id, &path),
                quote!(&mut **__value),
                Family::Boxed,
                format!("*(void **)pn_out = {};", self.wrappers.allocation(id, &spelled)),
            ),
        };
        let (send, out) = (quote!(::pontoon::glue::address_mut(#object)), rust.elided());
        let argument = format!("std::move(*({spelled} *)$)");
        Ok(Shape {
            rust,
            codec: codec.of(&spelled),
            put: quote!(__tape.value(#send);),
            get: quote!(__reader.value::<#out>()),
            wire: Wire::Direct(Box::new(Direct {
                abi: RustType::address(),
                cpp: "void *".into(),
                send,
                argument,
                store,
                out,
                receive: None,
            })),
            needs_mut: true,
            ..Shape::default()
        })
    }

    /// A new object of the C++ `subclass` of a class that Rust implements, joined with that implementation.
    pub fn implemented(&self, subclass: &RustType) -> Shape {
        let direct = Direct {
            abi: RustType::address(),
            cpp: "void *".into(),
            send: TokenStream::new(),
            argument: String::new(),
            store: "*(void **)pn_out = $;".into(),
            out: Library::Owned.of(subclass.clone()),
            receive: Some(quote!(::pontoon::Subclass::__join(__abi, __shared))),
        };
        Shape {
            rust: Library::Subclass.of_all(vec![subclass.clone(), RustType::Parameter("Implementation")]),
            wire: Wire::Direct(direct.into()),
            is_one_way: true,
            ..Shape::default()
        }
    }

    /// What owns an object of an opaque class.
    pub(super) fn owner(&self, id: RecordId, class: &RustType) -> RustType {
        if self.types.class(id).is_borrowing {
            Library::Borrowing.borrowing(class.clone())
        } else {
            Library::Owned.of(class.clone())
        }
    }

    /// Lets a parameter take what C++ would convert to it.
    pub(super) fn widened(&self, shape: Shape, ty: &Type) -> Outcome<Shape> {
        let value = ty.referent();
        let into = |shape: Shape| {
            let rust = &shape.rust;
            let accepts = Accepts {
                declared: Library::Into.implemented(rust.clone()),
                prepare: quote!(::core::convert::Into::<#rust>::into(__given)),
                lasting: None,
            };
            Shape { accepts: Some(accepts), ..shape }
        };
        if value.pointee().is_some_and(|pointee| self.contracts.is_opaque(pointee)) {
            return Ok(into(shape));
        }
        let class = value
            .record()
            .filter(|_| self.contracts.as_array_or_complex(value).is_none())
            .map(|id| self.types.class(id));
        match class.filter(|class| class.converts && class.is_ownable) {
            None => Ok(shape),
            Some(class) if class.has_lifetime && !ty.is_reference() && !class.is_copyable => Ok(shape),
            Some(class) if !class.has_lifetime && class.holding == Holding::Plain => {
                Ok(into(self.copy(value)?))
            }
            Some(class) if !class.has_lifetime && !ty.is_reference() => Ok(into(shape)),
            // What a view is made from has to be held until the call returns, also if C++ takes it by value.
            Some(_) => {
                let shape = self.reference(&value.with_const(true))?;
                let class = self.types.pointee(value)?;
                let accepts = Accepts {
                    declared: RustType::Impl(vec![TraitBound::Trait(
                        Library::IntoRef,
                        Some(Lifetime::A),
                        vec![class.clone()],
                    )]),
                    prepare: quote!(::pontoon::IntoRef::<#class>::into_ref(__given)),
                    lasting: None,
                };
                Ok(Shape {
                    rust: Library::Held.borrowing(class),
                    accepts: Some(accepts),
                    is_temporary: true,
                    ..shape
                })
            }
        }
    }
}
