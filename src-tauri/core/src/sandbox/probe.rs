//! Finding out by trying whether the sandbox works here, and how to fix it if not.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::time::Duration;

use parking_lot::Mutex;

use crate::model::{ActionKind, Error, Result, SandboxSettings, text};
use crate::provider;
use crate::sys::keeper::Keeper;
use crate::sys::sandbox::{self, Rule, Walls};
use crate::sys::shell;

const PATIENCE: Duration = Duration::from_secs(30);
const WALLS_HOLD: &str =
    r#"echo > open/new && ! (echo > new) 2>/dev/null && ! cat key 2>/dev/null"#;

/// The sandbox program that last passed, and whether it did so without a network.
static PROVEN: Mutex<Option<(PathBuf, bool)>> = Mutex::new(None);

/// Confines a shell, and sees that it can write what is open, and neither write nor read the rest.
pub fn probe(settings: &SandboxSettings, project: Option<&Path>) -> Result<PathBuf> {
    let offline = settings.domains().is_some();
    let tried = sandbox::locate(project).and_then(|program| {
        let folder = tempfile::tempdir()?;
        let (open, key) = (folder.path().join("open"), folder.path().join("key"));
        fs::create_dir(&open).and_then(|()| fs::write(&key, "key"))?;
        let rules = vec![(open.clone(), Rule::Write), (key, Rule::Secret)];
        let mut command = shell::command(WALLS_HOLD);
        command.current_dir(folder.path());
        let said =
            match run(&Walls { rules, offline, ..Walls::default() }.around(&program, &command)?) {
                Ok(()) if open.join("new").exists() => return Ok(program),
                Ok(()) => String::new(),
                Err(said) => said,
            };
        let said = if said.is_empty() { "It ran, and confined nothing.".into() } else { said };
        Err(Error::system(said, fix(&program)))
    });
    *PROVEN.lock() = tried.clone().ok().map(|program| (program, offline));
    tried.map_err(|it| it.after("The sandbox does not work here.").action(ActionKind::OpenDoctor))
}

/// Like [`probe`], but a pass is remembered.
pub fn probe_once(settings: &SandboxSettings, project: &Path) -> Result<PathBuf> {
    let known =
        PROVEN.lock().clone().filter(|(_, offline)| *offline || settings.domains().is_none());
    known.map_or_else(|| probe(settings, Some(project)), |(program, _)| Ok(program))
}

/// Whether a second sandbox can start inside this one.
pub fn nests(program: &Path) -> bool {
    static NESTS: OnceLock<bool> = OnceLock::new();
    let mut inner = Command::new(program);
    inner.args("--unshare-user --unshare-pid --unshare-net --ro-bind / / /bin/sh -c :".split(' '));
    *NESTS.get_or_init(|| cfg!(target_os = "linux") && passes(program, &Walls::default(), &inner))
}

/// Whether writes to `folder` can be let through and forgotten, which takes bubblewrap 0.11.
pub fn can_discard(program: &Path, folder: &Path) -> bool {
    static LAST: Mutex<Option<(PathBuf, bool)>> = Mutex::new(None);
    let mut last = LAST.lock();
    last.take_if(|(tried, _)| tried != folder);
    let walls = Walls { rules: vec![(folder.to_owned(), Rule::Discard)], ..Walls::default() };
    last.get_or_insert_with(|| (folder.to_owned(), passes(program, &walls, &shell::command(":")))).1
}

/// Whether a folder in `scratch` can be laid over another, which takes Linux 5.11.
pub fn can_layer(program: &Path, scratch: &Path) -> bool {
    static LAYERS: OnceLock<bool> = OnceLock::new();
    *LAYERS.get_or_init(|| {
        let [upper, lower] = ["upper", "lower"].map(|name| scratch.join(name));
        let rule = Rule::Layer { upper: upper.clone(), lower: vec![lower.clone()] };
        let walls = Walls { rules: vec![(lower.clone(), rule)], ..Walls::default() };
        let mut command = shell::command("rmdir old && mkdir old new");
        command.current_dir(&lower);
        cfg!(target_os = "linux")
            && fs::create_dir_all(lower.join("old")).is_ok()
            && passes(program, &walls, &command)
            && upper.join("new").exists()
    })
}

