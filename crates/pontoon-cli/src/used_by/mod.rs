//! `pontoon bind --used-by`: binds, asks rustc which instantiations the crate lacks, and binds again.
//!
//! Each round reaches one call further along a chain, since only a bound call has a result with a type.

mod check;
mod lock;
mod refusal;
mod requests;

use std::path::Path;

use anyhow::{Result, bail};
use indicatif::ProgressBar;
use pontoon_build::pipeline::{EXPORTS, Made, REPORT};
use pontoon_gen::uses::{Called, Instantiation, Uses};
use pontoon_shim::target::Target;

use check::Complaint;
pub use check::SEARCHING;
pub use lock::recorded;
use requests::Translator;

const MOST_ROUNDS: usize = 24;

/// What a round's bindings are for.
#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    /// To find the next calls. Only libclang has seen them, which is quick.
    Sketch,
    /// To find the calls that the compiler refuses.
    Verified,
    /// To be built.
    Final,
}

pub struct Search<'s> {
    /// The folder of the crate that uses the library.
    pub user: &'s Path,
    /// The `uses.lock` of the last search, if there was one.
    pub lock: &'s Path,
    pub target: Target,
    pub progress: &'s ProgressBar,
}

impl Search<'_> {
    /// `bind` writes the bindings for some uses, and their lock.
    pub fn run(&self, mut bind: impl FnMut(&Uses, Stage) -> Result<Made>) -> Result<Made> {
        let mut uses = self.known_uses()?;
        let first = bind(&uses, Stage::Sketch)?;
        let complaints = self.extend(&mut uses, first, &mut bind);
        // Also after an error, so that a crate is left which builds.
        let made = bind(&uses, Stage::Final)?;
        let complaints = complaints?;
        if let Some(Complaint { place, message }) = complaints.first() {
            let exports = serde_json::from_str(&made.read(EXPORTS)?)?;
            refusal::refuse(&complaints, &Translator(&exports), &serde_json::from_str(&made.read(REPORT)?)?)?;
            let warning = "the crate does not compile, so the search may have missed later calls";
            self.progress.suspend(|| eprintln!("warning: {warning}\n  {place}: {message}"));
        }
        Ok(made)
    }

    /// What the crate's source names, with what the last search found for that.
    fn known_uses(&self) -> Result<Uses> {
        if !self.user.join("Cargo.toml").is_file() {
            bail!("{}: it has no Cargo.toml, and `used-by` needs the folder of a crate", self.user.display());
        }
        let mut uses = Uses::default();
        uses.scan(self.user)?;
        let is_still_called = |it: &Instantiation| match &it.of {
            Called::Function(key) => uses.names.contains(key.rsplit(':').next().unwrap_or_default()),
            Called::Constructor(_) | Called::Operator(_) => true,
        };
        let last = Uses::read(self.lock)?;
        uses.instantiations = last.instantiations.into_iter().filter(is_still_called).collect();
        uses.classes = last.classes;
        Ok(uses)
    }

    /// Adds to `uses` until verified bindings raise no new wish. Returns what rustc still says then.
    fn extend(
        &self,
        uses: &mut Uses,
        mut made: Made,
        bind: &mut impl FnMut(&Uses, Stage) -> Result<Made>,
    ) -> Result<Vec<Complaint>> {
        let mut stage = Stage::Sketch;
        for round in 1..=MOST_ROUNDS {
            self.progress.set_message(format!("Round {round}: checking {}", self.user.display()));
            let (exports, complaints) = (
                serde_json::from_str(&made.read(EXPORTS)?)?,
                check::complaints(self.user, self.target, stage == Stage::Sketch)?,
            );
            let (translator, known) = (Translator(&exports), uses.clone());
            for Complaint { message, .. } in &complaints {
                uses.instantiations.extend(translator.request(message));
                uses.classes.extend(translator.incomplete_classes(message));
            }
            stage = match stage {
                _ if *uses != known => Stage::Sketch,
                Stage::Sketch => Stage::Verified,
                Stage::Verified | Stage::Final => return Ok(complaints),
            };
            let (count, work) =
                (uses.instantiations.len(), if stage == Stage::Sketch { "binding" } else { "compiling" });
            self.progress.set_message(format!("Round {}: {work} {count} instantiations", round + 1));
            made = bind(uses, stage)?;
        }
        bail!(
            "the crate still asks for new instantiations after {MOST_ROUNDS} rounds; run the command again to go on"
        )
    }
}
