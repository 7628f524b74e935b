//! A call and a scripted process, for the tests of each dialogue.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use super::dialogue::{Dialogue, Exit, Step};
use super::{Call, Finished, Progress};
use crate::model::{Outcome, Participant, Session, Settings, Usage};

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
            fit_environment: &|_| {},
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

/// Plays `stream` as it might really arrive, many times over, and requires an outcome each time.
///
/// Fields and events that nobody knows change nothing. In another order it uses no less. Cut at any
/// byte, it has no less than it had already reported. With any field of the wrong type, it ends.
pub fn withstands_disorder<'a>(begin: impl Fn() -> Played<'a>, stream: &[Value]) {
    let amounts = |usage: Option<Usage>| {
        let usage = usage.unwrap_or_default();
        let billed = if usage.covered { 0.0 } else { usage.cost_usd.unwrap_or(0.0) };
        [billed, usage.input_tokens as f64, usage.output_tokens as f64]
    };
    let no_less = |got: Option<Usage>, least: Option<Usage>| {
        amounts(got).iter().zip(amounts(least)).all(|(got, least)| got + 1e-9 >= least)
    };
    let whole = begin().hear(stream.to_vec()).exit(0, "");
    assert!(whole.outcome == Outcome::Done && whole.usage.is_some(), "{whole:?}");
    for seed in 0..300 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut newer = stream.to_vec();
        for event in &mut newer {
            if let Value::Object(object) = any_part(event, &mut random) {
                object.insert("from_a_later_release".into(), junk(&mut random));
            }
        }
        newer.insert(random.usize(..=stream.len()), json!({"type": "news", "method": "_news"}));
        assert_eq!(begin().hear(newer).exit(0, ""), whole, "seed {seed}");

        let mut shuffled = stream.to_vec();
        random.shuffle(&mut shuffled);
        let usage = begin().hear(shuffled).exit(0, "").usage;
        assert!(no_less(usage, whole.usage), "seed {seed}: {usage:?}");

        let bytes: Vec<u8> =
            stream.iter().flat_map(|event| format!("{event}\n").into_bytes()).collect();
        let mut played = begin();
        played.dialogue.hear(&bytes[..random.usize(..bytes.len())], &mut played.steps);
        let reported: Vec<_> = played
            .reports()
            .filter_map(
                |report| if let Progress::Usage(usage) = report { Some(*usage) } else { None },
            )
            .collect();
        let usage = played.exit(143, "").usage;
        assert!(reported.iter().all(|earlier| no_less(usage, Some(*earlier))), "seed {seed}");

        let mut mangled = stream.to_vec();
        *any_part(&mut mangled[random.usize(..stream.len())], &mut random) = junk(&mut random);
        let cost = begin().hear(mangled).exit(1, "").usage.and_then(|usage| usage.cost_usd);
        assert!(cost.is_none_or(|cost| cost >= 0.0), "seed {seed}");
    }
}

fn any_part<'v>(value: &'v mut Value, random: &mut fastrand::Rng) -> &'v mut Value {
    let keys = value.as_object().into_iter().flat_map(|object| object.keys().cloned());
    match random.choice(keys.collect::<Vec<_>>()) {
        Some(key) if random.u8(..4) > 0 => any_part(&mut value[&key], random),
        _ => value,
    }
}

fn junk(random: &mut fastrand::Rng) -> Value {
    let all =
        [json!(null), json!(-1), json!(u64::MAX), json!(1e308), json!("é"), json!([[]]), json!({})];
    all[random.usize(..all.len())].clone()
}

pub fn arguments(command: &Command) -> String {
    command.get_args().map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ")
}

/// The name of the outcome's variant.
pub fn kind(outcome: &Outcome) -> String {
    format!("{outcome:?}").chars().take_while(char::is_ascii_alphabetic).collect()
}
