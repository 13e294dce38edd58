//! The functions in the report of a preset's own build.

use serde::Deserialize;

#[derive(Deserialize)]
struct Report {
    declarations: Vec<Declaration>,
}

#[derive(Deserialize)]
pub struct Declaration {
    pub name: String,
    kind: String,
    pub signature: String,
    status: String,
    why_unusable: Option<String>,
}

/// How many functions a program can call and how many there are, of those that `is_counted` accepts.
///
/// A template that nothing instantiates is one that is not bound. Using-declarations are left out.
pub fn count(is_counted: impl Fn(&Declaration) -> bool) -> (usize, usize) {
    let text = std::fs::read(concat!(env!("OUT_DIR"), "/", env!("CARGO_PKG_NAME"), "/report.json")).unwrap();
    let mut functions = serde_json::from_slice::<Report>(&text).unwrap().declarations;
    functions.retain(|it| {
        let is_function = ["function", "method", "constructor"].contains(&&*it.kind);
        is_function && !it.signature.starts_with("using ") && is_counted(it)
    });
    let usable = functions.iter().filter(|it| it.status == "bound" && it.why_unusable.is_none()).count();
    println!("{usable} of {}", functions.len());
    (usable, functions.len())
}
