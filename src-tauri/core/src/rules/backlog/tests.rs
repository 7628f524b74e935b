//! Single cases of the backlog's rules.

use super::*;
use crate::ErrorKind;
use crate::model::Effect;
use crate::model::backlog::*;

fn new(text: &str, after: &[&str]) -> NewTask {
    let after = after.iter().map(|id| id.to_string()).collect();
    NewTask { text: text.into(), after, ..NewTask::default() }
}

fn backlog_of(tasks: &[(&str, &[&str])]) -> Backlog {
    let mut backlog = Backlog::default();
    let tasks = tasks.iter().map(|(text, after)| new(text, after)).collect();
    edits::add(&mut backlog, tasks, |_| false).unwrap();
    edits::start(&mut backlog, None, None);
    backlog
}

/// Ends the runs of `ended`, takes a step, and gives the titles of the notifications.
fn advance(backlog: &mut Backlog, lanes: u32, ended: &[(&str, Phase)]) -> Vec<String> {
    let vacated = ended.iter().map(|(id, phase)| {
        let reason = Some(Default::default());
        observe(
            backlog.task_mut(id).unwrap(),
            RunSnapshot { phase: *phase, reason, ..RunSnapshot::default() },
        );
        Vacated { id: id.to_string(), failure: None }
    });
    let vacated = vacated.collect();
    let settings = BacklogSettings { lanes, ..BacklogSettings::default() };
    let now = Timestamp::UNIX_EPOCH;
    let facts = Facts {
        now,
        settings: &settings,
        trusted: true,
        disk_low: false,
        suspend_after: None,
        ground: None,
    };
    let titles = step(backlog, vacated, &facts).into_iter().filter_map(|effect| match effect {
        Effect::Notify { title, .. } => Some(title),
        _ => None,
    });
    titles.collect()
}

fn statuses(backlog: &Backlog) -> Vec<&'static str> {
    Overview::of(backlog).all().map(|(_, status)| status.label()).collect()
}

#[test]
fn ids_come_from_titles_and_never_repeat() {
    let titles =
        ["# CSV export\nwith notes", "csv EXPORT!", "../..", "Größe ändern", "Don't panic"];
    let long = "Add a very long title that goes on and on past the limit";
    let tasks = titles.iter().chain([&long]).map(|text| new(text, &[])).collect();
    let made = edits::add(&mut Backlog::default(), tasks, |id| id == "task").unwrap();
    let cut = "add-a-very-long-title-that-goes-on-and";
    assert_eq!(made, ["csv-export", "csv-export-2", "task-2", "größe-ändern", "dont-panic", cut]);
    assert!(made.iter().all(|id| ids::is_id(id)));
}

#[test]
fn an_unknown_id_a_circle_and_too_many_tasks_are_refused() {
    let mut backlog = backlog_of(&[("a", &[]), ("b", &["a"]), ("c", &["b"])]);
    let unknown = edits::add(&mut backlog.clone(), vec![new("d", &["x"])], |_| false).unwrap_err();
    assert_eq!(unknown.kind, ErrorKind::NotFound);
    let circle = edits::change(&mut backlog.clone(), "a", None, Some(vec!["c".into()]), None);
    assert!(circle.unwrap_err().message.ends_with("a after c after b after a."));
    assert!(edits::add(&mut backlog, vec![new("x", &[]); 997], |_| false).is_ok());
    assert!(edits::add(&mut backlog.clone(), vec![new("y", &[])], |_| false).is_err());
    edits::drop_task(&mut backlog, "c").unwrap();
    assert!(edits::add(&mut backlog, vec![new("y", &[])], |_| false).is_ok());
    assert!(edits::requeue(&mut backlog, "c").is_err());
}

#[test]
fn a_task_that_needs_the_user_frees_its_lane_and_the_night_has_one_end() {
    let mut backlog = backlog_of(&[("a", &[]), ("b", &["a"]), ("c", &[]), ("d", &[])]);
    assert!(advance(&mut backlog, 1, &[]).is_empty());
    assert_eq!(advance(&mut backlog, 1, &[("a", Phase::NeedsUser)]), ["A task needs you"]);
    assert_eq!(statuses(&backlog), ["needs you", "blocked", "running", "queued"]);
    assert!(advance(&mut backlog, 1, &[("c", Phase::Completed)]).is_empty());
    let end = advance(&mut backlog, 1, &[("d", Phase::NeedsUser)]);
    assert_eq!(end, ["The backlog has gone as far as it can"]);
    let tally = wording::tally(&Overview::of(&backlog).counts());
    assert_eq!(tally, "1 task is ready to land, 2 need you and 1 is blocked.");
}

#[test]
fn what_would_stop_every_task_pauses_the_backlog_and_fails_none() {
    let mut backlog = backlog_of(&[("a", &[]), ("b", &[]), ("c", &[])]);
    advance(&mut backlog, 2, &[]);
    assert!(advance(&mut backlog, 2, &[("a", Phase::Obstructed)]).is_empty());
    assert_eq!(advance(&mut backlog, 2, &[("b", Phase::Obstructed)]), ["The backlog is paused"]);
    assert_eq!(statuses(&backlog), ["queued"; 3]);
}
