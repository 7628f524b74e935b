//! Go.

use super::DependencyList::*;
use super::Format::*;
use super::syntax::{Grammar, Node};
use super::{Ecosystem, NOTHING};

#[rustfmt::skip]
pub const GO: Ecosystem = Ecosystem {
    runner_files: &[".golangci.*"],
    generated: &["go.sum", "*.pb.go"],
    grammars: &[GRAMMAR],
    checks: |folder| folder.each(&[(".golangci.yml", "golangci-lint run"), (".golangci.yaml", "golangci-lint run"), ("go.mod", "go test ./...")]),
    caches: &["go/pkg/mod", "go/pkg/sumdb", ".cache/go-build", ".cache/golangci-lint"],
    toolchains: &["go/bin", ".goenv", ".gvm"],
    settings: &[(".config/go/env", Ini)],
    moved_by: &[("GOPATH", "go"), ("GOMODCACHE", "go/pkg/mod"), ("GOCACHE", ".cache/go-build"), ("GOENV", ".config/go/env")],
    variables: &["GOPROXY", "GOSUMDB", "GOROOT"],
    registries: &["proxy.golang.org", "sum.golang.org"],
    lists: &[("go.mod", Plain), ("go.sum", Plain)],
    ..NOTHING
};

const GRAMMAR: Grammar = Grammar {
    family: "go",
    extensions: &["go"],
    language: || tree_sitter_go::LANGUAGE.into(),
    test_name,
    is_for_tests: |_| false,
};

fn test_name(node: Node<'_>) -> Option<&str> {
    if node.kind() != "function_declaration" || !node.text_of("parameters").contains("testing.T") {
        return None;
    }
    Some(node.text_of("name")).filter(|name| name.starts_with("Test"))
}
