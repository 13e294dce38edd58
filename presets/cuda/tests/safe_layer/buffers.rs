use pontoon_cuda::{DeviceBuffer, Result, Stream};

use crate::support::message;
use crate::support::stand_in::{StandIn, fail_each_call, gpu};

#[test]
fn reading_and_freeing_wait_for_the_work() -> Result<()> {
    let mut stand_in = StandIn::new();
    let (context, stream) = gpu(0)?;
    stand_in.calls();
    let (from, to) = (DeviceBuffer::from_slice(&context, &[1u32, 2, 3])?, DeviceBuffer::zeroed(&context, 4)?);
    stream.copy(&from, &to.view(1..)?)?;
    drop((from, stream));
    assert_eq!(to.to_vec()?, [0, 1, 2, 3]);
    let expected = [
        "cuMemAlloc 12",
        "cuMemcpyHtoD memory1 12",
        "cuStreamSynchronize null",
        "cuMemAlloc 16",
        "cuMemsetD8 memory2 0 16",
        "cuStreamSynchronize null",
        "cuMemcpyAsync memory2+4 <- memory1 12 stream1",
        "cuEventRecord event1 stream1",
        "cuEventSynchronize event1",
        "cuMemFree memory1",
        "cuStreamDestroy stream1",
        "cuEventSynchronize event1",
        "cuMemcpyDtoH memory2 16",
    ];
    assert_eq!(stand_in.calls(), expected);
    Ok(())
}

#[test]
fn streams_wait_for_each_other_unless_both_only_read() -> Result<()> {
    let mut stand_in = StandIn::new();
    let (context, first) = gpu(0)?;
    let (second, third) = (Stream::new(&context)?, Stream::new(&context)?);
    let [shared, a, b] = [(); 3].map(|()| DeviceBuffer::<u8>::zeroed(&context, 4).unwrap());
    let mut waits = || stand_in.calls_to(&["cuStreamWaitEvent"]);
    first.fill(&shared, 1)?;
    first.copy(&shared, &a)?;
    assert_eq!(waits(), [""; 0]);
    second.copy(&shared, &b)?;
    assert_eq!(waits(), ["cuStreamWaitEvent stream2 event1"]);
    third.fill(&shared, 2)?;
    assert_eq!(waits(), [1, 2, 3].map(|event| format!("cuStreamWaitEvent stream3 event{event}")));
    Ok(())
}

#[test]
fn threads_share_buffers_without_a_race() -> Result<()> {
    let _stand_in = StandIn::new();
    let (context, _) = gpu(0)?;
    let buffers = [(); 3].map(|()| DeviceBuffer::<u32>::zeroed(&context, 8).unwrap());
    let work = |thread: usize| {
        let stream = Stream::new(&context)?;
        for round in 0..40 {
            let (from, to) =
                (&buffers[(thread + round) % 3], &buffers[(thread + round + 1 + thread % 2) % 3]);
            stream.fill(from, thread as u32)?;
            stream.copy(from, to)?;
            if round % 7 == 0 {
                let values = to.to_vec()?;
                assert_eq!(values, [values[0]; 8]);
                from.copy_from_slice(&values)?;
            }
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        [0, 1, 2, 3].map(|at| scope.spawn(move || work(at))).into_iter().try_for_each(|it| it.join().unwrap())
    })
}

#[test]
fn short_lived_streams_do_not_pile_up_events() -> Result<()> {
    let stand_in = StandIn::new();
    let (context, _) = gpu(0)?;
    let shared = DeviceBuffer::<u8>::zeroed(&context, 4)?;
    for _ in 0..40 {
        Stream::new(&context)?.copy(&shared, &DeviceBuffer::zeroed(&context, 4)?)?;
    }
    assert!((1..=40).filter(|at| stand_in.is_live(&format!("event{at}"))).count() <= 16);
    Ok(())
}

