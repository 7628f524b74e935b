//! From rules about paths as they are written, to what is to be seen at each real path.

use crate::sys::files::entries;
use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

/// As many links as Linux follows in one path.
const MOST_LINKS: usize = 40;
/// A folder with more entries is not taken apart: each is a mount.
const MOST_ENTRIES: usize = 400;

/// What holds for a path and all below it.
#[derive(Clone, Debug, PartialEq)]
pub enum Rule {
    Read,
    Write,
    /// Writable, and nothing that is written lasts.
    Discard,
    /// Read-only where it would be writable. It shows nothing that is hidden.
    Guard,
    /// Read-only where a private folder would cover it. It shows no secret.
    Reach,
    /// An empty, read-only folder.
    Hidden,
    /// Not there, even if it is made or replaced from outside later.
    /// Only a later `Read` or `Write` of the same path lifts it.
    Secret,
    /// Not there, so that the private folder around it can have one of its own.
    Vacant,
    /// This folder is seen in its place, or where that cannot be, the machine's own.
    Temporary(PathBuf),
    /// This folder is seen in its place.
    Private(PathBuf),
    /// The `lower` folders are seen in its place, the first on top, and all writes go to `upper`.
    Layer {
        upper: PathBuf,
        lower: Vec<PathBuf>,
    },
    /// This file is seen in its place, read-only.
    Replaced(PathBuf),
}

#[derive(Debug, Default)]
pub struct View {
    /// By real path, so each comes after those above it. None is `Guard`, `Reach`, `Secret` or `Vacant`.
    pub places: BTreeMap<PathBuf, Rule>,
    /// The links that lead to those places, and that lie in a folder which is not seen.
    pub links: BTreeMap<PathBuf, PathBuf>,
}

impl Rule {
    fn writes(&self) -> bool {
        matches!(self, Self::Write | Self::Discard)
    }

    /// The folder that takes the writes, if that is not the place itself.
    pub(super) fn own_folder(&self) -> Option<&Path> {
        match self {
            Self::Temporary(own) | Self::Private(own) | Self::Layer { upper: own, .. } => Some(own),
            _ => None,
        }
    }

    /// Whether another folder takes the place of the machine's own at `place`.
    fn covers(&self, place: &Path) -> bool {
        match self {
            Self::Layer { lower, .. } => !lower.iter().any(|folder| folder == place),
            rule => rule.own_folder().is_some(),
        }
    }
}

