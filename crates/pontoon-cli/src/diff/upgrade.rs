//! The migration of a stored report whose entries have no `item`: it is read from their text.

use pontoon_gen::report::{Declaration, Item, ItemKind, Report, Status};

/// Types that are read from text cannot be compared with the generator's, so if one report needs this, both get it.
pub fn make_comparable(reports: [&mut Report; 2]) {
    let lacks_item = |entry: &Declaration| entry.is_bound() && entry.item.is_none();
    if reports.iter().any(|report| report.declarations.iter().any(lacks_item)) {
        reports.into_iter().flat_map(|report| &mut report.declarations).for_each(upgrade);
    }
}

fn upgrade(entry: &mut Declaration) {
    let Status::Bound { rust } = &entry.status else { return };
    let mut item = item(rust);
    if entry.signature.starts_with("union ") {
        item.kind = ItemKind::Union;
    }
    if entry.is_callable() {
        item.optional = optional_params(&entry.signature).into_iter().map(named_type).collect();
    }
    entry.item = Some(item);
}

fn item(rust: &str) -> Item {
    use ItemKind::*;
    let safe = rust.strip_prefix("unsafe ").unwrap_or(rust);
    let keywords = [
        ("fn ", Function),
        ("const ", Constant),
        ("static mut ", MutableStatic),
        ("safe static ", Static),
        ("static ", Static),
        ("struct ", Struct),
        ("type ", Alias),
        ("use ", Reexport),
    ];
    let marked = keywords.iter().find_map(|(keyword, kind)| Some((safe.strip_prefix(keyword)?, Some(*kind))));
    let (text, kind) = marked.unwrap_or((safe, None));
    let end = if text.starts_with("impl ") { None } else { text.find(['(', '<', ' ']) };
    let path = text[..end.unwrap_or(text.len())].trim_end_matches(':');
    let rest = &text[path.len()..];
    let kind = kind.unwrap_or(if rest.starts_with(": ") { Field } else { Alias });
    let (path, of, types) = match rest.strip_prefix(" as ") {
        Some(alias) => (alias.to_owned(), Some(path.to_owned()), String::new()),
        None => (path.to_owned(), None, without_param_names(rest)),
    };
    Item { kind, path, is_unsafe: safe.len() < rust.len(), types, optional: Default::default(), of }
}

/// The name of a C++ parameter, or all of it if it does not end in one, and its type.
fn named_type(param: &str) -> (String, String) {
    let name = param
        .rsplit(|letter: char| !letter.is_alphanumeric() && letter != '_')
        .next()
        .filter(|it| !it.is_empty());
    (name.map_or_else(|| unqualified(param), Into::into), unqualified(param))
}

fn without_param_names(text: &str) -> String {
    let is_word = |letter: char| letter.is_alphanumeric() || "_#".contains(letter);
    let mut kept = String::new();
    for piece in text.split_inclusive(": ") {
        let before_name = piece.strip_suffix(": ").map(|named| named.trim_end_matches(is_word));
        kept += before_name.filter(|it| it.ends_with('(') || it.ends_with(", ")).unwrap_or(piece);
    }
    kept
}

/// The parameters of a C++ signature that have defaults, without the defaults. A builder sets them by name.
fn optional_params(signature: &str) -> Vec<&str> {
    let mut params = Vec::new();
    // Only brackets around a default's `=` matter, so each is read backwards from there.
    for (end, _) in signature.match_indices(" = ") {
        let mut depth = 0;
        let is_start = |letter: char| {
            depth += i32::from(")>]".contains(letter)) - i32::from("(<[".contains(letter));
            depth < 0 || depth == 0 && letter == ','
        };
        params.extend(signature[..end].rfind(is_start).map(|start| signature[start + 1..end].trim()));
    }
    params
}

/// A parameter without namespaces and spaces. Libraries respell `lib::string_view` as `std::string_view`,
/// and a report has only the C++ spelling of an optional parameter.
fn unqualified(param: &str) -> String {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let pieces = param
        .split_inclusive("::")
        .map(|it| it.strip_suffix("::").map_or(it, |it| it.trim_end_matches(is_word)));
    pieces.flat_map(str::split_whitespace).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn the_path_and_the_kind_of_each_item() {
        let items = [
            ("unsafe fn a::b<'a>(x: &'a i32)", ItemKind::Function),
            ("a::b: i32", ItemKind::Field),
            ("static mut a::b: u8", ItemKind::MutableStatic),
            ("struct a::b(u32)", ItemKind::Struct),
            ("use a::c as a::b", ItemKind::Reexport),
        ];
        for (rust, kind) in items {
            assert_eq!((item(rust).path.as_str(), item(rust).kind), ("a::b", kind), "{rust}");
        }
    }

    #[test]
    fn only_the_names_of_parameters_go_unnoticed() {
        assert_eq!(item("fn f(w: i32, r#in: a::B)"), item("fn f(x: i32, y: a::B)"));
        assert_ne!(item("unsafe fn f(x: i32)"), item("fn f(x: i32)"));
        assert_ne!(item("fn f(x: i64)"), item("fn f(x: i32)"));
        assert_ne!(item("fn f() -> Result<i32>"), item("fn f() -> i32"));
        assert_ne!(item("static N: i32"), item("const N: i32"));
    }

    #[test]
    fn optional_parameters_keep_their_whole_types() {
        let signature =
            "int f(int a, std::map<int, int> b = {{1, 2}}, bool c = 1 < 2, void (*d)(int, int) = 0)";
        assert_eq!(optional_params(signature), ["std::map<int, int> b", "bool c", "void (*d)(int, int)"]);
    }

    #[test]
    fn a_parameter_is_the_same_in_any_namespace() {
        assert_eq!(
            unqualified("const ::std::optional< ::std::view> &a"),
            unqualified("const optional<lib::view> &a")
        );
        assert_ne!(unqualified("lib::view a"), unqualified("lib::text a"));
    }

    proptest! {
        #[test]
        fn any_text_gives_an_item(text in "(unsafe |fn |impl |use | as |: |, | = |[()<>:é a])*") {
            prop_assert!(text.contains(&item(&text).path));
            prop_assert!(optional_params(&text).into_iter().map(named_type).count() <= text.matches(" = ").count());
        }
    }
}
