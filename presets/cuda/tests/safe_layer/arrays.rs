use pontoon_cuda::sys::cudaArraySparseProperties;
use pontoon_cuda::{Array, ArrayLayout, Region, Result, TilePool, Tiles};

use crate::support::message;
use crate::support::stand_in::{StandIn, fail_each_call, gpu};

#[test]
fn tiles_are_mapped_used_and_unmapped() -> Result<()> {
    let mut stand_in = StandIn::new();
    let (context, stream) = gpu(1)?;
    stand_in.calls();
    let array = Array::<f32>::new(&context, ArrayLayout::new_2d(300, 256).sparse())?;
    let pool = TilePool::new(&context, 3)?;
    let edge = Region::new([256, 0, 0], [128, 256, 1]);
    assert_eq!((pool.tile_count(), array.tile_count(edge)?), (4, 2));
    stream.map_tiles(&array, edge, &pool, 2)?;
    array.write(Region::new([256, 1, 0], [2, 3, 1]), &[0.0; 6])?;
    stream.unmap_tiles(&array, edge)?;
    drop((pool, array));
    let expected = [
        "cuArray3DCreate 300x256x0 format=32 channels=1 flags=0x40",
        "cuMemCreate 262144 type=1 location=1:1 usage=1",
        "  map array1 level=0 layer=0 256,0,0 128x256x1 pool1+131072 mask=2",
        "cuMemcpy3D to array1 at 1024,1,0 8x3x1 host=8x3",
        "  unmap array1 level=0 layer=0 256,0,0 128x256x1 null+0 mask=2",
        "cuArrayDestroy array1",
        "cuMemRelease pool1",
    ];
    assert_eq!(
        stand_in.calls_to(&["cuArray3D", "cuArrayD", "cuMemCr", "cuMemcpy", "cuMemRel", " "]),
        expected
    );
    Ok(())
}

#[test]
fn a_layered_mipmap_has_levels_and_tails() -> Result<()> {
    let mut stand_in = StandIn::new();
    let (context, stream) = gpu(0)?;
    let layout = ArrayLayout::new_layered(256, 256, 2).mip_levels(4).sparse();
    let (array, pool) = (Array::<[u8; 4]>::new(&context, layout)?, TilePool::new(&context, 4)?);
    let properties: cudaArraySparseProperties = array.sparse_properties()?;
    let tile = (properties.tileExtent_width(), properties.tileExtent_height(), properties.tileExtent_depth());
    assert_eq!((tile, properties.miptailFirstLevel(), properties.miptailSize()), ((128, 128, 1), 2, 131072));

    stream.map_tiles(&array, layout.level(1)?, &pool, 0)?;
    stream.map_tiles(&array, Tiles::MipTail { layer: 1 }, &pool, 2)?;
    assert_eq!(array.read(Region::new([1, 0, 1], [2, 1, 1]).at_level(3))?, [[1; 4]; 2]);
    let expected = [
        "cuMipmappedArrayCreate 256x256x2 format=1 channels=4 flags=0x41 levels=4",
        "  map mipmap1 level=1 layer=0 0,0,0 128x128x1 pool1+0 mask=1",
        "  map mipmap1 level=1 layer=1 0,0,0 128x128x1 pool1+65536 mask=1",
        "  map mipmap1 tail layer=1 0+131072 pool1+131072 mask=1",
        "cuMipmappedArrayGetLevel mipmap1 3",
        "cuMemcpy3D from mipmap1 at 4,0,1 8x1x1 host=8x1",
    ];
    assert_eq!(
        stand_in.calls_to(&["cuMipmappedArrayCreate", "cuMipmappedArrayGetLevel", "cuMemcpy", " "]),
        expected
    );
    Ok(())
}

#[test]
fn bad_shapes_and_regions_are_refused() -> Result<()> {
    let _stand_in = StandIn::new();
    let (context, stream) = gpu(0)?;
    let new = |layout| Array::<u32>::new(&context, layout);
    assert!(message(new(ArrayLayout::new_2d(4, 0))).contains("no elements"));
    assert!(message(new(ArrayLayout::new_1d(4).sparse())).contains("two or three dimensions"));
    assert!(message(new(ArrayLayout::new_2d(4, 2).mip_levels(4))).contains("1 to 3 levels, not 4"));
    assert_eq!(message(new(ArrayLayout::new_3d(4, 4, 4))?.sparse_properties()), "the array is not sparse");

    let layout = ArrayLayout::new_2d(256, 256).mip_levels(3).sparse();
    let (array, pool) = (new(layout)?, TilePool::new(&context, 4)?);
    let map = |tiles: Tiles, first| message(stream.map_tiles(&array, tiles, &pool, first));
    assert!(map(Region::new([1, 0, 0], [128, 128, 1]).into(), 0).contains("not made of whole tiles"));
    assert!(map(Region::new([256, 0, 0], [128, 128, 1]).into(), 0).contains("not within a level"));
    assert!(map(layout.level(2)?.into(), 0).contains("in the mip tail"));
    assert!(map(Tiles::MipTail { layer: 1 }, 0).contains("no mip tail 1"));
    assert!(map(layout.level(0)?.into(), 1).contains("not within a pool of 4"));
    assert!(map(layout.level(0)?.into(), usize::MAX).contains("not within a pool of 4"));
    assert!(message(array.write(layout.level(2)?, &[0; 5])).contains("5 elements into a region of 4096"));
    assert!(message(array.read(Region::new([usize::MAX, 0, 0], [2, 1, 1]))).contains("not within a level"));
    assert!(message(array.raw_level(3)).contains("no level 3"));
    Ok(())
}

#[test]
fn any_call_can_fail() {
    fail_each_call(|| {
        let (context, stream) = gpu(0)?;
        for layout in [ArrayLayout::new_2d(128, 128), ArrayLayout::new_2d(128, 128).mip_levels(2)] {
            let (array, whole) = (Array::<u32>::new(&context, layout.sparse())?, layout.level(0)?);
            stream.map_tiles(&array, whole, &TilePool::new(&context, 1)?, 0)?;
            array.write(whole, &array.read(whole)?)?;
            stream.unmap_tiles(&array, whole)?;
        }
        Ok(())
    });
}
