//! `std::function`: Rust closures going to C++, and C++ functions coming to Rust.

use quote::{format_ident, quote};

use super::{Allowed, Mode, Shapes, codecs_of};
use crate::config::preset::Roles;
use crate::lower::Outcome;
use crate::model::codec::{Codec, Family};
use crate::model::ir::*;
use crate::model::rust_type::{FnSignature, Library, Lifetime, RustType, TraitBound};
use crate::model::skip::Skip;
use crate::plan::{Accepts, Shape, Wire, answer};

/// The Rust side of a function that C++ calls.
struct Callee {
    signature: FnSignature,
    args: Vec<Shape>,
    result: Shape,
    shape: Shape,
}

impl Shapes<'_> {
    fn signature_of<'t>(&self, ty: &'t Type) -> Outcome<&'t Signature> {
        self.first_arg(ty)?.function().filter(|it| !it.is_variadic).ok_or_else(|| self.types.unsupported(ty))
    }

    fn function_codec(&self, ty: &Type, args: &[Shape], result: &Shape) -> Outcome<Codec> {
        let codec = Family::Function.of(self.unqualified(ty)).with(self.signature_of(ty)?.spell(self.api));
        Ok(codec.holding([&result.codec]).holding(codecs_of(args)))
    }

    fn callee(&self, ty: &Type) -> Outcome<Callee> {
        let (signature, none) = (self.signature_of(ty)?, Roles::default());
        let args = signature
            .params
            .iter()
            .map(|param| self.callback_argument(param, &none, &signature.result))
            .collect::<Outcome<Vec<_>>>()?;
        let result = self.returned(&signature.result, &none)?;
        let signature = FnSignature {
            params: args.iter().map(|arg| arg.param_type().elided()).collect(),
            result: (!signature.result.is_void()).then(|| result.rust.living_for(Lifetime::Static).into()),
        };
        let shape = Shape {
            codec: self.function_codec(ty, &args, &result)?,
            // A raw argument is harmless to look at, but not to write through.
            is_raw: result.is_raw || args.iter().any(|arg| arg.is_raw && arg.needs_mut),
            ..Shape::of(&[])
        };
        Ok(Callee { signature, args, result, shape })
    }

    /// A parameter that takes any closure. C++ may keep it and call it from any thread, unless it is `scoped`.
    pub(super) fn closure(&self, ty: &Type, is_scoped: bool) -> Outcome<Shape> {
        let Callee { signature, args, result, shape } = self.callee(ty)?;
        let (bounds, hold, function) = match is_scoped {
            true => (
                vec![TraitBound::Call(Library::FnMut, signature)],
                quote!(::core::cell::RefCell::new(__given)),
                quote!((__function.borrow_mut())),
            ),
            false => (
                [TraitBound::thread_safe(signature), vec![TraitBound::Outlives(Lifetime::Static)]].concat(),
                quote!(__given),
                quote!(__function),
            ),
        };
        let body = answer(&args, &result, |args| quote!(#function(#(#args),*)));
        let held_by = |holder| quote!({ let __function = #hold; ::pontoon::glue::#holder::new(move |__reader, __reply| { #body }) });
        let prepare = held_by(if is_scoped { quote!(Scoped) } else { quote!(Closure) });
        let lasting = is_scoped.then(|| {
            (
                RustType::Impl([bounds.clone(), vec![TraitBound::Outlives(Lifetime::A)]].concat()),
                held_by(quote!(Closure)),
            )
        });
        Ok(Shape {
            rust: Library::Closure.bare(),
            put: quote!(__tape.value(__value.address());),
            accepts: Some(Accepts { declared: RustType::Impl(bounds), prepare, lasting }),
            ..shape
        })
    }

    pub(super) fn function(&self, ty: &Type, mode: Mode) -> Outcome<Shape> {
        if !matches!(mode, Mode::Lend { .. }) {
            return self.cpp_function(ty);
        }
        let Callee { signature, args, result, shape } = self.callee(ty)?;
        let body = answer(&args, &result, |args| quote!(__function(#(#args),*)));
        Ok(Shape {
            rust: Library::Arc.of(RustType::Dyn(TraitBound::thread_safe(signature))),
            put: quote! {
                let __function = ::std::sync::Arc::clone(__value);
                __tape.closure(::pontoon::glue::Closure::new(move |__reader, __reply| { #body }));
            },
            ..shape
        })
    }

    fn cpp_function(&self, ty: &Type) -> Outcome<Shape> {
        let (signature, none) = (self.signature_of(ty)?, Roles::default());
        let args = signature
            .params
            .iter()
            .map(|param| self.sent(param, &none, Allowed::default()))
            .collect::<Outcome<Vec<_>>>()?;
        let result = self.received(&signature.result, &none, true)?;
        // A reference inside the result cannot be copied, and nothing says how long it lives.
        if result.rust.borrows() || result.rust.has_views() {
            return Err(Skip::Dangling(signature.result.spell(self.api)));
        }
        if args.iter().any(|arg| matches!(arg.wire, Wire::InOut(_)) || arg.is_one_way) {
            return Err(self.types.unsupported(ty));
        }
        let names: Vec<_> = (0..args.len()).map(|at| format_ident!("__argument_{at}")).collect();
        let types: Vec<_> = args.iter().map(|arg| arg.rust.elided()).collect();
        let (puts, getter) = (args.iter().map(|arg| &arg.put), result.getter());
        let output = Library::Result.of(result.rust.living_for(Lifetime::Static));
        let call = FnSignature { params: types.clone(), result: Some(output.into()) };
        let boxed = Library::Box.of(RustType::Dyn(vec![TraitBound::Call(Library::Fn, call)]));
        let get = quote!(__reader.optional(|__reader| -> #boxed {
            let __function = __reader.value::<::pontoon::glue::Callable>();
            ::std::boxed::Box::new(move |#(mut #names: #types),*| {
                let __tape = &mut ::pontoon::glue::Tape::new();
                #({ let __value = &mut #names; #puts })*
                __function.call(__tape, #getter)
            })
        }));
        Ok(Shape {
            rust: boxed.optional(),
            codec: self.function_codec(ty, &args, &result)?,
            get,
            is_raw: args.iter().any(|arg| arg.is_raw),
            is_one_way: true,
            ..Shape::of(&[])
        })
    }
}
