//! The words that Rust keeps for itself.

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
