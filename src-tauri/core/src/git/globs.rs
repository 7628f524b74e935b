//! Lists of globs from the config, which read as the lines of a `.gitignore` do.

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

#[derive(Clone)]
pub struct Globs(Gitignore);

impl Globs {
    pub fn new(globs: &[impl AsRef<str>]) -> Self {
        let mut builder = GitignoreBuilder::new(".");
        for glob in globs {
            let glob = glob.as_ref().trim();
            let (not, glob) = glob.strip_prefix('!').map_or(("", glob), |rest| ("!", rest));
            let glob = glob.strip_prefix("./").map_or(glob.to_owned(), |rest| format!("/{rest}"));
            // People name `pages/[id].tsx` as it is spelt, and that also does for a glob with a fault.
            let escape = |text: String, mark: &str| text.replace(mark, &format!("\\{mark}"));
            let literal = ["[", "]", "{", "}", "#"].into_iter().fold(glob.clone(), escape);
            for line in [glob, literal] {
                let _ = builder.add_line(None, &format!("{not}{line}"));
            }
        }
        Self(builder.build().unwrap_or_else(|_| Gitignore::empty()))
    }

    /// Whether the list takes a file in or, by a `!`, out. `None` if no glob is about it.
    pub fn verdict(&self, path: &str) -> Option<bool> {
        match self.0.matched_path_or_any_parents(path.trim_start_matches('/'), false) {
            Match::None => None,
            Match::Ignore(_) => Some(true),
            Match::Whitelist(_) => Some(false),
        }
    }

    pub fn cover(&self, path: &str) -> bool {
        self.verdict(path) == Some(true)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn globs_read_as_in_a_gitignore() {
        let cases = [
            ("*.lock", "a/b.lock", Some(true)),
            ("tests/**", "tests/a/b.py", Some(true)),
            ("tests/", "pkg/tests/b.py", Some(true)),
            ("./ci/*.sh", "ci/run.sh", Some(true)),
            ("ci/*.sh", "ci/old/run.sh", None),
            ("/pytest.py", "src/pytest.py", None),
            ("**/*.snap", "a.snap", Some(true)),
            ("pages/[id", "pages/[id/a.ts", Some(true)),
            ("pages/[id].tsx", "pages/[id].tsx", Some(true)),
            ("!src/testing/", "src/testing/kit.py", Some(false)),
            ("qa/ !./qa/tool.py", "qa/tool.py", Some(false)),
            ("qa/ !./qa/tool.py", "qa/case.py", Some(true)),
        ];
        for (globs, path, expected) in cases {
            let list = super::Globs::new(&Vec::from_iter(globs.split(' ')));
            assert_eq!(list.verdict(path), expected, "{globs} on {path}");
        }
    }
}
