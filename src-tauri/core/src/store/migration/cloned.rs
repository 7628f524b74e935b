//! State that may have come with a clone. It is kept, less whatever would act unasked.

use std::path::Path;

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Map, Value};

use crate::model::{Effect, Request, Result, RunState, Work};
use crate::store::io::document::{self, Document, MachineDocument};
use crate::store::project::files::{Inbox, Origin};
use crate::store::project::layout;
use crate::store::project::new_run::Unfinished;
use crate::store::{Store, fingerprint};
use crate::sys::disk;
use crate::sys::lock::Lock;

pub(in crate::store) const DISARMED: &str = "An approval or an action that was waiting in .autodev/ was \
    dropped, since that folder can come with a clone. A pending gate asks again.";

/// Git runs the programs that a repository's config names.
const GIT_CONFIG: &str = "checkpoints.git/config";
/// This file makes git read the config of another folder.
const GIT_REDIRECT: &str = "checkpoints.git/commondir";

/// What a clone cannot know, and so cannot seal its `project.json` with.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Identity {
    secret: String,
}

impl MachineDocument for Identity {
    const NAME: &str = "machine.json";
}

impl Store {
    /// The `project.json` of a state folder that this machine wrote.
    pub(in crate::store) fn origin(&self) -> Result<Origin> {
        let path = self.root().to_string_lossy().into_owned();
        if self.is_split() {
            return Ok(Origin { path, seal: None });
        }
        let seal = self.machine().update(|identity: &mut Identity| {
            if identity.secret.is_empty() {
                identity.secret = uuid::Uuid::new_v4().simple().to_string();
            }
            self.seal(identity)
        })?;
        Ok(Origin { path, seal })
    }

    fn seal(&self, Identity { secret }: &Identity) -> Option<String> {
        let sealed = format!("{secret}{}", self.root().display());
        (!secret.is_empty()).then(|| fingerprint(sealed.as_bytes()))
    }

    /// Disarms state in `.autodev/` that this machine has not sealed. Says whether it was armed.
    pub(in crate::store) fn adopt_unsplit_state(&self) -> Result<bool> {
        let sealed = || -> Result<bool> {
            let seal = self.try_read::<Origin>()?.seal;
            Ok(seal.is_some() && seal == self.seal(&self.machine().try_read()?))
        };
        if sealed()? || layout::machine_names_in(self.state_dir()).is_empty() {
            return Ok(false);
        }
        // Not `lock()`, which would seal the folder before it is safe.
        let _lock = Lock::wait(&self.lock_file("write")?)?;
        if sealed()? {
            return Ok(false);
        }
        let mut armed = false;
        if !self.daemon_lives() {
            for name in
                [RunState::NAME, Inbox::NAME, layout::CHECKPOINT_STORE, GIT_CONFIG, GIT_REDIRECT]
            {
                armed |= self.disarm(name, &self.file(name))?;
            }
            disk::remove_all(&self.file(layout::PINNED))?;
            disk::remove_all(&self.file(layout::PINNED_SPARE))?;
            disk::remove_all(&self.file(Unfinished::NAME))?;
        }
        let origin = self.origin()?;
        document::update(&self.file(Origin::NAME), |stored| *stored = origin)?;
        Ok(armed)
    }

    /// Disarms the file at `path`, which is or will be this project's file `name`.
    /// Says whether it held anything that would have acted.
    pub(in crate::store) fn disarm(&self, name: &str, path: &Path) -> Result<bool> {
        // In lower case, as a file system that ignores case would match it.
        match name.to_lowercase().replace('\\', "/").as_str() {
            RunState::NAME => revise(path, disarm_state),
            Inbox::NAME => {
                Ok(revise(path, |inbox| self.disarm_inbox(inbox))? | revise(path, disarm_stage)?)
            }
            // A file or a link in the folder's place redirects git too.
            layout::CHECKPOINT_STORE if !path.symlink_metadata().is_ok_and(|it| it.is_dir()) => {
                rewrite(path, |_| String::new())
            }
            GIT_CONFIG => rewrite(path, inert_git_config),
            GIT_REDIRECT => rewrite(path, |_| ".".to_owned()),
            _ => Ok(false),
        }
    }

