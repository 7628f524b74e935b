//! What each tool does to the open turn.

use super::arguments;
use crate::config::{self, memory};
use crate::model::{
    self, Criterion, CriterionState, Ending, Error, Event, Level, Notice, Participant, PostKind,
    Request, Result, TurnRecord, USER, limits, text,
};
use crate::provider::check_providers;
use crate::secrets;
use crate::store::LockedStore;
use crate::sys::{clock, disk::Durability};

const END_NOW: &str = "End your turn now.";

pub struct Turn<'a> {
    pub(super) locked: &'a LockedStore<'a>,
    record: TurnRecord,
}

impl<'a> Turn<'a> {
    pub fn enter(locked: &'a LockedStore<'a>, participant: &str, id: &str) -> Result<Self> {
        let record: TurnRecord = locked.try_read()?;
        if !record.open || record.id != id || record.participant != participant {
            return Err(outside_own_turn());
        }
        Ok(Self { locked, record })
    }

    pub fn count_writing_call(&mut self) -> Result<()> {
        if self.record.writing_calls >= limits::WRITING_CALLS_PER_TURN {
            let cause =
                format!("A turn may make {} writing calls.", limits::WRITING_CALLS_PER_TURN);
            return Err(Error::refused(cause, END_NOW));
        }
        self.record.writing_calls += 1;
        Ok(())
    }

    pub fn save(&self) -> Result<()> {
        self.locked.write(&self.record)
    }

    pub(super) fn end_with(&mut self, ending: Ending) -> Result<()> {
        match (self.record.audit, matches!(ending, Ending::Verdict { .. })) {
            (true, false) => {
                Err(Error::refused("An audit turn ends only with a verdict.", "Call `verdict`."))
            }
            (false, true) => Err(Error::refused(
                "Only an auditor gives a verdict, and only in an audit turn.",
                "If the goal is met, call `propose_done`.",
            )),
            _ if self.record.ending.is_some() => Err(Error::refused(
                "This turn already has its ending, and a turn holds one claim, verdict, gate, proposal, wait or hand-over to the user.",
                END_NOW,
            )),
            _ => {
                (self.record.ending, self.record.ending_at) = (Some(ending), Some(clock::now()));
                Ok(())
            }
        }
    }

    pub(super) fn say(
        &mut self,
        kind: PostKind,
        text: String,
        next: Option<String>,
    ) -> Result<u64> {
        let headline = text::headline(&text, 200);
        let event = Event::new(clock::now(), Level::Info, "thread.post", &headline).of_text(&text);
        let record = &mut self.record;
        let id = self.locked.post(model::Post {
            next,
            task: record.task.clone(),
            turn: Some(record.id.clone()),
            provider: Some(record.provider.clone()),
            ..model::Post::new(clock::now(), &record.participant, kind, text)
        })?;
        // A claim or a request says less about the changes than a post before it did.
        if kind == PostKind::Message || record.headline.is_none() {
            record.headline = Some(headline);
        }
        record.posted = true;
        self.log_event(event);
        Ok(id)
    }

    fn log(&self, kind: &str, message: String) {
        self.log_event(Event::new(clock::now(), Level::Info, kind, message));
    }

    /// The call has taken effect by now, so a log that cannot be written must not make it look refused.
    fn log_event(&self, event: Event) {
        let event = event.role(&self.record.participant).task(self.record.task.as_deref());
        let _ = self.locked.log_events(&[event], Durability::Unsynced);
    }
}

pub fn outside_own_turn() -> Error {
    Error::refused("This call is outside your own open turn.", END_NOW)
}

fn checked(name: &str, text: String) -> Result<String> {
    if text.trim().is_empty() {
        return Err(Error::invalid(format!("`{name}` is empty."), "Say something in it."));
    }
    if text.len() > limits::MESSAGE_BYTES {
        let cause = format!("`{name}` is {} bytes long, and the limit is 1 MiB.", text.len());
        return Err(Error::invalid(cause, "Put long material in a file, and name the file."));
    }
    // What the user approves and AutoDev runs must stay as it is.
    Ok(if name == "command" { text } else { secrets::hidden(text) })
}

/// Models often fill in an optional argument with nothing.
fn given(argument: Option<String>) -> Option<String> {
    argument.filter(|text| !text.trim().is_empty())
}

pub fn post(
    turn: &mut Turn,
    arguments::Post { text, next, task }: arguments::Post,
) -> Result<String> {
    let (text, next) = (checked("text", text)?, given(next));
    match next.as_deref() {
        Some(USER) => turn.end_with(Ending::HandOver { text: text.clone() })?,
        Some(id) if !turn.record.team.iter().any(|member| member == id) => {
            let hint = format!(
                "Give one of {}, or \"user\", or leave `next` out.",
                turn.record.team.join(", ")
            );
            return Err(Error::invalid(
                format!("There is no participant `{}`.", text::headline(id, 80)),
                hint,
            ));
        }
        _ => {}
    }
    if let Some(task) = given(task) {
        turn.record.task = Some(text::first_chars(&task, limits::TASK_LABEL_CHARS).to_owned());
    }
    turn.record.next.clone_from(&next);
    Ok(format!("Posted, as post {}.", turn.say(PostKind::Message, text, next)?))
}

