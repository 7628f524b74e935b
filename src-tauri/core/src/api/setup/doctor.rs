//! Looks for what would stop a run, and says how to fix it. It runs nothing in the project.

use std::path::Path;

use serde::Serialize;
use ts_rs::TS;

use super::readiness::{self, Readiness, fault_of, titled};
use crate::api::Project;
use crate::api::machine::providers::{self, ProviderInfo};
use crate::config::{self, Problem, Setup};
use crate::model::text::counted;
use crate::model::{
    Action, ActionKind, Error, Login, Participant, PayerKind, Result, SandboxSettings, Settings,
};
use crate::store::{Machine, Store};
use crate::{provider, sandbox};

#[derive(Debug, Serialize, TS)]
pub struct Finding {
    /// `git`, `providers`, a provider's id, `config`, `trust`, `team`, `sandbox` or `checks`.
    pub subject: String,
    pub health: Health,
    pub message: String,
    /// The next step, as a sentence with any command in backticks; `null` when all is well.
    pub mend: Option<String>,
    /// The next step as a control, which a window shows in place of the sentence.
    pub action: Option<Action>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Health {
    Ok,
    /// A run works, but less well than it could.
    Warning,
    /// A run would not start, or would soon pause.
    Fault,
}

#[derive(Default)]
struct Findings(Vec<Finding>);

/// The machine, and then the project. It asks each CLI, which takes a few seconds.
pub fn examine(project: &Project, (): ()) -> Result<Vec<Finding>> {
    let (store, setup) = (&project.store, config::setup(&project.store));
    let clis = providers::detect(())?;
    let mut findings = Findings::of_machine(&clis)?;
    findings.require("git", store.require_git(), "The project is a git repository.");
    findings.require("trust", store.require_trust(), "The folder is trusted.");
    findings.config(&setup);
    findings.team(Readiness::of(store, &setup.settings, &setup.team, &clis), &setup.team);
    if setup.team.is_empty() && clis.iter().all(|cli| !cli.installed) {
        findings.require("providers", Err(readiness::no_cli()), "");
    }
    if setup.team.iter().any(|member| member.browser) {
        findings.require(
            "browser",
            provider::require_browser(),
            "Node.js and a browser are installed.",
        );
    }
    for payer in providers::payers(project, ())? {
        match (payer.warning.zip(payer.fix), payer.kind) {
            (Some((cause, fix)), _) => findings.flag(Health::Warning, &payer.provider, cause, &fix),
            (None, PayerKind::Unknown) => {}
            (None, _) => findings.ok(&payer.provider, payer.message),
        }
    }
    findings.sandbox(Some(store), &setup.settings, &setup.team);
    findings.checks(store.root(), &setup.settings.checks);
    Ok(findings.0)
}

/// What can be said outside any project.
pub fn examine_machine((): ()) -> Result<Vec<Finding>> {
    let clis = providers::detect(())?;
    let mut findings = Findings::of_machine(&clis)?;
    if clis.iter().all(|cli| !cli.installed) {
        findings.require("providers", Err(readiness::no_cli()), "");
    }
    findings.sandbox(None, &Settings::default(), &[]);
    Ok(findings.0)
}

impl Findings {
    fn ok(&mut self, subject: &str, message: impl Into<String>) {
        let (subject, message) = (subject.into(), message.into());
        self.0.push(Finding { subject, health: Health::Ok, message, mend: None, action: None });
    }

    fn flag(&mut self, health: Health, subject: &str, message: impl Into<String>, fix: &str) {
        self.error(health, subject, Error::refused(message, fix));
    }

    fn error(&mut self, health: Health, subject: &str, error: Error) {
        let (subject, action) = (subject.into(), error.action.map(|action| *action));
        self.0.push(Finding {
            subject,
            health,
            message: error.message,
            mend: Some(error.hint),
            action,
        });
    }

    fn warn(&mut self, subject: &str, message: impl Into<String>, fix: &str, action: ActionKind) {
        self.error(Health::Warning, subject, Error::refused(message, fix).action(action));
    }

    fn require(&mut self, subject: &str, result: Result<()>, if_well: &str) {
        match result {
            Ok(()) => self.ok(subject, if_well),
            Err(error) => self.error(Health::Fault, subject, error),
        }
    }

    fn problem(&mut self, health: Health, problem: &Problem) {
        self.flag(health, "config", problem.cause(), &problem.hint);
    }

