use depot::planted::Vault;
use depot::pontoon::{Owned, Result};

pub fn vault() -> Result<Owned<Vault>> {
    Vault::new(4711)
}
