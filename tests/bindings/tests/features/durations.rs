use std::time::Duration;

use pontoon::Result;
use pontoon_fixtures::durations::ticks::*;

use crate::support::thrown;

const SEED: u64 = 0x5eed_71c5;
const CASES: usize = 300;
const SECOND: u128 = 1_000_000_000;
const NANOSECOND: Duration = Duration::from_nanos(1);

/// A kind of duration whose count is an integer.
struct Kind {
    name: &'static str,
    /// A tick is `num / den` seconds.
    num: u128,
    den: u128,
    most: u128,
    make: fn(u128) -> Result<Duration>,
    count: fn(Duration) -> Result<u128>,
}

macro_rules! kinds {
    ($($name:ident: $rep:ty, $num:expr, $den:expr;)*) => {
        [$(Kind {
            name: stringify!($name),
            num: $num,
            den: $den,
            most: <$rep>::MAX as u128,
            make: |ticks| $name::make(ticks as $rep),
            count: |duration| $name::count(duration).map(|ticks| ticks as u128),
        }),*]
    };
}

/// Their periods are small enough for the tests to multiply first and divide last.
const KINDS: [Kind; 11] = kinds! {
    nanoseconds: i64, 1, SECOND;
    milliseconds: i64, 1, 1000;
    hours: i64, 3600, 1;
    frames: i64, 1, 30;
    ntsc_frames: i32, 1001, 30_000;
    narrow_minutes: i8, 60, 1;
    narrow_samples: u16, 1, 44_100;
    unsigned_seconds: u64, 1, 1;
    slow_cycles: u64, 3, 2 * SECOND;
    fast_cycles: u64, 3, 4 * SECOND;
    picoseconds: i64, 1, 1000 * SECOND;
};

impl Kind {
    fn nearest_nanosecond(&self, ticks: u128) -> u128 {
        (2 * ticks * self.num * SECOND + self.den) / (2 * self.den)
    }

    fn is_finer_than_a_nanosecond(&self) -> bool {
        self.num * SECOND < self.den
    }
}

/// The ends of `0..=most`, then numbers of every magnitude in it.
fn samples(most: u128) -> impl Iterator<Item = u128> {
    let mut state = SEED;
    let mut word = move || {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        u128::from(state)
    };
    let random = std::iter::repeat_with(move || {
        let limit = most >> (word() % u128::from(most.ilog2()));
        (word() << 64 | word()) % (limit + 1)
    });
    [0, 1, 2, most - 1, most].into_iter().chain(random.take(CASES))
}

fn from_nanos(nanoseconds: u128) -> Duration {
    Duration::new((nanoseconds / SECOND).try_into().unwrap(), (nanoseconds % SECOND) as u32)
}

#[track_caller]
fn assert_refused<T>(outcome: Result<T>, cause: &str) {
    let message = thrown(outcome);
    assert!(message.starts_with("std::range_error") && message.contains(cause), "{message}");
}

#[test]
fn a_result_is_the_nearest_nanosecond_and_comes_back_as_it_was() -> Result<()> {
    for kind in &KINDS {
        for ticks in samples(kind.most) {
            let (result, nearest) = ((kind.make)(ticks), kind.nearest_nanosecond(ticks));
            if nearest > Duration::MAX.as_nanos() {
                assert_refused(result, "too long for Rust");
                continue;
            }
            let result = result?;
            assert_eq!(result.as_nanos(), nearest, "{ticks} {}", kind.name);
            let back = (kind.count)(result)?;
            assert_eq!(kind.nearest_nanosecond(back), nearest, "{ticks} {}", kind.name);
            assert!(back == ticks || kind.is_finer_than_a_nanosecond(), "{ticks} {}: {back}", kind.name);
        }
    }
    Ok(())
}

#[test]
fn an_argument_is_the_first_tick_that_is_long_enough() -> Result<()> {
    for kind in &KINDS {
        let (longest, rusts_longest) = (kind.nearest_nanosecond(kind.most), Duration::MAX.as_nanos());
        for asked in samples(rusts_longest).chain(samples(rusts_longest.min(longest + 1))) {
            let outcome = (kind.count)(from_nanos(asked));
            if asked > longest {
                assert_refused(outcome, "too long for C++");
                continue;
            }
            let ticks = outcome?;
            let case = format!("{asked} ns is {ticks} {}", kind.name);
            if kind.is_finer_than_a_nanosecond() {
                assert_eq!(kind.nearest_nanosecond(ticks), asked, "{case}");
                let (given, tick) = (ticks * kind.num * SECOND, kind.num * SECOND);
                assert!(given.abs_diff(asked * kind.den) < tick || ticks == kind.most, "{case}");
            } else {
                assert!(kind.nearest_nanosecond(ticks) >= asked, "{case}");
                assert!(ticks == 0 || kind.nearest_nanosecond(ticks - 1) < asked, "{case}");
            }
        }
    }
    Ok(())
}

