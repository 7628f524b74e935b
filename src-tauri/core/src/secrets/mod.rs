//! Finding keys and tokens in a text, by the rules of gitleaks.

pub mod history;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use aho_corasick::AhoCorasick;
use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;

/// It goes by a variable's name alone, so it is held to more than gitleaks asks.
const GENERIC: &str = "generic-api-key";
/// What these match stands in many an honest test and manual.
const WEAK: [&str; 5] = [GENERIC, "jwt", "jwt-base64", "curl-auth-header", "curl-auth-user"];

#[derive(Deserialize)]
#[serde(transparent)]
struct Pattern {
    source: String,
    #[serde(skip)]
    compiled: OnceLock<Option<Regex>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Rule {
    id: String,
    regex: Option<Pattern>,
    path: Option<Pattern>,
    entropy: Option<f64>,
    secret_group: Option<usize>,
    #[serde(default)]
    keywords: Vec<String>,
    #[serde(default)]
    allowlists: Vec<Allowlist>,
}

/// Its paths are left out: a file's name would be a place to hide a key.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Allowlist {
    regexes: Vec<Pattern>,
    regex_target: String,
    stopwords: Vec<String>,
}

#[derive(Deserialize)]
struct RuleSet {
    allowlist: Allowlist,
    rules: Vec<Rule>,
}

struct Scanner {
    set: RuleSet,
    keywords: AhoCorasick,
    /// For each keyword, the place of its rule.
    owners: Vec<usize>,
}

static SCANNER: LazyLock<Option<Scanner>> = LazyLock::new(|| {
    let set: RuleSet = toml::from_str(include_str!("gitleaks.toml")).ok()?;
    let all = set
        .rules
        .iter()
        .enumerate()
        .flat_map(|(at, rule)| rule.keywords.iter().map(move |word| (word, at)));
    let (words, owners): (Vec<_>, Vec<_>) = all.unzip();
    let keywords = AhoCorasick::builder().ascii_case_insensitive(true).build(words).ok()?;
    Some(Scanner { set, keywords, owners })
});

pub struct Match {
    /// The id of its rule, such as `github-pat`.
    pub rule: &'static str,
    pub bytes: Range<usize>,
}

impl Pattern {
    fn regex(&self) -> Option<&Regex> {
        let compile = || {
            // Go reads a brace that repeats nothing as itself.
            let mut source = String::new();
            for (at, c) in self.source.char_indices() {
                let repeats = self.source[at..].chars().nth(1).is_some_and(|it| it.is_numeric());
                if c == '{' && !repeats && !source.ends_with('\\') {
                    source.push('\\');
                }
                source.push(c);
            }
            RegexBuilder::new(&source).unicode(false).size_limit(64 << 20).build().ok()
        };
        self.compiled.get_or_init(compile).as_ref()
    }

    fn matches(&self, text: &[u8]) -> bool {
        self.regex().is_some_and(|regex| regex.is_match(text))
    }
}

impl Allowlist {
    fn allows(&self, secret: &[u8], whole: &[u8], line: &[u8]) -> bool {
        let target = match &*self.regex_target {
            "match" => whole,
            "line" => line,
            _ => secret,
        };
        let lower = String::from_utf8_lossy(secret).to_lowercase();
        self.stopwords.iter().any(|word| lower.contains(word))
            || self.regexes.iter().any(|it| it.matches(target))
    }
}

