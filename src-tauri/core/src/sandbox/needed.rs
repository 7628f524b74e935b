//! What a command needed and the sandbox kept from it, and the setting that allows each.

use std::path::{Path, PathBuf};

use super::policy::Facts;
use crate::config::keys::KeyChange;
use crate::config::schema::Scope;
use crate::model::{Need, NeedKind, Result, text};
use crate::store::LockedStore;
use crate::sys::sandbox::{Rule, View, expanded, real};

/// A failure names few things that it lacked. More is a listing.
const MOST: usize = 5;
/// A tool that lacks one of these needs the package around it.
const MANIFESTS: [&str; 6] =
    ["Cargo.toml", "package.json", "pyproject.toml", "setup.py", "go.mod", "pom.xml"];
const REFUSED_LOGIN: [&str; 4] = ["401", "403", "ENEEDAUTH", "Unauthorized"];

/// Adds each of `needs` to the project's settings.
pub fn allow(locked: &LockedStore, needs: &[Need]) -> Result<()> {
    let settings = crate::config::setup(locked).settings.sandbox;
    for (kind, listed) in [
        (NeedKind::Host, settings.domains()),
        (NeedKind::Read, Some(&settings.readable[..])),
        (NeedKind::Write, Some(&settings.writable[..])),
    ] {
        let Some(listed) = listed else { continue };
        let new = needs.iter().filter(|it| it.kind == kind && !listed.contains(&it.name));
        let all = Vec::from_iter(listed.iter().chain(new.map(|it| &it.name)).cloned());
        if all.len() > listed.len() {
            KeyChange::set(Scope::Project, kind.key(), all.into())?.apply(locked)?;
        }
    }
    Ok(())
}

/// What the `output` of a failed command shows that it lacked.
pub(super) fn in_output(output: &str, facts: &Facts, view: &View) -> Vec<Need> {
    let mut needs = Vec::new();
    let mut add = |kind, path: &Path| {
        let need = Need { kind, name: facts.short(path), is_secret: facts.is_secret(path) };
        if !needs.contains(&need) && !need.name.contains(text::is_unseen) {
            needs.push(need);
        }
    };
    for line in output.lines().filter(|line| line.contains('/')) {
        let paths = paths_in(line).map(|it| real(&facts.folder.join(expanded(it, &facts.home))));
        for path in paths.filter(|path| !path.starts_with(&facts.machine)) {
            if view.lacks(&path) {
                let is_manifest = MANIFESTS.iter().any(|name| path.ends_with(name));
                let package = path.parent().filter(|it| is_manifest && view.lacks(it));
                add(NeedKind::Read, package.unwrap_or(&path));
            } else if line.to_lowercase().contains("read-only file system")
                && let Some(folder) = to_open(&path, facts, view)
            {
                add(NeedKind::Write, folder);
            }
        }
    }
    if REFUSED_LOGIN.iter().any(|word| output.contains(word)) {
        let named = |file: &&super::policy::SettingsFile| {
            file.had_login && file.hosts.iter().any(|it| output.contains(&it.name()))
        };
        facts.settings.iter().filter(named).for_each(|file| add(NeedKind::Read, &file.path));
    }
    if facts.is_offline && output.to_lowercase().contains("connect") {
        let ports = crate::sys::ports::listening().into_iter().filter(|it| names_port(output, *it));
        needs.extend(ports.map(|port| Need::host(format!("localhost:{port}"))));
    }
    needs.truncate(MOST);
    needs
}

/// The folder to make writable for `path`, unless it is read-only for a reason of its own.
fn to_open<'a>(path: &'a Path, facts: &Facts, view: &View) -> Option<&'a Path> {
    let folder = path.ancestors().find(|it| it.is_dir())?;
    let clis = facts.cli_folders.iter();
    let mut held = [&facts.folder].into_iter().chain(&facts.sources).chain(clis);
    let is_held = held.any(|it| folder.starts_with(it) || it.starts_with(folder));
    let is_users = crate::sys::disk::require_writable(folder).is_ok();
    (!is_held && is_users && *view.at(folder).1 == Rule::Read).then_some(folder)
}

/// What may be a path in `line`: a word, or with its spaces, what stands between marks.
fn paths_in(line: &str) -> impl Iterator<Item = &str> {
    let between = line.split(['\'', '"', '`', '‘', '’', ':', '(', ')', '[', ']', '=', ',', '\\']);
    let words = between.clone().flat_map(str::split_whitespace);
    let all = between.chain(words).map(|it| it.trim().trim_end_matches(['.', ';']));
    all.filter(|it| ["/", "~/", "../"].iter().any(|start| it.starts_with(start)))
}

fn names_port(output: &str, port: u16) -> bool {
    let is_local =
        |line: &&str| ["localhost", "127.0.0.1", "::1"].iter().any(|it| line.contains(it));
    let failed = |line: &&str| {
        ["refused", "failed to connect"].iter().any(|it| line.to_lowercase().contains(it))
    };
    let numbers = output.lines().filter(is_local).filter(failed);
    numbers
        .flat_map(|line| line.split(|c: char| !c.is_ascii_digit()))
        .any(|it| it.parse() == Ok(port))
}

impl Facts {
    /// As it is written in the config.
    fn short(&self, path: &Path) -> String {
        let below = path.strip_prefix(&self.home).map(|rest| Path::new("~").join(rest));
        below.unwrap_or_else(|_| PathBuf::from(path)).display().to_string()
    }

    fn is_secret(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let files = self.settings.iter().map(|file| file.path.clone());
        let mut secrets = self.secrets().into_iter().chain(files).chain(self.cli_folders.clone());
        name.starts_with(".env")
            || name == "docker.sock"
            || secrets.any(|it| path.starts_with(&it) || it.starts_with(path) && it.exists())
    }
}
