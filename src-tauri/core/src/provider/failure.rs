//! Tells a provider's errors apart. Only the text of an error event may be brought here,
//! never what a model or a tool wrote, and wording counts only where no field says enough.

use std::sync::LazyLock;

use chrono::{Local, NaiveDate, NaiveTime, TimeDelta};
use regex_lite::Regex;

use super::Call;
use crate::model::{DEFAULT_MODEL, Outcome, Timestamp, text};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Failure {
    Limit,
    /// A limit that leaves the other models free.
    ModelLimit,
    Outage,
    LoggedOut,
    NoCredit,
    SpendLimit,
    /// The vendor wants something of the account's owner.
    Account,
    CloudLogin,
    NoSuchModel,
    Overflow,
    Other,
}

/// The first that matches wins.
const WORDING: &[(Failure, &str)] = &[
    (
        Failure::Overflow,
        r"context (window|length|size)|prompt is too long|input token count|too many tokens in",
    ),
    (
        Failure::NoCredit,
        r"credit balance|insufficient (credit|balance|funds)|payment required|out of credits|no credits",
    ),
    // What Gemini CLI is told for a personal Google account.
    (Failure::LoggedOut, r"no longer supported for gemini code assist|unsupported_client"),
    (Failure::SpendLimit, r"spend(ing)?.(limit|cap)"),
    (
        Failure::Limit,
        r"(usage|rate|weekly|daily|monthly|hour|session).?limit|hit your .*limit|quota|too many requests|exhausted",
    ),
    (
        Failure::LoggedOut,
        r"unauthori[sz]ed|unauthenticated|authentication|api.?key|not logged in|(log|sign) ?in again|/login|refresh token|token.{0,20}expired",
    ),
    (
        Failure::Outage,
        r"connect|fetch.failed|network|timed? ?out|overloaded|capacity|high demand|unavailable|server.(had an )?error|bad gateway|socket hang up|enotfound|eai_again|econn|epipe|unreach|err_ssl|und_err|incomplete.json",
    ),
    (Failure::NoSuchModel, r"model.{0,80}(not found|not exist|not supported)"),
];

/// An HTTP status in the places where CLIs quote one, and not any number.
const STATUS: &str = r#"(?:^|status:? |http |error: |"code": ?)([45]\d\d)\b"#;
const DELAY: &str = r"(?:again|retry|resets?) (?:in|after) ((?:[\d.]+ ?[a-z]+[ ,]*)+)";
const DELAY_PART: &str = r"([\d.]+) ?(ms|mil|[dhms])";
const TIME: &str = r"again at (?:([a-z]{3}) (\d+)[a-z]*, (\d{4}) )?(\d+:\d\d [ap]m)";

impl Failure {
    pub fn of(status: Option<u64>, message: &str) -> Self {
        static PATTERNS: LazyLock<Vec<(Failure, Regex)>> = LazyLock::new(|| {
            WORDING
                .iter()
                .filter_map(|(failure, words)| Some((*failure, pattern(words)?)))
                .collect()
        });
        let message = text::first_chars(message, 2000);
        let quoted = || pattern(STATUS)?.captures(message)?[1].parse().ok();
        let worded = PATTERNS.iter().find(|(_, words)| words.is_match(message));
        let worded = worded.map_or(Self::Other, |found| found.0);
        match status.or_else(quoted) {
            // An empty account is often told with the status of a limit, but never resets.
            Some(429) if matches!(worded, Self::NoCredit | Self::SpendLimit) => worded,
            Some(401) => Self::LoggedOut,
            Some(402) => Self::NoCredit,
            Some(413) => Self::Overflow,
            Some(429) => Self::Limit,
            Some(408 | 500..=599) => Self::Outage,
            _ => worded,
        }
    }

    pub fn outcome(self, call: &Call, said: &str, resets_at: Option<Timestamp>) -> Outcome {
        let name = call.name();
        let message = quoted(call, said);
        let fix = match self {
            Self::Limit => return Outcome::Limited { resets_at, message, model: None },
            Self::ModelLimit => {
                let model = Some(call.model().unwrap_or(DEFAULT_MODEL).to_owned());
                return Outcome::Limited { resets_at, message, model };
            }
            Self::Outage => return Outcome::Outage { message },
            Self::Overflow => return Outcome::SessionLost { message },
            Self::Other => return Outcome::Failed { message },
            Self::LoggedOut => match call.vendor() {
                Some(vendor) => vendor.login_advice(),
                None => format!("Log in to {name} in a terminal."),
            },
            Self::NoCredit => format!("Add credit to the account that {name} uses."),
            Self::SpendLimit => format!("Raise the spend limit of the account that {name} uses."),
            Self::Account => {
                format!("Open {name} in a terminal, and do what it asks of your account.")
            }
            Self::CloudLogin => format!("Renew the login to the cloud account that {name} uses."),
            Self::NoSuchModel => format!(
                "Set `model` in .autodev/participants/{}.md to one that {name} offers.",
                call.participant.id
            ),
        };
        Outcome::Unusable { message, fix }
    }
}

