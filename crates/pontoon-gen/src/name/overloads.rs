//! Names for functions, and for the overloads that share one name in C++.

use std::collections::BTreeMap;

use super::words::{self, Detail};
use super::{NameLock, Names, Space};
use crate::config::preset::{Pattern, Preset};
use crate::model::ir::*;
use crate::model::subject::Subject;

/// The overloads of each name of each scope, those whose name is made up last.
type Sets<'a> = BTreeMap<(bool, &'a Scope, String), Vec<FunctionId>>;

/// `name_others` claims the names of constants, which go before any name with added words.
pub fn name_functions(
    names: &mut Names,
    api: &Api,
    preset: &Preset,
    lock: &NameLock,
    name_others: impl FnOnce(&mut Names),
) -> Vec<String> {
    let mut given: Vec<Option<String>> = vec![None; api.functions.len()];
    let mut is_renamed = vec![false; api.functions.len()];
    let mut sets = Sets::new();
    for (id, function) in api.functions() {
        let whole = Pattern::lookup(&preset.rename, &function.subject()).cloned();
        is_renamed[id.0] = whole.is_some();
        let locked = lock.name(&function.key()).filter(|_| whole.is_none());
        given[id.0] =
            locked.filter(|name| names.try_claim(Space::of_values(&function.head.scope), name)).cloned();
        let hidden = function
            .is_behind_generic
            .then(|| format!("__{}", with_arguments(function, function.head.name.clone())));
        let base =
            hidden.or(whole).unwrap_or_else(|| with_arguments(function, family_name(function, preset)));
        // Names as the header spells them are claimed first.
        let is_made_up = base != function.head.name || function.access == Access::Private;
        sets.entry((is_made_up, &function.head.scope, base)).or_default().push(id);
    }
    set_apart(&mut sets, api, preset, &is_renamed);
    for members in sets.values_mut() {
        members.sort_by_key(|&id| {
            (
                !is_renamed[id.0],
                api[id].access,
                api[id].is_defaulted_template(),
                api[id].required(),
                api[id].receiver(),
                id,
            )
        });
    }

    let claim_plain = |names: &mut Names, given: &mut Vec<Option<String>>, is_made_up: bool| {
        for ((_, scope, base), members) in sets.iter().filter(|(key, _)| key.0 == is_made_up) {
            let first = members.iter().find(|id| given[id.0].is_none());
            if let Some(first) = first.filter(|_| names.try_claim(Space::of_values(scope), base)) {
                given[first.0] = Some(base.clone());
            }
        }
    };
    claim_plain(names, &mut given, false);
    name_others(names);
    claim_plain(names, &mut given, true);

    for ((_, scope, base), members) in &sets {
        let plain = *members.iter().find(|id| given[id.0].as_ref() == Some(base)).unwrap_or(&members[0]);
        let set = Overloads::new(api, members, plain);
        for (at, &id) in members.iter().enumerate() {
            if given[id.0].is_some() {
                continue;
            }
            // Methods that differ only in how they take the object are named after each other.
            let twin = members.iter().filter(|&&it| {
                params_of(&api[it]) == params_of(&api[id]) && api[it].receiver() != api[id].receiver()
            });
            let twin = twin.filter_map(|it| given[it.0].as_ref()).min_by_key(|name| name.len());
            let candidates = match twin {
                _ if id == plain => vec![base.clone()],
                Some(twin) => vec![words::extend(twin, &[receiver_word(&api[id]).to_owned()])],
                None => set.distinctions(at).map(|words| words::extend(base, &words)).collect(),
            };
            let space = Space::of_values(scope);
            let free = candidates.iter().find(|name| !names.is_taken(&space, name));
            given[id.0] = Some(names.claim(space, free.or(candidates.last()).unwrap_or(base)));
        }
    }
    for ((_, scope, base), _) in sets.iter().filter(|(_, members)| members.len() > 1) {
        if names.try_claim(Space::of_values(scope), base) {
            names.unions.insert(((*scope).clone(), base.clone()));
        }
    }
    given.into_iter().flatten().collect()
}

/// Gives the overloads that the preset's `overloads` picks a set of their own, unless it picks them all.
fn set_apart(sets: &mut Sets, api: &Api, preset: &Preset, is_renamed: &[bool]) {
    let mut moved = Vec::new();
    for ((_, scope, base), members) in sets.iter_mut().filter(|(_, members)| members.len() > 1) {
        let word = |id: &FunctionId| preset.overload_word(&api[*id]).filter(|_| !is_renamed[id.0]);
        if members.iter().any(|id| word(id).is_none()) {
            members.retain(|id| {
                word(id)
                    .inspect(|word| moved.push((*scope, words::extend(base, &[(*word).clone()]), *id)))
                    .is_none()
            });
        }
    }
    moved.into_iter().for_each(|(scope, name, id)| sets.entry((true, scope, name)).or_default().push(id));
}

