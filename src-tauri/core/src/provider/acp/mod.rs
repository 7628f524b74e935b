//! One turn over the Agent Client Protocol, version 1: a process, a session and a prompt.

mod opencode;
pub mod profile;
mod qwen;
#[cfg(test)]
mod tests;
mod tool_call;
mod turn;

use std::process::Command;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::dialogue::{Dialogue, Exit, Step};
use super::failure::{self, Failure};
use super::lines::{self, items, text};
use super::{Call, Finished, Progress, mcp};
use crate::model::{Outcome, Result, Session};
use crate::sys::{clock, disk};
use profile::{Profile, Scratch};
use turn::Turn;

const VERSION: u64 = 1;
const AUTH_REQUIRED: i64 = -32000;
const METHOD_NOT_FOUND: i64 = -32601;
const INVALID_PARAMS: i64 = -32602;

/// The request that is waiting for its answer.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Awaiting {
    Initialize,
    Session,
    Model,
    Effort,
    Prompt,
    Nothing,
}

pub struct Client<'a> {
    call: Call<'a>,
    profile: &'static Profile,
    /// The content blocks of the attached images.
    images: Vec<Value>,
    awaiting: Awaiting,
    requests: u64,
    capabilities: Value,
    session_id: Option<String>,
    /// The session's `configOptions`.
    options: Value,
    turn: Turn<'a>,
    /// A prompt was sent, so updates are no longer history that a loaded session replays.
    prompted: bool,
    outcome: Option<Outcome>,
    _scratch: Scratch,
}

pub fn prepare<'a>(
    call: &Call<'a>,
    profile: &'static Profile,
    command: &mut Command,
) -> Result<Client<'a>> {
    let scratch = (profile.launch)(call, command)?;
    let block = |path: &str| {
        let bytes = disk::read(path.as_ref()).ok()??;
        let kind = infer::get(&bytes)?.mime_type();
        Some(json!({"type": "image", "mimeType": kind, "data": BASE64_STANDARD.encode(bytes)}))
    };
    Ok(Client {
        call: *call,
        profile,
        images: call.images().filter_map(block).collect(),
        awaiting: Awaiting::Nothing,
        requests: 0,
        capabilities: Value::Null,
        session_id: None,
        options: Value::Null,
        turn: Turn::new(*call, profile),
        prompted: false,
        outcome: None,
        _scratch: scratch,
    })
}

