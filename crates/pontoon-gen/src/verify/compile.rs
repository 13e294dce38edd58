//! Building the shim with the real compiler, and finding which pieces it refuses.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use pontoon_shim::check::blame;
use pontoon_shim::{Toolchain, run};

use crate::config::preset::Language;
use crate::config::setup::Setup;
use crate::shim::{Listing, Piece, files, needed};
use crate::{Error, Result};

/// The most pieces in one file of a split shim. The compiler's memory grows with it, but each further file
/// reads the headers again.
const FILE_SIZE: usize = 18_000;
/// Fewer pieces are not worth a compiler of their own.
const FEWEST_IN_FILE: usize = 2_000;

/// An object file, or the pieces that were refused, each with the compiler's message.
pub type Outcome<'p> = Result<PathBuf, Vec<(&'p Piece, String)>>;

/// The pieces that are not `compiled`, as one file or, if the shim may be `split`, as enough for so many `jobs`.
pub fn divide(pieces: &[Piece], compiled: &HashSet<String>, split: bool, jobs: usize) -> Vec<Vec<Piece>> {
    let new: Vec<&Piece> = pieces.iter().filter(|piece| !compiled.contains(&piece.symbol)).collect();
    if !split || new.is_empty() {
        return vec![pieces.to_vec()];
    }
    let count = new.len().div_ceil(FILE_SIZE).max(jobs.min(new.len() / FEWEST_IN_FILE));
    // A shared piece may be new itself and used by nothing, and has to be compiled all the same.
    let with_what_they_use = |own: &[&Piece]| {
        let shared = needed(pieces.iter().filter(|piece| piece.is_shared), own).into_iter();
        shared.chain(own.iter().copied().filter(|piece| !piece.is_shared)).cloned().collect()
    };
    new.chunks(new.len().div_ceil(count)).map(with_what_they_use).collect()
}

/// What it takes to compile a file of pieces.
pub struct Compiler<'c> {
    toolchain: &'c Toolchain,
    language: Language,
    folder: &'c Path,
    opt_level: &'c str,
    is_split: bool,
    start: String,
}

impl<'c> Compiler<'c> {
    pub fn new(setup: &'c Setup, language: Language, folder: &'c Path, opt_level: &'c str) -> Self {
        let (is_split, start) = (setup.preset.split, files::start_of_shim(setup, language, None));
        Self { toolchain: &setup.toolchain, language, folder, opt_level, is_split, start }
    }

    /// `stem` tells the file from the others.
    pub fn compile<'p>(&self, stem: &str, pieces: &'p [Piece]) -> Result<Outcome<'p>> {
        let name = self.language.file(stem);
        let source = self.folder.join(&name);
        let Some(messages) = self.try_compile(&source, pieces)? else {
            return Ok(Ok(source.with_extension("o")));
        };
        let listing = Listing::new(&self.start, pieces);
        let blamed = blame(&messages, &source.to_string_lossy(), |line| listing.piece_at(line));
        if !blamed.is_empty() {
            return Ok(Err(blamed));
        }
        let failure = |problem| {
            Error::from(pontoon_shim::Error::tool(&self.toolchain.command(self.language, "0"), problem))
        };
        let message = messages.lines().find_map(|line| Some(line.split_once("error: ")?.1));
        let message = message.ok_or_else(|| failure(format!("failed:\n{messages}")))?;
        if let Some(messages) = self.try_compile(&source, &[])? {
            return Err(failure(format!("cannot compile the headers, though clang can:\n{messages}")));
        }
        // No message points into the shim, so halving finds the first piece that breaks it.
        let (mut good, mut bad) = (0, pieces.len());
        while bad - good > 1 {
            let middle = good.midpoint(bad);
            *(if self.try_compile(&source, &pieces[..middle])?.is_some() { &mut bad } else { &mut good }) =
                middle;
        }
        Ok(Err(vec![(&pieces[good], message.to_owned())]))
    }

    /// The compiler's messages, if it fails.
    fn try_compile(&self, source: &Path, pieces: &[Piece]) -> Result<Option<String>> {
        std::fs::write(source, Listing::new(&self.start, pieces).text).map_err(Error::file(source))?;
        release_memory();
        let mut command = self.toolchain.compile(source, &source.with_extension("o"), self.opt_level);
        command.args(pontoon_shim::split_flag(self.is_split, self.opt_level));
        let done =
            run(command.args((self.language == Language::Cxx).then_some("-ftemplate-backtrace-limit=0")))?;
        Ok((!done.status.success()).then(|| String::from_utf8_lossy(&done.stderr).into_owned()))
    }
}

/// glibc keeps the gigabyte that libclang has freed, and the compiler is about to need it.
fn release_memory() {
    // SAFETY: it has no precondition, and gives back only pages that no allocation uses.
    #[cfg(target_env = "gnu")]
    unsafe {
        libc::malloc_trim(0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shared_piece_that_nothing_uses_is_compiled_once() {
        let shared = Piece { is_shared: true, ..Piece::new("p", "shared", "struct $name {};") };
        let pieces = [shared, Piece::new("p", "own", "void $name() {}")];
        let symbols = |compiled: &[&Piece]| -> Vec<String> {
            let compiled = compiled.iter().map(|piece| piece.symbol.clone()).collect();
            divide(&pieces, &compiled, true, 1).concat().into_iter().map(|piece| piece.symbol).collect()
        };
        assert_eq!(symbols(&[]), [&*pieces[0].symbol, &pieces[1].symbol]);
        assert_eq!(symbols(&[&pieces[0]]), [&*pieces[1].symbol]);
    }
}
