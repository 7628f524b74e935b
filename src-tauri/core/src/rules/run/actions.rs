//! What the user can do now, worked out from the present facts and not from what was once true.

use super::ceilings::reached;
use super::next::team_gap;
use crate::model::{
    Action, ActionKind, Halt, Limits, Participant, Prospect, Reason, RunState, Spend, Status,
    StopKind,
};

/// The present facts about a project.
pub struct Situation<'a> {
    pub state: &'a RunState,
    pub limits: &'a Limits,
    /// What the project's tasks count against them.
    pub tasks_spend: Spend,
    pub team: &'a [Participant],
    pub trusted: bool,
    /// The sandbox is on.
    pub is_confined: bool,
    pub has_goal: bool,
    pub daemon_lives: bool,
    /// The gate or proposal that has no answer yet.
    pub unanswered: Option<&'a str>,
    /// The login or the install that the provider named by the run's reason needs.
    pub provider_fix: Option<Action>,
    pub prospect: Prospect,
    pub held_edits: bool,
}

pub struct NextSteps {
    /// Why the run rests or waits, or that this cause has gone away.
    pub cause: Option<String>,
    /// Best first.
    pub actions: Vec<Action>,
}

pub fn next_steps(now: &Situation) -> NextSteps {
    let reason = now.state.reason.as_ref();
    let cause = reason.map(|reason| now.gone(reason).map_or(reason.cause.clone(), str::to_owned));
    NextSteps { cause: cause.or_else(|| now.unready()), actions: now.actions() }
}

