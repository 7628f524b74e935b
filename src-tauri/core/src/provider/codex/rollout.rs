//! Codex's own record of a thread. Only it has quota windows, the kind of an error, and the tokens
//! of a turn that has not ended well. Its format is internal, so everything in it is optional.

use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::model::{QuotaWindow, Usage};
use crate::provider::failure;
use crate::provider::lines::{self, sum, text};

const TAIL_BYTES: u64 = 512 * 1024;

/// What is recorded of the newest turn.
#[derive(Clone, Debug, Default)]
pub struct Rollout {
    /// Of the whole thread.
    pub tokens: Option<Usage>,
    pub windows: Vec<QuotaWindow>,
    pub error: String,
}

impl Rollout {
    pub fn parse(tail: &[u8]) -> Self {
        let is_event = |line: &&[u8]| memchr::memmem::find(line, b"\"event_msg\"").is_some();
        let events = lines::each(tail).rev().filter(is_event).filter_map(lines::object::<Value>);
        let mut rollout = Self::default();
        for event in events {
            let payload = &event["payload"];
            match text(payload, "/type") {
                "task_started" => break,
                "task_complete" => rollout.error = text(payload, "/error/codex_error_info").into(),
                "token_count" => {
                    rollout.tokens = tokens(&payload["info"]["total_token_usage"]);
                    if rollout.windows.is_empty() {
                        rollout.windows = windows(&payload["rate_limits"]);
                    }
                }
                _ => {}
            }
            if rollout.tokens.is_some() {
                break;
            }
        }
        rollout
    }
}

pub fn tokens(usage: &Value) -> Option<Usage> {
    let (input_tokens, output_tokens) =
        (usage["input_tokens"].as_u64()?, sum(usage, &["output_tokens"]));
    Some(Usage { input_tokens, output_tokens, ..Usage::default() })
}

/// Any `limit_id` but Codex's own is the limit of one model, which `limit_name` names.
fn windows(limits: &Value) -> Vec<QuotaWindow> {
    let id = limits["limit_id"].as_str().filter(|id| *id != "codex");
    let model = id.map(|id| limits["limit_name"].as_str().unwrap_or(id));
    ["primary", "secondary"].iter().filter_map(|key| window(&limits[key], model)).collect()
}

fn window(window: &Value, model: Option<&str>) -> Option<QuotaWindow> {
    let name = match window["window_minutes"].as_u64() {
        Some(minutes) if minutes % 1440 == 0 => crate::model::text::counted(minutes / 1440, "day"),
        Some(minutes) => crate::model::text::counted(minutes.div_ceil(60), "hour"),
        None => "plan".into(),
    };
    let used_percent = window["used_percent"].as_f64()?;
    Some(QuotaWindow {
        name: model.map(|model| format!("{name}, {model}")).unwrap_or(name),
        used_percent,
        resets_at: failure::epoch(&window["resets_at"]),
        model: model.map(Into::into),
    })
}

/// The file of one thread, which is looked for until it is found.
pub struct File {
    sessions: PathBuf,
    path: Option<PathBuf>,
}

impl File {
    pub fn below(codex_home: PathBuf) -> Self {
        Self { sessions: codex_home.join("sessions"), path: None }
    }

    pub fn read(&mut self, thread: &str) -> Rollout {
        if self.path.is_none() {
            self.path = find(&self.sessions, &format!("-{thread}.jsonl"), 3);
        }
        self.path.as_deref().and_then(tail).map(|tail| Rollout::parse(&tail)).unwrap_or_default()
    }
}

/// The folders are years, months and days, so the newest come first.
fn find(folder: &Path, suffix: &str, depth: u32) -> Option<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().ok()?.flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths.into_iter().rev().find_map(|path| match depth {
        0 => path.to_string_lossy().ends_with(suffix).then_some(path),
        _ => find(&path, suffix, depth - 1),
    })
}

fn tail(path: &Path) -> Option<Vec<u8>> {
    let (mut file, mut tail) = (std::fs::File::open(path).ok()?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata().ok()?.len().saturating_sub(TAIL_BYTES))).ok()?;
    file.take(TAIL_BYTES).read_to_end(&mut tail).ok()?;
    Some(tail)
}
