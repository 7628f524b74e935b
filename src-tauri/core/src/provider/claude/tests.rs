use std::time::Duration;

use serde_json::Value;

use super::*;
use crate::model::{Access, Confinement, Session, Timestamp, Usage};
use crate::provider::dialogue::Step;
use crate::provider::fixture::{Fixture, Played, arguments, kind, withstands_disorder};

fn init(key: &str) -> Value {
    json!({"type": "system", "subtype": "init", "session_id": "s1", "apiKeySource": key})
}

fn request(id: &str, block: Value) -> Value {
    let usage = json!({"input_tokens": 70, "cache_read_input_tokens": 30, "output_tokens": 1});
    json!({"type": "assistant", "message": {"id": id, "content": [block], "usage": usage}})
}

fn result(cost: f64, total: f64) -> Value {
    let model =
        json!({"inputTokens": 70, "cacheReadInputTokens": 30, "outputTokens": 9, "costUSD": cost});
    json!({"type": "result", "subtype": "success", "is_error": false, "total_cost_usd": total,
           "model_usage_since_last_result": {"m": model}})
}

fn plan(info: Value) -> Value {
    json!({"type": "rate_limit_event", "rate_limit_info": info})
}

fn failure(error: &str, said: &str) -> [Value; 2] {
    let result = json!({"type": "result", "subtype": "success", "is_error": true, "result": said});
    [json!({"type": "assistant", "error": error}), result]
}

fn play(fixture: &Fixture, events: impl IntoIterator<Item = Value>) -> Played<'_> {
    Played::new(Stream::new(fixture.call(), None)).hear(events)
}

fn finished(events: impl IntoIterator<Item = Value>) -> Finished {
    play(&Fixture::on("claude"), events).exit(0, "")
}

fn resumed(cost_so_far: f64) -> Fixture {
    let mut fixture = Fixture::on("claude");
    let meter = Usage { cost_usd: Some(cost_so_far), ..Usage::default() };
    fixture.session = Some(Session { id: "s1".into(), meter });
    fixture
}

#[test]
fn tools_read_as_activity() {
    let tool =
        |name, input| request("r", json!({"type": "tool_use", "name": name, "input": input}));
    let fixture = Fixture::on("claude");
    let events = [
        tool("Edit", json!({"file_path": "/repo/src/a.rs"})),
        tool("Bash", json!({"command": "cargo test\necho more"})),
        tool("mcp__autodev__post", json!({})),
        json!({"type": "from_a_later_release"}),
    ];
    let expected = ["Editing src/a.rs", "Running cargo test", "Posting to the thread"];
    assert_eq!(play(&fixture, events).activity(), expected);
}

#[test]
fn a_resumed_turn_costs_what_the_total_grew_by() {
    let cost = |so_far, event| {
        let finished = play(&resumed(so_far), [init("KEY"), event]).exit(0, "");
        (
            finished.usage.unwrap().cost_usd.unwrap(),
            finished.session.unwrap().meter.cost_usd.unwrap(),
        )
    };
    assert_eq!(cost(2.0, result(0.5, 2.5)), (0.5, 2.5));
    assert_eq!(cost(2.0, result(0.5, 3.0)), (1.0, 3.0), "with a turn that was ended early");
    assert_eq!(cost(2.0, result(0.5, 0.5)), (0.5, 0.5), "with a total that began again");
}

#[test]
fn a_turn_without_a_result_has_each_request_once_and_no_cost() {
    let text = || json!({"type": "text", "text": "Hm."});
    let delta = json!({"type": "stream_event", "event": {"type": "message_delta", "usage": {"output_tokens": 40}}});
    let events =
        [init("KEY"), request("a", text()), request("a", text()), delta, request("b", text())];
    let finished = play(&Fixture::on("claude"), events).exit(143, "");
    assert_eq!(
        finished.usage,
        Some(Usage { input_tokens: 200, output_tokens: 41, ..Usage::default() })
    );
    assert_eq!(kind(&finished.outcome), "Failed");
}

#[test]
fn a_subscription_covers_a_turn_unless_it_is_in_overage() {
    let covered = |key, overage: &[bool]| {
        let plans = overage.iter().map(|overage| plan(json!({"isUsingOverage": overage})));
        finished([init(key)].into_iter().chain(plans).chain([result(1.0, 1.0)]))
            .usage
            .unwrap()
            .covered
    };
    assert!(covered("none", &[false]));
    assert!(!covered("none", &[true, false]));
    assert!(!covered("none", &[]), "a cloud account has neither a key nor a plan");
    assert!(!covered("ANTHROPIC_API_KEY", &[false]));
}

#[test]
fn a_limit_has_its_reset_and_windows() {
    let windows = json!({"seven_day": {"utilization": 0.29, "resetsAt": 2_000_500_000}});
    let limit =
        plan(json!({"status": "rejected", "resetsAt": 2_000_000_000, "unifiedWindows": windows}));
    let finished =
        finished([init("none"), limit].into_iter().chain(failure("rate_limit", "Enough")));
    let resets_at = Timestamp::from_timestamp(2_000_000_000, 0);
    assert_eq!(
        finished.outcome,
        Outcome::Limited { resets_at, message: "Claude Code: Enough".into(), model: None }
    );
    assert_eq!((finished.quota[0].name.as_str(), finished.quota[0].used_percent), ("7 days", 29.0));
}

