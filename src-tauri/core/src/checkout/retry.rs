//! Waiting out a `setup` that fails for a while, as it does when a registry is down.

use std::time::Duration;

use crate::checks::Runner;
use crate::model::{CheckResult, Retry, text};
use crate::sys::clock;

/// What package managers, curl and git say when the network or a server is at fault.
#[rustfmt::skip]
const NETWORK_WORDS: &[&str] = &[
    "socket hang up", "connection reset", "connection refused", "connection aborted", "connectionerror",
    "timed out", "timeouterror", "could not resolve", "couldn't resolve", "name resolution", "dns error",
    "network is unreachable", "network error", "network connection", "failed to connect",
    "error sending request", "max retries exceeded", "bad gateway", "service unavailable",
    "gateway time", "too many requests", "internal server error",
];

/// These count only in capitals: `ModuleNotFoundError` holds one of them.
const NETWORK_CODES: [&str; 7] = [
    "ECONNRESET",
    "ECONNREFUSED",
    "ETIMEDOUT",
    "EAI_AGAIN",
    "ENOTFOUND",
    "ENETUNREACH",
    "EHOSTUNREACH",
];

pub fn blames_the_network(failed: &CheckResult) -> bool {
    let output = failed.output.to_lowercase();
    // What the sandbox refuses does not pass with time.
    if output.contains("autodev's sandbox") {
        return false;
    }
    NETWORK_WORDS.iter().any(|words| output.contains(words))
        || NETWORK_CODES.iter().any(|code| failed.output.contains(code))
}

/// Counts the failures of one `setup`.
pub struct Retries<'a> {
    runner: Runner<'a>,
    pub failures: u32,
    /// All pauses so far, with the one that is due.
    pub waited: Duration,
}

impl<'a> Retries<'a> {
    pub fn new(runner: Runner<'a>) -> Self {
        Self { runner, failures: 0, waited: Duration::ZERO }
    }

    /// Counts `failed`, and says whether another try is due.
    pub fn allow(&mut self, failed: &CheckResult) -> bool {
        self.failures += 1;
        self.waited += self.next_pause();
        // One that ran out of time has held up the night long enough after a second go.
        let most = if failed.exit_code.is_some() { Retry::TRIES } else { 2 };
        self.failures < most && !self.runner.keeper.is_cut()
    }

    pub fn next_pause(&self) -> Duration {
        let seconds = self.runner.settings.retry.seconds_after(self.failures);
        Duration::try_from_secs_f64(seconds).unwrap_or_default()
    }

    /// Waits until the next try. It ends early once the job is cut or `is_called_off`.
    pub fn wait(&self, failed: &CheckResult, is_called_off: impl Fn() -> bool) {
        let pause = self.next_pause();
        (self.runner.show)(&format!(
            "{} Trying again in {} (failure {} of {})",
            failed.headline(),
            text::duration(pause.as_secs_f64()),
            self.failures,
            Retry::TRIES
        ));
        clock::poll(pause, || (self.runner.keeper.is_cut() || is_called_off()).then_some(()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_registry_that_is_down_is_told_from_a_fault_of_the_project() {
        for (output, expected) in [
            ("npm error code ECONNRESET", true),
            ("ReadTimeoutError: HTTPSConnectionPool", true),
            ("curl: (6) Could not resolve host", true),
            ("ModuleNotFoundError: No module named 'pip'", false),
            ("npm error code EUSAGE", false),
        ] {
            let failed = CheckResult { output: output.into(), ..CheckResult::default() };
            assert_eq!(blames_the_network(&failed), expected, "{output}");
        }
    }
}
