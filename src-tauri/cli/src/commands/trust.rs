//! `autodev trust`.

use std::path::PathBuf;
use std::process::ExitCode;

use autodev_core::Result;
use autodev_core::api::Project;
use autodev_core::api::trust::{self, TrustPreview, TrustedFolder, WouldRunKind};
use console::style;

use crate::Context;
use crate::output::{self, plain};

#[derive(clap::Args)]
pub struct Args {
    /// Stop trusting this project, or the folder that is named
    #[arg(long, value_name = "FOLDER", num_args = 0..=1, conflicts_with = "list")]
    revoke: Option<Option<PathBuf>>,
    /// List the trusted folders
    #[arg(long)]
    list: bool,
}

pub fn run(context: &Context, args: Args) -> Result<ExitCode> {
    if args.list {
        context.show(&trust::list(())?, |folders| {
            folders.iter().for_each(|folder| output::line(plain(folder)));
            if folders.is_empty() {
                output::line("No folder is trusted.");
            }
        });
        return Ok(ExitCode::SUCCESS);
    }
    // Trust is the machine's, and covers what is below a folder: no agent may give or take any.
    context.refuse_agents()?;
    match args.revoke {
        Some(Some(folder)) => revoke(context, folder),
        Some(None) => revoke(context, context.project()?.path().to_owned()),
        None => {
            let project = context.project()?;
            let trusted = ask(context, &project)?;
            context.show(&trust::preview(&project, ())?, |_| ());
            Ok(if trusted { ExitCode::SUCCESS } else { ExitCode::FAILURE })
        }
    }
}

/// Shows what would run and asks, unless the project is trusted. Gives whether it is now.
pub fn ask(context: &Context, project: &Project) -> Result<bool> {
    let say = |text: String| if context.json { eprintln!("{text}") } else { output::line(text) };
    let preview = trust::preview(project, ())?;
    preview.warnings.iter().for_each(|warning| output::warning(warning));
    say(describe(&preview));
    let folder = plain(&preview.folder);
    match &preview.trusted_by {
        Some(by) if *by == preview.folder => say(format!("{folder} is trusted already.")),
        Some(by) => say(format!("{folder} is trusted already, as a part of {}.", plain(by))),
        None if context.confirm(&format!("Trust {folder} and all below it?"), false)? => {
            trust::grant(project, ())?;
            say(format!("Trusted {folder}."));
        }
        None => {
            say("Not trusted. AutoDev only reads this folder.".to_owned());
            return Ok(false);
        }
    }
    Ok(true)
}

fn describe(preview: &TrustPreview) -> String {
    let mut text =
        "In a trusted folder AutoDev runs git and agents, with your permissions.\n".to_owned();
    if preview.runs.is_empty() {
        text += "This folder's files ask for nothing more.\n";
    }
    for runs in preview.runs.chunk_by(|a, b| a.kind == b.kind) {
        let heading = match runs[0].kind {
            WouldRunKind::Participant => "Participants",
            WouldRunKind::Provider => "Providers that the folder defines",
            WouldRunKind::Check => "Checks",
            WouldRunKind::Gate => "Commands that run without asking you",
            WouldRunKind::CliFile => "In the agent CLIs' own files",
        };
        text += &format!("\n{}\n", style(heading).bold());
        for run in runs {
            let name = if run.name.is_empty() { String::new() } else { format!("{}: ", run.name) };
            // On one line, so that a command cannot pose as a heading or scroll another away.
            text += &format!("  {}\n", plain(&(name + &run.what)).replace('\n', "\\n"));
        }
    }
    text += &format!("\n{}\n", style("Sandbox").bold());
    for line in &preview.sandbox {
        text += &format!("  {}\n", plain(line).replace('\n', "\\n"));
    }
    text
}

fn revoke(context: &Context, folder: PathBuf) -> Result<ExitCode> {
    let folder = folder.display().to_string();
    let revoked = trust::revoke(TrustedFolder { folder: folder.clone() })?;
    context.show(&revoked, |revoked| {
        output::line(plain(&match (&revoked.still_trusted_by, revoked.removed) {
            (Some(above), _) => format!(
                "{folder} is still trusted, as a part of {above}. \
                 `autodev trust --revoke {above}` ends that."
            ),
            (None, true) => {
                format!("{folder} is no longer trusted. A run in it starts nothing more.")
            }
            (None, false) => format!("{folder} was not trusted."),
        }));
    });
    Ok(ExitCode::SUCCESS)
}
