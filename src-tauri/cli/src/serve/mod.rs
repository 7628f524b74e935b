//! The phone server: the web app and the api over HTTP, for whoever holds the pairing token.

mod address;
mod body;
mod calls;
mod guard;
mod pages;
mod socket;

use std::sync::Arc;
use std::time::Duration;

use autodev_core::Result;
use autodev_core::api::Project;
use autodev_core::api::live::{Change, Changes};
use autodev_core::api::pairing::Tunnel;
use autodev_core::api::serving::{Descriptor, Serving};
use autodev_core::model::Level;
use axum::routing::{get, post};
use axum::{Router, middleware};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use include_dir::Dir;
use tokio::net::TcpListener;
use tokio::sync::broadcast;

/// A socket that falls further behind is closed, and its page reads everything again.
const CHANGES_KEPT: usize = 1024;
/// More calls than this wait their turn, which bounds the memory that they take.
const CALLS_AT_ONCE: usize = 8;
/// A connection that sends no request for this long is closed.
const REQUEST_WITHIN: Duration = Duration::from_secs(20);

#[derive(clap::Args, Clone, Copy)]
pub struct Reach {
    /// The port to listen on; if it is taken, a free one is used [default: 4717]
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    /// Listen on the local network too, unencrypted
    #[arg(long)]
    pub lan: bool,
    /// Open a public HTTPS address with your `cloudflared`
    #[arg(long)]
    pub tunnel: bool,
}

struct Server {
    serving: Serving,
    ui: &'static Dir<'static>,
    changes: broadcast::Sender<Change>,
    failures: guard::Failures,
}

/// Serves until it is stopped, calling `ready` on a thread of its own once `serve.json` is written.
/// Gives `false` at once if another server runs.
pub fn run(
    project: Option<&Project>,
    reach: Reach,
    ui: &'static Dir<'static>,
    ready: impl FnOnce() + Send + 'static,
) -> Result<bool> {
    let Some(serving) = Serving::claim(project)? else { return Ok(false) };
    let changes = broadcast::Sender::new(CHANGES_KEPT);
    let server = Arc::new(Server { serving, ui, changes, failures: Default::default() });
    let served = serve(&server, reach, ready);
    if let Err(error) = &served {
        server.serving.journal().note(Level::Error, "serve.failed", &error.to_string());
    }
    served.map(|()| true)
}

fn serve(server: &Arc<Server>, reach: Reach, ready: impl FnOnce() + Send + 'static) -> Result<()> {
    let serving = &server.serving;
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(1)
        .max_blocking_threads(CALLS_AT_ONCE)
        .enable_all()
        .build()?;
    let (listener, descriptor) = address::listen(reach, serving.journal())?;
    let accepting = runtime.spawn(accept(listener, routes(server)));
    let (port, watched) = (descriptor.port, Changes::new()?);
    let tunnel = if reach.tunnel { Tunnel::Opening } else { Tunnel::Off };
    serving.announce(Descriptor { tunnel, ..descriptor })?;
    let tunnel = reach.tunnel.then(|| serving.open_tunnel(port));
    std::thread::spawn(ready);

    relay(server, watched);

    // The port is free, and the tunnel gone, before the lock says that the server is down.
    accepting.abort();
    let _ = runtime.block_on(accepting);
    drop(tunnel);
    runtime.shutdown_timeout(Duration::from_secs(2));
    serving.withdraw()
}

/// The one watcher behind every socket. It returns once `serve.json` has been withdrawn.
fn relay(server: &Server, mut watched: Changes) {
    while server.serving.descriptor().is_some() {
        for change in watched.next(&server.serving.workspaces()) {
            let _ = server.changes.send(change);
        }
    }
}

fn routes(server: &Arc<Server>) -> Router {
    let api = Router::new()
        .route("/live", get(socket::open))
        .route("/workspaces", get(calls::workspaces).post(calls::workspaces))
        .route("/{name}", post(calls::by_name))
        .fallback(pages::missing)
        .layer(middleware::from_fn_with_state(server.clone(), guard::token));
    Router::new()
        .nest("/api", api)
        .fallback(get(pages::file))
        .layer(middleware::from_fn_with_state(server.clone(), guard::site))
        .layer(middleware::map_response(pages::harden))
        .with_state(server.clone())
}

/// `axum::serve` would wait for ever on a client that connects and says nothing.
async fn accept(listener: std::net::TcpListener, routes: Router) -> std::io::Result<()> {
    let mut listener = TcpListener::from_std(listener)?;
    loop {
        let (stream, _) = axum::serve::Listener::accept(&mut listener).await;
        let _ = stream.set_nodelay(true);
        let connection = hyper::server::conn::http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(REQUEST_WITHIN)
            .serve_connection(TokioIo::new(stream), TowerToHyperService::new(routes.clone()));
        tokio::spawn(connection.with_upgrades());
    }
}
