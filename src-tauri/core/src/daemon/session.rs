//! A participant's session on its provider: when it is resumed, and what is kept of it.

use super::context::JobContext;
use crate::model::{Level, OpenTurn, Outcome, Session, text};
use crate::prompt::Told;
use crate::store::fingerprint;
use crate::store::project::files::{OwnedSession, Sessions};

/// An API can reject a session's history for good, and only a fresh session shows whether it has.
const FAILURES: u32 = 2;

pub(super) struct KeptSession<'a> {
    context: &'a JobContext,
    open: &'a OpenTurn,
    /// What the participant's last turn on this provider left, if the turn goes on from there.
    earlier: Option<OwnedSession>,
}

impl<'a> KeptSession<'a> {
    pub fn of(context: &'a JobContext, open: &'a OpenTurn) -> Self {
        let earlier = context.store.read::<Sessions>().0.remove(&open.participant);
        let mut kept = Self { context, open, earlier };
        kept.earlier.take_if(|earlier| earlier.provider != open.provider || open.audit);
        if let Some(why) = kept.why_not_resumed() {
            let message = format!("{} gets a fresh session, {why}.", open.participant);
            context.store.note(Level::Info, "turn.session_renewed", message);
            kept.earlier = None;
        }
        kept
    }

    fn why_not_resumed(&self) -> Option<String> {
        let OwnedSession { turns, failures, .. } = self.resumed()?;
        if *failures >= FAILURES {
            return Some(format!("since {failures} turns in a row failed in the last one"));
        }
        let limit = self.context.setup.settings.limits.session_turns?;
        (*turns >= limit).then(|| format!("after {}", text::counted(*turns, "turn")))
    }

    /// A provider without sessions leaves an entry too, which has no id.
    fn resumed(&self) -> Option<&OwnedSession> {
        self.earlier.as_ref().filter(|earlier| !earlier.session.id.is_empty())
    }

    pub fn to_resume(&self) -> Option<&Session> {
        self.resumed().map(|earlier| &earlier.session)
    }

    /// No turn has ended well in it.
    pub fn is_new(&self) -> bool {
        self.earlier.as_ref().is_none_or(|earlier| earlier.goal.is_empty())
    }

    pub fn told(&self) -> Told {
        self.resumed().map(|earlier| earlier.told.clone()).unwrap_or_default()
    }

    /// What the session has not read of `goal`, if all that it has read still stands.
    pub fn unread<'g>(&self, goal: &'g str) -> Option<&'g str> {
        let earlier = self.resumed()?;
        let is_read = |text: &str| fingerprint(text.as_bytes()) == earlier.goal;
        if is_read(goal) {
            return Some("");
        }
        goal.split_at_checked(earlier.goal_bytes)
            .filter(|(read, _)| is_read(read))
            .map(|(_, new)| new)
    }

    /// Stores the session of a turn that is under way.
    pub fn began(&self, session: Session) {
        self.store(Some(self.entry(session)));
    }

    /// Stores what a turn leaves. `told` is what its prompt held.
    pub fn ended(&self, session: Option<Session>, outcome: &Outcome, goal: &str, told: Told) {
        let session = session.or_else(|| self.to_resume().cloned());
        let cut = self.context.keeper.is_cut();
        let entry = match (outcome, session) {
            (Outcome::SessionLost { .. }, _) if !cut => return self.store(None),
            (Outcome::Done, session) if !cut => {
                let entry = self.entry(session.unwrap_or_default());
                OwnedSession {
                    goal: fingerprint(goal.as_bytes()),
                    goal_bytes: goal.len(),
                    told,
                    turns: entry.turns.saturating_add(1),
                    failures: 0,
                    ..entry
                }
            }
            (_, None) => return,
            (_, Some(session)) => {
                let mut entry = self.entry(session);
                let failed = matches!(outcome, Outcome::Failed { .. }) && !cut;
                entry.turns = entry.turns.saturating_add(cut.into());
                entry.failures = entry.failures.saturating_add(failed.into());
                entry
            }
        };
        self.store(Some(entry));
    }

    fn entry(&self, session: Session) -> OwnedSession {
        let same = self.earlier.clone().filter(|earlier| earlier.session.id == session.id);
        OwnedSession { provider: self.open.provider.clone(), session, ..same.unwrap_or_default() }
    }

    /// An audit's session is never resumed, so it is not kept.
    fn store(&self, entry: Option<OwnedSession>) {
        if self.open.audit {
            return;
        }
        let (store, id) = (&self.context.store, self.open.participant.clone());
        let kept = store.lock().and_then(|locked| {
            locked.update(|Sessions(sessions)| match entry {
                Some(entry) => drop(sessions.insert(id, entry)),
                None => drop(sessions.remove(&id)),
            })
        });
        // The next turn then starts a fresh session, which costs tokens and loses nothing.
        if let Err(error) = kept {
            store.note(Level::Warn, "step.error", format!("The session was not saved. {error}"));
        }
    }
}
