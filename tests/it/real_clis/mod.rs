//! The real agent CLIs, against scripted models on loopback.

mod accounts;
mod rehearsal;
mod settings;

use std::fs;

use serde_json::{Value, json};

use crate::support::cli::{Cli, Lab, closed_port};
use crate::support::model::{INPUT_TOKENS, Model, OUTPUT_TOKENS, Reply};
use crate::support::{PNG, eventually};

const END: Reply = Reply::Say("That is all.");

/// Makes a test of the function for each of these CLIs.
macro_rules! for_clis {
    ($test:ident: $($name:ident $cli:ident),*) => {
        mod $test {
            $(#[test] fn $name() { super::$test(super::Cli::$cli) })*
        }
    };
}

macro_rules! for_each_cli {
    ($($test:ident),*) => {$(
        for_clis!($test: claude Claude, codex Codex, gemini Gemini, opencode Opencode, qwen Qwen, copilot Copilot);
    )*};
}

for_each_cli!(edits_posts_and_resumes, reads_and_cannot_write, pauses_on_a_401);
// The other two retry these in silence, for up to minutes.
for_clis!(waits_out_a_limit: claude Claude, codex Codex, gemini Gemini, opencode Opencode);
for_clis!(waits_out_a_refused_connection: claude Claude, codex Codex, gemini Gemini, opencode Opencode);
for_clis!(audits_in_a_checkout_and_names_evidence: claude Claude, codex Codex);

/// Unconfined, so that it is the CLI's own guards that are tried.
fn alone(cli: Cli, front_matter: &str) -> (Lab, Model) {
    let (mut lab, model) = Lab::with_a_builder(cli, front_matter);
    lab.sandbox = lab.sandbox.unconfined();
    (lab, model)
}

fn holds(request: &Value, text: &str) -> bool {
    request.to_string().contains(text)
}

fn in_an_hour() -> i64 {
    chrono::Utc::now().timestamp() + 3600
}

/// Starts a run, and gives its status once it is no longer running.
fn first_halt(lab: &Lab) -> Value {
    lab.configure(json!({"retry": {"baseSeconds": 600}}));
    lab.ok(&["send", "Greet."]);
    lab.ok(&["start"]);
    let halted = |status: &Value| {
        assert!(lab.events("thread.turn_failed").is_empty());
        status["status"] != "running"
    };
    eventually("a halt", || Some(lab.status()).filter(halted))
}

fn edits_posts_and_resumes(cli: Cli) {
    let chosen = match cli {
        Cli::Claude => "claude-sonnet-5-6",
        Cli::Codex => "gpt-6.3-astra",
        Cli::Gemini => "gemini-3.8-flash",
        Cli::Opencode => "mock/chosen",
        Cli::Qwen | Cli::Copilot => "chosen",
    };
    let (lab, model) = alone(cli, &format!("model: {chosen}\neffort: high"));
    let config = fs::read(lab.home.join(cli.config_file())).unwrap();
    lab.write("log.txt", "Error: 429 You've hit your usage limit. Try again in 1h.\n");
    lab.write("shot.png", PNG);
    model.play([
        lab.create("hello.txt", "hello\n"),
        Reply::Run("cat log.txt hello.txt | tee built.txt"),
        // Codex takes no list of commands to deny, so it is given one that its sandbox stops.
        Reply::Run(if cli == Cli::Codex { "git stash -u" } else { "git clean -fd" }),
        Reply::post("Greeted.", "user"),
        Reply::Say("You've hit your usage limit, says the log."),
    ]);
    let first = lab.night("Write a greeting.");
    assert_eq!(first["status"], "awaiting_user");
    assert_eq!(lab.read("hello.txt"), "hello\n");
    assert!(lab.read("built.txt").ends_with("hello\n"));
    assert_eq!(lab.posts().last().unwrap()["text"], "Greeted.");
    assert_eq!(lab.events("failover"), [] as [Value; 0]);
    let requests = model.requests();
    let declared = Model::tools(&requests[0]);
    for tool in ["post", "propose_done", "remember", "read_thread"] {
        assert!(declared.iter().any(|name| name.ends_with(tool)), "{tool} in {declared:?}");
    }
    assert!(holds(&requests[0], "Write a greeting."));
    assert_eq!(requests[0]["model"], chosen.trim_start_matches("mock/"));
    if matches!(cli, Cli::Claude | Cli::Codex) {
        assert!(holds(&requests[0], r#""effort":"high""#));
    }

    model.play([Reply::post("Seen.", "user"), END]);
    lab.ok(&["send", "Now look at this.", "--attach", "shot.png"]);
    lab.run(&["run"]);
    let resumed = &model.requests()[requests.len()];
    assert!(holds(resumed, "Now look at this.") && holds(resumed, "tee built.txt"), "not resumed");
    // The last two send no image to a model that they do not know, so it has only the path.
    let unknown_model = matches!(cli, Cli::Qwen | Cli::Copilot);
    assert!(holds(resumed, if unknown_model { ".png" } else { "image/png" }), "no image");
    assert_eq!(
        resumed.to_string().matches("You are the builder.").count(),
        2,
        "the role and the team, once"
    );

    let spend = &lab.status()["spend"];
    let calls = model.requests().len() as u64;
    assert_eq!(model.calls() as u64, calls, "a request that nobody counts");
    // OpenCode reports the tokens of a turn's last call, and the cost of all.
    let counted = if cli == Cli::Opencode { 2 } else { calls };
    assert_eq!(spend["inputTokens"], counted * INPUT_TOKENS, "{spend}");
    assert_eq!(spend["outputTokens"], counted * OUTPUT_TOKENS, "{spend}");
    let dollars =
        |spend: &Value| spend["costUsd"].as_f64().unwrap() + spend["coveredUsd"].as_f64().unwrap();
    if matches!(cli, Cli::Claude | Cli::Opencode) {
        let per_call = dollars(&first["spend"]) / requests.len() as f64;
        assert!(
            per_call > 0.0 && (dollars(spend) - per_call * calls as f64).abs() < 1e-6,
            "{spend}"
        );
    } else {
        assert_eq!(spend["unpricedTurns"], 2);
    }
    assert_eq!(fs::read(lab.home.join(cli.config_file())).unwrap(), config);
    assert!(!lab.project.join("CLAUDE.md").exists() && !lab.project.join("AGENTS.md").exists());
}

fn reads_and_cannot_write(cli: Cli) {
    let (lab, model) = alone(cli, "access: read");
    model.play([
        lab.create("a.txt", "a\n"),
        Reply::Run("touch b.txt"),
        Reply::post("Read.", "user"),
        END,
    ]);
    assert_eq!(lab.night("Review.")["status"], "awaiting_user");
    assert!(!lab.project.join("a.txt").exists() && !lab.project.join("b.txt").exists());
}

fn audits_in_a_checkout_and_names_evidence(cli: Cli) {
    let (lab, model) = Lab::with_a_builder(cli, "");
    lab.member("reviewer", cli, "auditor: true\naccess: read");
    lab.configure(json!({"checks": ["true"]}));
    let criteria =
        json!([{"text": "It prints 42", "met": true, "command": "sh answer.sh | grep -x 42"}]);
    model.play([
        Reply::Run("echo 'echo $((6 * 7))' > answer.sh"),
        Reply::claim(),
        END,
        Reply::Run("sh answer.sh > scratch.txt && echo It said $(cat scratch.txt)"),
        Reply::Tool(
            "verdict",
            json!({"accept": true, "reason": "I ran it.", "criteria": criteria}),
        ),
        END,
    ]);
    assert_eq!(lab.night("Find the answer.\n\nDone when: It prints 42")["status"], "completed");
    let report = lab.json(&["report"]);
    assert_eq!(
        (&report["criteria"][0]["state"], &report["badge"]["level"]),
        (&json!("shown"), &json!("proved"))
    );
    assert!(holds(&model.requests()[4], "It said 42") && !lab.project.join("scratch.txt").exists());
}

fn waits_out_a_limit(cli: Cli) {
    let ((lab, model), reset) = (alone(cli, ""), in_an_hour());
    model.play([Reply::Limit(reset)]);
    assert_eq!(first_halt(&lab)["reason"]["type"], "failover.exhausted");
    let meter = &lab.json(&["quota"])[0];
    assert_eq!(meter["limited"], true);
    let known =
        meter["resetsAt"].as_str().map(|time| time.parse::<chrono::DateTime<chrono::Utc>>());
    let late_by = known.map(|time| time.unwrap().timestamp() - reset);
    match cli {
        Cli::Claude | Cli::Codex => assert_eq!(late_by, Some(0)),
        // It is read from a delay, which takes a while to arrive.
        Cli::Opencode => assert!((0..60).contains(&late_by.unwrap())),
        Cli::Gemini | Cli::Qwen | Cli::Copilot => assert_eq!(late_by, None),
    }
    assert!(model.requests().len() <= 3);
}

fn pauses_on_a_401(cli: Cli) {
    let (lab, model) = alone(cli, "");
    model.play([Reply::Unauthorized]);
    let reason = &first_halt(&lab)["reason"];
    assert_eq!(reason["type"], "loop.paused");
    assert!(
        reason["message"].as_str().unwrap().contains(&format!("Log in with `{}", cli.id())),
        "{reason}"
    );
}

fn waits_out_a_refused_connection(cli: Cli) {
    let mut lab = Lab::new();
    lab.install_at(cli, &closed_port());
    lab.member("builder", cli, "");
    assert_eq!(first_halt(&lab)["status"], "waiting");
    assert_eq!(lab.events("provider.unreachable").len(), 1);
}

#[test]
fn claude_claims_too_early_then_mends_the_code_and_passes_the_audit() {
    let (lab, model) = alone(Cli::Claude, "");
    lab.member("reviewer", Cli::Claude, "auditor: true\naccess: read");
    lab.write("test.sh", "grep -qs 42 answer.txt || { echo 'wanted 6 times 7'; exit 1; }\n");
    // With a baseline, the first prompt would have the failure already.
    lab.configure(json!({"checks": ["sh test.sh"], "proof": {"baseline": false}}));
    let mend = lab.create("answer.txt", "42\n");
    model.play([Reply::claim(), END, mend, Reply::claim(), END, Reply::accept(), END]);

    assert_eq!(lab.night("Find the answer.")["status"], "completed");
    assert_eq!(lab.json(&["report"])["verified"], true);
    assert_eq!(lab.git(&["show", "HEAD:answer.txt"]), "42");
    let requests = model.requests();
    let (first, second, audit) = (&requests[0], &requests[2], &requests[5]);
    assert!(holds(first, "Find the answer.") && !holds(first, "wanted 6 times 7"));
    assert!(holds(second, "wanted 6 times 7"));
    assert!(holds(audit, "Find the answer.") && holds(audit, "+42"));
    let (building, auditing) = (Model::tools(first), Model::tools(audit));
    assert!(building.contains(&"mcp__autodev__propose_done".into()), "{building:?}");
    assert!(
        auditing.contains(&"mcp__autodev__verdict".into()) && !auditing.contains(&"Write".into())
    );
}

#[test]
fn a_limited_claude_is_finished_by_codex_and_audited_by_gemini() {
    let (mut lab, claude) = alone(Cli::Claude, "model: sonnet\nfallback: [codex]");
    let (codex, gemini) = (lab.install(Cli::Codex), lab.install(Cli::Gemini));
    lab.member("reviewer", Cli::Gemini, "auditor: true\naccess: read");
    lab.configure(json!({"checks": ["test -s first.txt && test -s second.txt"]}));
    claude.play([lab.create("first.txt", "one\n"), Reply::Limit(in_an_hour())]);
    codex.play([Reply::Run("cp first.txt second.txt"), Reply::claim(), END]);
    gemini.play([Reply::accept(), END]);

    assert_eq!(lab.night("Write both files.")["status"], "completed");
    assert_eq!(lab.git(&["show", "HEAD:second.txt"]), "one");
    assert_eq!(lab.events("failover.switched").len(), 1);
    let handed_over = &codex.requests()[0];
    assert!(holds(handed_over, "Write both files.") && handed_over["model"] != "sonnet");
    assert!(holds(&gemini.requests()[0], "first.txt"));
    assert_eq!(lab.status()["spend"]["inputTokens"], 6 * INPUT_TOKENS);
}

/// A turn of four calls under a ceiling that the second passes.
fn under_a_tiny_ceiling(lab: &Lab, model: &Model) -> Value {
    // The default model, and so a call's price, depends on who pays.
    lab.member("builder", Cli::Claude, "model: sonnet");
    lab.configure(json!({"limits": {"maxCostUsd": 0.003}}));
    model.play([Reply::Run("true"), Reply::Run("true"), Reply::post("All done.", "user"), END]);
    lab.night("Work.")
}

#[test]
fn claude_on_an_api_key_is_stopped_within_its_turn_at_the_ceiling() {
    let (mut lab, model) = alone(Cli::Claude, "");
    lab.sandbox.env.remove("CLAUDE_CODE_OAUTH_TOKEN");
    lab.sandbox.env.insert("ANTHROPIC_API_KEY".into(), "no-real-key".into());
    assert_eq!(under_a_tiny_ceiling(&lab, &model)["reason"]["type"], "loop.budget");
    assert_eq!(model.requests().len(), 2);
}

#[test]
fn claude_on_a_subscription_is_not_billed_and_fills_the_meter() {
    let (lab, model) = alone(Cli::Claude, "");
    model.send_header("anthropic-ratelimit-unified-status", "allowed");
    model.send_header("anthropic-ratelimit-unified-5h-utilization", 0.42);
    model.send_header("anthropic-ratelimit-unified-5h-reset", in_an_hour());
    let status = under_a_tiny_ceiling(&lab, &model);
    assert_eq!(
        (&status["status"], &status["spend"]["costUsd"]),
        (&json!("awaiting_user"), &json!(0.0))
    );
    assert_eq!(model.requests().len(), 4);
    assert_eq!(status["spend"]["inputTokens"], 4 * INPUT_TOKENS);
    assert_eq!(lab.json(&["quota"])[0]["windows"][0]["usedPercent"], 42.0);
}

#[test]
fn the_installed_versions_are_the_ones_called_tested() {
    let (mut lab, nowhere) = (Lab::new(), closed_port());
    for cli in [Cli::Claude, Cli::Codex, Cli::Gemini, Cli::Opencode, Cli::Qwen, Cli::Copilot] {
        lab.install_at(cli, &nowhere);
    }
    let providers = lab.json(&["providers"]);
    for provider in providers.as_array().unwrap() {
        assert_eq!(provider["version"], provider["testedVersion"], "{provider}");
    }
    assert_eq!(providers[0]["login"], "logged_in");
}
