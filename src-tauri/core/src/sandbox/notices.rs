//! What the user is told of the sandbox, and the answer that allows a domain.

use std::path::Path;

use super::domains::Domain;
use crate::config;
use crate::config::keys::KeyChange;
use crate::config::schema::Scope;
use crate::model::{AUTODEV, Level, Notice, Request, Result, text};
use crate::store::project::files::Notices;
use crate::store::{LockedStore, Store};
use crate::sys::clock;

const ALLOW: &str = "Allow ";

/// Asks once about each domain, however often it is called.
pub(super) fn denied(store: &Store, caller: &str, domain: &Domain) {
    let text = format!(
        "The sandbox kept {caller} from reaching `{domain}`, which is not in `sandbox.network`. \
         What the team can reach, it can send the project to."
    );
    store.note(Level::Warn, "sandbox.denied", format!("The sandbox refused a call to {domain}."));
    let allow = format!("{ALLOW}{domain}");
    let is_same = |old: &Notice| old.from == AUTODEV && old.options.contains(&allow);
    if !store.read::<Notices>().notices.iter().any(is_same) {
        raise(store, text, vec![allow, "Do without it".into()]);
    }
}

pub(super) fn set_aside(store: &Store, caller: &str, path: &Path, now: &Path) {
    let [path, now] = [path, now].map(|path| {
        text::code(&path.strip_prefix(store.root()).unwrap_or(path).display().to_string())
    });
    let text = format!(
        "{path} appeared while {caller} ran in the sandbox. It could start programs outside, \
         so it is now {now}. Read it, and rename it if you want it."
    );
    store.note(Level::Warn, "sandbox.set_aside", &text);
    raise(store, text, Vec::new());
}

fn raise(store: &Store, text: String, options: Vec<String>) {
    let notice =
        Notice { ts: clock::now(), from: AUTODEV.into(), text, options, ..Notice::default() };
    let raised = store.lock().and_then(|locked| {
        locked.add_notice(&notice)?;
        locked.enqueue(Request::Noticed { from: AUTODEV.into(), text: notice.text.clone() })
    });
    if let Err(error) = raised {
        tracing::warn!("{} {error}", notice.text);
    }
}

/// Adds the domain to the list, if `answer` is what allows the one that `notice` is about.
/// Only AutoDev's own notices count: an agent can word an option as it likes.
pub fn obey_answer(locked: &LockedStore, notice: &Notice, answer: &str) -> Result<()> {
    let offered = notice.options.first().filter(|_| notice.from == AUTODEV);
    let Some(domain) = offered.and_then(|option| option.strip_prefix(ALLOW)) else { return Ok(()) };
    let answer = answer.trim().trim_end_matches('.').to_lowercase();
    let agrees = ["allow", "allow it", "yes", &format!("allow {domain}")].contains(&&*answer);
    let settings = config::setup(locked).settings.sandbox;
    match settings.domains().filter(|listed| agrees && !listed.iter().any(|it| it == domain)) {
        Some(listed) => {
            let listed = [listed, &[domain.to_owned()]].concat();
            KeyChange::set(Scope::Project, "sandbox.network", listed.into())?.apply(locked)
        }
        None => Ok(()),
    }
}
