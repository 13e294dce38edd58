//! How much of `torch/torch.h` is bound, by the report of this very build.

use serde::Deserialize;

#[derive(Deserialize)]
struct Report {
    declarations: Vec<Declaration>,
}

#[derive(Deserialize)]
struct Declaration {
    name: String,
    kind: String,
    signature: String,
    status: String,
    why_unusable: Option<String>,
}

/// How many functions are bound and how many there are, of those in a scope that `is_counted` accepts.
///
/// A template that nothing instantiates is one that is not bound. Destructors and using-declarations are left out.
fn count(is_counted: impl Fn(&str) -> bool) -> (usize, usize) {
    let text = std::fs::read(concat!(env!("OUT_DIR"), "/pontoon-torch/report.json")).unwrap();
    let mut functions = serde_json::from_slice::<Report>(&text).unwrap().declarations;
    functions.retain(|it| {
        let name = it.name.split("::operator").next().unwrap();
        let scope =
            if name == it.name { name.rsplit_once("::").map_or("", |(scope, _)| scope) } else { name };
        let is_function = ["function", "method", "constructor"].contains(&&*it.kind) && !name.contains('~');
        is_function && !it.signature.starts_with("using ") && is_counted(scope)
    });
    let is_usable = |it: &&Declaration| it.status == "bound" && it.why_unusable.is_none();
    let counts = (functions.iter().filter(is_usable).count(), functions.len());
    println!("{} of {}", counts.0, counts.1);
    counts
}

#[test]
fn nearly_all_of_libtorch_is_bound() {
    let (bound, all) = count(|scope| ["at", "c10", "torch"].contains(&scope.split("::").next().unwrap()));
    assert!(bound >= 16_400 && bound * 100 >= all * 94, "{bound} of {all}");
}

#[test]
fn so_are_the_free_functions_of_at() {
    assert!(count(|scope| scope == "at").0 >= 5_150);
}

#[test]
fn and_the_methods_of_tensor() {
    assert!(count(|scope| scope == "at::Tensor").0 >= 890);
}

/// With the pinned libtorch, a name that is not in the lock could change in the next release.
#[test]
fn every_name_is_locked() {
    let built = concat!(env!("OUT_DIR"), "/pontoon-torch/names.lock");
    let is_same = std::fs::read_to_string(built).unwrap() == include_str!("../names.lock");
    assert!(is_same, "if only names were added, copy {built} over the preset's lock");
}
