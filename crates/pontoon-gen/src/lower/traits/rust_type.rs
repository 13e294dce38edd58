//! Rust types as rustc tells them apart when it checks that impls do not overlap.

use std::cmp::Ordering;
use std::collections::HashMap;

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use crate::ir::*;
use crate::lower::tokens::{elided, foreign_path, local_path};
use crate::lower::{Lowering, Need};
use crate::name::module;

/// A type without aliases. Two are equal if they differ only in lifetimes, or as `c_char` and `i8` do.
#[derive(Clone)]
pub struct RustType {
    tokens: TokenStream,
    identity: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Borrow {
    Shared,
    Exclusive,
}

impl RustType {
    /// `tokens` name no alias, and call every lifetime `'a`.
    pub fn new(tokens: TokenStream) -> Self {
        let c_char = quote!(::core::ffi::c_char).to_string();
        let canonical = replace_paths(elided(&tokens), &mut |path| (path == c_char).then(|| quote!(i8)));
        Self { identity: canonical.to_string().replace(' ', ""), tokens }
    }

    /// How a reference borrows, and what.
    pub fn referent(&self) -> Option<(Borrow, Self)> {
        let trees: Vec<TokenTree> = self.tokens.clone().into_iter().collect();
        let after_lifetime = match &trees[..] {
            [and, tick, _, rest @ ..] if is_mark(and, '&') && is_mark(tick, '\'') => rest,
            [and, rest @ ..] if is_mark(and, '&') => rest,
            _ => return None,
        };
        let (borrow, target) = match after_lifetime {
            [TokenTree::Ident(word), target @ ..] if word == "mut" => (Borrow::Exclusive, target),
            target => (Borrow::Shared, target),
        };
        Some((borrow, Self::new(target.iter().cloned().collect())))
    }

    /// Whether this type is `generic` with some type in the place of each `impl Trait`.
    pub fn instantiates(&self, generic: &Self) -> bool {
        instantiates(elided(&self.tokens), elided(&generic.tokens))
    }
}

impl ToTokens for RustType {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.tokens.to_tokens(tokens);
    }
}

impl PartialEq for RustType {
    fn eq(&self, other: &Self) -> bool {
        self.identity == other.identity
    }
}

impl Eq for RustType {}

impl PartialOrd for RustType {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for RustType {
    fn cmp(&self, other: &Self) -> Ordering {
        self.identity.cmp(&other.identity)
    }
}

impl Lowering<'_> {
    /// The type that `tokens` stand for.
    pub(in crate::lower) fn rust_type(&mut self, tokens: &TokenStream) -> RustType {
        RustType::new(self.expand_aliases(tokens.clone()))
    }

    /// The class that a type is, if it is one.
    pub(in crate::lower) fn class_named(&self, ty: &RustType) -> Option<RecordId> {
        match self.declaration_at(&ty.tokens.to_string()) {
            Some(Need::Record(id)) => Some(id),
            _ => None,
        }
    }

    /// Whether this crate declares the type, as the orphan rule asks.
    pub(in crate::lower) fn is_local(&self, ty: &RustType) -> bool {
        let path = ty.tokens.to_string();
        path.starts_with("__root") && self.declaration_at(&path).is_some()
    }

    fn expand_aliases(&mut self, tokens: TokenStream) -> TokenStream {
        replace_paths(tokens, &mut |path| {
            let Some(Need::Alias(id)) = self.declaration_at(path) else { return None };
            let target = &self.api[id].target;
            let spelled = match target.function() {
                Some(signature) => self.function_pointer(signature),
                None => self.plain(target).or_else(|_| self.pointee(target)),
            };
            Some(self.expand_aliases(spelled.ok()?))
        })
    }

    fn declaration_at(&self, path: &str) -> Option<Need> {
        self.traits.declarations.get_or_init(|| self.declarations_by_path()).get(path).copied()
    }

