//! A crate's public items, spelt so that only a change which callers can see changes the text.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::{Context, Result};
use public_api::PublicItem;
use public_api::tokens::Token;

use crate::text::{implementation, is_impl};

/// Traits that stable Rust cannot name.
const UNSTABLE: [&str; 4] = ["Freeze", "UnsafeUnpin", "StructuralPartialEq", "TrivialClone"];

/// By their text.
pub type Items = BTreeMap<String, Item>;

pub struct Item {
    /// The name of the type or module that holds it.
    pub holder: String,
    /// Whether it is, or is part of, a preset's implementation of a trait of `pontoon::glue`.
    pub implements_glue: bool,
}

/// Reads rustdoc's JSON for the crate `name`.
pub fn read(json: &Path, name: &str) -> Result<Items> {
    let builder = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).sorted(false);
    let api = builder.build().with_context(|| format!("cannot read {}", json.display()))?;
    let spelt: Vec<_> = api.items().map(|item| (item, spelling(item, name))).collect();
    // An item has an entry for each path that leads to it.
    let mut by_id = HashMap::new();
    for entry in &spelt {
        let known = by_id.entry(entry.0.id()).or_insert(entry);
        *known = std::cmp::min_by_key(*known, entry, |it| &it.1);
    }
    let parent = |item: &PublicItem| by_id.get(&item.parent_id()?).copied();

    let mut items = Items::new();
    for (item, text) in &spelt {
        let mut ancestors = std::iter::successors(parent(item), |it| parent(it.0));
        let holder = ancestors.find_map(|it| declared_name(&it.1)).unwrap_or(name);
        if let Some(text) = promise(text, parent(item).map_or("", |it| &it.1)) {
            let implements_glue = is_glue_impl(item) || parent(item).is_some_and(|it| is_glue_impl(it.0));
            let known =
                items.entry(text).or_insert_with(|| Item { holder: holder.to_owned(), implements_glue });
            known.holder = holder.min(&known.holder).to_owned();
        }
    }
    Ok(items)
}

fn is_glue_impl(item: &PublicItem) -> bool {
    let text = item.to_string();
    is_impl(&text) && implementation(&text).is_some_and(|[_, name]| name.starts_with("pontoon::glue::"))
}

/// What callers can rely on in an item. A method comes with the bounds of its `impl`.
fn promise(text: &str, parent: &str) -> Option<String> {
    let implemented = |text: &str| text.split_once(" for ").map(|it| it.0.to_owned());
    if is_impl(text) {
        let head = implemented(text)?;
        let is_nameable = !head.contains('!') && !UNSTABLE.iter().any(|name| head.ends_with(name));
        return is_nameable.then(|| text.to_owned());
    }
    match (is_impl(parent), implemented(parent)) {
        // The trait has the signatures.
        (true, Some(_)) if !text.starts_with("pub type ") => None,
        (true, _) if parent.contains('<') => Some(format!("{text} in {parent}")),
        _ => Some(text.to_owned()),
    }
}

fn declared_name(text: &str) -> Option<&str> {
    let kinds = ["pub mod ", "pub struct ", "pub enum ", "pub union ", "trait "];
    let rest = kinds.iter().find_map(|kind| Some(text.split_once(kind)?.1))?;
    rest.split(['<', '(', ' ']).next().map(|name| name.trim_end_matches(':'))
}

/// Other crates' items stand without their modules, which rustdoc gives even where they are private.
fn spelling(item: &PublicItem, own_crate: &str) -> String {
    let tokens: Vec<&Token> = item.tokens().collect();
    let (mut text, mut rest) = (String::new(), &tokens[..]);
    while let [first, after @ ..] = rest {
        rest = match rest {
            [Token::Identifier(name), colons, path @ ..]
                if colons.text() == "::" && !text.ends_with("::") =>
            {
                if name == own_crate {
                    text += "crate::";
                }
                path
            }
            _ => {
                text += first.text();
                after
            }
        };
    }
    text.replace("crate::", "")
}
