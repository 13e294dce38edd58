//! Random sequences of operations, run on real pointers and on a model made of `Rc` and `Vec`.
//!
//! `PROPTEST_RNG_SEED` and `PROPTEST_CASES` give other or more sequences.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use pontoon::{Pointer, PointerScope, memory};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::support::*;

const SLOTS: usize = 4;

#[derive(Debug, Clone)]
enum Operation {
    New(usize),
    Adopt(usize),
    CloneOf(usize),
    Offset(isize),
    View(usize, usize),
    Position(usize),
    Limit(usize),
    Set(usize, u8),
    Fill(u8),
    Zero,
    PutFrom(usize),
    /// Through a cast to bytes: where, and what.
    SetByte(usize, u8),
    /// Through casts to bytes, at this byte offset, and then to `u32`.
    SetWord(usize, u8),
    /// A write while the other slot's slice is lent.
    SetWhileReading(usize),
    Resize(usize),
    Release,
    Deallocate,
    Attach,
    ClearScope,
    Budget(Option<usize>),
}

fn operation() -> impl Strategy<Value = Operation> {
    use Operation::*;
    (0..26, 0..7usize, 0..SLOTS, 0..40usize, any::<u8>()).prop_map(|(kind, n, slot, at, byte)| match kind {
        0..=2 => New(n + 1),
        3 => Adopt(n),
        4..=6 => CloneOf(slot),
        7 | 8 => Offset(n as isize - 3),
        9 => View(slot / 2, n),
        10 => Position(slot),
        11 => Limit(n),
        12 => Set(n, byte),
        13 => Fill(byte),
        14 => Zero,
        15 | 16 => PutFrom(slot),
        17 => SetByte(at, byte),
        18 => SetWord(at / 2 * 2, byte),
        19 => SetWhileReading(slot),
        20 => Resize(n),
        21 => Release,
        22 => Deallocate,
        23 => Attach,
        24 => ClearScope,
        _ => Budget((n < 4).then_some(at * 6)),
    })
}

fn element(byte: u8) -> Padded {
    Padded::dirty(byte, u32::from(byte) * 0x0101_0100 + 1)[0]
}

/// The eight bytes of each element.
type Memory = RefCell<Vec<[u8; 8]>>;

/// All four figures count from the start of the memory.
#[derive(Clone)]
struct Handle {
    memory: Rc<Memory>,
    adopted: bool,
    base: usize,
    position: usize,
    limit: usize,
    end: usize,
}

impl Handle {
    fn len(&self) -> usize {
        self.limit - self.position
    }

    fn elements(&self) -> Vec<[u8; 8]> {
        self.memory.borrow()[self.position..self.limit].to_vec()
    }

    fn write(&self, at: usize, bytes: &[u8]) -> Option<()> {
        let mut memory = self.memory.borrow_mut();
        memory[self.position..self.limit]
            .as_flattened_mut()
            .get_mut(at..at + bytes.len())?
            .copy_from_slice(bytes);
        Some(())
    }
}

#[derive(Default)]
struct Model {
    slots: [Option<Handle>; SLOTS],
    scope: Vec<Option<Handle>>,
    allocations: Vec<(Weak<Memory>, bool)>,
    refused_adoptions: usize,
    budget: Option<usize>,
}

fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

impl Model {
    fn totals(&self) -> (usize, usize) {
        let live = self.allocations.iter().filter_map(|(memory, _)| memory.upgrade());
        live.fold((0, 0), |(count, bytes), memory| (count + 1, bytes + 8 * memory.borrow().len()))
    }

    fn deallocator_runs(&self) -> usize {
        let freed =
            self.allocations.iter().filter(|(memory, adopted)| *adopted && memory.strong_count() == 0);
        freed.count() + self.refused_adoptions
    }

    fn fits(&self, more_elements: usize) -> bool {
        self.budget.is_none_or(|budget| self.totals().1 + 8 * more_elements <= budget)
    }

    fn allocate(&mut self, slot: usize, elements: Vec<[u8; 8]>, adopted: bool) {
        let (end, memory) = (elements.len(), Rc::new(RefCell::new(elements)));
        self.allocations.push((Rc::downgrade(&memory), adopted));
        self.slots[slot] = Some(Handle { memory, adopted, base: 0, position: 0, limit: end, end });
    }

