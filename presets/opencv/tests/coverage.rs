//! How much of the modules' headers is bound, by the report of this very build.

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

/// How many functions of `cv` a program can call, and how many there are, of those that `is_counted` accepts.
fn count(is_counted: impl Fn(&Declaration) -> bool) -> (usize, usize) {
    let text = std::fs::read(concat!(env!("OUT_DIR"), "/pontoon-opencv/report.json")).unwrap();
    let mut functions = serde_json::from_slice::<Report>(&text).unwrap().declarations;
    functions.retain(|it| {
        let is_function =
            ["function", "method", "constructor"].contains(&&*it.kind) && !it.name.contains('~');
        is_function && it.name.starts_with("cv::") && !it.signature.starts_with("using ") && is_counted(it)
    });
    let usable = functions.iter().filter(|it| it.status == "bound" && it.why_unusable.is_none()).count();
    println!("{usable} of {}", functions.len());
    (usable, functions.len())
}

#[test]
fn nearly_every_function_that_is_no_template_is_bound() {
    let (bound, all) = count(|it| !it.signature.starts_with("template") && !it.name.contains('>'));
    assert!(bound >= 2300 && bound * 100 >= all * 97, "{bound} of {all}");
}

#[test]
fn so_are_most_when_templates_count() {
    let (bound, all) = count(|_| true);
    assert!(bound * 100 >= all * 92, "{bound} of {all}");
}

/// With a version that is tested, a name that is not in the lock could change in the next release.
#[test]
fn every_name_is_locked() {
    let built = concat!(env!("OUT_DIR"), "/pontoon-opencv/names.lock");
    // A renamed set of overloads has other names in a version that has fewer of them.
    let functions =
        |lock: &str| Vec::from_iter(lock.lines().map(|line| line.split(" = ").next().map(str::to_owned)));
    let is_same =
        functions(&std::fs::read_to_string(built).unwrap()) == functions(include_str!("../names.lock"));
    assert!(is_same, "if only names were added, copy {built} over the preset's lock");
}
