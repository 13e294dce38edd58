//! A library that something else in the process has loaded, as libtorch does, is the one that is used.

mod support;

use pontoon_cuda::sys;

#[test]
fn a_loaded_runtime_wins_over_the_one_found_at_build_time() {
    let name = format!("libcudart.so.{}", sys::CUDART_VERSION / 1000);
    let mut found = support::installation("cuda", "cuda").lib.into_iter().map(|folder| folder.join(&name));
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let copy = folder.path().join(&name);
    std::fs::copy(found.find(|file| file.is_file()).unwrap(), &copy).unwrap();

    // SAFETY: it is NVIDIA's runtime, and the symbol is taken only as an address.
    let (_library, theirs) = unsafe {
        let library = libloading::Library::new(&copy).unwrap();
        let address = *library.get::<*mut std::ffi::c_void>(b"cudaMalloc").unwrap();
        (library, address)
    };
    assert_eq!(sys::libraries::runtime.path().unwrap(), copy);
    assert_eq!(sys::libraries::runtime.symbol("cudaMalloc").unwrap().as_ptr(), theirs);
}
