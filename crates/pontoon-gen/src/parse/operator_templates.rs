//! Free operators that are templates over a class template. Each instantiation of the class gets its own.
//!
//! ```cpp
//! template <class T> Extent<T> operator*(const Extent<T> &, T);
//! ```

use clang_sys::*;

use super::importer::Importer;
use super::probes::Question;
use crate::clang::{Cursor, Ty};
use crate::model::ir::*;

pub struct OperatorTemplate {
    /// The qualified name of the class template.
    class: String,
    name: String,
    scope: Scope,
    /// Each with what follows it, such as ` const &`.
    operands: Vec<(Operand, &'static str)>,
}

enum Operand {
    Class,
    /// A bare parameter, which is taken to be the class's first argument.
    Element,
    Fixed(String),
}

pub fn note_operator_template<'u>(importer: &mut Importer<'_, '_, 'u>, head: &Head, template: Cursor<'u>) {
    let symbol = head.name.strip_prefix("operator").unwrap_or_default();
    let is_operator =
        symbol.starts_with(|letter: char| letter.is_ascii_punctuation() && !"_\"".contains(letter));
    if !is_operator || head.scope.record.is_some() || !head.is_selected() {
        return;
    }
    let (mut class, mut operands) = (None, Vec::new());
    for param in template.params().into_iter().map(|param| param.ty().canonical()) {
        let value = if param.is_reference() { param.pointee() } else { param };
        let suffix =
            if param.kind() == CXType_LValueReference && !value.is_const() { " &" } else { " const &" };
        let Some(operand) = operand(importer, value.unqualified(), &mut class) else { return };
        operands.push((operand, suffix));
    }
    let (name, scope) = (head.name.clone(), head.scope.clone());
    importer.state.operator_templates.extend(class.map(|class| OperatorTemplate {
        class,
        name,
        scope,
        operands,
    }));
}

/// `None` if an instantiation of `class`, which the first such operand sets, does not settle it.
fn operand<'u>(
    importer: &mut Importer<'_, '_, 'u>,
    ty: Ty<'u>,
    class: &mut Option<String>,
) -> Option<Operand> {
    let spelling = ty.spelling();
    match ty.declaration().filter(|it| it.kind() == CXCursor_ClassTemplate) {
        Some(template) if template.parent().is_some_and(|it| it.kind() != CXCursor_ClassTemplate) => {
            let name = importer.head(template).qualified;
            (*class.get_or_insert_with(|| name.clone()) == name).then_some(Operand::Class)
        }
        _ if !spelling.contains("type-parameter-") => Some(Operand::Fixed(spelling)),
        _ => (spelling.starts_with("type-parameter-") && !spelling.contains([' ', ':']))
            .then_some(Operand::Element),
    }
}

pub fn ask_about_operators(importer: &mut Importer, id: RecordId) {
    let (api, record) = (&importer.state.api, &importer.state.api[id]);
    let Some(instance) = &record.instance else { return };
    let element = instance.args.first().and_then(|it| it.ty.as_ref()).map(|it| it.spell(api));
    let call = |template: &OperatorTemplate| {
        let argument = |(operand, suffix): &(Operand, &str)| {
            let ty = match operand {
                Operand::Class => &record.spelling,
                Operand::Element => element.as_ref()?,
                Operand::Fixed(spelling) => spelling,
            };
            Some(sample(&format!("{ty}{suffix}")))
        };
        let args: Vec<String> = template.operands.iter().map(argument).collect::<Option<_>>()?;
        Some((
            template.name.clone(),
            format!("{}{}({})", api.qualifier(&template.scope), template.name, args.join(", ")),
        ))
    };
    let own = importer.state.operator_templates.iter().filter(|it| it.class == instance.template);
    for (name, call) in Vec::from_iter(own.filter_map(call)) {
        // Instantiating a body shows what it keeps. A printer keeps nothing, and can be slow to instantiate.
        let is_printer = name == "operator<<" && call.contains("std::basic_ostream");
        let question = Question::Called { owner: None, name, written_args: None, rule: None };
        importer.ask(question, |probe| match is_printer {
            true => format!("using {probe} = decltype({call});"),
            false => format!("inline void {probe}() {{ (void){call}; }}"),
        });
    }
}
