use super::Folder;
use crate::config::memory;

#[test]
fn other_lines_stay_as_typed() {
    let typed =
        "\u{feff}# Notes on ports\r\n\r\n  * port 80 is taken  \r\n1. use tabs\n\r\nloose words";
    let folder = Folder::with(&[("memory.md", typed)]);
    let locked = folder.store.lock().unwrap();
    memory::revise(&locked, "Port", "port 81 is free").unwrap();
    memory::forget(&locked, "tabs").unwrap();
    for _ in 0..2 {
        memory::remember(&locked, "one\n# line").unwrap();
    }
    assert_eq!(
        folder.read("memory.md"),
        "\u{feff}# Notes on ports\r\n\r\n  * port 81 is free\r\n\r\nloose words\r\n- one # line\r\n"
    );
}

#[test]
fn a_match_must_pick_one_line() {
    let folder = Folder::with(&[("memory.md", "- use sqlite\n- use sqlite 3\n")]);
    let locked = folder.store.lock().unwrap();
    assert!(memory::forget(&locked, "sqlite").unwrap_err().message.starts_with("2 memories"));
    assert!(memory::forget(&locked, "mysql").is_err() && memory::forget(&locked, " ").is_err());
    memory::forget(&locked, "- use sqlite").unwrap();
    assert_eq!(folder.read("memory.md"), "- use sqlite 3\n");
}

#[test]
fn the_limit_counts_characters() {
    let folder = Folder::with(&[]);
    let locked = folder.store.lock().unwrap();
    memory::remember(&locked, &"é".repeat(2000)).unwrap();
    assert!(memory::remember(&locked, &"e".repeat(2001)).unwrap_err().message.contains("2000"));
    assert_eq!(memory::read(&locked).lines().count(), 1);
}

#[test]
fn bytes_that_are_not_utf8_are_not_lost() {
    let folder = Folder::with(&[]);
    folder.write("memory.md", b"- caf\xe9\n");
    memory::remember(&folder.store.lock().unwrap(), "tea").unwrap();
    let kept = std::fs::read(folder.store.repo_dir().join("memory.md.original")).unwrap();
    assert_eq!(kept, b"- caf\xe9\n");
}
