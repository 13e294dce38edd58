use pontoon_cuda::{Context, DeviceBuffer, Kernel, LaunchConfig, Module, Result};

use crate::support::message;
use crate::support::stand_in::{StandIn, fail_each_call, gpu};

/// The stand-in has this kernel in any module.
pub fn saxpy(context: &Context) -> Result<Kernel> {
    Module::from_ptx(context, ".version 8.0")?.kernel("saxpy")
}

#[test]
fn a_launch_passes_its_arguments_and_keeps_its_code() -> Result<()> {
    let mut stand_in = StandIn::new();
    let (context, stream) = gpu(0)?;
    let (x, y) = (DeviceBuffer::<f32>::zeroed(&context, 8)?, DeviceBuffer::<f32>::zeroed(&context, 4)?);
    let kernel = saxpy(&context)?;
    stand_in.calls();
    let config = LaunchConfig::new([1, 2, 3], [4, 5, 6]).shared_bytes(7);
    // SAFETY: both buffers have four floats.
    unsafe { stream.launch(&kernel, config, &[&2.5f32, &x.view(4..)?.read_only(), &y, &4i32]) }?;
    drop(kernel);
    let expected = [
        "cuLaunchKernel module1 <1 2 3> <4 5 6> shared=7 stream1 (2.5, memory1+16, memory2, 4)",
        "cuEventRecord event1 stream1",
        "cuEventSynchronize event1",
        "cuModuleUnload module1",
    ];
    assert_eq!(stand_in.calls(), expected);
    x.to_vec()?;
    assert_eq!(stand_in.calls(), ["cuMemcpyDtoH memory1 32"], "a read need not wait for a read");
    Ok(())
}

#[test]
fn wrong_arguments_and_names_are_refused() -> Result<()> {
    let _stand_in = StandIn::new();
    let (context, stream) = gpu(0)?;
    let (x, config) = (DeviceBuffer::<f32>::zeroed(&context, 4)?, LaunchConfig::for_elements(4)?);
    // SAFETY: the launch is refused.
    let launched = unsafe { stream.launch(&saxpy(&context)?, config, &[&2.5f64, &x, &x]) };
    assert_eq!(message(launched), "`saxpy` takes arguments of [4, 8, 8, 4] bytes, and was given [8, 8, 8]");
    assert!(message(Module::from_ptx(&context, "")?.kernel("axpy")).contains("no kernel `axpy`"));
    assert_eq!(message(Module::from_ptx(&context, "a\0")), "the PTX has a NUL at byte 1");
    assert!(message(LaunchConfig::for_elements(usize::MAX)).contains("more than one row"));
    assert_eq!(LaunchConfig::for_elements(257)?, LaunchConfig::new([2, 1, 1], [256, 1, 1]));
    Ok(())
}

#[test]
fn text_is_never_taken_for_a_binary() -> Result<()> {
    let mut stand_in = StandIn::new();
    Module::from_ptx(&gpu(0)?.0, "\x7fELF")?;
    assert_eq!(stand_in.calls_to(&["cuModuleLoad"]), ["cuModuleLoadData text"]);
    Ok(())
}

#[cfg(feature = "nvrtc")]
#[test]
fn a_program_is_compiled_for_the_device_and_loaded() -> Result<()> {
    let mut stand_in = StandIn::new();
    let (context, _) = gpu(0)?;
    // NVRTC's cache is in the driver, behind a private interface that the stand-in lacks.
    let program = pontoon_cuda::nvrtc::Program::new("__global__ void nothing() {}").option("--no-cache");
    let compiled = program.compile_for(context.device())?;
    assert!(compiled.ptx().unwrap().contains(".target sm_90"));
    Module::load(&context, &compiled)?;
    Module::load(&context, &program.compile()?)?;
    assert_eq!(stand_in.calls_to(&["cuModuleLoad"]), ["cuModuleLoadData cubin", "cuModuleLoadData text"]);
    Ok(())
}

#[test]
fn any_call_can_fail() {
    fail_each_call(|| {
        let (context, stream) = gpu(0)?;
        let x = DeviceBuffer::<f32>::zeroed(&context, 4)?;
        // SAFETY: the buffer has four floats.
        unsafe { stream.launch(&saxpy(&context)?, LaunchConfig::for_elements(4)?, &[&1f32, &x, &x, &4i32]) }
    });
}
