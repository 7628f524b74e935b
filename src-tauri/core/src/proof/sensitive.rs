//! Changes that no test speaks for: none at all, automation, and dependencies.

use std::collections::{BTreeMap, BTreeSet};

use super::subject::{Edit, Subject};
use crate::ecosystem::syntax::Source;
use crate::ecosystem::{all, fits, is_prose};
use crate::git::globs::Globs;
use crate::model::text::named;
use crate::model::{Gap, GapKind};

#[rustfmt::skip]
const AUTOMATION: &[(&str, &[&str])] = &[
    ("CI", &[
        "**/.github/workflows", "**/.github/actions", ".gitlab-ci.yml", ".gitlab/ci", ".circleci", ".buildkite", ".ci", "/ci/*.sh",
        "Jenkinsfile", ".travis.yml", "azure-pipelines.yml", "bitbucket-pipelines.yml", ".drone.yml", ".woodpecker*",
        ".forgejo", ".gitea", "CODEOWNERS", "dependabot.yml", "renovate.json*",
    ]),
    ("hooks", &[".husky", ".githooks", ".pre-commit-config.yaml", "lefthook.y*ml", ".lefthook*", ".envrc", ".devcontainer", "**/.vscode/tasks.json"]),
    ("deployment", &[
        "Dockerfile*", "*.dockerfile", "Containerfile", "docker-compose*.y*ml", "compose.y*ml", "*.tf", "*.tfvars", "/deploy", "deploy*.sh",
        "/k8s", "/helm", "kustomization.yaml", "Procfile", "fly.toml", "vercel.json", "netlify.toml", "serverless.y*ml", "wrangler.*", "render.yaml",
    ]),
    ("agents' instructions", &[
        "AGENTS.md", "CLAUDE.md", "GEMINI.md", "QWEN.md", ".claude", ".codex", ".gemini", ".qwen", ".opencode", "opencode.json*", ".cursor",
        ".cursorrules", ".mcp.json", ".autodev", "copilot-instructions.md", "**/.github/instructions",
    ]),
];

pub(super) fn gaps(subject: &Subject) -> Vec<Gap> {
    let mut gaps = Vec::new();
    if subject.edits.iter().all(changes_nothing) {
        let text = if subject.edits.is_empty() {
            "The work changed no file."
        } else {
            "The work changed only comments and white space."
        };
        gaps.push(Gap::new(GapKind::NoChange, text));
    }
    let mut known = BTreeSet::new();
    for edit in subject.edits.iter() {
        known.extend(dependencies(edit, &edit.old));
        known.extend(own_name(edit).map(|name| (name, String::new())));
    }
    for edit in subject.edits.iter() {
        let changed = edit.changed_lines();
        if let Some(what) = automation(edit) {
            let verb = edit.change.status().label();
            gaps.push(Gap::at(
                GapKind::Automation,
                edit.path(),
                changed.clone(),
                &format!("This file of {what} was {verb}. No check speaks for that."),
            ));
        }
        let lines_with = |words: &[&str]| {
            let lines = (1..).zip(edit.new.lines());
            let has = |text: &str| {
                words.iter().any(|word| {
                    text.to_lowercase()
                        .replace('_', "-")
                        .contains(&word.to_lowercase().replace('_', "-"))
                })
            };
            Vec::from_iter(
                lines
                    .filter(|(line, text)| changed.contains(line) && has(text))
                    .map(|(line, _)| line),
            )
        };
        let scripts = install_scripts(edit);
        if !scripts.is_empty() {
            let text = format!("A script that runs at each install changed: {}.", named(&scripts));
            gaps.push(Gap::at(GapKind::Automation, edit.path(), lines_with(&scripts), &text));
        }
        let new = Vec::from_iter(
            dependencies(edit, &edit.new).into_iter().filter(|it| !known.contains(it)),
        );
        if !new.is_empty() {
            let names = Vec::from_iter(new.iter().map(|(name, _)| name.as_str()));
            let words = Vec::from_iter(
                new.iter().flat_map(|(name, source)| [&**name, source]).filter(|it| !it.is_empty()),
            );
            let text =
                format!("A dependency was added, or comes from another source: {}.", named(&names));
            gaps.push(Gap::at(GapKind::Dependency, edit.path(), lines_with(&words), &text));
        }
    }
    gaps
}

