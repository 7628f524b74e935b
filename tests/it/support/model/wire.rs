//! A [`Reply`] as each vendor's API would send it.

use serde_json::{Value, json};

use super::{CACHED_TOKENS, INPUT_TOKENS, OUTPUT_TOKENS, Reply};

#[derive(Clone, Copy, PartialEq)]
pub enum Api {
    Messages,
    Responses,
    Chat,
    Gemini,
}

pub struct Answer {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    pub body: String,
}

enum Content {
    Text(&'static str),
    Call(String, Value),
}

/// Each API nests its declarations differently, but always under these keys.
pub fn tools(request: &Value) -> Vec<String> {
    fn collect(value: &Value, declared: bool, names: &mut Vec<String>) {
        if declared {
            names.extend(value["name"].as_str().map(Into::into));
        }
        value.as_array().into_iter().flatten().for_each(|item| collect(item, declared, names));
        for key in ["input", "tools", "function", "functionDeclarations"] {
            value.get(key).inspect(|inner| collect(inner, declared || key == "tools", names));
        }
    }
    let mut names = Vec::new();
    collect(request, false, &mut names);
    names
}

impl Api {
    pub fn at(url: &str) -> Option<Self> {
        let ends = [
            ("/messages", Self::Messages),
            ("/responses", Self::Responses),
            ("/chat/completions", Self::Chat),
            (":streamGenerateContent", Self::Gemini),
        ];
        let path = url.split('?').next()?;
        ends.into_iter().find(|(end, _)| path.ends_with(end)).map(|(_, api)| api)
    }

    pub fn answer(self, reply: &Reply, request: &Value) -> Answer {
        let content = match reply {
            Reply::Limit(reset) => return self.limit(*reset),
            Reply::Unauthorized => {
                let error = json!({"type": "authentication_error", "code": 401, "message": "Invalid API key."});
                return refusal(401, error, &[]);
            }
            Reply::Refuse(status, error, headers) => {
                return refusal(*status, error.clone(), headers);
            }
            Reply::Say(text) => Content::Text(text),
            Reply::Create(path, text) => self.create(path, text, &tools(request)),
            Reply::CreateNamed(name) => {
                let text = request.to_string();
                let end = text.find(&format!("/{name}")).unwrap() + 1 + name.len();
                self.create(text[..end].rsplit(' ').next().unwrap(), "ok\n", &tools(request))
            }
            Reply::Run(line) => self.run(line, &tools(request)),
            Reply::Tool(name, arguments) => {
                let ours = |tool: &String| {
                    let served = tool.contains("autodev") || tool.contains("playwright");
                    tool == name || served && tool.ends_with(name)
                };
                let declared = tools(request).into_iter().find(ours);
                Content::Call(declared.unwrap_or_else(|| "not_declared".into()), arguments.clone())
            }
        };
        let id = format!("id_{}", fastrand::u64(..));
        let events = match self {
            Self::Messages => messages(&id, content, &request["model"]),
            Self::Responses => responses(&id, content),
            Self::Chat => chat(&id, content),
            Self::Gemini => gemini(content),
        };
        let framed = |event: &Value| match event["type"].as_str() {
            Some(kind) => format!("event: {kind}\ndata: {event}\n\n"),
            None => format!("data: {event}\n\n"),
        };
        let end = if self == Self::Chat { "data: [DONE]\n\n" } else { "" };
        let headers = vec![("content-type".into(), "text/event-stream".into())];
        Answer { status: 200, headers, body: events.iter().map(framed).collect::<String>() + end }
    }

    fn create(self, path: &str, text: &str, declared: &[String]) -> Content {
        let (tool, key) = match self {
            Self::Messages => ("Write", "file_path"),
            Self::Gemini => ("write_file", "file_path"),
            Self::Chat if is_qwen(declared) => ("write_file", "file_path"),
            // Copilot CLI.
            Self::Chat if declared.contains(&"create".into()) => {
                return Content::Call("create".into(), json!({"path": path, "file_text": text}));
            }
            Self::Chat => ("write", "filePath"),
            Self::Responses => {
                let patch = format!(
                    "*** Begin Patch\n*** Add File: {path}\n+{}\n*** End Patch",
                    text.trim_end()
                );
                return script("apply_patch", json!(patch));
            }
        };
        Content::Call(tool.into(), json!({key: path, "content": text}))
    }

    fn run(self, line: &str, declared: &[String]) -> Content {
        let tool = match self {
            Self::Messages => "Bash",
            Self::Gemini => "run_shell_command",
            Self::Chat if is_qwen(declared) => "run_shell_command",
            Self::Chat => "bash",
            Self::Responses => return script("exec_command", json!({"cmd": line})),
        };
        Content::Call(tool.into(), json!({"command": line, "description": "A step"}))
    }

