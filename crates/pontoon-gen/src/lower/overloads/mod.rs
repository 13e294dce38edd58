//! What stands for several functions at once. It is planned last, when all of them are known.

mod options;
mod sources;
mod twins;

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::{Context, Output};
use crate::model::ir::*;
use crate::model::rust_type::Lifetime;
use crate::name::family_name;
use crate::plan::{
    Arg, Builder, Call, Callable, Extras, Item, MOST_CHOICES, Overloaded, Parameter, Route, Starter,
};
use sources::Sources;

/// The runtime's tuples of parameters have at most this many.
const MOST_POSITIONS: usize = 3;

/// A function that `functions::plan` has bound, with its `_with` form.
#[derive(Clone)]
pub struct Bound {
    pub callable: Rc<Callable>,
    pub builder: Option<Rc<Builder>>,
}

/// Whether the parameters of a function may take more than their own types. An operator has its traits for that.
pub fn is_widened(cx: &Context, function: &Function, route: &Route) -> bool {
    let is_ordinary = matches!(function.origin, Origin::Declared | Origin::Setter | Origin::Aggregate);
    let is_wrapped = cx.api.is_cxx && matches!(route, Route::Shim(_));
    is_ordinary
        && is_wrapped
        && function.operator().is_none()
        && function.instance.is_none()
        && !function.is_behind_generic
}

pub fn plan(cx: &Context, out: &mut Output) {
    let bound = std::mem::take(&mut out.bound);
    let (sources, setters) = (Sources::new(cx), options::Setters::new(cx, &bound));
    let mut families: BTreeMap<_, Vec<&Bound>> = BTreeMap::new();
    for it in &bound {
        let function = &it.callable.function;
        if function.origin == Origin::Declared
            && function.head.deprecation.is_none()
            && is_simple(&it.callable.call)
        {
            families
                .entry((&function.head.scope, family_name(function, cx.setup.preset)))
                .or_default()
                .push(it);
        }
    }
    let (mut merged, mut twins) = (HashMap::new(), HashMap::new());
    for ((scope, name), mut family) in families.into_iter().filter(|(_, family)| family.len() > 1) {
        family.sort_by_key(|it| (it.callable.path.name != name, it.callable.call.required));
        let functions = family.iter().map(|it| Starter::Function(it.callable.clone()));
        if family[0].callable.path.name != name {
            if cx.names.unions.contains(&(scope.clone(), name.clone())) {
                let renamed = |it: &Starter| cx.setup.preset.renames(&it.callable().function);
                let union = merge(cx, &sources, name, functions.filter(|it| !renamed(it)).collect());
                union.into_iter().for_each(|it| out.add_member(scope, Item::Overloaded(it.into())));
            }
            continue;
        }
        let key = |name: &str| (family[0].callable.path.clone(), name.to_owned());
        merged.extend(merge(cx, &sources, name.clone(), functions.collect()).map(|it| (key(&name), it)));
        let Some(first) = &family[0].builder else { continue };
        let builders = Vec::from_iter(family.iter().filter_map(|it| it.builder.clone()));
        let with = &first.names.function;
        let starters = builders.iter().cloned().map(Starter::Builder).collect();
        merged.extend(merge(cx, &sources, with.clone(), starters).map(|it| (key(with), it)));
        twins.extend(twins::find(&sources, first, &builders[1..]).map(|it| (first.plain.path.clone(), it)));
    }
    let mut extras = HashMap::new();
    for builder in bound.iter().filter_map(|it| it.builder.as_ref()) {
        let path = &builder.plain.path;
        extras.insert(
            path.clone(),
            Extras { twin: twins.remove(path), options: setters.plan(cx, out, builder) },
        );
    }
    out.revise(|item| {
        let (callable, name) = match item {
            Item::BuilderType(builder, own) => {
                return *own = extras.remove(&builder.plain.path).unwrap_or_default().into();
            }
            Item::Function(callable) => (&*callable, &callable.path.name),
            Item::BuilderStart(builder) => (&builder.plain, &builder.names.function),
            _ => return,
        };
        if let Some(overloaded) = merged.remove(&(callable.path.clone(), name.clone())) {
            *item = Item::Overloaded(overloaded.into());
        }
    });
}

