//! One step: lanes are given up, the money is shared out, and free lanes are filled.

use serde_json::json;

use super::budget::Budget;
use super::integration::{self, News};
use super::{Facts, Overview, Vacated, pause, release, trial, wording};
use crate::model::backlog::{
    Backlog, Hold, Lane, Mode, Phase, Task, TaskState, TaskStatus, TrialState,
};
use crate::model::{Effect, Event, Level, NotifyKind, Stop, StopKind, text};

struct Step<'a> {
    backlog: &'a mut Backlog,
    facts: &'a Facts<'a>,
    effects: Vec<Effect>,
    /// What the user is to hear of single tasks, unless the whole backlog ends in this step.
    calls: Vec<(NotifyKind, String, String)>,
}

/// Gives the events to log and the side effects to run, once the next state is stored.
pub fn step(backlog: &mut Backlog, vacated: Vec<Vacated>, facts: &Facts) -> Vec<Effect> {
    backlog.answered = backlog.calls;
    let mut step = Step { backlog, facts, effects: Vec::new(), calls: Vec::new() };
    vacated.into_iter().for_each(|vacated| step.vacate(vacated));
    step.mind_the_time();
    trial::schedule(step.backlog, facts.trusted && !facts.disk_low);
    step.fill_lanes();
    step.integrate();
    // After the lanes are filled, since a task that begins calls the suspend off.
    step.suspend_when_due();
    step.rest();
    let Step { mut effects, calls, .. } = step;
    effects.extend(calls.into_iter().map(|(kind, title, text)| Effect::Notify {
        kind,
        title,
        text: text::abridged(&text, 2_000, "the rest is in AutoDev"),
        advice: Some("See it with `autodev task report`.".to_owned()),
    }));
    effects
}

/// Whether anything runs, or will without the user.
pub fn has_work(backlog: &Backlog) -> bool {
    integration::has_work(backlog) || tasks_work(backlog)
}

fn tasks_work(backlog: &Backlog) -> bool {
    let overview = Overview::of(backlog);
    let wanted = |task: &Task| backlog.mode == Mode::Going || task.is_solo();
    backlog.in_lanes().next().is_some() || ready(&overview).any(wanted)
}

/// The tasks that need nothing but a lane, in the user's order.
fn ready<'a>(overview: &Overview<'a>) -> impl Iterator<Item = &'a Task> {
    let queued = overview.all().filter(|(_, status)| *status == TaskStatus::Queued);
    queued.map(|(task, _)| task).filter(|task| overview.awaited(task).next().is_none())
}

