//! Headers to [`Api`]. With `clang`, the only stage that sees libclang.
//!
//! A first pass walks the headers. What only the compiler can answer (a macro's type, a template's
//! members, a class's traits) is asked in probes, short files parsed after the precompiled headers.

#![allow(non_upper_case_globals, reason = "libclang's constants are matched by name")]

mod bounds;
mod declarations;
mod defaults;
mod files;
mod functions;
mod importer;
mod macros;
mod probes;
mod records;
mod templates;
mod types;

use std::path::{Path, PathBuf};

use crate::clang::{Diagnostic, Precompiled, Unit};
use crate::ir::Api;
use crate::preset::Language;
use crate::setup::Setup;
use crate::{Error, Result, shim};
use files::Files;
pub use files::{EXTRA, matches_path};
use importer::{Importer, State};

/// How many of clang's messages to show. The rest usually follow from the first.
const SHOWN_ERRORS: usize = 10;

pub struct Parsed {
    pub api: Api,
    pub language: Language,
    pub precompiled: Precompiled,
    /// Every header that was read.
    pub files: Vec<PathBuf>,
}

pub fn parse(setup: &Setup, scratch: &Path) -> Result<Parsed> {
    bounds::check_named_headers(setup)?;
    let main = scratch.join("headers");
    std::fs::write(&main, setup.prelude()).map_err(Error::file(&main))?;
    let (language, unit) = parse_headers(setup, &main)?;

    let top_level = unit.cursor().children();
    let mut state = State::new(setup, language, Files::new(setup, &main, &top_level));
    bounds::check_declarations(&top_level, &state.files)?;
    let precompiled = unit.precompile(scratch, &setup.clang_flags(language))?;
    let mut importer = Importer::new(&mut state);
    importer.walk(&top_level);
    importer.ask_about_macros(&top_level)?;
    importer.ask_about_templates(&unit);
    importer.finish();
    let files =
        unit.files().into_iter().map(PathBuf::from).filter(|file| !file.starts_with(scratch)).collect();
    drop(unit);

    probes::answer_all(&mut state, &precompiled)?;
    Ok(Parsed { api: state.into_api(), language, precompiled, files })
}

fn parse_headers(setup: &Setup, main: &Path) -> Result<(Language, Unit)> {
    let attempt = |language| -> Result<(Language, Unit, Vec<Diagnostic>)> {
        let mut flags = setup.clang_flags(language);
        if language == Language::Cxx {
            flags.insert(0, format!("-include{}", main.with_file_name(shim::GLUE_NAME).display()));
        }
        let unit = Unit::headers(main, &flags)?;
        let errors = unit.errors();
        Ok((language, unit, errors))
    };
    let mut best = attempt(setup.language().unwrap_or(Language::C))?;
    if !best.2.is_empty() && setup.language().is_none() {
        let as_cxx = attempt(Language::Cxx)?;
        // A missing `<string>` ends the C parse with one error, however many C++ would find.
        let lacks_header = best.2.iter().any(|error| {
            error.message.ends_with("file not found")
                && as_cxx.2.iter().all(|other| other.message != error.message)
        });
        if lacks_header || as_cxx.2.len() < best.2.len() {
            best = as_cxx;
        }
    }
    let (language, unit, errors) = best;
    if errors.is_empty() {
        return Ok((language, unit));
    }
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
            None => format!("at the end of {}: error: {}", setup.headers.join(", "), error.message),
        },
    }
}
