//! Failures crossing the boundary. Nothing unwinds across it: each side catches, and hands over a value.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::panic::{self, AssertUnwindSafe};
use std::ptr::NonNull;
use std::sync::{Mutex, PoisonError};

use crate::{Error, ErrorKind, Exception, Result};

type Payload = Box<dyn Any + Send>;

#[repr(C)]
struct Text {
    start: *const u8,
    len: usize,
}

/// The start of `pontoon::Thrown` in the shim.
#[repr(C)]
pub(crate) struct Thrown {
    destroy: unsafe extern "C" fn(NonNull<Thrown>),
    type_name: Text,
    message: Text,
    /// Set if what C++ caught was a Rust callback's panic on its way out.
    failure: *const Failure,
}

impl Thrown {
    pub(crate) fn texts(&self) -> (String, String) {
        let text = |&Text { start, len }| {
            // SAFETY: both are `std::string`s inside the `Thrown`.
            String::from_utf8_lossy(unsafe { std::slice::from_raw_parts(start, len) }).into_owned()
        };
        (text(&self.type_name), text(&self.message))
    }

    /// # Safety
    /// The caller owns `this`.
    pub(crate) unsafe fn destroy(this: NonNull<Self>) {
        // SAFETY: the caller's promise.
        unsafe { (this.as_ref().destroy)(this) }
    }
}

/// What a wrapper returns: null, or what C++ threw.
#[repr(transparent)]
#[must_use]
pub struct Status(Option<NonNull<Thrown>>);

impl Status {
    /// Nothing was thrown.
    pub const OK: Self = Self(None);
}

/// The result of a wrapper that writes it to `out`.
///
/// # Safety
/// If `status` is a success, `out` is initialised.
#[inline]
#[track_caller]
pub unsafe fn finish<T>(status: Status, out: MaybeUninit<T>) -> Result<T> {
    if let Some(thrown) = status.0 {
        return Err(caught(thrown));
    }
    // SAFETY: the caller's promise.
    let value = unsafe { out.assume_init() };
    resume_panic();
    Ok(value)
}

#[cold]
#[track_caller]
fn caught(thrown: NonNull<Thrown>) -> Error {
    // SAFETY: a `Status` owns its `Thrown`, which keeps its failure alive.
    let (payload, exception) =
        unsafe { (thrown.as_ref().failure.as_ref().and_then(Failure::take), Exception::adopt(thrown)) };
    let error = match payload.map(|payload| payload.downcast::<Error>()) {
        None => Error::from(exception),
        Some(Ok(error)) => *error,
        Some(Err(panic)) => {
            drop(exception);
            panic::resume_unwind(panic)
        }
    };
    resume_panic();
    error
}

/// The result of a function that has no way to report an exception.
#[inline]
#[track_caller]
pub fn no_fail<T>(result: Result<T>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => failed(error),
    }
}

#[cold]
#[track_caller]
fn failed(error: Error) -> ! {
    panic!("{error}")
}

/// The result of a base class's method, inside an override.
#[inline]
#[track_caller]
pub fn or_throw<T>(result: Result<T>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => crate::throw(error),
    }
}

/// Ends a destructor. A second panic would abort, so while unwinding a failure is discarded.
#[inline]
pub fn dropped(status: Status) {
    if status.0.is_some() || IS_DEFERRED.get() {
        dropped_badly(status);
    }
}

#[cold]
fn dropped_badly(status: Status) {
    // SAFETY: `()` needs no initialising.
    let report = || no_fail(unsafe { finish(status, MaybeUninit::<()>::uninit()) });
    if std::thread::panicking() { drop(panic::catch_unwind(AssertUnwindSafe(report))) } else { report() }
}

/// `pontoon::Failure` in the shim: a callback's panic, or the error that it threw.
#[repr(C)]
pub(super) struct Failure {
    destroy: extern "C" fn(Box<Failure>),
    defer: extern "C" fn(Box<Failure>),
    /// The C++ exception to throw again, if the payload is one.
    thrown: *mut c_void,
    payload: Mutex<Option<Payload>>,
}

impl Failure {
    #[cold]
    pub(super) fn new(payload: Payload) -> Box<Self> {
        extern "C" fn destroy(_: Box<Failure>) {}
        extern "C" fn defer_failure(failure: Box<Failure>) {
            if let Some(payload) = failure.take() {
                defer(payload);
            }
        }
        let thrown = match payload.downcast_ref::<Error>().map(Error::kind) {
            Some(ErrorKind::Exception(exception)) => exception.thrown(),
            _ => std::ptr::null_mut(),
        };
        Box::new(Self { destroy, defer: defer_failure, thrown, payload: Mutex::new(Some(payload)) })
    }

    fn take(&self) -> Option<Payload> {
        self.payload.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}

struct Deferred(Option<Payload>);

impl Drop for Deferred {
    fn drop(&mut self) {
        IS_DEFERRED.set(false);
    }
}

thread_local! {
    static DEFERRED: RefCell<Option<Deferred>> = const { RefCell::new(None) };
    /// Whether `DEFERRED` is filled. With no destructor it is one plain load, which a loop can hoist.
    static IS_DEFERRED: Cell<bool> = const { Cell::new(false) };
}

/// Keeps a panic that cannot pass through C or `noexcept` code, until that code returns to Rust.
pub(super) fn defer(payload: Payload) {
    // While the thread ends there is no caller left to tell.
    let _ = DEFERRED.try_with(|slot| {
        slot.borrow_mut().get_or_insert_with(|| {
            IS_DEFERRED.set(true);
            Deferred(Some(payload))
        });
    });
}

/// Continues a panic that a callback raised during the call that just returned.
#[inline]
pub fn resume_panic() {
    if IS_DEFERRED.get() {
        resume_deferred();
    }
}

#[cold]
fn resume_deferred() -> ! {
    let payload = DEFERRED.take().and_then(|mut held| held.0.take()).expect("the flag is set with the panic");
    match payload.downcast::<Error>() {
        Ok(error) => failed(*error),
        Err(panic) => panic::resume_unwind(panic),
    }
}
