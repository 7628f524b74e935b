//! Showing a run as it happens: its posts, what holds it up, and what is being done now.

use std::io::Write;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use autodev_core::Result;
use autodev_core::api::feed::FeedFilter;
use autodev_core::api::live::Changes;
use autodev_core::api::status::RunStatus;
use autodev_core::api::tail::{self, Records};
use autodev_core::api::{self, Project, control};
use autodev_core::model::{Event, Level, Post, Status, Timestamp, text};
use chrono::Utc;
use console::{Term, style};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::{Context, output, status_text, wording};

/// The families whose events are news at any level.
const NEWS: [&str; 4] = ["loop.", "failover.", "provider.", "notice."];
/// What a post says too, and at more length.
const POSTED: [&str; 2] = ["check.failed", "loop.waiting"];
/// Kept free beside the spinner's message, so that the terminal's echo of Ctrl-C wraps nothing.
const MARGIN: usize = 10;

pub struct LiveView<'a> {
    project: &'a Project,
    json: bool,
    posts: Records<Post>,
    events: Records<Event>,
    interrupts: Option<Receiver<()>>,
    /// Hidden where there is no terminal to redraw.
    spinner: ProgressBar,
    doing: Option<String>,
}

impl<'a> LiveView<'a> {
    /// Shows what happens from now on, once [`Self::until_rest`] is called.
    pub fn open(context: &Context, project: &'a Project) -> Result<Self> {
        let (interrupt, interrupts) = mpsc::channel();
        crate::context::stop_on_interrupt(move || interrupt.send(()).unwrap_or_default())?;
        let drawn = !context.json && Term::stdout().is_term();
        let target =
            if drawn { ProgressDrawTarget::stdout() } else { ProgressDrawTarget::hidden() };
        let look = ProgressStyle::with_template("{spinner:.cyan} {elapsed:>3.dim} {msg}");
        Ok(Self {
            project,
            json: context.json,
            posts: tail::posts(project, Some(0)),
            events: tail::events(project, FeedFilter::default(), Some(0)),
            interrupts: Some(interrupts),
            spinner: ProgressBar::with_draw_target(None, target)
                .with_style(look.map_err(std::io::Error::other)?),
            doing: None,
        })
    }

    /// Follows a run that has been started, and ends with why it rests. Ctrl-C stops it.
    pub fn until_rest(mut self) -> Result<Status> {
        self.stop_on_interrupt();
        status_text::warn(self.project, &api::status::status(self.project, ())?);
        self.spinner.enable_steady_tick(Duration::from_millis(100));
        let mut changes = Changes::new()?;
        let status = loop {
            // Read on both sides of the status: the event that ends the run is then recognised
            // whenever it came, and the last posts are not missed.
            let mut events: Vec<Event> = self.events.read().collect();
            let status = api::status::status(self.project, ())?;
            if !status.status.is_active() {
                events.extend(self.events.read());
                events.retain(|event| {
                    status.reason.as_ref().is_none_or(|it| it.message != event.message)
                });
                self.show_news(events);
                break status;
            }
            self.show_news(events);
            self.show_doing(&status);
            changes.next(std::slice::from_ref(self.project));
        };
        self.spinner.finish_and_clear();
        if self.json {
            output::json(&status);
        }
        self.print(&format!(
            "{}\n{}",
            status_text::summary(&status),
            style(status_text::tally(&status)).dim()
        ));
        Ok(status.status)
    }

    fn stop_on_interrupt(&mut self) {
        let (interrupts, project) = (self.interrupts.take(), self.project.clone());
        std::thread::spawn(move || {
            if interrupts.is_some_and(|interrupts| interrupts.recv().is_ok())
                && let Err(error) = control::stop(&project, ())
            {
                output::error(&error);
            }
        });
    }

    fn show_news(&mut self, events: Vec<Event>) {
        let is_news = |event: &&Event| {
            let in_family = NEWS.iter().any(|family| event.kind.starts_with(family));
            (in_family || event.level > Level::Info) && !POSTED.contains(&event.kind.as_str())
        };
        let mut news: Vec<(Timestamp, String)> =
            self.posts.read().map(|post| (post.ts, wording::post(&post))).collect();
        news.extend(events.iter().filter(is_news).map(|event| (event.ts, wording::news(event))));
        news.sort_by_key(|(ts, _)| *ts);
        news.iter().for_each(|(_, text)| self.print(text));
    }

    fn show_doing(&mut self, status: &RunStatus) {
        let doing = status_text::doing(status);
        if !self.spinner.is_hidden() {
            let since = status.job.as_ref().map_or_else(Utc::now, |job| job.started_at);
            self.spinner.set_elapsed((Utc::now() - since).to_std().unwrap_or_default());
            let spent = format!(
                "{}, {}",
                text::counted(status.turns, "turn"),
                wording::cost(&status.spend)
            );
            let halting =
                status_text::halting(status).map(|it| format!("{it} ")).unwrap_or_default();
            let doing = doing.unwrap_or_default();
            let message = format!("{} {halting}{doing}", style(format!("({spent})")).dim());
            let width = usize::from(Term::stdout().size().1).saturating_sub(MARGIN).max(1);
            self.spinner.set_message(console::truncate_str(&message, width, "…").into_owned());
        } else if doing != self.doing
            && status.job.as_ref().is_some_and(|job| job.activity.is_some())
        {
            self.doing = doing;
            self.print(&format!(
                "{} {}",
                wording::time(Utc::now()),
                self.doing.as_deref().unwrap_or_default()
            ));
        }
    }

    /// A reader that has gone ends nothing: the exit code must still say how the run ended.
    fn print(&self, text: &str) {
        if !self.json {
            let _ = self.spinner.suspend(|| writeln!(std::io::stdout(), "{text}"));
        }
    }
}
