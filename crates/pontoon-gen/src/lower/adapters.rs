//! Roles that join several C parameters into one Rust value: slices, result parameters and callbacks.

use quote::{format_ident, quote};

use super::shape::{Latitude, Wire};
use super::signature::Call;
use super::{Lowering, Outcome};
use crate::config::preset::Roles;
use crate::model::class::Holding;
use crate::model::codec::{Codec, Family};
use crate::model::ir::*;
use crate::model::rust_type::{Borrow, FnSignature, Library, Lifetime, RustType, TraitBound};
use crate::model::skip::Skip;

impl Lowering<'_> {
    pub(super) fn adapt(&mut self, function: &Function, call: &mut Call) -> Outcome<()> {
        for at in 0..call.args.len() {
            let roles = call.args[at].roles.clone();
            let taken = self.adapt_argument(function, call, at, &roles).map_err(|skip| roles.placed(skip))?;
            call.required = call.required.max(taken);
        }
        call.args[..call.required].iter_mut().for_each(|arg| arg.default = None);

        // A closure's panic cannot unwind through this function, so it has to wait until it returns.
        for arg in
            call.args.iter_mut().filter(|arg| function.is_noexcept && matches!(arg.shape.wire, Wire::Tape))
        {
            if arg.shape.codec.contains(Family::Function) {
                arg.shape.codec = Codec::from(Family::WithoutUnwinding).holding([&arg.shape.codec]);
            }
        }

        // The `int` of a postfix operator only tells it from the prefix one.
        let operands = call.args.len() + usize::from(function.receiver().is_some());
        if let (Some("++" | "--"), 2, Some(mark)) = (function.operator(), operands, call.args.last_mut()) {
            let name = &mark.name;
            call.before.extend(quote!(let #name = 0i32;));
            mark.declared = None;
        }
        Ok(())
    }

    /// Returns how many arguments can then have no default.
    fn adapt_argument(
        &mut self,
        function: &Function,
        call: &mut Call,
        at: usize,
        roles: &Roles,
    ) -> Outcome<usize> {
        let find = |name: &String| {
            let found = (0..function.params.len()).find(|&at| function.param_name(at) == *name);
            found.ok_or_else(|| Skip::Rule(format!("it has no parameter `{name}`")))
        };
        if roles.out {
            self.out_param(call, at, roles)?;
            Ok(at + 1)
        } else if let Some(length) = &roles.slice {
            self.slice(call, at, find(length)?)?;
            Ok(at.max(find(length)?) + 1)
        } else if let Some(context) = &roles.context {
            self.c_callback(call, at, find(context)?, roles.destroy.as_ref().map(find).transpose()?)?;
            // A builder could not hold the closure.
            Ok(call.args.len())
        } else {
            Ok(0)
        }
    }

    fn slice(&mut self, call: &mut Call, at: usize, length: usize) -> Outcome<()> {
        let (name, count) = (call.args[at].name.clone(), call.args[length].name.clone());
        let pointee =
            call.args[at].ty.pointee().cloned().ok_or(Skip::Rule("`slice` needs a pointer".into()))?;
        if !call.args[length].ty.prim().is_some_and(Prim::is_integer) || self.is_opaque(&pointee) {
            return Err(Skip::Rule(format!(
                "`{name}` must point at plain values, and `{count}` be an integer"
            )));
        }
        let is_bytes = pointee.is_void() || pointee.is_plain_char();
        let element = if is_bytes { RustType::BYTE } else { self.plain(&pointee)? };
        let declared = element.slice().borrowed(Borrow::exclusive_if(!pointee.is_const));
        let start = if pointee.is_const { quote!(as_ptr) } else { quote!(as_mut_ptr) };
        let count_type = &call.args[length].shape.rust;
        let measured = quote!(::pontoon::glue::length::<#count_type>(#name.len()));
        call.before.extend(match call.args[length].declared.take() {
            Some(_) => quote!(let #count = #measured;),
            None => quote! {
                ::core::assert_eq!(#count, #measured, "slices that share a length must be equally long");
            },
        });
        call.before.extend(quote!(let #name = #name.#start().cast();));
        let is_raw = !is_bytes && self.bytes(&pointee).exposes_pointers;
        let arg = &mut call.args[at];
        (arg.declared, arg.shape.is_raw, arg.shape.is_temporary) = (Some(declared), is_raw, false);
        Ok(())
    }

    fn out_param(&mut self, call: &mut Call, at: usize, roles: &Roles) -> Outcome<()> {
        let (name, ty) = (call.args[at].name.clone(), call.args[at].ty.clone());
        let target = ty.pointee().unwrap_or(ty.referent());
        let slot = format_ident!("__out_{at}");
        let value = self.received(target, &Roles { out: false, nullable: true, ..roles.clone() }, false)?;
        let is_zeroable = target
            .element()
            .record()
            .is_none_or(|id| self.holding(id) == Holding::Plain && self.is_zero_initialized(id));
        let lent = Roles { borrowed: true, ..Roles::default() };
        let (shape, initial, result) = match &value.wire {
            Wire::Direct(direct) if is_zeroable => {
                let (out, receive) = (&direct.out, direct.received());
                let shape = self.sent(&ty, &lent, Latitude::default())?;
                let initial = quote! {
                    let mut #slot: #out = ::core::mem::zeroed();
                    let #name = &mut *(&raw mut #slot).cast();
                };
                (shape, initial, quote!({ let __abi = #slot; #receive }))
            }
            _ if self.kin(target).is_some_and(|kin| kin != crate::model::kin::Kin::Variant) => {
                let initial =
                    quote!(let mut #slot = ::core::default::Default::default(); let #name = &mut #slot;);
                (self.sent(&ty, &lent, Latitude::default())?, initial, quote!(#slot))
            }
            _ => {
                return Err(Skip::Rule(format!(
                    "Rust cannot make an empty `{name}`; mark it `borrowed` instead of `out`"
                )));
            }
        };
        let lent_type = shape.param_type().elided();
        call.before.extend(quote!(#initial let #name: #lent_type = #name;));
        call.outs.push((result, value.rust));
        let arg = &mut call.args[at];
        (arg.shape, arg.declared) = (shape, None);
        arg.shape.is_raw = value.is_raw && target.pointee().is_some();
        Ok(())
    }

    /// A closure in place of a function pointer, its `void*`, and the function that frees that.
    fn c_callback(
        &mut self,
        call: &mut Call,
        at: usize,
        context: usize,
        destroy: Option<usize>,
    ) -> Outcome<()> {
        let is_context = |ty: &Type| ty.pointee().is_some_and(Type::is_void);
        let (name, context_name, is_scoped) =
            (call.args[at].name.clone(), call.args[context].name.clone(), call.args[at].roles.scoped);
        let signature =
            call.args[at].ty.pointee().and_then(Type::function).cloned().filter(|it| !it.is_variadic);
        let own_context = signature
            .as_ref()
            .and_then(|it| it.params.iter().position(is_context))
            .filter(|_| is_context(&call.args[context].ty));
        let (Some(signature), Some(own_context)) = (signature, own_context) else {
            return Err(Skip::Rule(format!(
                "`{context_name}` must be a `void *`, and `{name}` must take one"
            )));
        };
        let types = signature.params.iter().map(|param| self.c_value(param)).collect::<Outcome<Vec<_>>>()?;
        let (output, result) =
            (self.c_result(&signature.result)?, self.c_output(&signature.result)?.map(Into::into));
        let names: Vec<_> = (0..types.len()).map(|at| format_ident!("__argument_{at}")).collect();
        let others = || (0..types.len()).filter(|&at| at != own_context);
        let (passed, passed_types, held) =
            (others().map(|at| &names[at]), others().map(|at| &types[at]), &names[own_context]);
        let closure = FnSignature { params: passed_types.cloned().collect(), result };

        let (bounds, function, store) = match is_scoped {
            true => (
                vec![TraitBound::Call(Library::FnMut, closure)],
                quote!((*#held.cast::<::core::cell::RefCell<__F>>()).borrow_mut()),
                quote! {
                    let __closure = ::core::cell::RefCell::new(#name);
                    let #context_name = ::pontoon::glue::address(&__closure) as _;
                },
            ),
            false => (
                [TraitBound::thread_safe(closure), vec![TraitBound::Outlives(Lifetime::Static)]].concat(),
                quote!(*#held.cast::<__F>()),
                quote!(let #context_name = ::std::boxed::Box::into_raw(::std::boxed::Box::new(#name)) as _;),
            ),
        };
        let bound = quote!(#(#bounds)+*);
        let (trampolines, free) = (
            format_ident!("__trampolines_{at}"),
            destroy.map_or(format_ident!("_"), |it| call.args[it].name.clone()),
        );
        if let Some(destroy) = destroy {
            let frees = call.args[destroy].ty.pointee().and_then(Type::function);
            let takes_context = |it: &Signature| {
                let is_writable = |ty: &Type| ty.pointee().is_some_and(|it| !it.is_const && !it.is_volatile);
                it.result.is_void()
                    && !it.is_variadic
                    && matches!(&it.params[..], [only] if is_context(only) && is_writable(only))
            };
            if is_scoped || !frees.is_some_and(takes_context) {
                let problem = "must be a `void (*)(void *)`, of a callback that is not `scoped`";
                return Err(Skip::Rule(format!("`{free}` {problem}")));
            }
        }
        call.before.extend(quote! {
            fn #trampolines<__F: #bound>(_: &__F) -> (
                unsafe extern "C" fn(#(#types),*) #output,
                unsafe extern "C" fn(*mut ::core::ffi::c_void),
            ) {
                unsafe extern "C" fn __call<__F: #bound>(#(#names: #types),*) #output {
                    unsafe { ::pontoon::glue::c_callback(|| (#function)(#(#passed),*), ::core::mem::zeroed()) }
                }
                (__call::<__F>, ::pontoon::glue::drop_box::<__F>)
            }
            let __pair = #trampolines(&#name);
            #store
            let (#name, #free) = (::core::option::Option::Some(__pair.0), ::core::option::Option::Some(__pair.1));
        });
        for hidden in [context].into_iter().chain(destroy) {
            (call.args[hidden].declared, call.args[hidden].shape.is_raw) = (None, false);
        }
        call.args[at].shape.is_raw =
            self.is_plain(&signature.result) && self.bytes(&signature.result).exposes_pointers;
        call.args[at].declared = Some(RustType::Impl(bounds));
        Ok(())
    }
}
