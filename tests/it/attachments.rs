//! `autodev send --attach`.

use std::fs;

use crate::support::{PNG, Sandbox};

#[test]
fn an_image_is_copied_and_its_path_is_in_the_message() {
    let sandbox = Sandbox::new();
    sandbox.agent("builder", "", "claim").write("a shot.txt", PNG);
    sandbox.ok(&["send", "Match this.", "--attach", "a shot.txt"]);
    fs::remove_file(sandbox.project.join("a shot.txt")).unwrap();
    sandbox.ok(&["run"]);
    let post = &sandbox.posts()[0];
    let path = post["attachments"][0].as_str().unwrap();
    assert!(path.starts_with(sandbox.state_dir().join("attachments").to_str().unwrap()));
    assert!(path.ends_with(".png") && fs::read(path).unwrap() == PNG);
    assert!(
        post["text"].as_str().unwrap().contains(path)
            && sandbox.prompt("builder", 1).contains(path)
    );
}

#[test]
fn what_is_no_image_or_is_too_large_is_refused_and_nothing_is_sent() {
    let sandbox = Sandbox::new();
    sandbox.write("notes.png", "Only text.");
    sandbox.write("huge.png", [PNG, &vec![0; 20 << 20]].concat());
    for (file, cause) in [
        ("notes.png", "not a PNG"),
        ("huge.png", "20 MiB"),
        ("gone.png", "no file"),
        (".", "no file"),
    ] {
        assert!(sandbox.fails(&["send", "Look.", "--attach", file]).contains(cause), "{file}");
    }
    assert!(!sandbox.project.join(".autodev/goal.md").exists());
}
