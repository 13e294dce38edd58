//! The bindings as one file: its modules, and the paths between them.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::quote;

use super::{item, print};
use crate::model::ir::Api;
use crate::model::keywords::ident;
use crate::plan::Item;
use crate::shim::files::MARK;
use crate::{Error, Result};

/// The most declarations whose bindings are pretty-printed.
const MOST_PRETTY: usize = 6000;

pub fn file(api: &Api, modules: &Modules, declarations: usize) -> Result<String> {
    // Names are the vendor's, and the code is uniform rather than minimal.
    let allowed = quote! {
    #[allow(
        ambiguous_glob_reexports, clashing_extern_declarations, clippy::all, clippy::pedantic,
        clippy::restriction, deprecated, hidden_glob_reexports, improper_ctypes, improper_ctypes_definitions,
        mismatched_lifetime_syntaxes, missing_docs, mixed_script_confusables, nonstandard_style,
        rustdoc::all, unknown_lints, unnecessary_transmutes, unused, useless_deprecated
    )]
    };
    let (version, revision) = (pontoon_shim::version(), pontoon_shim::REVISION);
    let check = quote!(const _: () = ::pontoon::glue::made_for(#version, #revision););
    let export = quote!(
        #[allow(unused_imports)]
        pub use self::__bindings::*;
    );
    if declarations > MOST_PRETTY {
        let mut text = format!("// {MARK}\n{allowed}\nmod __bindings {{\n");
        print::print(&mut text, check, &[], true);
        print_module(&mut text, api, modules, &[]);
        return Ok(format!("{text}}}\n{export}\n"));
    }
    let items = module(api, modules, &[]);
    let file = quote!(#allowed mod __bindings { #check #items } #export);
    let file = syn::parse2(file).map_err(|error| {
        let mut items = modules.values().flatten().map(|it| item(api, it));
        let wrong = items.find(|tokens| syn::parse2::<syn::File>(tokens.clone()).is_err());
        Error::Bug(format!("{error} in: {}", wrong.unwrap_or_default()))
    })?;
    Ok(format!("// {MARK}\n{}", prettyplease::unparse(&file)))
}

/// The items of each module, by its path.
type Modules = BTreeMap<Vec<String>, Vec<Item>>;

/// The path and the start of the declaration of each module inside `path`.
fn children(modules: &Modules, path: &[String]) -> Vec<(Vec<String>, TokenStream)> {
    let paths: BTreeSet<&[String]> =
        modules.keys().filter(|it| it.starts_with(path)).filter_map(|it| it.get(..=path.len())).collect();
    let declare = |child: &[String]| {
        let name = ident(&child[path.len()]);
        let hidden = child[path.len()].starts_with("__").then(|| quote!(#[doc(hidden)]));
        (child.to_vec(), quote!(#hidden pub mod #name))
    };
    paths.into_iter().map(declare).collect()
}

fn module(api: &Api, modules: &Modules, path: &[String]) -> TokenStream {
    let own = modules.get(path).into_iter().flatten().map(|it| relative(item(api, it), path));
    let inner = children(modules, path).into_iter().map(|(child, start)| {
        let items = module(api, modules, &child);
        quote!(#start { #items })
    });
    own.chain(inner).collect()
}

fn print_module(text: &mut String, api: &Api, modules: &Modules, path: &[String]) {
    for it in modules.get(path).into_iter().flatten() {
        print::print(text, item(api, it), path, true);
    }
    for (child, start) in children(modules, path) {
        *text += &format!("{start} {{\n");
        print_module(text, api, modules, &child);
        *text += "}\n";
    }
}

/// Turns each `__root::a::b::Item` into the shortest path from the module `here`.
pub fn relative(tokens: TokenStream, here: &[String]) -> TokenStream {
    let trees: Vec<TokenTree> = tokens.into_iter().collect();
    let (mut out, mut rest) = (Vec::<TokenTree>::new(), &trees[..]);
    while let Some((tree, after)) = rest.split_first() {
        rest = after;
        match tree {
            TokenTree::Group(group) => {
                out.push(Group::new(group.delimiter(), relative(group.stream(), here)).into())
            }
            TokenTree::Ident(root) if root == "__root" => {
                let (start, skipped) = path_start(rest, here);
                out.extend(start);
                rest = &rest[skipped..];
            }
            other => out.push(other.clone()),
        }
    }
    out.into_iter().collect()
}

/// What replaces `__root`, and how many of the tokens after it. Each segment is three: `:`, `:` and a name.
pub fn path_start(path: &[TokenTree], here: &[String]) -> (TokenStream, usize) {
    let segment = |depth: usize| path[3 * depth + 2].to_string();
    let is_module = |depth: usize| path.get(3 * depth + 3).is_some_and(|next| next.to_string() == ":");
    let shared = (0..here.len()).take_while(|&at| is_module(at) && ident(&here[at]) == segment(at)).count();
    if shared < here.len() {
        let supers = (shared..here.len()).map(|_| quote!(super));
        return (quote!(#(#supers)::*), 3 * shared);
    }
    // A bare name could be taken for a parameter, or for one of our generic parameters.
    let name = segment(shared);
    let is_clear =
        name.starts_with(char::is_uppercase) && !["Type", "Derived", "Implementation"].contains(&&*name);
    if is_clear { (TokenStream::new(), 3 * shared + 2) } else { (quote!(self), 3 * shared) }
}
