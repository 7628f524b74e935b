//! Values that the schema allows, and that nobody can mean. They are refused as they are typed.
//! A file that holds one is still read, since its other items may be in use.

use serde_json::Value;

use crate::model::{Error, Result, text};

/// More than any ceiling needs, and still exact in a page's numbers.
const LARGEST: f64 = 1e15;

pub(super) fn refuse(key: &str, value: &Value) -> Result<()> {
    let (fault, hint) = match (key, value) {
        (_, Value::Array(items)) => return items.iter().try_for_each(|item| refuse(key, item)),
        (_, Value::Object(members)) => {
            return members.iter().try_for_each(|(name, it)| refuse(&format!("{key}.{name}"), it));
        }
        (_, Value::Number(number)) if number.as_f64().is_some_and(|it| it > LARGEST) => {
            ("is too large", "Give a smaller number, or set no limit.")
        }
        ("notify.webhook", Value::String(url)) if !names_a_host(url) => {
            ("names no host", "Give the whole address, such as https://example.com/hook.")
        }
        ("copy", Value::String(path)) if leaves_the_project(path.trim()) => (
            "is not a path within the project",
            "Write it from the project's folder, such as `.env`.",
        ),
        // In a glob, a slash at the start stands for the project's folder.
        ("protect" | "proof.tests" | "proof.reports", Value::String(glob))
            if leaves_the_project(glob.trim().trim_start_matches(['!', '/'])) =>
        {
            (
                "matches nothing within the project",
                "Write it from the project's folder, such as `tests/**`.",
            )
        }
        ("sandbox.variables", Value::String(name)) if name.trim().contains(['=', ' ', '$']) => (
            "is not a variable's name",
            "Give the name alone. Its value comes from your environment.",
        ),
        _ => return Ok(()),
    };
    // What follows an equals sign may be a secret.
    let typed = value.as_str().map_or(value.to_string(), |it| it.split('=').take(1).collect());
    Err(Error::invalid(format!("“{}” {fault}.", text::headline(&typed, 60)), hint))
}

fn names_a_host(url: &str) -> bool {
    url.trim()
        .parse::<ureq::http::Uri>()
        .is_ok_and(|url| url.host().is_some_and(|it| !it.is_empty()))
}

fn leaves_the_project(path: &str) -> bool {
    path.starts_with('/') || path.starts_with("~/") || path.split('/').any(|part| part == "..")
}
