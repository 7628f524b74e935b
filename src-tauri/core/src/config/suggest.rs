//! Guessing a repository's checks from its files. Nothing is run.

use std::path::Path;

use serde_json::Value;

use super::edited;

/// A file that marks a kind of project, and the command that tests such a project.
const BY_MARKER: [(&str, &str); 10] = [
    ("go.mod", "go test ./..."),
    ("deno.json", "deno test"),
    ("deno.jsonc", "deno test"),
    ("mix.exs", "mix test"),
    (".rspec", "bundle exec rspec"),
    ("Package.swift", "swift test"),
    ("build.zig", "zig build test"),
    ("phpunit.xml", "vendor/bin/phpunit"),
    ("phpunit.xml.dist", "vendor/bin/phpunit"),
    ("build.sbt", "sbt test"),
];

pub fn checks(root: &Path) -> Vec<String> {
    let repository = Repository(root);
    // A target that the project wrote itself knows more than any guess.
    if let Some(own) = repository.own_target() {
        return vec![own];
    }
    let marked = BY_MARKER.iter().filter(|(marker, _)| repository.has(marker));
    let mut checks: Vec<String> = [repository.cargo(), repository.python(), repository.java()]
        .into_iter()
        .flatten()
        .chain(repository.node())
        .chain(marked.map(|(_, check)| (*check).to_owned()))
        .collect();
    checks.dedup();
    checks
}

struct Repository<'a>(&'a Path);

impl Repository<'_> {
    fn has(&self, name: &str) -> bool {
        self.0.join(name).exists()
    }

    fn text(&self, name: &str) -> String {
        edited::read_limited(&self.0.join(name), name).ok().flatten().unwrap_or_default()
    }

    /// What goes with the first of these files that exists.
    fn first<'a>(&self, choices: &[(&str, &'a str)]) -> Option<&'a str> {
        choices.iter().find(|(marker, _)| self.has(marker)).map(|(_, choice)| *choice)
    }

    fn own_target(&self) -> Option<String> {
        let runners = [("make", ["Makefile", "makefile"]), ("just", ["justfile", "Justfile"])];
        runners.iter().find_map(|(runner, files)| {
            let text = files.map(|file| self.text(file)).join("\n");
            let defines = |target: &&str| {
                let mut rules = text.lines().filter_map(|line| line.strip_prefix(*target));
                rules.any(|rest| {
                    rest.trim_start().strip_prefix(':').is_some_and(|rest| !rest.starts_with('='))
                })
            };
            ["test", "check"].into_iter().find(defines).map(|target| format!("{runner} {target}"))
        })
    }

    fn cargo(&self) -> Option<String> {
        let whole =
            if self.text("Cargo.toml").contains("[workspace]") { " --workspace" } else { "" };
        self.has("Cargo.toml").then(|| format!("cargo test{whole}"))
    }

    fn node(&self) -> Vec<String> {
        let package: Value = serde_json::from_str(&self.text("package.json")).unwrap_or_default();
        let declared = package["packageManager"].as_str().unwrap_or_default();
        let locks = [
            ("pnpm-lock.yaml", "pnpm"),
            ("yarn.lock", "yarn"),
            ("bun.lock", "bun"),
            ("bun.lockb", "bun"),
        ];
        let declared = locks.iter().map(|(_, tool)| *tool).find(|tool| declared.starts_with(tool));
        let tool = declared.or_else(|| self.first(&locks)).unwrap_or("npm");
        // `npm init` leaves a test script that only fails, and the other two never end or edit files.
        let unfit = |script: &str| {
            let words = || script.split_whitespace();
            script.contains("no test specified")
                || words()
                    .any(|word| matches!(word, "--watch" | "--watchAll" | "--fix" | "--write"))
        };
        ["typecheck", "lint", "test"]
            .into_iter()
            .filter(|name| package["scripts"][name].as_str().is_some_and(|script| !unfit(script)))
            .map(|name| match name {
                "test" if tool != "bun" => format!("{tool} test"),
                _ => format!("{tool} run {name}"),
            })
            .collect()
    }

    fn python(&self) -> Option<String> {
        let manifests =
            ["pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt", "requirements-dev.txt"];
        let holds_tests = |folder| {
            let entries = std::fs::read_dir(self.0.join(folder)).into_iter().flatten().flatten();
            let mut names = entries.filter_map(|entry| entry.file_name().into_string().ok());
            names.any(|name| name.starts_with("test_") && name.ends_with(".py"))
        };
        let tested = self.has("pytest.ini")
            || self.has("conftest.py")
            || manifests.iter().any(|name| self.text(name).contains("pytest"))
            || [".", "tests", "test"].into_iter().any(holds_tests);
        let command = self.first(&[
            ("uv.lock", "uv run pytest"),
            ("poetry.lock", "poetry run pytest"),
            (".venv/bin/pytest", ".venv/bin/pytest"),
        ]);
        tested.then(|| command.unwrap_or("pytest").to_owned())
    }

    fn java(&self) -> Option<String> {
        let command = self.first(&[
            ("gradlew", "./gradlew test"),
            ("build.gradle", "gradle test"),
            ("build.gradle.kts", "gradle test"),
            ("mvnw", "./mvnw test"),
            ("pom.xml", "mvn test"),
        ]);
        command.map(str::to_owned)
    }
}
