//! `/api/live`: tells a page what to read again. A socket holds no queue of its own, and one that
//! cannot keep up is closed; its page then reconnects and reads everything, so nothing is missed.

use std::sync::Arc;
use std::time::Duration;

use autodev_core::api::live::{Change, Topic};
use axum::Extension;
use axum::extract::State;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::response::Response;
use tokio::sync::broadcast::Receiver;
use tokio::time::{Instant, interval_at, timeout};

use super::Server;
use super::guard::Token;

/// Tunnels and routers drop a connection that stays silent.
const PING_EVERY: Duration = Duration::from_secs(25);
const SEND_WITHIN: Duration = Duration::from_secs(30);
/// A page has nothing to say here.
const INCOMING_BYTES: usize = 1024;

pub async fn open(
    State(server): State<Arc<Server>>,
    Extension(token): Extension<Token>,
    upgrade: WebSocketUpgrade,
) -> Response {
    // Before the page hears that it is connected, and reads what it then takes for the present.
    let changes = server.changes.subscribe();
    upgrade
        .protocols(["autodev"])
        .read_buffer_size(INCOMING_BYTES)
        .max_frame_size(INCOMING_BYTES)
        .max_message_size(INCOMING_BYTES)
        .on_upgrade(async move |socket| follow(socket, changes, || token.opens(&server)).await)
}

async fn follow(
    mut socket: WebSocket,
    mut changes: Receiver<Change>,
    is_paired: impl Fn() -> bool,
) {
    let mut pings = interval_at(Instant::now() + PING_EVERY, PING_EVERY);
    let mut open = is_paired();
    while open {
        let message = tokio::select! {
            change = changes.recv() => match change {
                Ok(change) if change.topic != Topic::Machine || is_paired() => {
                    Message::text(serde_json::json!(change).to_string())
                }
                _ => Message::Close(None),
            },
            _ = pings.tick() => Message::Ping(Default::default()),
            heard = socket.recv() => match heard {
                Some(Ok(_)) => continue,
                _ => return,
            },
        };
        open = !matches!(message, Message::Close(_));
        open &= matches!(timeout(SEND_WITHIN, socket.send(message)).await, Ok(Ok(())));
    }
}
