//! Where each family of tools keeps its things. Paths are below the home folder.

use self::DependencyList::*;
use super::settings::Format::{self, *};

pub struct Ecosystem {
    /// What it downloads. The team and the proof each keep a layer over the user's.
    pub caches: &'static [&'static str],
    /// What is installed. It is shown, and what a job writes there is thrown away.
    pub toolchains: &'static [&'static str],
    /// Its settings, which name mirrors and often hold logins. A folder stands for its files.
    pub settings: &'static [(&'static str, Format)],
    /// Files that pick a version, in any folder above the project.
    pub version_files: &'static [&'static str],
    pub secrets: &'static [&'static str],
    /// A variable that moves one of the paths above, or a folder of them.
    pub moved_by: &'static [(&'static str, &'static str)],
    /// Patterns of the variables that hold a mirror's address, or paths that it reads.
    pub variables: &'static [&'static str],
    pub registries: &'static [&'static str],
    /// What it is told, unless the user has said otherwise.
    pub env: &'static [(&'static str, &'static str)],
    /// In a repository's folders above the project: a name that shows it is used, and its cache.
    pub above: &'static [(&'static str, &'static str)],
    /// Patterns of the names of a project's files that say what to download.
    pub lists: &'static [(&'static str, DependencyList)],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DependencyList {
    /// It holds nothing else.
    Plain,
    /// A manifest, which also says what to run.
    Json,
    Toml,
}

impl DependencyList {
    pub fn named(name: &str) -> Option<Self> {
        all(|it| it.lists).find(|(pattern, _)| fits(pattern, name)).map(|(_, kind)| *kind)
    }
}

const NOTHING: Ecosystem = Ecosystem {
    caches: &[],
    toolchains: &[],
    settings: &[],
    version_files: &[],
    secrets: &[],
    moved_by: &[],
    variables: &[],
    registries: &[],
    env: &[],
    above: &[],
    lists: &[],
};

pub const ALL: [Ecosystem; 8] = [COMMON, NODE, PYTHON, RUST, GO, JVM, DOTNET, OTHERS];

/// A `*` in `pattern` stands for any text.
pub fn fits(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == name };
    let Some(name) = name.strip_prefix(start) else { return false };
    (0..=name.len()).filter_map(|at| name.get(at..)).any(|end| fits(rest, end))
}

/// One field of every ecosystem.
pub fn all<T: 'static>(field: fn(&Ecosystem) -> &'static [T]) -> impl Iterator<Item = &'static T> {
    ALL.into_iter().flat_map(move |ecosystem| field(&ecosystem))
}

#[rustfmt::skip]
const COMMON: Ecosystem = Ecosystem {
    caches: &[".cache/ccache", ".cache/sccache", ".cache/pre-commit", ".cache/fontconfig"],
    toolchains: &[
        ".local/bin", ".local/lib", ".asdf", ".local/share/mise", ".local/state/mise", ".proto", ".nix-profile",
        ".linuxbrew", ".config/git/ignore", ".config/git/attributes", ".local/share/fonts", ".fonts",
    ],
    settings: &[(".gitconfig", Git), (".config/git/config", Git), (".config/mise/config.toml", Code), (".asdfrc", Ini)],
    version_files: &[".tool-versions", ".editorconfig"],
    moved_by: &[
        ("XDG_CACHE_HOME", ".cache"), ("XDG_CONFIG_HOME", ".config"), ("XDG_DATA_HOME", ".local/share"),
        ("XDG_STATE_HOME", ".local/state"), ("GIT_CONFIG_GLOBAL", ".gitconfig"), ("ASDF_DATA_DIR", ".asdf"),
        ("MISE_DATA_DIR", ".local/share/mise"), ("CCACHE_DIR", ".cache/ccache"), ("SCCACHE_DIR", ".cache/sccache"),
    ],
    variables: &[
        "SSL_CERT_*", "*_SSL_CERT_FILE", "*CA_CERTS*", "*CA_BUNDLE", "*CAINFO", "*CAFILE", "*CAPATH",
        "LD_LIBRARY_PATH", "LIBRARY_PATH", "CPATH", "*_INCLUDE_PATH", "PKG_CONFIG_PATH", "CMAKE_PREFIX_PATH",
        "CC", "CXX", "SHELL", "AUTODEV_BROWSER",
    ],
    ..NOTHING
};

