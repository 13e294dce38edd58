//! Holding the headers to the [limits](crate::config::limits), before anything takes minutes or overflows a stack.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::path::Path;

use clang_sys::*;

use super::files::Files;
use crate::clang::{Cursor, Ty};
use crate::config::limits::{
    self, CONSTANT_BYTES, HEADER_BYTES, MACRO_TOKENS, SCOPE_DEPTH, TYPE_DEPTH, TYPE_PARTS,
};
use crate::config::setup::Setup;
use crate::{Error, Result};

/// How long a chain of macros is followed. They are measured in order, so most chains end at a known one.
const MACRO_CHAIN: u32 = 1000;

/// Refuses a named header that clang would wait for, or answer with a million errors.
pub fn check_named_headers(setup: &Setup) -> Result<()> {
    let mut files = setup.headers.iter().map(|header| &header.0).filter(|path| path.is_absolute());
    files.try_for_each(|file| check_file(Path::new(file)).map_err(Error::file(file)))
}

fn check_file(path: &Path) -> io::Result<()> {
    let data = path.metadata()?;
    if !data.is_file() {
        return Err(io::Error::other("it is a pipe or a device, and a header has to be a file"));
    }
    if data.len() > HEADER_BYTES {
        return Err(limits::too_large(HEADER_BYTES));
    }
    limits::start_of_text(&mut File::open(path)?).map(drop)
}

/// Refuses a declaration of the library's that passes a limit.
pub fn check_declarations(top_level: &[Cursor], files: &Files) -> Result<()> {
    let definitions =
        top_level.iter().filter(|it| it.kind() == CXCursor_MacroDefinition && !it.is_function_like());
    let macros = definitions.map(|cursor| (cursor.name(), *cursor)).collect();
    let (written, layers, expansions) = Default::default();
    Measures { files, macros, written, layers, expansions }.walk(top_level, 0)
}

fn is_huge_constant(cursor: Cursor) -> bool {
    let ty = cursor.ty().canonical();
    let is_constant = cursor.kind() == CXCursor_VarDecl && ty.is_const() && cursor.initializer().is_some();
    is_constant && ty.size().is_some_and(|size| size > CONSTANT_BYTES)
}

/// Each measure is remembered, since a few lines can describe a type of a trillion parts.
struct Measures<'m, 'u> {
    files: &'m Files,
    macros: HashMap<String, Cursor<'u>>,
    written: HashMap<Ty<'u>, (u32, u64)>,
    layers: HashMap<Ty<'u>, u32>,
    expansions: HashMap<String, u64>,
}

impl<'u> Measures<'_, 'u> {
    fn walk(&mut self, cursors: &[Cursor<'u>], depth: u32) -> Result<()> {
        for &cursor in cursors {
            let is_scope =
                cursor.is_record() || [CXCursor_Namespace, CXCursor_LinkageSpec].contains(&cursor.kind());
            let problem = if is_scope && depth >= SCOPE_DEPTH {
                Some(format!("nests namespaces or classes more than {SCOPE_DEPTH} deep"))
            } else if cursor.kind() != CXCursor_MacroExpansion && self.files.has(&self.files.locate(cursor)) {
                self.problem(cursor)
            } else {
                None
            };
            if let Some(problem) = problem {
                let (place, name) = (self.files.locate(cursor), cursor.name());
                return Err(Error::Header(format!(
                    "{place}: error: `{name}` {problem}, which is Pontoon's limit"
                )));
            }
            if is_scope {
                self.walk(&cursor.children(), depth + 1)?;
            }
        }
        Ok(())
    }

    fn problem(&mut self, cursor: Cursor<'u>) -> Option<String> {
        if cursor.kind() == CXCursor_MacroDefinition {
            let is_too_long = self.expansion(&cursor.name(), MACRO_CHAIN) > MACRO_TOKENS;
            return is_too_long.then(|| format!("expands to more than {MACRO_TOKENS} tokens"));
        }
        let ty = cursor.ty().valid()?;
        match (self.written(ty, TYPE_DEPTH), self.layers(ty.canonical(), TYPE_DEPTH)) {
            (None, _) => {
                Some(format!("nests templates, pointers, arrays or aliases more than {TYPE_DEPTH} deep"))
            }
            (_, None) => Some(format!("nests members or base classes more than {TYPE_DEPTH} deep")),
            (Some((_, parts)), _) if parts > TYPE_PARTS => {
                Some(format!("has a type of more than {TYPE_PARTS} parts"))
            }
            _ => is_huge_constant(cursor)
                .then(|| format!("is a constant of more than {} MiB", CONSTANT_BYTES >> 20)),
        }
    }

    /// The depth of a type as it is written, and how many parts it has. `None` if it is deeper than `room`.
    fn written(&mut self, ty: Ty<'u>, room: u32) -> Option<(u32, u64)> {
        if let Some(&known) = self.written.get(&ty) {
            return (known.0 <= room).then_some(known);
        }
        let inner = match ty.kind() {
            CXType_Elaborated => return self.written(ty.named(), room),
            CXType_Typedef => ty.declaration().and_then(|it| it.aliased_type().valid()).into_iter().collect(),
            CXType_Pointer | CXType_LValueReference | CXType_RValueReference => vec![ty.pointee()],
            CXType_ConstantArray | CXType_IncompleteArray | CXType_VariableArray => vec![ty.element()],
            CXType_FunctionProto | CXType_FunctionNoProto => [ty.params(), vec![ty.result()]].concat(),
            kind if kind != ty.canonical().kind() => return self.written(ty.canonical(), room),
            _ => ty.canonical().template_args().into_iter().flatten().flatten().collect(),
        };
        let (mut depth, mut parts) = (0, 1u64);
        for part in inner {
            let measure = self.written(part, room.checked_sub(1)?)?;
            (depth, parts) = (depth.max(measure.0 + 1), parts.saturating_add(measure.1));
        }
        self.written.insert(ty, (depth, parts));
        Some((depth, parts))
    }

    /// How many classes lie inside each other in a canonical type. `None` if more than `room` do.
    fn layers(&mut self, ty: Ty<'u>, room: u32) -> Option<u32> {
        let ty = std::iter::successors(Some(ty), |array| array.element().valid()).last()?;
        if ty.kind() != CXType_Record {
            return Some(0);
        }
        if let Some(&known) = self.layers.get(&ty) {
            return (known <= room).then_some(known);
        }
        let mut layers = 0;
        for member in ty.bases().into_iter().chain(ty.fields()) {
            layers = layers.max(1 + self.layers(member.ty().canonical(), room.checked_sub(1)?)?);
        }
        self.layers.insert(ty, layers);
        Some(layers)
    }

    /// At least how many tokens a name expands to. Function-like macros count as one.
    fn expansion(&mut self, name: &str, room: u32) -> u64 {
        if let Some(&known) = self.expansions.get(name) {
            return known;
        }
        let Some(&definition) = self.macros.get(name).filter(|_| room > 0) else { return 1 };
        // Inside its own expansion, a macro stands for itself.
        self.expansions.insert(name.to_owned(), 1);
        let body = definition.tokens().into_iter().skip(1);
        let tokens = body.map(|token| self.expansion(&token.text, room - 1)).fold(0, u64::saturating_add);
        self.expansions.insert(name.to_owned(), tokens);
        tokens
    }
}
