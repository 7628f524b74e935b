//! What a task asks for, one thing at a time, and how each was shown.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Gap, GapKind, text};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct Criterion {
    pub text: String,
    pub state: CriterionState,
    /// What the evidence showed, or why it does not count.
    pub detail: String,
    pub tests: Vec<String>,
    pub command: Option<String>,
    /// The end of what the command printed at the claim, and the path of all of it.
    pub output: Option<String>,
    pub log: Option<String>,
    /// The paths of the pictures that it left.
    pub pictures: Vec<String>,
    /// The auditor says that it asks for something to stay as it is.
    #[ts(skip)]
    pub keeps: bool,
    /// The auditor could do better: it left this out, or its evidence did not reproduce.
    #[ts(skip)]
    pub is_wanting: bool,
}

/// From the worst to the best.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS,
)]
#[serde(rename_all = "snake_case")]
pub enum CriterionState {
    /// No auditor has ruled on it.
    #[default]
    Open,
    Unmet,
    /// Only the auditor's word.
    Judged,
    /// It asks that something stay as it is, and holds before the change and after.
    Kept,
    /// Its evidence holds with the change, and not without.
    Shown,
}

/// Those that an audit wrote, since the goal has none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct WrittenCriteria {
    /// A fingerprint of the goal. They stand until the user changes that.
    pub goal: String,
    pub texts: Vec<String>,
}

impl CriterionState {
    pub fn label(self) -> &'static str {
        match self {
            Self::Open => "not audited",
            Self::Unmet => "not met",
            Self::Judged => "only the auditor's word",
            Self::Kept => "kept",
            Self::Shown => "shown",
        }
    }
}

impl Criterion {
    pub(crate) fn new(text: &str, state: CriterionState, detail: &str) -> Self {
        Self { text: text.into(), state, detail: detail.into(), ..Self::default() }
    }

    pub(crate) fn has_evidence_to_try(&self) -> bool {
        self.state == CriterionState::Judged && (!self.tests.is_empty() || self.command.is_some())
    }

    pub(crate) fn asks_for_no_change(&self) -> bool {
        #[rustfmt::skip]
        const WORDS: [&str; 26] = [
            "still", "stay", "stays", "remain", "remains", "unchanged", "untouched", "unaffected", "intact", "keep", "keeps", "kept",
            "continue", "continues", "preserve", "preserves", "preserved", "existing", "regression", "regressions", "compatible",
            "pass", "passes", "green", "break", "breaks",
        ];
        const PHRASES: [&str; 7] = [
            "as before",
            "as it is",
            "as it was",
            "as they are",
            "not change",
            "no change",
            "the same",
        ];
        let text = self.text.to_lowercase();
        let mut words = text.split(|c: char| !c.is_alphanumeric());
        self.keeps
            || words.any(|word| WORDS.contains(&word))
            || PHRASES.iter().any(|it| text.contains(it))
    }

    pub(crate) fn gap(&self) -> Option<Gap> {
        let text = format!("Not shown: {} {}", text::sentence(&self.text), self.detail);
        (self.state < CriterionState::Kept).then(|| Gap::new(GapKind::Criterion, text.trim_end()))
    }
}

/// What the auditor `offered`, in the order and the words of `fixed`. It cannot add to those.
pub(crate) fn matched(fixed: &[String], mut offered: Vec<Criterion>) -> Vec<Criterion> {
    let plain = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let mut found: Vec<Option<Criterion>> = vec![None; fixed.len()];
    // The closest first, so that two criteria which differ by a word each get their own.
    for least in [1.0, 0.8] {
        for (at, text) in fixed.iter().enumerate() {
            let likeness = |it: &Criterion| match plain(&it.text) == (at + 1).to_string() {
                true => 1.0,
                false => strsim::sorensen_dice(&plain(text), &plain(&it.text)),
            };
            let best = offered.iter().map(likeness).enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
            if let (None, Some((best, likeness))) = (&found[at], best)
                && likeness >= least
            {
                found[at] = Some(Criterion { text: text.clone(), ..offered.remove(best) });
            }
        }
    }
    let left_out = |text| Criterion {
        is_wanting: true,
        ..Criterion::new(text, CriterionState::Judged, "The auditor's verdict left it out.")
    };
    found
        .into_iter()
        .zip(fixed)
        .map(|(found, text)| found.unwrap_or_else(|| left_out(text)))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_auditor_can_neither_reword_nor_drop_nor_add_a_criterion() {
        let fixed = ["Orders of 50 ship free", "Orders of 5 ship free", "The README says so"]
            .map(String::from);
        let offered = ["orders of 5 ship free.", "It builds", "Orders of 50 are shipped free"];
        let offered = offered.map(|text| Criterion {
            command: Some(text.into()),
            ..Criterion::new(text, CriterionState::Judged, "")
        });
        let all = matched(&fixed, offered.into());
        assert_eq!(Vec::from_iter(all.iter().map(|it| it.text.clone())), fixed);
        assert_eq!(all[1].command.as_deref(), Some("orders of 5 ship free."));
        assert!(all[2].is_wanting && all[2].command.is_none());
    }
}
