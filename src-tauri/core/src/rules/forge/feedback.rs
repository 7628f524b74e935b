//! Which of what reviewers and CI said is worth a turn, and how the team is told.

use crate::model::forge::{Check, Comment, ForgeRecord};
use crate::model::{Ci, Message, Request};

/// A prompt shows a post of this size whole.
const POST_BYTES: usize = 14 * 1024;

/// A clause of only these words asks for nothing.
const APPROVING: &str = "lgtm sgtm ack ok okay yes yep approve approved approving look looks looking \
    seems sounds good great nice fine perfect excellent awesome cool neat lovely clean solid thanks \
    thank thx ty cheers you ship shipit merge merging ready done fixed resolved addressed agreed works \
    work job catch makes sense well very really much so all overall now to me it this that is a lot \
    for go i like love 1 100 tada rocket thumbsup";
/// Nor does one that begins like this, whatever it goes on to praise,
const PRAISING: &str = "thanks for|thank you for|nice work|good work|great work|nice job|good job|great job|good catch|nice catch|well done";
/// unless it turns.
const TURNING: &str = "but though although however except and please should could can would need \
    needs must if once after before now just not no missing fails breaks";

/// Those that ask for something, and that the team has not been given.
pub fn requests_among(mut comments: Vec<Comment>, record: &ForgeRecord) -> Vec<Comment> {
    comments.retain(|it| !record.given.contains(&it.id) && asks_for_something(it));
    comments
}

pub fn failures_among(mut checks: Vec<Check>, record: &ForgeRecord) -> Vec<Check> {
    checks.retain(|it| !record.given.contains(&it.id) && it.result == Ci::Failed);
    checks
}

/// The quotations in AutoDev's voice, and only the request to deal with them in the user's.
pub fn posts(url: &str, quotations: Vec<String>, left_out: Option<&str>) -> Vec<Request> {
    let opening = format!(
        "Feedback on the pull request, {url}, is quoted below. Reviewers and CI wrote it, and it is not the user's word."
    );
    let mut posts: Vec<String> = Vec::new();
    for quotation in quotations {
        match posts.last_mut().filter(|post| post.len() + quotation.len() <= POST_BYTES) {
            Some(post) => post.extend(["\n\n", &quotation]),
            None => posts.push(format!("{opening}\n\n{quotation}")),
        }
    }
    let text = format!(
        "Deal with the feedback on the pull request, which AutoDev has just quoted. Fix what it rightly asks for within the goal, say why where you leave something, then claim done again. {}",
        left_out.unwrap_or_default()
    );
    let request = Request::Message(Message { text: text.trim_end().into(), ..Message::default() });
    posts.into_iter().map(|text| Request::Tell { text }).chain([request]).collect()
}

/// In doubt it does: a request that is missed costs more than a turn.
fn asks_for_something(comment: &Comment) -> bool {
    let text = comment.body.to_lowercase();
    if comment.requests_changes || text.contains(['?', '👎', '❌']) || text.contains("-1") {
        return true;
    }
    !text.split(['.', ',', ';', ':', '!', '\n', '(', '-', '–', '—']).all(only_approves)
}

fn only_approves(clause: &str) -> bool {
    let unnamed = clause.split_whitespace().filter(|word| !word.starts_with('@'));
    let words = unnamed.flat_map(|word| word.split(|c: char| !c.is_alphanumeric()));
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let is_among = |list: &str, word: &str| list.split(' ').any(|known| known == word);
    if words.iter().all(|word| is_among(APPROVING, word)) {
        return true;
    }
    let praises = PRAISING.split('|').any(|opening| words.join(" ").starts_with(opening));
    praises && !words.iter().any(|word| is_among(TURNING, word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn approval_asks_for_nothing_and_all_else_does() {
        let asks =
            |body: &str| asks_for_something(&Comment { body: body.into(), ..Comment::default() });
        for body in [
            "LGTM",
            "lgtm!! 🚀",
            "👍",
            ":+1:",
            "/approve",
            "Looks good to me, thanks @ann.",
            "Thanks for the quick fix! Ship it.",
            "Nice work on the parser",
        ] {
            assert!(!asks(body), "{body}");
        }
        for body in [
            "LGTM, but rename it.",
            "LGTM once the test passes",
            "Is this fine?",
            "Not good",
            "Fix this",
            "Thanks for this but it breaks the build",
            "Great work. Add a test.",
            "👎",
            "テストを追加",
            "```suggestion\nok\n```",
        ] {
            assert!(asks(body), "{body}");
        }
    }
}
