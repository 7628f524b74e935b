//! What AutoDev and a provider's process say to each other, free of the process itself.

use std::collections::HashSet;
use std::time::Duration;

use super::{Call, Finished, Progress};
use crate::model::{Outcome, text};

/// One side of a turn: it hears the process's output and answers with [`Step`]s.
pub trait Dialogue {
    fn open(&mut self, steps: &mut Vec<Step>);

    /// One or more whole lines of stdout.
    fn hear(&mut self, lines: &[u8], steps: &mut Vec<Step>);

    /// One or more whole lines of stderr.
    fn overhear(&mut self, _lines: &[u8], _steps: &mut Vec<Step>) {}

    /// How long stdout may stay silent from now on, before the process is ended as hung.
    fn patience(&self) -> Option<Duration> {
        None
    }

    fn finish(self: Box<Self>, exit: &Exit) -> Finished;
}

#[derive(Debug, PartialEq)]
pub enum Step {
    Report(Progress),
    Write(Vec<u8>),
    CloseInput,
    /// If the process has to be ended, it gets SIGINT before SIGTERM.
    InterruptFirst,
    /// End the process once it has had this long to exit by itself.
    EndWithin(Duration),
}

/// How the process ended.
#[derive(Debug, Default)]
pub struct Exit {
    pub code: i32,
    /// The end of what it wrote on stderr.
    pub stderr: String,
    /// It was ended after this much silence.
    pub hung: Option<Duration>,
}

impl Step {
    pub fn activity(text: &str) -> Self {
        Self::Report(Progress::Activity(text::headline(text, 160)))
    }

    pub fn warning(text: String) -> Self {
        Self::Report(Progress::Warning(text))
    }

    /// Tells the user what the agent of `call` asked for and did not get, if anything.
    pub fn refusals(call: &Call, refused: &[String]) -> Option<Self> {
        let mut seen = HashSet::new();
        let each_once = refused.iter().filter(|what| seen.insert(*what));
        let list = text::some_of(each_once.map(|what| text::code(&text::headline(what, 120))));
        let (name, id) = (call.name(), &call.participant.id);
        (!refused.is_empty()).then(|| {
            Self::warning(format!(
                "{id} was refused {list}. If it needs that, look at its `access` and `confinement`, and at your settings for {name}."
            ))
        })
    }
}

impl Exit {
    /// The failure of a process that gave no reason of its own.
    pub fn failure(&self, name: &str) -> Outcome {
        let how = match self.hung {
            Some(silence) => format!("said nothing for {}", text::duration(silence.as_secs_f64())),
            None => format!("exited with code {}", self.code),
        };
        Outcome::Failed { message: self.with_stderr(&format!("{name} {how}")) }
    }

    /// Like [`Self::failure`], for a CLI whose code 127 means that its `node` is missing.
    pub fn failure_of_cli(&self, name: &str) -> Outcome {
        if self.code != 127 {
            return self.failure(name);
        }
        Outcome::Unusable {
            message: self.with_stderr(&format!("{name} cannot start")),
            fix: "Start AutoDev from a terminal in which that program works.".into(),
        }
    }

    pub fn with_stderr(&self, clause: &str) -> String {
        match self.stderr.trim() {
            "" => format!("{clause}."),
            stderr => format!("{clause}: {stderr}"),
        }
    }
}
