//! What keeps the phone, within the operations that it has, to what the user set up at the machine.

use std::path::Path;

use crate::model::{Error, Result};
use crate::store::machine::workspaces::Index;
use crate::store::{Machine, Store};

/// Stands before `folder` is opened, which can move files.
pub(crate) fn permit(operation: &str, folder: &Path) -> Result<()> {
    let listed = Machine::locate()?.read::<Index>().workspaces;
    let unlisted = || {
        let hint = "Open it in the app, or start a run in it, first.";
        Error::refused("That folder is not one of this machine's workspaces.", hint)
    };
    let named = Store::at(folder.to_owned(), Machine::locate()?);
    if !listed.iter().any(|it| it.path.as_os_str() == named.project_root().as_os_str()) {
        return Err(unlisted());
    }
    // A listed folder may since have become a link, or a part of another project.
    let store = Store::find(folder)?;
    if store.root() != folder {
        return Err(unlisted());
    }
    if operation == "approve" && store.wherever_the_run_is().run().proposal.is_some() {
        return Err(Error::refused(
            "The phone cannot approve a change of the team.",
            "Approve it on your computer, or deny it here.",
        ));
    }
    Ok(())
}
