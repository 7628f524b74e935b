//! One file for each command: its `Args`, and a `run` that adapts the api to a terminal.

mod accept;
mod approve;
mod browser;
mod check;
mod checkpoint;
mod checkpoints;
mod completions;
mod config;
mod demo;
mod diff;
mod doctor;
mod init;
mod internal;
mod land;
mod logs;
mod mcp;
mod new_run;
mod notices;
mod pause;
mod pr;
mod prove;
mod providers;
mod quota;
mod rehearse;
mod report;
mod restore;
mod run;
mod send;
mod serve;
mod start;
mod status;
mod stop;
mod sync;
pub(crate) mod task;
mod team;
mod thread;
mod tool;
mod trust;
mod workspaces;
mod worktree;

use std::process::ExitCode;

use autodev_core::Result;

use crate::Context;

// Every keeper and tool call starts this program, so only the chosen command's flags are built.
#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Start the run, and watch it until it needs you or ends
    Run(run::Args),
    /// Start the run in the background
    Start(start::Args),
    /// Pause the run when its open turn has ended
    Pause,
    /// Go on with a run; the same as start
    Resume(start::Args),
    /// Stop the run now, and keep its work so far
    Stop,
    /// Hand over a list of tasks, each proved on a branch of its own
    Task(task::Args),
    /// List the tasks; the same as task list
    Tasks,
    /// Show where the run stands, and what it has spent
    Status,
    /// Show the posts of the team and your messages
    Thread(thread::Args),
    /// Show what AutoDev did, and why
    Logs(logs::Args),
    /// Show the agent CLIs on this machine, and adopt or forget them
    Providers(providers::Args),
    /// Show how much of each provider's quota is used, and when it resets
    Quota(quota::Args),
    /// Look for what would stop a run, and show how to fix it
    Doctor,
    /// Give each provider a tiny real turn, to find a broken login or setting before the night
    Rehearse(rehearse::Args),
    /// Put this run away, and begin again with an empty goal
    NewRun(new_run::Args),
    /// List the projects on this machine
    Workspaces(workspaces::Args),
    /// Allow AutoDev to run things in this folder, after seeing what would run
    Trust(trust::Args),
    /// Send the team a message, which is added to the goal
    Send(send::Args),
    /// Print a script that completes these commands in your shell
    Completions(completions::Args),
    #[command(hide = true)]
    Man,
    /// Set this project up: config, checks, team and memory
    Init(init::Args),
    /// Show the edits of config, team and goal that were held back, and apply them
    Accept(accept::Args),
    /// Show and change the participants
    Team(team::Args),
    /// Show and change the settings of this project or this machine
    Config(config::Args),
    /// Say why the run ended, what was proved and what it cost
    Report(report::Args),
    /// Show what the run changed, or one turn
    Diff(diff::Args),
    /// List the saved states of the project's files
    Checkpoints,
    /// Save the project's files as they are now
    Checkpoint(checkpoint::Args),
    /// Bring back a checkpoint's files, after a preview and with an undo
    Restore(restore::Args),
    /// Merge the run's branch into the branch that it started from
    Land(land::Args),
    /// Push the run's branch, and open or update its pull request
    Pr(pr::Args),
    /// Merge the base into the run's branch, and have the team resolve and prove the result
    Sync,
    /// Set this project up in a linked worktree, for a run that leaves your checkout alone
    Worktree(worktree::Args),
    /// Watch scripted agents fix a sample project, with no account
    Demo,
    /// Run the project's checks now
    Check,
    /// Prove a branch, whoever wrote it, with no model and no account
    Prove(prove::Args),
    /// Allow the pending gate or change of team
    Approve(approve::Args),
    /// Refuse the pending gate or change of team
    Deny(approve::DenyArgs),
    /// List the team's notices, or answer one
    Notices(notices::Args),
    /// Follow and steer every run from a phone
    Serve(serve::Args),
    /// Log in to sites for the agents' browser
    #[command(subcommand)]
    Browser(browser::Args),
    /// Serve the agents' tools over MCP, on stdin and stdout
    Mcp,
    /// Call one of the agents' tools, from an agent without MCP
    Tool(tool::Args),
    #[command(hide = true, subcommand)]
    Internal(internal::Args),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        match self {
            Self::Run(args) => run::run(context, args),
            Self::Start(args) | Self::Resume(args) => start::run(context, args),
            Self::Pause => pause::run(context),
            Self::Stop => stop::run(context),
            Self::Task(args) => task::run(context, args),
            Self::Tasks => task::run(context, task::Args::default()),
            Self::Status => status::run(context),
            Self::Thread(args) => thread::run(context, args),
            Self::Logs(args) => logs::run(context, args),
            Self::Providers(args) => providers::run(context, args),
            Self::Quota(args) => quota::run(context, args),
            Self::Doctor => doctor::run(context),
            Self::Rehearse(args) => rehearse::run(context, args),
            Self::NewRun(args) => new_run::run(context, args),
            Self::Workspaces(args) => workspaces::run(context, args),
            Self::Trust(args) => trust::run(context, args),
            Self::Send(args) => send::run(context, args),
            Self::Completions(args) => completions::run(args),
            Self::Man => completions::man(),
            Self::Init(args) => init::run(context, args),
            Self::Accept(args) => accept::run(context, args),
            Self::Team(args) => team::run(context, args),
            Self::Config(args) => config::run(context, args),
            Self::Report(args) => report::run(context, args),
            Self::Diff(args) => diff::run(context, args),
            Self::Checkpoints => checkpoints::run(context),
            Self::Checkpoint(args) => checkpoint::run(context, args),
            Self::Restore(args) => restore::run(context, args),
            Self::Land(args) => land::run(context, args),
            Self::Sync => sync::run(context),
            Self::Pr(args) => pr::run(context, args),
            Self::Worktree(args) => worktree::run(context, args),
            Self::Demo => demo::run(context),
            Self::Check => check::run(context),
            Self::Prove(args) => prove::run(context, args),
            Self::Approve(args) => approve::approve(context, args),
            Self::Deny(args) => approve::deny(context, args),
            Self::Notices(args) => notices::run(context, args),
            Self::Serve(args) => serve::run(context, args),
            Self::Browser(args) => browser::run(context, args),
            Self::Mcp => mcp::run(),
            Self::Tool(args) => tool::run(args),
            Self::Internal(args) => internal::run(context, args),
        }
    }
}
