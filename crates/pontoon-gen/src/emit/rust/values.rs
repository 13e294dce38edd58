//! Constants, their values, and statics.

use proc_macro2::{Literal as Token, TokenStream};
use quote::{ToTokens, quote};

use crate::model::ir::Prim;
use crate::model::keywords::ident;
use crate::model::rust_type::{Lifetime, RustType};
use crate::model::tokens::number;
use crate::plan::{Constant, EnumType, Literal, Reading, Static};

pub fn constant(Constant { name, doc, ty, value }: &Constant) -> TokenStream {
    let name = ident(name);
    let ty = match value {
        Literal::Installed(_, Reading::Bytes) => quote!(&[u8; #value.len()]),
        _ => ty.with_views(Lifetime::Static).into_token_stream(),
    };
    quote!(#doc pub const #name: #ty = #value;)
}

pub fn linked(Static { path, doc, ty, symbol, is_mutable }: &Static) -> TokenStream {
    let (name, kind) =
        (ident(&path.name), if *is_mutable { quote!(static mut) } else { quote!(safe static) });
    match path.owner {
        None => quote!(unsafe extern "C" { #doc #[link_name = #symbol] pub #kind #name: #ty; }),
        Some(_) => quote!(#doc pub fn #name() -> #ty {
            unsafe extern "C" { #[link_name = #symbol] #kind __VALUE: #ty; }
            __VALUE
        }),
    }
}

/// The enum with a `value` that C++ gave.
pub fn enum_value(EnumType { rust, is_closed }: &EnumType, value: impl ToTokens) -> TokenStream {
    if *is_closed { quote!(unsafe { #rust::from_raw_unchecked(#value) }) } else { quote!(#rust(#value)) }
}

/// What turns the widest integer into a `prim`.
pub fn narrowing(prim: Prim) -> TokenStream {
    if prim == Prim::Bool { quote!(!= 0) } else { quote!(as _) }
}

impl ToTokens for Literal {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Self::Integer(value, Prim::Bool) => (*value != 0).to_token_stream(),
            Self::Integer(value, _) => number(*value),
            Self::Unsigned(value) => Token::u128_unsuffixed(*value).to_token_stream(),
            Self::Float(value) => float((*value).into(), format!("{:?}", value.abs()), quote!(f32)),
            Self::Double(value) => float(*value, format!("{:?}", value.abs()), quote!(f64)),
            Self::LongDouble(bits) => {
                let bits = Token::u128_unsuffixed(*bits);
                quote!(::pontoon::LongDouble::from_bits(#bits))
            }
            Self::Complex(parts) => {
                let [re, im] = &**parts;
                quote!(::pontoon::Complex { re: #re, im: #im })
            }
            Self::Text(text) => quote!(#text),
            Self::Bytes(bytes) => Token::byte_string(bytes).to_token_stream(),
            Self::TextPointer(text) => quote!(#text.as_ptr() as _),
            Self::Address(address) => pointer(*address),
            Self::ObjectAddress(ty, address) => {
                let pointer = pointer(*address);
                quote!(<#ty>::from_address(#pointer))
            }
            Self::NoFunction => quote!(::core::option::Option::None),
            Self::Array(elements) => quote!([#(#elements),*]),
            Self::Struct(ty, fields) => {
                let (names, values): (Vec<_>, Vec<_>) =
                    fields.iter().map(|(name, value)| (ident(name), value)).unzip();
                let ty = if let RustType::Declared(class) = ty { class.path.clone() } else { quote!(#ty) };
                quote!(#ty { #(#names: #values),* })
            }
            Self::Transmuted(ty, bytes) => {
                let bytes = Token::byte_string(bytes);
                quote!(unsafe { ::core::mem::transmute::<_, #ty>(*#bytes) })
            }
            Self::StartingWith(ty, code) => quote!({
                let mut __status: #ty = ::core::mem::zeroed();
                ::core::ptr::write_unaligned((&raw mut __status).cast(), #code);
                __status
            }),
            Self::Enum(ty, value) => enum_value(ty, value),
            Self::Enumerator(ty, name) => {
                let name = ident(name);
                quote!(#ty::#name)
            }
            Self::Installed(file, reading) => installed(file, *reading),
        });
    }
}

fn pointer(address: u64) -> TokenStream {
    let address = number(address);
    quote!(::core::ptr::without_provenance_mut(#address))
}

fn installed(file: &str, reading: Reading) -> TokenStream {
    let bytes = quote!(::pontoon::glue::installed!(#file));
    match reading {
        Reading::Integer(prim) => {
            let narrowing = narrowing(prim);
            quote!(i128::from_le_bytes(*#bytes) #narrowing)
        }
        Reading::Float => quote!(f64::from_le_bytes(*#bytes) as _),
        Reading::Text => quote!(::pontoon::glue::terminated(#bytes)),
        Reading::Bytes => bytes,
        Reading::Value => quote!(unsafe { ::core::mem::transmute(*#bytes) }),
    }
}

/// `digits` are those of `Debug`: the shortest text that reads back the same, with an exponent where that is shorter.
fn float(value: f64, digits: String, ty: TokenStream) -> TokenStream {
    let magnitude = match value {
        _ if value.is_nan() => quote!(#ty::NAN),
        _ if value.is_infinite() => quote!(#ty::INFINITY),
        _ => digits.parse().unwrap_or_default(),
    };
    if value.is_sign_negative() { quote!(-#magnitude) } else { magnitude }
}
