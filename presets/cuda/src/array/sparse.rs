//! Giving memory to the tiles of a sparse array.

use super::{Array, ArrayElement, Kind, Region};
use crate::error::{invalid, narrow, require};
use crate::handle::lock;
use crate::status::call;
use crate::sys::{self, CUarrayMapInfo, cudaArraySparseProperties};
use crate::{Access, Context, Resource, Result, Stream};

/// Device memory for the tiles of sparse arrays. An array keeps alive each pool that it was mapped from.
#[derive(Debug)]
pub struct TilePool {
    raw: sys::CUmemGenericAllocationHandle,
    tile_count: usize,
    memory: Resource,
}

/// A part of a sparse array that can be mapped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tiles {
    /// A box in a level before the mip tail. Its origin and extent are multiples of the tile extent.
    Region(Region),
    /// All the levels that are smaller than a tile.
    MipTail {
        /// Zero, unless the array is layered and each layer has a tail of its own.
        layer: u32,
    },
}

impl From<Region> for Tiles {
    fn from(region: Region) -> Self {
        Self::Region(region)
    }
}

impl TilePool {
    /// The size of every tile, whatever its extent.
    pub const TILE_BYTES: usize = 64 << 10;

    /// Allocates at least this many tiles. The driver's granularity may round the number up.
    pub fn new(context: &Context, tile_count: usize) -> Result<Self> {
        require!(tile_count > 0, "a pool needs at least one tile");
        let mut location = sys::CUmemLocation::default();
        location.set_type(sys::CU_MEM_LOCATION_TYPE_DEVICE).set_id(context.device().ordinal() as i32);
        let mut properties = sys::CUmemAllocationProp::default();
        properties.set_type(sys::CU_MEM_ALLOCATION_TYPE_PINNED).set_location(location);
        properties.set_allocFlags_usage(sys::CU_MEM_CREATE_USAGE_TILE_POOL as u16);

        let (_current, mut granularity, mut raw) = (context.enter()?, 0, 0);
        let minimum = sys::CU_MEM_ALLOC_GRANULARITY_MINIMUM;
        // SAFETY: it reads the properties and writes one integer.
        unsafe { call!(cuMemGetAllocationGranularity(&mut granularity, &properties, minimum)) }?;
        let bytes = (tile_count.checked_mul(Self::TILE_BYTES))
            .and_then(|bytes| bytes.checked_next_multiple_of(granularity))
            .ok_or_else(|| invalid(format!("{tile_count} tiles are more than an address can reach")))?;
        // SAFETY: it reads the properties and writes one handle.
        unsafe { call!(cuMemCreate(&mut raw, bytes, &properties, 0)) }?;
        // SAFETY: a resource is released once, when no array or work is left to use it.
        let memory = Resource::new(context, move || _ = unsafe { sys::cuMemRelease(raw) });
        Ok(Self { raw, tile_count: bytes / Self::TILE_BYTES, memory })
    }

    /// The number of tiles that it has.
    pub fn tile_count(&self) -> usize {
        self.tile_count
    }

    /// The driver's handle.
    pub fn as_raw(&self) -> sys::CUmemGenericAllocationHandle {
        self.raw
    }
}

impl<T: ArrayElement> Array<T> {
    /// The extent of a tile, and where the mip tail starts. Fails unless the array is sparse.
    pub fn sparse_properties(&self) -> Result<cudaArraySparseProperties> {
        require!(self.layout.is_sparse, "the array is not sparse");
        let (_current, mut from) = (self.context().enter()?, sys::CUDA_ARRAY_SPARSE_PROPERTIES::default());
        // SAFETY: the array is alive, and each writes one struct.
        unsafe {
            match &self.raw.handle {
                Kind::Single(array) => call!(cuArrayGetSparseProperties(&mut from, array.get())),
                Kind::Mipmapped(array) => call!(cuMipmappedArrayGetSparseProperties(&mut from, array.get())),
            }
        }?;
        // The runtime's twin of the driver's struct. Asking the driver spares loading the runtime.
        Ok(*cudaArraySparseProperties::default()
            .set_tileExtent_width(from.tileExtent_width())
            .set_tileExtent_height(from.tileExtent_height())
            .set_tileExtent_depth(from.tileExtent_depth())
            .set_miptailFirstLevel(from.miptailFirstLevel())
            .set_miptailSize(from.miptailSize())
            .set_flags(from.flags()))
    }

    /// How many tiles of a pool it takes to map this part.
    pub fn tile_count(&self, tiles: impl Into<Tiles>) -> Result<usize> {
        self.map_infos(tiles.into()).map(|(infos, each)| infos.len() * each)
    }

    /// The driver's descriptions of a part, one for each layer, and the number of tiles in each.
    fn map_infos(&self, tiles: Tiles) -> Result<(Vec<CUarrayMapInfo>, usize)> {
        let properties = self.sparse_properties()?;
        let device = self.context().device().ordinal();
        let mask =
            1u32.checked_shl(device as u32).ok_or_else(|| invalid("only the first 32 GPUs can map tiles"))?;
        let mut info = CUarrayMapInfo::default();
        info.set_deviceBitMask(mask).set_memHandleType(sys::CU_MEM_HANDLE_TYPE_GENERIC);
        match &self.raw.handle {
            Kind::Single(it) => {
                info.set_resourceType(sys::CU_RESOURCE_TYPE_ARRAY).set_resource_array(it.get())
            }
            Kind::Mipmapped(it) => {
                info.set_resourceType(sys::CU_RESOURCE_TYPE_MIPMAPPED_ARRAY).set_resource_mipmap(it.get())
            }
        };
        match tiles {
            Tiles::Region(region) => self.region_infos(info, region, &properties),
            Tiles::MipTail { layer } => self.tail_infos(info, layer, &properties),
        }
    }

