//! What C++ can take as a stream.

use std::io::{BufRead, Write};

use crate::glue::Stream;
use crate::{Delete, Owned};

/// What a `std::ostream &` parameter takes: any [`Write`], or a C++ stream.
///
/// All that C++ wrote has reached the writer when the call returns. If writing fails, so does the call.
///
/// # Safety
/// Only the runtime and the generator implement it.
pub unsafe trait Output {
    #[doc(hidden)]
    fn __lend(&mut self) -> Stream<'_>;
}

/// What a `std::istream &` parameter takes: any [`BufRead`], or a C++ stream.
///
/// What C++ has only looked at is still there after the call. If reading fails, so does the call.
///
/// # Safety
/// Only the runtime and the generator implement it.
pub unsafe trait Input {
    #[doc(hidden)]
    fn __lend(&mut self) -> Stream<'_>;
}

// SAFETY: the stream writes.
unsafe impl<W: Write + ?Sized> Output for W {
    fn __lend(&mut self) -> Stream<'_> {
        Stream::of_writer(self)
    }
}

// SAFETY: the stream reads.
unsafe impl<R: BufRead + ?Sized> Input for R {
    fn __lend(&mut self) -> Stream<'_> {
        Stream::of_reader(self)
    }
}

// SAFETY: it lends what its target does.
unsafe impl<T: Output + Delete + ?Sized> Output for Owned<T> {
    fn __lend(&mut self) -> Stream<'_> {
        T::__lend(self)
    }
}

// SAFETY: as above.
unsafe impl<T: Input + Delete + ?Sized> Input for Owned<T> {
    fn __lend(&mut self) -> Stream<'_> {
        T::__lend(self)
    }
}
