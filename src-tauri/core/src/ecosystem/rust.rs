//! Rust and Cargo.

use super::DependencyList::*;
use super::Format::*;
use super::dependencies::{Dependencies, hosts, members, source_in};
use super::syntax::{Grammar, Node, Spelling};
use super::{Ecosystem, Folder, NOTHING};

#[rustfmt::skip]
pub const RUST: Ecosystem = Ecosystem {
    runner_files: &["**/.cargo/config", "**/.cargo/config.toml", "**/.config/nextest.toml", "clippy.toml", ".clippy.toml"],
    litter: &[("target", &["CACHEDIR.TAG", ".rustc_info.json"])],
    dependencies: &[("Cargo.toml", in_manifest), ("Cargo.lock", hosts)],
    grammars: &[GRAMMAR],
    checks,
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

const GRAMMAR: Grammar = Grammar {
    family: "rust",
    extensions: &["rs"],
    language: || tree_sitter_rust::LANGUAGE.into(),
    test_name,
    spelling: Spelling {
        throw: "if true { panic!(\"mutant\"); }",
        abort: "if true { std::process::abort(); } ",
        throwing_value: "",
        no_statement: ";",
        negation: "!(_)",
        nothing: Some("Default::default()"),
        is_compiled: true,
    },
    is_for_tests: |node| {
        node.attributes().any(|it| it.text().replace(' ', "").contains("cfg(test)"))
    },
};

fn test_name(node: Node<'_>) -> Option<&str> {
    let marks_a_test = |attribute: Node| {
        let name = attribute.text().split(['(', ']']).next().unwrap_or_default();
        name.ends_with("test")
    };
    let is_test = node.kind() == "function_item" && node.attributes().any(marks_a_test);
    is_test.then(|| node.text_of("name"))
}

fn checks(folder: &Folder) -> Vec<String> {
    let manifest = folder.text("Cargo.toml");
    let test =
        if manifest.contains("[workspace]") { "cargo test --workspace" } else { "cargo test" };
    let mut checks = folder.each(&[("Cargo.toml", test)]);
    if folder.has("clippy.toml") || manifest.contains("lints.clippy]") {
        checks.push("cargo clippy --all-targets -- -D warnings".into());
    }
    checks
}

fn in_manifest(text: &str) -> Dependencies {
    let manifest = toml::from_str::<serde_json::Value>(text).unwrap_or_default();
    let entries = members(&manifest, &|key| key.ends_with("dependencies") || key == "crates-io");
    entries
        .into_iter()
        .filter_map(|(name, entry)| Some((name.clone(), source_in(entry)?)))
        .collect()
}
