//! Libraries that are loaded at first use.

use std::collections::HashSet;
use std::ffi::CString;
use std::path::Path;

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::tokens::local_path;
use super::{Lowering, Outcome, docs};
use crate::config::preset::{Load, Pattern};
use crate::model::ir::*;
use crate::model::keywords::ident;
use crate::model::keywords::spell;
use crate::name::Space;
use crate::parse::matches_path;

/// A function of such a library.
pub struct Loaded {
    /// Declares `__SYMBOL`.
    pub symbol: TokenStream,
    /// What it gives when it is missing, with `__error` at hand.
    fallback: TokenStream,
    pub resumes_panic: bool,
}

impl Loaded {
    pub fn call(&self, signature: &TokenStream, values: &[&TokenStream]) -> TokenStream {
        let Self { symbol, fallback, .. } = self;
        quote!({
            #symbol
            match __SYMBOL.address() {
                ::core::result::Result::Ok(__address) => {
                    ::core::mem::transmute::<_, unsafe extern "C" fn #signature>(__address)(#(#values),*)
                }
                ::core::result::Result::Err(__error) => #fallback,
            }
        })
    }
}

fn library_path(name: &str) -> TokenStream {
    local_path(&["libraries".to_owned()], &spell(name))
}

impl<'a> Lowering<'a> {
    pub(super) fn write_libraries(&mut self) {
        if self.preset.load.is_empty() {
            return;
        }
        let mut seen = HashSet::new();
        let packages = self.preset.packages.values();
        let variables: Vec<&String> =
            packages.flat_map(|package| &package.env).filter(|name| seen.insert(*name)).collect();
        let folders: Vec<_> =
            self.setup.native.library_folders.iter().map(|it| self.folder_literal(it)).collect();
        let mut statics = Vec::new();
        for (name, load) in &self.preset.load {
            if !self.needs_end(name, self.preset.load.len()) {
                let problem = format!("`needs` of the library `{name}` leads to no library, or in a circle");
                self.misfit(&self.preset.place(&["load", name, "needs"]), problem);
            }
            let [files, companions] =
                [("files", &load.files), ("companions", &load.companions)].map(|(key, files)| {
                    let versioned = |file: &String| {
                        self.versioned_file(file).unwrap_or_else(|| {
                        let problem = format!(
                            "in the file name `{file}`, braces must hold an integer macro of the headers, \
                             as in `{{VERSION}}` or `{{VERSION/1000}}`"
                        );
                        self.misfit(&self.preset.place(&["load", name, key, file]), problem);
                        file.clone()
                    })
                    };
                    files.iter().map(versioned).collect::<Vec<_>>()
                });
            let needs = load.needs.iter().map(|name| ident(&spell(name)));
            let (name, doc) = (ident(&spell(name)), docs::attributes(None, Some(&files.join(", "))));
            let (variables, folders) =
                if load.system { (&[][..], &[][..]) } else { (&variables[..], &folders[..]) };
            statics.push(quote!(#doc pub static #name: ::pontoon::Library = unsafe {
                ::pontoon::Library::new(&[#(#files),*], &[#(#variables),*], &[#(#folders),*])
                    .with_related(&[#(&#needs),*], &[#(#companions),*])
            };));
        }
        if !self.names.try_claim(Space::Types(Vec::new()), "libraries") {
            let problem = "`load` needs the name `libraries`; rename the declaration that has it";
            self.misfit(&self.preset.place(&["load"]), problem);
        }
        self.out.modules.insert(vec!["libraries".to_owned()], statics);
        let (load, paths) = (
            ident(&self.names.claim(Space::Values(Vec::new()), "load")),
            self.preset.load.keys().map(|name| library_path(name)),
        );
        let item = quote! {
            /// Loads every library now, instead of at its first use.
            ///
            /// The error names the first that is missing and the places searched. Each library in
            /// the module `libraries` can also be loaded, or asked for one symbol, by itself.
            pub fn #load() -> ::pontoon::Result<()> {
                #(#paths.load()?;)*
                ::core::result::Result::Ok(())
            }
        };
        self.add_item(&Scope::default(), item);
    }

    /// A folder's absolute path. That of one in the project is put together when the crate is built.
    fn folder_literal(&self, folder: &Path) -> TokenStream {
        let way = self.setup.project.as_ref().map_or(folder.to_owned(), |project| project.portable(folder));
        let text = way.to_string_lossy();
        if way.is_absolute() {
            quote!(#text)
        } else {
            quote!(::core::concat!(::core::env!("CARGO_MANIFEST_DIR"), "/", #text))
        }
    }

    /// Whether every chain of `needs` from a library ends within `steps`.
    fn needs_end(&self, name: &str, steps: usize) -> bool {
        let load = self.preset.load.get(name).filter(|_| steps > 0);
        load.is_some_and(|load| load.needs.iter().all(|needed| self.needs_end(needed, steps - 1)))
    }

    /// Fills in each `{MACRO}` or `{MACRO/1000}`, so that only a library with the headers' ABI is loaded.
    fn versioned_file(&mut self, file: &str) -> Option<String> {
        let Some((before, rest)) = file.split_once('{') else { return Some(file.to_owned()) };
        let (inside, after) = rest.split_once('}')?;
        let (name, divisor) = inside.split_once('/').unwrap_or((inside, "1"));
        let constant = self.api.variables.iter().find(|it| it.head.qualified == name.trim())?;
        let (Value::Integer(value), Ok(divisor)) = (&constant.value, divisor.trim().parse::<i128>()) else {
            return None;
        };
        let version = value.checked_div(divisor)?;
        // The macro may change with a patch release, but the file's name may not.
        let what = format!("the version in the name of `{file}`");
        self.out
            .conditions
            .push((what, format!("({}) / {divisor} == {version}", constant.spelling(self.api))));
        Some(format!("{before}{version}{}", self.versioned_file(after)?))
    }

    /// The loaded library that holds a declaration. One that lists nothing holds whatever is left.
    pub(super) fn library_of(&self, head: &Head) -> Option<(&'a String, &'a Load)> {
        let loads = || self.preset.load.iter();
        let by_name = loads().find(|(_, load)| Pattern::any(&load.functions, &head.subject()));
        by_name
            .or_else(|| loads().find(|(_, load)| matches_path(&load.headers, &head.location.file)))
            .or_else(|| loads().find(|(_, load)| load.functions.is_empty() && load.headers.is_empty()))
    }

    pub(super) fn loaded(
        &mut self,
        function: &Function,
        symbol: &str,
        library: (&String, &Load),
    ) -> Outcome<Loaded> {
        let (path, name) = (library_path(library.0), CString::new(symbol).unwrap_or_default());
        let without_library = self.status(&library.1.missing_library, &function.result)?;
        let fallback = match (without_library, self.status(&library.1.missing_symbol, &function.result)?) {
            (Some(no_library), Some(no_symbol)) => {
                quote!(if #path.load().is_ok() { #no_symbol } else { #no_library })
            }
            (Some(status), None) | (None, Some(status)) => status,
            (None, None) => quote!(::pontoon::glue::no_fail(::core::result::Result::Err(__error))),
        };
        let loaded = Loaded {
            symbol: quote!(static __SYMBOL: ::pontoon::Symbol = ::pontoon::Symbol::new(&#path, #name);),
            fallback,
            resumes_panic: self.has_c_callbacks(),
        };
        let is_new = !function.is_variadic && self.out.loaded.insert(symbol.to_owned());
        if is_new && self.findings.called_by_shim.contains(symbol) {
            self.write_forwarder(function, symbol, &loaded)?;
        }
        Ok(loaded)
    }

    /// Lets the headers' inline functions call a function that is not linked, by way of Rust.
    fn write_forwarder(&mut self, function: &Function, symbol: &str, loaded: &Loaded) -> Outcome<()> {
        let types = function.params.iter().map(|it| self.c_value(&it.ty)).collect::<Outcome<Vec<_>>>()?;
        let names: Vec<_> =
            (0..types.len()).map(|at| format_ident!("__arg{at}")).map(|it| quote!(#it)).collect();
        let result = self.c_result(&function.result)?;
        let signature = quote!((#(#names: #types),*) #result);
        let call = loaded.call(&signature, &names.iter().collect::<Vec<_>>());
        let forwarder = self.linkage.forwarder_prefix() + symbol;
        // The alias is local to the shim, so the rest of the program can still link the real function.
        self.piece(symbol, &format!("__asm__(\".set {symbol}, {forwarder}\");"))?;
        let item = quote! {
            const _: () = {
                #[unsafe(export_name = #forwarder)]
                unsafe extern "C" fn __forward #signature { unsafe { #call } }
            };
        };
        self.add_item(&Scope::default(), item);
        Ok(())
    }

    /// The first of `names` that is a value of the type `result`.
    fn status(&mut self, names: &[Pattern], result: &Type) -> Outcome<Option<TokenStream>> {
        let listed = |head: &Head| Pattern::any(names, &head.subject());
        if let TypeKind::Enum(id) = result.kind {
            let Some(at) = self.api[id].enumerators.iter().position(|it| listed(&it.head)) else {
                return Ok(None);
            };
            let (path, name) = (self.enum_path(id)?, ident(&self.names.enumerators[id.0][at].0));
            return Ok(Some(quote!(#path::#name)));
        }
        // A status can be a struct that starts with the code. The rest of it is then zero.
        if let Some(id) = result.record().filter(|_| self.is_plain(result)) {
            let first = self.api[id].definition.as_ref().and_then(|it| it.fields.first());
            let is_code = |it: &&Field| matches!(it.ty.kind, TypeKind::Enum(_)) && it.bit_width.is_none();
            let Some(first) = first.filter(is_code).filter(|it| it.bit_offset == 0) else { return Ok(None) };
            let Some(code) = self.status(names, &first.ty)? else { return Ok(None) };
            let path = self.record_path(id)?;
            return Ok(Some(quote!({
                let mut __status: #path = ::core::mem::zeroed();
                ::core::ptr::write_unaligned((&raw mut __status).cast(), #code);
                __status
            })));
        }
        // A library whose status is a plain integer names its values with macros or an unnamed enum.
        let macros = self.api.variables.iter().filter_map(|it| {
            if let Value::Integer(value) = it.value { Some((&it.head, value)) } else { None }
        });
        let unnamed = self
            .api
            .enums
            .iter()
            .filter(|it| it.head.name.is_empty())
            .flat_map(|it| &it.enumerators)
            .map(|it| (&it.head, it.value));
        let value = macros.chain(unnamed).find(|it| result.prim() == Some(Prim::Int) && listed(it.0));
        Ok(value.map(|it| super::tokens::number(it.1 as i32)))
    }

    /// Whether C can call a Rust closure, whose panic then waits for a C function to return.
    pub(super) fn has_c_callbacks(&self) -> bool {
        self.preset.params.values().flat_map(|table| table.values()).any(|roles| roles.context.is_some())
    }
}
