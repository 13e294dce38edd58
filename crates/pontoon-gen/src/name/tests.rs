use super::*;
use crate::config::exports::Exports;
use crate::config::preset::Source;
use crate::model::ir::sample::*;

fn names(sample: &Sample, lock: &NameLock) -> Names {
    let preset = Source::preset("");
    Names::new(&sample.api, &Contracts::new(&sample.api, &preset, &Exports::default()), &preset, lock)
}

#[test]
fn an_overload_is_named_by_what_sets_it_apart_and_a_lock_keeps_that() {
    let mut sample = Sample::new();
    sample.function("draw", &[("x", int()), ("width", int())], void());
    let lock = NameLock::default().updated(names(&sample, &NameLock::default()).to_lock(&sample.api));
    sample.function("draw", &[("x", int())], void());
    assert_eq!(names(&sample, &NameLock::default()).functions, ["draw_width", "draw"]);
    assert_eq!(names(&sample, &lock).functions[0], "draw");
}

#[test]
fn a_derived_name_gives_way_to_one_from_the_header() {
    let mut sample = Sample::new();
    let id = sample.function("open", &[("mode", int())], void());
    sample.default_last(id);
    sample.function("open_with", &[], void());
    sample.class("open_Builder");
    let BuilderNames { function, builder } = &names(&sample, &NameLock::default()).builders[&id];
    assert_eq!([function, builder], ["open_with_", "open_Builder_"]);
}

#[test]
fn every_getter_is_named_before_any_setter() {
    let mut sample = Sample::new();
    sample.plain("Box", &["x", "set_x"]);
    let names = names(&sample, &NameLock::default());
    let accessors = Vec::from_iter(names.classes[0].fields.iter().map(|it| [&it.getter, &it.setter]));
    assert_eq!(accessors, [["x", "set_x_"], ["set_x", "set_set_x"]]);
}

#[test]
fn a_parameter_may_be_called_like_a_function_but_not_like_a_constant() {
    let mut sample = Sample::new();
    let head = sample.head(None, "limit");
    sample.api.variables.push(Variable {
        head,
        ty: int(),
        value: Value::Integer(1),
        is_macro: false,
        is_thread_local: false,
        installed: None,
    });
    let id =
        sample.function("clamp", &["limit", "clamp", "self", "", "base"].map(|name| (name, int())), void());
    let parameters =
        names(&sample, &NameLock::default()).parameters(&Scope::default(), &sample.api[id], &["base".into()]);
    assert_eq!(parameters, ["limit_", "clamp", "self_", "arg3", "base_"]);
}

#[test]
fn a_using_declaration_brings_every_overload() {
    let mut sample = Sample::new();
    for params in [&[("a", int())][..], &[("a", int()), ("b", int())]] {
        let id = sample.function("min", params, int());
        sample.api[id].head.scope.namespaces.push("inner".into());
        sample.api[id].head.qualified = "inner::min".into();
    }
    sample
        .api
        .usings
        .push(Using { head: sample.head(None, "min"), target: Target::Named("inner::min".into()) });
    let names = names(&sample, &NameLock::default());
    assert_eq!(Vec::from_iter(names.reexports[0].iter().map(|it| &it.alias)), ["min", "min_b"]);
    assert_eq!(names.parameter(&Scope::default(), "min", &[]), "min");
}
