//! Landing many tasks in one step. The night's result is used as far as it still holds, and the
//! checks run once on the whole, unless they are known to pass on those very files.

use std::collections::HashMap;
use std::time::Duration;

use super::single::{self, LandTasks};
use super::{progress, run, squash};
use crate::backlog::integration::{self, Manner};
use crate::backlog::{file, foundation, worktree};
use crate::checks::Runner;
use crate::git::land::{FastForward, note_landing};
use crate::git::repository::Repository;
use crate::model::backlog::{Backlog, InBase, Task, TaskState, TaskStatus};
use crate::model::integration::{Checked, Link, passing};
use crate::model::{Clearance, Level, Result, Settings};
use crate::proof::merged;
use crate::rules::backlog::{Overview, edits, integration as rules};
use crate::store::{ProjectStore, TaskStore, TreeLock};
use crate::{foreground, report};

/// By id, the warnings of each task that has landed.
pub(super) type Warnings = HashMap<String, Vec<String>>;

/// A task that nothing keeps from landing.
struct Cleared<'a> {
    task: &'a Task,
    run: TaskStore,
    commit: String,
    warnings: Vec<String>,
    /// Keeps a turn from beginning. `None` if it has no worktree.
    tree: Option<TreeLock>,
}

struct Batch<'a> {
    project: &'a ProjectStore,
    repository: Repository,
    backlog: &'a Backlog,
    settings: &'a Settings,
    request: &'a LandTasks,
    base: &'a str,
    base_tip: String,
    tasks: Vec<Cleared<'a>>,
}

/// Lands those of `queue` that fit together. The others are for the queue, which says what is
/// wrong with each. After an error, nothing has landed.
pub(super) fn land(
    project: &ProjectStore,
    backlog: &Backlog,
    settings: &Settings,
    queue: &[&Task],
    request: &LandTasks,
) -> Result<Warnings> {
    let repository = Repository::open(project)?;
    let Some(base) = &backlog.base else { return Ok(Warnings::new()) };
    let Some(base_tip) = repository.tip(base)? else { return Ok(Warnings::new()) };
    let tasks = Vec::new();
    let mut batch =
        Batch { project, repository, backlog, settings, request, base, base_tip, tasks };
    let overview = Overview::of(backlog);
    for task in queue {
        if let Ok(Some(cleared)) = batch.clear(&overview, task) {
            batch.tasks.push(cleared);
        }
    }
    let mut links = batch.link_all()?;
    batch.check(&mut links)?;
    links.truncate(passing(&links).len());
    if links.is_empty() {
        return Ok(Warnings::new());
    }
    if batch.repository.shapes_merges(request.squashes(settings))? {
        return Ok(batch.land_one_by_one(&links));
    }
    batch.land_at_once(links)
}

