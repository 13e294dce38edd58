//! How much of `torch/torch.h` is bound, by the report of this very build.

#[path = "support/report.rs"]
mod report;

/// Of the functions in a scope that `is_counted` accepts. Destructors are left out.
fn count(is_counted: impl Fn(&str) -> bool) -> (usize, usize) {
    report::count(|it| {
        let name = it.name.split("::operator").next().unwrap();
        let scope =
            if name == it.name { name.rsplit_once("::").map_or("", |(scope, _)| scope) } else { name };
        !name.contains('~') && is_counted(scope)
    })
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
