//! Holds a [`Dialogue`] with a process under the keeper.

use std::io::{ErrorKind, PipeReader, Read, Write};
use std::process::{ChildStdin, Command};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use super::complaints::Complaints;
use super::dialogue::{Dialogue, Exit, Step};
use super::lines::{self, Lines, Piece};
use super::{Finished, Progress};
use crate::model::{Outcome, Result, limits};
use crate::sys::keeper::{Keeper, Leash};

const CHUNK_BYTES: usize = 64 * 1024;
const STDERR_BYTES: usize = 1500;
/// Activity is reported at most this often, and deadlines are looked at this often.
const TICK: Duration = Duration::from_millis(200);

enum ChildEvent {
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
    Exit(std::io::Result<std::process::ExitStatus>),
}

pub fn converse(
    command: &Command,
    dialogue: Box<dyn Dialogue + '_>,
    keeper: &Keeper,
    progress: &mut dyn FnMut(Progress),
) -> Result<Finished> {
    let mut kept = keeper.spawn(command)?;
    // Bounded, so that a flood waits in the pipe and not in memory.
    let (sender, heard) = mpsc::sync_channel(4);
    read(kept.stdout.take(), sender.clone(), ChildEvent::Stdout);
    read(kept.stderr.take(), sender.clone(), ChildEvent::Stderr);
    let (input, leash) = (kept.stdin.take().map(write), kept.leash());
    thread::spawn(move || sender.send(ChildEvent::Exit(kept.wait())));
    let mut conversation = Conversation {
        dialogue,
        progress,
        input,
        leash,
        steps: Vec::new(),
        stdout: Lines::of_json(),
        stderr: Lines::of_text(),
        stderr_end: Vec::new(),
        complaints: Complaints::default(),
        dropped: false,
        activity: None,
        reported: None,
        silence: Duration::ZERO,
        hung: None,
        deadline: None,
    };
    let code = conversation.until_exit(&heard)?;
    Ok(conversation.finish(code))
}

struct Conversation<'a, 'p> {
    dialogue: Box<dyn Dialogue + 'a>,
    progress: &'p mut dyn FnMut(Progress),
    input: Option<Sender<Vec<u8>>>,
    leash: Leash,
    steps: Vec<Step>,
    stdout: Lines,
    stderr: Lines,
    stderr_end: Vec<u8>,
    complaints: Complaints,
    dropped: bool,
    /// The newest activity that is not reported yet, and when the last one was.
    activity: Option<Progress>,
    reported: Option<Instant>,
    /// Counted in ticks, so that a machine's sleep is no silence.
    silence: Duration,
    hung: Option<Duration>,
    deadline: Option<Instant>,
}

impl Conversation<'_, '_> {
    fn until_exit(&mut self, heard: &Receiver<ChildEvent>) -> Result<i32> {
        self.dialogue.open(&mut self.steps);
        let status = loop {
            self.act();
            match heard.recv_timeout(TICK) {
                Ok(ChildEvent::Exit(status)) => break status?.code(),
                Ok(output) => self.take(output),
                Err(RecvTimeoutError::Timeout) => self.silence += TICK,
                Err(RecvTimeoutError::Disconnected) => break None,
            }
        };
        // What is left fits in the pipes. A stranger who was handed one must not hold the turn open.
        let left = std::iter::from_fn(|| heard.recv_timeout(Duration::from_secs(2)).ok());
        left.take(64).for_each(|output| self.take(output));
        Ok(status.unwrap_or(1))
    }