#[test]
fn errors_are_told_apart_by_their_fields_whatever_they_say() {
    for (error, expected) in [
        ("authentication_failed", "Unusable"),
        ("billing_error", "Unusable"),
        ("account_on_hold", "Unusable"),
        ("verification_required", "Unusable"),
        ("cloud_credential_error", "Unusable"),
        ("model_not_found", "Unusable"),
        ("server_error", "Outage"),
        ("", "Failed"),
    ] {
        assert_eq!(
            kind(&finished(failure(error, "usage limit reached")).outcome),
            expected,
            "{error}"
        );
    }
    let overflow =
        json!({"type": "result", "is_error": true, "terminal_reason": "prompt_too_long"});
    assert_eq!(kind(&finished([overflow]).outcome), "SessionLost");
    let budget = json!({"type": "result", "is_error": true, "subtype": "error_max_budget_usd"});
    assert_eq!(finished([budget]).outcome, Outcome::BudgetSpent);
}

#[test]
fn an_error_before_a_resumed_session_begins_has_lost_it() {
    let error = json!({"type": "result", "is_error": true, "errors": ["Who?"]});
    assert_eq!(kind(&play(&resumed(0.0), [error]).exit(1, "").outcome), "SessionLost");
}

#[test]
fn a_turn_without_our_tools_is_ended_at_once() {
    let (fixture, mut init) = (Fixture::on("claude"), init("none"));
    init["mcp_servers"] = json!([{"name": "autodev", "status": "failed"}]);
    let played = play(&fixture, [init, result(0.0, 0.0)]);
    assert!(played.steps.contains(&Step::EndWithin(Duration::ZERO)));
    assert_eq!(kind(&played.exit(0, "").outcome), "Failed");
}

#[test]
fn each_access_and_confinement_has_its_permissions() {
    use {Access::*, Confinement::*};
    for (access, confinement, expected) in [
        (Write, Tight, "acceptEdits --allowedTools mcp__autodev Bash(make test) --disallowedTools"),
        (Write, Standard, "acceptEdits --allowedTools mcp__autodev Bash WebFetch"),
        (Write, Loose, "bypassPermissions"),
        (
            Read,
            Standard,
            "Read,Grep,Glob --permission-mode dontAsk --allowedTools mcp__autodev --dis",
        ),
        (Read, Loose, "Edit Write NotebookEdit"),
    ] {
        let mut fixture = Fixture::on("claude");
        (fixture.participant.access, fixture.participant.confinement) = (access, confinement);
        fixture.settings.checks = vec!["make test".into()];
        let arguments = arguments(&command(&fixture.call(), &Command::new("claude")));
        assert!(
            arguments.contains(expected) && arguments.contains("Bash(git push *)"),
            "{arguments}"
        );
    }
}

#[test]
fn a_fallback_is_not_given_another_vendors_model() {
    let mut fixture = Fixture::on("claude");
    fixture.participant.model = Some("opus".into());
    let named = |fixture: &Fixture| {
        arguments(&command(&fixture.call(), &Command::new("claude"))).contains("--model opus")
    };
    assert!(named(&fixture));
    fixture.participant.provider = Some("codex".into());
    assert!(!named(&fixture));
}

#[test]
fn a_reason_not_to_start_is_the_users_to_fix_unless_it_is_about_the_session() {
    for (reason, expected) in [
        ("resume_target_not_found", "SessionLost"),
        ("org_signin_ended", "Unusable"),
        ("org_config_required_unavailable", "Outage"),
    ] {
        let result = json!({"type": "result", "is_error": true, "startup_failure_reason": reason});
        assert_eq!(kind(&play(&resumed(0.0), [result]).exit(1, "").outcome), expected);
    }
}

#[test]
fn the_shells_time_limits_follow_the_turns_unless_the_user_set_them() {
    let limits = |name: &str, value: &str| {
        let users = |asked: &str| (asked == name).then(|| value.to_owned());
        shell_timeouts(Some(30.0), users)
            .map(|(name, ms)| format!("{name}={ms}"))
            .collect::<Vec<_>>()
    };
    assert_eq!(limits("BASH_DEFAULT_TIMEOUT_MS", "5"), ["BASH_MAX_TIMEOUT_MS=1800000"]);
    assert_eq!(limits("BASH_MAX_TIMEOUT_MS", "9000"), ["BASH_DEFAULT_TIMEOUT_MS=9000"]);
}

#[test]
fn no_disorder_of_the_stream_lowers_the_cost() {
    let text = || json!({"type": "text", "text": "Hm."});
    for (fixture, before) in [(Fixture::on("claude"), 0.0), (resumed(2.0), 2.0)] {
        let stream = [
            init("none"),
            request("a", text()),
            plan(json!({"status": "allowed", "isUsingOverage": false})),
            plan(json!({"status": "allowed", "isUsingOverage": false, "overageInUse": true})),
            result(0.5, before + 0.5),
            request("b", text()),
            result(0.25, before + 0.75),
        ];
        withstands_disorder(|| play(&fixture, []), &stream);
    }
}

#[test]
fn a_turn_that_is_interrupted_in_its_first_request_is_not_free() {
    let result =
        json!({"type": "result", "terminal_reason": "aborted_streaming", "total_cost_usd": 0});
    let finished = finished([init("KEY"), request("a", json!({"type": "text"})), result]);
    let usage = finished.usage.unwrap();
    assert_eq!((usage.cost_usd, usage.input_tokens), (None, 100));
    assert_eq!(kind(&finished.outcome), "Failed");
}
