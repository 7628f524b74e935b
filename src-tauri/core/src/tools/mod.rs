//! The agents' tools, free of any transport.

mod arguments;
mod plan;
mod setup;
#[cfg_attr(not(unix), path = "no_socket.rs")]
mod socket;
mod turn;

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::model::{Error, Result};
use crate::store::Store;
pub(crate) use setup::{identity, write_config};
pub(crate) use socket::Server;
use turn::Turn;

/// A tool as a model is told of it.
pub struct Declaration {
    pub name: &'static str,
    pub description: String,
    pub schema: Map<String, Value>,
}

type Handler = Box<dyn Fn(&mut Turn, Value) -> Result<String>>;

struct Tool {
    name: &'static str,
    schema: fn() -> Schema,
    run: Handler,
}

const READ_THREAD: &str = "read_thread";

fn tools() -> [Tool; 14] {
    [
        tool("post", turn::post),
        tool("propose_done", turn::propose_done),
        tool("give_up", turn::give_up),
        tool("verdict", turn::verdict),
        tool("request_gate", turn::request_gate),
        tool("propose_team", turn::propose_team),
        tool("propose_tasks", plan::propose_tasks),
        tool("review_tasks", plan::review_tasks),
        tool("wait", turn::wait),
        tool("remember", turn::remember),
        tool("revise", turn::revise),
        tool("forget", turn::forget),
        tool("notice", turn::notice),
        tool(READ_THREAD, turn::read_thread),
    ]
}

fn tool<A: DeserializeOwned + JsonSchema + 'static>(
    name: &'static str,
    run: fn(&mut Turn, A) -> Result<String>,
) -> Tool {
    let run = Box::new(move |turn: &mut Turn, arguments: Value| {
        let declared = declare(name, schema_of::<A>());
        let takes = format!("It takes {}.", signature(&declared));
        let parsed = A::deserialize(&arguments).map_err(|cause| {
            Error::invalid(format!("The arguments of `{name}` are wrong: {cause}."), &takes)
        })?;
        let answer = run(turn, parsed)?;
        // Not refused, since some CLIs add arguments of their own to every call.
        let mut given = arguments.as_object().into_iter().flat_map(Map::keys);
        let unknown = given.find(|key| declared.schema["properties"].get(key).is_none());
        Ok(match unknown.filter(|_| name != READ_THREAD) {
            Some(key) => format!("{answer} `{name}` ignored `{key}`. {takes}"),
            None => answer,
        })
    });
    Tool { name, schema: schema_of::<A>, run }
}

/// The plainest JSON Schema, with no references, formats or unions: some vendors take no other.
fn schema_of<A: JsonSchema>() -> Schema {
    let plain = RecursiveTransform(|schema: &mut Schema| {
        schema.remove("format");
        if let Some(first) = schema.get("type").and_then(|types| types.get(0)).cloned() {
            schema.insert("type".into(), first);
        }
    });
    let settings = SchemaSettings::draft07().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    settings.with_transform(plain).into_generator().into_root_schema_for::<A>()
}

fn declare(name: &'static str, mut schema: Schema) -> Declaration {
    schema.remove("title");
    let description =
        schema.remove("description").and_then(|text| text.as_str().map(str::to_owned));
    Declaration {
        name,
        description: description.unwrap_or_default(),
        schema: std::mem::take(schema.ensure_object()),
    }
}

pub fn declarations() -> Vec<Declaration> {
    tools().iter().map(|tool| declare(tool.name, (tool.schema)())).collect()
}

/// `{text, next?, task?}`.
fn signature(tool: &Declaration) -> String {
    let required = tool.schema.get("required").and_then(Value::as_array);
    let names =
        tool.schema.get("properties").and_then(Value::as_object).into_iter().flat_map(Map::keys);
    let mark = |name: &String| {
        if required.is_some_and(|all| all.iter().any(|one| one == name)) { "" } else { "?" }
    };
    format!(
        "{{{}}}",
        names.map(|name| format!("{name}{}", mark(name))).collect::<Vec<_>>().join(", ")
    )
}

/// A line on each tool, for the prompt of an agent that has no MCP. A run that has its
/// `own_tool` needs no other but `read_thread`.
pub(crate) fn listing(own_tool: Option<&str>) -> String {
    let line = |tool: &Declaration| {
        format!("- `{} {}`: {}\n", tool.name, signature(tool), tool.description)
    };
    let is_wanted =
        |tool: &&Declaration| own_tool.is_none_or(|own| [own, READ_THREAD].contains(&tool.name));
    declarations().iter().filter(is_wanted).map(line).collect()
}

/// Runs a tool for the agent that the environment names, if its turn is the open one.
pub fn call(name: &str, arguments: Map<String, Value>) -> Result<String> {
    #[cfg(unix)]
    if let Some(socket) = std::env::var_os(socket::VARIABLE) {
        return socket::call(socket.as_ref(), name, arguments);
    }
    let variable = |name: &str| {
        std::env::var_os(name).ok_or_else(|| {
            let cause = format!("{name} is not set, so this call belongs to no turn.");
            Error::refused(cause, "The tools are for agents that AutoDev has started. To write to the team, use `autodev send`.")
        })
    };
    let store = Store::find(variable("AUTODEV_PROJECT")?.as_ref())?;
    let (participant, id) = (variable("AUTODEV_PARTICIPANT")?, variable("AUTODEV_TURN")?);
    call_as(&store, &participant.to_string_lossy(), &id.to_string_lossy(), name, arguments)
}

fn call_as(
    store: &Store,
    participant: &str,
    id: &str,
    name: &str,
    arguments: Map<String, Value>,
) -> Result<String> {
    let tools = tools();
    let tool = tools.iter().find(|tool| tool.name == name).ok_or_else(|| {
        let names: Vec<&str> = tools.iter().map(|tool| tool.name).collect();
        Error::not_found(
            format!("There is no tool `{name}`."),
            format!("The tools are {}.", names.join(", ")),
        )
    })?;
    // The check and the write share one hold, so that no call lands in a turn that has closed.
    let locked = store.lock()?;
    let mut turn = Turn::enter(&locked, participant, id)?;
    if name == READ_THREAD {
        return (tool.run)(&mut turn, arguments.into());
    }
    turn.count_writing_call()?;
    let answer = (tool.run)(&mut turn, arguments.into())?;
    turn.save()?;
    Ok(answer)
}
