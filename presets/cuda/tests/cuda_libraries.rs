//! The bindings against NVIDIA's real libraries. None of this needs a GPU.

mod support;

use std::collections::BTreeMap;
#[cfg(any(feature = "curand", feature = "cublaslt"))]
use std::ptr;

use pontoon::Library;
use pontoon_cuda::sys::{self, libraries};
use pontoon_cuda::{Device, ErrorKind, Progress, Status};
use support::{looked_up_symbols, message};

/// These come with a GPU.
const OF_THE_DRIVER: [&str; 2] = ["driver", "nvml"];

/// Every other library.
fn libraries() -> BTreeMap<&'static str, &'static Library> {
    let mut all = BTreeMap::new();
    macro_rules! add {
        ($($feature:literal $library:ident)*) => {$(
            #[cfg(feature = $feature)]
            all.insert(stringify!($library), &libraries::$library);
        )*};
    }
    add!("cublas" cublas "cublaslt" cublaslt "cudnn" cudnn "cufft" cufft "cufile" cufile "cupti" cupti);
    add!("curand" curand "cusolver" cusolver "cusolver" cusolvermg "cusparse" cusparse);
    add!("nvjitlink" nvjitlink "nvrtc" nvrtc);
    add!("cusparselt" cusparselt "cutensor" cutensor "cutensor" cutensormg);
    add!("npp" nppc "npp" nppial "npp" nppicc "npp" nppidei "npp" nppif "npp" nppig "npp" nppim "npp" nppist);
    add!("npp" nppisu "npp" nppitc "npp" npps "nvcomp" nvcomp "nvfatbin" nvfatbin "nvjpeg" nvjpeg);
    all.insert("runtime", &libraries::runtime);
    all
}

fn assert_listed(missing: &[&str]) {
    let listed: Vec<_> = include_str!("not-exported.txt").lines().collect();
    let unlisted: Vec<_> = missing.iter().filter(|name| !listed.contains(name)).collect();
    assert!(unlisted.is_empty(), "neither exported nor listed: {unlisted:?}");
}

#[test]
fn no_function_is_skipped() {
    let functions = support::reported_functions();
    let skipped: Vec<_> = functions.iter().filter(|it| it["status"] == "skipped").collect();
    assert!(functions.len() > 700 && skipped.is_empty(), "{skipped:#?}");
    println!("{} functions are bound", functions.iter().filter(|it| it["status"] == "bound").count());
}

#[test]
fn every_function_resolves_in_its_library() {
    let (libraries, symbols) = (libraries(), looked_up_symbols());
    let mut missing = Vec::new();
    for (name, library) in &libraries {
        library.load().unwrap();
        let own: Vec<_> =
            symbols.iter().filter(|(library, _)| library == name).map(|(_, it)| it.as_str()).collect();
        let mut absent: Vec<_> =
            own.iter().copied().filter(|symbol| library.symbol(symbol).is_err()).collect();
        // NPP 13 declares thousands of functions that it has dropped for their twins with a stream context.
        let dropped = absent.extract_if(.., |it| library.symbol(&format!("{it}_Ctx")).is_ok()).count();
        println!("{name}: {} functions, {dropped} dropped for a twin, not exported: {absent:?}", own.len());
        assert!(absent.len() < own.len());
        missing.extend(absent);
    }
    assert!(
        symbols
            .iter()
            .all(|(library, _)| OF_THE_DRIVER.contains(&&**library) || libraries.contains_key(&**library))
    );
    assert_listed(&missing);
}

/// Loading them all in one process would hide a library that cannot find what it links to.
#[test]
fn each_library_loads_by_itself() {
    if let Ok(name) = std::env::var("PONTOON_TEST_LIBRARY") {
        return libraries()[&*name].load().unwrap();
    }
    for name in libraries().keys() {
        let mut alone = std::process::Command::new(std::env::current_exe().unwrap());
        alone.args(["--exact", "each_library_loads_by_itself"]).env("PONTOON_TEST_LIBRARY", name);
        assert!(support::output(&mut alone).contains(" 1 passed"));
    }
}

