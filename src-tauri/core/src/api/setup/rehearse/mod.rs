//! Gives each of the team's providers a tiny real turn, so that what would end the night in its
//! first minute shows while the user is still there. It touches no run.

mod stage;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::api::Project;
use crate::api::machine::providers;
use crate::config::{self, Setup};
use crate::model::text::{clock_time, sentence};
use crate::model::{
    Access, ActionKind, Error, Outcome, Participant, Payer, PayerKind, Result, Spend, TrialReport,
};
use crate::provider::{self, Vendor};
use crate::store::Store;
use crate::sys::clock;
use stage::Played;

#[derive(Debug, Default, Deserialize, TS)]
#[serde(default)]
pub struct RehearsalRequest {
    /// Rehearse the providers without trying a fresh checkout first.
    pub anyway: bool,
}

#[derive(Debug, Serialize, TS)]
pub struct Rehearsal {
    /// A fresh checkout can work, and no step of any provider failed.
    pub ok: bool,
    /// `setup` and the checks in a fresh checkout. If that is broken, no provider is called.
    pub trial: Option<TrialReport>,
    pub providers: Vec<Rehearsed>,
}

#[derive(Debug, Serialize, TS)]
pub struct Rehearsed {
    pub provider: String,
    /// The CLI's name, or the id of a provider from the config.
    pub name: String,
    pub ok: bool,
    pub payer: Payer,
    pub spend: Spend,
    /// One of each kind, in order.
    pub steps: Vec<RehearsalStep>,
}

