//! Taking one turn: its prompt, its provider's process, its session and its line in the quota ledger.

use std::thread::Scope;

use super::context::JobContext;
use super::session::KeptSession;
use super::{Wake, audit_checkout};
use crate::checkout::Checkout;
use crate::config::memory;
use crate::model::{
    Access, Error, Level, OpenTurn, Outcome, Participant, Post, Result, TurnRecord, text,
};
use crate::prompt::{self, Audit, Brief, Prompt};
use crate::provider::{self, Call, Finished, Progress};
use crate::relocate::Environment;
use crate::rules::run::TurnEnd;
use crate::sandbox::{self, Subject};
use crate::store::project::files::{Cursors, Notices};
use crate::sys::{clock, disk};
use crate::{checkpoint, tools};

struct Turn<'a> {
    context: &'a JobContext,
    open: &'a OpenTurn,
    session: KeptSession<'a>,
}

/// The end of a turn that a dead daemon left open: a failure, whose spend and posts stand.
pub(super) fn settle(context: &JobContext) -> TurnEnd {
    failed(context, "AutoDev was interrupted in the middle of it.".into())
}

/// The session and the quota are stored `meanwhile`, since the checkpoint needs neither.
pub(super) fn take<'a>(
    context: &'a JobContext,
    open: &'a OpenTurn,
    allowed: bool,
    meanwhile: &'a Scope<'a, '_>,
) -> TurnEnd {
    if !allowed {
        return never_began(context, "It was not allowed to begin.".into());
    }
    Turn { context, open, session: KeptSession::of(context, open) }
        .run(meanwhile)
        .unwrap_or_else(|error| never_began(context, error.to_string()))
}

/// `headline`, and then every post of the turn.
pub(super) fn commit_message(context: &JobContext, headline: &str) -> String {
    const POST_BYTES: usize = 4096;
    // The user's and AutoDev's posts lie in between, and have no turn.
    let of_turns = context.store.posts_newest_first().filter(|post| post.turn.is_some());
    let mut posts: Vec<_> = of_turns
        .take_while(|post| post.turn.as_ref() == Some(&context.job.id))
        .map(|post| text::abridged(post.text.trim(), POST_BYTES, "all of it is in the thread"))
        .collect();
    posts.reverse();
    // A first line that the subject has just said is left out.
    if let Some(first) = posts.first_mut() {
        let (line, rest) = first.split_once('\n').unwrap_or((first, ""));
        if line.trim() == headline {
            *first = rest.to_owned();
        }
    }
    format!("{headline}\n{}", posts.join("\n\n"))
}

fn failed(context: &JobContext, message: String) -> TurnEnd {
    TurnEnd {
        outcome: Outcome::Failed { message },
        usage: None,
        record: record(context),
        read_up_to: None,
    }
}

/// No agent was started, so the cost is known to be nothing, and the turn's charge falls away.
fn never_began(context: &JobContext, message: String) -> TurnEnd {
    let usage = crate::model::Usage { cost_usd: Some(0.0), ..Default::default() };
    TurnEnd { usage: Some(usage), ..failed(context, message) }
}

fn record(context: &JobContext) -> TurnRecord {
    Some(context.store.read::<TurnRecord>())
        .filter(|record| record.id == context.job.id)
        .unwrap_or_default()
}

impl<'a> Turn<'a> {
    fn run(self, meanwhile: &'a Scope<'a, '_>) -> Result<TurnEnd> {
        let (end, finished, told) = match self.open.audit {
            true => audit_checkout::within(self.context, &self.open.provider, &|it| {
                self.run_in(Some(it))
            })?,
            false => self.run_in(None)?,
        };
        if let Some(finished) = finished {
            meanwhile.spawn(move || {
                self.note_quota(&finished);
                self.session.ended(
                    finished.session,
                    &finished.outcome,
                    &self.context.setup.goal,
                    told,
                );
            });
        }
        Ok(end)
    }

