//! The concrete Rust types that stand for a function's parameters where `impl Trait` cannot.

use std::ops;

use super::Calls;
use crate::lower::shape::Allowed;
use crate::model::class::Holding;
use crate::model::ir::*;
use crate::model::kin::Kin;
use crate::model::rust_type::{Borrow, Library, RustType};
use crate::plan::{Arg, Callable, Forward, Wire};

/// One side of an operator, or the source of a conversion.
#[derive(Clone)]
pub struct Operand {
    /// How the trait takes it: a plain value by value, an object by reference.
    pub ty: RustType,
    /// The same without a reference.
    pub bare: RustType,
    pub passing: Passing,
    /// Whether this crate declares `bare`.
    pub is_local: bool,
    /// The class that `bare` is.
    pub class: Option<RecordId>,
    pub rank: Rank,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Passing {
    /// A `Copy` value.
    Copied,
    /// A `Copy` value, of which the function wants a reference.
    Lent,
    /// Any other value.
    Moved,
    Shared,
    /// A `&mut` for what C++ takes as `T &&`, or through a pointer.
    Exclusive,
    /// A `&mut` for what C++ takes as `T &`, in order to change it.
    Changed,
}

impl Operand {
    pub fn new(ty: RustType, passing: Passing, rank: Rank) -> Self {
        let bare = ty.referent().map_or(&ty, |(_, bare)| bare).clone();
        Self { is_local: bare.is_local(), class: bare.class(), ty, bare, passing, rank }
    }

    pub fn is_reference(&self) -> bool {
        matches!(self.passing, Passing::Shared | Passing::Exclusive | Passing::Changed)
    }

    /// How the trait's value becomes the function's argument.
    pub fn forward(&self) -> Forward {
        if self.passing == Passing::Lent { Forward::Referenced } else { Forward::Same }
    }

    /// The same for a `&` to `bare`, if that is enough.
    pub fn forward_shared(&self) -> Option<Forward> {
        match self.passing {
            Passing::Copied => Some(Forward::Copied),
            Passing::Lent | Passing::Shared => Some(Forward::Same),
            Passing::Moved | Passing::Exclusive | Passing::Changed => None,
        }
    }
}

/// How far an overload is from the one that C++ would choose for the Rust operands. The least wins.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    /// A conversion operator, which `Target(source)` uses only if no constructor takes the source.
    pub is_conversion_operator: bool,
    /// See `of_reference`.
    pub mismatched_references: u32,
    /// Types that only share their Rust type with the usual one, as `long long` does with `int64_t`.
    pub inexact_types: u32,
    pub is_template: bool,
}

impl Rank {
    /// Operands are lvalues, so `T &&` suits one even less than a reference of the wrong constness does.
    pub fn of_reference(is_rvalue: bool, has_other_constness: bool) -> u32 {
        2 * u32::from(is_rvalue) + u32::from(has_other_constness)
    }
}

impl ops::Add for Rank {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            is_conversion_operator: self.is_conversion_operator || other.is_conversion_operator,
            mismatched_references: self.mismatched_references + other.mismatched_references,
            inexact_types: self.inexact_types + other.inexact_types,
            is_template: self.is_template || other.is_template,
        }
    }
}

