//! What a `Sequence` and a `Vector` share.

/// The methods that change the length, and the comparisons.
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
