//! Whether one Rust value could fit two parameters. If so, a function that took both would be ambiguous.

use std::collections::HashMap;

use crate::lower::Context;
use crate::model::ir::*;
use crate::model::kin::Kin;
use crate::model::rust_type::{Declared, RustType, TypeDeclaration};
use crate::plan::Parameter;

/// A sort of Rust value.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    /// With its Rust type, if it is only that one.
    Integer(Option<&'static str>),
    Float(Option<&'static str>),
    Bool,
    /// Text or a slice, which an array of literals could both be.
    Run,
    CText,
    Enum(EnumId),
    Class(RecordId),
    Tuple,
    Option,
    Anything,
}

pub struct Sources<'a> {
    cx: &'a Context<'a>,
    /// The classes that have a conversion operator to each.
    converted: HashMap<RecordId, Vec<RecordId>>,
}

impl<'a> Sources<'a> {
    pub fn new(cx: &'a Context<'a>) -> Self {
        let mut converted: HashMap<_, Vec<_>> = HashMap::new();
        for function in cx.api.functions.iter().filter(|it| it.origin == Origin::Conversion) {
            if let Some(target) = function.result.referent().record() {
                converted.entry(target).or_default().extend(function.head.scope.record);
            }
        }
        Self { cx, converted }
    }

    /// Whether no arguments fit both `new` and one of the `known`. If the choice `may_wait` for a literal to become an
    /// `i32` or an `f64`, other numbers can stand beside a known overload for that.
    pub fn are_apart(&self, known: &[Vec<Parameter>], new: &[Parameter], may_wait: bool) -> bool {
        let is_apart_at = |one: &[Parameter], at: usize| {
            let first_of =
                |is_kind: fn(&Source) -> bool| known.iter().flat_map(|it| self.of(&it[at])).find(is_kind);
            let settles = |source| match source {
                Source::Integer(_) => {
                    first_of(|it| matches!(it, Source::Integer(_))) == Some(Source::Integer(Some("i32")))
                }
                _ => first_of(|it| matches!(it, Source::Float(_))) == Some(Source::Float(Some("f64"))),
            };
            // With several positions, a literal that waits in one could decide another.
            let may_wait = may_wait && new.len() == 1;
            let others = self.of(&new[at]);
            self.of(&one[at])
                .into_iter()
                .all(|own| others.iter().all(|&other| !self.overlap(own, other, may_wait && settles(own))))
        };
        known.iter().all(|one| (0..new.len()).any(|at| is_apart_at(one, at)))
    }

    fn overlap(&self, one: Source, other: Source, literals_settle: bool) -> bool {
        use Source::*;
        match (one, other) {
            (Anything, _) | (_, Anything) => true,
            (Integer(one), Integer(other)) | (Float(one), Float(other)) => {
                !literals_settle || one.zip(other).is_none_or(|(one, other)| one == other)
            }
            (Class(one), Class(other)) => {
                self.reached(one).contains(&other) || self.reached(other).contains(&one)
            }
            _ => one == other,
        }
    }

    /// The classes that a reference to one leads to.
    fn reached(&self, id: RecordId) -> Vec<RecordId> {
        let own = [Some(id), self.cx.api[id].holds].into_iter().flatten();
        own.flat_map(|id| [vec![id], self.cx.api.ancestors(id)].concat()).collect()
    }

    fn of(&self, parameter: &Parameter) -> Vec<Source> {
        match parameter {
            Parameter::Number(ty) | Parameter::Is(ty) | Parameter::Ref(ty) => vec![exact(ty)],
            Parameter::Like(ty) | Parameter::LikeRef(ty) => {
                ty.unaliased().class().map_or(vec![Source::Anything], |id| self.conversions_to(id))
            }
            Parameter::Slice(_) | Parameter::Handles(_) | Parameter::TextRef | Parameter::Text => {
                vec![Source::Run]
            }
            Parameter::OneOrMore(element) => vec![Source::Run, exact(element)],
            Parameter::CText => vec![Source::CText],
            Parameter::Option(inner) => [vec![Source::Option], self.of(inner)].concat(),
            Parameter::Variant(_) | Parameter::Tuple(_) => vec![Source::Anything],
        }
    }

    /// Explicit constructors count, since `From` has them too.
    fn conversions_to(&self, id: RecordId) -> Vec<Source> {
        let api = self.cx.api;
        let mut sources = vec![Source::Class(id), Source::Tuple];
        sources.extend(api[id].definition.iter().filter(|it| it.converts_by_use).map(|_| Source::Anything));
        sources.extend(self.converted.get(&id).into_iter().flatten().copied().map(Source::Class));
        for constructor in self.cx.contracts.members.of(Some(id)).map(|member| &api[member]) {
            if constructor.is_ordinary_constructor()
                && constructor.required() == 1
                && constructor.access == Access::Public
            {
                sources.extend(self.of_declared(constructor.params[0].ty.target()));
            }
        }
        sources
    }

    fn of_declared(&self, ty: &Type) -> Vec<Source> {
        match (&ty.kind, self.cx.contracts.kin(ty)) {
            _ if ty.is_plain_char() => vec![Source::Integer(None), Source::CText],
            (TypeKind::Prim(_), _) => vec![Source::Integer(None), Source::Float(None), Source::Bool],
            (TypeKind::Enum(id), _) => vec![Source::Enum(*id)],
            (TypeKind::Record(id, _), None) => vec![Source::Class(*id)],
            (_, Some(Kin::String | Kin::StringView | Kin::Vector | Kin::Span | Kin::Array))
            | (TypeKind::Array(..), _) => vec![Source::Run],
            (_, Some(Kin::Optional | Kin::OptionalSpan)) => vec![Source::Option],
            // No kind of parameter takes a smart pointer, a map or a closure, unless by such a constructor.
            _ => vec![Source::Tuple],
        }
    }
}

fn exact(ty: &RustType) -> Source {
    match ty.canonical() {
        RustType::Primitive("bool") => Source::Bool,
        RustType::Primitive(name @ ("f32" | "f64")) => Source::Float(Some(name)),
        RustType::Primitive(name) => Source::Integer(Some(name)),
        RustType::Declared(Declared { declaration: TypeDeclaration::Enum(id), .. }) => Source::Enum(id),
        other => other.class().map_or(Source::Anything, Source::Class),
    }
}
