//! Decides the Rust form and the wrapper of every declaration, or why it has none.
//!
//! This is a pure function of the declarations and of what the compiler has refused so far. It runs
//! again after each check, and takes another way or skips wherever a piece is known to fail.

mod adapters;
mod aliases;
mod builders;
mod calls;
mod classes;
mod constants;
mod docs;
mod enums;
mod fields;
mod functions;
mod generics;
mod helpers;
mod holders;
mod inheritance;
mod layout;
mod lifetimes;
mod loading;
mod operands;
mod operators;
mod overrides;
mod plain;
mod printing;
mod records;
mod results;
mod shape;
mod signature;
mod structs;
mod subclass;
mod tokens;
mod traits;
mod variables;
mod variadics;
mod wrapper;

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use proc_macro2::TokenStream;
use quote::quote;

use crate::Error;
use crate::config::exports::{Exports, shared_key};
use crate::config::preset::Preset;
use crate::config::setup::Setup;
use crate::linkage::Linkage;
use crate::model::class::{Class, Holding};
use crate::model::ir::*;
use crate::model::skip::Skip;
use crate::name::{self, Names};
use crate::report::{Declaration, Kind, Status};
use crate::shim::{Findings, Piece};

const INHERITED: &str = "__inherited";

type Outcome<T> = Result<T, Skip>;

/// The bindings, ready to be written out.
#[derive(Default)]
pub struct Lowered {
    /// The items of each Rust module.
    pub modules: BTreeMap<Vec<String>, Vec<TokenStream>>,
    pub pieces: Vec<Piece>,
    pub declarations: Vec<Declaration>,
    pub exports: Exports,
    /// What has a Rust form, and so has to stay as it is.
    pub bound: HashSet<Id>,
    /// The constants that Rust reads when the crate is built, by the symbols of their facts.
    pub followed: HashSet<String>,
    /// What else has to hold then: a description, and a condition in C.
    pub conditions: Vec<(String, String)>,
    /// The functions of libraries that are loaded at first use, by symbol.
    pub loaded: HashSet<String>,
}

/// A type that has to be written out, because it is selected or something mentions it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    Record(RecordId),
    Enum(EnumId),
    Alias(AliasId),
}

struct Lowering<'a> {
    api: &'a Api,
    setup: &'a Setup<'a>,
    preset: &'a Preset,
    linkage: &'a Linkage,
    findings: &'a Findings,
    pass: Pass,
    names: Names,
    classes: HashMap<RecordId, Class>,
    holdings: Vec<OnceCell<Holding>>,
    /// The functions that each class offers, and under `None` the free ones.
    members: HashMap<Option<RecordId>, Vec<FunctionId>>,
    needed: BTreeSet<Need>,
    unwritten: Vec<Need>,
    /// The items of each class's `impl` block.
    impls: BTreeMap<RecordId, Vec<TokenStream>>,
    /// The Rust name of each bound function, constant and type, by qualified name, for re-exports.
    bound: BTreeMap<String, Vec<aliases::Item>>,
    traits: traits::Implemented,
    /// What a bound type, field or variable lacks, by its qualified name.
    lacks: HashMap<String, Vec<String>>,
    symbols: HashSet<String>,
    /// The function that wrappers call on an exception.
    on_exception: String,
    /// The first rule of the preset that contradicts a declaration.
    misfit: Option<Error>,
    out: Lowered,
}

/// How much of the bindings a pass writes.
#[derive(Clone, Copy, PartialEq)]
pub enum Pass {
    /// Every piece of the shim, but not the Rust side of functions, which takes most of the time.
    Shim,
    Whole,
}

