//! The user's settings for build tools: a copy without the logins, and the hosts and paths that
//! they name.

use std::ops::Range;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use crate::ecosystem::Format;

#[rustfmt::skip]
const SECRET_WORDS: [&str; 9] = [
    "token", "pass", "secret", "auth", "username", "header", "cookie", "client-cert", "keyfile",
];

type Pattern = LazyLock<Option<Regex>>;
static LOGIN_IN_ADDRESS: Pattern = LazyLock::new(|| Regex::new(r#"(https?://)[^/\s"'<]+@"#).ok());
static QUOTED_VALUE: Pattern = LazyLock::new(|| {
    Regex::new(r#"([\w-]+)(["']?\s*[=:(]?\s*)("""[^"]*"""|"[^"]*"|'[^']*')"#).ok()
});

/// `text` without its logins and comments. Unless `keeps_proxy`, a proxy goes too: only the
/// sandbox's own can be reached. Also says whether it held a login.
pub fn without_logins(text: &str, format: Format, keeps_proxy: bool) -> (String, bool) {
    let text = text.trim_start_matches('\u{feff}');
    let mut had_login = false;
    let plain = match format {
        Format::Xml(kept) => {
            had_login = text.to_lowercase().contains("password");
            elements(text, kept)
        }
        _ => {
            let mut plain = String::new();
            for line in text.lines().filter(|line| !is_comment(line, format)) {
                let key = key_of(line).to_lowercase();
                if !keeps_proxy && key != "goproxy" && key.contains("proxy") {
                    continue;
                }
                let kept = plain_line(line, format);
                had_login |= kept.as_deref() != Some(line);
                plain.extend(kept.map(|line| line + "\n"));
            }
            plain
        }
    };
    if !plain.contains("://") {
        return (plain, had_login);
    }
    let Some(pattern) = &*LOGIN_IN_ADDRESS else { return (String::new(), had_login) };
    (pattern.replace_all(&plain, "$1").into_owned(), had_login || pattern.is_match(&plain))
}

fn is_comment(line: &str, format: Format) -> bool {
    let line = line.trim_start();
    line.is_empty()
        || line.starts_with(['#', ';'])
        || format == Format::Code && line.starts_with("//")
}

/// What stands before the value. Nothing, on a line that has only a value or a section's name.
fn key_of(line: &str) -> &str {
    let line = line.trim().trim_start_matches("- ");
    let ends = [line.find('='), line.find(": "), line.find(char::is_whitespace)];
    let key = &line[..ends.into_iter().flatten().min().unwrap_or(0)];
    if key.starts_with('[') || key.starts_with("http") && key.contains("://") { "" } else { key }
}

fn is_secret(key: &str) -> bool {
    // Of npm's `//host/:key`, the key alone.
    let key = key.trim_matches(['"', '\'', ':']).rsplit(':').next().unwrap_or(key).to_lowercase();
    key.ends_with("key") || SECRET_WORDS.iter().any(|word| key.contains(word))
}

fn plain_line(line: &str, format: Format) -> Option<String> {
    let (key, bare) = (key_of(line), line.trim());
    let is_switch = bare.ends_with("true") || bare.ends_with("false");
    let is_kept = match format {
        Format::Code => {
            let blank = |found: &Captures| match is_secret(&found[1]) {
                true => format!("{}{}\"\"", &found[1], &found[2]),
                false => found[0].to_owned(),
            };
            return Some(QUOTED_VALUE.as_ref()?.replace_all(line, blank).into_owned());
        }
        // Without its only entry, the map around it would be none.
        Format::Yaml if is_secret(key) && !is_switch => {
            return Some(format!("{}: \"\"", line.split_once(": ")?.0));
        }
        Format::Yaml => bare.contains(':') || bare.starts_with('-'),
        Format::Properties(kept) => {
            !is_secret(key) && (kept.iter().any(|it| key.starts_with(it)) || bare.contains("://"))
        }
        // The key is hidden, so every commit that a test suite makes would fail.
        Format::Git if key.eq_ignore_ascii_case("gpgsign") => false,
        _ if key.is_empty() => bare.starts_with('[') || line.starts_with([' ', '\t']),
        _ => is_switch || !is_secret(key),
    };
    is_kept.then(|| line.to_owned())
}

/// What does not parse cannot be told from a secret, and leaves nothing.
fn elements(text: &str, kept: &[&str]) -> String {
    let Ok(document) = roxmltree::Document::parse(text) else { return String::new() };
    let goes = |node: &roxmltree::Node| match node.parent_element() {
        _ if !node.is_element() => node.is_comment(),
        Some(parent) if parent == document.root_element() => {
            !kept.contains(&node.tag_name().name())
        }
        Some(parent) if parent.has_tag_name("properties") => {
            is_secret(node.tag_name().name()) || !node.text().is_some_and(|it| it.contains("://"))
        }
        _ => false,
    };
    let (mut plain, mut next) = (String::new(), 0);
    for Range { start, end } in document.descendants().filter(goes).map(|node| node.range()) {
        if start >= next {
            plain += &text[next..start];
            next = end;
        }
    }
    plain + &text[next..]
}

/// The web addresses in `text`, less those that only name an XML schema.
pub fn addresses(text: &str) -> Vec<&str> {
    let words = text.split(|c: char| c.is_whitespace() || "\"'<>,|()".contains(c));
    let found =
        words.filter_map(|word| Some(&word[word.find("http://").or(word.find("https://"))?..]));
    let is_schema =
        |it: &&str| ["://maven.apache.org/", "://www.w3.org/"].iter().any(|s| it.contains(s));
    found.filter(|it| !is_schema(it)).collect()
}

/// Each value in `text` that may be a path, with the word before it in lower case.
pub fn paths(text: &str) -> Vec<(String, &str)> {
    let (mut found, mut key) = (Vec::new(), "");
    for line in text.lines() {
        let parts = line.split(['"', '\'', '<', '>', '=']).flat_map(|part| part.split(": "));
        for part in parts.map(str::trim).filter(|part| !part.is_empty()) {
            let path = part.rsplit_once("file://").map_or(part, |(_, path)| path);
            if path.starts_with(['/', '~', '$']) || key.eq_ignore_ascii_case("path") {
                found.push((key.to_lowercase(), path));
            }
            key = part;
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ecosystem::Format::*;

    #[test]
    fn the_mirror_stays_and_every_kind_of_login_goes() {
        let maven = "<settings xmlns='http://maven.apache.org/SETTINGS/1.0.0'><!-- SECRET -->\
            <servers><server><password>SECRET</password></server></servers>\
            <mirrors><mirror><url>https://mirror.test/m2</url></mirror></mirrors>\
            <profiles><profile><properties><gpg.phrase>SECRET</gpg.phrase></properties></profile></profiles></settings>";
        for (format, text) in [
            (
                Ini,
                "\u{feff}registry=https://mirror.test/\r\n//mirror.test/:_authToken=SECRET\r\n; old SECRET\r\nSECRET",
            ),
            (
                Ini,
                "[global]\nextra-index-url =\n    https://me:SECRET@mirror.test/simple\nproxy = http://far.test",
            ),
            (Ini, "registry \"https://mirror.test\"\n\"//mirror.test/:_authToken\" \"SECRET\""),
            (Ini, "GOPROXY=https://me:SECRET@mirror.test,direct"),
            (
                Yaml,
                "npmRegistryServer: https://mirror.test\nnpmScopes:\n  a:\n    npmAuthToken: SECRET\nhttpProxy: http://far.test",
            ),
            (
                Code,
                "[registries]\na = { index = 'sparse+https://mirror.test/', token = \"SECRET\" }",
            ),
            (Code, "maven { url 'https://mirror.test'\n credentials { password 'SECRET' } }"),
            (
                Properties(&["org.gradle."]),
                "repo=https://mirror.test\nsonatype=SECRET\norg.gradle.project.password=SECRET",
            ),
            (Xml(&["mirrors", "profiles"]), maven),
        ] {
            let (plain, had_login) = without_logins(text, format, false);
            assert!(had_login && !plain.contains("SECRET"), "{plain}");
            let hosts = addresses(&plain);
            assert!(hosts.len() == 1 && hosts[0].starts_with("https://mirror.test"), "{plain}");
        }
    }

    #[test]
    fn settings_with_no_login_stay_as_they_are() {
        for (format, text) in [
            (
                Git,
                "[user]\n\tname = Ada\n[url \"ssh://git@forge.test/\"]\n\tinsteadOf = forge:\n[core]\n\tbare\n",
            ),
            (Yaml, "npmAlwaysAuth: true\nchannels:\n  - main\n"),
            (Ini, "https-proxy=http://far.test\n@auth0:registry=https://mirror.test\n"),
        ] {
            assert_eq!(without_logins(text, format, true), (text.to_owned(), false));
        }
    }

    #[test]
    fn a_path_comes_with_its_key() {
        let text = "cafile=~/My Certs/ca.pem\n<localRepository>${user.home}/m2</localRepository>\nindex = \"file:///srv/index\"";
        let found = paths(text);
        for (key, path) in [
            ("cafile", "~/My Certs/ca.pem"),
            ("localrepository", "${user.home}/m2"),
            ("index", "/srv/index"),
        ] {
            assert!(found.contains(&(key.into(), path)), "{found:?}");
        }
    }
}
