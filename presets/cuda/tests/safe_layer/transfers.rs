use pontoon::Pointer;
use pontoon_cuda::{DeviceBuffer, Progress, Result};

use crate::support::message;
use crate::support::stand_in::{StandIn, fail_each_call, gpu};

#[test]
fn pinned_memory_is_a_zeroed_pointer_that_outlives_its_context() -> Result<()> {
    let mut stand_in = StandIn::new();
    let before = pontoon::memory::total_bytes();
    let pinned: Pointer<u32> = gpu(0)?.0.pinned(3)?;
    assert_eq!(stand_in.calls_to(&["cuMem"]), ["cuMemHostAlloc 12 flags=1"]);
    assert_eq!((pinned.to_vec()?, pontoon::memory::total_bytes() - before), (vec![0; 3], 12));
    drop(pinned);
    assert_eq!(stand_in.calls(), ["cuMemFreeHost pinned1", "cuDevicePrimaryCtxRelease 0"]);
    Ok(())
}

#[test]
fn a_transfer_borrows_the_host_memory_until_it_has_ended() -> Result<()> {
    let mut stand_in = StandIn::new();
    let (context, stream) = gpu(0)?;
    let (mut host, buffer) = (context.pinned::<u32>(3)?, DeviceBuffer::zeroed(&context, 2)?);
    host.put_slice(&[1, 2, 3])?;
    stand_in.set_slow(true);

    let upload = stream.upload(&host.offset(1)?, &buffer)?;
    assert!(host.get(0).is_ok() && host.set(0, 9).is_err());
    assert_eq!(upload.query()?, Progress::Pending);
    upload.wait()?;

    let download = stream.download(&buffer, &mut host.view(..2)?)?;
    assert!(host.get(0).is_err() && stream.upload(&host.offset(1)?, &buffer).is_err());
    drop(download);
    assert_eq!(host.to_vec()?, [2, 3, 3]);
    let expected = [
        "cuMemcpyHtoDAsync memory1 <- pinned1+4 8 stream1",
        "cuMemcpyDtoHAsync pinned1 <- memory1 8 stream1",
    ];
    assert_eq!(stand_in.calls_to(&["cuMemcpy"]), expected);
    Ok(())
}

#[test]
fn a_forgotten_transfer_keeps_both_sides_safe() -> Result<()> {
    let mut stand_in = StandIn::new();
    stand_in.allow_leaks();
    let (context, stream) = gpu(0)?;
    let mut host = context.pinned::<u8>(4)?;
    let buffer = DeviceBuffer::<u8>::zeroed(&context, 4)?;
    std::mem::forget(stream.download(&buffer, &mut host)?);
    assert!(host.get(0).is_err());
    stand_in.calls();
    drop((host, buffer));
    assert_eq!(stand_in.calls(), ["cuEventSynchronize event1", "cuMemFree memory1"]);
    assert!(stand_in.is_live("pinned1"));
    Ok(())
}

#[test]
fn a_refused_transfer_gives_the_memory_back() -> Result<()> {
    let _stand_in = StandIn::new();
    let (context, stream) = gpu(0)?;
    let (mut host, buffer) = (context.pinned::<u8>(3)?, DeviceBuffer::zeroed(&context, 4)?);
    assert_eq!(
        message(stream.download(&buffer, &mut host)),
        "cannot copy between 3 elements and a buffer of 4"
    );
    assert!(stream.upload(&Pointer::null(), &buffer).is_err());
    let captured = stream.capture(|stream| stream.upload(&host, &buffer.view(..3)?)?.wait());
    assert!(message(captured).contains("cannot capture a transfer"));
    Ok(host.fill(1)?)
}

#[test]
fn any_call_can_fail() {
    fail_each_call(|| {
        let (context, stream) = gpu(0)?;
        let buffer = DeviceBuffer::<u8>::zeroed(&context, 4)?;
        let upload = stream.upload(&context.pinned(4)?, &buffer)?;
        stream.download(&buffer, &mut context.pinned(4)?)?.wait()?;
        upload.wait()
    });
}
