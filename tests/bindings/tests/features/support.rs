//! Looking at failures and at a fixture's report.

use std::panic::{AssertUnwindSafe, catch_unwind};

/// The message of the panic that `action` must raise.
#[track_caller]
pub fn panic_of<T>(action: impl FnOnce() -> T) -> String {
    let payload = catch_unwind(AssertUnwindSafe(action)).err().expect("it should panic");
    let literal = payload.downcast_ref::<&str>().map(ToString::to_string);
    literal.or(payload.downcast_ref::<String>().cloned()).expect("the panic has a message")
}

/// The C++ type and message of the exception in `outcome`.
#[track_caller]
pub fn thrown<T>(outcome: pontoon::Result<T>) -> String {
    outcome.err().expect("it should throw").exception().expect("the error is an exception").to_string()
}

/// The `status` that a fixture's report gives a declaration, if it lists it.
pub fn status(fixture: &str, name: &str) -> Option<String> {
    field(fixture, name, "status")
}

/// One key of a declaration's entry in a fixture's report.
pub fn field(fixture: &str, name: &str, key: &str) -> Option<String> {
    let text = std::fs::read(format!("{}/{fixture}/report.json", env!("OUT_DIR"))).unwrap();
    let report: serde_json::Value = serde_json::from_slice(&text).unwrap();
    let entry = report["declarations"].as_array().unwrap().iter().find(|entry| entry["name"] == name)?;
    entry[key].as_str().map(Into::into)
}