impl View {
    /// The rule in force at `path`, and the place that it was given for.
    pub fn at<'a>(&self, path: &'a Path) -> (&'a Path, &Rule) {
        let found = path.ancestors().find_map(|place| Some((place, self.places.get(place)?)));
        found.unwrap_or((Path::new("/"), &Rule::Read))
    }

    /// Whether the machine's own files are out of sight at `path`.
    fn hides(&self, path: &Path) -> bool {
        let (place, rule) = self.at(path);
        *rule == Rule::Hidden || rule.covers(place)
    }

    /// Whether the machine has something at the real path `path`, and nothing is there inside.
    pub fn lacks(&self, path: &Path) -> bool {
        let (place, rule) = self.at(path);
        let made = rule.own_folder().zip(path.strip_prefix(place).ok());
        path.exists()
            && self.hides(path)
            && !made.is_some_and(|(own, below)| own.join(below).exists())
            && !self.places.keys().any(|place| place.starts_with(path))
    }

    fn add(&mut self, path: PathBuf, rule: Rule) {
        let (place, now) = self.at(&path);
        let rule = match rule {
            Rule::Guard if now.writes() => Rule::Read,
            Rule::Reach if now.covers(place) && place != path => Rule::Read,
            Rule::Guard | Rule::Reach => return,
            Rule::Write | Rule::Discard | Rule::Hidden if rule == *now => return,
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

    /// Keeps the machine's own `path` out of the folder around it, and says whether it could.
    ///
    /// A mount over a file goes with the file when that is replaced from outside, and a missing
    /// file takes none. So the folder is not mounted whole, but each of its other entries is.
    fn leave_out(&mut self, path: &Path) -> bool {
        let Some(parent) = path.parent() else { return false };
        if self.hides(parent) {
            return true;
        }
        let (place, Rule::Read) = self.at(parent) else { return false };
        let falls_through = place.parent().is_some_and(|above| self.hides(above));
        let mut folders: Vec<&Path> = parent.ancestors().filter(|it| it.is_dir()).collect();
        folders.retain(|folder| folder.starts_with(place));
        if !falls_through {
            folders.truncate(1);
        }
        let Some(top) = folders.last().filter(|top| top.parent().is_some()) else { return false };
        let others = folders.iter().flat_map(|it| entries(it)).filter(|it| !path.starts_with(it));
        let others: Vec<PathBuf> = others.take(MOST_ENTRIES).collect();
        if others.len() == MOST_ENTRIES {
            return false;
        }
        if falls_through {
            self.places.remove(*top);
        } else {
            self.places.insert(top.to_path_buf(), Rule::Hidden);
        }
        for entry in others {
            match entry.read_link() {
                Ok(target) => _ = self.links.insert(entry, target),
                Err(_) => _ = self.places.entry(entry).or_insert(Rule::Read),
            }
        }
        true
    }

    /// Takes `path` out of sight, or where its folder must stay whole, covers it.
    fn conceal(&mut self, path: &Path) {
        if matches!(self.places.get(path), Some(Rule::Replaced(_))) {
            return;
        }
        self.places.remove(path);
        if !self.leave_out(path) && path.exists() {
            self.add(path.to_owned(), Rule::Hidden);
        }
    }

    /// Makes the private folders. They outlast one program, which may have left a link where the
    /// next one's mounts go, to have them made elsewhere.
    pub(super) fn prepare(&self) -> io::Result<()> {
        self.places.values().filter_map(Rule::own_folder).try_for_each(fs::create_dir_all)?;
        for path in self.places.keys().chain(self.links.keys()) {
            let (place, rule) = self.at(path.parent().unwrap_or(path));
            let Ok(below) = path.strip_prefix(place) else { continue };
            let mut folders = Vec::from_iter(rule.own_folder());
            if let Rule::Layer { lower, .. } = rule {
                folders.extend(lower.iter().map(PathBuf::as_path).filter(|it| *it != place));
            }
            for folder in folders {
                let way = Vec::from_iter(below.ancestors().map(|part| folder.join(part)));
                way.iter().rev().find(|it| it.is_symlink()).map(fs::remove_file).transpose()?;
            }
        }
        Ok(())
    }
}

/// Looks at the disk. `by_mounts` is false on a system that allows and denies by path.
pub fn resolve(rules: &[(PathBuf, Rule)], by_mounts: bool) -> View {
    let opened = rules.iter().filter(|(_, rule)| rule.writes());
    let opened: Vec<PathBuf> = opened.filter_map(|(path, _)| path.canonicalize().ok()).collect();
    // Whoever was confined before may have made such a link, to have its target opened up.
    let is_planted = |link: &PathBuf| opened.iter().any(|place| link.starts_with(place));
    let mut view = View::default();
    let (mut real, mut secrets, mut vacant) = (Vec::new(), Vec::new(), Vec::new());
    for (path, rule) in rules {
        let Some((path, way)) = locate(path, rule) else { continue };
        match rule {
            Rule::Secret => {
                secrets.push(path);
                continue;
            }
            Rule::Guard | Rule::Hidden => {}
            _ if way.iter().any(|(link, _)| is_planted(link)) => continue,
            _ => view.links.extend(way),
        }
        if matches!(rule, Rule::Read | Rule::Write) {
            secrets.retain(|secret| *secret != path);
        }
        match rule {
            Rule::Vacant => vacant.push(path),
            rule => real.push((path, rule.clone())),
        }
    }
    real.retain(|(path, rule)| {
        *rule != Rule::Reach || !secrets.iter().any(|secret| path.starts_with(secret))
    });
    real.sort_by(|(one, _), (other, _)| one.cmp(other));
    real.into_iter().for_each(|(path, rule)| view.add(path, rule));
    if by_mounts {
        secrets.iter().for_each(|secret| view.conceal(secret));
        vacant.iter().for_each(|path| _ = view.leave_out(path));
        for (path, rule) in view.places.clone() {
            let needs_room = matches!(rule, Rule::Replaced(_)) || !path.exists();
            if needs_room && !view.leave_out(&path) && !path.exists() {
                view.places.remove(&path);
            }
        }
    } else {
        for secret in secrets {
            if !matches!(view.places.get(&secret), Some(Rule::Replaced(_))) {
                view.places.insert(secret, Rule::Hidden);
            }
        }
    }
    let mut links = std::mem::take(&mut view.links);
    links.retain(|link, _| view.hides(link) && !view.places.contains_key(link));
    View { links, ..view }
}

type Links = Vec<(PathBuf, PathBuf)>;

/// Where `rule` applies, if anywhere.
fn locate(path: &Path, rule: &Rule) -> Option<(PathBuf, Links)> {
    match rule {
        // The file's own name, which may be that of a link.
        Rule::Replaced(_) => {
            let (folder, way) = follow(path.parent()?)?;
            Some((folder.join(path.file_name()?), way))
        }
        Rule::Secret | Rule::Vacant | Rule::Private(_) | Rule::Layer { .. } => follow(path),
        _ if path.exists() => follow(path),
        _ => None,
    }
}

/// The real path of `path`, which need not exist.
pub fn real(path: &Path) -> PathBuf {
    follow(path).map_or_else(|| path.to_owned(), |(real, _)| real)
}

/// The real path of `path`, and each link on the way with its target.
pub(super) fn follow(path: &Path) -> Option<(PathBuf, Links)> {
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
pub(super) mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    /// A name that ends in `/` is a folder, and any other an empty file.
    pub fn tree(names: &[&str]) -> (tempfile::TempDir, PathBuf) {
        let folder = tempfile::tempdir().unwrap();
        let top = folder.path().canonicalize().unwrap();
        for name in names {
            let (folder, file) = name.rsplit_once('/').unwrap();
            fs::create_dir_all(top.join(folder)).unwrap();
            if !file.is_empty() {
                fs::write(top.join(name), "").unwrap();
            }
        }
        (folder, top)
    }

    fn resolved(top: &Path, rules: &[(&str, Rule)]) -> View {
        let rules = rules.iter().map(|(path, rule)| (top.join(path), rule.clone()));
        resolve(&rules.collect::<Vec<_>>(), true)
    }

    fn names(view: &View, top: &Path) -> Vec<String> {
        view.places.keys().map(|it| it.strip_prefix(top).unwrap().display().to_string()).collect()
    }

    #[test]
    fn a_link_in_a_writable_folder_opens_nothing_up() {
        let (_folder, top) = tree(&["project/", "keys/", "outside/"]);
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
        let (_folder, top) = tree(&["project/a/b/hooks/"]);
        let view = resolved(&top, &[("project/a/b/hooks", Rule::Guard), ("project", Rule::Write)]);
        let rules: Vec<_> = view.places.into_values().collect();
        assert_eq!(rules, [Rule::Write, Rule::Write, Rule::Write, Rule::Read]);
    }

    #[test]
    fn a_program_is_reached_through_the_links_of_a_private_folder() {
        let (_folder, top) = tree(&["run/shell/", "node/bin/"]);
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

    #[test]
    fn no_folder_that_has_or_may_get_a_secret_is_mounted_whole() {
        let (_folder, top) =
            tree(&["home/tool/bin/", "home/tool/etc/plain", "opt/key", "opt/lib/"]);
        let view = resolved(
            &top,
            &[
                ("home", Rule::Private(top.join("new"))),
                ("home/tool", Rule::Reach),
                ("home/tool/etc/login", Rule::Secret),
                ("opt/key", Rule::Secret),
                ("opt/key", Rule::Reach),
            ],
        );
        let mounted = ["home", "home/tool/bin", "home/tool/etc/plain", "opt", "opt/lib"];
        assert_eq!(names(&view, &top), mounted);
        assert!(view.lacks(&top.join("opt/key")) && !view.lacks(&top.join("home/tool")));
    }

    #[test]
    fn a_secret_is_lifted_by_its_own_name_and_not_by_its_folders() {
        let (_folder, top) = tree(&["home/a/key", "home/a/other", "home/b/key"]);
        let view = resolved(
            &top,
            &[
                ("home", Rule::Private(top.join("new"))),
                ("home/a/key", Rule::Secret),
                ("home/b/key", Rule::Secret),
                ("home/a", Rule::Read),
                ("home/b/key", Rule::Read),
            ],
        );
        assert_eq!(names(&view, &top), ["home", "home/a/other", "home/b/key"]);
    }

    #[test]
    fn a_link_that_an_earlier_program_left_does_not_move_a_mount() {
        let (_folder, top) = tree(&["home/a/b/", "new/", "elsewhere/"]);
        symlink(top.join("elsewhere"), top.join("new/a")).unwrap();
        let rules = [("home", Rule::Private(top.join("new"))), ("home/a/b", Rule::Reach)];
        resolved(&top, &rules).prepare().unwrap();
        assert!(!top.join("new/a").is_symlink() && top.join("elsewhere").exists());
    }
}
