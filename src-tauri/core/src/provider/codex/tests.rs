use super::rollout::Rollout;
use super::*;
use crate::model::{Outcome, Session, Timestamp, Usage};
use crate::provider::Finished;
use crate::provider::fixture::{Fixture, Played, arguments, kind, withstands_disorder};

fn started(thread: &str) -> Value {
    json!({"type": "thread.started", "thread_id": thread})
}

fn completed(input: u64, output: u64) -> Value {
    json!({"type": "turn.completed", "usage": {"input_tokens": input, "output_tokens": output}})
}

fn failed(message: &str) -> Value {
    json!({"type": "turn.failed", "error": {"message": message}})
}

fn resumed() -> Fixture {
    let mut fixture = Fixture::on("codex");
    let meter = Usage { input_tokens: 500, output_tokens: 50, ..Usage::default() };
    fixture.session = Some(Session { id: "t1".into(), meter });
    fixture
}

/// `recorded` are the payloads of the events in the rollout file.
fn play<'a>(fixture: &'a Fixture, recorded: &[Value]) -> Played<'a> {
    let line = |payload| format!("{}\n", json!({"type": "event_msg", "payload": payload}));
    let file: String = recorded.iter().map(line).collect();
    Played::new(Events::new(fixture.call(), Box::new(move |_| Rollout::parse(file.as_bytes()))))
}

fn tokens(finished: &Finished) -> Option<(u64, u64)> {
    finished.usage.map(|usage| (usage.input_tokens, usage.output_tokens))
}

#[test]
fn items_read_as_activity() {
    let item = |item| json!({"type": "item.started", "item": item});
    let fixture = Fixture::on("codex");
    let played = play(&fixture, &[]).hear([
        item(json!({"type": "file_change", "changes": [{"path": "/repo/src/a.rs"}]})),
        item(json!({"type": "command_execution", "command": "/bin/zsh -lc 'cargo test'"})),
        item(json!({"type": "mcp_tool_call", "server": "autodev", "tool": "verdict"})),
    ]);
    assert_eq!(played.activity(), ["Editing src/a.rs", "Running cargo test", "Giving a verdict"]);
}

#[test]
fn a_resumed_turn_uses_what_the_count_grew_by_or_all_of_a_count_that_began_again() {
    let fixture = resumed();
    let end = |event| play(&fixture, &[]).hear([started("t1"), event]).exit(0, "");
    assert_eq!(tokens(&end(completed(800, 70))), Some((300, 20)));
    assert_eq!(tokens(&end(completed(200, 60))), Some((200, 60)));
    assert_eq!(end(completed(800, 70)).session.unwrap().meter.input_tokens, 800);
}

#[test]
fn a_limited_turn_has_its_tokens_windows_and_exact_reset_from_the_rollout() {
    let primary = json!({"used_percent": 100.0, "window_minutes": 300, "resets_at": 2_000_000_007});
    let recorded = [
        json!({"type": "task_started"}),
        json!({"type": "token_count", "info": {"total_token_usage": {"input_tokens": 600, "output_tokens": 55}}}),
        json!({"type": "token_count", "info": null, "rate_limits": {"primary": primary}}),
        json!({"type": "task_complete", "error": {"codex_error_info": "usage_limit_exceeded"}}),
    ];
    let finished = play(&resumed(), &recorded).hear([started("t1"), failed("No.")]).exit(1, "");
    let resets_at = Timestamp::from_timestamp(2_000_000_007, 0);
    assert_eq!(
        finished.outcome,
        Outcome::Limited { resets_at, message: "Codex: No.".into(), model: None }
    );
    assert_eq!((tokens(&finished), finished.quota[0].name.as_str()), (Some((100, 5)), "5 hours"));
}

#[test]
fn the_rollout_of_an_earlier_turn_says_nothing_of_this_one() {
    let recorded = [
        json!({"type": "task_complete", "error": {"codex_error_info": "usage_limit_exceeded"}}),
        json!({"type": "task_started"}),
    ];
    let finished = play(&resumed(), &recorded).hear([started("t1"), failed("Odd.")]).exit(1, "");
    assert_eq!((kind(&finished.outcome).as_str(), finished.usage), ("Failed", None));
}

#[test]
fn without_a_rollout_the_last_error_decides_and_a_retry_does_not() {
    let retry =
        || json!({"type": "error", "message": "Reconnecting... 1/5 (429 Too Many Requests)"});
    for (end, expected) in [
        (completed(1, 1), "Done"),
        (failed("You’ve hit your usage limit."), "Limited"),
        (failed("Quota exceeded. See billing."), "Unusable"),
        (failed("unexpected status 401 Unauthorized"), "Unusable"),
        (failed("stream disconnected before completion"), "Outage"),
        (failed("Out of room in the model's context window."), "SessionLost"),
    ] {
        let finished =
            play(&Fixture::on("codex"), &[]).hear([started("t"), retry(), end]).exit(0, "");
        assert_eq!(kind(&finished.outcome), expected);
    }
}

#[test]
fn an_unknown_thread_is_a_lost_session_even_when_codex_starts_another() {
    let fixture = resumed();
    let refused = play(&fixture, &[]).exit(1, "Error: no rollout found for thread id t1");
    let replaced = play(&fixture, &[]).hear([started("t2"), completed(1, 1)]).exit(0, "");
    assert_eq!([refused, replaced].map(|finished| kind(&finished.outcome)), ["SessionLost"; 2]);
}

#[test]
fn a_resumed_thread_gets_every_flag_again_before_the_subcommand() {
    let (mut fixture, mut command) = (resumed(), Command::new("codex"));
    fixture.participant.access = Access::Read;
    prepare(&fixture.call(), &mut command);
    let arguments = arguments(&command);
    let flags = arguments.strip_suffix(" resume t1 -").unwrap();
    assert!(flags.contains("--sandbox read-only"), "{flags}");
    assert!(flags.contains(r#"mcp_servers.autodev.command="/opt/auto dev/autodev""#), "{flags}");
}

#[test]
fn a_limit_with_an_id_of_its_own_covers_one_model() {
    let limited = |id: &str| {
        let limits = json!({"limit_id": id, "primary": {"used_percent": 100.0}});
        let recorded = [
            json!({"type": "token_count", "rate_limits": limits}),
            json!({"type": "task_complete", "error": {"codex_error_info": "usage_limit_exceeded"}}),
        ];
        let finished = play(&resumed(), &recorded).hear([started("t1"), failed("No.")]).exit(1, "");
        matches!(finished.outcome, Outcome::Limited { model: Some(_), .. })
    };
    assert!(limited("codex_spark") && !limited("codex"));
}

#[test]
fn no_disorder_of_the_stream_lowers_the_tokens() {
    let so_far = json!({"total_token_usage": {"input_tokens": 600, "output_tokens": 55}});
    let (fixture, recorded) = (resumed(), [json!({"type": "token_count", "info": so_far})]);
    let item = |kind| json!({"type": kind, "item": {"type": "command_execution", "command": "ls"}});
    let stream = [started("t1"), item("item.started"), item("item.completed"), completed(800, 70)];
    withstands_disorder(|| play(&fixture, &recorded), &stream);
}
