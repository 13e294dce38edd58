//! Operators of the dispatcher that are written in Rust.

use pontoon::{BString, Variant9};

use crate::tensor::failure;
use crate::tensor::failure::placed;
use crate::{__layer, Result, Tensor, Value};

/// `Operand` in `cpp/library.h`.
type Operand = Variant9<(), bool, i64, f64, BString, Tensor, Vec<i64>, Vec<f64>, Vec<Tensor>>;

/// An operator that Python, in the same process, calls as `torch.ops.NS.NAME`.
///
/// ```
/// # use pontoon_torch::{Operator, torch};
/// let scale = Operator::define("mine::scale(Tensor x, float by=2.0) -> Tensor", |given| {
///     Ok(vec![given[0].tensor()? * given[1].float()?])
/// })?;
/// assert_eq!(scale.call(&[torch::ones(&[1])?.into()])?[0].item::<f32>()?, 2.0);
/// # Ok::<(), pontoon_torch::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Operator {
    name: BString,
    overload: BString,
}

impl Operator {
    /// Registers it for the rest of the process.
    ///
    /// The schema's arguments are tensors, numbers, `bool`s, `str`s, lists of tensors or numbers, or optional ones. Its results
    /// are tensors. Gradients flow through what `kernel` calls, which can be a [`Function`](crate::Function).
    #[track_caller]
    pub fn define(
        schema: &str,
        kernel: impl Fn(&[Value]) -> Result<Vec<Tensor>> + Send + Sync + 'static,
    ) -> Result<Self> {
        let (name, overload) = __layer::define_operator(schema, move |operands| {
            kernel(&Vec::from_iter(operands.into_iter().map(value_of)))
                .unwrap_or_else(|error| pontoon::throw(error))
        })?;
        Ok(Self { name, overload })
    }

    /// Calls it through the dispatcher. The last arguments may be left to their defaults.
    #[track_caller]
    pub fn call(&self, arguments: &[Value]) -> Result<Vec<Tensor>> {
        let operands = placed(arguments.iter().map(operand_of).collect::<Result<Vec<_>>>())?;
        let lent = Vec::from_iter(operands.iter().map(|operand| match operand {
            Variant9::V0(()) => Variant9::V0(()),
            Variant9::V1(flag) => Variant9::V1(*flag),
            Variant9::V2(number) => Variant9::V2(*number),
            Variant9::V3(number) => Variant9::V3(*number),
            Variant9::V4(text) => Variant9::V4(text.as_ref()),
            Variant9::V5(tensor) => Variant9::V5(tensor),
            Variant9::V6(numbers) => Variant9::V6(&numbers[..]),
            Variant9::V7(numbers) => Variant9::V7(&numbers[..]),
            Variant9::V8(tensors) => Variant9::V8(&tensors[..]),
        }));
        // SAFETY: the name is that of an operator in safe Rust, and the dispatcher checks the arguments against its schema.
        unsafe { __layer::call_operator(&self.name, &self.overload, &lent[..]) }
    }
}

fn value_of(operand: Operand) -> Value {
    match operand {
        Variant9::V0(()) => Value::None,
        Variant9::V1(flag) => flag.into(),
        Variant9::V2(number) => number.into(),
        Variant9::V3(number) => number.into(),
        Variant9::V4(text) => text.to_string().into(),
        Variant9::V5(tensor) => tensor.into(),
        Variant9::V6(numbers) => numbers.into(),
        Variant9::V7(numbers) => numbers.into(),
        Variant9::V8(tensors) => tensors.into(),
    }
}

fn operand_of(value: &Value) -> Result<Operand> {
    Ok(match value {
        Value::None => Variant9::V0(()),
        Value::Bool(flag) => Variant9::V1(*flag),
        Value::Int(number) => Variant9::V2(*number),
        Value::Float(number) => Variant9::V3(*number),
        Value::Text(text) => Variant9::V4(text.as_str().into()),
        Value::Tensor(tensor) => Variant9::V5(tensor.share()),
        Value::List(items) | Value::Tuple(items) => match items.first() {
            Some(Value::Tensor(_)) => {
                Variant9::V8(items.iter().map(|it| it.tensor().map(Tensor::share)).collect::<Result<_>>()?)
            }
            Some(Value::Float(_)) => Variant9::V7(items.iter().map(Value::float).collect::<Result<_>>()?),
            _ => Variant9::V6(items.iter().map(Value::int).collect::<Result<_>>()?),
        },
        Value::Dict(_) | Value::Object(_) => return Err(failure("an operator takes no dict, and no object")),
    })
}
