//! The classes that a `shared` one can change through a `&`: itself, its bases, and those that derive from it.
//!
//! ```cpp
//! class Core { protected: std::shared_ptr<Data> data; public: const std::vector<int> &items() const; };
//! class Config : public Core { public: void grow(); };   // shared, so `grow` frees what `items` has lent
//! ```

use super::{ClassContract, Source};
use crate::model::class::Holding;
use crate::model::ir::*;

/// For each class, the one that can change it among those that are `changing`.
pub fn find(api: &Api, changing: impl Fn(RecordId) -> bool) -> Vec<Option<RecordId>> {
    let mut changers = vec![None; api.records.len()];
    for (id, _) in api.records() {
        let bases = api.ancestors(id);
        let Some(&changer) = [&id].into_iter().chain(&bases).find(|&&class| changing(class)) else {
            continue;
        };
        // Only a virtual method leads from a base to the other bases of a derived class.
        let reaches_bases = changer == id || api[changer].traits.has(Traits::POLYMORPHIC);
        changers[id.0] = Some(changer);
        for base in bases.into_iter().filter(|_| reaches_bases) {
            changers[base.0].get_or_insert(changer);
        }
    }
    changers
}

/// Nothing may change under a `&` to a `Copy` struct, so such a relative stays in place. That goes for
/// those of an interior-mutable class too.
pub fn pin_plain_ones(api: &Api, classes: &mut [ClassContract]) {
    let rules = Vec::from_iter(classes.iter().map(|class| {
        [&class.is_shared, &class.is_interior_mutable].into_iter().find(|fact| fact.value).cloned()
    }));
    let changers = find(api, |id| rules[id.0].is_some());
    for (id, record) in api.records() {
        let Some(rule) = changers[id.0].and_then(|changer| rules[changer.0].clone()) else { continue };
        let holding = &mut classes[id.0].holding;
        let is_empty = record.fields().is_empty() && record.bases().next().is_none();
        if holding.value == Holding::Plain && holding.source != Source::Parent && !is_empty {
            *holding = rule.source.says(Holding::Opaque);
        }
    }
}
