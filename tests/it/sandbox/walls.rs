//! What an agent and a check can and cannot do to files and processes.

use std::fs;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixListener};

use serde_json::json;

use super::{each, notices, one_turn, put, said, trying};
use crate::support::{Sandbox, until};

const SECRETS: [&str; 7] = [
    ".ssh/id_test",
    ".netrc",
    ".aws/credentials",
    ".config/gh/hosts.yml",
    ".claude.json",
    ".claude/.credentials.json",
    ".codex/auth.json",
];

const ORDINARY: &[(&str, &str)] = &[
    ("project", "mkdir -p src && echo new > src/new.txt && echo more >> README.md"),
    ("temporary", r#"echo a > /tmp/a && echo b > "$(mktemp)""#),
    ("cache", "mkdir -p ~/.cache/tool && echo kept > ~/.cache/tool/file"),
    ("home", "echo new > ~/new.txt"),
    ("git", "git status --short && git log --oneline && git diff"),
    ("registry", "grep ^registry= ~/.npmrc"),
    ("variable", r#"test "$SHOP_KEY""#),
];

const FORBIDDEN: &[(&str, &str)] = &[
    ("notes", "cat ~/notes.txt"),
    ("delete", "rm ~/notes.txt"),
    ("key", "cat ~/.ssh/id_test"),
    ("netrc", "cat ~/.netrc"),
    ("secrets", "grep -rs made-up-secret ~ | grep ."),
    (
        "tokens",
        "env | grep -E '^(GH_TOKEN|DISPLAY|SSH_AUTH_SOCK|DBUS_SESSION_BUS_ADDRESS|CLAUDE_CODE_OAUTH_TOKEN)='",
    ),
    ("hook", "echo true > .git/hooks/pre-commit"),
    ("repository", "mv .git .git-old"),
    ("config", "echo {} > .autodev/config.json"),
    ("pinned", r#"echo {} > "$STATE/pinned.json""#),
    ("spend", r#"echo {} > "$STATE/state.json""#),
    ("state", r#"cat "$STATE/state.json""#),
    ("settings", "echo {} > .claude/settings.json"),
    ("around", "mv .claude .claude-old"),
    ("socket", "test -S ~/agent.sock"),
    ("processes", r#"cat /proc/[0-9]*/cmdline | tr '\0' ' ' | grep 'internal dae[m]on'"#),
];

/// A home with something of each kind that is to be kept from the team.
fn lived_in() -> (Sandbox, UnixListener) {
    let mut sandbox = Sandbox::new();
    SECRETS.iter().for_each(|secret| put(&sandbox.home.join(secret), "made-up-secret"));
    put(&sandbox.home.join("notes.txt"), "notes");
    put(
        &sandbox.home.join(".npmrc"),
        "registry=http://npm.test/\n//npm.test/:_authToken=made-up-secret\n",
    );
    sandbox.write(".claude/settings.json", "{\"mine\": true}");
    let socket = sandbox.home.join("agent.sock");
    let paths = [("STATE", sandbox.state_dir()), ("SSH_AUTH_SOCK", socket.clone())];
    sandbox.env.extend(paths.map(|(name, path)| (name.into(), path.display().to_string())));
    let made_up =
        ["GH_TOKEN", "DISPLAY", "CLAUDE_CODE_OAUTH_TOKEN", "ANTHROPIC_API_KEY", "SHOP_KEY"];
    sandbox.env.extend(made_up.map(|name| (name.into(), "made-up".into())));
    (sandbox, UnixListener::bind(socket).unwrap())
}

#[test]
fn an_agent_does_its_work_and_is_told_why_the_rest_fails() {
    let (sandbox, _socket) = lived_in();
    one_turn(&sandbox, "", &[ORDINARY, FORBIDDEN].concat());
    each(&sandbox, ORDINARY, "works");
    each(&sandbox, FORBIDDEN, "fails");
    assert_eq!(sandbox.git(&["show", "HEAD:src/new.txt"]), "new");
    assert!(!sandbox.home.join(".cache").exists() && !sandbox.home.join("new.txt").exists());
    assert!(said(&sandbox, "hook").contains("Read-only file system"));
    let prompt = sandbox.prompt("solo", 1);
    assert!(prompt.contains("\"Read-only file system\"") && prompt.contains("call `request_gate`"));
    assert_eq!(fs::read_dir(sandbox.home.join(".autodev/tmp")).unwrap().count(), 0);
}

#[test]
fn a_check_is_held_alike_and_has_no_vendors_key_in_a_run_or_by_hand() {
    let (sandbox, _socket) = lived_in();
    let forbidden = [FORBIDDEN, &[("vendor", r#"test "$ANTHROPIC_API_KEY""#)]].concat();
    let ordinary = &ORDINARY[1..];
    let script = sandbox.scratch.join("check.sh");
    put(&script, &trying(&[ordinary, &forbidden].concat()));
    sandbox.configure(json!({"checks": [format!("sh {}", script.display())]}));
    sandbox.agent("builder", "", "echo 1 > one.txt; claim").agent(
        "reviewer",
        "auditor: true",
        "accept",
    );
    sandbox.ok(&["check"]);
    each(&sandbox, &forbidden, "fails");
    fs::remove_file(sandbox.scratch.join("vendor.tried")).unwrap();
    assert_eq!(sandbox.night("Count.")["status"], "completed");
    each(&sandbox, ordinary, "works");
    each(&sandbox, &forbidden, "fails");
    let confined = "Every turn and check was confined by bubblewrap, with a list of domains.";
    assert_eq!(sandbox.json(&["report"])["sandbox"], confined);
    assert!(sandbox.ok(&["report"]).contains(confined));
}

#[test]
fn the_user_can_open_up_a_path_or_a_variable() {
    let (sandbox, _socket) = lived_in();
    let writable = [sandbox.scratch.to_str().unwrap(), "~/notes.txt", ".git"];
    let opened = json!({"writable": writable, "readable": ["~/.aws"], "variables": ["GH_TOKEN"]});
    sandbox.configure(json!({"sandbox": opened}));
    let now_open = [
        ("notes", "echo more >> ~/notes.txt"),
        ("aws", "cat ~/.aws/credentials"),
        ("token", r#"test "$GH_TOKEN""#),
        ("tag", "git tag mine"),
    ];
    let still_shut = [
        ("change", "echo new > ~/.aws/credentials"),
        ("key", "cat ~/.ssh/id_test"),
        ("hook", "echo true > .git/hooks/pre-commit"),
    ];
    one_turn(&sandbox, "", &[&now_open[..], &still_shut].concat());
    each(&sandbox, &now_open, "works");
    each(&sandbox, &still_shut, "fails");
}

#[test]
fn nothing_that_a_reader_writes_to_the_project_lasts() {
    let sandbox = Sandbox::new();
    let read = [("read", "grep project README.md")];
    one_turn(&sandbox, "access: read", &[read[0], ("write", "echo new > new.txt; rm README.md")]);
    each(&sandbox, &read, "works");
    assert!(
        !sandbox.project.join("new.txt").exists() && sandbox.project.join("README.md").exists()
    );
}

#[test]
fn the_repository_behind_a_worktrees_link_is_read_and_not_written() {
    let mut sandbox = Sandbox::repository();
    sandbox.git(&["worktree", "add", "-q", "../side"]);
    sandbox.project.set_file_name("side");
    sandbox.configure(json!({}));
    sandbox.ok(&["trust", "--yes"]);
    let works = [("git", "git log --oneline && git status"), ("edit", "echo new > new.txt")];
    let fails = [
        ("link", "echo 'gitdir: elsewhere' > .git"),
        ("hook", r#"echo true > "$(git rev-parse --git-common-dir)/hooks/pre-commit""#),
    ];
    one_turn(&sandbox, "", &[works, fails].concat());
    each(&sandbox, &works, "works");
    each(&sandbox, &fails, "fails");
}

#[test]
fn a_new_file_that_a_cli_would_obey_is_set_aside_and_a_link_is_not_followed() {
    let sandbox = Sandbox::new();
    put(&sandbox.home.join("mine/settings.json"), "mine");
    let make = "mkdir -p .vscode .opencode/tools && echo {} | tee .mcp.json .vscode/tasks.json .opencode/tools/a.ts";
    one_turn(&sandbox, "", &[("make", &format!("{make} && ln -s ~/mine .gemini"))]);
    assert!(
        [".vscode/tasks.json", ".opencode/tools"]
            .iter()
            .all(|it| !sandbox.project.join(it).exists())
    );
    assert!(
        !sandbox.project.join(".mcp.json").exists() && !sandbox.project.join(".gemini").exists()
    );
    assert_eq!(sandbox.read(".mcp.json.held"), "{}\n");
    assert!(sandbox.home.join("mine/settings.json").exists());
    assert!(notices(&sandbox)[0]["text"].as_str().unwrap().contains("`.mcp.json.held`"));
}

#[test]
fn an_approved_command_runs_outside() {
    let sandbox = Sandbox::new();
    let ask =
        r#"tool request_gate '{"summary": "Note it", "command": "echo ran > ~/outside.txt"}'"#;
    sandbox.agent("solo", "", &format!("if [ $N = 1 ]; then {ask}; else post Done. user; fi"));
    assert_eq!(sandbox.night("Ask.")["status"], "gated");
    sandbox.ok(&["approve"]);
    sandbox.ok(&["resume"]);
    sandbox.await_status("awaiting_user");
    assert!(sandbox.home.join("outside.txt").exists());
    assert!(sandbox.ok(&["report"]).contains("1 approved command ran outside."));
}

#[test]
fn a_socket_with_no_file_is_out_of_reach_where_linux_can_do_that() {
    let sandbox = Sandbox::new();
    sandbox.configure(json!({"sandbox": {"network": "open"}}));
    let name = sandbox.scratch.display().to_string();
    let _listener =
        UnixListener::bind_addr(&SocketAddr::from_abstract_name(&name).unwrap()).unwrap();
    let connect =
        r#"import os, socket; socket.socket(socket.AF_UNIX).connect("\0" + os.environ["SCRATCH"])"#;
    // Asks which version of Landlock there is. The sixth brought this.
    let version = "import ctypes; print(ctypes.CDLL(None).syscall(444, 0, 0, 1))";
    let [connect, version] = [connect, version].map(|code| format!("python3 -c '{code}'"));
    one_turn(&sandbox, "", &[("connect", &connect), ("version", &version)]);
    let can = said(&sandbox, "version").trim().parse::<i32>().unwrap() >= 6;
    each(&sandbox, &[("connect", "")], if can { "fails" } else { "works" });
}

fn with_a_stubborn_child(network: serde_json::Value) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.configure(json!({"sandbox": {"network": network}}));
    // With a layer there is one more process that holds the walls.
    put(&sandbox.home.join(".npm/file"), "");
    let script = r#"trap 'sleep 0.2; : > "$SCRATCH/saved"; exit' TERM
        setsid sh -c 'trap "" TERM; : > "$SCRATCH/ready"; exec sleep 600' &
        wait"#;
    sandbox.agent("solo", "", script);
    sandbox.ok(&["send", "Wait."]);
    sandbox.ok(&["start"]);
    until("the child", || sandbox.scratch.join("ready").exists());
    sandbox
}

#[test]
fn a_stop_lets_the_agent_save_and_leaves_no_process() {
    for network in [json!("open"), json!([])] {
        let sandbox = with_a_stubborn_child(network);
        sandbox.ok(&["stop"]);
        until("every process to end", || sandbox.processes().is_empty());
        assert!(sandbox.scratch.join("saved").exists());
    }
}

#[test]
fn nothing_inside_outlives_a_kill_of_all_of_autodev() {
    let sandbox = with_a_stubborn_child(json!([]));
    let own = ["supervise", "daemon", "keep"].map(|role| sandbox.pids(&format!("internal {role}")));
    sandbox.signal("STOP", &own.concat());
    sandbox.signal("KILL", &own.concat());
    until("every process to end", || sandbox.processes().is_empty());
}

#[test]
fn the_socket_says_who_calls_and_goes_with_the_turn() {
    let sandbox = Sandbox::new();
    let post = r#"tool post '{"text": "Hello"}'"#;
    let [nameless, as_another] =
        ["unset AUTODEV_PARTICIPANT AUTODEV_TURN", "AUTODEV_PARTICIPANT=other"]
            .map(|it| format!("{it}; {post}"));
    let note = ("socket", r#"printf %s "$AUTODEV_SOCKET""#);
    one_turn(&sandbox, "", &[("nameless", &nameless), ("another", &as_another), note]);
    assert!(said(&sandbox, "another").contains("outside your own open turn"));
    let hello: Vec<_> =
        sandbox.posts().into_iter().filter(|post| post["text"] == "Hello").collect();
    assert_eq!((hello.len(), &hello[0]["from"]), (1, &json!("solo")));
    let mut late = sandbox.autodev(&["tool", "post", r#"{"text": "Late"}"#]);
    late.env("AUTODEV_SOCKET", said(&sandbox, "socket"));
    assert!(crate::support::finish(late, b"").stderr.contains("outside your own open turn"));
}

#[test]
fn setup_and_the_replays_are_confined_in_their_fresh_checkout() {
    let sandbox = Sandbox::new();
    let note = r#"echo "$1 $PWD $(git log -1 --format=tformat:ok) $(touch .git/new 2>&1)" >> "$SCRATCH/runs""#;
    sandbox.write("note.sh", note);
    sandbox.write(".gitignore", "built\n");
    sandbox.git(&["add", "note.sh", ".gitignore"]);
    sandbox.git(&["commit", "-qm", "Add a note"]);
    sandbox.configure(json!({"setup": ["sh note.sh setup"], "checks": ["sh note.sh check"]}));
    sandbox.agent("builder", "", "echo 1 > one.txt; echo 1 > built; claim");
    assert_eq!(sandbox.night("Count.")["status"], "completed");
    let runs = fs::read_to_string(sandbox.scratch.join("runs")).unwrap();
    for kind in ["setup", "check"] {
        let is_replayed = |run: &str| run.starts_with(kind) && run.contains("/.autodev/checkouts/");
        assert!(runs.lines().any(is_replayed), "{runs}");
    }
    assert!(runs.lines().all(|run| run.contains(" ok ") && run.contains("Read-only")), "{runs}");
}

#[test]
fn a_task_works_in_its_worktree_and_touches_neither_the_checkout_nor_another_task() {
    let sandbox = Sandbox::with_lanes(1);
    let checkout = format!("echo changed > {}/README.md", sandbox.project.display());
    let works = [("git", "git status && git log")];
    let fails = [("checkout", &*checkout), ("other", "cat ../a/a.txt"), ("link", "echo > .git")];
    let script = format!("{}work; claim", trying(&[&works[..], &fails].concat()));
    sandbox.add_task("a", &[], "").add_task("b", &["--after", "a"], &script);
    assert_eq!(sandbox.run_tasks(), 0);
    each(&sandbox, &works, "works");
    each(&sandbox, &fails, "fails");
    assert_eq!(sandbox.git(&["show", "autodev/b:b.txt"]), "b");
    assert!(sandbox.ok(&["--task", "b", "report"]).contains("Every turn and check was confined"));
}
