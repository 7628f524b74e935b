//! `autodev serve`

use std::io::IsTerminal;
use std::process::ExitCode;
use std::time::Duration;

use autodev_core::Result;
use autodev_core::api::pairing::{self, Pairing, ServeRequest, Tunnel};
use console::style;

use crate::serve::{self, Reach};
use crate::{Context, output};

/// A code shown sooner would hold an address that the phone cannot reach.
const TUNNEL_WITHIN: Duration = Duration::from_secs(15);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    reach: Reach,
    /// Go on in the background
    #[arg(long)]
    detach: bool,
    /// Stop the server; phones stay paired for the next one
    #[arg(long, conflicts_with_all = ["port", "lan", "tunnel", "detach", "rotate"])]
    stop: bool,
    /// Replace the token, which unpairs every phone
    #[arg(long, conflicts_with_all = ["port", "lan", "tunnel", "detach"])]
    rotate: bool,
}

pub fn run(context: &Context, args: Args) -> Result<ExitCode> {
    // An agent that read the token could approve its own gates.
    context.refuse_agents()?;
    if args.stop {
        let stopped = pairing::stop(())?;
        let said = if stopped { "The phone server has stopped." } else { "No phone server runs." };
        context.show(&serde_json::json!({"stopped": stopped}), |_| output::line(said));
    } else if args.rotate {
        pairing::rotate(())?;
        eprintln!("The old token no longer works. Every phone must be paired again.");
        show(context.json, true)?;
    } else {
        start(context, args)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn start(context: &Context, Args { reach, detach, .. }: Args) -> Result<()> {
    // The server is the machine's, so it also starts where there is no project, as in `~`.
    let project = context
        .project()
        .map(Some)
        .or_else(|it| context.folder.as_ref().map_or(Ok(None), |_| Err(it)))?;
    let (Reach { port, lan, tunnel }, json) = (reach, context.json);
    let running = pairing::state(())?.is_some();
    if detach {
        let project = project.map(|project| project.path().to_owned());
        pairing::start(ServeRequest { lan, tunnel, port, project })?;
    } else if !running {
        // What a lasting process prints to anything but a terminal is a log, and no place for a token.
        let secrets = json || std::io::stdout().is_terminal();
        let ready = move || show(json, secrets).unwrap_or_else(|error| output::error(&error));
        if serve::run(project.as_ref(), reach, context.ui, ready)? {
            return Ok(());
        }
    }
    if running || !detach {
        eprintln!(
            "A phone server already runs, and is left as it is. `autodev serve --stop` ends it."
        );
    }
    show(json, true)
}

fn show(json: bool, secrets: bool) -> Result<()> {
    let pairing = pairing::settled(TUNNEL_WITHIN)?;
    pairing.iter().flat_map(|it| &it.warnings).for_each(|warning| output::warning(warning));
    match pairing {
        _ if json => output::json(&pairing),
        Some(pairing) => describe(&pairing, secrets)?,
        None => {}
    }
    Ok(())
}

fn describe(pairing: &Pairing, secrets: bool) -> Result<()> {
    output::line(format_args!("The phone server is at {}", pairing.url));
    if secrets {
        for row in pairing.qr_text()?.lines() {
            // Fixed colours, since a theme may change what black and white are.
            output::line(style(row).color256(16).on_color256(231));
        }
        output::line(format_args!("Scan the code, or open {}", pairing.link));
        output::line(
            "Whoever has that link can steer your agents. `autodev serve --rotate` replaces it.",
        );
    } else {
        output::line("Run `autodev serve` in a terminal to see the pairing code.");
    }
    match pairing.tunnel {
        Tunnel::Off if !pairing.lan => output::line(
            "Only this machine reaches that address. For a phone, start it with `--tunnel` or `--lan`.",
        ),
        Tunnel::Opening => {
            output::line("The tunnel is still opening. Run `autodev serve` again for its code.");
        }
        _ => {}
    }
    Ok(())
}
