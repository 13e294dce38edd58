//! Overloads that differ only in optional arguments, which one builder can then choose between.
//!
//! ```cpp
//! Grid clamp(optional<Grid> min = {}, optional<Grid> max = {});
//! Grid clamp(optional<double> min, optional<double> max = {});     // `clamp_with().max(1.0)`
//! ```

use std::rc::Rc;

use super::sources::Sources;
use super::{is_alike, is_same};
use crate::plan::{Builder, Parameter, Twin};

pub fn find(sources: &Sources, first: &Builder, others: &[Rc<Builder>]) -> Option<Twin> {
    let own = &first.call;
    let twin = |builder: &Rc<Builder>| {
        let other = &builder.call;
        let names = |builder: &Builder| Vec::from_iter(builder.call.args.iter().map(|arg| arg.name.clone()));
        if !own.is_fallible
            || !is_alike(&first.plain.call, &builder.plain.call)
            || names(first) != names(builder)
        {
            return None;
        }
        let mut choices = Vec::new();
        for (at, (arg, theirs)) in own.args.iter().zip(&other.args).enumerate() {
            if is_same(arg, theirs) && (at < own.required) == (at < other.required) {
                continue;
            }
            let kind = arg.fit.clone().filter(|kind| kind.optional().is_some() && at >= own.required)?;
            let bare = theirs.fit.as_ref()?.optional()?.clone();
            sources.are_apart(&[vec![kind.clone()]], std::slice::from_ref(&bare), false).then_some(())?;
            choices.push((at, Parameter::Variant(vec![kind, bare])));
        }
        (!choices.is_empty()).then(|| Twin { builder: builder.clone(), choices })
    };
    others.iter().find_map(twin)
}
