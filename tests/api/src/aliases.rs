//! A struct may take the name of its alias, and leave its own as the alias. No caller can tell.

use std::collections::{BTreeSet, HashMap};

use crate::items::{Item, Items};
use crate::text::is_impl;

fn last_name(path: &str) -> &str {
    path.split('<').next().unwrap_or(path).rsplit("::").next().unwrap_or(path)
}

/// Adds each item as it was spelt while the `released` structs that are aliases now had their own names.
pub fn add_old_spellings(items: &mut Items, released: &BTreeSet<&str>) {
    let aliases = items.keys().filter_map(|text| text.strip_prefix("pub type ")?.split_once(" = "));
    let former = Vec::from_iter(
        aliases.filter(|(alias, _)| released.contains(alias.split('<').next().unwrap_or(alias))),
    );
    let pairs = former.iter().map(|(alias, target)| (last_name(alias), last_name(target)));
    let swaps: HashMap<&str, &str> = pairs.flat_map(|(old, new)| [(old, new), (new, old)]).collect();
    let is_gap = |letter: char| !letter.is_alphanumeric() && letter != '_';
    let swapped = |text: &str| {
        String::from_iter(text.split_inclusive(is_gap).flat_map(|piece| {
            let name = piece.trim_end_matches(is_gap);
            [swaps.get(name).copied().unwrap_or(name), &piece[name.len()..]]
        }))
    };
    let mut old = Vec::new();
    for (text, item) in items.iter() {
        // Another module's alias of the same name has become a re-export.
        let reexport = text.split_once("pub struct ").map(|(_, path)| path).into_iter().flat_map(|path| {
            let own = former.iter().filter(move |(_, target)| last_name(target) == last_name(path));
            own.map(move |(alias, _)| format!("pub type {path} = {alias}"))
        });
        let texts = [swapped(text)].into_iter().chain(reexport);
        old.extend(texts.map(|text| (text, Item { holder: swapped(&item.holder), ..*item })));
    }
    old.into_iter().for_each(|(text, item)| _ = items.entry(text).or_insert(item));
}

/// A type has several paths, of which rustdoc's order picks one. These are the present pick, and the released one.
const SAME_TYPES: [(&str, &str); 6] = [
    ("torch::CompilationUnit", "torch::jit::CompilationUnit"),
    ("torch::autograd::PackedArgs", "torch::dynamo::autograd::PackedArgs"),
    ("torch::autograd::profiler::ActivityType", "torch::profiler::impl::ActivityType"),
    ("torch::autograd::profiler::ProfilerState", "torch::profiler::impl::ProfilerState"),
    ("torch::autograd::profiler::ProfilerConfig", "torch::profiler::impl::ProfilerConfig"),
    ("i8", "at::DeviceIndex"),
];

/// Adds each item as it is spelt with the released paths of the types that it mentions.
pub fn add_old_paths(items: &mut Items) {
    let mut old = Vec::new();
    for (text, item) in items.iter() {
        // An item's own path stays.
        let own = if is_impl(text) { 0 } else { text.find(['(', '<', '=']).or(text.find(": ")).unwrap_or(0) };
        for at in [0, own] {
            let rest =
                SAME_TYPES.iter().fold(text[at..].to_owned(), |rest, (new, old)| rest.replace(new, old));
            old.extend(
                (rest != text[at..])
                    .then(|| (text[..at].to_owned() + &rest, Item { holder: item.holder.clone(), ..*item })),
            );
        }
    }
    old.into_iter().for_each(|(text, item)| _ = items.entry(text).or_insert(item));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_released_struct_is_swapped_with_its_alias() {
        let texts =
            ["pub type a::Grid_2 = a::Plane", "pub fn a::Plane::area(&self)", "pub type a::Size = a::Count"];
        let item = || Item { holder: "a".into(), implements_glue: false };
        let mut items = Items::from(texts.map(|text| (text.to_owned(), item())));
        add_old_spellings(&mut items, &["a::Grid_2"].into());
        items.retain(|text, _| !texts.contains(&&**text));
        assert_eq!(
            Vec::from_iter(items.keys()),
            ["pub fn a::Grid_2::area(&self)", "pub type a::Plane = a::Grid_2"]
        );
    }
}