    fn take(&mut self, output: ChildEvent) {
        let Self { dialogue, steps, dropped, .. } = self;
        if let ChildEvent::Stdout(chunk) | ChildEvent::Stderr(chunk) = &output {
            steps.extend(self.complaints.within(chunk).map(Progress::Complaint).map(Step::Report));
        }
        match output {
            ChildEvent::Stdout(chunk) => {
                self.silence = Duration::ZERO;
                self.stdout.push(&chunk, |piece| match piece {
                    Piece::Lines(lines) => dialogue.hear(lines, steps),
                    Piece::Dropped => warn_once(dropped, steps),
                });
            }
            ChildEvent::Stderr(chunk) => {
                self.stderr.push(&chunk, |piece| match piece {
                    Piece::Lines(lines) => dialogue.overhear(lines, steps),
                    Piece::Dropped => warn_once(dropped, steps),
                });
                self.stderr_end.extend(chunk);
                self.stderr_end.drain(..self.stderr_end.len().saturating_sub(STDERR_BYTES));
            }
            ChildEvent::Exit(_) => {}
        }
    }

    fn act(&mut self) {
        for step in self.steps.drain(..) {
            match step {
                Step::Report(activity @ Progress::Activity(_)) => self.activity = Some(activity),
                Step::Report(report) => (self.progress)(report),
                // A process that has closed its input is judged by how it exits.
                Step::Write(bytes) => drop(self.input.as_ref().map(|input| input.send(bytes))),
                Step::CloseInput => self.input = None,
                Step::InterruptFirst => self.leash.interrupt_first(),
                Step::EndWithin(grace) => _ = self.deadline.get_or_insert(Instant::now() + grace),
            }
        }
        if self.reported.is_none_or(|last| last.elapsed() >= TICK)
            && let Some(activity) = self.activity.take()
        {
            self.reported = Some(Instant::now());
            (self.progress)(activity);
        }
        self.hung = self.hung.or(self.dialogue.patience().filter(|limit| self.silence > *limit));
        if self.hung.is_some() || self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            self.leash.cut();
        }
    }

    fn finish(mut self, code: i32) -> Finished {
        self.take(ChildEvent::Stdout(b"\n".to_vec()));
        self.act();
        let stderr = lines::shown(&self.stderr_end);
        let exit = Exit { code, stderr, hung: self.hung };
        if code != 0
            && let Some(cause) = crate::sys::sandbox::complaint(&exit.stderr)
        {
            return Finished::from(Outcome::Unusable {
                message: format!("The sandbox could not start it: {cause}."),
                fix: "Run `autodev doctor`. A file that it needs may have to be in `sandbox.readable`.".into(),
            });
        }
        // The keeper's own report, of a script whose interpreter is missing for one.
        match exit.stderr.strip_prefix("autodev: cannot start ") {
            Some(cause) if code == 127 => Finished::from(Outcome::Unusable {
                message: format!("Cannot start {}.", cause.trim()),
                fix: "Check that it runs in a terminal. A script needs a `#!` line that names an installed program, and LF line ends.".into(),
            }),
            _ => self.dialogue.finish(&exit),
        }
    }
}

fn warn_once(warned: &mut bool, steps: &mut Vec<Step>) {
    if !std::mem::replace(warned, true) {
        let limit = limits::OUTPUT_LINE_BYTES >> 20;
        let warning =
            format!("A line of the agent's output was over {limit} MiB, and was dropped.");
        steps.push(Step::Report(Progress::Warning(warning)));
    }
}

fn read(
    pipe: Option<PipeReader>,
    sender: SyncSender<ChildEvent>,
    as_heard: fn(Vec<u8>) -> ChildEvent,
) {
    let Some(mut pipe) = pipe else { return };
    thread::spawn(move || {
        let mut chunk = vec![0; CHUNK_BYTES];
        loop {
            match pipe.read(&mut chunk) {
                Ok(length @ 1..) if sender.send(as_heard(chunk[..length].to_vec())).is_ok() => {}
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                _ => return,
            }
        }
    });
}

/// On a thread of its own, because the process may never read.
fn write(mut stdin: ChildStdin) -> Sender<Vec<u8>> {
    let (sender, input) = mpsc::channel::<Vec<u8>>();
    thread::spawn(move || input.iter().try_for_each(|bytes| stdin.write_all(&bytes)));
    sender
}
