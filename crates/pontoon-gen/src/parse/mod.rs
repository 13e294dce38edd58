//! Headers to [`Api`]. With `clang`, the only stage that sees libclang.
//!
//! A first pass walks the headers. What only the compiler can answer (a macro's type, a template's
//! members, a class's traits) is asked in probes, short files parsed after the precompiled headers.

#![allow(non_upper_case_globals, reason = "libclang's constants are matched by name")]

mod anatomy;
mod attributes;
mod bodies;
mod bounds;
mod class_templates;
mod declarations;
mod defaulted;
mod defaults;
mod files;
mod functions;
mod implicit;
mod importer;
mod lending;
mod listed;
mod macros;
mod members;
mod operator_templates;
mod probes;
mod records;
mod shortcuts;
mod side_bases;
mod templates;
mod types;
mod unnameable;
mod used;
mod versions;

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use pontoon_shim::target::{CxxLibrary, Target};
use pontoon_shim::{Probe, progress};

use crate::clang::{Diagnostic, Precompiled, Unit};
use crate::config::preset::Language;
use crate::config::setup::Setup;
use crate::model::ir::Api;
use crate::shim::Piece;
use crate::shim::files::MAIN_FILE;
use crate::{Error, Result, shim};
use files::Files;
pub use files::{EXTRA, matches_path};
use importer::{Importer, State};
pub use versions::names_a_release;

/// How many of clang's messages to show. The rest usually follow from the first.
const SHOWN_ERRORS: usize = 10;

/// Hides the attribute by which libc++ has `std::basic_ostream<char>` spelled `std::ostream`, so that a rule about a
/// standard type meets one spelling.
const ONE_SPELLING: &str = "-D__preferred_name__=__pontoon_ignored__";

pub struct Parsed {
    pub api: Api,
    pub language: Language,
    pub precompiled: Precompiled,
    /// Every header that was read.
    pub files: Vec<PathBuf>,
    /// Those that are the library's.
    pub own_files: Vec<PathBuf>,
    /// What the library declares outside all namespaces, those included.
    pub outermost_names: BTreeSet<String>,
    /// The constants and enumerators that state a version, or are made from one.
    pub versions: HashSet<String>,
    /// What gives private types the names that the `api` spells them by.
    pub exposures: Vec<Piece>,
}

/// The headers, parsed as one language.
struct Attempt {
    language: Language,
    flags: Vec<String>,
    unit: Unit,
    errors: Vec<Diagnostic>,
    target: Target,
}

pub fn parse(setup: &Setup, scratch: &Path) -> Result<Parsed> {
    progress::step("parsing the headers");
    bounds::check_named_headers(setup)?;
    let main = scratch.join(MAIN_FILE);
    std::fs::write(&main, setup.prelude(None)).map_err(Error::file(&main))?;
    let Attempt { language, flags, unit, target, .. } = parse_headers(setup, &main)?;

    let top_level = unit.cursor().children();
    let mut state = State::new(setup, language, Files::new(setup, language, &main, &top_level));
    state.api.target = target;
    bounds::check_declarations(&top_level, &state.files)?;
    let precompiled = unit.precompile(scratch, &flags)?;
    let outermost_names = if state.api.is_cxx {
        state.files.outermost_names(target.cxx_library, &top_level)
    } else {
        BTreeSet::new()
    };
    progress::step("reading the declarations");
    let mut importer = Importer::new(&mut state);
    importer.walk(&top_level);
    importer.ask_about_macros(&top_level)?;
    importer.ask_about_templates(&unit);
    importer.finish();
    let files =
        unit.files().into_iter().map(PathBuf::from).filter(|file| !file.starts_with(scratch)).collect();
    drop(unit);

    progress::step("instantiating templates");
    probes::answer_all(&mut state, &precompiled)?;
    let (own_files, versions) = (state.files.library().map(PathBuf::from).collect(), state.versions());
    let exposures = state.unnameable.exposures().cloned().collect();
    Ok(Parsed {
        api: state.into_api(),
        language,
        precompiled,
        files,
        own_files,
        outermost_names,
        versions,
        exposures,
    })
}

fn attempt(setup: &Setup, main: &Path, language: Language) -> Result<Attempt> {
    // A compiler can have a sign of its own for `char`, with no flag to show it.
    let Probe { target, header_folders } = setup.toolchain.probe(language)?;
    let own = [
        format!("-x{}", language.name()),
        format!("--target={}", target.triple),
        format!("-f{}signed-char", if target.is_char_signed { "" } else { "un" }),
    ];
    let empty = main.with_file_name("empty");
    std::fs::write(&empty, "").map_err(Error::file(&empty))?;
    let mut flags = Unit::usable_flags(&empty, &[&own[..], &setup.toolchain.flags(language)].concat())?;
    flags.extend(Unit::standard_header_flags(&header_folders)?);
    flags.extend((target.cxx_library == CxxLibrary::Libcxx).then(|| ONE_SPELLING.to_owned()));

    // The compiler reads what `-include` names before the shim's first line, too.
    let glue = format!("-include{}", main.with_file_name(shim::GLUE_NAME).display());
    let unit = Unit::headers(
        main,
        &[flags.clone(), Vec::from_iter((language == Language::Cxx).then_some(glue))].concat(),
    )?;
    Ok(Attempt { language, flags, errors: unit.errors(), unit, target })
}

fn parse_headers(setup: &Setup, main: &Path) -> Result<Attempt> {
    let attempt = |language| attempt(setup, main, language);
    let mut best = attempt(setup.language().unwrap_or(Language::C))?;
    if !best.errors.is_empty() && setup.language().is_none() {
        let as_cxx = attempt(Language::Cxx)?;
        // A missing `<string>` ends the C parse with one error, however many C++ would find.
        let lacks_header = best.errors.iter().any(|error| {
            error.message.ends_with("file not found")
                && as_cxx.errors.iter().all(|other| other.message != error.message)
        });
        if lacks_header || as_cxx.errors.len() < best.errors.len() {
            best = as_cxx;
        }
    }
    if best.errors.is_empty() {
        return Ok(best);
    }
    let errors = best.errors;
    let mut lines: Vec<String> =
        errors.iter().take(SHOWN_ERRORS).map(|error| describe(error, setup, main)).collect();
    if errors.len() > SHOWN_ERRORS {
        lines.push(format!("and {} more errors", errors.len() - SHOWN_ERRORS));
    }
    Err(Error::Header(lines.join("\n")))
}

/// clang's message. The file that includes the headers is ours, so it is not named.
fn describe(error: &Diagnostic, setup: &Setup, main: &Path) -> String {
    if Path::new(&error.place.file) != main {
        return error.formatted.clone();
    }
    let line = error.place.line as usize;
    match setup.headers.get(line.wrapping_sub(1)) {
        Some(header) if error.message.ends_with("file not found") => {
            format!("cannot find the header {header}")
        }
        _ if !setup.preset.extra.is_empty() && line > setup.headers.len() => {
            format!("{}:{}: error: {}", files::EXTRA, line - setup.headers.len(), error.message)
        }
        // An unclosed brace is found at the end of everything; its note says where it opened.
        _ => match error.notes.iter().map(|note| &note.0).find(|place| Path::new(&place.file) != main) {
            Some(place) => format!("{place}: error: {}", error.message),
            None => format!("at the end of {}: error: {}", setup.preset.header_names(), error.message),
        },
    }
}
