//! `std::function`: Rust closures going to C++, and C++ functions coming to Rust.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::{Accepts, Latitude, Mode, Shape, Wire};
use crate::ir::*;
use crate::lower::tokens::{borrows, elided, with_lifetime};
use crate::lower::{Lowering, Outcome};
use crate::preset::Roles;
use crate::skip::Skip;

/// The body of Rust code that C++ calls: it reads `args` from `__reader`, and sends to `__reply`
/// what `call` makes of them.
pub fn answer(
    args: &[Shape],
    result: &Shape,
    call: impl FnOnce(Vec<TokenStream>) -> TokenStream,
) -> TokenStream {
    let names: Vec<_> = (0..args.len()).map(|at| format_ident!("__argument_{at}")).collect();
    let passed = args.iter().zip(&names).map(|(arg, name)| {
        if matches!(arg.wire, Wire::InOut(_)) { quote!(&mut *#name) } else { quote!(#name) }
    });
    let (call, gets, put) = (call(passed.collect()), args.iter().map(|arg| &arg.get), &result.put);
    // The cases are those of `pontoon::Reply`.
    let reply = match result.wire {
        Wire::Void => quote!(),
        _ if result.codec.starts_with("pontoon::Value<") => {
            quote!(let (__tape, __value) = (__reply, &mut __result); #put)
        }
        _ => quote! {
            let (__tape, __value) = (&mut ::pontoon::glue::Tape::new(), &mut __result);
            #put
            __reply.send(__tape);
        },
    };
    quote!(#(let mut #names = #gets;)* let mut __result = #call; #reply)
}

/// The Rust side of a function that C++ calls.
struct Callee {
    /// `(A, B) -> R`
    signature: TokenStream,
    args: Vec<Shape>,
    result: Shape,
    shape: Shape,
}

impl Lowering<'_> {
    fn signature_of<'t>(&self, ty: &'t Type) -> Outcome<&'t Signature> {
        self.first_arg(ty)?.function().filter(|it| !it.is_variadic).ok_or_else(|| self.unsupported(ty))
    }

    fn function_codec(&self, ty: &Type, args: &[Shape], result: &Shape) -> Outcome<String> {
        let codecs: String = args.iter().map(|arg| format!(", {}", arg.codec)).collect();
        Ok(format!(
            "pontoon::Function<{}, {}, {}{codecs}>",
            self.unqualified(ty),
            self.signature_of(ty)?.spell(self.api),
            result.codec
        ))
    }

    fn callee(&mut self, ty: &Type) -> Outcome<Callee> {
        let (signature, none) = (self.signature_of(ty)?, Roles::default());
        let args = signature
            .params
            .iter()
            .map(|param| self.received(param, &none, false))
            .collect::<Outcome<Vec<_>>>()?;
        let result = self.returned(&signature.result, &none)?;
        let (types, output) =
            (args.iter().map(|arg| elided(&arg.param_type())), with_lifetime(&result.rust, "static"));
        let output = (!signature.result.is_void()).then(|| quote!(-> #output));
        let shape = Shape {
            codec: self.function_codec(ty, &args, &result)?,
            // A raw argument is harmless to look at, but not to write through.
            is_raw: result.is_raw || args.iter().any(|arg| arg.is_raw && arg.needs_mut),
            ..Shape::of(&[])
        };
        Ok(Callee { signature: quote!((#(#types),*) #output), args, result, shape })
    }

    /// A parameter that takes any closure. C++ may keep it and call it from any thread, unless it is `scoped`.
    pub(super) fn closure(&mut self, ty: &Type, is_scoped: bool) -> Outcome<Shape> {
        let Callee { signature, args, result, shape } = self.callee(ty)?;
        let (declared, hold, function) = match is_scoped {
            true => (
                quote!(impl ::core::ops::FnMut #signature),
                quote!(::core::cell::RefCell::new(__given)),
                quote!((__function.borrow_mut())),
            ),
            false => (
                quote!(impl ::core::ops::Fn #signature + ::core::marker::Send + ::core::marker::Sync + 'static),
                quote!(__given),
                quote!(__function),
            ),
        };
        let body = answer(&args, &result, |args| quote!(#function(#(#args),*)));
        let held_by = |holder| quote!({ let __function = #hold; ::pontoon::glue::#holder::new(move |__reader, __reply| { #body }) });
        let prepare = held_by(if is_scoped { quote!(Scoped) } else { quote!(Closure) });
        let lasting = is_scoped.then(|| (quote!(#declared + 'a), held_by(quote!(Closure))));
        Ok(Shape {
            rust: quote!(::pontoon::glue::Closure),
            put: quote!(__tape.value(__value.address());),
            accepts: Some(Accepts { declared, prepare, lasting }),
            ..shape
        })
    }

    pub(super) fn function(&mut self, ty: &Type, mode: Mode) -> Outcome<Shape> {
        if !matches!(mode, Mode::Lend { .. }) {
            return self.cpp_function(ty);
        }
        let Callee { signature, args, result, shape } = self.callee(ty)?;
        let body = answer(&args, &result, |args| quote!(__function(#(#args),*)));
        Ok(Shape {
            rust: quote! {
                ::std::sync::Arc<dyn ::core::ops::Fn #signature + ::core::marker::Send + ::core::marker::Sync>
            },
            put: quote! {
                let __function = ::std::sync::Arc::clone(__value);
                __tape.closure(::pontoon::glue::Closure::new(move |__reader, __reply| { #body }));
            },
            ..shape
        })
    }

    fn cpp_function(&mut self, ty: &Type) -> Outcome<Shape> {
        let (signature, none) = (self.signature_of(ty)?, Roles::default());
        let args = signature
            .params
            .iter()
            .map(|param| self.sent(param, &none, Latitude::default()))
            .collect::<Outcome<Vec<_>>>()?;
        let result = self.received(&signature.result, &none, true)?;
        // A reference inside the result cannot be copied, and nothing says how long it lives.
        if borrows(&result.rust) {
            return Err(Skip::Dangling(signature.result.spell(self.api)));
        }
        if args.iter().any(|arg| matches!(arg.wire, Wire::InOut(_)) || arg.is_one_way) {
            return Err(self.unsupported(ty));
        }
        let names: Vec<_> = (0..args.len()).map(|at| format_ident!("__argument_{at}")).collect();
        let types: Vec<_> = args.iter().map(|arg| elided(&arg.rust)).collect();
        let (puts, output, getter) =
            (args.iter().map(|arg| &arg.put), with_lifetime(&result.rust, "static"), result.getter());
        let boxed = quote!(::std::boxed::Box<dyn ::core::ops::Fn(#(#types),*) -> ::pontoon::Result<#output>>);
        let get = quote!(__reader.optional(|__reader| -> #boxed {
            let __function = __reader.value::<::pontoon::glue::Callable>();
            ::std::boxed::Box::new(move |#(mut #names: #types),*| {
                let __tape = &mut ::pontoon::glue::Tape::new();
                #({ let __value = &mut #names; #puts })*
                __function.call(__tape, #getter)
            })
        }));
        Ok(Shape {
            rust: quote!(::core::option::Option<#boxed>),
            codec: self.function_codec(ty, &args, &result)?,
            get,
            is_raw: args.iter().any(|arg| arg.is_raw),
            is_one_way: true,
            ..Shape::of(&[])
        })
    }
}
