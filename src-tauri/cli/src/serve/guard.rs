//! Who gets in: the name that a request is addressed to, the page that sent it, and its token.

use std::net::IpAddr;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use autodev_core::Error;
use autodev_core::api::pairing::Tunnel;
use autodev_core::api::serving::Descriptor;
use autodev_core::model::Level;
use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use subtle::ConstantTimeEq;

use super::Server;
use super::calls::refusal;

const WRONG_TOKENS_IN_A_WINDOW: u32 = 100;
const WINDOW: Duration = Duration::from_secs(60);
const PAIR_AGAIN: &str = "Scan the code that `autodev serve` or the app's Settings shows.";

/// The token that a request was let in with. It has no `Debug`, so that nothing can log it.
#[derive(Clone)]
pub struct Token(String);

impl Token {
    fn offered_in(headers: &HeaderMap) -> Option<Self> {
        let bearer = text(headers, header::AUTHORIZATION)
            .and_then(|value| value.split_once(' '))
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("Bearer"));
        // A page cannot set headers on a socket, and a query would end up in a proxy's log.
        let protocols = || text(headers, header::SEC_WEBSOCKET_PROTOCOL)?.split_once(',');
        bearer.or_else(protocols).map(|(_, token)| Self(token.trim().to_owned()))
    }

    pub fn opens(&self, server: &Server) -> bool {
        let is_same = |now: Descriptor| now.token.as_bytes().ct_eq(self.0.as_bytes()).into();
        server.serving.descriptor().is_some_and(is_same)
    }
}

/// Counts wrong tokens from all clients together, since a tunnel gives them all one address.
#[derive(Default)]
pub struct Failures(Mutex<Option<(Instant, u32)>>);

impl Failures {
    /// Adds one, and gives how many the present window holds.
    fn add(&self, now: Instant) -> u32 {
        let mut window = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (began, count) = window.filter(|(began, _)| now - *began < WINDOW).unwrap_or((now, 0));
        window.insert((began, count.saturating_add(1))).1
    }
}

/// The right token always gets in, so that nobody can lock the owner out by guessing.
pub async fn token(
    State(server): State<Arc<Server>>,
    mut request: Request,
    next: Next,
) -> Response {
    let failures = match Token::offered_in(request.headers()) {
        Some(token) if token.opens(&server) => {
            request.extensions_mut().insert(token);
            return next.run(request).await;
        }
        Some(_) => server.failures.add(Instant::now()),
        None => 0,
    };
    if failures <= WRONG_TOKENS_IN_A_WINDOW {
        let error = Error::refused("This device is not paired.", PAIR_AGAIN);
        let challenge = [(header::WWW_AUTHENTICATE, "Bearer")];
        return (challenge, refusal(StatusCode::UNAUTHORIZED, error)).into_response();
    }
    let message = "Too many wrong tokens were tried. Paired devices are not affected.";
    if failures == WRONG_TOKENS_IN_A_WINDOW + 1 {
        tokio::task::spawn_blocking(move || {
            server.serving.journal().note(Level::Warn, "serve.wrong_tokens", message);
        });
    }
    let advice =
        [(header::RETRY_AFTER, WINDOW.as_secs().to_string()), (header::CONNECTION, "close".into())];
    let error = Error::refused(message, PAIR_AGAIN);
    (advice, refusal(StatusCode::TOO_MANY_REQUESTS, error)).into_response()
}

/// Keeps out another site's pages, also when that site points its own name at this machine.
pub async fn site(State(server): State<Arc<Server>>, request: Request, next: Next) -> Response {
    let Some(descriptor) = server.serving.descriptor() else {
        let error = Error::refused("The phone server is stopping.", "Start it again.");
        return refusal(StatusCode::SERVICE_UNAVAILABLE, error);
    };
    let headers = request.headers();
    let host = text(headers, header::HOST).unwrap_or_default();
    let own_page = |origin: &[u8]| {
        ["http", "https"].iter().any(|scheme| origin == format!("{scheme}://{host}").as_bytes())
    };
    if is_own_name(host, &descriptor)
        && headers.get_all(header::ORIGIN).iter().all(|origin| own_page(origin.as_bytes()))
    {
        return next.run(request).await;
    }
    let message = "The request is addressed to another name, or comes from another site.";
    refusal(StatusCode::FORBIDDEN, Error::refused(message, PAIR_AGAIN))
}

/// Any port will do, so that it works through a forwarded one.
fn is_own_name(host: &str, server: &Descriptor) -> bool {
    let Ok(authority) = host.parse::<Authority>() else { return false };
    let name = authority.host().to_ascii_lowercase();
    match name.trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(ip) => ip.is_loopback() || server.lan,
        Err(_) => {
            name == "localhost" || server.tunnel == Tunnel::Up { url: format!("https://{name}") }
        }
    }
}

fn text(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrong_tokens_are_forgotten_with_their_window() {
        let (failures, began) = (Failures::default(), Instant::now());
        let counts = [0, 1, 59, 60, 61].map(|at| failures.add(began + Duration::from_secs(at)));
        assert_eq!(counts, [1, 2, 3, 1, 2]);
    }

    #[test]
    fn only_names_that_no_other_site_controls_are_its_own() {
        let tunnel = Tunnel::Up { url: "https://ours.trycloudflare.com".into() };
        let (plain, wide) =
            (Descriptor::default(), Descriptor { lan: true, tunnel, ..Default::default() });
        for (host, expected) in [
            ("127.0.0.1:4717", (true, true)),
            ("LOCALHOST:9000", (true, true)),
            ("[::1]:4717", (true, true)),
            ("192.168.1.20:4717", (false, true)),
            ("ours.trycloudflare.com", (false, true)),
            ("theirs.trycloudflare.com", (false, false)),
            ("127.0.0.1.example.com", (false, false)),
            ("localhost@example.com", (false, false)),
            ("", (false, false)),
        ] {
            assert_eq!((is_own_name(host, &plain), is_own_name(host, &wide)), expected, "{host}");
        }
    }
}