fn assert_resolves_in_stub(name: &str, library: &Library, file: &str) {
    let folders =
        std::env::var_os("PONTOON_TEST_STUBS").expect("PONTOON_TEST_STUBS lists the stubs' folders");
    let file = std::env::split_paths(&folders).map(|it| it.join(file)).find(|it| it.exists()).unwrap();
    // SAFETY: a stub has no initialisers.
    let _stub = unsafe { libloading::Library::new(&file) }.unwrap();
    assert_eq!(library.path().unwrap(), file);
    let symbols = looked_up_symbols();
    let own =
        Vec::from_iter(symbols.iter().filter(|(library, _)| library == name).map(|(_, it)| it.as_str()));
    let absent = Vec::from_iter(own.iter().copied().filter(|symbol| library.symbol(symbol).is_err()));
    println!("{name}: {} functions, not exported: {absent:?}", own.len());
    assert!(own.len() > 300);
    assert_listed(&absent);
}

#[test]
#[ignore = "needs the driver's link stub, which `cargo xtask test` installs"]
fn every_driver_function_resolves_in_the_link_stub() {
    assert_resolves_in_stub("driver", &libraries::driver, "libcuda.so");
    assert!(message(Device::count()).ends_with("is only a link stub"));
}

#[cfg(feature = "nvml")]
#[test]
#[ignore = "needs NVML's link stub, which `cargo xtask test` installs"]
fn every_nvml_function_resolves_in_the_link_stub() {
    assert_resolves_in_stub("nvml", &libraries::nvml, "libnvidia-ml.so");
}

#[test]
fn documented_names_work() {
    let allocate: unsafe fn(*mut sys::CUdeviceptr, usize) -> sys::CUresult = sys::cuMemAlloc;
    assert_eq!(std::any::type_name_of_val(&sys::cuMemAlloc).rsplit("::").next(), Some("cuMemAlloc_v2"));
    // SAFETY: with no context it allocates nothing, and it could write only one address.
    assert_ne!(unsafe { allocate(&mut 0, 1) }, sys::CUDA_SUCCESS);
    assert_eq!((sys::cudaStreamLegacy.addr(), sys::CU_STREAM_PER_THREAD.addr()), (1, 2));
}

#[test]
fn the_runtime_is_of_the_headers_version() {
    let mut version = 0;
    // SAFETY: it writes one integer.
    assert_eq!(unsafe { sys::cudaRuntimeGetVersion(&mut version) }.check().unwrap(), Progress::Done);
    println!("CUDA {version}");
    assert_eq!(version, sys::CUDART_VERSION);
    assert!(libraries::runtime.path().unwrap().ends_with(format!("libcudart.so.{}", version / 1000)));
}

#[test]
fn statuses_have_the_vendors_name_and_text() {
    assert_eq!(sys::cudaErrorNotReady.check().unwrap(), Progress::Pending);
    assert_eq!(
        message(sys::cudaErrorMemoryAllocation.check()),
        "cudaErrorMemoryAllocation (2): out of memory"
    );
    macro_rules! named {
        ($($feature:literal $status:ident $has_text:literal,)*) => {$(
            #[cfg(feature = $feature)]
            {
                let error = sys::$status.check().unwrap_err();
                let status = error.status().unwrap();
                assert_eq!((status.name(), status.code()), (stringify!($status), sys::$status.0.into()));
                assert_eq!(status.text().is_some_and(|text| !text.is_empty()), $has_text, "{status}");
            }
        )*};
    }
    named! {
        "cublas" CUBLAS_STATUS_ALLOC_FAILED true,
        "cudnn" CUDNN_STATUS_BAD_PARAM true,
        "cufft" CUFFT_INVALID_PLAN false,
        "cufile" CU_FILE_INVALID_VALUE true,
        "curand" CURAND_STATUS_TYPE_ERROR false,
        "cusolver" CUSOLVER_STATUS_ALLOC_FAILED false,
        "cusparse" CUSPARSE_STATUS_ALLOC_FAILED true,
        "cutensor" CUTENSOR_STATUS_INVALID_VALUE true,
        "npp" NPP_NULL_POINTER_ERROR false,
        "nvcomp" nvcompErrorBadChecksum false,
        "nvfatbin" NVFATBIN_ERROR_INVALID_ARCH true,
        "nvjpeg" NVJPEG_STATUS_BAD_JPEG false,
        "nvjitlink" NVJITLINK_ERROR_MISSING_ARCH false,
        "nvrtc" NVRTC_ERROR_INVALID_INPUT true,
    }
    // Some versions of CUPTI have no text to give on a machine with no driver.
    #[cfg(feature = "cupti")]
    assert!(message(sys::CUPTI_ERROR_INVALID_DEVICE.check()).starts_with("CUPTI_ERROR_INVALID_DEVICE (2)"));
}