/// Tries the sandbox that `provider` brings, outside AutoDev's. Gives the provider's name.
pub fn probe_own(provider: &str) -> Option<Result<&'static str>> {
    let (name, command) = provider::own_sandbox_trial(provider)?;
    Some(run(&command).map(|()| name).map_err(|said| {
        let message =
            format!("{name}'s own sandbox does not work here, so its commands fail. {said}");
        Error::system(
            message,
            sandbox::locate(None).map_or_else(|missing| missing.hint, |it| fix(&it)),
        )
    }))
}

fn passes(program: &Path, walls: &Walls, command: &Command) -> bool {
    walls.around(program, command).is_ok_and(|command| run(&command).is_ok())
}

/// Fails with the last line that `command` printed.
fn run(command: &Command) -> Result<(), String> {
    match shell::run_within(PATIENCE, &Keeper::default(), command, b"") {
        Ok((Some(0), _)) => Ok(()),
        Ok((None, _)) => Err("It did not answer.".into()),
        Ok((_, output)) => {
            Err(output.trim().lines().last().map(text::sentence).unwrap_or_default())
        }
        Err(error) => Err(error.message),
    }
}

fn fix(program: &Path) -> String {
    let read = |path: &str| fs::read_to_string(path).ok().map(|text| text.trim().to_owned());
    fix_given(program, &read)
}

fn fix_given(program: &Path, read: &dyn Fn(&str) -> Option<String>) -> String {
    let is = |key: &str, value| {
        read(&format!("/proc/sys/{}", key.replace('.', "/"))).as_deref() == Some(value)
    };
    let switches = [("kernel.unprivileged_userns_clone", 1), ("user.max_user_namespaces", 15_000)];
    if cfg!(target_os = "macos") {
        "Start AutoDev outside any other sandbox.".into()
    } else if ["/.dockerenv", "/run/.containerenv"].iter().any(|mark| read(mark).is_some()) {
        "A container forbids the namespaces that it needs. Start the container with \
         `--security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined`, \
         or let the container be the sandbox."
            .into()
    } else if is("kernel.apparmor_restrict_unprivileged_userns", "1") {
        let profile = format!(
            "abi <abi/4.0>, profile autodev-bwrap {} flags=(unconfined) {{ userns, }}",
            program.display()
        );
        format!(
            "AppArmor denies bubblewrap its user namespace. Allow it with `echo '{profile}' | \
             sudo tee /etc/apparmor.d/autodev-bwrap && sudo apparmor_parser -r /etc/apparmor.d/autodev-bwrap`."
        )
    } else if let Some((key, value)) = switches.iter().find(|(key, _)| is(key, "0")) {
        format!("User namespaces are off. Turn them on with `sudo sysctl -w {key}={value}`.")
    } else {
        "Install bubblewrap 0.8 or later, and see that `bwrap --unshare-all --ro-bind / / true` works.".into()
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn the_fix_is_the_one_for_this_kind_of_machine() {
        for (file, holds, fix) in [
            ("/.dockerenv", "", "seccomp=unconfined"),
            (
                "/proc/sys/kernel/apparmor_restrict_unprivileged_userns",
                "1",
                "autodev-bwrap /opt/bwrap",
            ),
            ("/proc/sys/user/max_user_namespaces", "0", "sysctl -w user.max_user_namespaces="),
            ("/proc/sys/kernel/apparmor_restrict_unprivileged_userns", "0", "Install bubblewrap"),
        ] {
            let said = fix_given(Path::new("/opt/bwrap"), &|it| (it == file).then(|| holds.into()));
            assert!(said.contains(fix), "{said}");
        }
    }
}
