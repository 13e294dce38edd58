//! The Rust type that has the same bytes as a C type, or that names it behind a pointer.

mod classes;
pub mod layout;
mod registers;

use std::cell::OnceCell;

use super::Outcome;
use super::wrappers::Wrappers;
use crate::config::exports::{Exports, shared_key};
use crate::contract::Contracts;
use crate::model::class::{Bytes, Class, Holding};
use crate::model::ir::*;
use crate::model::rust_type::{Borrow, Declared, FnSignature, Library, Lifetime, RustType, TypeDeclaration};
use crate::model::skip::Skip;
use crate::model::tokens::{foreign_path, local_path};
use crate::name::{Names, module};
use crate::plan::{EnumType, Path};

pub struct Types<'a> {
    api: &'a Api,
    contracts: &'a Contracts<'a>,
    names: &'a Names,
    inherited: &'a Exports,
    wrappers: &'a Wrappers<'a>,
    classes: Vec<OnceCell<Class>>,
}

impl<'a> Types<'a> {
    pub fn new(
        api: &'a Api,
        contracts: &'a Contracts,
        names: &'a Names,
        inherited: &'a Exports,
        wrappers: &'a Wrappers,
    ) -> Self {
        Self { api, contracts, names, inherited, wrappers, classes: vec![OnceCell::new(); api.records.len()] }
    }

    pub fn unsupported(&self, ty: &Type) -> Skip {
        match ty.record() {
            Some(id) if self.contracts.holding(id) == Holding::Incomplete => {
                Skip::Incomplete(self.api[id].head.qualified.clone())
            }
            Some(id) => Skip::Type(self.api[id].head.qualified.clone()),
            None => Skip::Type(ty.spell(self.api)),
        }
    }

    /// The Rust type of a `Copy` value.
    pub fn plain(&self, ty: &Type) -> Outcome<RustType> {
        let structure = match &ty.kind {
            TypeKind::Prim(it) if ty.sugar == Sugar::PointerSized => {
                RustType::Primitive(if it.is_signed() { "isize" } else { "usize" })
            }
            TypeKind::Prim(it) => (*it).into(),
            TypeKind::Complex(part) => Library::Complex.of((*part).into()),
            TypeKind::Vector { lane, count, .. } => {
                Library::Simd(lane.size() * count).of(RustType::Array(RustType::from(*lane).into(), *count))
            }
            TypeKind::Member(pointer) => self.member_pointer(pointer)?,
            TypeKind::Enum(id) => self.enum_path(*id)?,
            TypeKind::Pointer(pointee) => self.pointer(pointee)?,
            TypeKind::Array(element, len) => RustType::Array(self.plain(element)?.into(), len.unwrap_or(0)),
            TypeKind::Record(id, _) => match self.contracts.as_array_or_complex(ty) {
                Some(same_bytes) => self.plain(&same_bytes)?,
                None if self.contracts.holding(*id) == Holding::Plain => self.record_path(*id)?,
                None => return Err(self.unsupported(ty)),
            },
            _ => return Err(self.unsupported(ty)),
        };
        Ok(self.as_written(ty, structure))
    }

    /// The Rust type behind a pointer or a reference, which need not be `Copy`.
    pub fn pointee(&self, ty: &Type) -> Outcome<RustType> {
        let structure = match (self.plain(ty), &ty.kind) {
            (_, TypeKind::Array(element, None)) => return self.pointee(element),
            (Ok(plain), _) => return Ok(plain),
            (_, TypeKind::Array(element, Some(len))) if self.is_sized(element.element()) => {
                RustType::Array(self.pointee(element)?.into(), *len)
            }
            (_, TypeKind::Record(id, _)) if self.api[*id].kin.is_some() => return self.record_path(*id),
            (_, TypeKind::Record(id, _)) => self.record_path(*id)?,
            (_, TypeKind::Atomic(value, _)) => {
                let name = match (self.plain(value)?.unaliased(), value.prim()) {
                    (RustType::Primitive(name), _) => name,
                    (_, prim) => prim.ok_or_else(|| self.unsupported(ty))?.rust(),
                };
                Library::Atomic(name).bare()
            }
            (_, TypeKind::Void) => Library::CVoid.bare(),
            (_, TypeKind::VaList) => Library::VaList.bare(),
            (Err(skip), _) => return Err(skip),
        };
        Ok(self.as_written(ty, structure))
    }

