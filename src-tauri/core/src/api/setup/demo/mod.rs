//! The sample run: a small repository whose test really fails, and scripted agents that fix it.
//! They call no model. The loop, the tools, the checks, the commits and the audit are the real ones.

use std::path::Path;
use std::process::Command;

use super::trust;
use crate::api::run::send::{self, SendRequest};
use crate::api::{Project, backlog};
use crate::config;
use crate::config::keys::KeyChange;
use crate::config::schema::Scope;
use crate::model::backlog::NewTask;
use crate::model::{Error, Result};
use crate::store::Machine;
use crate::sys::keeper::Keeper;
use crate::sys::{disk, shell};

const FILES: [(&str, &str); 9] = [
    ("README.md", include_str!("sample/README.md")),
    ("slugify.sh", include_str!("sample/slugify.sh")),
    ("test.sh", include_str!("sample/test.sh")),
    (".autodev/config.json", include_str!("sample/config.json")),
    (".autodev/participants/builder.md", include_str!("sample/builder.md")),
    (".autodev/participants/auditor.md", include_str!("sample/auditor.md")),
    (".autodev/builder.sh", include_str!("sample/builder.sh")),
    (".autodev/tasks.sh", include_str!("sample/tasks.sh")),
    (".autodev/auditor.sh", include_str!("sample/auditor.sh")),
];

const GOAL: &str = "Make `sh test.sh` pass by fixing `slugify.sh`. Leave the test as it is.\n\n\
                    This is the sample run: its agents are scripted, and call no model.";
const DONE_WHEN: &str = "Done when:\n- Capitals and punctuation leave no trace in a slug\n\
                         - An empty title is refused\n- Plain titles still get the same slug";

const UNCONFINED: &str = "It runs without the sandbox, which does not work on this machine. \
                          A project of your own needs that fixed: `autodev doctor` says how.";

/// What to say of a sample that has no sandbox.
pub fn caveat(sample: &Project) -> Option<&'static str> {
    (!config::setup(&sample.store).settings.sandbox.is_on()).then_some(UNCONFINED)
}

fn goal(sample: &Project) -> String {
    let caveat = caveat(sample).map(|caveat| format!(" {caveat}")).unwrap_or_default();
    format!("{GOAL}{caveat}\n\n{DONE_WHEN}")
}

/// Makes a new sample project, trusted and with its goal queued, and gives its folder.
pub fn create((): ()) -> Result<String> {
    let project = make()?;
    send::send(&project, SendRequest { text: goal(&project), ..SendRequest::default() })?;
    Ok(project.path().to_string_lossy().into_owned())
}

/// Makes a new sample project, trusted and with its tasks queued, and gives its folder.
pub fn create_backlog((): ()) -> Result<String> {
    let project = make()?;
    add_tasks(&project)?;
    Ok(project.path().to_string_lossy().into_owned())
}

/// The sample's backlog: its goal, and three tasks that build on that, of which one needs the user.
pub fn add_tasks(sample: &Project) -> Result<()> {
    let task = |id: &str, text: &str| NewTask {
        id: Some(id.into()),
        text: text.into(),
        ..NewTask::default()
    };
    let later = |id, text| NewTask { after: vec!["fix-slugify".into()], ..task(id, text) };
    let tasks = vec![
        task("fix-slugify", &format!("Fix slugify\n\n{}", goal(sample))),
        later("old-links", "Keep the links of the old site working"),
        NewTask {
            checks: vec![
                r"printf 'One\nTwo Three\n' | sh slugify-all.sh | grep -qx two-three".into(),
            ],
            ..later(
                "many-titles",
                "Slugify a list of titles, one on each line\n\nDone when:\n- Each line gets its slug\n- A million titles take under a minute",
            )
        },
        later("document", "Say in the README what becomes of punctuation"),
    ];
    backlog::add(sample, tasks).map(drop)
}

fn make() -> Result<Project> {
    let machine = Machine::locate()?;
    let lock = machine.lock()?;
    let numbered = (2..).map(|n| format!("sample-{n}"));
    let mut folders = std::iter::once("sample".to_owned())
        .chain(numbered)
        .map(|name| machine.file("demos").join(name));
    let folder = folders.find(|folder| !folder.exists()).unwrap_or_default();
    disk::ensure_dir(&folder.join(".autodev/participants"))?;
    drop(lock);
    for (name, text) in FILES {
        disk::write(&folder.join(name), text.as_bytes())?;
    }
    git(&folder, &["init", "--quiet", "--initial-branch=main", "--template="])?;
    // The sample's own identity, so that landing it works on a machine that has none.
    for (key, value) in [
        ("user.name", "AutoDev sample"),
        ("user.email", "sample@autodev.invalid"),
        ("commit.gpgSign", "false"),
    ] {
        git(&folder, &["config", key, value])?;
    }
    git(&folder, &["add", "--force", "."])?;
    git(&folder, &["rm", "--quiet", "--cached", "-r", ".autodev"])?;
    git(
        &folder,
        &["commit", "--quiet", "--no-verify", "--message", "Add slugify, and a test that it fails"],
    )?;

    let project = Project::open(&folder)?;
    trust::grant(&project, ())?;
    // Its scripts are AutoDev's own.
    if crate::sandbox::probe(&Default::default(), Some(&folder)).is_err() {
        KeyChange::set(Scope::Project, "sandbox.mode", "off".into())?
            .apply(&project.store.lock()?)?;
    }
    project.store.register()?;
    Ok(project)
}

fn git(folder: &Path, arguments: &[&str]) -> Result<()> {
    let mut git = Command::new("git");
    git.args(arguments).current_dir(folder);
    // Inside a hook, these would aim the commands at the user's own repository.
    for (name, _) in
        std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"GIT_"))
    {
        git.env_remove(name);
    }
    match shell::run(&Keeper::default(), &git, b"")? {
        (Some(0), _) => Ok(()),
        (_, output) => Err(Error::system(
            format!("The sample repository could not be made: {}", output.trim()),
            "Check that git is installed.",
        )),
    }
}
