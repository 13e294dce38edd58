//! The Rust types of a matrix's elements.

use super::failure;
use super::grid::Grid;
use crate::cv::Error::StsUnmatchedFormats;
use crate::{CV_8S, CV_8U, CV_16S, CV_16U, CV_32F, CV_32S, CV_64F, Error, Result, cv};

mod sealed {
    pub trait Sealed {}
}

/// What one place of a matrix holds: a [`Channel`], an array of them, or a point.
///
/// Each is nothing but its channels, and any bits are a value of it.
pub trait Element: Copy + Send + Sync + 'static + sealed::Sealed {
    /// The type of each channel, such as `CV_8U`.
    const DEPTH: i32;
    /// How many there are.
    const CHANNELS: usize;
}

/// The element of a matrix of one channel.
pub trait Channel: Element {}

impl<T: Channel, const N: usize> sealed::Sealed for [T; N] {}

impl<T: Channel, const N: usize> Element for [T; N] {
    const DEPTH: i32 = T::DEPTH;
    const CHANNELS: usize = N;
}

macro_rules! channels {
    ($($number:ty = $depth:expr),*) => {$(
        impl sealed::Sealed for $number {}
        impl Channel for $number {}
        impl Element for $number {
            const DEPTH: i32 = $depth;
            const CHANNELS: usize = 1;
        }
    )*};
}

macro_rules! points {
    ($($point:ident = $array:ty),*) => {$(
        const _: () = assert!(size_of::<cv::$point>() == size_of::<$array>());
        impl sealed::Sealed for cv::$point {}
        impl Element for cv::$point {
            const DEPTH: i32 = <$array>::DEPTH;
            const CHANNELS: usize = <$array>::CHANNELS;
        }
    )*};
}

channels!(u8 = CV_8U, i8 = CV_8S, u16 = CV_16U, i16 = CV_16S, i32 = CV_32S, f32 = CV_32F, f64 = CV_64F);
points!(Point = [i32; 2], Point2f = [f32; 2], Point2d = [f64; 2]);
points!(Point3i = [i32; 3], Point3f = [f32; 3], Point3d = [f64; 3]);

impl Grid {
    #[inline]
    pub(super) fn holds<T: Element>(&self) -> bool {
        self.depth == T::DEPTH && self.channels as usize == T::CHANNELS
    }

    /// How many `T`s make an element. A slice can have whole elements, or their channels one after the other.
    pub(super) fn parts<T: Element>(&self) -> Result<usize> {
        match self.depth == T::DEPTH && T::CHANNELS == 1 {
            true => Ok(self.channels as usize),
            false if self.holds::<T>() => Ok(1),
            false => Err(self.mismatch::<T>()),
        }
    }

    #[cold]
    pub(super) fn mismatch<T: Element>(self) -> Error {
        let name = cv::depthToString(self.depth).ok().flatten().unwrap_or(c"?").to_string_lossy();
        let (channels, wanted) = (self.channels, std::any::type_name::<T>());
        failure(StsUnmatchedFormats, format!("The matrix holds {name}C{channels}, not `{wanted}`"))
    }
}
