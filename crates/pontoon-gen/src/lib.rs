//! Pontoon's generator. Programs use it through `pontoon-build` or the `pontoon` command.
//!
//! The stages are `parse`, `confirm`, `contract`, `name`, `lower`, `verify` and `emit`; [`generate`] is the whole driver.

pub mod calls;
mod clang;
mod config;
mod confirm;
mod contract;
mod emit;
mod error;
mod linkage;
mod lower;
mod model;
mod name;
mod parse;
mod plan;
pub mod report;
mod shim;
mod verify;

use std::path::{Path, PathBuf};

pub use config::exports::Exports;
pub use config::lock::NameLock;
pub use config::preset::{Audit, Language, Manifest, Pattern, Preset};
pub use config::setup::Setup;
pub use config::{limits, project, uses};
pub use emit::MAIN as BINDINGS;
pub use error::{Error, Result};
use pontoon_shim::cargo::Optimisation;
use pontoon_shim::check::{FACTS, SPELLINGS};
use pontoon_shim::link::Libraries;
use pontoon_shim::{Recipe, compiled_from, progress};
pub use shim::files::MARK;
pub use verify::Compiled;

use linkage::Linkage;
use report::Report;

/// Changes whenever the generator's source does, so that a cache can tell its versions apart.
pub const FINGERPRINT: &str = env!("PONTOON_GEN_FINGERPRINT");

/// The bindings of one preset.
#[derive(Debug)]
#[non_exhaustive]
pub struct Generated {
    /// The Rust files: path and text. [`BINDINGS`] includes the others.
    pub rust: Vec<(String, String)>,
    /// The C and C++ files: name and text.
    pub shim: Vec<(String, String)>,
    /// How to check and build them.
    pub recipe: Recipe,
    /// What became of every declaration.
    pub report: Report,
    /// How a program makes each safe call.
    pub calls: calls::Calls,
    /// The lock that was given, with the names of new functions added.
    pub lock: NameLock,
    /// What presets that inherit this one need.
    pub exports: Exports,
    /// The compiled sources and shim, in the scratch folder. Beside each new one is its `.d` file.
    pub objects: Vec<PathBuf>,
    /// The new ones of the shim.
    pub compiled: Vec<Compiled>,
    /// The libraries to link.
    pub libraries: Libraries,
    /// Every header that libclang or the compiler read.
    pub headers: Vec<PathBuf>,
}

/// Generates bindings, and compiles their shim in `scratch`, less what is in the `earlier` files there.
pub fn generate(
    setup: &Setup,
    scratch: &Path,
    optimisation: &Optimisation,
    earlier: &[Compiled],
) -> Result<Generated> {
    let level = &optimisation.level;
    std::fs::write(scratch.join(shim::GLUE_NAME), shim::files::glue()).map_err(Error::file(scratch))?;
    let mut parsed =
        parse::parse(setup, scratch).map_err(|error| error.while_reading(setup.preset.header_names()))?;
    let (linkage, confirmed) = match setup.preset.is_sketch {
        true => Default::default(),
        false => (
            Linkage::new(setup, &parsed, scratch, level)?,
            confirm::confirm(setup, &mut parsed, scratch, level)?,
        ),
    };
    let (api, language) = (&parsed.api, parsed.language);
    progress::step("naming the declarations");
    let contracts = &contract::Contracts::new(api, setup.preset, &setup.inherited);
    let names = &name::Names::new(api, contracts, setup.preset, &setup.lock);

    let inputs = lower::Inputs {
        api,
        setup,
        contracts,
        names,
        symbols: &linkage.symbols,
        exposures: &parsed.exposures,
    };
    let mut verifier = verify::Verifier::new(setup, &parsed, &linkage.symbols, scratch, level, earlier);
    let mut plan = lower::lower(&inputs, &verifier.findings)?;
    // What a crate does not use was not read, so a rule about that matches nothing.
    if setup.preset.uses.is_none() {
        setup
            .preset
            .require_every_rule_used(&Vec::from_iter(api.heads().map(|head| head.qualified.as_str())))?;
    }
    while !setup.preset.is_sketch && !verifier.has_compiled(&plan.shim.pieces) {
        let known = verifier.findings.count();
        verifier.check(&plan.shim.pieces, &plan.shim.loaded)?;
        if verifier.findings.count() > known {
            drop(plan);
            plan = lower::lower(&inputs, &verifier.findings)?;
        }
    }
    if optimisation.is_bitcode && language == Language::Cxx {
        verifier.compile_for_lto()?;
    }

    progress::step("writing the bindings");
    let mut recipe = linkage.recipe(setup, &parsed);
    let parts = verify::divide(&plan.shim.pieces, &Default::default(), setup.preset.split, 1);
    let name = |at| language.file(&if at == 0 { "shim".to_owned() } else { format!("shim-{at}") });
    let mut files = Vec::from_iter(
        parts.iter().enumerate().map(|(at, it)| (name(at), shim::files::listing(setup, language, it))),
    );
    recipe.wrappers = files.iter().map(|(name, _)| name.clone()).collect();
    files.extend((language == Language::Cxx).then(|| (shim::GLUE_NAME.to_owned(), shim::files::glue())));
    if let Some(project) = &setup.project {
        let plan::Assumptions { bound, followed, conditions } = &plan.assumptions;
        let checks = confirmed.checks(bound, followed, conditions);
        let questions = checks.questions.iter().map(String::as_str);
        files.push((
            language.file(SPELLINGS),
            shim::files::spellings(setup, language, Some(project), questions),
        ));
        files.push((
            language.file(FACTS),
            shim::files::listing(setup, language, &shim::with_needed(&parsed.exposures, checks.facts)),
        ));
        recipe.expected = checks.expected;
    }
    Ok(Generated {
        rust: emit::rust(api, &plan)?,
        shim: files,
        recipe,
        report: emit::report(api, &plan, setup.project.as_ref()),
        calls: emit::calls(&plan),
        lock: setup.lock.updated(names.to_lock(api)),
        exports: Exports { owners: linkage.owners.clone(), ..plan.exports },
        objects: linkage.objects.iter().chain(verifier.objects()).cloned().collect(),
        compiled: verifier.made,
        libraries: linkage.libraries,
        headers: [compiled_from(&scratch.join(FACTS)), parsed.files].concat(),
    })
}
