//! The C and C++ that the shim could hold. A draft is refused if the compiler has refused the same text.

mod calls;
mod checks;
mod subclass;

use super::Outcome;
use crate::contract::Contracts;
use crate::model::class::Holding;
use crate::model::ir::*;
use crate::model::skip::Skip;
use crate::shim::{Findings, Piece};

pub struct Wrappers<'a> {
    api: &'a Api,
    contracts: &'a Contracts<'a>,
    prefix: &'a str,
    findings: &'a Findings,
    /// The function that wrappers call on an exception.
    pub on_exception: String,
}

impl<'a> Wrappers<'a> {
    pub fn new(api: &'a Api, contracts: &'a Contracts<'a>, prefix: &'a str, findings: &'a Findings) -> Self {
        Self { api, contracts, prefix, findings, on_exception: "pontoon::caught".to_owned() }
    }

    /// `$name` in `text` stands for the piece's symbol.
    pub fn draft(&self, hint: &str, text: &str) -> Outcome<Piece> {
        let piece = Piece::new(self.prefix, hint, text);
        self.findings.failures.get(&piece.symbol).map_or(Ok(piece), |failure| Err(failure.clone()))
    }

    /// A function that returns null, or in C++ what `body` throws.
    fn guarded(&self, params: &str, body: &str) -> String {
        self.guarded_with(params, body, "")
    }

    fn guarded_with(&self, params: &str, body: &str, repairs: &str) -> String {
        if !self.api.is_cxx {
            return format!(
                "void *$name({}) {{\n    {body}\n    return 0;\n}}",
                if params.is_empty() { "void" } else { params }
            );
        }
        let handler = &self.on_exception;
        let block = format!("{{\n    {body}\n    return nullptr;\n}}");
        format!(
            "extern \"C\" void *$name({params}) noexcept try {block} catch (...) {{ {repairs}return {handler}(); }}"
        )
    }

    /// What goes before `::` to name a member of a class.
    pub fn qualifier(&self, id: RecordId) -> String {
        format!("pontoon::Id<{}>", self.api[id].spelling)
    }

    fn stack_of_guards(&self, id: RecordId) -> Option<String> {
        let state = self.contracts.class(id).guarded_state.as_ref()?;
        Some(format!("pontoon::Guards<0x{}>", pontoon_shim::digest(state)))
    }

    /// An expression for the address of a new object that Rust will own, made from `$`.
    pub fn allocation(&self, id: RecordId, spelling: &str) -> String {
        let made = format!("{}new {spelling}($)", self.api[id].allocation_scope());
        self.stack_of_guards(id).map_or(made.clone(), |stack| format!("{stack}::begin({made})"))
    }

    pub fn destructor(&self, id: RecordId, holding: Holding) -> Outcome<Piece> {
        let record = &self.api[id];
        if !record.traits.has(Traits::DESTRUCTIBLE) {
            return Err(Skip::NotOwnable(record.head.qualified.clone()));
        }
        if let Some(stack) = self.stack_of_guards(id) {
            let body = format!("{stack}::end(({} *)pn_self);", record.spelling);
            return self.draft(&format!("drop_{}", record.head.name), &self.guarded("void *pn_self", &body));
        }
        self.destructor_of(&record.head.name, &record.spelling, holding, record.allocation_scope())
    }

    /// `scope` goes before `delete`.
    pub fn destructor_of(&self, name: &str, spelling: &str, holding: Holding, scope: &str) -> Outcome<Piece> {
        let object = format!("({spelling} *)pn_self");
        let body = if holding == Holding::Opaque {
            format!("{scope}delete {object};")
        } else {
            format!("std::destroy_at({object});")
        };
        self.draft(&format!("drop_{name}"), &self.guarded("void *pn_self", &body))
    }

    /// Does whatever Rust asks of a container. `server` is one of the templates in `containers.hpp`.
    pub fn container(&self, name: &str, server: &str) -> Outcome<Piece> {
        self.draft(
            name,
            &self.guarded(
                "const pontoon::Request *pn_request",
                &format!("pontoon::{server}::serve(*pn_request);"),
            ),
        )
    }

    /// Gives the address of a thrown exception's object, if it is of this class.
    pub fn catch(&self, id: RecordId) -> Outcome<Piece> {
        let Record { spelling, head, .. } = &self.api[id];
        let body = format!("return pontoon::catch_as<{spelling}>(pn_thrown);");
        self.draft(
            &format!("catch_{}", head.name),
            &format!("extern \"C\" void *$name(void *pn_thrown) {{ {body} }}"),
        )
    }

    /// `cast<to *>` of the address of a `from`.
    pub fn cast(&self, hint: &str, cast: &str, to: &str, from: &str) -> Outcome<Piece> {
        let body = format!("return {cast}<{to} *>(({from} *)pn_self);");
        self.draft(hint, &format!("extern \"C\" void *$name(void *pn_self) {{ {body} }}"))
    }

    /// The trait says that a class holding `vector<unique_ptr<T>>` can be copied. Only trying tells.
    pub fn copy_check(&self, id: RecordId) -> Outcome<Piece> {
        let Record { spelling, head, .. } = &self.api[id];
        let body = format!("::new (pn_out) {spelling}(*(const {spelling} *)pn_self);");
        self.draft(
            &format!("copy_{}", head.name),
            &format!("extern \"C\" void $name(void *pn_self, void *pn_out) {{ {body} }}"),
        )
    }
}
