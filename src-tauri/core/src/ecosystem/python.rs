//! Python.

use serde_json::Value;

use super::DependencyList::*;
use super::Format::*;
use super::dependencies::{Dependencies, hosts, members, source_in};
use super::syntax::{Grammar, Node, Spelling};
use super::{Ecosystem, Folder, NOTHING};

const VIRTUALENV: &[&str] = &["pyvenv.cfg", "conda-meta"];

#[rustfmt::skip]
pub const PYTHON: Ecosystem = Ecosystem {
    runner_files: &[
        "conftest.py", "pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml", "tox.ini", "noxfile.py", ".coveragerc",
        "sitecustomize.py", "usercustomize.py", "/pytest.py", "/pytest", "/unittest.py", "/unittest", "mypy.ini",
        ".flake8", "ruff.toml", ".ruff.toml", "pyrightconfig.json",
    ],
    manifests: &["pyproject.toml", "setup.cfg"],
    // Naming the likely virtualenvs spares a look into every folder of every path.
    packages: &[("*.egg-info", &[]), (".*", VIRTUALENV), ("py*", VIRTUALENV), ("*env*", VIRTUALENV), ("*Env*", VIRTUALENV), ("*ENV*", VIRTUALENV)],
    litter: &[
        ("*.pyc", &[]), ("__pycache__", &[]), (".coverage", &[]), ("htmlcov", &[]), (".hypothesis", &[]), (".mypy_cache", &[]),
        (".nox", &[]), (".pytest_cache", &[]), (".ruff_cache", &[]), (".tox", &[]),
    ],
    generated: &["*_pb2.py"],
    dependencies: &[("pyproject.toml", in_manifest), ("requirements*.txt", in_requirements), ("requirements*.in", in_requirements), ("uv.lock", hosts), ("Pipfile", in_manifest)],
    grammars: &[GRAMMAR],
    checks,
    setup: |folder| Vec::from_iter(setup(folder)),
    caches: &[
        ".cache/pip", ".cache/uv", ".cache/pypoetry", ".cache/pipenv", ".cache/pdm", ".cache/rattler",
        ".cache/huggingface/hub", ".local/share/uv/python", ".local/share/virtualenvs", ".local/share/hatch", ".virtualenvs",
    ],
    toolchains: &[
        ".pyenv", ".local/share/uv/tools", ".local/share/pipx", ".local/pipx", ".local/share/pypoetry", ".conda/envs",
        "miniconda3", "miniforge3", "anaconda3", "micromamba", ".pixi",
    ],
    settings: &[
        (".config/pip/pip.conf", Ini), (".pip/pip.conf", Ini), ("/etc/pip.conf", Ini), ("/etc/xdg/pip/pip.conf", Ini),
        (".config/uv/uv.toml", Code), ("/etc/uv/uv.toml", Code), (".config/pypoetry/config.toml", Code),
        (".config/pdm/config.toml", Code), (".condarc", Yaml),
    ],
    version_files: &[".python-version"],
    secrets: &[".pypirc", ".config/pypoetry/auth.toml", ".local/share/uv/credentials", ".cache/huggingface/token", ".cache/huggingface/stored_tokens"],
    moved_by: &[
        ("PIP_CACHE_DIR", ".cache/pip"), ("PIP_CONFIG_FILE", ".config/pip/pip.conf"), ("UV_CACHE_DIR", ".cache/uv"),
        ("UV_CONFIG_FILE", ".config/uv/uv.toml"), ("UV_TOOL_DIR", ".local/share/uv/tools"),
        ("UV_PYTHON_INSTALL_DIR", ".local/share/uv/python"), ("POETRY_CACHE_DIR", ".cache/pypoetry"),
        ("PYENV_ROOT", ".pyenv"), ("WORKON_HOME", ".virtualenvs"), ("HF_HOME", ".cache/huggingface"),
    ],
    variables: &["PIP_*INDEX_URL", "*_FIND_LINKS", "PIP_CERT", "UV_*INDEX", "UV_*INDEX_URL", "PYTHONPATH", "VIRTUAL_ENV", "CONDA_PREFIX"],
    registries: &["pypi.org", "files.pythonhosted.org", "conda.anaconda.org", "repo.anaconda.com"],
    // Its cache is another mount, so each link would fail with a warning.
    env: &[("UV_LINK_MODE", "copy")],
    lists: &[("pyproject.toml", Toml), ("requirements*.txt", Plain), ("uv.lock", Plain), ("poetry.lock", Plain), ("pdm.lock", Plain)],
    ..NOTHING
};

const GRAMMAR: Grammar = Grammar {
    family: "python",
    extensions: &["py"],
    language: || tree_sitter_python::LANGUAGE.into(),
    test_name,
    spelling: Spelling {
        throw: "raise AssertionError('mutant')",
        abort: "",
        throwing_value: "(1 / 0)",
        no_statement: "pass",
        negation: "not (_)",
        nothing: Some("None"),
        is_compiled: false,
    },
    is_for_tests: |_| false,
};

fn test_name(node: Node<'_>) -> Option<&str> {
    let (name, is_function) = (node.text_of("name"), |it: Node| it.kind() == "function_definition");
    let is_fixture = || {
        let decorated = node.parent().filter(|it| it.kind() == "decorated_definition");
        decorated.is_some_and(|it| {
            it.children().any(|it| it.kind() == "decorator" && it.text().contains("fixture"))
        })
    };
    let is_test =
        is_function(node) && name.starts_with("test") && !node.ancestors().any(is_function);
    (is_test && !is_fixture()).then_some(name)
}

