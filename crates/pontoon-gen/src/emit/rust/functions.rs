//! Functions, with their documentation.

use proc_macro2::TokenStream;
use quote::quote;

use super::calls::{self, Optionals};
use super::{bypass, docs, loading, parameters, signatures, unsafety};
use crate::contract::Hazard;
use crate::model::ir::{Api, Origin};
use crate::model::keywords::ident;
use crate::model::rust_type::RustType;
use crate::plan::{Adapter, Address, Call, Callable, Checks, Route, Variadic};

pub fn function(api: &Api, callable: &Callable) -> TokenStream {
    let Callable { path, call, route, .. } = callable;
    let (name, attributes) = (ident(&path.name), attributes(api, callable, &callable.path.name, None));
    if let Route::Declared { symbol, signature } = route {
        let safety = unsafety(call.is_safe()).unwrap_or(quote!(safe));
        let link_name = (name != symbol).then(|| quote!(#[link_name = #symbol]));
        return quote!(unsafe extern "C" { #attributes #link_name pub #safety fn #name #signature; });
    }
    let (unsafety, signature, statements) =
        (unsafety(call.is_safe()), signatures::taking(call, None), statements(callable));
    quote!(#attributes pub #unsafety fn #name #signature { unsafe { #statements } })
}

/// Its body, for an `unsafe` block.
pub fn statements(Callable { call, route, bypass, .. }: &Callable) -> TokenStream {
    let prepared =
        call.required_args().iter().flat_map(|arg| [parameters::fitted(arg), parameters::lent(arg)]);
    let body = calls::body(call, route, &quote!(self), Optionals::Absent);
    let bypass = bypass.as_ref().map(|it| bypass::statement(call, it));
    quote!(#(#prepared)* #bypass #body)
}

/// For the callable under this `name`. `remark` is a further paragraph of its documentation.
pub fn attributes(api: &Api, callable: &Callable, name: &str, remark: Option<TokenStream>) -> TokenStream {
    let Callable { function, call, route, .. } = callable;
    let mut all = doc(api, callable, name, remark);
    all.extend(docs::deprecated(&function.head.deprecation));
    all.extend(function.is_behind_generic.then(|| quote!(#[doc(hidden)])));
    // A `Result` has to be used anyway.
    if function.is_nodiscard && !call.is_fallible && call.output() != RustType::UNIT {
        all.extend(quote!(#[must_use]));
    }
    all.extend(match route {
        Route::Declared { .. } => quote!(),
        Route::Shim(_) => quote!(#[inline] #[track_caller]),
        Route::Linked { .. } | Route::Loaded(_) => quote!(#[inline]),
    });
    all
}

fn doc(
    api: &Api,
    Callable { function, call, instead, .. }: &Callable,
    name: &str,
    remark: Option<TokenStream>,
) -> TokenStream {
    let head = &function.head;
    if call.adapters.iter().any(|adapter| matches!(adapter, Adapter::Implementation { .. })) {
        let comment = "// Makes an object whose virtual methods are written in Rust.";
        let (doc, safety) = (docs::attributes(Some(comment), Some(&function.signature())), safety(api, call));
        return quote!(#doc #safety);
    }
    let is_declared = !matches!(
        function.origin,
        Origin::Getter | Origin::MutableGetter | Origin::Setter | Origin::Macro | Origin::Iterator
    );
    let signature = match function.origin {
        // Its parameter has become `self`.
        Origin::CopyConstructor { .. } => format!("{}(const {} &)", head.qualified, head.name),
        _ if is_declared => function.signature(),
        _ => head.qualified.clone(),
    };
    let doc = match function.origin {
        Origin::Macro => docs::attributes(None, head.doc.as_deref()),
        _ => docs::attributes(head.doc.as_deref(), (api.is_cxx || head.doc.is_none()).then_some(&signature)),
    };
    let is_searchable = is_declared
        && head.name != name
        && head.name.chars().all(|it| it.is_ascii_graphic() && it != '"' && it != '\'' || it == ' ');
    let alias = is_searchable.then_some(&head.name).into_iter();
    let (errors, safety) = (call.checks.as_deref().map(errors), safety(api, call));
    let instead = instead.as_ref().map(|name| {
        docs::sentence(&format!("\nThe preset calls `{}` in its place.", name.replace('`', "'")))
    });
    quote!(#doc #remark #instead #errors #safety #(#[doc(alias = #alias)])*)
}

fn errors(Checks { names, conditions, lengths, status, .. }: &Checks) -> TokenStream {
    let code = |text: &String| format!("`` {} ``", text.replace(['\n', '\r'], " ").replace("``", "` `"));
    let conditions = conditions.iter().map(|it| format!("\n- Unless {} holds.", code(it)));
    let lengths =
        lengths.iter().map(|(at, it)| format!("\n- Unless `{}` has {} elements.", names[*at], code(it)));
    let status = status.iter().map(|it| format!("\n- If it gives a `{}` that is a failure.", it.name));
    docs::sentence(&format!("\n# Errors{}", String::from_iter(conditions.chain(lengths).chain(status))))
}

/// In C nearly every function is unsafe for its pointers, so only the report says so.
fn safety(api: &Api, call: &Call) -> Option<TokenStream> {
    let why = Hazard::explain(&call.hazards).filter(|_| api.is_cxx)?;
    let copies = call.args.iter().filter(|arg| arg.is_lent_copy);
    let copies = String::from_iter(
        copies.map(|arg| format!(" C++ gets a copy of `{}`, and must keep no pointer into it.", arg.name)),
    );
    let duty = "The caller answers for what the C++ documentation requires.";
    Some(docs::sentence(&format!("\n# Safety\n{duty}{copies}\n\nIt is `unsafe` because {why}.")))
}

pub fn variadic(Variadic { path, doc, signature, address }: &Variadic) -> TokenStream {
    let (name, pointer) = (ident(&path.name), quote!(unsafe extern "C" fn #signature));
    match address {
        Address::Loaded(loaded) => {
            let symbol = loading::symbol(loaded);
            quote!(#doc pub fn #name() -> ::pontoon::Result<#pointer> {
                #symbol
                __SYMBOL.address().map(|__address| unsafe { ::core::mem::transmute::<_, #pointer>(__address) })
            })
        }
        Address::Linked(symbol) => {
            quote!(unsafe extern "C" { #doc #[link_name = #symbol] pub unsafe fn #name #signature; })
        }
        Address::InShim(symbol) if path.owner.is_none() => {
            quote!(unsafe extern "C" { #doc #[link_name = #symbol] pub safe static #name: #pointer; })
        }
        Address::InShim(symbol) => quote!(#doc pub fn #name() -> #pointer {
            unsafe extern "C" { #[link_name = #symbol] safe static __FUNCTION: #pointer; }
            __FUNCTION
        }),
    }
}
