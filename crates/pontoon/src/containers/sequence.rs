//! A `vector`, a `deque` or a `list` whose elements Rust cannot see as a slice.

use std::cmp::Ordering;
use std::ffi::c_void;
use std::fmt;
use std::ops::{Index, IndexMut};

use super::Walk;
use super::elements::{Element, ElementMut};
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

/// The methods that change the length, which a `Vector` has too.
macro_rules! growing {
    ($name:ident) => {
        impl<C: Items> $name<C> {
            /// Puts an element before the one at an index, or at the end.
            #[track_caller]
            pub fn insert(&mut self, at: usize, mut item: C::Item) {
                assert!(at <= self.len(), "cannot insert at {at} among {} elements", self.len());
                let tape = tape_of(&mut item, C::put_item);
                // SAFETY: the index is in bounds, and the tape has an element.
                unsafe { self.ask(Op::Insert).number(at).tape(tape.as_ptr()).words() };
            }

            /// Appends an element.
            #[track_caller]
            pub fn push(&mut self, item: C::Item) {
                self.insert(self.len(), item);
            }

            /// Removes the element at an index, and gives it.
            #[track_caller]
            pub fn remove(&mut self, at: usize) -> C::Item {
                assert!(at < self.len(), "cannot remove element {at} of {}", self.len());
                // SAFETY: the index is in bounds, and the answer is an element.
                unsafe { self.ask(Op::Remove).number(at).value(C::get_item) }
            }

            /// Removes the last element, and gives it.
            pub fn pop(&mut self) -> Option<C::Item> {
                Some(self.remove(self.len().checked_sub(1)?))
            }

            /// Keeps at most this many elements.
            pub fn truncate(&mut self, len: usize) {
                // SAFETY: any number will do.
                unsafe { self.ask(Op::Truncate).number(len).words() };
            }

            /// Removes every element.
            pub fn clear(&mut self) {
                self.truncate(0);
            }

            /// Makes room for this many more elements.
            pub fn reserve(&mut self, more: usize) {
                // SAFETY: any number will do.
                unsafe { self.ask(Op::Reserve).number(self.len().saturating_add(more)).words() };
            }

            /// Cuts it to a length, or fills it up with copies of an element.
            pub fn resize(&mut self, len: usize, item: C::Item)
            where
                C::Item: Clone,
            {
                self.truncate(len);
                self.extend(std::iter::repeat_n(item, len - self.len()));
            }

            /// Appends a copy of each element.
            pub fn extend_from_slice(&mut self, items: &[C::Item])
            where
                C::Item: Clone,
            {
                self.extend(items.iter().cloned());
            }

            /// Removes the elements from an index on, and gives them.
            #[track_caller]
            pub fn split_off(&mut self, at: usize) -> Vec<C::Item> {
                assert!(at <= self.len(), "cannot split {} elements at {at}", self.len());
                let mut rest = Vec::from_iter((at..self.len()).rev().map(|at| self.remove(at)));
                rest.reverse();
                rest
            }

            /// Removes a range of elements, and gives them.
            #[track_caller]
            pub fn drain(&mut self, range: impl std::ops::RangeBounds<usize>) -> std::vec::IntoIter<C::Item> {
                let mut order = Vec::from_iter(0..self.len());
                let drained = Vec::from_iter(order.drain(range));
                let kept = order.len();
                order.extend(drained);
                if !order.is_sorted() {
                    self.arrange(&order);
                }
                self.split_off(kept).into_iter()
            }

            /// Keeps only the elements that `keep` wants.
            pub fn retain(&mut self, mut keep: impl FnMut(&Ref<C>) -> bool) {
                let kept =
                    Vec::from_iter(self.walk().enumerate().filter(|(_, it)| keep(it)).map(|(at, _)| at));
                if kept.len() < self.len() {
                    self.arrange(&kept);
                }
            }

            /// Removes each element that equals the one before it.
            pub fn dedup(&mut self)
            where
                Ref<C>: PartialEq,
            {
                let is_new =
                    Vec::from_iter(self.walk().zip(self.walk().skip(1)).map(|(before, it)| before != it));
                let mut is_new = [true].into_iter().chain(is_new);
                self.retain(|_| is_new.next() == Some(true));
            }

            fn walk(&self) -> Walk<'_, C, &Ref<C>> {
                // SAFETY: the walk borrows `self`, whose elements are of this kind.
                unsafe { Walk::new(glue::address(self), |[element, _]| C::Kind::lend(element)) }
            }

            /// `order` has the index of each element that stays, and none twice.
            fn arrange(&mut self, order: &[usize]) {
                // SAFETY: the indexes are in bounds.
                unsafe { self.ask(Op::Permute).number(order.len()).tape(order.as_ptr().cast()).words() };
            }
        }

        impl<C: Items> Extend<C::Item> for $name<C> {
            fn extend<I: IntoIterator<Item = C::Item>>(&mut self, items: I) {
                items.into_iter().for_each(|item| self.push(item));
            }
        }

        impl<C: Items> fmt::Debug for $name<C>
        where
            Ref<C>: fmt::Debug,
        {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_list().entries(self.walk()).finish()
            }
        }

        impl<C: Items> PartialEq for $name<C>
        where
            Ref<C>: PartialEq,
        {
            fn eq(&self, other: &Self) -> bool {
                self.walk().eq(other.walk())
            }
        }

        comparable! {
            $name, [T, const N: usize] [T; N], [T] Vec<T>, where { C: Items, Ref<C>: PartialEq<T> }
            |own, other| own.len() == other.len() && own.walk().zip(other).all(|(own, other)| own == other)
        }

        impl<C: Items<Kind: Element<Ref: PartialEq<T>>>, T> PartialEq<[T]> for $name<C> {
            fn eq(&self, other: &[T]) -> bool {
                self.len() == other.len() && self.walk().zip(other).all(|(own, other)| own == other)
            }
        }
    };
}
pub(super) use growing;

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
