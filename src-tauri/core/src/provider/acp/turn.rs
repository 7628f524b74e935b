//! What happens between a prompt and its answer: tools, tokens and retries.

use std::collections::HashMap;
use std::time::Duration;

use chrono::TimeDelta;
use serde_json::{Value, json};

use super::profile::Profile;
use super::tool_call::ToolCall;
use crate::model::text::{code, first_chars, headline};
use crate::model::{Outcome, Usage};
use crate::provider::activity::Doing;
use crate::provider::dialogue::Step;
use crate::provider::failure::{self, Failure};
use crate::provider::lines::{items, sum, text};
use crate::provider::{Call, Progress};
use crate::sys::clock;

/// Failed calls in a row that pass for a blip. The agents themselves would go on for minutes.
const RETRIES: u32 = 2;
/// How often a turn is prompted again after a refusal ended it.
const FURTHER_PROMPTS: u32 = 10;
const MINUTE: Duration = Duration::from_secs(60);

pub struct Turn<'a> {
    call: Call<'a>,
    profile: &'static Profile,
    /// The calls that have not ended, by id.
    tools: HashMap<String, ToolCall>,
    /// The tokens that came with updates, and those that came with the answers to prompts.
    streamed: Option<Usage>,
    answered: Option<Usage>,
    /// All that was refused, and how much of that the agent is known to have got over.
    refused: Vec<String>,
    got_over: usize,
    further_prompts: u32,
    /// What the session has cost, earlier turns included.
    session_cost: Option<f64>,
    /// The start of the last piece of its answer, if nothing has come after it.
    last_words: String,
    /// How many calls have failed in a row, and what the last one means.
    retrying: Option<(u32, Outcome)>,
}

impl<'a> Turn<'a> {
    pub fn new(call: Call<'a>, profile: &'static Profile) -> Self {
        Self {
            call,
            profile,
            tools: HashMap::new(),
            streamed: None,
            answered: None,
            refused: Vec::new(),
            got_over: 0,
            further_prompts: 0,
            session_cost: None,
            last_words: String::new(),
            retrying: None,
        }
    }

    pub fn update(&mut self, update: &Value, steps: &mut Vec<Step>) {
        if let Some(error) = (self.profile.retry_in_update)(update) {
            return self.retry(error, steps);
        }
        let before = self.usage();
        if let Some(call) = tokens(&update["_meta"]["usage"]) {
            self.streamed = Some(self.streamed.unwrap_or_default().plus(call));
        }
        match text(update, "/sessionUpdate") {
            "tool_call" | "tool_call_update" => self.tool(update, steps),
            "agent_message_chunk" | "agent_thought_chunk" => {
                self.retrying = None;
                self.last_words = first_chars(text(update, "/content/text"), 1000).to_owned();
                if !self.last_words.is_empty() {
                    self.went_on();
                }
                if self.tools.is_empty() {
                    steps.push(Doing::Thinking.step(self.call.root));
                }
            }
            // Its other figures are how full the context is, which is not spend.
            "usage_update" if update["cost"]["currency"] == "USD" => {
                // A model that has no price is reported to cost nothing.
                let cost = update["cost"]["amount"].as_f64().filter(|cost| *cost > 0.0);
                self.session_cost = cost.into_iter().chain(self.session_cost).reduce(f64::max);
            }
            _ => {}
        }
        let usage = self.usage().filter(|usage| Some(*usage) != before);
        steps.extend(usage.map(Progress::Usage).map(Step::Report));
    }

    fn tool(&mut self, told: &Value, steps: &mut Vec<Step>) {
        self.retrying = None;
        self.last_words.clear();
        let id = text(told, "/toolCallId");
        if matches!(text(told, "/status"), "completed" | "failed") {
            self.tools.remove(id);
            return;
        }
        if told["sessionUpdate"] == "tool_call" {
            self.went_on();
        }
        let tool = self.tools.entry(id.to_owned()).or_default();
        tool.learn(told);
        steps.push(tool.doing().step(self.call.root));
    }

    /// The answer to a request for permission. It holds for this call alone, so that none is saved.
    pub fn permit(&mut self, request: &Value, steps: &mut Vec<Step>) -> Value {
        let id = text(request, "/toolCall/toolCallId");
        let mut tool = self.tools.remove(id).unwrap_or_default();
        tool.learn(&request["toolCall"]);
        let allowed = tool.is_allowed(&self.call);
        if allowed {
            steps.push(tool.doing().step(self.call.root));
            self.tools.insert(id.to_owned(), tool);
        } else {
            self.refused.push(headline(&tool.summary(), 200));
        }
        let kind = if allowed { "allow_once" } else { "reject_once" };
        match items(&request["options"]).iter().find(|option| option["kind"] == kind) {
            Some(option) => json!({"outcome": "selected", "optionId": option["optionId"]}),
            None => json!({"outcome": "cancelled"}),
        }
    }

