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
pub use rust::MAIN;

use crate::Result;
use crate::model::ir::Api;
use crate::plan::Plan;

/// The path and the text of each file. The first is [`MAIN`], for `include!` in any module.
pub fn rust(api: &Api, plan: &Plan) -> Result<Vec<(String, String)>> {
    rust::files(api, &plan.modules, plan.entries.len())
}
