//! A parameter that is `impl Fits<P, _>` takes all that its own type took. So does a name that stands for several overloads.

use crate::items::{Item, Items};

/// Adds each such function as it is spelt with the own types of its parameters.
pub fn add_narrow_spellings(items: &mut Items) {
    let widened = items.iter().filter(|(text, _)| text.contains("Fits<"));
    let narrow = Vec::from_iter(widened.flat_map(|(text, item)| {
        spellings(text)
            .into_iter()
            .flatten()
            .map(|text| (text, Item { holder: item.holder.clone(), ..*item }))
    }));
    narrow.into_iter().for_each(|(text, item)| _ = items.entry(text).or_insert(item));
}

/// The parts of the list in brackets that `text` starts with, and what follows it.
fn list(text: &str) -> (Vec<&str>, &str) {
    let (mut parts, mut depth, mut start) = (Vec::new(), 0, 1);
    for (at, sign) in text.char_indices().filter(|&(at, _)| !text[..at].ends_with('-')) {
        depth += i32::from("<([".contains(sign)) - i32::from(">)]".contains(sign));
        if depth == 0 || depth == 1 && sign == ',' {
            parts.extend(Some(text[start..at].trim()).filter(|it| !it.is_empty()));
            start = at + 1;
        }
        if depth == 0 {
            break;
        }
    }
    (parts, &text[start..])
}

/// `Name<A, B>` as its name and arguments.
fn applied(kind: &str) -> (&str, Vec<&str>) {
    kind.find('<').map_or((kind, Vec::new()), |at| (&kind[..at], list(&kind[at..]).0))
}

/// The own type inside an `Option` or a variant.
fn plain(kind: &str) -> String {
    match applied(kind) {
        ("Is" | "Like", parts) => parts[0].to_owned(),
        ("LikeRef", parts) => format!("&{} {}", parts[0], parts[1]),
        ("Handles" | "OneOrMore", parts) => format!("&{} [{}]", parts[0], parts[1]),
        (name, parts) if name == "Option" || name.starts_with("Variant") => {
            format!("{name}<{}>", Vec::from_iter(parts.into_iter().map(plain)).join(", "))
        }
        _ => kind.to_owned(),
    }
}

/// The own types that a parameter of this kind can have. Of overloads, the first has the name.
fn own_types(kind: &str) -> Vec<String> {
    match applied(kind) {
        ("Like", parts) => vec![format!("impl Into<{}>", parts[0])],
        ("LikeRef", parts) => vec![format!("impl IntoRef<{}, {}>", parts[0].replace("'f", "'b"), parts[1])],
        ("Text", _) | ("&'f BStr", _) => vec!["impl AsRef<[u8]>".to_owned()],
        ("&'a BStr", _) => vec!["&'a impl AsRef<[u8]> + ?Sized".to_owned()],
        (name, parts) if name.starts_with("Variant") => [vec![plain(kind)], own_types(parts[0])].concat(),
        _ => vec![plain(kind)],
    }
}

fn spellings(text: &str) -> Option<Vec<String>> {
    let (text, holder) = text.split_at(text.find(" in impl").unwrap_or(text.len()));
    let (text, bounds) = text.split_once(" where ").unwrap_or((text, ""));
    let argument_of = |bound: &str| Some(list(&bounds[bounds.find(bound)? + bound.len() - 1..]).0[0]);
    let first_of = |bound| argument_of(bound).map(|choices| applied(choices).1[0]);
    let start = text[..text.find('(')?].rfind("::").unwrap_or(0);
    let start = start + text[start..].find('<')?;
    let (generics, rest) = list(&text[start..]);
    let (params, mut result) = (list(rest).0, list(rest).1.to_owned());
    if let Some(builder) = first_of("Chosen<") {
        result = format!(" -> {builder}");
    }
    let mut together = first_of("Fits<").map(|tuple| list(tuple).0).unwrap_or_default().into_iter();
    let mut lists = vec![Vec::new()];
    for param in params {
        let kind = param.strip_prefix("impl Fits").map(|rest| list(rest).0[0]);
        let kind = kind.or_else(|| param.starts_with("__Type").then(|| together.next())?);
        let types = kind.map_or(vec![param.to_owned()], own_types);
        let extended = |list: &Vec<String>| {
            Vec::from_iter(types.iter().map(|ty| [&list[..], std::slice::from_ref(ty)].concat()))
        };
        lists = lists.iter().flat_map(extended).collect();
    }
    let spelt = |params: Vec<String>| {
        let params = params.join(", ").replace("'f ", "");
        let kept = generics.iter().copied().filter(|it| !it.starts_with("__") && !it.starts_with("'f"));
        let mut generics = Vec::from_iter(kept.chain(params.contains("'b").then_some("'b")));
        generics.sort();
        generics.dedup();
        let generics = if generics.is_empty() { String::new() } else { format!("<{}>", generics.join(", ")) };
        format!("{}{generics}({params}){result}{holder}", &text[..start])
    };
    Some(lists.into_iter().map(spelt).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_parameter_gets_its_own_type_back() {
        let wide = "pub fn a::T::add<'f, __0, __1>(&self, impl Fits<Variant2<LikeRef<'f, S>, &'f T>, __0>, \
                    impl Fits<Option<OneOrMore<'f, i64>>, __1>) -> Result<T>";
        let narrow = "pub fn a::T::add<'b>(&self, impl IntoRef<'b, S>, Option<&[i64]>) -> Result<T>";
        assert!(spellings(wide).unwrap().contains(&narrow.to_owned()));
    }
}
