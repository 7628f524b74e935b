//! What all tools share, and the families of which little needs knowing.

use super::Format::*;
use super::dependencies::quoted_after;
use super::{Ecosystem, NOTHING};

#[rustfmt::skip]
pub const COMMON: Ecosystem = Ecosystem {
    manifests: &["Makefile", "makefile", "GNUmakefile", "justfile", "Justfile"],
    litter: &[(".DS_Store", &[]), (".cache", &[]), ("Thumbs.db", &[]), ("coverage.xml", &[]), ("lcov.info", &[])],
    generated: &["*.lock", "*.svg", "Package.resolved"],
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
pub const DOTNET: Ecosystem = Ecosystem {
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
pub const OTHERS: Ecosystem = Ecosystem {
    dependencies: &[("Gemfile", |text| quoted_after(text, &["gem ", "source "]))],
    runner_files: &[".rspec", ".rubocop.yml", "phpunit.xml*"],
    checks: |folder| folder.each(&[
        (".rubocop.yml", "bundle exec rubocop"), ("deno.json", "deno test"), ("deno.jsonc", "deno test"), ("mix.exs", "mix test"),
        (".rspec", "bundle exec rspec"), ("Package.swift", "swift test"), ("build.zig", "zig build test"),
        ("phpunit.xml", "vendor/bin/phpunit"), ("phpunit.xml.dist", "vendor/bin/phpunit"),
    ]),
    setup: |folder| folder.each(&[("Gemfile.lock", "bundle install"), ("composer.lock", "composer install"), ("mix.lock", "mix deps.get")]),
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