#[test]
fn a_short_timeout_never_becomes_zero() -> Result<()> {
    for kind in &KINDS {
        assert!((kind.count)(NANOSECOND)? > 0, "{}", kind.name);
    }
    assert_eq!(picoseconds::count(NANOSECOND)?, 1000);
    assert_eq!(aeons::count(NANOSECOND)?, 1);
    assert_eq!(float_aeons::count(NANOSECOND)?, 1e-9 / 2f32.powi(63));
    Ok(())
}

#[test]
fn huge_periods_and_counts_do_not_overflow() -> Result<()> {
    assert_eq!(aeons::make(2)?, Duration::from_secs(u64::MAX - 1));
    assert_eq!(aeons::count(Duration::MAX)?, 3);
    assert_refused(aeons::make(3), "too long for Rust");
    assert_refused(aeons::make(u64::MAX), "too long for Rust");

    assert_eq!(nearly_seconds::make(u64::MAX)?, Duration::from_secs(u64::MAX - 2));
    assert_eq!(nearly_seconds::count(Duration::from_secs(u64::MAX - 2))?, u64::MAX);
    assert_refused(nearly_seconds::count(Duration::MAX), "too long for C++");

    let longest = (Duration::MAX.as_nanos() * SECOND) as i128;
    assert_eq!(wide_attoseconds::count(Duration::MAX)?, longest);
    assert_eq!(wide_attoseconds::make(longest + 499_999_999)?, Duration::MAX);
    assert_refused(wide_attoseconds::make(longest + 500_000_000), "too long for Rust");
    assert_refused(wide_attoseconds::make(i128::MAX), "too long for Rust");
    Ok(())
}

#[test]
fn a_floating_argument_is_the_nearest_float() -> Result<()> {
    for asked in samples(Duration::MAX.as_nanos()) {
        let (duration, literal) = (from_nanos(asked), format!("{asked}e-9"));
        assert_eq!(Ok(double_seconds::count(duration)?), literal.parse(), "{literal}");
        assert_eq!(Ok(float_seconds::count(duration)?), literal.parse(), "{literal}");
        assert_eq!(double_nanoseconds::count(duration)?, asked as f64);
    }
    Ok(())
}

#[test]
fn a_floating_result_is_the_nearest_nanosecond() -> Result<()> {
    for nanoseconds in samples(Duration::MAX.as_nanos() / 2) {
        let count = nanoseconds as f64;
        assert_eq!(double_nanoseconds::make(count)?.as_nanos(), count as u128);
        // Rust rounds a tie to the even nanosecond, and C++ rounds it up.
        let is_tie = |seconds: f64| (seconds.fract() * 1024.0) % 2.0 == 1.0;
        for seconds in [count / 1e9, count / 7e9].into_iter().filter(|seconds| !is_tie(*seconds)) {
            assert_eq!(double_seconds::make(seconds)?, Duration::from_secs_f64(seconds), "{seconds}");
        }
    }
    assert_eq!(double_seconds::make(0.999_999_999_9)?, Duration::from_secs(1));
    assert_eq!(double_seconds::make(-0.0)?, Duration::ZERO);
    assert_eq!(float_seconds::make(0.3)?, Duration::from_secs_f32(0.3));
    assert_eq!(double_ntsc_frames::make(0.5)?, Duration::from_nanos(16_683_333));
    Ok(())
}

#[test]
fn what_a_duration_cannot_hold_is_an_error_that_says_why() {
    assert_refused(double_seconds::make(f64::NAN), "not a number");
    for count in [f64::INFINITY, f64::MAX, 2f64.powi(64)] {
        assert_refused(double_seconds::make(count), "too long for Rust");
    }
    assert_refused(float_aeons::make(f32::MAX), "too long for Rust");
    assert_refused(float_aeons::make(2.5), "too long for Rust");
    assert_refused(double_seconds::make(f64::NEG_INFINITY), "negative");
    assert_refused(hours::make(i64::MIN), "negative");
    assert_refused(narrow_minutes::make(-1), "negative");
}