/// Every other part of the safe layer takes a `Device`, or something that is made from one.
#[test]
fn without_a_driver_each_entry_says_so() {
    if support::is_without_driver("without_a_driver_each_entry_says_so") {
        // SAFETY: it takes no pointer.
        let status = unsafe { sys::cuInit(0) };
        assert_eq!(status, sys::CUDA_ERROR_NO_DEVICE);
        for error in [Device::count().err(), Device::new(0).err(), Device::all().err(), status.check().err()]
        {
            let error = error.unwrap();
            assert!(matches!(error.kind(), ErrorKind::NoDriver(_)));
            assert!(
                error.to_string().starts_with("no NVIDIA driver was found: cannot load libcuda.so.1"),
                "{error}"
            );
        }
    }
}

#[cfg(feature = "curand")]
#[test]
fn curand_gives_the_same_numbers_as_to_c() -> pontoon_cuda::Result<()> {
    let (mut generator, mut numbers) = (ptr::null_mut(), [0u32; 64]);
    // SAFETY: the generator is made before its use, and the array has 64 elements.
    unsafe {
        sys::curandCreateGeneratorHost(&mut generator, sys::CURAND_RNG_PSEUDO_PHILOX4_32_10).check()?;
        sys::curandSetPseudoRandomGeneratorSeed(generator, 0x123_4567_89ab_cdef).check()?;
        sys::curandGenerate(generator, numbers.as_mut_ptr(), 64).check()?;
        sys::curandDestroyGenerator(generator).check()?;
    }
    let (folder, library) =
        (tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap(), libraries::curand.path()?);
    let mut compiler =
        support::c_compiler(&["cuda", "curand"].map(|name| support::installation("cuda", name)));
    compiler.arg(support::in_presets("cuda/tests/curand_host.c")).arg(library);
    support::output(compiler.arg("-o").arg(folder.path().join("curand_host")));
    let mut program = std::process::Command::new(folder.path().join("curand_host"));
    let printed = support::output(program.env("LD_LIBRARY_PATH", library.parent().unwrap()));
    assert_eq!(printed.lines().map(|line| line.parse().unwrap()).collect::<Vec<u32>>(), numbers);
    assert_ne!(numbers[0], numbers[1]);
    Ok(())
}

#[cfg(feature = "cublaslt")]
#[test]
fn an_inline_function_reaches_its_loaded_library() -> pontoon_cuda::Result<()> {
    let (mut layout, mut rows) = (sys::cublasLtMatrixLayoutOpaque_t::default(), 0u64);
    // SAFETY: the layout is initialised before it is read, and the attribute has eight bytes.
    unsafe {
        sys::cublasLtMatrixLayoutInit(&mut layout, sys::CUDA_R_32F, 3, 5, 3).check()?;
        let (attribute, out) = (sys::CUBLASLT_MATRIX_LAYOUT_ROWS, ptr::from_mut(&mut rows).cast());
        sys::cublasLtMatrixLayoutGetAttribute(&mut layout, attribute, out, 8, ptr::null_mut()).check()?;
    }
    assert_eq!(rows, 3);
    Ok(())
}

#[cfg(feature = "nvtx")]
#[test]
fn nvtx_works_from_its_headers_alone() {
    // SAFETY: the message is a C string.
    let depths = unsafe { (sys::nvtxRangePushA(c"range".as_ptr()), sys::nvtxRangePop()) };
    // That is the answer when no profiler is attached.
    assert_eq!(depths, (sys::NVTX_NO_PUSH_POP_TRACKING, sys::NVTX_NO_PUSH_POP_TRACKING));
}
