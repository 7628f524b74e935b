//! Landing the run's branch.

use serde::Deserialize;
use ts_rs::TS;

use super::changes::RunChanges;
use super::{checkpoints, report};
use crate::api::Project;
use crate::git;
pub use crate::git::land::Landed;
use crate::model::{Result, Status, text};

#[derive(Debug, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct LandRequest {
    /// Make one commit of the whole run.
    #[serde(default)]
    pub squash: bool,
    /// The subject of that commit. Unless given, it is the first line of a completed run's claim.
    pub subject: Option<String>,
}

/// Merges the run's branch into its base, and leaves the base checked out.
/// A conflict is an error of the kind `conflict`, and changes nothing.
pub fn land(project: &Project, request: LandRequest) -> Result<Landed> {
    let lock = checkpoints::lock_tree(project)?;
    let report = report::report(project, ())?;
    let subject = request.squash.then(|| {
        // A claim that was refused does not say what the commit holds.
        let claim = report.evidence.as_ref().and_then(|evidence| evidence.claim.as_ref());
        let claim = claim.filter(|_| report.status == Status::Completed);
        let lines = [request.subject, claim.map(|claim| text::headline(&claim.summary, 72))];
        let given = lines.into_iter().flatten().find(|line| !line.trim().is_empty());
        given.unwrap_or_else(|| "Land the work of an AutoDev run".into())
    });
    let landed = git::land::land(&project.store, &lock, subject.as_deref())?;
    let unproved = "This work is not verified. `autodev report` says how far it got.";
    let unproved = (!report.verified).then(|| unproved.to_owned());
    let shortfall = report.changes.as_ref().and_then(RunChanges::shortfall);
    Ok(Landed { warnings: unproved.into_iter().chain(shortfall).collect(), ..landed })
}
