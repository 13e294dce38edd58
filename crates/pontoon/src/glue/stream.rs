//! Rust's readers and writers as C++ streams, and the reverse. `streams.hpp` is the other half.

use std::ffi::c_void;
use std::io::{self, BufRead, Read, Write};
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{ptr, slice};

use super::status::{Failure, defer};
use crate::Error;

/// What one side asks of the other's stream: `pontoon::Transfer` in the shim.
#[repr(C)]
struct Transfer {
    step: Step,
    start: *const u8,
    len: usize,
}

#[repr(C)]
#[derive(Clone, Copy, PartialEq)]
enum Step {
    Write,
    Flush,
    /// Consumes `len` bytes.
    Consume,
    /// Shows the bytes that come next.
    Peek,
    /// Fills the range as far as it can, and sets `len`. Only Rust asks this.
    Read,
}

type Serve = unsafe extern "C" fn(&Stream, &mut Transfer) -> Option<Box<Failure>>;

/// A borrowed reader or writer: `pontoon::RustStream` in the shim.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Stream<'a> {
    /// `None` if it is a C++ stream already.
    serve: Option<Serve>,
    /// A pointer, which may be wide.
    target: MaybeUninit<[*mut c_void; 2]>,
    borrow: PhantomData<&'a mut ()>,
}

impl<'a> Stream<'a> {
    /// # Safety
    /// `address` is that of the `std::istream` or `std::ostream` that C++ expects, for `'a`.
    #[inline]
    pub unsafe fn of_cxx(address: *mut c_void) -> Self {
        Self::new(address, None)
    }

    pub(crate) fn of_writer<W: Write + ?Sized>(writer: &'a mut W) -> Self {
        unsafe extern "C" fn serve<W: Write + ?Sized>(
            stream: &Stream,
            asked: &mut Transfer,
        ) -> Option<Box<Failure>> {
            // SAFETY: the stream borrows a `W`.
            let writer = unsafe { stream.target::<W>() };
            reported(|| match asked.step {
                // SAFETY: C++ has that many bytes there.
                Step::Write => writer.write_all(unsafe { slice::from_raw_parts(asked.start, asked.len) }),
                _ => writer.flush(),
            })
        }
        Self::new(writer, Some(serve::<W>))
    }

    pub(crate) fn of_reader<R: BufRead + ?Sized>(reader: &'a mut R) -> Self {
        unsafe extern "C" fn serve<R: BufRead + ?Sized>(
            stream: &Stream,
            asked: &mut Transfer,
        ) -> Option<Box<Failure>> {
            // SAFETY: the stream borrows an `R`, and C++ is done with the bytes that it was last shown.
            let reader = unsafe { stream.target::<R>() };
            reported(|| {
                if asked.step == Step::Consume {
                    reader.consume(asked.len);
                    return Ok(());
                }
                loop {
                    match reader.fill_buf() {
                        Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                        bytes => {
                            return bytes
                                .map(|bytes| (asked.start, asked.len) = (bytes.as_ptr(), bytes.len()));
                        }
                    }
                }
            })
        }
        Self::new(reader, Some(serve::<R>))
    }

    fn new<T: ?Sized>(pointer: *mut T, serve: Option<Serve>) -> Self {
        let mut target = MaybeUninit::<[*mut c_void; 2]>::uninit();
        const { assert!(size_of::<*mut T>() <= size_of::<[*mut c_void; 2]>()) };
        // SAFETY: the pointer fits.
        unsafe { target.as_mut_ptr().cast::<*mut T>().write(pointer) };
        Self { serve, target, borrow: PhantomData }
    }

    /// # Safety
    /// It was made from a `T`, which nothing else uses now.
    unsafe fn target<T: ?Sized>(&self) -> &'a mut T {
        // SAFETY: the caller's promise.
        unsafe { &mut *self.target.as_ptr().cast::<*mut T>().read() }
    }
}

/// A C++ stream swallows exceptions, so a panic waits until the call returns.
fn reported(step: impl FnOnce() -> io::Result<()>) -> Option<Box<Failure>> {
    let outcome = catch_unwind(AssertUnwindSafe(step)).unwrap_or_else(|panic| {
        defer(panic);
        Err(io::Error::other("it panicked"))
    });
    outcome.err().map(|error| Failure::new(Box::new(Error::from(error))))
}

/// The stream that C++ gives to a callback.
#[repr(C)]
pub struct CxxStream {
    stream: *mut c_void,
    serve: unsafe extern "C" fn(*mut c_void, &mut Transfer) -> bool,
    /// The byte that `fill_buf` shows.
    next: u8,
}

impl CxxStream {
    /// Returns the `len` of the answer.
    fn ask(&mut self, step: Step, start: *const u8, len: usize) -> io::Result<usize> {
        let mut transfer = Transfer { step, start, len };
        // SAFETY: the stream lives for the whole callback, and each caller gives the range that its step needs.
        let is_good = unsafe { (self.serve)(self.stream, &mut transfer) };
        if is_good { Ok(transfer.len) } else { Err(io::Error::other("the C++ stream has failed")) }
    }
}

impl Write for CxxStream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.ask(Step::Write, bytes.as_ptr(), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.ask(Step::Flush, ptr::null(), 0).map(drop)
    }
}

impl Read for CxxStream {
    fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
        self.ask(Step::Read, room.as_mut_ptr(), room.len())
    }
}

impl BufRead for CxxStream {
    /// C++ shows one byte at a time.
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        let mut next = 0;
        let len = self.ask(Step::Peek, &raw mut next, 1)?;
        self.next = next;
        Ok(&slice::from_ref(&self.next)[..len])
    }

    fn consume(&mut self, len: usize) {
        // A stream that has failed says so at the next read.
        _ = self.ask(Step::Consume, ptr::null(), len);
    }
}