    /// Whether Rust's type has the size of C++'s, though it is not `Copy`.
    fn is_sized(&self, ty: &Type) -> bool {
        ty.is_atomic() || ty.record().is_some_and(|id| self.contracts.holding(id) == Holding::Relocatable)
    }

    fn pointer(&self, pointee: &Type) -> Outcome<RustType> {
        let target = match pointee.function() {
            Some(signature) => match self.function_pointer(signature) {
                Ok(function) => return Ok(self.as_written(pointee, function).optional()),
                Err(skip) => Err(skip),
            },
            None => self.pointee(pointee),
        };
        let target = match target {
            Err(skip @ Skip::Excluded(_)) => return Err(skip),
            // Rust can carry a pointer to what it cannot name.
            Err(_) => Library::CVoid.bare(),
            Ok(class) if self.contracts.is_opaque(pointee) => {
                return Ok(if pointee.is_const { Library::ConstPtr } else { Library::MutPtr }.of(class));
            }
            Ok(target) => target,
        };
        Ok(RustType::Pointer(Borrow::exclusive_if(!pointee.is_const), target.into()))
    }

    /// Two that C++ tells apart by their class, their constness or their member have different Rust types too.
    fn member_pointer(&self, MemberPointer { class, member, .. }: &MemberPointer) -> Outcome<RustType> {
        let pointer =
            |ty: &Type| Ok(RustType::Pointer(Borrow::exclusive_if(!ty.is_const), self.pointee(ty)?.into()));
        let rust = match member.function() {
            Some(signature) => {
                Library::MethodPtr.of_all(vec![pointer(class)?, self.function_pointer(signature)?])
            }
            None => Library::FieldPtr.of_all(vec![pointer(class)?, pointer(member)?]),
        };
        Ok(rust.with_views(Lifetime::Static))
    }

    pub fn function_pointer(&self, signature: &Signature) -> Outcome<RustType> {
        let params = signature.params.iter().map(|param| self.c_value(param)).collect::<Outcome<Vec<_>>>()?;
        let result = self.c_output(&signature.result)?.map(Into::into);
        Ok(RustType::Function {
            signature: FnSignature { params, result },
            is_variadic: signature.is_variadic,
            is_safe: false,
        })
    }

    /// The type of a parameter that Rust can pass exactly as C does.
    pub fn c_value(&self, ty: &Type) -> Outcome<RustType> {
        let rust = match ty.record() {
            _ if ty.is_reference() => self.pointer(ty.referent()),
            // A struct can hold a callback that takes the struct, so this may not ask for its layout.
            Some(id)
                if self.contracts.holding(id) == Holding::Plain && registers::has_c_abi(self.api, id) =>
            {
                self.plain(ty)
            }
            None if ty.is_scalar() => self.plain(ty),
            _ => Err(self.unsupported(ty)),
        };
        Ok(rust?.with_views(Lifetime::Elided))
    }

    /// What C gives has no lifetime that Rust could know.
    pub fn c_output(&self, ty: &Type) -> Outcome<Option<RustType>> {
        let lasting = |part: &RustType| match part {
            RustType::Declared(class) => Some(RustType::Declared(Declared {
                lifetime: class.lifetime.and(Some(Lifetime::Static)),
                ..class.clone()
            })),
            RustType::Function { .. } => Some(part.clone()),
            _ => None,
        };
        (!ty.is_void()).then(|| Ok(self.c_value(ty)?.rewritten(&lasting))).transpose()
    }

