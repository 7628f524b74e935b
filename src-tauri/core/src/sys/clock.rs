//! The time of day, and time spent awake.

use std::time::{Duration, Instant};

use chrono::{SubsecRound, Utc};

use crate::model::Timestamp;

pub fn now() -> Timestamp {
    Utc::now().trunc_subsecs(3)
}

/// One of AutoDev's fixed long delays, which tests of a debug build divide by `AUTODEV_TEST_HASTE`.
pub fn patience(delay: Duration) -> Duration {
    let haste =
        if cfg!(debug_assertions) { std::env::var("AUTODEV_TEST_HASTE").ok() } else { None };
    delay / haste.and_then(|haste| haste.parse().ok()).unwrap_or(1)
}

/// Asks `ready` every few milliseconds until it gives a value, or `limit` has passed.
pub fn poll<T>(limit: Duration, mut ready: impl FnMut() -> Option<T>) -> Option<T> {
    let started = Instant::now();
    loop {
        let value = ready();
        if value.is_some() || started.elapsed() >= limit {
            return value;
        }
        let pause = started.elapsed() / 10;
        std::thread::sleep(pause.clamp(Duration::from_millis(2), Duration::from_millis(50)));
    }
}

/// Measures time awake. Its owner reads it every few seconds, so a far longer gap is sleep,
/// a frozen process or a clock that was set, and is not counted.
pub struct Stopwatch {
    instant: Instant,
    wall: Timestamp,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Lap {
    pub seconds: f64,
    pub slept: bool,
    /// How far the time of day was set back meanwhile.
    pub set_back: Option<chrono::TimeDelta>,
}

impl Stopwatch {
    const SLEEP: Duration = Duration::from_secs(8);

    pub fn start() -> Self {
        Self { instant: Instant::now(), wall: now() }
    }

    pub fn lap(&mut self) -> Lap {
        let last = std::mem::replace(self, Self::start());
        let awake = self.instant - last.instant;
        // The monotonic clock stands still in sleep on Linux and macOS; only the wall clock tells.
        let slept = awake.max((self.wall - last.wall).to_std().unwrap_or_default()) > Self::SLEEP;
        let set_back = Some(last.wall + awake - self.wall).filter(|by| by.num_seconds() >= 1);
        Lap { seconds: if slept { 0.0 } else { awake.as_secs_f64() }, slept, set_back }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_that_was_set_back_is_noticed_once() {
        let mut stopwatch = Stopwatch::start();
        stopwatch.wall += Duration::from_secs(3_630);
        assert_eq!(stopwatch.lap().set_back.map(|by| by.num_minutes()), Some(60));
        assert_eq!(stopwatch.lap().set_back, None);
    }
}