/// Whether nothing but its arguments' types can set it apart from another.
fn is_simple(call: &Call) -> bool {
    call.adapters.is_empty()
        && call.views.outlived.is_empty()
        && !call.views.is_in_view
        && !call.mentions(Lifetime::S, true)
}

/// Whether a call of `other` can stand in the body of `first`.
fn is_alike(first: &Call, other: &Call) -> bool {
    let object = |call: &Call| call.object.as_ref().map(|it| (it.is_exclusive, it.lifetime));
    object(first) == object(other)
        && (first.output(), first.is_fallible, first.chains)
            == (other.output(), other.is_fallible, other.chains)
        && (other.is_safe() || !first.is_safe())
}

fn is_same(first: &Arg, other: &Arg) -> bool {
    (&first.declared, &first.fit) == (&other.declared, &other.fit)
}

/// What a member takes at a position where the overloads differ.
fn choice(cx: &Context, member: &Starter, at: usize) -> Option<Parameter> {
    let arg = &member.callable().call.args[at];
    // What is held for these is not the argument's own type.
    let needs_fit = |kind: &Parameter| matches!(kind, Parameter::Ref(_) | Parameter::Option(_));
    let kind = cx.parameters.of(arg).filter(|kind| arg.fit.is_some() || !needs_fit(kind))?;
    let may_own_text = kind == Parameter::TextRef && matches!(member, Starter::Function(_));
    Some(if may_own_text { Parameter::Text } else { kind })
}

/// The first of the `candidates`, with each other that no call could confuse with one before it.
fn merge(cx: &Context, sources: &Sources, name: String, mut candidates: Vec<Starter>) -> Option<Overloaded> {
    let first = candidates.first()?.clone();
    let word = |member: &Starter| cx.setup.preset.overload_word(&member.callable().function);
    candidates.retain(|it| word(it) == word(&first));
    let args = |member: &Starter| member.call().required_args().to_vec();
    // A literal falls back to these types, so they make room for other numbers.
    let is_usual = |arg: &Arg| matches!(arg.ty.referent().prim(), Some(Prim::Int | Prim::Double));
    candidates[1..].sort_by_key(|it| {
        std::cmp::Reverse(it.call().required_args().iter().filter(|arg| is_usual(arg)).count())
    });
    let (mut members, mut positions) = (vec![first.clone()], Vec::new());
    for candidate in candidates.drain(1..) {
        let (own, other) = (&first.callable().call, &candidate.callable().call);
        if own.required != other.required || !is_alike(own, other) || members.len() == MOST_CHOICES {
            continue;
        }
        let (own, other) = (args(&first), args(&candidate));
        let differing = Vec::from_iter(
            (0..own.len()).filter(|at| positions.contains(at) || !is_same(&own[*at], &other[*at])),
        );
        let choices = |member| differing.iter().map(|&at| choice(cx, member, at)).collect::<Option<Vec<_>>>();
        let (Some(known), Some(new)) =
            (members.iter().map(choices).collect::<Option<Vec<_>>>(), choices(&candidate))
        else {
            continue;
        };
        // A builder's type has to be known before any literal's is.
        let may_wait = matches!(first, Starter::Function(_));
        if differing.len() <= MOST_POSITIONS && sources.are_apart(&known, &new, may_wait) {
            members.push(candidate);
            positions = differing;
        }
    }
    let with_choices = |member: Starter| {
        let choices = positions.iter().filter_map(|&at| choice(cx, &member, at)).collect();
        (member, choices)
    };
    let members = Vec::from_iter(members.into_iter().map(with_choices));
    (members.len() > 1).then_some(Overloaded { name, positions, members })
}