impl Calls<'_> {
    /// The operands for the object and for each required parameter.
    pub fn sides(&self, callable: &Callable) -> Vec<Vec<Operand>> {
        let object = self.object_operand(callable).map(|object| vec![object]);
        let args = callable.call.required_args();
        object.into_iter().chain(args.iter().map(|arg| self.operands(arg))).collect()
    }

    pub fn object_operand(&self, callable: &Callable) -> Option<Operand> {
        let (owner, object) = callable.function.head.scope.record.zip(callable.call.object.as_ref())?;
        let path = self.types.record_path(owner).ok()?;
        let (ty, passing) = match self.contracts.holding(owner) {
            _ if object.is_exclusive => (path.borrowed(Borrow::Exclusive), Passing::Changed),
            Holding::Plain => (path, Passing::Lent),
            _ => (path.shared(), Passing::Shared),
        };
        let is_rvalue = matches!(object.receiver, Receiver::Rvalue | Receiver::ConstRvalue);
        let needs_mutable = !object.receiver.is_const() && !object.is_exclusive;
        let rank =
            Rank { mismatched_references: Rank::of_reference(is_rvalue, needs_mutable), ..Rank::default() };
        Some(Operand::new(ty, passing, rank))
    }

    /// The concrete types that can stand for an argument.
    pub fn operands(&self, arg: &Arg) -> Vec<Operand> {
        let Some(ty) = self.concrete_type(arg) else { return Vec::new() };
        let value = arg.ty.referent();
        let wants_reference = arg.declared.as_ref().is_some_and(|it| it.referent().is_some());
        let is_mutable_lvalue = matches!(arg.ty.kind, TypeKind::Reference(_)) && !value.element().is_const;
        let is_plain = self.contracts.is_plain(value) && value.pointee().is_none();
        let (ty, passing) = match ty.referent() {
            Some((Borrow::Shared, bare)) if is_plain && wants_reference => (bare.clone(), Passing::Lent),
            Some((Borrow::Shared, bare)) if is_plain => (bare.clone(), Passing::Copied),
            Some((Borrow::Shared, _)) => (ty, Passing::Shared),
            Some((Borrow::Exclusive, _)) if is_mutable_lvalue => (ty, Passing::Changed),
            Some((Borrow::Exclusive, _)) => (ty, Passing::Exclusive),
            None if self.is_copy(value) => (ty, Passing::Copied),
            None => (ty, Passing::Moved),
        };
        let is_rvalue = matches!(arg.ty.kind, TypeKind::Rvalue(_));
        let needs_mutable = is_mutable_lvalue && passing == Passing::Shared;
        let rank = Rank {
            mismatched_references: Rank::of_reference(is_rvalue, needs_mutable),
            inexact_types: self.inexact_types(value),
            ..Rank::default()
        };
        let is_text = matches!(self.contracts.kin(value), Some(Kin::String | Kin::StringView));
        if !is_text || !ty.is_same(&Library::BStr.bare().shared()) {
            return vec![Operand::new(ty, passing, rank)];
        }
        // A container of bytes has the better claim to `&[u8]`.
        let as_bytes = rank + Rank { inexact_types: 3, ..Rank::default() };
        [(RustType::Primitive("str").shared(), rank), (RustType::BYTE.slice().shared(), as_bytes)]
            .map(|(ty, rank)| Operand::new(ty, passing, rank))
            .into()
    }

    /// The parameter's type in the function's signature, or if that is generic a type that it accepts.
    fn concrete_type(&self, arg: &Arg) -> Option<RustType> {
        let Arg { roles, shape, .. } = arg;
        let is_adapted = roles.slice.is_some() || roles.context.is_some() || roles.is_static;
        let kin = self.contracts.kin(arg.ty.referent());
        if is_adapted || matches!(shape.wire, Wire::InOut(_)) || kin == Some(Kin::Function) {
            return None;
        }
        // Beside the C++ object, it takes what it would take without.
        let generic = Allowed { generic: true, generic_inside: true, ..Allowed::default() };
        let converted = shape.container.as_ref().and_then(|_| self.shapes.sent(&arg.ty, roles, generic).ok());
        let own = converted.as_ref().unwrap_or(shape).rust.unaliased();
        if !arg.declared.as_ref()?.is_generic() {
            // A `unique_ptr` can show as the object that it holds, which would pass for another overload.
            let is_disguised = shape.accepts.is_some() || kin == Some(Kin::UniquePtr) && shape.is_view;
            return (!is_disguised).then_some(own);
        }
        let narrow = self.shapes.sent(&arg.ty, roles, Allowed::default()).ok()?;
        let narrow = narrow.rust.unaliased();
        // `accepts` only ever widens a type. An `impl Trait` inside one can also change what is around it.
        let is_accepted = !own.is_generic() || narrow.instantiates(&own);
        is_accepted.then_some(narrow)
    }

    /// Whether the Rust type of a parameter is `Copy` and borrows nothing.
    fn is_copy(&self, ty: &Type) -> bool {
        match self.contracts.kin(ty) {
            Some(Kin::Duration | Kin::Monostate | Kin::Bitset | Kin::SystemTime | Kin::Instant) => true,
            Some(Kin::Ordering | Kin::PartialOrdering) => true,
            Some(Kin::Tuple | Kin::Array) => self.contracts.elements(ty).all(|element| self.is_copy(element)),
            _ => self.contracts.is_plain(ty) && ty.pointee().is_none(),
        }
    }

    /// How many of the types in `ty` are not the ones that their Rust types stand for. A number stands for
    /// its `<cstdint>` type, a slice for a `std::vector`, text for a `std::string`, and a reference for one.
    pub fn inexact_types(&self, ty: &Type) -> u32 {
        use Prim::*;
        match (&ty.kind, ty.record().and_then(|id| self.api[id].kin)) {
            (TypeKind::Prim(prim), _) => {
                let is_fixed_width =
                    matches!(prim, SChar | UChar | Short | UShort | Int | UInt | Long | ULong);
                u32::from(prim.is_integer() && prim.size() <= 8 && !is_fixed_width)
            }
            (TypeKind::Pointer(_), _) | (_, Some(Kin::StringView)) => 1,
            (TypeKind::Array(element, _), _) => self.inexact_types(element),
            (_, None | Some(Kin::String)) => 0,
            (_, Some(kin)) => {
                let inside: u32 =
                    self.contracts.elements(ty).map(|element| self.inexact_types(element)).sum();
                inside + u32::from(matches!(kin, Kin::Span | Kin::List))
            }
        }
    }
}
