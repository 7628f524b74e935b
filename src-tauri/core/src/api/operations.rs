//! The table of operations that the window and the phone call by name.

use std::path::Path;

use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
use ts_rs::TS;

use super::remote::phone;
use super::*;
use crate::model::{Error, Result};

use Caller::{Desktop, Phone};

/// Each row names the least privileged caller that may use it.
#[rustfmt::skip]
pub(super) fn table() -> Vec<Operation> {
    vec![
        project("send", Phone, send::send),
        project("takeBackMessage", Phone, send::take_back),
        project("sendToTasks", Phone, send_all::send_to_all),
        project("trustPreview", Desktop, trust::preview),
        project("trust", Desktop, trust::grant),
        machine("revokeTrust", Desktop, trust::revoke),
        machine("trustedFolders", Desktop, trust::list),
        project("initPlan", Desktop, init::plan),
        project("readiness", Desktop, setup::readiness::read),
        project("sandbox", Desktop, setup::sandbox::read),
        project("turnOffSandbox", Phone, setup::sandbox::turn_off),
        project("init", Desktop, init::apply),
        project("config", Desktop, settings::read),
        project("setConfig", Desktop, settings::set),
        machine("readSetting", Desktop, settings::read_typed),
        project("unsetConfig", Desktop, settings::unset),
        machine("machineConfig", Desktop, settings::read_machine),
        machine("setMachineConfig", Desktop, settings::set_machine),
        machine("configSchema", Desktop, settings::schema),
        project("team", Phone, team::read),
        project("saveParticipant", Desktop, team::save),
        project("removeParticipant", Desktop, team::remove),
        machine("defaultTeam", Desktop, team::default),
        machine("resetDefaultTeam", Desktop, team::reset_default),
        project("saveDefaultTeam", Desktop, team::save_as_default),
        project("adoptDefaultTeam", Desktop, team::adopt_default),
        project("goal", Desktop, texts::goal),
        project("saveGoal", Desktop, texts::save_goal),
        project("memory", Desktop, texts::memory),
        project("saveMemory", Desktop, texts::save_memory),
        project("heldEdits", Desktop, held::list),
        project("acceptEdits", Desktop, held::accept),
        project("discardEdits", Desktop, held::discard),
        project("status", Phone, status::status),
        project("start", Phone, control::start),
        project("pause", Phone, control::pause),
        project("stop", Phone, control::stop),
        project("approve", Phone, control::approve),
        project("deny", Phone, control::deny),
        project("notices", Phone, notices::list),
        project("answerNotice", Phone, notices::answer),
        project("agreeNotice", Phone, notices::agree),
        project("holdNotice", Phone, notices::hold),
        project("dismissNotice", Phone, notices::dismiss),
        project("reopenNotice", Phone, notices::reopen),
        project("reopenHeldNotice", Phone, notices::reopen_held),
        project("correctNotice", Phone, notices::correct),
        project("report", Phone, report::report),
        project("timeline", Phone, report::timeline),
        project("check", Desktop, |project, ()| check::check(project, |_| {})),
        project("prove", Desktop, |project, request| prove::prove(project, request, &|_| {})),
        project("branches", Desktop, prove::branches),
        machine("createBacklogDemo", Desktop, demo::create_backlog),
        machine("testNotification", Desktop, notifications::test),
        project("thread", Phone, thread::page),
        project("feed", Phone, feed::page),
        machine("providers", Desktop, providers::detect),
        machine("adoptProvider", Desktop, |adoption| providers::adopt(None, adoption)),
        machine("forgetProvider", Desktop, providers::forget),
        machine("quota", Phone, quota::meters),
        machine("clearQuota", Desktop, quota::clear),
        project("payers", Desktop, providers::payers),
        project("rehearse", Desktop, |project, request| rehearse::rehearse(project, request, &|_| {})),
        project("doctor", Desktop, doctor::examine),
        project("attach", Phone, attachments::add),
        project("attachment", Phone, attachments::read),
        project("changes", Phone, changes::summary),
        project("diff", Phone, changes::diff),
        project("patch", Phone, changes::patch),
        project("checkpoints", Phone, checkpoints::list),
        project("checkpoint", Desktop, |project, new| checkpoints::create(project, new, &mut |_| {})),
        project("restorePreview", Desktop, checkpoints::preview),
        project("restore", Desktop, |project, request| checkpoints::restore(project, request, &mut |_| {})),
        project("land", Desktop, |project, options| land::land(project, options, &|_| {})),
        project("sync", Phone, land::sync),
        project("checkLog", Phone, report::check_log),
        project("pullRequestPreview", Desktop, forge::preview),
        project("openPullRequest", Desktop, forge::publish),
        project("pullRequestFeedback", Desktop, forge::feedback),
        project("refreshPullRequest", Phone, forge::refresh),
        project("watchPullRequests", Phone, |project, ()| { forge::watch(project); Ok(()) }),
        project("taskPullRequests", Desktop, forge::publish_tasks),
        project("addIssues", Desktop, forge::add_issues),
        project("openIssues", Desktop, forge::open_issues),
        project("backlog", Phone, backlog::morning),
        project("tasks", Phone, backlog::list),
        project("task", Phone, backlog::details),
        project("splitTasks", Phone, backlog::split),
        project("readTasks", Phone, backlog::read_list),
        project("addTasks", Phone, backlog::add_list),
        project("editTask", Desktop, backlog::edit),
        project("moveTask", Phone, backlog::move_task),
        project("retryTask", Phone, backlog::retry),
        project("undropTask", Desktop, backlog::undrop),
        project("dropTask", Desktop, backlog::drop_task),
        project("startBacklog", Phone, backlog::start),
        project("applyTrialFix", Phone, backlog::apply_fix),
        project("allowTrialNeeds", Phone, backlog::allow_needs),
        project("pauseBacklog", Phone, backlog::pause),
        project("stopBacklog", Phone, backlog::stop),
        project("resetBacklogSpend", Desktop, backlog::reset_spend),
        project("landTasks", Desktop, |project, tasks| backlog::land(project, tasks, &mut |_| {})),
        project("landVerifiedTasks", Phone, backlog::land_verified),
        project("undoTask", Desktop, |project, task| backlog::undo(project, &task, &|_| {})),
        project("forgetTaskMemory", Phone, backlog::forget),
        project("reviewList", Phone, backlog::start_review),
        project("closeListReview", Phone, backlog::close_review),
        project("planTasks", Desktop, backlog::plan),
        project("approvePlan", Desktop, backlog::approve_plan),
        project("discardPlan", Desktop, backlog::discard_plan),
        project("newRun", Desktop, runs::new_run),
        project("pastRuns", Phone, runs::list),
        project("pastRun", Phone, runs::texts),
        project("pastThread", Phone, runs::thread),
        machine("workspaces", Phone, workspaces::list),
        machine("addWorkspace", Desktop, workspaces::add),
        machine("forgetWorkspace", Desktop, workspaces::forget),
        machine("rebuildWorkspaces", Desktop, workspaces::rebuild),
        machine("pairing", Desktop, pairing::state),
        machine("startServer", Desktop, pairing::start),
        machine("stopServer", Desktop, pairing::stop),
        machine("rotateToken", Desktop, pairing::rotate),
        project("browserLogin", Desktop, browser::login),
    ]
}

