//! The app's side of desktop notifications, and trying the `notify` block.

use std::time::Duration;

use crate::model::{Notification, NotifyKind, Result};
use crate::notify::{self, HandedOver};
use crate::store::Machine;
use crate::sys::lock::Lock;

/// While it lives, daemons hand their desktop notifications over instead of showing them.
/// Each arrival is a [`crate::api::run::live::Topic::Machine`] change.
pub struct Tray {
    machine: Machine,
    _lock: Lock,
}

impl Tray {
    /// `None` if another app has the claim.
    pub fn claim() -> Result<Option<Self>> {
        let machine = Machine::locate()?;
        let lock = Lock::within(&machine.lock_file(notify::TRAY_LOCK)?, Duration::from_secs(1))?;
        Ok(lock.map(|lock| Self { machine, _lock: lock }))
    }

    /// The notifications that were handed over since the last call.
    pub fn take(&self) -> Result<Vec<Notification>> {
        if self.machine.read::<HandedOver>().pending.is_empty() {
            return Ok(Vec::new());
        }
        self.machine.update(|handed: &mut HandedOver| std::mem::take(&mut handed.pending))
    }
}

/// Sends a notification, which names no project, on every channel that is turned on.
/// Gives a sentence for each channel that failed, or one that says that none is on.
pub fn test((): ()) -> Result<Vec<String>> {
    let machine = Machine::locate()?;
    let notification = Notification {
        kind: NotifyKind::Notice,
        project: String::new(),
        title: "AutoDev".into(),
        text: "This is a test. Notifications reach you here.".into(),
        url: None,
    };
    let settings = crate::config::machine_settings(&machine).0.notify;
    if !settings.desktop && settings.webhook.is_none() && settings.command.is_none() {
        return Ok(vec![
            "Nothing was sent: desktop notifications are off, and there is no webhook or command."
                .into(),
        ]);
    }
    Ok(notify::deliver(&machine, &settings, &notification, None))
}