    /// `None` if the operation must be refused.
    fn apply(&mut self, slot: usize, operation: &Operation) -> Option<()> {
        let default = Padded::default().bytes();
        match (operation, self.slots[slot].is_some()) {
            (&Operation::New(count), _) | (&Operation::Resize(count), false) => {
                require(self.fits(count))?;
                self.allocate(slot, vec![default; count], false);
            }
            (&Operation::Adopt(count), _) if self.fits(count) => {
                self.allocate(slot, vec![[0; 8]; count], true)
            }
            (Operation::Adopt(_), _) => {
                self.refused_adoptions += 1;
                return None;
            }
            (&Operation::CloneOf(other), _) => self.slots[slot] = self.slots[other].clone(),
            (Operation::Release, _) | (Operation::Deallocate, false) => self.slots[slot] = None,
            (Operation::Attach, _) => self.scope.push(self.slots[slot].clone()),
            (Operation::ClearScope, _) => self.scope.clear(),
            (&Operation::Budget(budget), _) => self.budget = budget,
            _ => return self.apply_to_handle(slot, operation),
        }
        Some(())
    }

    fn apply_to_handle(&mut self, slot: usize, operation: &Operation) -> Option<()> {
        let unique = Rc::strong_count(&self.slots[slot].as_ref()?.memory) == 1;
        let mut handle = self.slots[slot].clone()?;
        let Handle { base, position, limit, end, .. } = handle;
        match *operation {
            Operation::Offset(count) => {
                let start = position.checked_add_signed(count).filter(|&start| start <= limit)?;
                (handle.base, handle.position) = (start, start);
            }
            Operation::View(from, to) => {
                require(from <= to && to <= handle.len())?;
                let (from, to) = (position + from, position + to);
                handle = Handle { base: from, position: from, limit: to, end: to, ..handle };
            }
            Operation::Position(to) => handle.position = Some(base + to).filter(|&to| to <= limit)?,
            Operation::Limit(to) => {
                handle.limit = Some(base + to).filter(|to| (position..=end).contains(to))?
            }
            Operation::Set(index, byte) => handle.write(8 * index, &element(byte).bytes())?,
            Operation::Fill(byte) => handle.write(0, &element(byte).bytes().repeat(handle.len()))?,
            Operation::Zero => handle.write(0, &vec![0; 8 * handle.len()])?,
            Operation::PutFrom(other) => {
                let mut source = self.slots[other].as_ref()?.elements();
                source.iter_mut().for_each(|bytes| bytes[1..4].fill(0));
                handle.write(0, source.as_flattened())?;
            }
            Operation::SetByte(at, byte) => handle.write(at, &[byte])?,
            Operation::SetWord(at, byte) => {
                require(at % 4 == 0).and_then(|()| handle.write(at, &[byte; 4]))?
            }
            Operation::SetWhileReading(other) => {
                require(!Rc::ptr_eq(&handle.memory, &self.slots[other].as_ref()?.memory))?;
                handle.write(0, &element(1).bytes())?;
            }
            Operation::Resize(count) => {
                let mut memory = handle.memory.borrow_mut().clone();
                require(
                    unique && !handle.adopted && (count <= memory.len() || self.fits(count - memory.len())),
                )?;
                memory = memory[base..end].to_vec();
                memory.resize(count, Padded::default().bytes());
                memory.iter_mut().for_each(|bytes| bytes[1..4].fill(0));
                handle.memory.replace(memory);
                handle = Handle {
                    base: 0,
                    position: count.min(position - base),
                    limit: count,
                    end: count,
                    ..handle
                };
            }
            Operation::Deallocate => return require(unique).map(|()| self.slots[slot] = None),
            _ => unreachable!("`apply` handles the rest"),
        }
        self.slots[slot] = Some(handle);
        Some(())
    }
}

#[derive(Default)]
struct Real {
    slots: [Pointer<Padded>; SLOTS],
    scope: PointerScope,
    runs: Runs,
}

