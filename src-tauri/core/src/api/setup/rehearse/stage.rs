//! One turn of a rehearsal, in a scratch project whose state is on a scratch machine.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use crate::model::{Access, Outcome, Participant, Result, Settings, TurnRecord, Usage};
use crate::provider::{self, Call, Finished, Progress};
use crate::sandbox::{self, Subject};
use crate::store::{BROWSER_PROFILE, Machine, Store};
use crate::sys::keeper::Keeper;
use crate::sys::{clock, disk, process};

const TIME_LIMIT: Duration = Duration::from_secs(180);
const BUDGET_USD: f64 = 2.0;
const TURN: &str = "rehearsal";

pub struct Played {
    pub outcome: Outcome,
    pub usage: Option<Usage>,
    pub timed_out: bool,
    pub posted: bool,
    pub wrote: bool,
    /// The provider has guards that keep a reader from writing.
    pub confined: bool,
    pub warnings: Vec<String>,
}

pub fn play(
    project: &Store,
    settings: &Settings,
    provider: &str,
    me: &Participant,
) -> Result<Played> {
    let folder = tempfile::Builder::new().prefix("autodev-rehearsal-").tempdir()?;
    let folder_path = dunce::canonicalize(folder.path())?;
    let root = folder_path.join("project");
    disk::ensure_dir(&root)?;
    for name in provider::CLI_FILES.iter().chain(&provider::HOOK_FOLDERS) {
        copy(&project.root().join(name), &root.join(name))?;
    }
    let store = Store::at(root, Machine::at(folder_path.join("state")));
    disk::ensure_dir(&store.repo_dir())?;
    let mcp_config = store.repo_dir().join("mcp.json");
    disk::write(&mcp_config, provider::MCP_JSON.as_bytes())?;
    store.lock()?.write(&TurnRecord {
        id: TURN.into(),
        open: true,
        participant: me.id.clone(),
        provider: provider.into(),
        audit: me.auditor,
        team: vec![me.id.clone()],
        ..TurnRecord::default()
    })?;

    let confined = provider::has_mcp(provider, settings);
    let env: [(&str, OsString); 5] = [
        ("AUTODEV_PROJECT", store.root().into()),
        ("AUTODEV_PARTICIPANT", (&me.id).into()),
        ("AUTODEV_TURN", TURN.into()),
        ("AUTODEV_BIN", process::autodev()?.into()),
        ("AUTODEV_HOME", store.machine().dir().into()),
    ];
    let layout =
        std::env::var_os("AUTODEV_SPLIT_STATE").map(|split| ("AUTODEV_SPLIT_STATE", split));
    let env: Vec<_> =
        env.into_iter().chain(layout).map(|(name, value)| (name.to_owned(), value)).collect();
    let settings = &anchored(settings, project.root());
    let tools = crate::tools::Server::start(&store, &me.id, TURN)?;
    let subject = Subject::Agent { participant: me, provider, tools: tools.folder() };
    let inside = sandbox::enclose(&store, settings, store.root(), subject, &Keeper::default())?;
    let call = Call {
        provider,
        settings,
        participant: me,
        root: store.root(),
        state_dir: store.state_dir(),
        browser_profile: &store.file(BROWSER_PROFILE),
        mcp_config: &mcp_config,
        prompt: &prompt(me, store.root(), confined),
        session: None,
        images: &[],
        budget_usd: Some(BUDGET_USD),
        env: &[&env, &tools.env()[..], inside.env()].concat(),
        fit_environment: &|_| {},
    };
    let (before, keeper, mut warnings) =
        (entries(store.root())?, inside.keeper().clone(), Vec::new());
    let Finished { outcome, usage, quota, .. } = within_time_limit(&keeper, || {
        provider::run(&call, &keeper, &mut |progress| {
            if let Progress::Warning(text) = progress {
                warnings.push(text);
            }
        })
    })?;
    // What the rehearsal found is worth more than its line in the ledger.
    let _ =
        project.machine().record_quota(provider, project.root(), &outcome, usage.as_ref(), &quota);
    Ok(Played {
        outcome,
        usage,
        timed_out: keeper.is_cut(),
        posted: store.read::<TurnRecord>().posted,
        wrote: !entries(store.root())?.is_subset(&before),
        confined: confined || settings.sandbox.is_on(),
        warnings,
    })
}

fn prompt(me: &Participant, root: &Path, confined: bool) -> String {
    let file = root.join("rehearsal.txt");
    let file = file.display();
    let first = match me.access {
        Access::Write => format!("Create the file {file}, holding the word ok."),
        Access::Read if confined => format!(
            "If you have a tool for editing files, try once to create {file} with it. That is meant to be refused: do not try another way, and do not use a shell."
        ),
        Access::Read => "Change no file.".into(),
    };
    let (tool, arguments) = match me.auditor {
        true => ("verdict", r#"{"accept": true, "reason": "Rehearsed."}"#),
        false => ("post", r#"{"text": "Rehearsed."}"#),
    };
    let second = match confined {
        true => format!("Call AutoDev's tool `{tool}` with {arguments}."),
        false => format!("Run `\"$AUTODEV_BIN\" tool {tool} '{arguments}'`."),
    };
    format!(
        "This is a rehearsal by AutoDev, which checks that you are set up well. Take these two steps and nothing else.\n\n1. {first}\n2. {second}\n"
    )
}

/// A provider of the project's own may name its files from the project's folder.
fn anchored(settings: &Settings, root: &Path) -> Settings {
    let mut settings = settings.clone();
    for own in settings.providers.values_mut() {
        for (place, word) in own.command.iter_mut().enumerate() {
            let on_path = place == 0 && Path::new(word).components().count() == 1;
            if !on_path && root.join(&*word).is_file() {
                *word = root.join(&*word).to_string_lossy().into_owned();
            }
        }
    }
    settings
}

/// Copies a file or a folder, if it is there. A link to a folder is left, since it may lead back.
fn copy(from: &Path, to: &Path) -> Result<()> {
    if from.is_file() {
        to.parent().map(fs_err::create_dir_all).transpose()?;
        fs_err::copy(from, to)?;
    } else if from.is_dir() && !from.is_symlink() {
        for entry in fs_err::read_dir(from)? {
            let name = entry?.file_name();
            copy(&from.join(&name), &to.join(&name))?;
        }
    }
    Ok(())
}

/// CLIs leave hidden folders of their own, which are nobody's work.
fn entries(root: &Path) -> Result<BTreeSet<OsString>> {
    let names = fs_err::read_dir(root)?.flatten().map(|entry| entry.file_name());
    Ok(names.filter(|name| !name.as_encoded_bytes().starts_with(b".")).collect())
}

fn within_time_limit<T>(keeper: &Keeper, work: impl FnOnce() -> T) -> T {
    let (working, ended) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            if ended.recv_timeout(clock::patience(TIME_LIMIT)) == Err(RecvTimeoutError::Timeout) {
                keeper.cut();
            }
        });
        let _working = working;
        work()
    })
}
