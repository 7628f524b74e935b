//! A push is the user's own: with their hooks, their signature and their way to the remote.

use super::*;

pub const SIGN: &str = r#"ssh-keygen -q -t ed25519 -N '' -f "$SCRATCH/key"
    echo "test@example.com $(cat "$SCRATCH/key.pub")" > "$SCRATCH/signers"
    git config --global gpg.format ssh; git config --global user.signingKey "$SCRATCH/key"
    git config --global gpg.ssh.allowedSignersFile "$SCRATCH/signers"; git config commit.gpgSign true"#;

#[test]
fn hooks_in_an_ignored_folder_run_and_a_refusal_is_shown_line_for_line() {
    let site = Site::with_night(Cli::OldGh, &[("a", &[])]);
    site.program(
        "objects",
        r"echo 'Lint:'; echo '  a.txt: not found' >&2; echo 'hint: timed out'; exit 1",
    );
    site.sh(
        r#"mkdir -p .husky/_; echo '*' > .husky/_/.gitignore; git config core.hooksPath .husky/_
        ln -s "$(command -v objects)" .husky/_/pre-push"#,
    );
    let said = site.fails(&["task", "pr", "a"]);
    assert!(said.contains("`pre-push` hook refused"), "{said}");
    assert!(said.contains("\nLint:\n  a.txt: not found\nhint: timed out\n"), "{said}");

    site.sh(&format!("mv .husky/_/pre-push '{}/hooks/pre-receive'", site.bare("acme/shop")));
    let said = site.fails(&["task", "pr", "a"]);
    assert!(said.contains("refused the push (pre-receive hook declined)"), "{said}");
    assert!(
        said.contains("\nremote: Lint:\nremote:   a.txt: not found\nremote: hint: timed out\n"),
        "{said}"
    );
    assert!(site.pushed() == ["main"] && site.world().pulls.is_empty());
}

#[test]
fn the_report_has_what_a_hook_said_in_the_night() {
    let site = Site::new(Cli::OldGh);
    site.ok(&["config", "set", "--machine", "pullRequests", "verified"]);
    site.program("objects", "echo One; echo Two; exit 1");
    symlink(site.bin.join("objects"), site.project.join(".git/hooks/pre-push")).unwrap();
    site.night("Add a file");
    until("the job", || !site.events("pr.failed").is_empty());
    let report = site.ok(&["report"]);
    let lines: Vec<&str> = report.lines().map(|line| line.trim_start_matches([' ', '-'])).collect();
    assert!(lines.windows(2).any(|pair| pair == ["One", "Two"]), "{report}");
    assert!(site.events("pr.retry").is_empty());
}

#[test]
fn all_that_is_pushed_is_signed_and_an_update_only_adds() {
    let site = Site::with_night(Cli::OldGh, &[("a", &[]), ("b", &["--after", "a"])]);
    site.sh(SIGN);
    site.ok(&["task", "pr", "--all"]);
    let first = site.remote(&["rev-parse", "autodev/b"]);
    assert_eq!(site.json(&["--task", "b", "pr"])["outcome"], "unchanged");

    site.agent("builder", "", "echo more >> b.txt; claim");
    site.world().pulls[1].notes.push(note("owner", "Add more."));
    site.ok(&["--task", "b", "pr", "feedback"]);
    until("the proof", || {
        site.task("b")["verified"] == true && site.git(&["show", "autodev/b:b.txt"]) != "b"
    });
    site.ok(&["task", "pr", "b"]);
    assert_eq!(site.remote(&["rev-parse", "autodev/b~"]), first);
    assert_eq!(site.remote(&["log", "--format=%G?", "main..autodev/b"]), "G\nG\nG");
    assert_eq!(site.remote(&["rev-parse", "autodev/b:"]), site.git(&["rev-parse", "autodev/b:"]));
    site.merge(0, false);
    site.ok(&["--task", "a", "pr", "status"]);
    assert_eq!(site.statuses(), "a landed, b completed");
}

#[test]
fn a_merge_of_the_base_on_the_forge_is_built_on_and_a_reviewers_change_is_not() {
    let site = Site::proved(Cli::OldGh);
    site.ok(&["pr"]);
    site.commit_on_remote("main", "touch theirs");
    site.commit_on_remote(&site.branch(), "git merge -q --no-commit origin/main");
    site.night("Add more");
    site.ok(&["pr"]);
    assert_eq!(site.shown(0), "work.txt");
    assert_eq!(site.remote(&["show", &format!("{}:work.txt", site.branch())]), "2");

    site.commit_on_remote(&site.branch(), "touch suggestion");
    assert!(site.run(&["pr"]).stderr.contains("commits by others"));
    site.night("Add yet more");
    assert!(site.fails(&["pr"]).contains("never forces"));
}

#[test]
fn git_reaches_the_remote_the_way_that_the_environment_says() {
    let mut site = Site::new(Cli::OldGh);
    // It knows the alias, and then runs here what a server would run.
    let ssh = r#"[ "$2" = -G ] && { echo hostname github.com; exit; }
        for last; do :; done; cd "$SCRATCH" && exec sh -c "$last""#;
    site.program("my-ssh", ssh);
    site.program("ssh", "exit 1");
    site.git(&["remote", "set-url", "origin", "git@work:acme/shop"]);
    site.sandbox.env.insert("GIT_SSH_COMMAND".into(), "my-ssh -q".into());
    site.ok(&["config", "set", "--machine", "pullRequests", "verified"]);
    site.night_of(&[("a", &[])]);
    until("the pull request", || site.task("a")["pullRequest"]["number"] == 101);

    site.program("my-ssh", r#"[ "$2" = -G ] && echo hostname github.com"#);
    let preview = site.json(&["--task", "a", "pr", "--dry-run"]);
    assert!(
        preview["warnings"].to_string().contains("last fetch") && preview["commits"] == json!([])
    );
}
