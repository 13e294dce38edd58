//! Prints the plan. Nothing is decided or rejected here.

mod calls;
mod report;
mod report_item;
mod rust;
mod show;
#[cfg(test)]
mod tests;

pub use calls::calls;
pub use report::report;

use crate::Result;
use crate::model::ir::Api;
use crate::plan::Plan;

/// The bindings as one file, for `include!` in any module.
pub fn rust(api: &Api, plan: &Plan) -> Result<String> {
    rust::file(api, &plan.modules, plan.entries.len())
}
