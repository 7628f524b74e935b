//! Confines agents, checks and `setup`. [`policy`] decides, and `sys::sandbox` applies it.

mod caches;
mod cli_folder;
mod domains;
mod environment;
mod needed;
mod notices;
mod places;
mod policy;
mod probe;
mod proxy;
mod settings;
mod survey;
mod watch;
pub mod wording;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

pub use caches::{Layer, proof_has_caches, team_has_caches};
pub use needed::allow;
pub use notices::obey_answer;
pub use probe::{nests, probe, probe_once, probe_own};

use crate::model::{Access, Error, Level, Need, Participant, Result, SandboxSettings, Settings};
use crate::provider;
use crate::store::{Machine, Store};
use crate::sys::keeper::Keeper;
use crate::sys::process;
use crate::sys::sandbox::{Rule, Walls, real};
use crate::sys::scratch::Scratch;
use policy::{Facts, Who};

#[derive(Clone, Copy)]
pub enum Subject<'a> {
    /// A check or a `setup` command.
    Command {
        /// That of its fresh checkout. In the team's own folder it has the team's caches.
        layer: Option<&'a Arc<Layer>>,
        /// Folders of AutoDev's that it is to reach.
        given: &'a [(PathBuf, Rule)],
    },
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
    open: Option<Open>,
}

struct Open {
    asker: notices::Asker,
    facts: Facts,
    program: PathBuf,
    walls: Arc<Walls>,
    is_agent: bool,
    /// The team's layer is this job's own, and is kept when the job ends.
    keeps_layer: bool,
    unmade: Vec<caches::Unmade>,
    watched: Vec<watch::Watched>,
    lent: Vec<cli_folder::Lent>,
    _proxy: Option<proxy::Proxy>,
    scratch: Scratch,
}

/// Readies the sandbox for work in `folder`. Where it is turned off, it changes nothing.
/// Where it is on and does not work, it fails.
pub fn enclose(
    store: &Store,
    settings: &Settings,
    folder: &Path,
    subject: Subject,
    keeper: &Keeper,
) -> Result<Enclosure> {
    if !settings.sandbox.is_on() {
        return Ok(Enclosure { keeper: keeper.clone(), env: Vec::new(), open: None });
    }
    let program = probe_once(&settings.sandbox, store.root())?;
    let scratch = Scratch::within(&store.machine().scratch_dir())?;
    let layer = match subject {
        Subject::Command { layer: Some(layer), .. } => layer.clone(),
        _ => Arc::new(Layer::new(store, true)?),
    };
    let mut facts = survey(store, &settings.sandbox, folder, scratch.path(), &layer)?;
    let (name, access, browser, provider) = match subject {
        Subject::Command { given, .. } => {
            facts.given = given.to_vec();
            ("a check".to_owned(), Access::Write, false, None)
        }
        Subject::Agent { participant: it, provider, tools } => {
            facts.sockets.extend(tools.map(Path::to_owned));
            let own = settings.providers.get(provider).into_iter().flat_map(|own| &own.command);
            facts.programs.extend(own.map(PathBuf::from).filter(|it| it.is_file()));
            (format!("`{}`", it.id), it.access, it.browser, Some(provider))
        }
    };
    let mut cli;
    (cli, facts.others) = provider::needs(provider, settings, folder, &facts.home, &facts.env);
    facts
        .cli_folders
        .extend(facts.others.iter().chain(&cli).flat_map(provider::Needs::own_folders));
    if let Some(cli) = &mut cli {
        facts.survey_cli(cli);
    }
    facts.can_discard = access == Access::Read && probe::can_discard(&program, &facts.folder);
    if facts.written(access).len() < 2 {
        facts.survey_above();
    }
    facts.drop_caches_that_are_open(&settings.sandbox, access);
    let way_out = scratch.path().join("proxy");
    facts.sockets.push(way_out.clone());

    let can_layer = || probe::can_layer(&program, scratch.path());
    let (caches, unmade) = layer.rules(&facts.caches, &facts.home, &can_layer)?;
    let who = Who { access, browser, cli: cli.as_ref() };
    let policy = policy::policy(&settings.sandbox, &who, &facts, caches);
    let mut walls = Walls {
        rules: policy.rules,
        unset: policy.unset,
        programs: facts.programs.clone(),
        surroundings: facts.surroundings(&settings.sandbox),
        ..Walls::default()
    };
    let asker = notices::Asker::new(store, name, layer);
    let start = |allowed| proxy::Proxy::start(asker.clone(), allowed, &way_out, &mut walls);
    let proxy = policy.domains.map(start).transpose()?;
    walls.env = environment::of(&facts, proxy.as_ref().map(|proxy| &proxy.route))?;
    let brings_one = browser || provider.is_some_and(|id| provider::has_own_sandbox(id, settings));
    if brings_one && !nests(&program) {
        walls.env.push((provider::NESTS.into(), "0".into()));
    }
    let (env, walls) = (walls.env.clone(), Arc::new(walls));
    let open = Open {
        lent: cli.as_ref().map(|cli| facts.lend(cli)).transpose()?.unwrap_or_default(),
        watched: policy.watched.into_iter().map(watch::Watched::new).collect(),
        is_agent: provider.is_some(),
        keeps_layer: !matches!(subject, Subject::Command { layer: Some(_), .. }),
        walls: walls.clone(),
        asker,
        facts,
        unmade,
        _proxy: proxy,
        program: program.clone(),
        scratch,
    };
    let keeper = keeper.wrapping(move |command| walls.around(&program, command));
    Ok(Enclosure { keeper, env, open: Some(open) })
}

