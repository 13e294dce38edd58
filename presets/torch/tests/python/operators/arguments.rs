//! A sample's arguments, as `op_samples.py` writes them and as each kind of parameter takes them.

use std::collections::HashMap;

use pontoon::{BStr, Complex};
use pontoon_torch::Tensor;
use pontoon_torch::c10::{MemoryFormat, Scalar, ScalarType};
use serde::Deserialize;

#[derive(Deserialize)]
struct Encoded {
    dtype: i8,
    sizes: Vec<i64>,
    hex: String,
}

#[derive(Deserialize)]
#[serde(from = "Encoded")]
pub struct Packed(pub Tensor);

impl From<Encoded> for Packed {
    fn from(Encoded { dtype, sizes, hex }: Encoded) -> Self {
        let bytes: Vec<u8> =
            (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap()).collect();
        Self(Tensor::from_bytes(&bytes, &sizes, ScalarType::from_raw(dtype).unwrap()).unwrap())
    }
}

#[derive(Deserialize)]
enum Written {
    None,
    Bool(bool),
    Int(i64),
    Float(String),
    Complex([String; 2]),
    Text(String),
    Ints(Vec<i64>),
    Floats(Vec<f64>),
    Tensor(Packed),
    Tensors(Vec<Packed>),
}

#[derive(Deserialize)]
#[serde(from = "Written")]
pub enum Value {
    None,
    Number(Scalar),
    Text(String),
    Ints(Vec<i64>),
    Floats(Vec<f64>),
    Tensor(Tensor),
    Tensors(Vec<Tensor>),
}

impl From<Written> for Value {
    fn from(written: Written) -> Self {
        let float = |text: &str| text.parse::<f64>().unwrap();
        match written {
            Written::None => Self::None,
            Written::Bool(flag) => Self::Number(flag.into()),
            Written::Int(number) => Self::Number(number.into()),
            Written::Float(text) => Self::Number(float(&text).into()),
            Written::Complex([re, im]) => Self::Number(Complex { re: float(&re), im: float(&im) }.into()),
            Written::Text(text) => Self::Text(text),
            Written::Ints(numbers) => Self::Ints(numbers),
            Written::Floats(numbers) => Self::Floats(numbers),
            Written::Tensor(tensor) => Self::Tensor(tensor.0),
            Written::Tensors(tensors) => Self::Tensors(tensors.into_iter().map(|it| it.0).collect()),
        }
    }
}

/// Only the arguments that the sample gives. C++ supplies the defaults of the others.
pub type Arguments = HashMap<String, Value>;

pub trait Parameter<'a> {
    fn take(value: &'a Value) -> Self;
}

macro_rules! parameters {
    ($($ty:ty: $kind:ident($held:ident) => $taken:expr,)*) => {$(
        impl<'a> Parameter<'a> for $ty {
            fn take(value: &'a Value) -> Self {
                let Value::$kind($held) = value else { panic!("expected {}", stringify!($ty)) };
                $taken
            }
        }
    )*};
}

parameters! {
    &'a Tensor: Tensor(tensor) => tensor,
    &'a [Tensor]: Tensors(tensors) => tensors,
    &'a [i64]: Ints(numbers) => numbers,
    &'a [f64]: Floats(numbers) => numbers,
    &'a BStr: Text(text) => BStr::new(text),
    &'a Scalar: Number(number) => number,
    bool: Number(number) => number.toBool().unwrap(),
    i64: Number(number) => number.toLong().unwrap(),
    f64: Number(number) => number.toDouble().unwrap(),
    ScalarType: Number(number) => ScalarType::from_raw(number.toChar().unwrap()).unwrap(),
    MemoryFormat: Number(number) => MemoryFormat::from_raw(number.toChar().unwrap()).unwrap(),
}

impl<'a, T: Parameter<'a>> Parameter<'a> for Option<T> {
    fn take(value: &'a Value) -> Self {
        (!matches!(value, Value::None)).then(|| T::take(value))
    }
}
