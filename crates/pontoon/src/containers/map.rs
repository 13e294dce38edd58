//! `std::map` and its kin.

use std::collections::{BTreeMap, HashMap};
use std::ffi::c_void;
use std::fmt;
use std::ops::Index;

use super::cursor::Addresses;
use super::elements::{Element, ElementMut};
use super::object::{Ask, comparable, in_place, tape_of};
use super::sequence::{Indexed, Mut, Ref};
use super::set::{KeyRef, keyed};
use super::{Query, Walk};
use crate::Native;
use crate::glue::{self, Items, Keys, Op, Tape};

in_place! {
    /// A `std::map` or `std::unordered_map` where it lies, or one of their `multi` forms. C++ compares the keys.
    /// A string in it is a `&BStr`, or to change a `&mut Text`.
    Map
}

keyed!(Map);

impl<C: Keys + Items> Map<C> {
    /// Whether it has a key.
    pub fn contains_key(&self, key: &(impl Query<C> + ?Sized)) -> bool {
        self.address_of(key).is_some()
    }

    /// The value of a key.
    pub fn get(&self, key: &(impl Query<C> + ?Sized)) -> Option<&Ref<C>> {
        // SAFETY: the value is borrowed with `self`.
        self.address_of(key).map(|value| unsafe { C::Kind::lend(value) })
    }

    /// Gives a key a value, and returns its old one. A `multimap` keeps that, and returns `None`.
    pub fn insert(&mut self, mut key: C::Key, mut value: C::Item) -> Option<C::Item> {
        let found = if C::REPEAT { None } else { self.entry_of(&mut key) };
        let Some(old) = found else {
            self.add(key, value);
            return None;
        };
        let tape = tape_of(&mut value, C::put_item);
        // SAFETY: `old` is one of its values, and both the tape and the answer have one.
        Some(unsafe { Ask::<C>::new(Op::Exchange, old).tape(tape.as_ptr()).value(C::get_item) })
    }

    /// Removes a key, and gives its value.
    pub fn remove(&mut self, key: &(impl Query<C> + ?Sized)) -> Option<C::Item> {
        key.__with(|tape| {
            // SAFETY: the tape has a key that is there, and the answer is a value.
            self.find(tape).map(|_| unsafe { self.ask(Op::Erase).tape(tape.as_ptr()).value(C::get_item) })
        })
    }

    /// Its keys and values, in C++'s order.
    pub fn iter(&self) -> Walk<'_, C, (&KeyRef<C>, &Ref<C>)> {
        // SAFETY: the walk borrows `self`, whose keys and values are of these kinds.
        unsafe {
            Walk::new(glue::address(self), |[key, value]| (C::KeyKind::lend(key), C::Kind::lend(value)))
        }
    }

    /// Its keys.
    pub fn keys(&self) -> Walk<'_, C, &KeyRef<C>> {
        // SAFETY: as for `iter`.
        unsafe { Walk::new(glue::address(self), |[key, _]| C::KeyKind::lend(key)) }
    }

    /// Its values.
    pub fn values(&self) -> Walk<'_, C, &Ref<C>> {
        // SAFETY: as for `iter`.
        unsafe { Walk::new(glue::address(self), |[_, value]| C::Kind::lend(value)) }
    }

    /// The first key and its value.
    pub fn first_key_value(&self) -> Option<(&KeyRef<C>, &Ref<C>)> {
        self.iter().next()
    }

    /// The last key of an ordered map, and its value.
    pub fn last_key_value(&self) -> Option<(&KeyRef<C>, &Ref<C>)> {
        self.iter().next_back()
    }

    fn address_of(&self, key: &(impl Query<C> + ?Sized)) -> Option<*mut c_void> {
        key.__with(|tape| self.find(tape)).map(|[_, value]| value)
    }

    fn entry_of(&self, key: &mut C::Key) -> Option<*mut c_void> {
        self.find(&tape_of(key, C::put_key)).map(|[_, value]| value)
    }

    /// Returns the address of the value.
    fn add(&mut self, mut key: C::Key, mut value: C::Item) -> *mut c_void {
        let mut tape = tape_of(&mut key, C::put_key);
        // SAFETY: the tape has a key and a value, which stay where they are.
        unsafe {
            C::put_item(&mut tape, &mut value);
            self.ask(Op::Emplace).tape(tape.as_ptr()).words()[1]
        }
    }
}