    /// With no `checkout`, in the run's own folder.
    fn run_in(
        &self,
        checkout: Option<&Checkout>,
    ) -> Result<(TurnEnd, Option<Finished>, prompt::Told)> {
        let JobContext { store, setup, state, .. } = self.context;
        let root = &checkout.map_or_else(|| store.root().to_owned(), Checkout::root);
        let mut me = setup
            .team
            .iter()
            .find(|member| member.id == self.open.participant)
            .cloned()
            .ok_or_else(|| {
            Error::not_found(
                format!("{} has left the team.", self.open.participant),
                "The turn goes to the next.",
            )
        })?;
        // The sandbox keeps its writes in its checkout. Without one, a reader stays a reader.
        if self.open.audit && setup.settings.sandbox.is_on() {
            me.access = Access::Write;
        }
        let (posts, older_posts) = self.posts();
        let images: Vec<String> =
            posts.iter().flat_map(|post| post.attachments.clone()).flatten().collect();
        let session = self.session.to_resume();
        let prompt = self.prompt(&me, &posts, older_posts)?;
        let share = setup.allowance.and_then(|allowance| allowance.cost_usd);
        let ceiling = setup.settings.limits.max_cost_usd.into_iter().chain(share).reduce(f64::min);
        let checkout = checkout
            .map_or_else(|| Environment::of(store, &setup.settings), Checkout::environment)?;
        let spent =
            state.totals.spend.plus(crate::backlog::spend::beside(store, &setup.settings.backlog)?);
        let budget = ceiling.map(|ceiling| ceiling - spent.counted_usd());
        let tools = tools::Server::start(store, &me.id, &self.context.job.id)?;
        let provider = &self.open.provider;
        let subject = Subject::Agent { participant: &me, provider, tools: tools.folder() };
        let inside = sandbox::enclose(store, &setup.settings, root, subject, &self.context.keeper)?;
        memory::ensure(&store.lock()?)?;
        let mcp_config = tools::write_config(&store.lock()?)?;
        let call = Call {
            provider: &self.open.provider,
            settings: &setup.settings,
            participant: &me,
            root,
            state_dir: store.state_dir(),
            browser_profile: &store.file(crate::store::BROWSER_PROFILE),
            mcp_config: &mcp_config,
            prompt: &prompt.text,
            session,
            images: &images,
            budget_usd: budget,
            env: &[
                &tools::identity(store, &me.id, &self.context.job.id)?,
                &tools.env()[..],
                inside.env(),
            ]
            .concat(),
            fit_environment: &|command| checkout.apply(command),
        };
        let mut hear = |progress| match progress {
            Progress::Complaint(said) => drop(inside.explain(&said)),
            progress => self.hear(progress),
        };
        let finished = match provider::run(&call, inside.keeper(), &mut hear) {
            Ok(finished) => finished,
            Err(error) => return Ok((failed(self.context, error.to_string()), None, prompt.told)),
        };
        // Stored while the checkpoint is made, so that a crash there loses no spend.
        finished.usage.inspect(|usage| self.hear(Progress::Usage(*usage)));
        // Before the record is read, so that no call lands after that.
        drop((tools, inside));

        let outcome = match (finished.outcome.clone(), session) {
            // A fresh session that overflows at once would do so for ever.
            (Outcome::SessionLost { message }, None) => Outcome::Failed { message },
            (outcome, _) => outcome,
        };
        let read_up_to = if self.open.audit { None } else { posts.last().map(|post| post.id) };
        let end =
            TurnEnd { outcome, usage: finished.usage, record: record(self.context), read_up_to };
        Ok((end, Some(finished), prompt.told))
    }

    /// The posts that it has not seen, or the recent ones for a new session; and whether there are more.
    fn posts(&self) -> (Vec<Post>, bool) {
        let cursor =
            self.context.store.read::<Cursors>().0.remove(&self.open.participant).unwrap_or(0);
        let is_new = self.session.is_new();
        let unseen = |post: &Post| post.id > cursor && !self.open.audit;
        let mut posts = Vec::new();
        let mut more = false;
        for post in self.context.store.posts_newest_first() {
            let wanted = unseen(&post) || (is_new && posts.len() < prompt::RECENT_POSTS);
            if !wanted || posts.len() == prompt::POSTS {
                more = wanted || is_new;
                break;
            }
            posts.push(prompt::shortened(post));
        }
        posts.reverse();
        (posts, more)
    }

