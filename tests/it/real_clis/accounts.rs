//! What is billed, and what a real account can answer.

use serde_json::{Value, json};

use super::{END, alone, first_halt, holds, in_an_hour, under_a_tiny_ceiling};
use crate::support::cli::{Cli, Lab};
use crate::support::model::Reply;
use crate::support::until;

fn on_an_api_key(lab: &mut Lab) {
    lab.sandbox.env.insert("ANTHROPIC_API_KEY".into(), "no-real-key".into());
}

#[test]
fn claude_on_paid_overage_is_billed_and_stopped_at_the_ceiling() {
    let (lab, model) = alone(Cli::Claude, "");
    model.send_header("anthropic-ratelimit-unified-status", "allowed");
    model.send_header("anthropic-ratelimit-unified-overage-in-use", true);
    let status = under_a_tiny_ceiling(&lab, &model);
    assert_eq!(status["reason"]["type"], "loop.budget");
    assert!(status["spend"]["costUsd"].as_f64() > Some(0.003), "{status}");
    assert_eq!(model.requests().len(), 2);
}

#[test]
fn a_claude_turn_that_is_cut_has_its_cost() {
    let (mut lab, model) = alone(Cli::Claude, "");
    on_an_api_key(&mut lab);
    model.play([Reply::Run("env > env.txt; touch begun; tail -f /dev/null")]);
    lab.configure(json!({"limits": {"turnMinutes": 90}}));
    lab.ok(&["send", "Work."]);
    let said = lab.run(&["start"]).stderr;
    assert!(
        said.contains("ANTHROPIC_API_KEY, which takes the place of your subscription"),
        "{said}"
    );
    until("the command", || lab.project.join("begun").exists());
    lab.ok(&["stop"]);
    let spend = &lab.status()["spend"];
    assert!(spend["costUsd"].as_f64() > Some(0.0) && spend["unpricedTurns"] == 0, "{spend}");
    for limit in ["BASH_DEFAULT_TIMEOUT_MS=5400000", "BASH_MAX_TIMEOUT_MS=5400000"] {
        assert!(lab.read("env.txt").contains(limit), "{limit}");
    }
}

#[test]
fn a_session_whose_history_is_rejected_is_left_after_two_failures() {
    let (lab, model) = alone(Cli::Claude, "");
    model.reject_requests_with("poison-1");
    model.play([Reply::Run("echo poison-$((0+1))"), Reply::post("Fresh.", "user"), END]);
    assert_eq!(lab.night("Write a greeting.")["status"], "awaiting_user");
    assert_eq!(lab.events("thread.turn_failed").len(), 2);
    let fresh = model.requests().pop().unwrap();
    assert!(holds(&fresh, "Write a greeting.") && holds(&fresh, "# Rules"));
}

#[test]
fn a_session_is_told_only_what_is_new_and_is_renewed_after_its_turns() {
    let (lab, model) = alone(Cli::Claude, "");
    lab.configure(json!({"limits": {"sessionTurns": 2}}));
    let remember = Reply::Tool("remember", json!({"text": "Tabs are wrong."}));
    model.play([
        remember,
        Reply::post("One.", "user"),
        END,
        Reply::post("Two.", "builder"),
        END,
        Reply::post("Three.", "user"),
        END,
    ]);
    lab.night("Write a greeting.");
    lab.night("And a farewell.");
    let requests = model.requests();
    let times = |request: &Value| {
        let texts =
            ["# Rules", "Write a greeting.", "And a farewell.", "> - Tabs are wrong.", "> One."];
        texts.map(|text| request["messages"].to_string().matches(text).count())
    };
    assert_eq!(times(&requests[3]), [1, 1, 1, 1, 0]);
    assert_eq!(times(&requests[5]), [1, 1, 1, 1, 1]);
    assert!(!holds(&requests[5]["messages"], "tool_result"), "not fresh");
}