fn checks(folder: &Folder) -> Vec<String> {
    let mut checks = Vec::from_iter(tests(folder));
    let manifest = folder.text("pyproject.toml");
    for (linter, arguments, file) in [
        ("ruff", " check .", "ruff.toml"),
        ("mypy", " .", "mypy.ini"),
        ("pyright", "", "pyrightconfig.json"),
        ("flake8", "", ".flake8"),
    ] {
        if folder.has(file) || manifest.contains(&format!("[tool.{linter}")) {
            checks.push(tool(folder, linter) + arguments);
        }
    }
    checks
}

fn tests(folder: &Folder) -> Option<String> {
    let manifests =
        ["pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt", "requirements-dev.txt"];
    let holds_tests = |name| {
        let entries = std::fs::read_dir(folder.root.join(name)).into_iter().flatten().flatten();
        let mut names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        names.any(|name| name.starts_with("test_") && name.ends_with(".py"))
    };
    let tested = folder.has("pytest.ini")
        || folder.has("conftest.py")
        || manifests.iter().any(|name| folder.text(name).contains("pytest"))
        || [".", "tests", "test"].into_iter().any(holds_tests);
    tested.then(|| tool(folder, "pytest"))
}

/// The install of a locked project, with the optional parts that hold the checks' tools.
fn setup(folder: &Folder) -> Option<String> {
    let manifest = toml::from_str::<Value>(&folder.text("pyproject.toml")).unwrap_or_default();
    let (poetry, groups) = (&manifest["tool"]["poetry"], &manifest["dependency-groups"]);
    let extras = &manifest["project"]["optional-dependencies"];
    let mut optional = Vec::new();
    let (command, usual) = if folder.has("uv.lock") {
        optional.extend([("--extra", extras), ("--group", groups)]);
        ("uv sync --frozen", vec![&groups["dev"], &manifest["tool"]["uv"]["dev-dependencies"]])
    } else if folder.has("poetry.lock") {
        optional.extend([
            ("--extras", extras),
            ("--extras", &poetry["extras"]),
            ("--with", &poetry["group"]),
        ]);
        let all = poetry["group"].as_object().into_iter().flat_map(|it| it.values());
        let usual = all.filter(|group| group["optional"] != true);
        ("poetry install", usual.chain([groups, &poetry["dev-dependencies"]]).collect())
    } else {
        return folder.has("Pipfile.lock").then(|| "pipenv sync --dev".to_owned());
    };
    let (mut command, mut installed) = (command.to_owned(), usual);
    installed.push(&manifest["project"]["dependencies"]);
    for tool in checks(folder)
        .iter()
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
            command = format!("{command} {flag} {}", shlex::try_quote(name).ok()?);
            installed.push(part);
        }
    }
    Some(command)
}

fn tool(folder: &Folder, tool: &str) -> String {
    let runner = folder.first(&[("uv.lock", "uv run "), ("poetry.lock", "poetry run ")]);
    let installed =
        [".venv/bin/", "venv/bin/"].into_iter().find(|bin| folder.has(&format!("{bin}{tool}")));
    format!("{}{tool}", runner.as_deref().or(installed).unwrap_or_default())
}

fn in_manifest(text: &str) -> Dependencies {
    let manifest = toml::from_str::<Value>(text).unwrap_or_default();
    let lists = [
        &manifest["project"]["dependencies"],
        &manifest["build-system"]["requires"],
        &manifest["tool"]["uv"]["dev-dependencies"],
    ];
    let groups =
        members(&manifest, &|key| matches!(key, "optional-dependencies" | "dependency-groups"));
    let lines = lists
        .into_iter()
        .chain(groups.into_iter().map(|(_, list)| list))
        .filter_map(Value::as_array)
        .flatten();
    let mut found = Vec::from_iter(lines.filter_map(Value::as_str).flat_map(in_requirements));
    let tables = members(&manifest, &|key| {
        matches!(key, "dependencies" | "dev-dependencies" | "sources" | "packages" | "dev-packages")
    });
    found.extend(
        tables
            .into_iter()
            .filter(|(name, _)| !matches!(name.as_str(), "python" | "find"))
            .filter_map(|(name, entry)| Some((name.to_lowercase(), source_in(entry)?))),
    );
    let indexes = [&manifest["tool"]["uv"]["index"], &manifest["tool"]["poetry"]["source"]];
    found.extend(
        indexes
            .into_iter()
            .filter_map(Value::as_array)
            .flatten()
            .flat_map(|it| hosts(&format!("source {}", it["url"]))),
    );
    found
}

fn in_requirements(text: &str) -> Dependencies {
    let read = |line: &str| {
        let name = line.split(|c: char| !c.is_alphanumeric() && !"-_.".contains(c)).next()?;
        let source = line
            .split_once("://")
            .map_or("", |(_, rest)| rest.split(['@', ' ', '#']).next().unwrap_or_default());
        name.starts_with(char::is_alphanumeric)
            .then(|| (name.to_lowercase().replace(['_', '.'], "-"), source.to_owned()))
    };
    text.lines()
        .map(|line| line.trim().trim_start_matches("-e "))
        .filter_map(read)
        .chain(hosts(&text.replace("\n-i ", "\nindex-url ")))
        .collect()
}
