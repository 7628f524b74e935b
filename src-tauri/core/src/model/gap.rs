//! What the proof does not show. A gap refuses nothing, and keeps the badge from being green.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Gap {
    pub kind: GapKind,
    pub text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub path: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub line: Option<usize>,
    /// The changed lines that it asks the user to read, each run as its first and its last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<(usize, usize)>>", optional)]
    pub lines: Vec<(usize, usize)>,
}

/// The most serious comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum GapKind {
    NoChange,
    TestNotRun,
    Automation,
    Criterion,
    Untested,
    Dependency,
    KnownFailure,
    Untried,
}

impl Gap {
    pub(crate) fn new(kind: GapKind, text: impl Into<String>) -> Self {
        Self { kind, text: text.into(), path: None, line: None, lines: Vec::new() }
    }

    pub(crate) fn known_failure(test: &str) -> Self {
        let text = format!("{} is a known failure, and still fails.", super::text::code(test));
        Self::new(GapKind::KnownFailure, text)
    }

    /// About `lines` of a file, in rising order. Its text begins with the place.
    pub(crate) fn at(
        kind: GapKind,
        path: impl ToString,
        lines: impl IntoIterator<Item = usize>,
        text: &str,
    ) -> Self {
        let mut runs: Vec<(usize, usize)> = Vec::new();
        for line in lines {
            match runs.last_mut() {
                Some((_, last)) if line <= *last + 1 => *last = line,
                _ => runs.push((line, line)),
            }
        }
        let (path, line) = (path.to_string(), runs.first().map(|(first, _)| *first));
        let place = line.map_or(path.clone(), |line| format!("{path}:{line}"));
        Self { kind, text: format!("{place}: {text}"), path: Some(path), line, lines: runs }
    }
}