impl Real {
    fn apply(&mut self, slot: usize, operation: &Operation) -> pontoon::Result<()> {
        let other = match *operation {
            Operation::CloneOf(other) | Operation::PutFrom(other) | Operation::SetWhileReading(other) => {
                self.slots[other].clone()
            }
            _ => Pointer::null(),
        };
        let pointer = &mut self.slots[slot];
        match *operation {
            Operation::New(count) => *pointer = Pointer::new(count)?,
            Operation::Adopt(count) => *pointer = self.runs.adopt(count)?,
            Operation::CloneOf(_) => *pointer = other,
            Operation::Offset(count) => *pointer = pointer.offset(count)?,
            Operation::View(from, to) => *pointer = pointer.view(from..to)?,
            Operation::Position(to) => _ = pointer.set_position(to)?,
            Operation::Limit(to) => _ = pointer.set_limit(to)?,
            Operation::Set(index, byte) => pointer.set(index, element(byte))?,
            Operation::Fill(byte) => pointer.fill(element(byte))?,
            Operation::Zero => pointer.zero()?,
            Operation::PutFrom(_) => pointer.put(&other)?,
            Operation::SetByte(at, byte) => pointer.cast::<u8>()?.set(at, byte)?,
            Operation::SetWord(at, byte) => {
                pointer.to_untyped()?.view(at..at + 4)?.cast()?.set(0, u32::from_ne_bytes([byte; 4]))?;
            }
            Operation::SetWhileReading(_) => {
                other.as_slice().and_then(|_reader| pointer.set(0, element(1)))?
            }
            Operation::Resize(count) => pointer.resize(count)?,
            Operation::Release => _ = pointer.release(),
            Operation::Deallocate => pointer.deallocate()?,
            Operation::Attach => _ = self.scope.attach(pointer.clone()),
            Operation::ClearScope => self.scope.clear(),
            Operation::Budget(budget) => memory::set_max_bytes(budget),
        }
        Ok(())
    }
}

/// Looking at bytes changes how padding is kept, so a sequence chooses when to.
fn assert_alike(real: &Real, model: &Model, look_at_bytes: bool) {
    assert_eq!((totals(), real.runs.get()), (model.totals(), model.deallocator_runs()));
    for (pointer, handle) in real.slots.iter().zip(&model.slots) {
        assert_eq!(pointer.reference_count(), handle.as_ref().map(|handle| Rc::strong_count(&handle.memory)));
        assert_eq!(pointer.is_null(), handle.is_none());
        let Some(handle) = handle else { continue };
        let cursor = [handle.position, handle.limit, handle.end].map(|index| index - handle.base);
        assert_eq!([pointer.position(), pointer.limit(), pointer.capacity()], cursor);
        let fields = |bytes: [u8; 8]| Padded {
            tag: bytes[0],
            value: u32::from_ne_bytes(*bytes.last_chunk().unwrap()),
        };
        assert_eq!(pointer.to_vec().unwrap(), handle.elements().into_iter().map(fields).collect::<Vec<_>>());
        if look_at_bytes {
            assert_eq!(&*pointer.as_bytes().unwrap(), handle.elements().as_flattened());
        }
    }
}

#[test]
fn pointers_behave_as_the_model_does() {
    let _exclusive = exclusive();
    let mut config = Config { failure_persistence: None, ..Config::default() };
    if matches!(config.rng_seed, RngSeed::Random) {
        config.rng_seed = RngSeed::Fixed(0x706f_6e74);
    }
    let steps = prop::collection::vec((0..SLOTS, operation(), prop::bool::weighted(0.1)), 1..100);
    let outcome = TestRunner::new(config).run(&steps, |steps| {
        memory::set_max_bytes(None);
        let (mut real, mut model) = (Real::default(), Model::default());
        for (slot, operation, look_at_bytes) in steps {
            let result = real.apply(slot, &operation);
            assert_eq!(result.is_ok(), model.apply(slot, &operation).is_some(), "{operation:?}: {result:?}");
            assert_alike(&real, &model, look_at_bytes);
        }
        assert_alike(&real, &model, true);
        Ok(())
    });
    outcome.unwrap();
}
