//! Python's `tensor[0, 1:3, ..., None]`, with Rust's ranges.

use std::ops::{Range, RangeFrom, RangeFull, RangeTo};

use crate::at::indexing::{EllipsisIndexType, Slice, TensorIndex};
use crate::c10::SymInt;
use crate::{__layer, Result, Tensor};

/// Python's `...`: all the dimensions that the other indices leave.
#[derive(Clone, Copy, Debug)]
pub struct Ellipsis;

/// Python's `None`: a new dimension of size one.
#[derive(Clone, Copy, Debug)]
pub struct NewAxis;

/// A range with a step. `Step(1.., 2)` is Python's `1::2`.
#[derive(Clone, Copy, Debug)]
pub struct Step<R>(pub R, pub i64);

mod sealed {
    use super::{Result, TensorIndex};

    pub trait Bounds {
        fn bounds(self) -> [Option<i64>; 2];
    }

    pub trait Index {
        fn index(self) -> Result<TensorIndex>;
    }

    pub trait Indices {
        fn indices(self) -> Result<impl AsRef<[TensorIndex]>>;
    }
}

use sealed::{Bounds, Index};

/// One index, or a tuple of up to eight: integers, ranges, [`Step`]s, [`Ellipsis`], [`NewAxis`], `bool`s,
/// and references to tensors of indices or masks.
pub trait Indices: sealed::Indices {}

impl<T: sealed::Indices> Indices for T {}

macro_rules! ranges {
    ($($range:ident: $kind:ty => $start:expr, $end:expr;)*) => {$(
        impl Bounds for $kind {
            fn bounds(self) -> [Option<i64>; 2] {
                let $range = self;
                [$start, $end]
            }
        }

        impl Index for $kind {
            fn index(self) -> Result<TensorIndex> {
                Step(self, 1).index()
            }
        }
    )*};
}

ranges! {
    range: Range<i64> => Some(range.start), Some(range.end);
    range: RangeFrom<i64> => Some(range.start), None;
    range: RangeTo<i64> => None, Some(range.end);
    _range: RangeFull => None, None;
}

impl<R: Bounds> Index for Step<R> {
    fn index(self) -> Result<TensorIndex> {
        let [start, stop] = self.0.bounds().map(|bound| bound.map(SymInt::new).transpose());
        let (start, stop, step) = (start?, stop?, SymInt::new(self.1)?);
        let slice = Slice::new_with().start_index(start.as_ref()).stop_index(stop.as_ref());
        TensorIndex::new_slice(slice.step_index(Some(&step)).call()?)
    }
}

impl Index for i64 {
    fn index(self) -> Result<TensorIndex> {
        TensorIndex::new_int64_t(self)
    }
}

impl Index for bool {
    fn index(self) -> Result<TensorIndex> {
        __layer::index_of(self)
    }
}

impl Index for Ellipsis {
    fn index(self) -> Result<TensorIndex> {
        TensorIndex::new_EllipsisIndexType(EllipsisIndexType::default())
    }
}

impl Index for NewAxis {
    fn index(self) -> Result<TensorIndex> {
        TensorIndex::new(())
    }
}

impl Index for &Tensor {
    fn index(self) -> Result<TensorIndex> {
        TensorIndex::new_tensor(self)
    }
}

impl<T: Index> sealed::Indices for T {
    fn indices(self) -> Result<impl AsRef<[TensorIndex]>> {
        Ok([self.index()?])
    }
}

macro_rules! tuples {
    ($(($($part:ident $at:tt)*))*) => {$(
        impl<$($part: Index),*> sealed::Indices for ($($part,)*) {
            fn indices(self) -> Result<impl AsRef<[TensorIndex]>> {
                Ok([$(self.$at.index()?),*])
            }
        }
    )*};
}

tuples! {
    (A 0)
    (A 0 B 1)
    (A 0 B 1 C 2)
    (A 0 B 1 C 2 D 3)
    (A 0 B 1 C 2 D 3 E 4)
    (A 0 B 1 C 2 D 3 E 4 F 5)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7)
}

impl Tensor {
    /// Python's `tensor[indices]`: a view, unless an index is a tensor.
    pub fn at(&self, indices: impl Indices) -> Result<Self> {
        self.index(indices.indices()?.as_ref())
    }

    /// Python's `tensor[indices] = values`.
    pub fn set_at(&self, indices: impl Indices, values: &Self) -> Result<()> {
        self.index_put_at_(indices.indices()?.as_ref(), values).map(drop)
    }
}
