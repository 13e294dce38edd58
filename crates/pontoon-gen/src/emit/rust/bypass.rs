//! What a function does in place of calling its wrapper.

use pontoon_shim::check::NO_SHORTCUTS;
use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use super::calls::{self, Optionals};
use crate::model::rust_type::Lifetime;
use crate::plan::{Bypass, Call, Route, Wire};

/// A statement that returns the function's result, where the arguments have their shapes' types.
pub fn statement(call: &Call, bypass: &Bypass) -> TokenStream {
    let object = calls::object_address(call, &quote!(self));
    let field = |offset: &u64| {
        let offset = Literal::u64_unsuffixed(*offset);
        quote!(#object.byte_add(#offset))
    };
    let returned = match (bypass, &call.result.wire, call.args.first()) {
        (Bypass::Call(symbol), ..) => symbol_call(call, symbol),
        (Bypass::Write(offset), _, Some(arg)) => {
            let (field, (before, abi, value)) = (field(offset), calls::direct_value(arg));
            returning(call, quote!({ #before #field.cast::<#abi>().write_unaligned(#value) }))
        }
        (Bypass::Read(offset) | Bypass::Lend(offset), Wire::Direct(direct), _) => {
            let (field, out) = (field(offset), direct.out.with_views(Lifetime::Elided));
            let read = matches!(bypass, Bypass::Read(_)).then(|| quote!(.cast::<#out>().read_unaligned()));
            let receive = direct.receive.as_ref();
            returning(
                call,
                receive.map_or(quote!(#field #read), |it| quote!({ let __abi = #field #read; #it })),
            )
        }
        _ => return TokenStream::new(),
    };
    let flag = format_ident!("{NO_SHORTCUTS}");
    quote!(#[cfg(not(#flag))] #returned)
}

fn returning(call: &Call, value: TokenStream) -> TokenStream {
    match (call.is_fallible, call.chains) {
        (_, true) => quote!(return { #value; self };),
        (true, _) => quote!(return ::core::result::Result::Ok(#value);),
        _ => quote!(return #value;),
    }
}

fn symbol_call(call: &Call, symbol: &str) -> TokenStream {
    let route = Route::Linked { symbol: symbol.to_owned(), resumes_panic: true };
    let body = calls::body(call, &route, &quote!(self), Optionals::Absent);
    let held = Vec::from_iter(call.args.iter().filter(|arg| arg.held_text().is_some()).map(calls::held_name));
    if held.is_empty() {
        quote!(return { #body };)
    } else {
        quote!(if #(!#held.is_null())&&* { return { #body }; })
    }
}