impl<'a> Batch<'a> {
    fn clear(&self, overview: &Overview<'a>, task: &'a Task) -> Result<Option<Cleared<'a>>> {
        let (Some(seen), Some(work)) = (&task.run, task.work()) else { return Ok(None) };
        let is_there = |(earlier, status): (&Task, TaskStatus)| {
            status == TaskStatus::Landed || self.cleared(&earlier.id).is_some()
        };
        if !matches!(task.state, TaskState::Completed { .. })
            || seen.start.base != self.base
            || work.in_base == InBase::Undone
            || work.tip.is_empty()
            || !overview.before(task).all(is_there)
            || overview.no_longer_after(task).next().is_some()
            || foundation::is_ahead_of_base(self.project, self.backlog, task, &self.base_tip)?
        {
            return Ok(None);
        }
        let run = self.project.task(&task.id);
        let tree = if run.lacks_worktree() { None } else { Some(run.lock_tree(Duration::ZERO)?) };
        if self.request.all {
            single::require_unremarkable(&run, task)?;
        }
        let verdict = report::verdict::of(&run)?;
        let commit = match verdict.clearance(false)? {
            Clearance::Proved { commit, .. } if commit == work.tip => commit,
            clearance => self.repository.cleared(&clearance, &work.tip)?,
        };
        Ok(Some(Cleared { warnings: run::warnings(&run, verdict)?, task, run, commit, tree }))
    }

    fn cleared(&self, id: &str) -> Option<&Cleared<'a>> {
        self.tasks.iter().find(|it| it.task.id == id)
    }

    /// The links of the night that hold nothing but what is to land now.
    fn reusable(&self) -> Result<Vec<Link>> {
        let is_wanted =
            |link: &&Link| self.cleared(&link.task).is_some_and(|it| it.commit == link.commit);
        let links = rules::sound_links(self.backlog).iter().take_while(is_wanted);
        let links: Vec<Link> = links.map(|it| Link { result: None, ..it.clone() }).collect();
        let Some(last) = links.last() else { return Ok(links) };
        let holds = self.backlog.integration.base_tip == self.base_tip
            && self.repository.has(&last.merge)?;
        Ok(if holds { links } else { Vec::new() })
    }

    /// Leaves out a task that conflicts, and those that come after it.
    fn link_all(&self) -> Result<Vec<Link>> {
        let mut links = self.reusable()?;
        for Cleared { task, commit, .. } in &self.tasks {
            let is_linked = |id: &String| links.iter().any(|link| link.task == *id);
            let is_there = |id: &String| is_linked(id) || self.cleared(id).is_none();
            if is_linked(&task.id) || !task.after.iter().all(is_there) {
                continue;
            }
            let onto = links.last().map_or(&self.base_tip, |link| &link.merge);
            let (work, plain) = ((*task, &**commit), Manner::default());
            if let Ok(Ok(link)) =
                integration::link(self.project, &self.repository, work, onto, plain)
            {
                links.push(link);
            }
        }
        Ok(links)
    }

    /// Gives a result to each link that has one from the night, and to the last in any case.
    fn check(&self, links: &mut [Link]) -> Result<()> {
        let night = &self.backlog.integration;
        if night.key == integration::key(self.settings) {
            for count in 1..=links.len() {
                links[count - 1].result = known_result(&night.links, &links[..count]);
            }
        }
        let Some(last) = links.last().filter(|last| !last.passed()) else { return Ok(()) };
        let settings = self.settings.with_checks(&rules::own_checks(self.backlog, &*links));
        let as_proved = last.tree == self.repository.tree_of(&last.commit)?
            && rules::passes_as_proved(self.backlog, links);
        let result = if as_proved || settings.checks.is_empty() {
            Some(Checked::Passed { warning: None })
        } else if links.len() > 1 {
            self.run_checks(last, &settings)?
        } else {
            // The queue checks a single merge, and says what is wrong with it.
            None
        };
        if let Some(last) = links.last_mut() {
            last.result = result;
        }
        Ok(())
    }

    /// In the name of a task, whose worktree has the packages that the user's checkout may lack.
    fn run_checks(&self, last: &Link, settings: &Settings) -> Result<Option<Checked>> {
        let with_worktree = self.tasks.iter().rev().find_map(|it| Some((it, it.tree.as_ref()?)));
        let Some((Cleared { run, .. }, lock)) = with_worktree else { return Ok(None) };
        // First, so that nobody waits for the checks only to hear of a file that is in the way.
        drop(self.fast_forward(&last.tree)?);
        progress::show_progress(self.project, &last.task, 0, self.tasks.len())?;
        let source = Repository::open(run)?;
        let outcome = foreground::as_job(run, lock, &|_| {}, |runner| {
            merged::check(&source, &last.merge, None, Runner { settings, ..runner })
        })?;
        Ok(run::warning_of(outcome).ok().map(|warning| Checked::Passed { warning }))
    }

    fn fast_forward(&self, tree: &str) -> Result<FastForward<'_>> {
        FastForward::prepare(self.project, &self.repository, [self.base, &self.base_tip], tree)
    }

    /// For the user's hooks, each task gets a real merge. Those are not checked again.
    fn land_one_by_one(mut self, links: &[Link]) -> Warnings {
        self.tasks.clear();
        let mut landed = Warnings::new();
        for (done, link) in links.iter().enumerate() {
            let _ = progress::show_progress(self.project, &link.task, done, links.len());
            let checked = Some(link.tree.clone());
            match single::land_one(self.project, &link.task, self.request, checked) {
                Ok(warnings) => landed.insert(link.task.clone(), warnings),
                Err(_) => break,
            };
        }
        if let Some(last) = links[..landed.len()].last() {
            let warning = match &last.result {
                Some(Checked::Passed { warning }) => warning.clone(),
                _ => Some("The checks ran on it together with a task that did not land.".into()),
            };
            landed.entry(last.task.clone()).or_default().extend(warning);
        }
        landed
    }

    fn land_at_once(mut self, checked: Vec<Link>) -> Result<Warnings> {
        let links = self.as_the_user_commits(&checked)?;
        let (Some(last), Some(result)) = (links.last(), checked.last()) else {
            return Ok(Warnings::new());
        };
        if last.tree != result.tree {
            return Ok(Warnings::new());
        }
        if last.merge != self.base_tip {
            self.fast_forward(&last.tree)?.to(&last.merge, &last.tree, "land the tasks")?;
        }
        // The work is in the base by now, and git itself shows that. So nothing below may fail.
        let mut landed = self.record(&links, &last.merge);
        if let Some(Checked::Passed { warning: Some(warning) }) = &result.result {
            landed.entry(last.task.clone()).or_default().push(warning.clone());
        }
        self.tasks.clear();
        let ids: Vec<&str> = links.iter().map(|link| &*link.task).collect();
        for (id, warning) in worktree::tidy_all(self.project, &ids) {
            landed.entry(id).or_default().push(warning);
        }
        Ok(landed)
    }

    /// The same files, in commits that are squashed or signed if the user wants that.
    fn as_the_user_commits(&self, checked: &[Link]) -> Result<Vec<Link>> {
        let (squashes, signs) = (self.request.squashes(self.settings), self.repository.signs()?);
        if !squashes && !signs {
            return Ok(checked.to_vec());
        }
        let log =
            if squashes { squash::log(&self.repository, &self.base_tip)? } else { Vec::new() };
        let mut links: Vec<Link> = Vec::new();
        for Cleared { task, run, commit, .. } in
            checked.iter().filter_map(|it| self.cleared(&it.task))
        {
            let mut message = None;
            if squashes {
                message = Some(squash::message(run, &self.repository, task, commit, &log)?.whole());
            }
            let onto = links.last().map_or(&self.base_tip, |link| &link.merge);
            let manner = Manner { squash: message.as_deref(), signs };
            match integration::link(self.project, &self.repository, (task, commit), onto, manner)? {
                Ok(link) => links.push(link),
                Err(_) => return Ok(Vec::new()),
            }
        }
        Ok(links)
    }

    fn record(&self, links: &[Link], base_tip: &str) -> Warnings {
        let (mut landed, mut before) = (Warnings::new(), &self.base_tip);
        for link in links {
            let Some(Cleared { task, run, warnings, .. }) = self.cleared(&link.task) else {
                continue;
            };
            let (mut warnings, tip) = (warnings.clone(), task.work().map(|work| work.tip.clone()));
            let message = format!("Landed in {}, as one of the backlog's tasks.", self.base);
            if link.merge == *before {
                warnings.push(single::UNCHANGED.to_owned());
            } else if let Err(error) =
                note_landing(run, tip, &link.merge, link.from.clone(), message)
            {
                warnings.push(format!("The landing is not in the run's log. {}", error.message));
            }
            self.project.note(Level::Info, "task.landed", format!("{} has landed.", task.name()));
            landed.insert(task.id.clone(), warnings);
            before = &link.merge;
        }
        let closed = file::edit(self.project, |backlog| {
            links.iter().for_each(|link| edits::landed(backlog, link, base_tip));
            Ok(())
        });
        // The next look at the backlog finds them in the base.
        closed.unwrap_or_else(|error| tracing::warn!("{error}"));
        landed
    }
}

/// What the night found for the files of `links`, with the checks of those tasks at least.
fn known_result(night: &[Link], links: &[Link]) -> Option<Checked> {
    let tree = &links.last()?.tree;
    let place = night.iter().rposition(|theirs| theirs.tree == *tree && theirs.passed())?;
    let was_there = |link: &Link| {
        night[..=place].iter().any(|it| it.task == link.task && it.commit == link.commit)
    };
    if links.iter().all(was_there) { night[place].result.clone() } else { None }
}
