//! `autodev team`.

use std::process::ExitCode;

use autodev_core::Result;
use autodev_core::api::team::{self, ParticipantId, SaveParticipant, Team};
use autodev_core::model::{Access, Participant};

use crate::Context;
use crate::output::{self, plain};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the participants
    List {
        /// Those of the default team instead
        #[arg(long)]
        default: bool,
    },
    /// Show one participant, with its role
    Show { id: String },
    /// Add a participant
    Add(NewParticipant),
    /// Remove a participant, and delete its file
    Remove { id: String },
    /// Save this team as the default that new projects are offered
    SaveDefault,
    /// Replace this team with the default one
    UseDefault,
    /// Delete the saved default team, so that new projects get the built-in one
    ResetDefault,
}

#[derive(clap::Args)]
struct NewParticipant {
    /// Its name in the thread, and of its file
    id: String,
    /// What it does, in prose; `-` reads it from stdin
    role: String,
    /// The name to show for it
    #[arg(long)]
    name: Option<String>,
    /// The first adopted provider, unless given
    #[arg(long, value_name = "ID")]
    provider: Option<String>,
    /// The provider's own name for a model
    #[arg(long)]
    model: Option<String>,
    /// How hard the model thinks, such as `high`
    #[arg(long)]
    effort: Option<String>,
    /// Providers to try, in order, on a usage limit or an outage
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    fallback: Vec<String>,
    /// It may not change files
    #[arg(long)]
    read_only: bool,
    /// It judges claims of done
    #[arg(long)]
    auditor: bool,
    /// It gets the browser tools
    #[arg(long)]
    browser: bool,
}

pub fn run(context: &Context, Args { action }: Args) -> Result<ExitCode> {
    let action = action.unwrap_or(Action::List { default: false });
    let team = match action {
        Action::List { default: false } => team::read(&context.project()?, ())?,
        Action::List { default: true } => {
            let team::DefaultTeam { participants, problems, .. } = team::default(())?;
            Team { participants, problems, default_provider: None, held: Vec::new() }
        }
        Action::Show { id } => {
            context.show(&team::find(&context.project()?, &id)?, |member| {
                table(std::slice::from_ref(member), None);
                output::line(format_args!("\n{}", plain(&member.role)));
            });
            return Ok(ExitCode::SUCCESS);
        }
        Action::Add(new) => {
            let project = context.project_as_user()?;
            team::save(&project, SaveParticipant { participant: new.participant()?, base: None })?
        }
        Action::Remove { id } => {
            let project = context.project_as_user()?;
            let id = team::find(&project, &id)?.id;
            if !context.confirm(&format!("Remove `{id}`, and delete its file?"), false)? {
                return Ok(ExitCode::FAILURE);
            }
            team::remove(&project, ParticipantId { id })?
        }
        Action::SaveDefault => return save_default(context),
        Action::ResetDefault => return reset_default(context),
        Action::UseDefault => {
            let project = context.project_as_user()?;
            let question = "Replace this project's participant files with the default team?";
            if !team::read(&project, ())?.participants.is_empty()
                && !context.confirm(question, false)?
            {
                return Ok(ExitCode::FAILURE);
            }
            team::adopt_default(&project, ())?
        }
    };
    show(context, &team);
    Ok(ExitCode::SUCCESS)
}

fn reset_default(context: &Context) -> Result<ExitCode> {
    context.refuse_agents()?;
    if !team::default(())?.built_in && !context.confirm("Delete your default team?", false)? {
        return Ok(ExitCode::FAILURE);
    }
    context.show(&team::reset_default(())?.participants, |_| {
        output::line("New projects get the built-in team.");
    });
    Ok(ExitCode::SUCCESS)
}

fn save_default(context: &Context) -> Result<ExitCode> {
    context.refuse_agents()?;
    let project = context.project()?;
    if !team::default(())?.built_in
        && !context.confirm("Replace your default team with this one?", false)?
    {
        return Ok(ExitCode::FAILURE);
    }
    context.show(&team::save_as_default(&project, ())?.participants, |_| {
        output::line("Saved. `autodev init` now offers this team to new projects.");
    });
    Ok(ExitCode::SUCCESS)
}

impl NewParticipant {
    fn participant(self) -> Result<Participant> {
        Ok(Participant {
            id: self.id,
            role: super::send::message(self.role)?,
            name: self.name,
            provider: self.provider,
            model: self.model,
            effort: self.effort,
            fallback: self.fallback,
            access: if self.read_only { Access::Read } else { Access::Write },
            auditor: self.auditor,
            browser: self.browser,
            ..Participant::default()
        })
    }
}

fn show(context: &Context, team: &Team) {
    context.show(&team.participants, |members| match members.is_empty() {
        true => output::line("There is no team. `autodev init` makes one."),
        false => table(members, team.default_provider.as_deref()),
    });
    team.problems.iter().for_each(|problem| output::warning(&problem.to_string()));
    for id in &team.held {
        output::warning(&format!("An edit of `{id}` is not in force. `autodev accept` shows it."));
    }
}

fn table(members: &[Participant], default_provider: Option<&str>) {
    let row = |member: &Participant| {
        let provider = member.provider.as_deref().or(default_provider).unwrap_or("first adopted");
        let model = member.model.iter().chain(&member.effort).cloned().collect::<Vec<_>>();
        let traits = [
            (member.access == Access::Write, "writes"),
            (member.access == Access::Read, "read-only"),
            (member.auditor, "auditor"),
            (member.browser, "browser"),
        ];
        let traits: Vec<&str> = traits.iter().filter(|(has, _)| *has).map(|(_, it)| *it).collect();
        [&member.id, provider, &model.join(", "), &member.fallback.join(", "), &traits.join(", ")]
            .map(|cell| if cell.is_empty() { "-".to_owned() } else { plain(cell) })
            .to_vec()
    };
    let rows: Vec<_> = members.iter().map(row).collect();
    output::table(&["ID", "PROVIDER", "MODEL", "FALLBACK", "WORK"], &rows);
}