    fn region_infos(
        &self,
        mut info: CUarrayMapInfo,
        region: Region,
        properties: &cudaArraySparseProperties,
    ) -> Result<(Vec<CUarrayMapInfo>, usize)> {
        let Region { origin, extent, level } = region;
        let whole = self.layout.level(level)?.extent;
        let is_in_tail = properties.miptailSize() > 0 && level >= properties.miptailFirstLevel();
        require!(!is_in_tail, "level {level} is in the mip tail, which is mapped as a whole");
        let tile =
            [properties.tileExtent_width(), properties.tileExtent_height(), properties.tileExtent_depth()]
                .map(|size| size.max(1) as usize);
        // The last tile of a row may stick out of the array.
        let len = region.len_within([0, 1, 2].map(|axis| whole[axis].next_multiple_of(tile[axis])))?;
        let is_aligned =
            |axis: usize| origin[axis].is_multiple_of(tile[axis]) && extent[axis].is_multiple_of(tile[axis]);
        require!((0..3).all(is_aligned), "{region:?} is not made of whole tiles of {tile:?}");

        let number = |value| narrow::<u32>("the region", value);
        let (layers, z, depth) = if self.layout.is_layered {
            (origin[2]..origin[2] + extent[2], 0, 1)
        } else {
            (0..1, origin[2], extent[2])
        };
        info.set_subresourceType(sys::CU_ARRAY_SPARSE_SUBRESOURCE_TYPE_SPARSE_LEVEL)
            .set_subresource_sparseLevel_level(level)
            .set_subresource_sparseLevel_offsetX(number(origin[0])?)
            .set_subresource_sparseLevel_offsetY(number(origin[1])?)
            .set_subresource_sparseLevel_offsetZ(number(z)?)
            .set_subresource_sparseLevel_extentWidth(number(extent[0])?)
            .set_subresource_sparseLevel_extentHeight(number(extent[1])?)
            .set_subresource_sparseLevel_extentDepth(number(depth)?);
        let each = len / tile.iter().product::<usize>() / layers.len();
        let infos = layers.map(|layer| Ok(*info.set_subresource_sparseLevel_layer(number(layer)?)));
        Ok((infos.collect::<Result<_>>()?, each))
    }

    fn tail_infos(
        &self,
        mut info: CUarrayMapInfo,
        layer: u32,
        properties: &cudaArraySparseProperties,
    ) -> Result<(Vec<CUarrayMapInfo>, usize)> {
        require!(properties.miptailSize() > 0, "the array has no mip tail");
        let is_single = properties.flags() & sys::CU_ARRAY_SPARSE_PROPERTIES_SINGLE_MIPTAIL as u32 != 0;
        let tails = if self.layout.is_layered && !is_single { self.layout.level(0)?.extent[2] } else { 1 };
        require!((layer as usize) < tails, "there is no mip tail {layer}: the array has {tails}");
        info.set_subresourceType(sys::CU_ARRAY_SPARSE_SUBRESOURCE_TYPE_MIPTAIL)
            .set_subresource_miptail_layer(layer)
            .set_subresource_miptail_size(properties.miptailSize());
        Ok((vec![info], (properties.miptailSize() as usize).div_ceil(TilePool::TILE_BYTES)))
    }
}

impl Stream {
    /// Backs part of a sparse array with a pool's tiles, from the tile `first` on.
    pub fn map_tiles<T: ArrayElement>(
        &self,
        array: &Array<T>,
        tiles: impl Into<Tiles>,
        pool: &TilePool,
        first: usize,
    ) -> Result<()> {
        let (mut infos, each) = array.map_infos(tiles.into())?;
        let (needed, held) = (infos.len() * each, pool.tile_count);
        require!(
            first <= held && needed <= held - first,
            "{needed} tiles from tile {first} on are not within a pool of {held}"
        );
        for (at, info) in infos.iter_mut().enumerate() {
            info.set_memOperationType(sys::CU_MEM_OPERATION_TYPE_MAP).set_memHandle_memHandle(pool.raw);
            info.set_offset(((first + at * each) * TilePool::TILE_BYTES) as u64);
        }
        self.submit(&[Access::write(array), Access::keep(&pool.memory)], |stream| {
            let mut pools = lock(&array.raw.pools);
            if !pools.iter().any(|known| known.id() == pool.memory.id()) {
                pools.push(pool.memory.clone());
            }
            apply(&mut infos, stream)
        })
    }

    /// Takes the memory away from part of a sparse array.
    pub fn unmap_tiles<T: ArrayElement>(&self, array: &Array<T>, tiles: impl Into<Tiles>) -> Result<()> {
        let (mut infos, _) = array.map_infos(tiles.into())?;
        infos.iter_mut().for_each(|info| _ = info.set_memOperationType(sys::CU_MEM_OPERATION_TYPE_UNMAP));
        self.submit(&[Access::write(array)], |stream| apply(&mut infos, stream))
    }
}

fn apply(infos: &mut [CUarrayMapInfo], stream: sys::CUstream) -> Result<()> {
    let count = narrow("the number of layers", infos.len())?;
    // SAFETY: both callers have checked each entry against its array and pool, and `submit` keeps those.
    unsafe { call!(cuMemMapArrayAsync(infos.as_mut_ptr(), count, stream)) }
}