impl Situation<'_> {
    fn actions(&self) -> Vec<Action> {
        use ActionKind::*;
        let (state, mut actions) = (self.state, Vec::<Action>::new());
        if state.suspend_at.is_some() && self.daemon_lives {
            actions.push(StayAwake.into());
        }
        if !self.trusted {
            actions.push(Trust.into());
        }
        if let Some(id) = self.unanswered {
            actions.extend(self.trusted.then(|| Approve { id: id.to_owned() }.into()));
            actions.push(Deny { id: id.to_owned() }.into());
        }
        match (state.status.is_active(), state.halt) {
            (true, None) => actions.push(Pause.into()),
            // A pause that waits for the turn to end can still be called off.
            (true, Some(Halt::Pause)) => actions.push(Resume.into()),
            (true, Some(Halt::Stop)) => {}
            (false, _) => actions.extend(self.at_rest()),
        }
        if self.held_edits {
            actions.push(ReviewEdits.into());
        }
        if !matches!(state.status, Status::Idle | Status::Completed | Status::Stopped) {
            actions.push(Stop.into());
        }
        actions
    }

    /// The way on, with what the kind of stop calls for before it and after it.
    fn at_rest(&self) -> Vec<Action> {
        use ActionKind::*;
        let land = match self.prospect {
            Prospect::Nothing => vec![],
            Prospect::Ready => vec![Land],
            Prospect::BaseMoved => vec![Land, Sync],
        };
        let stop = self.state.reason.as_ref().and_then(|reason| reason.stop);
        let (before, after) = match stop {
            Some(StopKind::Completed) => {
                let review = land.into_iter().chain([OpenReport, Reply]).map(Action::from);
                return review.chain(self.way_on()).collect();
            }
            Some(StopKind::Paused | StopKind::Stopped) if self.state.question.is_some() => {
                (vec![Reply], vec![])
            }
            Some(StopKind::AwaitingUser) => (vec![Reply], vec![]),
            Some(StopKind::GaveUp) => (vec![Reply], vec![OpenReport]),
            Some(StopKind::ClaimsRefused) => (vec![], vec![Reply, OpenReport]),
            Some(StopKind::OnlyTalk) => (vec![], vec![Reply]),
            Some(StopKind::Stuck) => (vec![], vec![Reply, OpenCheckpoints]),
            Some(StopKind::Silent | StopKind::ProviderUnusable) => (vec![], vec![OpenTeam]),
            Some(StopKind::Failures | StopKind::Crashed) => (vec![], vec![OpenDoctor]),
            Some(StopKind::NoSandbox) if self.is_confined => {
                let fix = self.state.reason.as_ref().map_or("", Reason::fix);
                (ActionKind::for_no_sandbox(fix).into(), vec![])
            }
            Some(StopKind::NoSandbox) => (vec![], vec![]),
            Some(StopKind::CheckMissing) => (vec![], vec![OpenSettings]),
            // For these, `way_on` finds whether the cause still stands.
            Some(
                StopKind::Ceiling | StopKind::MaxTurns | StopKind::Gated | StopKind::Untrusted,
            )
            | Some(StopKind::NoTeam | StopKind::NoWorker | StopKind::NoCli)
            | Some(StopKind::Stopped | StopKind::Paused | StopKind::Interrupted)
            | Some(
                StopKind::StopTime
                | StopKind::ShareSpent
                | StopKind::WaitExpired
                | StopKind::DiskFull,
            )
            | None => (vec![], vec![]),
        };
        let before = self.provider_fix.iter().cloned().chain(before.into_iter().map(Action::from));
        let after = after.into_iter().chain(land).map(Action::from);
        before.chain(self.way_on()).chain(after).collect()
    }

    /// Start or resume, or else whatever would make that fail.
    fn way_on(&self) -> Vec<Action> {
        let (status, ceilings) =
            (self.state.status, reached(&self.state.totals, &self.tasks_spend, self.limits));
        let gap = team_gap(self.team).map(|gap| gap.kind);
        let kind = match gap {
            Some(StopKind::NoTeam) if status == Status::Idle => ActionKind::SetUp,
            // Starting adopts a CLI that was installed since.
            Some(gap) if gap != StopKind::NoCli => ActionKind::OpenTeam,
            _ if !self.has_goal => ActionKind::WriteGoal,
            _ if !self.trusted => return Vec::new(),
            _ if !ceilings.is_empty() => return ceilings.into_iter().map(|it| it.raise).collect(),
            _ if status == Status::Gated && self.daemon_lives => return Vec::new(),
            _ if matches!(status, Status::Idle | Status::Completed) => ActionKind::Start,
            _ => ActionKind::Resume,
        };
        let team = (gap == Some(StopKind::NoCli) && status != Status::Idle)
            .then_some(ActionKind::OpenTeam);
        team.into_iter().chain([kind]).map(Action::from).collect()
    }

    /// Why a run that has not begun cannot.
    fn unready(&self) -> Option<String> {
        let lacks = [
            (self.team.is_empty(), "There is no team yet."),
            (!self.trusted, "This folder is not trusted."),
            (!self.has_goal, "There is no goal yet."),
        ];
        let (_, cause) = lacks.into_iter().find(|(lacks, _)| *lacks)?;
        (self.state.status == Status::Idle).then(|| cause.to_owned())
    }

    /// What to say in place of a cause that has gone away.
    fn gone(&self, reason: &Reason) -> Option<&'static str> {
        let ceilings = || reached(&self.state.totals, &self.tasks_spend, self.limits).into_iter();
        Some(match reason.stop? {
            StopKind::Ceiling | StopKind::MaxTurns
                if ceilings().all(|ceiling| ceiling.stop.key != reason.key.as_deref()) =>
            {
                "The run paused at a ceiling, which has been raised since."
            }
            StopKind::NoSandbox if !self.is_confined => {
                "The sandbox is off now, so the run can go on."
            }
            StopKind::Untrusted if self.trusted => {
                "The folder is trusted again, so the run can go on."
            }
            kind @ (StopKind::NoTeam | StopKind::NoWorker | StopKind::NoCli)
                if team_gap(self.team).is_none_or(|gap| gap.kind != kind) =>
            {
                "The run paused for want of a team, and the team has changed since."
            }
            StopKind::Gated if self.unanswered.is_none() => {
                "Your answer takes effect when the run goes on."
            }
            _ => return None,
        })
    }
}