pub fn propose_done(turn: &mut Turn, arguments: arguments::ProposeDone) -> Result<String> {
    let summary = checked("summary", arguments.summary)?;
    turn.end_with(Ending::Claim {
        summary: kept(&summary),
        test_changes: given(arguments.test_changes).map(|why| kept(&why)),
        known_failures: given(arguments.known_failures).map(|why| kept(&why)),
    })?;
    turn.say(PostKind::Claim, summary, None)?;
    Ok(format!("The checks and the audit begin when your turn ends. {END_NOW}"))
}

pub fn give_up(turn: &mut Turn, arguments: arguments::GiveUp) -> Result<String> {
    let reason = checked("reason", arguments.reason)?;
    turn.end_with(Ending::GiveUp { reason: kept(&reason) })?;
    turn.say(PostKind::Message, format!("Giving up: {reason}"), None)?;
    Ok(format!("The run pauses when your turn ends. {END_NOW}"))
}

pub fn verdict(
    turn: &mut Turn,
    arguments::Verdict { accept, reason, criteria, notes }: arguments::Verdict,
) -> Result<String> {
    let reason = checked("reason", reason)?;
    let criteria = offered(criteria.unwrap_or_default())?;
    // An auditor who finds a fault after accepting must be able to say so.
    turn.record
        .ending
        .take_if(|ending| !accept && matches!(ending, Ending::Verdict { accept: true, .. }));
    turn.end_with(Ending::Verdict {
        accept,
        reason: kept(&reason),
        criteria,
        notes: given(notes).map(|it| kept(&it)),
    })?;
    if turn.locked.run().open_turn().is_some_and(|open| open.outdated) {
        let text = format!(
            "This verdict came after the claim was withdrawn, and does not count.\n\n{reason}"
        );
        turn.say(PostKind::Message, text, None)?;
        return Ok(format!("The user wrote meanwhile, so the claim is withdrawn. {END_NOW}"));
    }
    turn.say(if accept { PostKind::Accepted } else { PostKind::Rejected }, reason, None)?;
    Ok(format!("Your verdict counts when your turn ends. {END_NOW}"))
}

fn offered(criteria: Vec<arguments::Criterion>) -> Result<Vec<Criterion>> {
    let is_fit = |it: &arguments::Criterion| {
        let tests = it.tests.as_deref().unwrap_or_default();
        let command = it.command.as_deref().unwrap_or_default();
        (1..=4_000).contains(&it.text.trim().len())
            && tests.len() <= 50
            && tests.iter().all(|test| test.len() <= 1_000)
            && command.len() <= 16_000
            && !command.contains(text::is_unseen)
    };
    if criteria.len() > 100 || !criteria.iter().all(is_fit) {
        return Err(Error::invalid(
            "A verdict takes up to 100 criteria, each with a text of 1 to 4,000 bytes, up to 50 tests, and a command of up to 16,000 bytes of plain text.",
            "Give fewer or shorter ones.",
        ));
    }
    let read = |it: arguments::Criterion| {
        let (state, detail) = match it.met {
            true => (CriterionState::Judged, "Only the auditor's word stands behind it."),
            false => (CriterionState::Unmet, "The auditor found that it is not met."),
        };
        let tests = it.tests.into_iter().flatten().filter_map(|test| given(Some(test))).collect();
        let text = secrets::hidden(it.text.trim().to_owned());
        Criterion {
            tests,
            command: given(it.command),
            keeps: it.keeps == Some(true),
            ..Criterion::new(&text, state, detail)
        }
    };
    Ok(criteria.into_iter().map(read).collect())
}

pub fn request_gate(turn: &mut Turn, arguments: arguments::RequestGate) -> Result<String> {
    let summary = checked("summary", arguments.summary)?;
    let command =
        given(arguments.command).map(|command| checked("command", command)).transpose()?;
    // What the user approves must be what they read.
    if command.as_ref().is_some_and(|command| command.contains(text::is_unseen)) {
        return Err(Error::invalid(
            "`command` holds a control character or an invisible one.",
            "Write it as plain text.",
        ));
    }
    let shown = command
        .as_deref()
        .map(|command| format!("\n\n{}", text::fenced(command)))
        .unwrap_or_default();
    turn.end_with(Ending::Gate { summary: kept(&summary), command })?;
    turn.say(PostKind::Gate, summary + &shown, None)?;
    Ok(format!(
        "The user is asked when your turn ends, and you get the next turn with their answer. {END_NOW}"
    ))
}

