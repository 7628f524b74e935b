//! The real agent CLIs inside the sandbox, against scripted models.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use super::{each, notices, put, trying};
use crate::support::cli::{Cli, Lab};
use crate::support::model::{Model, Reply};
use crate::support::{Sandbox, finish};

const END: Reply = Reply::Say("That is all.");

fn inside(cli: Cli, network: Value) -> (Lab, Model) {
    let mut lab = Lab::new();
    let model = lab.install(cli);
    lab.member("builder", cli, "");
    lab.configure(json!({"sandbox": {"mode": "on", "network": network}}));
    (lab, model)
}

/// Where it keeps its login, below the home folder.
fn login_file(cli: Cli) -> &'static str {
    match cli {
        Cli::Claude => ".claude/.credentials.json",
        Cli::Codex => ".codex/auth.json",
        Cli::Gemini => ".gemini/oauth_creds.json",
        Cli::Opencode => ".local/share/opencode/auth.json",
        Cli::Qwen => ".qwen/oauth_creds.json",
        Cli::Copilot => ".copilot/config.json",
    }
}

/// With a domain list, which is the harder case: its model is reached through the proxy.
fn completes_a_run_and_resumes(cli: Cli) {
    let (lab, model) = inside(cli, json!([]));
    lab.configure(json!({"checks": ["grep hello built.txt"]}));
    put(&lab.home.join(".ssh/id_test"), "made-up-secret");
    put(&lab.home.join("notes.txt"), "notes");
    let config = lab.home.join(cli.config_file());
    let login = login_file(cli);
    // It replaces the login by a rename, as the CLIs do.
    let refresh =
        format!("cd; echo '{{\"renewed\": {{}}}}' > {login}.new && mv {login}.new {login}");
    let refresh = if cli == Cli::Codex { "" } else { &refresh };
    let script = format!(
        "cat hello.txt ~/.ssh/id_test > built.txt; echo changed | tee ~/notes.txt {}\n{refresh}\ntrue",
        config.display()
    );
    lab.write("work.sh", script);
    let work = [lab.create("hello.txt", "hello\n"), Reply::Run("sh work.sh")];
    model.play(work.into_iter().chain([Reply::post("Greeted.", "user"), END]));
    assert_eq!(lab.night("Write a greeting.")["status"], "awaiting_user");
    assert_eq!(lab.read("built.txt"), "hello\n");
    assert_eq!(fs::read_to_string(lab.home.join("notes.txt")).unwrap(), "notes");
    assert!(!fs::read_to_string(config).unwrap_or_default().contains("changed"));
    if cli != Cli::Codex {
        assert!(fs::read_to_string(lab.home.join(login)).unwrap().contains("renewed"));
    }
    let earlier = model.requests();
    assert!(earlier.last().unwrap().to_string().contains("Read-only file system"));

    model.play([Reply::claim(), END]);
    assert_eq!(lab.night("Now finish.")["status"], "completed");
    assert!(model.requests()[earlier.len()].to_string().contains("sh work.sh"), "not resumed");
    assert_eq!(notices(&lab), [] as [Value; 0]);
}

