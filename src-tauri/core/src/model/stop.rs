//! Why a run is at rest or waiting: a kind, a cause, and apart from those the advice for a terminal.

use serde::{Deserialize, Deserializer, Serialize};
use ts_rs::TS;

use super::{Level, Status, Timestamp};

/// The event that stopped the run or made it wait.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Reason {
    #[serde(rename = "type")]
    pub kind: String,
    /// The cause, and then the next step for a terminal.
    pub message: String,
    /// The cause alone.
    pub cause: String,
    pub ts: Timestamp,
    /// The config key whose limit was reached.
    pub key: Option<String>,
    /// Finer than `type`. A wait has none.
    pub stop: Option<StopKind>,
    /// The provider that cannot be used, or the program that is missing.
    pub subject: Option<String>,
}

macro_rules! stop_kinds {
    ($($kind:ident: $status:ident, $event:literal, $advice:literal;)*) => {
        /// Every way in which a run comes to rest. `rules/run/actions.rs` has each one's actions.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
        #[serde(rename_all = "snake_case")]
        pub enum StopKind {
            $($kind,)*
        }

        impl StopKind {
            pub(crate) const ALL: &[Self] = &[$(Self::$kind,)*];

            /// The status that it leads to, the type of its event, and the advice for a terminal.
            fn row(self) -> (Status, &'static str, &'static str) {
                match self {
                    $(Self::$kind => (Status::$status, $event, $advice),)*
                }
            }
        }
    };
}

stop_kinds! {
    Completed: Completed, "loop.completed", "Review it with `autodev diff`, then `autodev land`.";
    Stopped: Stopped, "loop.stopped", "Go on with `autodev start`.";
    Paused: Paused, "loop.paused", "Go on with `autodev resume`.";
    Interrupted: Interrupted, "loop.interrupted", "Go on with `autodev resume`.";
    Crashed: Crashed, "supervisor.giveup", "Then run `autodev start`.";
    AwaitingUser: AwaitingUser, "loop.awaiting_user", "Answer with `autodev send`.";
    Gated: Gated, "loop.gated", "See it with `autodev status`, then run `autodev approve` or `autodev deny`.";
    Ceiling: Paused, "loop.budget", "Raise it with `autodev config set KEY N`, then run `autodev resume`.";
    MaxTurns: Paused, "loop.max", "Raise it with `autodev config set KEY N`, then run `autodev resume`.";
    ShareSpent: Paused, "loop.budget", "It goes on with its backlog: see `autodev task report`.";
    StopTime: Paused, "loop.budget", "Go on with `autodev resume`.";
    ClaimsRefused: Paused, "loop.accept_exhausted", "Read why in `autodev thread`, steer with `autodev send`, then run `autodev resume`.";
    Stuck: Paused, "loop.stuck", "See `autodev checkpoints`, steer with `autodev send`, then run `autodev resume`.";
    OnlyTalk: Paused, "loop.talk_exhausted", "Read `autodev thread`, steer with `autodev send`, then run `autodev resume`.";
    WaitExpired: Paused, "loop.wait_expired", "Go on with `autodev resume`.";
    Silent: Paused, "loop.silent_participant", "Check its role and run `autodev doctor`, then `autodev resume`.";
    Failures: Paused, "loop.infra_giveup", "Fix that, then run `autodev resume`.";
    NoTeam: Paused, "loop.no_team", "Run `autodev init` to add a team, then run `autodev resume`.";
    NoWorker: Paused, "loop.no_team", "Add one who works with `autodev team add`, then run `autodev resume`.";
    NoCli: Paused, "loop.no_team", "Run `autodev doctor` to see how to install one, then run `autodev resume`.";
    ProviderUnusable: Paused, "loop.paused", "Then run `autodev resume`.";
    DiskFull: Paused, "loop.paused", "Free some space, then run `autodev resume`.";
    Untrusted: Paused, "loop.paused", "Run `autodev trust` to see what would run, and to allow it.";
    NoSandbox: Paused, "loop.paused", "Or go without it: `autodev config set sandbox.mode off`. Then run `autodev resume`.";
    GaveUp: Paused, "loop.gave_up", "Steer with `autodev send`, then run `autodev resume`.";
    CheckMissing: Paused, "loop.check_missing", "Install it, or change the check with `autodev config set checks`, then run `autodev resume`.";
}

