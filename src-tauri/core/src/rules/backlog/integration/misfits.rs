//! Giving a task that does not fit back to its team, or to the user once its rounds are used up.

use crate::model::backlog::{Backlog, Task, TaskState, TaskStatus};
use crate::model::integration::{Fault, Job, Misfit};
use crate::model::text::{self, counted, some_of};
use crate::rules::backlog::Overview;

/// What the user is told of the task `id`.
#[derive(Debug, PartialEq)]
pub enum News {
    HandedBack { id: String, cause: String },
    NeedsUser { id: String, cause: String },
}

/// Forgets the misfits that are none any longer, and adds the tasks that hold stray work.
pub(super) fn review(backlog: &mut Backlog) {
    let mut misfits = std::mem::take(&mut backlog.integration.misfits);
    let is_linked = |id: &String| backlog.integration.links.iter().any(|link| link.task == *id);
    misfits.retain(|misfit| {
        let task = backlog.task(&misfit.task);
        task.and_then(completed_at) == Some(&misfit.commit) && misfit.partners.iter().all(is_linked)
    });
    let overview = Overview::of(backlog);
    for task in backlog.tasks.iter().filter(|task| !task.returns.gained.is_empty()) {
        let mut tasks: Vec<String> =
            overview.no_longer_after(task).map(|it| it.id.clone()).collect();
        tasks.retain(|id| task.returns.gained.contains(id));
        if let Some(commit) = completed_at(task)
            && !tasks.is_empty()
            && overview.before(task).all(|(_, status)| status.is_done())
            && misfits.iter().all(|misfit| misfit.task != task.id)
        {
            let (task, commit, fault) =
                (task.id.clone(), commit.to_owned(), Fault::Stray { tasks });
            misfits.push(Misfit { task, commit, fault, partners: Vec::new(), sent: false });
        }
    }
    if let Some(Job::HandBack { task, .. }) = &backlog.integration.job
        && misfits.iter().all(|misfit| misfit.task != *task)
    {
        backlog.integration.job = None;
    }
    backlog.integration.misfits = misfits;
}

fn completed_at(task: &Task) -> Option<&str> {
    let work = task.work()?;
    matches!(task.state, TaskState::Completed { .. }).then(|| work.commit())
}

/// Whether `other` was given back for a conflict in one of the misfit's files.
fn shares_a_file(misfit: &Misfit, other: &Task) -> bool {
    let Fault::Conflict { files } = &misfit.fault else { return false };
    other.id != misfit.task && other.returns.files.iter().any(|file| files.contains(file))
}

/// The conflicts that waited for the task `id` are worked out again, with its resolution.
pub(super) fn look_again_after(backlog: &mut Backlog, id: &str) {
    let Some(task) = backlog.tasks.iter().find(|task| task.id == id) else { return };
    backlog.integration.misfits.retain(|misfit| misfit.sent || !shares_a_file(misfit, task));
}

/// Two teams that resolve the same file side by side would conflict again, so one waits.
fn is_due(backlog: &Backlog, misfit: &Misfit) -> bool {
    let is_resolving = |task: &Task| {
        matches!(task.state, TaskState::Queued { .. } | TaskState::Running { .. })
            && shares_a_file(misfit, task)
    };
    misfit.fault != Fault::Skipped && (misfit.sent || !backlog.tasks.iter().any(is_resolving))
}

pub(super) fn hand_back(
    backlog: &mut Backlog,
    rounds: Option<u32>,
    news: &mut Vec<News>,
) -> Option<Job> {
    loop {
        let place = backlog.integration.misfits.iter().position(|it| is_due(backlog, it))?;
        let misfit = backlog.integration.misfits[place].clone();
        let (id, cause) = (misfit.task.clone(), cause(backlog, &misfit));
        let new_partners = new_partners(backlog, &misfit);
        let task = backlog.task_mut(&id)?;
        let counts = !misfit.sent && !matches!(misfit.fault, Fault::Stray { .. });
        let is_spent = counts && rounds.is_some_and(|most| task.returns.rounds >= most);
        if is_spent || matches!(misfit.fault, Fault::Stuck { .. }) {
            let cause = match is_spent {
                true => format!("{cause} Its team had {}.", counted(task.returns.rounds, "round")),
                false => cause,
            };
            task.state = TaskState::NeedsYou { failure: Some(cause.clone()) };
            // Whoever puts it back in the queue gives it its rounds again.
            task.returns.rounds = 0;
            backlog.integration.misfits.remove(place);
            news.push(News::NeedsUser { id, cause });
            continue;
        }
        if !misfit.sent {
            task.returns.rounds += u32::from(counts);
            task.returns.cause = Some(cause.clone());
            task.returns.files = match &misfit.fault {
                Fault::Conflict { files } => files.clone(),
                _ => Vec::new(),
            };
            task.returns.gained.retain(|gained| !new_partners.contains(gained));
            task.returns.gained.extend(new_partners.iter().cloned());
            task.after.extend(new_partners);
            backlog.integration.misfits[place].sent = true;
            news.push(News::HandedBack { id: id.clone(), cause: cause.clone() });
        }
        let needs_turn = matches!(misfit.fault, Fault::Red { .. });
        return Some(Job::HandBack { task: id, text: for_team(&misfit.fault, &cause), needs_turn });
    }
}

/// Those of its partners that it does not come after yet.
fn new_partners(backlog: &Backlog, misfit: &Misfit) -> Vec<String> {
    let Some(task) = backlog.task(&misfit.task) else { return Vec::new() };
    let earlier = Overview::of(backlog).all_before(task);
    let is_new = |id: &&String| {
        earlier.iter().all(|(it, status)| it.id != **id || *status == TaskStatus::Dropped)
    };
    misfit.partners.iter().filter(is_new).cloned().collect()
}

fn cause(backlog: &Backlog, misfit: &Misfit) -> String {
    let names = |ids: &[String]| some_of(ids.iter().map(|id| backlog.name_of(id)));
    let others = match misfit.partners.is_empty() {
        true => backlog.base.clone().unwrap_or_default(),
        false => names(&misfit.partners),
    };
    match &misfit.fault {
        Fault::Conflict { files } => format!("It conflicts with {others} in {}.", some_of(files)),
        Fault::Red { .. } => format!("It passes the checks alone, and fails them with {others}."),
        Fault::Stray { tasks } => {
            format!("It holds the work of {}, which is not to land with it.", names(tasks))
        }
        Fault::Stuck { cause } => {
            format!("It does not fit with {others}, and could not be given back. {cause}")
        }
        Fault::Skipped => String::new(),
    }
}

fn for_team(fault: &Fault, cause: &str) -> String {
    let opening = format!("This task was complete, and cannot land as it is. {cause}");
    match fault {
        Fault::Red { output } => format!(
            "{opening} That work is now merged in. Make both work together, without taking the \
             other's change back, then claim again. The failure was:\n\n{}",
            text::abridged(output, 8 * 1024, "run the check for the rest")
        ),
        Fault::Stray { .. } => format!(
            "{opening} That work is now taken out. Keep none of it, and only what this task asks for."
        ),
        _ => format!("{opening} That work is now merged in."),
    }
}
