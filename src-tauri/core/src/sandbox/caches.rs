//! The folders that jobs write outside the project, none of which is the user's own.
//!
//! A job writes to a [`Layer`], through which it sees what was kept before, and below that the
//! user's cache. The team's layers are kept for the team. A trial's is kept only if it ran none of
//! the team's code, and then for everybody.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use crate::model::{Need, Result, Settings};
use crate::store::{Store, fingerprint};
use crate::sys::copy;
use crate::sys::lock::Lock;
use crate::sys::sandbox::{Rule, layers, real};
use crate::sys::scratch::Scratch;

/// What a project has kept is removed once it has not been used for so long.
const UNUSED: Duration = Duration::from_secs(14 * 24 * 60 * 60);
/// More are nobody's to allow with one click.
const MOST_NEEDS: usize = 20;
const TEAM: &str = "team";
const PROOF: &str = "proof";
const USED: &str = "used";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Kept, and laid over the user's.
    Downloads,
    /// Kept. The user's is not shown.
    Apart,
    /// Laid over the user's and thrown away, or else read-only.
    Toolchain,
    /// Laid over the user's and thrown away, or else empty.
    Passing,
    /// Laid over the user's and thrown away, or else left as it is.
    State,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cache {
    pub path: PathBuf,
    pub kind: Kind,
}

/// What the commands of one job, or of one fresh checkout, write outside their folder.
pub struct Layer {
    scratch: Scratch,
    /// The project's folder of what is kept.
    kept: PathBuf,
    is_teams: bool,
    /// The names of the folders in it that are worth keeping.
    names: Mutex<Vec<String>>,
    needs: Mutex<Vec<Need>>,
}

type Rules = Vec<(PathBuf, Rule)>;

/// A cache that nobody has yet. The tool makes it in the private home, which saves a mount.
pub struct Unmade {
    made: PathBuf,
    upper: PathBuf,
}

impl Layer {
    /// For the commands of one fresh checkout. They see nothing that the team has kept.
    /// `None` with the sandbox off.
    pub fn for_trial(store: &Store, settings: &Settings) -> Result<Option<Arc<Self>>> {
        settings.sandbox.is_on().then(|| Self::new(store, false).map(Arc::new)).transpose()
    }

    pub(super) fn new(store: &Store, is_teams: bool) -> Result<Self> {
        let kept = kept_for(store);
        // It is there once something has been kept.
        let _ = fs::write(kept.join(USED), "used");
        let scratch = Scratch::within(&store.machine().scratch_dir())?;
        Ok(Self { scratch, kept, is_teams, names: Mutex::default(), needs: Mutex::default() })
    }

    /// The private home folder.
    pub(super) fn home(&self) -> PathBuf {
        self.scratch.path().join("home")
    }

    /// What its commands asked for, and the sandbox refused.
    pub fn needs(&self) -> Vec<Need> {
        self.needs.lock().clone()
    }

    pub(super) fn note(&self, need: &Need) {
        let mut needs = self.needs.lock();
        if needs.len() < MOST_NEEDS && !needs.contains(need) {
            needs.push(need.clone());
        }
    }

    /// How each of `caches` is to be seen. `can_layer` is asked only where that matters.
    pub(super) fn rules(
        &self,
        caches: &[Cache],
        home: &Path,
        can_layer: &dyn Fn() -> bool,
    ) -> io::Result<(Rules, Vec<Unmade>)> {
        let (mut rules, mut unmade, mut seen) = (Vec::new(), Vec::new(), Vec::new());
        for Cache { path, kind } in caches {
            let place = real(path);
            if seen.contains(&place) {
                continue;
            }
            seen.push(place.clone());
            let name = name_of(&place);
            let upper = self.scratch.path().join(&name);
            let mut lower = Vec::new();
            if matches!(kind, Kind::Downloads | Kind::Apart) {
                lower.extend(self.is_teams.then(|| self.store(true).join(&name)));
                lower.push(self.store(false).join(&name));
                self.names.lock().push(name.clone());
            }
            lower.extend((*kind != Kind::Apart).then(|| place.clone()));
            lower.retain(|folder| folder.is_dir());
            let rule = match place.strip_prefix(home) {
                Ok(below) if lower.is_empty() && !upper.exists() && !place.exists() => {
                    unmade.push(Unmade { made: self.home().join(below), upper });
                    Rule::Vacant
                }
                _ if lower.is_empty() => Rule::Private(upper),
                _ if can_layer() => Rule::Layer { upper, lower },
                _ => match kind {
                    Kind::State => continue,
                    Kind::Toolchain => Rule::Reach,
                    Kind::Passing => Rule::Private(upper),
                    Kind::Downloads | Kind::Apart => Rule::Private(self.whole(&name)?),
                },
            };
            rules.push((path.clone(), rule));
        }
        Ok((rules, unmade))
    }

