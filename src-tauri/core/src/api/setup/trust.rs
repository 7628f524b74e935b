//! Deciding in which folders AutoDev may run things.

use std::collections::HashSet;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::api::Project;
use crate::config::{self, Setup, edited};
use crate::model::{Access, Confinement, Error, Result};
use crate::provider::CLI_FILES;
use crate::sandbox::wording::for_user;
use crate::store::Machine;
use crate::store::machine::trust::Trust;

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TrustPreview {
    /// The folder that trust would cover, with all that is below it.
    pub folder: String,
    /// The trusted folder that covers this one, which may be itself; `None` if it is not trusted.
    pub trusted_by: Option<String>,
    /// All that the folder's files would have run. Every text comes from the folder.
    pub runs: Vec<WouldRun>,
    /// What the sandbox confines and what the folder opens up, a line each.
    pub sandbox: Vec<String>,
    /// Faults in its files, each with the next step.
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, TS)]
pub struct WouldRun {
    pub kind: WouldRunKind,
    /// The participant's or provider's id, or the file; `setup` or `copy` for those settings; else empty.
    pub name: String,
    /// The exact command, or a description where there is none.
    pub what: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum WouldRunKind {
    Participant,
    /// A provider that the folder's config defines.
    Provider,
    Check,
    /// A gate's command that needs no approval.
    Gate,
    /// A hook, server or plugin in an agent CLI's own project file.
    CliFile,
}

#[derive(Debug, Deserialize, TS)]
pub struct TrustedFolder {
    pub folder: String,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Revoked {
    /// Whether the folder itself was on the list.
    pub removed: bool,
    /// A trusted folder above it, through which it is still trusted.
    pub still_trusted_by: Option<String>,
}

/// Only reads.
pub fn preview(project: &Project, (): ()) -> Result<TrustPreview> {
    let store = &project.store;
    let setup = config::setup(store);
    // Both, because a clone can bring a pinned copy that says something else than its files.
    let mut runs: Vec<_> = runs_of(&setup).chain(runs_of(&config::as_written(store))).collect();
    let mut seen = HashSet::new();
    runs.retain(|run| seen.insert(run.clone()));
    runs.extend(CLI_FILES.iter().flat_map(|name| runs_of_cli_file(store.root(), name)));
    runs.sort_by_key(|run| run.kind);
    let mut sandbox = for_user(&setup.settings.sandbox);
    let mut written = for_user(&config::as_written(store).settings.sandbox);
    written.retain(|line| !sandbox.contains(line));
    sandbox.extend(written.iter().map(|line| format!("In the file, and not yet in force: {line}")));
    Ok(TrustPreview {
        sandbox,
        folder: store.root().display().to_string(),
        trusted_by: covering(store.machine(), store.root()),
        runs,
        warnings: setup.problems.iter().map(ToString::to_string).collect(),
    })
}

pub fn grant(project: &Project, (): ()) -> Result<()> {
    let root = project.path();
    if root.to_str().is_none() {
        let message = format!("The name of {} is not valid Unicode.", root.display());
        return Err(Error::invalid(message, "Rename the folder."));
    }
    project.store.update_machine(|Trust { folders }| {
        if !folders.iter().any(|folder| folder == root) {
            folders.push(root.to_owned());
        }
    })?;
    // One with no team may only be the folder that holds the user's projects.
    if config::setup(&project.store).team.is_empty() { Ok(()) } else { project.store.register() }
}

/// Takes a folder off the list; it need not exist any more. A run in it starts nothing further.
pub fn revoke(TrustedFolder { folder }: TrustedFolder) -> Result<Revoked> {
    let (machine, named) = (Machine::locate()?, std::path::absolute(folder)?);
    let real = dunce::canonicalize(&named).unwrap_or_else(|_| named.clone());
    let removed = machine.update(|Trust { folders }| {
        folders.extract_if(.., |folder| *folder == named || *folder == real).count() > 0
    })?;
    Ok(Revoked { removed, still_trusted_by: covering(&machine, &real) })
}

/// The trusted folders, oldest first.
pub fn list((): ()) -> Result<Vec<String>> {
    let folders = Machine::locate()?.read::<Trust>().folders;
    Ok(folders.iter().map(|folder| folder.display().to_string()).collect())
}

fn covering(machine: &Machine, folder: &Path) -> Option<String> {
    let trust = machine.read::<Trust>();
    trust.covering(folder).max().map(|folder| folder.display().to_string())
}

fn runs_of(setup: &Setup) -> impl Iterator<Item = WouldRun> {
    let run = |kind, name: &str, what| WouldRun { kind, name: name.to_owned(), what };
    let Setup { settings, team, .. } = setup;
    let team = team.iter().map(move |member| {
        let first = member.provider.as_deref().unwrap_or("the first adopted provider");
        let mut what =
            member.fallback.iter().fold(first.to_owned(), |all, id| all + ", then " + id);
        for (applies, remark) in [
            (member.access == Access::Write, "; edits files and runs commands"),
            (member.access == Access::Read, "; read-only"),
            (member.confinement == Confinement::Loose, "; loose confinement"),
            (member.browser, "; uses the browser with your logins"),
        ] {
            what.extend(applies.then_some(remark));
        }
        run(WouldRunKind::Participant, &member.id, what)
    });
    let providers = settings.providers.iter().map(move |(id, own)| {
        run(WouldRunKind::Provider, id, command_line(own.command.iter().map(String::as_str)))
    });
    let commands = |kind, commands: &Vec<String>| {
        commands.iter().map(|command| run(kind, "", command.clone())).collect::<Vec<_>>()
    };
    team.chain(providers)
        .chain(commands(WouldRunKind::Check, &settings.checks))
        .chain(
            settings.setup.iter().map(move |line| run(WouldRunKind::Check, "setup", line.clone())),
        )
        .chain(settings.copy.iter().map(move |path| run(WouldRunKind::Check, "copy", path.clone())))
        .chain(commands(WouldRunKind::Gate, &settings.gates.auto_approve))
}

fn runs_of_cli_file(root: &Path, name: &str) -> Vec<WouldRun> {
    let path = root.join(name);
    if !path.exists() {
        return Vec::new();
    }
    let text = edited::read_limited(&path, name).ok().flatten();
    let json = text.and_then(|text| {
        jsonc_parser::parse_to_serde_value::<Value>(&text, &Default::default()).ok()
    });
    let mut commands = Vec::new();
    collect_commands(&json.unwrap_or_default(), &mut commands);
    if commands.is_empty() {
        commands.push("(settings or plugins that the agent CLI loads)".to_owned());
    }
    let run = |what| WouldRun { kind: WouldRunKind::CliFile, name: name.to_owned(), what };
    commands.into_iter().map(run).collect()
}

/// The CLIs all name a program by `command`, with any arguments in it or in `args` beside it.
fn collect_commands(value: &Value, commands: &mut Vec<String>) {
    fn words(list: &Value) -> impl Iterator<Item = &str> {
        list.as_array().into_iter().flatten().filter_map(Value::as_str)
    }
    let arguments = command_line(words(&value["command"]).chain(words(&value["args"])));
    let line = format!("{} {arguments}", value["command"].as_str().unwrap_or_default());
    if value.get("command").is_some() && !line.trim().is_empty() {
        commands.push(line.trim().to_owned());
    }
    let members = value.as_object().into_iter().flat_map(|members| members.values());
    for inner in members.chain(value.as_array().into_iter().flatten()) {
        collect_commands(inner, commands);
    }
}

fn command_line<'a>(words: impl Iterator<Item = &'a str>) -> String {
    shlex::Quoter::new().allow_nul(true).join(words).unwrap_or_default()
}
