//! Tells a libclang's version, from names where possible: loading it maps over 100 MB of LLVM.

use std::ffi::{CStr, c_char, c_uint, c_void};
use std::path::Path;

use crate::files::entries;

/// Since LLVM 13, upstream builds are all called `libclang.so.13`, whatever their version.
const FROZEN_SONAME: &str = "libclang.so.13";

/// The major version of the library at `real`, a path without links; or why it cannot be told.
pub(super) fn major(real: &Path) -> Result<u32, String> {
    from_file_name(real).or_else(|| from_conda_record(real)).map_or_else(|| from_library(real), Ok)
}

fn from_file_name(library: &Path) -> Option<u32> {
    let name = library.file_name()?.to_str().filter(|name| *name != FROZEN_SONAME)?;
    let version = name.strip_prefix("libclang-").or_else(|| name.strip_prefix("libclang.so."))?;
    // `libclang.so.1` is the same case from before LLVM 13.
    leading_number(version).filter(|major| *major > 1)
}

/// conda records each installed package as `conda-meta/NAME-VERSION-BUILD.json`.
fn from_conda_record(library: &Path) -> Option<u32> {
    if library.file_name()? != FROZEN_SONAME {
        return None;
    }
    let record = entries(&library.parent()?.parent()?.join("conda-meta"), "libclang13-").pop()?;
    leading_number(record.file_name()?.to_str()?.strip_prefix("libclang13-")?)
}

/// libclang's `CXString`.
#[repr(C)]
#[derive(Clone, Copy)]
struct ClangString {
    data: *const c_void,
    flags: c_uint,
}

pub(super) fn from_library(path: &Path) -> Result<u32, String> {
    let text = version_text(path).map_err(|error| format!("is not a libclang that loads ({error})"))?;
    let major = text.split_once("version ").and_then(|(_, version)| leading_number(version));
    major.ok_or_else(|| format!("reports the unknown version {text:?}"))
}

/// Text such as "Debian clang version 22.1.8".
fn version_text(path: &Path) -> Result<String, libloading::Error> {
    // SAFETY: the file is the libclang that this machine's owner installed or named, which the
    // generator would load next. The three signatures are those of clang-c/CXString.h and Index.h,
    // and the text is copied before it is disposed of.
    unsafe {
        // LLVM registers exit handlers and does not survive being unloaded.
        let library = std::mem::ManuallyDrop::new(libloading::Library::new(path)?);
        let version = library.get::<unsafe extern "C" fn() -> ClangString>(b"clang_getClangVersion")?;
        let characters =
            library.get::<unsafe extern "C" fn(ClangString) -> *const c_char>(b"clang_getCString")?;
        let dispose = library.get::<unsafe extern "C" fn(ClangString)>(b"clang_disposeString")?;
        let string = version();
        let start = characters(string);
        let text = if start.is_null() {
            String::new()
        } else {
            CStr::from_ptr(start).to_string_lossy().into_owned()
        };
        dispose(string);
        Ok(text)
    }
}

pub(super) fn leading_number(text: &str) -> Option<u32> {
    text.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}
