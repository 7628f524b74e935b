//! The supervisor: it starts the daemon, and starts it again when it dies or falls silent.

use std::collections::VecDeque;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::side_effects;
use crate::model::{Level, NotifyKind, Result, RunState, Stop, StopKind};
use crate::store::Store;
use crate::sys::lock::Lock;
use crate::sys::{clock, disk, process};

const POLL: Duration = Duration::from_secs(5);
/// Counted in the supervisor's own polls and not by the clock, so that sleep trips nothing.
const SILENT_POLLS: u32 = 12;
/// It triples with each death, so that the five lives outlast an upgrade of the program.
const FIRST_DELAY: Duration = Duration::from_millis(400);
const DEATHS: usize = 5;
const DEATHS_WITHIN: Duration = Duration::from_secs(10 * 60);

/// The supervisor's whole life. It ends when the daemon has finished, or has died too often.
pub fn supervise(root: &Path) -> Result<()> {
    live(&Store::find(root)?, "daemon")
}

/// The same, for a project's backlog.
pub fn supervise_backlog(root: &Path) -> Result<()> {
    live(Store::find(root)?.project().backlog(), "backlog")
}

fn live(store: &Store, verb: &'static str) -> Result<()> {
    process::leave_terminal();
    process::exit_on_panic(store.log_file("daemon.log")?);
    look_after(store, verb, &[]).map(drop)
}

/// Says whether the daemon `verb` ended by its own wish, or the user's. For a task it runs on a
/// thread of the backlog's daemon, which spares each lane a process.
pub(super) fn look_after(
    store: &Store,
    verb: &str,
    environment: &[(&str, String)],
) -> Result<bool> {
    let Some(_alive) = Lock::within(&store.lock_file("supervisor")?, Duration::from_secs(1))?
    else {
        return Ok(false);
    };
    let pid_file = store.file("daemon.pid");
    // It is only for the user's information, and no reason to go without a daemon.
    let _ = disk::write(&pid_file, format!("{}\n", std::process::id()).as_bytes());
    let (mut deaths, mut stopping) = (VecDeque::new(), false);
    while let Some(cause) = watch(store, verb, environment)
        .unwrap_or_else(|error| Some(format!("could not start: {}", error.message)))
    {
        deaths.retain(|death: &Instant| death.elapsed() < DEATHS_WITHIN);
        deaths.push_back(Instant::now());
        store.note(Level::Error, "loop.error", format!("The daemon {cause}."));
        // A stop gets one new daemon, to settle the open job, and does not wait for more.
        if std::mem::replace(&mut stopping, store.is_asked_to_stop()) {
            break;
        }
        if deaths.len() == DEATHS {
            give_up(store, verb)?;
            break;
        }
        let message = format!("Starting the daemon again (death {} of {DEATHS}).", deaths.len());
        store.note(Level::Warn, "supervisor.restart", message);
        let delay = clock::patience(FIRST_DELAY * 3u32.pow(deaths.len() as u32 - 1));
        stopping |= clock::poll(delay, || store.is_asked_to_stop().then_some(())).is_some();
    }
    disk::remove_file(&pid_file)?;
    Ok(deaths.len() < DEATHS)
}

/// Runs one daemon to its end, and gives the cause if that was not its own wish.
fn watch(store: &Store, verb: &str, environment: &[(&str, String)]) -> Result<Option<String>> {
    let mut command = Command::new(process::autodev()?);
    command.args(["internal", verb]).arg(store.root()).stdin(Stdio::piped());
    command.envs(environment.iter().cloned());
    let (mut daemon, group): (Child, _) = process::spawn_group(&mut command)?;
    let _lifeline = daemon.stdin.take();
    let (ended, end) = mpsc::channel();
    std::thread::spawn(move || ended.send(daemon.wait()));

    let (mut heartbeat, mut silent_polls) = ((None, None), 0);
    let status = loop {
        match end.recv_timeout(clock::patience(POLL)) {
            Ok(status) => break status?,
            Err(RecvTimeoutError::Disconnected) => return Ok(Some("was lost from sight".into())),
            Err(RecvTimeoutError::Timeout) => {}
        }
        if !store.is_led_by_backlog() {
            let _ = store.log_file("daemon.log").map(|log| process::send_output_to(&log));
        }
        // On a full disk only the lock's time changes; a daemon of an earlier release has no such beat.
        let touched =
            store.lock_file("daemon").ok().and_then(|it| it.metadata().ok()?.modified().ok());
        let now = (touched, store.read::<RunState>().heartbeat);
        silent_polls = if now == heartbeat { silent_polls + 1 } else { 0 };
        heartbeat = now;
        if silent_polls == SILENT_POLLS {
            group.kill_leader();
        }
    };
    // A git command of the daemon's must not run on into the next daemon's work.
    group.end();
    Ok(match status {
        _ if status.success() => None,
        _ if silent_polls >= SILENT_POLLS => {
            Some("gave no heartbeat for a minute, and was ended".into())
        }
        _ => Some(format!("died ({status})")),
    })
}

fn give_up(store: &Store, verb: &str) -> Result<()> {
    let cause = format!(
        "The daemon died {DEATHS} times in 10 minutes, so it is not started again. Read {}.",
        store.log_file("daemon.log")?.display()
    );
    let stop = Stop::new(StopKind::Crashed, &cause);
    let rested = store.lock()?.rest_unattended(&stop);
    let (title, advice) = match verb {
        "backlog" => ("The backlog crashed", "Then run `autodev task start`.".to_owned()),
        _ => ("The run crashed", stop.advice()),
    };
    side_effects::notify_user(store, NotifyKind::Error, title, cause, Some(advice));
    rested
}
