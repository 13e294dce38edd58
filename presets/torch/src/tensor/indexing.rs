//! Python's `tensor[0, 1:3, ..., None]`, with Rust's ranges.

use std::ops::{Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};

use pontoon::parameters::LikeRef;
use pontoon::{Fits, Variant2};

use super::failure::placed;
use crate::at::indexing::{EllipsisIndexType, Slice, TensorIndex};
use crate::c10::{Scalar, SymInt};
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

    pub trait Position: Copy {
        fn position(self) -> i64;
    }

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

use sealed::{Bounds, Index, Position};

/// One index, or a tuple of up to eight: integers, ranges, [`Step`]s, [`Ellipsis`], [`NewAxis`], `bool`s,
/// lists of integers, and tensors of indices or masks.
pub trait Indices: sealed::Indices {}

impl<T: sealed::Indices> Indices for T {}

macro_rules! positions {
    ($($integer:ty)*) => {$(
        impl Position for $integer {
            fn position(self) -> i64 {
                self.try_into().unwrap_or(i64::MAX)
            }
        }
    )*};
}

positions!(i32 i64 isize u32 u64 usize);

/// Where a range ends that has `last`. After -1 comes the end, and not 0.
fn after(last: impl Position) -> Option<i64> {
    last.position().checked_add(1).filter(|&end| end != 0)
}

macro_rules! ranges {
    ($([$($position:ident)?] $range:ident: $kind:ty => $start:expr, $end:expr;)*) => {$(
        impl<$($position: Position)?> Bounds for $kind {
            fn bounds(self) -> [Option<i64>; 2] {
                let $range = self;
                [$start, $end]
            }
        }

        impl<$($position: Position)?> Index for $kind {
            fn index(self) -> Result<TensorIndex> {
                Step(self, 1).index()
            }
        }
    )*};
}

ranges! {
    [P] range: Range<P> => Some(range.start.position()), Some(range.end.position());
    [P] range: RangeInclusive<P> => Some(range.start().position()), after(*range.end());
    [P] range: RangeFrom<P> => Some(range.start.position()), None;
    [P] range: RangeTo<P> => None, Some(range.end.position());
    [P] range: RangeToInclusive<P> => None, after(range.end);
    [] _range: RangeFull => None, None;
}

macro_rules! lists {
    ($([$($generics:tt)*] $list:ty,)*) => {$(
        impl<P: Position, $($generics)*> Index for $list {
            fn index(self) -> Result<TensorIndex> {
                TensorIndex::new_tensor(&Tensor::from_slice(&Vec::from_iter(self.iter().map(|it| it.position())))?)
            }
        }
    )*};
}

lists!([const N: usize] [P; N], [const N: usize] &[P; N], [] &[P], [] &Vec<P>,);

impl<R: Bounds> Index for Step<R> {
    fn index(self) -> Result<TensorIndex> {
        let [start, stop] = self.0.bounds().map(|bound| bound.map(SymInt::new).transpose());
        let (start, stop, step) = (start?, stop?, SymInt::new(self.1)?);
        let slice = Slice::new_with().start_index(start.as_ref()).stop_index(stop.as_ref());
        TensorIndex::new_slice(slice.step_index(Some(&step)).call()?)
    }
}

impl<P: Position> Index for P {
    fn index(self) -> Result<TensorIndex> {
        TensorIndex::new_int64_t(self.position())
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

impl Index for Tensor {
    fn index(self) -> Result<TensorIndex> {
        TensorIndex::new_tensor(&self)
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
    /// Python's `tensor[indices]`: a view, unless an index is a tensor or a list.
    #[track_caller]
    pub fn at(&self, indices: impl Indices) -> Result<Self> {
        Self::index(self, placed(indices.indices())?.as_ref())
    }

    /// Python's `tensor[indices] = values`, with a tensor or a number.
    #[track_caller]
    pub fn set_at<'a, How>(
        &self,
        indices: impl Indices,
        values: impl Fits<Variant2<&'a Self, LikeRef<'a, Scalar>>, How>,
    ) -> Result<()> {
        let indices = placed(indices.indices())?;
        match values.__fit() {
            Variant2::V0(values) => self.index_put_at_(indices.as_ref(), &*values)?,
            Variant2::V1(number) => self.index_put_at_Scalar_(indices.as_ref(), number)?,
        };
        Ok(())
    }
}
