//! Parsing a file, and what clang says about it.

use std::ffi::{CString, c_uint};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::ptr::null_mut;

use clang_sys::*;

use super::{Cursor, api, call, position, text, watchdog};
use crate::model::ir::Location;
use crate::{Error, Result};

/// A parsed file.
pub struct Unit {
    index: CXIndex,
    raw: CXTranslationUnit,
}

/// A unit on its way from the thread that parsed it.
struct Handed(Unit);

// SAFETY: libclang lets any one thread at a time use a unit, and no cursor of this one exists yet.
unsafe impl Send for Handed {}

/// An error in a parsed file.
#[derive(Debug)]
pub struct Diagnostic {
    pub message: String,
    /// As clang prints it, with the file and line.
    pub formatted: String,
    pub place: Location,
    /// Where each of its notes is, and whether the note tells what led the compiler there.
    pub notes: Vec<(Location, bool)>,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub text: String,
    pub offset: u32,
}

fn is_cxx(flags: &[String]) -> bool {
    flags.iter().any(|flag| flag == "-xc++")
}

fn c_string(bytes: &[u8]) -> Result<CString> {
    CString::new(bytes).map_err(|_| Error::Libclang("a path or flag contains a NUL".into()))
}

impl Unit {
    /// Parses headers, keeping their macros, in a form that can be precompiled.
    pub fn headers(file: &Path, flags: &[String]) -> Result<Self> {
        let keep_macros = CXTranslationUnit_DetailedPreprocessingRecord;
        // C++ is parsed to its end, or every probe would instantiate the templates and vtables that the headers use.
        let unfinished = if is_cxx(flags) { CXTranslationUnit_None } else { CXTranslationUnit_Incomplete };
        Self::parse(
            file,
            &[flags, &["-w".to_owned()]].concat(),
            keep_macros | CXTranslationUnit_ForSerialization | unfinished,
        )
    }

    /// The flags that libclang takes. It reads the `empty` file to tell.
    ///
    /// Leaving out one that only gcc knows is harmless, since the compiler has the last word on what it means.
    pub fn usable_flags(empty: &Path, flags: &[String]) -> Result<Vec<String>> {
        api::load()?;
        let works = |flags: &[String]| {
            Self::parse(empty, flags, CXTranslationUnit_None).is_ok_and(|unit| {
                // What is wrong with a file that a flag includes shows later, with its place.
                unit.errors()
                    .iter()
                    .all(|it| !it.place.file.is_empty() || it.message.ends_with("file not found"))
            })
        };
        // Probes rely on warnings, and only on their own.
        let is_about_warnings = |flag: &str| {
            flag == "-w"
                || flag.starts_with("-pedantic")
                || flag.starts_with("-W") && !flag.starts_with("-Wno-")
        };
        let mut wanted = flags.to_vec();
        wanted.retain(|flag| !is_about_warnings(flag) || flag.starts_with("-Wp,"));
        if works(&wanted) {
            return Ok(wanted);
        }
        let mut usable = Vec::new();
        for group in wanted.chunk_by(|flag, next| !next.starts_with('-') || flag.starts_with("-X")) {
            if works(&[&usable, group].concat()) {
                usable.extend_from_slice(group);
            }
        }
        Ok(usable)
    }

    /// The flags that make libclang read the standard headers of a compiler that looks in these `folders`.
    ///
    /// Each compiler's own headers, such as `stdarg.h`, use its builtins, so libclang's stand in their place.
    pub fn standard_header_flags(folders: &[PathBuf]) -> Result<Vec<String>> {
        let builtin = api::load()?.resource_dir.as_ref().map(|dir| dir.join("include"));
        let is_builtin = |it: &Path| it.join("stdarg.h").exists() && !it.join("stdio.h").exists();
        let mut folders = Vec::from_iter(folders.iter().filter(|it| !it.ends_with("include-fixed")));
        let at = folders.iter().position(|it| is_builtin(it)).unwrap_or(folders.len());
        folders.retain(|it| !is_builtin(it));
        folders.splice(at..at, &builtin);
        // Unlike those of `-isystem`, these come after the folders of `CPLUS_INCLUDE_PATH`.
        let flags = |folder: &PathBuf| {
            ["-Xclang", "-internal-isystem", "-Xclang", &folder.to_string_lossy()].map(String::from)
        };
        Ok(["-nostdinc".to_owned()].into_iter().chain(folders.into_iter().flat_map(flags)).collect())
    }

