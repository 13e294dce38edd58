//! The one way from a preset to its bindings, for build scripts and for the command. It is not for programs.

mod cache;
mod family;
pub(crate) mod json;
mod pool;
mod products;

use std::path::PathBuf;

pub use family::{Known, Member, Parent, default_features, family};
use pontoon_gen::project::Project;
use pontoon_gen::{Exports, NameLock, Result, Setup};
use pontoon_shim::Toolchain;
use pontoon_shim::cargo::Optimisation;
use pontoon_shim::target::Target;
pub use products::{BOUND, CALLS, EXPORTS, Products, RECIPE, REPORT};

/// What is wanted of one member of a family.
pub struct Order {
    /// The folder for its files. Whatever is there is removed.
    pub out: PathBuf,
    /// What it is for.
    pub target: Target,
    /// The names that its functions have had so far.
    pub lock: NameLock,
    /// Set if a crate is to be written, which compiles its own shim.
    pub project: Option<Project>,
    /// How to compile the shim.
    pub optimisation: fn(&Toolchain) -> pontoon_shim::Result<Optimisation>,
}

/// The bindings of one member.
pub struct Made {
    /// The folder of the files.
    pub folder: PathBuf,
    /// What is in it, and what that was made from.
    pub products: Products,
    /// The compilers, with the member's flags.
    pub toolchain: Toolchain,
}

impl Made {
    /// The text of one of the files.
    pub fn read(&self, name: &str) -> Result<String> {
        std::fs::read_to_string(self.folder.join(name))
            .map_err(pontoon_gen::Error::file(self.folder.join(name)))
    }
}

/// Takes a member's bindings from the cache, or generates them. `earlier` are those of the members before it.
pub fn make(member: &Member, earlier: &[Made], order: Order) -> Result<Made> {
    let exports = |parent: &Parent| match parent {
        Parent::Member(at) => json::read(&earlier[*at].folder.join(EXPORTS)),
        Parent::Built(exports) => Ok(Exports::clone(exports)),
    };
    let parents = member.parents.iter().map(exports).collect::<Result<Vec<_>>>()?;
    let setup = Setup::new(&member.preset, &member.name, order.target, &parents, order.lock, order.project)?;
    let products = cache::provide(&setup, &(order.optimisation)(setup.toolchain())?, &order.out)?;
    Ok(Made { folder: order.out, products, toolchain: setup.toolchain().clone() })
}
