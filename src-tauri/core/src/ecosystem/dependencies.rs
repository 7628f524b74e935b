//! What the readers of manifests share. A dependency is its name and its source, which is empty
//! for the usual registry. A version is no part of it.

use serde_json::Value;

pub type Dependencies = Vec<(String, String)>;
pub type Reader = (&'static str, fn(&str) -> Dependencies);

/// Each member of every table, at any depth, whose key is wanted.
pub fn members<'a>(
    value: &'a Value,
    is_wanted: &dyn Fn(&str) -> bool,
) -> Vec<(&'a String, &'a Value)> {
    let mut found = Vec::new();
    for (key, inner) in value.as_object().into_iter().flatten() {
        match inner.as_object() {
            Some(table) if is_wanted(key) => found.extend(table),
            _ => found.extend(members(inner, is_wanted)),
        }
    }
    found
}

/// Of a dependency in TOML. `None` for a part of the project itself.
pub fn source_in(entry: &Value) -> Option<String> {
    let keys = ["git", "url", "registry", "package", "source", "index"];
    let source = Vec::from_iter(keys.iter().filter_map(|key| entry[key].as_str())).join(" ");
    let is_own = entry["workspace"] == true
        || entry["path"].as_str().is_some_and(|it| !it.starts_with(['/', '~']));
    (!is_own).then_some(source)
}

/// The hosts that a lock file or a tool's settings name, but for the usual registries.
pub fn hosts(text: &str) -> Dependencies {
    let is_source = |line: &&str| {
        let key = line
            .trim_start_matches([' ', '"', '{', '-'])
            .split(['"', '=', ':', ' '])
            .next()
            .unwrap_or_default();
        !line.contains("github.com/rust-lang/crates.io-index")
            && (["resolved", "resolution", "source", "tarball", "index-url", "extra-index-url"]
                .contains(&key)
                || line.contains("registry"))
    };
    let addresses = text.lines().filter(is_source).filter_map(|line| line.split_once("://"));
    let hosts = addresses
        .filter_map(|(_, rest)| rest.split(['/', '"', '\'', ' ']).next()?.rsplit('@').next());
    let is_usual = |host: &&str| super::all(|it| it.registries).any(|it| it == host);
    hosts.filter(|host| !is_usual(host)).map(|host| (host.to_owned(), String::new())).collect()
}

/// The first quoted text of each line that begins with one of `words`, less a version at its end.
pub fn quoted_after(text: &str, words: &[&str]) -> Dependencies {
    let lines =
        text.lines().map(str::trim).filter(|line| words.iter().any(|it| line.starts_with(it)));
    let names = lines.filter_map(|line| line.split(['"', '\'']).nth(1));
    names
        .map(|name| (name.split(':').take(2).collect::<Vec<_>>().join(":"), String::new()))
        .collect()
}
