use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering::SeqCst};
use std::thread::{self, ThreadId};

use pontoon::BStr;
use pontoon_fixtures::callback_kept_and_called_from_thread::alarms::*;

use crate::transcript::bit;

static CALLS_ELSEWHERE: AtomicU8 = AtomicU8::new(0);
static FREED: AtomicU8 = AtomicU8::new(0);
static FREED_ELSEWHERE: AtomicU8 = AtomicU8::new(0);

struct Captured {
    weight: i32,
    home: ThreadId,
}

impl Captured {
    fn count_if_away(&self, counter: &AtomicU8) {
        counter.fetch_add(bit(thread::current().id() != self.home), SeqCst);
    }
}

impl Drop for Captured {
    fn drop(&mut self) {
        FREED.fetch_add(1, SeqCst);
        self.count_if_away(&FREED_ELSEWHERE);
    }
}

fn main() -> pontoon::Result<()> {
    let mut scheduler = Scheduler::new()?;
    let captured = Captured { weight: 100, home: thread::current().id() };
    let added = scheduler.add(Some(Arc::new(move |label: &BStr, round| {
        captured.count_if_away(&CALLS_ELSEWHERE);
        captured.weight * round + label.len() as i32
    })))?;
    let added_empty = scheduler.add(None)?;
    say!("added {} {} freed {FREED:?}", bit(added), bit(added_empty));
    scheduler.start(3)?;
    let sum = scheduler.finish()?;
    say!("sum {sum} calls elsewhere {CALLS_ELSEWHERE:?}");
    say!("freed {FREED:?} elsewhere {FREED_ELSEWHERE:?}");

    let next = snooze(5, |minutes| minutes * 2)?.unwrap();
    say!("snooze {}", next()?);
    say!("snooze {}", next()?);
    Ok(())
}

twin!();
