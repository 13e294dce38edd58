//! Names for the instantiations of class templates and alias templates.
//!
//! ```cpp
//! template <class T = int> class Counter;              // `Counter`, with no rule
//! template <class T> using Row = Grid<T, 1>;           // `Row_float`, where a signature has `Row<float>`
//! ```

use clang_sys::*;

use super::importer::Importer;
use super::probes::{Answer, Question};
use super::templates::{is_parameter, last_arguments, without_arguments};
use crate::clang::{Cursor, Ty};
use crate::model::ir::*;

/// Asks about the template with its defaults, and about each name of the crate's that may spell arguments for it.
pub fn ask_about_names(importer: &mut Importer, template: &Head, cursor: Cursor) {
    if !template.is_selected() || template.scope.record.is_some() {
        return;
    }
    if cursor.kind() == CXCursor_TypeAliasTemplateDecl {
        importer.state.alias_templates.push(template.clone());
    }
    let parameters = Vec::from_iter(cursor.children().into_iter().filter(is_parameter));
    let uses = importer.state.setup.preset.uses.iter().flat_map(|uses| &uses.names);
    let mut wanted = Vec::from_iter(uses.filter_map(|name| {
        let words = name.strip_prefix(&template.name)?.strip_prefix('_')?;
        Some((name.clone(), super::used::readings(words)))
    }));
    let is_named = importer.state.setup.preset.uses.iter().all(|uses| uses.names.contains(&template.name));
    if is_named && !parameters.is_empty() && parameters.iter().all(|it| it.printed().contains(" = ")) {
        wanted.push((template.name.clone(), vec![String::new()]));
    }
    for (name, lists) in wanted {
        let qualified = importer.state.qualify(&template.scope, &name);
        let question = Question::Named {
            head: Head { name, qualified, ..template.clone() },
            template: template.qualified.clone(),
        };
        importer.ask(question, |probe| {
            let line = |(at, list)| format!("using {probe}_{at} = {}<{list}>;\n", template.name);
            let lines: String = lists.iter().enumerate().map(line).collect();
            super::templates::within(&template.scope.namespaces, &format!("\n{lines}"))
        });
    }
}

/// Gives the first reading that compiles the name of `head`, unless a header has that.
pub fn read_named<'u>(
    importer: &mut Importer<'_, '_, 'u>,
    head: Head,
    template: String,
    answer: &Answer<'u>,
) {
    let Some(written) = answer.first_numbered().map(Cursor::aliased_type) else { return };
    let target = importer.ty(written.canonical());
    if target.record().is_some_and(|id| importer.state.api[id].instance.is_some()) {
        let instance = Instance { template, args: arguments(importer, written) };
        add(importer, head, target, instance);
    }
}

/// Names the instantiation of an alias template that `written` is, if that is one of the library's for a class.
pub fn note_alias<'u>(importer: &mut Importer<'_, '_, 'u>, written: Ty<'u>, target: &Type) {
    let spelling = written.unqualified().spelling();
    let name = without_arguments(&spelling).trim_start_matches("::");
    // libclang tells only the class that it stands for.
    let is_meant = |it: &&Head| format!("::{}", it.qualified).ends_with(&format!("::{name}"));
    let template = importer.state.alias_templates.iter().find(is_meant).filter(|_| spelling.ends_with('>'));
    let is_renamed = |id: RecordId| {
        importer.state.api[id].kin.is_none()
            && template.is_some_and(|it| it.name != importer.state.api[id].head.name)
    };
    let Some(mut head) = template.filter(|_| target.record().is_some_and(is_renamed)).cloned() else {
        return;
    };
    let args = arguments(importer, written);
    // What a template's own signatures say has its parameters in it.
    let is_settled = args.iter().all(|arg| arg.ty.is_some() || arg.display.parse::<i64>().is_ok());
    if is_settled && !args.is_empty() {
        let instance = Instance { template: head.qualified.clone(), args };
        head.qualified +=
            &format!("<{}>", Vec::from_iter(instance.args.iter().map(|it| it.display.as_str())).join(", "));
        add(importer, head, target.with_const(false), instance);
    }
}

fn arguments<'u>(importer: &mut Importer<'_, '_, 'u>, written: Ty<'u>) -> Vec<TemplateArg> {
    let printed = last_arguments(&written.unqualified().spelling());
    let types = written.template_args().unwrap_or_default();
    let argument = |(ty, display): (Option<Ty<'u>>, String)| match ty {
        Some(ty) => importer.type_argument(ty),
        None => TemplateArg { display, ty: None },
    };
    types.into_iter().zip(printed).map(argument).collect()
}

fn add(importer: &mut Importer, head: Head, target: Type, instance: Instance) {
    let id = AliasId(importer.state.api.aliases.len());
    if *importer.state.aliases.entry(head.qualified.clone()).or_insert(id) == id {
        importer.api().aliases.push(Alias { head, target, is_macro: false, instance: Some(instance) });
    }
}
