//! The job of `pullRequests`, and when the forge is asked again.

use std::time::Duration;

use crate::model::forge::{ForgeRecord, Job};
use crate::model::{Error, ErrorKind, Timestamp};

/// With the usual `retry.baseSeconds`, these span about three hours, which outlasts a rate limit.
const TRIES: u32 = 40;
/// For a failure of unknown cause, which seldom passes.
const TRIES_IN_DOUBT: u32 = 3;

/// Notes how a try of `job` went, and says whether there is to be another.
pub fn tried(record: &mut ForgeRecord, job: &Job, error: Option<&Error>) -> bool {
    let is_current = record.job.take_if(|now| now.id == job.id).is_some();
    let Some(error) = error else {
        // Also after a stop that came too late to prevent it.
        record.failure = None;
        return false;
    };
    let tries = job.tries + 1;
    let again = match error.kind {
        ErrorKind::Busy | ErrorKind::DiskFull => tries < TRIES,
        ErrorKind::System => tries < TRIES_IN_DOUBT,
        _ => false,
    };
    if is_current {
        record.job = again.then(|| Job { tries, ..job.clone() });
        record.failure = Some(if again { error.message.clone() } else { with_hint(error) });
    }
    is_current && again
}

pub fn pause_seconds(job: &Job, base_seconds: f64) -> f64 {
    base_seconds * f64::from(1 << job.tries.min(6)).min(60.0)
}

/// The cause and the next step, and then whatever a program printed.
pub fn with_hint(error: &Error) -> String {
    match error.message.split_once("\n\n") {
        Some((cause, output)) => format!("{cause} {}\n\n{output}", error.hint),
        None => error.to_string(),
    }
}

/// Whether the forge may have news, and was last heard at `now` less `age` or before.
pub fn is_stale(record: &ForgeRecord, now: Timestamp, age: Duration) -> bool {
    let Some(known) = &record.pull_request else { return record.pushed.is_some() };
    (!record.is_merged() || record.short_of_base) && is_older(known.checked_at, now, age)
}

pub fn is_older(time: Timestamp, now: Timestamp, age: Duration) -> bool {
    (now - time).to_std().ok().is_none_or(|passed| passed >= age)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_may_pass_is_tried_for_long() {
        for (kind, tries) in
            [(ErrorKind::Busy, 40), (ErrorKind::System, 3), (ErrorKind::Refused, 1)]
        {
            let mut record = ForgeRecord { job: Some(Job::default()), ..ForgeRecord::default() };
            let error = Error::new(kind, "No.\n\nOutput", "Mend it.");
            let each = || record.job.clone().map(|job| tried(&mut record, &job, Some(&error)));
            assert_eq!(std::iter::from_fn(each).count(), tries);
            assert_eq!(record.failure.unwrap(), "No. Mend it.\n\nOutput");
        }
    }
}
