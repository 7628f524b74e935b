//! Confines agents, checks and `setup`. [`policy`] decides, and `sys::sandbox` applies it.

mod domains;
mod notices;
mod places;
mod policy;
mod probe;
mod proxy;
mod survey;
mod watch;
pub mod wording;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

pub use notices::obey_answer;
pub use probe::{nests, probe, probe_once, probe_own};

use crate::model::{Access, Error, Level, Participant, Result, SandboxSettings, Settings};
use crate::provider;
use crate::store::{Machine, Store};
use crate::sys::keeper::Keeper;
use crate::sys::process;
use crate::sys::sandbox::Walls;
use crate::sys::scratch::Scratch;
use policy::{Facts, Who};

#[derive(Clone, Copy)]
pub enum Subject<'a> {
    /// A check, a replay or a `setup` command.
    Check,
    Agent {
        participant: &'a Participant,
        provider: &'a str,
        /// The folder of the socket on which its tools are served.
        tools: Option<&'a Path>,
    },
}

/// The sandbox of one job. Drop it once the job's programs have ended.
pub struct Enclosure {
    keeper: Keeper,
    env: Vec<(String, OsString)>,
    _open: Option<Open>,
}

struct Open {
    store: Store,
    /// Who is inside, as a notice names them.
    name: String,
    watched: Vec<watch::Watched>,
    lent: Vec<survey::Lent>,
    _proxy: Option<proxy::Proxy>,
    _scratch: Scratch,
}

/// Readies the sandbox for work in `folder`. Where none is asked for, it changes nothing.
/// Where one is and does not work, it fails.
pub fn enclose(
    store: &Store,
    settings: &Settings,
    folder: &Path,
    subject: Subject,
    keeper: &Keeper,
) -> Result<Enclosure> {
    if !settings.sandbox.is_on() {
        return Ok(Enclosure { keeper: keeper.clone(), env: Vec::new(), _open: None });
    }
    let program = probe_once(&settings.sandbox, store.root())?;
    let scratch = Scratch::within(&store.machine().scratch_dir())?;
    let mut facts = survey(store, folder, scratch.path())?;
    let (name, access, browser, provider) = match subject {
        Subject::Check => ("a check".to_owned(), Access::Write, false, None),
        Subject::Agent { participant: it, provider, tools } => {
            facts.sockets.extend(tools.map(Path::to_owned));
            let own = settings.providers.get(provider).into_iter().flat_map(|own| &own.command);
            facts
                .programs
                .extend(own.map(PathBuf::from).filter(|it| it.is_absolute() && it.is_file()));
            (format!("`{}`", it.id), it.access, it.browser, Some(provider))
        }
    };
    let cli;
    (cli, facts.others) = provider::needs(provider, settings, &facts.home, &facts.env);
    facts.can_discard = access == Access::Read && probe::can_discard(&program, &facts.folder);
    facts.make_room(cli.as_ref());
    facts.survey_home()?;
    let way_out = scratch.path().join("proxy");
    facts.sockets.push(way_out.clone());

    let policy =
        policy::policy(&settings.sandbox, &Who { access, browser, cli: cli.as_ref() }, &facts);
    let mut walls = Walls { rules: policy.rules, unset: policy.unset, ..Walls::default() };
    walls.env.push(("AUTODEV_SANDBOX".into(), SandboxSettings::MECHANISM.into()));
    // Chromium does not start unless it can write crash reports below this.
    walls.env.push(("CHROME_CONFIG_HOME".into(), "/tmp".into()));
    let brings_one = browser || provider.is_some_and(|id| provider::has_own_sandbox(id, settings));
    if brings_one && !nests(&program) {
        walls.env.push((provider::NESTS.into(), "0".into()));
    }
    let proxy = policy.domains.map(|allowed| {
        std::fs::create_dir(&way_out)?;
        proxy::Proxy::start(store, name.clone(), allowed, &way_out, &mut walls)
    });
    let open = Open {
        store: store.clone(),
        _proxy: proxy.transpose()?,
        lent: cli.map(|cli| facts.lend(&cli)).transpose()?.unwrap_or_default(),
        watched: policy.watched.into_iter().map(watch::Watched::new).collect(),
        name,
        _scratch: scratch,
    };
    let env = walls.env.clone();
    let keeper = keeper.wrapping(move |command| walls.around(&program, command));
    Ok(Enclosure { keeper, env, _open: Some(open) })
}

fn survey(store: &Store, folder: &Path, scratch: &Path) -> Result<Facts> {
    let home = dirs::home_dir().ok_or_else(|| {
        Error::not_found("The sandbox cannot tell where the home folder is.", "Set HOME.")
    })?;
    let text = |text: OsString| text.to_string_lossy().into_owned();
    let mut facts = Facts {
        folder: folder.to_owned(),
        sources: [store.project_root(), store.root()].map(Path::to_owned).into(),
        home,
        // Not the store's, which in a rehearsal is a scratch one.
        machine: Machine::locate()?.dir().to_owned(),
        state: store.state_dir().to_owned(),
        scratch: scratch.to_owned(),
        programs: vec![process::autodev()?],
        env: std::env::vars_os().map(|(name, value)| (text(name), text(value))).collect(),
        ..Facts::default()
    };
    facts.survey_git();
    Ok(facts)
}

impl Enclosure {
    /// Whatever it starts is confined.
    pub fn keeper(&self) -> &Keeper {
        &self.keeper
    }

    /// What it sets, for a CLI that passes none of its environment on to its servers.
    pub fn env(&self) -> &[(String, OsString)] {
        &self.env
    }
}

impl Drop for Open {
    fn drop(&mut self) {
        for (path, now) in self.watched.iter().filter_map(watch::Watched::undo) {
            notices::set_aside(&self.store, &self.name, &path, &now);
        }
        for error in self.lent.iter().filter_map(|lent| lent.take_back().err()) {
            self.store.note(
                Level::Warn,
                "step.error",
                format!("A new login was not saved: {error}."),
            );
        }
    }
}
