//! A thin safe layer over libclang. Its handles borrow their translation unit, so none outlives a parse.

#![allow(non_upper_case_globals, reason = "libclang's constants are matched by name")]

mod api;
mod cursor;
mod ty;
mod unit;
mod watchdog;

use std::ffi::CStr;

use api::call;
pub use cursor::{Cursor, Number};
pub use ty::Ty;
pub use unit::{Diagnostic, Precompiled, Token, Unit};

/// Copies and frees one of libclang's strings.
fn text(string: clang_sys::CXString) -> String {
    let start = call!(clang_getCString(string));
    // SAFETY: libclang's strings are terminated, and this one is not yet disposed of.
    let bytes = if start.is_null() { &[] } else { unsafe { CStr::from_ptr(start) }.to_bytes() };
    let text = decode(bytes);
    call!(clang_disposeString(string));
    text
}

/// The text of a header. What is not UTF-8 is a comment saved as Latin-1.
pub fn decode(bytes: &[u8]) -> String {
    str::from_utf8(bytes).map_or_else(|_| bytes.iter().copied().map(char::from).collect(), Into::into)
}

/// The file, line and byte offset where a location is, or where its macro was used.
fn position(location: clang_sys::CXSourceLocation) -> (crate::model::ir::Location, u32) {
    let (mut file, mut line, mut offset) = (std::ptr::null_mut(), 0, 0);
    call!(clang_getExpansionLocation(location, &mut file, &mut line, std::ptr::null_mut(), &mut offset));
    (crate::model::ir::Location { file: text(call!(clang_getFileName(file))), line }, offset)
}
