//! Renaming the symbols of a module in LLVM's text form.

use std::collections::{HashMap, HashSet};

use super::{Change, Definition};

/// The name that `text` starts with.
fn name(text: &str) -> &str {
    let is_part = |letter: char| letter.is_ascii_alphanumeric() || "_.$".contains(letter);
    &text[..text.find(|letter| !is_part(letter)).unwrap_or(text.len())]
}

/// Calls `note` for each symbol that is defined in a group, and for the group's signature.
pub fn definitions(module: &str, mut note: impl FnMut(&str, Definition)) {
    let variables: HashSet<&str> =
        module.lines().filter_map(|it| Some(name(it.strip_prefix('@')?))).collect();
    for line in module.lines().filter(|line| line.starts_with('@') || line.starts_with("define ")) {
        // A string comes before this word, and may hold it too.
        let group = line.rsplit_once(" comdat").filter(|(_, rest)| !rest.contains('"'));
        let (Some((_, own)), Some((_, group))) = (line.split_once('@'), group) else { continue };
        let signature = name(group.strip_prefix("($").unwrap_or(own));
        for symbol in [name(own), signature] {
            note(symbol, Definition::Grouped { signature, is_data: variables.contains(signature) });
        }
    }
}

/// The module with new names. What stands in quotes is text, and stays.
pub fn renamed(module: &str, changes: &HashMap<String, Change>) -> String {
    let mut renamed = String::with_capacity(module.len());
    for (at, part) in module.split_inclusive('"').enumerate() {
        let mut rest = part;
        while let Some(mark) = rest.find(['@', '$']).filter(|_| at % 2 == 0) {
            let old = name(&rest[mark + 1..]);
            renamed += &rest[..=mark];
            renamed += if let Some(Change::Rename(new, _)) = changes.get(old) { new } else { old };
            rest = &rest[mark + 1 + old.len()..];
        }
        renamed += rest;
    }
    renamed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn grouped_symbols_are_renamed_and_text_is_not() {
        let module = "$f = comdat any\n@s = constant [9 x i8] c\"@f comdat\"\n@g = global i8 0, comdat($f)\n\
                      define linkonce_odr i32 @f() comdat {\n  call void @f2(ptr @g)\n}\n";
        let mut changes = HashMap::new();
        definitions(module, |name, _| {
            _ = changes.insert(name.into(), Change::Rename(format!("{name}.x"), vec![]))
        });
        let expected = "$f.x = comdat any\n@s = constant [9 x i8] c\"@f comdat\"\n@g.x = global i8 0, comdat($f.x)\n\
                        define linkonce_odr i32 @f.x() comdat {\n  call void @f2(ptr @g.x)\n}\n";
        assert_eq!(renamed(module, &changes), expected);
    }
}
