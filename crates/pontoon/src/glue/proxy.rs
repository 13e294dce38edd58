//! A view that is made for one call, and the temporary that it may point at.

use std::borrow::Borrow;
use std::ffi::c_void;
use std::marker::PhantomData;

use super::{Status, dropped};
use crate::Native;

/// `pontoon::LoanHead` in the shim.
#[repr(C)]
struct Head {
    proxy: *mut c_void,
    destroy: unsafe extern "C" fn(*mut Head) -> Status,
}

/// A `T` that points at a C++ temporary. Both end together.
struct Loan(*mut Head);

impl Drop for Loan {
    fn drop(&mut self) {
        // SAFETY: `self` owns the loan.
        dropped(unsafe { ((*self.0).destroy)(self.0) });
    }
}

enum State<V> {
    Value(V),
    Lent(Loan),
}

/// A `T` whose owner is a `V`, or a loan.
pub struct Proxy<'s, T: ?Sized, V> {
    state: State<V>,
    /// Gives the temporary's value back to what it was made from.
    close: Option<Box<dyn FnOnce(*mut c_void) + 's>>,
    class: PhantomData<T>,
}

impl<'s, T: ?Sized, V> Proxy<'s, T, V> {
    /// One that points at the caller's own values.
    #[inline]
    pub fn of(value: V) -> Self {
        Self { state: State::Value(value), close: None, class: PhantomData }
    }

    /// # Safety
    /// `loan` is a new `pontoon::Loan` of a `T`.
    #[inline]
    pub unsafe fn lent(loan: *mut c_void) -> Self {
        Self { state: State::Lent(Loan(loan.cast())), close: None, class: PhantomData }
    }

    /// The same, and `close` gets the loan before it ends.
    pub fn closed_by(mut self, close: impl FnOnce(*mut c_void) + 's) -> Self {
        self.close = Some(Box::new(close));
        self
    }
}

impl<T: ?Sized, V> Drop for Proxy<'_, T, V> {
    #[inline]
    fn drop(&mut self) {
        if let (State::Lent(loan), Some(close)) = (&self.state, self.close.take()) {
            close(loan.0.cast());
        }
    }
}

impl<T: Native + ?Sized, V: Borrow<T>> Borrow<T> for Proxy<'_, T, V> {
    #[inline]
    fn borrow(&self) -> &T {
        match &self.state {
            State::Value(value) => value.borrow(),
            // SAFETY: the loan holds a `T` until `self` is dropped.
            State::Lent(loan) => unsafe { &*T::from_address((*loan.0).proxy) },
        }
    }
}