    fn declarations_by_path(&self) -> HashMap<String, Need> {
        let (api, names) = (self.api, &self.names);
        let path = |inherited: Option<&Vec<String>>, head: &Head, name: Option<&String>| match inherited {
            Some(path) => Some(foreign_path(path)),
            None => name.filter(|name| !name.is_empty()).map(|name| local_path(&module(&head.scope), name)),
        };
        let records = api.records().map(|(id, record)| {
            let inherited = self.foreign_record(id).map(|(path, _)| path);
            (path(inherited, &record.head, Some(&names.records[id.0])), Need::Record(id))
        });
        let enums =
            api.enums().map(|(id, it)| (path(None, &it.head, Some(&names.enums[id.0])), Need::Enum(id)));
        let aliases = api.aliases().map(|(id, alias)| {
            let inherited = self.setup.inherited.aliases.get(&alias.head.qualified);
            (path(inherited, &alias.head, names.aliases[id.0].as_ref()), Need::Alias(id))
        });
        // An inherited alias that repeats its class's name has the class's path, and must not hide it.
        let all = aliases.chain(enums).chain(records);
        all.filter_map(|(path, declaration)| Some((path?.to_string(), declaration))).collect()
    }
}

fn is_mark(tree: &TokenTree, mark: char) -> bool {
    matches!(tree, TokenTree::Punct(punct) if punct.as_char() == mark)
}

/// How many tokens the path at the start has. Every generated path begins with `__root` or `::`.
fn path_length(trees: &[TokenTree]) -> usize {
    let root = usize::from(matches!(trees.first(), Some(TokenTree::Ident(word)) if word == "__root"));
    let is_segment = |three: &&[TokenTree]| is_mark(&three[0], ':') && is_mark(&three[1], ':');
    root + 3 * trees[root..].chunks_exact(3).take_while(is_segment).count()
}

fn replace_paths(tokens: TokenStream, replace: &mut dyn FnMut(&str) -> Option<TokenStream>) -> TokenStream {
    let trees: Vec<TokenTree> = tokens.into_iter().collect();
    let (mut replaced, mut rest) = (TokenStream::new(), &trees[..]);
    while let Some(first) = rest.first() {
        let length = path_length(rest);
        replaced.extend(match first {
            TokenTree::Group(group) => {
                Group::new(group.delimiter(), replace_paths(group.stream(), replace)).into_token_stream()
            }
            _ if length == 0 => first.into_token_stream(),
            _ => {
                let path: TokenStream = rest[..length].iter().cloned().collect();
                replace(&path.to_string()).unwrap_or(path)
            }
        });
        rest = &rest[length.max(1)..];
    }
    replaced
}

/// How many tokens the type at the start has.
fn type_length(trees: &[TokenTree]) -> usize {
    let mut depth = 0;
    let is_after_end = |tree: &TokenTree| {
        depth += i32::from(is_mark(tree, '<')) - i32::from(is_mark(tree, '>'));
        depth < 0 || depth == 0 && (is_mark(tree, ',') || is_mark(tree, ';'))
    };
    trees.iter().position(is_after_end).unwrap_or(trees.len())
}

fn instantiates(concrete: TokenStream, generic: TokenStream) -> bool {
    let [concrete, generic] = [concrete, generic].map(|tokens| tokens.into_iter().collect::<Vec<_>>());
    let (mut concrete, mut generic) = (&concrete[..], &generic[..]);
    while let (Some(given), Some(wanted)) = (concrete.first(), generic.first()) {
        let lengths = match (given, wanted) {
            (_, TokenTree::Ident(word)) if word == "impl" => (type_length(concrete), type_length(generic)),
            (TokenTree::Group(given), TokenTree::Group(wanted))
                if given.delimiter() == wanted.delimiter()
                    && instantiates(given.stream(), wanted.stream()) =>
            {
                (1, 1)
            }
            _ if given.to_string() == wanted.to_string() => (1, 1),
            _ => return false,
        };
        (concrete, generic) = (&concrete[lengths.0..], &generic[lengths.1..]);
    }
    concrete.is_empty() && generic.is_empty()
}
