//! The shim: the C or C++ file that wraps what Rust cannot call directly.

pub mod files;

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::model::ir::{Location, PrivateMember};
use crate::model::skip::Skip;

/// The file name of the header that every C++ shim starts with.
pub const GLUE_NAME: &str = "pontoon.hpp";

/// That header.
pub const GLUE: &str = concat!(
    "#pragma once\n",
    include_str!("cpp/core.hpp"),
    include_str!("cpp/codecs.hpp"),
    include_str!("cpp/pointers.hpp"),
    include_str!("cpp/weak.hpp"),
    include_str!("cpp/bitset.hpp"),
    include_str!("cpp/time.hpp"),
    include_str!("cpp/calls.hpp"),
    include_str!("cpp/streams.hpp"),
    include_str!("cpp/containers.hpp"),
    include_str!("cpp/loans.hpp"),
    include_str!("cpp/checks.hpp"),
    include_str!("cpp/guards.hpp"),
    include_str!("cpp/facts.hpp"),
);

/// A wrapper, a constant or an assertion. Each one is checked, and can fail, on its own.
#[derive(Clone, Debug)]
pub struct Piece {
    /// It is made from the text, so a failure is known again when the same piece is written again.
    pub symbol: String,
    pub text: String,
    /// Whether other pieces use what it defines.
    pub is_shared: bool,
    /// Whether it calls a preset's own function, which a further header could overload.
    pub is_contextual: bool,
    /// Where the class is declared that it belongs to.
    pub class: Option<Location>,
}

impl Piece {
    /// `$name` in `text` stands for the symbol.
    pub fn new(prefix: &str, hint: &str, text: &str) -> Self {
        let hint: String =
            hint.chars().filter(|it| it.is_ascii_alphanumeric() || *it == '_').take(40).collect();
        let symbol = format!("{prefix}_{hint}_{}", pontoon_shim::digest(text));
        Self {
            text: text.replace("$name", &symbol),
            symbol,
            is_shared: false,
            is_contextual: false,
            class: None,
        }
    }
}

/// Those of the `shared` pieces that are among `users`, or that these need. Each can need the ones before it.
pub fn needed<'p>(shared: impl IntoIterator<Item = &'p Piece>, users: &[&Piece]) -> Vec<&'p Piece> {
    let mut needed: Vec<&Piece> = Vec::new();
    for piece in Vec::from_iter(shared).into_iter().rev() {
        if users.iter().chain(&needed).any(|user| user.text.contains(&piece.symbol)) {
            needed.insert(0, piece);
        }
    }
    needed
}

/// The `pieces`, after the `shared` ones that they need.
pub fn with_needed<'p>(shared: impl IntoIterator<Item = &'p Piece>, pieces: Vec<Piece>) -> Vec<Piece> {
    needed(shared, &Vec::from_iter(&pieces)).into_iter().cloned().chain(pieces).collect()
}

/// An expression for a private member. What that needs is added to `before`, under the name `key`.
pub fn expose(PrivateMember { name, is_value }: &PrivateMember, key: &str, before: &mut String) -> String {
    let (address, target) = if *is_value { ("", "") } else { ("&", "*") };
    *before += &format!(
        "namespace pontoon {{ struct {key} {{ friend constexpr auto exposed({key}); }}; }}\n\
         template struct pontoon::Expose<pontoon::{key}, {address}{name}>;\n"
    );
    format!("({target}exposed(pontoon::{key}{{}}))")
}

/// What the compilers have said so far.
#[derive(Default)]
pub struct Findings {
    /// The pieces that do not compile or link, by symbol.
    pub failures: HashMap<String, Skip>,
    /// The functions that are loaded at first use and that the headers' inline functions call.
    pub called_by_shim: HashSet<String>,
}

impl Findings {
    pub fn count(&self) -> usize {
        self.failures.len() + self.called_by_shim.len()
    }
}

/// Pieces as one text, which remembers whose each line is.
pub struct Listing<'p> {
    pub text: String,
    lines: Vec<(Range<usize>, &'p Piece)>,
}

impl<'p> Listing<'p> {
    pub fn new(start: &str, pieces: &'p [Piece]) -> Self {
        let (mut text, mut line) = (start.to_owned(), 1 + start.matches('\n').count());
        let mut lines = Vec::new();
        for piece in pieces {
            let end = line + 2 + piece.text.matches('\n').count();
            text.extend(["\n", &piece.text, "\n"]);
            lines.push((line..end, piece));
            line = end;
        }
        Self { text, lines }
    }

    /// The position of the piece that has this line.
    pub fn position_at(&self, line: usize) -> Option<usize> {
        let at = self.lines.partition_point(|(lines, _)| lines.end <= line);
        self.lines.get(at).filter(|(lines, _)| lines.contains(&line)).map(|_| at)
    }

    pub fn piece_at(&self, line: usize) -> Option<&'p Piece> {
        Some(self.lines[self.position_at(line)?].1)
    }
}
