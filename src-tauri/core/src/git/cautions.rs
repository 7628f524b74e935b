//! What would keep the team's work off the run's branch, if the run started now.

use super::branch;
use super::repository::Repository;
use super::state::GitState;
use crate::model::text::some_of;
use crate::model::{GitSettings, Result};
use crate::store::Store;

/// A sentence or two for each, with the next step.
pub fn cautions(store: &Store, settings: &GitSettings) -> Result<Vec<String>> {
    if !settings.commit {
        return Ok(Vec::new());
    }
    let (repository, run) = (Repository::open(store)?, store.read::<GitState>());
    let head = repository.head()?;
    let kept = branch::kept(&repository, &run, &head, settings.branch)?;
    if let Some(name) = kept.filter(|kept| kept.name != head.branch).and_then(|kept| kept.name) {
        return Ok(vec![format!(
            "HEAD is not on the run's branch, so the team works on other files and nothing is \
             committed. If you did not mean that, stop the run and run `git switch {name}`."
        )]);
    }
    let mut own = repository.uncommitted()?;
    own.retain(|path| {
        super::well_known::classify(path, &repository.root).is_none()
            && !run.own.contains(path)
            && !run.deferred.contains(path)
    });
    let caution = format!(
        "You have uncommitted work in {}. What the team changes there is not committed, and does \
         not land. To avoid that, pause the run, commit your work and resume.",
        some_of(&own)
    );
    Ok(Vec::from_iter((!own.is_empty()).then_some(caution)))
}
