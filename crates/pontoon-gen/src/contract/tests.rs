use super::raw::Raw;
use super::*;
use crate::config::preset::{Roles, Source as File};
use crate::model::class::Holding;
use crate::model::ir::sample::*;
use crate::model::ir::*;

const BORROWED: Crossing = Crossing {
    borrows: true,
    borrows_exclusively: false,
    is_mutable: false,
    is_raw: false,
    is_view: true,
    is_one_way: false,
};

fn contracts<'a>(sample: &'a Sample, preset: &str) -> Contracts<'a> {
    Contracts::new(&sample.api, &File::preset(preset), &Exports::default())
}

fn rule(key: &'static str, text: &str) -> Source {
    Source::Rule { key, text: text.into() }
}

fn hazards(sample: &Sample, preset: &str, id: FunctionId, call: &CallFacts) -> Vec<Hazard> {
    let contracts = contracts(sample, preset);
    contracts.hazards(&sample.api[id], contracts.function(id), call)
}

fn result_hazard(sample: &Sample, preset: &str, id: FunctionId) -> Option<Hazard> {
    let contracts = contracts(sample, preset);
    contracts.result_hazard(&sample.api[id], contracts.function(id), BORROWED)
}

#[test]
fn a_holding_knows_whether_the_header_or_a_rule_gave_it() {
    let mut sample = Sample::new();
    let classes = [
        sample.plain("Point", &["x"]),
        sample.class("Text"),
        sample.class("Handle"),
        sample.plain("Row", &["at"]),
    ];
    let contracts = contracts(&sample, "relocatable = ['Handle']\nborrowing = ['Row']");
    let expected = [
        Source::Header.says(Holding::Plain),
        Source::Header.says(Holding::Opaque),
        rule("relocatable", "Handle").says(Holding::Relocatable),
        rule("borrowing", "Row").says(Holding::Opaque),
    ];
    assert_eq!(classes.map(|id| contracts.class(id).holding.clone()), expected);
}

#[test]
fn a_veto_names_its_rule_and_silence_names_none() {
    let mut sample = Sample::new();
    let id = sample.function("stop", &[], void());
    let of = |preset| hazards(&sample, preset, id, &CallFacts::default());
    assert_eq!(of("safe = ['*']"), []);
    assert_eq!(of(""), [Hazard::NotVouched]);
    assert_eq!(of("safe = ['*']\nunsafe = ['stop']"), [Hazard::Vetoed(rule("unsafe", "stop"))]);
    assert_eq!(of("safe = ['*', '!st*']"), [Hazard::Vetoed(rule("safe", "!st*"))]);
    assert_eq!(Hazard::Vetoed(rule("unsafe", "stop")).to_string(), "the rule `stop` in `unsafe` says so");
}

#[test]
fn every_hazard_of_a_call_is_listed() {
    let mut sample = Sample::new();
    let id = sample.function("next", &[("", int()), ("at", int().pointer())], int().pointer());
    let call = CallFacts {
        result: Crossing { is_raw: true, ..Crossing::default() },
        raw_arguments: vec![1],
        ..CallFacts::default()
    };
    assert_eq!(
        hazards(&sample, "", id, &call),
        [Hazard::NotVouched, Hazard::RawResult(Raw::Pointer), Hazard::RawArgument("at".into(), Raw::Pointer)]
    );
}

#[test]
fn a_result_may_point_at_the_copy_of_a_string_unless_a_rule_names_its_lenders() {
    let mut sample = Sample::new();
    let (text, table) = (sample.string(), sample.class("Table"));
    let id = sample.method((table, Receiver::Const), "get", &[("key", lent(text.clone()))], lent(text));
    assert_eq!(result_hazard(&sample, "", id), Some(Hazard::PointsAtCopy("key".into())));

    let preset = "[params]\n'Table::get' = { return = 'from(self)' }";
    assert_eq!(result_hazard(&sample, preset, id), None);
    let lenders = &contracts(&sample, preset).function(id).lenders.clone();
    assert_eq!(
        *lenders,
        rule("params", "from(self)").says(functions::Lenders { object: true, params: vec![false] })
    );
}

#[test]
fn a_shared_handle_needs_no_mut_and_lends_nothing_safely() {
    let mut sample = Sample::new();
    let tensor = sample.class("Tensor");
    let size = sample.method((tensor, Receiver::Const), "size", &[], lent(int()));
    let [grow, assign] =
        ["grow", "operator="].map(|name| sample.method((tensor, Receiver::Mutable), name, &[], void()));
    let preset = "shared = ['Tensor']";
    let hazard = Hazard::PointsIntoShared { class: "Tensor".into(), said_by: rule("shared", "Tensor") };
    assert_eq!(
        (result_hazard(&sample, preset, size), result_hazard(&sample, "", size)),
        (Some(hazard), None)
    );
    let contracts = contracts(&sample, preset);
    assert_eq!(
        [grow, assign].map(|id| contracts.needs_object_alone(
            &sample.api[id],
            contracts.function(id),
            tensor
        )),
        [false, true]
    );
}

#[test]
fn a_rule_for_many_parameters_applies_only_where_it_fits() {
    let mut sample = Sample::new();
    let text = Type::from(TypeKind::Prim(Prim::Char)).with_const(true).pointer();
    let ids =
        [("open", text), ("close", int())].map(|(name, ty)| sample.function(name, &[("name", ty)], void()));
    let contracts = contracts(&sample, "[params]\n'*' = { name = 'c-string' }");
    assert_eq!(ids.map(|id| contracts.function(id).params[0].c_string), [true, false]);
}

#[test]
fn the_advice_for_a_raw_type_is_a_rule_that_fits_it() {
    let mut sample = Sample::new();
    let (buffer, text) = (Type::from(sample.plain("Buffer", &["at"])), sample.string());
    let callback = Signature { params: Vec::new(), result: void(), is_variadic: false, is_noexcept: false };
    let callback = Type::from(TypeKind::Function(callback.into())).pointer();
    let (contracts, none, borrowed) =
        (contracts(&sample, ""), Roles::default(), Roles { borrowed: true, ..Roles::default() });
    let types = [buffer.clone().pointer(), void().pointer(), callback, buffer.clone(), text];
    let expected = [Raw::Pointer, Raw::Untyped, Raw::Function, Raw::Field("Buffer".into()), Raw::Inside];
    assert_eq!(types.map(|ty| contracts.raw(&ty, &none)), expected);
    assert_eq!(contracts.raw(&buffer.pointer(), &borrowed), Raw::Field("Buffer".into()));
}
