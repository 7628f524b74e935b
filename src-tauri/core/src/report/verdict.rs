//! Gathering what the rules need for a run's verdict.

use crate::checkpoint::history::History;
use crate::config::{self, Setup};
use crate::git::repository::Repository;
use crate::git::state::GitState;
use crate::model::{
    Evidence, ProofStep, ProvedCommit, Result, RunState, Status, Unproved, Verdict,
};
use crate::rules::verdict::{Facts, judge};
use crate::store::Store;

/// For whoever acts on it. What cannot be read is an error, and never a pass.
pub fn of(store: &Store) -> Result<Verdict> {
    let (state, setup) = (store.try_state()?, config::setup(store));
    let steps = super::proof::steps(&state, &setup);
    Ok(judge(&facts(store, &state, &setup, &steps)?))
}

pub(super) fn facts<'a>(
    store: &Store,
    state: &'a RunState,
    setup: &Setup,
    steps: &'a [ProofStep],
) -> Result<Facts<'a>> {
    let mut facts = unread(state, setup, steps);
    let Some(evidence) = &state.evidence else { return Ok(facts) };
    let (history, run) = (store.try_read::<History>()?, store.try_read::<GitState>()?);
    if history.is_restored_since(&evidence.files) {
        facts.voided = Some(Unproved::Restored);
    }
    // In a folder that is not trusted git does not run, and nothing can land either.
    if !run.commits || state.status != Status::Completed || !store.is_trusted() {
        return Ok(facts);
    }
    let repository = Repository::open(store)?;
    facts.proved = proved_commit(&repository, &history, evidence)?;
    let now = run.tip(&repository)?.and_then(|tip| repository.tree_of(&tip).ok());
    if now.as_ref() == facts.proved.as_ref().map(|proved| &proved.tree) {
        // What a restore changed beside the branch does not land.
        facts.voided.take_if(|_| now.is_some() && run.deferred.is_empty());
        return Ok(facts);
    }
    if facts.voided.is_some() {
        return Ok(facts);
    }
    if !run.deferred.is_empty() {
        facts.voided = Some(Unproved::Uncommitted);
    } else if now.is_some() {
        // A branch that was deleted has nothing to land.
        facts.voided = Some(Unproved::BranchMoved);
    }
    Ok(facts)
}

/// What is known without asking git.
pub(super) fn unread<'a>(state: &'a RunState, setup: &Setup, steps: &'a [ProofStep]) -> Facts<'a> {
    Facts {
        status: state.status,
        evidence: state.evidence.as_ref(),
        steps,
        can_prove: !setup.settings.checks.is_empty() || setup.team.iter().any(|it| it.auditor),
        proved: None,
        voided: None,
    }
}

fn proved_commit(
    repository: &Repository,
    history: &History,
    evidence: &Evidence,
) -> Result<Option<ProvedCommit>> {
    if let Some(inspection) = &evidence.inspection {
        let both = inspection.commit.clone().zip(inspection.tree.clone());
        return Ok(both.map(|(commit, tree)| ProvedCommit { commit, tree }));
    }
    // Format v1 has no commit with its evidence, but its checkpoint knows.
    let checkpoint = history.checkpoints.iter().rfind(|it| it.id == evidence.files.checkpoint);
    let Some(commit) = checkpoint.and_then(|it| it.head.clone()) else { return Ok(None) };
    Ok(Some(ProvedCommit { tree: repository.tree_of(&commit)?, commit }))
}

/// Stands before landing or pushing. `--anyway` does not lift it, since a leak cannot be undone.
pub fn require_no_secret(store: &Store) -> Result<()> {
    let (repository, run) = (Repository::open(store)?, store.try_read::<GitState>()?);
    let Some(tip) = run.tip(&repository)? else { return Ok(()) };
    let change = run.change(&repository, &tip)?;
    let known = Vec::from_iter(change.from.iter().chain(&change.foundations).map(String::as_str));
    crate::secrets::history::require_none(&repository, &tip, &known, &config::setup(store).settings)
}
