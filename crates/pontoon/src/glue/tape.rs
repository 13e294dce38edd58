//! How strings, containers and their nestings cross: as a run of words, written by one side and read
//! by the other while the original is still alive. Bytes and plain elements are pointed at, not copied.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use smallvec::SmallVec;

use super::{Closure, Status, finish};

/// The unit of a tape. It may hold a pointer, or padding.
pub type Word = MaybeUninit<*const c_void>;

const fn words<T>() -> usize {
    size_of::<T>().div_ceil(size_of::<Word>())
}

/// The whole tape of a string or a slice of plain values.
#[inline]
pub fn span<T>(elements: *const [T]) -> [*const c_void; 2] {
    [elements.cast(), std::ptr::without_provenance(elements.len())]
}

/// Values on their way to C++. It owns nothing but closures: C++ copies or moves from the rest.
#[derive(Default)]
pub struct Tape {
    words: SmallVec<[Word; 12]>,
    closures: Vec<Closure>,
}

impl Tape {
    /// An empty tape.
    #[inline]
    pub fn new() -> Self {
        Self::default()
    }

    /// The first word.
    #[inline]
    pub fn as_ptr(&self) -> *mut c_void {
        self.words.as_ptr().cast_mut().cast()
    }

    /// Appends the bytes of a value.
    #[inline]
    pub fn value<T: Copy>(&mut self, value: T) {
        let start = self.words.len();
        self.words.resize(start + words::<T>(), MaybeUninit::uninit());
        // SAFETY: the new words cover a `T`, and may hold any bytes.
        unsafe { self.words.as_mut_ptr().add(start).cast::<T>().write_unaligned(value) }
    }

    /// Appends a count, then each element. An `Option` is a sequence of at most one.
    #[inline]
    pub fn each<I: IntoIterator<IntoIter: ExactSizeIterator>>(
        &mut self,
        elements: I,
        mut put: impl FnMut(&mut Self, I::Item),
    ) {
        let elements = elements.into_iter();
        self.value(elements.len());
        elements.for_each(|element| put(self, element));
    }

    /// Appends a closure, and keeps it until C++ has had the chance to.
    pub fn closure(&mut self, closure: Closure) {
        self.value(closure.address());
        self.closures.push(closure);
    }
}

/// A place in a tape that C++ wrote.
///
/// Every method is unsafe for one reason: the shim must have written that kind of value here.
#[repr(transparent)]
pub struct Reader(*const Word);

#[allow(clippy::missing_safety_doc, reason = "the type states the one condition")]
impl Reader {
    /// The start of a tape that outlives the reader.
    #[inline]
    pub unsafe fn new(tape: &[Word]) -> Self {
        Self(tape.as_ptr())
    }

    /// Reads the bytes of a value, and owns what they own.
    #[inline]
    pub unsafe fn value<T>(&mut self) -> T {
        // SAFETY: a `T` is here, in whole words.
        unsafe {
            let value = self.0.cast::<T>().read_unaligned();
            self.0 = self.0.add(words::<T>());
            value
        }
    }

    /// Reads a pointer and a length. C++ may give null for an empty range.
    #[inline]
    pub unsafe fn span<T>(&mut self) -> *mut [T] {
        // SAFETY: both are here.
        let (start, len) = unsafe { (self.value::<*mut T>(), self.value()) };
        std::ptr::slice_from_raw_parts_mut(if len == 0 { std::ptr::dangling_mut() } else { start }, len)
    }

    /// Reads a count, then that many elements.
    #[inline]
    pub unsafe fn each<T, C: FromIterator<T>>(&mut self, mut get: impl FnMut(&mut Self) -> T) -> C {
        // SAFETY: a count is here.
        (0..unsafe { self.value::<usize>() }).map(|_| get(self)).collect()
    }

    /// Reads a sequence of at most one.
    #[inline]
    pub unsafe fn optional<T>(&mut self, get: impl FnOnce(&mut Self) -> T) -> Option<T> {
        // SAFETY: a count is here.
        (unsafe { self.value::<usize>() } != 0).then(|| get(self))
    }

    /// Reads the words of a bitset.
    pub unsafe fn bits<const N: usize>(&mut self) -> [bool; N] {
        let mut flags = [false; N];
        for chunk in flags.chunks_mut(64) {
            // SAFETY: a word is here for every 64 bits.
            let word = unsafe { self.value::<u64>() };
            chunk.iter_mut().enumerate().for_each(|(at, flag)| *flag = word >> at & 1 == 1);
        }
        flags
    }
}

/// `pontoon::Sink` in the shim: C++ calls it with a tape, while what the tape points at is alive.
#[repr(C)]
pub struct Sink<T, F> {
    receive: unsafe extern "C" fn(&mut Self, Reader),
    decode: Option<F>,
    received: Option<T>,
}

impl<T, F: FnOnce(&mut Reader) -> T> Sink<T, F> {
    /// A sink that keeps what `decode` makes of the tape.
    #[inline]
    pub fn new(decode: F) -> Self {
        Self { receive: Self::receive, decode: Some(decode), received: None }
    }

    unsafe extern "C" fn receive(&mut self, mut reader: Reader) {
        self.received = self.decode.take().map(|decode| decode(&mut reader));
    }

    /// The address for C++.
    #[inline]
    pub fn as_ptr(&mut self) -> *mut c_void {
        std::ptr::from_mut(self).cast()
    }

    /// Overwrites `target`, if C++ got as far as sending a value.
    #[inline]
    pub fn write_to(self, target: &mut T) {
        if let Some(value) = self.received {
            *target = value;
        }
    }

    /// The result of a call that had this sink.
    ///
    /// # Safety
    /// `status` is that call's.
    #[inline]
    #[track_caller]
    pub unsafe fn finish(self, status: Status) -> crate::Result<T> {
        // SAFETY: `()` needs no initialising.
        unsafe { finish(status, MaybeUninit::<()>::uninit()) }?;
        Ok(self.received.expect("a wrapper that succeeds delivers its result"))
    }
}
