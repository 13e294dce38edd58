//! Constants, from the values and the bytes that the compiler has given.

use std::ffi::CString;

use pontoon_shim::check::Data;
use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::enums::integer;
use super::tokens::{number, show};
use super::{Lowering, Outcome, docs};
use crate::model::class::Holding;
use crate::model::ir::*;
use crate::model::keywords::ident;
use crate::model::rust_type::{Library, Lifetime, RustType};
use crate::model::skip::Skip;

/// Larger tables stay in the shim instead of becoming pages of Rust.
const LARGEST_LITERAL: usize = 4096;

/// What a string constant is in Rust.
enum Text {
    Terminated,
    /// It has this many bytes, and a NUL among them or none at their end.
    Bytes(usize),
}

impl Text {
    fn rust(self) -> RustType {
        let target = match self {
            Self::Terminated => Library::CStr.bare(),
            Self::Bytes(len) => RustType::Array(RustType::BYTE.into(), len as u64),
        };
        target.shared().elided()
    }
}

impl Lowering<'_> {
    pub(super) fn write_constant(&mut self, id: VariableId, name: &str) -> Outcome<String> {
        let variable = &self.api[id];
        let Variable { head, ty, value, is_macro, .. } = variable;
        let (ident, mut rust) = (ident(name), self.plain(ty)?);
        let doc = if *is_macro {
            docs::attributes(None, head.doc.as_deref())
        } else {
            docs::attributes(head.doc.as_deref(), None)
        };
        let (installed, mut declared) = (variable.installed.as_deref(), None);
        let literal = match (value, installed) {
            (Value::Integer(_), Some(file)) => {
                let value = self.installed_integer(file, self.underlying(ty).unwrap_or(Prim::Int));
                if let TypeKind::Enum(id) = ty.kind { self.enum_value(id, value)? } else { value }
            }
            (Value::Integer(value), None) => self.number_literal(ty, *value)?,
            (Value::Float(_), Some(file)) => {
                let bytes = self.installed_bytes(file);
                quote!(f64::from_le_bytes(*#bytes) as _)
            }
            (Value::Float(value), None) => float(*value, ty.prim() == Some(Prim::Float)),
            (Value::Initializer { data: Some(data), .. }, _) => {
                let Some((text_type, literal)) = self.constant_literal(ty, data) else {
                    let symbol = self.piece(name, &variable.copy(self.api))?;
                    let rust = if variable.is_behind_address() {
                        rust.shared().with_lifetime(Lifetime::Static)
                    } else {
                        rust
                    };
                    return Ok(self.write_shim_constant(head, name, &symbol, &doc, rust));
                };
                let literal = match (installed.map(|file| self.installed_bytes(file)), &text_type) {
                    (None, _) => literal,
                    (Some(bytes), Some(Text::Terminated)) => quote!(::pontoon::glue::terminated(#bytes)),
                    (Some(bytes), Some(Text::Bytes(_))) => {
                        // Its length is the installed one too.
                        declared = Some(quote!(&[u8; #bytes.len()]));
                        bytes
                    }
                    (Some(bytes), None) => quote!(unsafe { ::core::mem::transmute(*#bytes) }),
                };
                rust = text_type.map_or(rust, Text::rust);
                literal
            }
            _ => return Err(Skip::NotConstant),
        };
        self.out.bound.insert(Id::Value(id));
        let declared = declared.unwrap_or_else(|| quote!(#rust));
        self.add_member(&head.scope, quote!(#doc pub const #ident: #declared = #literal;));
        Ok(format!("const {}: {}", show(&self.member_path(&head.scope, name)), show(&rust)))
    }

    /// The bytes that the crate's build script finds in the installed headers, and writes to `file`.
    fn installed_bytes(&mut self, file: &str) -> TokenStream {
        self.out.followed.insert(file.to_owned());
        quote!(::pontoon::glue::installed!(#file))
    }

    /// The same for a number, which comes as the widest integer.
    pub(super) fn installed_integer(&mut self, file: &str, prim: Prim) -> TokenStream {
        let bytes = self.installed_bytes(file);
        let conversion = if prim == Prim::Bool { quote!(!= 0) } else { quote!(as _) };
        quote!(i128::from_le_bytes(*#bytes) #conversion)
    }

    /// A value that Rust's `const` cannot spell, such as -1 as a function pointer.
    fn write_shim_constant(
        &mut self,
        head: &Head,
        name: &str,
        symbol: &str,
        doc: &TokenStream,
        rust: RustType,
    ) -> String {
        let (ident, path) = (ident(name), show(&self.member_path(&head.scope, name)));
        if head.scope.record.is_none() {
            self.add_item(
                &head.scope,
                quote!(unsafe extern "C" { #doc #[link_name = #symbol] pub safe static #ident: #rust; }),
            );
            return format!("static {path}: {}", show(&rust));
        }
        let body = quote!(unsafe extern "C" { #[link_name = #symbol] safe static __VALUE: #rust; } __VALUE);
        self.add_member(&head.scope, quote!(#doc pub fn #ident() -> #rust { #body }));
        format!("fn {path}() -> {}", show(&rust))
    }

    fn number_literal(&mut self, ty: &Type, value: i128) -> Outcome<TokenStream> {
        let value = integer(value, self.underlying(ty).unwrap_or(Prim::Int));
        if let TypeKind::Enum(id) = ty.kind { self.enum_value(id, value) } else { Ok(value) }
    }

    /// The literal for a whole constant, and what kind of text it is, if any.
    fn constant_literal(&mut self, ty: &Type, data: &Data) -> Option<(Option<Text>, TokenStream)> {
        let text = match (&ty.kind, ty.pointee()) {
            (TypeKind::Array(element, _), _) if element.is_plain_char() => Some(&data.bytes[..]),
            (_, Some(pointee)) if pointee.is_plain_char() && pointee.is_const => data.text(0),
            _ => None,
        };
        match text.filter(|bytes| !bytes.is_empty()).map(|it| (CString::from_vec_with_nul(it.to_vec()), it)) {
            Some((Ok(text), _)) => Some((Some(Text::Terminated), quote!(#text))),
            Some((Err(_), bytes)) => {
                let literal = Literal::byte_string(bytes);
                Some((Some(Text::Bytes(bytes.len())), quote!(#literal)))
            }
            None if self.size_of(ty)? > LARGEST_LITERAL => None,
            None => Some((None, self.literal(ty, data, 0)?)),
        }
    }

    fn size_of(&self, ty: &Type) -> Option<usize> {
        Some(match &ty.kind {
            TypeKind::Pointer(_) => 8,
            TypeKind::Complex(part) => 2 * part.size() as usize,
            TypeKind::Array(element, len) => self.size_of(element)? * len.unwrap_or(0) as usize,
            TypeKind::Record(id, _) => match self.as_array_or_complex(ty) {
                Some(same_bytes) => self.size_of(&same_bytes)?,
                None => self.api[*id].definition.as_ref()?.size as usize,
            },
            _ => self.underlying(ty)?.size() as usize,
        })
    }

    fn literal(&mut self, ty: &Type, data: &Data, at: usize) -> Option<TokenStream> {
        let size = self.size_of(ty)?;
        let bytes = data.bytes.get(at..at + size)?;
        let bits = bytes.iter().take(16).rev().fold(0u128, |bits, &byte| bits << 8 | u128::from(byte));
        let has_address = data.addresses.range(at..at + size).next().is_some();
        if let Some(same_bytes) = self.as_array_or_complex(ty) {
            return self.literal(&same_bytes, data, at);
        }
        match &ty.kind {
            TypeKind::Pointer(pointee) if has_address => {
                let text = data.text(at).filter(|_| pointee.is_plain_char())?;
                let text = CString::from_vec_with_nul(text.to_vec()).ok()?;
                Some(quote!(#text.as_ptr() as _))
            }
            TypeKind::Pointer(pointee) => {
                let address = number(bits as u64);
                let pointer = quote!(::core::ptr::without_provenance_mut(#address));
                match pointee.function().map(|signature| self.function_pointer(signature)) {
                    Some(Ok(_)) => (bits == 0).then(|| quote!(::core::option::Option::None)),
                    _ if self.is_opaque(pointee) => {
                        self.plain(ty).ok().map(|ty| quote!(<#ty>::from_address(#pointer)))
                    }
                    _ => Some(pointer),
                }
            }
            TypeKind::Array(element, len) => {
                let stride = self.size_of(element)?;
                let elements = (0..len.unwrap_or(0) as usize)
                    .map(|index| self.literal(element, data, at + index * stride));
                let elements = elements.collect::<Option<Vec<_>>>()?;
                Some(quote!([#(#elements),*]))
            }
            TypeKind::Complex(part) => {
                let part = Type::from(TypeKind::Prim(*part));
                let (re, im) = (self.literal(&part, data, at)?, self.literal(&part, data, at + size / 2)?);
                Some(quote!(::pontoon::Complex { re: #re, im: #im }))
            }
            TypeKind::Record(id, _) if self.holding(*id) == Holding::Plain => {
                let (path, fields) = (self.record_path(*id).ok()?, self.api[*id].fields());
                let whole = fields.iter().filter(|it| !it.in_union && it.bit_width.is_none());
                let values = whole
                    .map(|it| self.literal(&it.ty, data, at + it.bit_offset as usize / 8))
                    .collect::<Option<Vec<_>>>()?;
                if !self.class(*id).bytes.has_storage {
                    let names = self.names.fields[id.0].iter().map(|name| ident(name));
                    return Some(quote!(#path { #(#names: #values),* }));
                }
                let bytes = Literal::byte_string(bytes);
                (!has_address).then(|| quote!(unsafe { ::core::mem::transmute::<_, #path>(*#bytes) }))
            }
            _ if has_address => None,
            _ => match self.underlying(ty)? {
                Prim::Float => Some(float(f32::from_bits(bits as u32).into(), true)),
                Prim::Double => Some(float(f64::from_bits(bits as u64), false)),
                Prim::LongDouble => Some(Literal::u128_unsuffixed(bits << 48 >> 48))
                    .map(|bits| quote!(::pontoon::LongDouble::from_bits(#bits))),
                Prim::UInt128 => Some(Literal::u128_unsuffixed(bits)).map(|bits| quote!(#bits)),
                prim if prim.is_signed() => {
                    self.number_literal(ty, (bits << (128 - 8 * size)) as i128 >> (128 - 8 * size)).ok()
                }
                _ => self.number_literal(ty, bits as i128).ok(),
            },
        }
    }
}

fn float(value: f64, is_single: bool) -> TokenStream {
    let ty = if is_single { quote!(f32) } else { quote!(f64) };
    let magnitude = match value.abs() {
        magnitude if magnitude.is_nan() => quote!(#ty::NAN),
        f64::INFINITY => quote!(#ty::INFINITY),
        // `Debug` gives the shortest text that reads back the same, with an exponent where that is shorter.
        magnitude => if is_single { format!("{:?}", magnitude as f32) } else { format!("{magnitude:?}") }
            .parse()
            .unwrap_or_default(),
    };
    if value.is_sign_negative() { quote!(-#magnitude) } else { magnitude }
}
