//! Constants. A number comes from libclang. Anything else is compiled, and its bytes are read back.

use std::ffi::CString;

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::classes::Holding;
use super::enums::integer;
use super::tokens::{number, show};
use super::{Lowering, Outcome, docs};
use crate::ir::*;
use crate::name::words::ident;
use crate::shim::Piece;
use crate::skip::Skip;
use crate::verify::Data;

/// Larger tables stay in the shim instead of becoming pages of Rust.
const LARGEST_LITERAL: usize = 4096;

impl Lowering<'_> {
    pub(super) fn write_constant(&mut self, variable: &Variable, name: &str) -> Outcome<String> {
        let Variable { head, ty, value, is_macro } = variable;
        let (ident, mut rust) = (ident(name), self.plain(ty)?);
        let doc = if *is_macro {
            docs::attributes(None, head.doc.as_deref())
        } else {
            docs::attributes(head.doc.as_deref(), None)
        };
        let literal = match value {
            Value::Integer(value) => self.number_literal(ty, *value)?,
            Value::Float(value) => float(*value, ty.prim() == Some(Prim::Float)),
            Value::Initializer { expression, is_brace_list } => {
                // An array cannot be copied, so its address stands for it.
                let is_indirect = matches!(ty.kind, TypeKind::Array(..)) && !is_brace_list;
                let linkage = if self.api.is_cxx { "extern \"C\" " } else { "" };
                let held = if is_indirect {
                    "void const *const".to_owned()
                } else {
                    ty.with_const(true).spell(self.api)
                };
                let text = format!(
                    "{linkage}{} $name = {expression};",
                    if self.api.is_cxx || ty.pointee().is_none() { &held } else { "void const *const" }
                );
                let piece = self
                    .draft(name, &text)
                    .map_err(|skip| if self.api.is_cxx { skip } else { Skip::NotConstant })?;
                let symbol = self.keep(Piece { is_data: true, ..piece });
                let data = self
                    .findings
                    .data
                    .get(&symbol)
                    .and_then(|data| if is_indirect { data.target(0) } else { Some(data) });
                match data.and_then(|data| self.constant_literal(ty, data)) {
                    Some((literal_type, literal)) => {
                        rust = literal_type.unwrap_or(rust);
                        literal
                    }
                    None => {
                        return Ok(self.write_shim_constant(
                            head,
                            name,
                            &symbol,
                            &doc,
                            if is_indirect { quote!(&'static #rust) } else { rust },
                        ));
                    }
                }
            }
            Value::Symbol(_) | Value::Place => return Err(Skip::NotConstant),
        };
        self.add_member(&head.scope, quote!(#doc pub const #ident: #rust = #literal;));
        Ok(format!("const {}: {}", show(&self.member_path(&head.scope, name)), show(&rust)))
    }

    /// A value that Rust's `const` cannot spell, such as -1 as a function pointer.
    fn write_shim_constant(
        &mut self,
        head: &Head,
        name: &str,
        symbol: &str,
        doc: &TokenStream,
        rust: TokenStream,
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

    /// The literal for a whole constant, with its type if that is not the C type's.
    fn constant_literal(&mut self, ty: &Type, data: &Data) -> Option<(Option<TokenStream>, TokenStream)> {
        let text = match (&ty.kind, ty.pointee()) {
            (TypeKind::Array(element, Some(len)), _) if element.prim() == Some(Prim::Char) => {
                data.bytes.get(..*len as usize)
            }
            (_, Some(pointee)) if pointee.prim() == Some(Prim::Char) && pointee.is_const => {
                data.target(0).and_then(Data::terminated)
            }
            _ => None,
        };
        match text.map(|bytes| (CString::from_vec_with_nul(bytes.to_vec()), bytes)) {
            Some((Ok(text), _)) => Some((Some(quote!(&::core::ffi::CStr)), quote!(#text))),
            Some((Err(_), bytes)) => {
                let (len, bytes) = (number(bytes.len() as u64), Literal::byte_string(bytes));
                Some((Some(quote!(&[u8; #len])), quote!(#bytes)))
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
                let text = data
                    .target(at)
                    .filter(|_| pointee.prim() == Some(Prim::Char))
                    .and_then(Data::terminated)?;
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
