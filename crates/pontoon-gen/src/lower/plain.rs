//! The types that are the same bytes in Rust as in C.

use proc_macro2::TokenStream;
use quote::quote;

use super::tokens::{foreign_path, local_path};
use super::{Lowering, Need, Outcome};
use crate::config::exports::shared_key;
use crate::model::class::Bytes;
use crate::model::class::Holding;
use crate::model::ir::*;
use crate::model::kin::Kin;
use crate::model::rust_type::{Borrow, Declared, FnSignature, Library, RustType, TypeDeclaration};
use crate::model::skip::Skip;
use crate::name::module;

/// Whether C passes it in a register or two, whatever the platform's rules for structs are.
pub fn is_scalar(ty: &Type) -> bool {
    matches!(ty.kind, TypeKind::Enum(_) | TypeKind::Pointer(_))
        || ty.prim().is_some_and(|it| it != Prim::LongDouble)
}

impl Lowering<'_> {
    pub(super) fn unsupported(&self, ty: &Type) -> Skip {
        match ty.record() {
            Some(id) if !self.api[id].is_public => Skip::NotPublic(self.api[id].head.qualified.clone()),
            Some(id) if self.holding(id) == Holding::Incomplete => {
                Skip::Incomplete(self.api[id].head.qualified.clone())
            }
            Some(id) => Skip::Type(self.api[id].head.qualified.clone()),
            None => Skip::Type(ty.spell(self.api)),
        }
    }

    /// The Rust type of a `Copy` value.
    pub(super) fn plain(&mut self, ty: &Type) -> Outcome<RustType> {
        let structure = match &ty.kind {
            TypeKind::Prim(it) if ty.sugar == Sugar::PointerSized => {
                RustType::Primitive(if it.is_signed() { "isize" } else { "usize" })
            }
            TypeKind::Prim(it) => (*it).into(),
            TypeKind::Complex(part) => Library::Complex.of((*part).into()),
            TypeKind::Enum(id) => self.enum_path(*id)?,
            TypeKind::Pointer(pointee) => self.pointer(pointee)?,
            TypeKind::Array(element, len) => RustType::Array(self.plain(element)?.into(), len.unwrap_or(0)),
            TypeKind::Record(id, _) => match self.as_array_or_complex(ty) {
                Some(same_bytes) => self.plain(&same_bytes)?,
                None if self.holding(*id) == Holding::Plain => self.record_path(*id)?,
                None => return Err(self.unsupported(ty)),
            },
            _ => return Err(self.unsupported(ty)),
        };
        Ok(self.as_written(ty, structure))
    }

    /// `std::array` and `std::complex` are laid out as their C kin.
    pub(super) fn as_array_or_complex(&self, ty: &Type) -> Option<Type> {
        let TypeKind::Record(id, args) = &ty.kind else { return None };
        match self.api[*id].kin? {
            Kin::Array => Some(
                TypeKind::Array(
                    Box::new(args.first()?.clone()),
                    Some(self.array_len(*id).filter(|&it| it > 0)?),
                )
                .into(),
            ),
            Kin::Complex => Some(TypeKind::Complex(args.first()?.prim()?).into()),
            _ => None,
        }
    }

    pub(super) fn array_len(&self, id: RecordId) -> Option<u64> {
        self.api[id].instance.as_ref()?.length(1)
    }

    /// The Rust type behind a pointer or a reference, which need not be `Copy`.
    pub(super) fn pointee(&mut self, ty: &Type) -> Outcome<RustType> {
        let structure = match (self.plain(ty), &ty.kind) {
            (_, TypeKind::Array(element, None)) => return self.pointee(element),
            (Ok(plain), _) => return Ok(plain),
            (_, TypeKind::Record(id, _)) if self.api[*id].kin.is_some() => return self.record_path(*id),
            (_, TypeKind::Record(id, _)) => self.record_path(*id)?,
            (_, TypeKind::Void) => Library::CVoid.bare(),
            (_, TypeKind::VaList) => Library::VaList.bare(),
            (Err(skip), _) => return Err(skip),
        };
        Ok(self.as_written(ty, structure))
    }

    pub(super) fn is_opaque(&self, ty: &Type) -> bool {
        ty.record().is_some_and(|id| self.holding(id) == Holding::Opaque) && !self.is_plain(ty)
    }

    /// Like `plain`, but it only looks.
    pub(super) fn is_plain(&self, ty: &Type) -> bool {
        match &ty.kind {
            TypeKind::Prim(_) | TypeKind::Complex(_) | TypeKind::Enum(_) | TypeKind::Pointer(_) => true,
            TypeKind::Array(element, _) => self.is_plain(element),
            TypeKind::Record(id, _) => self
                .as_array_or_complex(ty)
                .map_or(self.holding(*id) == Holding::Plain, |it| self.is_plain(&it)),
            _ => false,
        }
    }

    fn pointer(&mut self, pointee: &Type) -> Outcome<RustType> {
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
            Ok(class) if self.is_opaque(pointee) => {
                return Ok(if pointee.is_const { Library::ConstPtr } else { Library::MutPtr }.of(class));
            }
            Ok(target) => target,
        };
        Ok(RustType::Pointer(Borrow::exclusive_if(!pointee.is_const), target.into()))
    }

    pub(super) fn function_pointer(&mut self, signature: &Signature) -> Outcome<RustType> {
        let params = signature.params.iter().map(|param| self.c_value(param)).collect::<Outcome<Vec<_>>>()?;
        let result = self.c_output(&signature.result)?.map(Into::into);
        Ok(RustType::Function {
            signature: FnSignature { params, result },
            is_variadic: signature.is_variadic,
        })
    }

    /// The type of a parameter that Rust can pass exactly as C does.
    pub(super) fn c_value(&mut self, ty: &Type) -> Outcome<RustType> {
        match ty.record() {
            _ if ty.is_reference() => self.pointer(ty.referent()),
            // A struct can hold a callback that takes the struct, so this may not ask for its class.
            Some(id) if self.holding(id) == Holding::Plain && self.has_c_abi(id) => self.plain(ty),
            None if is_scalar(ty) => self.plain(ty),
            _ => Err(self.unsupported(ty)),
        }
    }

    pub(super) fn c_output(&mut self, ty: &Type) -> Outcome<Option<RustType>> {
        (!ty.is_void()).then(|| self.c_value(ty)).transpose()
    }

    /// The same with its arrow.
    pub(super) fn c_result(&mut self, ty: &Type) -> Outcome<TokenStream> {
        let value = self.c_output(ty)?.into_iter();
        Ok(quote!(#(-> #value)*))
    }

    /// What is known of the bytes of a plain type.
    pub(super) fn bytes(&mut self, ty: &Type) -> Bytes {
        let ty = ty.element();
        match (&ty.kind, self.as_array_or_complex(ty)) {
            (_, Some(same_bytes)) => self.bytes(&same_bytes),
            (TypeKind::Record(id, _), _) => self.class(*id).bytes,
            (kind, _) => Bytes {
                any_bits: self.underlying(ty) != Some(Prim::Bool)
                    && !matches!(kind, TypeKind::Enum(id) if self.is_closed(*id)),
                exposes_pointers: matches!(kind, TypeKind::Pointer(_)),
                has_repr_align: matches!(
                    kind,
                    TypeKind::Prim(Prim::LongDouble) | TypeKind::Complex(Prim::LongDouble)
                ),
                ..Bytes::default()
            },
        }
    }

    /// The arithmetic type of a number or an enum.
    pub(super) fn underlying(&self, ty: &Type) -> Option<Prim> {
        self.api.underlying(ty)
    }

    pub(super) fn record_path(&mut self, id: RecordId) -> Outcome<RustType> {
        let head = &self.api[id].head;
        if let Some((path, _)) = self.foreign_record(id) {
            return Ok(RustType::Declared(inherited(TypeDeclaration::Record(id), path)));
        }
        if head.selection == Selection::Excluded {
            return Err(Skip::Excluded(head.qualified.clone()));
        }
        if matches!(self.holding(id), Holding::Plain | Holding::Relocatable) {
            head.confirmed()?;
        }
        self.need(Need::Record(id));
        Ok(RustType::Declared(local(TypeDeclaration::Record(id), head, &self.names.records[id.0])))
    }

    pub(super) fn enum_path(&mut self, id: EnumId) -> Outcome<RustType> {
        let Enum { head, spelling, .. } = &self.api[id];
        if let Some(path) = self.setup.inherited.enums.get(shared_key(spelling)) {
            return Ok(RustType::Declared(inherited(TypeDeclaration::Enum(id), path)));
        }
        if head.selection == Selection::Excluded {
            return Err(Skip::Excluded(head.qualified.clone()));
        }
        head.confirmed()?;
        self.need(Need::Enum(id));
        Ok(RustType::Declared(local(TypeDeclaration::Enum(id), head, &self.names.enums[id.0])))
    }

    /// `structure`, under the alias that the type was written by.
    fn as_written(&mut self, ty: &Type, structure: RustType) -> RustType {
        let Sugar::Alias(id) = ty.sugar else { return structure };
        let Alias { head, target, .. } = &self.api[id];
        if head.objection.is_some() || target.record().is_some_and(|it| self.api[it].kin.is_some()) {
            return structure;
        }
        let alias = match (self.setup.inherited.aliases.get(&head.qualified), &self.names.aliases[id.0]) {
            (Some(path), _) => inherited(TypeDeclaration::Alias(id), path),
            (None, Some(name)) => local(TypeDeclaration::Alias(id), head, name),
            (None, None) => return structure,
        };
        if alias.is_local {
            self.need(Need::Alias(id));
        }
        // Only the target tells whether a number is a `size_t`.
        let number = target.prim().and_then(|_| self.plain(target).ok());
        RustType::Alias(alias, number.unwrap_or(structure).into())
    }
}

pub fn local(declaration: TypeDeclaration, head: &Head, name: &str) -> Declared {
    Declared { declaration, is_local: true, path: local_path(&module(&head.scope), name) }
}

fn inherited(declaration: TypeDeclaration, path: &[String]) -> Declared {
    Declared { declaration, is_local: false, path: foreign_path(path) }
}
