//! Guessing a repository's checks, and what a fresh checkout needs, from its files. Nothing is run.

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
        .chain(repository.linters())
        .chain(marked.map(|(_, check)| (*check).to_owned()))
        .collect();
    checks.dedup();
    checks
}

/// The commands that install what the lock files name.
pub fn setup(root: &Path) -> Vec<String> {
    let repository = Repository(root);
    let node = repository.first(&[
        ("pnpm-lock.yaml", "pnpm install --frozen-lockfile"),
        ("yarn.lock", "yarn install --frozen-lockfile"),
        ("bun.lock", "bun install --frozen-lockfile"),
        ("bun.lockb", "bun install --frozen-lockfile"),
        ("package-lock.json", "npm ci"),
    ]);
    let others = [
        ("Gemfile.lock", "bundle install"),
        ("composer.lock", "composer install"),
        ("mix.lock", "mix deps.get"),
    ];
    let others =
        others.into_iter().filter(|(lock, _)| repository.has(lock)).map(|(_, command)| command);
    let commands = node.into_iter().map(str::to_owned).chain(repository.python_setup());
    commands.chain(others.map(str::to_owned)).collect()
}

/// The commands that fill the build folder of a fresh checkout whose `setup` is `present`.
pub fn build(root: &Path, present: &[String]) -> Vec<String> {
    let repository = Repository(root);
    let package: Value = serde_json::from_str(&repository.text("package.json")).unwrap_or_default();
    if package["scripts"]["build"].is_string() {
        let tool = repository.node_tool(&package);
        // With a `setup`, installed packages are no longer copied.
        let mut commands = if present.is_empty() { setup(root) } else { Vec::new() };
        if present.is_empty() && commands.iter().all(|command| !command.starts_with(tool)) {
            commands.push(format!("{tool} install"));
        }
        commands.push(format!("{tool} run build"));
        return commands;
    }
    if repository.has("build/CMakeCache.txt") {
        return vec!["cmake -S . -B build".into(), "cmake --build build".into()];
    }
    Vec::new()
}

