//! Reads the events of `codex exec --json`.

use std::time::Duration;

use serde_json::Value;

use super::rollout::{self, Rollout};
use crate::model::{Outcome, Session, Usage};
use crate::provider::activity::Doing;
use crate::provider::dialogue::{Dialogue, Exit, Step};
use crate::provider::failure::{self, Failure};
use crate::provider::lines::{self, text};
use crate::provider::{Call, Finished, Progress};
use crate::sys::clock;

/// Gives what is recorded of the thread with this id.
type ReadRollout = Box<dyn FnMut(&str) -> Rollout>;

pub struct Events<'a> {
    call: Call<'a>,
    read_rollout: ReadRollout,
    rollout: Rollout,
    thread: Option<String>,
    /// The thread's tokens, earlier turns included.
    total: Option<Usage>,
    /// How the turn ended: well, or with an error's message.
    end: Option<Result<(), String>>,
}

impl<'a> Events<'a> {
    pub fn new(call: Call<'a>, read_rollout: ReadRollout) -> Self {
        Self {
            call,
            read_rollout,
            rollout: Rollout::default(),
            thread: None,
            total: None,
            end: None,
        }
    }

    fn event(&mut self, event: &Value, steps: &mut Vec<Step>) {
        let root = self.call.root;
        match text(event, "/type") {
            "thread.started" => {
                self.thread = Some(text(event, "/thread_id").to_owned());
                steps.push(match self.session() {
                    Some(session) => Step::Report(Progress::Session(session)),
                    None => Step::EndWithin(Duration::ZERO),
                });
            }
            "turn.started" => steps.push(Doing::Thinking.step(root)),
            "item.started" => steps.extend(self.doing(&event["item"])),
            "item.completed" => {
                if event["item"]["type"] == "agent_message" {
                    steps.push(Doing::Saying(text(event, "/item/text")).step(root));
                }
                self.consult_rollout();
                self.report(steps);
            }
            // Not fatal: it is how retries are told.
            "error" => steps.push(Doing::Saying(text(event, "/message")).step(root)),
            "turn.completed" => {
                self.total = rollout::tokens(&event["usage"]).or(self.total);
                self.end = Some(Ok(()));
                self.report(steps);
            }
            "turn.failed" => self.end = Some(Err(text(event, "/error/message").to_owned())),
            _ => {}
        }
        if self.end.is_some() {
            steps.push(Step::EndWithin(Duration::from_secs(10)));
        }
    }

    fn doing(&self, item: &Value) -> Option<Step> {
        let (command, tool);
        let doing = match text(item, "/type") {
            "command_execution" => {
                command = without_shell(text(item, "/command"));
                Doing::Running(&command)
            }
            "file_change" => Doing::Editing(text(item, "/changes/0/path")),
            "mcp_tool_call" => {
                tool = format!("{}.{}", text(item, "/server"), text(item, "/tool"));
                Doing::Using(&tool)
            }
            "web_search" => Doing::Searching(text(item, "/query")),
            _ => return None,
        };
        Some(doing.step(self.call.root))
    }

    fn consult_rollout(&mut self) {
        let Some(thread) = &self.thread else { return };
        self.rollout = (self.read_rollout)(thread);
        if self.end != Some(Ok(())) {
            self.total = self.rollout.tokens.or(self.total);
        }
    }

    /// The meter moves with the usage, so that a turn that is cut short is not counted again.
    fn report(&self, steps: &mut Vec<Step>) {
        if let Some((usage, session)) = self.usage().zip(self.session()) {
            steps.extend([Progress::Usage(usage), Progress::Session(session)].map(Step::Report));
        }
    }

    fn meter(&self) -> Usage {
        self.call.session.map(|session| session.meter).unwrap_or_default()
    }

    /// Given an id that it does not know, Codex may start a new thread and say nothing.
    fn began_another_thread(&self) -> bool {
        self.call.session.zip(self.thread.as_ref()).is_some_and(|(asked, got)| asked.id != *got)
    }

    fn session(&self) -> Option<Session> {
        let session =
            Session { id: self.thread.clone()?, meter: self.total.unwrap_or(self.meter()) };
        (!self.began_another_thread()).then_some(session)
    }

    fn usage(&self) -> Option<Usage> {
        let (total, before) = (self.total?, self.meter());
        let input = total.input_tokens.checked_sub(before.input_tokens);
        let output = total.output_tokens.checked_sub(before.output_tokens);
        // The count starts again from nothing after an overflow.
        let (input_tokens, output_tokens) =
            input.zip(output).unwrap_or((total.input_tokens, total.output_tokens));
        let covered = !self.rollout.windows.is_empty();
        Some(Usage { cost_usd: None, covered, input_tokens, output_tokens })
    }

    fn outcome(&self, exit: &Exit) -> Outcome {
        let unknown = self.thread.is_none() && exit.stderr.contains("no rollout found");
        match &self.end {
            _ if unknown || self.began_another_thread() => {
                Outcome::SessionLost { message: "Codex no longer has the session.".into() }
            }
            Some(Ok(())) => Outcome::Done,
            Some(Err(said)) => {
                let full =
                    self.rollout.windows.iter().filter(|window| window.used_percent >= 100.0);
                let exact = full.filter_map(|window| window.resets_at).max();
                let resets_at = exact.or_else(|| failure::reset_in(said, clock::now()));
                self.failure(said).outcome(&self.call, said, resets_at)
            }
            None => exit.failure_of_cli("Codex"),
        }
    }

    fn failure(&self, said: &str) -> Failure {
        let worded = Failure::of(None, said);
        let of_one_model = said.contains("usage limit for ")
            || self
                .rollout
                .windows
                .iter()
                .any(|window| window.model.is_some() && window.used_percent >= 100.0);
        let failure = match self.rollout.error.as_str() {
            // An account without credit is recorded as a usage limit, but never resets.
            _ if said.starts_with("Quota exceeded") => Failure::NoCredit,
            _ if matches!(worded, Failure::NoCredit | Failure::SpendLimit) => worded,
            error if error.ends_with("spend_limit_exceeded") => Failure::SpendLimit,
            "model_not_found" => Failure::NoSuchModel,
            "usage_limit_exceeded" => Failure::Limit,
            "context_window_exceeded" => Failure::Overflow,
            "server_overloaded" | "internal_server_error" => Failure::Outage,
            "unauthorized" => Failure::LoggedOut,
            _ => worded,
        };
        if failure == Failure::Limit && of_one_model { Failure::ModelLimit } else { failure }
    }
}

impl Dialogue for Events<'_> {
    fn open(&mut self, steps: &mut Vec<Step>) {
        steps.extend([Step::Write(self.call.prompt.into()), Step::CloseInput]);
    }

    fn hear(&mut self, output: &[u8], steps: &mut Vec<Step>) {
        lines::each(output).filter_map(lines::object).for_each(|event| self.event(&event, steps));
    }

    fn finish(mut self: Box<Self>, exit: &Exit) -> Finished {
        self.consult_rollout();
        let (outcome, usage, session) = (self.outcome(exit), self.usage(), self.session());
        Finished { outcome, usage, session, quota: self.rollout.windows }
    }
}

/// `cargo test`, of `/bin/bash -lc 'cargo test'`.
fn without_shell(command: &str) -> String {
    match shlex::split(command).as_deref() {
        Some([_, flag, line]) if flag == "-lc" || flag == "-c" => line.clone(),
        _ => command.to_owned(),
    }
}
