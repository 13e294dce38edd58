use pontoon_cuda::{DeviceBuffer, Stream};
use pontoon_nccl::{
    BFloat16, Communicator, Config, DataType, Float8E4M3, Float8E5M2, Float16, Group, Reduction, Result,
};

use crate::support::message;
use crate::support::stand_in::{StandIn, fail_each_call, gpu};
use crate::{NCCL, group_depth, join};

/// Buffers of one and of two parts.
fn buffers(communicator: &Communicator) -> Result<(DeviceBuffer<f32>, DeviceBuffer<f32>)> {
    Ok((DeviceBuffer::zeroed(communicator.context(), 3)?, DeviceBuffer::zeroed(communicator.context(), 6)?))
}

#[test]
fn each_operation_passes_its_arguments() -> Result<()> {
    let mut stand_in = StandIn::new();
    let (communicator, stream) = join(&Config::new())?;
    let ((part, whole), on) = (buffers(&communicator)?, || communicator.on(&stream));
    let own = whole.view(3..)?;
    stand_in.calls();
    on().all_reduce(&part, &own, Reduction::Sum)?;
    on().all_reduce(&part, &part, Reduction::Average)?;
    on().reduce(&part, Some(&own), Reduction::Max, 1)?;
    on().reduce(&part, Some(&whole), Reduction::Min, 0)?;
    on().broadcast(Some(&part), &own, 1)?;
    on().broadcast(None, &part, 0)?;
    on().all_gather(&own, &whole)?;
    on().reduce_scatter(&whole, &part, Reduction::Product)?;
    on().send(&part, 0)?;
    on().recv(&whole, 0)?;
    let expected = [
        "ncclAllReduce memory1 -> memory2+12 count=3 type=7 op=0 rank=-1 comm1 stream1",
        "ncclAllReduce memory1 -> memory1 count=3 type=7 op=4 rank=-1 comm1 stream1",
        "ncclReduce memory1 -> memory2+12 count=3 type=7 op=2 rank=1 comm1 stream1",
        "ncclReduce memory1 -> null count=3 type=7 op=3 rank=0 comm1 stream1",
        "ncclBroadcast memory1 -> memory2+12 count=3 type=7 op=-1 rank=1 comm1 stream1",
        "ncclBroadcast null -> memory1 count=3 type=7 op=-1 rank=0 comm1 stream1",
        "ncclAllGather memory2+12 -> memory2 count=3 type=7 op=-1 rank=-1 comm1 stream1",
        "ncclReduceScatter memory2 -> memory1 count=3 type=7 op=1 rank=-1 comm1 stream1",
        "ncclSend memory1 -> null count=3 type=7 op=-1 rank=0 comm1 stream1",
        "ncclRecv null -> memory2 count=6 type=7 op=-1 rank=0 comm1 stream1",
    ];
    assert_eq!(stand_in.calls_to(&["nccl"]), expected);
    Ok(())
}

#[cfg(nccl_2_28)]
#[test]
fn the_newer_collectives_pass_their_arguments() -> Result<()> {
    let mut stand_in = StandIn::new();
    let (communicator, stream) = join(&Config::new())?;
    let ((part, whole), on) = (buffers(&communicator)?, || communicator.on(&stream));
    stand_in.calls();
    on().all_to_all(&whole.view(..2)?, &whole.view(2..4)?)?;
    on().gather(&part, Some(&whole), 1)?;
    on().gather(&part, None, 0)?;
    on().scatter(Some(&whole), &whole.view(3..)?, 1)?;
    let expected = [
        "ncclAlltoAll memory2 -> memory2+8 count=1 type=7 op=-1 rank=-1 comm1 stream1",
        "ncclGather memory1 -> memory2 count=3 type=7 op=-1 rank=1 comm1 stream1",
        "ncclGather memory1 -> null count=3 type=7 op=-1 rank=0 comm1 stream1",
        "ncclScatter memory2 -> memory2+12 count=3 type=7 op=-1 rank=1 comm1 stream1",
    ];
    assert_eq!(stand_in.calls_to(&["nccl"]), expected);
    assert!(message(on().all_to_all(&whole, &whole)).contains("overlap"));
    assert!(message(on().all_to_all(&part, &whole.view(..3)?)).contains("shared equally"));
    assert!(message(on().gather(&part, Some(&part), 1)).contains("needs 2 x 3"));
    assert!(message(on().scatter(None, &part, 1)).contains("needs `send`"));
    Ok(())
}

