//! The remote gains exactly the change of each task that was asked for, whatever the user did to
//! the history since.

use super::*;

#[test]
fn commits_that_the_user_has_not_pushed_are_named_and_stay_here() {
    let site = Site::new(Cli::OldGh);
    site.ok(&["config", "set", "--machine", "pullRequests", "verified"]);
    let commit = |name: &str| {
        site.sh(&format!("touch {name}; git add {name}; git commit -qm '{name} of mine'"))
    };
    commit("First");
    site.night_of(&[("a", &[])]);
    until("the job", || site.task("a")["pullRequestNote"].to_string().contains("First of mine"));
    site.ok(&["config", "set", "--machine", "pullRequests", "never"]);
    commit("Second");
    site.sync("a");
    commit("Third");
    for how in ["--dry-run", "--draft"] {
        let said = site.fails(&["task", "pr", "a", how]);
        assert!(said.contains("First of mine\n") && said.contains("Second of mine\n"), "{said}");
        assert!(!said.contains("Third"));
    }
    assert_eq!(site.pushed(), ["main"]);
    site.git(&["push", "-q", "origin", "main~:main"]);
    site.ok(&["task", "pr", "a"]);
    assert_eq!(site.remote(&["rev-parse", "autodev/a"]), site.git(&["rev-parse", "autodev/a"]));
}

#[test]
fn what_the_user_amended_away_stays_out_of_the_files_the_history_and_the_body() {
    let site = Site::new(Cli::OldGh);
    site.sh("touch app; echo KEY > .env; git add app .env; git commit -qm Leak");
    site.night_of(&[("a", &[])]);
    site.sh("git rm -q .env; git commit -q --amend -m App");
    assert!(site.fails(&["task", "pr", "a"]).contains(" App\n"));
    site.git(&["push", "-q", "origin", "main"]);
    assert!(site.run(&["task", "pr", "a"]).stderr.contains("no longer has"));
    assert!(site.pull().draft);
    site.sync("a");
    site.ok(&["task", "pr", "a"]);
    let published = format!("{:?} {}", site.pull(), site.remote(&["log", "--all", "--stat"]));
    assert!(!published.contains(".env") && !published.contains("Leak"), "{published}");
    assert!(!site.pull().draft && site.shown(0) == "a.txt");
}

#[test]
fn dropped_work_is_never_pushed_and_its_child_goes_without_it() {
    let site = Site::with_night(Cli::OldGh, &[("a", &[]), ("b", &["--after", "a"])]);
    site.ok(&["task", "drop", "a"]);
    assert!(site.fails(&["--task", "a", "pr"]).contains("was dropped"));
    assert!(site.fails(&["task", "pr", "b"]).contains("--no-after"));
    site.ok(&["task", "edit", "b", "--no-after"]);
    assert!(site.fails(&["task", "pr", "b"]).contains("autodev --task b sync"));
    site.sync("b");
    site.ok(&["task", "pr", "b"]);
    assert_eq!(site.remote(&["log", "--format=", "--name-only", "main..autodev/b"]), "b.txt");
}

const TASKS: [(&str, &[&str]); 4] =
    [("a", &[]), ("b", &["--after", "a"]), ("c", &[]), ("d", &["--after", "b", "--after", "c"])];

/// No two files have the same bytes, so each new blob on the remote says whose work arrived.
#[test]
fn whatever_the_user_does_the_remote_gains_only_what_was_asked_for() {
    let seeds = std::env::var("AUTODEV_TEST_SEEDS").map_or(1, |seeds| seeds.parse().unwrap());
    let mut opened = 0;
    for seed in 0..seeds {
        let (mut rng, site) = (fastrand::Rng::with_seed(seed), Site::new(Cli::OldGh));
        site.sh("echo app > app; echo KEY > .env; git add app .env; git commit -qm App");
        site.night_of(&TASKS);
        if rng.u8(..3) == 0 {
            site.sh(super::pushing::SIGN);
        }
        let (amend, push) =
            ("git rm -q .env && git commit -q --amend -m Amended", "git push -qf origin main");
        site.sh([push, &format!("{amend}; {push}"), push, amend][rng.usize(..4)]);
        for step in 0..12 {
            let id = TASKS[rng.usize(..4)].0;
            let deeds = [
                format!("echo {step} > user{step}; git add user{step}; git commit -qm Mine"),
                format!("git pull -q --rebase '{}' main && git push -q origin main", site.bare("acme/shop")),
                "git merge-base --is-ancestor HEAD origin/main || git reset -q --hard HEAD~".into(),
                "git merge-base --is-ancestor HEAD origin/main || git commit -q --amend -m Reworded".into(),
            ];
            let open = site
                .world()
                .pulls
                .iter()
                .position(|it| it.end.is_none() && it.branch.ends_with(id));
            match (rng.usize(..16), open) {
                (deed @ ..4, _) => {
                    site.sh(&format!("{{ {}; }} || git rebase --abort || :", deeds[deed]))
                }
                (4, _) => site.sync(id),
                (5, _) if rng.bool() && site.run(&["task", "drop", id]).code == Some(0) => {
                    for (child, _) in TASKS.iter().filter(|(_, after)| after.contains(&id)) {
                        site.run(&["task", "edit", child, "--no-after"]);
                    }
                }
                (6..9, Some(index)) => site.merge(index, rng.bool()),
                _ => {
                    let kill = (rng.u8(..4) == 0).then(|| rng.usize(1..120));
                    let asked = if rng.bool() { id } else { "--all" };
                    publish(&site, asked, kill, &format!("seed {seed}, step {step}"));
                }
            }
            let (here, there) = (site.git(&["ls-tree", "main"]), site.remote(&["ls-tree", "main"]));
            for task in site.tasks().iter().filter(|task| task["status"] == "landed") {
                let file = format!("{}.txt", task["id"].as_str().unwrap());
                assert!(
                    here.contains(&file) || there.contains(&file),
                    "seed {seed}, step {step}: {task}"
                );
            }
        }
        opened += site.world().pulls.len();
    }
    assert!(opened > 0, "nothing was tried");
}