/// `is_sample` says that the file is a test, prose or a tool's output.
pub fn find(text: &str, path: &str, is_sample: bool) -> Vec<Match> {
    // Most texts have no word that is long enough, and then the rules are never loaded.
    let mut words = text.split(|c: char| !(c.is_ascii_alphanumeric() || "_-+=".contains(c)));
    if !words.any(|word| word.len() >= 20) {
        return Vec::new();
    }
    let Some(Scanner { set, keywords, owners }) = &*SCANNER else { return Vec::new() };
    let hits = keywords.find_overlapping_iter(text).map(|hit| owners[hit.pattern()]);
    let mut rules = Vec::from_iter(BTreeSet::from_iter(hits).into_iter().map(|at| &set.rules[at]));
    rules.retain(|rule| {
        !(is_sample && WEAK.contains(&&*rule.id))
            && rule.path.as_ref().is_none_or(|it| it.matches(path.as_bytes()))
    });
    rules.sort_by_key(|rule| WEAK.contains(&&*rule.id));
    let (bytes, mut found) = (text.as_bytes(), BTreeMap::<usize, Match>::new());
    for rule in rules {
        for groups in
            rule.regex.iter().filter_map(Pattern::regex).flat_map(|it| it.captures_iter(bytes))
        {
            let whole = groups.get_match();
            let group = rule.secret_group.map_or_else(
                || groups.iter().skip(1).flatten().find(|it| !it.is_empty()),
                |at| groups.get(at),
            );
            let secret = group.unwrap_or(whole);
            let (value, range) = (secret.as_bytes(), secret.range());
            let start =
                memchr::memrchr(b'\n', &bytes[range.start.saturating_sub(500)..range.start])
                    .map_or(range.start.saturating_sub(500), |at| {
                        range.start.saturating_sub(500) + at + 1
                    });
            let is_plain = entropy(value) <= rule.entropy.unwrap_or(0.0)
                || rule.id == GENERIC && (value.len() < 24 || entropy(value) < 4.2);
            let overlaps = found
                .range(..range.end)
                .next_back()
                .is_some_and(|(_, it)| it.bytes.end > range.start);
            let is_allowed = || {
                rule.allowlists
                    .iter()
                    .chain([&set.allowlist])
                    .any(|it| it.allows(value, whole.as_bytes(), &bytes[start..whole.end()]))
            };
            if !is_plain && !overlaps && text.get(range.clone()).is_some() && !is_allowed() {
                found.insert(range.start, Match { rule: &rule.id, bytes: range });
            }
        }
    }
    found.into_values().collect()
}

/// `text` without the secrets in it.
pub fn hidden(mut text: String) -> String {
    for found in find(&text, "", false).into_iter().rev() {
        text.replace_range(found.bytes, "[secret]");
    }
    text
}

/// In bits for each byte.
fn entropy(bytes: &[u8]) -> f64 {
    let mut counts = [0_u32; 256];
    bytes.iter().for_each(|byte| counts[usize::from(*byte)] += 1);
    let shares = counts
        .iter()
        .filter(|count| **count > 0)
        .map(|count| f64::from(*count) / bytes.len() as f64);
    shares.map(|share| -share * share.log2()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_rule_can_be_used() {
        let rules = &SCANNER.as_ref().unwrap().set.rules;
        assert!(rules.len() > 200);
        for rule in rules {
            let allowed = rule.allowlists.iter().flat_map(|it| &it.regexes);
            for pattern in rule.regex.iter().chain(&rule.path).chain(allowed) {
                assert!(pattern.regex().is_some(), "{}: {}", rule.id, pattern.source);
            }
        }
    }

    #[test]
    fn a_token_is_hidden_and_a_look_alike_stays() {
        let mut random = fastrand::Rng::with_seed(1);
        let value = String::from_iter((0..36).map(|_| random.alphanumeric()));
        assert_eq!(hidden(format!("é ghp_{value} é")), "é [secret] é");
        assert_eq!(hidden(format!("api_key = \"{value}\"")), "api_key = \"[secret]\"");
        for plain in [
            "aws_key = AKIAIOSFODNN7EXAMPLE",
            "token = ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
            "cache_key = \"9a89d18c5b1e4f7a8d2c6b3e0f9a7d4c1b8e5f2a\"",
            "let key = read_the_configuration_v2_from_disk;",
        ] {
            assert_eq!(hidden(plain.into()), plain);
        }
    }
}