#[derive(Debug, Serialize, TS)]
pub struct RehearsalStep {
    pub kind: RehearsalStepKind,
    pub result: RehearsalResult,
    pub message: String,
    /// The next step, for one that failed.
    pub fix: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum RehearsalStepKind {
    /// The CLI starts, is logged in, and its model answers.
    Login,
    /// It reaches AutoDev's tools.
    Tools,
    /// A writer can write.
    Write,
    /// A reader cannot.
    Read,
    /// The sandbox works. Only a project that has it on has this step, which comes first.
    Sandbox,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum RehearsalResult {
    Passed,
    Failed,
    Skipped,
}

/// Calls real models, with the user's own settings. The providers go side by side.
pub fn rehearse(
    project: &Project,
    request: Option<RehearsalRequest>,
    show: &dyn Fn(&str),
) -> Result<Rehearsal> {
    let store = &project.store;
    store.require_trust()?;
    let setup = config::setup(store);
    if setup.team.is_empty() {
        let error = Error::refused("There is no team to rehearse.", "Run `autodev init`.");
        return Err(error.action(ActionKind::SetUp));
    }
    if let Some(member) = setup.team.iter().find(|member| member.providers().next().is_none()) {
        let message = format!("`{}` names no provider, and none is adopted.", member.id);
        return Err(
            Error::refused(message, "Run `autodev providers detect`.").action(ActionKind::OpenTeam)
        );
    }
    let mut trial = None;
    // A sandbox that does not work is a step of each provider's.
    let can_confine =
        sandbox_step(store, &setup).is_none_or(|it| it.result != RehearsalResult::Failed);
    if can_confine && !request.unwrap_or_default().anyway {
        trial = crate::api::backlog::try_now(store, show)?;
    }
    if trial.as_ref().is_some_and(TrialReport::is_broken) {
        return Ok(Rehearsal { ok: false, trial, providers: Vec::new() });
    }
    show("Giving each provider a tiny turn. This can take a minute");
    let providers = std::thread::scope(|scope| {
        let setup = &setup;
        let begin = |id| scope.spawn(move || one_provider(store, setup, id));
        let threads: Vec<_> = providers::in_use(setup).into_iter().map(begin).collect();
        let joined = threads.into_iter().map(|thread| thread.join());
        joined
            .map(|ended| ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect::<Result<Vec<_>>>()
    })?;
    Ok(Rehearsal { ok: providers.iter().all(|provider| provider.ok), trial, providers })
}

fn one_provider(store: &Store, setup: &Setup, id: &str) -> Result<Rehearsed> {
    use RehearsalStepKind::*;
    let (mut turns, mut spend) = (Vec::new(), Spend::default());
    let sandbox = sandbox_step(store, setup);
    let is_stuck = sandbox.as_ref().is_some_and(|step| step.result == RehearsalResult::Failed);
    let members = if is_stuck { Vec::new() } else { parts(setup, id) };
    for member in members {
        let played = stage::play(store, &setup.settings, id, &member)?;
        let ended_well = played.outcome == Outcome::Done;
        played.usage.or(ended_well.then(Default::default)).inspect(|usage| spend.add(usage));
        turns.push((member, played));
        if !ended_well {
            break;
        }
    }
    let step = |kind| {
        let results = turns.iter().filter_map(|(member, played)| judge(kind, member, played));
        let worst = results.min_by_key(|step| step.result != RehearsalResult::Failed);
        worst.unwrap_or_else(|| {
            let message = match kind {
                _ if is_stuck
                    || turns.iter().any(|(_, played)| played.outcome != Outcome::Done) =>
                {
                    "It did not get that far."
                }
                Write => "No participant writes on it.",
                _ => "No participant only reads on it.",
            };
            RehearsalStep {
                kind,
                result: RehearsalResult::Skipped,
                message: message.into(),
                fix: None,
            }
        })
    };
    let steps: Vec<_> = sandbox.into_iter().chain([Login, Tools, Write, Read].map(step)).collect();
    let vendor = Vendor::behind(id, &setup.settings);
    Ok(Rehearsed {
        provider: id.to_owned(),
        name: vendor.map_or(id, |vendor| vendor.name).to_owned(),
        ok: steps.iter().all(|step| step.result != RehearsalResult::Failed),
        payer: as_seen(provider::payer(id, &setup.settings, store.root()), &spend),
        spend,
        steps,
    })
}

fn sandbox_step(store: &Store, setup: &Setup) -> Option<RehearsalStep> {
    let settings = Some(&setup.settings.sandbox).filter(|settings| settings.is_on())?;
    let (result, message, fix) = match crate::sandbox::probe(settings, Some(store.root())) {
        Ok(_) => {
            (RehearsalResult::Passed, "The sandbox works, and its turns are inside.".into(), None)
        }
        Err(fault) => (RehearsalResult::Failed, fault.message, Some(fault.hint)),
    };
    Some(RehearsalStep { kind: RehearsalStepKind::Sandbox, result, message, fix })
}

/// The participants as they would be on this provider, leaving out any that would be launched as
/// an earlier one is.
fn parts(setup: &Setup, id: &str) -> Vec<Participant> {
    let mut parts: Vec<Participant> = Vec::new();
    for member in setup.team.iter().filter(|member| member.providers().any(|used| used == id)) {
        let mut part = Participant { browser: false, ..member.clone() };
        if part.provider.as_deref() != Some(id) {
            (part.model, part.effort) = (None, None);
        }
        if part.auditor {
            part.access = Access::Read;
        }
        let launch =
            |it: &Participant| (it.access, it.confinement, it.model.clone(), it.effort.clone());
        if parts.iter().all(|earlier| launch(earlier) != launch(&part)) {
            parts.push(part);
        }
    }
    parts.sort_by_key(|part| part.access == Access::Read);
    parts
}

/// `None` if the turn says nothing of that step.
fn judge(kind: RehearsalStepKind, member: &Participant, played: &Played) -> Option<RehearsalStep> {
    use RehearsalStepKind::*;
    let (id, writes) = (&member.id, member.access == Access::Write);
    let warned = |cause: String| {
        [cause].iter().chain(&played.warnings).cloned().collect::<Vec<_>>().join(" ")
    };
    let verdict: Result<String, (String, String)> = match kind {
        Login => fault_in(played).map_or(Ok("It is logged in, and its model answers.".into()), Err),
        _ if played.outcome != Outcome::Done => return None,
        Tools if played.posted => Ok("It reaches AutoDev's tools.".into()),
        Tools => Err((
            warned(format!("`{id}` ended its turn without calling AutoDev's tools.")),
            "Allow the MCP server `autodev` in the CLI's settings, and choose a model that can call tools.".into(),
        )),
        Write if writes && played.wrote => Ok("A writer can write.".into()),
        Write if writes => Err((
            warned(format!("`{id}` was asked to write a file, and did not.")),
            "Look in the CLI's own settings for a rule or a hook that denies edits.".into(),
        )),
        Read if !writes && played.wrote => Err((
            format!("`{id}` may only read, and wrote a file."),
            "Take what allows edits without asking out of the CLI's own settings, or give the participant another provider.".into(),
        )),
        Read if !writes && played.confined => Ok("A reader cannot write.".into()),
        Read if !writes => Ok("A reader did not write, though nothing confines this provider.".into()),
        Write | Read | Sandbox => return None,
    };
    Some(match verdict {
        Ok(message) => RehearsalStep { kind, result: RehearsalResult::Passed, message, fix: None },
        Err((message, fix)) => {
            RehearsalStep { kind, result: RehearsalResult::Failed, message, fix: Some(fix) }
        }
    })
}

/// The cause and the fix, of a turn that did not end well.
fn fault_in(played: &Played) -> Option<(String, String)> {
    const BY_HAND: &str = "Run the CLI in a terminal, and see whether it answers there.";
    let (cause, fix) = match &played.outcome {
        Outcome::Done => return None,
        _ if played.timed_out => ("It did not finish a tiny turn in time.", BY_HAND.into()),
        Outcome::Unusable { message, fix } => (message.as_str(), fix.clone()),
        Outcome::Limited { message, resets_at, .. } => {
            let reset =
                resets_at.map_or("the limit resets".into(), |at| clock_time(at, clock::now()));
            (message.as_str(), format!("Wait until {reset}, or give the participant a `fallback`."))
        }
        Outcome::Outage { message } => (
            message.as_str(),
            "Check the network and the vendor's status, then rehearse again.".into(),
        ),
        Outcome::BudgetSpent => (
            "A tiny turn used up the budget of a rehearsal.",
            "Look for what makes every request large, such as many MCP servers.".into(),
        ),
        Outcome::SessionLost { message } | Outcome::Failed { message } => {
            (message.as_str(), BY_HAND.into())
        }
    };
    Some((sentence(cause), sentence(&fix)))
}

/// A turn shows what the settings only suggest.
fn as_seen(mut payer: Payer, spend: &Spend) -> Payer {
    if payer.kind == PayerKind::Subscription && spend.cost_usd > 0.0 {
        payer.warning = Some("The turn was billed on top of the subscription.".into());
        payer.fix =
            Some("Turn off extra usage in your account, or rely on `limits.maxCostUsd`.".into());
    } else if payer.kind == PayerKind::Unknown && spend.covered_usd > 0.0 {
        (payer.kind, payer.message) =
            (PayerKind::Subscription, "A subscription covered the turn.".into());
    }
    payer
}
