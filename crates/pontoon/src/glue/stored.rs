//! What the runtime knows about a C++ string or container type. The generator implements these traits.

use std::ffi::c_void;
use std::marker::PhantomData;

use super::{Reader, Sink, Status, Tape};
use crate::containers::elements::Element;

/// `pontoon::Op` in the shim, where each has its meaning.
#[repr(i32)]
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "the shim defines them")]
#[rustfmt::skip]
pub enum Op {
    Create, Destroy, Duplicate, Copy, Assign, Replace,
    Size, Data, Clear, Reserve, Splice,
    At, Insert, Remove, Set, Truncate, Retain, Permute,
    Find, Emplace, Erase, Exchange,
    Open, Next, Previous,
}

/// `pontoon::Request` in the shim.
#[repr(C)]
pub struct Request {
    pub(crate) op: Op,
    pub(crate) object: *mut c_void,
    pub(crate) number: usize,
    pub(crate) tape: *const c_void,
    pub(crate) out: *mut c_void,
}

/// Stands for one C++ type.
///
/// # Safety
/// `serve` is that type's wrapper, and `put` and `get` are the Rust half of its codec.
#[allow(clippy::missing_safety_doc, reason = "each method is half of a call, and needs the other")]
pub unsafe trait Stored: 'static {
    /// The one of the runtime's types that fits it.
    type Object: ?Sized;
    /// Its Rust kin.
    type Value;
    /// Does what the request says.
    unsafe fn serve(request: &Request) -> Status;
    /// Appends a value, which C++ may move from.
    unsafe fn put(tape: &mut Tape, value: &mut Self::Value);
    /// Reads one.
    unsafe fn get(reader: &mut Reader) -> Self::Value;
}

/// # Safety
/// The wrapper was compiled with copying.
pub unsafe trait Copyable: Stored {}

/// The same for the elements of a sequence, or the values of a map.
///
/// # Safety
/// As for [`Stored`], and `Kind` fits the elements.
#[allow(clippy::missing_safety_doc, reason = "as for `Stored`")]
pub unsafe trait Items: Stored {
    /// An element by itself.
    type Item;
    /// How one is seen where it lies.
    type Kind: Element;
    /// Appends one, which C++ may move from.
    unsafe fn put_item(tape: &mut Tape, value: &mut Self::Item);
    /// Reads one.
    unsafe fn get_item(reader: &mut Reader) -> Self::Item;
}

/// The same for the keys of a map or a set.
///
/// # Safety
/// As for [`Items`].
#[allow(clippy::missing_safety_doc, reason = "as for `Stored`")]
pub unsafe trait Keys: Stored {
    /// Whether a key can be there more than once.
    const REPEAT: bool;
    /// A key by itself.
    type Key;
    /// How one is seen where it lies.
    type KeyKind: Element;
    /// Appends one, which C++ may move from.
    unsafe fn put_key(tape: &mut Tape, value: &mut Self::Key);
}

/// The argument for a mutable reference to a string or container.
pub enum Changed<'a, V> {
    /// The C++ object at this address.
    InPlace(*mut c_void, PhantomData<&'a mut ()>),
    /// A Rust value, which goes over and comes back.
    Converted(&'a mut V),
}

impl<V> Changed<'_, V> {
    /// Starts the tape that `WriteBack::Lent` reads, and gives the value that has to follow.
    #[inline]
    pub fn start(&mut self, tape: &mut Tape, sink: *mut c_void) -> Option<&mut V> {
        match self {
            Self::InPlace(address, _) => {
                tape.value([std::ptr::null_mut(), *address]);
                None
            }
            Self::Converted(value) => {
                tape.value(sink);
                Some(value)
            }
        }
    }

    /// Takes what came back.
    #[inline]
    pub fn finish<F: FnOnce(&mut Reader) -> V>(&mut self, sink: Sink<V, F>) {
        if let Self::Converted(value) = self {
            sink.write_to(value);
        }
    }
}