/// The operations that change a project's own files or its tasks, or take its team for other
/// projects. A window calls a folder that is not trusted read-only, so there they are refused.
#[rustfmt::skip]
const WRITES: &[&str] = &[
    "acceptEdits", "addTasks", "adoptDefaultTeam", "approvePlan", "closeListReview", "discardEdits",
    "discardPlan", "dropTask", "editTask", "forgetTaskMemory", "init", "moveTask", "newRun",
    "removeParticipant", "resetBacklogSpend", "retryTask", "saveDefaultTeam", "saveGoal",
    "saveMemory", "saveParticipant", "send", "sendToTasks", "setConfig", "takeBackMessage",
    "turnOffSandbox", "undropTask", "unsetConfig",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caller {
    Desktop,
    /// Holds the pairing token: it steers runs, and cannot change what they may do.
    Phone,
}

type Handler = Box<dyn Fn(Option<&Path>, Value) -> Result<Value>>;

pub(super) struct Operation {
    pub name: &'static str,
    least: Caller,
    handler: Handler,
    #[cfg(test)]
    pub signature: super::typescript::Signature,
}

/// Runs the operation `name`. `project` is the project's folder, for those that act on one.
pub fn call(caller: Caller, name: &str, project: Option<&Path>, argument: Value) -> Result<Value> {
    let operation =
        table().into_iter().find(|operation| operation.name == name).ok_or_else(|| {
            Error::not_found(format!("There is no operation `{name}`."), "Reload the page.")
        })?;
    if caller == Phone && operation.least == Desktop {
        return Err(Error::refused(
            "The phone cannot do this.",
            "Use the app or the command line.",
        ));
    }
    if let (Phone, Some(folder)) = (caller, project) {
        phone::permit(name, folder)?;
    }
    (operation.handler)(project, argument)
}

pub fn operation_names() -> Vec<&'static str> {
    table().iter().map(|operation| operation.name).collect()
}

fn project<A, R>(name: &'static str, least: Caller, run: fn(&Project, A) -> Result<R>) -> Operation
where
    A: DeserializeOwned + TS + 'static,
    R: Serialize + TS + 'static,
{
    operation(name, least, true, move |folder, argument| {
        let missing = || Error::invalid(format!("`{name}` needs a project."), "Name its folder.");
        let project = Project::open(folder.ok_or_else(missing)?)?;
        if WRITES.contains(&name) {
            project.store.require_trust()?;
        }
        run(&project, argument)
    })
}

fn machine<A, R>(name: &'static str, least: Caller, run: fn(A) -> Result<R>) -> Operation
where
    A: DeserializeOwned + TS + 'static,
    R: Serialize + TS + 'static,
{
    operation(name, least, false, move |_, argument| run(argument))
}

#[cfg_attr(not(test), expect(unused_variables))]
fn operation<A, R>(
    name: &'static str,
    least: Caller,
    on_project: bool,
    run: impl Fn(Option<&Path>, A) -> Result<R> + 'static,
) -> Operation
where
    A: DeserializeOwned + TS + 'static,
    R: Serialize + TS + 'static,
{
    let unfit = move |cause: serde_json::Error| {
        Error::invalid(format!("The call to `{name}` is malformed: {cause}."), "Reload the page.")
    };
    let handler = Box::new(move |folder: Option<&Path>, argument| {
        let answer = run(folder, serde_json::from_value(argument).map_err(unfit)?)?;
        serde_json::to_value(answer).map_err(unfit)
    });
    Operation {
        name,
        least,
        handler,
        #[cfg(test)]
        signature: super::typescript::Signature::of::<A, R>(on_project),
    }
}
