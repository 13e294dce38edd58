//! CUDA arrays: memory in the GPU's own layout, for textures and surfaces.

mod layout;
mod sparse;

use std::marker::PhantomData;
use std::ptr;
use std::sync::{Arc, Mutex};

pub use self::layout::{ArrayElement, ArrayLayout, Region};
pub use self::sparse::{TilePool, Tiles};
use crate::buffer::{finish_host_write, zeroed_vec};
use crate::error::require;
use crate::handle::Handle;
use crate::resource::Mode;
use crate::status::call;
use crate::{Context, Resource, Result, sys};

/// A CUDA array, which may be mipmapped, sparse or both. Its elements start with unspecified values.
#[derive(Debug)]
pub struct Array<T> {
    raw: Arc<Raw>,
    layout: ArrayLayout,
    memory: Resource,
    elements: PhantomData<fn() -> T>,
}

#[derive(Debug)]
struct Raw {
    handle: Kind,
    /// The pools that tiles were ever mapped from. They are dropped after the array is destroyed.
    pools: Mutex<Vec<Resource>>,
}

#[derive(Debug)]
enum Kind {
    Single(Handle<sys::CUarray_st>),
    Mipmapped(Handle<sys::CUmipmappedArray_st>),
}

impl<T: ArrayElement> Array<T> {
    /// Creates an array.
    pub fn new(context: &Context, layout: ArrayLayout) -> Result<Self> {
        let (descriptor, _current) = (layout.descriptor::<T>()?, context.enter()?);
        let handle = if let Some(levels) = layout.mip_levels {
            let mut raw = ptr::null_mut();
            // SAFETY: it reads the descriptor and writes one handle.
            unsafe { call!(cuMipmappedArrayCreate(&mut raw, &descriptor, levels)) }?;
            Kind::Mipmapped(Handle::new(raw))
        } else {
            let mut raw = ptr::null_mut();
            // SAFETY: as above.
            unsafe { call!(cuArray3DCreate(&mut raw, &descriptor)) }?;
            Kind::Single(Handle::new(raw))
        };
        let raw = Arc::new(Raw { handle, pools: Mutex::default() });
        let owned = raw.clone();
        // SAFETY: a resource is released once, when no work is left to use it.
        let memory = Resource::new(context, move || unsafe {
            match &owned.handle {
                Kind::Single(array) => sys::cuArrayDestroy(array.get()),
                Kind::Mipmapped(array) => sys::cuMipmappedArrayDestroy(array.get()),
            };
        });
        Ok(Self { raw, layout, memory, elements: PhantomData })
    }

    /// Overwrites a region with `values`, x fastest. In a sparse array, map its tiles first.
    pub fn write(&self, region: Region, values: &[T]) -> Result<()> {
        let (mut copy, array, len) = self.copy_of(region)?;
        require!(values.len() == len, "cannot copy {} elements into a region of {len}", values.len());
        copy.set_srcMemoryType(sys::CU_MEMORYTYPE_HOST).set_srcHost(values.as_ptr().cast());
        (copy.srcPitch, copy.srcHeight) = (copy.WidthInBytes, copy.Height);
        copy.set_dstMemoryType(sys::CU_MEMORYTYPE_ARRAY).set_dstArray(array);
        [copy.dstXInBytes, copy.dstY, copy.dstZ] = Self::in_bytes(region.origin);
        self.memory.on_host(Mode::Write, || {
            // SAFETY: the slice is exactly the region, which is within the array. The call is synchronous.
            unsafe { call!(cuMemcpy3D(&copy)) }?;
            finish_host_write()
        })
    }

    /// Copies a region to the host, x fastest. In a sparse array, map its tiles first.
    pub fn read(&self, region: Region) -> Result<Vec<T>> {
        let (mut copy, array, len) = self.copy_of(region)?;
        let mut values = zeroed_vec::<T>(len)?;
        copy.set_srcMemoryType(sys::CU_MEMORYTYPE_ARRAY).set_srcArray(array);
        [copy.srcXInBytes, copy.srcY, copy.srcZ] = Self::in_bytes(region.origin);
        copy.set_dstMemoryType(sys::CU_MEMORYTYPE_HOST).set_dstHost(values.as_mut_ptr().cast());
        (copy.dstPitch, copy.dstHeight) = (copy.WidthInBytes, copy.Height);
        // SAFETY: as for `write`, and any bytes are a `T`.
        self.memory.on_host(Mode::Read, || unsafe { call!(cuMemcpy3D(&copy)) })?;
        Ok(values)
    }

    /// A copy with the region's size, the level that it is in, and its number of elements.
    fn copy_of(&self, region: Region) -> Result<(sys::CUDA_MEMCPY3D, sys::CUarray, usize)> {
        let len = region.len_within(self.layout.level(region.level)?.extent)?;
        let mut copy = sys::CUDA_MEMCPY3D::default();
        [copy.WidthInBytes, copy.Height, copy.Depth] = Self::in_bytes(region.extent);
        Ok((copy, self.raw_level(region.level)?, len))
    }

    fn in_bytes([x, y, z]: [usize; 3]) -> [usize; 3] {
        [x * size_of::<T>(), y, z]
    }
}

impl<T> Array<T> {
    /// Its shape.
    pub fn layout(&self) -> ArrayLayout {
        self.layout
    }

    /// Its context.
    pub fn context(&self) -> &Context {
        self.memory.context()
    }

    /// The driver's handle of one level, which the array owns. Level 0 is all of an array without mipmaps.
    pub fn raw_level(&self, level: u32) -> Result<sys::CUarray> {
        let level = self.layout.level(level)?.level;
        match &self.raw.handle {
            Kind::Single(array) => Ok(array.get()),
            Kind::Mipmapped(array) => {
                let (_current, mut raw) = (self.context().enter()?, ptr::null_mut());
                // SAFETY: the array is alive, and it writes one handle.
                unsafe { call!(cuMipmappedArrayGetLevel(&mut raw, array.get(), level)) }?;
                Ok(raw)
            }
        }
    }

    /// The driver's handle of the whole array, if it is mipmapped.
    pub fn raw_mipmapped(&self) -> Option<sys::CUmipmappedArray> {
        if let Kind::Mipmapped(array) = &self.raw.handle { Some(array.get()) } else { None }
    }
}

impl<T> AsRef<Resource> for Array<T> {
    fn as_ref(&self) -> &Resource {
        &self.memory
    }
}
