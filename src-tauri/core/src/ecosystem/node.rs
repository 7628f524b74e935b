//! JavaScript and TypeScript.

use serde_json::Value;

use super::DependencyList::*;
use super::Format::*;
use super::dependencies::{Dependencies, hosts, members};
use super::syntax::{Grammar, Node, Spelling};
use super::{Ecosystem, Folder};

#[rustfmt::skip]
pub const NODE: Ecosystem = Ecosystem {
    runner_files: &[
        "jest.config.*", "jest.setup.*", "vitest.config.*", "vitest.setup.*", "vitest.workspace.*", "setupTests.*",
        "__mocks__", ".mocharc*", "ava.config.*", "karma.conf.*", "playwright.config.*", "cypress.config.*",
        ".nycrc*", ".c8rc*", ".npmrc", "bunfig.toml", ".eslintrc*", ".eslintignore", "eslint.config.*", "biome.json*",
    ],
    manifests: &["package.json"],
    packages: &[("node_modules", &[]), ("bower_components", &[])],
    litter: &[
        (".eslintcache", &[]), (".nyc_output", &[]), (".parcel-cache", &[]), (".pnpm-store", &[]), (".turbo", &[]),
        ("coverage", &["lcov.info", "coverage-final.json", "tmp"]),
    ],
    generated: &["npm-shrinkwrap.json", "package-lock.json", "pnpm-lock.yaml", "*.lockb", "*.map", "*.min.css", "*.min.js"],
    dependencies: &[
        ("package.json", in_manifest), ("package-lock.json", hosts), ("yarn.lock", hosts), ("pnpm-lock.yaml", hosts), (".npmrc", hosts),
    ],
    reports: &[],
    grammars: &[WITH_MARKUP, TYPESCRIPT],
    checks,
    setup: |folder| Vec::from_iter(folder.first(&[
        ("pnpm-lock.yaml", "pnpm install --frozen-lockfile"), ("yarn.lock", "yarn install --frozen-lockfile"),
        ("bun.lock", "bun install --frozen-lockfile"), ("bun.lockb", "bun install --frozen-lockfile"), ("package-lock.json", "npm ci"),
    ])),
    caches: &[
        ".npm", ".local/share/pnpm/store", "Library/pnpm/store", ".cache/pnpm", ".yarn/berry", ".cache/yarn",
        ".bun/install/cache", ".cache/deno", ".cache/node/corepack", ".cache/node-gyp", ".cache/ms-playwright",
        ".cache/puppeteer", ".cache/Cypress", ".cache/electron", ".cache/prisma",
    ],
    toolchains: &[".nvm", ".volta", ".fnm", ".local/share/fnm", ".nodenv", ".bun/bin", ".bun/install/global", ".deno/bin"],
    settings: &[
        (".npmrc", Ini), (".yarnrc", Ini), (".yarnrc.yml", Yaml), (".config/pnpm/rc", Ini),
        (".config/pnpm/config.yaml", Yaml), (".bunfig.toml", Code),
    ],
    version_files: &[".nvmrc", ".node-version"],
    secrets: &[".config/pnpm/auth.ini"],
    moved_by: &[
        ("npm_config_cache", ".npm"), ("NPM_CONFIG_CACHE", ".npm"), ("npm_config_userconfig", ".npmrc"),
        ("NPM_CONFIG_USERCONFIG", ".npmrc"), ("PNPM_HOME", ".local/share/pnpm"), ("YARN_CACHE_FOLDER", ".cache/yarn"),
        ("COREPACK_HOME", ".cache/node/corepack"), ("PLAYWRIGHT_BROWSERS_PATH", ".cache/ms-playwright"),
        ("NVM_DIR", ".nvm"), ("VOLTA_HOME", ".volta"), ("FNM_DIR", ".fnm"), ("BUN_INSTALL", ".bun"), ("DENO_DIR", ".cache/deno"),
    ],
    variables: &["*NPM_*REGISTRY*", "YARN_REGISTRY", "BUN_CONFIG_REGISTRY", "*NODEJS_ORG_MIRROR", "NODE_PATH", "NPM_CONFIG_PREFIX"],
    registries: &["registry.npmjs.org", "registry.yarnpkg.com", "repo.yarnpkg.com", "jsr.io", "npm.jsr.io", "nodejs.org"],
    env: &[("NODE_USE_ENV_PROXY", "1")],
    above: &[
        ("node_modules", "node_modules/.cache"), ("node_modules/vite", "node_modules/.vite"),
        ("node_modules/vite", "node_modules/.vite-temp"), ("turbo.json", ".turbo"), ("nx.json", ".nx"),
    ],
    lists: &[
        ("package.json", Json), ("package-lock.json", Plain), ("pnpm-lock.yaml", Plain), ("yarn.lock", Plain),
        ("bun.lock", Plain),
    ],
};

