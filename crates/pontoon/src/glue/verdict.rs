//! How a wrapper tells of a failure that is no exception.

use std::ffi::c_int;
use std::mem::MaybeUninit;
use std::ptr::NonNull;

use super::{Status, Thrown, finish};
use crate::{Error, ErrorKind, Exception, Result};

/// `pontoon::Verdict` in the shim.
#[repr(C)]
pub struct Verdict {
    report: unsafe extern "C" fn(&mut Verdict, c_int, i64, *const u8, usize, Option<NonNull<Thrown>>),
    status_type: &'static str,
    error: Option<Error>,
}

impl Verdict {
    /// For a call whose status, if it has one, is of this type.
    #[inline]
    pub fn new(status_type: &'static str) -> Self {
        Self { report: Self::report, status_type, error: None }
    }

    /// # Safety
    /// `text` has `len` bytes, and the caller gives up `object`.
    unsafe extern "C" fn report(
        &mut self,
        is_status: c_int,
        code: i64,
        text: *const u8,
        len: usize,
        object: Option<NonNull<Thrown>>,
    ) {
        // SAFETY: the caller's promise.
        let (text, object) = unsafe {
            (
                if len == 0 { &[] } else { std::slice::from_raw_parts(text, len) },
                object.map(|it| Exception::adopt(it)),
            )
        };
        let message = String::from_utf8_lossy(text).into_owned();
        self.error = Some(Error::new(match is_status {
            0 => ErrorKind::Precondition(message),
            _ => ErrorKind::Status(crate::Status { type_name: self.status_type, code, message, object }),
        }));
    }

    /// What the wrapper returned, unless it has reported a failure. A callback's panic goes before that.
    #[inline]
    #[track_caller]
    pub fn check(self, status: Status) -> Result<Status> {
        let Some(error) = self.error else { return Ok(status) };
        // SAFETY: `()` needs no initialising.
        unsafe { finish(status, MaybeUninit::<()>::uninit()) }.and(Err(error.here()))
    }
}