/// A fault that only the user can fix, in a way that no [`Failure`] names.
pub fn unusable(call: &Call, said: &str, fix: &str) -> Outcome {
    Outcome::Unusable { message: quoted(call, said), fix: fix.to_owned() }
}

fn quoted(call: &Call, said: &str) -> String {
    format!("{}: {}", call.name(), text::headline(&said.replace('\n', " "), 500))
}

/// The reset that a message words as a delay, or as a time on this machine's clock.
pub fn reset_in(message: &str, now: Timestamp) -> Option<Timestamp> {
    let message = text::first_chars(message, 2000).to_lowercase();
    let after_delay = || now.checked_add_signed(delay(&message)?);
    after_delay().or_else(|| local_time(&message, now)).filter(|reset| *reset > now)
}

fn delay(message: &str) -> Option<TimeDelta> {
    let (delay, parts) = (pattern(DELAY)?.captures(message)?, pattern(DELAY_PART)?);
    let seconds = parts.captures_iter(&delay[1]).filter_map(|part| {
        let unit = match &part[2] {
            "d" => 86_400.0,
            "h" => 3600.0,
            "m" => 60.0,
            "s" => 1.0,
            _ => 0.001,
        };
        Some(part[1].parse::<f64>().ok()? * unit)
    });
    TimeDelta::try_milliseconds((seconds.sum::<f64>() * 1000.0) as i64)
}

fn local_time(message: &str, now: Timestamp) -> Option<Timestamp> {
    let found = pattern(TIME)?.captures(message)?;
    let day = match found.get(1) {
        Some(month) => {
            let day = format!("{} {} {}", month.as_str(), &found[2], &found[3]);
            NaiveDate::parse_from_str(&day, "%b %d %Y").ok()?
        }
        None => now.with_timezone(&Local).date_naive(),
    };
    let time = NaiveTime::parse_from_str(&found[4], "%I:%M %p").ok()?;
    Some(day.and_time(time).and_local_timezone(Local).latest()?.to_utc())
}

/// A time in seconds since 1970, as vendors give resets.
pub fn epoch(value: &serde_json::Value) -> Option<Timestamp> {
    Timestamp::from_timestamp(value.as_f64()? as i64, 0)
}

fn pattern(source: &str) -> Option<Regex> {
    Regex::new(&format!("(?i){source}")).ok()
}

#[cfg(test)]
mod tests {
    use chrono::TimeZone;

    use super::Failure::*;
    use super::*;

    #[test]
    fn a_status_wins_over_wording() {
        assert_eq!(Failure::of(Some(429), "Check your API key's plan"), Limit);
        assert_eq!(Failure::of(Some(503), "The quota service is down"), Outage);
        assert_eq!(Failure::of(None, "unexpected status 401: no quota for strangers"), LoggedOut);
        assert_eq!(Failure::of(None, r#"{"error":{"code":500,"message":"oops"}}"#), Outage);
    }

    #[test]
    fn wording_is_matched_loosely() {
        for (message, failure) in [
            ("You’ve hit your brand new limit.", Limit),
            ("RATE_LIMIT reached for this model", Limit),
            (
                "This client is no longer supported for Gemini Code Assist for individuals.",
                LoggedOut,
            ),
            ("Incorrect API key provided.", LoggedOut),
            ("Cannot connect to API: ECONNREFUSED", Outage),
            ("SERVER_ERROR", Outage),
            ("FETCH_FAILED", Outage),
            ("ECONNRESET", Outage),
            ("429 Your project has reached its spend limit.", SpendLimit),
            ("Selected model is at capacity.", Outage),
            ("Your credit balance is too low", NoCredit),
            ("This exceeds the maximum context length of 8192", Overflow),
            ("The model `gpt-x` does not exist", NoSuchModel),
            ("Line 429 of the schema is malformed", Other),
        ] {
            assert_eq!(Failure::of(None, message), failure, "{message}");
        }
    }

    #[test]
    fn resets_are_read_from_delays_and_local_times() {
        let local = |day, hour, minute| {
            Local.with_ymd_and_hms(2031, 1, day, hour, minute, 0).unwrap().to_utc()
        };
        let now = local(10, 9, 0);
        for (message, reset) in [
            ("Please try again in 1h.", Some(local(10, 10, 0))),
            ("Your quota will reset after 2h30m0s.", Some(local(10, 11, 30))),
            ("try again in 2 days 3 hours 5 minutes.", Some(local(12, 12, 5))),
            ("Please retry in 250ms.", Some(now + TimeDelta::milliseconds(250))),
            ("or try again at 6:05 PM.", Some(local(10, 18, 5))),
            ("or try again at Jan 22nd, 2031 1:00 AM.", Some(local(22, 1, 0))),
            ("or try again at 8:59 AM.", None),
            ("try again in 99999999999999999999 days", None),
            ("try again later", None),
        ] {
            assert_eq!(reset_in(message, now), reset, "{message}");
        }
    }
}