    fn parse(file: &Path, flags: &[String], options: CXTranslationUnit_Flags) -> Result<Self> {
        let resources =
            api::load()?.resource_dir.as_ref().map(|dir| format!("-resource-dir={}", dir.display()));
        let fixed = ["-ferror-limit=0", "-ftemplate-backtrace-limit=0", "-fno-spell-checking"];
        let comments = ["-fparse-all-comments", "-fretain-comments-from-system-headers"];
        // With C++20's modules on, clang refuses precompiled headers that kept their macros.
        let ours = fixed.into_iter().chain(["-fno-cxx-modules"]).chain(comments).chain(resources.as_deref());
        let all = ours.chain(flags.iter().map(String::as_str));
        let owned = all.map(|flag| c_string(flag.as_bytes())).collect::<Result<Vec<_>>>()?;
        let name = c_string(file.as_os_str().as_bytes())?;

        let (outcome, Handed(unit)) = watchdog::watch(move || {
            let arguments: Vec<_> = owned.iter().map(|flag| flag.as_ptr()).collect();
            let (start, count) = (arguments.as_ptr(), arguments.len() as i32);
            let (index, name, mut raw) = (call!(clang_createIndex(1, 0)), name.as_ptr(), null_mut());
            let outcome = call!(clang_parseTranslationUnit2(
                index,
                name,
                start,
                count,
                null_mut(),
                0,
                options,
                &mut raw
            ));
            (outcome, Handed(Self { index, raw }))
        })?;
        match outcome {
            CXError_Success => Ok(unit),
            CXError_Crashed => Err(Error::Libclang("it crashed".into())),
            _ => Err(Error::Libclang(format!("it refuses the flags `{}`", flags.join(" ")))),
        }
    }

    pub fn cursor(&self) -> Cursor<'_> {
        Cursor::new(call!(clang_getTranslationUnitCursor(self.raw)))
    }

    pub fn errors(&self) -> Vec<Diagnostic> {
        let place = |diagnostic| position(call!(clang_getDiagnosticLocation(diagnostic))).0;
        let mut errors = Vec::new();
        for index in 0..call!(clang_getNumDiagnostics(self.raw)) {
            let raw = call!(clang_getDiagnostic(self.raw, index));
            if call!(clang_getDiagnosticSeverity(raw)) >= CXDiagnostic_Error {
                let notes = call!(clang_getChildDiagnostics(raw));
                let notes = (0..call!(clang_getNumDiagnosticsInSet(notes))).filter_map(|at| {
                    let note = call!(clang_getDiagnosticInSet(notes, at));
                    let message = text(call!(clang_getDiagnosticSpelling(note)));
                    let is_cause = message.starts_with("in ") || message.starts_with("while ");
                    (!message.starts_with("in file included")).then(|| (place(note), is_cause))
                });
                let style = CXDiagnostic_DisplaySourceLocation | CXDiagnostic_DisplayColumn;
                errors.push(Diagnostic {
                    message: text(call!(clang_getDiagnosticSpelling(raw))),
                    formatted: text(call!(clang_formatDiagnostic(raw, style))),
                    place: place(raw),
                    notes: notes.collect(),
                });
            }
            call!(clang_disposeDiagnostic(raw));
        }
        errors
    }

    /// Every file that was read.
    pub fn files(&self) -> Vec<String> {
        extern "C" fn collect(file: CXFile, _: *mut CXSourceLocation, _: c_uint, files: CXClientData) {
            // SAFETY: `files` is the vector below.
            unsafe { &mut *files.cast::<Vec<String>>() }.push(text(call!(clang_getFileName(file))));
        }
        let mut files = Vec::<String>::new();
        call!(clang_getInclusions(self.raw, collect, (&raw mut files).cast()));
        files
    }

    fn location(&self, file: &str, offset: u32) -> CXSourceLocation {
        let name = CString::new(file).unwrap_or_default();
        call!(clang_getLocationForOffset(self.raw, call!(clang_getFile(self.raw, name.as_ptr())), offset))
    }

    /// The tokens of a whole file, if its text contains `word`.
    pub fn tokens_if_it_has(&self, file: &str, word: &str) -> Vec<Token> {
        let (name, mut len) = (CString::new(file).unwrap_or_default(), 0);
        let handle = call!(clang_getFile(self.raw, name.as_ptr()));
        if handle.is_null() {
            return Vec::new();
        }
        let start = call!(clang_getFileContents(self.raw, handle, &mut len));
        // SAFETY: libclang keeps the contents for as long as the unit.
        let contents = (!start.is_null()).then(|| unsafe { std::slice::from_raw_parts(start.cast(), len) });
        if !contents.is_some_and(|contents| String::from_utf8_lossy(contents).contains(word)) {
            return Vec::new();
        }
        tokens(self.raw, call!(clang_getRange(self.location(file, 0), self.location(file, len as u32))))
    }

    /// The innermost declaration or directive that covers a place.
    pub fn cursor_at(&self, file: &str, offset: u32) -> Cursor<'_> {
        Cursor::new(call!(clang_getCursor(self.raw, self.location(file, offset))))
    }

    /// Saves the parse in `folder`, so that short files can be parsed after it in milliseconds.
    pub fn precompile(&self, folder: &Path, flags: &[String]) -> Result<Precompiled> {
        let file = folder.join("headers.pch");
        let name = c_string(file.as_os_str().as_bytes())?;
        if call!(clang_saveTranslationUnit(self.raw, name.as_ptr(), 0)) != CXSaveError_None {
            return Err(Error::Libclang(format!("it cannot write {}; is the disk full?", file.display())));
        }
        let flags =
            flags.iter().cloned().chain(["-include-pch".to_owned(), file.display().to_string()]).collect();
        Ok(Precompiled { file: folder.join("probe"), flags })
    }
}

