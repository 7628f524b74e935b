//! Landing the run's branch.

use serde::Deserialize;
use ts_rs::TS;

use super::{Project, checkpoints};
use crate::git;
pub use crate::git::land::Landed;
use crate::model::{Result, RunState, text};

#[derive(Debug, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct LandRequest {
    /// Make one commit of the whole run.
    #[serde(default)]
    pub squash: bool,
    /// The subject of that commit. Unless given, it is the first line of what the team says it did.
    pub subject: Option<String>,
}

/// Merges the run's branch into its base, and leaves the base checked out.
/// A conflict is an error of the kind `conflict`, and changes nothing.
pub fn land(project: &Project, request: LandRequest) -> Result<Landed> {
    let lock = checkpoints::lock_tree(project)?;
    let subject = request.squash.then(|| {
        let evidence = project.store.read::<RunState>().evidence;
        let claimed = evidence.and_then(|evidence| evidence.claim).map(|claim| claim.summary);
        let lines = [request.subject, claimed.map(|summary| text::headline(&summary, 72))];
        let given = lines.into_iter().flatten().find(|line| !line.trim().is_empty());
        given.unwrap_or_else(|| "Land the work of an AutoDev run".into())
    });
    git::land::land(&project.store, &lock, subject.as_deref())
}
