//! Compiles a kernel with NVRTC, and computes `y += a * x` on the first GPU.

use pontoon_cuda::nvrtc::Program;
use pontoon_cuda::{Context, Device, DeviceBuffer, LaunchConfig, Module, Result, Stream};

const LEN: usize = 1000;

fn main() -> Result<()> {
    let context = Context::new(Device::new(0)?)?;
    let compiled = Program::new(include_str!("../saxpy.cu")).compile_for(context.device())?;
    let saxpy = Module::load(&context, &compiled)?.kernel("saxpy")?;

    let ramp: Vec<f32> = (0..LEN).map(|at| at as f32).collect();
    let (x, y) = (DeviceBuffer::from_slice(&context, &ramp)?, DeviceBuffer::<f32>::zeroed(&context, LEN)?);
    let stream = Stream::new(&context)?;
    stream.fill(&y, 1.0)?;
    // SAFETY: the types are the kernel's, which stops at `LEN` elements and only reads `x`.
    unsafe {
        stream.launch(&saxpy, LaunchConfig::for_elements(LEN)?, &[&2f32, &x.read_only(), &y, &(LEN as u32)])
    }?;

    let mut host = context.pinned::<f32>(LEN)?;
    stream.download(&y, &mut host)?.wait()?;
    let y = host.as_slice()?;
    println!(
        "On {}: y starts {:?}, and sums to {}",
        context.device().name()?,
        &y[..3],
        y.iter().sum::<f32>()
    );
    Ok(())
}
