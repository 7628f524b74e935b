//! A task's checkout tests its own code, is as whole as the user's, and changes nothing of theirs.

use super::*;

impl Sandbox {
    #[track_caller]
    fn shell(&self, script: &str) -> String {
        let mut shell = self.command("sh");
        shell.args(["-ec", script]);
        let output = finish(shell, b"");
        assert_eq!(output.code, Some(0), "{script}\n{}{}", output.stdout, output.stderr);
        output.stdout.trim_end().to_owned()
    }

    fn put_first_on_path(&mut self, folder: &Path) {
        self.env.insert("PATH".into(), format!("{}:{}", folder.display(), self.env["PATH"]));
    }
}

/// A Python package that is installed, editable, in the active virtualenv at `place`, beside a
/// script `runtests`. Its folder is one that no guess would put on `PYTHONPATH`.
fn python(place: &str) -> (Sandbox, PathBuf) {
    let mut sandbox = Sandbox::with_lanes(2);
    sandbox.write("python/calc/__init__.py", "def add(a, b):\n    return a + b\n");
    sandbox.write(".gitignore", ".venv\n__pycache__\n");
    let venv = PathBuf::from(sandbox.shell(&format!(
        r#"python3 -m venv --without-pip {place}; V=$(cd {place}; pwd); S=$(echo $V/lib/*/site-packages)
        echo "$PWD/python" > $S/calc.pth; touch $S/dependency.py
        printf '#!%s/bin/python\nimport calc, dependency\nassert calc.add(2, 3) == 5\n' $V > $V/bin/runtests
        chmod +x $V/bin/runtests; git add . ':!.autodev'; git commit -qm Add; echo $V"#
    )));
    sandbox.env.insert("VIRTUAL_ENV".into(), venv.display().to_string());
    sandbox.put_first_on_path(&venv.join("bin"));
    sandbox.configure(json!({"checks": ["runtests"], "limits": {"auditRounds": 1}}));
    (sandbox, venv)
}

/// What `pip install -e .` and `poetry install` come to.
const INSTALL: &str =
    r#"P=$(echo $VIRTUAL_ENV/lib/*/site-packages)/calc.pth; rm $P; echo "$PWD/python" > $P"#;

#[test]
fn with_a_virtualenv_active_broken_code_is_refused_and_an_install_leaves_the_users_alone() {
    for (place, setup) in
        [(".venv", json!([])), (".venv", json!([INSTALL])), ("../scratch/env", json!([INSTALL]))]
    {
        let (sandbox, venv) = python(place);
        let users =
            || sandbox.shell(&format!("cat {}/lib/*/site-packages/calc.pth", venv.display()));
        let before = users();
        sandbox.configure(json!({"setup": setup}));
        let breaks =
            "sed -i 's/a + b/a - b/' python/calc/__init__.py; runtests || touch $SCRATCH/saw";
        sandbox.add_task("breaks", &[], &format!("{breaks}; claim"));
        sandbox.add_task("repairs", &[], &format!("{INSTALL}; work; claim"));
        assert_eq!(sandbox.run_tasks(), 3);
        assert_eq!(sandbox.statuses(), "breaks needs_you, repairs completed", "{place} {setup}");
        assert!(sandbox.scratch.join("saw").exists(), "the agent ran its own code");
        let repairs = sandbox.task("repairs");
        assert_eq!((&repairs["verified"], &repairs["doubts"]), (&json!(true), &json!([])));
        assert_eq!(sandbox.git(&["diff", "--name-only", "main", "autodev/repairs"]), "repairs.txt");
        assert_eq!(users(), before);
    }
}

#[test]
fn an_environment_outside_tests_the_code_of_a_worktree_project_and_of_a_merge() {
    let (mut sandbox, venv) = python("../scratch/env");
    // As conda has it.
    sandbox.env.remove("VIRTUAL_ENV");
    sandbox.env.insert("CONDA_PREFIX".into(), venv.display().to_string());
    commit(&sandbox, "environment.yml", "");
    let folder = PathBuf::from(sandbox.ok(&["worktree", "night"]).trim_end());
    let check = || sandbox.run(&["-C", folder.to_str().unwrap(), "check"]).code;
    assert_eq!(check(), Some(0));
    fs::write(folder.join("python/calc/__init__.py"), "").unwrap();
    sandbox.git(&["-C", folder.to_str().unwrap(), "clean", "-qfdx", "-e", ".autodev"]);
    assert_eq!(check(), Some(1));

    let uses = "echo 'from .more import *' >> python/calc/__init__.py; claim";
    commit(&sandbox, "python/calc/more.py", "");
    sandbox.add_task("a", &[], uses).run_tasks();
    sandbox.shell("git rm -q python/calc/more.py; git commit -qm Tidy");
    assert_eq!(sandbox.run(&["task", "land", "--all"]).code, Some(1));
    assert_eq!(sandbox.statuses(), "a completed");
}

