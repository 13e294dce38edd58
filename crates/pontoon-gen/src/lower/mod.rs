//! Plans the Rust form and the wrapper of every declaration, or says why it has none.
//!
//! This is a pure function of the declarations and of what the compiler has refused so far. It runs
//! again after each check, and takes another way or skips wherever a piece is known to fail.
//!
//! Whatever a [`Context`] holds only answers questions. `items` and `traits` ask it, and add to the [`Output`].

mod call;
mod containers;
mod items;
mod output;
mod overloads;
mod shape;
#[cfg(test)]
pub mod tests;
mod traits;
mod trimming;
mod types;
mod usability;
mod wrappers;

use crate::config::setup::Setup;
use crate::contract::Contracts;
use crate::linkage::Symbols;
use crate::model::ir::{Api, FunctionId, Origin, Virtuality};
use crate::model::skip::Skip;
use crate::name::Names;
use crate::plan::{Declaration, Plan};
use crate::shim::{Findings, Piece, with_needed};
use call::Calls;
use call::parameters::Parameters;
use containers::Containers;
use output::Output;
use shape::Shapes;
use trimming::Trimming;
use types::Types;
use wrappers::Wrappers;

type Outcome<T> = Result<T, Skip>;

/// What is the same for every pass.
pub struct Inputs<'a> {
    pub api: &'a Api,
    pub setup: &'a Setup<'a>,
    pub contracts: &'a Contracts<'a>,
    pub names: &'a Names,
    pub symbols: &'a Symbols,
    pub exposures: &'a [Piece],
}

struct Context<'a> {
    api: &'a Api,
    setup: &'a Setup<'a>,
    contracts: &'a Contracts<'a>,
    names: &'a Names,
    symbols: &'a Symbols,
    findings: &'a Findings,
    wrappers: &'a Wrappers<'a>,
    types: &'a Types<'a>,
    shapes: &'a Shapes<'a>,
    calls: &'a Calls<'a>,
    parameters: &'a Parameters<'a>,
    trimming: &'a Trimming<'a>,
}

impl Context<'_> {
    /// Whether a virtual method was read only to learn which ones a subclass has to implement.
    fn is_unused_virtual(&self, id: FunctionId) -> bool {
        let function = &self.api[id];
        let names = [&function.head.name, &self.names.functions[id.0]];
        function.virtuality != Virtuality::None
            && function.origin == Origin::Declared
            && function.operator().is_none()
            && !["begin", "end"].contains(&names[0].as_str())
            && !names.iter().any(|name| self.trimming.may_be_called(name))
    }
}

pub fn lower(inputs: &Inputs, findings: &Findings) -> crate::Result<Plan> {
    let &Inputs { api, setup, contracts, names, symbols, exposures } = inputs;
    pontoon_shim::progress::step("planning the bindings");
    let trimming = &Trimming::new(api, setup.preset, names);
    let mut out = Output::new(api, |declaration| trimming.keeps_type(declaration));
    let mut wrappers = Wrappers::new(api, contracts, &symbols.prefix, findings);
    items::exceptions::plan_handler(api, setup, &mut wrappers, &mut out);

    let wrappers = &wrappers;
    let types = &Types::new(api, contracts, names, &setup.inherited, wrappers);
    let shapes = &Shapes { api, contracts, types, wrappers };
    let containers = &Containers::new(shapes, names);
    let calls = &Calls { api, preset: setup.preset, contracts, names, types, shapes, containers };
    let parameters = &Parameters { api, types };
    let cx = &Context {
        api,
        setup,
        contracts,
        names,
        symbols,
        findings,
        wrappers,
        types,
        shapes,
        calls,
        parameters,
        trimming,
    };

    items::loading::plan_libraries(cx, &mut out);
    // A type's traits depend on the free operators, so these come first.
    items::functions::plan_all(cx, &mut out, None);
    let variables = api.variables().filter(|(id, _)| trimming.keeps_variable(*id));
    variables.for_each(|(id, _)| items::variables::plan(cx, &mut out, id));
    items::plan_needed_types(cx, &mut out);
    overloads::plan(cx, &mut out);
    let omissions = traits::plan_best(&mut out);
    out.add_notes(&omissions);
    items::aliases::plan_usings(cx, &mut out);
    for (at, unbindable) in api.unbindable.iter().enumerate() {
        out.report(Declaration::Unbindable(at), Err(unbindable.reason.clone()));
    }
    usability::note_unusable(cx, &mut out.plan.entries, &out.implicit);
    items::exports::plan(cx, &mut out);
    let exposures = exposures.iter().filter(|piece| !findings.failures.contains_key(&piece.symbol));
    out.plan.shim.pieces = with_needed(exposures, std::mem::take(&mut out.plan.shim.pieces));
    out.finish(cx)
}
