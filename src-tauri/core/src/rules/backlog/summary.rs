//! What a team's claims and verdicts say of the whole task. Posts are given oldest first.

use crate::model::{Post, PostKind, text};

const SUMMARY_CHARS: usize = 400;
const MOST_UNVERIFIED: usize = 6;
const ADMISSIONS: &str = "not verif|n't verif|unable to verif|unverified|not be verif|not been verif|\
    not test|n't test|unable to test|untested|not been tested|could not run|couldn't run|unable to run|\
    did not run|didn't run|could not check|couldn't check|could not confirm|couldn't confirm";

/// The first claim is about the task, and the last may be only about its round.
pub fn of_claims(posts: &[Post]) -> String {
    let mut claims = posts.iter().filter(|post| post.kind == PostKind::Claim);
    let Some(first) = claims.next() else { return String::new() };
    let opening = first.text.trim().split("\n\n").next().unwrap_or_default();
    let whole = text::sentence(&text::headline(&opening.replace('\n', " "), SUMMARY_CHARS));
    let last = claims.next_back().map(|it| text::sentence(&text::headline(&it.text, 200)));
    match last.filter(|last| !whole.starts_with(last)) {
        Some(last) => format!("{whole} Then: {last}"),
        None => whole,
    }
}

/// The sentences in which an agent admits that it did not try something, each with who said it.
pub fn unverified(posts: &[Post]) -> Vec<String> {
    let mut found = Vec::new();
    // A rejection names what is untested as a fault, which the next round mends.
    for post in posts.iter().filter(|post| post.kind != PostKind::Rejected) {
        for sentence in post.text.lines().flat_map(|line| line.split_inclusive(". ")) {
            let plain = sentence.to_lowercase().replace('’', "'");
            let sentence = text::headline(sentence.trim().trim_start_matches(['-', '*', ' ']), 300);
            let said = format!("{}: {}", post.from, text::sentence(&sentence));
            if ADMISSIONS.split('|').any(|words| plain.contains(words)) && !found.contains(&said) {
                found.push(said);
            }
        }
    }
    found.split_off(found.len().saturating_sub(MOST_UNVERIFIED))
}
