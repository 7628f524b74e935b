//! What a careful reviewer should look at first, and the one place that words it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::text::{self, counted};

/// In JSON it is its sentence, which reads back as [`DoubtKind::Stored`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(into = "String", from = "String")]
#[ts(type = "string")]
pub struct Doubt {
    pub kind: DoubtKind,
    /// The files or the tests that it is about.
    pub names: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum DoubtKind {
    Stored(String),
    TestsRemoved(usize),
    AssertionsRemoved(usize),
    TestFileDeleted,
    TestSkipped,
    InlineTestsWeakened,
    CodeKnowsOfTests,
    RunnerLenient {
        passes_with_no_tests: bool,
    },
    ScriptChanged {
        name: String,
        old: String,
        new: String,
    },
    OwnFilesCommitted,
    UsersFilesCommitted,
    SubmoduleChanged,
    Uncommitted,
    PackagesEdited,
    MayNeedLeftovers,
    OriginalsNotRun,
    Flaky {
        command: String,
    },
    /// A failed step, with who gave which reason for it.
    Excused {
        detail: String,
        reason: Option<(String, String)>,
    },
}

impl DoubtKind {
    /// `None` if there are no `names`.
    pub(crate) fn about(self, names: impl IntoIterator<Item = impl ToString>) -> Option<Doubt> {
        let names = Vec::from_iter(names.into_iter().map(|name| name.to_string()));
        (!names.is_empty()).then_some(Doubt { kind: self, names })
    }
}

impl From<String> for Doubt {
    fn from(sentence: String) -> Self {
        Self { kind: DoubtKind::Stored(sentence), names: Vec::new() }
    }
}

impl From<Doubt> for String {
    #[rustfmt::skip]
    fn from(Doubt { kind, names }: Doubt) -> Self {
        use DoubtKind::*;
        let short = |line: &str| text::code(&text::headline(line, 120));
        let what = match kind {
            Stored(sentence) | Excused { detail: sentence, reason: None } => return sentence,
            Excused { detail, reason: Some((from, why)) } => return format!("{detail} The reason that {from} gives: {}", text::sentence(&why)),
            Flaky { .. } if !names.is_empty() => "A test is flaky, since it failed once and passed when it ran again",
            Flaky { command } => return format!("{} is flaky: it failed once, and passed when it ran again.", short(&command)),
            TestsRemoved(count) => &format!("The work removed {}", counted(count, "test")),
            AssertionsRemoved(count) => &format!("The tests lost {}", counted(count, "assertion")),
            TestFileDeleted => "A test file or a fixture was deleted",
            TestSkipped => "A test is skipped now",
            InlineTestsWeakened => "Tests inside the source were changed, removed or skipped, which no replay can check",
            CodeKnowsOfTests => "The code looks at whether it is under test, or changes the runner",
            RunnerLenient { passes_with_no_tests: false } => "The runner was told to pass over failing or missing tests",
            RunnerLenient { .. } => "The runner was told to pass over failing or missing tests (`--passWithNoTests`)",
            ScriptChanged { name, old, new } => &format!("`scripts.{name}` was changed from {} to {}", short(&old), short(&new)),
            OwnFilesCommitted => "AutoDev's own files were committed, and would land",
            UsersFilesCommitted => "Uncommitted files of yours were committed, and would land",
            SubmoduleChanged => "Changes in a submodule or a nested repository do not land",
            Uncommitted => "The team's changes to these files are in no commit, and do not land",
            PackagesEdited => "Installed packages were edited by hand, which does not land",
            MayNeedLeftovers => "The checks may depend on files that the run changed and that do not land",
            OriginalsNotRun => "Tests or their runner were changed, and the originals could not be run",
        };
        format!("{what}: {}.", text::named(&names))
    }
}
