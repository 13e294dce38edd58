//! Durations and points in time on a tape. A point is its side of the clock's epoch, and its distance from that.

use std::sync::LazyLock;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use super::{Reader, Tape};

/// The epoch of `steady_clock`. An `Instant` is on the same clock, and does not tell its reading.
static STEADY_EPOCH: LazyLock<Instant> = LazyLock::new(|| {
    let estimate = |_| {
        let mut now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: `now` can be written.
        unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC, &mut now) };
        Instant::now() - Duration::new(now.tv_sec as u64, now.tv_nsec as u32)
    };
    // Each is late by the time between its two readings.
    (0..8).map(estimate).min().expect("there are several")
});

impl Tape {
    /// Appends a duration.
    pub fn duration(&mut self, duration: Duration) {
        self.value([duration.as_secs(), duration.subsec_nanos().into()]);
    }

    /// Appends a point of `system_clock`.
    pub fn system_time(&mut self, time: SystemTime) {
        self.value(time < UNIX_EPOCH);
        self.duration(time.duration_since(UNIX_EPOCH).unwrap_or_else(|before| before.duration()));
    }

    /// Appends a point of `steady_clock`.
    pub fn instant(&mut self, time: Instant) {
        let epoch = *STEADY_EPOCH;
        self.value(time < epoch);
        self.duration(time.max(epoch) - time.min(epoch));
    }
}

#[allow(clippy::missing_safety_doc, reason = "the type states the one condition")]
impl Reader {
    /// Reads a duration.
    pub unsafe fn duration(&mut self) -> Duration {
        // SAFETY: seconds and nanoseconds are here.
        let [seconds, nanoseconds] = unsafe { self.value::<[u64; 2]>() };
        Duration::new(seconds, nanoseconds as u32)
    }

    /// Reads a point of `system_clock`. The shim has checked that Rust can hold it.
    pub unsafe fn system_time(&mut self) -> SystemTime {
        // SAFETY: a point is here.
        let (is_before, distance) = unsafe { (self.value(), self.duration()) };
        if is_before { UNIX_EPOCH - distance } else { UNIX_EPOCH + distance }
    }

    /// The same for `steady_clock`.
    pub unsafe fn instant(&mut self) -> Instant {
        // SAFETY: a point is here.
        let (is_before, distance) = unsafe { (self.value(), self.duration()) };
        if is_before { *STEADY_EPOCH - distance } else { *STEADY_EPOCH + distance }
    }
}