impl Step<'_> {
    fn log(&mut self, level: Level, kind: &str, message: String, task: Option<&str>) {
        let event = Event::new(self.facts.now, level, kind, message).task(task);
        let event = Event { data: task.map(|id| json!({"task": id})), ..event };
        self.effects.push(Effect::Event(event));
    }

    fn vacate(&mut self, Vacated { id, failure }: Vacated) {
        let Some(task) = self.backlog.task_mut(&id) else { return };
        let halted = release(task, failure.clone());
        let (phase, reason) =
            task.run.as_ref().map(|run| (run.phase, run.reason.clone())).unwrap_or_default();
        let failure = if halted { None } else { failure };
        let (title, planner, reader) = (task.title(), task.planner, task.reader);
        let status = Overview::of(self.backlog).status(&id);
        match (status, reason) {
            (Some(TaskStatus::Queued), Some(reason)) if phase == Phase::Obstructed && !halted => {
                pause(self.backlog, Hold::Obstacle { reason });
            }
            // The user is there, and waits for it.
            _ if reader => {}
            (Some(TaskStatus::Completed), _) if !planner => {
                self.log(Level::Info, "task.completed", format!("Completed: {title}"), Some(&id));
                integration::try_again(&mut self.backlog.integration);
            }
            (Some(TaskStatus::NeedsYou | TaskStatus::Completed), reason) => {
                let kind = match reason.as_ref().and_then(|reason| reason.stop) {
                    _ if failure.is_some() => NotifyKind::Error,
                    Some(StopKind::Gated) => NotifyKind::Gate,
                    Some(StopKind::AwaitingUser) => NotifyKind::Turn,
                    _ => NotifyKind::Paused,
                };
                let by_user = phase == Phase::Halted && failure.is_none();
                let cause = failure.or(reason.map(|reason| reason.cause)).unwrap_or_default();
                let (heading, text) = match planner {
                    true => ("The plan awaits you", title),
                    false => ("A task needs you", format!("{} {cause}", text::sentence(&title))),
                };
                self.log(Level::Warn, "task.needs_you", format!("{heading}: {text}"), Some(&id));
                self.calls.extend((!by_user).then(|| (kind, heading.to_owned(), text)));
            }
            _ => {}
        }
    }

    fn mind_the_time(&mut self) {
        let now = self.facts.now;
        // The base may have moved since the trial in the evening.
        let begins = self.backlog.at.take_if(|at| *at <= now).is_some();
        if begins && self.backlog.trial == TrialState::Settled {
            trial::ask(self.backlog, false);
        }
        // The runs were given the same stop time, and pause by themselves.
        if self.backlog.until.take_if(|until| *until <= now).is_some() {
            self.backlog.follows = false;
            if self.backlog.mode == Mode::Going && has_work(self.backlog) {
                pause(self.backlog, Hold::StopTime);
            }
        }
    }

    fn suspend_when_due(&mut self) {
        let now = self.facts.now;
        // Long overdue means that the machine slept meanwhile, and somebody has just woken it.
        let due = self.backlog.suspend_at.take_if(|at| *at <= now);
        if due.is_some_and(|at| (now - at).num_seconds() < 15) {
            self.effects.push(Effect::Suspend);
        }
    }

    fn fill_lanes(&mut self) {
        let settings = self.facts.settings;
        let mut budget = Budget::share_out(self.backlog, settings);
        let mut taken: Vec<u32> = self.backlog.in_lanes().map(|(_, lane)| lane.number).collect();
        let going = self.backlog.mode == Mode::Going && self.backlog.at.is_none();
        let overview = Overview::of(self.backlog);
        let mut wanted: Vec<&Task> =
            ready(&overview).filter(|task| going || task.is_solo()).collect();
        if self.backlog.trial == TrialState::Running {
            // A planner only reads, and runs neither `setup` nor a check.
            wanted.retain(|task| task.planner);
        }
        // Work that has begun is finished first, so that the ceiling leaves few tasks half done.
        wanted.sort_by_key(|task| (!task.is_solo(), task.run.is_none()));
        let (mut starts, mut hold) = (Vec::new(), None);
        for task in wanted.into_iter().take((settings.lanes as usize).saturating_sub(taken.len())) {
            if !self.facts.trusted {
                let stop = Stop::new(StopKind::Untrusted, "The project is no longer trusted.");
                hold = Some(Hold::Obstacle { reason: stop.reason(self.facts.now) });
                break;
            }
            if self.facts.disk_low && task.run.is_none() {
                hold = Some(Hold::DiskLow);
                continue;
            }
            let Some(allowance) = budget.grant(&task.run_spend(), taken.is_empty()) else {
                hold = taken.is_empty().then_some(Hold::Ceiling).or(hold);
                break;
            };
            let number = (1..).find(|number| !taken.contains(number)).unwrap_or_default();
            taken.push(number);
            starts.push((task.id.clone(), Lane { number, allowance, halt: None }));
        }
        for (id, lane) in starts {
            self.start(&id, lane);
        }
        match hold {
            Some(Hold::DiskLow) if self.backlog.hold.is_none() => {
                self.backlog.hold = hold;
                self.log(Level::Warn, "backlog.waiting", wording::DISK_LOW.into(), None);
                let heading = "The backlog waits".to_owned();
                self.calls.push((NotifyKind::Paused, heading, wording::DISK_LOW.into()));
            }
            Some(Hold::DiskLow) => {}
            Some(hold) => pause(self.backlog, hold),
            None if self.facts.disk_low && !taken.is_empty() => {}
            None => drop(self.backlog.hold.take_if(|hold| *hold == Hold::DiskLow)),
        }
    }

    fn start(&mut self, id: &str, lane: Lane) {
        let Some(task) = self.backlog.task_mut(id) else { return };
        let verb = if task.run.is_some() { "goes on" } else { "begins" };
        let message = format!("In lane {} {verb}: {}", lane.number, task.title());
        task.state = TaskState::Running { lane, solo: task.is_solo() };
        self.backlog.busy |= !task.planner;
        self.backlog.suspend_at = None;
        self.log(Level::Info, "task.started", message, Some(id));
    }

    fn integrate(&mut self) {
        let is_possible = self.facts.trusted && !self.facts.disk_low;
        let ground = if is_possible { self.facts.ground } else { None };
        let idle = !tasks_work(self.backlog);
        for news in integration::schedule(self.backlog, ground, idle) {
            match news {
                News::HandedBack { id, cause } => {
                    let text =
                        format!("{} goes back to its team. {cause}", self.backlog.name_of(&id));
                    self.log(Level::Info, "task.handed_back", text, Some(&id));
                }
                News::NeedsUser { id, cause } => {
                    let heading = "A task needs you";
                    let text = format!("{} cannot land. {cause}", self.backlog.name_of(&id));
                    self.log(
                        Level::Warn,
                        "task.needs_you",
                        format!("{heading}: {text}"),
                        Some(&id),
                    );
                    self.calls.push((NotifyKind::Paused, heading.to_owned(), text));
                }
            }
        }
    }

    /// Says once that nothing more can run.
    fn rest(&mut self) {
        if has_work(self.backlog) {
            return;
        }
        let counts = Overview::of(self.backlog).counts();
        let finished = counts.unfinished() == 0;
        let was_going = self.backlog.mode == Mode::Going;
        let by_user = matches!(self.backlog.mode, Mode::Paused | Mode::Stopped)
            && self.backlog.hold.is_none();
        if finished {
            (self.backlog.mode, self.backlog.hold, self.backlog.until) = (Mode::Idle, None, None);
        }
        if !std::mem::take(&mut self.backlog.busy) || by_user {
            return;
        }
        let hold = self.backlog.hold.as_ref();
        let hold = hold.map(|hold| wording::hold(hold, self.backlog, self.facts.settings));
        let mut text = Vec::from_iter(hold.clone());
        text.push(wording::tally(&counts));
        text.extend(self.facts.ground.and_then(|_| wording::together(self.backlog)));
        // The end takes the place of what would have been said about the last tasks.
        text.extend(self.calls.drain(..).map(|(_, _, text)| text));
        let (kind, event, title) = match hold {
            Some(_) => (NotifyKind::Paused, "backlog.paused", "The backlog is paused"),
            None if finished => (NotifyKind::Completed, "backlog.completed", "The tasks are done"),
            None => (NotifyKind::Paused, "backlog.ended", "The backlog has gone as far as it can"),
        };
        if let Some(delay) = self.facts.suspend_after
            && finished
            && was_going
        {
            self.backlog.suspend_at = Some(self.facts.now + delay);
            let delay = text::duration(delay.as_secs_f64());
            let warning =
                format!("The machine suspends in {delay}, unless you run `autodev task stop`.");
            self.log(Level::Info, "machine.suspending", warning.clone(), None);
            text.push(warning);
        }
        let text = text.join(" ");
        self.log(if finished { Level::Info } else { Level::Warn }, event, text.clone(), None);
        self.calls.push((kind, title.to_owned(), text));
    }
}
