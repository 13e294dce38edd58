//! The classes that a `shared` one can change through a `&`: itself, its bases, and those that derive from it.
//!
//! ```cpp
//! class Core { protected: std::shared_ptr<Data> data; public: const std::vector<int> &items() const; };
//! class Config : public Core { public: void grow(); };   // shared, so `grow` frees what `items` has lent
//! ```

use super::{ClassContract, Source};
use crate::model::class::Holding;
use crate::model::ir::*;

/// For each class, the shared one that can change it.
pub fn find(api: &Api, classes: &[ClassContract]) -> Vec<Option<RecordId>> {
    let is_shared = |id: &RecordId| classes[id.0].is_shared.value;
    let mut changers = Vec::from_iter(api.records().map(|(id, _)| Some(id).filter(is_shared)));
    for (id, _) in api.records() {
        let bases = api.ancestors(id);
        let Some(shared) = [id].iter().chain(&bases).copied().find(is_shared) else { continue };
        // Only a virtual method leads from a base to the other bases of a derived class.
        let reaches_bases = shared == id || api[shared].traits.has(Traits::POLYMORPHIC);
        changers[id.0] = Some(shared);
        for base in bases.into_iter().filter(|_| reaches_bases) {
            changers[base.0].get_or_insert(shared);
        }
    }
    changers
}

/// Nothing may change under a `&` to a `Copy` struct, so such a relative stays in place.
pub fn pin_plain_ones(api: &Api, changers: &[Option<RecordId>], classes: &mut [ClassContract]) {
    for (id, record) in api.records() {
        let (Some(shared), holding) = (changers[id.0], &classes[id.0].holding) else { continue };
        let is_empty = record.fields().is_empty() && record.bases().next().is_none();
        if holding.value == Holding::Plain && holding.source != Source::Parent && !is_empty {
            classes[id.0].holding = classes[shared.0].is_shared.source.clone().says(Holding::Opaque);
        }
    }
}
