//! The plan while it grows. Nothing else in this stage changes.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use super::overloads::Bound;
use super::traits::{Implemented, Omission};
use super::{Context, Outcome};
use crate::Error;
use crate::model::ir::*;
use crate::model::rust_type::{RustType, TypeDeclaration};
use crate::model::skip::Skip;
use crate::name::module;
use crate::plan::{CONTAINERS, Callable, Container, Declaration, Doc, Entry, Form, Item, Plan, TypeAlias};
use crate::shim::Piece;

pub struct Output<'a> {
    api: &'a Api,
    pub plan: Plan,
    pub traits: Implemented,
    /// The functions that are bound, and that no header declares.
    pub implicit: Vec<FunctionId>,
    /// The functions whose parameters may take more than their own types.
    pub bound: Vec<Bound>,
    /// The types that are selected, or that a planned item names.
    needed: BTreeSet<TypeDeclaration>,
    unplanned: Vec<TypeDeclaration>,
    /// The items of each class's `impl` block.
    members: BTreeMap<RecordId, Vec<Item>>,
    /// The module and the name of each item that stands for a declaration, for re-exports.
    declared: HashSet<(Vec<String>, String)>,
    /// What a bound type, field or variable lacks, by its qualified name.
    lacks: HashMap<String, Vec<String>>,
    symbols: HashSet<String>,
    containers: BTreeSet<TypeDeclaration>,
    /// The first rule of the preset that contradicts a declaration.
    wrong_rule: Option<Error>,
}

impl<'a> Output<'a> {
    /// It needs each selected type that `is_kept`.
    pub fn new(api: &'a Api, is_kept: impl Fn(TypeDeclaration) -> bool) -> Self {
        let is_wanted = |head: &Head| head.selection != Selection::Needed;
        let records =
            api.records().filter(|it| is_wanted(&it.1.head)).map(|it| TypeDeclaration::Record(it.0));
        let enums = api.enums().filter(|it| is_wanted(&it.1.head)).map(|it| TypeDeclaration::Enum(it.0));
        let aliases = api.aliases().filter(|it| is_wanted(&it.1.head)).map(|it| TypeDeclaration::Alias(it.0));
        // Its enumerators can be selected, though it cannot.
        let is_unnamed = |head: &Head| head.name.is_empty() && !is_wanted(head);
        let unnamed = api.enums().filter(|it| is_unnamed(&it.1.head)).map(|it| TypeDeclaration::Enum(it.0));
        let unplanned =
            Vec::from_iter(records.chain(enums).chain(aliases).chain(unnamed).filter(|it| is_kept(*it)));
        Self {
            api,
            plan: Plan::default(),
            traits: Implemented::default(),
            implicit: Vec::new(),
            bound: Vec::new(),
            needed: unplanned.iter().copied().collect(),
            unplanned,
            members: BTreeMap::new(),
            declared: HashSet::new(),
            lacks: HashMap::new(),
            symbols: HashSet::new(),
            containers: BTreeSet::new(),
            wrong_rule: None,
        }
    }

    /// Asks for each type of this crate that `ty` names.
    pub fn need(&mut self, ty: &RustType) {
        ty.each_declared(&mut |declared| {
            if declared.is_local && self.needed.insert(declared.declaration) {
                self.unplanned.push(declared.declaration);
            }
        });
    }

    pub fn take_unplanned(&mut self) -> Vec<TypeDeclaration> {
        std::mem::take(&mut self.unplanned)
    }

    /// Adds an item to the module of `scope`, even if the scope is a class.
    pub fn add_item(&mut self, scope: &Scope, item: Item) {
        item.each_type(&mut |ty| self.need(ty));
        self.plan.modules.entry(module(scope)).or_default().push(item);
    }

    /// Adds a function or constant to its class, or else to its module.
    pub fn add_member(&mut self, scope: &Scope, item: Item) {
        let Some(owner) = scope.record else { return self.add_item(scope, item) };
        item.each_type(&mut |ty| self.need(ty));
        self.members.entry(owner).or_default().push(item);
    }

    /// Puts a piece into the shim, and returns its symbol.
    pub fn keep(&mut self, piece: Piece) -> String {
        let symbol = piece.symbol.clone();
        if self.symbols.insert(symbol.clone()) {
            self.plan.shim.pieces.push(piece);
        }
        symbol
    }

