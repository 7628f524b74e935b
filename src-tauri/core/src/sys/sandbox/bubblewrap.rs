//! A view of the files, as bubblewrap's command line.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use super::rules::{Rule, View};

pub fn arguments(view: &View, offline: bool, folder: Option<&Path>) -> Vec<OsString> {
    // Without its capabilities, not even root can take a mount away.
    let base = "--die-with-parent --unshare-pid --unshare-ipc --cap-drop ALL \
        --ro-bind / / --dev /dev --proc /proc";
    let base = base.split(' ').chain(offline.then_some("--unshare-net"));
    let mut all: Vec<OsString> = base.map(Into::into).collect();
    let mut add = |option: &str, paths: &[&Path]| {
        all.push(option.into());
        all.extend(paths.iter().map(|path| OsStr::new(path).to_owned()));
    };
    let mut emptied = Vec::new();
    // A second bind of the root would bring the machine's own processes and devices back.
    for (path, rule) in view.places.iter().filter(|(path, _)| path.parent().is_some()) {
        match rule {
            Rule::Guard | Rule::Reach | Rule::Secret | Rule::Vacant => {}
            // What has gone since it was looked at needs no showing.
            Rule::Read => add("--ro-bind-try", &[path, path]),
            Rule::Write if path.starts_with("/dev") => add("--dev-bind", &[path, path]),
            Rule::Write => add("--bind", &[path, path]),
            Rule::Discard => {
                add("--overlay-src", &[path]);
                add("--tmp-overlay", &[path]);
            }
            Rule::Hidden if path.is_dir() => {
                add("--tmpfs", &[path]);
                emptied.push(path);
            }
            // A device on a mount that allows none: to open it is "Permission denied".
            Rule::Hidden => add("--ro-bind", &[Path::new("/dev/null"), path]),
            Rule::Temporary(own) | Rule::Private(own) | Rule::Layer { upper: own, .. } => {
                add("--bind", &[own, path]);
            }
            Rule::Replaced(file) => add("--ro-bind", &[file, path]),
        }
    }
    for (link, target) in &view.links {
        add("--symlink", &[target, link]);
    }
    // Last, since what is seen within them needs a place to be mounted on.
    emptied.into_iter().for_each(|path| add("--remount-ro", &[path]));
    add("--chdir", &[folder.unwrap_or(Path::new("/"))]);
    add("--", &[]);
    all
}
