//! Pontoon's generator. Programs use it through `pontoon-build` or the `pontoon` command.
//!
//! The stages are `parse`, `name`, `lower`, `verify` and `emit`; [`generate`] is the whole driver.

mod clang;
mod emit;
mod error;
mod exports;
mod ir;
pub mod limits;
mod link;
mod lower;
pub mod lto;
mod name;
mod parse;
mod preset;
pub mod report;
mod setup;
mod shim;
mod skip;
mod toolchain;
mod verify;

use std::path::{Path, PathBuf};

pub use emit::MARK;
pub use error::{Error, Result};
pub use exports::Exports;
pub use link::Link;
pub use name::NameLock;
pub use preset::{Language, Pattern, Preset};
pub use setup::Setup;
pub use toolchain::{Optimisation, Toolchain, output};

use lower::Pass;
use report::Report;

/// Changes whenever the generator's source does, so that a cache can tell its versions apart.
pub const FINGERPRINT: &str = env!("PONTOON_GEN_FINGERPRINT");

/// The source of [`lto`], for a build script that cannot depend on the generator.
pub const LTO_SOURCE: &str = include_str!("lto.rs");

/// The bindings of one preset.
#[derive(Debug)]
#[non_exhaustive]
pub struct Generated {
    /// The Rust code, for `include!`.
    pub rust: String,
    /// The shim's source file, then any header that it needs beside it: name and text.
    pub shim: Vec<(&'static str, String)>,
    /// The language that the headers were read as.
    pub language: Language,
    /// What became of every declaration.
    pub report: Report,
    /// The lock that was given, with the names of new functions added.
    pub lock: NameLock,
    /// What presets that inherit this one need.
    pub exports: Exports,
    /// The compiled sources and shim, in the scratch folder. Beside each is its `.d` file.
    pub objects: Vec<PathBuf>,
    /// The libraries to link.
    pub links: Vec<Link>,
    /// Every header that libclang read.
    pub headers: Vec<PathBuf>,
}

/// Generates bindings, and compiles their shim in `scratch`.
pub fn generate(setup: &Setup, scratch: &Path, optimisation: &Optimisation) -> Result<Generated> {
    let glue = format!("// {MARK}\n{}", shim::GLUE);
    std::fs::write(scratch.join(shim::GLUE_NAME), &glue).map_err(Error::file(scratch))?;
    let parsed = parse::parse(setup, scratch)?;
    let (api, language) = (&parsed.api, parsed.language);
    let names = name::Names::new(api, setup.preset, &setup.lock);

    let mut verifier = verify::Verifier::new(setup, &parsed, scratch, &optimisation.level)?;
    let lower =
        |verifier: &verify::Verifier, pass| lower::lower(api, &names, setup, &verifier.findings, pass);
    let mut lowered = lower(&verifier, Pass::Shim);
    setup
        .preset
        .require_every_rule_used(&api.heads().map(|head| head.qualified.as_str()).collect::<Vec<_>>())?;
    // Compiling can take minutes, and only some misfits need it to show.
    refuse_misfits(setup, &lowered)?;
    let mut pass = Pass::Shim;
    while verifier.check(&lowered.pieces, &lowered.loaded)? || pass == Pass::Shim {
        // Once the shim is compiled, the next pass is most likely the last.
        pass = if verifier.has_compiled(&lowered.pieces) { Pass::Whole } else { Pass::Shim };
        lowered = lower(&verifier, pass);
    }
    refuse_misfits(setup, &lowered)?;

    if optimisation.is_bitcode && language == Language::Cxx {
        verifier.compile_to_bitcode()?;
    }
    let source = (emit::shim_name(language), emit::shim(setup, language, &lowered.pieces));
    Ok(Generated {
        rust: emit::rust(lowered.modules, lowered.declarations.len())?,
        shim: [source]
            .into_iter()
            .chain((language == Language::Cxx).then_some((shim::GLUE_NAME, glue)))
            .collect(),
        language,
        report: Report::new(lowered.declarations),
        lock: setup.lock.updated(api, &names),
        exports: lowered.exports,
        objects: verifier.objects,
        links: link::links(setup, language)?,
        headers: parsed.files,
    })
}

fn refuse_misfits(setup: &Setup, lowered: &lower::Lowered) -> Result<()> {
    let place = setup.preset.folder.join(Preset::FILE_NAME);
    lowered.misfits.first().map_or(Ok(()), |misfit| Err(Error::preset(place.display(), misfit)))
}
