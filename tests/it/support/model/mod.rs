//! A scripted model on loopback, which speaks the APIs of Anthropic, OpenAI and Google.

mod wire;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use tiny_http::{Header, Response, Server};

use wire::Api;

/// What every answer reports. The input includes the cached tokens.
pub const INPUT_TOKENS: u64 = 1200;
pub const OUTPUT_TOKENS: u64 = 30;
const CACHED_TOKENS: u64 = 400;

#[derive(Clone, Debug)]
pub enum Reply {
    /// Creates a file, by its full path, with the CLI's own tool.
    Create(String, &'static str),
    /// Creates the file of this name whose full path the request gives.
    CreateNamed(&'static str),
    Run(&'static str),
    /// Calls one of AutoDev's tools.
    Tool(&'static str, Value),
    Say(&'static str),
    /// A usage limit until this second since 1970. Like `Unauthorized`, it answers every retry too.
    Limit(i64),
    Unauthorized,
    /// Any other refusal that lasts: its status, its `error` and its headers.
    Refuse(u16, Value, Vec<(&'static str, String)>),
}

pub struct Model {
    pub url: String,
    script: Arc<Mutex<Script>>,
    server: Arc<Server>,
}

#[derive(Default)]
struct Script {
    replies: VecDeque<Reply>,
    requests: Vec<Value>,
    headers: Vec<(String, String)>,
    /// Every request that was answered, with tools or without.
    calls: usize,
    poison: Option<&'static str>,
}

impl Reply {
    pub fn post(text: &str, next: &str) -> Self {
        Self::Tool("post", json!({"text": text, "next": next}))
    }

    pub fn claim() -> Self {
        Self::Tool("propose_done", json!({"summary": "It is done."}))
    }

    pub fn accept() -> Self {
        Self::Tool("verdict", json!({"accept": true, "reason": "It meets the goal."}))
    }
}

impl Model {
    pub fn start() -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").unwrap());
        let url = format!("http://{}", server.server_addr());
        let model = Self { url, script: Arc::default(), server: server.clone() };
        let script = model.script.clone();
        std::thread::spawn(move || {
            for mut request in server.incoming_requests() {
                let body = serde_json::from_reader(request.as_reader()).unwrap_or_default();
                let response = script.lock().unwrap().answer(request.url(), body);
                // A CLI that has been ended no longer listens.
                let _ = request.respond(response);
            }
        });
        model
    }

    /// Replaces the script. Past its end, the model ends every turn.
    pub fn play(&self, replies: impl IntoIterator<Item = Reply>) {
        self.script.lock().unwrap().replies = replies.into_iter().collect();
    }

    /// Adds a header to every answer from now on.
    pub fn send_header(&self, name: &str, value: impl ToString) {
        self.script.lock().unwrap().headers.push((name.into(), value.to_string()));
    }

    /// The bodies of the requests that offered tools, which leaves out those for titles and routing.
    pub fn requests(&self) -> Vec<Value> {
        self.script.lock().unwrap().requests.clone()
    }

    pub fn calls(&self) -> usize {
        self.script.lock().unwrap().calls
    }

    /// Answers 400 to every request that holds `text`, as an API does to a history that it rejects.
    pub fn reject_requests_with(&self, text: &'static str) {
        self.script.lock().unwrap().poison = Some(text);
    }

    /// The names of the tools that a request declares.
    pub fn tools(request: &Value) -> Vec<String> {
        wire::tools(request)
    }
}

impl Drop for Model {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

impl Script {
    fn answer(&mut self, url: &str, mut request: Value) -> Response<std::io::Cursor<Vec<u8>>> {
        let Some(api) = Api::at(url) else {
            return Response::from_string("{}").with_status_code(404);
        };
        // Google names the model in the path.
        if let Some((_, model)) = url.split(':').next().and_then(|path| path.split_once("/models/"))
        {
            request["model"] = model.into();
        }
        self.calls += 1;
        let reply = match self.replies.front() {
            _ if self.poison.is_some_and(|text| request.to_string().contains(text)) => {
                let error =
                    json!({"type": "invalid_request_error", "message": "Not this history."});
                Some(Reply::Refuse(400, error, Vec::new()))
            }
            Some(refusal @ (Reply::Limit(_) | Reply::Unauthorized | Reply::Refuse(..))) => {
                Some(refusal.clone())
            }
            _ if wire::tools(&request).is_empty() => None,
            _ => self.replies.pop_front(),
        };
        let answer = api.answer(&reply.unwrap_or(Reply::Say("That is all.")), &request);
        if !wire::tools(&request).is_empty() {
            self.requests.push(request);
        }
        let mut response = Response::from_data(answer.body).with_status_code(answer.status);
        for (name, value) in answer.headers.iter().chain(&self.headers) {
            response.add_header(Header::from_bytes(name.as_str(), value.as_str()).unwrap());
        }
        response
    }
}
