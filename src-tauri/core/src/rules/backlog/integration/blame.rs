//! Halving a batch that fails: first for the task that breaks it, then for the task that this one
//! fails with.

use super::{check, check_links, own_checks};
use crate::model::backlog::Backlog;
use crate::model::integration::{
    Checked, Fault, Integration, Job, Link, Misfit, PartnerSearch, Subject, passing,
};

pub(super) enum Step {
    Check(Box<Job>),
    /// The link at this place is at fault.
    Blame(usize, Misfit),
    /// No link is known to fail, or the base fails by itself.
    Nothing,
}

pub(super) fn next(backlog: &mut Backlog) -> Step {
    let Integration { links, base_passes, .. } = &backlog.integration;
    let passed = passing(links).len();
    let failure = |(place, link): (usize, &Link)| match &link.result {
        Some(Checked::Failed { output }) => Some((place, output.clone())),
        _ => None,
    };
    let Some((red, output)) = links.iter().enumerate().skip(passed).find_map(failure) else {
        return Step::Nothing;
    };
    if passed == 0 && *base_passes == Some(false) {
        return Step::Nothing;
    }
    if red > passed {
        return Step::Check(check_links(backlog, (passed + red).div_ceil(2)).into());
    }
    if passed == 0 && base_passes.is_none() {
        return Step::Check(check(backlog, Subject::Base, 0, None).into());
    }
    find_partner(backlog, red, output)
}

fn find_partner(backlog: &mut Backlog, place: usize, output: String) -> Step {
    let culprit = backlog.integration.links[place].clone();
    let after = backlog.task(&culprit.task).map(|task| task.after.clone()).unwrap_or_default();
    let earlier = &backlog.integration.links[..place];
    let fewest = earlier.iter().rposition(|it| after.contains(&it.task)).map_or(0, |last| last + 1);
    let first = PartnerSearch { low: fewest, high: place, output, can_pass: false };
    let search = backlog.integration.search.get_or_insert(first).clone();
    if search.low < search.high {
        let count = (search.low + search.high) / 2;
        return Step::Check(check(backlog, Subject::Pair(count), count, Some(&culprit)).into());
    }
    if !search.can_pass {
        return Step::Check(Box::new(Job::Check {
            subject: Subject::Alone,
            commit: culprit.commit.clone(),
            with: None,
            checks: own_checks(backlog, [&culprit]),
            key: backlog.integration.key.clone(),
        }));
    }
    // Where it fails with all that it needs, any link before those may have a part in that.
    let from = if search.high > fewest { search.high - 1 } else { 0 };
    let partners = &backlog.integration.links[from..search.high];
    let misfit = Misfit {
        task: culprit.task,
        commit: culprit.commit,
        fault: Fault::Red { output: search.output },
        partners: partners.iter().map(|link| link.task.clone()).collect(),
        sent: false,
    };
    Step::Blame(place, misfit)
}

pub(super) fn checked(integration: &mut Integration, subject: Subject, result: Checked) {
    match (subject, result, &mut integration.search) {
        (Subject::Links(count), result, search) => {
            *search = None;
            if let Some(link) = integration.links.get_mut(count - 1) {
                link.result = Some(result);
            }
        }
        (Subject::Base, result, _) => {
            integration.base_passes = Some(matches!(result, Checked::Passed { .. }));
        }
        (Subject::Pair(count), Checked::Passed { .. }, Some(search)) => {
            (search.low, search.can_pass) = (count + 1, true);
        }
        (Subject::Pair(count), Checked::Failed { output }, Some(search)) => {
            (search.high, search.output) = (count, output);
        }
        (Subject::Alone, Checked::Passed { .. }, Some(search)) => search.can_pass = true,
        (Subject::Alone, Checked::Failed { output }, _) => {
            let failure = output.lines().next().unwrap_or_default();
            integration.problem = Some(format!(
                "A task that passed in its own worktree fails in a fresh checkout: {failure} \
                 Say what such a checkout needs in the `setup` or `copy` setting."
            ));
        }
        _ => {}
    }
}
