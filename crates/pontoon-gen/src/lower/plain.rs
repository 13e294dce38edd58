//! The types that are the same bytes in Rust as in C.

use proc_macro2::TokenStream;
use quote::quote;

use super::classes::{Bytes, Holding};
use super::tokens::{foreign_path, local_path, number};
use super::{Lowering, Need, Outcome};
use crate::exports::shared_key;
use crate::ir::*;
use crate::name::{module, words::ident};
use crate::preset::Kin;
use crate::skip::Skip;

pub fn prim(prim: Prim) -> TokenStream {
    match prim {
        Prim::Char => quote!(::core::ffi::c_char),
        Prim::LongDouble => quote!(::pontoon::LongDouble),
        _ => {
            let name = ident(prim.rust());
            quote!(#name)
        }
    }
}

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
    pub(super) fn plain(&mut self, ty: &Type) -> Outcome<TokenStream> {
        let structure = match &ty.kind {
            TypeKind::Prim(it) if ty.sugar == Sugar::PointerSized => {
                if it.is_signed() {
                    quote!(isize)
                } else {
                    quote!(usize)
                }
            }
            TypeKind::Prim(it) => prim(*it),
            TypeKind::Complex(part) => {
                let part = prim(*part);
                quote!(::pontoon::Complex<#part>)
            }
            TypeKind::Enum(id) => self.enum_path(*id)?,
            TypeKind::Pointer(pointee) => self.pointer(pointee)?,
            TypeKind::Array(element, len) => {
                let (element, len) = (self.plain(element)?, number(len.unwrap_or(0)));
                quote!([#element; #len])
            }
            TypeKind::Record(id, _) => match self.as_array_or_complex(ty) {
                Some(same_bytes) => self.plain(&same_bytes)?,
                None if self.holding(*id) == Holding::Plain => self.record_path(*id)?,
                None => return Err(self.unsupported(ty)),
            },
            _ => return Err(self.unsupported(ty)),
        };
        Ok(self.alias_path(ty).unwrap_or(structure))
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
        self.api[id].instance.as_ref()?.args.get(1)?.display.trim_end_matches(['U', 'L']).parse().ok()
    }

    /// The Rust type behind a pointer or a reference, which need not be `Copy`.
    pub(super) fn pointee(&mut self, ty: &Type) -> Outcome<TokenStream> {
        let structure = match (self.plain(ty), &ty.kind) {
            (_, TypeKind::Array(element, None)) => return self.pointee(element),
            (Ok(plain), _) => return Ok(plain),
            (_, TypeKind::Record(id, _)) if self.api[*id].kin.is_some() => return self.record_path(*id),
            (_, TypeKind::Record(id, _)) => self.record_path(*id)?,
            (_, TypeKind::Void) => quote!(::core::ffi::c_void),
            (_, TypeKind::VaList) => quote!(::pontoon::VaList),
            (Err(skip), _) => return Err(skip),
        };
        Ok(self.alias_path(ty).unwrap_or(structure))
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

    fn pointer(&mut self, pointee: &Type) -> Outcome<TokenStream> {
        let target = match pointee.function() {
            Some(signature) => match self.function_pointer(signature) {
                Ok(function) => {
                    let function = self.alias_path(pointee).unwrap_or(function);
                    return Ok(quote!(::core::option::Option<#function>));
                }
                Err(skip) => Err(skip),
            },
            None => self.pointee(pointee),
        };
        let target = match target {
            Err(skip @ Skip::Excluded(_)) => return Err(skip),
            // Rust can carry a pointer to what it cannot name.
            Err(_) => quote!(::core::ffi::c_void),
            Ok(class) if self.is_opaque(pointee) => {
                return Ok(if pointee.is_const {
                    quote!(::pontoon::ConstPtr<#class>)
                } else {
                    quote!(::pontoon::MutPtr<#class>)
                });
            }
            Ok(target) => target,
        };
        Ok(if pointee.is_const { quote!(*const #target) } else { quote!(*mut #target) })
    }

    pub(super) fn function_pointer(&mut self, signature: &Signature) -> Outcome<TokenStream> {
        let params = signature.params.iter().map(|param| self.c_value(param)).collect::<Outcome<Vec<_>>>()?;
        let dots = signature.is_variadic.then(|| quote!(...));
        let result = self.c_result(&signature.result)?;
        Ok(quote!(unsafe extern "C" fn(#(#params,)* #dots) #result))
    }

    /// The type of a parameter that Rust can pass exactly as C does.
    pub(super) fn c_value(&mut self, ty: &Type) -> Outcome<TokenStream> {
        match ty.record() {
            _ if ty.is_reference() => self.pointer(ty.referent()),
            // A struct can hold a callback that takes the struct, so this may not ask for its class.
            Some(id) if self.holding(id) == Holding::Plain && self.has_c_abi(id) => self.plain(ty),
            None if is_scalar(ty) => self.plain(ty),
            _ => Err(self.unsupported(ty)),
        }
    }

    pub(super) fn c_result(&mut self, ty: &Type) -> Outcome<TokenStream> {
        let value = (!ty.is_void()).then(|| self.c_value(ty)).transpose()?.into_iter();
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

    pub(super) fn record_path(&mut self, id: RecordId) -> Outcome<TokenStream> {
        let head = &self.api[id].head;
        if let Some((path, _)) = self.foreign_record(id) {
            return Ok(foreign_path(path));
        }
        if head.selection == Selection::Excluded {
            return Err(Skip::Excluded(head.qualified.clone()));
        }
        if matches!(self.holding(id), Holding::Plain | Holding::Relocatable) {
            head.confirmed()?;
        }
        self.need(Need::Record(id));
        Ok(local_path(&module(&head.scope), &self.names.records[id.0]))
    }

    pub(super) fn enum_path(&mut self, id: EnumId) -> Outcome<TokenStream> {
        let Enum { head, spelling, .. } = &self.api[id];
        if let Some(path) = self.setup.inherited.enums.get(shared_key(spelling)) {
            return Ok(foreign_path(path));
        }
        if head.selection == Selection::Excluded {
            return Err(Skip::Excluded(head.qualified.clone()));
        }
        head.confirmed()?;
        self.need(Need::Enum(id));
        Ok(local_path(&module(&head.scope), &self.names.enums[id.0]))
    }

    /// The alias that a type was written by. The caller has found that its target has a Rust form.
    fn alias_path(&mut self, ty: &Type) -> Option<TokenStream> {
        let Sugar::Alias(id) = ty.sugar else { return None };
        let Alias { head, target, .. } = &self.api[id];
        if head.objection.is_some() || target.record().is_some_and(|it| self.api[it].kin.is_some()) {
            return None;
        }
        if let Some(path) = self.setup.inherited.aliases.get(&head.qualified) {
            return Some(foreign_path(path));
        }
        let path = local_path(&module(&head.scope), self.names.aliases[id.0].as_ref()?);
        self.need(Need::Alias(id));
        Some(path)
    }
}