impl<C: Keys + Items<Kind: ElementMut>> Map<C> {
    /// The value of a key, to change.
    pub fn get_mut(&mut self, key: &(impl Query<C> + ?Sized)) -> Option<&mut Mut<C>> {
        // SAFETY: the value is borrowed with `self`.
        self.address_of(key).map(|value| unsafe { &mut *Mut::<C>::from_address(value) })
    }

    /// The place of a key, whether or not it is there.
    pub fn entry(&mut self, mut key: C::Key) -> Entry<'_, C> {
        Entry { found: self.entry_of(&mut key), map: self, key }
    }

    /// Its keys, and its values to change.
    pub fn iter_mut(&mut self) -> Walk<'_, C, (&KeyRef<C>, &mut Mut<C>)> {
        // SAFETY: the walk borrows `self` alone, and gives each value once.
        unsafe {
            Walk::new(glue::address_mut(self), |[key, value]| {
                (C::KeyKind::lend(key), &mut *Mut::<C>::from_address(value))
            })
        }
    }

    /// Its values, to change.
    pub fn values_mut(&mut self) -> Walk<'_, C, &mut Mut<C>> {
        // SAFETY: as for `iter_mut`.
        unsafe { Walk::new(glue::address_mut(self), |[_, value]| &mut *Mut::<C>::from_address(value)) }
    }

    /// Keeps only the keys that `keep` wants.
    pub fn retain(&mut self, mut keep: impl FnMut(&KeyRef<C>, &mut Mut<C>) -> bool) {
        let is_kept = Vec::from_iter(self.iter_mut().map(|(key, value)| keep(key, value)));
        self.keep_only(&is_kept);
    }
}

/// The place of a key in a [`Map`].
pub struct Entry<'a, C: Keys> {
    map: &'a mut Map<C>,
    key: C::Key,
    /// The address of its value, if it has one.
    found: Option<*mut c_void>,
}

impl<'a, C: Keys + Items<Kind: ElementMut>> Entry<'a, C> {
    /// Its value, which `make` gives if it has none.
    pub fn or_insert_with(self, make: impl FnOnce() -> C::Item) -> &'a mut Mut<C> {
        let value = self.found.unwrap_or_else(|| self.map.add(self.key, make()));
        // SAFETY: the value is borrowed with the map.
        unsafe { &mut *Mut::<C>::from_address(value) }
    }

    /// Its value, which is `value` if it has none.
    pub fn or_insert(self, value: C::Item) -> &'a mut Mut<C> {
        self.or_insert_with(|| value)
    }

    /// Its value, which is the default if it has none.
    pub fn or_default(self) -> &'a mut Mut<C>
    where
        C::Item: Default,
    {
        self.or_insert_with(C::Item::default)
    }

    /// Changes its value, if it has one.
    pub fn and_modify(self, change: impl FnOnce(&mut Mut<C>)) -> Self {
        if let Some(value) = self.found {
            // SAFETY: `self` has the map alone.
            change(unsafe { &mut *Mut::<C>::from_address(value) });
        }
        self
    }
}

impl<C: Keys + Items, Q: Query<C> + ?Sized> Index<&Q> for Map<C> {
    type Output = Indexed<C>;

    #[track_caller]
    fn index(&self, key: &Q) -> &Indexed<C> {
        // SAFETY: the value is borrowed with `self`.
        unsafe { &*Indexed::<C>::from_address(self.address_of(key).expect("no entry found for key")) }
    }
}

impl<C: Keys + Items> Extend<(C::Key, C::Item)> for Map<C> {
    fn extend<I: IntoIterator<Item = (C::Key, C::Item)>>(&mut self, entries: I) {
        entries.into_iter().for_each(|(key, value)| _ = self.insert(key, value));
    }
}

impl<'a, C: Keys + Items> IntoIterator for &'a Map<C> {
    type Item = (&'a KeyRef<C>, &'a Ref<C>);
    type IntoIter = Walk<'a, C, Self::Item>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, C: Keys + Items<Kind: ElementMut>> IntoIterator for &'a mut Map<C> {
    type Item = (&'a KeyRef<C>, &'a mut Mut<C>);
    type IntoIter = Walk<'a, C, Self::Item>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

impl<C: Keys<KeyKind: Element<Ref: fmt::Debug>> + Items<Kind: Element<Ref: fmt::Debug>>> fmt::Debug
    for Map<C>
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self).finish()
    }
}

comparable! {
    Map, [K, V] BTreeMap<K, V>, [K, V, S] HashMap<K, V, S>, where { C: Keys + Items, K: Query<C>, Ref<C>: PartialEq<V> }
    |own, other| own.len() == other.len() && other.iter().all(|(key, value)| own.get(key).is_some_and(|own| own == value))
}
