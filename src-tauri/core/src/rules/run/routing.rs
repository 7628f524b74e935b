//! Choosing a provider for a turn, past those that are limited, down or logged out.

use super::step::Step;
use crate::model::{
    Block, BlockCause, DEFAULT_MODEL, Level, Participant, Stop, StopKind, Timestamp, WaitCause,
    limit_covers, limit_key, text,
};

/// Two failures bring a fresh session, so the third is not the session's fault.
const FAILURES_BEFORE_FALLBACK: u32 = 3;
const FAILING_SECONDS: f64 = 30.0 * 60.0;

pub(super) enum Route<'a> {
    Open(&'a str),
    /// All are blocked, and this one is the first to be worth another try.
    Later(&'a str, Block, Timestamp),
    /// None will work before the user does something.
    Closed(Stop),
}

impl Step<'_> {
    /// What stands in the way of `member` on `provider`: for all its models, or for this one.
    fn obstacle(&self, member: &Participant, provider: &str) -> Option<Block> {
        let is_own = member.provider.as_deref() == Some(provider);
        let model = match &member.model {
            Some(model) if is_own => model,
            _ => DEFAULT_MODEL,
        };
        let own = self.state.blocked.iter().map(|(key, block)| (key, block.clone()));
        let shared = self.facts.limited.iter().map(|(key, until)| {
            let block = Block {
                cause: BlockCause::Limit,
                since: self.now,
                until: Some(*until),
                tries: 0,
                message: format!("{key} is at its usage limit."),
                fix: None,
            };
            (key, block)
        });
        let holds = |(key, block): &(&String, Block)| {
            limit_covers(key, provider, model) && block.until.is_none_or(|until| until > self.now)
        };
        let blocks = own.chain(shared).filter(holds).map(|(_, block)| block);
        blocks.min_by_key(|block| block.cause == BlockCause::Failing)
    }

    pub(super) fn route<'p>(&self, member: &'p Participant) -> Route<'p> {
        let mut blocks = Vec::new();
        for provider in member.providers() {
            match self.obstacle(member, provider) {
                None => return Route::Open(provider),
                Some(block) => blocks.push((provider, block)),
            }
        }
        // With nothing better to wait for, those that keep failing are tried in turn.
        let waits = blocks
            .iter()
            .any(|(_, block)| matches!(block.cause, BlockCause::Limit | BlockCause::Outage));
        let failing =
            blocks.iter().filter(|(_, block)| block.cause == BlockCause::Failing && !waits);
        if let Some((provider, _)) = failing.min_by_key(|(_, block)| block.since) {
            return Route::Open(provider);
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
                let passed = passed.filter(|passed| passed != provider);
                if let Some(block) = passed.and_then(|passed| self.obstacle(member, &passed)) {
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

    /// Routes turns past `provider`, or only those that would use `model`.
    pub(super) fn block_at_limit(
        &mut self,
        provider: &str,
        model: Option<&str>,
        resets_at: Option<Timestamp>,
    ) {
        let key = limit_key(provider, model);
        self.block(&key, BlockCause::Limit, resets_at, format!("{key} is at its usage limit."));
        self.just_blocked = Some(provider.to_owned());
    }

    /// Counts a failed turn against its provider, which is left for a while after a few in a row.
    pub(super) fn count_failure_of(&mut self, provider: &str, id: &str) {
        let failures = self.state.counters.failing.entry(provider.to_owned()).or_default();
        *failures += 1;
        let failures = *failures;
        let has_fallback =
            self.member(id).is_some_and(|member| member.providers().any(|other| other != provider));
        if failures >= FAILURES_BEFORE_FALLBACK && has_fallback {
            let message = format!("{provider} failed {failures} turns in a row.");
            self.block(provider, BlockCause::Failing, Some(self.after(FAILING_SECONDS)), message);
            // Now, since the next turn begins only after a backoff.
            let route = self.member(id).map(|member| self.route(member));
            if let Some(Route::Open(next)) =
                route.filter(|route| !matches!(route, Route::Open(next) if *next == provider))
            {
                let message = format!(
                    "{provider} failed {failures} turns in a row. The turn goes to {next}."
                );
                self.log_of(id, Level::Warn, "failover.switched", message);
            }
            self.just_blocked = None;
        }
    }

    /// Routes turns past `provider` until the user has done what `fix` says.
    pub(super) fn block_until_fixed(&mut self, provider: &str, cause: String, fix: String) {
        self.block(provider, BlockCause::Unusable, None, cause);
        self.state.blocked.entry(provider.to_owned()).and_modify(|block| block.fix = Some(fix));
    }

    pub(super) fn unblock(&mut self, provider: &str) {
        self.state.counters.failing.remove(provider);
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