#[test]
fn each_type_has_its_code_and_size() -> Result<()> {
    fn send<T: DataType>(communicator: &Communicator, stream: &Stream) -> Result<()> {
        communicator.on(stream).send(&DeviceBuffer::<T>::zeroed(communicator.context(), 1)?, 0)
    }
    let mut stand_in = StandIn::new();
    let (communicator, stream) = join(&Config::new())?;
    let integers = [send::<i8>, send::<u8>, send::<i32>, send::<u32>, send::<i64>, send::<u64>];
    let floats =
        [send::<Float16>, send::<f32>, send::<f64>, send::<BFloat16>, send::<Float8E4M3>, send::<Float8E5M2>];
    for (code, send) in integers.into_iter().chain(floats).enumerate() {
        send(&communicator, &stream)?;
        assert!(stand_in.calls_to(&["ncclSend"])[0].contains(&format!(" type={code} ")));
    }
    Ok(())
}

#[test]
fn bad_arguments_never_reach_nccl() -> Result<()> {
    let mut stand_in = StandIn::new();
    let (communicator, stream) = join(&Config::new())?;
    let ((part, whole), on) = (buffers(&communicator)?, || communicator.on(&stream));
    stand_in.calls();
    assert_eq!(
        message(on().all_reduce(&whole, &part, Reduction::Sum)),
        "`recv` has 3 elements, and needs 1 x 6"
    );
    assert_eq!(message(on().all_gather(&part, &part)), "`recv` has 3 elements, and needs 2 x 3");
    assert!(message(on().reduce_scatter(&part, &part, Reduction::Sum)).starts_with("`send` has 3"));
    assert!(message(on().all_gather(&whole.view(..3)?, &whole)).contains("not in place"));
    assert_eq!(
        message(on().reduce(&part, None, Reduction::Sum, 1)),
        "rank 1 is the root, so it needs `recv`"
    );
    assert_eq!(message(on().broadcast(None, &part, 2)), "there is no rank 2 among 2");
    assert_eq!(message(on().send(&part, 2)), "there is no rank 2 among 2");
    assert!(message(communicator.on(&gpu(1)?.1).recv(&part, 0)).contains("cannot be used by work on GPU 1"));
    assert_eq!(stand_in.calls_to(&["nccl"]), [""; 0]);
    Ok(())
}

#[test]
fn a_group_over_two_gpus_records_its_uses_after_it_ends() -> Result<()> {
    let mut stand_in = StandIn::new();
    std::sync::LazyLock::force(&NCCL);
    let ((first, one), (second, two)) = (gpu(0)?, gpu(1)?);
    let ranks = Communicator::init_all(&[first.clone(), second.clone()])?;
    let mut abandoned = Group::new();
    abandoned.on(&ranks[0], &one).send(&DeviceBuffer::<u8>::zeroed(&first, 0)?, 1)?;
    drop(abandoned);

    let mut group = Group::new();
    group.on(&ranks[0], &one).send(&DeviceBuffer::<u8>::zeroed(&first, 4)?, 1)?;
    group.on(&ranks[1], &two).recv(&DeviceBuffer::<u8>::zeroed(&second, 4)?, 0)?;
    assert_eq!(stand_in.calls_to(&["nccl"]), ["ncclCommInitAll 2 first=0"]);
    group.submit()?;
    let expected = [
        "ncclGroupStart",
        "ncclSend memory1 -> null count=4 type=1 op=-1 rank=1 comm1 stream1",
        "ncclRecv null -> memory2 count=4 type=1 op=-1 rank=0 comm2 stream2",
        "ncclGroupEnd",
        "cuEventRecord event1 stream1",
        "cuEventRecord event2 stream2",
        "cuEventSynchronize event1",
        "cuMemFree memory1",
        "cuEventSynchronize event2",
        "cuMemFree memory2",
    ];
    assert_eq!(stand_in.calls(), expected);
    Ok(())
}

/// The stand-in enqueues late for a communicator that is not blocking, so an early fence is a violation.
#[test]
fn any_call_can_fail() {
    for is_blocking in [true, false] {
        fail_each_call(|| {
            let (communicator, stream) = join(&Config::new().blocking(is_blocking))?;
            let (part, whole) = buffers(&communicator)?;
            communicator.on(&stream).all_gather(&part, &whole)?;
            let mut group = Group::new();
            group.on(&communicator, &stream).send(&part, 0)?;
            group.on(&communicator, &stream).recv(&whole, 0)?;
            let submitted = group.submit();
            assert_eq!(group_depth(), 0);
            submitted.and_then(|()| whole.to_vec().map(drop))
        });
    }
}
