//! The keys of both `config.json` files. Doc comments become the schema's descriptions.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Spend;

/// The settings of one project.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    /// Shell commands that must all exit 0 before an audit.
    #[schemars(inner(length(min = 1)))]
    pub checks: Vec<String>,
    /// Shell commands that make a fresh checkout able to run, such as `npm ci`.
    #[schemars(inner(length(min = 1)))]
    pub setup: Vec<String>,
    /// Ignored paths that are copied into a fresh checkout, such as `.env`.
    #[schemars(inner(length(min = 1)))]
    pub copy: Vec<String>,
    /// Globs of the paths that the team may not change.
    #[schemars(inner(length(min = 1)))]
    pub protect: Vec<String>,
    pub proof: ProofSettings,
    pub limits: Limits,
    pub retry: Retry,
    pub gates: Gates,
    pub git: GitSettings,
    pub backlog: BacklogSettings,
    pub forge: ForgeSettings,
    pub sandbox: super::SandboxSettings,
    /// Your own providers, by id.
    pub providers: BTreeMap<String, OwnProvider>,
}

/// The steps of the proof that run the checks again. Turn one off for a slow suite.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct ProofSettings {
    /// Run the checks before the first turn.
    pub baseline: bool,
    /// Run them on the commit alone, if the folder holds something that would not land.
    pub clean_checkout: bool,
    /// Run them with the tests as the run found them, if those were changed.
    pub original_tests: bool,
    /// Run the new tests on the old code.
    pub new_tests: bool,
    /// Globs of tests and fixtures, beyond those that AutoDev finds by itself. `!glob` names files that are none.
    #[schemars(inner(length(min = 1)))]
    pub tests: Vec<String>,
    /// Globs of the JUnit XML files that the checks write, for a runner that AutoDev does not know.
    #[schemars(inner(length(min = 1)))]
    pub reports: Vec<String>,
    /// Tests that may fail, each by its id, its name or its file. A `*` stands for any text.
    #[schemars(inner(length(min = 1)))]
    pub known_failures: Vec<String>,
    /// Minutes for changing a claim's lines, to find those that no test holds. 0 turns that off.
    #[schemars(range(min = 0))]
    pub mutation_minutes: f64,
    /// What only looks like a secret: globs of paths, or the ids of findings.
    #[schemars(inner(length(min = 1)))]
    pub allow_secrets: Vec<String>,
}

impl Default for ProofSettings {
    fn default() -> Self {
        Self {
            baseline: true,
            clean_checkout: true,
            original_tests: true,
            new_tests: true,
            tests: Vec::new(),
            reports: Vec::new(),
            known_failures: Vec::new(),
            mutation_minutes: 10.0,
            allow_secrets: Vec::new(),
        }
    }
}

/// What stops a run. `null` is no limit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct Limits {
    /// Dollars billed in one run, together with the tasks unless they have a ceiling of their own. Use that a subscription covers is not counted.
    #[schemars(range(min = 0))]
    pub max_cost_usd: Option<f64>,
    /// Input and output tokens in one run.
    pub max_tokens: Option<u64>,
    /// Minutes spent in turns and checks.
    #[schemars(range(min = 0))]
    pub max_runtime_minutes: Option<f64>,
    /// Turns that ended well.
    pub max_turns: Option<u64>,
    /// Minutes that one turn or one check may take.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub turn_minutes: Option<f64>,
    /// Minutes of waiting with no file changed in between.
    #[schemars(range(min = 0))]
    pub max_wait_minutes: Option<f64>,
    /// Turns in a row that post and change no file.
    #[schemars(range(min = 1, max = u32::MAX))]
    pub talk_turns: Option<u32>,
    /// Turns in a row that only bring back files as they already were.
    #[schemars(range(min = 1, max = u32::MAX))]
    pub stuck_turns: Option<u32>,
    /// Claims of done that the checks or an auditor may refuse.
    #[schemars(range(min = 1, max = u32::MAX))]
    pub audit_rounds: Option<u32>,
    /// Turns that a participant takes in one session, before it gets a fresh one.
    #[schemars(range(min = 1, max = u32::MAX))]
    pub session_turns: Option<u32>,
    /// How full a provider's quota window may get before it counts as limited.
    #[schemars(range(min = 0, max = 100))]
    pub max_quota_percent: Option<f64>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            max_cost_usd: Some(25.0),
            max_tokens: Some(200_000_000),
            max_runtime_minutes: Some(600.0),
            max_turns: Some(200),
            turn_minutes: Some(60.0),
            max_wait_minutes: Some(360.0),
            talk_turns: Some(10),
            stuck_turns: Some(4),
            audit_rounds: Some(5),
            session_turns: Some(15),
            max_quota_percent: Some(100.0),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct Retry {
    /// Seconds before the first retry. It doubles each time, up to 60 times this.
    #[schemars(range(min = 0, max = 86_400))]
    pub base_seconds: f64,
}

impl Retry {
    /// The failures in a row after which nothing is tried again.
    pub(crate) const TRIES: u32 = 12;

    /// The pause after that many failures.
    pub(crate) fn seconds_after(&self, failures: u32) -> f64 {
        self.base_seconds * 2f64.powf(f64::from(failures.saturating_sub(1))).min(60.0)
    }
}

