//! Runs other people's programs so that none of their processes outlives its job.
//!
//! Each program starts under a keeper process, which ends every descendant once the program
//! exits or the leash, a pipe from its owner, closes. An owner that is killed closes it too.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::io::{self, PipeReader, PipeWriter, Write};
use std::process::{ChildStdin, Command, ExitStatus, Stdio};
use std::sync::{Arc, mpsc};
use std::time::Duration;

#[cfg(unix)]
use unix as os;
#[cfg(windows)]
use windows as os;

pub use os::{keep, kill_marked};

use parking_lot::Mutex;

use super::lock::Lock;
use crate::model::Result;

/// Names the keeper in the environment of all that runs under it.
const MARK: &str = "AUTODEV_KEEPER";

/// Starts kept programs for one job. Any clone can end them, from any thread.
#[derive(Clone, Default)]
pub struct Keeper {
    /// Keepers hold it too, so that it outlives a killed owner until their last descendant is gone.
    lock: Option<Arc<Lock>>,
    leashes: Arc<Mutex<Leashes>>,
    wrap: Option<Arc<Wrap>>,
}

type Wrap = dyn Fn(&Command) -> Result<Command> + Send + Sync;

#[derive(Default)]
struct Leashes {
    cut: bool,
    held: Vec<Leash>,
}

/// Ends one kept program and all its descendants.
#[derive(Clone)]
pub struct Leash(Arc<Mutex<Option<PipeWriter>>>);

/// A running program. Its output ends once it and all its descendants are gone.
pub struct Kept {
    pub stdin: Option<ChildStdin>,
    pub stdout: Option<PipeReader>,
    /// `None` when it is merged into `stdout`.
    pub stderr: Option<PipeReader>,
    leash: Leash,
    /// Hears the keeper's exit, once.
    ended: mpsc::Receiver<io::Result<ExitStatus>>,
}

impl Keeper {
    pub fn holding(lock: Arc<Lock>) -> Self {
        Self { lock: Some(lock), ..Self::default() }
    }

    /// The same keeper, but it starts what `wrap` makes of each command.
    pub fn wrapping(
        &self,
        wrap: impl Fn(&Command) -> Result<Command> + Send + Sync + 'static,
    ) -> Self {
        Self { wrap: Some(Arc::new(wrap)), ..self.clone() }
    }

    /// Starts the program, arguments, environment changes and folder of `command`, on three pipes.
    /// A program that cannot be started exits 127, with the cause on stderr.
    pub fn spawn(&self, command: &Command) -> Result<Kept> {
        let ((stdout, stdout_end), (stderr, stderr_end)) = (io::pipe()?, io::pipe()?);
        let mut kept = self.start(command, stdout_end, stderr_end)?;
        (kept.stdout, kept.stderr) = (Some(stdout), Some(stderr));
        Ok(kept)
    }

    /// Like [`Self::spawn`], with stderr merged into stdout in the order that it was written.
    pub fn spawn_merged(&self, command: &Command) -> Result<Kept> {
        let (output, end) = io::pipe()?;
        let mut kept = self.start(command, end.try_clone()?, end)?;
        kept.stdout = Some(output);
        Ok(kept)
    }

    fn start(&self, command: &Command, stdout: PipeWriter, stderr: PipeWriter) -> Result<Kept> {
        let wrapped = self.wrap.as_ref().map(|wrap| wrap(command)).transpose()?;
        let command = wrapped.as_ref().unwrap_or(command);
        let mut keeper = Command::new(super::process::autodev()?);
        keeper.args(["internal", "keep", "--"]).arg(command.get_program()).args(command.get_args());
        for (name, value) in command.get_envs() {
            match value {
                Some(value) => keeper.env(name, value),
                None => keeper.env_remove(name),
            };
        }
        if let Some(folder) = command.get_current_dir() {
            keeper.current_dir(folder);
        }
        let mark = uuid::Uuid::new_v4().simple().to_string();
        keeper.env(MARK, &mark).stdin(Stdio::piped()).stdout(stdout).stderr(stderr);
        let (far_end, near_end) = io::pipe()?;
        let mut keeper = os::start(keeper, far_end, self.lock.as_deref())?;
        let leash = Leash(Arc::new(Mutex::new(Some(near_end))));
        let mut leashes = self.leashes.lock();
        if leashes.cut {
            leash.cut();
        }
        leashes.held.push(leash.clone());
        let (stdin, (end, ended)) = (keeper.stdin.take(), mpsc::channel());
        // At once, because the owner may be reading output that only this wait can bring to an end.
        std::thread::spawn(move || {
            let status = os::wait(keeper);
            if status.as_ref().is_ok_and(|status| status.code().is_none()) {
                kill_marked(MARK, &mark);
            }
            end.send(status)
        });
        Ok(Kept { stdin, stdout: None, stderr: None, leash, ended })
    }

    /// Ends all that it started, and all that it starts from now on.
    pub fn cut(&self) {
        let mut leashes = self.leashes.lock();
        leashes.cut = true;
        leashes.held.drain(..).for_each(|leash| leash.cut());
    }

    /// Does `work`, and is cut if that takes longer than `limit`.
    pub fn within<T>(&self, limit: Duration, work: impl FnOnce() -> T) -> T {
        let ((_working, ended), keeper) = (mpsc::channel::<()>(), self.clone());
        std::thread::spawn(move || {
            if ended.recv_timeout(limit) == Err(mpsc::RecvTimeoutError::Timeout) {
                keeper.cut();
            }
        });
        work()
    }

    pub fn is_cut(&self) -> bool {
        self.leashes.lock().cut
    }
}

impl Leash {
    /// From now on, ending the program begins with the signal of Ctrl-C, where there is one.
    pub fn interrupt_first(&self) {
        // A keeper that no longer listens has nothing left to end.
        let _ = self.0.lock().as_mut().map(|leash| leash.write_all(b"i"));
    }

    pub fn cut(&self) {
        self.0.lock().take();
    }
}

impl Kept {
    pub fn leash(&self) -> Leash {
        self.leash.clone()
    }

    /// Waits until the program and all its descendants are gone.
    /// A program that a signal ended gives 128 plus the signal's number, as in a shell.
    pub fn wait(&mut self) -> io::Result<ExitStatus> {
        self.stdin = None;
        self.ended.recv().map_err(io::Error::other)?
    }
}

impl Drop for Kept {
    fn drop(&mut self) {
        self.leash.cut();
        let _ = self.wait();
    }
}
