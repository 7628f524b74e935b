//! Go.

use super::DependencyList::*;
use super::Format::*;
use super::dependencies::Dependencies;
use super::syntax::{Grammar, Node, Spelling};
use super::{Ecosystem, NOTHING};

#[rustfmt::skip]
pub const GO: Ecosystem = Ecosystem {
    runner_files: &[".golangci.*"],
    generated: &["go.sum", "*.pb.go"],
    dependencies: &[("go.mod", in_manifest)],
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
    spelling: Spelling {
        throw: "if true { panic(\"mutant\") };",
        abort: "if true { go func() { panic(1) }(); select {} }; ",
        throwing_value: "",
        no_statement: "{}",
        negation: "!(_)",
        nothing: None,
        is_compiled: true,
    },
    is_for_tests: |_| false,
};

fn test_name(node: Node<'_>) -> Option<&str> {
    if node.kind() != "function_declaration" || !node.text_of("parameters").contains("testing.T") {
        return None;
    }
    Some(node.text_of("name")).filter(|name| name.starts_with("Test"))
}

fn in_manifest(text: &str) -> Dependencies {
    let read = |line: &str| {
        let line = line.trim().trim_start_matches("require ").trim_start_matches("replace ");
        let name = line.split(' ').next().filter(|it| it.contains('.') && !line.contains("//"))?;
        let source =
            line.split_once("=> ").map_or("", |(_, to)| to.split(' ').next().unwrap_or_default());
        Some((name.to_owned(), source.to_owned()))
    };
    text.lines().filter_map(read).collect()
}
