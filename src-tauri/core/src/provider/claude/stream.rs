//! Reads Claude Code's `stream-json` events.

use std::time::Duration;

use serde_json::Value;

use super::plan::PlanLimits;
use crate::model::{Outcome, Session, Usage};
use crate::provider::activity::{self, Doing};
use crate::provider::dialogue::{Dialogue, Exit, Step};
use crate::provider::failure::{self, Failure};
use crate::provider::lines::{self, items, sum, text};
use crate::provider::{Call, Finished, Progress, mcp};

const INPUT: &[&str] = &["input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"];
const MODEL_INPUT: &[&str] = &["inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens"];

pub struct Stream<'a> {
    call: Call<'a>,
    /// Its meter holds the session's cost so far, which is the only total that the CLI gives.
    session: Option<Session>,
    /// What `result` events have accounted for.
    settled: Option<Usage>,
    /// The tokens of the requests since then, and the id and tokens of the newest of them.
    streamed: Usage,
    request: (String, Usage),
    plan: PlanLimits,
    on_api_key: bool,
    /// The kind of the last API error.
    error: String,
    result: Value,
    began: bool,
    /// Why the turn cannot do its work, however well it ends.
    obstacle: Option<Outcome>,
}

impl<'a> Stream<'a> {
    /// `earlier` is what an earlier process of the same turn used.
    pub fn new(call: Call<'a>, earlier: Option<Usage>) -> Self {
        Self {
            call,
            session: call.session.cloned(),
            settled: earlier,
            streamed: Usage::default(),
            request: Default::default(),
            plan: PlanLimits::default(),
            on_api_key: false,
            error: String::new(),
            result: Value::Null,
            began: false,
            obstacle: None,
        }
    }

    fn event(&mut self, mut event: Value, steps: &mut Vec<Step>) {
        let root = self.call.root;
        match (text(&event, "/type"), text(&event, "/subtype")) {
            ("system", "init") => self.init(&event, steps),
            ("system", "api_retry") => {
                steps.push(Doing::Retrying(&text(&event, "/error").replace('_', " ")).step(root));
            }
            ("system", "model_fallback") => {
                steps.push(Step::warning(format!("Claude Code: {}", text(&event, "/content"))));
            }
            ("assistant", _) if event["error"].is_string() => {
                self.error = text(&event, "/error").to_owned();
            }
            ("assistant", _) => {
                let blocks = items(&event["message"]["content"]);
                steps.extend(blocks.iter().filter_map(doing).map(|doing| doing.step(root)));
                self.count(text(&event, "/message/id"), &event["message"]["usage"]);
            }
            ("stream_event", _) => return self.partial(&event["event"], steps),
            ("rate_limit_event", _) => self.plan.learn(event["rate_limit_info"].take()),
            ("system", "permission_denied") => self.denied(text(&event, "/tool_name"), steps),
            ("result", _) => {
                let denials = items(&event["permission_denials"]);
                denials.iter().for_each(|denial| self.denied(text(denial, "/tool_name"), steps));
                let refused: Vec<_> = denials.iter().map(refused).collect();
                steps.extend(Step::refusals(&self.call, &refused));
                self.settle(&event);
                self.result = event;
                steps.extend(self.usage().map(Progress::Usage).map(Step::Report));
                steps.extend(self.session.clone().map(Progress::Session).map(Step::Report));
                return steps.push(Step::EndWithin(Duration::from_secs(10)));
            }
            _ => return,
        }
        steps.extend(self.usage().map(Progress::Usage).map(Step::Report));
    }

    fn init(&mut self, event: &Value, steps: &mut Vec<Step>) {
        self.began = true;
        self.on_api_key |= !matches!(text(event, "/apiKeySource"), "none" | "");
        let id = text(event, "/session_id");
        if self.session.as_ref().is_none_or(|session| session.id != id) {
            let meter = Usage { cost_usd: Some(0.0), ..Usage::default() };
            self.session = Some(Session { id: id.to_owned(), meter });
        }
        steps.extend(self.session.clone().map(Progress::Session).map(Step::Report));
        let Some(servers) = event["mcp_servers"].as_array() else { return };
        let status = servers.iter().find(|server| server["name"] == mcp::OURS);
        let is_ours = |tool: &Value| tool.as_str().is_some_and(is_our_tool);
        let hidden = event["tools"].as_array().is_some_and(|tools| !tools.iter().any(is_ours));
        match status.map(|server| text(server, "/status")) {
            Some("failed") => {
                let message = "Claude Code could not start AutoDev's MCP server.".into();
                self.give_up(Outcome::Failed { message }, steps);
            }
            None | Some("disabled") => {
                let fix = "Allow the server `autodev` in your Claude Code settings: see `allowedMcpServers` and `deniedMcpServers`.";
                let said = "Its settings block AutoDev's MCP server.";
                self.give_up(failure::unusable(&self.call, said, fix), steps);
            }
            Some("connected") if hidden => self.tools_denied(steps),
            Some(_) => {}
        }
    }

