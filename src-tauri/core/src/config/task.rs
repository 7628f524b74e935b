//! What a task runs by: its own goal, and the project's config and team, which it cannot change.

use super::{Editor, Setup};
use crate::model::assignment::Assignment;
use crate::model::backlog::{Allowance, BusyLanes};
use crate::model::{Access, GitSettings};
use crate::store::Store;

pub(super) fn setup(store: &Store, goal: &str) -> Setup {
    let Assignment { checks, planner, reader, allowance, .. } = store.read();
    let Setup { mut settings, mut team, problems, .. } = super::setup(&store.project());
    settings = settings.with_checks(&checks);
    // Only commits on a branch of its own can be landed or built on.
    settings.git = GitSettings::default();
    if planner {
        settings.checks.clear();
        settings.proof.baseline = false;
        team.retain(|member| !member.auditor);
        team.truncate(1);
        let mut role = include_str!("roles/planner.md");
        if reader {
            (role, settings.limits.max_turns) = (include_str!("roles/reader.md"), Some(1));
        }
        for member in &mut team {
            (member.access, member.role) = (Access::Read, role.into());
        }
    }
    let allowance = Some(allowance.unwrap_or(Allowance::NOTHING));
    Setup { settings, team, goal: goal.to_owned(), problems, allowance, ..Setup::default() }
}

/// Who may have edited the project's files: any task's agent can reach them too.
pub(super) fn editor(store: &Store, editor: Editor) -> Editor {
    let tasks_work = || {
        let lanes = store.project().backlog().read::<BusyLanes>();
        !lanes.tasks.is_empty() || lanes.checking
    };
    if !store.inherits_setup() && tasks_work() { Editor::Team } else { editor }
}