const TYPESCRIPT: Grammar = Grammar {
    family: "javascript",
    extensions: &["ts", "mts", "cts"],
    language: || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
    test_name,
    spelling: Spelling {
        throw: "if (Date.now()) throw new Error('mutant');",
        abort: "",
        throwing_value: "(() => { throw new Error('mutant'); })()",
        no_statement: ";",
        negation: "(!(_))",
        nothing: Some("undefined"),
        is_compiled: false,
    },
    is_for_tests: |node| {
        node.kind() == "if_statement" && node.text_of("condition").contains("import.meta.vitest")
    },
};

const WITH_MARKUP: Grammar = Grammar {
    extensions: &["js", "mjs", "cjs", "jsx", "tsx"],
    language: || tree_sitter_typescript::LANGUAGE_TSX.into(),
    ..TYPESCRIPT
};

/// Only of a test whose title stands there as it will be reported.
fn test_name(node: Node<'_>) -> Option<&str> {
    if node.kind() != "call_expression" {
        return None;
    }
    let called = node.text_of("function");
    let (name, how) = called.split_once('.').unwrap_or((called, ""));
    let is_test = matches!(name, "it" | "test" | "xit" | "xtest")
        && matches!(how, "" | "only" | "skip" | "concurrent");
    let mut arguments = node.field("arguments")?.children();
    let title = arguments.next().filter(|it| it.kind() == "string" && !it.text().contains('\\'))?;
    (is_test && arguments.any(|it| it.kind().contains("function")))
        .then(|| title.text().get(1..title.text().len() - 1))?
}

/// The project's package manager.
pub fn tool(folder: &Folder, package: &Value) -> String {
    let declared = package["packageManager"].as_str().unwrap_or_default();
    let locks = [
        ("pnpm-lock.yaml", "pnpm"),
        ("yarn.lock", "yarn"),
        ("bun.lock", "bun"),
        ("bun.lockb", "bun"),
    ];
    let declared =
        locks.iter().map(|(_, tool)| tool.to_string()).find(|tool| declared.starts_with(tool));
    declared.or_else(|| folder.first(&locks)).unwrap_or("npm".into())
}

fn checks(folder: &Folder) -> Vec<String> {
    let package: Value = serde_json::from_str(&folder.text("package.json")).unwrap_or_default();
    let tool = tool(folder, &package);
    // `npm init` leaves a test script that only fails, and the other two never end or edit files.
    let unfit = |script: &str| {
        let words = || script.split_whitespace();
        script.contains("no test specified")
            || words().any(|word| matches!(word, "--watch" | "--watchAll" | "--fix" | "--write"))
    };
    // These wait for changes for ever, unless they are told that nobody is there.
    let test = package["scripts"]["test"].as_str().unwrap_or_default();
    let watches =
        ["react-scripts test", "craco test", "ng test"].iter().any(|it| test.contains(it))
            || test.contains("vitest") && !test.contains("run");
    let mut checks: Vec<String> = ["typecheck", "lint", "test"]
        .into_iter()
        .filter(|name| package["scripts"][name].as_str().is_some_and(|script| !unfit(script)))
        .map(|name| match name {
            "test" if watches => {
                format!("CI=1 {tool} {}test", if tool == "bun" { "run " } else { "" })
            }
            "test" if tool != "bun" => format!("{tool} test"),
            _ => format!("{tool} run {name}"),
        })
        .collect();
    let text = folder.text("package.json");
    if text.contains("\"typescript\"") && !text.contains("\"typecheck\"") {
        checks.extend(folder.first(&[("tsconfig.json", "npx tsc --noEmit")]));
    }
    checks
}

fn in_manifest(text: &str) -> Dependencies {
    let package: Value = serde_json::from_str(text).unwrap_or_default();
    let entries = members(&package, &|key| {
        key.to_lowercase().ends_with("dependencies") || key == "overrides" || key == "resolutions"
    });
    let read = |(name, version): (&String, &Value)| {
        let version = version.as_str().filter(|it| !it.starts_with("workspace:"))?;
        let source = if version.contains([':', '/']) { version.split('#').next()? } else { "" };
        Some((name.clone(), source.to_owned()))
    };
    entries.into_iter().filter_map(read).collect()
}
