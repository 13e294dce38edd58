//! Small operations on Rust tokens.

use proc_macro2::{Group, Ident, Literal, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use crate::model::keywords::ident;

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

/// The `unsafe` of a function that is not safe.
pub fn unsafety(is_safe: bool) -> Option<TokenStream> {
    (!is_safe).then(|| quote!(unsafe))
}

/// An expression with `variable` for each `*__value`, unless it also uses `__value` in another way.
pub fn with_variable(expression: &TokenStream, variable: &Ident) -> Option<TokenStream> {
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

/// Tokens as people write them, for the report: tight, and with well-known paths left out.
pub fn show(tokens: &impl ToTokens) -> String {
    const SHORTER: [(&str, &str); 16] = [
        (" :: ", "::"),
        (":: ", "::"),
        (" <", "<"),
        ("< ", "<"),
        (" >", ">"),
        (" ,", ","),
        (" ;", ";"),
        ("& ", "&"),
        ("* ", "*"),
        (" :", ":"),
        (":::", ": ::"),
        ("__root::", ""),
        ("::pontoon::", " "),
        ("::core::ffi::", " "),
        ("::core::option::", " "),
        ("::core::convert::", " "),
    ];
    let mut text = SHORTER
        .iter()
        .fold(tokens.to_token_stream().to_string(), |text, (long, short)| text.replace(long, short));
    for path in [
        "::std::vec::",
        "::std::boxed::",
        "::std::sync::",
        "::std::collections::",
        "::core::ops::",
        "::core::marker::",
        "::core::time::",
    ] {
        text = text.replace(path, " ");
    }
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    [
        ("< ", "<"),
        ("( ", "("),
        ("[ ", "["),
        ("& ", "&"),
        (",)", ")"),
        ("> (", ">("),
        ("->(", "-> ("),
        ("Fn (", "Fn("),
        ("fn (", "fn("),
        ("FnMut (", "FnMut("),
    ]
    .iter()
    .fold(words, |text, (long, short)| text.replace(long, short))
}
