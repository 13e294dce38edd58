//! Turns NCCL's statuses into errors.

use std::ffi::CStr;

use crate::cuda::StatusError;

use crate::{Error, ErrorKind, Progress, Result, Status, sys};

impl Status for sys::ncclResult_t {
    fn check(self) -> Result<Progress> {
        match self {
            sys::ncclSuccess => return Ok(Progress::Done),
            sys::ncclInProgress => return Ok(Progress::Pending),
            _ => sys::load()?,
        }
        // SAFETY: the library is loaded, and gives a static string for any status.
        let text = unsafe { CStr::from_ptr(sys::ncclGetErrorString(self)) }.to_string_lossy().into_owned();
        Err(ErrorKind::Status(StatusError::new(self.0.into(), format!("{self:?}"), Some(text))).into())
    }
}

/// Calls a function of `sys`, and checks its status.
macro_rules! call {
    ($function:ident($($argument:expr),* $(,)?)) => {
        $crate::Status::check_call($crate::sys::$function($($argument),*), stringify!($function))
    };
}
pub(crate) use call;

pub(crate) fn invalid(reason: impl Into<String>) -> Error {
    ErrorKind::Invalid(reason.into()).into()
}

/// Fails with a formatted reason unless the condition holds.
macro_rules! require {
    ($condition:expr, $($reason:tt)+) => {
        if !$condition {
            return Err($crate::status::invalid(format!($($reason)+)));
        }
    };
}
pub(crate) use require;
