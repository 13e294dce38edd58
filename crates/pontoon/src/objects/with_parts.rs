//! An object, with others that came from the same call and must end before it.

use std::ops::Deref;

/// What a function gives through two result parameters, of which one has the role `from` the other.
///
/// It dereferences to the owner's object, and drops the parts first. It lends neither mutably, so that neither can be
/// exchanged for another's.
#[derive(Debug)]
pub struct WithParts<Owner, Parts> {
    parts: Parts,
    owner: Owner,
}

impl<Owner, Parts> WithParts<Owner, Parts> {
    /// Parts that have no owner are leaked, since what they point at is not known to exist.
    #[doc(hidden)]
    pub fn __join(owner: Option<Owner>, parts: Parts) -> Option<Self> {
        let parts = std::mem::ManuallyDrop::new(parts);
        owner.map(|owner| Self { parts: std::mem::ManuallyDrop::into_inner(parts), owner })
    }

    /// What the owner came with.
    pub fn parts(this: &Self) -> &Parts {
        &this.parts
    }
}

impl<Owner: Deref, Parts> Deref for WithParts<Owner, Parts> {
    type Target = Owner::Target;

    fn deref(&self) -> &Owner::Target {
        &self.owner
    }
}
