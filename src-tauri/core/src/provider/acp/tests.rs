use super::profile::{COPILOT, GEMINI, OPENCODE, OWN, QWEN};
use super::*;
use crate::model::{Access, Confinement, Usage};
use crate::provider::fixture::{Fixture, Played, kind, withstands_disorder};

fn answer(id: u64, result: Value) -> Value {
    json!({"id": id, "result": result})
}

fn update(update: Value) -> Value {
    json!({"method": "session/update", "params": {"update": update}})
}

fn chunk(kind: &str, text: &str) -> Value {
    update(json!({"sessionUpdate": kind, "content": {"type": "text", "text": text}}))
}

fn end_turn(usage: Value) -> Value {
    answer(3, json!({"stopReason": "end_turn", "usage": usage}))
}

fn initialized<'a>(fixture: &'a Fixture, profile: &'static Profile) -> Played<'a> {
    Played::new(prepare(&fixture.call(), profile, &mut Command::new("agent")).unwrap())
        .hear([answer(1, json!({"agentCapabilities": {"loadSession": true}}))])
}

fn prompted<'a>(fixture: &'a Fixture, profile: &'static Profile) -> Played<'a> {
    initialized(fixture, profile).hear([answer(2, json!({"sessionId": "s1"}))])
}

fn resumed(provider: &'static str) -> Fixture {
    let mut fixture = Fixture::on(provider);
    let meter = Usage { cost_usd: Some(1.0), ..Usage::default() };
    fixture.session = Some(Session { id: "s1".into(), meter });
    fixture
}

fn last_written(played: &Played) -> Value {
    played.written().pop().unwrap()
}

#[test]
fn a_turn_is_a_session_with_our_server_and_one_prompt() {
    let fixture = Fixture::on("mine");
    let played = prompted(&fixture, &OWN).hear([end_turn(Value::Null)]);
    let written = played.written();
    let methods: Vec<_> = written.iter().map(|message| text(message, "/method")).collect();
    assert_eq!(methods, ["initialize", "session/new", "session/prompt"]);
    assert_eq!(written[1]["params"]["mcpServers"][0]["command"], "/opt/auto dev/autodev");
    let finished = played.exit(143, "");
    assert_eq!((finished.outcome, finished.usage), (Outcome::Done, None));
    assert_eq!(finished.session.unwrap().id, "s1");
}

#[test]
fn replayed_history_is_not_counted_and_streamed_tokens_are_summed() {
    let usage = json!({"inputTokens": 100, "outputTokens": 7});
    let call =
        || update(json!({"sessionUpdate": "agent_message_chunk", "_meta": {"usage": usage}}));
    let events = [call(), answer(2, json!({})), call(), call(), end_turn(Value::Null)];
    let usage = initialized(&resumed("qwen"), &QWEN).hear(events).exit(0, "").usage.unwrap();
    assert_eq!((usage.input_tokens, usage.output_tokens, usage.cost_usd), (200, 14, None));
}

#[test]
fn cost_is_what_the_total_grew_by_and_a_model_without_a_price_has_none() {
    let usage = |amount: f64| {
        let cost = json!({"amount": amount, "currency": "USD"});
        let events = [
            update(json!({"sessionUpdate": "usage_update", "used": 9000, "cost": cost})),
            end_turn(
                json!({"inputTokens": 60, "cachedReadTokens": 40, "outputTokens": 5, "totalTokens": 105}),
            ),
        ];
        prompted(&resumed("opencode"), &OPENCODE).hear(events).exit(0, "").usage.unwrap()
    };
    let priced =
        Usage { cost_usd: Some(0.25), covered: false, input_tokens: 100, output_tokens: 5 };
    assert_eq!((usage(1.25), usage(0.0).cost_usd), (priced, None));
}

#[test]
fn a_session_that_does_not_load_is_lost() {
    let error = json!({"id": 2, "error": {"code": -32603, "message": "Internal error"}});
    let finished = initialized(&resumed("gemini"), &GEMINI).hear([error]).exit(0, "");
    assert_eq!((kind(&finished.outcome).as_str(), finished.session), ("SessionLost", None));
}

#[test]
fn errors_are_told_apart() {
    for (error, expected) in [
        (json!({"code": 429, "message": "Come back tomorrow"}), "Limited"),
        (json!({"code": AUTH_REQUIRED, "message": "Please run /login"}), "Unusable"),
        (json!({"code": AUTH_REQUIRED, "message": "Overloaded"}), "Outage"),
        (json!({"code": 500, "message": "quota"}), "Outage"),
        (
            json!({"code": -32603, "message": "Internal error", "data": {"details": "401 No"}}),
            "Unusable",
        ),
        (json!({"code": -32603, "message": "Internal error: Cannot connect"}), "Outage"),
        (json!({"code": -32603, "message": "Internal error"}), "Failed"),
    ] {
        let finished = prompted(&Fixture::on("mine"), &OWN)
            .hear([json!({"id": 3, "error": error})])
            .exit(0, "");
        assert_eq!(kind(&finished.outcome), expected, "{error}");
    }
    let no_login = json!({"id": 2, "error": {"code": AUTH_REQUIRED, "message": "Who are you?"}});
    let finished = initialized(&Fixture::on("gemini"), &GEMINI).hear([no_login]).exit(0, "");
    assert_eq!(kind(&finished.outcome), "Unusable");
}

