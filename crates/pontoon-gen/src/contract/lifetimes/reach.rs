//! What a type holds, and what it only points at, as its members show.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use crate::contract::Source;
use crate::model::ir::*;

pub struct Reach<'a> {
    anatomy: &'a Anatomy,
    /// The classes that a rule says own whatever they point at.
    owners: HashSet<MakeupId>,
    loose: RefCell<HashMap<MakeupId, Rc<[Pointer]>>>,
    held: RefCell<HashMap<MakeupId, Rc<Held>>>,
}

/// Everything that lies in an object, or ends with it.
#[derive(Default)]
pub struct Held {
    pub types: HashSet<MakeupId>,
    /// It may be of a derived class.
    pub is_polymorphic: bool,
    /// It owns something whose members no header shows.
    pub has_hidden: bool,
    /// It owns memory through a raw pointer, whose type may be only that of a header.
    pub has_raw: bool,
}

impl<'a> Reach<'a> {
    pub fn new(anatomy: &'a Anatomy, owners: HashSet<MakeupId>) -> Self {
        Self { anatomy, owners, loose: RefCell::default(), held: RefCell::default() }
    }

    /// The pointers of a type, of its bases and of its parts that it does not own.
    ///
    /// ```cpp
    /// class Node { Cell *cell; };                                   // points at a cell
    /// class Status { char *text; public: ~Status(); };              // owns its text
    /// class Term { Context *context; Ast *ast; public: Term(Context &); ~Term(); };   // owns only `ast`
    /// ```
    pub fn loose(&self, id: MakeupId) -> Rc<[Pointer]> {
        if let Some(known) = self.loose.borrow().get(&id) {
            return known.clone();
        }
        // A class can hold a container of itself.
        self.loose.borrow_mut().insert(id, Rc::default());
        let makeup = &self.anatomy[id];
        let is_taken = |class, may_be_const: bool| {
            // What a constructor only reads, it copies if there is a member for that.
            let is_copied = |read: &MakeupId| makeup.frees && makeup.parts.contains(read);
            let reads = makeup.reads.iter().filter(|read| may_be_const && !is_copied(read));
            let mut taken = makeup.takes.iter().chain(reads);
            taken.any(|&taken| self.is_or_derives(taken, class))
        };
        let mut pointers = makeup.pointers.clone();
        pointers.extend(makeup.bases.iter().flat_map(|&base| self.loose(base).to_vec()));
        for &part in &makeup.parts {
            let is_given = is_taken(part, true) || makeup.copies.contains(&part);
            let is_standard = self.anatomy[part].name.starts_with("std::");
            let adopt = |it: &Pointer| Pointer {
                holder: if is_standard && it.holder == part { id } else { it.holder },
                is_lent: it.is_lent || is_given,
                ..*it
            };
            pointers.extend(self.loose(part).iter().map(adopt));
        }
        pointers.iter_mut().for_each(|pointer| pointer.is_lent |= is_taken(pointer.target, pointer.is_const));
        match makeup.attribute {
            _ if self.owners.contains(&id) => pointers.clear(),
            Some(Ownership::Owner) => pointers.clear(),
            // It is thrown past the end of all that it was made from.
            None if self.is_exception(id) => pointers.retain(|pointer| pointer.is_lent),
            None if makeup.frees => pointers.retain(|pointer| pointer.is_lent),
            Some(Ownership::View) | None => {}
        }
        pointers.sort();
        pointers.dedup();
        let pointers = Rc::<[Pointer]>::from(pointers);
        self.loose.borrow_mut().insert(id, pointers.clone());
        pointers
    }

    pub fn held(&self, id: MakeupId) -> Rc<Held> {
        if let Some(known) = self.held.borrow().get(&id) {
            return known.clone();
        }
        let loose = self.loose(id);
        // `char *buffer` beside a `string_view` is another pointer than the view's.
        let is_loose = |pointer: &Pointer| {
            let is_number = self.anatomy[pointer.target].substance == Substance::Scalar;
            pointer.is_lent
                || loose.iter().any(|it| it.target == pointer.target && !(it.is_lent && is_number))
        };
        let mut held = Held { is_polymorphic: self.is_polymorphic(id), ..Held::default() };
        let mut unseen = vec![id];
        while let Some(next) = unseen.pop() {
            if !held.types.insert(next) {
                continue;
            }
            let makeup = &self.anatomy[next];
            held.has_hidden |=
                makeup.has_virtuals || ![Substance::Scalar, Substance::Class].contains(&makeup.substance);
            for pointer in makeup.pointers.iter().filter(|pointer| !is_loose(pointer)) {
                held.has_raw = true;
                unseen.push(pointer.target);
            }
            unseen.extend(makeup.inside().chain(makeup.shares.iter().copied()));
        }
        let held = Rc::new(held);
        self.held.borrow_mut().insert(id, held.clone());
        held
    }

    /// Whether a `target` can lie in a `whole`, counting what the headers hide.
    pub fn may_hold(&self, whole: MakeupId, target: MakeupId) -> bool {
        let (held, is_number) = (self.held(whole), self.anatomy[target].substance == Substance::Scalar);
        // A term does not hide its own context.
        let is_its_source = || !is_number && self.loose(whole).iter().any(|it| it.target == target);
        held.types.contains(&target)
            || held.is_polymorphic
            || held.has_hidden && !is_its_source()
            || held.has_raw && is_number
    }

    /// Whether a pointer to the type can point at anything.
    pub fn is_untyped(&self, target: MakeupId) -> bool {
        [Substance::Void, Substance::Incomplete].contains(&self.anatomy[target].substance)
    }

    pub fn is_void(&self, target: MakeupId) -> bool {
        self.anatomy[target].substance == Substance::Void
    }

    /// Whether one of `pointers` could be made from one of `sources`.
    pub fn leads_from(&self, pointers: &[Pointer], sources: &[Pointer]) -> bool {
        pointers.iter().any(|Pointer { target, .. }| {
            let leads = |source: &Pointer| {
                source.target == *target
                    || self.is_untyped(*target)
                    || !self.is_void(source.target) && self.may_hold(source.target, *target)
            };
            sources.iter().any(leads)
        })
    }

    fn is_exception(&self, id: MakeupId) -> bool {
        let name = &self.anatomy[id].name;
        name.starts_with("std::") && (name.ends_with("exception") || name.ends_with("_error"))
            || self.anatomy[id].bases.iter().any(|&base| self.is_exception(base))
    }

    /// The member that a pointer is, as the source of a fact.
    pub fn member(&self, pointer: &Pointer) -> Source {
        let [holder, target] = [pointer.holder, pointer.target].map(|id| self.anatomy[id].name.clone());
        Source::Member { holder, target }
    }

    fn is_polymorphic(&self, id: MakeupId) -> bool {
        self.anatomy[id].has_virtuals || self.anatomy[id].bases.iter().any(|&base| self.is_polymorphic(base))
    }

    fn is_or_derives(&self, class: MakeupId, base: MakeupId) -> bool {
        class == base || self.anatomy[class].bases.iter().any(|&direct| self.is_or_derives(direct, base))
    }
}