fn pause_of(cli: Cli, refusal: Reply) -> String {
    let (lab, model) = alone(cli, "");
    model.play([refusal]);
    let status = first_halt(&lab);
    assert_eq!(status["status"], "paused", "{status}");
    status["reason"]["message"].as_str().unwrap().to_owned()
}

#[test]
fn an_account_that_needs_its_owner_pauses_with_the_fix() {
    let details = json!({"error_code": "verification_required"});
    let error = json!({"type": "permission_error", "message": "Who is this?", "details": details});
    assert!(
        pause_of(Cli::Claude, Reply::Refuse(403, error, Vec::new()))
            .contains("asks of your account")
    );
    let error = json!({"type": "insufficient_quota", "code": "project_spend_limit_exceeded"});
    assert!(
        pause_of(Cli::Codex, Reply::Refuse(429, error, Vec::new()))
            .contains("Raise the spend limit")
    );
    let why = vec![("x-codex-rate-limit-reached-type", "workspace_owner_credits_depleted".into())];
    let error = json!({"type": "usage_limit_reached"});
    assert!(pause_of(Cli::Codex, Reply::Refuse(429, error, why)).contains("Add credit to"));
}

#[test]
fn copilot_reports_an_error_in_the_middle_of_a_turn() {
    let (lab, model) = alone(Cli::Copilot, "");
    model.play([Reply::Run("true"), Reply::Unauthorized]);
    let reason = &first_halt(&lab)["reason"];
    assert!(reason["message"].as_str().unwrap().contains("copilot login"), "{reason}");
    assert_eq!(lab.events("thread.no_post"), [] as [Value; 0]);
}

#[test]
fn a_full_window_of_one_model_stops_no_other() {
    let reset = in_an_hour().to_string();
    for (cli, headers) in [
        (
            Cli::Claude,
            vec![
                ("anthropic-ratelimit-unified-status", "allowed"),
                ("anthropic-ratelimit-unified-7d_oi-utilization", "1.02"),
                ("anthropic-ratelimit-unified-7d_oi-reset", &reset),
            ],
        ),
        (
            Cli::Codex,
            vec![
                ("x-codex-spark-primary-used-percent", "100"),
                ("x-codex-spark-primary-window-minutes", "300"),
                ("x-codex-spark-primary-reset-at", &reset),
            ],
        ),
    ] {
        let (lab, model) = alone(cli, "");
        headers.iter().for_each(|(name, value)| model.send_header(name, value));
        model.play([Reply::post("One.", "builder"), END, Reply::post("Two.", "user"), END]);
        assert_eq!(first_halt(&lab)["status"], "awaiting_user");
        let meter = &lab.json(&["quota"])[0];
        assert_eq!(meter["limited"], false, "{meter}");
        assert_eq!(meter["limitedModels"].as_array().unwrap().len(), 1, "{meter}");
    }
}

#[test]
fn a_model_at_its_own_limit_is_routed_past_and_a_teammate_on_another_is_not() {
    let (lab, model) = alone(Cli::Claude, "model: opus\nfallback: [spare]");
    lab.member("tester", Cli::Claude, "model: sonnet");
    lab.provider("spare", "await limited; post Covered. tester");
    let headers = vec![
        ("anthropic-ratelimit-unified-status", "rejected".into()),
        ("anthropic-ratelimit-unified-representative-claim", "seven_day_opus".into()),
        ("anthropic-ratelimit-unified-reset", in_an_hour().to_string()),
    ];
    model.play([Reply::Refuse(
        429,
        json!({"type": "rate_limit_error", "message": "No."}),
        headers,
    )]);
    lab.ok(&["send", "Work."]);
    lab.ok(&["start"]);
    lab.prompt("builder", 1);
    model.play([Reply::post("Tested.", "user"), END]);
    lab.release("limited");
    lab.await_status("awaiting_user");
    assert_eq!(lab.posts().last().unwrap()["provider"], "claude");
    assert_eq!(lab.json(&["quota"])[0]["limitedModels"], json!(["opus"]));
}
