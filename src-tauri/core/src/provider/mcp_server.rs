//! One MCP server, as an agent CLI is told of it.

use serde_json::{Map, Value};

/// A server on stdio, whose tools are declared to the model and need no approval.
pub struct Server {
    pub name: &'static str,
    pub command: String,
    pub args: Vec<String>,
    /// Named one by one, since some CLIs pass on none of their own environment.
    pub env: Map<String, Value>,
}
