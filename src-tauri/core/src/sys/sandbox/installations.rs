//! The installations that programs belong to, so that one nobody has heard of runs all the same.

use std::collections::BTreeSet;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::rules::{follow, real};

/// The names of the folder in which an installation keeps its programs.
const PROGRAM_FOLDERS: [&str; 6] = ["bin", "sbin", "shims", "condabin", "exe", "libexec"];
/// What programs keep beside their folder.
const BESIDE: [&str; 6] = ["lib", "lib64", "libexec", "include", "share", "etc"];
/// It is seen anyway, but people link their programs into it.
const LOCAL_PROGRAMS: &str = "/usr/local/bin";

/// What tells an installation from the user's other files. All are real paths.
#[derive(Clone, Debug, Default)]
pub struct Surroundings {
    pub home: PathBuf,
    /// Only what lies in one of these needs showing.
    pub covered: Vec<PathBuf>,
    /// None of these is an installation, nor is a folder above one.
    pub crowded: Vec<PathBuf>,
    /// Where those who are confined may have put a link or a script.
    pub distrusted: Vec<PathBuf>,
}

/// What is to be shown, and the files of secrets within that.
#[derive(Default)]
pub struct Installations {
    pub shown: BTreeSet<PathBuf>,
    pub secrets: Vec<PathBuf>,
    searched: BTreeSet<PathBuf>,
}

impl Surroundings {
    /// What the folders of a `PATH` and `programs` need.
    pub fn needed_by(&self, folders: &[PathBuf], programs: &[PathBuf]) -> Installations {
        let mut found = Installations::default();
        folders.iter().for_each(|folder| self.folder(folder, &mut found));
        programs.iter().for_each(|program| self.program(program, &mut found));
        found
    }

    fn matters(&self, path: &Path) -> bool {
        let is_in = |folders: &[PathBuf]| folders.iter().any(|it| path.starts_with(it));
        is_in(&self.covered) && !is_in(&self.distrusted)
    }

    /// The real path of `path`, unless the way to it may be the work of those who are confined.
    fn trusted(&self, path: &Path) -> Option<PathBuf> {
        if !path.is_absolute() || !path.exists() {
            return None;
        }
        let (real, way) = follow(path)?;
        let is_planted = |link: &PathBuf| self.distrusted.iter().any(|it| link.starts_with(it));
        (!way.iter().any(|(link, _)| is_planted(link))).then_some(real)
    }

