//! What a generated crate has to agree with when it is built: this runtime, and the installed headers.

use std::ffi::CStr;

/// Raised, with its twin in `pontoon-shim`, when generated crates stop fitting between two releases.
const REVISION: u32 = 6;

/// Stops the build of bindings that another release has made. No release may change its name or its types.
#[track_caller]
pub const fn made_for(version: &str, revision: u32) {
    let (theirs, own) = (version.as_bytes(), env!("CARGO_PKG_VERSION").as_bytes());
    let mut at = 0;
    while at < theirs.len() && at < own.len() && theirs[at] == own[at] {
        at += 1;
    }
    // A copy that the command wrote has a hash after a plus.
    assert!(
        revision == REVISION && at == theirs.len() && (at == own.len() || own[at] == b'+'),
        concat!(
            "these bindings were made for another version of Pontoon's runtime than this one, ",
            env!("CARGO_PKG_VERSION"),
            ". Run `pontoon bind` again with the command of this version, or use the same version of pontoon-build."
        )
    );
}

/// A string that the build script has taken from the installed headers.
pub const fn terminated(bytes: &[u8]) -> &CStr {
    match CStr::from_bytes_until_nul(bytes) {
        Ok(text) => text,
        Err(_) => panic!("a string of the headers has lost its NUL; run `pontoon bind` again"),
    }
}

/// The bytes that the build script has found for a constant.
#[doc(hidden)]
#[macro_export]
macro_rules! __installed {
    ($file:literal) => {
        ::core::include_bytes!(::core::concat!(::core::env!("OUT_DIR"), "/", $file))
    };
}
