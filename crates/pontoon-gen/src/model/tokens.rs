//! Paths and numbers as Rust tokens.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::keywords::ident;

/// The path of an item in these bindings. Emitting makes `__root` relative to where it stands.
pub fn local_path(module: &[String], name: &str) -> TokenStream {
    let segments = module.iter().map(String::as_str).chain([name]).map(ident);
    quote!(__root #(::#segments)*)
}

pub fn foreign_path(path: &[String]) -> TokenStream {
    let segments = path.iter().map(|segment| ident(segment));
    quote!(#(::#segments)*)
}

pub fn number(value: impl Into<i128>) -> TokenStream {
    let value = value.into();
    let digits = Literal::u128_unsuffixed(value.unsigned_abs());
    if value < 0 { quote!(-#digits) } else { quote!(#digits) }
}
