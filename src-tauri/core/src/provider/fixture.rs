//! A call and a scripted process, for the tests of each dialogue.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use super::dialogue::{Dialogue, Exit, Step};
use super::{Call, Finished, Progress};
use crate::model::{Outcome, Participant, Session, Settings};

pub struct Fixture {
    pub provider: &'static str,
    pub participant: Participant,
    pub settings: Settings,
    pub session: Option<Session>,
    env: Vec<(String, OsString)>,
}

impl Fixture {
    pub fn on(provider: &'static str) -> Self {
        let participant = Participant {
            id: "builder".into(),
            provider: Some(provider.into()),
            ..Default::default()
        };
        let env = vec![("AUTODEV_BIN".into(), "/opt/auto dev/autodev".into())];
        Self { provider, participant, settings: Settings::default(), session: None, env }
    }

    pub fn call(&self) -> Call<'_> {
        Call {
            provider: self.provider,
            settings: &self.settings,
            participant: &self.participant,
            root: Path::new("/repo"),
            state_dir: Path::new("/state"),
            browser_profile: Path::new("/state/browser-profile"),
            mcp_config: Path::new("/repo/.autodev/mcp.json"),
            prompt: "You are the builder.",
            session: self.session.as_ref(),
            images: &[],
            budget_usd: None,
            env: &self.env,
        }
    }
}

/// A dialogue, with every step that it has taken.
pub struct Played<'a> {
    dialogue: Box<dyn Dialogue + 'a>,
    pub steps: Vec<Step>,
}

impl<'a> Played<'a> {
    pub fn new(mut dialogue: impl Dialogue + 'a) -> Self {
        let mut steps = Vec::new();
        dialogue.open(&mut steps);
        Self { dialogue: Box::new(dialogue), steps }
    }

    pub fn hear(mut self, events: impl IntoIterator<Item = Value>) -> Self {
        for event in events {
            self.dialogue.hear(event.to_string().as_bytes(), &mut self.steps);
        }
        self
    }

    pub fn overhear(mut self, line: &str) -> Self {
        self.dialogue.overhear(line.as_bytes(), &mut self.steps);
        self
    }

    pub fn reports(&self) -> impl Iterator<Item = &Progress> {
        self.steps
            .iter()
            .filter_map(|step| if let Step::Report(report) = step { Some(report) } else { None })
    }

    pub fn activity(&self) -> Vec<&str> {
        let texts = self.reports().filter_map(|report| match report {
            Progress::Activity(text) => Some(text.as_str()),
            _ => None,
        });
        texts.collect()
    }

    /// The JSON messages that it has written.
    pub fn written(&self) -> Vec<Value> {
        let json = |step: &Step| {
            if let Step::Write(bytes) = step { serde_json::from_slice(bytes).ok() } else { None }
        };
        self.steps.iter().filter_map(json).collect()
    }

    pub fn exit(self, code: i32, stderr: &str) -> Finished {
        self.dialogue.finish(&Exit { code, stderr: stderr.into(), hung: None })
    }
}

pub fn arguments(command: &Command) -> String {
    command.get_args().map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ")
}

/// The name of the outcome's variant.
pub fn kind(outcome: &Outcome) -> String {
    format!("{outcome:?}").chars().take_while(char::is_ascii_alphabetic).collect()
}
