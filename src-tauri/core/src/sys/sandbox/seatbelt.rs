//! A view of the files, as a Seatbelt profile. It has never been run on macOS.
//!
//! Seatbelt allows and denies, and cannot put one file in the place of another. So temporary
//! folders are shared with the machine, what would be discarded cannot be written, and `HOME`
//! names a folder of links to what is shown.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use super::rules::{Rule, View};

/// Of two rules that match, the later wins.
const BASE: &str = r#"(version 1)
(allow default)
(deny file-write*)
(allow file-write* (subpath "/dev"))
(deny signal process-info* mach-task-name)
(allow signal process-info* mach-task-name (target same-sandbox))
(deny appleevent-send lsopen job-creation)
(deny mach-lookup (global-name "com.apple.windowserver.active") (global-name "com.apple.pasteboard.1"))
"#;

/// The sockets of the ssh-agent, which lie in temporary folders and are easy to find without a variable.
const SSH_AGENTS: &str = r#"(deny network-outbound (regex #"/com\.apple\.launchd\.[^/]+/Listeners$" #"/ssh-[^/]+/agent\.[0-9]+$"))
"#;

const OFFLINE: &str = r#"(deny network-outbound (remote ip "*:*"))
(allow network-outbound (remote ip "localhost:*"))
"#;

/// Paths go in as parameters, so that none can be read as a part of the profile.
pub fn arguments(view: &View, offline: bool) -> Vec<OsString> {
    let (mut profile, mut all) = (BASE.to_owned(), Vec::<OsString>::new());
    let mut add = |verdict: &str, filter: &str, path: &Path| {
        let name = format!("P{}", all.len() / 2);
        profile += &format!("({verdict} ({filter} (param \"{name}\")))\n");
        let mut parameter = OsString::from(name + "=");
        parameter.push(path);
        all.extend(["-D".into(), parameter]);
    };
    let mut places = view.places.clone();
    for rule in view.places.values() {
        match rule {
            Rule::Private(own) => _ = places.insert(own.clone(), Rule::Write),
            Rule::Replaced(file) => _ = places.insert(file.clone(), Rule::Read),
            _ => {}
        }
    }
    for (path, rule) in &places {
        match rule {
            Rule::Write | Rule::Temporary(_) => {
                add("allow file-read* file-write* network-outbound", "subpath", path);
                // Or it could be renamed, away from the rules for what is below it.
                add("deny file-write-unlink", "literal", path);
            }
            // Its outline stays, since the way to a place within it leads through it.
            Rule::Hidden | Rule::Secret | Rule::Private(_) | Rule::Replaced(_) => {
                add("deny file-read-data file-write* network-outbound", "subpath", path)
            }
            Rule::Guard | Rule::Reach | Rule::Vacant => {}
            Rule::Read | Rule::Discard | Rule::Layer { .. } => {
                add("allow file-read-data network-outbound", "subpath", path);
                add("deny file-write*", "subpath", path);
            }
        }
    }
    profile += SSH_AGENTS;
    all.extend(["-p".into(), (profile + if offline { OFFLINE } else { "" }).into(), "--".into()]);
    all
}

/// Links into each private folder what is to be seen in it. Gives the one that stands for `home`.
pub fn link_up(view: &View, home: &Path) -> io::Result<Option<PathBuf>> {
    let places = view.places.iter().filter_map(|(path, rule)| match rule {
        Rule::Hidden => None,
        Rule::Private(own) | Rule::Replaced(own) => Some((path, own.clone())),
        _ => Some((path, path.clone())),
    });
    for (path, _target) in places.chain(view.links.keys().map(|link| (link, link.clone()))) {
        let (place, rule) = view.at(path.parent().unwrap_or(path));
        if let (Rule::Private(own), Ok(below)) = (rule, path.strip_prefix(place)) {
            let link = own.join(below);
            link.parent().map(std::fs::create_dir_all).transpose()?;
            #[cfg(unix)]
            if link.symlink_metadata().is_err() {
                std::os::unix::fs::symlink(_target, link)?;
            }
        }
    }
    Ok(view.places.get(home).and_then(Rule::own_folder).map(Path::to_owned))
}

#[cfg(all(test, unix))]
mod tests {
    use super::super::rules::{resolve, tests::tree};
    use super::*;

    #[test]
    fn the_home_and_the_ssh_agent_are_denied_and_what_is_shown_is_linked() {
        let (_folder, top) = tree(&["home/.tool/", "home/.npm/", "tmp/agent/socket"]);
        let rules = [
            ("tmp", Rule::Temporary(top.join("unused"))),
            ("tmp/agent/socket", Rule::Secret),
            ("home", Rule::Private(top.join("own"))),
            ("home/.tool", Rule::Reach),
            ("home/.tool/login", Rule::Secret),
            ("home/.npm", Rule::Private(top.join("cache"))),
        ];
        let view = resolve(&rules.map(|(path, rule)| (top.join(path), rule)), false);
        let all = arguments(&view, true);
        let profile = all[all.len() - 2].to_str().unwrap();
        let is_denied = |path: &str| {
            let end = format!("={}", top.join(path).display());
            let name = all.iter().find_map(|it| it.to_str()?.strip_suffix(&end)).unwrap();
            profile.contains(&format!(
                "(deny file-read-data file-write* network-outbound (subpath (param \"{name}\""
            ))
        };
        assert!(
            ["home", "home/.tool/login", "home/.npm", "tmp/agent/socket"].map(is_denied)
                == [true; 4]
        );
        assert!(["home/.tool", "own", "cache"].map(is_denied) == [false; 3]);
        let own = link_up(&view, &top.join("home")).unwrap().unwrap();
        assert_eq!(own.join(".tool").read_link().unwrap(), top.join("home/.tool"));
        assert_eq!(own.join(".npm").read_link().unwrap(), top.join("cache"));
    }

    #[test]
    fn the_narrower_rule_comes_later_and_no_path_is_in_the_profile() {
        let odd = r#"/work/a") (allow default"#;
        let places = [(format!("{odd}/.git"), Rule::Read), (odd.to_owned(), Rule::Write)];
        let view =
            View { places: places.map(|(at, rule)| (at.into(), rule)).into(), ..View::default() };
        let all = arguments(&view, true);
        let profile = all[all.len() - 2].to_str().unwrap();
        let place = |text| profile.find(text).unwrap();
        assert!(
            place("file-write* network-outbound (subpath (param \"P0\"")
                < place("(deny file-write* (subpath (param \"P3\"")
        );
        assert!(all.contains(&format!("P3={odd}/.git").into()));
        assert!(!profile.contains("/work") && profile.ends_with(OFFLINE));
    }
}
