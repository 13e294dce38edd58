use pontoon_cuda::sys::CUgraphEdgeData;
use pontoon_cuda::{
    Condition, Context, DeviceBuffer, EdgeKind, Event, Graph, LaunchConfig, MemOp, Result, Stream,
};

use crate::kernels::saxpy;
use crate::support::message;
use crate::support::stand_in::{StandIn, fail_each_call, gpu};

/// A graph with every kind of node, which alone keeps what it uses.
fn every_node(context: &Context) -> Result<Graph> {
    let (x, y) = (DeviceBuffer::<f32>::zeroed(context, 4)?, DeviceBuffer::<f32>::zeroed(context, 4)?);
    let (flags, kernel) = (DeviceBuffer::<u64>::zeroed(context, 2)?, saxpy(context)?);
    let config = LaunchConfig::new([1, 2, 3], [4, 5, 6]).shared_bytes(7);
    let mut graph = Graph::new(context)?;
    let fill = graph.add_fill(&[], &x, 1.0)?;
    let copy = graph.add_copy(&[fill, fill], &x, &y)?;
    // SAFETY: both buffers have four floats.
    let mut add = |after: &[_], a: f32| unsafe {
        graph.add_kernel(after, &kernel, config, &[&a, &x.read_only(), &y, &4i32])
    };
    let (first, second) = (add(&[copy], 2.0)?, add(&[], 3.0)?);
    graph.add_edge(first, second, EdgeKind::Programmatic)?;
    let operations = [
        MemOp::write(&flags, 1, 1 << 40)?,
        MemOp::barrier(),
        MemOp::write(&flags.cast::<u32>()?, 1, 5)?,
        MemOp::wait(&flags, 1, Condition::Equal, 1 << 40)?,
        MemOp::wait(&flags.cast::<u32>()?, 1, Condition::And, 4)?,
    ];
    let batch = graph.add_mem_ops(&[second], &operations)?;
    graph.add_empty(&[batch, fill])?;
    Ok(graph)
}

#[test]
fn nodes_and_edges_reach_the_driver() -> Result<()> {
    let mut stand_in = StandIn::new();
    let graph = every_node(&gpu(0)?.0)?;
    let expected = [
        "cuGraphCreate flags=0",
        "cuGraphAddMemsetNode after=0 memory1 0x3f800000 unit=4 4x1 context1",
        "cuGraphAddMemcpyNode after=1 memory2 <- memory1 16x1x1 types=2,2 context1",
        "cuGraphAddKernelNode after=1 module1 <1 2 3> <4 5 6> shared=7 (2, memory1, memory2, 4)",
        "cuGraphAddKernelNode after=0 module1 <1 2 3> <4 5 6> shared=7 (3, memory1, memory2, 4)",
        "cuGraphAddDependencies 1: 3 -> 4 [1 0 1 0 0 0 0 0]",
        "cuGraphAddBatchMemOpNode after=1 context1 count=5 flags=0",
        "  write 64 memory3+8 0x10000000000",
        "  barrier 6",
        "  write 32 memory3+4 0x5",
        "  wait 64 memory3+8 0x10000000000 flags=1",
        "  wait 32 memory3+4 0x4 flags=2",
        "cuGraphAddEmptyNode after=2",
    ];
    assert_eq!(stand_in.calls_to(&["cuGraph", " "]), expected);
    let (nodes, edges) = (graph.nodes()?, graph.edges()?);
    let typed: Vec<_> =
        edges.iter().filter(|it| it.kind != EdgeKind::Full).map(|it| (it.from, it.to, it.kind)).collect();
    assert_eq!((nodes.len(), edges.len(), typed), (6, 6, vec![(nodes[2], nodes[3], EdgeKind::Programmatic)]));
    assert_eq!(graph.to_dot()?, "digraph graph1 {}");
    Ok(())
}

