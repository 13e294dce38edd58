//! The Rust side of a call.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};

use super::{adapters, loading};
use crate::model::rust_type::{Lifetime, RustType};
use crate::plan::{Adapter, Arg, Call, GIVEN_BITS, Route, Wire};

/// The body of a function that passes `__address` to the cast `symbol`.
pub fn cast_call(symbol: &str) -> TokenStream {
    let symbol = format_ident!("{symbol}");
    quote! {
        unsafe extern "C" { fn #symbol(_: *mut ::core::ffi::c_void) -> *mut ::core::ffi::c_void; }
        unsafe { #symbol(__address) }
    }
}

/// `let name = ...;`, which turns what the caller gave into the shape's type.
pub fn prepared(arg: &Arg) -> Option<TokenStream> {
    let (name, prepare) = (&arg.name, arg.prepare.as_ref()?);
    let Some(stored) = arg.held_text() else {
        return Some(quote!(let __given = #name; let #name = #prepare;));
    };
    let held = held_name(arg);
    Some(quote! {
        let __given = #name;
        let #held = ::pontoon::glue::held_text::<#stored, _>(&__given);
        let #name = if #held.is_null() { #prepare } else { ::core::default::Default::default() };
    })
}

/// The variable with the address of the `std::string` that the caller gave, or null for any other text.
pub fn held_name(arg: &Arg) -> Ident {
    format_ident!("__held_{}", arg.name)
}

pub fn object_address(call: &Call, object: &TokenStream) -> Option<TokenStream> {
    let function = if call.object.as_ref()?.is_exclusive { quote!(address_mut) } else { quote!(address) };
    Some(quote!(::pontoon::glue::#function(#object)))
}

/// For a number: the statements that come first, its type in a C call, and its value there.
pub fn direct_value(arg: &Arg) -> (TokenStream, RustType, TokenStream) {
    let Passing { before, abi, value, .. } = passing(arg, 0, None, true);
    (before, abi, value)
}

/// One argument on its way: what is done before the call, what is passed, and what is done after.
struct Passing {
    before: TokenStream,
    abi: RustType,
    value: TokenStream,
    after: TokenStream,
}

/// Whether the Rust variable of a defaulted argument exists, as an `Option`.
#[derive(Clone, Copy, PartialEq)]
pub enum Optionals {
    Absent,
    InOptions,
}

/// The statements of the call, for an `unsafe` block in which each argument has its shape's type.
pub fn body(call: &Call, route: &Route, object: &TokenStream, optionals: Optionals) -> TokenStream {
    let is_c = !matches!(route, Route::Shim(_));
    let address = RustType::address();
    let plain =
        |abi: &RustType, value| Passing { before: quote!(), abi: abi.clone(), value, after: quote!() };
    let mut passings: Vec<Passing> = Vec::new();
    passings.extend(object_address(call, object).map(|value| plain(&address, value)));
    passings.extend(
        call.args
            .iter()
            .enumerate()
            .map(|(at, arg)| passing(arg, at, (at >= call.required).then_some(optionals), is_c)),
    );
    for (word, args) in call.optional_args().chunks(GIVEN_BITS).enumerate() {
        let bits =
            args.iter().zip(0u32..).map(|(Arg { name, .. }, at)| quote!(| (#name.is_some() as u64) << #at));
        let (bits, given) =
            (bits.filter(|_| optionals == Optionals::InOptions), format_ident!("__given_{word}"));
        passings.push(Passing {
            before: quote!(let #given = 0 #(#bits)*;),
            ..plain(&RustType::Primitive("u64"), quote!(#given))
        });
    }

    for adapter in &call.adapters {
        if let Adapter::Measured { length, .. } = adapter {
            passings.push(plain(&RustType::Primitive("usize"), quote!(#length)));
        }
    }
    passings.extend(call.checks.as_ref().map(|checks| {
        let name = checks.status.as_ref().map_or("", |status| &status.name);
        let before = quote!(let mut __verdict = ::pontoon::glue::Verdict::new(#name););
        Passing { before, ..plain(&address, quote!(::pontoon::glue::address_mut(&mut __verdict))) }
    }));

    let (prepare_out, finish) = match &call.result.wire {
        _ if is_c => (None, quote!()),
        Wire::Void => (None, quote!(::pontoon::glue::finish(__status, ::core::mem::MaybeUninit::new(())))),
        Wire::Direct(direct) => {
            let (out, receive) = (&direct.out, &direct.receive);
            let convert = receive.as_ref().map(|receive| quote!(.map(|__abi| #receive)));
            let slot = quote!(let mut __out = ::core::mem::MaybeUninit::<#out>::uninit(););
            (
                Some((slot, quote!(__out.as_mut_ptr().cast()))),
                quote!(::pontoon::glue::finish(__status, __out) #convert),
            )
        }
        _ if call.places_span() => {
            let get = &call.result.get;
            let slot = quote!(let mut __out = [::pontoon::glue::Word::uninit(); 2];);
            let finish = quote! {
                ::pontoon::glue::finish(__status, ::core::mem::MaybeUninit::new(())).map(|()| {
                    let __reader = &mut ::pontoon::glue::Reader::new(&__out);
                    #get
                })
            };
            (Some((slot, quote!(__out.as_mut_ptr().cast()))), finish)
        }
        _ => {
            let (rust, getter) = (call.result.rust.elided(), call.result.getter());
            let sink = quote!(let mut __out = ::pontoon::glue::Sink::<#rust, _>::new(#getter););
            (Some((sink, quote!(__out.as_ptr()))), quote!(__out.finish(__status)))
        }
    };
    passings.extend(prepare_out.map(|(before, value)| Passing { before, ..plain(&address, value) }));

    let (adapters, befores, afters) = (
        call.adapters.iter().map(adapters::statements),
        passings.iter().map(|it| &it.before),
        passings.iter().map(|it| &it.after),
    );
    let (abis, values): (Vec<_>, Vec<_>) = passings.iter().map(|it| (&it.abi, &it.value)).unzip();
    let invocation = match route {
        Route::Shim(symbol) => {
            let symbol = format_ident!("{symbol}");
            let finish = match call.checks {
                Some(_) => quote! {
                    match __verdict.check(__status) {
                        ::core::result::Result::Ok(__status) => #finish,
                        ::core::result::Result::Err(__error) => ::core::result::Result::Err(__error),
                    }
                },
                None => finish,
            };
            let result = with_outs(call, finish, object);
            quote! {
                unsafe extern "C" { fn #symbol(#(_: #abis),*) -> ::pontoon::glue::Status; }
                let __status = #symbol(#(#values),*);
                #(#afters)*
                #result
            }
        }
        _ => c_invocation(call, route, &abis, &values),
    };
    quote!(#(#adapters)* #(#befores)* #invocation)
}

/// `__value` with the result parameters beside it.
fn joined(call: &Call) -> TokenStream {
    let own = (!matches!(call.result.wire, Wire::Void)).then(|| quote!(__value));
    let parts: Vec<_> = own.into_iter().chain(call.whole_outs().map(adapters::result)).collect();
    if parts.len() == 1 { quote!(#(#parts)*) } else { quote!((#(#parts),*)) }
}

fn with_outs(call: &Call, mut result: TokenStream, object: &TokenStream) -> TokenStream {
    if call.has_outs() {
        let joined = joined(call);
        result = quote!(#result.map(|__value| #joined));
    }
    match (call.is_fallible, call.chains) {
        (_, true) => quote!(::pontoon::glue::no_fail(#result); #object),
        (true, _) => result,
        _ => quote!(::pontoon::glue::no_fail(#result)),
    }
}

fn c_invocation(call: &Call, route: &Route, abis: &[&RustType], values: &[&TokenStream]) -> TokenStream {
    let (output, receive) = match &call.result.wire {
        Wire::Direct(direct) => (Some(direct.out.with_views(Lifetime::Static)), direct.receive.clone()),
        _ => (None, None),
    };
    let output = output.into_iter();
    let signature = quote!((#(_: #abis),*) #(-> #output)*);
    let linked = |symbol: &str| {
        quote!({
            unsafe extern "C" { #[link_name = #symbol] fn __function #signature; }
            __function(#(#values),*)
        })
    };
    let (invoked, resumes_panic) = match route {
        Route::Loaded(loaded) => (loading::call(loaded, &signature, values), loaded.resumes_panic),
        Route::Linked { symbol, resumes_panic } => (linked(symbol), *resumes_panic),
        Route::Declared { symbol, .. } | Route::Shim(symbol) => (linked(symbol), false),
    };
    if !call.has_outs() && !resumes_panic && receive.is_none() {
        return invoked;
    }
    let receive = receive.unwrap_or_else(|| quote!(__abi));
    let (joined, resume) = (joined(call), resumes_panic.then(|| quote!(::pontoon::glue::resume_panic();)));
    quote!(let __abi = #invoked; let __value = #receive; let __result = #joined; #resume __result)
}

fn passing(arg: &Arg, at: usize, optional: Option<Optionals>, is_c: bool) -> Passing {
    let Arg { name, shape, .. } = arg;
    let (local, borrow) = (format_ident!("__passed_{at}"), shape.borrow());
    let is_by_value = is_c && !arg.ty.is_reference() && arg.ty.record().is_some();
    let abi = match &shape.wire {
        _ if is_by_value => shape.rust.clone(),
        Wire::Direct(direct) => direct.abi.clone(),
        _ => RustType::address(),
    };
    let nothing = quote!(::core::mem::zeroed());
    let rebind = shape.needs_mut.then(|| quote!(let mut #name = #name;));
    // Most arguments need no variable of their own, which rustc would spend time on.
    let at_once = match (optional, &shape.wire) {
        (Some(Optionals::Absent), _) => Some((None, nothing.clone())),
        (None, _) if is_c && arg.held_text().is_some() => Some((None, held_name(arg).into_token_stream())),
        (None, _) if is_by_value => Some((None, quote!(#name))),
        (None, Wire::Direct(direct)) => {
            with_variable(&direct.send, name).map(|value| (rebind.clone(), value))
        }
        _ => None,
    };
    if let Some((before, value)) = at_once {
        return Passing { before: quote!(#before), abi, value, after: quote!() };
    }

    // Evaluates `present` with `__value` bound, or else `absent`.
    let with_value = |present: &TokenStream, absent: &TokenStream| match optional {
        Some(_) => {
            quote!(match #borrow #name { ::core::option::Option::Some(__value) => { #present } _ => #absent })
        }
        None => quote!({ let __value = #borrow #name; #present }),
    };
    let fill_tape = |put: &TokenStream| {
        let put = with_value(&quote!(let __tape = &mut #local; #put), &quote!({}));
        quote!(let mut #local = ::pontoon::glue::Tape::new(); #put)
    };
    let (before, value, after) = match &shape.wire {
        Wire::Direct(direct) => {
            let sent = with_value(&direct.send, &nothing);
            (quote!(let #local: #abi = #sent;), quote!(#local), quote!())
        }
        Wire::Span(span) => {
            let mut sent = with_value(span, &nothing);
            if let Some(held) = arg.held_text().map(|_| held_name(arg)) {
                sent = quote!(::pontoon::glue::held_or(#held, #sent));
            }
            (quote!(let #local = #sent;), quote!(::pontoon::glue::address(&#local)), quote!())
        }
        Wire::InOut(contents) => {
            let (sink, rust, getter, put) =
                (format_ident!("__sink_{at}"), contents.rust.elided(), contents.getter(), &contents.put);
            let (start, finish) = match shape.container {
                Some(_) => (
                    quote!(if let ::core::option::Option::Some(__value) = __value.start(__tape, #sink.as_ptr()) { #put }),
                    quote!(__value.finish(#sink)),
                ),
                None => (
                    quote!(__tape.value(#sink.as_ptr()); let __value = &mut **__value; #put),
                    quote!(#sink.write_to(__value)),
                ),
            };
            let (tape, write_back) = (fill_tape(&start), with_value(&finish, &quote!({})));
            (
                quote!(let mut #sink = ::pontoon::glue::Sink::<#rust, _>::new(#getter); #tape),
                quote!(#local.as_ptr()),
                write_back,
            )
        }
        Wire::Tape | Wire::Void => (fill_tape(&shape.put), quote!(#local.as_ptr()), quote!()),
    };
    Passing { before: quote!(#rebind #before), abi, value, after }
}

/// An expression with `variable` for each `*__value`, unless it also uses `__value` in another way.
fn with_variable(expression: &TokenStream, variable: &Ident) -> Option<TokenStream> {
    let mut trees: Vec<TokenTree> = Vec::new();
    for tree in expression.clone() {
        let tree = match tree {
            TokenTree::Group(it) => Group::new(it.delimiter(), with_variable(&it.stream(), variable)?).into(),
            TokenTree::Ident(name) if name == "__value" => {
                trees.pop().filter(|last| matches!(last, TokenTree::Punct(it) if it.as_char() == '*'))?;
                variable.clone().into()
            }
            other => other,
        };
        trees.push(tree);
    }
    Some(trees.into_iter().collect())
}
