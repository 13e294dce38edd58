use std::time::{Duration, Instant};

use pontoon_torch::distributed::{Backend, DataParallel, ProcessGroup, ReduceOp, store};
use pontoon_torch::torch::{self, nn};
use pontoon_torch::{Result, Tensor};

use crate::ranks::{finish, free_port, is_rank, launch, this_test};
use crate::{floats, message};

/// Runs `body` in each of two processes. Rank 0 must come to its end.
fn in_two_ranks(timeout: Duration, body: fn(ProcessGroup) -> Result<()>) -> Result<()> {
    if is_rank() {
        body(ProcessGroup::from_env(Backend::Gloo, timeout)?)?;
        println!("the rank is done");
        return Ok(());
    }
    let port = free_port();
    let printed = [0, 1].map(|rank| launch(&mut this_test(), rank, 2, port)).map(finish);
    assert!(printed[0].contains("the rank is done"), "{printed:?}");
    Ok(())
}

fn all_floats(tensors: &[Tensor]) -> Vec<f32> {
    tensors.iter().flat_map(floats).collect()
}

#[test]
fn every_collective_gives_each_rank_its_answer() -> Result<()> {
    in_two_ranks(Duration::from_secs(120), |group| {
        let rank = group.rank();
        let own = || Tensor::from_slice(&[rank as f32 + 2.0]);
        let parts = [own()? * 10.0, own()? * 100.0];
        for (op, expected) in [(ReduceOp::Sum, 5.0), (ReduceOp::Product, 6.0), (ReduceOp::Max, 3.0)] {
            let tensor = own()?;
            group.all_reduce(&tensor, op)?;
            assert_eq!(floats(&tensor), [expected]);
        }
        let (broadcast, reduced, scattered, received) = (own()?, own()?, own()?, own()?);
        group.broadcast(&broadcast, 1)?;
        group.reduce(&reduced, ReduceOp::Sum, 0)?;
        group.scatter(&scattered, &parts, 0)?;
        if rank == 0 { group.send(&parts[1], 1) } else { group.recv(&received, 0) }?;
        assert_eq!(
            all_floats(&[broadcast, scattered, received]),
            [[3.0, 20.0, 2.0], [3.0, 200.0, 200.0]][rank]
        );
        assert!(rank == 1 || floats(&reduced) == [5.0]);
        assert_eq!(all_floats(&group.all_gather(&own()?)?), [2.0, 3.0]);
        assert_eq!(all_floats(&group.gather(&own()?, 1)?), [&[][..], &[2.0, 3.0]][rank]);
        assert_eq!(floats(&group.reduce_scatter(&parts, ReduceOp::Sum)?), [[50.0], [500.0]][rank]);
        assert_eq!(all_floats(&group.all_to_all(&parts)?), [[20.0, 30.0], [200.0, 300.0]][rank]);

        assert_eq!(message(group.broadcast(&own()?, 2)), "a group of 2 has no rank 2");
        assert!(message(group.all_reduce(&own()?.expand(&[9])?, ReduceOp::Sum)).contains("contiguous"));
        assert!(group.send(&own()?, rank).is_err() && group.all_to_all(&[]).is_err());
        group.barrier()
    })
}

#[test]
fn ranks_that_disagree_get_errors_and_can_go_on() -> Result<()> {
    in_two_ranks(Duration::from_secs(120), |group| {
        let (rank, own) = (group.rank(), torch::ones(&[1 + 99 * group.rank() as i64])?);
        assert!(message(group.all_reduce(&own, ReduceOp::Sum)).contains("100 elements of Float"));
        assert!(message(group.broadcast(&own.at(..1)?, rank)).contains("makes another call"));
        for (length, is_right) in [(100, false), (1, true)] {
            let done =
                if rank == 0 { group.recv(&own, 1) } else { group.send(&torch::full(&[length], 7.0)?, 0) };
            assert_eq!(done.is_ok(), is_right || rank == 1);
        }
        assert!(rank == 1 || floats(&own) == [7.0]);
        group.barrier()
    })
}

