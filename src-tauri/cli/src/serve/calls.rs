//! The api over HTTP: `POST /api/<name>` with `{ project, argument }`.

use std::path::PathBuf;

use autodev_core::api::{self, Caller};
use autodev_core::model::limits::{ATTACHMENT_BYTES, MESSAGE_BYTES};
use autodev_core::{Error, ErrorKind, Result};
use axum::Json;
use axum::body::Body;
use axum::extract::Path;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde_json::Value;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Call {
    project: Option<PathBuf>,
    argument: Value,
}

pub async fn workspaces() -> Response {
    answer(|| api::call(Caller::Phone, "workspaces", None, Value::Null)).await
}

pub async fn by_name(Path(name): Path<String>, body: Body) -> Response {
    // Base64 makes an image a third longer, and JSON's escapes a text up to six times as long.
    let (stated, encoded) = match name.as_str() {
        "attach" => (ATTACHMENT_BYTES, ATTACHMENT_BYTES / 2 * 3),
        _ => (MESSAGE_BYTES, MESSAGE_BYTES * 7),
    };
    let body = match super::body::read(body, stated, encoded).await {
        Ok(body) => body,
        Err((status, error)) => return refusal(status, error),
    };
    answer(move || {
        let Call { project, argument } = serde_json::from_slice(&body.bytes).map_err(|cause| {
            Error::invalid(format!("The request is malformed: {cause}."), "Reload the page.")
        })?;
        drop(body);
        api::call(Caller::Phone, &name, project.as_deref(), argument)
    })
    .await
}

async fn answer(call: impl FnOnce() -> Result<Value> + Send + 'static) -> Response {
    let answered = tokio::task::spawn_blocking(|| call().map(|it| Json(it).into_response())).await;
    let broken = |_| Err(Error::system("The call broke off.", "Read serve.log for the cause."));
    answered.unwrap_or_else(broken).unwrap_or_else(|error| refusal(status(error.kind), error))
}

fn status(kind: ErrorKind) -> StatusCode {
    match kind {
        ErrorKind::Invalid => StatusCode::BAD_REQUEST,
        ErrorKind::NotFound => StatusCode::NOT_FOUND,
        ErrorKind::Untrusted | ErrorKind::Refused => StatusCode::FORBIDDEN,
        ErrorKind::NeedsConfirmation
        | ErrorKind::Ceiling
        | ErrorKind::Busy
        | ErrorKind::Conflict => StatusCode::CONFLICT,
        _ => StatusCode::INTERNAL_SERVER_ERROR,
    }
}

pub fn refusal(status: StatusCode, error: Error) -> Response {
    (status, Json(error)).into_response()
}
