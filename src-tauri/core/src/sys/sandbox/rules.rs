//! From rules about paths as they are written, to what is to be seen at each real path.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

/// As many links as Linux follows in one path.
const MOST_LINKS: usize = 40;

/// What holds for a path and all below it. A rule for a missing path does nothing.
#[derive(Clone, Debug, PartialEq)]
pub enum Rule {
    Read,
    Write,
    /// Writable, and nothing that is written lasts.
    Discard,
    /// Read-only where it would be writable. It shows nothing that is hidden.
    Guard,
    /// Read-only where a private folder would cover it. It shows nothing that is hidden.
    Reach,
    Hidden,
    /// This folder, new and writable, is seen in its place.
    Private(PathBuf),
    /// Like `Private`, for the sake of the entries whose names begin as given.
    StandIn(PathBuf, &'static [&'static str]),
    /// This file is seen in its place, read-only.
    Replaced(PathBuf),
}

#[derive(Debug, Default)]
pub struct View {
    /// By real path, so each comes after those above it. None is `Guard` or `Reach`.
    pub places: BTreeMap<PathBuf, Rule>,
    /// The links that lead to those places, and that lie in a folder which is not seen.
    pub links: BTreeMap<PathBuf, PathBuf>,
}

impl Rule {
    fn writes(&self) -> bool {
        matches!(self, Self::Write | Self::Discard)
    }

    fn is_private(&self) -> bool {
        matches!(self, Self::Private(_) | Self::StandIn(..))
    }
}

impl View {
    /// The rule in force at `path`, and the place that it was given for.
    fn at<'a>(&self, path: &'a Path) -> (&'a Path, &Rule) {
        let found = path.ancestors().find_map(|place| Some((place, self.places.get(place)?)));
        found.unwrap_or((Path::new("/"), &Rule::Read))
    }

    fn add(&mut self, path: PathBuf, rule: Rule) {
        let (place, now) = self.at(&path);
        let rule = match rule {
            Rule::Guard if now.writes() => Rule::Read,
            Rule::Reach if now.is_private() && place != path => Rule::Read,
            Rule::Guard | Rule::Reach => return,
            Rule::Hidden if now.is_private() && place != path => return,
            rule if rule == *now => return,
            rule => rule,
        };
        // A folder on the way could be renamed, and a new one made. A mount point cannot.
        if *now == Rule::Write {
            let between = path.ancestors().skip(1).take_while(|folder| folder.starts_with(place));
            let between: Vec<_> = between.map(|folder| (folder.to_owned(), Rule::Write)).collect();
            self.places.extend(between);
        }
        self.places.insert(path, rule);
    }
}

/// Looks at the disk, and makes the private folders.
pub fn resolve(rules: &[(PathBuf, Rule)]) -> io::Result<View> {
    let opened = rules.iter().filter(|(_, rule)| rule.writes());
    let opened: Vec<PathBuf> = opened.filter_map(|(path, _)| path.canonicalize().ok()).collect();
    // Whoever was confined before may have made such a link, to have its target opened up.
    let is_planted = |link: &PathBuf| opened.iter().any(|place| link.starts_with(place));
    let (mut real, mut links) = (Vec::new(), Vec::new());
    for (path, rule) in rules {
        let Some((path, way)) = follow(path) else { continue };
        match rule {
            Rule::Guard | Rule::Hidden => {}
            _ if way.iter().any(|(link, _)| is_planted(link)) => continue,
            _ => links.extend(way),
        }
        real.push((path, rule.clone()));
    }
    real.sort_by(|(one, _), (other, _)| one.cmp(other));
    let mut view = View::default();
    real.into_iter().for_each(|(path, rule)| view.add(path, rule));
    links.retain(|(link, _)| view.at(link).1.is_private());
    view.links.extend(links);
    for rule in view.places.values() {
        if let Rule::Private(folder) | Rule::StandIn(folder, _) = rule {
            fs::create_dir_all(folder)?;
        }
    }
    Ok(view)
}

/// The real path of `path` if it exists, and each link on the way with its target.
fn follow(path: &Path) -> Option<(PathBuf, Vec<(PathBuf, PathBuf)>)> {
    path.metadata().ok()?;
    let (mut real, mut links, mut rest) = (PathBuf::new(), Vec::new(), path.to_owned());
    while links.len() <= MOST_LINKS {
        let mut parts = rest.components();
        let Some(part) = parts.next() else { return Some((real, links)) };
        let mut after = parts.as_path().to_owned();
        match part {
            Component::CurDir => {}
            Component::ParentDir => drop(real.pop()),
            part => real.push(part),
        }
        if let Ok(target) = real.read_link() {
            links.push((real.clone(), target.clone()));
            real.pop();
            after = target.join(after);
        }
        rest = after;
    }
    None
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    fn folders(names: &[&str]) -> (tempfile::TempDir, PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let top = folder.path().canonicalize().unwrap();
        names.iter().for_each(|name| fs::create_dir_all(top.join(name)).unwrap());
        (folder, top)
    }

    fn resolved(top: &Path, rules: &[(&str, Rule)]) -> View {
        let rules = rules.iter().map(|(path, rule)| (top.join(path), rule.clone()));
        resolve(&rules.collect::<Vec<_>>()).unwrap()
    }

    #[test]
    fn a_link_in_a_writable_folder_opens_nothing_up() {
        let (_folder, top) = folders(&["project", "keys", "outside"]);
        symlink("../keys", top.join("project/settings")).unwrap();
        symlink(top.join("outside"), top.join("project/build")).unwrap();
        let view = resolved(
            &top,
            &[
                ("keys", Rule::Hidden),
                ("project", Rule::Write),
                ("project/settings", Rule::Guard),
                ("project/build", Rule::Write),
            ],
        );
        assert_eq!(*view.at(&top.join("keys/one")).1, Rule::Hidden);
        assert_eq!(*view.at(&top.join("outside")).1, Rule::Read);
    }

    #[test]
    fn the_folders_above_a_guarded_file_are_held_in_place() {
        let (_folder, top) = folders(&["project/a/b/hooks"]);
        let view = resolved(&top, &[("project/a/b/hooks", Rule::Guard), ("project", Rule::Write)]);
        let rules: Vec<_> = view.places.into_values().collect();
        assert_eq!(rules, [Rule::Write, Rule::Write, Rule::Write, Rule::Read]);
    }

    #[test]
    fn a_program_is_reached_through_the_links_of_a_private_folder() {
        let (_folder, top) = folders(&["run/shell", "node/bin"]);
        symlink("../../node", top.join("run/shell/current")).unwrap();
        let private = Rule::Private(top.join("new"));
        let view = resolved(
            &top,
            &[
                ("run", private.clone()),
                ("run", Rule::Reach),
                ("run/shell/current/bin", Rule::Reach),
            ],
        );
        assert_eq!(view.places.into_values().collect::<Vec<_>>(), [private]);
        assert_eq!(view.links[&top.join("run/shell/current")], Path::new("../../node"));
    }
}