/// The local files that the checks are likely to read. With a `setup`, packages are only copied
/// if they are named, so a virtualenv that no lock file describes is named too.
pub fn copy(root: &Path) -> Vec<String> {
    let (repository, setup) = (Repository(root), setup(root));
    let unlocked = !setup.is_empty()
        && ["uv.lock", "poetry.lock", "Pipfile.lock"].iter().all(|it| !repository.has(it));
    let names = [".env", ".env.local", ".env.test"]
        .into_iter()
        .chain([".venv", "venv"].into_iter().filter(|_| unlocked));
    names.filter(|name| repository.has(name)).map(str::to_owned).collect()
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

    fn node_tool(&self, package: &Value) -> &'static str {
        let declared = package["packageManager"].as_str().unwrap_or_default();
        let locks = [
            ("pnpm-lock.yaml", "pnpm"),
            ("yarn.lock", "yarn"),
            ("bun.lock", "bun"),
            ("bun.lockb", "bun"),
        ];
        let declared = locks.iter().map(|(_, tool)| *tool).find(|tool| declared.starts_with(tool));
        declared.or_else(|| self.first(&locks)).unwrap_or("npm")
    }

    fn node(&self) -> Vec<String> {
        let package: Value = serde_json::from_str(&self.text("package.json")).unwrap_or_default();
        let tool = self.node_tool(&package);
        // `npm init` leaves a test script that only fails, and the other two never end or edit files.
        let unfit = |script: &str| {
            let words = || script.split_whitespace();
            script.contains("no test specified")
                || words()
                    .any(|word| matches!(word, "--watch" | "--watchAll" | "--fix" | "--write"))
        };
        // These wait for changes for ever, unless they are told that nobody is there.
        let test = package["scripts"]["test"].as_str().unwrap_or_default();
        let watches =
            ["react-scripts test", "craco test", "ng test"].iter().any(|it| test.contains(it))
                || test.contains("vitest") && !test.contains("run");
        ["typecheck", "lint", "test"]
            .into_iter()
            .filter(|name| package["scripts"][name].as_str().is_some_and(|script| !unfit(script)))
            .map(|name| match name {
                "test" if watches => {
                    format!("CI=1 {tool} {}test", if tool == "bun" { "run " } else { "" })
                }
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
        tested.then(|| self.python_tool("pytest"))
    }

    /// The install of a locked project, with the optional parts that hold the checks' tools.
    fn python_setup(&self) -> Option<String> {
        let manifest = toml::from_str::<Value>(&self.text("pyproject.toml")).unwrap_or_default();
        let (poetry, groups) = (&manifest["tool"]["poetry"], &manifest["dependency-groups"]);
        let extras = &manifest["project"]["optional-dependencies"];
        let mut optional = Vec::new();
        let (command, usual) = if self.has("uv.lock") {
            optional.extend([("--extra", extras), ("--group", groups)]);
            ("uv sync --frozen", vec![&groups["dev"], &manifest["tool"]["uv"]["dev-dependencies"]])
        } else if self.has("poetry.lock") {
            optional.extend([
                ("--extras", extras),
                ("--extras", &poetry["extras"]),
                ("--with", &poetry["group"]),
            ]);
            let all = poetry["group"].as_object().into_iter().flat_map(|it| it.values());
            let usual = all.filter(|group| group["optional"] != true);
            ("poetry install", usual.chain([groups, &poetry["dev-dependencies"]]).collect())
        } else {
            return self.has("Pipfile.lock").then(|| "pipenv sync --dev".to_owned());
        };
        let (mut command, mut installed) = (command.to_owned(), usual);
        installed.push(&manifest["project"]["dependencies"]);
        let checks = self.python().into_iter().chain(self.linters());
        for tool in checks
            .filter_map(|check| Some(check.split_once(" run ")?.1.split(' ').next()?.to_owned()))
        {
            let has_tool = |part: &Value| part.to_string().contains(&format!("\"{tool}"));
            if installed.iter().any(|part| has_tool(part)) {
                continue;
            }
            let mut parts = optional.iter().flat_map(|(flag, table)| {
                table.as_object().into_iter().flatten().map(move |(name, part)| (flag, name, part))
            });
            if let Some((flag, name, part)) = parts.find(|(.., part)| has_tool(part)) {
                command += &format!(" {flag} {}", shlex::try_quote(name).ok()?);
                installed.push(part);
            }
        }
        Some(command)
    }

    /// The linters and type checkers that the project has configured.
    fn linters(&self) -> Vec<String> {
        let manifest = self.text("pyproject.toml");
        let python = [
            ("ruff", " check .", "ruff.toml"),
            ("mypy", " .", "mypy.ini"),
            ("pyright", "", "pyrightconfig.json"),
            ("flake8", "", ".flake8"),
        ];
        let python = python.into_iter().filter(|(tool, _, file)| {
            self.has(file) || manifest.contains(&format!("[tool.{tool}"))
        });
        let mut linters: Vec<String> =
            python.map(|(tool, arguments, _)| self.python_tool(tool) + arguments).collect();
        let package = self.text("package.json");
        let is_checked = package.contains("\"typecheck\"") || !package.contains("\"typescript\"");
        let others = [
            (self.has("tsconfig.json") && !is_checked, "npx tsc --noEmit"),
            (
                self.has("clippy.toml") || self.text("Cargo.toml").contains("lints.clippy]"),
                "cargo clippy --all-targets -- -D warnings",
            ),
            (self.has(".golangci.yml") || self.has(".golangci.yaml"), "golangci-lint run"),
            (self.has(".rubocop.yml"), "bundle exec rubocop"),
        ];
        linters
            .extend(others.into_iter().filter(|(wanted, _)| *wanted).map(|(_, it)| it.to_owned()));
        linters
    }

    fn python_tool(&self, tool: &str) -> String {
        let runner = self.first(&[("uv.lock", "uv run "), ("poetry.lock", "poetry run ")]);
        let installed =
            [".venv/bin/", "venv/bin/"].into_iter().find(|bin| self.has(&format!("{bin}{tool}")));
        format!("{}{tool}", runner.or(installed).unwrap_or_default())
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