#[test]
fn a_fill_uses_the_widest_unit_that_repeats() -> Result<()> {
    let mut stand_in = StandIn::new();
    let (context, stream) = gpu(0)?;
    let buffer = DeviceBuffer::<f64>::zeroed(&context, 2)?;
    stand_in.calls();
    stream.fill(&buffer, 0.0)?;
    stream.fill(&buffer.cast::<u16>()?.view(..3)?, 0x0102)?;
    stream.fill(&buffer.cast::<u8>()?.view(1..5)?.cast::<[u8; 4]>()?, [9; 4])?;
    let expected = [
        "cuMemsetD32Async memory1 0 4 stream1",
        "cuMemsetD16Async memory1 0x102 3 stream1",
        "cuMemsetD8Async memory1+1 0x9 4 stream1",
    ];
    assert_eq!(stand_in.calls_to(&["cuMemset"]), expected);
    assert!(message(stream.fill(&buffer, 1.0)).contains("repeat every 1, 2 or 4"));
    Ok(())
}

#[test]
fn an_empty_buffer_never_reaches_the_driver() -> Result<()> {
    let mut stand_in = StandIn::new();
    let (context, stream) = gpu(0)?;
    stand_in.calls();
    let empty = DeviceBuffer::<f32>::from_slice(&context, &[])?;
    stream.fill(&empty, 1.0)?;
    stream.copy(&empty, &empty)?;
    assert!(empty.to_vec()?.is_empty());
    drop(empty);
    assert_eq!(stand_in.calls(), [""; 0]);
    Ok(())
}

#[test]
fn bad_ranges_are_refused() -> Result<()> {
    let _stand_in = StandIn::new();
    let ((context, stream), (_, remote)) = (gpu(0)?, gpu(1)?);
    let buffer = DeviceBuffer::<u32>::zeroed(&context, 4)?;
    assert_eq!(message(buffer.view(2..5)), "2..5 is not within a buffer of 4 elements");
    assert!(message(buffer.view(..=usize::MAX)).contains("not within"));
    assert_eq!(
        message(buffer.copy_to_slice(&mut [0; 3])),
        "cannot copy between 3 elements and a buffer of 4"
    );
    assert!(message(buffer.copy_from_slice(&[0; 5])).contains("5 elements"));
    assert!(message(stream.copy(&buffer.view(..2)?, &buffer.view(1..3)?)).contains("overlap"));
    assert!(message(buffer.view(..3)?.cast::<u64>()).contains("not a whole number"));
    assert!(message(buffer.view(1..3)?.cast::<u64>()).contains("multiple of 8"));
    assert!(message(DeviceBuffer::<u64>::zeroed(&context, usize::MAX / 4)).contains("more than an address"));
    assert_eq!(message(remote.fill(&buffer, 0)), "an object of GPU 0 cannot be used by work on GPU 1");
    remote.copy(&buffer.view(..2)?, &buffer.view(2..)?)
}

#[test]
fn memory_is_leaked_when_its_work_cannot_be_seen_to_end() -> Result<()> {
    let mut stand_in = StandIn::new();
    stand_in.allow_leaks();
    let (context, stream) = gpu(0)?;
    let buffer = DeviceBuffer::<u8>::zeroed(&context, 4)?;
    stand_in.fail_next("cuEventRecord");
    assert!(message(stream.fill(&buffer, 1)).starts_with("cuEventRecord failed"));
    assert!(message(buffer.to_vec()).starts_with("cuEventRecord failed"));
    drop((buffer, stream, context));
    assert!(stand_in.is_live("memory1") && stand_in.is_live("context1"));
    Ok(())
}

#[test]
fn any_call_can_fail() {
    fail_each_call(|| {
        let (context, stream) = gpu(0)?;
        let (from, to) =
            (DeviceBuffer::from_slice(&context, &[1u16; 4])?, DeviceBuffer::zeroed(&context, 4)?);
        stream.fill(&from, 2)?;
        Stream::new(&context)?.copy(&from, &to)?;
        to.to_vec().map(|values| assert_eq!(values, [2; 4]))
    });
}
