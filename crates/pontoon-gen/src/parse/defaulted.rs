//! Function templates that are called like plain functions, since every template argument has a default.
//!
//! ```cpp
//! template <int M = N, std::enable_if_t<M == 2, int> = 0> Point(T x, T y);
//! ```
//!
//! libclang shows an instantiation only where an expression uses it. So a probe declares a twin of the template,
//! to learn the types of its parameters, and calls the template with those.

use super::importer::Importer;
use super::probes::Question;
use super::templates::is_parameter;
use crate::clang::Cursor;
use crate::model::ir::*;

/// `class` is the template of the class that has it as a member, if that is one.
pub fn ask_about_defaulted<'u>(
    importer: &mut Importer<'_, '_, 'u>,
    head: &Head,
    template: Cursor<'u>,
    class: Option<Cursor<'u>>,
) {
    let is_conversion = head.name.starts_with("operator ");
    // With a turbofish, the crate wants the plain name for the generic function.
    let uses = importer.state.setup.preset.uses.iter();
    let has_turbofish =
        uses.flat_map(|it| it.calls_of(&head.name)).any(|it| it.name == head.name && it.types > 0);
    if !head.is_selected() || is_conversion || has_turbofish {
        return;
    }
    let parameters = parameters_of(template);
    if parameters.is_empty() || !parameters.iter().all(|it| it.contains(" = ")) {
        return;
    }
    let members = call_through_twin(&importer.state.api, head, template, "");
    let (owner, name) = (head.scope.record, head.name.clone());
    let question = Question::Called { owner, name, written_args: Some(String::new()), rule: None };
    importer.ask_inside(question, owner, class, template, &members);
}

fn parameters_of(template: Cursor) -> Vec<String> {
    template.children().into_iter().filter(is_parameter).map(Cursor::printed).collect()
}

/// The members of a probe's class that call the template with these template `arguments`.
pub fn call_through_twin(api: &Api, head: &Head, template: Cursor, arguments: &str) -> String {
    let types = Vec::from_iter(template.params().into_iter().map(|param| param.ty().spelling()));
    let value = |at| format!("pontoon_probe::argument<{at}>(&pontoon_twin<{arguments}>)");
    let name = &head.name;
    let callee = match head.scope.record.map(|id| &api[id]) {
        None => format!("{}{name}<{arguments}>", api.qualifier(&head.scope)),
        Some(owner) if owner.head.name == *name => format!("pontoon::Id<{}>", owner.spelling),
        Some(owner) => {
            let constness = if template.is_const() { "const " } else { "" };
            format!("{}.{name} <{arguments}>", sample(&format!("{constness}{} &", owner.spelling)))
        }
    };
    let members = format!(
        "template <{}> static void pontoon_twin({}); static void pontoon_call() {{ (void){callee}({}); }}",
        parameters_of(template).join(", "),
        types.join(", "),
        Vec::from_iter((0..types.len()).map(value)).join(", ")
    );
    members.replace('\n', " ")
}