    fn prompt(&self, me: &Participant, posts: &[Post], older_posts: bool) -> Result<Prompt> {
        let JobContext { store, setup, state, .. } = self.context;
        let unread = self.session.unread(&setup.goal);
        let proved =
            state.evidence.as_ref().and_then(|it| it.inspection.as_ref()?.commit.as_deref());
        let diff = self
            .open
            .audit
            .then(|| checkpoint::audit_diff(store, proved, &self.open.from, prompt::PATCH_BYTES))
            .transpose()?;
        let since = match state.rejections.last() {
            Some(last) if self.open.audit => checkpoint::patch_between(
                store,
                &last.files,
                &self.open.from,
                prompt::PATCH_BYTES / 2,
            ),
            _ => String::new(),
        };
        let audit = diff.as_ref().zip(state.claim.as_ref().zip(state.evidence.as_ref())).map(
            |(diff, (claim, evidence))| Audit {
                claim,
                evidence,
                baseline: state.baseline.step.as_ref(),
                files: &diff.files,
                changed_tests: &diff.changed_tests,
                patch: &diff.patch,
                rejections: &state.rejections,
                patch_since: &since,
            },
        );
        let last_turn = store.spans_newest_first().take(20).find(|span| span.participant.is_some());
        let surroundings = crate::backlog::file::surroundings(store)?;
        if surroundings.shared.len() > prompt::SHARED_BYTES {
            let path = store.lock()?.repo_file(prompt::SHARED_FILE)?;
            disk::write(&path, surroundings.shared.as_bytes())?;
        }
        let own_tool = store.read::<crate::model::assignment::Assignment>().own_tool();
        Ok(prompt::build(&Brief {
            me,
            team: &setup.team,
            checks: &setup.settings.checks,
            criteria: &setup.criteria(state),
            sandbox: &sandbox::wording::for_agent(&setup.settings.sandbox, me.access),
            memory: &memory::read(store),
            surroundings: &surroundings,
            other_tasks: &crate::backlog::neighbours::describe(store)?,
            own_tool,
            told: &self.session.told(),
            goal: unread.map_or(Some(&setup.goal), |new| Some(new).filter(|new| !new.is_empty())),
            goal_is_addition: unread.is_some_and(|new| !new.is_empty()),
            posts,
            older_posts,
            notices: &store.read::<Notices>().notices,
            denied: &state.denied,
            away_until: state.until,
            now: clock::now(),
            remind: state.counters.silent.contains_key(&me.id),
            resumed: last_turn.is_some_and(|turn| !turn.ok),
            tool_list: (!provider::has_mcp(&self.open.provider, &setup.settings))
                .then(|| tools::listing(own_tool))
                .as_deref(),
            audit,
        }))
    }

    fn hear(&self, progress: Progress) {
        match progress {
            Progress::Activity(text) => self.context.show(&text),
            Progress::Usage(usage) => drop(self.context.wake.send(Wake::Usage(usage))),
            // At once, so that a turn that is killed can still be resumed.
            Progress::Session(session) => self.session.began(session),
            Progress::Complaint(_) => {}
            Progress::Warning(text) => {
                self.context.store.note(Level::Warn, "provider.warning", text)
            }
        }
    }

    fn note_quota(&self, Finished { outcome, usage, quota, .. }: &Finished) {
        let store = &self.context.store;
        if let Err(error) = store.machine().record_quota(
            &self.open.provider,
            store.root(),
            outcome,
            usage.as_ref(),
            quota,
        ) {
            let message = format!(
                "The quota ledger could not be written, and the turn still counts. {error}"
            );
            store.note(Level::Warn, "quota.record_failed", message);
        }
    }
}
