//! The one runner for checks, whoever asks: the daemon, `autodev check`, a replay or `land`.

mod excerpt;
pub mod log;
pub mod words;

use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use crate::model::{CheckResult, Result, Settings, text};
use crate::relocate::Environment;
use crate::sandbox::{self, Layer, Subject};
use crate::store::Store;
use crate::sys::keeper::Keeper;
use crate::sys::shell;

/// These keep an install from setting up git hooks, which a worktree shares with the user's checkout.
const NO_HOOKS: [(&str, &str); 2] = [("HUSKY", "0"), ("SKIP_INSTALL_SIMPLE_GIT_HOOKS", "1")];

#[derive(Clone, Copy)]
pub struct Runner<'a> {
    pub store: &'a Store,
    pub settings: &'a Settings,
    pub keeper: &'a Keeper,
    /// The job that the commands belong to.
    pub job: &'a str,
    /// The variables of the commands' lane, unless this process has them itself.
    pub lane: &'a [(&'static str, String)],
    /// Hears what is being done.
    pub show: &'a dyn Fn(&str),
}

/// Where a command runs.
pub struct Place<'a> {
    pub folder: &'a Path,
    /// Without one the command fails, since it might test another checkout's code.
    pub environment: Result<Environment>,
    /// A command of `setup` may well name the user's checkout, to copy from it. A check may not.
    pub is_setup: bool,
    /// That of a fresh checkout. Without one, the command has the team's caches.
    pub layer: Option<&'a Arc<Layer>>,
}

impl Runner<'_> {
    /// Runs one shell command in the project's own folder.
    pub fn in_project(&self, line: &str) -> CheckResult {
        let environment = Environment::of(self.store, self.settings);
        self.run(
            line,
            Place { folder: self.store.root(), environment, is_setup: false, layer: None },
        )
    }

    /// Runs one shell command for at most `limits.turnMinutes`, and keeps its output in a log.
    pub fn run(&self, line: &str, place: Place) -> CheckResult {
        (self.show)(&format!("Running {line}"));
        let (started, mut output) = (Instant::now(), log::Output::default());
        let exit_code = self.execute(line, place, &mut output).unwrap_or_else(|error| {
            output.add_line(&error.to_string());
            None
        });
        let text = output.into_text();
        CheckResult {
            command: line.to_owned(),
            exit_code,
            output: excerpt::of(&text, exit_code == Some(0)),
            seconds: started.elapsed().as_secs_f64(),
            checkpoint: None,
            // The result stands without its log.
            log: log::keep(self.store, line, &text).ok(),
        }
    }

    fn execute(&self, line: &str, place: Place, output: &mut log::Output) -> Result<Option<i32>> {
        let environment = place.environment?;
        let line = if place.is_setup { line.to_owned() } else { environment.check_line(line) };
        let mut command = shell::command(&line);
        environment.apply(command.current_dir(place.folder));
        if place.is_setup {
            command.envs(NO_HOOKS);
        }
        command.envs(self.lane.iter().cloned());
        // A check runs the team's code, which may no more give the user's commands than the team.
        command.env("AUTODEV_PROJECT", self.store.root()).env("AUTODEV_TURN", self.job);
        let subject = place.layer.map_or(Subject::Check, Subject::Trial);
        let inside =
            sandbox::enclose(self.store, self.settings, place.folder, subject, self.keeper)?;
        let mut kept = inside.keeper().spawn_merged(&command)?;
        kept.stdin = None;

        let seconds = self.settings.limits.turn_minutes.map(|minutes| minutes * 60.0);
        let limit = seconds.and_then(|it| Duration::try_from_secs_f64(it).ok());
        let ((finished, waiting), leash) = (mpsc::channel::<()>(), kept.leash());
        let timer = std::thread::spawn(move || {
            let waited = waiting.recv_timeout(limit.unwrap_or(Duration::MAX));
            (waited == Err(RecvTimeoutError::Timeout)).then(|| leash.cut()).is_some()
        });
        kept.stdout.take().map(|mut stdout| std::io::copy(&mut stdout, output)).transpose()?;
        let status = kept.wait()?;
        drop(finished);
        if timer.join().unwrap_or(false) {
            output.add_line(&text::overrun(seconds.unwrap_or(0.0)));
            return Ok(None);
        }
        if !status.success() && !self.keeper.is_cut() {
            for need in inside.explain(&output.latest()) {
                output.add_line(&format!("AutoDev's sandbox kept this from {}.", need.wording()));
            }
        }
        Ok(status.code().filter(|_| !self.keeper.is_cut()))
    }
}