    /// What is known of the bytes of a plain type.
    pub fn bytes(&self, ty: &Type) -> Bytes {
        let ty = ty.element();
        match (&ty.kind, self.contracts.as_array_or_complex(ty)) {
            (_, Some(same_bytes)) => self.bytes(&same_bytes),
            (TypeKind::Record(id, _), _) => self.class(*id).bytes,
            (kind, _) => Bytes {
                any_bits: self.api.underlying(ty) != Some(Prim::Bool)
                    && !matches!(kind, TypeKind::Member(_))
                    && !matches!(kind, TypeKind::Enum(id) if self.contracts.is_closed(*id)),
                exposes_pointers: matches!(kind, TypeKind::Pointer(_)),
                has_repr_align: matches!(
                    kind,
                    TypeKind::Prim(Prim::LongDouble)
                        | TypeKind::Complex(Prim::LongDouble)
                        | TypeKind::Vector { .. }
                ),
                ..Bytes::default()
            },
        }
    }

    pub fn record_path(&self, id: RecordId) -> Outcome<RustType> {
        let head = &self.api[id].head;
        let lifetime = self.contracts.class(id).has_lifetime.value.then_some(Lifetime::Open);
        if let Some((path, _)) = self.inherited_record(id) {
            return Ok(RustType::Declared(Declared {
                lifetime,
                ..inherited(TypeDeclaration::Record(id), path)
            }));
        }
        if head.selection == Selection::Excluded {
            return Err(Skip::Excluded(head.qualified.clone()));
        }
        if matches!(self.contracts.holding(id), Holding::Plain | Holding::Relocatable) {
            head.confirmed()?;
        }
        Ok(RustType::Declared(Declared {
            lifetime,
            ..local(TypeDeclaration::Record(id), head, self.names.class(id))
        }))
    }

    pub fn enum_path(&self, id: EnumId) -> Outcome<RustType> {
        let Enum { head, spelling, .. } = &self.api[id];
        if let Some(path) = self.inherited.enums.get(shared_key(spelling)) {
            return Ok(RustType::Declared(inherited(TypeDeclaration::Enum(id), path)));
        }
        if head.selection == Selection::Excluded {
            return Err(Skip::Excluded(head.qualified.clone()));
        }
        head.confirmed()?;
        Ok(RustType::Declared(local(TypeDeclaration::Enum(id), head, &self.names.enums[id.0])))
    }

    pub fn enum_type(&self, id: EnumId) -> Outcome<EnumType> {
        Ok(EnumType { rust: self.enum_path(id)?, is_closed: self.contracts.is_closed(id) })
    }

    /// The path and the class of a record that a parent crate declares.
    pub fn inherited_record(&self, id: RecordId) -> Option<&'a (Vec<String>, Class)> {
        self.inherited.records.get(shared_key(&self.api[id].key))
    }

    /// The path of a function or constant of `scope`.
    pub fn member_path(&self, scope: &Scope, name: &str) -> Path {
        let owner = scope.record.map(|id| self.names.class(id).clone());
        Path { module: module(scope), owner, name: name.to_owned() }
    }

    /// `structure`, under the alias that the type was written by.
    fn as_written(&self, ty: &Type, structure: RustType) -> RustType {
        let Sugar::Alias(id) = ty.sugar else { return structure };
        let Alias { head, target, .. } = &self.api[id];
        let is_converted = target.record().is_some_and(|it| self.api[it].kin.is_some());
        if head.objection.is_some() || is_converted || structure.mentions(Lifetime::Open) {
            return structure;
        }
        let alias = match (self.inherited.aliases.get(&head.qualified), &self.names.aliases[id.0]) {
            (Some(path), _) => inherited(TypeDeclaration::Alias(id), path),
            (None, Some(name)) => local(TypeDeclaration::Alias(id), head, name),
            (None, None) => return structure,
        };
        // Only the target tells whether a number is a `size_t`.
        let number = target.prim().and_then(|_| self.plain(target).ok());
        RustType::Alias(alias, number.unwrap_or(structure).into())
    }
}

pub fn local(declaration: TypeDeclaration, head: &Head, name: &str) -> Declared {
    Declared { declaration, is_local: true, path: local_path(&module(&head.scope), name), lifetime: None }
}

fn inherited(declaration: TypeDeclaration, path: &[String]) -> Declared {
    Declared { declaration, is_local: false, path: foreign_path(path), lifetime: None }
}
