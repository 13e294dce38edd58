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
    retain: Option<unsafe extern "C" fn(*const Ops)>,
    release: Option<unsafe extern "C" fn(*const Ops)>,
}

/// A Rust closure that stays on the stack, for C++ to call before it returns.
#[repr(C)]
pub struct Scoped<F> {
    ops: Ops,
    call: F,
}

impl<F: Fn(&mut Reader, Reply)> Scoped<F> {
    const UNCOUNTED: Ops = Ops { invoke: invoke::<F>, retain: None, release: None };
    const COUNTED: Ops =
        Ops { invoke: invoke_counted::<F>, retain: Some(retain::<F>), release: Some(release::<F>) };

    /// # Safety
    /// C++ must call `call` only while this stays where it is, and on threads where its captures allow.
    #[inline]
    pub unsafe fn new(call: F) -> Self {
        Self { ops: Self::UNCOUNTED, call }
    }

    /// The address for C++.
    #[inline]
    pub fn address(&self) -> *mut c_void {
        super::address(self)
    }
}

/// A counted reference to a Rust closure. C++ takes its own for as long as it keeps the closure.
pub struct Closure(NonNull<Ops>);

impl Closure {
    /// # Safety
    /// C++ must call and drop `call` only while, and on threads where, its captures allow.
    #[inline]
    pub unsafe fn new<F: Fn(&mut Reader, Reply)>(call: F) -> Self {
        // A closure that holds nothing needs no memory: the constant is a whole `Scoped<F>`.
        if size_of::<F>() == 0 && align_of::<F>() <= align_of::<Ops>() && !std::mem::needs_drop::<F>() {
            return Self(NonNull::from(const { &Scoped::<F>::UNCOUNTED }));
        }
        let counted = Arc::into_raw(Arc::new(Scoped { ops: Scoped::<F>::COUNTED, call }));
        // SAFETY: `Arc::into_raw` is never null.
        Self(unsafe { NonNull::new_unchecked(counted.cast_mut()) }.cast())
    }

    /// The address for C++.
    #[inline]
    pub fn address(&self) -> *mut c_void {
        self.0.as_ptr().cast()
    }
}

impl Drop for Closure {
    fn drop(&mut self) {
        // SAFETY: `self` holds one count, if there are any.
        unsafe { self.0.as_ref().release.inspect(|release| release(self.0.as_ptr())) };
        dropped(Status::OK);
    }
}

unsafe extern "C" fn invoke<F: Fn(&mut Reader, Reply)>(
    this: *const Ops,
    mut arguments: Reader,
    reply: Reply,
) -> Option<Box<Failure>> {
    // SAFETY: the caller has a `Scoped<F>` that outlives the call.
    let call = || unsafe { ((*this.cast::<Scoped<F>>()).call)(&mut arguments, reply) };
    catch_unwind(AssertUnwindSafe(call)).err().map(Failure::new)
}

/// The closure may make C++ drop it, on this thread or through another, so the call takes a count too.
unsafe extern "C" fn invoke_counted<F: Fn(&mut Reader, Reply)>(
    this: *const Ops,
    arguments: Reader,
    reply: Reply,
) -> Option<Box<Failure>> {
    // SAFETY: the caller holds a count of a `Scoped<F>`, and the one taken here lasts for the call.
    unsafe {
        retain::<F>(this);
        let failure = invoke::<F>(this, arguments, reply);
        release::<F>(this);
        failure
    }
}

unsafe extern "C" fn retain<F>(this: *const Ops) {
    // SAFETY: the caller holds a count of a `Scoped<F>`.
    unsafe { Arc::increment_strong_count(this.cast::<Scoped<F>>()) }
}

unsafe extern "C" fn release<F>(this: *const Ops) {
    // SAFETY: the caller gives up a count of a `Scoped<F>`.
    c_callback(|| unsafe { Arc::decrement_strong_count(this.cast::<Scoped<F>>()) }, ());
}

/// Where a callback's result goes: a `pontoon::Reply` of the shim.
#[repr(transparent)]
pub struct Reply(*mut unsafe extern "C" fn(Reply, *mut c_void));

impl Reply {
    /// Gives a plain value, which needs no tape.
    ///
    /// # Safety
    /// C++ expects this type.
    #[inline]
    pub unsafe fn value<T: Copy>(self, value: T) {
        // SAFETY: the reply for a plain value is room for it.
        unsafe { self.0.cast::<T>().write_unaligned(value) }
    }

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

/// The closure behind a C callback's context, kept alive in case it makes C free that.
///
/// # Safety
/// `context` came from an `Arc<F>`, and C has not freed it yet.
#[inline]
pub unsafe fn running<F>(context: *const F) -> Arc<F> {
    // SAFETY: the caller's promise.
    unsafe {
        Arc::increment_strong_count(context);
        Arc::from_raw(context)
    }
}

/// The function that C calls to free a callback's context.
///
/// # Safety
/// `context` came from an `Arc<F>`, and C does not use it again.
pub unsafe extern "C" fn drop_context<F>(context: *mut c_void) {
    // SAFETY: the caller's promise.
    c_callback(|| unsafe { Arc::decrement_strong_count(context.cast::<F>()) }, ());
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
