//! What the daemon does outside the store: notifying, keeping the machine awake, suspending it.
//! Each side effect has its own thread, and its failure is a warning that never touches the run.

use std::sync::Arc;
use std::sync::mpsc::Sender;

use super::Wake;
use crate::model::{Effect, Level, Notification, NotifyKind, text};
use crate::store::Store;
use crate::store::machine::workspaces::Index;
use crate::sys::keeper::Keeper;
use crate::sys::power::{self, Awake};
use crate::sys::shell;
use crate::{config, notify};

pub(super) struct SideEffects {
    store: Store,
    wake: Sender<Wake>,
    /// Each side effect under way holds a clone.
    underway: Arc<()>,
    awake: Option<Awake>,
}

impl SideEffects {
    pub fn new(store: Store, wake: Sender<Wake>) -> Self {
        Self { store, wake, underway: Arc::new(()), awake: None }
    }

    pub fn run(&self, effects: Vec<Effect>) {
        for effect in effects {
            let (store, wake, underway) =
                (self.store.clone(), self.wake.clone(), self.underway.clone());
            std::thread::spawn(move || {
                match effect {
                    Effect::Notify { kind, title, text, advice } => {
                        notify_user(&store, kind, &title, text, advice)
                    }
                    _ => suspend(&store),
                }
                drop(underway);
                let _ = wake.send(Wake::SideEffectDone);
            });
        }
    }

    pub fn are_done(&self) -> bool {
        Arc::strong_count(&self.underway) == 1
    }

    pub fn keep_awake(&mut self, active: bool) {
        // For a task, the whole backlog decides.
        if active == self.awake.is_some() || self.store.is_led_by_backlog() {
            return;
        }
        let store = self.store.clone();
        self.awake = active.then(|| {
            Awake::keep(move |cause| {
                let cause = text::sentence(&cause);
                let message = format!("AutoDev cannot keep the machine awake: {cause} Turn off automatic sleep, or the run stands still while it sleeps.");
                store.note(Level::Warn, "machine.awake_failed", message);
            })
        });
    }
}

pub(super) fn notify_user(
    store: &Store,
    kind: NotifyKind,
    title: &str,
    text: String,
    advice: Option<String>,
) {
    let settings = config::machine_settings(store.machine()).0.notify;
    // For a task, the backlog speaks.
    if !settings.on.contains(&kind) || store.is_led_by_backlog() {
        return;
    }
    let project = store.root().to_string_lossy().into_owned();
    let url = store.machine().server().map(|server| server.page_of(&project));
    let notification =
        Notification { kind, project, title: format!("{}: {title}", store.name()), text, url };
    for failure in notify::deliver(store.machine(), &settings, &notification, advice) {
        store.note(Level::Warn, "notify.failed", failure);
    }
}

fn suspend(store: &Store) {
    let machine = store.machine();
    let others = machine
        .read::<Index>()
        .workspaces
        .into_iter()
        .map(|listed| Store::at(listed.path, machine.clone()));
    let busy = others.map(Store::wherever_the_run_is).find(|other| {
        let may_be_active = || other.daemon_lives() && other.require_readable().is_err();
        other.run().status.is_active() || may_be_active() || other.project().backlog_is_active()
    });
    let excuse = match busy {
        Some(other) => format!("{} is still running", other.name()),
        None if !config::machine_settings(machine).0.suspend_on_completion => {
            "suspendOnCompletion was turned off".into()
        }
        None => {
            store.note(Level::Info, "machine.suspended", "Suspending the machine.");
            let cause = match shell::run_within(
                notify::TIME_LIMIT,
                &Keeper::default(),
                &power::suspend_command(),
                b"",
            ) {
                Ok((Some(0) | None, _)) => return,
                Ok((_, output)) => output,
                Err(error) => error.message,
            };
            let message = format!("The machine could not be suspended: {}", text::sentence(&cause));
            return store.note(Level::Warn, "machine.suspend_failed", message);
        }
    };
    store.note(
        Level::Info,
        "machine.suspend_cancelled",
        format!("The machine stays awake, because {excuse}."),
    );
}