impl StopKind {
    pub(crate) fn status(self) -> Status {
        self.row().0
    }

    pub(crate) fn event_type(self) -> &'static str {
        self.row().1
    }

    pub(crate) fn level(self) -> Level {
        match self {
            Self::Failures | Self::Crashed => Level::Error,
            _ if self.status() == Status::Paused => Level::Warn,
            _ => Level::Info,
        }
    }

    fn advice(self, key: Option<&str>) -> String {
        self.row().2.replace("KEY", key.unwrap_or("KEY"))
    }
}

/// One coming to rest.
#[derive(Clone, Debug)]
pub(crate) struct Stop {
    pub kind: StopKind,
    pub cause: String,
    pub key: Option<&'static str>,
    pub subject: Option<String>,
    /// A step of its own, which goes before the kind's advice.
    pub fix: Option<String>,
}

impl Stop {
    pub fn new(kind: StopKind, cause: impl Into<String>) -> Self {
        Self { kind, cause: cause.into(), key: None, subject: None, fix: None }
    }

    pub fn by_user() -> Self {
        Self::new(StopKind::Stopped, "You stopped the run, and its work so far is kept.")
    }

    pub fn key(self, key: &'static str) -> Self {
        Self { key: Some(key), ..self }
    }

    pub fn about(self, subject: &str) -> Self {
        Self { subject: Some(subject.to_owned()), ..self }
    }

    /// The next step, for a terminal.
    pub fn advice(&self) -> String {
        let fix = self.fix.iter().cloned();
        fix.chain([self.kind.advice(self.key)]).collect::<Vec<_>>().join(" ")
    }

    pub fn reason(&self, ts: Timestamp) -> Reason {
        Reason {
            kind: self.kind.event_type().to_owned(),
            message: format!("{} {}", self.cause, self.advice()),
            cause: self.cause.clone(),
            ts,
            key: self.key.map(str::to_owned),
            stop: Some(self.kind),
            subject: self.subject.clone(),
        }
    }
}

impl Reason {
    pub(crate) fn of_wait(kind: &str, message: &str, ts: Timestamp) -> Self {
        let (kind, message) = (kind.to_owned(), message.to_owned());
        Self { kind, cause: message.clone(), message, ts, ..Self::default() }
    }

    /// The step of its own, which stands between the cause and the kind's advice.
    pub(crate) fn fix(&self) -> &str {
        let advice = self.stop.map(|kind| kind.advice(self.key.as_deref())).unwrap_or_default();
        let rest = self.message.strip_prefix(&self.cause).unwrap_or_default();
        rest.strip_suffix(&advice).unwrap_or(rest).trim()
    }

    /// With its kind and cause, if it has only a message: so has one from the event log, and one
    /// that release 9a89d18 stored. The advice in the message tells kinds of one type apart.
    pub(crate) fn completed(self) -> Self {
        if !self.cause.is_empty() {
            return self;
        }
        let mut kinds = StopKind::ALL.iter().filter(|kind| kind.event_type() == self.kind);
        let advised = kinds.clone().filter_map(|kind| {
            let (cause, _) = self.message.rsplit_once(&kind.advice(self.key.as_deref()))?;
            Some((Some(*kind), cause.trim_end()))
        });
        // One kind's advice can be the end of another's.
        let advised = advised.min_by_key(|(_, cause)| cause.len());
        let (stop, cause) = advised.unwrap_or((kinds.next().copied(), &self.message));
        Self { stop, cause: cause.to_owned(), ..self }
    }

    pub(super) fn read_stored<'de, D: Deserializer<'de>>(
        stored: D,
    ) -> Result<Option<Self>, D::Error> {
        Ok(Option::<Self>::deserialize(stored)?.map(Self::completed))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_message_gives_back_its_kind_and_its_cause() {
        for kind in StopKind::ALL {
            let whole =
                Stop::new(*kind, "It happened.").key("limits.maxTurns").reason(Timestamp::MIN_UTC);
            let bare = Reason { cause: String::new(), stop: None, ..whole.clone() };
            assert_eq!(bare.completed(), whole);
        }
    }
}
