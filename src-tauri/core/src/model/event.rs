//! One line of `events.jsonl`.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::{Timestamp, limits, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Info,
    Warn,
    Error,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "RunEvent", optional_fields)]
pub struct Event {
    pub ts: Timestamp,
    pub level: Level,
    #[serde(rename = "type")]
    pub kind: String,
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub task: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub data: Option<Value>,
}

impl Event {
    pub(crate) fn new(ts: Timestamp, level: Level, kind: &str, message: impl Into<String>) -> Self {
        let (kind, message) = (kind.to_owned(), message.into());
        Self { ts, level, kind, message, role: None, task: None, data: None }
    }

    pub(crate) fn role(self, role: &str) -> Self {
        Self { role: Some(role.to_owned()), ..self }
    }

    pub(crate) fn task(self, task: Option<&str>) -> Self {
        let task = task.map(|task| text::first_chars(task, limits::TASK_LABEL_CHARS).to_owned());
        Self { task, ..self }
    }

    /// Keeps the start of `whole`, if its message says less, so that a search finds it.
    pub(crate) fn of_text(self, whole: &str) -> Self {
        const KEPT_CHARS: usize = 4_000;
        if whole.trim() == self.message {
            return self;
        }
        self.data(serde_json::json!({"text": text::first_chars(whole, KEPT_CHARS)}))
    }

    pub(crate) fn data(self, data: Value) -> Self {
        Self { data: Some(data), ..self }
    }

    /// The event as `daemon.log` shows it: one line, whatever its message holds.
    pub fn log_line(&self) -> String {
        let ts = self.ts.to_rfc3339_opts(chrono::SecondsFormat::AutoSi, true);
        let tag = match self.level {
            Level::Info => "",
            Level::Warn => " [WARN]",
            Level::Error => " [ERROR]",
        };
        let who: Vec<&str> = self.role.iter().chain(&self.task).map(String::as_str).collect();
        let who = if who.is_empty() { String::new() } else { format!(" ({})", who.join(" · ")) };
        format!("{ts}{tag} {}{who}: {}", self.kind, self.message)
            .replace(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}'), " ")
    }
}
