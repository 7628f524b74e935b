//! What the words of a heading or an item say about it. They are English: a list in another
//! language is read by its shape alone.

/// Those that hardly ever begin anything but a piece of work.
const VERBS: &str = "add allow bump change clean configure convert create delete deprecate disable \
    document drop enable extract fix handle implement improve integrate introduce investigate make \
    migrate move optimise optimize port refactor remove rename replace rewrite show simplify speed \
    split switch translate update upgrade validate write";
/// After one of the verbs, these make it a rule or the words before a list.
const NO_OBJECTS: &str = "no nothing only sure these following below";
const NOTES: &str = "about assumptions background constraints context conventions description \
    details discoveries guidelines instructions intro introduction learnings links mind note notes \
    overview principles references remember rule rules summary";
const AROUND_NOTES: &str = "additional all and any apply are coding common each every few follow \
    following for general global ground house implementation important in keep of other please \
    project shared some style task tasks technical the them these this to";
const GROUPS: &str = "backlog bugs chores features fixes issues items later milestone next now \
    phase priority soon sprint stories tasks today todo todos tomorrow tonight week";
const CRITERIA: [&str; 10] = [
    "acceptance",
    "acceptance criteria",
    "acceptance tests",
    "completion checklist",
    "definition of done",
    "done means",
    "done when",
    "success criteria",
    "validation checklist",
    "verification checklist",
];
const DONE: [&str; 7] =
    ["already done", "complete", "completed", "completed tasks", "done", "finished", "shipped"];
const EXCLUDED: [&str; 5] = ["do not", "don t", "non goals", "out of scope", "won t do"];

/// What a heading, or the words before a list, announce.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// "Add CSV export".
    Work,
    /// "Tonight", "Phase 2".
    Group,
    /// "Rules for all tasks".
    Notes,
    /// "Done when".
    Criteria,
    /// "Completed".
    Done,
    /// "Out of scope".
    Excluded,
    Unknown,
}

/// How an item is marked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    None,
    Open,
    Ticked,
    /// `[-]` or `[~]`: cancelled to most programs, and begun to Kiro.
    Dashed,
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// The first words in lower case, less a number or an id such as `2.1` or `T004`.
fn words(text: &str) -> Vec<String> {
    let parts = text.split(|c: char| !c.is_alphanumeric());
    let words = parts.filter(|part| !part.is_empty() && !part.contains(char::is_numeric));
    words.take(12).map(str::to_lowercase).collect()
}

pub fn topic(title: &str) -> Topic {
    let words = words(title.split('(').next().unwrap_or_default());
    let name = words.join(" ");
    let has = |list: &str| words.iter().any(|word| is_in(list, word));
    if CRITERIA.contains(&&*name) {
        Topic::Criteria
    } else if DONE.contains(&&*name) {
        Topic::Done
    } else if EXCLUDED.contains(&&*name) {
        Topic::Excluded
    } else if is_work(title) {
        Topic::Work
    } else if has(NOTES) && words.iter().all(|it| is_in(NOTES, it) || is_in(AROUND_NOTES, it)) {
        Topic::Notes
    } else if has(GROUPS) || name == "to do" {
        Topic::Group
    } else {
        Topic::Unknown
    }
}

/// Whether it begins as a piece of work does, also after a prefix such as "Task 3:".
pub fn is_work(text: &str) -> bool {
    let begins = |text: &str| match &words(text)[..] {
        [verb, rest @ ..] => {
            is_in(VERBS, verb) && !rest.iter().take(2).any(|word| is_in(NO_OBJECTS, word))
        }
        [] => false,
    };
    match text.split_once(':') {
        Some((prefix, rest)) if prefix.contains(char::is_numeric) && !is_grouping(prefix) => {
            begins(text) || begins(rest)
        }
        _ => begins(text),
    }
}

/// Whether a heading says when its tasks are due, and not what they are about.
pub fn is_grouping(text: &str) -> bool {
    words(text).iter().any(|word| is_in(GROUPS, word))
}

/// Whether a line begins the criteria of a task, as "**Done when:** it builds" does.
pub fn opens_criteria(line: &str) -> bool {
    topic(line.split(':').next().unwrap_or_default()) == Topic::Criteria
}

/// Whether an item says of itself that it is no work: "Note: …", or "Rules:" above some.
pub fn opens_note(item: &str) -> bool {
    let name = words(item.split(':').next().unwrap_or_default()).join(" ");
    is_in("note notes rule rules", &name)
}

pub fn addresses_all(text: &str) -> bool {
    let text = text.to_lowercase();
    ["all tasks", "all the tasks", "each task", "every task"].iter().any(|it| text.contains(it))
}

/// Whether a line announces what follows it, as "Tonight:" and "**Tonight**" do.
pub fn is_label(line: &str) -> bool {
    let line = line.trim_end();
    let bold = line.strip_prefix("**").and_then(|rest| rest.strip_suffix("**"));
    line.trim_end_matches(['*', '_']).ends_with(':') || bold.is_some_and(|it| !it.contains("**"))
}

/// The checkbox that `text` begins with, and what follows it.
pub fn unboxed(text: &str) -> (Mark, &str) {
    if let Some(rest) = text.strip_prefix(['☐', '□']) {
        return (Mark::Open, rest.trim_start());
    }
    if let Some(rest) = text.strip_prefix(['☑', '☒']) {
        return (Mark::Ticked, rest.trim_start_matches('\u{fe0f}').trim_start());
    }
    let parts = text.strip_prefix('[').and_then(|rest| rest.split_once(']'));
    // `[x](…)` is a link.
    let Some((inside, rest)) = parts.filter(|(_, rest)| !rest.starts_with('(')) else {
        return (Mark::None, text);
    };
    let mark = match inside.trim().trim_end_matches('\u{fe0f}') {
        "" | "/" | ">" | "!" | "?" => Mark::Open,
        "x" | "X" | "✓" | "✔" | "✅" => Mark::Ticked,
        "-" | "~" => Mark::Dashed,
        _ => return (Mark::None, text),
    };
    // Kiro marks what is optional with a star.
    (mark, rest.strip_prefix("* ").unwrap_or(rest).trim_start())
}

/// Whether it is marked as done in another way than by its checkbox.
pub fn is_crossed_off(title: &str) -> bool {
    const TICKS: [char; 3] = ['✅', '✓', '✔'];
    let title = title.trim_end_matches('\u{fe0f}');
    if title.starts_with(TICKS) || title.ends_with(TICKS) || title.starts_with("DONE ") {
        return true;
    }
    let struck = title.trim_start_matches('*').strip_prefix("~~");
    let Some((_, rest)) = struck.and_then(|rest| rest.split_once("~~")) else {
        let lower = title.to_lowercase();
        return lower.starts_with("done:")
            || lower.ends_with("(done)")
            || lower.ends_with("[done]");
    };
    // "~~Redis~~ Memcached for the cache" is a correction.
    let next = words(rest).into_iter().next().unwrap_or_default();
    !rest.trim_start().starts_with(char::is_alphanumeric) || is_in("done fixed merged", &next)
}
