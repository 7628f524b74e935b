//! What each tool takes. The doc comments are what the model reads.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::Access;

/// Adds a post to the thread, which is all that your teammates and the user see of your turn.
#[derive(Deserialize, JsonSchema)]
pub struct Post {
    /// Markdown. The first line becomes the subject of this turn's commit.
    pub text: String,
    /// Who goes next: a teammate's id, your own, or "user", which stops the run until they answer.
    pub next: Option<String>,
    /// A few words that name what you are working on.
    pub task: Option<String>,
}

/// Claims that the whole goal is met. When your turn ends, the checks run and the work is audited.
#[derive(Deserialize, JsonSchema)]
pub struct ProposeDone {
    /// What the whole goal's work changed, how you verified it, and what you could not verify.
    pub summary: String,
    /// Only if the goal rightly changes what existing tests expect: which tests, and why.
    #[serde(rename = "testChanges")]
    pub test_changes: Option<String>,
    /// Only if tests fail that failed before your work too, and the goal does not ask to fix them: why.
    #[serde(rename = "knownFailures")]
    pub known_failures: Option<String>,
}

/// Says that the goal cannot be met as asked. The run pauses once your turn ends, and the user is told.
#[derive(Deserialize, JsonSchema)]
pub struct GiveUp {
    /// What stands in the way, what you tried, and what would help.
    pub reason: String,
}

/// Accepts or rejects a claim of done. Only for an auditor, in an audit turn.
#[derive(Deserialize, JsonSchema)]
pub struct Verdict {
    pub accept: bool,
    /// What you verified, or each fault that must be fixed.
    pub reason: String,
    /// Every criterion, each as {text, met, tests?, command?, keeps?}.
    pub criteria: Option<Vec<Criterion>>,
    /// Remarks for the user that are no reason to reject.
    pub notes: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Criterion {
    /// As the prompt words it.
    pub text: String,
    pub met: bool,
    /// Tests that pass with the change and not without it, by id or by name.
    pub tests: Option<Vec<String>>,
    /// A shell line that exits 0 in a fresh checkout with the change, and not in one without it.
    pub command: Option<String>,
    /// It asks that something stay as it is, so its evidence holds without the change too.
    pub keeps: Option<bool>,
}

/// Asks the user to approve something risky. The run waits for the answer once your turn ends.
#[derive(Deserialize, JsonSchema)]
pub struct RequestGate {
    /// What you want to do, why, and what could go wrong.
    pub summary: String,
    /// A shell command. If it is approved, AutoDev runs it once and posts the result; do not run it yourself.
    pub command: Option<String>,
}

/// Asks the user to add or remove participants. The run waits for the answer once your turn ends.
#[derive(Deserialize, JsonSchema)]
pub struct ProposeTeam {
    pub reason: String,
    pub add: Option<Vec<NewMember>>,
    /// The ids of those who are to leave.
    pub remove: Option<Vec<String>>,
}

#[derive(Deserialize, JsonSchema)]
pub struct NewMember {
    /// Lower-case letters, digits and dashes.
    pub id: String,
    /// What it is to do, in prose.
    pub role: String,
    pub name: Option<String>,
    /// Your own, unless given.
    pub provider: Option<String>,
    pub model: Option<String>,
    #[schemars(with = "Option<String>", extend("enum" = ["read", "write"]))]
    pub access: Option<Access>,
    pub auditor: Option<bool>,
}

/// Sleeps at no cost once your turn ends, then gives you the turn again.
#[derive(Deserialize, JsonSchema)]
pub struct Wait {
    pub seconds: f64,
    /// What you are waiting for.
    pub reason: String,
}

/// Adds one line to the memory that every later turn and night reads.
#[derive(Deserialize, JsonSchema)]
pub struct Remember {
    /// A decision with its reason, a constraint or a dead end.
    pub text: String,
}

/// Replaces one line of the memory.
#[derive(Deserialize, JsonSchema)]
pub struct Revise {
    /// Text that exactly one line contains.
    pub r#match: String,
    /// The new line.
    pub text: String,
}

/// Removes one line from the memory.
#[derive(Deserialize, JsonSchema)]
pub struct Forget {
    /// Text that exactly one line contains.
    pub r#match: String,
}

/// Leaves the user a question or a remark, without stopping the run. It does not count as a post.
#[derive(Deserialize, JsonSchema)]
pub struct Notice {
    pub text: String,
    /// Short answers that the user can pick with one click.
    pub options: Option<Vec<String>>,
    /// The one of them that you go on with. If the user picks it too, the work stands as proved.
    pub chosen: Option<String>,
}

/// Gives posts of the thread, whole, as JSON with the oldest first.
#[derive(Deserialize, JsonSchema)]
pub struct ReadThread {
    /// Only posts with a lower id than this.
    pub before: Option<u64>,
    /// How many; 20 unless given.
    pub limit: Option<usize>,
}
