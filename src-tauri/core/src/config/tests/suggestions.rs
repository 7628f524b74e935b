use crate::config::suggest;

#[track_caller]
fn check(files: &[(&str, &str)], expected: &[&str]) {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    assert_eq!(suggest::checks(folder.path()), expected);
}

#[test]
fn checks_follow_the_repositorys_files() {
    let package = ("package.json", r#"{"scripts": {"test": "vitest", "lint": "eslint ."}}"#);
    check(&[], &[]);
    check(
        &[("Cargo.toml", "[workspace]"), ("go.mod", "")],
        &["cargo test --workspace", "go test ./..."],
    );
    check(&[package], &["npm run lint", "CI=1 npm test"]);
    check(&[package, ("pnpm-lock.yaml", "")], &["pnpm run lint", "CI=1 pnpm test"]);
    check(
        &[("package.json", r#"{"packageManager": "yarn@4", "scripts": {"test": "jest"}}"#)],
        &["yarn test"],
    );
    check(&[("pyproject.toml", "[tool.pytest]"), ("uv.lock", "")], &["uv run pytest"]);
    check(
        &[("pyproject.toml", "[tool.pytest]\n[tool.ruff.lint]"), ("uv.lock", "")],
        &["uv run pytest", "uv run ruff check ."],
    );
    check(&[("test_sum.py", "")], &["pytest"]);
    check(&[("Makefile", "all:\r\ntest: all\r\n"), ("Cargo.toml", "")], &["make test"]);
}

#[test]
fn what_cannot_be_a_check_is_not_suggested() {
    let scripts = r#"{"scripts": {"test": "echo \"Error: no test specified\" && exit 1", "lint": "eslint --fix"}}"#;
    check(&[("package.json", scripts), ("Makefile", "test := 1\ntests.o: a\n")], &[]);
    check(&[("package.json", "{")], &[]);
}

#[test]
fn the_install_has_the_optional_parts_that_hold_the_checks_tools() {
    let extras = "[project.optional-dependencies]\ndocs = ['sphinx']\ndev = ['pytest>=8']\n";
    let cases = [
        ("uv.lock", extras, "uv sync --frozen --extra dev"),
        ("poetry.lock", extras, "poetry install --extras dev"),
        ("uv.lock", "[dependency-groups]\ndev = ['pytest']", "uv sync --frozen"),
        (
            "uv.lock",
            "[dependency-groups]\ntest = ['pytest']\nlint = ['ruff']\n[tool.ruff]",
            "uv sync --frozen --group test --group lint",
        ),
        ("poetry.lock", "[tool.poetry.group.test.dependencies]\npytest = '8'", "poetry install"),
        (
            "poetry.lock",
            "[tool.poetry.group.test]\noptional = true\ndependencies = {pytest = '8'}",
            "poetry install --with test",
        ),
        ("uv.lock", "[pytest", "uv sync --frozen"),
    ];
    for (lock, manifest, expected) in cases {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(lock), "").unwrap();
        std::fs::write(folder.path().join("pyproject.toml"), manifest).unwrap();
        assert_eq!(suggest::setup(folder.path()), [expected]);
    }
}
