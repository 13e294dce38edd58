use std::rc::Rc;

use super::*;
use crate::config::lock::NameLock;
use crate::config::preset::Source;
use crate::contract::Hazard;
use crate::model::ir::sample::*;
use crate::model::ir::*;
use crate::model::rust_type::{Library, Lifetime};
use crate::plan::{Call, Callable, Form, Item, Route, Trait};

/// The plan for a sample under the preset with this text.
pub fn plan_with(sample: &Sample, preset: &str, findings: &Findings) -> crate::Result<Plan> {
    let (api, preset) = (&sample.api, &Source::preset(preset));
    let setup = &Setup::new(preset, "sample", Default::default(), &[], NameLock::default(), None)?;
    let contracts = &Contracts::new(api, preset, &setup.inherited);
    let names = &Names::new(api, contracts, preset, &setup.lock);
    lower(&Inputs { api, setup, contracts, names, symbols: &Symbols::default(), exposures: &[] }, findings)
}

pub fn plan(sample: &Sample, preset: &str) -> Plan {
    plan_with(sample, preset, &Findings::default()).unwrap()
}

fn outcome(plan: &Plan, id: FunctionId) -> &Outcome<Form> {
    &plan.entries.iter().find(|entry| entry.declaration == Declaration::Function(id)).unwrap().outcome
}

fn callable(plan: &Plan, id: FunctionId) -> Rc<Callable> {
    outcome(plan, id).as_ref().unwrap().callable().unwrap().clone()
}

fn structs(plan: &Plan) -> Vec<&str> {
    let items = plan.modules.values().flatten();
    items
        .filter_map(|item| if let Item::Struct(it) = item { Some(it.name.name.as_str()) } else { None })
        .collect()
}

/// Findings in which every piece of the plan has failed.
fn failed(plan: &Plan, message: &str) -> Findings {
    let failures =
        plan.shim.pieces.iter().map(|it| (it.symbol.clone(), Skip::DoesNotCompile(message.into())));
    Findings { failures: failures.collect(), ..Findings::default() }
}

#[test]
fn a_result_that_could_point_at_a_copy_is_copied() {
    let mut sample = Sample::new();
    let (text, table) = (sample.string(), sample.class("Table"));
    let name = sample.method((table, Receiver::Const), "name", &[], lent(text.clone()));
    let get = sample.method((table, Receiver::Const), "get", &[("key", lent(text.clone()))], lent(text));
    let plan = plan(&sample, "safe = ['*']");
    let [name, get] = [name, get].map(|id| callable(&plan, id).call.clone());
    assert_eq!([name.output(), get.output()], [Library::BStr.bare().shared(), Library::BString.bare()]);
    let lends = |call: &Call| call.object.as_ref().is_some_and(|object| object.lifetime == Lifetime::A);
    assert!(name.is_safe() && lends(&name) && get.is_safe() && !lends(&get));
}

#[test]
fn a_mutable_global_is_static_and_unsafe() {
    let mut sample = Sample::new();
    let id = sample.function("counter", &[], int().reference());
    let call = callable(&plan(&sample, "safe = ['*']"), id).call.clone();
    assert_eq!((call.lifetime, call.hazards), (Lifetime::Static, vec![Hazard::SecondMutable]));
}

#[test]
fn a_wrapper_that_is_ambiguous_names_its_overload_and_any_other_failure_skips() {
    let mut sample = Sample::new();
    let id = sample.function("pick", &[("x", int())], void());
    let first = plan(&sample, "");
    let exact = plan_with(&sample, "", &failed(&first, "the call is ambiguous")).unwrap();
    assert!(!first.shim.pieces[0].text.contains("&::pick") && exact.shim.pieces[0].text.contains("&::pick"));
    let skipped = plan_with(&sample, "", &failed(&first, "no such thing")).unwrap();
    assert!(matches!(outcome(&skipped, id), Err(Skip::DoesNotCompile(_))) && skipped.shim.pieces.is_empty());
}

#[test]
fn a_c_function_needs_no_wrapper() {
    let mut sample = Sample::new();
    let id = sample.function("add", &[("x", int())], int());
    sample.api[id].callee = Callee::Symbol("add_v2".into());
    let plan = plan(&sample, "");
    assert!(matches!(&callable(&plan, id).route, Route::Declared { symbol, .. } if symbol == "add_v2"));
    assert!(plan.shim.pieces.is_empty());
}

#[test]
fn a_type_that_is_not_selected_is_planned_only_if_a_function_names_it() {
    let mut sample = Sample::new();
    let [taken, skipped, _] = ["Taken", "OfSkipped", "Unnamed"].map(|name| sample.class(name));
    sample.api.records.iter_mut().for_each(|record| record.head.selection = Selection::Needed);
    sample.function("take", &[("x", lent(taken))], void());
    sample.function("odd", &[("x", lent(skipped))], TypeKind::Unsupported("__m128".into()).into());
    assert_eq!(structs(&plan(&sample, "")), ["Taken", "OfSkipped"]);
}

#[test]
fn of_two_operators_with_the_same_rust_types_the_trait_calls_the_one_that_cpp_would() {
    let mut sample = Sample::new();
    let point = sample.plain("Point", &["x"]);
    let [long_long, long] = [Prim::LongLong, Prim::Long].map(|prim| {
        sample.method(
            (point, Receiver::Const),
            "operator*",
            &[("by", TypeKind::Prim(prim).into())],
            point.into(),
        )
    });
    let plan = plan(&sample, "safe = ['*']");
    let impls = Vec::from_iter(plan.modules.values().flatten().filter_map(|item| match item {
        Item::Impl(it) if matches!(it.r#trait, Trait::Operator { name: "Mul", .. }) => {
            Some(&it.invocation.callee)
        }
        _ => None,
    }));
    assert!(matches!(impls[..], [only] if Rc::ptr_eq(only, &callable(&plan, long))));
    let noted = Vec::from_iter(
        plan.entries.iter().filter(|entry| entry.note.is_some()).map(|entry| entry.declaration),
    );
    assert_eq!(noted, [Declaration::Function(long_long)]);
}

#[test]
fn a_rule_that_names_no_parameter_is_an_error_at_its_line() {
    let mut sample = Sample::new();
    sample.function("sum", &[("values", int().pointer()), ("count", int())], int());
    let error =
        plan_with(&sample, "[params]\nsum = { values = 'slice(n)' }", &Findings::default()).err().unwrap();
    assert_eq!(
        error.to_string(),
        "folder/pontoon.toml:2: the rule for `sum` does not fit: it has no parameter `n`"
    );
}

#[test]
fn a_const_method_can_give_an_owner_that_borrows_but_no_mutable_reference() {
    let mut sample = Sample::new();
    let [table, cursor] = ["Table", "Cursor"].map(|name| sample.class(name));
    let scan = sample.method((table, Receiver::Const), "scan", &[], cursor.into());
    let count = sample.method((table, Receiver::Const), "count", &[], int().reference());
    let plan = plan(&sample, "safe = ['*']\nborrowing = ['Cursor']");
    for call in [scan, count].map(|id| callable(&plan, id).call.clone()) {
        assert!(call.is_safe() && call.output().borrows() && !call.output().borrows_exclusively());
    }
}
