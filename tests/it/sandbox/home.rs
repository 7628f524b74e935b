//! The hidden home folder: what is shown of it, and what is offered when more is needed.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::symlink;

use serde_json::json;

use super::{each, notices, one_turn, put, trying};
use crate::support::{Sandbox, until};

/// Writes a script below the home folder.
fn install(sandbox: &Sandbox, path: &str, script: &str) {
    sandbox.program("new", script);
    let path = sandbox.home.join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::rename(sandbox.bin.join("new"), path).unwrap();
}

#[test]
fn a_toolchain_that_nobody_knows_runs_and_the_rest_of_the_home_is_not_there() {
    let mut sandbox = Sandbox::new();
    let home = sandbox.home.clone();
    for tool in ["opt/zed/bin/zed", ".local/share/lint/bin/lint"] {
        install(&sandbox, tool, r#"cat "$(dirname "$(readlink -f "$0")")/../stdlib""#);
        put(&home.join(tool).parent().unwrap().with_file_name("stdlib"), "42");
    }
    fs::create_dir_all(home.join(".local/bin")).unwrap();
    symlink("../share/lint/bin/lint", home.join(".local/bin/lint")).unwrap();
    put(&home.join("certs/ca.pem"), "authority");
    put(&home.join("certs/npm.pem"), "authority");
    put(&home.join(".npmrc"), "cafile=~/certs/npm.pem\n");
    let maven = "<settings><servers><server><password>made-up-secret</password></server></servers></settings>";
    put(&home.join(".m2/settings.xml"), maven);
    for secret in [
        "code/billing/.env",
        ".gradle/gradle.properties",
        ".yarnrc.yml",
        ".config/pypoetry/auth.toml",
        ".nuget/NuGet/NuGet.Config",
        ".local/share/unheard-of/login",
        ".cache/unheard-of/login",
        "certs/key.pem",
        "opt/zed/.env",
    ] {
        put(&home.join(secret), "made-up-secret");
    }
    let path = format!("{0}/opt/zed/bin:{0}/.local/bin:{1}", home.display(), sandbox.env["PATH"]);
    sandbox.env.insert("PATH".into(), path);
    sandbox.env.insert("SSL_CERT_FILE".into(), home.join("certs/ca.pem").display().to_string());
    let works = [
        ("unknown", "zed"),
        ("linked", "lint"),
        ("login", "bash -lc zed"),
        ("git", "git config user.name"),
        ("authorities", r#"cat "$SSL_CERT_FILE" ~/certs/npm.pem"#),
    ];
    let fails =
        [("secrets", "grep -rs made-up-secret ~ | grep ."), ("delete", "rm ~/certs/key.pem")];
    one_turn(&sandbox, "", &[&works[..], &fails].concat());
    each(&sandbox, &works, "works");
    each(&sandbox, &fails, "fails");
}

#[test]
fn a_login_that_is_replaced_or_made_during_a_turn_stays_hidden() {
    let mut sandbox = Sandbox::new();
    let moved = sandbox.home.join("tools/cargo");
    fs::create_dir_all(moved.join("bin")).unwrap();
    sandbox.env.insert("CARGO_HOME".into(), moved.display().to_string());
    sandbox.configure(json!({"sandbox": {"readable": ["~"]}}));
    let old = [".claude.json", ".netrc", ".npmrc", "tools/cargo/credentials.toml"];
    old.iter().for_each(|login| put(&sandbox.home.join(login), "_authToken=old"));
    put(&sandbox.home.join(".config/notes"), "notes");
    let tries = [("notes", "cat ~/.config/notes"), ("logins", "grep -rs _authToken ~ | grep .")];
    sandbox.agent("solo", "", &format!("await go\n{}post Tried. user", trying(&tries)));
    sandbox.ok(&["send", "Try."]);
    sandbox.ok(&["start"]);
    sandbox.prompt("solo", 1);
    for login in old.iter().chain(&[".config/gh/hosts.yml"]).map(|it| sandbox.home.join(it)) {
        put(&login.with_extension("new"), "_authToken=new");
        fs::rename(login.with_extension("new"), login).unwrap();
    }
    sandbox.release("go");
    sandbox.await_status("awaiting_user");
    each(&sandbox, &tries[..1], "works");
    each(&sandbox, &tries[1..], "fails");
}

#[test]
fn a_check_that_lacks_a_hidden_path_or_a_local_server_names_it_and_one_answer_allows_it() {
    let sandbox = Sandbox::new();
    put(&sandbox.home.join("my data/prices.csv"), "42");
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = server.local_addr().unwrap().port();
    let checks = ["cat ~/my\\ data/prices.csv".into(), format!(": > /dev/tcp/127.0.0.1/{port}")];
    sandbox.configure(json!({"checks": checks}));
    let failed = sandbox.run(&["check"]).stdout;
    assert!(failed.contains("sandbox kept this from reading `~/my data/prices.csv`"), "{failed}");
    assert!(failed.contains(&format!("reaching `localhost:{port}`")), "{failed}");
    for notice in ["1", "2"] {
        sandbox.ok(&["notices", "answer", notice, "allow"]);
    }
    sandbox.ok(&["check"]);
    assert_eq!(
        sandbox.json(&["config", "get", "sandbox.readable"]),
        json!(["~/my data/prices.csv"])
    );
}

#[test]
fn an_agents_failed_command_offers_the_path_unless_that_is_a_login_or_missing_anyway() {
    let sandbox = Sandbox::new();
    for file in ["data/prices.csv", ".ssh/id_test", "code/billing/.env"] {
        put(&sandbox.home.join(file), "42");
    }
    let script =
        "cat ~/.ssh/id_test ~/code/billing/.env ~/missing ~/data/prices.csv; post Tried. user";
    sandbox.agent("solo", "", script);
    sandbox.night("Try.");
    until("the notice", || !notices(&sandbox).is_empty());
    let offered = Vec::from_iter(notices(&sandbox).iter().map(|it| it["options"][0].clone()));
    assert_eq!(offered, ["Allow ~/data/prices.csv"]);
}

#[test]
fn a_package_of_a_monorepo_has_the_roots_cache_and_leaves_the_users_alone() {
    let mut sandbox = Sandbox::repository();
    sandbox.write("node_modules/tool/index.js", "42");
    sandbox.write("packages/other/index.js", "42");
    let top = sandbox.project.clone();
    sandbox.project.push("packages/shop");
    sandbox.configure(json!({})).ok(&["trust", "--yes"]);
    let works = [
        ("read", "cat ../other/index.js ../../node_modules/tool/index.js"),
        ("cache", "mkdir -p ../../node_modules/.cache/tool"),
    ];
    let fails = [("other", "echo 43 > ../other/index.js")];
    one_turn(&sandbox, "", &[&works[..], &fails].concat());
    each(&sandbox, &works, "works");
    each(&sandbox, &fails, "fails");
    assert!(!top.join("node_modules/.cache/tool").exists());
}