    fn of_machine(clis: &[ProviderInfo]) -> Result<Self> {
        let mut findings = Self::default();
        match crate::git::version::installed() {
            Ok(version) => {
                let usable = crate::git::version::check(&version);
                findings.require("git", usable, &format!("Git {version} is installed."));
            }
            Err(_) => {
                let fix = "Install it, for example with `sudo apt install git`.";
                findings.flag(Health::Fault, "git", "Git cannot be found.", fix);
            }
        }
        clis.iter().filter(|cli| cli.installed || cli.adopted).for_each(|cli| findings.cli(cli));
        for problem in config::machine_settings(&Machine::locate()?).1 {
            findings.problem(Health::Warning, &problem);
        }
        Ok(findings)
    }

    /// A CLI's problem is a fault only once a participant needs that CLI.
    fn cli(&mut self, cli: &ProviderInfo) {
        let login = if cli.login == Login::LoggedIn { "is logged in" } else { "is installed" };
        match &cli.mend {
            Some(fix) => {
                self.flag(Health::Warning, &cli.id, fault_of(cli), &format!("Run `{fix}`."))
            }
            None => self.ok(&cli.id, format!("{} {login}.", titled(cli))),
        }
    }

    fn config(&mut self, setup: &Setup) {
        for problem in &setup.problems {
            let unparsable = setup.config_unparsable && problem.file.ends_with("config.json");
            self.problem(if unparsable { Health::Fault } else { Health::Warning }, problem);
        }
        for edit in &setup.held {
            let message = format!(
                "{} was edited during a turn or is missing, and that is held back.",
                edit.file
            );
            self.warn(
                "config",
                message,
                "Review it with `autodev accept`.",
                ActionKind::ReviewEdits,
            );
        }
        if setup.problems.is_empty() && setup.held.is_empty() {
            self.ok("config", "The settings and the participant files read well.");
        }
    }

    fn team(&mut self, readiness: Readiness, team: &[Participant]) {
        let before = self.0.len();
        for (health, errors) in
            [(Health::Fault, readiness.blockers), (Health::Warning, readiness.warnings)]
        {
            errors.into_iter().for_each(|error| self.error(health, "team", error));
        }
        if self.0.len() == before {
            self.ok("team", format!("{} can take turns.", counted(team.len(), "participant")));
        }
    }

    fn sandbox(&mut self, store: Option<&Store>, settings: &Settings, team: &[Participant]) {
        let (on, by) = (settings.sandbox.is_on(), SandboxSettings::MECHANISM);
        let untested = if cfg!(target_os = "macos") { ", which is untested" } else { "" };
        let tried = sandbox::probe(&settings.sandbox, store.map(Store::root));
        match &tried {
            Ok(_) if store.is_none() => {
                self.ok("sandbox", format!("The sandbox works here, with {by}{untested}."))
            }
            Ok(_) if on => {
                self.ok("sandbox", format!("Agents and checks are confined by {by}{untested}."))
            }
            Ok(_) => self.ok(
                "sandbox",
                "The sandbox works here, but is off. Turn it on in the settings to use it.",
            ),
            Err(Error { message, hint, .. }) if on => {
                let health = if store.is_some() { Health::Fault } else { Health::Warning };
                let hint =
                    format!("{hint} Or go without it: `autodev config set sandbox.mode off`.");
                self.flag(health, "sandbox", message, &hint);
            }
            Err(Error { message, hint, .. }) => {
                self.flag(Health::Warning, "sandbox", message, hint)
            }
        }
        let mut used = team.iter().flat_map(Participant::providers);
        let Some(id) = used.find(|id| provider::has_own_sandbox(id, settings)) else { return };
        let message = match tried {
            Ok(program) if on && sandbox::nests(&program) => {
                format!("`{id}` starts its own sandbox inside AutoDev's.")
            }
            Ok(_) if on => format!(
                "`{id}` cannot start its own sandbox inside AutoDev's here, so AutoDev's alone confines it."
            ),
            _ => match sandbox::probe_own(id) {
                Some(Ok(name)) => format!("{name}'s own sandbox works."),
                Some(Err(error)) => return self.error(Health::Warning, "sandbox", error),
                None => return,
            },
        };
        self.ok("sandbox", message);
    }

    fn checks(&mut self, root: &Path, checks: &[String]) {
        if checks.is_empty() {
            let fix = r#"Name your tests: `autodev config set checks '["make test"]'`."#;
            let message = "There are no checks, so no test has to pass before the work is done.";
            return self.warn("checks", message, fix, ActionKind::OpenSettings);
        }
        for check in checks {
            match crate::checks::words::missing_program(check, root) {
                // Only a warning, since making it may be the goal.
                Some(program) => self.warn(
                    "checks",
                    format!("The check `{check}` needs `{program}`, which cannot be found."),
                    "Install it, or fix the check with `autodev config set checks`.",
                    ActionKind::OpenSettings,
                ),
                None => self.ok("checks", format!("`{check}` is set.")),
            }
        }
    }
}
