//! What is wrong with a file that a person edited.

use std::fmt;

use serde::Serialize;
use ts_rs::TS;

use crate::model::Error;

/// A fault in a config or a participant file.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Problem {
    pub file: String,
    pub line: Option<usize>,
    /// The key at fault, such as `limits.maxTurns`.
    pub key: Option<String>,
    /// The cause, as a sentence.
    pub message: String,
    /// The next step, as a sentence.
    pub hint: String,
}

impl Problem {
    pub(crate) fn new(file: &str, message: impl Into<String>, hint: impl Into<String>) -> Self {
        let (file, message, hint) = (file.to_owned(), message.into(), hint.into());
        Self { file, line: None, key: None, message, hint }
    }

    pub(super) fn at(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    pub(super) fn about(self, key: &str) -> Self {
        Self { key: Some(key.to_owned()), ..self }
    }

    pub(crate) fn cause(&self) -> String {
        match self.line {
            Some(line) => format!("{}, line {line}: {}", self.file, self.message),
            None => format!("{}: {}", self.file, self.message),
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.cause(), self.hint)
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::invalid(problem.cause(), problem.hint)
    }
}

/// `word` without what people vary when they mean the same.
pub(super) fn folded(word: &str) -> String {
    word.trim().to_lowercase().replace(['_', '-'], "")
}

/// The one of `known` that `typed` is most likely a slip for.
pub(super) fn nearest<'a>(
    typed: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let typed = folded(crate::model::text::first_chars(typed, 100));
    let scored = known.into_iter().map(|word| (strsim::jaro_winkler(&typed, &folded(word)), word));
    let best = scored.filter(|(score, _)| *score >= 0.8).max_by(|a, b| a.0.total_cmp(&b.0));
    best.map(|(_, word)| word)
}

/// "`a`, `b` or `c`".
pub(super) fn alternatives<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let words: Vec<String> = words.into_iter().map(|word| format!("`{word}`")).collect();
    match words.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => words.concat(),
    }
}
