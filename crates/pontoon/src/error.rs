//! The one error type of the runtime and of generated code.

use std::panic::{Location, RefUnwindSafe, UnwindSafe};
use std::{fmt, io};

use crate::library::LoadError;
use crate::memory::MemoryError;
use crate::{Exception, Status};

/// A `Result` whose error is Pontoon's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure. It is one word wide, so a `Result` costs the successful call nothing.
///
/// `Display` gives its message, and `Debug` also the line of Rust that made the call.
pub struct Error(Box<Placed>);

struct Placed {
    kind: ErrorKind,
    location: &'static Location<'static>,
}

/// The cause of an [`Error`].
#[derive(Debug)]
#[non_exhaustive]
pub enum ErrorKind {
    /// C++ threw.
    Exception(Exception),
    /// An operation on native memory was refused.
    Memory(MemoryError),
    /// A library that is loaded at first use, or a symbol in it, is missing.
    Load(LoadError),
    /// The reader or the writer that stood for a C++ stream has failed.
    Io(io::Error),
    /// The library returned a failure.
    Status(Status),
    /// The call was not made, because what the preset requires of it does not hold. The text quotes that.
    Precondition(String),
}

// An `io::Error` could hold anything, but it is only ever shown.
impl UnwindSafe for ErrorKind {}
impl RefUnwindSafe for ErrorKind {}

impl Error {
    #[cold]
    #[track_caller]
    pub(crate) fn new(kind: ErrorKind) -> Self {
        Self(Box::new(Placed { kind, location: Location::caller() }))
    }

    /// The line of Rust that made the call.
    pub fn location(&self) -> &'static Location<'static> {
        self.0.location
    }

    /// The same error with the line of the caller. A wrapper that is `#[track_caller]` blames its own caller so, for an error
    /// that has come out of a closure.
    #[cold]
    #[track_caller]
    pub fn here(mut self) -> Self {
        self.0.location = Location::caller();
        self
    }

    /// The cause.
    pub fn kind(&self) -> &ErrorKind {
        &self.0.kind
    }

    /// The C++ exception, if that is the cause.
    pub fn exception(&self) -> Option<&Exception> {
        if let ErrorKind::Exception(exception) = self.kind() { Some(exception) } else { None }
    }

    /// The library's status, if that is the cause.
    pub fn status(&self) -> Option<&Status> {
        if let ErrorKind::Status(status) = self.kind() { Some(status) } else { None }
    }
}

impl From<Exception> for Error {
    #[cold]
    #[track_caller]
    fn from(exception: Exception) -> Self {
        Self::new(ErrorKind::Exception(exception))
    }
}

impl From<MemoryError> for Error {
    #[cold]
    #[track_caller]
    fn from(error: MemoryError) -> Self {
        Self::new(ErrorKind::Memory(error))
    }
}

impl From<LoadError> for Error {
    #[cold]
    #[track_caller]
    fn from(error: LoadError) -> Self {
        Self::new(ErrorKind::Load(error))
    }
}

impl From<io::Error> for Error {
    #[cold]
    #[track_caller]
    fn from(error: io::Error) -> Self {
        Self::new(ErrorKind::Io(error))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind() {
            ErrorKind::Exception(exception) => exception.fmt(f),
            ErrorKind::Memory(error) => error.fmt(f),
            ErrorKind::Load(error) => error.fmt(f),
            ErrorKind::Io(error) => error.fmt(f),
            ErrorKind::Status(status) => status.fmt(f),
            ErrorKind::Precondition(text) => text.fmt(f),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}\n    at {}", self.location())
    }
}

impl std::error::Error for Error {}