#[rustfmt::skip]
const NODE: Ecosystem = Ecosystem {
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

#[rustfmt::skip]
const PYTHON: Ecosystem = Ecosystem {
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

#[rustfmt::skip]
const RUST: Ecosystem = Ecosystem {
    caches: &[".cargo/registry", ".cargo/git", ".rustup", ".cache/cargo-target"],
    toolchains: &[".cargo/bin", ".cargo/env"],
    settings: &[(".cargo/config.toml", Code), (".cargo/config", Code)],
    secrets: &[".cargo/credentials", ".cargo/credentials.toml"],
    // The build folder has no usual place in the home folder, so that name only stands for it.
    moved_by: &[
        ("CARGO_HOME", ".cargo"), ("RUSTUP_HOME", ".rustup"), ("CARGO_TARGET_DIR", ".cache/cargo-target"),
        ("CARGO_BUILD_TARGET_DIR", ".cache/cargo-target"),
    ],
    variables: &["CARGO_REGISTRIES_*_INDEX", "RUSTUP_DIST_SERVER", "RUSTC", "RUSTC_WRAPPER"],
    registries: &["crates.io", "index.crates.io", "static.crates.io", "static.rust-lang.org"],
    above: &[("Cargo.lock", "target")],
    lists: &[("Cargo.toml", Toml), ("Cargo.lock", Plain)],
    ..NOTHING
};

#[rustfmt::skip]
const GO: Ecosystem = Ecosystem {
    caches: &["go/pkg/mod", "go/pkg/sumdb", ".cache/go-build", ".cache/golangci-lint"],
    toolchains: &["go/bin", ".goenv", ".gvm"],
    settings: &[(".config/go/env", Ini)],
    moved_by: &[("GOPATH", "go"), ("GOMODCACHE", "go/pkg/mod"), ("GOCACHE", ".cache/go-build"), ("GOENV", ".config/go/env")],
    variables: &["GOPROXY", "GOSUMDB", "GOROOT"],
    registries: &["proxy.golang.org", "sum.golang.org"],
    lists: &[("go.mod", Plain), ("go.sum", Plain)],
    ..NOTHING
};

/// Nothing shows `.gradle/daemon`, through which a build would run in a daemon outside.
#[rustfmt::skip]
const JVM: Ecosystem = Ecosystem {
    caches: &[
        ".m2/repository", ".m2/wrapper", ".gradle/caches", ".gradle/wrapper", ".gradle/jdks", ".ivy2/cache", ".ivy2/local",
        ".sbt/boot", ".cache/coursier", ".konan",
    ],
    toolchains: &[".sdkman", ".jdks", ".jenv", ".m2/toolchains.xml", "Android/Sdk"],
    settings: &[
        (".m2/settings.xml", Xml(&["localRepository", "offline", "pluginGroups", "mirrors", "profiles", "activeProfiles"])),
        (".gradle/gradle.properties", Properties(&["org.gradle.", "kotlin.", "android.", "systemProp.javax.net.ssl.trustStore"])),
        (".gradle/init.gradle", Code), (".gradle/init.gradle.kts", Code), (".gradle/init.d", Code),
    ],
    secrets: &[".m2/settings-security.xml", ".ivy2/.credentials", ".sbt/.credentials"],
    moved_by: &[("GRADLE_USER_HOME", ".gradle"), ("SDKMAN_DIR", ".sdkman"), ("ANDROID_HOME", "Android/Sdk")],
    variables: &["JAVA_HOME", "M2_HOME", "MAVEN_HOME", "GRADLE_HOME", "CLASSPATH", "MVNW_REPOURL"],
    registries: &[
        "repo.maven.apache.org", "repo1.maven.org", "plugins.gradle.org", "plugins-artifacts.gradle.org",
        "services.gradle.org", "maven.google.com", "dl.google.com",
    ],
    above: &[("settings.gradle", ".gradle"), ("settings.gradle.kts", ".gradle")],
    ..NOTHING
};

#[rustfmt::skip]
const DOTNET: Ecosystem = Ecosystem {
    caches: &[".nuget/packages", ".local/share/NuGet/http-cache"],
    toolchains: &[".dotnet"],
    settings: &[(".nuget/NuGet/NuGet.Config", Xml(&["packageSources", "disabledPackageSources", "packageSourceMapping"]))],
    secrets: &[".dotnet/corefx/cryptography", ".microsoft/usersecrets"],
    moved_by: &[("NUGET_PACKAGES", ".nuget/packages")],
    variables: &["DOTNET_ROOT"],
    registries: &["api.nuget.org", "globalcdn.nuget.org"],
    // Each job is its first run. Revocation lists lie on hosts that no list of domains has.
    env: &[
        ("DOTNET_CLI_TELEMETRY_OPTOUT", "1"), ("DOTNET_NOLOGO", "1"), ("DOTNET_GENERATE_ASPNET_CERTIFICATE", "false"),
        ("NUGET_CERT_REVOCATION_MODE", "offline"),
    ],
    ..NOTHING
};

/// Ruby, PHP, Elixir, Dart, Haskell, OCaml and Zig.
#[rustfmt::skip]
const OTHERS: Ecosystem = Ecosystem {
    caches: &[
        ".gem/ruby", ".local/share/gem/ruby", ".bundle/cache", ".cache/composer", ".hex/packages", ".pub-cache/hosted",
        ".pub-cache/hosted-hashes", ".pub-cache/git", ".cabal/packages", ".cabal/store", ".stack", ".cache/zig",
    ],
    toolchains: &[".rbenv", ".rvm", ".rubies", ".mix", ".ghcup", ".opam", "flutter"],
    settings: &[(".gemrc", Yaml)],
    version_files: &[".ruby-version"],
    secrets: &[".gem/credentials", ".local/share/gem/credentials", ".config/composer/auth.json", ".composer/auth.json", ".hex/hex.config"],
    moved_by: &[("GEM_HOME", ".gem/ruby"), ("RBENV_ROOT", ".rbenv"), ("PUB_CACHE", ".pub-cache"), ("FLUTTER_ROOT", "flutter")],
    variables: &["GEM_PATH", "HEX_MIRROR", "PUB_HOSTED_URL"],
    registries: &["rubygems.org", "index.rubygems.org", "repo.packagist.org", "repo.hex.pm", "pub.dev", "hackage.haskell.org"],
    ..NOTHING
};
