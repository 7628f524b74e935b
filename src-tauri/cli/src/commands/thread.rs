//! `autodev thread`

use std::process::ExitCode;

use autodev_core::{Result, api};

use crate::listing::Extent;
use crate::{Context, wording};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    extent: Extent,
}

pub fn run(context: &Context, Args { extent }: Args) -> Result<ExitCode> {
    let project = context.project()?;
    let posts = api::tail::posts(&project, extent.last);
    posts.require_readable()?;
    let empty = "No posts yet. Give the team a goal with `autodev run \"...\"`.";
    extent.print(context, &project, posts, wording::post, empty)?;
    Ok(ExitCode::SUCCESS)
}
