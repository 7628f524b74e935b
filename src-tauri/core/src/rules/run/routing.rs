//! Choosing a provider for a turn, past those that are limited, down or logged out.

use super::step::Step;
use crate::model::{
    Block, BlockCause, Level, Participant, Stop, StopKind, Timestamp, WaitCause, text,
};

pub(super) enum Route<'a> {
    Open(&'a str),
    /// All are blocked, and this one is the first to be worth another try.
    Later(&'a str, Block, Timestamp),
    /// None will work before the user does something.
    Closed(Stop),
}

impl Step<'_> {
    fn obstacle(&self, provider: &str) -> Option<Block> {
        let own = self
            .state
            .blocked
            .get(provider)
            .filter(|block| block.until.is_none_or(|until| until > self.now));
        let shared = self.facts.limited.get(provider).filter(|until| **until > self.now);
        own.cloned().or(shared.map(|until| Block {
            cause: BlockCause::Limit,
            since: self.now,
            until: Some(*until),
            tries: 0,
            message: format!("{provider} is at its usage limit."),
            fix: None,
        }))
    }

    pub(super) fn route<'p>(&self, member: &'p Participant) -> Route<'p> {
        let mut blocks = Vec::new();
        for provider in member.providers() {
            match self.obstacle(provider) {
                None => return Route::Open(provider),
                Some(block) => blocks.push((provider, block)),
            }
        }
        let timed =
            blocks.iter().filter_map(|(provider, block)| Some((block.until?, *provider, block)));
        match (timed.min_by_key(|(until, ..)| *until), blocks.first()) {
            (Some((until, provider, block)), _) => Route::Later(provider, block.clone(), until),
            (None, Some((provider, block))) => {
                let stop = Stop::new(StopKind::ProviderUnusable, &block.message).about(provider);
                Route::Closed(Stop { fix: block.fix.clone(), ..stop })
            }
            (None, None) => {
                Route::Closed(Stop::new(StopKind::NoCli, format!("{} has no provider.", member.id)))
            }
        }
    }

    /// The provider that takes `member`'s turn. With none, the run now waits or is paused.
    pub(super) fn provider_for(&mut self, member: &Participant) -> Option<String> {
        let id = &member.id;
        match self.route(member) {
            Route::Open(provider) => {
                let (level, kind, passed) = match self.just_blocked.take() {
                    Some(blocked) => (Level::Warn, "failover.switched", Some(blocked)),
                    None => (
                        Level::Info,
                        "failover.routed",
                        member.providers().next().map(str::to_owned),
                    ),
                };
                if let Some(block) = passed.and_then(|passed| self.obstacle(&passed)) {
                    self.log_of(
                        id,
                        level,
                        kind,
                        format!("{} The turn goes to {provider}.", block.explanation()),
                    );
                }
                return Some(provider.to_owned());
            }
            Route::Later(provider, block, until) => {
                let time = text::clock_time(until, self.now);
                let message = format!(
                    "{} No other provider can take {id}'s turn, so the run waits and tries {provider} again at {time}.",
                    block.message
                );
                let (cause, kind) = match block.cause {
                    BlockCause::Limit => (WaitCause::Limit, "failover.exhausted"),
                    _ => (WaitCause::Outage, "provider.unreachable"),
                };
                self.wait_until(cause, until);
                self.give_reason(kind, &message);
                // An outage was logged when it began.
                if cause == WaitCause::Limit {
                    self.log_of(id, Level::Warn, kind, message);
                }
            }
            Route::Closed(stop) => self.rest(stop),
        }
        None
    }

    /// Routes turns past `provider`: until `resets_at` if that is known, else for a backoff.
    pub(super) fn block(
        &mut self,
        provider: &str,
        cause: BlockCause,
        resets_at: Option<Timestamp>,
        message: String,
    ) {
        let earlier = self.state.blocked.get(provider).filter(|block| block.cause == cause);
        let tries = earlier.map_or(0, |block| block.tries).saturating_add(1);
        if cause == BlockCause::Outage && earlier.is_none() {
            self.log(
                Level::Warn,
                "provider.unreachable",
                format!("{message} AutoDev keeps trying it."),
            );
        }
        let until = resets_at
            .filter(|at| *at > self.now)
            .unwrap_or(self.after(self.backoff(tries).max(0.01)));
        let until = (cause != BlockCause::Unusable).then_some(until);
        self.state.blocked.insert(
            provider.to_owned(),
            Block { cause, since: self.now, until, tries, message, fix: None },
        );
        self.just_blocked = Some(provider.to_owned());
    }

    /// Routes turns past `provider` until the user has done what `fix` says.
    pub(super) fn block_until_fixed(&mut self, provider: &str, cause: String, fix: String) {
        self.block(provider, BlockCause::Unusable, None, cause);
        self.state.blocked.entry(provider.to_owned()).and_modify(|block| block.fix = Some(fix));
    }

    pub(super) fn unblock(&mut self, provider: &str) {
        if self
            .state
            .blocked
            .remove(provider)
            .is_some_and(|block| block.cause == BlockCause::Outage)
        {
            self.log(Level::Info, "provider.reachable", format!("{provider} answers again."));
        }
    }
}
