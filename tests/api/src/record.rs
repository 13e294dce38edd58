//! The files of `released/`, and how a crate differs from its own.

use std::collections::{BTreeMap, BTreeSet};

use crate::items::Items;

/// How a file holds its items.
#[derive(Clone, Copy)]
pub enum Form {
    /// A line for each.
    Text,
    /// A line for each type or module, with a hash of each item. As text, a preset's would be 10 MB.
    Hashes,
}

/// Released items: the text or hash of each, with the name of its holder.
pub struct Record {
    form: Form,
    marks: BTreeMap<String, String>,
}

impl Record {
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

    pub fn print(&self) -> String {
        if let Form::Text = self.form {
            return self.marks.keys().map(|text| format!("{text}\n")).collect();
        }
        let mut holders = BTreeMap::<&str, Vec<&str>>::new();
        self.marks.iter().for_each(|(hash, holder)| holders.entry(holder).or_default().push(hash));
        holders.iter().map(|(holder, hashes)| format!("{holder} {}\n", hashes.join(" "))).collect()
    }

    fn mark(&self, text: &str) -> String {
        match self.form {
            Form::Text => text.to_owned(),
            Form::Hashes => format!("{:08x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes()) as u32),
        }
    }

    /// What was released, and is gone or changed.
    pub fn lost(&self, items: &Items) -> Vec<String> {
        let present: BTreeSet<String> = items.keys().map(|text| self.mark(text)).collect();
        let lost = self.marks.iter().filter(|(mark, _)| !present.contains(*mark));
        lost.map(|(mark, holder)| match self.form {
            Form::Text => mark.clone(),
            Form::Hashes => format!("the item {mark} of {holder}"),
        })
        .collect()
    }

    /// Adds the items that it lacks, and returns them.
    pub fn extend(&mut self, items: &Items) -> Vec<String> {
        let new: Vec<_> =
            items.iter().filter(|(text, _)| !self.marks.contains_key(&self.mark(text))).collect();
        for &(text, holder) in &new {
            self.marks.insert(self.mark(text), holder.clone());
        }
        new.into_iter().map(|(text, _)| text.clone()).collect()
    }
}
