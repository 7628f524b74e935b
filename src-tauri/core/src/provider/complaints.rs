//! Finds in a CLI's output where a command could not find, write or reach something.
//! Every vendor passes on what its tools printed, so their formats need not be known.

use std::collections::HashSet;
use std::sync::LazyLock;

use memchr::memmem::Finder;

#[rustfmt::skip]
const WORDS: [&str; 9] = [
    "o such file", "ENOENT", "ead-only file system", "does not exist", "annot find module", "not found",
    "annot open", "onnection refused", "ECONNREFUSED",
];
/// How far before and after those words the path may stand.
const AROUND: usize = 400;
/// Enough for a turn. Each costs a look at the disk.
const MOST: usize = 50;

#[derive(Default)]
pub struct Complaints {
    heard: HashSet<String>,
}

impl Complaints {
    /// The passages of `chunk` that have not been heard before, as one text.
    pub fn within(&mut self, chunk: &[u8]) -> Option<String> {
        static FINDERS: LazyLock<[Finder; 9]> = LazyLock::new(|| WORDS.map(Finder::new));
        let mut new = String::new();
        for at in FINDERS.iter().flat_map(|finder| finder.find_iter(chunk)).take(MOST) {
            let passage = &chunk[at.saturating_sub(AROUND)..chunk.len().min(at + AROUND)];
            // Most of it is JSON, in which a line ends as `\n`.
            let passage = String::from_utf8_lossy(passage).replace("\\n", "\n");
            let has_words = |line: &&str| WORDS.iter().any(|words| line.contains(words));
            for line in passage.lines().filter(has_words) {
                if self.heard.len() < MOST && self.heard.insert(line.to_owned()) {
                    new.extend([line, "\n"]);
                }
            }
        }
        (!new.is_empty()).then_some(new)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_line_that_complains_is_passed_on_and_only_once() {
        let chunk =
            br#"{"content": "/home/ada/a\ncat: /home/ada/b: No such file or directory\nfine"}"#;
        let mut complaints = Complaints::default();
        assert_eq!(
            complaints.within(chunk).unwrap(),
            "cat: /home/ada/b: No such file or directory\n"
        );
        assert_eq!(complaints.within(chunk), None);
    }
}
