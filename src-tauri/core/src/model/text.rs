//! Cutting and wording text for people.

use chrono::Local;

use super::Timestamp;

/// The first `chars` characters of `text`.
pub(crate) fn first_chars(text: &str, chars: usize) -> &str {
    text.char_indices().nth(chars).map_or(text, |(end, _)| &text[..end])
}

/// The first line that says something, ended by an ellipsis if it is longer than `chars`.
pub fn headline(text: &str, chars: usize) -> String {
    let line = text.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or_default();
    let line = line.replace(char::is_control, " ");
    if line.chars().count() <= chars {
        return line;
    }
    format!("{}…", first_chars(&line, chars - 1).trim_end())
}

/// `text` on one line, closed like a sentence, so that another can follow it. A long one loses its
/// middle, since a program says last why it failed.
pub fn sentence(text: &str) -> String {
    const END_BYTES: usize = 200;
    let mut line =
        text.split_whitespace().collect::<Vec<_>>().join(" ").replace(char::is_control, " ");
    if line.len() > 2 * END_BYTES {
        let middle =
            line.floor_char_boundary(END_BYTES)..line.ceil_char_boundary(line.len() - END_BYTES);
        line.replace_range(middle, " … ");
    }
    if line.ends_with(['.', '!', '?', '…']) { line } else { line + "." }
}

/// `text` as Markdown code within a line, which nothing inside it can close.
pub fn code(text: &str) -> String {
    let ticks = "`".repeat(longest_backtick_run(text) + 1);
    let pad = if ticks.len() > 1 { " " } else { "" };
    format!("{ticks}{pad}{}{pad}{ticks}", text.replace('\n', " "))
}

fn longest_backtick_run(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

/// At most `bytes` of `text`: its start and its end, around a marker that says what is missing.
pub(crate) fn abridged(text: &str, bytes: usize, where_is_the_rest: &str) -> String {
    if text.len() <= bytes {
        return text.to_owned();
    }
    let head = text.floor_char_boundary(bytes / 2);
    let tail = text.ceil_char_boundary(text.len() - bytes / 2);
    let cut = tail - head;
    // A line that is cut in two must not leave its quotation, and pass for the words around that.
    let in_quotation = text[..tail].rsplit('\n').next().is_some_and(|line| line.starts_with('>'));
    let (head, mark, tail) = (&text[..head], if in_quotation { "> " } else { "" }, &text[tail..]);
    format!("{head}\n[… {cut} bytes cut; {where_is_the_rest} …]\n{mark}{tail}")
}

/// `text` as a Markdown code block that nothing inside it can close.
pub(crate) fn fenced(text: &str) -> String {
    let fence = "`".repeat((longest_backtick_run(text) + 1).max(3));
    format!("{fence}\n{}\n{fence}", text.trim_end())
}

pub(crate) fn capitalised(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().map(|first| first.to_uppercase().chain(chars).collect()).unwrap_or_default()
}

/// "1 turn", "3 turns".
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    match count.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    }
}

/// "45 s", "12 min", "2 h 5 min".
pub fn duration(seconds: f64) -> String {
    let minutes = (seconds / 60.0).round() as u64;
    match seconds {
        ..9.95 => format!("{} s", (seconds * 10.0).round() / 10.0),
        ..59.5 => format!("{seconds:.0} s"),
        _ if minutes < 60 => format!("{minutes} min"),
        _ if minutes.is_multiple_of(60) => format!("{} h", minutes / 60),
        _ => format!("{} h {} min", minutes / 60, minutes % 60),
    }
}

/// Dollars, with more digits for an amount that would round to nothing.
pub fn dollars(usd: f64) -> String {
    if usd > 0.0 && usd < 0.01 { format!("${usd:.4}") } else { format!("${usd:.2}") }
}

/// `time` on the user's clock, with its day unless that is the day of `now`.
pub fn clock_time(time: Timestamp, now: Timestamp) -> String {
    let local = time.with_timezone(&Local);
    let today = local.date_naive() == now.with_timezone(&Local).date_naive();
    local.format(if today { "%H:%M" } else { "%H:%M on %a %-d %b" }).to_string()
}

/// Whether a reader would miss `c`, or a terminal or a page obey it.
pub fn is_unseen(c: char) -> bool {
    let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    reorders || c.is_control() && !matches!(c, '\n' | '\t')
}

/// The first few of `names`, and how many more there are.
pub(crate) fn some_of(names: impl IntoIterator<Item = impl ToString>) -> String {
    let mut names = names.into_iter();
    let first: Vec<String> = names.by_ref().take(5).map(|name| name.to_string()).collect();
    match names.count() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}

/// The same, each as code.
pub(crate) fn named(names: impl IntoIterator<Item = impl ToString>) -> String {
    some_of(names.into_iter().map(|name| code(&name.to_string())))
}

/// What is said of a turn or a command that ran for all of its `seconds`.
pub(crate) fn overrun(seconds: f64) -> String {
    format!(
        "It was ended after {}, which is the longest that the settings allow.",
        duration(seconds)
    )
}

/// The first line of a goal. `send` writes each message under a heading with the time, which says nothing of it.
pub(crate) fn title_of_goal(goal: &str) -> String {
    let first = goal.lines().find(|line| !line.trim().is_empty() && !line.starts_with('#'));
    headline(super::issue::title(goal).as_deref().or(first).unwrap_or(goal), 120)
}

/// Whether `text` holds `word`, and not only as a part of a longer one.
pub fn has_word(text: &str, word: &str) -> bool {
    let joins = |c: char| c.is_alphanumeric() || c == '_';
    !word.is_empty()
        && text.match_indices(word).any(|(at, _)| {
            !text[..at].ends_with(joins)
                && (word.ends_with('/') || !text[at + word.len()..].starts_with(joins))
        })
}