#[test]
fn edge_data_has_only_the_documented_forms() {
    let kinds =
        [EdgeKind::Full, EdgeKind::Programmatic, EdgeKind::LaunchOrder, EdgeKind::ProgrammaticLaunchOrder];
    for (kind, (port, dependency)) in kinds.into_iter().zip([(0, 0), (1, 1), (2, 0), (2, 1)]) {
        let mut data = CUgraphEdgeData::from(kind);
        assert_eq!((data.from_port, data.to_port, data.r#type, data.reserved), (port, 0, dependency, [0; 5]));
        assert_eq!(EdgeKind::try_from(data).unwrap(), kind);
        data.reserved[4] = 1;
        assert!(EdgeKind::try_from(data).is_err());
    }
}

#[test]
fn an_instantiated_graph_keeps_what_it_uses_until_its_launch_ends() -> Result<()> {
    let mut stand_in = StandIn::new();
    let (context, stream) = gpu(0)?;
    let exec = every_node(&context)?.instantiate()?;
    assert!(!stand_in.is_live("graph1") && stand_in.is_live("memory1") && stand_in.is_live("module1"));
    stand_in.calls();
    stream.launch_graph(&exec)?;
    drop(exec);
    let expected = [
        "cuGraphLaunch exec1 stream1",
        "cuEventRecord event1 stream1",
        "cuGraphExecDestroy exec1",
        "cuEventSynchronize event1",
    ];
    assert_eq!(stand_in.calls()[..4], expected);
    assert!(!stand_in.is_live("memory1") && !stand_in.is_live("module1"));
    Ok(())
}

#[test]
fn an_update_swaps_what_is_kept() -> Result<()> {
    let stand_in = StandIn::new();
    let (context, stream) = gpu(0)?;
    let mut exec = every_node(&context)?.instantiate()?;
    stream.launch_graph(&exec)?;
    exec.update(&every_node(&context)?)?;
    assert!(!stand_in.is_live("memory1") && stand_in.is_live("memory4"));
    assert!(
        message(exec.update(&Graph::new(&context)?)).contains("CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED")
    );
    stream.launch_graph(&exec)
}

#[test]
fn a_wait_does_not_hold_back_the_write_that_ends_it() -> Result<()> {
    let mut stand_in = StandIn::new();
    let (context, stream) = gpu(0)?;
    let (flag, mut graph) = (DeviceBuffer::<u32>::zeroed(&context, 1)?, Graph::new(&context)?);
    graph.add_mem_ops(&[], &[MemOp::wait(&flag, 0, Condition::AtLeast, 1)?])?;
    stream.launch_graph(&graph.instantiate()?)?;
    Stream::new(&context)?.fill(&flag, 1)?;
    assert_eq!(stand_in.calls_to(&["cuStreamWaitEvent", "cuEventSynchronize"]), [""; 0]);
    Ok(())
}

#[test]
fn bad_nodes_are_refused() -> Result<()> {
    let _stand_in = StandIn::new();
    let ((context, _), (other, remote)) = (gpu(0)?, gpu(1)?);
    let (mut graph, flag) = (Graph::new(&context)?, DeviceBuffer::<u32>::zeroed(&other, 1)?);
    let (own, stale) = (graph.add_empty(&[])?, Graph::new(&context)?.add_empty(&[])?);
    assert_eq!(message(graph.add_empty(&[stale])), "the node belongs to another graph");
    assert_eq!(message(graph.add_edge(own, stale, EdgeKind::Full)), "the node belongs to another graph");
    assert!(message(graph.add_mem_ops(&[], &[])).contains("1 to 255"));
    assert!(message(graph.add_mem_ops(&[], &vec![MemOp::barrier(); 256])).contains("not 256"));
    assert!(message(MemOp::write(&flag, 1, 0)).contains("not within a buffer of 1"));
    assert!(message(graph.add_fill(&[], &flag, 0)).contains("GPU 1 cannot be used"));
    assert!(message(remote.launch_graph(&graph.instantiate()?)).contains("another GPU"));
    Ok(())
}

/// Captures work on two streams, with buffers that only the graph then keeps.
fn capture_fork(stream: &Stream, side: &Stream) -> Result<Graph> {
    let context = stream.context();
    let event = Event::new(context)?;
    stream.capture(|stream| {
        stream.fill(&DeviceBuffer::<u8>::zeroed(context, 4)?, 1)?;
        stream.record(&event)?;
        side.wait(&event)?;
        assert!(stream.is_capturing() && side.is_capturing());
        side.fill(&DeviceBuffer::<u8>::zeroed(context, 4)?, 2)?;
        side.record(&event)?;
        stream.wait(&event)
    })
}

#[test]
fn a_capture_keeps_what_each_joined_stream_uses() -> Result<()> {
    let mut stand_in = StandIn::new();
    let (context, stream) = gpu(0)?;
    let side = Stream::new(&context)?;
    let graph = capture_fork(&stream, &side)?;
    let expected = ["cuStreamBeginCapture stream1 mode=2", "cuStreamEndCapture stream1"];
    assert_eq!(stand_in.calls_to(&["cuStreamBegin", "cuStreamEnd", "cuMemFree"]), expected);
    assert!(!stream.is_capturing() && !side.is_capturing());
    side.launch_graph(&graph.instantiate()?)
}

#[test]
fn a_buffer_orders_the_streams_of_a_capture() -> Result<()> {
    let mut stand_in = StandIn::new();
    let (context, stream) = gpu(0)?;
    let [source, copy, unrelated] = [(); 3].map(|()| DeviceBuffer::<u8>::zeroed(&context, 4).unwrap());
    let (side, fork) = (Stream::new(&context)?, Event::new(&context)?);
    // A captured stream cannot wait for this. The graph's launch does.
    Stream::new(&context)?.fill(&copy, 1)?;
    stand_in.calls();
    let graph = stream.capture(|stream| {
        stream.record(&fork)?;
        side.wait(&fork)?;
        stream.fill(&source, 2)?;
        side.fill(&unrelated, 3)?;
        side.copy(&source, &copy)?;
        side.record(&fork)?;
        stream.wait(&fork)
    })?;
    let expected = [
        "cuEventRecord event1 stream1",
        "cuStreamWaitEvent stream2 event1",
        "cuEventRecord event3 stream1",
        "cuEventRecord event4 stream2",
        "cuStreamWaitEvent stream2 event3",
        "cuEventRecord event5 stream2",
        "cuEventRecord event1 stream2",
        "cuStreamWaitEvent stream1 event1",
    ];
    assert_eq!(
        stand_in.calls_to(&["cuEventRecord", "cuStreamWait", "cuEventQuery", "cuEventSync"]),
        expected
    );
    stream.launch_graph(&graph.instantiate()?)
}

#[test]
fn a_capture_ends_after_an_error_or_a_panic() -> Result<()> {
    let stand_in = StandIn::new();
    let (_, stream) = gpu(0)?;
    let nested = stream.capture(|stream| stream.capture(|_| Ok(())).map(drop));
    assert_eq!(message(nested), "the stream is already being captured");
    assert!(
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| stream.capture(|_| panic!("inside"))))
            .is_err()
    );
    assert!(!stream.is_capturing() && !stand_in.is_live("graph1") && !stand_in.is_live("graph2"));
    Ok(())
}

#[test]
fn any_call_can_fail() {
    fail_each_call(|| {
        let (context, stream) = gpu(0)?;
        let graph = every_node(&context)?;
        let _described = (graph.nodes()?, graph.edges()?, graph.to_dot()?);
        let mut exec = graph.instantiate()?;
        stream.launch_graph(&exec)?;
        exec.update(&graph)?;
        stream.launch_graph(&capture_fork(&stream, &Stream::new(&context)?)?.instantiate()?)
    });
}
