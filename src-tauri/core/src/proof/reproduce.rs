//! Trying the evidence that an auditor gave for each criterion, with the change and without.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, Instant};

use super::leftovers::Leftovers;
use super::subject::{Edit, Subject};
use super::trial::Trial;
use super::{base, warm_up};
use crate::checkout::scratch::TrialResult;
use crate::checks::results::{Results, names};
use crate::checks::{Options, Runner};
use crate::model::text::{code, named};
use crate::model::{
    CheckResult, Criterion, CriterionState, Evidence, Result, SandboxMode, StepName,
};
use crate::store::{Store, fingerprint};
use crate::sys::disk;
use crate::sys::scratch::Scratch;

const COMMAND_TIME: Duration = Duration::from_secs(10 * 60);
/// For all the commands of one verdict.
const TOTAL_TIME: Duration = Duration::from_secs(40 * 60);
const PICTURES: usize = 8;
const PICTURE_BYTES: u64 = 10 << 20;

/// What one piece of evidence came to.
#[derive(Clone)]
enum Finding {
    OnlyWithChange(String),
    OnBothSides(String),
    Fails(String),
    /// Through no fault of the auditor's.
    CannotTry(String),
}

#[derive(Clone)]
struct Ran {
    finding: Finding,
    at_claim: Option<CheckResult>,
    pictures: Vec<String>,
}

pub fn reproduce(
    subject: &Subject,
    runner: Runner,
    evidence: &Evidence,
    mut criteria: Vec<Criterion>,
) -> Vec<Criterion> {
    let (began, mut ran) = (Instant::now(), BTreeMap::<String, Ran>::new());
    let cannot = |error: crate::Error| Finding::CannotTry(error.message);
    for criterion in criteria.iter_mut().filter(|it| it.has_evidence_to_try()) {
        let mut findings = Vec::new();
        if !criterion.tests.is_empty() {
            findings.push(
                of_tests(subject, runner, evidence, &mut criterion.tests).unwrap_or_else(cannot),
            );
        }
        if let Some(line) = &criterion.command {
            let run = || {
                let limit = COMMAND_TIME.min(TOTAL_TIME.saturating_sub(began.elapsed()));
                of_command(subject, runner, line, limit).unwrap_or_else(|error| Ran {
                    finding: cannot(error),
                    at_claim: None,
                    pictures: Vec::new(),
                })
            };
            let Ran { finding, at_claim, pictures } =
                ran.entry(line.clone()).or_insert_with(run).clone();
            findings.push(finding);
            (criterion.output, criterion.log) =
                at_claim.map_or((None, None), |it| (Some(it.output), it.log));
            criterion.pictures = pictures;
        }
        conclude(criterion, findings);
    }
    criteria
}

fn conclude(criterion: &mut Criterion, mut findings: Vec<Finding>) {
    use Finding::*;
    // One piece that fails at the claim speaks against the criterion, whatever another shows.
    findings.sort_by_key(|it| {
        [matches!(it, Fails(_)), matches!(it, OnlyWithChange(_)), matches!(it, OnBothSides(_))]
            .map(|is| !is)
    });
    let Some(finding) = findings.into_iter().next() else { return };
    (criterion.state, criterion.is_wanting, criterion.detail) = match finding {
        OnlyWithChange(said) => (CriterionState::Shown, false, said),
        OnBothSides(said) if criterion.asks_for_no_change() => (CriterionState::Kept, false, said),
        OnBothSides(said) => {
            (CriterionState::Judged, true, format!("{said} So it does not show the work."))
        }
        Fails(said) => (CriterionState::Judged, true, said),
        CannotTry(said) => (CriterionState::Judged, false, said),
    };
}

