//! What Rust takes for an identifier.

use proc_macro2::{Ident, Span};

/// In order, for a binary search.
#[rustfmt::skip]
const WITH_RAW_FORM: [&str; 48] = [
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn", "else",
    "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let", "loop",
    "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "return", "static", "struct",
    "trait", "true", "try", "type", "typeof", "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
];

/// Whether it is a keyword that `r#` makes an identifier.
pub fn has_raw_form(name: &str) -> bool {
    name.len() <= 8 && WITH_RAW_FORM.binary_search(&name).is_ok()
}

/// Whether it is one that nothing does.
pub fn has_no_raw_form(name: &str) -> bool {
    ["self", "Self", "super", "crate"].contains(&name)
}

/// The identifier for a name, raw if it is a keyword.
pub fn ident(name: &str) -> Ident {
    if has_raw_form(name) {
        Ident::new_raw(name, Span::call_site())
    } else {
        Ident::new(name, Span::call_site())
    }
}

/// Whether Rust can spell the name, perhaps as a raw identifier.
pub fn is_usable(name: &str) -> bool {
    !["", "_", "__root"].contains(&name) && !has_no_raw_form(name) && spell(name) == name
}

/// The name with `_` for whatever an identifier cannot hold.
pub fn spell(name: &str) -> String {
    let body = name.chars().map(|letter| if unicode_ident::is_xid_continue(letter) { letter } else { '_' });
    let needs_start = !name.starts_with(|first| {
        unicode_ident::is_xid_start(first) || !unicode_ident::is_xid_continue(first) || first == '_'
    });
    needs_start.then_some('_').into_iter().chain(body).collect()
}
