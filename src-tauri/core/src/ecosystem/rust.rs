//! Rust and Cargo.

use super::DependencyList::*;
use super::Format::*;
use super::syntax::{Grammar, Node};
use super::{Ecosystem, Folder, NOTHING};

#[rustfmt::skip]
pub const RUST: Ecosystem = Ecosystem {
    runner_files: &["**/.cargo/config", "**/.cargo/config.toml", "**/.config/nextest.toml", "clippy.toml", ".clippy.toml"],
    litter: &[("target", &["CACHEDIR.TAG", ".rustc_info.json"])],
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
