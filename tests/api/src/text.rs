//! Reading an item's text, such as `pub fn Pointer<T>::len(&self) -> usize`.

/// What stands before an item's name.
const KEYWORDS: &str =
    "pub const static mut unsafe async safe extern fn type struct enum union trait mod macro use crate";

pub fn is_impl(text: &str) -> bool {
    ["impl ", "impl<", "unsafe impl"].iter().any(|start| text.starts_with(start))
}

/// The path that the item declares, inside its crate. An implementation of a trait declares none.
pub fn declared_path(text: &str) -> Option<String> {
    if implementation(text).is_some() {
        return None;
    }
    let bare = without_generics(&text[text.find("pub ")?..]);
    let is_name = |word: &&str| !word.starts_with('"') && !KEYWORDS.split(' ').any(|it| it == *word);
    let name = bare.split(' ').find(is_name)?.split(['(', '!']).next()?;
    Some(name.trim_end_matches(':').to_owned())
}

/// The type and the trait, if the item is an implementation or one's associated type.
pub fn implementation(text: &str) -> Option<[String; 2]> {
    let start = if text.starts_with("pub type ") { text.find(" in impl")? + " in ".len() } else { 0 };
    let bare = is_impl(&text[start..]).then(|| without_generics(&text[start..]))?;
    let (head, tail) = bare.split(" where ").next()?.split_once(" for ")?;
    Some([tail, head].map(|part| part.rsplit([' ', '&']).next().unwrap_or(part).to_owned()))
}

fn without_generics(text: &str) -> String {
    let Some(start) = text.find('<') else { return text.to_owned() };
    format!("{}{}", &text[..start], without_generics(after_generics(&text[start..])))
}

/// What follows the `<…>` that the text starts with.
fn after_generics(text: &str) -> &str {
    let mut depth = 0;
    for (at, bracket) in text.match_indices(['<', '>']) {
        let (before, after) = (&text[..at], &text[at + 1..]);
        let is_character = before.ends_with('\'') && after.starts_with('\'');
        if !is_character && !before.ends_with('-') {
            depth += if bracket == "<" { 1 } else { -1 };
        }
        if depth == 0 {
            return after;
        }
    }
    ""
}
