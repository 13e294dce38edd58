//! The files of the bindings: their modules, and the paths between those.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::quote;

use super::{impl_block, item, print};
use crate::model::ir::Api;
use crate::model::keywords::ident;
use crate::plan::Item;
use crate::shim::files::MARK;
use crate::{Error, Result};

/// The file that includes all others.
pub const MAIN: &str = "bindings.rs";

/// The most declarations whose bindings are one pretty-printed file.
const MOST_PRETTY: usize = 1500;
/// A file of larger bindings ends with the item that takes it past this many bytes.
const FILE_BYTES: usize = 200_000;
/// A class with more members gets several `impl` blocks, so that they can lie in several files.
const MEMBERS_IN_BLOCK: usize = 100;

/// The path of each file, from the folder of the first, and its text.
pub fn files(api: &Api, modules: &Modules, declarations: usize) -> Result<Vec<(String, String)>> {
    // Names are the vendor's, and the code is uniform rather than minimal.
    let allowed = quote! {
    #[allow(
        ambiguous_glob_reexports, clashing_extern_declarations, clippy::all, clippy::pedantic,
        clippy::restriction, deprecated, hidden_glob_reexports, improper_ctypes, improper_ctypes_definitions,
        mismatched_lifetime_syntaxes, missing_docs, mixed_script_confusables, nonstandard_style,
        rustdoc::all, unexpected_cfgs, unknown_lints, unnecessary_transmutes, unused, useless_deprecated
    )]
    };
    let (version, revision) = (pontoon_shim::version(), pontoon_shim::REVISION);
    let check = quote!(const _: () = ::pontoon::glue::made_for(#version, #revision););
    let export = quote!(
        #[allow(unused_imports)]
        pub use self::__bindings::*;
    );
    if declarations > MOST_PRETTY {
        let (mut text, mut files) = (format!("// {MARK}\n"), Vec::new());
        let includes = including(api, modules, &[], &mut files);
        print::print(&mut text, quote!(#allowed mod __bindings { #check #includes } #export), &[], 0);
        files.insert(0, (MAIN.to_owned(), text));
        return Ok(files);
    }
    let items = module(api, modules, &[]);
    let file = quote!(#allowed mod __bindings { #check #items } #export);
    let file = syn::parse2(file).map_err(|error| {
        let mut items = modules.values().flatten().map(|it| item(api, it));
        let wrong = items.find(|tokens| syn::parse2::<syn::File>(tokens.clone()).is_err());
        Error::Bug(format!("{error} in: {}", wrong.unwrap_or_default()))
    })?;
    Ok(vec![(MAIN.to_owned(), format!("// {MARK}\n{}", prettyplease::unparse(&file)))])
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

/// The inside of a module, whose items are added to `files`.
fn including(
    api: &Api,
    modules: &Modules,
    path: &[String],
    files: &mut Vec<(String, String)>,
) -> TokenStream {
    let mut texts: Vec<String> = Vec::new();
    let mut add = |tokens: TokenStream| {
        if texts.last().is_none_or(|text| text.len() > FILE_BYTES) {
            texts.push(format!("// {MARK}\n"));
        }
        let last = texts.len() - 1;
        print::print(&mut texts[last], tokens, path, 0);
    };
    for planned in modules.get(path).into_iter().flatten() {
        match planned {
            Item::Members(class, members) => {
                members.chunks(MEMBERS_IN_BLOCK).for_each(|some| add(impl_block(api, class, some)));
            }
            _ => add(item(api, planned)),
        }
    }
    // No identifier has a dot or a hyphen.
    let stem = String::from_iter(path.iter().map(|segment| format!("{segment}."))) + "part";
    let names = Vec::from_iter((1..=texts.len()).map(|number| format!("bindings/{stem}-{number}.rs")));
    files.extend(names.iter().cloned().zip(texts));
    let inner = children(modules, path).into_iter().map(|(child, start)| {
        let includes = including(api, modules, &child, files);
        quote!(#start { #includes })
    });
    quote!(#(::core::include!(#names);)* #(#inner)*)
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
