//! Objects that point into themselves.

use std::collections::HashSet;

use super::{Contracts, Hazard};
use crate::model::class::Holding;
use crate::model::ir::*;

/// Each member that an object points into, under every class that may declare it.
pub(super) fn targets(api: &Api) -> HashSet<(RecordId, &str)> {
    let mut targets = HashSet::new();
    for (id, record) in api.records() {
        for name in record.definition.iter().flat_map(|definition| &definition.inner_pointers.targets) {
            targets.extend([id].into_iter().chain(api.ancestors(id)).map(|class| (class, name.as_str())));
        }
    }
    targets
}

impl Contracts<'_> {
    /// Whether the function could leave such a pointer dangling.
    ///
    /// ```cpp
    /// struct Page { std::string body; std::string_view head = body; };
    /// page.body = longer;                      // frees what `head` shows
    /// Page copy = page;                        // shows the body of `page`
    /// ```
    pub(super) fn inner_pointer_hazard(&self, function: &Function) -> Option<Hazard> {
        let (head, owner) = (&function.head, function.head.scope.record);
        let (changed, copied) = match function.origin {
            Origin::Setter => (Some(&function.params[0].ty), function.params[0].ty.record()),
            Origin::MutableGetter => (Some(function.result.referent()), None),
            Origin::CopyConstructor { .. } => (None, owner),
            _ => return None,
        };
        // New bytes in the same place leave a pointer to them valid.
        let is_freed = |(id, ty): (RecordId, &Type)| {
            !self.is_plain(ty)
                && (self.pointed_into.contains(&(id, &head.name)) || self.lifetimes().is_pointed_into(id, ty))
        };
        if owner.zip(changed).is_some_and(is_freed) {
            return Some(Hazard::FreesUnderSibling(head.name.clone()));
        }
        let class = copied.filter(|&id| self.copies_inner_pointers(id))?;
        Some(Hazard::CopiesInnerPointers(self.api[class].head.qualified.clone()))
    }

    /// Whether no code of the library's mends them in a copy, and no rule says that none is needed.
    fn copies_inner_pointers(&self, id: RecordId) -> bool {
        let record = &self.api[id];
        let is_memberwise =
            |it: &Definition| !it.declares_copy_constructor || record.traits.has(Traits::TRIVIALLY_COPYABLE);
        self.holding(id) == Holding::Opaque
            && record.definition.as_ref().is_some_and(|it| it.inner_pointers.exist && is_memberwise(it))
    }
}
