//! A view of the files, as a Seatbelt profile. It has never been run on macOS.
//!
//! Seatbelt allows and denies, and cannot put one file in the place of another. So temporary
//! folders are shared with the machine, and what would be discarded cannot be written.

use std::ffi::OsString;
use std::path::Path;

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
    for (path, rule) in &view.places {
        match rule {
            Rule::Write | Rule::Private(_) => {
                add("allow file-read* file-write* network-outbound", "subpath", path);
                // Or it could be renamed, away from the rules for what is below it.
                add("deny file-write-unlink", "literal", path);
            }
            // Its outline stays, since the way to a place within it leads through it.
            Rule::Hidden => {
                add("deny file-read-data file-write* network-outbound", "subpath", path)
            }
            Rule::StandIn(_, names) => {
                names.iter().for_each(|name| add("allow file-write*", "prefix", &path.join(name)));
            }
            Rule::Read | Rule::Guard | Rule::Reach | Rule::Discard | Rule::Replaced(_) => {
                add("allow file-read-data network-outbound", "subpath", path);
                add("deny file-write*", "subpath", path);
            }
        }
    }
    all.extend(["-p".into(), (profile + if offline { OFFLINE } else { "" }).into(), "--".into()]);
    all
}

#[cfg(test)]
mod tests {
    use super::*;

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
