//! The agents' browser: the real Chromium and Playwright's real server, on a loopback site.

use std::fs;
use std::os::unix::fs::symlink;
use std::os::unix::net::UnixListener;
use std::path::Path;
use std::sync::mpsc;

use serde_json::json;
use tiny_http::{Header, Response, Server};

use crate::support::Sandbox;
use crate::support::cli::{Cli, Lab, on_path};
use crate::support::model::Reply;

/// Stands in for the user, who lets the page load and closes the window.
const VISIT_AND_CLOSE: &str = "--headless --dump-dom --disable-gpu --disable-quic \
    --disable-background-networking --disable-component-update --disable-sync";

/// A site whose `/login` sets a cookie. Gives its address, and the cookies sent to `/account`.
fn site() -> (String, mpsc::Receiver<String>) {
    let server = Server::http("127.0.0.1:0").unwrap();
    let (url, (sender, cookies)) = (format!("http://{}", server.server_addr()), mpsc::channel());
    std::thread::spawn(move || {
        for request in server.incoming_requests() {
            let mut response = Response::from_string("A page.");
            if request.url() == "/login" {
                response
                    .add_header("Set-Cookie: user=ada; Max-Age=3600".parse::<Header>().unwrap());
            } else if request.url() == "/account" {
                let cookie = request.headers().iter().find(|header| header.field.equiv("Cookie"));
                let _ = sender.send(cookie.map(|it| it.value.to_string()).unwrap_or_default());
            }
            let _ = request.respond(response);
        }
    });
    (url, cookies)
}

fn a_login_reaches_the_agent_after_new_run(cli: Cli) {
    a_login_reaches_the_agent(cli, true);
}

fn a_login_reaches_the_agent(cli: Cli, is_confined: bool) {
    let mut lab = Lab::new();
    let model = lab.install(cli);
    // `npx` finds the package above its working folder, and may not go to the network for it.
    let packages = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/agents/node_modules");
    symlink(packages, lab.home.join("node_modules")).unwrap();
    fs::write(lab.home.join(".npmrc"), "offline=true\n").unwrap();
    symlink(on_path("npx"), lab.bin.join("npx")).unwrap();
    let (url, cookies) = site();
    let chromium = on_path("chromium");
    lab.program("google-chrome", &format!("exec {} {VISIT_AND_CLOSE} \"$@\"", chromium.display()));
    lab.ok(&["browser", "login", &format!("{url}/login")]);
    lab.sandbox.env.insert("AUTODEV_BROWSER".into(), chromium.display().to_string());

    let mode = if is_confined { "on" } else { "off" };
    lab.configure(
        json!({"sandbox": {"mode": mode, "network": [url], "readable": ["~/node_modules"]}}),
    );
    lab.ok(&["send", "An earlier goal."]);
    lab.ok(&["new-run"]);
    // The narrowest access, under which every tool of an unknown server is refused.
    lab.member("tester", cli, "browser: true\naccess: read");
    model.play([
        Reply::Tool("browser_navigate", json!({"url": format!("{url}/account")})),
        Reply::Tool("browser_take_screenshot", json!({"filename": "page.png", "scale": "css"})),
        Reply::post("Seen.", "user"),
    ]);
    assert_eq!(lab.night("Look at the account.")["status"], "awaiting_user");
    assert_eq!(model.requests()[0].to_string().contains("browser_run_code_unsafe"), is_confined);
    assert_eq!(cookies.try_recv().as_deref(), Ok("user=ada"));
    assert!(lab.state_dir().join("attachments/browser/page.png").is_file());
    assert_eq!(lab.git(&["status", "--porcelain", "--ignored"]), "?? .autodev/");
    assert_eq!(lab.git(&["diff", "--name-only", "main"]), "");
}

#[test]
fn claude_has_the_login() {
    a_login_reaches_the_agent_after_new_run(Cli::Claude);
}

#[test]
fn codex_has_the_login() {
    a_login_reaches_the_agent_after_new_run(Cli::Codex);
}

#[test]
fn gemini_has_the_login() {
    a_login_reaches_the_agent_after_new_run(Cli::Gemini);
}

#[test]
fn opencode_has_the_login() {
    a_login_reaches_the_agent_after_new_run(Cli::Opencode);
}

#[test]
fn outside_the_sandbox_it_has_the_login_and_no_tool_that_runs_any_code() {
    a_login_reaches_the_agent(Cli::Claude, false);
}

#[test]
fn login_says_what_stands_in_its_way() {
    let mut sandbox = Sandbox::new();
    let login = ["browser", "login", "http://127.0.0.1/"];
    sandbox.program("google-chrome", "echo 'Missing X server' >&2; exit 1");
    for odd in ["file:///etc", "--", "example", "https://"] {
        assert!(sandbox.fails(&["browser", "login", "--", odd]).contains("no web address"));
    }
    assert!(sandbox.fails(&login).contains("needs a desktop"));

    let socket = sandbox.scratch.join("socket");
    let open_browser = UnixListener::bind(&socket).unwrap();
    symlink(&socket, sandbox.state_dir().join("browser-profile/SingletonSocket")).unwrap();
    assert!(sandbox.fails(&login).contains("profile is in use"));
    drop(open_browser);
    sandbox.program("google-chrome", "true");
    sandbox.ok(&login);

    sandbox.env.insert("PATH".into(), sandbox.scratch.display().to_string());
    assert!(sandbox.fails(&login).contains("Install Chrome or Chromium"));
    sandbox.ok(&["trust", "--revoke"]);
    assert!(sandbox.fails(&login).contains("autodev trust"));
}

#[test]
fn a_missing_node_or_browser_pauses_the_run_before_any_model_is_called() {
    let mut sandbox = Sandbox::new().unconfined();
    sandbox.program("claude", ": > \"$SCRATCH/called\"");
    sandbox.program("fake-npx", "true");
    symlink(on_path("git"), sandbox.bin.join("git")).unwrap();
    sandbox.write(
        ".autodev/participants/tester.md",
        "---\nprovider: claude\nbrowser: true\n---\nTest.",
    );
    sandbox.env.insert("PATH".into(), sandbox.bin.display().to_string());
    let reason = || sandbox.night("Look.")["reason"]["message"].to_string();
    assert!(reason().contains("Install Node.js"));
    fs::rename(sandbox.bin.join("fake-npx"), sandbox.bin.join("npx")).unwrap();
    assert!(reason().contains("Install Chrome or Chromium"));
    assert!(!sandbox.scratch.join("called").exists());
    assert!(sandbox.run(&["doctor"]).stdout.contains("Install Chrome or Chromium"));
}
