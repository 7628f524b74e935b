//! Where money and time went.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Changes, Timestamp};

/// What one turn used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct Usage {
    /// `None` when the provider does not say.
    pub cost_usd: Option<f64>,
    /// A subscription covers it, so it is not billed.
    pub covered: bool,
    /// Cached tokens included.
    pub input_tokens: u64,
    pub output_tokens: u64,
}

impl Usage {
    /// What stands of a turn's `charge`, given that it reported this.
    pub(crate) fn unsettled(&self, charge: f64) -> Option<f64> {
        (self.cost_usd.is_none() && !self.covered && charge > 0.0).then_some(charge)
    }

    /// Both together, with whatever cost is known.
    pub(crate) fn plus(self, other: Self) -> Self {
        Self {
            cost_usd: self.cost_usd.into_iter().chain(other.cost_usd).reduce(|a, b| a + b),
            covered: self.covered || other.covered,
            input_tokens: self.input_tokens.saturating_add(other.input_tokens),
            output_tokens: self.output_tokens.saturating_add(other.output_tokens),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct Spend {
    /// Billed dollars, of the turns that reported a cost.
    pub cost_usd: f64,
    /// What the use covered by a subscription would have cost.
    pub covered_usd: f64,
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// Turns whose cost is unknown, and so is missing from `cost_usd`.
    pub unpriced_turns: u64,
    /// What such turns count as against the ceiling, on top of `cost_usd`.
    #[serde(skip_serializing_if = "is_nothing")]
    #[ts(as = "Option<f64>", optional)]
    pub assumed_usd: f64,
}

pub(super) fn is_nothing(usd: &f64) -> bool {
    *usd == 0.0
}

/// In whole billionths, so that ten turns of $0.10 reach a ceiling of $1.
fn sum(total: f64, cost: f64) -> f64 {
    ((total + cost.clamp(0.0, 1e9)) * 1e9).round() / 1e9
}

impl Spend {
    /// Billed dollars. A cost that no provider reported is never shown as nothing.
    pub fn describe_cost(&self) -> String {
        match self.unpriced_turns {
            0 => super::text::dollars(self.cost_usd),
            _ if self.cost_usd > 0.0 => {
                format!("{} + unknown", super::text::dollars(self.cost_usd))
            }
            _ => "unknown".to_owned(),
        }
    }

    pub(crate) fn add(&mut self, usage: &Usage) {
        match usage.cost_usd {
            Some(cost) if usage.covered => self.covered_usd = sum(self.covered_usd, cost),
            Some(cost) => self.cost_usd = sum(self.cost_usd, cost),
            None => self.unpriced_turns += 1,
        }
        self.input_tokens = self.input_tokens.saturating_add(usage.input_tokens);
        self.output_tokens = self.output_tokens.saturating_add(usage.output_tokens);
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        self.with(other, |a, b| a + b, u64::saturating_add)
    }

    pub(crate) fn minus(self, other: Self) -> Self {
        self.with(other, |a, b| a - b, u64::saturating_sub)
    }

    /// Each figure of it, or of `other` where that is higher.
    pub(crate) fn at_least(self, other: Self) -> Self {
        self.with(other, f64::max, u64::max)
    }

    fn with(self, other: Self, dollars: fn(f64, f64) -> f64, count: fn(u64, u64) -> u64) -> Self {
        Self {
            cost_usd: sum(0.0, dollars(self.cost_usd, other.cost_usd)),
            covered_usd: sum(0.0, dollars(self.covered_usd, other.covered_usd)),
            assumed_usd: sum(0.0, dollars(self.assumed_usd, other.assumed_usd)),
            input_tokens: count(self.input_tokens, other.input_tokens),
            output_tokens: count(self.output_tokens, other.output_tokens),
            unpriced_turns: count(self.unpriced_turns, other.unpriced_turns),
        }
    }

    /// What `limits.maxCostUsd` bounds.
    pub fn counted_usd(&self) -> f64 {
        sum(self.cost_usd, self.assumed_usd)
    }

    /// The words before the counted dollars, which say so if part of them is a guess.
    pub(crate) fn verb(&self) -> &'static str {
        if self.assumed_usd > 0.0 { "spent an estimated" } else { "spent" }
    }

    pub fn tokens(&self) -> u64 {
        self.input_tokens.saturating_add(self.output_tokens)
    }
}

/// One stretch of a run, and one line of `turns.jsonl`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Span {
    /// For a turn, what its posts hold in `turn`.
    pub id: String,
    pub kind: SpanKind,
    pub started_at: Timestamp,
    pub ended_at: Timestamp,
    /// Time awake, which leaves out any sleep in between.
    pub seconds: f64,
    /// A turn that ended well, or a command that passed.
    #[serde(default)]
    pub ok: bool,
    /// It went wrong by itself. A usage limit, an outage or a stop is no failure.
    #[serde(default)]
    pub failed: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub participant: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub provider: Option<String>,
    /// The first line of a turn's post, a command, or the reason for a wait.
    #[serde(default)]
    pub label: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub usage: Option<Usage>,
    /// What a turn whose cost is unknown counts as against the ceiling.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub assumed_usd: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub changes: Option<Changes>,
    /// What confined it, if anything did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sandbox: Option<super::Confined>,
}

impl Span {
    /// What it shows of the price of a turn on its provider, if anything.
    fn price(&self) -> Option<f64> {
        match self.usage? {
            Usage { covered: true, .. } => Some(0.0),
            Usage { cost_usd: Some(cost), .. } if cost > 0.0 => Some(cost.min(1e9)),
            _ => self.ok.then_some(0.0),
        }
    }