    fn went_on(&mut self) {
        if !self.profile.stops_at_refusal {
            self.got_over = self.refused.len();
        }
    }

    pub fn refused(&self) -> &[String] {
        &self.refused
    }

    /// The prompt with which the turn goes on, if a refusal ended it. Such an agent takes a refusal
    /// for a person who wants to speak.
    pub fn after_refusal(&mut self, result: &Value, outcome: &Outcome) -> Option<String> {
        let stopped = *outcome == Outcome::Done || result["stopReason"] == "cancelled";
        let refused = &self.refused[std::mem::replace(&mut self.got_over, self.refused.len())..];
        if !stopped || refused.is_empty() || self.further_prompts == FURTHER_PROMPTS {
            return None;
        }
        self.further_prompts += 1;
        self.tools.clear();
        self.last_words.clear();
        let list: Vec<_> = refused.iter().map(|what| code(what)).collect();
        Some(format!(
            "AutoDev refused {}, which your access does not allow. Nobody has cancelled your turn. \
             Do not try that again: go on without it, and end the turn with one of AutoDev's tools.",
            list.join(", ")
        ))
    }

    pub fn retry(&mut self, error: &str, steps: &mut Vec<Step>) {
        let failures = self.retrying.take().map_or(0, |(failures, _)| failures);
        self.retrying = Some((failures + 1, self.judge(error)));
        steps.push(Doing::Retrying(error).step(self.call.root));
    }

    pub fn retried(&self) -> Option<Outcome> {
        self.retrying.as_ref().map(|(_, outcome)| outcome.clone())
    }

    pub fn is_hopeless(&self) -> bool {
        match &self.retrying {
            Some((_, Outcome::Limited { resets_at: Some(reset), .. }))
                if *reset - clock::now() > TimeDelta::minutes(1) =>
            {
                true
            }
            Some((failures, _)) => *failures > RETRIES,
            None => false,
        }
    }

    pub fn patience(&self) -> Option<Duration> {
        match self.retrying {
            // It is obeying a long `Retry-After`, of which it says nothing.
            Some((_, Outcome::Limited { .. })) => Some(MINUTE),
            _ if self.tools.is_empty() => Some(15 * MINUTE),
            // A build may be silent for as long as the turn may last.
            _ if self.tools.values().any(ToolCall::is_command) => None,
            _ => Some(30 * MINUTE),
        }
    }

    pub fn end(&mut self, result: &Value) -> Outcome {
        self.retrying = None;
        let reported = tokens(&result["usage"]);
        let earlier = if self.profile.usage_is_cumulative { None } else { self.answered };
        self.answered =
            reported.map(|usage| usage.plus(earlier.unwrap_or_default())).or(self.answered);
        let error =
            self.profile.error_prefix.and_then(|prefix| self.last_words.strip_prefix(prefix));
        // A model can begin with those words too, but then the turn has its tokens.
        let in_its_words =
            |error: &str| self.profile.error_words.iter().any(|words| error.contains(words));
        if let Some(error) = error.filter(|error| reported.is_none() || in_its_words(error)) {
            return self.judge(error);
        }
        match text(result, "/stopReason") {
            "end_turn" => Outcome::Done,
            reason => {
                Failure::Other.outcome(&self.call, &format!("It stopped with `{reason}`."), None)
            }
        }
    }

    fn judge(&self, error: &str) -> Outcome {
        Failure::of(None, error).outcome(&self.call, error, failure::reset_in(error, clock::now()))
    }

    pub fn meter(&self) -> Usage {
        Usage { cost_usd: self.session_cost.or(self.cost_before()), ..Usage::default() }
    }

    fn cost_before(&self) -> Option<f64> {
        self.call.session?.meter.cost_usd
    }

    pub fn usage(&self) -> Option<Usage> {
        let since =
            |total| total - self.cost_before().filter(|before| *before <= total).unwrap_or(0.0);
        let cost = self
            .session_cost
            .map(|total| Usage { cost_usd: Some(since(total)), ..Usage::default() });
        let tokens = self.streamed.into_iter().chain(self.answered);
        let tokens =
            tokens.max_by_key(|usage| usage.input_tokens.saturating_add(usage.output_tokens));
        tokens.into_iter().chain(cost).reduce(Usage::plus)
    }
}

/// Agents differ in whether cached and thought tokens are inside the other counts; the total tells.
fn tokens(usage: &Value) -> Option<Usage> {
    let total = sum(usage, &["totalTokens"]).max(sum(usage, &["inputTokens", "outputTokens"]));
    let not_input = total - sum(usage, &["inputTokens"]);
    let output_tokens = sum(usage, &["outputTokens", "thoughtTokens"]).min(not_input);
    (total > 0).then(|| Usage {
        input_tokens: total - output_tokens,
        output_tokens,
        ..Usage::default()
    })
}
