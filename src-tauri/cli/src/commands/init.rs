//! `autodev init`.

use std::process::ExitCode;

use autodev_core::Result;
use autodev_core::api::Project;
use autodev_core::api::init::{self, InitOptions, InitPlan, Initialised};
use console::style;

use crate::Context;
use crate::output::{self, plain};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(context: &Context, Args {}: Args) -> Result<ExitCode> {
    let project = context.project_as_user()?;
    let request = ask(context, &project, init::plan(&project, ())?)?;
    let done = init::apply(&project, request)?;
    if context.json {
        output::json(&done);
        return Ok(ExitCode::SUCCESS);
    }
    let mut plan = init::plan(&project, ())?;
    summarise(&project, &done, &plan);
    // `--yes` must not trust: the folder may be a clone whose config nobody has read.
    if !plan.trusted && context.interactive() && !context.yes {
        output::line("");
        plan.trusted = super::trust::ask(context, &project)?;
    }
    output::line(format_args!("\n{}", style("Next").bold()));
    if !plan.trusted {
        output::line("  autodev trust         see what would run here, and allow it");
    }
    output::line(match plan.has_goal {
        true => "  autodev run           set the team to work on the goal",
        false => "  autodev run \"GOAL\"    say what you want, and watch the team work",
    });
    Ok(ExitCode::SUCCESS)
}

fn ask(context: &Context, project: &Project, plan: InitPlan) -> Result<InitOptions> {
    let mut options = InitOptions::default();
    if !plan.in_git {
        let question = format!(
            "{} is not in a git repository. Run `git init` there?",
            project.path().display()
        );
        options.git_init = Some(context.confirm(&question, true)?);
        if options.git_init == Some(false) {
            return Ok(options);
        }
    }
    if !plan.has_config {
        let mut checks = Vec::new();
        for check in plan.suggested_checks {
            // A script gets the suggestions unasked: they are printed, and trust shows them again.
            let question = format!("Must `{check}` pass before work counts as done?");
            if !context.interactive() || context.confirm(&question, true)? {
                checks.push(check);
            }
        }
        options.checks = Some(checks).filter(|checks| !checks.is_empty());
    }
    if !plan.has_team {
        let offered = plan.default_team;
        offered.problems.iter().for_each(|problem| output::warning(&problem.to_string()));
        let ids: Vec<String> = offered.participants.into_iter().map(|member| member.id).collect();
        let question = format!("Use your default team ({})?", ids.join(", "));
        options.built_in_team = Some(offered.built_in || !context.confirm(&question, true)?);
    }
    if plan.needs_first_commit
        && (!plan.in_git || plan.trusted)
        && (context.yes || context.interactive())
    {
        let question = "There is no commit yet, so nothing could land. Commit the existing files?";
        options.first_commit = Some(context.confirm(question, true)?);
    }
    if !plan.has_config {
        let wanted = |list: Vec<String>, question: &str| {
            let question = format!("{question} `{}`?", list.join("`, `"));
            let yes =
                !list.is_empty() && (!context.interactive() || context.confirm(&question, true)?);
            Ok::<_, autodev_core::Error>(yes.then_some(list))
        };
        options.setup = wanted(plan.suggested_setup, "Set up a fresh checkout with")?;
        options.copy = wanted(plan.suggested_copy, "Give a fresh checkout a copy of")?;
    }
    Ok(options)
}

fn summarise(project: &Project, done: &Initialised, plan: &InitPlan) {
    let folder = plain(&project.path().display().to_string());
    match done.created.is_empty() {
        true => output::line(format_args!("{folder} is set up already.")),
        false => output::line(format_args!("Set up {folder}:")),
    }
    done.created.iter().for_each(|file| output::line(format_args!("  {}", plain(file))));
    if !done.adopted.is_empty() {
        output::line(format_args!("Agent CLIs: {}", plain(&done.adopted.join(", "))));
    }
    if plan.checks.is_empty() {
        let example =
            serde_json::json!([plan.suggested_checks.first().map_or("make test", String::as_str)]);
        output::line(format_args!(
            "Checks: none. Add some with `autodev config set checks '{example}'`."
        ));
    } else {
        output::line(format_args!("Checks: {}", plain(&plan.checks.join("; "))));
    }
    output::line(plain(&match (plan.sandbox.on, &plan.sandbox.fault) {
        (true, None) => "Sandbox: on. Agents and checks write only this project.".to_owned(),
        (false, None) => {
            "Sandbox: off. Turn it on with `autodev config set sandbox.mode on`.".into()
        }
        (true, Some(fault)) => format!(
            "Sandbox: on, so a run will pause. {fault} Or go without it: `autodev config set sandbox.mode off`."
        ),
        (false, Some(fault)) => format!("Sandbox: off. {fault}"),
    }));
    done.warnings.iter().for_each(|warning| output::warning(warning));
}
