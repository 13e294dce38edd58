//! Rust as the report shows it.

use quote::ToTokens;

/// Tokens as people write them, for the report: tight, and with well-known paths left out.
pub fn show(tokens: &impl ToTokens) -> String {
    const SHORTER: [(&str, &str); 19] = [
        (" :: ", "::"),
        (":: ", "::"),
        (" <", "<"),
        ("? Sized", "?Sized"),
        ("< ", "<"),
        (" >", ">"),
        (" ,", ","),
        (" ;", ";"),
        ("& ", "&"),
        ("* ", "*"),
        (" :", ":"),
        (":::", ": ::"),
        ("__root::", ""),
        ("::pontoon::containers::", " "),
        ("__stored::", ""),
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