impl Client<'_> {
    fn ask(&mut self, awaiting: Awaiting, method: &str, mut params: Value, steps: &mut Vec<Step>) {
        (self.awaiting, self.requests) = (awaiting, self.requests + 1);
        if let Some(id) = &self.session_id {
            params["sessionId"] = json!(id);
        }
        let mut request = json!({"id": self.requests, "method": method});
        request["params"] = params;
        steps.push(send(request));
    }

    fn message(&mut self, message: &Value, steps: &mut Vec<Step>) {
        let (id, params) = (&message["id"], &message["params"]);
        match message["method"].as_str() {
            Some("session/update") if self.prompted => {
                self.turn.update(&params["update"], steps);
            }
            Some("session/request_permission") => {
                let outcome = self.turn.permit(params, steps);
                steps.push(send(json!({"id": id, "result": {"outcome": outcome}})));
            }
            Some(_) if id.is_null() => {}
            Some(_) => {
                let error = json!({"code": METHOD_NOT_FOUND, "message": "Method not found"});
                steps.push(send(json!({"id": id, "error": error})));
            }
            None if *id != self.requests => {}
            None if message["error"].is_null() => self.answered(&message["result"], steps),
            None => self.refused(&message["error"], steps),
        }
    }

    fn answered(&mut self, result: &Value, steps: &mut Vec<Step>) {
        if result["configOptions"].is_array() {
            self.options = result["configOptions"].clone();
        }
        match self.awaiting {
            Awaiting::Initialize
                if result["protocolVersion"].as_u64().is_some_and(|it| it != VERSION) =>
            {
                let said = format!(
                    "It speaks version {} of the Agent Client Protocol, and AutoDev speaks version {VERSION}.",
                    result["protocolVersion"]
                );
                let fix =
                    "Update AutoDev, or install a release of the agent that speaks its version.";
                self.end(failure::unusable(&self.call, &said, fix), steps);
            }
            Awaiting::Initialize => {
                self.capabilities = result["agentCapabilities"].clone();
                self.open_session(steps);
            }
            Awaiting::Session => {
                self.session_id.get_or_insert_with(|| text(result, "/sessionId").to_owned());
                steps.extend(self.session().map(Progress::Session).map(Step::Report));
                self.choose_model(steps);
            }
            Awaiting::Model => self.choose_effort(steps),
            Awaiting::Effort => self.prompt(steps),
            Awaiting::Prompt => {
                let outcome = self.turn.end(result);
                match self.turn.after_refusal(result, &outcome) {
                    Some(text) if self.outcome.is_none() => {
                        self.send_prompt(vec![json!({"type": "text", "text": text})], steps)
                    }
                    _ => self.end(outcome, steps),
                }
            }
            Awaiting::Nothing => {}
        }
    }

    fn refused(&mut self, error: &Value, steps: &mut Vec<Step>) {
        let said = [text(error, "/message"), text(error, "/data/details")].join(" ");
        let said = said.trim_start_matches("Internal error").trim_start_matches(':').trim();
        let said = if said.is_empty() { "Internal error" } else { said };
        let status = error["code"].as_u64().filter(|code| (400..600).contains(code));
        let (code, worded) = (error["code"].as_i64(), Failure::of(status, said));
        let failure = match (self.awaiting, code, worded) {
            (Awaiting::Nothing, ..) => return,
            (Awaiting::Effort, ..) => return self.prompt_without_effort(steps),
            // Also if it asks for a login: an agent may want more to load a session than to open one.
            (Awaiting::Session, ..) if self.call.session.is_some() => {
                return self.lose_session(steps);
            }
            // To a prompt, some agents answer any failure with this code.
            (Awaiting::Prompt, Some(AUTH_REQUIRED), _) if worded != Failure::Other => worded,
            (_, Some(AUTH_REQUIRED), _) => Failure::LoggedOut,
            // Going on would send the code to a model that the user did not choose.
            (Awaiting::Model, Some(METHOD_NOT_FOUND), _) => {
                let fix = format!(
                    "Take `model` out of .autodev/participants/{}.md, and choose it in the agent's own settings.",
                    self.call.participant.id
                );
                let said = "It cannot be told which model to use.";
                return self.end(failure::unusable(&self.call, said, &fix), steps);
            }
            (Awaiting::Model, _, Failure::Other)
                if code == Some(INVALID_PARAMS) || said.to_lowercase().contains("model") =>
            {
                Failure::NoSuchModel
            }
            _ => worded,
        };
        self.end(failure.outcome(&self.call, said, failure::reset_in(said, clock::now())), steps);
    }

    fn open_session(&mut self, steps: &mut Vec<Step>) {
        let server = |mcp::Server { name, command, args, env }| {
            let env = env.into_iter().map(|(name, value)| json!({"name": name, "value": value}));
            json!({"name": name, "command": command, "args": args, "env": env.collect::<Value>()})
        };
        let servers =
            if self.profile.servers_by_flag { Vec::new() } else { mcp::servers(&self.call) };
        let servers: Value = servers.into_iter().map(server).collect();
        let params = json!({"cwd": self.call.root.to_string_lossy(), "mcpServers": servers});
        self.session_id = self.call.session.map(|session| session.id.clone());
        match self.session_id {
            None => self.ask(Awaiting::Session, "session/new", params, steps),
            Some(_) if self.loads() => self.ask(Awaiting::Session, "session/load", params, steps),
            Some(_) => self.lose_session(steps),
        }
    }

    /// The prompt was written for a session that remembers, so a new one needs another.
    fn lose_session(&mut self, steps: &mut Vec<Step>) {
        self.session_id = None;
        let message = format!("{} could not load the session.", self.call.name());
        self.end(Outcome::SessionLost { message }, steps);
    }

    fn option(&self, category: &str) -> Option<&Value> {
        items(&self.options).iter().find(|option| option["category"] == category)
    }

    fn choose_model(&mut self, steps: &mut Vec<Step>) {
        let (Some(model), false) = (self.call.model(), self.profile.model_by_flag) else {
            steps.extend(self.unasked_model());
            return self.choose_effort(steps);
        };
        let (method, params) = match self.option("model") {
            Some(option) => {
                ("session/set_config_option", json!({"configId": option["id"], "value": model}))
            }
            None => ("session/set_model", json!({"modelId": model})),
        };
        self.ask(Awaiting::Model, method, params, steps);
    }

    fn unasked_model(&self) -> Option<Step> {
        let model = text(self.option("model")?, "/currentValue");
        (model.starts_with(self.profile.unasked_models?) && self.call.session.is_none()).then(|| {
            Step::warning(format!(
                "{} sends your code to its hosted model {model}. Set `model` to choose another.",
                self.call.name()
            ))
        })
    }

    fn choose_effort(&mut self, steps: &mut Vec<Step>) {
        match (self.call.effort(), self.option("thought_level")) {
            (Some(effort), Some(option)) => {
                let params = json!({"configId": option["id"], "value": effort});
                self.ask(Awaiting::Effort, "session/set_config_option", params, steps);
            }
            _ => self.prompt_without_effort(steps),
        }
    }

    fn prompt_without_effort(&mut self, steps: &mut Vec<Step>) {
        if let Some(effort) = self.call.effort()
            && self.call.session.is_none()
        {
            let name = self.call.name();
            steps
                .push(Step::warning(format!("{name} has no effort `{effort}`, and uses its own.")));
        }
        self.prompt(steps);
    }

    fn prompt(&mut self, steps: &mut Vec<Step>) {
        let mut blocks = vec![json!({"type": "text", "text": self.call.prompt})];
        // An agent that takes none still has their paths, in the message.
        if self.capabilities["promptCapabilities"]["image"] == true {
            blocks.append(&mut self.images);
        }
        self.send_prompt(blocks, steps);
    }

    fn send_prompt(&mut self, blocks: Vec<Value>, steps: &mut Vec<Step>) {
        self.prompted = true;
        let mut params = json!({});
        params["prompt"] = blocks.into();
        self.ask(Awaiting::Prompt, "session/prompt", params, steps);
    }

    /// Cancels a prompt whose retries are not worth waiting for.
    fn give_up_if_hopeless(&mut self, steps: &mut Vec<Step>) {
        if self.outcome.is_none() && self.turn.is_hopeless() {
            self.outcome = self.turn.retried();
            let params = json!({"sessionId": self.session_id});
            steps.push(send(json!({"method": "session/cancel", "params": params})));
            steps.push(Step::EndWithin(Duration::from_secs(3)));
        }
    }

    /// The first outcome stands: a cancelled prompt may be answered as if it had ended well.
    fn end(&mut self, outcome: Outcome, steps: &mut Vec<Step>) {
        self.outcome.get_or_insert(outcome);
        self.awaiting = Awaiting::Nothing;
        steps.extend(Step::refusals(&self.call, self.turn.refused()));
        // Not every agent exits when its input closes.
        steps.extend([Step::CloseInput, Step::EndWithin(Duration::from_secs(1))]);
    }

    fn loads(&self) -> bool {
        self.capabilities["loadSession"] == true
    }

    fn session(&self) -> Option<Session> {
        self.loads().then_some(Session { id: self.session_id.clone()?, meter: self.turn.meter() })
    }
}

