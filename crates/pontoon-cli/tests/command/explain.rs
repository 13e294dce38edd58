//! `pontoon explain`.

use crate::project::{Project, assert_mentions, json, outcome, succeed};

const HEADER: &str = "\
namespace shop {
int price(int item);
int price(int item, int count);
int secret();
int move(int steps, bool is_back = false);
template <class T> T twice(T value);
struct Till { int price(); };
}
";

const PRESET: &str = "version = 1\nheaders = ['shop.h']\nexclude = ['shop::secret']\n";

fn bound() -> Project {
    let project = Project::with(&[("shop.h", HEADER), ("pontoon.toml", PRESET)]);
    project.bind("--preset pontoon.toml");
    project
}

#[test]
fn each_status_is_explained() {
    let project = bound();
    let explain = |name: &str| succeed(&mut project.pontoon(&format!("explain {name}")));
    let overloads = explain("shop::price");
    assert_mentions(&overloads, &["fn shop::price(item: i32)", "fn shop::price_count(", "shop.h:3"]);
    assert!(!overloads.contains("Till") && !overloads.contains('\x1b'), "{overloads}");
    assert_mentions(&explain("twice"), &["it is a template", "`instantiate`"]);
    assert_mentions(&explain("secret()"), &["Excluded", "`exclude`"]);

    let answer = json(&mut project.pontoon("explain price --report out"));
    assert_eq!(answer["declarations"].as_array().unwrap().len(), 3);
    let (status, message) = outcome(&mut project.pontoon("explain shop::prise"));
    assert_eq!(status, Some(1));
    assert_mentions(&message, &["out/report.json", "Did you mean `shop::price`"]);
}

#[test]
fn names_in_rust_are_known_too() {
    let project = bound();
    let explain = |name: &str| succeed(&mut project.pontoon(&format!("explain {name}")));
    let one = explain("price_count");
    assert!(one.contains("int count") && !one.contains("fn shop::price("), "{one}");
    assert_mentions(&explain("Till.price"), &["Till::price"]);
    for name in ["r#move", "shop::move_with"] {
        assert_mentions(&explain(name), &["With:   move_with(steps).is_back(..).call()"]);
    }
}

#[test]
fn what_a_shipped_preset_adds_by_hand_is_known() {
    let place = "target/debug/build/pontoon-torch-1/out/pontoon-torch/report.json";
    let project = Project::with(&[(place, &bound().read("out/report.json"))]);
    let explain = |name: &str| succeed(&mut project.pontoon(&format!("explain {name} --report {place}")));
    assert_mentions(&explain("Tensor.to_vec"), &["the preset adds", "pub fn to_vec<", "presets/torch/src/"]);
    assert_mentions(&explain("pontoon_torch::load"), &["It runs no code from the file."]);
}

#[test]
fn the_report_is_found_in_the_project_and_else_in_the_cache() {
    let report = bound().read("out/report.json");
    let found = |place: &str| {
        let project = Project::with(&[(place, &report), ("app/Cargo.toml", ""), ("app/src/report.rs", "")]);
        let mut explain = project.pontoon("explain Till");
        explain.current_dir(project.path("app/src")).env_remove("CARGO_TARGET_DIR");
        outcome(explain.env("PONTOON_CACHE", project.path("cache"))).1
    };
    for place in [
        "app/report.json",
        "app/target/debug/build/app-1/out/app/report.json",
        "cache/bindings/1/report.json",
    ] {
        assert_mentions(&found(place), &["struct shop::Till", place]);
    }
    assert_mentions(&found("elsewhere/report.json"), &["found no report.json", "--report"]);
}

#[test]
fn a_report_that_cannot_be_read_is_named() {
    let project =
        Project::with(&[("later.json", r#"{"version": 2, "items": []}"#), ("cut.json", "{\n\"version")]);
    let message = |file: &str| outcome(&mut project.pontoon(&format!("explain f --report {file}"))).1;
    assert_mentions(&message("later.json"), &["later.json", "format version 2"]);
    assert_mentions(&message("cut.json"), &["cut.json", "line 2"]);
    assert_mentions(&message("absent.json"), &["absent.json", "No such file"]);
}
