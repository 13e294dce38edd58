//! `torch::tensor`, from nested arrays.

use std::any::TypeId;

use super::failure::placed;
use super::{Element, failure};
use crate::{Result, Tensor, c10, torch};

/// A number, or arrays, slices or `Vec`s of them to any depth.
pub trait Nested {
    /// The type of the numbers.
    type Element: Element + 'static;

    #[doc(hidden)]
    const DEPTH: usize;

    /// Appends the elements. The first list at each depth sets its size.
    #[doc(hidden)]
    fn __flatten(&self, sizes: &mut [Option<usize>], elements: &mut Vec<Self::Element>) -> Result<()>;
}

impl<T: Nested> Nested for [T] {
    type Element = T::Element;
    const DEPTH: usize = T::DEPTH + 1;

    fn __flatten(&self, sizes: &mut [Option<usize>], elements: &mut Vec<T::Element>) -> Result<()> {
        match *sizes[0].get_or_insert(self.len()) {
            size if size == self.len() => {
                self.iter().try_for_each(|row| row.__flatten(&mut sizes[1..], elements))
            }
            size => Err(failure(format!("one row has {size} elements, and another {}", self.len()))),
        }
    }
}

macro_rules! passed_on {
    ($([$($generics:tt)*] $own:ty => $target:ty,)*) => {$(
        impl<$($generics)*> Nested for $own {
            type Element = T::Element;
            const DEPTH: usize = <$target>::DEPTH;

            fn __flatten(&self, sizes: &mut [Option<usize>], elements: &mut Vec<T::Element>) -> Result<()> {
                <$target>::__flatten(self, sizes, elements)
            }
        }
    )*};
}

passed_on! {
    [T: Nested + ?Sized] &T => T,
    [T: Nested] Vec<T> => [T],
    [T: Nested, const N: usize] [T; N] => [T],
}

/// A tensor with a copy of the numbers, as Python's `torch.tensor`.
///
/// Literals give what they give there: an `i32` is `kLong`, and an `f64` the default dtype. [`Tensor::from_slice`] keeps
/// every type.
#[track_caller]
pub fn tensor<D: Nested>(data: D) -> Result<Tensor> {
    let (mut sizes, mut elements) = (vec![None; D::DEPTH], Vec::new());
    placed(data.__flatten(&mut sizes, &mut elements))?;
    let sizes = Vec::from_iter(sizes.iter().map_while(|size| Some((*size)? as i64)));
    let made = Tensor::from_slice_sizes(&elements, &sizes)?;
    match TypeId::of::<D::Element>() {
        element if element == TypeId::of::<i32>() => made.to(torch::kLong),
        element if element == TypeId::of::<f64>() => made.to(c10::get_default_dtype_as_scalartype()?),
        _ => Ok(made),
    }
}
