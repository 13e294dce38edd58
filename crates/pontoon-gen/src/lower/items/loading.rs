//! Libraries that are loaded at first use.

use std::collections::HashSet;

use crate::config::preset::{Load, Pattern, Preset};
use crate::lower::{Context, Outcome, Output};
use crate::model::ir::*;
use crate::model::keywords::spell;
use crate::name::LIBRARIES;
use crate::parse::matches_path;
use crate::plan::{Forwarder, Item, Literal, Loaded, LoadedLibrary, Path};

/// A library's name and its table in the preset.
type Library<'p> = (&'p String, &'p Load);

fn path_of(library: &str) -> Path {
    Path { module: vec![LIBRARIES.to_owned()], owner: None, name: spell(library) }
}

pub fn plan_libraries(cx: &Context, out: &mut Output) {
    let preset = cx.setup.preset;
    if preset.load.is_empty() {
        return;
    }
    let scope = Scope { namespaces: vec![LIBRARIES.to_owned()], record: None };
    for library in &preset.load {
        let library = plan_library(cx, out, library);
        out.add_item(&scope, Item::Library(Box::new(library)));
    }
    let Some(name) = cx.names.loader.clone() else {
        let problem = format!("`load` needs the name `{LIBRARIES}`; rename the declaration that has it");
        return out.refuse_rule(&preset.place(&["load"]), problem);
    };
    let libraries = preset.load.keys().map(|name| path_of(name)).collect();
    out.add_item(&Scope::default(), Item::Loader { name, libraries });
}

fn plan_library(cx: &Context, out: &mut Output, (name, load): Library) -> LoadedLibrary {
    let (setup, preset) = (cx.setup, cx.setup.preset);
    if !needs_end(preset, name, preset.load.len()) {
        let problem = format!("`needs` of the library `{name}` leads to no library, or in a circle");
        out.refuse_rule(&preset.place(&["load", name, "needs"]), problem);
    }
    let mut versioned = |key: &str, file: &String| {
        versioned_file(cx.api, out, file).unwrap_or_else(|| {
            let problem = format!(
                "in the file name `{file}`, braces must hold an integer macro of the headers, \
                 as in `{{VERSION}}` or `{{VERSION/1000}}`"
            );
            out.refuse_rule(&preset.place(&["load", name, key, file]), problem);
            file.clone()
        })
    };
    let mut library = LoadedLibrary {
        name: spell(name),
        files: load.files.iter().map(|file| versioned("files", file)).collect(),
        companions: load.companions.iter().map(|file| versioned("companions", file)).collect(),
        needs: load.needs.iter().map(|name| spell(name)).collect(),
        variables: Vec::new(),
        folders: Vec::new(),
    };
    if !load.system {
        let (variables, mut seen) =
            (preset.packages.values().flat_map(|package| &package.env), HashSet::new());
        library.variables = variables.filter(|name| seen.insert(*name)).cloned().collect();
        for folder in &setup.native.library_folders {
            library
                .folders
                .push(setup.project.as_ref().map_or(folder.clone(), |project| project.portable(folder)));
        }
    }
    library
}

/// Whether every chain of `needs` from a library ends within `steps`.
fn needs_end(preset: &Preset, name: &str, steps: usize) -> bool {
    let load = preset.load.get(name).filter(|_| steps > 0);
    load.is_some_and(|load| load.needs.iter().all(|needed| needs_end(preset, needed, steps - 1)))
}

/// Fills in each `{MACRO}` or `{MACRO/1000}`, so that only a library with the headers' ABI is loaded.
fn versioned_file(api: &Api, out: &mut Output, file: &str) -> Option<String> {
    let Some((before, rest)) = file.split_once('{') else { return Some(file.to_owned()) };
    let (inside, after) = rest.split_once('}')?;
    let (name, divisor) = inside.split_once('/').unwrap_or((inside, "1"));
    let constant = api.variables.iter().find(|it| it.head.qualified == name.trim())?;
    let (Value::Integer(value), Ok(divisor)) = (&constant.value, divisor.trim().parse::<i128>()) else {
        return None;
    };
    let version = value.checked_div(divisor)?;
    // The macro may change with a patch release, but the file's name may not.
    let condition = format!("({}) / {divisor} == {version}", constant.spelling(api));
    out.plan.assumptions.conditions.push((format!("the version in the name of `{file}`"), condition));
    Some(format!("{before}{version}{}", versioned_file(api, out, after)?))
}

