//! Running compilers side by side, as far as cargo and the machine's memory allow.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, Mutex, mpsc};

use jobserver::Client;

/// What one compiler may take for a large file.
const BYTES_FOR_EACH: u64 = 2 << 30;

// SAFETY: this is the only place that takes the jobserver's descriptors, and it checks that they are pipes.
static JOBSERVER: LazyLock<Option<Client>> =
    LazyLock::new(|| unsafe { Client::from_env_ext(true) }.client.ok());

/// How many jobs may run at once. Together they get at most half the memory.
pub fn most() -> usize {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let allowed = std::env::var("NUM_JOBS").ok().and_then(|jobs| jobs.parse().ok()).unwrap_or(cores);
    allowed.min((memory() / 2 / BYTES_FOR_EACH) as usize).max(1)
}

/// The bytes of this machine, or of this container.
fn memory() -> u64 {
    // SAFETY: `sysconf` has no precondition.
    let [pages, size] = [libc::_SC_PHYS_PAGES, libc::_SC_PAGESIZE].map(|name| unsafe { libc::sysconf(name) });
    let limit = std::fs::read_to_string("/sys/fs/cgroup/memory.max").ok();
    let limit = limit.and_then(|text| text.trim().parse().ok()).unwrap_or(u64::MAX);
    limit.min(pages.saturating_mul(size) as u64)
}

/// What `work` makes of each item and its position, in their order.
///
/// This thread works on the token that cargo gave the build script, and each other waits for one of its own.
pub fn in_parallel<'i, T: Sync, R: Send>(items: &'i [T], work: impl Fn(usize, &'i T) -> R + Sync) -> Vec<R> {
    let (next, done) = (AtomicUsize::new(0), Mutex::new(BTreeMap::new()));
    let take_turns = || {
        let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        for (at, item) in turns.map_while(|at| Some((at, items.get(at)?))) {
            let result = work(at, item);
            done.lock().expect("inserting does not panic").insert(at, result);
        }
    };
    let helpers = most().min(items.len()).saturating_sub(1);
    let (grant, granted) = mpsc::channel();
    let granted = Mutex::new(granted);
    std::thread::scope(|scope| {
        let jobserver = JOBSERVER.clone().filter(|_| helpers > 0);
        let is_rationed = jobserver.is_some();
        let requests =
            jobserver.and_then(|it| it.into_helper_thread(move |token| _ = grant.send(token)).ok());
        for _ in 0..helpers {
            requests.iter().for_each(|it| it.request_token());
            let (granted, take_turns) = (&granted, &take_turns);
            scope.spawn(move || {
                let token = is_rationed.then(|| granted.lock().expect("waiting does not panic").recv());
                if !matches!(token, Some(Err(_) | Ok(Err(_)))) {
                    take_turns();
                }
            });
        }
        take_turns();
        // This ends the wait of those that never got a token.
        drop(requests);
    });
    done.into_inner().expect("inserting does not panic").into_values().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_the_order_of_their_items() {
        let slowly = |at: usize, millis: &u64| {
            std::thread::sleep(std::time::Duration::from_millis(*millis));
            (at, *millis)
        };
        assert_eq!(in_parallel(&[30, 0, 10, 0], slowly), [(0, 30), (1, 0), (2, 10), (3, 0)]);
    }
}
