//! What has to hold for Rust to do without a wrapper. If it stops holding, a crate still builds, and calls the wrappers.

use std::collections::HashMap;

use pontoon_shim::check::NO_SHORTCUTS;
use pontoon_shim::check::declarations::ShortBody;
use pontoon_shim::check::spellings::Spellings;

use super::facts::Claim;
use super::spellings::file_name;
use crate::model::ir::*;

/// The definition of a getter or a setter as the compiler has it.
pub struct Body {
    pub function: FunctionId,
    pub file: String,
    pub text: String,
}

/// Each claim, with what it is about and its text.
pub fn facts(api: &Api) -> Vec<(Claim, &Head, String)> {
    let functions = api.functions().filter(|(_, it)| it.head.objection.is_none());
    let functions =
        functions.filter_map(|(id, it)| Some((Claim::Shortcut(id), &it.head, of_function(api, it)?)));
    let classes =
        api.records().filter_map(|(id, it)| Some((Claim::Offsets(id), &it.head, of_class(api, it)?)));
    let optional = |(claim, head, text)| (claim, head, format!("#ifndef {NO_SHORTCUTS}\n{text}\n#endif"));
    functions.chain(classes).map(optional).collect()
}

fn of_class(api: &Api, class: &Record) -> Option<String> {
    let is_bound = api.is_cxx && class.head.is_selected() && !class.is_unnamed && class.kin.is_none();
    let placed = || class.fields().iter().filter(|it| it.has_place());
    let offset = |it: &Field| {
        format!("__builtin_offsetof({}, {}) == {}", class.spelling, it.head.name, it.bit_offset / 8)
    };
    let offsets = Vec::from_iter(placed().map(offset));
    let text = format!("static_assert({}, \"\");", offsets.join("\n    && "));
    (is_bound && !class.traits.has(Traits::TRIVIALLY_COPYABLE) && !offsets.is_empty())
        .then(|| api.shielded(placed().flat_map(|field| field.head.name.split('.')), text))
}

fn of_function(api: &Api, function: &Function) -> Option<String> {
    let name = function.shim_name(api).filter(|_| function.access == Access::Public)?;
    let (offset, field) = match function.shortcut.as_ref()? {
        Shortcut::Field { offset, body } => (offset, &body.as_ref()?.field),
        // That of a virtual method has no symbol in it.
        Shortcut::Symbol(_) => {
            return Some(format!(
                "extern \"C\" const auto $name = {};",
                function.address_as(api, &name, " noexcept")
            ));
        }
    };
    let Record { spelling, traits, .. } = &api[function.head.scope.record?];
    let ty = function.params.first().map_or(&function.result, |param| &param.ty).spell(api);
    let (is_not_virtual, derived) = match (traits.has(Traits::POLYMORPHIC), traits.has(Traits::FINAL)) {
        (false, _) => (format!(" && !__is_polymorphic({spelling})"), String::new()),
        (true, true) => (format!(" && __is_final({spelling})"), String::new()),
        // An override could not have another result.
        (true, false) => {
            let (param, qualifiers) = (function.params.first().map_or("", |_| &ty), function.qualifiers());
            (String::new(), format!(" : {spelling} {{ $name *{name}({param}){qualifiers}; }}"))
        }
    };
    // An explicit instantiation may name a private member.
    let text = format!(
        "struct $name{derived};\ntemplate struct pontoon::Holds<$name, __builtin_offsetof({spelling}, {field}) == {offset}\n    \
         && pontoon::is_field_of<decltype(pontoon::Id<{spelling}>::{field}), {ty}>{is_not_virtual}>;"
    );
    Some(api.shielded([field.as_str()], text))
}

fn body_of(function: &Function) -> Option<&FieldBody> {
    if let Some(Shortcut::Field { body, .. }) = &function.shortcut { body.as_deref() } else { None }
}

pub fn has_bodies(api: &Api) -> bool {
    api.functions.iter().any(|function| body_of(function).is_some())
}

/// Takes the shortcut from each getter and setter for which the compiler has another body.
pub fn confirm_bodies(api: &mut Api, spellings: &Spellings) -> Vec<Body> {
    let files = api.functions.iter().filter_map(body_of).map(|body| file_name(&body.place)).collect();
    let (short_bodies, mut by_place) = (spellings.short_bodies(&files), HashMap::<_, Vec<&ShortBody>>::new());
    for body in &short_bodies {
        by_place.entry((body.name.file, body.name.line, body.name.text)).or_default().push(body);
    }
    let mut confirmed = Vec::new();
    for (at, function) in api.functions.iter_mut().enumerate() {
        let Some(read) = body_of(function) else { continue };
        let file = file_name(&read.place);
        let there =
            by_place.get(&(file, read.place.line, &function.head.name)).map_or(&[][..], Vec::as_slice);
        // One line can have a getter and a setter of one name.
        let is_const = function.receiver().is_some_and(Receiver::is_const);
        let is_this_one = |it: &&&ShortBody| {
            let mut qualifiers = it.signature.iter().skip_while(|token| **token != ")");
            matches!(it.signature[..], ["(", ")", ..] | ["(", "void", ")", ..]) == read.value.is_none()
                && qualifiers.any(|token| *token == "const") == is_const
        };
        match Vec::from_iter(there.iter().filter(is_this_one))[..] {
            [only] if agrees(read, only) => {
                confirmed.push(Body {
                    function: FunctionId(at),
                    file: file.to_owned(),
                    text: only.text.clone(),
                });
            }
            _ => function.shortcut = None,
        }
    }
    confirmed
}

fn agrees(FieldBody { field, value, .. }: &FieldBody, found: &ShortBody) -> bool {
    let statement = Vec::from_iter(found.statement.iter().copied().filter(|it| !["this", "->"].contains(it)));
    match value {
        Some(value) => statement == [field, "=", value, ";"] && found.signature.contains(&value.as_str()),
        None => statement == ["return", field, ";"],
    }
}