pub(super) fn tokens(unit: CXTranslationUnit, range: CXSourceRange) -> Vec<Token> {
    let (mut start, mut count) = (null_mut(), 0);
    call!(clang_tokenize(unit, range, &mut start, &mut count));
    // SAFETY: libclang made `count` tokens at `start`.
    let all = (0..count as usize).map(|index| unsafe { *start.add(index) });
    let found = all.filter(|&token| call!(clang_getTokenKind(token)) != CXToken_Comment).map(|token| Token {
        text: text(call!(clang_getTokenSpelling(unit, token))).replace("\\\r\n", "").replace("\\\n", ""),
        offset: position(call!(clang_getTokenLocation(unit, token))).1,
    });
    let found = found.collect();
    call!(clang_disposeTokens(unit, start, count));
    found
}

impl Drop for Unit {
    fn drop(&mut self) {
        call!(clang_disposeTranslationUnit(self.raw));
        call!(clang_disposeIndex(self.index));
    }
}

/// Headers that have been parsed once.
pub struct Precompiled {
    file: PathBuf,
    flags: Vec<String>,
}

impl Precompiled {
    /// Parses `source` as if it followed the headers.
    pub fn parse(&self, source: &str) -> Result<Unit> {
        self.parse_with(source, &self.flags)
    }

    /// The errors of `source`. Without warnings to look for, this is much quicker than `parse`.
    pub fn check(&self, source: &str) -> Result<Vec<Diagnostic>> {
        Ok(self.parse_with(source, &[&self.flags[..], &["-w".to_owned()]].concat())?.errors())
    }

    fn parse_with(&self, source: &str, flags: &[String]) -> Result<Unit> {
        std::fs::write(&self.file, source).map_err(Error::file(&self.file))?;
        Unit::parse(&self.file, flags, CXTranslationUnit_None)
    }

    pub fn is_cxx(&self) -> bool {
        is_cxx(&self.flags)
    }

    /// The same headers, with a source file of its own for another thread.
    pub fn numbered(&self, number: usize) -> Self {
        Self { file: self.file.with_extension(number.to_string()), flags: self.flags.clone() }
    }

    /// Whether the error stands in that source itself, and not in a header that it uses.
    pub fn is_in_source(&self, error: &Diagnostic) -> bool {
        Path::new(&error.place.file) == self.file
    }

    /// The line of that source which has an error, or whose use of a template led to it.
    pub fn line_to_blame(&self, error: &Diagnostic) -> Option<usize> {
        let causes = error.notes.iter().filter(|note| note.1).map(|note| &note.0);
        let mut places = [&error.place].into_iter().chain(causes);
        places.rfind(|place| Path::new(&place.file) == self.file).map(|place| place.line as usize)
    }
}
