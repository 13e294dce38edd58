//! Telling a `std::string` that the program holds from any other text, behind an `impl AsRef<[u8]>`.

use std::any::TypeId;
use std::ffi::c_void;
use std::ptr;

use super::{Stored, address};
use crate::Owned;
use crate::containers::Text;

/// The address of the string, or null. The optimiser knows which, since only types decide.
#[inline]
pub fn held_text<C: Stored + 'static, Given>(given: &Given) -> *mut c_void {
    let (id, given) = (typeid::of::<Given>(), ptr::from_ref(given));
    // SAFETY: each cast is to the type that `Given` is, but for lifetimes, or to a `&` in place of its `&mut`.
    unsafe {
        if id == TypeId::of::<&Text<C>>() || id == TypeId::of::<&mut Text<C>>() {
            address(*given.cast::<&Text<C>>())
        } else if id == TypeId::of::<&Owned<Text<C>>>() || id == TypeId::of::<&mut Owned<Text<C>>>() {
            address::<Text<C>>(*given.cast::<&Owned<Text<C>>>())
        } else if id == TypeId::of::<Owned<Text<C>>>() {
            address::<Text<C>>(&*given.cast::<Owned<Text<C>>>())
        } else {
            ptr::null_mut()
        }
    }
}

/// What the shim's `Borrowed` reads: the string at `held`, or if that is null a `span` of bytes.
#[inline]
pub fn held_or(held: *mut c_void, span: [*const c_void; 2]) -> [*const c_void; 2] {
    if held.is_null() { span } else { [held, ptr::without_provenance(usize::MAX)] }
}
