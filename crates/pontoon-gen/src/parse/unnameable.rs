//! The classes and enums that callers get from a function, but cannot name.
//!
//! ```cpp
//! class Register { struct Key; public: Key key() const; };
//! inline auto adder(int n) { return [n](int x) { return x + n; }; }
//! ```

use std::collections::HashMap;

use super::importer::Importer;
use super::types::{identity, is_local, shim_spelling};
use crate::clang::Ty;
use crate::model::ir::*;
use crate::shim::Piece;

const PREFIX: &str = "pontoon_private";

#[derive(Default)]
pub struct Unnameable {
    /// An alias for each private type, by the type's own name.
    exposures: Vec<(String, Piece)>,
    /// The local classes that are results.
    locals: HashMap<String, Local>,
}

#[derive(Clone)]
pub struct Local {
    /// It is made up, from the function's.
    pub name: String,
    pub spelling: String,
}

impl Unnameable {
    pub fn exposures(&self) -> impl Iterator<Item = &Piece> {
        self.exposures.iter().map(|(_, piece)| piece)
    }

    pub fn local(&self, ty: Ty) -> Option<&Local> {
        self.locals.get(&identity(ty))
    }

    /// How the shim names a class or an enum. A private one gets an alias, and so does one whose name has a private part.
    pub fn spelling(&mut self, api: &Api, head: &Head, ty: Ty, instance: Option<&Instance>) -> String {
        let written = shim_spelling(ty);
        if let Some(local) = self.local(ty) {
            return local.spelling.clone();
        }
        let outer = head.scope.record.map(|id| api[id].spelling.clone());
        let args =
            instance.iter().flat_map(|it| &it.args).filter_map(|arg| Some(arg.ty.as_ref()?.spell(api)));
        let is_private = ty.declaration().is_some_and(|it| it.access() != Access::Public && !it.is_unnamed());
        if !is_private && !outer.into_iter().chain(args).any(|part| part.contains(PREFIX)) {
            return written;
        }
        if let Some((_, known)) = self.exposures.iter().find(|(name, _)| *name == written) {
            return known.symbol.clone();
        }
        let text = format!(
            "namespace pontoon {{ struct $name_key {{ friend constexpr auto exposed($name_key); }}; }}\n\
             template struct pontoon::ExposeType<pontoon::$name_key, {written}>;\n\
             using $name = decltype(exposed(pontoon::$name_key{{}}))::type;"
        );
        let piece = Piece { is_shared: true, ..Piece::new(PREFIX, &head.name, &text) };
        self.exposures.push((written, piece.clone()));
        piece.symbol
    }
}

/// The result of a function. If that is a local class, only the `call` can name it.
pub fn result_type<'u>(
    importer: &mut Importer<'_, '_, 'u>,
    ty: Ty<'u>,
    function: &Head,
    call: impl FnOnce(&Api) -> String,
) -> Type {
    let value = if ty.is_reference() { ty.canonical().pointee() } else { ty.canonical() };
    if value.declaration().is_some_and(|it| it.is_record() && is_local(it)) {
        let stem = if function.name.starts_with("operator") { "operator" } else { &function.name };
        let spelling = format!("pontoon::Bare<decltype({})>", call(&importer.state.api));
        let local = Local { name: format!("{stem}_result"), spelling };
        importer.state.unnameable.locals.entry(identity(value)).or_insert(local);
    }
    importer.ty(ty)
}
