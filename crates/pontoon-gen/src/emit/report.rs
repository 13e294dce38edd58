//! The entries of `report.json`.

use std::collections::HashMap;

use quote::quote;

use super::report_item::item;
use super::rust::signatures;
use super::show::show;
use crate::config::project::Project;
use crate::contract::Hazard;
use crate::model::ir::*;
use crate::model::keywords::ident;
use crate::model::rust_type::RustType;
use crate::model::tokens::local_path;
use crate::plan::{Declaration, Entry, Form, Item, Path, Plan};
use crate::report::{self, Report, Status};

/// What each qualified name declares, for the using-declarations that repeat one.
type Kinds<'a> = HashMap<&'a str, Kind>;

pub fn report(api: &Api, plan: &Plan, project: Option<&Project>) -> Report {
    let functions = api.functions.iter().map(|it| (it.head.qualified.as_str(), Kind::Function));
    let variables = api.variables.iter().map(|it| (it.head.qualified.as_str(), Kind::Variable));
    let enumerators = api
        .enums
        .iter()
        .flat_map(|it| &it.enumerators)
        .map(|it| (it.head.qualified.as_str(), Kind::Constant));
    let unbindable = api.unbindable.iter().map(|it| (it.head.qualified.as_str(), it.kind));
    let kinds = unbindable.chain(functions).chain(variables).chain(enumerators).collect();
    let builders = builders(plan);
    Report::new(plan.entries.iter().map(|it| entry(api, &kinds, &builders, it)).collect(), project)
}

/// The `_with` form of each function that has one, as a call with all its setters.
fn builders(plan: &Plan) -> HashMap<&Path, String> {
    let shown = plan.modules.values().flatten().filter_map(|item| {
        let Item::BuilderType(builder, extras) = item else { return None };
        let own = builder.call.optional_args().iter().flat_map(|arg| &arg.setter);
        let options = extras.options.iter().flat_map(|it| &it.setters).map(|(name, _)| name);
        let setters = String::from_iter(own.chain(options).map(|name| format!(".{}(..)", ident(name))));
        let given = builder.call.required_args().iter().filter(|arg| arg.declared.is_some());
        let given = Vec::from_iter(given.map(|arg| arg.name.to_string())).join(", ");
        Some((&builder.plain.path, format!("{}({given}){setters}.call()", builder.names.function)))
    });
    shown.collect()
}

fn entry(api: &Api, kinds: &Kinds, builders: &HashMap<&Path, String>, entry: &Entry) -> report::Declaration {
    let Entry { declaration, outcome, note, why_lifetime, why_unusable } = entry;
    let (head, (kind, signature)) = (declaration.head(api), as_declared(api, kinds, *declaration));
    let status = match outcome {
        _ if head.selection == Selection::Excluded => Status::Excluded,
        Ok(form) => Status::Bound { rust: as_bound(form) },
        Err(skip) => Status::Skipped { reason: skip.to_string(), remedy: skip.remedy().to_owned() },
    };
    let is_union = matches!(declaration, Declaration::Record(id) if api[*id].is_union);
    let hazards = match outcome {
        Ok(Form::Function(callable)) => &callable.call.hazards[..],
        Ok(Form::Variadic(..)) => &[Hazard::Variadic],
        _ => &[],
    };
    let (why_unsafe, item) =
        (Hazard::explain(hazards), outcome.as_ref().ok().map(|form| item(form, is_union)));
    let (name, location) = (head.qualified.clone(), head.location.to_string());
    let [why_lifetime, why_unusable, note] = [why_lifetime, why_unusable, note].map(Clone::clone);
    report::Declaration {
        name,
        kind,
        signature,
        location,
        status,
        item,
        with: outcome.as_ref().ok().and_then(Form::callable).and_then(|it| builders.get(&it.path)).cloned(),
        why_unsafe,
        why_lifetime,
        why_unusable,
        note,
    }
}