    fn limit(self, reset: i64) -> Answer {
        let wait = reset - chrono::Utc::now().timestamp();
        let (error, headers) = match self {
            Self::Messages => (
                json!({"type": "rate_limit_error", "message": "No more for now."}),
                vec![
                    ("anthropic-ratelimit-unified-status", "rejected".into()),
                    ("anthropic-ratelimit-unified-representative-claim", "five_hour".into()),
                    ("anthropic-ratelimit-unified-reset", reset.to_string()),
                ],
            ),
            Self::Responses => (
                json!({"type": "usage_limit_reached", "message": "No more for now.", "resets_at": reset}),
                vec![
                    ("x-codex-primary-used-percent", "100".into()),
                    ("x-codex-primary-window-minutes", "300".into()),
                    ("x-codex-primary-reset-at", reset.to_string()),
                ],
            ),
            Self::Chat => (
                json!({"type": "rate_limit_exceeded", "message": format!("Rate limit. Try again in {wait}s.")}),
                vec![("retry-after", wait.to_string())],
            ),
            Self::Gemini => {
                let violations = json!([{"quotaId": "RequestsPerDay"}]);
                let details = json!([{"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": violations}]);
                (
                    json!({"code": 429, "message": "No more for today.", "details": details}),
                    Vec::new(),
                )
            }
        };
        refusal(429, error, &headers)
    }
}

fn is_qwen(declared: &[String]) -> bool {
    declared.contains(&"run_shell_command".into())
}

fn refusal(status: u16, error: Value, headers: &[(&str, String)]) -> Answer {
    let kind = [("content-type", "application/json".to_owned())];
    let headers =
        headers.iter().chain(&kind).map(|(name, value)| (name.to_string(), value.clone()));
    Answer { status, headers: headers.collect(), body: json!({"error": error}).to_string() }
}

/// Codex's models reach its own tools through JavaScript.
fn script(tool: &str, argument: Value) -> Content {
    Content::Call("exec".into(), format!("text(await tools.{tool}({argument}))").into())
}

fn messages(id: &str, content: Content, model: &Value) -> Vec<Value> {
    let (block, delta, stop) = match content {
        Content::Text(text) => (
            json!({"type": "text", "text": ""}),
            json!({"type": "text_delta", "text": text}),
            "end_turn",
        ),
        Content::Call(name, input) => (
            json!({"type": "tool_use", "id": id, "name": name, "input": {}}),
            json!({"type": "input_json_delta", "partial_json": input.to_string()}),
            "tool_use",
        ),
    };
    let fresh = INPUT_TOKENS - CACHED_TOKENS;
    let usage = json!({"input_tokens": fresh, "cache_read_input_tokens": CACHED_TOKENS, "output_tokens": 1});
    let message = json!({"id": id, "type": "message", "role": "assistant", "model": model, "content": [], "usage": usage});
    vec![
        json!({"type": "message_start", "message": message}),
        json!({"type": "content_block_start", "index": 0, "content_block": block}),
        json!({"type": "content_block_delta", "index": 0, "delta": delta}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": {"stop_reason": stop}, "usage": {"output_tokens": OUTPUT_TOKENS}}),
        json!({"type": "message_stop"}),
    ]
}

fn responses(id: &str, content: Content) -> Vec<Value> {
    let item = match content {
        Content::Text(text) => {
            json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]})
        }
        Content::Call(name, Value::String(input)) => {
            json!({"type": "custom_tool_call", "call_id": id, "name": name, "input": input})
        }
        Content::Call(name, arguments) => json!({
            "type": "function_call", "call_id": id, "name": name,
            "namespace": if name.starts_with("browser_") { "mcp__playwright" } else { "mcp__autodev" },
            "arguments": arguments.to_string(),
        }),
    };
    let usage = json!({
        "input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS, "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
        "input_tokens_details": {"cached_tokens": CACHED_TOKENS},
    });
    vec![
        json!({"type": "response.output_item.done", "item": item}),
        json!({"type": "response.completed", "response": {"id": id, "usage": usage}}),
    ]
}

fn chat(id: &str, content: Content) -> Vec<Value> {
    let (delta, finish) = match content {
        Content::Text(text) => (json!({"role": "assistant", "content": text}), "stop"),
        Content::Call(name, arguments) => {
            let function = json!({"name": name, "arguments": arguments.to_string()});
            let call = json!({"index": 0, "id": id, "type": "function", "function": function});
            (json!({"role": "assistant", "tool_calls": [call]}), "tool_calls")
        }
    };
    let usage = json!({
        "prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS, "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
        "prompt_tokens_details": {"cached_tokens": CACHED_TOKENS},
    });
    vec![
        json!({"id": id, "choices": [{"index": 0, "delta": delta, "finish_reason": finish}], "usage": usage}),
    ]
}

fn gemini(content: Content) -> Vec<Value> {
    let part = match content {
        Content::Text(text) => json!({"text": text}),
        Content::Call(name, args) => json!({"functionCall": {"name": name, "args": args}}),
    };
    let usage = json!({
        "promptTokenCount": INPUT_TOKENS, "candidatesTokenCount": OUTPUT_TOKENS, "totalTokenCount": INPUT_TOKENS + OUTPUT_TOKENS,
        "cachedContentTokenCount": CACHED_TOKENS,
    });
    let candidate = json!({"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"});
    vec![json!({"candidates": [candidate], "usageMetadata": usage})]
}