pub fn lower(
    api: &Api,
    names: &Names,
    setup: &Setup,
    linkage: &Linkage,
    findings: &Findings,
    pass: Pass,
) -> crate::Result<Lowered> {
    let mut members: HashMap<_, Vec<_>> = HashMap::new();
    api.functions()
        .for_each(|(id, function)| members.entry(function.head.scope.record).or_default().push(id));
    let mut cx = Lowering {
        api,
        setup,
        preset: setup.preset,
        linkage,
        findings,
        pass,
        names: names.clone(),
        classes: HashMap::new(),
        holdings: vec![OnceCell::new(); api.records.len()],
        members,
        needed: BTreeSet::new(),
        unwritten: Vec::new(),
        impls: BTreeMap::new(),
        bound: BTreeMap::new(),
        traits: traits::Implemented::default(),
        lacks: HashMap::new(),
        symbols: HashSet::new(),
        on_exception: String::new(),
        misfit: None,
        out: Lowered::default(),
    };
    cx.write_exception_handler();
    cx.write_libraries();
    let records = api.records().map(|(id, it)| (Need::Record(id), &it.head));
    let enums = api.enums().map(|(id, it)| (Need::Enum(id), &it.head));
    let aliases = api.aliases().map(|(id, it)| (Need::Alias(id), &it.head));
    records
        .chain(enums)
        .chain(aliases)
        .filter(|it| it.1.selection != Selection::Needed)
        .for_each(|it| cx.need(it.0));
    api.enums().filter(|(_, it)| it.head.name.is_empty()).for_each(|(id, _)| cx.need(Need::Enum(id)));

    cx.write_functions(None);
    api.variables().for_each(|(id, _)| cx.write_variable(id));
    cx.write_needed();
    let omissions = cx.write_late_traits();
    for entry in cx.out.declarations.iter_mut().filter(|entry| entry.is_bound() && entry.note.is_none()) {
        let lacks = cx.lacks.get(&entry.name).map(|all| all.join("; "));
        entry.note = omissions.get(&entry.signature).cloned().or(lacks);
    }
    cx.write_usings();
    for it in &api.unbindable {
        cx.report(&it.head, it.kind, it.signature.clone(), Err(it.reason.clone()));
    }
    cx.misfit.take().map_or_else(|| Ok(cx.finish()), Err)
}

impl<'a> Lowering<'a> {
    fn need(&mut self, need: Need) {
        if self.needed.insert(need) {
            self.unwritten.push(need);
        }
    }

    fn write_needed(&mut self) {
        while !self.unwritten.is_empty() {
            for need in std::mem::take(&mut self.unwritten) {
                match need {
                    Need::Record(id) => {
                        let first = self.out.pieces.len();
                        self.write_record(id);
                        let place = &self.api[id].head.location;
                        self.out.pieces[first..]
                            .iter_mut()
                            .for_each(|piece| piece.class = Some(place.clone()));
                    }
                    Need::Enum(id) => self.write_enum(id),
                    Need::Alias(id) => self.write_alias(id),
                }
            }
        }
    }

    fn members_of(&self, owner: Option<RecordId>) -> Vec<FunctionId> {
        self.members.get(&owner).cloned().unwrap_or_default()
    }

    /// Adds an item to the module of `scope`, even if the scope is a class.
    fn add_item(&mut self, scope: &Scope, item: TokenStream) {
        self.out.modules.entry(name::module(scope)).or_default().push(item);
    }

    /// Adds a function or constant to its class, or else to its module.
    fn add_member(&mut self, scope: &Scope, item: TokenStream) {
        match scope.record {
            Some(record) => self.impls.entry(record).or_default().push(item),
            None => self.add_item(scope, item),
        }
    }