fn survey(
    store: &Store,
    settings: &SandboxSettings,
    folder: &Path,
    scratch: &Path,
    layer: &Layer,
) -> Result<Facts> {
    let home = dirs::home_dir().ok_or_else(|| {
        Error::not_found("The sandbox cannot tell where the home folder is.", "Set HOME.")
    })?;
    let text = |text: OsString| text.to_string_lossy().into_owned();
    let mut facts = Facts {
        folder: folder.to_owned(),
        sources: [store.project_root(), store.root()].map(Path::to_owned).into(),
        // `HOME` may lead to it through a link that the sandbox would cover.
        shown: vec![home.clone()],
        home: real(&home),
        private_home: layer.home(),
        // Not the store's, which in a rehearsal is a scratch one.
        machine: Machine::locate()?.dir().to_owned(),
        state: store.state_dir().to_owned(),
        scratch: scratch.to_owned(),
        env: std::env::vars_os().map(|(name, value)| (text(name), text(value))).collect(),
        is_offline: settings.domains().is_some(),
        ..Facts::default()
    };
    facts.shown.push(process::autodev()?);
    std::fs::create_dir_all(&facts.private_home)?;
    facts.survey_git();
    facts.survey_tools();
    facts.survey_settings()?;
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

    /// Asks the user for what the `output` of a failed command shows that it lacked.
    /// Gives all that the sandbox has kept from it.
    pub fn explain(&self, output: &str) -> Vec<Need> {
        let Some(open) = &self.open else { return Vec::new() };
        let view = open.walls.view(&Command::new(""));
        let mut needs = needed::in_output(output, &open.facts, &view);
        // An agent that looks for a key has no claim to be offered it.
        needs.retain(|need| !(open.is_agent && need.is_secret));
        needs.into_iter().for_each(|need| open.asker.ask(need));
        open.asker.asked()
    }
}

impl Drop for Open {
    fn drop(&mut self) {
        for (path, now) in self.watched.iter().filter_map(watch::Watched::undo) {
            self.asker.set_aside(&path, &now);
        }
        for error in self.lent.iter().filter_map(|lent| lent.take_back().err()) {
            let message = format!("A new login was not saved: {error}.");
            self.asker.store.note(Level::Warn, "step.error", message);
        }
        self.unmade.iter().for_each(caches::Unmade::collect);
        if self.keeps_layer {
            let is_shared = || !probe::can_layer(&self.program, self.scratch.path());
            self.asker.layer.keep_unless_shared(&is_shared);
        }
    }
}
