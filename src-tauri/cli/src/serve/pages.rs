//! The web app's files, which are built into the program: no request names a file on disk.

use std::sync::Arc;

use autodev_core::Error;
use axum::extract::State;
use axum::http::{HeaderValue, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};

use super::Server;
use super::calls::refusal;

/// Styles may be inline, since a dialog writes the one that holds the page behind it still.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; \
    font-src 'self'; img-src 'self' data: blob:; manifest-src 'self'; connect-src 'self'; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub async fn file(State(server): State<Arc<Server>>, uri: Uri) -> Response {
    let name = match uri.path().trim_start_matches('/') {
        "" => "index.html",
        name => name,
    };
    let Some(file) = server.ui.get_file(name) else {
        if name != "index.html" {
            return missing().await;
        }
        let message = "This build of AutoDev has no phone page.";
        let error = Error::not_found(message, "Install Node.js, then install AutoDev again.");
        return refusal(StatusCode::NOT_FOUND, error);
    };
    let kind = mime_guess::from_path(name).first_or_octet_stream();
    // The name of an asset holds a hash of its bytes.
    let cache =
        if name.starts_with("assets/") { "max-age=31536000, immutable" } else { "no-cache" };
    ([(header::CONTENT_TYPE, kind.as_ref()), (header::CACHE_CONTROL, cache)], file.contents())
        .into_response()
}

pub async fn missing() -> Response {
    refusal(StatusCode::NOT_FOUND, Error::not_found("There is no such page.", "Open `/`."))
}

/// Adds the headers that keep an agent's text from running, and an answer from being stored.
pub async fn harden(mut response: Response) -> Response {
    let headers = response.headers_mut();
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        headers.entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
