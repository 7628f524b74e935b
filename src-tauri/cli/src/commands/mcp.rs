//! `autodev mcp`: the agents' tools over MCP, on stdin and stdout.

use std::process::ExitCode;

use autodev_core::{Error, Result, tools};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

struct Server;

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("autodev", env!("CARGO_PKG_VERSION")))
            .with_instructions("These tools are how you talk to your team and the user. End every turn with one of them.")
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let declare =
            |tool: tools::Declaration| Tool::new(tool.name, tool.description, tool.schema);
        Ok(ListToolsResult::with_all_items(
            tools::declarations().into_iter().map(declare).collect(),
        ))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        // A refusal is a result and no protocol error, so that the model reads why.
        let result = match tools::call(&call.name, call.arguments.unwrap_or_default()) {
            Ok(answer) => CallToolResult::success(vec![ContentBlock::text(answer)]),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(error.to_string())]),
        };
        Ok(result.into())
    }
}

pub fn run() -> Result<ExitCode> {
    let failed = |cause: &dyn std::fmt::Display| {
        Error::system(
            format!("The MCP session failed: {cause}."),
            "This command is for agent CLIs, which speak MCP on its stdin.",
        )
    };
    // One thread, so that calls take effect in the order that they were made.
    tokio::runtime::Builder::new_current_thread().enable_time().build()?.block_on(async {
        let session =
            Server.serve(rmcp::transport::stdio()).await.map_err(|cause| failed(&cause))?;
        session.waiting().await.map_err(|cause| failed(&cause))?;
        Ok(ExitCode::SUCCESS)
    })
}
