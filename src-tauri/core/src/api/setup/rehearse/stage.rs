//! One turn of a rehearsal, in a scratch project whose state is on a scratch machine.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use crate::config::default_team;
use crate::model::{Access, Outcome, Participant, Result, Settings, TurnRecord, Usage};
use crate::provider::{self, Call, Finished, Progress};
use crate::sandbox::{self, Subject};
use crate::store::{BROWSER_PROFILE, Machine, Store};
use crate::sys::keeper::Keeper;
use crate::sys::{clock, copy, disk};
use crate::tools;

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
        copy::missing(&project.root().join(name), &root.join(name))?;
    }
    let store = Store::at(root, Machine::at(folder_path.join("state")));
    let mcp_config = tools::write_config(&store.lock()?)?;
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
    let mut env = tools::identity(&store, &me.id, TURN)?;
    env.retain(|(name, _)| name != "AUTODEV_HOME");
    env.push(("AUTODEV_HOME".into(), store.machine().dir().into()));
    let mut settings = settings.clone();
    default_team::anchor(&mut settings.providers, project.root());
    let settings = &settings;
    let tools = tools::Server::start(&store, &me.id, TURN)?;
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
    let Finished { outcome, usage, quota, .. } =
        keeper.within(clock::patience(TIME_LIMIT), || {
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

/// CLIs leave hidden folders of their own, which are nobody's work.
fn entries(root: &Path) -> Result<BTreeSet<OsString>> {
    let names = fs_err::read_dir(root)?.flatten().map(|entry| entry.file_name());
    Ok(names.filter(|name| !name.as_encoded_bytes().starts_with(b".")).collect())
}
