//! All that touches the operating system: disk writes, locks, the clock and processes.

pub mod bell;
pub mod chromium;
pub mod clock;
pub mod copy;
pub mod disk;
pub mod fault;
pub mod files;
pub mod keeper;
pub mod lock;
pub mod ports;
pub mod power;
pub mod process;
pub mod sandbox;
pub mod scratch;
pub mod shell;

/// Runs two jobs at once, `here` on this thread.
pub fn side_by_side<A, B: Send>(
    here: impl FnOnce() -> A,
    there: impl FnOnce() -> B + Send,
) -> (A, B) {
    std::thread::scope(|scope| {
        let there = scope.spawn(there);
        (here(), there.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
