//! The files of `released/`, and what a crate has lost of its own.

use std::collections::{BTreeMap, BTreeSet};

use crate::items::Items;
use crate::text::{declared_path, implementation};

/// How a file holds its items.
#[derive(Clone, Copy)]
pub enum Form {
    /// A line for each.
    Text,
    /// A line for each type or module, with a hash of each item. As text, a preset's would be 10 MB.
    Hashes,
}

impl Form {
    fn mark(self, text: &str) -> String {
        match self {
            Self::Text => text.to_owned(),
            Self::Hashes => format!("{:08x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes()) as u32),
        }
    }
}

/// Released items: the text or hash of each, with the name of its holder.
pub struct Record {
    form: Form,
    marks: BTreeMap<String, String>,
}

impl Record {
    /// What releasing these items promises.
    pub fn of(items: &Items, form: Form) -> Self {
        let promised = items.iter().filter(|(_, item)| !item.implements_glue);
        Self { form, marks: promised.map(|(text, item)| (form.mark(text), item.holder.clone())).collect() }
    }

    pub fn parse(file: &str, form: Form) -> Self {
        let mut marks = BTreeMap::new();
        for line in file.lines() {
            match (form, line.split_once(' ')) {
                (Form::Hashes, Some((holder, hashes))) => {
                    marks.extend(hashes.split(' ').map(|hash| (hash.to_owned(), holder.to_owned())));
                }
                _ => _ = marks.insert(line.to_owned(), String::new()),
            }
        }
        Self { form, marks }
    }

    /// The types and modules that hold its items. A record of texts has none.
    pub fn holders(&self) -> BTreeSet<&str> {
        self.marks.values().map(String::as_str).collect()
    }

    pub fn print(&self) -> String {
        if let Form::Text = self.form {
            return self.marks.keys().map(|text| format!("{text}\n")).collect();
        }
        let mut holders = BTreeMap::<&str, Vec<&str>>::new();
        self.marks.iter().for_each(|(hash, holder)| holders.entry(holder).or_default().push(hash));
        holders.iter().map(|(holder, hashes)| format!("{holder} {}\n", hashes.join(" "))).collect()
    }

    /// A line for each released item of the crate that is gone or changed, unless its path is `listed`.
    pub fn unlisted_breaks(&self, crate_name: &str, items: &Items, listed: &BTreeSet<String>) -> Vec<String> {
        let present: BTreeSet<String> = items.keys().map(|text| self.form.mark(text)).collect();
        let lost = self.marks.iter().filter(|(mark, _)| !present.contains(*mark));
        let declared: BTreeSet<String> = items.keys().filter_map(|text| declared_path(text)).collect();
        // A type or a module that is gone takes along all that it held.
        let is_listed_as_gone = |path: &str| {
            let mut places = std::iter::successors(Some(path), |path| parent(path));
            places.any(|place| listed.contains(place) && !declared.contains(place))
        };
        if let Form::Text = self.form {
            let released: BTreeSet<String> = self.marks.keys().filter_map(|it| declared_path(it)).collect();
            let breaks = lost.map(|(text, _)| (path_to_list(text, &released), text));
            let unlisted = breaks.filter(|(path, _)| !listed.contains(path) && !is_listed_as_gone(path));
            return unlisted.map(|(path, text)| format!("`{crate_name}::{path}`: {text}")).collect();
        }

        // A hash has no name, so each listed path whose item is not as released answers for one in its holder.
        let unchanged = items.keys().filter(|text| self.marks.contains_key(&self.form.mark(text)));
        let unchanged: BTreeSet<String> = unchanged.filter_map(|text| declared_path(text)).collect();
        // A re-exported item counts for the holder of its first path.
        let holders: BTreeMap<String, &str> = items
            .iter()
            .filter_map(|(text, item)| Some((declared_path(text)?, item.holder.as_str())))
            .collect();
        let mut losses = BTreeMap::<&str, usize>::new();
        lost.for_each(|(_, holder)| *losses.entry(holder).or_default() += 1);
        let unlisted = |(holder, count): (&str, usize)| {
            let is_type = !items.contains_key(&format!("pub mod {holder}"));
            if is_type && listed.contains(holder) || is_listed_as_gone(holder) {
                return None;
            }
            let is_member = |path: &&String| {
                parent(path).unwrap_or(crate_name) == holder || holders.get(*path) == Some(&holder)
            };
            let members = listed.difference(&unchanged).filter(is_member);
            let count = count.checked_sub(members.count()).filter(|count| *count > 0)?;
            let place =
                if holder == crate_name { holder.to_owned() } else { format!("{crate_name}::{holder}") };
            Some(format!("{count} of the items in `{place}`"))
        };
        losses.into_iter().filter_map(unlisted).collect()
    }
}

fn parent(path: &str) -> Option<&str> {
    Some(path.rsplit_once("::")?.0)
}

/// An implementation goes by its type, or by its trait if the type is not the crate's.
fn path_to_list(text: &str, released: &BTreeSet<String>) -> String {
    match implementation(text) {
        Some([implementor, _]) if released.contains(&implementor) => implementor,
        Some([_, implemented]) => implemented,
        None => declared_path(text).unwrap_or_default(),
    }
}
