//! Gathering the present facts from which the rules work out what the user can do.

use crate::config::{self, Setup};
use crate::model::{Action, Prospect, Request, RunState, StopKind};
use crate::provider;
use crate::rules::run::{NextSteps, Situation, next_steps};
use crate::store::Store;
use crate::store::project::files::Inbox;

/// `prospect` is the caller's to find out, since it takes git.
pub fn of(
    store: &Store,
    state: &RunState,
    setup: &Setup,
    inbox: &Inbox,
    prospect: Prospect,
) -> NextSteps {
    let gate = state.gate.iter().filter(|gate| !gate.approved).map(|gate| &*gate.id);
    let mut asked = gate.chain(state.proposal.iter().map(|proposal| &*proposal.id));
    let unusable = state.reason.as_ref().filter(|it| it.stop == Some(StopKind::ProviderUnusable));
    let queued = inbox.operations.iter().any(|it| matches!(it.request, Request::Message(_)));
    let mut steps = next_steps(&Situation {
        state,
        limits: &setup.settings.limits,
        tasks_spend: crate::backlog::spend::beside(store, &setup.settings.backlog)
            .unwrap_or_default(),
        team: &setup.team,
        trusted: store.is_trusted(),
        is_confined: setup.settings.sandbox.is_on(),
        has_goal: queued || !setup.goal.trim().is_empty(),
        daemon_lives: store.daemon_lives(),
        unanswered: asked.find(|id| !inbox.answers(id)),
        provider_fix: unusable.and_then(|reason| {
            provider::remedy(reason.subject.as_ref()?, &setup.settings, &reason.message)
        }),
        prospect,
        held_edits: !setup.held.is_empty(),
    });
    if store.lacks_worktree() {
        // It has not begun, or it has landed or been dropped: only its backlog changes that.
        steps.actions.clear();
        if state.reason.is_none() {
            steps.cause = None;
        }
    }
    steps
}

/// What the user can do about a task's run that needs them.
pub fn at_rest(store: &Store) -> Vec<Action> {
    of(store, &store.run(), &config::setup(store), &store.read(), Prospect::Nothing).actions
}