#[test]
fn a_blip_is_waited_for_and_a_third_failure_in_a_row_is_not() {
    let retry = || chunk("agent_thought_chunk", "[Retry 1/10] fetch failed. Retrying in 5s...");
    let fixture = Fixture::on("gemini");
    let events = [retry(), retry(), chunk("agent_message_chunk", "Back."), retry(), retry()];
    let played = prompted(&fixture, &GEMINI).hear(events);
    assert_eq!(last_written(&played)["method"], "session/prompt");
    let played = played.hear([retry()]);
    assert_eq!(last_written(&played)["method"], "session/cancel");
    assert_eq!(kind(&played.exit(143, "").outcome), "Outage");
}

#[test]
fn a_long_limit_in_the_log_is_cancelled_and_stays_a_limit_when_the_turn_ends_well() {
    let log = |small| {
        format!(
            r#"level=ERROR message="stream error" small={small} error.error="Rate limit. Try again in 2h.""#
        )
    };
    let fixture = Fixture::on("opencode");
    let played = prompted(&fixture, &OPENCODE).overhear(&log(true));
    assert_eq!(last_written(&played)["method"], "session/prompt");
    let finished = played.overhear(&log(false)).hear([end_turn(Value::Null)]).exit(0, "");
    assert!(matches!(finished.outcome, Outcome::Limited { resets_at: Some(_), .. }));
}

#[test]
fn last_words_are_an_error_only_from_a_cli_that_reports_them_so() {
    let outcome = |profile, usage| {
        let events =
            [chunk("agent_message_chunk", "Error: 429 Rate limit reached"), end_turn(usage)];
        kind(&prompted(&Fixture::on("copilot"), profile).hear(events).exit(0, "").outcome)
    };
    assert_eq!(outcome(&COPILOT, Value::Null), "Limited");
    assert_eq!(outcome(&COPILOT, json!({"inputTokens": 9})), "Done");
    assert_eq!(outcome(&OWN, Value::Null), "Done");
}

#[test]
fn permission_follows_access_and_confinement_and_is_given_once() {
    use {Access::*, Confinement::*};
    let edit = |path| json!({"kind": "edit", "locations": [{"path": path}]});
    let shell = |line| json!({"kind": "execute", "rawInput": {"command": line}});
    let mcp = |name| json!({"kind": "other", "title": "{}", "_meta": {"toolName": name}});
    for (access, confinement, tool, expected) in [
        (Write, Standard, edit("/repo/a"), "yes"),
        (Write, Standard, edit("/repo/../a"), "no"),
        (Write, Loose, edit("/elsewhere/a"), "yes"),
        (Read, Loose, edit("/repo/a"), "no"),
        (Write, Standard, shell("make"), "yes"),
        (Write, Standard, shell("git stash"), "no"),
        (Write, Tight, shell("make"), "no"),
        (Read, Standard, shell("make"), "no"),
        (Read, Tight, mcp("mcp__autodev__verdict"), "yes"),
        (
            Read,
            Tight,
            json!({"kind": "other", "title": "Write to the team", "name": "mcp__autodev__post"}),
            "yes",
        ),
        (Read, Tight, json!({"kind": "other", "title": "post", "name": "mcp__blog__post"}), "no"),
        (Read, Standard, mcp("mcp__blog__post"), "no"),
        (Write, Standard, mcp("mcp__blog__post"), "yes"),
    ] {
        let mut fixture = Fixture::on("mine");
        (fixture.participant.access, fixture.participant.confinement) = (access, confinement);
        let options = [("always", "allow_always"), ("yes", "allow_once"), ("no", "reject_once")];
        let options = options.map(|(id, kind)| json!({"optionId": id, "kind": kind}));
        let params = json!({"toolCall": tool, "options": options});
        let request = json!({"id": 3, "method": "session/request_permission", "params": params});
        let reply = last_written(&prompted(&fixture, &OWN).hear([request]));
        assert_eq!(
            reply["result"]["outcome"]["optionId"], expected,
            "{access:?} {confinement:?} {tool}"
        );
    }
}

#[test]
fn an_unknown_request_is_refused_and_an_unknown_notification_ignored() {
    let events =
        [json!({"id": "x", "method": "fs/write_text_file"}), json!({"method": "_vendor/news"})];
    let reply = last_written(&prompted(&Fixture::on("mine"), &OWN).hear(events));
    assert_eq!((&reply["id"], &reply["error"]["code"]), (&json!("x"), &json!(METHOD_NOT_FOUND)));
}