    /// The path of a function or constant of `scope`.
    fn member_path(&self, scope: &Scope, name: &str) -> TokenStream {
        let module = name::module(scope);
        match scope.record {
            Some(record) => {
                let (owner, name) = (
                    tokens::local_path(&module, &self.names.records[record.0]),
                    crate::model::keywords::ident(name),
                );
                quote!(#owner::#name)
            }
            None => tokens::local_path(&module, name),
        }
    }

    fn draft(&self, hint: &str, text: &str) -> Outcome<Piece> {
        let piece = Piece::new(&self.linkage.prefix, hint, text);
        self.findings.failures.get(&piece.symbol).map_or(Ok(piece), |failure| Err(failure.clone()))
    }

    /// Puts a piece into the shim, and returns its symbol.
    fn keep(&mut self, piece: Piece) -> String {
        let symbol = piece.symbol.clone();
        if self.symbols.insert(symbol.clone()) {
            self.out.pieces.push(piece);
        }
        symbol
    }

    /// Puts `text` into the shim unless it is known to fail. `$name` in it stands for its symbol.
    fn piece(&mut self, hint: &str, text: &str) -> Outcome<String> {
        Ok(self.keep(self.draft(hint, text)?))
    }

    /// Notes that the rule at `place` cannot work.
    fn misfit(&mut self, place: &str, problem: impl ToString) {
        self.misfit.get_or_insert_with(|| Error::preset(place, problem));
    }

    /// Puts into the report's entry for `head` why the item `name`, which would come with it, does not.
    fn note_lack<T>(&mut self, head: &Head, name: &str, outcome: Outcome<T>) -> Option<T> {
        let note = |skip: &Skip| format!("it has no `{name}`, because {skip}");
        outcome
            .inspect_err(|skip| self.lacks.entry(head.qualified.clone()).or_default().push(note(skip)))
            .ok()
    }

    fn report(&mut self, head: &Head, kind: Kind, signature: String, outcome: Outcome<String>) {
        if let Err(Skip::RuleAt { place, problem }) = &outcome {
            self.misfit(place, format!("the rule for `{}` does not fit: {problem}", head.qualified));
        }
        let status = match head.selection {
            Selection::Needed => return,
            Selection::Excluded => Status::Excluded,
            Selection::Selected => outcome.into(),
        };
        self.out
            .exports
            .declared
            .entry(head.location.file.clone())
            .or_default()
            .insert(head.qualified.clone());
        self.out.declarations.push(Declaration::new(head, kind, signature, status));
    }

    /// The path by which another crate reaches an item of `scope`.
    fn public_path(&self, scope: &Scope, name: &str) -> Vec<String> {
        let mount = self.preset.module.iter().flat_map(|module| module.split("::")).map(Into::into);
        [self.setup.name.clone()]
            .into_iter()
            .chain(mount)
            .chain(name::module(scope))
            .chain([name.to_owned()])
            .collect()
    }

    fn foreign_record(&self, id: RecordId) -> Option<&'a (Vec<String>, Class)> {
        self.setup.inherited.records.get(shared_key(&self.api[id].key))
    }

    fn finish(mut self) -> Lowered {
        for (id, items) in std::mem::take(&mut self.impls) {
            let scope = &self.api[id].head.scope;
            let name = crate::model::keywords::ident(&self.names.records[id.0]);
            if self.needed.contains(&Need::Record(id)) && self.foreign_record(id).is_none() {
                self.add_item(scope, quote!(impl #name { #(#items)* }));
            }
        }
        let exports = &mut self.out.exports;
        exports.declared.remove(crate::parse::EXTRA);
        exports.kin.extend(self.preset.kin.iter().map(|(pattern, kin)| (pattern.text().to_owned(), *kin)));
        exports.messages.extend(
            self.preset.messages.iter().map(|(class, method)| (class.text().to_owned(), method.clone())),
        );
        exports.native = self.setup.native.clone();
        exports.owners = self.linkage.owners.clone();
        let own = std::mem::take(exports);

        // Through these a crate that inherits this one reaches its parents without depending on them.
        for parent in self.setup.parents.iter().map(|parent| crate::model::keywords::ident(parent)) {
            self.add_item(
                &Scope { namespaces: vec![INHERITED.to_owned()], record: None },
                quote!(pub use ::#parent;),
            );
        }
        let inherited = self.setup.inherited.clone().under(&self.public_path(&Scope::default(), INHERITED));
        self.out.exports = Exports { name: self.setup.name.clone(), ..Exports::union(&[inherited, own]) };
        self.out
    }
}
