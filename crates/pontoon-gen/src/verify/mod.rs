//! Finds the pieces of a shim that do not compile or link, so that users never see them fail.
//!
//! libclang checks first, in a fraction of a second against the precompiled headers. Then the real
//! compiler builds the shim, and its object file tells which symbols each wrapper needs.

mod libraries;
mod object;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

pub use libraries::find_library;
pub use object::Data;

use crate::parse::Parsed;
use crate::preset::Language;
use crate::setup::Setup;
use crate::shim::{Failures, Listing, Piece};
use crate::skip::Skip;
use crate::toolchain::{failure, output, run};
use crate::{Error, Result};

/// How many pieces libclang gets at once. An error costs another pass over its batch alone.
const BATCH: usize = 1000;

/// What the compilers and the libraries have said so far.
#[derive(Default)]
pub struct Findings {
    pub failures: Failures,
    /// The bytes of each constant.
    pub data: HashMap<String, Data>,
    /// The functions that are loaded at first use and that the headers' inline functions call.
    pub called_by_shim: HashSet<String>,
    /// Every symbol that a program can link to. `None` if no library was named, so that nothing is known.
    exports: Option<HashSet<String>>,
}

impl Findings {
    pub fn require_export(&self, symbol: &str) -> Result<(), Skip> {
        let is_there = self.exports.as_ref().is_none_or(|exports| exports.contains(symbol));
        if is_there { Ok(()) } else { Err(Skip::NotExported(object::demangle(symbol))) }
    }
}

pub struct Verifier<'v> {
    setup: &'v Setup<'v>,
    parsed: &'v Parsed,
    folder: &'v Path,
    opt_level: &'v str,
    pub findings: Findings,
    /// The object files of the preset's sources, then of the shim.
    pub objects: Vec<PathBuf>,
    /// The pieces that libclang has accepted.
    passed: HashSet<String>,
    /// The pieces in the shim's object file, if it may be linked as it is.
    compiled: Option<HashSet<String>>,
}

impl<'v> Verifier<'v> {
    /// Compiles the preset's sources into `folder`, and reads what they and the libraries export.
    pub fn new(setup: &'v Setup, parsed: &'v Parsed, folder: &'v Path, opt_level: &'v str) -> Result<Self> {
        let mut objects = Vec::new();
        for (at, source) in setup.sources.iter().enumerate() {
            let (object, flags) =
                (folder.join(format!("source-{at}.o")), setup.native.flags_for(Language::of_source(source)));
            output(&mut setup.toolchain.compile(source, &object, &flags, opt_level))?;
            objects.push(object);
        }
        let exports = libraries::exports(setup, parsed.language, &objects)?;
        objects.push(folder.join("shim.o"));
        Ok(Self {
            setup,
            parsed,
            folder,
            opt_level,
            findings: Findings { exports, ..Findings::default() },
            objects,
            passed: HashSet::new(),
            compiled: None,
        })
    }

    /// Checks the pieces. Returns whether anything new was found, so that lowering has to run again.
    pub fn check(&mut self, pieces: &[Piece], loaded: &HashSet<String>) -> Result<bool> {
        if self
            .compiled
            .as_ref()
            .is_some_and(|compiled| pieces.iter().all(|piece| compiled.contains(&piece.symbol)))
        {
            return Ok(false);
        }
        self.compiled = None;
        if !self.check_with_libclang(pieces)? && !self.compile(pieces)? {
            self.read_object(pieces, loaded)?;
        }
        Ok(true)
    }

    fn fail(&mut self, piece: &Piece, skip: Skip) {
        self.findings.failures.entry(piece.symbol.clone()).or_insert(skip);
    }

    /// Returns whether libclang refused any piece.
    fn check_with_libclang(&mut self, pieces: &[Piece]) -> Result<bool> {
        let before = self.findings.failures.len();
        let (shared, own): (Vec<&Piece>, Vec<&Piece>) = pieces.iter().partition(|piece| piece.is_shared);
        let unchecked: Vec<&Piece> =
            own.into_iter().filter(|piece| !self.passed.contains(&piece.symbol)).collect();
        for batch in unchecked.chunks(BATCH) {
            self.check_batch(&shared, batch.to_vec())?;
        }
        Ok(self.findings.failures.len() > before)
    }

    /// A template's error is shown only for the first piece that needs it, so a batch has passed
    /// only when it has no error at all.
    fn check_batch(&mut self, shared: &[&Piece], mut batch: Vec<&Piece>) -> Result<()> {
        let precompiled = &self.parsed.precompiled;
        loop {
            let is_alive = |piece: &Piece| !self.findings.failures.contains_key(&piece.symbol);
            batch.retain(|piece| is_alive(piece));
            let is_used =
                |it: &&&Piece| is_alive(it) && batch.iter().any(|piece| piece.text.contains(&it.symbol));
            let pieces: Vec<Piece> =
                shared.iter().filter(is_used).chain(&batch).map(|&it| it.clone()).collect();
            let listing = Listing::new("", &pieces);
            let errors = if batch.is_empty() { Vec::new() } else { precompiled.check(&listing.text)? };
            let Some(first) = errors.first() else {
                self.passed.extend(batch.iter().map(|piece| piece.symbol.clone()));
                return Ok(());
            };

            let blame = |error| Some((listing.piece_at(precompiled.line_to_blame(error)?)?, error));
            let mut blamed: Vec<_> = errors.iter().filter_map(blame).collect();
            match batch[..] {
                _ if !blamed.is_empty() => {}
                [only] => blamed.push((only, first)),
                // A virtual method that a vtable needs fails with no word of which piece needed that.
                _ => {
                    let (left, right) = batch.split_at(batch.len() / 2);
                    return [left, right]
                        .into_iter()
                        .try_for_each(|half| self.check_batch(shared, half.to_vec()));
                }
            }
            for (piece, error) in blamed {
                self.fail(piece, Skip::DoesNotCompile(error.message.clone()));
            }
        }
    }

