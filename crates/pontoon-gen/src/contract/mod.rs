//! What each declaration promises and demands: its roles, what borrows from what, and why it is not safe.
//!
//! The headers and the preset are read here, once, and each [`Fact`] remembers which of them said it. The rules
//! about safety are in this folder, but for those of an override, which depend on its Rust types. Nothing here knows a Rust type or a name.

mod borrows;
mod checks;
mod classes;
mod constness;
mod copies;
mod fact;
mod functions;
mod hazards;
mod inner_pointers;
mod lifetimes;
mod raw;
mod relatives;
#[cfg(test)]
mod tests;
mod types;

use std::collections::HashSet;

pub use checks::Status;
pub use classes::{ClassContract, Virtual};
pub use constness::Half;
pub use copies::Copies;
pub use fact::{Fact, Source};
pub use functions::Contract;
pub use hazards::{CallFacts, Crossing, Hazard};
pub use lifetimes::{Lifetimes, Loan, Ties};

use crate::config::exports::Exports;
use crate::config::preset::Preset;
use crate::model::ir::{Api, EnumId, FunctionId, Members, RecordId};

pub struct Contracts<'a> {
    api: &'a Api,
    pub members: Members,
    /// The classes that others derive from.
    bases: HashSet<RecordId>,
    classes: Vec<ClassContract>,
    /// For each class, the shared one whose methods can change it under a borrow.
    changers: Vec<Option<RecordId>>,
    /// For each enum, whether safe code can make only the values that have a name.
    closed: Vec<Fact<bool>>,
    functions: Vec<Contract>,
    /// The members that a sibling points into, by class and name.
    pointed_into: HashSet<(RecordId, &'a str)>,
    reach: lifetimes::Reach<'a>,
}

impl<'a> Contracts<'a> {
    pub fn new(api: &'a Api, preset: &Preset, inherited: &Exports) -> Self {
        let mut classes: Vec<_> =
            api.records().map(|(id, _)| ClassContract::new(api, id, preset, inherited)).collect();
        let changers = relatives::find(api, |id| classes[id.0].is_shared.value);
        relatives::pin_plain_ones(api, &mut classes);
        let closed = api.enums.iter().map(|listed| classes::closed(listed, preset, inherited)).collect();
        let (members, pointed_into) = (Members::new(api), inner_pointers::targets(api));
        let owners = api.records.iter().zip(&classes).filter(|(_, class)| class.is_said_to_own());
        let reach = lifetimes::Reach::new(&api.anatomy, owners.filter_map(|(it, _)| it.makeup).collect());
        let mut contracts = Self {
            api,
            members,
            bases: api.records.iter().flat_map(|it| it.bases()).collect(),
            classes,
            changers,
            closed,
            functions: Vec::new(),
            pointed_into,
            reach,
        };
        // Which roles fit a parameter depends on how its class is held.
        contracts.functions =
            api.functions.iter().map(|function| contracts.resolve(function, preset)).collect();
        lifetimes::infer(&mut contracts);
        contracts
    }

    pub fn lifetimes(&self) -> Lifetimes<'_> {
        Lifetimes::new(self)
    }

    pub fn copies(&self) -> Copies<'_> {
        Copies::new(self)
    }

    pub fn class(&self, id: RecordId) -> &ClassContract {
        &self.classes[id.0]
    }

    pub fn function(&self, id: FunctionId) -> &Contract {
        &self.functions[id.0]
    }

    pub fn is_closed(&self, id: EnumId) -> bool {
        self.closed[id.0].value
    }
}
