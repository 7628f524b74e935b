//! Delivering a notification to the desktop, the webhook and the notify command.

use std::process::Command;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::{Notification, Notify, text};
use crate::store::Machine;
use crate::store::io::document::MachineDocument;
use crate::sys::keeper::Keeper;
use crate::sys::lock::Lock;
use crate::sys::shell;

pub const TIME_LIMIT: Duration = Duration::from_secs(10);
/// The lock that the app holds while it shows the desktop's notifications.
pub const TRAY_LOCK: &str = "tray";

/// Notifications that daemons have handed to the app.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct HandedOver {
    pub pending: Vec<Notification>,
}

impl MachineDocument for HandedOver {
    const NAME: &str = "notifications.json";
}

/// Delivers on every channel that `settings` turns on, side by side. Gives a sentence for each that failed.
/// The desktop is spared `advice`, which names commands: a click there opens the controls.
pub fn deliver(
    machine: &Machine,
    settings: &Notify,
    notification: &Notification,
    advice: Option<String>,
) -> Vec<String> {
    let text =
        advice.iter().fold(notification.text.clone(), |cause, advice| format!("{cause} {advice}"));
    let json = serde_json::json!(Notification { text, ..notification.clone() }).to_string();
    let json = json.as_str();
    std::thread::scope(|scope| {
        let channels = [
            settings
                .desktop
                .then(|| ("notify.desktop", scope.spawn(|| desktop(machine, notification)))),
            settings
                .webhook
                .as_deref()
                .map(|url| ("notify.webhook", scope.spawn(move || webhook(url, json)))),
            settings
                .command
                .as_deref()
                .map(|argv| ("notify.command", scope.spawn(move || command(argv, json)))),
        ];
        let failure = |(key, sent): (&str, std::thread::ScopedJoinHandle<Result<(), String>>)| {
            Some(format!("{key} was not delivered: {}", text::sentence(&sent.join().ok()?.err()?)))
        };
        channels.into_iter().flatten().filter_map(failure).collect()
    })
}

fn desktop(machine: &Machine, notification: &Notification) -> Result<(), String> {
    if machine.lock_file(TRAY_LOCK).is_ok_and(|lock| Lock::is_held(&lock)) {
        let handed =
            machine.update(|handed: &mut HandedOver| handed.pending.push(notification.clone()));
        return handed.map_err(|error| error.message);
    }
    let mut shown = notify_rust::Notification::new();
    shown
        .appname("AutoDev")
        .icon("autodev-desktop")
        .summary(&notification.title)
        .body(&notification.desktop_body());
    // On macOS this can wait for a click, so it gets a thread that nobody joins.
    let (done, outcome) = std::sync::mpsc::channel();
    std::thread::spawn(move || done.send(shown.show().map(drop).map_err(|it| it.to_string())));
    let late = |_| Err(format!("the desktop gave no answer within {} s", TIME_LIMIT.as_secs()));
    outcome.recv_timeout(TIME_LIMIT).unwrap_or_else(late).map_err(|cause| {
        format!("{cause}. If this machine has no desktop, turn desktop notifications off in its settings")
    })
}

fn webhook(url: &str, json: &str) -> Result<(), String> {
    let request = ureq::post(url).config().timeout_global(Some(TIME_LIMIT)).build();
    // The URL is often a secret, and this cause goes to the log.
    request
        .content_type("application/json")
        .send(json)
        .map(drop)
        .map_err(|cause| cause.to_string().replace(url, "the URL"))
}

fn command(argv: &[String], json: &str) -> Result<(), String> {
    let Some((program, arguments)) = argv.split_first() else { return Ok(()) };
    let mut command = Command::new(program);
    command.args(arguments);
    match shell::run_within(
        TIME_LIMIT,
        &Keeper::default(),
        &command,
        format!("{json}\n").as_bytes(),
    ) {
        Ok((Some(0), _)) => Ok(()),
        Ok((Some(code), output)) => Err(format!("it exited with code {code}. {output}")),
        Ok((None, _)) => Err(format!("it was ended after {} s", TIME_LIMIT.as_secs())),
        Err(error) => Err(error.message),
    }
}
