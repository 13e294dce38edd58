//! The value that some bytes of the compiler's hold, as the target lays it out.

use std::ffi::CString;

use pontoon_shim::check::Data;

use crate::lower::{Context, Outcome};
use crate::model::class::Holding;
use crate::model::ir::*;
use crate::plan::Literal;

/// A `number` as a value of `ty`, which may be an enum.
pub fn typed(cx: &Context, ty: &Type, number: Literal) -> Outcome<Literal> {
    let TypeKind::Enum(id) = ty.kind else { return Ok(number) };
    Ok(Literal::Enum(cx.types.enum_type(id)?, number.into()))
}

pub fn size_of(cx: &Context, ty: &Type) -> Option<usize> {
    Some(match &ty.kind {
        TypeKind::Pointer(_) => cx.api.target.data_model.pointer_size(),
        TypeKind::Complex(part) => 2 * part.size() as usize,
        TypeKind::Array(element, len) => size_of(cx, element)? * len.unwrap_or(0) as usize,
        TypeKind::Record(id, _) => match cx.contracts.as_array_or_complex(ty) {
            Some(same_bytes) => size_of(cx, &same_bytes)?,
            None => cx.api[*id].definition.as_ref()?.size as usize,
        },
        _ => cx.api.underlying(ty)?.size() as usize,
    })
}

/// The value of the type `ty` that starts `at` a byte of `data`. `None` if Rust's `const` cannot spell it.
pub fn read(cx: &Context, ty: &Type, data: &Data, at: usize) -> Option<Literal> {
    if let Some(same_bytes) = cx.contracts.as_array_or_complex(ty) {
        return read(cx, &same_bytes, data, at);
    }
    let size = size_of(cx, ty)?;
    let bytes = data.bytes.get(at..at + size)?;
    let bits = || cx.api.target.byte_order.unsigned(bytes);
    let has_address = data.addresses.range(at..at + size).next().is_some();
    Some(match &ty.kind {
        TypeKind::Pointer(pointee) if has_address => {
            let text = data.text(at).filter(|_| pointee.is_plain_char())?;
            Literal::TextPointer(CString::from_vec_with_nul(text.to_vec()).ok()?)
        }
        TypeKind::Pointer(pointee) => match pointee.function().map(|it| cx.types.function_pointer(it)) {
            Some(Ok(_)) => (bits() == 0).then_some(Literal::NoFunction)?,
            _ if cx.contracts.is_opaque(pointee) => {
                Literal::ObjectAddress(cx.types.plain(ty).ok()?, bits() as u64)
            }
            _ => Literal::Address(bits() as u64),
        },
        TypeKind::Array(element, len) => {
            let (stride, indexes) = (size_of(cx, element)?, 0..len.unwrap_or(0) as usize);
            Literal::Array(
                indexes.map(|index| read(cx, element, data, at + index * stride)).collect::<Option<_>>()?,
            )
        }
        TypeKind::Complex(part) => {
            let part = Type::from(TypeKind::Prim(*part));
            Literal::Complex(Box::new([read(cx, &part, data, at)?, read(cx, &part, data, at + size / 2)?]))
        }
        TypeKind::Record(id, _) if cx.contracts.holding(*id) == Holding::Plain => {
            let whole =
                cx.api[*id].fields().iter().filter(|field| !field.in_union && field.bit_width.is_none());
            let values = whole.map(|field| read(cx, &field.ty, data, at + field.bit_offset as usize / 8));
            let (path, values) = (cx.types.record_path(*id).ok()?, values.collect::<Option<Vec<_>>>()?);
            match cx.types.class(*id).bytes.has_storage {
                false => Literal::Struct(path, cx.names.fields[id.0].iter().cloned().zip(values).collect()),
                true if has_address => return None,
                true => Literal::Transmuted(path, bytes.to_vec()),
            }
        }
        _ if has_address => return None,
        _ => typed(cx, ty, number(cx, cx.api.underlying(ty)?, bits())).ok()?,
    })
}

fn number(cx: &Context, prim: Prim, bits: u128) -> Literal {
    let unused = |used: u64| 128 - used;
    match prim {
        Prim::Float => Literal::Float(f32::from_bits(bits as u32)),
        Prim::Double => Literal::Double(f64::from_bits(bits as u64)),
        Prim::LongDouble => Literal::LongDouble(bits & u128::MAX >> unused(cx.api.target.long_double.bits())),
        Prim::UInt128 => Literal::Unsigned(bits),
        _ if prim.is_signed() => {
            let above = unused(8 * prim.size());
            Literal::Integer((bits << above) as i128 >> above, prim)
        }
        _ => Literal::Integer(bits as i128, prim),
    }
}