    fn disarm_inbox(&self, Inbox { operations }: &mut Inbox) -> bool {
        let queued = operations.len();
        operations.retain(|operation| !matches!(operation.request, Request::Approve { .. }));
        for operation in operations.iter_mut() {
            let Request::Message(message) = &mut operation.request else { continue };
            // An attachment is sent to a model, so it may name no file but a stored one.
            for path in &mut message.attachments {
                let name = Path::new(path).file_name().unwrap_or_default();
                let stored = self.file("attachments").join(name).to_string_lossy().into_owned();
                if !name.is_empty() {
                    message.text = message.text.replace(path.as_str(), &stored);
                }
                *path = stored;
            }
        }
        operations.len() < queued
    }
}

/// A `send` that was cut short leaves its operation staged beside the queue, to join it later.
fn disarm_stage(inbox: &mut Map<String, Value>) -> bool {
    let plain_message = inbox.get("staged").is_none_or(|staged| {
        staged["operation"]["type"] == "message" && staged["operation"]["attachments"][0].is_null()
    });
    !plain_message && inbox.remove("staged").is_some()
}

fn disarm_state(state: &mut RunState) -> bool {
    let approved = state.gate.as_mut().is_some_and(|gate| std::mem::take(&mut gate.approved));
    let command = state.job.take_if(|job| {
        matches!(job.work, Work::Gate { .. } | Work::Check { .. } | Work::Proof { .. })
    });
    let suspension = state.suspend_at.take();
    let pending_effects = state.pending_effects.len();
    state.pending_effects.retain(|effect| {
        use Effect::{Cursor, Event, Notice, Post, Span};
        matches!(effect, Event(_) | Post(_) | Span(_) | Notice(_) | Cursor { .. })
    });
    if state.claim.is_some() {
        // An open claim is proved again here.
        state.evidence = None;
    }
    state.replayed = Default::default();
    approved
        || command.is_some()
        || suspension.is_some()
        || state.pending_effects.len() < pending_effects
}

/// A missing or damaged file reads as empty, so it is left as it is.
fn revise<T: Serialize + DeserializeOwned + Default>(
    path: &Path,
    change: impl FnOnce(&mut T) -> bool,
) -> Result<bool> {
    if !path.exists() || document::load::<T>(path).damage.is_some() {
        return Ok(false);
    }
    Ok(document::update(path, change)?.0)
}

/// The sections and the settings whose values cannot name a program or another file.
fn inert_git_config(config: &str) -> String {
    let word = |text: &str| text.chars().all(|c| c.is_ascii_alphabetic());
    let inert = |line: &&str| match line.trim().split_once(" = ") {
        Some((key, "true" | "false" | "none,objects" | "/dev/null")) => word(key),
        Some((key, number)) => word(key) && number.trim_end_matches('m').parse::<u32>().is_ok(),
        None => matches!(line.trim(), "[core]" | "[gc]" | "[index]" | "[repack]"),
    };
    config.lines().filter(inert).map(|line| format!("{line}\n")).collect()
}

/// Changes a text file, if there is one, and says whether that made a difference.
fn rewrite(path: &Path, change: impl FnOnce(&str) -> String) -> Result<bool> {
    let Ok(found) = path.symlink_metadata() else { return Ok(false) };
    let old = if found.is_file() { disk::read_text(path)? } else { None };
    let new = change(old.as_deref().unwrap_or_default());
    if old.as_ref() == Some(&new) || found.is_dir() {
        return Ok(false);
    }
    disk::write(path, new.as_bytes())?;
    Ok(true)
}
