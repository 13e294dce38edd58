//! Calls through a pointer: C++ calling a Rust closure, and Rust calling a `std::function`.

use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::NonNull;
use std::sync::Arc;

use super::status::{Failure, defer};
use super::{Reader, Sink, Status, Tape, dropped};

/// The start of every closure: `pontoon::ClosureOps` in the shim.
#[repr(C)]
struct Ops {
    invoke: unsafe extern "C" fn(*const Ops, Reader, Reply) -> Option<Box<Failure>>,
    retain: unsafe extern "C" fn(*const Ops),
    release: unsafe extern "C" fn(*const Ops),
}

#[repr(C)]
struct Boxed<F> {
    ops: Ops,
    call: F,
}

/// A counted reference to a Rust closure. C++ takes its own for as long as it keeps the closure.
pub struct Closure(NonNull<Ops>);

impl Closure {
    /// # Safety
    /// C++ must call and drop `call` only while, and on threads where, its captures allow.
    pub unsafe fn new<F: Fn(&mut Reader, Reply)>(call: F) -> Self {
        let ops = Ops { invoke: invoke::<F>, retain: retain::<F>, release: release::<F> };
        // SAFETY: `Arc::into_raw` is never null.
        Self(
            unsafe { NonNull::new_unchecked(Arc::into_raw(Arc::new(Boxed { ops, call })).cast_mut()) }.cast(),
        )
    }

    /// The address for C++.
    pub fn address(&self) -> *mut c_void {
        self.0.as_ptr().cast()
    }
}

impl Drop for Closure {
    fn drop(&mut self) {
        // SAFETY: `self` holds one count.
        unsafe { (self.0.as_ref().release)(self.0.as_ptr()) };
        dropped(Status::OK);
    }
}

unsafe extern "C" fn invoke<F: Fn(&mut Reader, Reply)>(
    this: *const Ops,
    mut arguments: Reader,
    reply: Reply,
) -> Option<Box<Failure>> {
    // SAFETY: the caller holds a count of a `Boxed<F>`.
    let call = unsafe { &(*this.cast::<Boxed<F>>()).call };
    catch_unwind(AssertUnwindSafe(|| call(&mut arguments, reply))).err().map(Failure::new)
}

unsafe extern "C" fn retain<F>(this: *const Ops) {
    // SAFETY: the caller holds a count of a `Boxed<F>`.
    unsafe { Arc::increment_strong_count(this.cast::<Boxed<F>>()) }
}

unsafe extern "C" fn release<F>(this: *const Ops) {
    // SAFETY: the caller gives up a count of a `Boxed<F>`.
    c_callback(|| unsafe { Arc::decrement_strong_count(this.cast::<Boxed<F>>()) }, ());
}

/// Where a callback's result goes: a `pontoon::Sink` of the shim.
#[repr(transparent)]
pub struct Reply(*mut unsafe extern "C" fn(Reply, *mut c_void));

impl Reply {
    /// # Safety
    /// The tape holds what C++ expects, and what it points at is alive.
    #[inline]
    pub unsafe fn send(self, tape: &Tape) {
        // SAFETY: the sink lives for the whole callback.
        unsafe { (*self.0)(self, tape.as_ptr()) }
    }
}

/// Runs Rust code that C called. A panic waits for C to return, and C gets `fallback`.
#[inline]
pub fn c_callback<T>(call: impl FnOnce() -> T, fallback: T) -> T {
    catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|payload| {
        defer(payload);
        fallback
    })
}

/// The function that C calls to free a callback's context.
///
/// # Safety
/// `context` came from a `Box<F>`, and is not used again.
pub unsafe extern "C" fn drop_box<F>(context: *mut c_void) {
    // SAFETY: the caller's promise.
    c_callback(|| drop(unsafe { Box::from_raw(context.cast::<F>()) }), ());
}

/// A C++ function object on the heap: `pontoon::Callable` in the shim.
#[repr(C)]
pub struct Callable {
    state: *mut c_void,
    invoke: unsafe extern "C" fn(*mut c_void, arguments: *mut c_void, sink: *mut c_void) -> Status,
    destroy: unsafe extern "C" fn(*mut c_void) -> Status,
}

impl Callable {
    /// # Safety
    /// `arguments` and `decode` suit the function's signature.
    #[inline]
    pub unsafe fn call<T>(
        &self,
        arguments: &Tape,
        decode: impl FnOnce(&mut Reader) -> T,
    ) -> crate::Result<T> {
        let mut sink = Sink::new(decode);
        // SAFETY: the caller's promise.
        unsafe {
            let status = (self.invoke)(self.state, arguments.as_ptr(), sink.as_ptr());
            sink.finish(status)
        }
    }
}

impl Drop for Callable {
    fn drop(&mut self) {
        // SAFETY: `self` owns the state.
        dropped(unsafe { (self.destroy)(self.state) });
    }
}
