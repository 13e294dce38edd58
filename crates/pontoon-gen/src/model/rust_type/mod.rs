//! Rust types as values. Whatever is asked of one is answered from its structure, never from its text.

mod library;
mod print;

use std::cmp::Ordering;
use std::rc::Rc;

pub use library::Library;
use proc_macro2::TokenStream;

use crate::model::ir::{AliasId, EnumId, Prim, RecordId};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RustType {
    /// Such as `i32` or `str`.
    Primitive(&'static str),
    /// `Self`, a type parameter, or `_`.
    Parameter(&'static str),
    /// A class or an enum of these bindings, or of those that they inherit.
    Declared(Declared),
    /// A typedef, and what it stands for.
    Alias(Declared, Rc<Self>),
    /// A type of the standard library or of the runtime, with its arguments.
    Library(Library, Option<Lifetime>, Vec<Self>),
    Reference(Lifetime, Borrow, Rc<Self>),
    Pointer(Borrow, Rc<Self>),
    Slice(Rc<Self>),
    Array(Rc<Self>, u64),
    /// One of the length `N`, a parameter of the `impl`.
    AnyArray(Rc<Self>),
    Tuple(Vec<Self>),
    /// A const argument.
    Length(u64),
    /// `extern "C" fn`.
    Function {
        signature: FnSignature,
        is_variadic: bool,
        is_safe: bool,
    },
    Impl(Vec<TraitBound>),
    Dyn(Vec<TraitBound>),
}

/// That of a reference starts as `A`, and that of a class as `Open`, until a signature decides what each borrows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lifetime {
    A,
    B,
    /// What views point at: the parameter of a class, or of a function that has no such class.
    S,
    Open,
    /// That of the key of a generic function's impl.
    K,
    /// That of what a function borrows only in order to convert it.
    F,
    Static,
    Elided,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Borrow {
    Shared,
    Exclusive,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TraitBound {
    Trait(Library, Option<Lifetime>, Vec<RustType>),
    /// `Fn` or `FnMut`.
    Call(Library, FnSignature),
    Outlives(Lifetime),
    MaybeUnsized,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FnSignature {
    pub params: Vec<RustType>,
    pub result: Option<Rc<RustType>>,
}

/// A type that has a path in the bindings. Two are equal if they come from one declaration.
#[derive(Clone, Debug)]
pub struct Declared {
    pub declaration: TypeDeclaration,
    /// Whether this crate declares it, as the orphan rule asks.
    pub is_local: bool,
    pub path: TokenStream,
    pub lifetime: Option<Lifetime>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TypeDeclaration {
    Record(RecordId),
    Enum(EnumId),
    Alias(AliasId),
    /// The class through which Rust implements this one.
    Subclass(RecordId),
    /// A string or container in place. The bits tell which of its integers are written as `size_t` or its kin.
    Container(RecordId, u64),
    /// The type that stands for that one in the runtime's traits.
    Stored(RecordId, u64),
}

impl PartialEq for Declared {
    fn eq(&self, other: &Self) -> bool {
        self.declaration == other.declaration
    }
}

impl Eq for Declared {}

impl PartialOrd for Declared {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Declared {
    fn cmp(&self, other: &Self) -> Ordering {
        self.declaration.cmp(&other.declaration)
    }
}

impl Default for RustType {
    fn default() -> Self {
        Self::UNIT
    }
}

impl From<Prim> for RustType {
    fn from(prim: Prim) -> Self {
        match prim {
            Prim::Char => Library::CChar.bare(),
            Prim::LongDouble => Library::LongDouble.bare(),
            _ => Self::Primitive(prim.rust()),
        }
    }
}

impl Borrow {
    pub fn exclusive_if(is_exclusive: bool) -> Self {
        if is_exclusive { Self::Exclusive } else { Self::Shared }
    }
}

impl TraitBound {
    /// What a closure needs that C++ may keep, and call from any thread.
    pub fn thread_safe(signature: FnSignature) -> Vec<Self> {
        let marker = |name| Self::Trait(name, None, Vec::new());
        vec![Self::Call(Library::Fn, signature), marker(Library::Send), marker(Library::Sync)]
    }

    fn parts(&self) -> (Option<Lifetime>, Vec<&RustType>) {
        match self {
            Self::Trait(_, lifetime, args) => (*lifetime, args.iter().collect()),
            Self::Call(_, signature) => (None, signature.types()),
            Self::Outlives(lifetime) => (Some(*lifetime), Vec::new()),
            Self::MaybeUnsized => (None, Vec::new()),
        }
    }
}

impl FnSignature {
    fn types(&self) -> Vec<&RustType> {
        self.params.iter().chain(self.result.as_deref()).collect()
    }

    fn map(&self, ty: &dyn Fn(&RustType) -> RustType) -> Self {
        Self {
            params: self.params.iter().map(ty).collect(),
            result: self.result.as_deref().map(ty).map(Rc::new),
        }
    }
}

impl RustType {
    pub const UNIT: Self = Self::Tuple(Vec::new());
    pub const BYTE: Self = Self::Primitive("u8");

    /// `*mut c_void`
    pub fn address() -> Self {
        Self::Pointer(Borrow::Exclusive, Library::CVoid.bare().into())
    }

    /// `&'a Self` or `&'a mut Self`
    pub fn borrowed(self, borrow: Borrow) -> Self {
        Self::Reference(Lifetime::A, borrow, self.into())
    }

    /// `&'a Self`
    pub fn shared(self) -> Self {
        self.borrowed(Borrow::Shared)
    }

    /// `[Self]`
    pub fn slice(self) -> Self {
        Self::Slice(self.into())
    }

    /// `Option<Self>`
    pub fn optional(self) -> Self {
        Library::Option.of(self)
    }

    /// How a reference borrows, and what.
    pub fn referent(&self) -> Option<(Borrow, &Self)> {
        if let Self::Reference(_, borrow, target) = self { Some((*borrow, target)) } else { None }
    }

    /// The `T` of an `Option<T>`.
    pub fn option_of(&self) -> Option<&Self> {
        if let Self::Library(Library::Option, _, args) = self { args.first() } else { None }
    }

    pub fn class(&self) -> Option<RecordId> {
        match self {
            Self::Declared(Declared { declaration: TypeDeclaration::Record(id), .. }) => Some(*id),
            _ => None,
        }
    }

    pub fn is_local(&self) -> bool {
        matches!(self, Self::Declared(declared) if declared.is_local)
    }

    /// Whether it has the lifetime `'a`.
    pub fn borrows(&self) -> bool {
        self.mentions(Lifetime::A)
    }

    /// Whether it holds a `&'a mut`, or something that acts as one.
    pub fn borrows_exclusively(&self) -> bool {
        self.any(&|ty| {
            matches!(
                ty,
                Self::Reference(Lifetime::A, Borrow::Exclusive, _)
                    | Self::Library(Library::WriteBack, Some(Lifetime::A), _)
            )
        })
    }

    pub fn mentions(&self, lifetime: Lifetime) -> bool {
        self.any(&|ty| match ty {
            Self::Reference(own, ..) | Self::Library(_, Some(own), _) => *own == lifetime,
            Self::Declared(declared) => declared.lifetime == Some(lifetime),
            Self::Impl(bounds) | Self::Dyn(bounds) => bounds.iter().any(|it| it.parts().0 == Some(lifetime)),
            _ => false,
        })
    }

    /// Whether it holds a class whose lifetime is still open. Behind a raw pointer, one borrows nothing.
    pub fn has_views(&self) -> bool {
        match self {
            Self::Declared(declared) => declared.lifetime == Some(Lifetime::Open),
            Self::Pointer(..)
            | Self::Function { .. }
            | Self::Library(Library::ConstPtr | Library::MutPtr, ..) => false,
            _ => self.parts().into_iter().any(Self::has_views),
        }
    }

    /// Whether it has an `impl Trait`.
    pub fn is_generic(&self) -> bool {
        self.any(&|ty| matches!(ty, Self::Impl(_)))
    }

    /// Whether it borrows inside an `impl Trait`, where a lifetime must have a name.
    pub fn borrows_inside_impl(&self) -> bool {
        self.any(&|ty| matches!(ty, Self::Impl(_)) && (ty.borrows() || ty.mentions(Lifetime::Open)))
    }

    /// The type with another lifetime for `'a`.
    pub fn with_lifetime(&self, new: Lifetime) -> Self {
        self.replacing(Lifetime::A, new)
    }

    /// The type with a lifetime for each class that has one.
    pub fn with_views(&self, new: Lifetime) -> Self {
        self.replacing(Lifetime::Open, new)
    }

    /// The type with one lifetime for both.
    pub fn living_for(&self, lifetime: Lifetime) -> Self {
        self.with_lifetime(lifetime).with_views(lifetime)
    }

    pub fn elided(&self) -> Self {
        self.living_for(Lifetime::Elided)
    }

    /// The type with `'static` for every lifetime.
    pub fn lasting(&self) -> Self {
        self.map(&Self::lasting, &|_| Lifetime::Static)
    }

    /// Whether it has any other lifetime than that.
    pub fn has_short_lifetime(&self) -> bool {
        use Lifetime::*;
        [A, B, S, Open, K, F, Elided].into_iter().any(|lifetime| self.mentions(lifetime))
    }

    pub fn has_class(&self) -> bool {
        self.any(&|ty| ty.class().is_some())
    }

    fn replacing(&self, wanted: Lifetime, new: Lifetime) -> Self {
        self.map(&|part| part.replacing(wanted, new), &|old| if old == wanted { new } else { old })
    }

    /// The type with `new` for each part that it knows, outermost first.
    pub fn rewritten(&self, new: &dyn Fn(&Self) -> Option<Self>) -> Self {
        new(self).unwrap_or_else(|| self.map(&|part| part.rewritten(new), &|lifetime| lifetime))
    }

    /// The type with each typedef replaced by what it stands for.
    pub fn unaliased(&self) -> Self {
        match self {
            Self::Alias(_, target) => target.unaliased(),
            _ => self.map(&Self::unaliased, &|lifetime| lifetime),
        }
    }

    /// What rustc sees when it checks that impls do not overlap.
    pub fn canonical(&self) -> Self {
        match self {
            Self::Alias(_, target) => target.canonical(),
            Self::Library(Library::CChar, ..) => Self::Primitive("i8"),
            _ => self.map(&Self::canonical, &|_| Lifetime::Elided),
        }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.canonical() == other.canonical()
    }

    /// Whether this type is `generic` with some type in the place of each `impl Trait`.
    pub fn instantiates(&self, generic: &Self) -> bool {
        let outline = |ty: &Self| ty.map(&|_| Self::UNIT, &|_| Lifetime::Elided);
        let (own, generic) = (self.canonical(), generic.canonical());
        let parts_fit =
            || own.parts().into_iter().zip(generic.parts()).all(|(own, other)| own.instantiates(other));
        matches!(generic, Self::Impl(_)) || outline(&own) == outline(&generic) && parts_fit()
    }

    /// The types that are written directly inside this one.
    fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Primitive(_)
            | Self::Parameter(_)
            | Self::Length(_)
            | Self::Declared(_)
            | Self::Alias(..) => Vec::new(),
            Self::Library(_, _, parts) | Self::Tuple(parts) => parts.iter().collect(),
            Self::Reference(_, _, part)
            | Self::Pointer(_, part)
            | Self::Slice(part)
            | Self::AnyArray(part)
            | Self::Array(part, _) => vec![part],
            Self::Function { signature, .. } => signature.types(),
            Self::Impl(bounds) | Self::Dyn(bounds) => {
                bounds.iter().flat_map(|bound| bound.parts().1).collect()
            }
        }
    }

    /// Visits each class, enum and typedef that it names, at any depth.
    pub fn each_declared(&self, visit: &mut dyn FnMut(&Declared)) {
        match self {
            Self::Declared(declared) => visit(declared),
            Self::Alias(alias, target) => {
                target.each_declared(visit);
                visit(alias);
            }
            _ => self.parts().into_iter().for_each(|part| part.each_declared(visit)),
        }
    }

    fn any(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        test(self) || self.parts().into_iter().any(|part| part.any(test))
    }

    /// The same type with its own lifetimes and its [`parts`](Self::parts) replaced.
    fn map(&self, ty: &dyn Fn(&Self) -> Self, lifetime: &dyn Fn(Lifetime) -> Lifetime) -> Self {
        let all = |parts: &[Self]| parts.iter().map(ty).collect();
        let bound = |bound: &TraitBound| match bound {
            TraitBound::Trait(name, own, args) => TraitBound::Trait(*name, own.map(lifetime), all(args)),
            TraitBound::Call(name, signature) => TraitBound::Call(*name, signature.map(ty)),
            TraitBound::Outlives(own) => TraitBound::Outlives(lifetime(*own)),
            TraitBound::MaybeUnsized => TraitBound::MaybeUnsized,
        };
        match self {
            Self::Primitive(_) | Self::Parameter(_) | Self::Length(_) | Self::Alias(..) => self.clone(),
            Self::Declared(own) => {
                Self::Declared(Declared { lifetime: own.lifetime.map(lifetime), ..own.clone() })
            }
            Self::Library(name, own, args) => Self::Library(*name, own.map(lifetime), all(args)),
            Self::Reference(own, borrow, target) => {
                Self::Reference(lifetime(*own), *borrow, ty(target).into())
            }
            Self::Pointer(borrow, target) => Self::Pointer(*borrow, ty(target).into()),
            Self::Slice(element) => Self::Slice(ty(element).into()),
            Self::AnyArray(element) => Self::AnyArray(ty(element).into()),
            Self::Array(element, len) => Self::Array(ty(element).into(), *len),
            Self::Tuple(parts) => Self::Tuple(all(parts)),
            &Self::Function { ref signature, is_variadic, is_safe } => {
                Self::Function { signature: signature.map(ty), is_variadic, is_safe }
            }
            Self::Impl(bounds) => Self::Impl(bounds.iter().map(bound).collect()),
            Self::Dyn(bounds) => Self::Dyn(bounds.iter().map(bound).collect()),
        }
    }
}

#[cfg(test)]
mod tests {
    use quote::{ToTokens, quote};

    use super::*;

    fn text(ty: &RustType) -> String {
        ty.to_token_stream().to_string().replace(' ', "")
    }

    fn alias_of(target: RustType) -> RustType {
        let declared = Declared {
            declaration: TypeDeclaration::Alias(AliasId(0)),
            is_local: true,
            path: quote!(a),
            lifetime: None,
        };
        RustType::Alias(declared, target.into())
    }

    #[test]
    fn only_the_lifetime_a_is_replaced() {
        let lasting = RustType::BYTE.shared().with_lifetime(Lifetime::Static);
        let ty = Library::Iter.borrowing(RustType::Tuple(vec![RustType::BYTE.shared(), lasting.clone()]));
        assert_eq!(text(&ty.elided()), "::pontoon::Iter<'_,(&u8,&'staticu8,)>");
        assert!(ty.borrows() && !ty.elided().borrows() && !lasting.borrows());
    }

    #[test]
    fn aliases_lifetimes_and_c_char_do_not_tell_impls_apart() {
        let written = alias_of(Prim::Char.into()).slice().shared();
        assert!(written.is_same(&RustType::Primitive("i8").slice().shared().with_lifetime(Lifetime::B)));
        assert!(!written.is_same(&RustType::BYTE.slice().shared()));
        assert!(!RustType::Primitive("usize").is_same(&Prim::ULong.into()));
        assert_eq!(text(&written.unaliased()), "&'a[::core::ffi::c_char]");
    }

    #[test]
    fn a_type_can_stand_in_the_place_of_an_impl_trait() {
        let generic = Library::AsRef.implemented(RustType::BYTE.slice()).slice().shared();
        assert!(Library::BStr.bare().shared().slice().shared().instantiates(&generic));
        assert!(!Library::Vec.of(Library::BStr.bare()).instantiates(&generic));
        assert!(generic.is_generic() && !generic.borrows_inside_impl());
    }
}
