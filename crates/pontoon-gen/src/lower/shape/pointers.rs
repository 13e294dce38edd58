//! Raw pointers that the preset explains, and pointers to strings and containers.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::{Allowed, Mode, Shapes};
use crate::config::preset::Roles;
use crate::lower::Outcome;
use crate::model::codec::{Codec, Family};
use crate::model::ir::*;
use crate::model::rust_type::{Library, RustType};
use crate::model::skip::Skip;
use crate::plan::{Shape, Wire};
use crate::shim::Piece;

/// A pointer's Rust type when it is not null, with the conversions of that and of an `Option` of it.
struct Thin {
    rust: RustType,
    /// From `__value`, a reference to the Rust value, to the address.
    send: TokenStream,
    /// From the address `__abi` to an `Option` of the Rust value.
    receive: TokenStream,
    needs_mut: bool,
}

impl Thin {
    fn of(Shape { rust, wire, needs_mut, .. }: Shape) -> Self {
        let Wire::Direct(direct) = wire else { unreachable!("a reference is an address") };
        let reference = direct.received();
        Self { rust, send: direct.send, receive: quote!((!__abi.is_null()).then(|| #reference)), needs_mut }
    }
}

impl Shapes<'_> {
    /// `None` if `ty` is no pointer, or stays a raw one.
    pub(super) fn described_pointer(
        &self,
        ty: &Type,
        roles: &Roles,
        mode: Mode,
        allowed: Allowed,
    ) -> Option<Outcome<Shape>> {
        let pointee = ty.pointee()?;
        if self.contracts.kin(pointee).is_some() && roles.slice.is_none() && !roles.owned && !roles.is_static
        {
            let shape = self.pointer_to_kin(pointee, roles, mode, allowed);
            return (shape.is_ok() || roles.needs_pointer()).then_some(shape);
        }
        let thin = if roles.c_string && !roles.owned && pointee.pointee().is_none() {
            Ok(Thin {
                rust: Library::CStr.bare().shared(),
                send: quote!(__value.as_ptr() as *mut ::core::ffi::c_void),
                receive: quote!(::pontoon::glue::c_string(__abi.cast())),
                needs_mut: false,
            })
        } else if roles.owned {
            return Some(self.adopted(ty, pointee, roles));
        } else if roles.is_reference()
            && matches!(mode, Mode::Lend { .. })
            && self.is_shared_object(pointee, false)
        {
            self.reference(&pointee.with_const(true)).map(Thin::of)
        } else if roles.is_reference() {
            self.reference(pointee).map(Thin::of)
        } else {
            return None;
        };
        let is_raw =
            !roles.c_string && self.contracts.is_plain(pointee) && self.types.bytes(pointee).exposes_pointers;
        Some(thin.map(|thin| Shape { is_raw, is_view: true, ..self.thin(ty, thin, roles.nullable) }))
    }

    fn thin(&self, ty: &Type, thin: Thin, is_nullable: bool) -> Shape {
        let Thin { mut rust, mut send, mut receive, needs_mut } = thin;
        if is_nullable {
            rust = rust.optional();
            send = quote! {
                match __value { ::core::option::Option::Some(__value) => #send, _ => ::core::ptr::null_mut() }
            };
        } else {
            receive = quote!(::pontoon::glue::not_null(#receive));
        }
        Shape { needs_mut, ..self.scalar(ty, rust, RustType::address(), send, Some(receive)) }
    }

    /// The pointer `ty`, for which Rust has this `reference` unless it is null.
    pub fn optional_reference(&self, ty: &Type, reference: Shape) -> Shape {
        Shape { is_view: true, ..self.thin(ty, Thin::of(reference), true) }
    }

    /// A pointer whose receiver frees it.
    fn adopted(&self, ty: &Type, pointee: &Type, roles: &Roles) -> Outcome<Shape> {
        let target = self.types.pointee(pointee)?;
        if let Some(name) = &roles.free_with {
            let piece = self.freeing_wrapper(name)?;
            let symbol = format_ident!("{}", piece.symbol);
            let receive = quote!({
                unsafe extern "C" fn __free(__address: *mut ::core::ffi::c_void) -> ::pontoon::glue::Status {
                    unsafe extern "C" { fn #symbol(_: *mut ::core::ffi::c_void); }
                    unsafe { #symbol(__address) };
                    ::pontoon::glue::Status::OK
                }
                ::pontoon::UniquePtr::__adopt(__abi, __free)
            });
            let (rust, receive) = match roles.c_string {
                // The text is copied, and freed as `__owner` goes.
                true => {
                    let letter = target.unaliased();
                    let copy = quote!((#receive).map(|__owner: ::pontoon::UniquePtr<#letter>| {
                        ::core::ffi::CStr::from_ptr(__abi.cast()).to_owned()
                    }));
                    (Library::CString.bare(), copy)
                }
                false => (Library::UniquePtr.of(target), receive),
            };
            let thin = Thin { rust, send: quote!(::core::ptr::null_mut()), receive, needs_mut: false };
            return Ok(Shape {
                is_one_way: true,
                freed_by: Some(piece.into()),
                ..self.thin(ty, thin, roles.nullable)
            });
        }
        let Some(id) = pointee
            .record()
            .filter(|&id| self.contracts.is_opaque(pointee) && self.types.class(id).is_ownable)
        else {
            return Err(Skip::Rule(
                "`owned` needs a class that Rust holds in `Owned`, or a function that frees it".into(),
            ));
        };
        let rust = self.owner(id, &target);
        let inferred = rust.elided();
        let receive = quote! {
            ::core::mem::transmute::<*mut ::core::ffi::c_void, ::core::option::Option<#inferred>>(__abi)
        };
        // Sending it takes the object out of its `Option`, which `prepare` adds where the type has none.
        let send = quote! {
            ::core::mem::transmute::<::core::option::Option<#inferred>, *mut ::core::ffi::c_void>(__value.take())
        };
        let shape = Shape {
            needs_mut: true,
            ..self.scalar(ty, rust.optional(), RustType::address(), send, Some(receive))
        };
        Ok(if roles.nullable { shape } else { super::smart::required(shape) })
    }

    /// A wrapper that calls the function `name`, or `free`, on a pointer.
    fn freeing_wrapper(&self, name: &str) -> Outcome<Piece> {
        let function = self.api.functions.iter().find(|it| it.head.qualified == name && it.params.len() == 1);
        let call = match function {
            Some(function) if self.api.is_cxx => {
                format!("::{name}(({})pn_self)", function.params[0].ty.spell(self.api))
            }
            Some(_) => format!("{name}(pn_self)"),
            None if name == "free" => "__builtin_free(pn_self)".to_owned(),
            None => return Err(Skip::Rule(format!("`{name}` is no selected function with one parameter"))),
        };
        let (linkage, noexcept) = if self.api.is_cxx { ("extern \"C\" ", " noexcept") } else { ("", "") };
        self.wrappers.draft(name, &format!("{linkage}void $name(void *pn_self){noexcept} {{ {call}; }}"))
    }

    /// It is converted like a reference. Without a rule it stays unsafe: C++ may keep the pointer.
    fn pointer_to_kin(&self, pointee: &Type, roles: &Roles, mode: Mode, allowed: Allowed) -> Outcome<Shape> {
        let (reference, is_raw) = (pointee.clone().reference(), !roles.is_reference() && !roles.out);
        if matches!(mode, Mode::Lend { .. }) {
            let shape = self.sent(&reference, &Roles::default(), allowed)?;
            return Ok(Shape { is_raw: is_raw || shape.is_raw, ..shape });
        }
        let target = self.received(&reference, &Roles::default(), mode == Mode::Own)?;
        let getter = target.getter();
        let optional = quote!(__reader.optional(#getter));
        let shape = Shape { is_raw: is_raw || target.is_raw, ..target.clone() };
        // The codec of a parameter reads the value alone, so only `write` goes through the pointer.
        let codec = Codec::from(Family::Through).holding([&target.codec]);
        Ok(match roles.nullable {
            true => Shape {
                rust: target.rust.optional(),
                get: optional,
                codec,
                wire: Wire::Tape,
                is_one_way: true,
                ..shape
            },
            false => Shape { get: quote!(::pontoon::glue::not_null(#optional)), codec, ..shape },
        })
    }
}
