//! What NCCL does not check, or checks too late.

use pontoon_cuda::DeviceBuffer;
use pontoon_nccl::{Config, ErrorKind, Group, Reduction, Result};

use crate::support::message;
use crate::support::stand_in::StandIn;
use crate::{hold_aborts, join};

#[test]
fn thread_blocks_need_no_maximum_and_are_checked_before_a_split() -> Result<()> {
    let mut stand_in = StandIn::new();
    let (parent, _) = join(&Config::new().min_ctas(4))?;
    let crossed = Config::new().max_ctas(2).min_ctas(4);
    assert!(message(parent.split(Some(0), 0, Some(&crossed))).contains("more than `max_ctas`"));
    assert!(message(join(&Config::new().max_ctas(0))).contains("at least one"));
    assert!(stand_in.calls_to(&["ncclCommSplit"]).is_empty());
    Ok(())
}

#[test]
fn a_group_has_one_kind_of_communicator_and_whole_exchanges_with_itself() -> Result<()> {
    let mut stand_in = StandIn::new();
    let ((blocking, stream), (other, _)) = (join(&Config::new())?, join(&Config::new().blocking(false))?);
    let [short, long, landing] =
        [1, 2, 2].map(|len| DeviceBuffer::<f32>::zeroed(blocking.context(), len).unwrap());
    let exchange = |receiver, into, peer| {
        let mut group = Group::new();
        group.on(&blocking, &stream).send(&long, peer)?;
        group.on(receiver, &stream).recv(into, peer)?;
        group.submit()
    };
    assert!(message(exchange(&other, &landing, 0)).contains("blocking and ones that are not"));
    assert_eq!(
        message(exchange(&blocking, &short, 1)),
        "a rank sends itself [8] bytes, and in the same group receives [4]"
    );
    assert!(blocking.on(&stream).send(&long, 1).is_err() && stand_in.calls_to(&["ncclSend"]).is_empty());
    exchange(&blocking, &landing, 1)
}

#[test]
fn an_abort_ends_those_that_share_resources_and_no_others() -> Result<()> {
    for shares in [true, false] {
        let _stand_in = StandIn::new();
        let (parent, _) = join(&Config::new().split_share(shares))?;
        parent.split(Some(0), 0, None)?.unwrap().abort()?;
        assert_eq!(parent.query().is_err_and(|error| matches!(error.kind(), ErrorKind::Aborted)), shares);
    }
    Ok(())
}

#[test]
fn unwinding_does_not_wait_for_an_abort_that_waits_for_a_graph() -> Result<()> {
    let stand_in = StandIn::new();
    let (communicator, stream) = join(&Config::new())?;
    let buffer = DeviceBuffer::<f32>::zeroed(communicator.context(), 4)?;
    let graph =
        stream.capture(|stream| communicator.on(stream).all_reduce(&buffer, &buffer, Reduction::Sum))?;
    hold_aborts(true);
    let unwinding = std::panic::AssertUnwindSafe(move || {
        let _dropped = communicator;
        panic!("with a graph alive")
    });
    assert!(std::panic::catch_unwind(unwinding).is_err() && stand_in.is_live("comm1"));
    drop(graph);
    hold_aborts(false);
    let has_ended = (0..5000).any(|_| {
        std::thread::sleep(std::time::Duration::from_millis(2));
        !stand_in.is_live("comm1")
    });
    // The thread still has to leave the context.
    std::thread::sleep(std::time::Duration::from_millis(200));
    assert!(has_ended);
    Ok(())
}
