//! The signature of a template's generic function, from the overloads that a call's form fits.

use clang_sys::*;

use crate::clang::{Cursor, Ty};
use crate::config::uses::CallForm;
use crate::model::ir::*;
use crate::parse::importer::Importer;
use crate::parse::templates::is_parameter;

fn is_pack(param: Cursor) -> bool {
    param.ty().spelling().ends_with("...")
}

fn is_dependent(ty: Ty) -> bool {
    let ty = ty.canonical();
    let value = if ty.is_address() { ty.pointee() } else { ty };
    ty.spelling().contains("-parameter-") || [CXType_Unexposed, CXType_Dependent].contains(&value.kind())
}

fn fits(call: &CallForm, template: Cursor) -> bool {
    let params = template.params();
    let required = params.iter().filter(|it| !it.printed().contains(" = ") && !is_pack(**it)).count();
    let types = template.children().iter().filter(|it| is_parameter(it)).count();
    (required..=params.len()).contains(&call.arguments) && call.types <= types
}

pub fn note_used_template<'u>(importer: &mut Importer<'_, '_, 'u>, head: &Head, template: Cursor<'u>) {
    let Some(uses) = importer.state.setup.preset.uses.as_ref().filter(|_| head.is_selected()) else { return };
    let owner = head.scope.record;
    if let Some(id) = owner.filter(|&id| importer.state.api[id].head.name == head.name) {
        let takes_one = fits(&CallForm { name: String::new(), arguments: 1, types: 0 }, template);
        importer.api()[id].definition.iter_mut().for_each(|it| it.converts_by_use |= takes_one);
        return;
    }
    // An empty pack can be left out, unless another call has the tuple.
    let (count, has_pack) = (template.params().len(), template.params().into_iter().any(is_pack));
    let has_tuple =
        |name: &str| has_pack && uses.calls.iter().any(|it| it.name == name && it.arguments == count);
    let is_meant =
        |call: &&CallForm| fits(call, template) && (call.arguments == count || !has_tuple(&call.name));
    for call in uses.calls_of(&head.name).filter(is_meant) {
        let is_const = template.is_const() && !call.name[head.name.len()..].contains("_mut");
        let receiver = if is_const { Receiver::Const } else { Receiver::Mutable };
        let params = &template.params()[..call.arguments];
        let form = UsedTemplate {
            head: head.clone(),
            rust_name: call.name.clone(),
            receiver: owner.filter(|_| !template.is_static()).map(|_| receiver),
            types: call.types,
            params: (0..params.len())
                .map(|at| (params[at].name(), template_param(importer, &params[..at], params[at], call)))
                .collect(),
            omits_pack: has_pack && call.arguments < count,
            instances: Vec::new(),
        };
        add_form(importer, form);
    }
}

/// C++ converts to a class by itself, unless a turbofish would then have to name the argument's type too.
fn template_param<'u>(
    importer: &mut Importer<'_, '_, 'u>,
    earlier: &[Cursor],
    param: Cursor<'u>,
    call: &CallForm,
) -> TemplateParam {
    match param.ty() {
        _ if is_pack(param) => TemplateParam::Pack,
        ty if is_dependent(ty) => {
            let is_same = |it: &Cursor| it.ty().canonical().spelling() == ty.canonical().spelling();
            earlier.iter().position(is_same).map_or(TemplateParam::Deduced, TemplateParam::Like)
        }
        ty => match importer.param_type(ty) {
            ty if importer.state.api.stream(&ty).is_some() => TemplateParam::Fixed(ty),
            ty if call.types > 0 || importer.state.api.underlying(ty.referent()).is_some() => {
                TemplateParam::Fixed(ty)
            }
            _ => TemplateParam::Deduced,
        },
    }
}

/// One Rust name has one signature. Among calls, that with the fewest arguments gets it.
fn add_form(importer: &mut Importer, form: UsedTemplate) {
    let api = &importer.state.api;
    let is_same = |it: &UsedTemplate| it.head.scope == form.head.scope && it.rust_name == form.rust_name;
    let Some(at) = api.templates.iter().position(is_same) else { return importer.api().templates.push(form) };
    let (mut known, size) =
        (api.templates[at].clone(), |it: &UsedTemplate| (it.params.len(), it.types, it.omits_pack));
    if size(&form) < size(&known) {
        known = form;
    } else if size(&form) == size(&known) {
        known.receiver = known.receiver.min(form.receiver);
        for ((_, known), (_, other)) in known.params.iter_mut().zip(form.params) {
            match (&*known, other) {
                (TemplateParam::Fixed(one), TemplateParam::Fixed(other))
                    if one.spell(api) == other.spell(api) => {}
                (TemplateParam::Like(one), TemplateParam::Like(other)) if *one == other => {}
                (TemplateParam::Pack, TemplateParam::Pack) => {}
                _ => *known = TemplateParam::Deduced,
            }
        }
    }
    importer.api().templates[at] = known;
}
