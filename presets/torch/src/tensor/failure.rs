//! Errors. The layer's own are `c10::Error`s too, so that callers meet one kind.

use crate::{__layer, Error, c10};

#[cold]
pub(crate) fn failure(message: impl AsRef<str>) -> Error {
    __layer::fail(message.as_ref()).expect_err("it always throws")
}

/// libtorch's full text for an error: the message, where it was raised, and the C++ stack.
///
/// `None` if the error is not libtorch's, or was caught on another thread.
pub fn backtrace(error: &Error) -> Option<String> {
    let thrown = error.exception()?.downcast_ref::<c10::Error>()?;
    Some(thrown.what()?.to_string_lossy().into_owned())
}
