//! A `vector`, a `deque` or a `list` whose elements Rust cannot see as a slice.

use std::cmp::Ordering;
use std::ffi::c_void;
use std::fmt;
use std::ops::{Index, IndexMut};

use super::Walk;
use super::elements::{Element, ElementMut};
use super::growing::growing;
use super::object::{Ask, comparable, in_place, tape_of};
use crate::Native;
use crate::glue::{self, Copyable, Items, Op};

pub(super) type Ref<C> = <<C as Items>::Kind as Element>::Ref;
pub(super) type Mut<C> = <<C as Items>::Kind as ElementMut>::Mut;
pub(super) type Indexed<C> = <<C as Items>::Kind as Element>::Indexed;

in_place! {
    /// A `std::vector`, `std::deque` or `std::list` where it lies. A string in it is a `&BStr`, or to change a
    /// `&mut Text`. In a list, an index costs a walk from the nearer end.
    Sequence
}

growing!(Sequence);

impl<C: Items> Sequence<C> {
    /// How many elements it has.
    pub fn len(&self) -> usize {
        // SAFETY: `self` is a container.
        unsafe { self.ask(Op::Size).words()[0].addr() }
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The element at an index.
    pub fn get(&self, at: usize) -> Option<&Ref<C>> {
        // SAFETY: the element is borrowed with `self`.
        self.address_of(at).map(|element| unsafe { C::Kind::lend(element) })
    }

    /// The first element.
    pub fn first(&self) -> Option<&Ref<C>> {
        self.get(0)
    }

    /// The last element.
    pub fn last(&self) -> Option<&Ref<C>> {
        self.get(self.len().checked_sub(1)?)
    }

    /// Its elements, in order.
    pub fn iter(&self) -> Walk<'_, C, &Ref<C>> {
        self.walk()
    }

    /// Whether an element equals `wanted`.
    pub fn contains<T: ?Sized>(&self, wanted: &T) -> bool
    where
        Ref<C>: PartialEq<T>,
    {
        self.iter().any(|element| element == wanted)
    }

    /// A copy of each element.
    pub fn to_vec(&self) -> C::Value
    where
        C: Copyable,
    {
        self.to_value()
    }

    /// Replaces the element at an index.
    #[track_caller]
    pub fn set(&mut self, at: usize, mut item: C::Item) {
        self.expect(at);
        let tape = tape_of(&mut item, C::put_item);
        // SAFETY: the index is in bounds, and the tape has an element.
        unsafe { self.ask(Op::Set).number(at).tape(tape.as_ptr()).words() };
    }

    /// Puts an element first.
    pub fn push_front(&mut self, item: C::Item) {
        self.insert(0, item);
    }

    /// Removes the first element, and gives it.
    pub fn pop_front(&mut self) -> Option<C::Item> {
        (!self.is_empty()).then(|| self.remove(0))
    }

    /// Sorts it, and keeps equal elements in their order.
    pub fn sort_by(&mut self, mut compare: impl FnMut(&Ref<C>, &Ref<C>) -> Ordering) {
        let mut elements = Vec::from_iter(self.iter().enumerate());
        elements.sort_by(|left, right| compare(left.1, right.1));
        let order = Vec::from_iter(elements.into_iter().map(|(at, _)| at));
        self.arrange(&order);
    }

    /// The same by a key.
    pub fn sort_by_key<K: Ord>(&mut self, mut key: impl FnMut(&Ref<C>) -> K) {
        self.sort_by(|left, right| key(left).cmp(&key(right)));
    }

    /// The same by Rust's order.
    pub fn sort(&mut self)
    where
        Ref<C>: Ord,
    {
        self.sort_by(Ord::cmp);
    }

    /// Reverses the order.
    pub fn reverse(&mut self) {
        self.arrange(&Vec::from_iter((0..self.len()).rev()));
    }

    fn address_of(&self, at: usize) -> Option<*mut c_void> {
        // SAFETY: the index is in bounds.
        (at < self.len()).then(|| unsafe { self.ask(Op::At).number(at).words()[0] })
    }

    #[track_caller]
    fn expect(&self, at: usize) -> *mut c_void {
        let Some(address) = self.address_of(at) else {
            panic!("index out of bounds: the len is {} but the index is {at}", self.len())
        };
        address
    }
}

impl<C: Items<Kind: ElementMut>> Sequence<C> {
    /// The element at an index, to change.
    pub fn get_mut(&mut self, at: usize) -> Option<&mut Mut<C>> {
        // SAFETY: the element is borrowed with `self`.
        self.address_of(at).map(|element| unsafe { &mut *Mut::<C>::from_address(element) })
    }

    /// The first element, to change.
    pub fn first_mut(&mut self) -> Option<&mut Mut<C>> {
        self.get_mut(0)
    }

    /// The last element, to change.
    pub fn last_mut(&mut self) -> Option<&mut Mut<C>> {
        self.get_mut(self.len().checked_sub(1)?)
    }

    /// Its elements, to change.
    pub fn iter_mut(&mut self) -> Walk<'_, C, &mut Mut<C>> {
        // SAFETY: the walk borrows `self` alone, and gives each element once.
        unsafe { Walk::new(glue::address_mut(self), |[element, _]| &mut *Mut::<C>::from_address(element)) }
    }
}

impl<C: Items> Index<usize> for Sequence<C> {
    type Output = Indexed<C>;

    #[track_caller]
    fn index(&self, at: usize) -> &Indexed<C> {
        // SAFETY: the element is borrowed with `self`.
        unsafe { &*Indexed::<C>::from_address(self.expect(at)) }
    }
}

impl<C: Items<Kind: ElementMut<Mut = Indexed<C>>>> IndexMut<usize> for Sequence<C> {
    #[track_caller]
    fn index_mut(&mut self, at: usize) -> &mut Indexed<C> {
        // SAFETY: the element is borrowed with `self`, and may be changed as this type.
        unsafe { &mut *Indexed::<C>::from_address(self.expect(at)) }
    }
}

impl<'a, C: Items> IntoIterator for &'a Sequence<C> {
    type Item = &'a Ref<C>;
    type IntoIter = Walk<'a, C, Self::Item>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, C: Items<Kind: ElementMut>> IntoIterator for &'a mut Sequence<C> {
    type Item = &'a mut Mut<C>;
    type IntoIter = Walk<'a, C, Self::Item>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}
