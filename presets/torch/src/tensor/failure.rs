//! Errors. The layer's own are `c10::Error`s too, so that callers meet one kind.

use crate::{__layer, Error, Result, c10};

/// An error with this message, of the kind that libtorch gives.
#[cold]
#[track_caller]
pub fn failure(message: impl AsRef<str>) -> Error {
    __layer::fail(message.as_ref()).expect_err("it always throws")
}

/// Gives an error that has come out of a closure the place of the layer's caller.
#[track_caller]
pub(crate) fn placed<T>(result: Result<T>) -> Result<T> {
    match result {
        Ok(value) => Ok(value),
        Err(error) => Err(error.here()),
    }
}

/// libtorch's full text for an error: the message, where it was raised, and the C++ stack.
///
/// `None` if the error is not libtorch's, or was caught on another thread.
pub fn backtrace(error: &Error) -> Option<String> {
    let thrown = error.exception()?.downcast_ref::<c10::Error>()?;
    Some(thrown.what()?.to_string_lossy().into_owned())
}
