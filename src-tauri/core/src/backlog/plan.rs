//! A planner's proposal, and the task that proves the whole goal.

use crate::model::assignment::Assignment;
use crate::model::backlog::{Backlog, NewTask, title_of};
use crate::model::{Error, Result};
use crate::rules::backlog::{edits, ids};
use crate::store::LockedStore;

/// More would be more than a person reads before saying yes.
const MOST_TASKS: usize = 100;

/// Stores the tasks that a planner proposes for `goal`, each with an id, and the last one added.
pub fn propose(
    locked: &LockedStore,
    goal: &str,
    mut tasks: Vec<NewTask>,
    checks: Vec<String>,
) -> Result<Vec<NewTask>> {
    if !(1..=MOST_TASKS).contains(&tasks.len()) {
        let message = format!("A plan holds 1 to {MOST_TASKS} tasks.");
        return Err(Error::invalid(message, "Call it again with such a list."));
    }
    let text = format!(
        "Prove the whole goal: {}\n\nThe earlier tasks were each meant to do a part of the goal \
         below. Check that together they meet all of it, and do whatever is still missing.\n\n{goal}",
        title_of(goal)
    );
    let taken = |id: &str| tasks.iter().any(|task| task.id.as_deref() == Some(id));
    let id = Some(ids::make("prove the goal", taken));
    tasks.push(NewTask { id, text, checks, after: Vec::new() });
    let mut trial = Backlog::default();
    // The usual hints name commands, which are not an agent's to give.
    let hint = "Call it again. `after` takes the `id` of other tasks in the same call.".to_owned();
    let made = edits::add(&mut trial, tasks.clone(), |_| false);
    let made = made.map_err(|error| Error { hint, ..error })?;
    tasks.iter_mut().zip(made).for_each(|(task, id)| task.id = Some(id));
    put_last_after_all(&mut tasks);
    locked.update(|assignment: &mut Assignment| assignment.proposed.clone_from(&tasks))?;
    Ok(tasks)
}

/// Makes an approved list fit `backlog`: every task gets a free id, and the last comes after all.
pub fn fit(backlog: &Backlog, tasks: &mut [NewTask], reserved: impl Fn(&str) -> bool) {
    let in_use =
        |id: &str| reserved(id) || backlog.tasks.iter().any(|it| it.id.eq_ignore_ascii_case(id));
    for place in 0..tasks.len() {
        let old = tasks[place].id.clone();
        if old.as_deref().is_some_and(|id| !in_use(id)) {
            continue;
        }
        let taken = |id: &str| in_use(id) || tasks.iter().any(|it| it.id.as_deref() == Some(id));
        let new = ids::make(&old.clone().unwrap_or_else(|| title_of(&tasks[place].text)), taken);
        let named = tasks.iter_mut().flat_map(|task| &mut task.after);
        named.filter(|id| Some(&**id) == old.as_ref()).for_each(|id| id.clone_from(&new));
        tasks[place].id = Some(new);
    }
    put_last_after_all(tasks);
}

fn put_last_after_all(tasks: &mut [NewTask]) {
    if let Some((last, others)) = tasks.split_last_mut() {
        last.after = others.iter().filter_map(|task| task.id.clone()).collect();
    }
}