#[test]
fn no_prompt_goes_to_a_model_that_was_not_chosen_but_an_unknown_effort_only_warns() {
    let mut fixture = Fixture::on("mine");
    (fixture.participant.model, fixture.participant.effort) =
        (Some("m".into()), Some("high".into()));
    let options =
        json!([{"id": "brain", "category": "model"}, {"id": "depth", "category": "thought_level"}]);
    let opened = || {
        initialized(&fixture, &OWN)
            .hear([answer(2, json!({"sessionId": "s1", "configOptions": options}))])
    };
    let refusal = |id| json!({"id": id, "error": {"code": -32602, "message": "Invalid value"}});

    let refused = opened().hear([refusal(3)]);
    assert_eq!(
        last_written(&refused)["params"],
        json!({"configId": "brain", "value": "m", "sessionId": "s1"})
    );
    assert_eq!(kind(&refused.exit(0, "").outcome), "Unusable");

    let played = opened().hear([answer(3, json!({})), refusal(4)]);
    assert_eq!(last_written(&played)["method"], "session/prompt");
    assert!(played.reports().any(|report| matches!(report, Progress::Warning(_))));
}

#[test]
fn a_hosted_model_that_nobody_chose_is_named() {
    let options = json!([{"id": "model", "category": "model", "currentValue": "opencode/free"}]);
    let fixture = Fixture::on("opencode");
    let played =
        initialized(&fixture, &OPENCODE).hear([answer(2, json!({"configOptions": options}))]);
    assert!(
        played.reports().any(
            |report| matches!(report, Progress::Warning(text) if text.contains("opencode/free"))
        )
    );
}

#[test]
fn a_login_that_is_asked_only_for_loading_a_session_loses_that_session() {
    let error =
        json!({"id": 2, "error": {"code": AUTH_REQUIRED, "message": "Authentication required"}});
    let finished = initialized(&resumed("gemini"), &GEMINI).hear([error]).exit(0, "");
    assert_eq!(kind(&finished.outcome), "SessionLost");
}

#[test]
fn another_version_of_the_protocol_gets_no_session() {
    let fixture = Fixture::on("mine");
    let client = prepare(&fixture.call(), &OWN, &mut Command::new("agent")).unwrap();
    let played = Played::new(client).hear([answer(1, json!({"protocolVersion": 2}))]);
    assert_eq!(last_written(&played)["method"], "initialize");
    assert_eq!(kind(&played.exit(0, "").outcome), "Unusable");
}

#[test]
fn an_error_in_choosing_the_model_is_taken_for_what_it_says() {
    let mut fixture = Fixture::on("mine");
    fixture.participant.model = Some("m".into());
    for (code, message, expected) in [
        (METHOD_NOT_FOUND, "Method not found", "cannot be told which model"),
        (INVALID_PARAMS, "Invalid params", "Set `model`"),
        (-32603, "fetch failed", "Outage"),
        (-32603, "Internal error", "Failed"),
    ] {
        let error = json!({"id": 3, "error": {"code": code, "message": message}});
        let outcome = prompted(&fixture, &OWN).hear([error]).exit(0, "").outcome;
        assert!(format!("{outcome:?}").contains(expected), "{outcome:?}");
    }
}

#[test]
fn an_agent_is_prompted_again_only_if_a_refusal_ended_it_and_not_for_ever() {
    let fixture = Fixture::on("mine");
    let tool = json!({"kind": "execute", "rawInput": {"command": "git push"}});
    let ask =
        json!({"id": "p", "method": "session/request_permission", "params": {"toolCall": tool}});
    let prompts = |played: Played| {
        played.written().iter().filter(|it| it["method"] == "session/prompt").count()
    };
    let went_on = [ask.clone(), chunk("agent_message_chunk", "Fine."), end_turn(Value::Null)];
    assert_eq!(prompts(prompted(&fixture, &OWN).hear(went_on)), 1);
    let stubborn =
        (3..50).flat_map(|id| [ask.clone(), answer(id, json!({"stopReason": "cancelled"}))]);
    assert_eq!(prompts(prompted(&fixture, &OWN).hear(stubborn)), 11);
}

#[test]
fn no_disorder_of_the_updates_lowers_the_cost() {
    let fixture = resumed("opencode");
    let cost = |amount| {
        update(
            json!({"sessionUpdate": "usage_update", "cost": {"amount": amount, "currency": "USD"}}),
        )
    };
    let tokens = json!({"inputTokens": 100, "outputTokens": 7});
    let stream = [
        update(
            json!({"sessionUpdate": "tool_call", "toolCallId": "t", "title": "ls", "kind": "execute"}),
        ),
        cost(1.25),
        update(json!({"sessionUpdate": "agent_message_chunk", "_meta": {"usage": tokens}})),
        cost(1.5),
        end_turn(json!({"inputTokens": 200, "outputTokens": 14})),
    ];
    withstands_disorder(|| prompted(&fixture, &OPENCODE), &stream);
}