impl Dialogue for Client<'_> {
    fn open(&mut self, steps: &mut Vec<Step>) {
        let params = json!({
            "protocolVersion": VERSION,
            "clientCapabilities": {"fs": {"readTextFile": false, "writeTextFile": false}, "terminal": false},
            "clientInfo": {"name": "autodev", "version": env!("CARGO_PKG_VERSION")},
        });
        self.ask(Awaiting::Initialize, "initialize", params, steps);
    }

    fn hear(&mut self, output: &[u8], steps: &mut Vec<Step>) {
        for message in lines::each(output).filter_map(lines::object) {
            self.message(&message, steps);
            self.give_up_if_hopeless(steps);
        }
    }

    fn overhear(&mut self, output: &[u8], steps: &mut Vec<Step>) {
        for line in lines::each(output).map(lines::shown) {
            if let Some(error) = (self.profile.retry_in_stderr)(&line) {
                self.turn.retry(error, steps);
                self.give_up_if_hopeless(steps);
            }
        }
    }

    fn patience(&self) -> Option<Duration> {
        match self.awaiting {
            Awaiting::Prompt => self.turn.patience(),
            _ => Some(Duration::from_secs(180)),
        }
    }

    fn finish(self: Box<Self>, exit: &Exit) -> Finished {
        let (usage, session) = (self.turn.usage(), self.session());
        let retried = if exit.hung.is_some() { self.turn.retried() } else { None };
        let outcome =
            self.outcome.or(retried).unwrap_or_else(|| exit.failure_of_cli(&self.call.name()));
        Finished { usage, session, ..outcome.into() }
    }
}

fn send(mut message: Value) -> Step {
    message["jsonrpc"] = "2.0".into();
    Step::Write(format!("{message}\n").into())
}