pub fn propose_team(turn: &mut Turn, arguments: arguments::ProposeTeam) -> Result<String> {
    let (reason, remove) =
        (checked("reason", arguments.reason)?, arguments.remove.unwrap_or_default());
    let member = |new: arguments::NewMember| Participant {
        id: new.id,
        name: given(new.name),
        provider: given(new.provider).or(Some(turn.record.provider.clone())),
        model: given(new.model),
        access: new.access.unwrap_or_default(),
        auditor: new.auditor.unwrap_or_default(),
        role: new.role,
        ..Participant::default()
    };
    let mut add: Vec<Participant> = arguments.add.into_iter().flatten().map(member).collect();
    if add.is_empty() && remove.is_empty() {
        return Err(Error::invalid("The proposal changes nothing.", "Give `add` or `remove`."));
    }
    config::team::check_change(&turn.record.team, &add, &remove)?;
    let settings = config::pin::pinned(turn.locked).settings;
    for new in &mut add {
        config::team::spell_providers(new, &settings);
        // The usual next step, editing the config, is not an agent's to take.
        let hint = "Leave `provider` out to give the newcomer yours.".into();
        check_providers(new, &settings).map_err(|unknown| Error { hint, ..unknown })?;
    }
    let added =
        add.iter().map(|new| format!("\n- Add `{}`: {}", new.id, text::headline(&new.role, 200)));
    let change: String =
        added.chain(remove.iter().map(|id| format!("\n- Remove `{id}`"))).collect();
    turn.end_with(Ending::Proposal { reason: kept(&reason), add, remove })?;
    turn.say(PostKind::Proposal, format!("{reason}\n{change}"), None)?;
    Ok(format!("The user is asked when your turn ends. {END_NOW}"))
}

pub fn wait(
    turn: &mut Turn,
    arguments::Wait { seconds, reason }: arguments::Wait,
) -> Result<String> {
    let reason = checked("reason", reason)?;
    if seconds <= 0.0 {
        return Err(Error::invalid("`seconds` must be above 0.", "Say how long to wait."));
    }
    turn.end_with(Ending::Wait { seconds, reason: kept(&reason) })?;
    turn.say(PostKind::Wait, format!("Waiting for {}: {reason}", text::duration(seconds)), None)?;
    Ok(format!("The wait begins when your turn ends. {END_NOW}"))
}

/// As much of a text as the run's state carries; the thread has all of it.
fn kept(text: &str) -> String {
    secrets::hidden(text::abridged(text, 8 * 1024, "all of it is in the thread"))
}

pub fn remember(turn: &mut Turn, arguments: arguments::Remember) -> Result<String> {
    let text = secrets::hidden(arguments.text);
    memory::remember(turn.locked, &text)?;
    turn.log("memory.remembered", text::headline(&text, 200));
    Ok("Remembered.".into())
}

pub fn revise(turn: &mut Turn, arguments: arguments::Revise) -> Result<String> {
    memory::revise(turn.locked, &arguments.r#match, &arguments.text)?;
    turn.log("memory.revised", text::headline(&arguments.text, 200));
    Ok("Revised.".into())
}

pub fn forget(turn: &mut Turn, arguments: arguments::Forget) -> Result<String> {
    memory::forget(turn.locked, &arguments.r#match)?;
    turn.log("memory.forgotten", text::headline(&arguments.r#match, 200));
    Ok("Forgotten.".into())
}

pub fn notice(turn: &mut Turn, arguments: arguments::Notice) -> Result<String> {
    let (text, from) = (checked("text", arguments.text)?, turn.record.participant.clone());
    let options = arguments.options.unwrap_or_default();
    if options.len() > 12
        || options.iter().any(|option| option.trim().is_empty() || option.len() > 1_000)
    {
        return Err(Error::invalid(
            "A notice takes up to 12 options, of 1 to 1,000 bytes each.",
            "Give fewer or shorter ones.",
        ));
    }
    let request = Request::Noticed { from: from.clone(), text: kept(&text) };
    let id = turn.locked.add_notice(&Notice {
        ts: clock::now(),
        from,
        text,
        chosen: arguments.chosen.filter(|chosen| options.contains(chosen)),
        options,
        ..Notice::default()
    })?;
    turn.locked.enqueue(request)?;
    Ok(format!("Left as notice {id}. An answer will appear in the thread; go on without it."))
}

pub fn read_thread(turn: &mut Turn, arguments: arguments::ReadThread) -> Result<String> {
    const ENOUGH_BYTES: usize = 64 * 1024;
    let older = |post: &model::Post| arguments.before.is_none_or(|before| post.id < before);
    let mut bytes = 0;
    let mut posts: Vec<model::Post> = turn
        .locked
        .posts_newest_first()
        .filter(older)
        .take(arguments.limit.unwrap_or(20).clamp(1, 200))
        .take_while(|post| {
            let room = bytes < ENOUGH_BYTES;
            bytes += post.text.len();
            room
        })
        .collect();
    posts.reverse();
    Ok(serde_json::json!(posts).to_string())
}
