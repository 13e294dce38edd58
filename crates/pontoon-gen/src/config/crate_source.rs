//! The identifiers and the forms of the calls in a crate's source.
//!
//! It reads tokens rather than syntax, so that it sees into macros too.

use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

use super::project::WRITTEN;
use super::uses::{CallForm, Uses};
use crate::{Error, Result};

/// The words that an expression can follow.
const KEYWORDS: [&str; 7] = ["break", "if", "in", "match", "mut", "return", "while"];

impl Uses {
    /// Adds what the Rust files in a folder name, at any depth.
    pub fn scan(&mut self, folder: &Path) -> Result<()> {
        for file in rust_files(folder) {
            let text = std::fs::read_to_string(&file).map_err(Error::file(&file))?;
            let problem = "it is not Rust; is a bracket or a quote left open?";
            read(text.parse().map_err(|_| Error::preset(file.display(), problem))?, self);
        }
        Ok(())
    }
}

/// Build output and generated crates are left out, and so are links to folders, which can form a cycle.
fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let is_source = |path: &Path| {
        let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        !is_hidden
            && !path.is_symlink()
            && ![WRITTEN, "CACHEDIR.TAG"].iter().any(|mark| path.join(mark).exists())
    };
    let files = |path: PathBuf| match path.is_dir() {
        true if is_source(&path) => rust_files(&path),
        false if path.extension().is_some_and(|it| it == "rs") => vec![path],
        _ => Vec::new(),
    };
    folder.read_dir().into_iter().flatten().flatten().flat_map(|entry| files(entry.path())).collect()
}

fn read(tokens: TokenStream, uses: &mut Uses) {
    let tokens = Vec::from_iter(tokens);
    for (at, token) in tokens.iter().enumerate() {
        uses.operators.extend(operator(&tokens[..at], &tokens[at..]));
        match token {
            TokenTree::Group(group) => read(group.stream(), uses),
            TokenTree::Ident(name) => {
                let name = name.to_string().trim_start_matches("r#").to_owned();
                uses.calls.extend(call(&name, &tokens[at + 1..]));
                uses.names.insert(name);
            }
            TokenTree::Punct(_) | TokenTree::Literal(_) => {}
        }
    }
}

/// The operator that `tokens` may start with. After no operand, `&` and `*` are Rust's own.
fn operator(before: &[TokenTree], tokens: &[TokenTree]) -> Option<String> {
    let follows_operand =
        before.last().is_some_and(|it| !matches!(it, TokenTree::Punct(_)) || is(it, '?') || is(it, '>'));
    let mark = |token: &TokenTree| if let TokenTree::Punct(it) = token { Some(it.as_char()) } else { None };
    let marks: String = match tokens {
        [TokenTree::Group(group), ..] if group.delimiter() == Delimiter::Bracket => "[]".into(),
        [first, next, ..] if is(first, '-') && is(next, '>') => return None,
        // A macro's, but not `if !(..)`.
        [first, ..]
            if is(first, '!')
                && matches!(before.last(), Some(TokenTree::Ident(it)) if !KEYWORDS.iter().any(|word| it == word)) =>
        {
            return None;
        }
        _ => tokens.iter().take(3).map_while(mark).collect(),
    };
    let longest = Uses::OPERATORS.into_iter().filter(|it| marks.starts_with(it)).max_by_key(|it| it.len())?;
    (follows_operand || ["-", "!"].contains(&longest)).then(|| longest.to_owned())
}

fn call(name: &str, after: &[TokenTree]) -> Option<CallForm> {
    let length = turbofish(after);
    let TokenTree::Group(arguments) = after.get(length)? else { return None };
    let types = split(after.get(3..length.saturating_sub(1)).unwrap_or_default(), true);
    let is_inferred = |ty: &&[TokenTree]| matches!(ty, [TokenTree::Ident(it)] if it == "_");
    (arguments.delimiter() == Delimiter::Parenthesis).then(|| CallForm {
        name: name.to_owned(),
        arguments: split(&Vec::from_iter(arguments.stream()), false).len(),
        types: types.into_iter().filter(|ty| !is_inferred(ty)).count(),
    })
}

fn is(token: &TokenTree, mark: char) -> bool {
    matches!(token, TokenTree::Punct(it) if it.as_char() == mark)
}

/// The length of the `::<..>` that the tokens start with.
fn turbofish(tokens: &[TokenTree]) -> usize {
    match tokens {
        [first, second, open, ..] if is(first, ':') && is(second, ':') && is(open, '<') => {
            2 + angled(&tokens[2..])
        }
        _ => 0,
    }
}

/// The length of the `<..>` that the tokens start with.
fn angled(tokens: &[TokenTree]) -> usize {
    let mut depth = 0;
    let closes = |at: &usize| {
        let is_arrow = *at > 0
            && matches!(&tokens[at - 1], TokenTree::Punct(it) if it.as_char() == '-' && it.spacing() == Spacing::Joint);
        depth += i32::from(is(&tokens[*at], '<')) - i32::from(is(&tokens[*at], '>') && !is_arrow);
        depth == 0
    };
    (0..tokens.len()).find(closes).map_or(tokens.len(), |at| at + 1)
}

/// The parts of a list. Among expressions, only a turbofish and a closure's parameters hide a comma.
fn split(tokens: &[TokenTree], are_types: bool) -> Vec<&[TokenTree]> {
    let (mut parts, mut start, mut at) = (Vec::new(), 0, 0);
    while let Some(token) = tokens.get(at) {
        let starts_part = at == start || matches!(&tokens[at - 1], TokenTree::Ident(it) if it == "move");
        at += match token {
            _ if are_types && is(token, '<') => angled(&tokens[at..]),
            _ if starts_part && is(token, '|') => {
                2 + tokens[at + 1..].iter().take_while(|it| !is(it, '|')).count()
            }
            _ => turbofish(&tokens[at..]).max(1),
        };
        if is(token, ',') {
            parts.push(&tokens[start..at - 1]);
            start = at;
        }
    }
    parts.extend(tokens.get(start..).filter(|rest| !rest.is_empty()));
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_can_be_a_classs_operator_counts() {
        let mut uses = Uses::default();
        read("fn f() -> T { #[x] g(&*a); m!(b); c[0] <<= -(d? * &e); }".parse().unwrap(), &mut uses);
        assert_eq!(Vec::from_iter(uses.operators), ["*", "-", "<<=", "[]"]);
    }

    #[test]
    fn a_call_has_its_numbers_of_arguments_and_types() {
        for (text, arguments, types) in [
            ("f()", 0, 0),
            ("x.f(1, (2, 3),)", 2, 0),
            ("println!(\"{}\", f::<BTreeMap<i32, Vec<u8>>, _>(a < b, c > d))", 2, 1),
            ("f(move |a, b| a | b, g::<A, fn() -> B>(), || 1)", 3, 0),
        ] {
            let mut uses = Uses::default();
            read(text.parse().unwrap(), &mut uses);
            assert!(uses.calls.contains(&CallForm { name: "f".into(), arguments, types }), "{text}");
        }
    }
}