impl Default for Retry {
    fn default() -> Self {
        Self { base_seconds: 5.0 }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct Gates {
    /// Exact commands that run without asking you.
    #[schemars(inner(length(min = 1)))]
    pub auto_approve: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default)]
pub struct GitSettings {
    /// Commit what each turn changed.
    pub commit: bool,
    /// Work on a new branch made from HEAD, or stay on the current one.
    pub branch: BranchMode,
}

impl Default for GitSettings {
    fn default() -> Self {
        Self { commit: true, branch: BranchMode::New }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct ForgeSettings {
    /// Reopen a task whose pull request fails CI, conflicts or is asked for changes. Only where this machine opens pull requests for verified work by itself.
    pub follow_up: bool,
}

impl Default for ForgeSettings {
    fn default() -> Self {
        Self { follow_up: true }
    }
}

/// How a project's tasks run together. `limits` bound each of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct BacklogSettings {
    /// Tasks that run at once. Two to four work best, and quota usually binds first.
    #[schemars(range(min = 1, max = 16))]
    pub lanes: u32,
    /// Dollars billed for all tasks together, planning included. Unless it is set, the tasks and the project's own run share one ceiling.
    #[schemars(range(min = 0))]
    pub max_cost_usd: Option<f64>,
    /// Input and output tokens of all tasks together. Unless it is set, they share the run's ceiling.
    pub max_tokens: Option<u64>,
    /// Merge and check the completed tasks during the night, and give one that does not fit back to its team.
    pub integrate: bool,
    /// Land a task with its own commits, or as one commit.
    pub land: LandAs,
    /// The config gives no `max_cost_usd`, so it is that of `limits`, and bounds the own run too.
    #[serde(skip)]
    pub shares_cost: bool,
    #[serde(skip)]
    pub shares_tokens: bool,
}

impl BacklogSettings {
    /// The figures of `spend` on which the tasks and the project's own run have one ceiling.
    pub(crate) fn shared_part(&self, spend: Spend) -> Spend {
        let mut part = Spend::default();
        if self.shares_cost {
            (part.cost_usd, part.assumed_usd) = (spend.cost_usd, spend.assumed_usd);
        }
        if self.shares_tokens {
            (part.input_tokens, part.output_tokens) = (spend.input_tokens, spend.output_tokens);
        }
        part
    }
}

impl Settings {
    /// With these checks after the project's.
    pub(crate) fn with_checks(&self, more: &[String]) -> Self {
        let mut settings = self.clone();
        settings.checks.extend(more.iter().filter(|it| !self.checks.contains(it)).cloned());
        settings
    }

    /// Gives the tasks the project's ceilings where the config, which is `written`, has none for them.
    pub(crate) fn share_ceilings(&mut self, written: &serde_json::Value) {
        let (backlog, lacks) = (&mut self.backlog, |key| written["backlog"].get(key).is_none());
        (backlog.shares_cost, backlog.shares_tokens) = (lacks("maxCostUsd"), lacks("maxTokens"));
        if backlog.shares_cost {
            backlog.max_cost_usd = self.limits.max_cost_usd;
        }
        if backlog.shares_tokens {
            backlog.max_tokens = self.limits.max_tokens;
        }
    }
}

impl Default for BacklogSettings {
    fn default() -> Self {
        let Limits { max_cost_usd, max_tokens, .. } = Limits::default();
        Self {
            lanes: 1,
            max_cost_usd,
            max_tokens,
            integrate: true,
            land: LandAs::Merge,
            shares_cost: true,
            shares_tokens: true,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "lowercase")]
pub enum LandAs {
    Merge,
    Squash,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "lowercase")]
pub enum BranchMode {
    New,
    Current,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
pub struct OwnProvider {
    /// A plain program that reads the prompt on stdin, or an ACP agent.
    pub kind: OwnProviderKind,
    /// The program and its arguments.
    #[schemars(length(min = 1))]
    pub command: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "lowercase")]
pub enum OwnProviderKind {
    Command,
    Acp,
}

/// The settings of this machine, which no repository can change.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct MachineSettings {
    /// Suspend the machine a minute after a run completes, if no other run is active.
    pub suspend_on_completion: bool,
    /// When AutoDev pushes a run's branch and opens its pull request without being asked.
    pub pull_requests: super::PullRequests,
    pub notify: Notify,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(default)]
pub struct Notify {
    /// What you are told of.
    pub on: Vec<NotifyKind>,
    /// Show a system notification.
    pub desktop: bool,
    /// A URL that is sent each notification as JSON, by POST.
    #[schemars(pattern("^https?://"))]
    pub webhook: Option<String>,
    /// A program and its arguments; it reads the same JSON on stdin.
    #[schemars(length(min = 1))]
    pub command: Option<Vec<String>>,
}

impl Default for Notify {
    fn default() -> Self {
        use NotifyKind::*;
        let on = vec![Turn, Gate, Notice, Completed, Paused, Error];
        Self { on, desktop: true, webhook: None, command: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, TS)]
#[serde(rename_all = "lowercase")]
pub enum NotifyKind {
    Turn,
    Gate,
    Notice,
    Completed,
    Paused,
    Error,
}
