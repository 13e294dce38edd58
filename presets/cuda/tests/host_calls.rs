//! What the libraries for images, tensors and compression can do with no GPU.
#![cfg(all(feature = "cusparselt", feature = "cutensor", feature = "npp"))]
#![cfg(all(feature = "nvcomp", feature = "nvfatbin", feature = "nvjpeg"))]

use std::ptr;

use pontoon_cuda::{Progress, Result, Status, sys};

#[test]
fn each_library_is_of_its_headers_version() -> Result<()> {
    let (mut jpeg, mut sparse) = (0, 0);
    // SAFETY: each writes one integer or nothing, and NPP's version is static.
    let (npp, tensor) = unsafe {
        sys::nvjpegGetProperty(sys::MAJOR_VERSION, &mut jpeg).check()?;
        sys::cusparseLtGetProperty(sys::MINOR_VERSION, &mut sparse).check()?;
        ((*sys::nppGetLibVersion()).major, sys::cutensorGetVersion())
    };
    assert_eq!((jpeg, sparse, npp), (sys::NVJPEG_VER_MAJOR, sys::CUSPARSELT_VER_MINOR, sys::NPP_VER_MAJOR));
    assert_eq!(tensor, sys::CUTENSOR_VERSION as usize);
    Ok(())
}

#[test]
fn npp_takes_structs_by_value_and_a_warning_is_no_error() -> Result<()> {
    let (region, mut corners) = (sys::NppiRect { x: 0, y: 0, width: 4, height: 3 }, [[0.0; 2]; 4]);
    let moved = [[1.0, 0.0, 10.0], [0.0, 1.0, 20.0]];
    // SAFETY: it reads two rows of three, and writes four corners.
    unsafe { sys::nppiGetAffineQuad(region, corners.as_mut_ptr(), moved.as_ptr()) }.check()?;
    assert_eq!(corners, [[10.0, 20.0], [13.0, 20.0], [13.0, 22.0], [10.0, 22.0]]);
    assert_eq!(sys::NPP_NO_OPERATION_WARNING.check()?, Progress::Done);
    Ok(())
}

#[test]
fn nvcomp_takes_its_default_options() -> Result<()> {
    let (options, mut most) = (sys::nvcompBatchedLZ4CompressDefaultOpts, 0);
    // SAFETY: it writes one size.
    unsafe { sys::nvcompBatchedLZ4CompressGetMaxOutputChunkSize(65536, options, &mut most) }.check()?;
    assert!((65537..70000).contains(&most), "{most}");
    Ok(())
}

#[test]
fn nvfatbin_packs_ptx() -> Result<()> {
    let ptx = c".version 8.0\n.target sm_80\n.address_size 64\n.visible .entry idle() { ret; }\n";
    let (mut handle, mut size) = (ptr::null_mut(), 0);
    // SAFETY: the handle is made before its use, the texts are C strings, and the buffer has the size asked for.
    let packed = unsafe {
        sys::nvFatbinCreate(&mut handle, ptr::null_mut(), 0).check()?;
        let (arch, name) = (c"80".as_ptr(), c"idle".as_ptr());
        sys::nvFatbinAddPTX(handle, ptx.as_ptr(), ptx.count_bytes() + 1, arch, name, ptr::null()).check()?;
        sys::nvFatbinSize(handle, &mut size).check()?;
        let mut packed = vec![0u8; size];
        sys::nvFatbinGet(handle, packed.as_mut_ptr().cast()).check()?;
        sys::nvFatbinDestroy(&mut handle).check()?;
        packed
    };
    assert_eq!(packed[..4], 0xba55_ed50u32.to_le_bytes());
    Ok(())
}