    /// The plan of a function, with the pieces that its results need.
    pub fn callable(&mut self, callable: Callable) -> Rc<Callable> {
        let call = &callable.call;
        call.freeing_pieces().for_each(|piece| _ = self.keep(piece.clone()));
        call.containers().for_each(|container| self.add_container(container));
        Rc::new(callable)
    }

    /// Lets `change` replace each item that is planned so far.
    pub fn revise(&mut self, change: impl FnMut(&mut Item)) {
        self.plan.modules.values_mut().chain(self.members.values_mut()).flatten().for_each(change);
    }

    fn add_container(&mut self, container: &Rc<Container>) {
        let RustType::Alias(alias, target) = &container.ty else { return };
        if !self.containers.insert(alias.declaration) {
            return;
        }
        container.inner.iter().for_each(|inner| self.add_container(inner));
        self.keep(container.wrapper.clone());
        let scope = |depth: usize| Scope {
            namespaces: CONTAINERS[..depth].iter().map(|&it| it.into()).collect(),
            record: None,
        };
        let doc = Doc::default().about(container.qualified.clone());
        let alias =
            TypeAlias { name: container.name.clone(), doc, target: (**target).clone(), is_reexport: false };
        self.add_item(&scope(1), Item::Alias(Box::new(alias)));
        self.add_item(&scope(2), Item::Stored(container.clone()));
    }

    /// Notes that the crate depends on a declaration staying as it is.
    pub fn assume(&mut self, id: Id) {
        self.plan.assumptions.bound.insert(id);
    }

    /// Lets a using-declaration re-export the item `name`, which stands for `head`.
    pub fn declare(&mut self, head: &Head, name: &str) {
        if head.scope.record.is_none() {
            self.declared.insert((module(&head.scope), name.to_owned()));
        }
    }

    pub fn is_declared(&self, module: &[String], name: &str) -> bool {
        self.declared.contains(&(module.to_vec(), name.to_owned()))
    }

    /// Notes that the rule at `place` cannot work.
    pub fn refuse_rule(&mut self, place: &str, problem: impl ToString) {
        self.wrong_rule.get_or_insert_with(|| Error::preset(place, problem));
    }

    /// Puts into the report's entry for `head` why the item `name`, which would come with it, does not.
    pub fn note_lack<T>(&mut self, head: &Head, name: &str, outcome: Outcome<T>) -> Option<T> {
        if let Err(skip) = &outcome {
            let lacks = self.lacks.entry(head.qualified.clone()).or_default();
            lacks.push(format!("it has no `{name}`, because {skip}"));
        }
        outcome.ok()
    }

    /// Gives a declaration its entry, unless it is only there because another needs it.
    pub fn report(&mut self, declaration: Declaration, outcome: Outcome<Form>) {
        let head = declaration.head(self.api);
        if let Err(Skip::RuleAt { place, problem }) = &outcome {
            self.refuse_rule(place, format!("the rule for `{}` does not fit: {problem}", head.qualified));
        }
        if head.selection != Selection::Needed {
            self.plan.entries.push(Entry {
                declaration,
                outcome,
                note: None,
                why_lifetime: None,
                why_unusable: None,
            });
        }
    }

    /// Says in each entry what its declaration lacks.
    pub fn add_notes(&mut self, omissions: &HashMap<FunctionId, Omission>) {
        for entry in self.plan.entries.iter_mut().filter(|entry| entry.outcome.is_ok()) {
            let omission =
                if let Declaration::Function(id) = entry.declaration { omissions.get(&id) } else { None };
            let lacks = || Some(self.lacks.get(&entry.declaration.head(self.api).qualified)?.join("; "));
            entry.note = omission.map(Omission::to_string).or_else(lacks);
        }
    }

    pub fn finish(mut self, cx: &Context) -> crate::Result<Plan> {
        for entry in &mut self.plan.entries {
            entry.why_lifetime = match (entry.declaration, &entry.outcome) {
                (Declaration::Record(id), Ok(_)) => cx.contracts.class(id).explain_lifetime(),
                (_, Ok(Form::Function(callable))) => callable.call.explain_lifetimes(),
                _ => None,
            };
        }
        for (id, items) in self.members {
            if self.needed.contains(&TypeDeclaration::Record(id)) && cx.types.inherited_record(id).is_none() {
                let module = self.plan.modules.entry(module(&self.api[id].head.scope)).or_default();
                module.push(Item::Members(cx.types.class_name(id), items));
            }
        }
        self.wrong_rule.map_or(Ok(self.plan), Err)
    }
}
