//! Stands between a CLI and an MCP server on stdio, so that one of the server's tools is neither
//! listed nor run.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Command, ExitStatus, Stdio};

use serde_json::{Value, json};

pub fn run(mut server: Command, tool: String) -> io::Result<ExitStatus> {
    let mut server = server.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let pipes = server.stdin.take().zip(server.stdout.take());
    let (mut requests, answers) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
    let withheld = tool.clone();
    std::thread::spawn(move || {
        for line in io::stdin().lines().map_while(Result::ok) {
            // Only what was understood goes on, and as it was understood.
            let Ok(request @ Value::Object(_)) = serde_json::from_str(&line) else { continue };
            if request["params"]["name"] == *withheld {
                let error =
                    json!({"code": -32602, "message": format!("There is no tool {withheld}.")});
                println!("{}", json!({"jsonrpc": "2.0", "id": request["id"], "error": error}));
            } else if writeln!(requests, "{request}").is_err() {
                return;
            }
        }
    });
    for line in BufReader::new(answers).lines() {
        writeln!(io::stdout(), "{}", without(&tool, line?))?;
    }
    server.wait()
}

fn without(tool: &str, line: String) -> String {
    let Ok(mut answer) = serde_json::from_str::<Value>(&line) else { return line };
    let Some(Value::Array(tools)) = answer.pointer_mut("/result/tools") else { return line };
    tools.retain(|it| it["name"] != tool);
    answer.to_string()
}
