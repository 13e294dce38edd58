//! Any result as a list of numbers, in the order that Python has them.

use pontoon::{BString, Owned};
use pontoon_opencv::cv::{
    DMatch, KeyPoint, Point, Point2d, Point2f, Rect, RotatedRect, Scalar, Size, Size2f,
};
use pontoon_opencv::{CV_64F, Mat};

pub trait Numbers {
    fn numbers(&self) -> Vec<f64>;

    /// The depth and the shape of a matrix.
    fn layout(&self) -> Option<(i32, Vec<i32>)> {
        None
    }
}

impl Numbers for Owned<Mat> {
    fn numbers(&self) -> Vec<f64> {
        let mut wide = Mat::new();
        self.convertTo(&mut wide, CV_64F).unwrap();
        wide.to_vec().unwrap()
    }

    fn layout(&self) -> Option<(i32, Vec<i32>)> {
        let channels = Some(self.channels()).filter(|&channels| channels > 1);
        Some((self.depth(), self.sizes().into_iter().chain(channels).collect()))
    }
}

impl<T: Numbers> Numbers for Vec<T> {
    fn numbers(&self) -> Vec<f64> {
        self.iter().flat_map(T::numbers).collect()
    }
}

impl<T: Numbers, const N: usize> Numbers for [T; N] {
    fn numbers(&self) -> Vec<f64> {
        self.iter().flat_map(T::numbers).collect()
    }
}

macro_rules! made_of {
    ($($(<$($generic:ident),*>)? for $ty:ty: |$value:pat_param| $($part:expr),*;)*) => {$(
        impl$(<$($generic: Numbers),*>)? Numbers for $ty {
            fn numbers(&self) -> Vec<f64> {
                let $value = self;
                [$($part.numbers()),*].concat()
            }
        }
    )*};
}

macro_rules! single {
    ($($ty:ty),*) => {$(
        impl Numbers for $ty {
            fn numbers(&self) -> Vec<f64> {
                vec![f64::from(*self)]
            }
        }
    )*};
}

single!(bool, u8, i32, f32, f64);
made_of! {
    for BString: |text| text.to_vec();
    for Scalar: |scalar| **scalar;
    for Point: |point| point.x, point.y;
    for Point2f: |point| point.x, point.y;
    for Point2d: |point| point.x, point.y;
    for Size: |size| size.width, size.height;
    for Size2f: |size| size.width, size.height;
    for Rect: |rect| rect.x, rect.y, rect.width, rect.height;
    for RotatedRect: |rect| rect.center, rect.size, rect.angle;
    for KeyPoint: |key| key.pt, key.size, key.angle, key.response;
    for DMatch: |pair| pair.queryIdx, pair.trainIdx, pair.distance;
    <A, B> for (A, B): |(a, b)| a, b;
    <A, B, C> for (A, B, C): |(a, b, c)| a, b, c;
    <A, B, C, D> for (A, B, C, D): |(a, b, c, d)| a, b, c, d;
}
