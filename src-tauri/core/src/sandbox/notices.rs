//! What the user is told of the sandbox, and the answer that allows what it refused.

use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;

use super::Layer;
use crate::model::{AUTODEV, Level, Need, NeedKind, Notice, Result, text};
use crate::store::project::files::Notices;
use crate::store::{LockedStore, Store};

const ALLOW: &str = "Allow ";
const WRITING: &str = "writing ";
/// A page can name a hundred hosts, and nobody answers a hundred notices.
const NOTICES_PER_JOB: usize = 5;

/// Speaks to the user for one job.
#[derive(Clone)]
pub(super) struct Asker {
    pub store: Store,
    pub layer: Arc<Layer>,
    /// Who is inside, as a notice names them.
    name: String,
    asked: Arc<Mutex<Vec<Need>>>,
}

impl Asker {
    pub fn new(store: &Store, name: String, layer: Arc<Layer>) -> Self {
        Self { store: store.clone(), layer, name, asked: Arc::default() }
    }

    pub fn asked(&self) -> Vec<Need> {
        self.asked.lock().clone()
    }

    /// Asks once about each need, however often it is met.
    pub fn ask(&self, need: Need) {
        self.layer.note(&need);
        let mut asked = self.asked.lock();
        if asked.len() == NOTICES_PER_JOB || asked.contains(&need) {
            return;
        }
        asked.push(need.clone());
        // The trial of a backlog has no run whose notices are read. It offers all its needs at once.
        if self.store.state_dir() == self.store.project().backlog().state_dir() {
            return;
        }
        let refusal = format!("The sandbox kept {} from {}", self.name, need.wording());
        self.store.note(Level::Warn, "sandbox.denied", format!("{refusal}."));
        let risk = match need.kind {
            NeedKind::Host => " What the team can reach, it can send the project to.",
            NeedKind::Read if need.is_secret => " It may hold a login, which the team could use.",
            NeedKind::Read => "",
            NeedKind::Write => " What the team writes there, you may later run outside.",
        };
        let text = format!("{refusal}, which is not in `{}`.{risk}", need.kind.key());
        let writing = if need.kind == NeedKind::Write { WRITING } else { "" };
        let allow = format!("{ALLOW}{writing}{}", need.name);
        let is_same = |old: &Notice| old.from == AUTODEV && old.options.contains(&allow);
        if !self.store.read::<Notices>().notices.iter().any(is_same) {
            raise(&self.store, text, vec![allow, "Do without it".into()]);
        }
    }

    pub fn set_aside(&self, path: &Path, now: &Path) {
        let Self { store, name, .. } = self;
        let [path, now] = [path, now].map(|path| {
            text::code(&path.strip_prefix(store.root()).unwrap_or(path).display().to_string())
        });
        let text = format!(
            "{path} appeared while {name} ran in the sandbox. It could start programs outside, \
             so it is now {now}. Read it, and rename it if you want it."
        );
        store.note(Level::Warn, "sandbox.set_aside", &text);
        raise(store, text, Vec::new());
    }
}

fn raise(store: &Store, text: String, options: Vec<String>) {
    if let Err(error) = store.lock().and_then(|it| it.enqueue(it.raise(&text, options)?)) {
        tracing::warn!("{text} {error}");
    }
}

/// Allows what `notice` is about, if that is what `answer` says.
/// Only AutoDev's own notices count: an agent can word an option as it likes.
pub fn obey_answer(locked: &LockedStore, notice: &Notice, answer: &str) -> Result<()> {
    let (AUTODEV, Some(option)) = (&*notice.from, notice.options.first()) else { return Ok(()) };
    let Some(offered) = option.strip_prefix(ALLOW) else { return Ok(()) };
    let answer = answer.trim().trim_end_matches('.').to_lowercase();
    if !["allow", "allow it", "yes", &option.to_lowercase()].contains(&&*answer) {
        return Ok(());
    }
    let (kind, name) = match offered.strip_prefix(WRITING) {
        Some(path) => (NeedKind::Write, path),
        None if offered.starts_with(['/', '~']) => (NeedKind::Read, offered),
        None => (NeedKind::Host, offered),
    };
    super::allow(locked, &[Need { kind, name: name.into(), is_secret: false }])
}