/// Puts each test's id in the place of its name.
fn of_tests(
    subject: &Subject,
    runner: Runner,
    evidence: &Evidence,
    tests: &mut Vec<String>,
) -> Result<Finding> {
    let mut now = Results::default();
    let Some(log) = evidence.step(StepName::Tests).and_then(|step| step.log.as_ref()) else {
        return Ok(Finding::Fails(
            "The checks give no result for each test, so only a command can be evidence.".into(),
        ));
    };
    now.read(log)?;
    let mut ids = Vec::new();
    for name in tests.iter() {
        let found = match now.tests.get_key_value(name) {
            Some((id, _)) => vec![id],
            None => now.tests.keys().filter(|id| names(name, id)).collect(),
        };
        // The cases of one test with parameters are that one test.
        let function = |id: &String| id.split('[').next().map(str::to_owned);
        if found.is_empty() {
            return Ok(Finding::Fails(format!("The checks ran no test {}.", code(name))));
        } else if found.iter().any(|id| function(id) != function(found[0])) {
            return Ok(Finding::Fails(format!("{} may be any of {}.", code(name), named(found))));
        } else if let Some(id) = found.iter().find(|id| !now.has_passed(id)) {
            return Ok(Finding::Fails(format!("{} does not pass.", code(id))));
        }
        ids.extend(found.into_iter().cloned());
    }
    let base_checks = base::checks(subject, runner)?;
    let (Some(before), false) = (Results::of(&base_checks), base_checks.is_empty()) else {
        return Ok(Finding::CannotTry(
            "The tests could not be run as they were before the work.".into(),
        ));
    };
    // A test that was changed to ask for more has its old id, and only `new_tests` has seen it fail.
    let failed_on_old_code = evidence
        .step(StepName::NewTests)
        .and_then(|it| it.tests.as_ref())
        .map_or(&[][..], |it| &it.failing);
    let new = Vec::from_iter(
        ids.iter().filter(|id| !before.has_passed(id) || failed_on_old_code.contains(id)),
    );
    let finding = match new.is_empty() {
        true => Finding::OnBothSides(format!(
            "Passing before the change and after it: {}.",
            named(&ids)
        )),
        false => Finding::OnlyWithChange(format!(
            "Passing with the change, and not before it: {}.",
            named(new)
        )),
    };
    ids.truncate(50);
    *tests = ids;
    Ok(finding)
}

fn of_command(subject: &Subject, runner: Runner, line: &str, limit: Duration) -> Result<Ran> {
    // A stranger's text runs confined even where the team's own work does not.
    let mut settings = runner.settings.clone();
    settings.sandbox.mode = SandboxMode::On;
    settings.proof.known_failures.clear();
    if let Err(fault) = crate::sandbox::probe_once(&settings.sandbox, subject.store.root()) {
        return Err(crate::Error {
            message: format!("An auditor's command runs only in the sandbox. {}", fault.message),
            ..fault
        });
    }
    let (subject, runner) =
        (&subject.with_settings(&settings), Runner { settings: &settings, ..runner });
    warm_up::run(subject, runner);
    let leftovers = Leftovers::of(subject)?;
    let claim = Trial { bring: &leftovers.user, ..Trial::bare(subject, &leftovers) };
    let undo: Vec<&Edit> = subject.edits.iter().filter(|edit| edit.uncommitted).collect();
    let run = |trial: Trial| {
        let folder = Scratch::within(&subject.store.machine().scratch_dir())?;
        let options =
            Options { limit: Some(limit), evidence: Some(folder.path()), ..Options::default() };
        match trial.within(subject, runner, |checkout| checkout.run(line, options))? {
            TrialResult::Ran(result) => Ok((result, folder)),
            TrialResult::SetupFailed(failed) => Err(crate::Error::refused(
                format!("`setup` fails in a fresh checkout. {}", failed.headline()),
                "",
            )),
        }
    };
    let (at_claim, folder) = run(claim)?;
    let pictures = keep_pictures(subject.store, folder.path())?;
    let finding = match at_claim.exit_code {
        Some(0) => {
            match run(Trial { commit: subject.base.as_deref(), undo: &undo, ..claim })?.0.exit_code
            {
                Some(0) => Finding::OnBothSides(
                    "Its command exits 0 before the change and after it.".into(),
                ),
                Some(code) => Finding::OnlyWithChange(format!(
                    "Its command exits 0 with the change, and {code} without."
                )),
                None => Finding::OnlyWithChange(
                    "Its command exits 0 with the change, and does not end without.".into(),
                ),
            }
        }
        Some(code) => {
            Finding::Fails(format!("Its command exits {code} in a fresh checkout of the work."))
        }
        None => Finding::Fails("Its command did not end in time.".into()),
    };
    Ok(Ran { finding, at_claim: Some(at_claim), pictures })
}

/// As attachments of the run. An SVG could hold a script, and a link could lead to any file.
fn keep_pictures(store: &Store, folder: &Path) -> Result<Vec<String>> {
    let is_small = |entry: &std::fs::DirEntry| {
        entry.metadata().is_ok_and(|it| it.is_file() && it.len() <= PICTURE_BYTES)
    };
    let mut files =
        Vec::from_iter(folder.read_dir()?.flatten().take(200).filter(is_small).map(|it| it.path()));
    files.sort();
    let (attachments, mut kept) = (store.file("attachments"), Vec::new());
    for file in files {
        let bytes = fs_err::read(file)?;
        let extension = infer::get(&bytes).map_or("", |kind| kind.extension());
        if ["png", "jpg", "gif", "webp"].contains(&extension) && kept.len() < PICTURES {
            let path = attachments.join(format!("{}.{extension}", &fingerprint(&bytes)[..16]));
            disk::ensure_private_dir(&attachments)?;
            disk::write_private(&path, &bytes, disk::Durability::Synced)?;
            kept.push(path.to_string_lossy().into_owned());
        }
    }
    Ok(kept)
}
