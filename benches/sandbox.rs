//! What confinement adds to the start of a turn, and what a second task downloads.

use serde_json::{Value, json};

use crate::figures::Figures;
use crate::measure::{median, milliseconds};
use crate::support::Sandbox;
use crate::support::cli::on_path;
use crate::support::registry::Registry;
use crate::turns;

const ROUNDS: u32 = 3;
const TURNS: u32 = 20;
const TARGET_MS: f64 = 60.0;

/// Each folder that is there is one more mount or layer, so the home has a developer's usual ones.
const FOLDERS: &str = ".ssh .gnupg .aws .docker .mozilla .config/gh .config/chromium .claude .codex \
    .cargo/bin .cargo/registry .cargo/git .rustup .npm .nvm .pyenv .cache/pip .cache/uv .local/bin";

fn project(settings: Value) -> Sandbox {
    let mut sandbox = turns::project(&Vec::from_iter((1..=ROUNDS).map(|round| round * TURNS)));
    let home = sandbox.home.clone();
    FOLDERS.split(' ').for_each(|it| std::fs::create_dir_all(home.join(it)).unwrap());
    std::fs::write(home.join(".npmrc"), "//mirror.test/:_authToken=none\n").unwrap();
    let path = format!("{0}/.cargo/bin:{0}/.local/bin:{1}", home.display(), sandbox.env["PATH"]);
    sandbox.env.insert("PATH".into(), path);
    sandbox.configure(json!({"sandbox": settings}));
    sandbox
}

/// The median milliseconds from one agent's end to the next one's start, within each round.
fn gap(sandbox: &Sandbox) -> f64 {
    let within_a_round = turns::turns(sandbox).into_iter().zip(1..).filter(|(_, n)| n % TURNS != 0);
    median(within_a_round.map(|(turn, _)| turn.gap).collect())
}

pub fn run(figures: &mut Figures) {
    let all = ["off", "on"].map(|mode| project(json!({"mode": mode})));
    for _ in 0..ROUNDS {
        all.iter().for_each(turns::work);
    }
    let [off, on] = all.each_ref().map(gap);
    let mut bare = all[0].command("bwrap");
    bare.args(["--ro-bind", "/", "/", "true"]);
    let bare = (0..TURNS).map(|_| milliseconds(|| assert!(bare.status().unwrap().success())));
    figures.note("a bare `bwrap true`", median(bare.collect()), "ms");
    figures.note("between two turns, unconfined", off, "ms");
    figures.at_most("added by the sandbox", on - off, "ms", TARGET_MS);
}

/// Each task has a package from `setup`, and its agent adds a second. Both are in the proof too.
pub fn downloads(figures: &mut Figures) {
    let mut sandbox = Sandbox::with_lanes(1);
    let registry = Registry::start(&mut sandbox);
    for program in ["node", "npm"] {
        std::os::unix::fs::symlink(on_path(program), sandbox.bin.join(program)).unwrap();
    }
    let url = Registry::URL;
    let npm = format!("registry={url}/npm/\naudit=false\nupdate-notifier=false\n");
    std::fs::write(sandbox.home.join(".npmrc"), npm).unwrap();
    sandbox.env.insert("PIP_INDEX_URL".into(), format!("{url}/pypi/simple"));
    sandbox.env.insert("PIP_TRUSTED_HOST".into(), "mirror.test".into());
    sandbox.write("package.json", "{}");
    sandbox.write("requirements.txt", "answer\n");
    sandbox.write(".gitignore", "node_modules\n.venv\n");
    sandbox.git(&["add", ".", ":!.autodev"]);
    sandbox.git(&["commit", "-qm", "Need a package"]);
    let setup =
        ["npm install", "python3 -m venv .venv && .venv/bin/pip install -r requirements.txt"];
    sandbox.configure(json!({"setup": setup, "checks": [".venv/bin/answer"]}));
    let [first, second] = ["a", "b"].map(|id| {
        sandbox.add_task(id, &[], "npm install answer && claim");
        assert_eq!(sandbox.run_tasks(), 0);
        registry.take_downloads().len() as f64
    });
    figures.note("downloaded for the first task", first, "packages");
    figures.at_most("downloaded again for the second", second, "packages", 0.0);
}
