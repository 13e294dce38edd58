//! How samples become a batch, and how that changes threads.

use crate::{Element, Result, SendTensor, Tensor, at};

/// What a batch is made of. Implement it to pad, or to batch a struct of your own.
///
/// | Sample | Batch |
/// |---|---|
/// | A `Tensor`, a number, a `Vec` of numbers | A `Tensor` with one more dimension |
/// | A `String` | A `Vec<String>` |
/// | A tuple of up to four | The tuple of their batches |
pub trait Sample: Sized {
    /// What the loop gets.
    type Batch;

    /// The batch on its way from a worker, with each tensor in a [`SendTensor`].
    type Parcel: Send + 'static;

    /// Joins at least one sample.
    fn collate(samples: Vec<Self>) -> Result<Self::Parcel>;

    /// Opens the parcel on the loop's thread.
    fn unpack(parcel: Self::Parcel) -> Self::Batch;
}

macro_rules! stacked {
    ($([$($generics:tt)*] $sample:ty, |$samples:ident| $batch:expr;)*) => {$(
        impl<$($generics)*> Sample for $sample {
            type Batch = Tensor;
            type Parcel = SendTensor;

            fn collate($samples: Vec<Self>) -> Result<SendTensor> {
                SendTensor::new($batch?)
            }

            fn unpack(parcel: SendTensor) -> Tensor {
                parcel.into_inner()
            }
        }
    )*};
}

stacked! {
    [] Tensor, |samples| at::stack(&samples);
    [E: Element] E, |samples| Tensor::from_slice(&samples);
    [E: Element] Vec<E>, |rows| at::stack(&rows.iter().map(|row| Tensor::from_slice(row)).collect::<Result<Vec<_>>>()?);
}

impl Sample for String {
    type Batch = Vec<Self>;
    type Parcel = Vec<Self>;

    fn collate(samples: Vec<Self>) -> Result<Vec<Self>> {
        Ok(samples)
    }

    fn unpack(parcel: Vec<Self>) -> Vec<Self> {
        parcel
    }
}

macro_rules! tuples {
    ($(($($part:ident $at:tt)*))*) => {$(
        impl<$($part: Sample),*> Sample for ($($part,)*) {
            type Batch = ($($part::Batch,)*);
            type Parcel = ($($part::Parcel,)*);

            fn collate(samples: Vec<Self>) -> Result<Self::Parcel> {
                let columns: ($(Vec<$part>,)*) = samples.into_iter().collect();
                Ok(($($part::collate(columns.$at)?,)*))
            }

            fn unpack(parcel: Self::Parcel) -> Self::Batch {
                ($($part::unpack(parcel.$at),)*)
            }
        }
    )*};
}

tuples!((A 0 B 1) (A 0 B 1 C 2) (A 0 B 1 C 2 D 3));