/// Runs `task pr`, and holds what reached the remote to the rule.
fn publish(site: &Site, asked: &str, kill: Option<usize>, when: &str) {
    let tips = || site.remote(&["for-each-ref", "--format=%(objectname) %(refname)"]);
    let (before, statuses) = (tips(), site.statuses());
    let preview = site.run(&["task", "pr", asked, "--dry-run", "--json"]);
    let mut command = site.autodev(&["task", "pr", asked, "--json"]);
    command.envs(kill.map(|point| ("AUTODEV_TEST_FAULT", format!("git-kill:{point}"))));
    let output = finish(command, b"");
    let context = format!(
        "{when}: {statuses}\n{preview:?}\n{output:?}\n{}",
        site.remote(&["log", "--all", "--graph", "--decorate", "--oneline", "--stat"])
    );

    let old: Vec<(&str, &str)> = before.lines().filter_map(|line| line.split_once(' ')).collect();
    for (tip, name) in &old {
        assert_eq!(site.remote(&["merge-base", tip, name]), *tip, "{context}");
        assert!(
            *name != "refs/heads/main" || site.remote(&["rev-parse", name]) == *tip,
            "{context}"
        );
    }
    let gained = |how: &[&str]| {
        let old = old.iter().map(|(tip, _)| *tip);
        site.remote(&Vec::from_iter(how.iter().copied().chain(["--all", "--not"]).chain(old)))
    };
    for (_, file) in gained(&["rev-list", "--objects"]).lines().filter_map(|it| it.split_once(' '))
    {
        let owner = file.strip_suffix(".txt").unwrap_or("nobody");
        let wanted = asked == owner || asked == "--all" && owner != "nobody";
        assert!(
            file.is_empty() || wanted && !statuses.contains(&format!("{owner} dropped")),
            "{file} in {context}"
        );
    }
    let commits = gained(&["log", "--format=%G?%s"]);
    let signs = site.scratch.join("key").exists();
    for commit in commits.lines() {
        let is_users = ["App", "Amended", "Mine", "Reworded"].contains(&&commit[1..]);
        assert!(!is_users && commit.starts_with('G') == signs, "{commit} in {context}");
    }

    let Ok(Value::Array(results)) = serde_json::from_str(&output.stdout) else { return };
    for result in results.iter().filter(|it| it["pullRequest"]["state"] == "open") {
        let (id, number) =
            (result["id"].as_str().unwrap(), result["pullRequest"]["number"].as_u64());
        let shown = site.shown(number.unwrap() as usize - 101);
        let is_merged_in = |file: &str| {
            let (from, into) = (format!("autodev/{}", &file[..1]), format!("autodev/{id}"));
            let merged = |pull: &Pull| pull.end.is_some() && pull.branch == from;
            let pulls = site.world().pulls.clone();
            pulls.iter().any(merged) && pulls.iter().any(|it| it.end.is_some() && it.base == into)
        };
        // Of two tasks before it, only one can be its base. And that one may lag behind main.
        let is_stacked = result["pullRequest"]["base"] != "main";
        let (own, others): (Vec<_>, Vec<_>) =
            shown.split(' ').partition(|it| *it == format!("{id}.txt"));
        assert!(
            own.len() == 1 && (is_stacked || others.into_iter().all(is_merged_in)),
            "{id} shows {shown} in {context}"
        );
    }
    // A preview cannot know of a merge that only the forge has heard of.
    if site.world().pulls.iter().all(|pull| pull.end.is_none()) {
        let previews: Vec<Value> = serde_json::from_str(&preview.stdout).unwrap();
        let listed = previews.iter().filter_map(|it| it["preview"]["commits"].as_array()).flatten();
        assert_eq!(listed.count(), commits.lines().count(), "{context}");
    }
}
