//! The instantiations that the preset lists.

use super::defaulted::call_through_twin;
use super::importer::Importer;
use super::probes::Question;
use super::templates::{last_arguments, without_arguments};
use crate::clang::Cursor;
use crate::config::preset::Pattern;
use crate::model::ir::*;

pub fn ask_about_rules(importer: &mut Importer) {
    for (at, rule) in importer.state.setup.preset.instantiate.iter().enumerate() {
        // One of the two compiles: the name is a type, or it is a function.
        let (name, params) = rule.parts();
        let class = constructed(rule);
        if let Some(name) = class.or(params.is_none().then_some(name)) {
            importer.ask(Question::ListedType(at), |probe| format!("using {probe} = {name};"));
        }
        let address = match params.and_then(|params| params[1..].rsplit_once(')')) {
            _ if class.is_some() => continue,
            Some((params, "")) => format!("pontoon_probe::Pick<{params}>::plain(&{name})"),
            Some((params, _)) => format!("pontoon_probe::Pick<{params}>::constant(&{name})"),
            None => format!("&{name}"),
        };
        importer.ask(Question::ListedFunction(at), |probe| format!("auto {probe} = {address};"));
    }
}

/// `a::Box<int>` for `a::Box<int>::Box<double>`.
pub fn constructed(rule: &Pattern) -> Option<&str> {
    let (class, name) = without_arguments(rule.parts().0).rsplit_once("::")?;
    (without_arguments(class).rsplit("::").next() == Some(name)).then_some(class)
}

/// A constructor has no address and takes no template arguments, so only a call can pick an instantiation.
///
/// `class` is the template of its class, if that is one.
pub fn ask_about_constructor<'u>(
    importer: &mut Importer<'_, '_, 'u>,
    head: &Head,
    template: Cursor<'u>,
    class: Option<Cursor<'u>>,
) {
    let Some(owner) = head.scope.record.filter(|&id| importer.state.api[id].head.name == head.name) else {
        return;
    };
    let record = &importer.state.api[owner];
    let names = [&record.head.qualified, &record.key].map(|name| name.replace(' ', ""));
    for (at, rule) in importer.state.setup.preset.instantiate.iter().enumerate() {
        if !constructed(rule).is_some_and(|class| names.contains(&class.replace(' ', ""))) {
            continue;
        }
        let (name, params) = rule.parts();
        let arguments = last_arguments(name).join(", ");
        let members = match params {
            Some(params) => {
                let types = last_arguments(&format!("<{}>", &params[1..params.len() - 1]));
                let values = Vec::from_iter(types.iter().map(|ty| sample(ty))).join(", ");
                format!(
                    "static void pontoon_call() {{ (void)pontoon::Id<{}>({values}); }}",
                    importer.state.api[owner].spelling
                )
            }
            None => call_through_twin(&importer.state.api, head, template, &arguments),
        };
        let written_args = (!arguments.is_empty()).then(|| format!("<{arguments}>"));
        let question =
            Question::Called { owner: Some(owner), name: head.name.clone(), written_args, rule: Some(at) };
        importer.ask_inside(question, Some(owner), class, template, &members);
    }
}