#[test]
fn every_variable_that_names_the_users_checkout_names_the_tasks_for_all_that_runs_there() {
    let mut sandbox = Sandbox::with_lanes(1);
    let (project, alias) = (sandbox.project.display().to_string(), sandbox.scratch.join("alias"));
    std::os::unix::fs::symlink(&project, &alias).unwrap();
    sandbox.put_first_on_path(&alias.join("node_modules/.bin"));
    sandbox.env.insert("FLAGS".into(), format!("-I{project}/include {project}-beside"));
    sandbox.env.insert("CARGO_TARGET_DIR".into(), "/shared/target".into());
    let note = |who: &str| format!("echo ${{PATH%%:*}} $FLAGS $CARGO_TARGET_DIR > $SCRATCH/{who}");
    let gates = json!({"autoApprove": [note("gate")]});
    let checks = [note("check"), format!("test -e {project}/a.txt")];
    sandbox.configure(json!({"setup": [note("setup")], "checks": checks, "gates": gates}));
    let request = json!({"command": note("gate"), "summary": "Note"});
    let script =
        format!("{}; work; [ $T = 1 ] && tool request_gate '{request}' || claim", note("agent"));
    assert_eq!(sandbox.add_task("a", &[], &script).run_tasks(), 0);
    let own = worktree(&sandbox, "a").display().to_string();
    for who in ["setup", "agent", "gate", "check"] {
        let expected =
            format!("{own}/node_modules/.bin -I{own}/include {project}-beside {own}/target");
        assert_eq!(sandbox.shell(&format!("cat $SCRATCH/{who}")), expected, "{who}");
    }
}

#[test]
fn what_setup_changes_lands_only_with_the_teams_own_change_to_it() {
    let sandbox = Sandbox::with_lanes(2);
    commit(&sandbox, "package-lock.json", "one\n");
    sandbox.configure(json!({"setup": ["echo setup >> package-lock.json; echo $HUSKY > made"]}));
    sandbox.add_task("adds", &[], "echo team >> package-lock.json; claim").add_task(
        "other",
        &[],
        "",
    );
    assert_eq!(sandbox.run_tasks(), 0);
    for (id, changed) in [("adds", "package-lock.json"), ("other", "other.txt")] {
        assert_eq!(sandbox.task(id)["doubts"], json!([]));
        assert_eq!(
            sandbox.git(&["diff", "--name-only", "main", &format!("autodev/{id}")]),
            changed
        );
    }
    sandbox.ok(&["task", "land", "adds"]);
    assert!(sandbox.read("package-lock.json").ends_with("team\n"));

    let other = worktree(&sandbox, "other");
    assert_eq!(fs::read_to_string(other.join("made")).unwrap(), "0\n");
    sandbox.ok(&["--task", "other", "sync"]);
    assert_eq!(sandbox.run_tasks(), 0);
    sandbox.ok(&["task", "land", "other"]);
    assert!(!other.exists());
}

#[test]
fn the_users_own_instructions_reach_a_task_and_no_commit() {
    let sandbox = Sandbox::with_lanes(1);
    commit(&sandbox, "src/main.sh", "");
    commit(&sandbox, ".gitignore", "CLAUDE.local.md\n.claude\n");
    let files = "CLAUDE.local.md src/CLAUDE.local.md AGENTS.override.md .claude/rules/a.md .gemini/settings.json";
    for file in files.split(' ').chain([".claude/worktrees/large"]) {
        sandbox.write(file, "{}");
    }
    let script = format!("cat {files} && ! test -e .claude/worktrees && work; claim");
    assert_eq!(sandbox.add_task("a", &[], &script).run_tasks(), 0);
    assert_eq!(sandbox.git(&["diff", "--name-only", "main", "autodev/a"]), "a.txt");
    assert_eq!(sandbox.task("a")["doubts"], json!([]));
}

