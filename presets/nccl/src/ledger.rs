//! Checks that the ranks of one process make matching calls.
//!
//! NCCL takes that on trust, and such ranks write straight into each other's buffers.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::fmt;
use std::hash::Hash;
use std::sync::{Arc, LazyLock, Mutex, Weak};

use crate::status::require;
use crate::{Result, UniqueId, lock, sys};

/// What an operation has to have in common with the other ranks'.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Signature {
    Collective(Collective),
    Send { peer: usize, bytes: usize },
    Recv { peer: usize, bytes: usize },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Collective {
    pub name: &'static str,
    pub count: usize,
    pub kind: sys::ncclDataType_t,
    pub reduction: Option<sys::ncclRedOp_t>,
    pub root: Option<i32>,
}

/// One rank's place in the ledger of its communicator. It is taken before NCCL lets any rank start an operation.
#[derive(Debug)]
pub(crate) struct Seat {
    ledger: Arc<Mutex<Ledger>>,
    number: usize,
}

#[derive(Debug, Default)]
struct Ledger {
    /// By seat. One that comes of a split learns its rank later.
    ranks: Vec<Option<usize>>,
    collectives: Turns<Collective>,
    /// The bytes of each transfer, by sender and receiver.
    transfers: HashMap<(usize, usize), Turns<usize>>,
    splits_by_seat: Vec<usize>,
    /// By the number of the split, and the colour.
    children: Directory<(usize, u32)>,
}

/// The ledgers that further ranks may join.
type Directory<Key> = HashMap<Key, Weak<Mutex<Ledger>>>;

/// A sequence of calls that each of some parties makes at its own pace.
#[derive(Debug)]
struct Turns<Call> {
    /// Those that some party has made, and another not yet.
    open: VecDeque<Call>,
    /// How many of these each party has made.
    made: Vec<usize>,
}

impl Seat {
    pub fn by_id(id: &UniqueId, rank: usize) -> Self {
        static BY_ID: LazyLock<Mutex<Directory<UniqueId>>> = LazyLock::new(Mutex::default);
        let mut directory = lock(&BY_ID);
        // With `NCCL_COMM_ID`, one communicator after the other has the same id.
        let known = directory.get(id).and_then(Weak::upgrade);
        if known.is_some_and(|ledger| lock(&ledger).ranks.contains(&Some(rank))) {
            directory.remove(id);
        }
        Self::take(find_or_open(&mut directory, *id), Some(rank))
    }

    pub fn for_all(size: usize) -> Vec<Self> {
        let ledger = Arc::<Mutex<Ledger>>::default();
        (0..size).map(|rank| Self::take(ledger.clone(), Some(rank))).collect()
    }

    /// Counts a split, and gives a seat among those who gave it the same colour.
    pub fn split(&self, color: Option<u32>) -> Option<Self> {
        let mut ledger = lock(&self.ledger);
        ledger.splits_by_seat[self.number] += 1;
        let key = (ledger.splits_by_seat[self.number], color?);
        let child = find_or_open(&mut ledger.children, key);
        drop(ledger);
        Some(Self::take(child, None))
    }

    pub fn set_rank(&self, rank: usize) {
        lock(&self.ledger).ranks[self.number] = Some(rank);
    }

    fn take(shared: Arc<Mutex<Ledger>>, rank: Option<usize>) -> Self {
        let mut ledger = lock(&shared);
        let number = ledger.ranks.len();
        ledger.ranks.push(rank);
        ledger.splits_by_seat.push(0);
        ledger.collectives.made.push(0);
        drop(ledger);
        Self { ledger: shared, number }
    }
}

/// Enters all the operations, or none if one differs from another rank's.
pub(crate) fn enter(operations: &[(&Seat, Signature)]) -> Result<()> {
    let address = |seat: &Seat| Arc::as_ptr(&seat.ledger);
    let in_order = BTreeMap::from_iter(operations.iter().map(|(seat, _)| (address(seat), &seat.ledger)));
    let mut ledgers = BTreeMap::from_iter(in_order.into_iter().map(|(at, ledger)| (at, lock(ledger))));
    let mut apply = |(seat, signature): &(&Seat, Signature), step| {
        ledgers.get_mut(&address(seat)).map_or(Ok(()), |ledger| ledger.apply(seat.number, *signature, step))
    };
    for (at, operation) in operations.iter().enumerate() {
        if let Err(mismatch) = apply(operation, Step::Enter) {
            operations[..at].iter().try_for_each(|entered| apply(entered, Step::Undo))?;
            return Err(mismatch);
        }
    }
    operations.iter().try_for_each(|entered| apply(entered, Step::Settle))
}

#[derive(Clone, Copy)]
enum Step {
    Enter,
    Undo,
    /// Forgets what every party has made.
    Settle,
}

impl Ledger {
    fn apply(&mut self, seat: usize, signature: Signature, step: Step) -> Result<()> {
        let Some(rank) = self.ranks[seat] else { return Ok(()) };
        let (peer, bytes, ends, party, [does, peer_does]) = match signature {
            Signature::Collective(call) => {
                let other = self.collectives.apply(seat, call, step);
                require!(other == call, "rank {rank} calls {call}, where another rank has called {other}");
                return Ok(());
            }
            Signature::Send { peer, bytes } => (peer, bytes, (rank, peer), 0, ["sends", "receives"]),
            Signature::Recv { peer, bytes } => (peer, bytes, (peer, rank), 1, ["receives", "sends"]),
        };
        if self.ranks.iter().any(|known| known.is_none_or(|known| known == peer)) {
            let turns = self.transfers.entry(ends).or_default();
            turns.made.resize(2, 0);
            let other = turns.apply(party, bytes, step);
            require!(
                other == bytes,
                "rank {rank} {does} {bytes} bytes, where rank {peer} {peer_does} {other}"
            );
        }
        Ok(())
    }
}

impl<Call: Copy + PartialEq> Turns<Call> {
    /// Returns the call that this turn is for. If that is another than `call`, nothing has changed.
    fn apply(&mut self, party: usize, call: Call, step: Step) -> Call {
        match step {
            Step::Enter => {
                match self.open.get(self.made[party]) {
                    Some(&other) if other != call => return other,
                    Some(_) => {}
                    None => self.open.push_back(call),
                }
                self.made[party] += 1;
            }
            Step::Undo => {
                self.made[party] -= 1;
                self.open.truncate(self.made.iter().copied().max().unwrap_or(0));
            }
            Step::Settle => {
                let settled = self.made.iter().copied().min().unwrap_or(0);
                self.open.drain(..settled);
                self.made.iter_mut().for_each(|made| *made -= settled);
            }
        }
        call
    }
}

impl<Call> Default for Turns<Call> {
    fn default() -> Self {
        Self { open: VecDeque::new(), made: Vec::new() }
    }
}

impl fmt::Display for Collective {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` on {} x {:?}", self.name, self.count, self.kind)?;
        self.reduction.map_or(Ok(()), |reduction| write!(f, " with {reduction:?}"))?;
        self.root.map_or(Ok(()), |root| write!(f, " at root {root}"))
    }
}

fn find_or_open<Key: Eq + Hash>(directory: &mut Directory<Key>, key: Key) -> Arc<Mutex<Ledger>> {
    directory.retain(|_, ledger| ledger.strong_count() > 0);
    let ledger = directory.get(&key).and_then(Weak::upgrade).unwrap_or_default();
    directory.insert(key, Arc::downgrade(&ledger));
    ledger
}
