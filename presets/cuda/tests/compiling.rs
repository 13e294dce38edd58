//! The real NVRTC and nvJitLink, which need no GPU.
#![cfg(feature = "nvrtc")]

use pontoon_cuda::nvrtc::Program;
use pontoon_cuda::{ErrorKind, Result};

const SM_90: &str = "--gpu-architecture=sm_90";

fn contains(bytes: &[u8], text: &str) -> bool {
    bytes.windows(text.len()).any(|window| window == text.as_bytes())
}

#[test]
fn a_template_with_a_header_compiles_to_a_cubin() -> Result<()> {
    let source =
        "#include \"factor.h\"\ntemplate <class T> __global__ void scale(T *x) { int unused; *x *= FACTOR; }";
    let program = Program::new(source).header("factor.h", "#define FACTOR 3").name_expression("scale<float>");
    let compiled = program.clone().option(SM_90).compile()?;
    let (cubin, name) = (compiled.cubin().unwrap(), compiled.lowered_name("scale<float>").unwrap());
    assert_eq!(name, "_Z5scaleIfEvPT_");
    assert!(cubin.starts_with(b"\x7fELF") && contains(cubin, name));
    assert!(compiled.log().contains("\"unused\" was declared but never referenced"));
    let portable = program.compile()?;
    assert!(portable.cubin().is_none() && portable.ptx().unwrap().contains(name));
    Ok(())
}

#[test]
fn a_failure_carries_the_log() {
    let error = Program::new("__global__ void f() {\n  oops; }").name("broken.cu").compile().unwrap_err();
    let ErrorKind::Compile(log) = error.kind() else { panic!("{error}") };
    assert!(log.contains("broken.cu(2): error") && log.contains("\"oops\" is undefined"), "{log}");
    assert!(Program::new("").option("--nonsense").compile().unwrap_err().to_string().contains("--nonsense"));
    assert_eq!(Program::new("ab\0").compile().unwrap_err().to_string(), "the source has a NUL at byte 2");
}

#[cfg(feature = "nvjitlink")]
#[test]
fn nvjitlink_links_a_cubin_with_what_it_calls() -> Result<()> {
    use pontoon_cuda::{Status, sys};

    let compile =
        |source| Program::new(source).option(SM_90).option("--relocatable-device-code=true").compile();
    let caller = compile(
        "__device__ int twice(int); extern \"C\" __global__ void kernel(int *x) { *x = twice(*x); }",
    )?;
    let callee = compile("__device__ int twice(int x) { return 2 * x; }")?;
    // SAFETY: the handle is made before its use, and each size is that of its array.
    let link = |cubins: &[&[u8]]| unsafe {
        let (mut linker, mut size) = (std::ptr::null_mut(), 0);
        sys::nvJitLinkCreate(&mut linker, 1, [c"-arch=sm_90".as_ptr()].as_mut_ptr()).check()?;
        for cubin in cubins {
            let (kind, bytes) = (sys::NVJITLINK_INPUT_CUBIN, cubin.as_ptr().cast());
            sys::nvJitLinkAddData(linker, kind, bytes, cubin.len(), c"part".as_ptr()).check()?;
        }
        let linked = sys::nvJitLinkComplete(linker).check().and_then(|_| {
            sys::nvJitLinkGetLinkedCubinSize(linker, &mut size).check()?;
            let mut linked = vec![0u8; size];
            sys::nvJitLinkGetLinkedCubin(linker, linked.as_mut_ptr().cast()).check().map(|_| linked)
        });
        sys::nvJitLinkDestroy(&mut linker).check().and(linked)
    };
    let linked = link(&[caller.cubin().unwrap(), callee.cubin().unwrap()])?;
    assert!(
        linked.starts_with(b"\x7fELF")
            && contains(&linked, ".text.kernel")
            && contains(&linked, ".text._Z5twicei")
    );
    assert!(link(&[caller.cubin().unwrap()]).unwrap_err().to_string().starts_with("NVJITLINK_ERROR"));
    Ok(())
}