    /// Returns whether the compiler refused any piece.
    fn compile(&mut self, pieces: &[Piece]) -> Result<bool> {
        let Some(messages) = self.try_compile(pieces)? else { return Ok(false) };
        let language = self.parsed.language;
        let listing = Listing::new(&crate::emit::shim_start(self.setup, language), pieces);
        let blamed = blame(&messages, &format!("{}:", crate::emit::shim_name(language)), &listing);
        if blamed.is_empty() {
            // No message points into the shim, so halving finds the first piece that breaks it.
            let failure = |problem| failure(&self.setup.toolchain.compiler(language), problem);
            if let Some(messages) = self.try_compile(&[])? {
                return Err(failure(format!("cannot compile the headers, though clang can:\n{messages}")));
            }
            let (mut good, mut bad) = (0, pieces.len());
            while bad - good > 1 {
                let middle = good.midpoint(bad);
                *(if self.try_compile(&pieces[..middle])?.is_some() { &mut bad } else { &mut good }) = middle;
            }
            let message = messages.lines().find_map(|line| Some(line.split_once("error: ")?.1));
            self.fail(
                &pieces[good],
                Skip::DoesNotCompile(
                    message.ok_or_else(|| failure(format!("failed:\n{messages}")))?.to_owned(),
                ),
            );
        }
        blamed.into_iter().for_each(|(piece, message)| self.fail(piece, Skip::DoesNotCompile(message)));
        Ok(true)
    }

    /// The compiler's messages, if it fails.
    fn try_compile(&self, pieces: &[Piece]) -> Result<Option<String>> {
        let language = self.parsed.language;
        let source = self.folder.join(crate::emit::shim_name(language));
        std::fs::write(&source, crate::emit::shim(self.setup, language, pieces))
            .map_err(Error::file(&source))?;
        let flags = self.setup.native.flags_for(language);
        let mut command =
            self.setup.toolchain.compile(&source, &self.folder.join("shim.o"), &flags, self.opt_level);
        let done = run(command.args((language == Language::Cxx).then_some("-ftemplate-backtrace-limit=0")))?;
        Ok((!done.status.success()).then(|| String::from_utf8_lossy(&done.stderr).into_owned()))
    }

    fn read_object(&mut self, pieces: &[Piece], loaded: &HashSet<String>) -> Result<()> {
        let path = self.folder.join("shim.o");
        let bytes = std::fs::read(&path).map_err(Error::file(&path))?;
        let shim = object::Object::parse(&bytes)
            .map_err(|error| Error::Bug(format!("the shim's object file is unreadable: {error}")))?;
        let called = shim.undefined().filter(|symbol| loaded.contains(*symbol));
        self.findings.called_by_shim.extend(called.map(Into::into));
        let forwarder = self.setup.forwarder_prefix();
        let missing = shim.missing(|symbol| {
            loaded.contains(symbol.strip_prefix(&forwarder).unwrap_or(symbol))
                || self.findings.require_export(symbol).is_ok()
        });
        let mut runs_at_start = false;
        for piece in pieces {
            if let Some(symbol) = shim.section_of(&piece.symbol).and_then(|section| missing.get(&section)) {
                self.fail(piece, Skip::NotExported(object::demangle(symbol)));
            } else if piece.is_data {
                match shim.data(&piece.symbol) {
                    Some(data) => _ = self.findings.data.insert(piece.symbol.clone(), data),
                    None => {
                        runs_at_start = true;
                        self.fail(piece, Skip::NotConstant);
                    }
                }
            }
        }
        // The linker drops a wrapper that nothing calls, but never an initializer.
        self.compiled = (!runs_at_start).then(|| pieces.iter().map(|piece| piece.symbol.clone()).collect());
        Ok(())
    }
}

/// The piece behind each error. gcc says where a template was needed before the error, clang after it.
fn blame<'p>(messages: &str, shim: &str, listing: &Listing<'p>) -> Vec<(&'p Piece, String)> {
    let (mut blamed, mut needed_by, mut unblamed) = (Vec::new(), None, None);
    for line in messages.lines() {
        let place = line.split_once(shim).and_then(|(_, rest)| rest.split(':').next()?.parse().ok());
        let piece = place.and_then(|line| listing.piece_at(line));
        if let Some((_, message)) = line.split_once("error: ") {
            unblamed = None;
            match piece.or(needed_by) {
                Some(piece) => blamed.push((piece, message.to_owned())),
                None => unblamed = Some(message.to_owned()),
            }
        } else if line.contains("required from") || line.contains("in 'constexpr' expansion") {
            needed_by = piece.or(needed_by);
        } else if line.contains(": In ") {
            needed_by = None;
        } else if let Some((piece, message)) = piece.and_then(|piece| Some((piece, unblamed.take()?))) {
            blamed.push((piece, message));
        }
    }
    blamed
}
