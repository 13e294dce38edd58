//! A converted value that is no container.

use std::fmt;

use super::object::{Ask, in_place, tape_of};
use crate::glue::{Copyable, Op, Stored};

in_place! {
    /// A `std::optional`, a tuple, a smart pointer or the like, where it lies. It is read and written as a whole.
    Place
}

impl<C: Stored> Place<C> {
    /// A copy of the value.
    pub fn get(&self) -> C::Value
    where
        C: Copyable,
    {
        self.to_value()
    }

    /// Replaces the value.
    pub fn set(&mut self, value: C::Value) {
        self.assign(value);
    }

    /// Replaces the value, and gives the old one.
    pub fn replace(&mut self, mut value: C::Value) -> C::Value {
        let tape = tape_of(&mut value, C::put);
        // SAFETY: the tape has a whole value, and so has the answer.
        unsafe { self.ask(Op::Replace).tape(tape.as_ptr()).value(C::get) }
    }

    /// Gives the value, and leaves its default.
    pub fn take(&mut self) -> C::Value
    where
        C::Value: Default,
    {
        self.replace(C::Value::default())
    }

    /// Changes a copy of the value, and then stores that.
    pub fn update<R>(&mut self, change: impl FnOnce(&mut C::Value) -> R) -> R
    where
        C: Copyable,
    {
        let mut value = self.get();
        let result = change(&mut value);
        self.set(value);
        result
    }
}

impl<C: Copyable<Value: fmt::Debug>> fmt::Debug for Place<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}
