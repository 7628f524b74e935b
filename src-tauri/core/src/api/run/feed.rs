//! Reading the event log.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::api::Project;
use crate::model::{Event, Level, Result};
pub use crate::store::project::events::LogPosition;

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct FeedFilter {
    /// This level and those above it.
    pub level: Option<Level>,
    /// A type such as `loop.budget`, or a family such as `loop`.
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub participant: Option<String>,
    /// Only errors, and checks, turns and gates that failed.
    pub failures: Option<bool>,
    /// Text in the type, the task, the message or the data, in any case and with or without backticks.
    pub search: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct FeedQuery {
    pub filter: Option<FeedFilter>,
    /// A page's `newer`: gives the oldest events since. Without it, the newest events are given.
    pub after: Option<LogPosition>,
    /// A page's `older`: gives the events just before that page.
    pub before: Option<LogPosition>,
    /// 200 unless given, and 1,000 at most.
    pub limit: Option<usize>,
}

#[derive(Debug, Serialize, TS)]
pub struct FeedPage {
    /// Oldest first.
    pub events: Vec<Event>,
    /// Where older events may be, unless the log's start was reached.
    pub older: Option<LogPosition>,
    /// How far the log was read; `None` while it is empty.
    pub newer: Option<LogPosition>,
}

impl FeedFilter {
    pub(crate) fn matches(&self, event: &Event) -> bool {
        let in_family = |family: &String| {
            let rest = event.kind.strip_prefix(family.trim_end_matches(['.', '*']));
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        let says = |search: &String| {
            let own = [&event.kind, &event.message].into_iter().chain(&event.task);
            let data = event.data.iter().filter_map(|data| data.as_object()).flatten();
            let mut texts = own.map(String::as_str).chain(data.filter_map(|(_, it)| it.as_str()));
            // A window draws what is between backticks as code, and hides the backticks.
            let as_shown = |text: &str| text.replace('`', "").to_lowercase();
            texts.any(|text| as_shown(text).contains(as_shown(search).trim()))
        };
        let is_failure = event.level == Level::Error || event.kind.ends_with("failed");
        self.level.is_none_or(|level| event.level >= level)
            && (is_failure || self.failures != Some(true))
            && self.kind.as_ref().is_none_or(in_family)
            && (self.participant.is_none() || self.participant == event.role)
            && self.search.as_ref().is_none_or(says)
    }
}

pub fn page(project: &Project, query: FeedQuery) -> Result<FeedPage> {
    let (filter, limit) =
        (query.filter.unwrap_or_default(), query.limit.unwrap_or(200).clamp(1, 1000));
    let (log, forward) = (project.store.events(), query.after.is_some());
    let entries: Box<dyn Iterator<Item = _>> = match &query.after {
        Some(after) => Box::new(log.after(Some(after))),
        None => Box::new(log.before(query.before.as_ref())),
    };
    let mut page = FeedPage { events: Vec::new(), older: None, newer: query.after };
    for entry in entries {
        if forward || page.newer.is_none() {
            page.newer = Some(entry.end);
        }
        page.events.extend(Some(entry.event).filter(|event| filter.matches(event)));
        if page.events.len() == limit {
            page.older = (!forward).then_some(entry.start);
            break;
        }
    }
    if !forward {
        page.events.reverse();
    }
    Ok(page)
}
