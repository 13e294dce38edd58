//! Finds the pieces of a shim that do not compile or link, so that users never see them fail.
//!
//! libclang checks first, in a fraction of a second against the precompiled headers. Then the real
//! compiler builds the shim, and its object file tells which symbols each wrapper needs.

mod blame;
mod compile;
mod object;
mod screen;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use pontoon_shim::target::ObjectFormat;
use pontoon_shim::{jobs, progress};

pub use compile::{Compiler, divide};
pub use screen::screen;

use crate::config::setup::Setup;
use crate::linkage::{Symbols, demangle};
use crate::model::skip::Skip;
use crate::parse::Parsed;
use crate::shim::{Findings, Piece};
use crate::{Error, Result};

/// An object file of a shim. A split one with more headers can use it too.
#[derive(Clone, Debug)]
pub struct Compiled {
    /// The file.
    pub object: PathBuf,
    /// The pieces that mean the same there.
    pub symbols: HashSet<String>,
}

pub struct Verifier<'v> {
    setup: &'v Setup<'v>,
    parsed: &'v Parsed,
    symbols: &'v Symbols,
    folder: &'v Path,
    opt_level: &'v str,
    pub findings: Findings,
    /// The object files that it has made.
    pub made: Vec<Compiled>,
    /// Those that earlier builds have made, and whether this one needs each.
    earlier: Vec<(&'v Compiled, bool)>,
    /// The pieces that libclang has seen.
    screened: HashSet<String>,
    /// The pieces in the shim's object files.
    compiled: HashSet<String>,
    files_written: usize,
}

impl<'v> Verifier<'v> {
    pub fn new(
        setup: &'v Setup,
        parsed: &'v Parsed,
        symbols: &'v Symbols,
        folder: &'v Path,
        opt_level: &'v str,
        earlier: &'v [Compiled],
    ) -> Self {
        Self {
            setup,
            parsed,
            symbols,
            folder,
            opt_level,
            findings: Findings::default(),
            made: Vec::new(),
            earlier: earlier.iter().map(|it| (it, false)).collect(),
            screened: HashSet::new(),
            compiled: HashSet::new(),
            files_written: 0,
        }
    }

    /// Adds to the findings, and compiles the pieces once libclang refuses none.
    pub fn check(&mut self, pieces: &[Piece], loaded: &HashSet<String>) -> Result<()> {
        if self.check_with_libclang(pieces)? { Ok(()) } else { self.compile(pieces, loaded) }
    }

    /// Whether the object files hold every piece.
    pub fn has_compiled(&self, pieces: &[Piece]) -> bool {
        self.objects().next().is_some() && pieces.iter().all(|piece| self.compiled.contains(&piece.symbol))
    }

    /// The object files of the shim. The linker takes a wrapper from the first that has it.
    pub fn objects(&self) -> impl Iterator<Item = &PathBuf> {
        let reused = self.earlier.iter().filter(|(_, is_needed)| *is_needed).map(|(it, _)| *it);
        self.made.iter().chain(reused).map(|it| &it.object)
    }

    /// Replaces each object file of a C++ shim with LLVM's form of it.
    pub fn compile_for_lto(&mut self) -> Result<()> {
        for Compiled { object, .. } in &mut self.made {
            let source = object.with_extension("cpp");
            *object = pontoon_shim::lto::compile(&self.setup.toolchain, &source, object, self.opt_level)?;
        }
        Ok(())
    }

    fn fail(&mut self, piece: &Piece, skip: Skip) {
        self.findings.failures.entry(piece.symbol.clone()).or_insert(skip);
    }

    /// Returns whether libclang refused any piece.
    fn check_with_libclang(&mut self, pieces: &[Piece]) -> Result<bool> {
        let before = self.findings.failures.len();
        let (shared, own): (Vec<&Piece>, Vec<&Piece>) = pieces.iter().partition(|piece| piece.is_shared);
        let unchecked: Vec<&Piece> =
            own.into_iter().filter(|piece| !self.screened.contains(&piece.symbol)).collect();
        progress::step(format!("trying {} wrappers", unchecked.len()));
        for (symbol, message) in screen(&self.parsed.precompiled, &shared, &unchecked)? {
            self.findings.failures.entry(symbol).or_insert(Skip::DoesNotCompile(message));
        }
        self.screened.extend(unchecked.iter().map(|piece| piece.symbol.clone()));
        Ok(self.findings.failures.len() > before)
    }

    /// Compiles the pieces that no object file has yet, and notes what the compiler refuses.
    fn compile(&mut self, pieces: &[Piece], loaded: &HashSet<String>) -> Result<()> {
        if !self.setup.preset.split {
            self.compiled.clear();
            self.made.clear();
        }
        for at in 0..self.earlier.len() {
            let Compiled { object, symbols } = self.earlier[at].0;
            let is_gained = |it: &&Piece| symbols.contains(&it.symbol) && !self.compiled.contains(&it.symbol);
            let gained = Vec::from_iter(pieces.iter().filter(is_gained).cloned());
            if !gained.is_empty() {
                self.read_object(object, &gained, loaded)?;
                self.earlier[at].1 = true;
            }
        }
        if self.has_compiled(pieces) {
            return Ok(());
        }
        let files = divide(pieces, &self.compiled, self.setup.preset.split, jobs::most());
        progress::step(format!("compiling {} wrappers", files.iter().map(Vec::len).sum::<usize>()));
        let compiler = Compiler::new(self.setup, self.parsed.language, self.folder, self.opt_level);
        let first = self.files_written;
        self.files_written += files.len();
        let outcomes =
            jobs::in_parallel(&files, |at, file| compiler.compile(&format!("{}-shim", first + at), file));
        progress::step("checking what they link to");
        for (file, outcome) in files.iter().zip(outcomes) {
            match outcome? {
                Ok(object) => {
                    self.read_object(&object, file, loaded)?;
                    let symbols =
                        file.iter().filter(|it| !it.is_contextual).map(|it| it.symbol.clone()).collect();
                    self.made.push(Compiled { object, symbols });
                }
                Err(refused) => {
                    refused.into_iter().for_each(|(piece, why)| self.fail(piece, Skip::DoesNotCompile(why)));
                }
            }
        }
        Ok(())
    }

    fn read_object(&mut self, path: &Path, pieces: &[Piece], loaded: &HashSet<String>) -> Result<()> {
        let bytes = std::fs::read(path).map_err(Error::file(path))?;
        let shim = match self.parsed.api.target.objects {
            ObjectFormat::Elf(_) => object::Object::parse(&bytes),
        };
        let shim =
            shim.map_err(|error| Error::Bug(format!("the shim's object file is unreadable: {error}")))?;
        let called = shim.undefined().filter(|symbol| loaded.contains(*symbol));
        self.findings.called_by_shim.extend(called.map(Into::into));
        let forwarder = self.symbols.forwarder_prefix();
        let missing = shim.missing(|symbol| {
            loaded.contains(symbol.strip_prefix(&forwarder).unwrap_or(symbol))
                || self.symbols.require_export(symbol).is_ok()
        });
        for piece in pieces {
            if let Some(symbol) = shim.section_of(&piece.symbol).and_then(|section| missing.get(&section)) {
                self.fail(piece, Skip::NotExported(demangle(symbol)));
            }
        }
        // The linker drops a wrapper that nothing calls, with what it needs.
        self.compiled.extend(pieces.iter().map(|piece| piece.symbol.clone()));
        Ok(())
    }
}
