//! `std::set` and its kin.

use std::collections::{BTreeSet, HashSet};
use std::fmt;

use super::cursor::Addresses;
use super::elements::Element;
use super::object::{Ask, comparable, in_place, tape_of};
use super::{Query, Walk};
use crate::glue::{self, Keys, Op, Tape};

pub(super) type KeyRef<C> = <<C as Keys>::KeyKind as Element>::Ref;

in_place! {
    /// A `std::set` or `std::unordered_set` where it lies, or one of their `multi` forms. C++ compares the keys.
    Set
}

/// The methods that need only the keys, which a `Map` has too.
macro_rules! keyed {
    ($name:ident) => {
        impl<C: Keys> $name<C> {
            /// How many keys it has.
            pub fn len(&self) -> usize {
                // SAFETY: `self` is a container.
                unsafe { self.ask(Op::Size).words()[0].addr() }
            }

            /// Whether it has none.
            pub fn is_empty(&self) -> bool {
                self.len() == 0
            }

            /// Removes everything.
            pub fn clear(&mut self) {
                // SAFETY: `self` is a container.
                unsafe { self.ask(Op::Clear).words() };
            }

            /// `key` starts with a key.
            fn find(&self, key: &Tape) -> Option<Addresses> {
                // SAFETY: the tape has a key, which C++ only looks at.
                Some(unsafe { self.ask(Op::Find).tape(key.as_ptr()).words() })
                    .filter(|found| !found[0].is_null())
            }

            /// `is_kept` has a flag for each key, in order.
            fn keep_only(&mut self, is_kept: &[bool]) {
                // SAFETY: the caller has walked the whole container.
                unsafe { self.ask(Op::Retain).tape(is_kept.as_ptr().cast()).words() };
            }
        }
    };
}
pub(super) use keyed;

keyed!(Set);

impl<C: Keys> Set<C> {
    /// Whether it has a key.
    pub fn contains(&self, key: &(impl Query<C> + ?Sized)) -> bool {
        self.get(key).is_some()
    }

    /// Its own key that equals `key`.
    pub fn get(&self, key: &(impl Query<C> + ?Sized)) -> Option<&KeyRef<C>> {
        // SAFETY: the key is borrowed with `self`.
        key.__with(|tape| self.find(tape)).map(|[key, _]| unsafe { C::KeyKind::lend(key) })
    }

    /// Adds a key, and says whether it did. A `multiset` always does.
    pub fn insert(&mut self, mut key: C::Key) -> bool {
        let (tape, before) = (tape_of(&mut key, C::put_key), self.len());
        // SAFETY: the tape has a key.
        unsafe { self.ask(Op::Emplace).tape(tape.as_ptr()).words() };
        self.len() > before
    }

    /// Removes one key that equals `key`, and says whether there was one.
    pub fn remove(&mut self, key: &(impl Query<C> + ?Sized)) -> bool {
        // SAFETY: the tape has a key that is there.
        key.__with(|tape| self.find(tape).map(|_| unsafe { self.ask(Op::Erase).tape(tape.as_ptr()).words() }))
            .is_some()
    }

    /// Its keys, in C++'s order.
    pub fn iter(&self) -> Walk<'_, C, &KeyRef<C>> {
        // SAFETY: the walk borrows `self`, whose keys are of this kind.
        unsafe { Walk::new(glue::address(self), |[key, _]| C::KeyKind::lend(key)) }
    }

    /// The first key.
    pub fn first(&self) -> Option<&KeyRef<C>> {
        self.iter().next()
    }

    /// The last key of an ordered set.
    pub fn last(&self) -> Option<&KeyRef<C>> {
        self.iter().next_back()
    }

    /// Keeps only the keys that `keep` wants.
    pub fn retain(&mut self, keep: impl FnMut(&KeyRef<C>) -> bool) {
        self.keep_only(&Vec::from_iter(self.iter().map(keep)));
    }
}

impl<C: Keys> Extend<C::Key> for Set<C> {
    fn extend<I: IntoIterator<Item = C::Key>>(&mut self, keys: I) {
        keys.into_iter().for_each(|key| _ = self.insert(key));
    }
}

impl<'a, C: Keys> IntoIterator for &'a Set<C> {
    type Item = &'a KeyRef<C>;
    type IntoIter = Walk<'a, C, Self::Item>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<C: Keys<KeyKind: Element<Ref: fmt::Debug>>> fmt::Debug for Set<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self).finish()
    }
}

comparable! {
    Set, [K] BTreeSet<K>, [K, S] HashSet<K, S>, where { C: Keys, K: Query<C> }
    |own, other| own.len() == other.len() && other.iter().all(|key| own.contains(key))
}