    /// Where there are no layers: the team's own folder, or a trial's copy of what trials have kept.
    fn whole(&self, name: &str) -> io::Result<PathBuf> {
        if self.is_teams {
            return Ok(self.store(true).join(name));
        }
        let (kept, copy) = (self.store(false).join(name), self.scratch.path().join(name));
        if !copy.exists() {
            copy::whole(&kept, &copy)?;
        }
        Ok(copy)
    }

    fn store(&self, teams: bool) -> PathBuf {
        self.kept.join(if teams { TEAM } else { PROOF })
    }

    /// Keeps its downloads for later jobs. A trial's must have run none of the team's code.
    pub fn keep(&self) {
        self.keep_unless_shared(&|| false);
    }

    /// `is_shared` says that other jobs write straight to what is kept, as they do without layers.
    pub(super) fn keep_unless_shared(&self, is_shared: &dyn Fn() -> bool) {
        if let Err(cause) = self.fold(is_shared) {
            tracing::warn!("what a job downloaded was not kept: {cause}");
        }
    }

    fn fold(&self, is_shared: &dyn Fn() -> bool) -> io::Result<()> {
        let mut names = std::mem::take(&mut *self.names.lock());
        let has_any = |it: PathBuf| it.read_dir().is_ok_and(|mut all| all.next().is_some());
        names.retain(|name| has_any(self.scratch.path().join(name)));
        if names.is_empty() {
            return Ok(());
        }
        let store = self.store(self.is_teams);
        if !self.kept.exists() {
            self.kept.parent().inspect(|all| remove_unused(all));
        }
        fs::create_dir_all(&store)?;
        let _lock = Lock::wait(&self.kept.join(USED))?;
        for name in names {
            let (upper, kept) = (self.scratch.path().join(&name), store.join(&name));
            // Such a job could put a link in the way.
            if upper.exists() && !(kept.exists() && is_shared()) {
                layers::fold(&upper, &kept)?;
            }
        }
        Ok(())
    }
}

impl Unmade {
    /// Takes it into the layer, if the job made it.
    pub fn collect(&self) {
        // A link on the way would lead out here, to the user's own.
        if self.made.is_dir() && real(&self.made) == self.made {
            let _ = layers::fold(&self.made, &self.upper);
        }
    }
}

/// Whether a check in the team's folder sees anything that the team has written outside it.
pub fn team_has_caches(store: &Store) -> bool {
    kept_for(store).join(TEAM).exists()
}

pub fn proof_has_caches(store: &Store) -> bool {
    kept_for(store).join(PROOF).exists()
}

fn kept_for(store: &Store) -> PathBuf {
    store.machine().file("caches").join(name_of(store.project_root()))
}

fn remove_unused(projects: &Path) {
    for project in projects.read_dir().into_iter().flatten().flatten() {
        let used = project.path().join(USED).metadata().and_then(|it| it.modified());
        if used.is_ok_and(|at| at.elapsed().is_ok_and(|age| age > UNUSED)) {
            let _ = copy::remove(&project.path());
        }
    }
}

fn name_of(path: &Path) -> String {
    let last = path.file_name().unwrap_or_default().to_string_lossy();
    let hash = fingerprint(path.as_os_str().as_encoded_bytes());
    format!("{}-{}", last.trim_start_matches('.'), &hash[..8])
}