pub(super) fn automation(edit: &Edit) -> Option<&'static str> {
    thread_local! {
        static GLOBS: Vec<Globs> = AUTOMATION.iter().map(|(_, globs)| Globs::new(globs)).collect();
    }
    let at =
        GLOBS.with(|all| all.iter().position(|globs| globs.cover(&edit.path().to_string())))?;
    Some(AUTOMATION[at].0)
}

fn install_scripts(edit: &Edit) -> Vec<&'static str> {
    if edit.path().name() != b"package.json" {
        return Vec::new();
    }
    let [old, new] = [&edit.old, &edit.new].map(|text| {
        serde_json::from_str::<serde_json::Value>(text.trim_start_matches('\u{feff}'))
            .unwrap_or_default()
    });
    let is_changed = |name: &&str| {
        new["scripts"][name].is_string() && new["scripts"][name] != old["scripts"][name]
    };
    ["preinstall", "install", "postinstall", "prepare"].into_iter().filter(is_changed).collect()
}

fn dependencies(edit: &Edit, text: &str) -> BTreeMap<String, String> {
    let name = String::from_utf8_lossy(edit.path().name());
    let readers = all(|it| it.dependencies).filter(|(pattern, _)| fits(pattern, &name));
    readers.flat_map(|(_, read)| read(text.trim_start_matches('\u{feff}'))).collect()
}

/// A package that the work itself adds to a workspace is no stranger's.
fn own_name(edit: &Edit) -> Option<String> {
    let manifest: serde_json::Value = serde_json::from_str(&edit.new).ok()?;
    (edit.path().name() == b"package.json").then(|| manifest["name"].as_str().map(str::to_owned))?
}

pub(super) fn changes_nothing(edit: &Edit) -> bool {
    if !edit.is_read || edit.change.modes().is_some() {
        return false;
    }
    let path = edit.path().to_string();
    let meaning = |text: &str| match Source::parse(&path, text) {
        Some(source) => source.meaning(),
        None if is_prose(&path) => text.split_whitespace().collect::<Vec<_>>().join(" "),
        None => code_lines(&path, text).collect::<Vec<_>>().join("\n"),
    };
    // An empty file may well mean something by being there.
    let is_empty = edit.old.is_empty() && edit.new.is_empty();
    !is_empty && meaning(&edit.old) == meaning(&edit.new)
}

/// Of a language that has no grammar, the lines that are neither blank nor comments.
pub(super) fn code_lines<'a>(path: &str, text: &'a str) -> impl Iterator<Item = &'a str> {
    let ends_with = |ends: &[&str]| ends.iter().any(|end| path.ends_with(end));
    let marks: &[&str] = match () {
        () if ends_with(&[
            ".c", ".h", ".cc", ".cpp", ".hpp", ".cs", ".java", ".kt", ".swift", ".css", ".scss",
            ".m",
        ]) =>
        {
            &["//", "/*", "* ", "*/"]
        }
        () if ends_with(&[".sql", ".lua", ".hs"]) => &["--"],
        () if ends_with(&[".html", ".xml", ".vue", ".svelte"]) => &["<!--"],
        () => &["#", "//"],
    };
    let keeps_indent = ends_with(&[".yml", ".yaml"]);
    let is_code = move |line: &&str| {
        !line.trim().is_empty() && !marks.iter().any(|it| line.trim().starts_with(it))
    };
    text.lines()
        .filter(is_code)
        .map(move |line| if keeps_indent { line.trim_end() } else { line.trim() })
}
