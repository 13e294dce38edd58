//! A graph with a programmatic edge and a batch memory node. It needs compute capability 9.0.

use pontoon_cuda::nvrtc::Program;
use pontoon_cuda::{
    Condition, Context, Device, DeviceBuffer, EdgeKind, Graph, LaunchConfig, MemOp, Module, Result, Stream,
};

const LEN: u32 = 1000;

fn main() -> Result<()> {
    let context = Context::new(Device::new(0)?)?;
    let compiled = Program::new(include_str!("../graph.cu")).compile_for(context.device())?;
    let module = Module::load(&context, &compiled)?;
    let values = DeviceBuffer::<u32>::zeroed(&context, LEN as usize)?;
    let flags = DeviceBuffer::<u32>::zeroed(&context, 2)?;

    let (mut graph, config) = (Graph::new(&context)?, LaunchConfig::for_elements(values.len())?);
    let fill = graph.add_fill(&[], &values, 3)?;
    // SAFETY: the types are the kernels', and each stops at `LEN` elements whatever they contain.
    let (square, add_one) = unsafe {
        let square = graph.add_kernel(&[fill], &module.kernel("square")?, config, &[&values, &LEN])?;
        (square, graph.add_kernel(&[], &module.kernel("add_one")?, config, &[&values, &LEN])?)
    };
    graph.add_edge(square, add_one, EdgeKind::Programmatic)?;
    let operations = [
        MemOp::write(&flags, 0, 1)?,
        MemOp::wait(&flags, 0, Condition::Equal, 1)?,
        MemOp::write(&flags, 1, 42)?,
    ];
    graph.add_mem_ops(&[add_one], &operations)?;
    println!("{}", graph.to_dot()?);

    Stream::new(&context)?.launch_graph(&graph.instantiate()?)?;
    let programmatic = graph.edges()?.iter().filter(|edge| edge.kind == EdgeKind::Programmatic).count();
    let sum: u32 = values.to_vec()?.iter().sum();
    println!(
        "{programmatic} programmatic edge; the values sum to {sum}, and the flags are {:?}",
        flags.to_vec()?
    );
    Ok(())
}