/// What it declares, and the declaration in C or C++.
fn as_declared(api: &Api, kinds: &Kinds, declaration: Declaration) -> (Kind, String) {
    let head = declaration.head(api);
    let (name, definition) = (&head.qualified, || (Kind::Macro, head.doc.clone().unwrap_or_default()));
    match declaration {
        Declaration::Record(id) => {
            (Kind::Type, format!("{} {name}", if api[id].is_union { "union" } else { "struct" }))
        }
        Declaration::Field(id, at) => (Kind::Field, declarator(&api[id].fields()[at].spelling, name)),
        Declaration::Enum(_) => (Kind::Type, format!("enum {name}")),
        Declaration::Enumerator(id, at) => {
            (Kind::Constant, format!("{name} = {}", api[id].enumerators[at].value))
        }
        Declaration::Alias(id) => {
            let kind = if api[id].is_macro { Kind::Macro } else { Kind::Type };
            (kind, format!("using {name} = {}", api[id].target.spell(api)))
        }
        Declaration::Function(id) => match &api[id] {
            function if function.origin == Origin::Macro => {
                (Kind::Macro, head.doc.clone().unwrap_or_else(|| function.signature()))
            }
            function if function.is_constructor() => (Kind::Constructor, function.signature()),
            function if head.scope.record.is_some() => (Kind::Method, function.signature()),
            function => (Kind::Function, function.signature()),
        },
        Declaration::Variable(id) if api[id].is_macro => definition(),
        Declaration::Variable(id) => {
            let kind = if matches!(api[id].value, Value::Symbol(_) | Value::Place) {
                Kind::Variable
            } else {
                Kind::Constant
            };
            (kind, declarator(&api[id].ty.spell(api), name))
        }
        Declaration::Using(at) => match &api.usings[at].target {
            Target::Named(target) => {
                (kinds.get(target.as_str()).copied().unwrap_or(Kind::Type), api.usings[at].signature())
            }
            _ => definition(),
        },
        Declaration::Unbindable(at) => (api.unbindable[at].kind, api.unbindable[at].signature.clone()),
    }
}

/// Its path and signature in Rust.
fn as_bound(form: &Form) -> String {
    let typed = |keywords: &str, path, ty: &RustType| format!("{keywords}{}: {}", show(path), show(ty));
    match form {
        Form::Function(callable) => {
            let unsafety = if callable.call.is_safe() { "" } else { "unsafe " };
            format!("{unsafety}fn {}{}", show(&callable.path), show(&signatures::signature(&callable.call)))
        }
        Form::Variadic(path, signature) => format!("unsafe fn {}{}", show(path), show(signature)),
        Form::Method(path) => format!("fn {}", show(path)),
        Form::Impl(name, ty) => format!("impl {name} for {}", show(ty)),
        Form::Struct(ty, _) => format!("struct {}", show(ty)),
        Form::Newtype(ty, prim) => format!("struct {}({})", show(ty), prim.rust()),
        Form::Type(ty) => show(ty),
        Form::Alias(path, ty) => format!("type {} = {}", show(path), show(&ty.elided())),
        Form::Field(path, ty) => typed("", path, ty),
        Form::Constant(path, ty) => typed("const ", path, ty),
        Form::Enumerator(ty, name) => {
            let name = ident(name);
            format!("const {}: {}", show(&quote!(#ty::#name)), show(ty))
        }
        Form::ShimConstant(path, ty) if path.owner.is_some() => {
            format!("fn {}() -> {}", show(path), show(ty))
        }
        Form::ShimConstant(path, ty) => typed("static ", path, ty),
        Form::Static { path, ty, is_mutable } => {
            typed(if *is_mutable { "static mut " } else { "safe static " }, path, ty)
        }
        Form::Reexport(it) => {
            format!("use {} as {}", show(&local_path(&it.module, &it.name)), ident(&it.alias))
        }
    }
}
