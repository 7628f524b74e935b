//! Text on its way to a forge. Whoever wrote it, it mentions nobody, closes nothing, gives the
//! forge no command, and says nothing of this machine.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use super::incoming::is_invisible;
use crate::model::text;

const BEGIN: &str = "<!-- autodev:begin -->";
const END: &str = "<!-- autodev:end -->";

/// Drawn as nothing, and ends a name or a number for the forge. Code and backslashes do not:
/// GitLab closes issues from the raw text, and a squashed commit takes that text along.
const JOINER: char = '\u{2060}';

#[expect(clippy::unwrap_used, reason = "the patterns are constants, and tested")]
fn pattern(pattern: &str) -> Regex {
    Regex::new(pattern).unwrap()
}

const KEYWORD: &str =
    r"clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing)|implement(?:s|ed|ing)?";
/// A word that closes issues, before whatever could name one: a number, an address or a key.
static CLOSING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(r"\b(?i:{KEYWORD})(:?\s+(?i:issues?\s+)?\S*(?:#\d|://|[A-Za-z]-\d))"))
});
static REFERENCE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(#|!|(?i:GH-)|/issues/)(\d)"));
static MENTION: LazyLock<Regex> = LazyLock::new(|| pattern(r"@(\w)"));
static PATH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(^|[^\w./~…-]|file://)((?:~|[A-Za-z]:)?(?:[/\\][^\s/\\`'"()<>\[\],;:|]+)+)"#)
});
/// A sentence with one of AutoDev's commands, which the reader cannot give.
static COMMAND: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?:[^.!?\n]|[.!?][^\s])*(?:\bautodev|AUTODEV_BIN"?) +[a-z-](?:[^.!?\n]|[.!?][^\s])*[.!?]?"#,
    )
});

/// Whether `text` would close an issue if a commit said it.
pub fn closes_an_issue(text: &str) -> bool {
    CLOSING.is_match(text)
}

/// Makes text fit to leave this machine.
pub struct Censor {
    /// Folders whose names may hold spaces, each with what stands for it. Longest first.
    folders: Vec<(String, &'static str)>,
}

impl Censor {
    pub fn new(project: &Path, others: &[&Path]) -> Self {
        let named = [(project, ".")].into_iter().chain(others.iter().map(|folder| (*folder, "…")));
        let named = named.filter(|(folder, _)| folder.parent().is_some());
        let mut folders: Vec<_> =
            named.map(|(it, short)| (it.display().to_string(), short)).collect();
        folders.sort_by_key(|(folder, _)| std::cmp::Reverse(folder.len()));
        Self { folders }
    }

    /// For a title, which is not Markdown.
    pub fn plain(&self, text: &str) -> String {
        let line = self.harmless(text).split_whitespace().collect::<Vec<_>>().join(" ");
        without_mentions(&line)
    }

    /// As code within a line.
    pub fn code(&self, text: &str) -> String {
        let code = self.harmless(text);
        if code.trim().is_empty() { "…".into() } else { text::code(&without_mentions(&code)) }
    }

    /// On one line, and with no markup of its own but for code.
    pub fn line(&self, text: &str) -> String {
        markup_free(&self.plain(text))
    }

    /// As a quotation, which keeps its lines and its lists. Since no line of it starts with a
    /// slash, GitLab finds no quick action in it.
    pub fn quotation(&self, text: &str, bytes: usize) -> String {
        let text = without_mentions(&self.harmless(text));
        let text = text::abridged(text.trim(), bytes, "too long to show");
        let lines = text
            .lines()
            .map(|line| format!("> {}", markup_free(line.trim())).trim_end().to_owned());
        lines.collect::<Vec<_>>().join("\n")
    }

