//! The one runner for checks, whoever asks: the daemon, `autodev check`, a replay or `land`.

mod excerpt;
pub mod log;
pub mod results;
pub mod second_try;
pub mod words;

use std::io::Read;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use results::Collector;

use crate::model::{CheckResult, Result, Settings, text};
use crate::relocate::Environment;
use crate::sandbox::{self, Layer, Subject};
use crate::store::Store;
use crate::sys::keeper::Keeper;
use crate::sys::sandbox::Rule;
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
    /// That of a fresh checkout. Without one, the command has the team's caches.
    pub layer: Option<&'a Arc<Layer>>,
}

/// How a command runs. The default is a check.
#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// A command of `setup` may well name the user's checkout, to copy from it. A check may not.
    pub is_setup: bool,
    /// The ids and files of the tests to run, where the runner can choose. With none, all run.
    pub only: &'a [(String, String)],
    /// It only asks whether any test fails: it ends at the first, runs no linter, and has no log.
    pub is_probe: bool,
    /// In place of `limits.turnMinutes`, if it is less.
    pub limit: Option<Duration>,
    /// A folder that it may write, as `$AUTODEV_EVIDENCE`.
    pub evidence: Option<&'a Path>,
}

impl Runner<'_> {
    /// Runs one shell command in the project's own folder.
    pub fn in_project(&self, line: &str, options: Options) -> CheckResult {
        let environment = Environment::of(self.store, self.settings);
        self.run(line, Place { folder: self.store.root(), environment, layer: None }, options)
    }

    /// Runs one shell command for at most `limits.turnMinutes`, and keeps its output in a log.
    pub fn run(&self, line: &str, place: Place, options: Options) -> CheckResult {
        if !options.is_probe {
            (self.show)(&format!("Running {line}"));
        }
        let (started, mut output, mut collector) = (Instant::now(), log::Output::default(), None);
        let ended = self.execute(line, place, options, &mut output, &mut collector);
        let exit_code = ended.unwrap_or_else(|error| {
            output.add_line(&error.to_string());
            None
        });
        let (text, seconds) = (output.into_text(), started.elapsed().as_secs_f64());
        let (results, tests) = collector.and_then(|it| it.finish(exit_code)).unzip();
        // The result stands without its log.
        let log = if options.is_probe {
            None
        } else {
            log::keep(self.store, line, &text, results.as_ref()).ok()
        };
        let mut result = CheckResult {
            command: line.to_owned(),
            exit_code,
            seconds,
            log,
            tests,
            ..CheckResult::default()
        };
        result.output = excerpt::of(&text, result.passed());
        if !options.is_probe {
            result.output = crate::secrets::hidden(result.output);
        }
        result
    }

    fn execute<'p>(
        &self,
        line: &str,
        place: Place<'p>,
        options: Options,
        output: &mut log::Output,
        collector: &mut Option<Collector<'p>>,
    ) -> Result<Option<i32>> {
        let environment = place.environment?;
        let line = if options.is_setup { line.to_owned() } else { environment.check_line(line) };
        let mut command = shell::command(&line);
        environment.apply(command.current_dir(place.folder));
        let mut given = Vec::from_iter(options.evidence.map(|it| (it.to_owned(), Rule::Write)));
        command.envs(options.evidence.map(|folder| ("AUTODEV_EVIDENCE", folder)));
        if options.is_setup {
            command.envs(NO_HOOKS);
        } else {
            let collector = collector.insert(Collector::new(*self, place.folder, &line)?);
            collector.attach(&mut command, &line, options)?;
            given.extend(collector.rules());
        }
        command.envs(self.lane.iter().cloned());
        // A check runs the team's code, which may no more give the user's commands than the team.
        command.env("AUTODEV_PROJECT", self.store.root()).env("AUTODEV_TURN", self.job);
        let subject = Subject::Command { layer: place.layer, given: &given };
        let inside =
            sandbox::enclose(self.store, self.settings, place.folder, subject, self.keeper)?;
        let mut kept = inside.keeper().spawn_merged(&command)?;
        kept.stdin = None;

        let seconds = self.settings.limits.turn_minutes.map(|minutes| minutes * 60.0);
        let usual = seconds.and_then(|it| Duration::try_from_secs_f64(it).ok());
        let limit = usual.into_iter().chain(options.limit).min().unwrap_or(Duration::MAX);
        let ((finished, waiting), leash) = (mpsc::channel::<()>(), kept.leash());
        let timer = std::thread::spawn(move || {
            let waited = waiting.recv_timeout(limit);
            (waited == Err(RecvTimeoutError::Timeout)).then(|| leash.cut()).is_some()
        });
        let mut block = [0; 16 * 1024];
        while let Some(Ok(length @ 1..)) = kept.stdout.as_mut().map(|it| it.read(&mut block)) {
            output.add(&block[..length]);
            collector.iter_mut().for_each(|it| it.cargo.feed(&block[..length]));
        }
        let status = kept.wait()?;
        drop(finished);
        if timer.join().unwrap_or(false) {
            output.add_line(&match Some(limit) == usual {
                true => text::overrun(limit.as_secs_f64()),
                false => format!("It was ended after {}.", text::duration(limit.as_secs_f64())),
            });
            return Ok(None);
        }
        if !status.success() && !self.keeper.is_cut() && !options.is_probe {
            for need in inside.explain(&output.latest()) {
                output.add_line(&format!("AutoDev's sandbox kept this from {}.", need.wording()));
            }
        }
        Ok(if self.keeper.is_cut() { None } else { status.code() })
    }
}
