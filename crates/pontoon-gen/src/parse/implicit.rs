//! The functions that C++ declares without being asked, and that libclang does not show.

use super::importer::State;
use crate::config::preset::Preset;
use crate::model::ir::*;

/// Adds the default and copy constructors that C++ gives a class without being asked.
pub fn add_constructors(api: &mut Api, preset: &Preset, is_wanted: impl Fn(RecordId) -> bool) {
    let mut added = Vec::new();
    for (id, record) in
        api.records().filter(|(id, record)| api.is_cxx && !record.is_unnamed && is_wanted(*id))
    {
        let Some(definition) = &record.definition else { continue };
        let constructor = |origin, params: Vec<Param>| {
            let head = Head {
                qualified: format!("{}::{}", record.head.qualified, record.head.name),
                scope: record.inner_scope(id),
                doc: None,
                ..record.head.clone()
            };
            let kind = FunctionKind::Constructor { is_converting: false };
            let overload =
                format!("({})", Vec::from_iter(params.iter().map(|it| it.spelling.as_str())).join(", "));
            Function {
                params,
                overload,
                ..Function::new(head, kind, origin, TypeKind::Void.into(), Callee::Named(String::new()))
            }
        };
        // The declared ones of a class that is not selected were not read.
        let lacks = |is_declared: bool| !is_declared || !record.head.is_selected();
        let origin = |is_declared| {
            if is_declared { Origin::Helper } else { Origin::DefaultedConstructor { is_declared } }
        };
        let is_constructible = record.traits.has(Traits::DEFAULT_CONSTRUCTIBLE)
            || record.traits.has(Traits::ABSTRACT) && !definition.declares_constructor;
        if lacks(definition.declares_default_constructor) && is_constructible && record.is_public {
            added.push(constructor(origin(definition.declares_default_constructor), Vec::new()));
        }
        if lacks(definition.declares_copy_constructor) && record.traits.has(Traits::COPY_CONSTRUCTIBLE) {
            let ty = Type::from(id).with_const(true).reference();
            let other = Param {
                name: "other".into(),
                ty,
                spelling: format!("const {} &", record.head.qualified),
                default: None,
            };
            added.push(constructor(Origin::CopyConstructor { is_declared: false }, vec![other]));
        }
        // Braces would give such a field any value.
        let has_read_only = definition.fields.iter().any(|field| preset.is_read_only(field));
        if !has_read_only && let Some(params) = braces_of(api, record, definition) {
            let callee = Callee::Expression(format!("pontoon::Id<{}>{{$args}}", record.spelling));
            added.push(Function { callee, ..constructor(Origin::Aggregate, params) });
        }
    }
    api.functions.extend(added);
}

/// A parameter for each field, if it is an aggregate that callers would write as braces.
fn braces_of(api: &Api, record: &Record, definition: &Definition) -> Option<Vec<Param>> {
    let fewest = if record.traits.has(Traits::DEFAULT_CONSTRUCTIBLE) { 2 } else { 1 };
    let is_usual = record.traits.has(Traits::AGGREGATE)
        && record.is_public
        && record.head.is_selected()
        && !definition.has_hidden_state
        && !definition.inner_pointers.exist
        && (fewest..=MOST_PARTS).contains(&definition.fields.len());
    let param = |Field { head, ty, bit_width, in_union, .. }: &Field| {
        let is_value = ty.pointee().is_none()
            && !ty.is_atomic()
            && !matches!(ty.kind, TypeKind::Array(..) | TypeKind::Rvalue(_));
        let is_whole = !in_union && bit_width.is_none() && !head.name.contains('.');
        let ty = ty.with_const(false);
        (is_value && is_whole && head.is_selected()).then(|| Param {
            name: head.name.clone(),
            spelling: ty.spell(api),
            ty,
            default: None,
        })
    };
    definition.fields.iter().map(param).collect::<Option<_>>().filter(|_| is_usual)
}

/// Adds the `operator==` that comes with a defaulted friend `operator<=>`, unless the class has its own.
pub fn add_equalities(state: &mut State) {
    const NAME: &str = "operator==";
    for id in std::mem::take(&mut state.defaulted_orderings) {
        let ordering = &state.api[id];
        let class = ordering.params.first().and_then(|param| param.ty.referent().record());
        let is_the_classes = |other: &Function| match other.head.scope.record {
            Some(owner) => Some(owner) == class,
            None => other.overload == ordering.overload,
        };
        if state.api.functions.iter().any(|other| other.head.name == NAME && is_the_classes(other)) {
            continue;
        }
        let qualified = ordering.head.qualified.replace("operator<=>", NAME);
        let mut equality = Function {
            head: Head { name: NAME.into(), qualified, doc: None, ..ordering.head.clone() },
            result: TypeKind::Prim(Prim::Bool).into(),
            result_spelling: "bool".into(),
            callee: Callee::Friend(NAME.into()),
            ..ordering.clone()
        };
        equality.head.selection = state.selection(&equality.head, &equality.subjects());
        // The types of an excluded `<=>` were not read.
        if class.is_some() && equality.head.selection != Selection::Needed {
            state.api.functions.push(equality);
        }
    }
}

/// Adds the methods of a base that `using Base::f;` sets beside the `f` of a template's instantiation. Without a
/// method of its own of that name, a class has the base's through `Deref`.
pub fn join_overloads(state: &mut State) {
    let members = Members::new(&state.api);
    let mut added = Vec::new();
    for (id, name) in &state.joined_overloads {
        let api = &state.api;
        let is_named = |it: &&Function| {
            it.head.name == *name
                && it.origin == Origin::Declared
                && !it.is_constructor()
                && it.instance.is_none()
        };
        let named = |class| members.of(Some(class)).map(|it| &api[it]).filter(is_named);
        let mut overloads = Vec::from_iter(named(*id).map(|it| &it.overload));
        if overloads.is_empty() || name == "operator=" {
            continue;
        }
        let mut bases = api.ancestors(*id).into_iter().map(|base| Vec::from_iter(named(base)));
        for inherited in bases.find(|all| !all.is_empty()).unwrap_or_default() {
            if inherited.access == Access::Public
                && inherited.head.is_selected()
                && !overloads.contains(&&inherited.overload)
            {
                added.push(state.inherited_by(*id, inherited));
                overloads.push(&inherited.overload);
            }
        }
    }
    state.api.functions.extend(added);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::ir::sample::Sample;

    #[test]
    fn a_class_gets_only_the_constructors_that_it_has_and_does_not_declare() {
        let mut sample = Sample::new();
        let [_, declaring] = ["Point", "Declaring"].map(|name| sample.plain(name, &["x"]));
        sample.api[declaring].definition.as_mut().unwrap().declares_default_constructor = true;
        sample.class("Unmakeable");
        add_constructors(&mut sample.api, &Preset::default(), |_| true);
        let added = Vec::from_iter(sample.api.functions.iter().map(Function::key));
        assert_eq!(
            added,
            ["Point::Point()", "Point::Point(const Point &)", "Declaring::Declaring(const Declaring &)"]
        );
    }
}