    pub(crate) fn new(
        id: String,
        kind: SpanKind,
        started_at: Timestamp,
        ended_at: Timestamp,
        seconds: f64,
    ) -> Self {
        let seconds = (seconds * 1e3).ceil() / 1e3;
        Self { id, kind, started_at, ended_at, seconds, ..Self::default() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum SpanKind {
    #[default]
    Turn,
    Audit,
    Check,
    Gate,
    Limited,
    Waiting,
}

/// The sum of a run's spans.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Totals {
    /// Turns that ended well.
    pub turns: u64,
    pub spend: Spend,
    pub seconds: Seconds,
    pub participants: BTreeMap<String, Share>,
    pub sandbox: super::Tally,
    /// How many spans are summed here, to compare with `turns.jsonl`.
    pub spans: u64,
    /// By provider, its dearest billed turn. It is 0 for one that has shown that it bills nothing.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub dearest: BTreeMap<String, f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Seconds {
    pub working: f64,
    pub checking: f64,
    pub limited: f64,
    pub waiting: f64,
}

impl Seconds {
    /// What `limits.maxRuntimeMinutes` bounds.
    pub fn runtime(&self) -> f64 {
        self.working + self.checking
    }
}

/// One participant's part of a run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct Share {
    pub turns: u64,
    pub seconds: f64,
    pub spend: Spend,
    /// The providers on which it worked.
    pub providers: Vec<String>,
}

impl Totals {
    /// Raises each figure that a ceiling bounds to what `other` has, if that is more.
    pub fn raise_to(&mut self, mut other: Self) {
        if other.spans > self.spans {
            std::mem::swap(self, &mut other);
        }
        let (own, spend) = (&mut self.spend, other.spend);
        own.cost_usd = own.cost_usd.max(spend.cost_usd);
        own.assumed_usd = own.assumed_usd.max(spend.assumed_usd);
        own.input_tokens = own.input_tokens.max(spend.input_tokens);
        own.output_tokens = own.output_tokens.max(spend.output_tokens);
        self.turns = self.turns.max(other.turns);
        if other.seconds.runtime() > self.seconds.runtime() {
            self.seconds = other.seconds;
        }
        for (provider, price) in other.dearest {
            self.dearest.entry(provider).or_insert(price);
        }
    }

    pub fn add(&mut self, span: &Span) {
        self.spans += 1;
        self.sandbox.add(span);
        *match span.kind {
            SpanKind::Turn | SpanKind::Audit | SpanKind::Gate => &mut self.seconds.working,
            SpanKind::Check => &mut self.seconds.checking,
            SpanKind::Limited => &mut self.seconds.limited,
            SpanKind::Waiting => &mut self.seconds.waiting,
        } += span.seconds;
        let (SpanKind::Turn | SpanKind::Audit, Some(id)) = (span.kind, &span.participant) else {
            return;
        };
        let share = self.participants.entry(id.clone()).or_default();
        share.seconds += span.seconds;
        share.turns += u64::from(span.ok);
        self.turns += u64::from(span.ok);
        if let Some(usage) = &span.usage {
            share.spend.add(usage);
            self.spend.add(usage);
        }
        for spend in [&mut share.spend, &mut self.spend] {
            spend.assumed_usd = sum(spend.assumed_usd, span.assumed_usd.unwrap_or(0.0));
        }
        if let Some((provider, price)) = span.provider.clone().zip(span.price()) {
            let dearest = self.dearest.entry(provider).or_default();
            *dearest = dearest.max(price);
        }
        let worked = span.ok || span.changes.as_ref().is_some_and(Changes::any);
        if worked
            && let Some(provider) = &span.provider
            && !share.providers.contains(provider)
        {
            share.providers.push(provider.clone());
        }
    }
}
