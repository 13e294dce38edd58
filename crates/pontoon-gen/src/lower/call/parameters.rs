//! Which of the runtime's kinds of parameter an argument is.

use crate::config::preset::Roles;
use crate::lower::types::Types;
use crate::model::class::Holding;
use crate::model::ir::*;
use crate::model::kin::Kin;
use crate::model::rust_type::{Borrow, Declared, Library, Lifetime, RustType, TypeDeclaration};
use crate::plan::{Arg, Call, MOST_CHOICES, Parameter};

pub struct Parameters<'a> {
    pub api: &'a Api,
    pub types: &'a Types<'a>,
}

impl Parameters<'_> {
    /// `None` if it has no kind, or something may go on pointing at it. `arg` is that of the plain function.
    pub fn of(&self, arg: &Arg) -> Option<Parameter> {
        let Arg { ty, roles, shape, .. } = arg;
        let is_free = arg.borrow == Lifetime::Elided && !shape.rust.mentions(Lifetime::Open);
        let is_mutable = matches!(ty.kind, TypeKind::Reference(_)) && !ty.referent().is_const;
        let is_described = roles.out || roles.slice.is_some() || roles.context.is_some() || roles.kept;
        if !is_free || is_mutable || is_described || shape.is_raw || shape.needs_mut || arg.declared.is_none()
        {
            return None;
        }
        match ty.pointee() {
            Some(_) => Self::c_text(roles, &shape.rust),
            None => self.kind(ty.referent(), &shape.rust),
        }
    }

    /// The kind for the signature of a function, if that takes more than the argument's own type does.
    pub fn wider(&self, call: &Call, at: usize) -> Option<Parameter> {
        let is_optional_list =
            |kind: &Parameter| matches!(kind.optional(), Some(Parameter::Slice(_) | Parameter::OneOrMore(_)));
        let kind = self.of(&call.args[at]).filter(|_| call.args[at].prepare.is_none())?;
        let is_wider = match &kind {
            // `None` would need a type. That is worth it in a setter, and where one element can stand for the list.
            Parameter::Option(inner)
                if is_optional_list(&kind) && at < call.required && call.args.len() > 1 =>
            {
                let lists =
                    call.required_args().iter().filter_map(|arg| self.of(arg)).filter(is_optional_list);
                matches!(**inner, Parameter::OneOrMore(_)) && lists.count() == 1
            }
            Parameter::Ref(_) => !self.is_open_struct(&kind),
            Parameter::Handles(_) | Parameter::Option(_) | Parameter::Variant(_) => true,
            _ => false,
        };
        is_wider.then_some(kind)
    }

    /// Whether it is a reference to a `Copy` struct with public fields. That keeps its type, for `&Default::default()`.
    fn is_open_struct(&self, kind: &Parameter) -> bool {
        let Parameter::Ref(class) = kind else { return false };
        class.unaliased().class().is_some_and(|id| {
            self.types.class(id).holding == Holding::Plain && !self.api[id].fields().is_empty()
        })
    }

    /// Whether the elements of a list of this class can be gathered from references.
    pub fn is_handle(&self, id: RecordId) -> bool {
        let class = self.types.class(id);
        let is_steady = self.api[id].definition.as_ref().is_some_and(|it| !it.has_mutable_field);
        class.is_shared && class.holding == Holding::Relocatable && !class.has_lifetime && is_steady
    }

    fn c_text(roles: &Roles, rust: &RustType) -> Option<Parameter> {
        (roles.c_string && rust.is_same(&Library::CStr.bare().shared())).then_some(Parameter::CText)
    }

    fn kind(&self, ty: &Type, rust: &RustType) -> Option<Parameter> {
        let kin = ty.record().and_then(|id| self.api[id].kin);
        match (rust, kin) {
            (RustType::Alias(_, target), _) => self.kind(ty, target),
            (RustType::Primitive(_) | RustType::Library(Library::CChar, ..), _) => {
                Some(Parameter::Number(rust.clone()))
            }
            (RustType::Declared(Declared { declaration: TypeDeclaration::Enum(_), .. }), _)
            | (_, Some(Kin::Monostate)) => Some(Parameter::Is(rust.clone())),
            (RustType::Declared(_), None) => {
                let class = self.types.class(rust.class()?);
                let kind = if class.converts { Parameter::Like } else { Parameter::Is };
                (class.holding == Holding::Plain).then(|| kind(rust.clone()))
            }
            (RustType::Library(Library::Held, _, class), None) => self.reference(&class[0]),
            (RustType::Reference(_, Borrow::Shared, class), None) => self.reference(class),
            (RustType::Reference(_, Borrow::Shared, text), Some(Kin::String | Kin::StringView)) => {
                text.is_same(&Library::BStr.bare()).then_some(Parameter::TextRef)
            }
            (_, Some(Kin::Span | Kin::Vector)) => {
                let element = element_of(rust)?;
                let is_handle = element.unaliased().class().is_some_and(|id| self.is_handle(id));
                Some(if is_handle { Parameter::Handles(element) } else { Parameter::Slice(element) })
            }
            (_, Some(Kin::OptionalSpan)) => {
                let element = element_of(rust.option_of()?)?;
                let is_number = ty.arguments().first()?.prim().is_some();
                let inner = if is_number { Parameter::OneOrMore(element) } else { Parameter::Slice(element) };
                Some(Parameter::Option(inner.into()))
            }
            (_, Some(Kin::Optional)) => {
                let inner = match self.kind(ty.arguments().first()?, rust.option_of()?)? {
                    Parameter::Handles(element) | Parameter::Slice(element) => Parameter::Slice(element),
                    other => Some(other).filter(|it| self.needs_no_coercion(it))?,
                };
                Some(Parameter::Option(inner.into()))
            }
            (RustType::Library(Library::Variant(2..=MOST_CHOICES), _, parts), Some(Kin::Variant)) => {
                let kind = |(ty, rust)| self.kind(ty, rust).filter(|it| self.needs_no_coercion(it));
                ty.arguments().iter().zip(parts).map(kind).collect::<Option<_>>().map(Parameter::Variant)
            }
            _ => None,
        }
    }

    fn reference(&self, target: &RustType) -> Option<Parameter> {
        let class = self.types.class(target.unaliased().class()?);
        let converts = class.converts && class.holding != Holding::Plain;
        let kind = if converts { Parameter::LikeRef } else { Parameter::Ref };
        class.can_be_lent().then(|| kind(target.clone()))
    }

    /// Inside the `Some` of a generic argument, rustc does not turn a `&Owned<T>` into a `&T`.
    fn needs_no_coercion(&self, kind: &Parameter) -> bool {
        match kind {
            Parameter::Ref(class) | Parameter::LikeRef(class) => {
                class.unaliased().class().is_some_and(|id| self.types.class(id).holding != Holding::Opaque)
            }
            Parameter::Slice(_) | Parameter::Handles(_) | Parameter::Option(_) => false,
            _ => true,
        }
    }
}

/// That of a `&[T]` whose elements are values.
fn element_of(rust: &RustType) -> Option<RustType> {
    let (Borrow::Shared, RustType::Slice(element)) = rust.referent()? else { return None };
    (!element.borrows() && !element.is_generic()).then(|| (**element).clone())
}