    /// Without the tools that end a turn, no turn counts. The others can be done without.
    fn denied(&mut self, tool: &str, steps: &mut Vec<Step>) {
        if matches!(activity::tool_of(mcp::OURS, tool), Some("post" | "propose_done" | "verdict")) {
            self.tools_denied(steps);
        }
    }

    fn tools_denied(&mut self, steps: &mut Vec<Step>) {
        let fix = "Take the rule that matches `mcp__autodev` out of `permissions.ask` or `permissions.deny` in your Claude Code settings.";
        let said = "Its settings refuse AutoDev's tools.";
        self.give_up(failure::unusable(&self.call, said, fix), steps);
    }

    /// It would go on without the tools, and the turn would be paid for and lost.
    fn give_up(&mut self, obstacle: Outcome, steps: &mut Vec<Step>) {
        self.obstacle.get_or_insert(obstacle);
        steps.push(Step::EndWithin(Duration::ZERO));
    }

    fn partial(&mut self, event: &Value, steps: &mut Vec<Step>) {
        match text(event, "/type") {
            "message_start" => {
                self.count(text(event, "/message/id"), &event["message"]["usage"]);
                steps.push(Doing::Thinking.step(self.call.root));
            }
            "message_delta" => self.count(&self.request.0.clone(), &event["usage"]),
            _ => return,
        }
        steps.extend(self.usage().map(Progress::Usage).map(Step::Report));
    }

    /// A request's tokens are told several times, each time as its total so far.
    fn count(&mut self, id: &str, usage: &Value) {
        if self.request.0 != id {
            self.request = (id.to_owned(), Usage::default());
        }
        let known = &mut self.request.1;
        let more = Usage {
            input_tokens: sum(usage, INPUT).saturating_sub(known.input_tokens),
            output_tokens: sum(usage, &["output_tokens"]).saturating_sub(known.output_tokens),
            ..Usage::default()
        };
        *known = known.plus(more);
        self.streamed = self.streamed.plus(more);
    }

    fn settle(&mut self, result: &Value) {
        // By model, it includes the requests of subagents and of compaction, which `usage` lacks.
        let models = result["model_usage_since_last_result"].as_object();
        let by_model = models.into_iter().flatten().map(|(_, model)| Usage {
            cost_usd: dollars(&model["costUSD"]),
            covered: false,
            input_tokens: sum(model, MODEL_INPUT),
            output_tokens: sum(model, &["outputTokens"]),
        });
        let mut used = by_model.reduce(Usage::plus).unwrap_or_else(|| Usage {
            input_tokens: sum(&result["usage"], INPUT),
            output_tokens: sum(&result["usage"], &["output_tokens"]),
            ..Usage::default()
        });
        // The total also holds what a turn that was ended early never reported.
        if let (Some(session), Some(total)) =
            (&mut self.session, dollars(&result["total_cost_usd"]))
        {
            let before = session.meter.cost_usd.replace(total).filter(|before| *before <= total);
            let grown = before.map(|before| total - before);
            let own = used.cost_usd;
            used.cost_usd = grown.filter(|grown| *grown > own.unwrap_or(-1.0) + 1e-9).or(own);
        }
        if self.session.is_none() {
            used.cost_usd = used.cost_usd.or(dollars(&result["total_cost_usd"]));
        }
        // It leaves out the request that it was interrupted in, which is paid for all the same.
        if is_aborted(result) && self.streamed.input_tokens > used.input_tokens {
            used = Usage { cost_usd: used.cost_usd.filter(|cost| *cost > 0.0), ..self.streamed };
        }
        self.settled = Some(self.settled.unwrap_or_default().plus(used));
        self.streamed = Usage::default();
    }

    fn usage(&self) -> Option<Usage> {
        let streamed = Some(self.streamed).filter(|usage| *usage != Usage::default());
        let usage = self.settled.into_iter().chain(streamed).reduce(Usage::plus)?;
        let subscribed = self.plan.exists() || self.settled.is_some_and(|usage| usage.covered);
        Some(Usage { covered: subscribed && !self.on_api_key && !self.plan.overage, ..usage })
    }

