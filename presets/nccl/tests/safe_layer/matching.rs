//! The ranks of one process are checked against each other.

use std::sync::LazyLock;

use pontoon_cuda::{DeviceBuffer, Stream};
use pontoon_nccl::{Communicator, Config, DataType, Group, Queue, Reduction, Result, UniqueId};

use crate::NCCL;
use crate::support::message;
use crate::support::stand_in::{StandIn, gpu};

struct Rank(Communicator, Stream);

impl Rank {
    fn on(&self) -> Queue<'_, '_> {
        self.0.on(&self.1)
    }

    fn zeros<T: DataType>(&self, len: usize) -> DeviceBuffer<T> {
        DeviceBuffer::zeroed(self.0.context(), len).unwrap()
    }

    fn sum<T: DataType>(&self, len: usize) -> Result<()> {
        let buffer = self.zeros::<T>(len);
        self.on().all_reduce(&buffer, &buffer, Reduction::Sum)
    }

    fn split(&self, color: u32) -> Result<Self> {
        Ok(Self(self.0.split(Some(color), 0, None)?.unwrap(), Stream::new(self.0.context())?))
    }
}

fn made_together() -> Result<[Rank; 2]> {
    LazyLock::force(&NCCL);
    let ((first, one), (second, two)) = (gpu(0)?, gpu(1)?);
    let mut ranks = Communicator::init_all(&[first, second])?.into_iter();
    Ok([one, two].map(|stream| Rank(ranks.next().unwrap(), stream)))
}

fn joined_by_id() -> Result<[Rank; 2]> {
    LazyLock::force(&NCCL);
    let id = UniqueId::new()?;
    let join = |rank: usize| -> Result<Rank> {
        let (context, stream) = gpu(rank)?;
        Ok(Rank(Communicator::new(&context, &id, rank, 2, &Config::new())?, stream))
    };
    Ok([join(0)?, join(1)?])
}

#[test]
fn a_collective_that_differs_is_refused_and_can_be_made_again() -> Result<()> {
    for make in [made_together, joined_by_id] {
        let mut stand_in = StandIn::new();
        let [first, second] = make()?;
        first.sum::<f32>(4)?;
        first.on().broadcast(None, &first.zeros::<u8>(1), 1)?;
        stand_in.calls();
        assert_eq!(
            message(second.sum::<f32>(2)),
            "rank 1 calls `all_reduce` on 2 x ncclFloat32 with ncclSum, \
             where another rank has called `all_reduce` on 4 x ncclFloat32 with ncclSum"
        );
        let (floats, byte) = (second.zeros::<f32>(4), second.zeros::<u8>(1));
        assert!(second.sum::<i32>(4).is_err());
        assert!(second.on().all_reduce(&floats, &floats, Reduction::Max).is_err());
        assert!(second.on().broadcast(Some(&byte), &byte, 1).is_err());
        assert_eq!(stand_in.calls_to(&["nccl"]), [""; 0]);

        second.sum::<f32>(4)?;
        assert!(message(second.on().broadcast(None, &byte, 0)).ends_with("at root 1"));
        second.on().broadcast(Some(&byte), &byte, 1)?;
        second.sum::<u8>(3)?;
        assert!(first.sum::<u8>(4).is_err());
    }
    Ok(())
}

#[test]
fn transfers_match_in_order_and_by_direction() -> Result<()> {
    let _stand_in = StandIn::new();
    let [first, second] = made_together()?;
    first.on().send(&first.zeros::<f32>(2), 1)?;
    first.on().send(&first.zeros::<f32>(1), 1)?;
    first.on().recv(&first.zeros::<u8>(3), 1)?;
    let receive = |len| second.on().recv(&second.zeros::<f32>(len), 0);
    assert_eq!(message(receive(1)), "rank 1 receives 4 bytes, where rank 0 sends 8");
    let too_long = second.on().send(&second.zeros::<u8>(9), 0);
    assert_eq!(message(too_long), "rank 1 sends 9 bytes, where rank 0 receives 3");
    receive(2).and_then(|()| receive(1))
}

#[test]
fn a_refused_group_leaves_no_entry() -> Result<()> {
    let _stand_in = StandIn::new();
    let ranks = made_together()?;
    let sum = |lens: [usize; 2]| {
        let mut group = Group::new();
        for (rank, len) in ranks.iter().zip(lens) {
            let buffer = rank.zeros::<f32>(len);
            group.on(&rank.0, &rank.1).all_reduce(&buffer, &buffer, Reduction::Sum)?;
        }
        group.submit()
    };
    assert!(message(sum([4, 2])).contains("another rank has called"));
    sum([3, 3])
}

#[test]
fn each_split_and_colour_has_its_own_calls() -> Result<()> {
    let _stand_in = StandIn::new();
    let ([first, second], [later, _]) = (joined_by_id()?, joined_by_id()?);
    let together = [first.split(7)?, second.split(7)?];
    let apart = [first.split(7)?, second.split(8)?];
    for (len, rank) in [&together[0], &apart[0], &apart[1], &first, &later].into_iter().enumerate() {
        rank.sum::<u8>(len + 1)?;
    }
    assert!(together[1].sum::<u8>(2).is_err());
    together[1].sum::<u8>(1)
}

#[test]
fn no_operation_of_a_group_writes_what_another_uses() -> Result<()> {
    let _stand_in = StandIn::new();
    let [rank, _] = made_together()?;
    let memory = rank.zeros::<u8>(8);
    let submit = |sent: &[(usize, usize)], received: &[(usize, usize)]| {
        let mut group = Group::new();
        for &(start, end) in sent {
            group.on(&rank.0, &rank.1).send(&memory.view(start..end)?, 1)?;
        }
        for &(start, end) in received {
            group.on(&rank.0, &rank.1).recv(&memory.view(start..end)?, 1)?;
        }
        group.submit()
    };
    assert!(message(submit(&[(0, 4)], &[(6, 8), (3, 5)])).contains("writes memory that another one uses"));
    assert!(submit(&[(3, 4)], &[(0, 8)]).is_err() && submit(&[], &[(4, 8), (0, 5)]).is_err());
    submit(&[(2, 4), (3, 6), (1, 1)], &[(0, 2), (6, 8)])
}
