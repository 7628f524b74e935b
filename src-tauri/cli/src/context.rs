//! What every command is given: the global flags, the project, and a way to ask.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use autodev_core::api::{Migration, Project, backlog};
use autodev_core::{Error, ErrorKind, Result};
use include_dir::Dir;
use serde::Serialize;

use crate::output;

pub struct Context {
    pub folder: Option<PathBuf>,
    pub task: Option<String>,
    pub yes: bool,
    pub json: bool,
    pub ui: &'static Dir<'static>,
}

impl Context {
    /// The project, for a command that only reads.
    pub fn project(&self) -> Result<Project> {
        let project = Project::open(self.folder.as_deref().unwrap_or(Path::new(".")))?;
        let Migration { moved, warnings } = project.migration();
        moved.iter().for_each(|moved| eprintln!("{}", output::plain(moved)));
        warnings.iter().for_each(|warning| output::warning(warning));
        self.task.as_ref().map_or(Ok(project.clone()), |id| backlog::task(&project, id))
    }

    /// The project, for a command that is the user's to give and not an agent's.
    pub fn project_as_user(&self) -> Result<Project> {
        let project = self.project()?;
        let own =
            std::env::var_os("AUTODEV_PROJECT").and_then(|own| Project::open(own.as_ref()).ok());
        // A project and its tasks are one: an agent of any may steer none of them.
        if own.is_none_or(|own| own.home().path() == project.home().path()) {
            self.refuse_agents()?;
        }
        Ok(project)
    }

    /// Stands before a change that is the user's to make.
    pub fn refuse_agents(&self) -> Result<()> {
        if std::env::var_os("AUTODEV_TURN").is_none_or(|turn| turn.is_empty()) {
            return Ok(());
        }
        Err(Error::refused(
            "This command is the user's, and AUTODEV_TURN says that an agent is giving it.",
            "Ask the user with the `notice` or `request_gate` tool.",
        ))
    }

    /// Whether a person is there to answer.
    pub fn interactive(&self) -> bool {
        std::io::stdin().is_terminal() && std::io::stderr().is_terminal()
    }

    pub fn can_confirm(&self) -> bool {
        self.yes || self.interactive()
    }

    /// Asks a question. `--yes` answers it, and with no terminal it is an error.
    pub fn confirm(&self, question: &str, default: bool) -> Result<bool> {
        if self.yes {
            return Ok(true);
        }
        if !self.interactive() {
            return Err(Error::new(
                ErrorKind::NeedsConfirmation,
                format!("There is no terminal on which to ask: {question}"),
                "Add `--yes` to agree.",
            ));
        }
        loop {
            eprint!("{} {} ", output::plain(question), if default { "[Y/n]" } else { "[y/N]" });
            let Some(line) = std::io::stdin().lines().next().transpose()? else { return Ok(false) };
            match line.trim().to_lowercase().as_str() {
                "" => return Ok(default),
                "y" | "yes" => return Ok(true),
                "n" | "no" => return Ok(false),
                _ => {}
            }
        }
    }

    /// Prints `value` as JSON under `--json`, and otherwise lets `for_people` print it.
    pub fn show<T: Serialize>(&self, value: &T, for_people: impl FnOnce(&T)) {
        if self.json { output::json(value) } else { for_people(value) }
    }
}

/// Has Ctrl-C call `stop`, in place of an earlier one. A second Ctrl-C ends the program: the daemon
/// has been told by then, and stops without being watched.
pub fn stop_on_interrupt(stop: impl FnOnce() + Send + 'static) -> Result<()> {
    static STOP: Mutex<Option<Box<dyn FnOnce() + Send>>> = Mutex::new(None);
    let next = || STOP.lock().unwrap_or_else(PoisonError::into_inner);
    *next() = Some(Box::new(stop));
    match ctrlc::set_handler(move || {
        next().take().map_or_else(|| std::process::exit(130), |it| it())
    }) {
        Ok(()) | Err(ctrlc::Error::MultipleHandlers) => Ok(()),
        Err(cause) => Err(std::io::Error::other(cause).into()),
    }
}

/// Lets Ctrl-C end running checks in good order, so that the user's next edit is not taken for theirs.
/// A landing that is writing files is first finished or undone.
pub fn end_checks_on_interrupt() {
    let _ = ctrlc::set_handler(|| {
        if !autodev_core::api::check::interrupt() {
            let _whole = autodev_core::api::land::hold_landings();
            std::process::exit(130);
        }
    });
}