    fn outcome(&self, exit: &Exit) -> Outcome {
        let result = &self.result;
        if let Some(obstacle) = &self.obstacle {
            return obstacle.clone();
        }
        if !self.began && exit.stderr.contains("root/sudo") {
            return Outcome::Unusable {
                message: "Claude Code refuses `confinement: loose` to the root user.".into(),
                fix: "Use `confinement: standard`, or run AutoDev as another user.".into(),
            };
        }
        if result.is_null() {
            return exit.failure_of_cli("Claude Code");
        }
        if result["prompt_ending"]["kind"] == "blocked_by_hook" {
            // What follows is the whole prompt.
            let said = text(result, "/result").split("\n\n").next().unwrap_or_default();
            let fix = "Change or remove that hook in your Claude Code settings.";
            return failure::unusable(&self.call, said, fix);
        }
        if is_aborted(result) {
            return Outcome::Failed { message: "Claude Code was interrupted.".into() };
        }
        // `subtype` says "success" for most errors.
        if result["is_error"] != true && !text(result, "/subtype").starts_with("error") {
            return Outcome::Done;
        }
        let said = result["result"].as_str().unwrap_or_else(|| text(result, "/errors/0"));
        let said = if said.is_empty() { text(result, "/subtype") } else { said };
        if result["subtype"] == "error_max_budget_usd" {
            return Outcome::BudgetSpent;
        }
        match text(result, "/startup_failure_reason") {
            "org_config_required_unavailable" => {
                return Failure::Outage.outcome(&self.call, said, None);
            }
            reason
                if reason.is_empty()
                    || reason.contains("resume")
                    || reason.starts_with("session") => {}
            _ => {
                let fix = "Run `claude` in a terminal, and fix what keeps it from starting.";
                return failure::unusable(&self.call, said, fix);
            }
        }
        if self.call.session.is_some() && !self.began {
            return Outcome::SessionLost { message: format!("Claude Code: {said}") };
        }
        self.failure(said).outcome(&self.call, said, self.plan.resets_at())
    }

    fn failure(&self, said: &str) -> Failure {
        let status = self.result["api_error_status"].as_u64();
        match (text(&self.result, "/terminal_reason"), self.error.as_str()) {
            ("prompt_too_long", _) => Failure::Overflow,
            (_, "rate_limit") => self.plan.limit(),
            (_, "billing_error") => Failure::NoCredit,
            (_, "account_on_hold" | "verification_required" | "oauth_org_not_allowed") => {
                Failure::Account
            }
            _ if self.result["api_error_code"] == "account_on_hold" => Failure::Account,
            (_, "cloud_credential_error") => Failure::CloudLogin,
            (_, "authentication_failed") => Failure::LoggedOut,
            (_, "server_error" | "overloaded") => Failure::Outage,
            (_, "model_not_found") => Failure::NoSuchModel,
            // Without an API error, `result` may be the model's own last words.
            (reason, "") if reason != "api_error" && status.is_none() => Failure::Other,
            _ => Failure::of(status, said),
        }
    }
}

impl Dialogue for Stream<'_> {
    fn open(&mut self, steps: &mut Vec<Step>) {
        // A mention attaches the image, and lets the CLI shrink one that is too large to send.
        let mentions: String = self.call.images().map(|path| format!("\n@\"{path}\"")).collect();
        let prompt = [self.call.prompt, &mentions].concat();
        // SIGTERM ends it without its result, which alone holds the cost.
        steps.extend([Step::InterruptFirst, Step::Write(prompt.into()), Step::CloseInput]);
    }

    fn hear(&mut self, output: &[u8], steps: &mut Vec<Step>) {
        lines::each(output).filter_map(lines::object).for_each(|event| self.event(event, steps));
    }

    fn finish(self: Box<Self>, exit: &Exit) -> Finished {
        let (outcome, usage, quota) = (self.outcome(exit), self.usage(), self.plan.windows());
        Finished { outcome, usage, quota, session: self.session }
    }
}

/// "Bash: git push", of an entry in `permission_denials`.
fn refused(denial: &Value) -> String {
    let tool = text(denial, "/tool_name");
    let about =
        ["command", "file_path", "url"].iter().find_map(|key| denial["tool_input"][key].as_str());
    about.map_or_else(|| tool.to_owned(), |about| format!("{tool}: {about}"))
}

fn doing(block: &Value) -> Option<Doing<'_>> {
    let input = |key: &str| block["input"][key].as_str().unwrap_or_default();
    Some(match (text(block, "/type"), text(block, "/name")) {
        ("text", _) => Doing::Saying(text(block, "/text")),
        ("tool_use", "Read") => Doing::Reading(input("file_path")),
        ("tool_use", "Edit" | "Write") => Doing::Editing(input("file_path")),
        ("tool_use", "NotebookEdit") => Doing::Editing(input("notebook_path")),
        ("tool_use", "Bash") => Doing::Running(input("command")),
        ("tool_use", "Grep" | "Glob") => Doing::Searching(input("pattern")),
        ("tool_use", "WebSearch") => Doing::Searching(input("query")),
        ("tool_use", "WebFetch") => Doing::Fetching(input("url")),
        ("tool_use", tool) => Doing::Using(tool),
        _ => return None,
    })
}

fn dollars(value: &Value) -> Option<f64> {
    value.as_f64().filter(|amount| *amount >= 0.0)
}

fn is_aborted(result: &Value) -> bool {
    text(result, "/terminal_reason").starts_with("aborted")
}

fn is_our_tool(name: &str) -> bool {
    activity::tool_of(mcp::OURS, name).is_some()
}
