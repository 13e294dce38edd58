use std::time::Duration;

use pontoon_cuda::{
    Access, Context, Device, DeviceBuffer, Event, Progress, Resource, Result, Status, Stream, sys,
};

use crate::support::message;
use crate::support::stand_in::{StandIn, fail_each_call, gpu};

#[test]
fn devices_are_described() -> Result<()> {
    let _stand_in = StandIn::new();
    let devices = Device::all()?;
    assert_eq!((devices.len(), devices[1].ordinal(), &*devices[1].name()?), (2, 1, "Stand-in 1"));
    assert_eq!((devices[0].compute_capability()?, devices[0].total_bytes()?), ((9, 0), 1 << 30));
    assert_eq!(Context::new(devices[0])?.available_bytes()?, 1 << 29);
    assert_eq!(message(Device::new(2)), "there is no GPU 2: this machine has 2");
    Ok(())
}

#[test]
fn a_context_is_current_only_during_a_call_and_outlives_what_it_made() -> Result<()> {
    let mut stand_in = StandIn::new();
    let context = Context::new(Device::new(1)?)?;
    assert_eq!(
        stand_in.calls(),
        ["cuInit 0", "cuDeviceGetCount", "cuDeviceGet 1", "cuDevicePrimaryCtxRetain 1"]
    );
    let stream = Stream::with_priority(&context, -1)?;
    drop(context);
    std::thread::spawn(move || drop(stream)).join().unwrap();
    let (push, pop) = ("cuCtxPushCurrent context1", "cuCtxPopCurrent");
    let create = "cuStreamCreateWithPriority flags=1 priority=-1";
    let expected = [push, create, pop, push, "cuStreamDestroy stream1", pop, "cuDevicePrimaryCtxRelease 1"];
    assert_eq!(stand_in.all_calls(), expected);
    Ok(())
}

#[test]
fn not_ready_is_not_a_failure() -> Result<()> {
    let stand_in = StandIn::new();
    let (context, stream) = gpu(0)?;
    let (buffer, event) = (DeviceBuffer::<u8>::zeroed(&context, 4)?, Event::new(&context)?);
    stand_in.set_slow(true);
    stream.fill(&buffer, 1)?;
    stream.record(&event)?;
    assert_eq!((stream.query()?, event.query()?), (Progress::Pending, Progress::Pending));
    event.synchronize()?;
    assert_eq!((stream.query()?, event.query()?), (Progress::Done, Progress::Done));
    Ok(())
}

#[test]
fn events_are_timed_in_order() -> Result<()> {
    let _stand_in = StandIn::new();
    let (context, _) = gpu(0)?;
    let (start, end) = (Event::with_timing(&context)?, Event::with_timing(&context)?);
    assert_eq!(end.duration_since(&start)?, Duration::from_millis(250));
    assert!(message(start.duration_since(&end)).contains("after the later one"));
    Ok(())
}

#[test]
fn an_error_has_the_function_and_the_vendors_name_and_text() -> Result<()> {
    let _stand_in = StandIn::new();
    let error = DeviceBuffer::<u8>::zeroed(&gpu(0)?.0, 1 << 31).unwrap_err();
    assert_eq!(
        error.to_string(),
        "cuMemAlloc failed with CUDA_ERROR_OUT_OF_MEMORY (2): the stand-in was told to fail"
    );
    let status = error.status().unwrap();
    assert_eq!(
        (status.code(), status.name(), status.function()),
        (2, "CUDA_ERROR_OUT_OF_MEMORY", Some("cuMemAlloc"))
    );
    Ok(())
}

#[test]
fn a_function_that_the_driver_lacks_is_not_supported() {
    let _stand_in = StandIn::new();
    // SAFETY: it would write one integer.
    assert_eq!(unsafe { sys::cuDriverGetVersion(&mut 0) }, sys::CUDA_ERROR_NOT_SUPPORTED);
}

#[test]
fn a_borrowed_stream_is_not_destroyed() -> Result<()> {
    let stand_in = StandIn::new();
    let (context, stream) = gpu(0)?;
    // SAFETY: the stream is this context's, and outlives the borrow.
    unsafe { Stream::borrow_raw(&context, stream.as_raw()) }.synchronize()?;
    assert!(stand_in.is_live("stream1"));
    Ok(())
}

#[test]
fn raw_work_is_tracked_even_if_it_then_panics() -> Result<()> {
    let mut stand_in = StandIn::new();
    let (context, stream) = gpu(0)?;
    let buffer = DeviceBuffer::<u8>::zeroed(&context, 4)?;
    let (released, was_released) = std::sync::mpsc::channel();
    let handle = Resource::new(&context, move || released.send(()).unwrap());
    stand_in.calls();
    let work = std::panic::AssertUnwindSafe(|| {
        stream.submit::<()>(&[Access::write(&buffer), Access::keep(&handle)], |stream| {
            // SAFETY: the buffer has four bytes, and is listed.
            unsafe { sys::cuMemsetD8Async(buffer.as_raw(), 7, 4, stream) }.check()?;
            panic!("after the work was enqueued")
        })
    });
    assert!(std::panic::catch_unwind(work).is_err() && was_released.try_recv().is_err());
    drop(handle);
    assert_eq!(stand_in.calls()[1..], ["cuEventRecord event1 stream1", "cuEventSynchronize event1"]);
    assert_eq!((was_released.try_recv(), buffer.to_vec()?), (Ok(()), vec![7; 4]));
    Ok(())
}

/// The other tests rely on the stand-in to notice these.
#[test]
fn the_stand_in_notices_untracked_work() -> Result<()> {
    let stand_in = StandIn::new();
    let (context, stream) = gpu(0)?;
    let buffer = DeviceBuffer::<u8>::zeroed(&context, 4)?;
    // SAFETY: the stand-in has done the work by the time that it returns.
    stream.submit(&[], |stream| unsafe { sys::cuMemsetD8Async(buffer.as_raw(), 7, 4, stream) }.check())?;
    buffer.to_vec()?;
    drop((buffer, stream, context));
    let violations = stand_in.into_violations().join("\n");
    assert!(
        violations.contains("a race on memory1") && violations.contains("memory1 is destroyed while in use")
    );
    Ok(())
}

#[test]
fn any_call_can_fail() {
    fail_each_call(|| {
        let (context, stream) = gpu(0)?;
        let (start, end) = (Event::with_timing(&context)?, Event::with_timing(&context)?);
        context.device().name()?;
        stream.record(&start)?;
        Stream::new(&context)?.wait(&start)?;
        stream.record(&end)?;
        end.duration_since(&start)?;
        stream.synchronize()?;
        context.synchronize()
    });
}