#[test]
fn the_reducer_gives_each_rank_the_mean_gradient() -> Result<()> {
    in_two_ranks(Duration::from_secs(120), |group| {
        let layers = vec![nn::Linear::new(600, 600)?, nn::Linear::new(600, 1)?];
        let parallel = DataParallel::new(&group, &layers)?;
        let loss = |rank: usize| {
            layers[1].forward(layers[0].forward(torch::full(&[600], rank as f64 + 1.0)?)?.tanh()?)?.sum()
        };
        let taken = || {
            let all = torch::cat(&[layers[0].weight().grad()?.flatten()?, layers[1].bias().grad()?]);
            layers.iter().try_for_each(|layer| layer.zero_grad()).and(all)
        };
        // The buckets are laid out anew after the first pass.
        for _ in 0..3 {
            ((loss(0)? + loss(1)?) / 2).backward()?;
            let whole = taken()?;
            parallel.backward(&loss(group.rank())?)?;
            assert!(taken()?.allclose_with(whole).atol(1e-6).call()?);
        }
        assert!(message(parallel.backward(&layers[1].bias().sum()?)).contains("unused"));
        drop(parallel);
        DataParallel::finding_unused(&group, &layers)?.backward(&layers[1].bias().sum()?)?;
        assert!(DataParallel::new(&group, &nn::Linear::new(1 + group.rank() as i64, 1)?).is_err());
        group.barrier()
    })
}

#[test]
fn when_a_rank_dies_the_other_gets_an_error_within_its_timeout() -> Result<()> {
    const TIMEOUT: Duration = Duration::from_secs(60);
    in_two_ranks(TIMEOUT, |group| {
        group.barrier()?;
        if group.rank() == 1 {
            // Rank 0 may still be leaving the barrier.
            std::thread::sleep(Duration::from_millis(500));
            std::process::exit(0);
        }
        let start = Instant::now();
        assert!(group.all_reduce(&torch::ones(&[4])?, ReduceOp::Sum).is_err());
        assert!(start.elapsed() < TIMEOUT);
        Ok(())
    })
}

#[test]
fn a_second_group_on_one_store_waits_for_a_late_rank() {
    let folder = tempfile::tempdir().unwrap();
    let work = |rank: usize| -> Result<Vec<f32>> {
        let store = store::file(folder.path().join("store"), 2)?;
        let join = || ProcessGroup::new(Backend::Gloo, &store, rank, 2, Duration::from_secs(60));
        let (_first, total) = (join()?, torch::ones(&[1])?);
        std::thread::sleep(Duration::from_millis(500) * rank as u32);
        let second = join()?;
        second.all_reduce(&total, ReduceOp::Sum)?;
        second.barrier().map(|()| floats(&total))
    };
    std::thread::scope(|scope| {
        let ranks = [0, 1].map(|rank| scope.spawn(move || work(rank).unwrap()));
        assert_eq!(ranks.map(|rank| rank.join().unwrap()), [[2.0], [2.0]]);
    });
}

#[test]
fn stores_keep_keys_and_counters() -> Result<()> {
    let (folder, timeout) = (tempfile::tempdir().unwrap(), Duration::from_secs(30));
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let (file, memory) = (folder.path().join("store"), store::memory()?);
    let pairs = [
        (store::tcp_server(listener, None, timeout)?, store::tcp_client("127.0.0.1", port, None, timeout)?),
        (store::file(&file, 2)?, store::file(&file, 2)?),
        (store::prefixed("a", &memory)?, store::prefixed("a", &memory)?),
    ];
    for (writer, reader) in pairs {
        writer.set("key", b"value")?;
        assert_eq!(reader.get("key")?, b"value");
        assert_eq!((writer.add("count", 2)?, reader.add("count", 3)?), (2, 5));
        assert!(reader.wait_timeout(&["absent"], Duration::from_millis(50)).is_err());
    }
    Ok(())
}

#[test]
fn a_program_that_torchrun_did_not_start_is_told_so() {
    let refused = message(ProcessGroup::from_env(Backend::Gloo, Duration::ZERO));
    assert_eq!(refused, "RANK is not set; start the program with torchrun");
}
