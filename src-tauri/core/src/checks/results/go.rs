//! What stands in for `go test` on `PATH`: it asks for JSON, and prints the usual text.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use serde::Deserialize;

use super::Outcome;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Event {
    action: String,
    package: String,
    test: String,
    output: String,
}

/// `argv` is the real `go`, and what followed `test`. Gives the exit code.
pub fn test(argv: &[OsString]) -> io::Result<i32> {
    let variable = |name| env::var_os(name).map(PathBuf::from).unwrap_or_default();
    let (inbox, root) = (variable("AUTODEV_RESULTS"), variable("AUTODEV_RESULTS_ROOT"));
    let mode = env::var("AUTODEV_RESULTS_MODE").unwrap_or_default();
    let (go, arguments) = argv.split_first().ok_or(io::ErrorKind::InvalidInput)?;
    let has = |flag: &str| {
        arguments.iter().any(|it| {
            it.to_string_lossy().trim_start_matches('-').split('=').next() == Some(flag)
                && it.as_encoded_bytes().starts_with(b"-")
        })
    };
    let mut command = Command::new(go);
    command.arg("test").env_remove("AUTODEV_RESULTS");
    if ["c", "n", "list", "bench", "fuzz", "h", "help", "C"].into_iter().any(has) {
        return Ok(command.args(arguments).status()?.code().unwrap_or(1));
    }
    command
        .arg("-json")
        .args(mode.contains("first").then_some("-failfast"))
        .args(selection(&inbox));
    let mut child = command.args(arguments).stdout(Stdio::piped()).spawn()?;

    let mut report =
        BufWriter::new(fs::File::create(inbox.join(format!("go-{}.jsonl", uuid::Uuid::new_v4())))?);
    let (mut out, mut held) = (io::stdout().lock(), BTreeMap::<(String, String), String>::new());
    let (mut failed_packages, mut is_broken, mut files) = (BTreeSet::new(), false, BTreeMap::new());
    let (wants_json, is_verbose) = (has("json"), has("v"));
    for line in BufReader::new(child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?).split(b'\n') {
        let line = line?;
        let event = serde_json::from_slice::<Event>(&line).ok();
        if wants_json || event.is_none() {
            out.write_all(&line)?;
            writeln!(out)?;
        }
        let Some(Event { action, package, test, output }) = event else { continue };
        let top = test.split('/').next().unwrap_or_default().to_owned();
        let is_summary =
            test.is_empty() && ["ok  \t", "FAIL", "?   \t"].iter().any(|it| output.starts_with(it));
        let key = (package.clone(), top.clone());
        let outcome = match &*action {
            "output" | "build-output" if wants_json => continue,
            "output" | "build-output" if is_verbose || is_summary || package.is_empty() => {
                write!(out, "{output}")?;
                continue;
            }
            "output" if !output.starts_with("=== ") => {
                held.entry(key).or_default().push_str(&output);
                continue;
            }
            "pass" => Outcome::Passed,
            "skip" => Outcome::Skipped,
            "fail" => Outcome::Failed,
            _ => continue,
        };
        let is_failure = outcome == Outcome::Failed;
        // With the package ends a test that a panic or the time limit cut off.
        let ends = |(of, name): &(String, String), _: &mut String| {
            *of == package && (test.is_empty() || *name == test)
        };
        for (_, text) in held.extract_if(.., ends) {
            write!(out, "{}", if is_failure { &text } else { "" })?;
        }
        if !test.is_empty() {
            failed_packages.extend(is_failure.then(|| package.clone()));
            let files = files.entry(package.clone()).or_insert_with(|| test_files(&package, &root));
            let file = files.get(&top).map_or("", String::as_str);
            writeln!(
                report,
                "{}",
                serde_json::json!([outcome, format!("{package}::{test}"), file])
            )?;
        } else if is_failure && !failed_packages.contains(&package) {
            is_broken = true;
            writeln!(report, "{}", serde_json::json!([Outcome::Broken, package, ""]))?;
        }
    }
    writeln!(report, "end")?;
    report.flush()?;
    let code = child.wait()?.code().unwrap_or(1);
    // A package that does not build is the only cause of the exit code 2.
    if mode.contains("lenient") && code == 1 && !failed_packages.is_empty() && !is_broken {
        fs::write(inbox.join("went-on"), "")?;
        return Ok(0);
    }
    Ok(code)
}

/// A `-run` of the user's comes later, and wins.
fn selection(inbox: &Path) -> Option<String> {
    let only: Vec<(String, String)> =
        serde_json::from_slice(&fs::read(inbox.join("only.json")).ok()?).ok()?;
    let names = only.iter().map(|(id, _)| id.split_once("::")?.1.split('/').next());
    let names = Option::<Vec<_>>::from_iter(names)?;
    let is_plain = names.iter().all(|name| name.chars().all(|c| c.is_alphanumeric() || c == '_'));
    is_plain.then(|| format!("-run=^({})$", names.join("|")))
}

/// By the name of a function, its file from `root`. Go's events do not say.
fn test_files(package: &str, root: &Path) -> BTreeMap<String, String> {
    let here = env::current_dir().unwrap_or_default();
    let folder = here.ancestors().find_map(|folder| {
        let manifest = fs::read_to_string(folder.join("go.mod")).ok()?;
        let module = manifest.lines().find_map(|line| line.strip_prefix("module "))?;
        Some(folder.join(package.strip_prefix(module.trim())?.trim_start_matches('/')))
    });
    let mut files = BTreeMap::new();
    for entry in folder.iter().flat_map(fs::read_dir).flatten().flatten() {
        let path = entry.path();
        let name = path.strip_prefix(root).unwrap_or(&path).to_string_lossy();
        if name.ends_with("_test.go") {
            for line in fs::read_to_string(&path).unwrap_or_default().lines() {
                let function = line.strip_prefix("func ").and_then(|it| it.split('(').next());
                files.extend(function.map(|it| (it.to_owned(), name.to_string())));
            }
        }
    }
    files
}
