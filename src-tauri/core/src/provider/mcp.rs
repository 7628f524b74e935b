//! The MCP servers that a turn is given, in addition to the user's own.

use serde_json::{Map, Value, json};

use super::Call;
pub use super::mcp_server::Server;

/// The name of AutoDev's own server.
pub const OURS: &str = "autodev";

/// `.autodev/mcp.json`. It may be committed, so the program's path comes from the environment.
pub const MCP_JSON: &str = r#"{
  "mcpServers": {
    "autodev": {
      "command": "${AUTODEV_BIN:-autodev}",
      "args": ["mcp"],
      "alwaysLoad": true
    }
  }
}
"#;

pub fn servers(call: &Call) -> Vec<Server> {
    let env: Map<_, _> = call
        .env
        .iter()
        .map(|(name, value)| (name.clone(), value.to_string_lossy().into()))
        .collect();
    let command = env.get("AUTODEV_BIN").and_then(Value::as_str).unwrap_or("autodev").to_owned();
    let browser = super::browser::server(call, &command);
    let ours = Server { name: OURS, command, args: vec!["mcp".into()], env };
    std::iter::once(ours).chain(browser).collect()
}

/// `servers` in the shape of `mcp.json`, each with one vendor's `extra` keys.
pub fn config<'a>(servers: impl IntoIterator<Item = &'a Server>, extra: &Value) -> String {
    let entry = |Server { name, command, args, env }: &Server| {
        let mut entry = extra.clone();
        (entry["command"], entry["args"], entry["env"]) = (json!(command), json!(args), json!(env));
        (name.to_string(), entry)
    };
    json!({"mcpServers": servers.into_iter().map(entry).collect::<Map<_, _>>()}).to_string()
}
