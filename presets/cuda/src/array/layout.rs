//! The shapes and element types of arrays.

use pontoon::AnyBits;

use crate::error::{invalid, require};
use crate::{Result, sys};

/// What an [`Array`](crate::Array) can hold: `f32` or an integer of up to 32 bits, or 2 or 4 of one.
pub trait ArrayElement: AnyBits + sealed::Sealed {}

mod sealed {
    pub trait Sealed {
        const FORMAT: crate::sys::CUarray_format;
        const CHANNELS: u32;
    }
}

macro_rules! elements {
    ($($number:ty: $format:ident,)*) => {$(
        elements!($number, $format, 1);
        elements!([$number; 2], $format, 2);
        elements!([$number; 4], $format, 4);
    )*};
    ($element:ty, $format:ident, $channels:literal) => {
        impl ArrayElement for $element {}
        impl sealed::Sealed for $element {
            const FORMAT: sys::CUarray_format = sys::$format;
            const CHANNELS: u32 = $channels;
        }
    };
}

elements! {
    u8: CU_AD_FORMAT_UNSIGNED_INT8,
    u16: CU_AD_FORMAT_UNSIGNED_INT16,
    u32: CU_AD_FORMAT_UNSIGNED_INT32,
    i8: CU_AD_FORMAT_SIGNED_INT8,
    i16: CU_AD_FORMAT_SIGNED_INT16,
    i32: CU_AD_FORMAT_SIGNED_INT32,
    f32: CU_AD_FORMAT_FLOAT,
}

/// The shape of an [`Array`](crate::Array), in elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct ArrayLayout {
    extent: [usize; 3],
    dimensions: usize,
    pub(super) is_layered: bool,
    pub(super) is_sparse: bool,
    has_surface: bool,
    pub(super) mip_levels: Option<u32>,
}

/// A box of elements in one level of an array. In a layered array, z counts layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Region {
    pub(super) origin: [usize; 3],
    pub(super) extent: [usize; 3],
    pub(super) level: u32,
}

impl ArrayLayout {
    /// A row.
    pub fn new_1d(width: usize) -> Self {
        Self { dimensions: 1, ..Self::new_3d(width, 1, 1) }
    }

    /// A rectangle.
    pub fn new_2d(width: usize, height: usize) -> Self {
        Self { dimensions: 2, ..Self::new_3d(width, height, 1) }
    }

    /// A box.
    pub fn new_3d(width: usize, height: usize, depth: usize) -> Self {
        let extent = [width, height, depth];
        Self {
            extent,
            dimensions: 3,
            is_layered: false,
            is_sparse: false,
            has_surface: false,
            mip_levels: None,
        }
    }

    /// A stack of rectangles.
    pub fn new_layered(width: usize, height: usize, layers: usize) -> Self {
        Self { is_layered: true, ..Self::new_3d(width, height, layers) }
    }

    /// Makes it a mipmapped array, in which each level is half the size of the one before.
    pub fn mip_levels(self, levels: u32) -> Self {
        Self { mip_levels: Some(levels), ..self }
    }

    /// Makes it sparse: it has memory only where tiles are [mapped](crate::Stream::map_tiles).
    pub fn sparse(self) -> Self {
        Self { is_sparse: true, ..self }
    }

    /// Lets kernels write to it through a surface.
    pub fn surface(self) -> Self {
        Self { has_surface: true, ..self }
    }

    /// The whole of one level. An array that is not mipmapped has only level 0.
    pub fn level(&self, level: u32) -> Result<Region> {
        let levels = self.mip_levels.unwrap_or(1);
        require!(level < levels, "there is no level {level}: the array has {levels}");
        let mut extent = self.extent.map(|size| size.checked_shr(level).unwrap_or(0).max(1));
        if self.is_layered {
            extent[2] = self.extent[2];
        }
        Ok(Region { origin: [0; 3], extent, level })
    }

    pub(super) fn descriptor<T: ArrayElement>(&self) -> Result<sys::CUDA_ARRAY3D_DESCRIPTOR> {
        let [width, height, depth] = self.extent;
        require!(!self.extent.contains(&0), "an array of {width} x {height} x {depth} has no elements");
        require!(!self.is_sparse || self.dimensions > 1, "a sparse array needs two or three dimensions");
        // The driver would quietly clamp the number.
        let most = width.max(height).max(if self.is_layered { 1 } else { depth }).ilog2() + 1;
        let levels = self.mip_levels.unwrap_or(1);
        require!((1..=most).contains(&levels), "an array of this size has 1 to {most} levels, not {levels}");

        let flags = [
            (self.is_layered, sys::CUDA_ARRAY3D_LAYERED),
            (self.is_sparse, sys::CUDA_ARRAY3D_SPARSE),
            (self.has_surface, sys::CUDA_ARRAY3D_SURFACE_LDST),
        ];
        let mut descriptor = sys::CUDA_ARRAY3D_DESCRIPTOR::default();
        descriptor.set_Format(T::FORMAT).set_NumChannels(T::CHANNELS).set_Width(width);
        // A dimension that the array lacks is zero.
        descriptor.set_Height(if self.dimensions > 1 { height } else { 0 });
        descriptor.set_Depth(if self.dimensions > 2 { depth } else { 0 });
        descriptor.set_Flags(flags.iter().filter(|(is_set, _)| *is_set).map(|(_, flag)| *flag as u32).sum());
        Ok(descriptor)
    }
}

impl Region {
    /// The box at `origin` in level 0, both as x, y and z.
    pub fn new(origin: [usize; 3], extent: [usize; 3]) -> Self {
        Self { origin, extent, level: 0 }
    }

    /// The same box in another level.
    pub fn at_level(self, level: u32) -> Self {
        Self { level, ..self }
    }

    /// Its width, height and depth.
    pub fn extent(&self) -> [usize; 3] {
        self.extent
    }

    /// The number of elements, if the box is not empty and lies within `bounds`.
    pub(super) fn len_within(&self, bounds: [usize; 3]) -> Result<usize> {
        let fits = |axis: usize| {
            let end = self.origin[axis].checked_add(self.extent[axis]);
            self.extent[axis] > 0 && end.is_some_and(|end| end <= bounds[axis])
        };
        let len = self.extent.iter().try_fold(1usize, |len, &size| len.checked_mul(size));
        len.filter(|_| (0..3).all(fits))
            .ok_or_else(|| invalid(format!("{self:?} is empty, or not within a level of {bounds:?}")))
    }
}