/// The loaded library that holds a declaration. One that lists nothing holds whatever is left.
pub fn library_of<'p>(cx: &Context<'p>, head: &Head) -> Option<Library<'p>> {
    let loads = || cx.setup.preset.load.iter();
    let by_name = loads().find(|(_, load)| Pattern::any(&load.functions, &head.subject()));
    by_name
        .or_else(|| loads().find(|(_, load)| matches_path(&load.headers, &head.location.file)))
        .or_else(|| loads().find(|(_, load)| load.functions.is_empty() && load.headers.is_empty()))
}

pub fn plan_function(
    cx: &Context,
    out: &mut Output,
    function: &Function,
    symbol: &str,
    (name, load): Library,
) -> Outcome<Loaded> {
    let status = |names| status(cx, names, &function.result);
    let loaded = Loaded {
        library: path_of(name),
        symbol: symbol.to_owned(),
        statuses: [status(&load.missing_library)?, status(&load.missing_symbol)?],
        resumes_panic: cx.setup.preset.has_c_callbacks(),
    };
    let is_new = !function.is_variadic && out.plan.shim.loaded.insert(symbol.to_owned());
    if is_new && cx.findings.called_by_shim.contains(symbol) {
        let (forwarder, signature) =
            (cx.symbols.forwarder_prefix() + symbol, cx.calls.c_signature(function)?);
        // The alias is local to the shim, so the rest of the program can still link the real function.
        out.keep(cx.wrappers.draft(symbol, &format!("__asm__(\".set {symbol}, {forwarder}\");"))?);
        let forwarder = Forwarder { symbol: forwarder, signature, to: loaded.clone() };
        out.add_item(&Scope::default(), Item::Forwarder(Box::new(forwarder)));
    }
    Ok(loaded)
}

/// The first of `names` that is a value of the type `result`.
fn status(cx: &Context, names: &[Pattern], result: &Type) -> Outcome<Option<Literal>> {
    let (api, is_listed) = (cx.api, |head: &Head| Pattern::any(names, &head.subject()));
    if let TypeKind::Enum(id) = result.kind {
        let Some(at) = api[id].enumerators.iter().position(|it| is_listed(&it.head)) else { return Ok(None) };
        return Ok(Some(Literal::Enumerator(
            cx.types.enum_path(id)?,
            cx.names.enumerators[id.0][at].0.clone(),
        )));
    }
    // A status can be a struct that starts with the code.
    if let Some(id) = result.record().filter(|_| cx.contracts.is_plain(result)) {
        let is_code = |it: &&Field| {
            matches!(it.ty.kind, TypeKind::Enum(_)) && it.bit_width.is_none() && it.bit_offset == 0
        };
        let Some(first) = api[id].fields().first().filter(is_code) else { return Ok(None) };
        let Some(code) = status(cx, names, &first.ty)? else { return Ok(None) };
        return Ok(Some(Literal::StartingWith(cx.types.record_path(id)?, code.into())));
    }
    // A library whose status is a plain integer names its values with macros or an unnamed enum.
    let macros = api
        .variables
        .iter()
        .filter_map(|it| if let Value::Integer(value) = it.value { Some((&it.head, value)) } else { None });
    let unnamed = api.enums.iter().filter(|it| it.head.name.is_empty()).flat_map(|it| &it.enumerators);
    let mut values = macros.chain(unnamed.map(|it| (&it.head, it.value)));
    let found = values.find(|(head, _)| result.prim() == Some(Prim::Int) && is_listed(head));
    Ok(found.map(|(_, value)| Literal::Integer((value as i32).into(), Prim::Int)))
}