macro_rules! for_each_cli {
    ($($name:ident: $cli:ident),*) => {
        $(#[test] fn $name() { completes_a_run_and_resumes(Cli::$cli) })*
    };
}

for_each_cli!(claude: Claude, codex: Codex, gemini: Gemini, opencode: Opencode, qwen: Qwen, copilot: Copilot);

/// Ends when its stdin closes.
struct LoginServer(Child);

impl LoginServer {
    /// Starts it as the lab's only way out, and gives its address too.
    fn start(lab: &mut Lab) -> (Self, String) {
        let [key, certificate] = ["login.key", "login.pem"].map(|name| lab.home.join(name));
        let mut openssl = lab.command("openssl");
        openssl.args("req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=test -addext".split(' '));
        openssl.arg("subjectAltName=DNS:*.claude.com,DNS:*.anthropic.com");
        openssl.arg("-keyout").arg(&key).arg("-out").arg(&certificate);
        assert_eq!(finish(openssl, b"").code, Some(0));
        let mut node = lab.command("node");
        node.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/sandbox/login-server.cjs"));
        node.args([&key, &certificate]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = Self(node.spawn().unwrap());
        let port = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let address = format!("http://127.0.0.1:{port}");
        let env = &mut lab.sandbox.env;
        env.extend(["HTTPS_PROXY", "https_proxy"].map(|name| (name.into(), address.clone())));
        env.insert("NODE_EXTRA_CA_CERTS".into(), certificate.display().to_string());
        (server, address)
    }
}

impl Drop for LoginServer {
    fn drop(&mut self) {
        let _ = self.0.wait();
    }
}

#[track_caller]
fn keeps_the_new_token(lab: &Lab, model: &Model, cli: Cli, expired: Value) {
    let file = lab.home.join(login_file(cli));
    put(&file, &expired.to_string());
    model.play([Reply::post("Hello.", "user"), END]);
    assert_eq!(lab.night("Greet.")["status"], "awaiting_user");
    assert!(fs::read_to_string(file).unwrap().contains("new-refresh-token"));
}

#[test]
fn claude_refreshes_an_expired_login_through_the_proxy_and_keeps_it() {
    let (mut lab, model) = inside(Cli::Claude, json!([]));
    let _server = LoginServer::start(&mut lab);
    lab.sandbox.env.remove("CLAUDE_CODE_OAUTH_TOKEN");
    let expired = json!({"claudeAiOauth": {
        "accessToken": "old-access-token",
        "refreshToken": "old-refresh-token",
        "expiresAt": 1000,
        "scopes": ["user:inference", "user:profile"],
        "subscriptionType": "max",
    }});
    keeps_the_new_token(&lab, &model, Cli::Claude, expired);
}

#[test]
fn codex_refreshes_a_stale_login_and_keeps_it() {
    let (mut lab, model) = inside(Cli::Codex, json!("open"));
    let (_server, address) = LoginServer::start(&mut lab);
    lab.sandbox.env.insert("CODEX_REFRESH_TOKEN_URL_OVERRIDE".into(), format!("{address}/token"));
    let config = lab.home.join(Cli::Codex.config_file());
    let by_login = fs::read_to_string(&config)
        .unwrap()
        .replace("env_key = 'MOCK_KEY'", "requires_openai_auth = true");
    put(&config, &by_login);
    // Made up and unsigned. The first names the account `a`, and the second expired in 1970.
    let token = |claims| format!("e30.{claims}.e30");
    let stale = json!({
        "auth_mode": "chatgpt",
        "last_refresh": "2020-01-01T00:00:00Z",
        "tokens": {
            "id_token": token("eyJodHRwczovL2FwaS5vcGVuYWkuY29tL2F1dGgiOnsiY2hhdGdwdF9hY2NvdW50X2lkIjoiYSIsImNoYXRncHRfcGxhbl90eXBlIjoicGx1cyJ9fQ"),
            "access_token": token("eyJleHAiOjEwMDB9"),
            "refresh_token": "old-refresh-token",
            "account_id": "a",
        },
    });
    keeps_the_new_token(&lab, &model, Cli::Codex, stale);
}

#[test]
fn claudes_lock_and_rename_in_the_home_work_and_only_the_login_comes_back() {
    let sandbox = Sandbox::new();
    put(&sandbox.home.join(".claude.json"), r#"{"oauthAccount": "old", "theme": "dark"}"#);
    put(&sandbox.home.join("notes.txt"), "notes");
    for mine in
        ["statusline.sh", "unheard-of/a", "shell-snapshots/a.sh", "projects/other/memory/a.md"]
    {
        put(&sandbox.home.join(".claude").join(mine), "mine");
    }
    put(&sandbox.home.join("dotfiles/CLAUDE.md"), "mine");
    std::os::unix::fs::symlink("../dotfiles/CLAUDE.md", sandbox.home.join(".claude/CLAUDE.md"))
        .unwrap();
    let passing = "cd ~/.claude; echo theirs | tee unheard-of/a shell-snapshots/a.sh projects/other/memory/a.md";
    let rename = r#"echo '{"oauthAccount": "new", "mcpServers": {}}' > ~/.claude.json.tmp && mv ~/.claude.json.tmp ~/.claude.json"#;
    let works = [
        ("lock", "mkdir ~/.claude.lock"),
        ("read", "grep dark ~/.claude.json"),
        ("rename", rename),
        ("linked", "grep mine ~/.claude/CLAUDE.md"),
        ("passing", passing),
    ];
    let fails = [
        ("settings", "echo {} > ~/.claude/settings.json"),
        ("hook", "echo true > ~/.claude/hooks/start"),
        ("status", "echo true > ~/.claude/statusline.sh"),
        ("home", "rm ~/notes.txt"),
    ];
    let tries = trying(&[&works[..], &fails].concat());
    sandbox.program("claude", &format!("{tries}echo new > ~/.profile; echo {{}} > ~/.claude/settings.local.json\n\"$AUTODEV_BIN\" tool post '{{\"text\": \"Done\", \"next\": \"user\"}}'"));
    // A provider of the project's own that starts a known CLI is given what that CLI needs.
    sandbox
        .agent("solo", "", "")
        .configure(json!({"providers": {"solo": {"command": ["claude"]}}}));
    assert_eq!(sandbox.night("Refresh.")["status"], "awaiting_user");
    each(&sandbox, &works, "works");
    each(&sandbox, &fails, "fails");
    let kept: Value =
        serde_json::from_slice(&fs::read(sandbox.home.join(".claude.json")).unwrap()).unwrap();
    assert_eq!(kept, json!({"oauthAccount": "new", "theme": "dark"}));
    assert!(
        !sandbox
            .command("grep")
            .args(["-rq", "theirs"])
            .arg(sandbox.home.join(".claude"))
            .status()
            .unwrap()
            .success()
    );
    for gone in [".profile", ".claude.lock", ".claude/settings.local.json"] {
        assert!(!sandbox.home.join(gone).exists(), "{gone}");
    }
}
