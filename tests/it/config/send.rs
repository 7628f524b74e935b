use std::fs;
use std::os::unix::fs::symlink;

use crate::support::{Sandbox, at_every_fault, finish, until};

const MIB: usize = 1024 * 1024;

fn in_goal_and_thread(sandbox: &Sandbox, text: &str) -> (usize, usize) {
    let posts = sandbox.posts().iter().filter(|post| post["text"] == text).count();
    (sandbox.read(".autodev/goal.md").lines().filter(|line| *line == text).count(), posts)
}

#[test]
fn a_message_is_appended_under_its_time_and_only_queued() {
    let sandbox = Sandbox::repository();
    sandbox.write(".autodev/goal.md", "Typed by hand.");
    assert!(sandbox.ok(&["send", "- first"]).contains("queued"));
    assert_eq!(finish(sandbox.autodev(&["send", "-"]), b"\xef\xbb\xbfa\r\nb\r\n").code, Some(0));
    let goal = sandbox.read(".autodev/goal.md");
    assert_eq!(
        goal.replace(|c: char| c.is_ascii_digit(), "0"),
        "Typed by hand.\n\n## 0000-00-00 00:00:00 +00:00\n\n- first\n\n## 0000-00-00 00:00:00 +00:00\n\na\nb\n"
    );
}

#[test]
fn a_bad_message_is_refused_and_leaves_nothing() {
    let sandbox = Sandbox::new();
    sandbox.agent("builder", "", "");
    assert!(sandbox.fails(&["send", " \n"]).contains("empty"));
    assert!(sandbox.fails(&["send", "Hi", "--to", "bilder"]).contains("Did you mean `builder`?"));
    assert_eq!(sandbox.run(&["send", "--nwo"]).code, Some(2));
    let endless =
        sandbox.autodev(&["send", "-"]).stdin(fs::File::open("/dev/zero").unwrap()).output();
    assert!(String::from_utf8_lossy(&endless.unwrap().stderr).contains("1 MiB"));
    assert!(!sandbox.project.join(".autodev/goal.md").exists());
    assert_eq!(finish(sandbox.autodev(&["send", "-"]), &vec![b'x'; MIB]).code, Some(0));
    assert!(Sandbox::bare().fails(&["send", "Hi"]).contains("autodev init"));
}

#[test]
fn a_fault_anywhere_leaves_all_of_a_message_or_none() {
    let prepare = || {
        let sandbox = Sandbox::new();
        // With no team the run pauses at once, having drained the inbox and pinned the goal.
        sandbox.night("Begin.");
        sandbox
    };
    at_every_fault(prepare, &["send", "Mind this."], |sandbox, output| {
        sandbox.ok(&["start"]);
        let found = in_goal_and_thread(sandbox, "Mind this.");
        match output.code {
            Some(0) => assert_eq!(found, (1, 1)),
            Some(1) => assert_eq!(found, (0, 0)),
            _ => assert!(matches!(found, (0, 0) | (1, 1)), "{found:?}"),
        }
        assert_eq!(sandbox.json(&["accept", "--dry-run"]), serde_json::json!([]));
    });
}

#[test]
fn forty_at_once_each_arrive_once() {
    let sandbox = Sandbox::new();
    sandbox.agent("builder", "", "await go; post Read. user");
    sandbox.ok(&["send", "Begin."]);
    sandbox.ok(&["start"]);
    sandbox.prompt("builder", 1);
    // Half of them are alike, and fall in the same second.
    let texts: Vec<String> = (0..40).map(|n| format!("Message {}.", n.min(20))).collect();
    std::thread::scope(|scope| {
        for text in &texts {
            scope.spawn(|| assert_eq!(sandbox.json(&["send", text])["delivered"], true));
        }
    });
    until("every post", || sandbox.posts().len() >= 41);
    sandbox.release("go");
    sandbox.await_status("awaiting_user");
    let (goal, posts) = (sandbox.read(".autodev/goal.md"), sandbox.posts());
    for text in &texts {
        let sent = texts.iter().filter(|other| *other == text).count();
        assert_eq!(goal.matches(text).count(), sent);
        assert_eq!(posts.iter().filter(|post| post["text"] == *text).count(), sent);
    }
    assert_eq!(sandbox.json(&["notices"]), serde_json::json!([]));
}

#[test]
fn a_link_is_never_written_through() {
    let add = ["team", "add", "a", "Role."];
    for (link, target, args) in [
        (".autodev/goal.md", "file", &["send", "Hi"][..]),
        (".autodev/config.json", "file", &["config", "set", "git.commit", "false"]),
        (".autodev/config.schema.json", "file", &["init", "--yes"]),
        (".autodev/participants", "", &add),
        (".autodev", "", &["send", "Hi"]),
        (".autodev", "", &["init", "--yes"]),
    ] {
        let sandbox = Sandbox::repository();
        fs::write(sandbox.scratch.join("file"), "{}").unwrap();
        let link = sandbox.project.join(link);
        fs::create_dir_all(link.parent().unwrap()).unwrap();
        symlink(sandbox.scratch.join(target), link).unwrap();
        assert!(sandbox.fails(args).contains("link"), "{args:?}");
        assert_eq!(fs::read_dir(&sandbox.scratch).unwrap().count(), 1);
        assert_eq!(fs::read_to_string(sandbox.scratch.join("file")).unwrap(), "{}");
    }
}
