use pontoon_cuda::DeviceBuffer;
use pontoon_nccl::{Communicator, Config, ErrorKind, Progress, Reduction, Result, UniqueId};

use crate::support::message;
use crate::support::stand_in::{StandIn, fail_each_call, gpu};
use crate::{join, lose_peer};

#[test]
fn a_communicator_keeps_its_strings_and_waits_for_its_work() -> Result<()> {
    let mut stand_in = StandIn::new();
    let (communicator, stream) = join(&Config::new().net_name("Socket")?.comm_name("first")?)?;
    assert_eq!((communicator.rank(), communicator.size(), communicator.query()?), (1, 2, Progress::Done));
    let buffer = DeviceBuffer::<f32>::zeroed(communicator.context(), 4)?;
    communicator.on(&stream).send(&buffer, 0)?;
    drop(communicator);
    let expected = [
        "ncclGetUniqueId",
        "ncclCommInitRankConfig 1/2 id=255 net=Socket name=first",
        "cuEventSynchronize event1",
        "ncclCommDestroy comm1 name=first",
    ];
    assert_eq!(stand_in.calls_to(&["ncclGet", "ncclComm", "cuEventSync"]), expected);
    Ok(())
}

#[test]
fn one_that_is_not_blocking_is_in_progress_and_then_ready() -> Result<()> {
    let _stand_in = StandIn::new();
    let (communicator, _) = join(&Config::new().blocking(false))?;
    assert_eq!(communicator.query()?, Progress::Pending);
    communicator.wait()?;
    assert_eq!(communicator.query()?, Progress::Done);
    Ok(())
}

#[test]
fn another_thread_can_abort_a_wait() -> Result<()> {
    let mut stand_in = StandIn::new();
    stand_in.set_slow(true);
    let (communicator, stream) = join(&Config::new().blocking(false))?;
    let buffer = DeviceBuffer::<u8>::zeroed(communicator.context(), 1)?;
    let error = std::thread::scope(|scope| {
        let stuck = scope.spawn(|| communicator.on(&stream).recv(&buffer, 0));
        std::thread::sleep(std::time::Duration::from_millis(10));
        communicator.abort().unwrap();
        stuck.join().unwrap().unwrap_err()
    });
    assert!(matches!(error.kind(), ErrorKind::Aborted) && communicator.as_raw().is_null());
    communicator.abort()?;
    drop(communicator);
    assert_eq!(stand_in.calls_to(&["ncclCommA", "ncclCommD", "ncclRecv"]), ["ncclCommAbort comm1 name=null"]);
    Ok(())
}

#[test]
fn one_that_failed_is_unready_or_is_unwinding_is_aborted_on_drop() -> Result<()> {
    let mut stand_in = StandIn::new();
    let (failed, _) = join(&Config::new())?;
    lose_peer(&failed);
    assert_eq!(failed.query().unwrap_err().status().unwrap().name(), "ncclRemoteError");
    drop(failed);
    drop(join(&Config::new().blocking(false))?);
    let unwinding = || {
        let _joined = join(&Config::new());
        panic!("with a communicator alive")
    };
    assert!(std::panic::catch_unwind(unwinding).is_err());
    let expected = [1, 2, 3].map(|at| format!("ncclCommAbort comm{at} name=null"));
    assert_eq!(stand_in.calls_to(&["ncclCommA", "ncclCommD"]), expected);
    Ok(())
}

#[test]
fn a_split_waits_for_its_child_which_outlives_the_parent() -> Result<()> {
    for is_blocking in [true, false] {
        let mut stand_in = StandIn::new();
        let (parent, _) = join(&Config::new().blocking(is_blocking).comm_name("family")?)?;
        assert!(parent.split(None, 0, Some(&Config::new()))?.is_none());
        let child = parent.split(Some(7), -2, None)?.unwrap();
        assert_eq!((child.rank(), child.size()), (1, 3));
        assert!(message(parent.split(Some(u32::MAX), 0, None)).contains("too large"));
        drop((parent, child));
        let expected = [
            "ncclCommSplit comm1 color=-1 key=0 own config",
            "ncclCommSplit comm1 color=7 key=-2 inherits",
            "ncclCommDestroy comm1 name=family",
            "ncclCommDestroy comm2 name=family",
        ];
        assert_eq!(stand_in.calls_to(&["ncclCommSplit", "ncclCommD", "ncclCommA"]), expected);
    }
    Ok(())
}

#[test]
fn a_graph_keeps_the_communicator_that_it_captured() -> Result<()> {
    let stand_in = StandIn::new();
    let (communicator, stream) = join(&Config::new())?;
    let buffer = DeviceBuffer::<f32>::zeroed(communicator.context(), 4)?;
    let graph =
        stream.capture(|stream| communicator.on(stream).all_reduce(&buffer, &buffer, Reduction::Sum))?;
    drop((communicator, buffer));
    stream.launch_graph(&graph.instantiate()?)?;
    assert!(stand_in.is_live("comm1"));
    drop(graph);
    assert!(!stand_in.is_live("comm1"));
    Ok(())
}

#[test]
fn bad_ranks_are_refused() -> Result<()> {
    let _stand_in = StandIn::new();
    let ((context, _), id) = (gpu(0)?, UniqueId::from_bytes([0; UniqueId::LEN]));
    assert_eq!(message(Communicator::new(&context, &id, 2, 2, &Config::new())), "there is no rank 2 among 2");
    assert!(message(Communicator::new(&context, &id, 0, usize::MAX, &Config::new())).contains("too many"));
    assert!(message(Communicator::init_all(&[])).contains("at least one GPU"));
    assert!(message(Communicator::init_all(&[context.clone(), context])).contains("cannot be two ranks"));
    Ok(())
}

#[test]
fn any_call_can_fail() {
    for is_blocking in [true, false] {
        fail_each_call(|| join(&Config::new().blocking(is_blocking))?.0.split(Some(0), 0, None).map(drop));
    }
}
