//! The hand-written layer, and what the preset's rules refuse.

mod access;
mod conversions;
mod refusals;
mod settings;
mod sharing;
mod spelling;

/// The message of a call that has to fail.
#[track_caller]
fn refusal<T>(result: pontoon::Result<T>) -> String {
    result.err().expect("the call succeeded").to_string()
}