    fn harmless(&self, text: &str) -> String {
        let mut text = text.replace(['\u{2028}', '\u{2029}'], "\n").replace(is_invisible, "");
        for (folder, short) in &self.folders {
            text = text.replace(folder, short);
        }
        let text = PATH.replace_all(&text, |found: &Captures| match is_local(&found[2]) {
            true => format!(
                "{}…/{}",
                &found[1],
                found[2].rsplit(['/', '\\']).next().unwrap_or_default()
            ),
            false => found[0].to_owned(),
        });
        let text = COMMAND.replace_all(&text, "");
        let text = CLOSING.replace_all(&text, |found: &Captures| {
            let (first, rest) = found[0].split_at(1);
            format!("{first}{JOINER}{rest}")
        });
        // The marks of AutoDev's part of the body are HTML comments.
        let text = text.replace("<!--", &format!("<!{JOINER}--"));
        REFERENCE.replace_all(&text, format!("${{1}}{JOINER}${{2}}")).into_owned()
    }
}

fn without_mentions(text: &str) -> String {
    MENTION.replace_all(text, format!("@{JOINER}${{1}}")).into_owned()
}

/// Tells a file of this machine from a route such as `/api/orders`.
fn is_local(path: &str) -> bool {
    let Some(rest) = path.strip_prefix('/') else { return !path.starts_with('\\') };
    let is_device = rest.starts_with("dev/") && !rest.starts_with("dev/shm/");
    let top = rest.split_once('/').map(|(top, _)| top).filter(|_| !is_device);
    top.is_some_and(|top| matches!(top, "home" | "Users") || Path::new("/").join(top).is_dir())
}

fn markup_free(line: &str) -> String {
    let parts: Vec<&str> = line.split('`').collect();
    let escaped = |c: char| r"\*_[]<>&|~#$".contains(c).then_some('\\').into_iter().chain([c]);
    let part = |(n, part): (usize, &&str)| match (n % 2 == 1, n + 1 < parts.len()) {
        // A bar would end a table's cell even within code.
        (true, true) if !part.trim().is_empty() && !part.contains('|') => format!("`{part}`"),
        (true, closed) => {
            let text: String = part.chars().flat_map(escaped).collect();
            format!("\\`{text}{}", if closed { "\\`" } else { "" })
        }
        (false, _) => part.chars().flat_map(escaped).collect(),
    };
    parts.iter().enumerate().map(part).collect()
}

pub fn lines_of(part: &str) -> BTreeSet<String> {
    part.lines().map(|line| line.trim_end().to_owned()).collect()
}

/// `body` with `part` as AutoDev's part of it. What people wrote stays: around that part as it
/// is, and within it, which is any line that is not among `written`, just below.
pub fn with_part(body: &str, part: &str, written: Option<&BTreeSet<String>>) -> String {
    let body = body.replace("\r\n", "\n");
    let marked =
        body.split_once(BEGIN).and_then(|(before, rest)| Some((before, rest.split_once(END)?)));
    let is_added = |line: &&str| written.is_some_and(|written| !written.contains(line.trim_end()));
    let (before, added, after) = match marked {
        Some((before, (old, after))) => {
            let added = old.lines().filter(|line| !line.trim().is_empty()).filter(is_added);
            (before.to_owned(), added.collect::<Vec<_>>().join("\n"), after)
        }
        // A person opened it, or took a mark out.
        None => {
            let theirs =
                |line: &&str| written.is_none() || line.trim().is_empty() || is_added(line);
            let kept =
                body.lines().filter(theirs).filter(|line| ![BEGIN, END].contains(&line.trim()));
            (kept.collect::<Vec<_>>().join("\n"), String::new(), "")
        }
    };
    let part = format!("{BEGIN}\n\n{}\n\n{END}", part.trim());
    let pieces = [before.as_str(), &part, &added, after].map(|piece| piece.trim_matches('\n'));
    pieces.into_iter().filter(|piece| !piece.trim().is_empty()).collect::<Vec<_>>().join("\n\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn censor() -> Censor {
        Censor::new(Path::new("/srv/my work/shop"), &[Path::new("/srv/my work")])
    }

    #[test]
    fn nothing_of_this_machine_is_left() {
        let plain = |text| censor().plain(text);
        assert_eq!(plain("See /srv/my work/shop/src/a.rs:3."), "See ./src/a.rs:3.");
        assert_eq!(
            plain("In (/home/ann/x/log.txt), ~/a/b, C:\\Users\\ann\\c"),
            "In (…/log.txt), …/b, …/c"
        );
        assert_eq!(
            plain("It failed. Run `autodev config set a.b 1` now. Or not."),
            "It failed. Or not."
        );
        for kept in [
            "GET /api/orders > /dev/null",
            "https://h.test/home/a/b",
            "src/tmp/a on autodev/x",
            r"a \n b",
        ] {
            assert_eq!(plain(kept), kept);
        }
    }

    #[test]
    fn no_text_mentions_closes_commands_or_marks() {
        let pieces = [
            "@",
            "ann",
            "Fixes ",
            "closes: ",
            "#",
            "7",
            "o/r",
            "GH-",
            "https://h/o/r/issues/",
            "`",
            "```",
            "\n",
            "\r",
            "/merge",
            "\u{200b}",
            "&#64;",
            "|",
            BEGIN,
            END,
            "\\",
            " ",
            "ABC-1",
        ];
        let live =
            pattern(r"(?im)@\w|#\d|GH-\d|/issues/\d|^\s*/|<!--|\b(fixes|closes:) +(ABC-1|https)");
        let mut random = fastrand::Rng::with_seed(17);
        for _ in 0..2000 {
            let text: String = (0..8).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let (line, code) = (censor().line(&text), censor().code(&text));
            assert!(!line.contains('\n') && !code.contains('\n'));
            for out in [format!("- {line}"), code, censor().quotation(&text, 999)] {
                assert!(!live.is_match(&out), "{text:?} gave {out:?}");
            }
        }
    }

    #[test]
    fn an_update_keeps_what_people_wrote_around_and_within() {
        let (old, written) = (with_part("", "One\n\nTwo", None), lines_of("One\n\nTwo"));
        assert_eq!(with_part(&old, "One\n\nTwo", Some(&written)), old);
        let edited =
            format!("Above\n\n{}\nBelow", old.replace("Two", "Two\nWithin")).replace('\n', "\r\n");
        let new = with_part(&edited, "Three", Some(&written));
        assert_eq!(new, format!("Above\n\n{BEGIN}\n\nThree\n\n{END}\n\nWithin\n\nBelow"));
        assert_eq!(with_part(&new, "Three", Some(&lines_of("Three"))), new);
        let unmarked = with_part(&edited.replace(END, ""), "Three", Some(&written));
        assert!(
            unmarked.contains("Within") && unmarked.contains("Below") && !unmarked.contains("Two")
        );
        assert!(with_part("Mine", "One", None).starts_with("Mine\n\n"));
    }
}
