//! The error of the safe layers over CUDA and NCCL.

use std::fmt;

use crate::StatusError;

/// A `Result` whose error is this crate's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure of CUDA or of a library built on it.
pub struct Error(Box<ErrorKind>);

/// The cause of an [`Error`].
#[derive(Debug)]
#[non_exhaustive]
pub enum ErrorKind {
    /// This machine has no NVIDIA driver. The text says where it was looked for.
    NoDriver(String),
    /// A library reported a failure.
    Status(StatusError),
    /// NVRTC refused a program. The text is the compiler's log.
    Compile(String),
    /// A call was refused before it reached the library, for this reason.
    Invalid(String),
    /// The NCCL communicator was aborted.
    Aborted,
    /// A library is missing, or an operation on host memory was refused.
    Pontoon(pontoon::Error),
    /// A temporary file could not be written or read.
    Io(std::io::Error),
}

impl Error {
    /// The cause.
    pub fn kind(&self) -> &ErrorKind {
        &self.0
    }

    /// The library's status, if that is the cause.
    pub fn status(&self) -> Option<&StatusError> {
        if let ErrorKind::Status(status) = self.kind() { Some(status) } else { None }
    }
}

pub(crate) fn invalid(reason: impl Into<String>) -> Error {
    ErrorKind::Invalid(reason.into()).into()
}

/// Fails with a formatted reason unless the condition holds.
macro_rules! require {
    ($condition:expr, $($reason:tt)+) => {
        if !$condition {
            return Err($crate::error::invalid(format!($($reason)+)));
        }
    };
}
pub(crate) use require;

pub(crate) fn c_string(what: &str, text: impl Into<Vec<u8>>) -> Result<std::ffi::CString> {
    std::ffi::CString::new(text)
        .map_err(|error| invalid(format!("{what} has a NUL at byte {}", error.nul_position())))
}

/// Converts a number to the narrower type that C takes.
pub(crate) fn narrow<T: TryFrom<usize>>(what: &str, value: usize) -> Result<T> {
    T::try_from(value).map_err(|_| invalid(format!("{what} is too large: {value}")))
}

impl From<ErrorKind> for Error {
    #[cold]
    fn from(kind: ErrorKind) -> Self {
        Self(Box::new(kind))
    }
}

impl From<pontoon::Error> for Error {
    fn from(error: pontoon::Error) -> Self {
        ErrorKind::Pontoon(error).into()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind() {
            ErrorKind::NoDriver(search) => write!(f, "no NVIDIA driver was found: {search}"),
            ErrorKind::Status(status) => status.fmt(f),
            ErrorKind::Compile(log) => write!(f, "NVRTC could not compile the program:\n{log}"),
            ErrorKind::Invalid(reason) => f.write_str(reason),
            ErrorKind::Aborted => f.write_str("the communicator was aborted"),
            ErrorKind::Pontoon(error) => error.fmt(f),
            ErrorKind::Io(error) => write!(f, "cannot use a temporary file: {error}"),
        }
    }
}

/// The message itself, so that `unwrap` and `?` in `main` print something readable.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