/// Its check needs an ignored file that a tool makes, and that the builder makes in its worktree.
fn generating(then: &str) -> Sandbox {
    let sandbox = Sandbox::with_lanes(1);
    commit(&sandbox, ".gitignore", "version.py\n");
    sandbox.configure(json!({"checks": ["test -s version.py"], "limits": {"auditRounds": 2}}));
    sandbox.add_task(
        "a",
        &[],
        &format!("work; if [ $T = 1 ]; then echo 2 > version.py; else {then}; fi; claim"),
    );
    sandbox
}

#[test]
fn making_a_file_that_the_user_has_too_is_no_fault() {
    let sandbox = generating("false");
    sandbox.write("version.py", "1\n");
    assert_eq!(sandbox.run(&["task", "run", "--anyway"]).code, Some(0));
    assert_eq!((sandbox.task_turns().len(), &sandbox.task("a")["doubts"]), (1, &json!([])));
    assert!(sandbox.ok(&["--task", "a", "report"]).contains("`copy`"));
}

#[test]
fn a_fix_in_a_copied_file_does_not_pass_for_one_that_lands() {
    let sandbox = generating("true");
    sandbox.write("version.py", "");
    sandbox.configure(json!({"copy": ["version.py"]}));
    assert_eq!(sandbox.run_tasks(), 3);
}

#[test]
fn each_way_out_of_a_refusal_for_an_ignored_file_works() {
    let sandbox = generating("echo > .gitignore");
    assert_eq!(sandbox.run_tasks(), 0);
    assert!(sandbox.prompt("builder", 2).contains("`setup` or `copy`"));
    assert_eq!(sandbox.git(&["show", "autodev/a:version.py"]), "2");
    assert_eq!(sandbox.json(&["--task", "a", "notices"]), json!([]));

    for (key, value) in [("setup", "echo 1 > version.py"), ("copy", "version.py")] {
        let sandbox = generating("true");
        assert_eq!(sandbox.run_tasks(), 3);
        sandbox.ok(&["config", "add", key, value]);
        sandbox.ok(&["task", "retry", "a"]);
        assert_eq!(sandbox.run_tasks(), 0, "{key}");
    }
}

#[test]
fn git_works_in_a_fresh_checkout_of_any_kind_of_clone() {
    let kinds = [
        ("git clone -q --depth 1 $URL .", ""),
        ("git clone -q --filter=blob:none $URL .", ""),
        ("git clone -q --filter=blob:none --sparse $URL .", "! test -e far"),
        ("git init -q --object-format=sha256; git commit -q --allow-empty -m One", ""),
        // An older git knows neither the setting nor the format.
        ("git config --global init.defaultRefFormat reftable; git clone -q $URL .", ""),
    ];
    for (make, more) in kinds {
        let mut sandbox = Sandbox::with_lanes(1);
        let path = std::env::var_os("PATH").unwrap();
        let git = std::env::split_paths(&path).map(|it| it.join("git")).find(|it| it.exists());
        std::os::unix::fs::symlink(git.unwrap(), sandbox.bin.join("git")).unwrap();
        sandbox.env.insert("URL".into(), format!("file://{}/origin", sandbox.scratch.display()));
        commit(&sandbox, "far/file", "1");
        commit(&sandbox, "README.md", "2");
        sandbox.shell(&format!(
            "git config uploadpack.allowFilter true; mkdir $SCRATCH/origin
            mv .git $SCRATCH/origin; mv .autodev $SCRATCH; rm -r far README.md
            {make}; mv $SCRATCH/.autodev .; git config user.name 'A \"B\" \\C'"
        ));
        let check = format!(
            "set -e; git log -p main; git diff --quiet main; git config user.name | grep -F '\"B\" \\C'
            test -z \"$(git status --porcelain -uno)\"; {more}"
        );
        sandbox.configure(json!({"checks": [check]})).add_task("a", &[], "ask");
        sandbox.ok(&["task", "start"]);
        let trial = sandbox.json(&["task", "report"])["trial"].take();
        assert_eq!(trial["report"]["outcome"], "passed", "{make}: {trial}");
    }
}