    fn folder(&self, named: &Path, found: &mut Installations) {
        let Some(folder) = self.trusted(named) else { return };
        if self.crowded.contains(&folder) {
            return;
        }
        found.shown.insert(named.to_owned());
        let matters = self.matters(&folder);
        if !(matters || folder == Path::new(LOCAL_PROGRAMS))
            || !found.searched.insert(folder.clone())
        {
            return;
        }
        // Also as it is named, where that is a link from one installation into another.
        let is_part = matters && self.around(&folder, found);
        if named != folder && named.parent().is_some_and(|it| self.matters(&real(it))) {
            self.around(&real(named.parent().unwrap_or(named)).join("bin"), found);
        }
        for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
            let leads_away = |target: PathBuf| target.components().count() > 1;
            if entry.file_type().is_ok_and(|kind| kind.is_symlink()) {
                if entry.path().read_link().is_ok_and(leads_away) && entry.path().is_file() {
                    self.program(&entry.path(), found);
                }
            } else if matters && !is_part {
                self.started_by(&entry.path()).iter().for_each(|it| self.program(it, found));
            }
        }
    }

    /// Shows what lies around a folder of programs, and says whether that is one installation.
    fn around(&self, folder: &Path, found: &mut Installations) -> bool {
        let is_usual = PROGRAM_FOLDERS.iter().any(|name| folder.ends_with(name));
        let (Some(top), true) = (folder.parent(), is_usual || folder.ends_with(".bin")) else {
            return false;
        };
        if self.installation(top, found) {
            return true;
        }
        let beside = BESIDE.iter().map(|name| top.join(name));
        found.shown.extend(beside.filter(|it| it.is_dir() && !self.is_crowded(it)));
        false
    }

    fn program(&self, named: &Path, found: &mut Installations) {
        let Some(program) = self.trusted(named) else { return };
        found.shown.insert(named.to_owned());
        if !self.matters(&program) || !found.searched.insert(program.clone()) {
            return;
        }
        let packages = program.ancestors().filter(|it| it.ends_with("node_modules")).last();
        match (packages, program.parent()) {
            (Some(packages), _) => _ = found.shown.insert(packages.to_owned()),
            (_, Some(folder)) if PROGRAM_FOLDERS.iter().any(|name| folder.ends_with(name)) => {
                self.folder(folder, found);
            }
            (_, Some(folder)) => _ = self.installation(folder, found),
            _ => {}
        }
        self.started_by(&program).iter().for_each(|it| self.program(it, found));
    }

    fn is_crowded(&self, folder: &Path) -> bool {
        self.crowded.iter().any(|crowded| crowded.starts_with(folder))
    }

    /// Shows `top` whole, unless it is where the user keeps other things too.
    fn installation(&self, top: &Path, found: &mut Installations) -> bool {
        if found.shown.contains(top) {
            return true;
        }
        if self.is_crowded(top) {
            return false;
        }
        let entries = Vec::from_iter(fs::read_dir(top).into_iter().flatten().flatten());
        // Version managers are clones too, but keep to folders that begin with a dot.
        let below = top.strip_prefix(&self.home).ok().and_then(|it| it.iter().next());
        let is_tucked_away = below.is_some_and(|it| it.as_encoded_bytes().starts_with(b"."));
        let is_repository = |folder: &Path| folder.join(".git").exists();
        if !is_tucked_away
            && (is_repository(top) || entries.iter().any(|it| is_repository(&it.path())))
        {
            return false;
        }
        let is_secret = |entry: &&fs::DirEntry| {
            entry.file_name().as_encoded_bytes().starts_with(b".env") && entry.path().is_file()
        };
        found.secrets.extend(entries.iter().filter(is_secret).map(fs::DirEntry::path));
        found.shown.insert(top.to_owned());
        true
    }

    /// The files that a short script names on its `#!` line and where it hands over with `exec`.
    fn started_by(&self, script: &Path) -> Vec<PathBuf> {
        let mut start = Vec::new();
        if script.is_file() {
            let _ = fs::File::open(script).and_then(|it| it.take(2048).read_to_end(&mut start));
        }
        if !start.starts_with(b"#!") {
            return Vec::new();
        }
        let text = String::from_utf8_lossy(&start);
        let lines = text.lines().map(str::trim_start);
        let lines = lines.filter_map(|it| it.strip_prefix("#!").or(it.strip_prefix("exec ")));
        let words = lines.flat_map(|line| shlex::split(line).unwrap_or_default());
        let paths = words.map(|word| super::expanded(&word, &self.home));
        paths.filter(|path| path.is_absolute() && path.is_file()).collect()
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::symlink;

    use super::super::rules::tests::tree;
    use super::*;

    fn shown(home: &Path, path: &[&str]) -> Vec<String> {
        let around = Surroundings {
            home: home.into(),
            covered: vec![home.into()],
            crowded: ["", ".local/share", "code/shop"].map(|it| home.join(it)).into(),
            distrusted: vec![home.join("code/shop")],
        };
        let found = around.needed_by(&Vec::from_iter(path.iter().map(|it| home.join(it))), &[]);
        let outermost = |it: &&PathBuf| !it.ancestors().skip(1).any(|it| found.shown.contains(it));
        let below =
            found.shown.iter().filter(outermost).filter_map(|it| it.strip_prefix(home).ok());
        below.map(|it| it.display().to_string()).collect()
    }

    #[test]
    fn a_folder_of_programs_brings_its_installation_and_not_the_users_other_files() {
        let (_folder, home) = tree(&[
            "opt/zed/bin/",
            ".manager/.git/",
            ".manager/shims/",
            ".local/bin/",
            ".local/lib/",
            ".local/share/mail/",
            "bin/",
            "code/bin/",
            "work/billing/.git/",
            "work/billing/bin/",
            "work/bin/",
        ]);
        for (path, expected) in [
            ("opt/zed/bin", &["opt/zed"][..]),
            (".manager/shims", &[".manager"]),
            (".local/bin", &[".local/bin", ".local/lib"]),
            ("bin", &["bin"]),
            ("code/bin", &["code/bin"]),
            ("work/bin", &["work/bin"]),
            ("work/billing/bin", &["work/billing/bin"]),
            ("", &[]),
        ] {
            assert_eq!(shown(&home, &[path]), expected, "{path}");
        }
    }

    #[test]
    fn links_and_wrappers_are_followed_unless_the_team_could_have_made_them() {
        let (_folder, home) = tree(&[
            "bin/",
            ".local/share/venvs/lint/bin/lint",
            ".pythons/3/bin/python",
            "apps/fmt/fmt.jar",
            "code/shop/bin/",
            "private/bin/tool",
        ]);
        let link = |to: &str, at: &str| symlink(home.join(to), home.join(at)).unwrap();
        link(".local/share/venvs/lint/bin/lint", "bin/lint");
        link(".pythons/3/bin/python", ".local/share/venvs/lint/bin/python");
        link("private/bin/tool", "code/shop/bin/tool");
        link("private/bin", "code/shop/tools");
        let wrapper = "#!/bin/sh\nexec java -jar \"$HOME/apps/fmt/fmt.jar\" \"$@\"\n";
        fs::write(home.join("bin/fmt"), wrapper).unwrap();
        assert_eq!(
            shown(&home, &["bin", "code/shop/bin", "code/shop/tools"]),
            [".local/share/venvs/lint", ".pythons/3", "apps/fmt", "bin", "code/shop/bin"]
        );
    }
}
