//! A failure that a library returns, as against one that it throws.

use std::fmt;

use crate::Exception;
use crate::glue::Catch;

/// A status code or status object that is not a success, or the error of a `std::expected`.
pub struct Status {
    pub(crate) type_name: &'static str,
    pub(crate) code: i64,
    pub(crate) message: String,
    pub(crate) object: Option<Exception>,
}

impl Status {
    /// Its type in C or C++, such as `rocksdb::Status`.
    pub fn type_name(&self) -> &str {
        self.type_name
    }

    /// What the preset's `code` gives, or else the number that it is. 0 if it is no number.
    pub fn code(&self) -> i64 {
        self.code
    }

    /// Whether that is this enumerator or constant.
    pub fn is(&self, code: impl Into<i64>) -> bool {
        self.code == code.into()
    }

    /// What the library says about it. It may be empty.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The library's own object, on the thread that got it. `None` also if that could point at the call's arguments.
    pub fn downcast_ref<T: Catch + ?Sized>(&self) -> Option<&T> {
        self.object.as_ref()?.downcast_ref()
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.message.as_str() {
            "" => write!(f, "the call failed with {} {}", self.type_name, self.code),
            message => f.write_str(message),
        }
    }
}

impl fmt::Debug for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { type_name, code, message, .. } = self;
        f.debug_struct("Status")
            .field("type_name", type_name)
            .field("code", code)
            .field("message", message)
            .finish()
    }
}