/// The name that all overloads share, and that a template's instantiations start with.
pub fn family_name(function: &Function, preset: &Preset) -> String {
    // `f<>` names the template alone, where a plain function is called `f` too.
    let template =
        function.instance.iter().flat_map(|it| [format!("{}<>", it.template), it.template.clone()]);
    let mut renamed =
        template.filter_map(|name| Pattern::lookup(&preset.rename, &Subject::new(&name, &function.overload)));
    match (renamed.next(), &function.params[..]) {
        (Some(name), _) => name.clone(),
        (_, [value])
            if function.receiver().is_some()
                && Pattern::lookup(&preset.setters, &function.subject())
                    .is_some_and(|name| name.matches(&Subject::named(&value.name))) =>
        {
            format!("set_{}", base_name(function))
        }
        _ => base_name(function),
    }
}

fn base_name(function: &Function) -> String {
    match (function.origin, function.operator()) {
        (Origin::CopyConstructor { .. }, _) => "try_clone".to_owned(),
        (Origin::MoveConstructor, _) => "moved_from".to_owned(),
        (Origin::Conversion, _) => {
            words::extend("to", &words::of_type(&function.head.name["operator".len()..]))
        }
        _ if function.is_constructor() => "new".to_owned(),
        (_, Some(symbol)) => words::of_operator(symbol, function.arity()),
        _ => function.head.name.clone(),
    }
}

fn with_arguments(function: &Function, base: String) -> String {
    let written =
        function.instance.as_ref().and_then(|it| function.head.qualified.strip_prefix(&it.template));
    words::extend(
        &base,
        &written
            .filter(|_| function.origin != Origin::Conversion)
            .map(words::of_argument)
            .unwrap_or_default(),
    )
}

fn params_of(function: &Function) -> &str {
    function.overload.rsplit_once(')').map_or("", |(params, _)| params)
}

fn receiver_word(function: &Function) -> &'static str {
    match function.receiver() {
        Some(Receiver::Const) => "const",
        Some(Receiver::Mutable) => "mut",
        Some(Receiver::ConstRvalue) => "const_rvalue",
        Some(Receiver::Rvalue) => "rvalue",
        None => "static",
    }
}

/// For each way to describe an overload, the words that set each member apart from the plain one.
struct Overloads<'a> {
    params: Vec<&'a str>,
    ways: Vec<Vec<Vec<String>>>,
}

impl<'a> Overloads<'a> {
    fn new(api: &'a Api, members: &[FunctionId], plain: FunctionId) -> Self {
        let plain = &api[plain];
        let by_name = |function: &Function| {
            let is_new = |name: &&String| !name.is_empty() && plain.params.iter().all(|it| it.name != **name);
            let names = function.params.iter().map(|param| &param.name).filter(is_new).cloned();
            // An operator's parameters are `a` and `b`, which say nothing.
            if function.operator().is_some() { Vec::new() } else { names.collect() }
        };
        let by_type = |function: &Function, detail| {
            let word = |param: &Param| words::of_type_in(&param.spelling, detail).join("_");
            let differs = |&(at, param): &(usize, &Param)| {
                function.operator().is_some() || plain.params.get(at).is_none_or(|it| word(it) != word(param))
            };
            function.params.iter().enumerate().filter(differs).map(|(_, param)| word(param)).collect()
        };
        let describe =
            |way: &dyn Fn(&Function) -> Vec<String>| members.iter().map(|&id| way(&api[id])).collect();
        // A parameter that the plain one also has, by name, is told by its type.
        let by_either = |function: &Function| {
            let word = |param: &Param| {
                let of_type = |param: &Param| words::of_type(&param.spelling).join("_");
                match plain.params.iter().find(|it| it.name == param.name) {
                    Some(same) => Some(of_type(param)).filter(|own| *own != of_type(same)),
                    None => Some(param.name.clone()),
                }
            };
            let is_named =
                function.operator().is_none() && function.params.iter().all(|it| !it.name.is_empty());
            function.params.iter().filter(|_| is_named).filter_map(word).collect()
        };
        let mut ways = vec![describe(&by_name), describe(&by_either)];
        ways.extend(
            [Detail::Name, Detail::Qualifiers, Detail::Namespaces]
                .map(|it| describe(&|function| by_type(function, it))),
        );
        // What differs can be the same for two, as for `(Tensor, Scalar)` and `(Scalar, Tensor)`.
        ways.push(describe(&|function| {
            function.params.iter().map(|it| words::of_type(&it.spelling).join("_")).collect()
        }));
        ways.push(describe(&|function| match words::of_type_in(params_of(function), Detail::Namespaces) {
            none if none.is_empty() => vec!["void".to_owned()],
            all => vec![all.join("_")],
        }));
        Self { params: members.iter().map(|&id| params_of(&api[id])).collect(), ways }
    }

    /// The fewest words that only this member has, in each way that has any.
    fn distinctions(&self, member: usize) -> impl Iterator<Item = Vec<String>> {
        self.ways.iter().filter_map(move |described| {
            let own = &described[member];
            let others = || {
                described.iter().zip(&self.params).filter(|it| *it.1 != self.params[member]).map(|it| it.0)
            };
            let prefix = (1..own.len()).find(|&len| others().all(|other| !other.starts_with(&own[..len])));
            let whole = (!own.is_empty() && others().all(|other| other != own)).then_some(own.len());
            Some(own[..prefix.or(whole)?].to_vec())
        })
    }
}
