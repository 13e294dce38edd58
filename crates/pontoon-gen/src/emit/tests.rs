use super::*;
use crate::lower::tests::plan;
use crate::model::ir::sample::*;
use crate::model::ir::*;
use crate::report::{Declaration, ItemKind, Status};

fn entries(sample: &Sample, preset: &str) -> Vec<Declaration> {
    report(&sample.api, &plan(sample, preset), None).declarations
}

#[test]
fn the_report_shows_the_signature_that_the_crate_has() {
    let mut sample = Sample::new();
    let (text, table) = (sample.string(), sample.class("Table"));
    sample.method((table, Receiver::Const), "name", &[("type", int())], lent(text));
    let shown = "fn Table::name<'a>(&'a self, r#type: i32) -> Result<&'a BStr>";
    assert_eq!(entries(&sample, "safe = ['*']")[1].status, Status::Bound { rust: shown.into() });
    let file = rust(&sample.api, &plan(&sample, "safe = ['*']")).unwrap().remove(0).1;
    let written = "pubfnname<'a>(&'aself,r#type:i32,)->::pontoon::Result<&'a::pontoon::BStr>";
    assert!(String::from_iter(file.split_whitespace()).contains(written), "{file}");
}

#[test]
fn an_unsafe_function_says_why_in_the_report_and_in_its_documentation() {
    let mut sample = Sample::new();
    sample.function("fill", &[("buffer", int().pointer())], void());
    let why = entries(&sample, "safe = ['*']").remove(0).why_unsafe.unwrap();
    assert!(why.starts_with("`buffer` is a raw pointer"), "{why}");
    assert!(rust(&sample.api, &plan(&sample, "safe = ['*']")).unwrap()[0].1.contains(&why));
}

#[test]
fn an_item_has_the_same_types_whatever_its_parameters_are_called() {
    let item = |params: &[(&str, Type)]| {
        let mut sample = Sample::new();
        let id = sample.function("pad", params, void());
        sample.default_last(id);
        entries(&sample, "").remove(0).item.unwrap()
    };
    let first = item(&[("x", int()), ("left", int())]);
    assert_eq!((first.kind, first.path.as_str(), first.is_unsafe), (ItemKind::Function, "pad", true));
    assert_eq!(first, item(&[("y", int()), ("left", int())]));
    assert_ne!(first.types, item(&[("x", int().pointer()), ("left", int())]).types);
    assert_ne!(first.optional, item(&[("x", int()), ("right", int())]).optional);
}

#[test]
fn a_struct_that_gains_a_destructor_is_another_item() {
    let mut sample = Sample::new();
    let id = sample.plain("Point", &["x"]);
    let plain = entries(&sample, "").remove(0).item;
    sample.api[id].traits = Traits::DESTRUCTIBLE;
    assert_ne!(plain, entries(&sample, "").remove(0).item);
}
