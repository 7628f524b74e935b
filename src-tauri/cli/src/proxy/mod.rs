//! The two ends of a sandbox's way out: the proxy outside, and the bridge to it inside.
//!
//! hyper speaks the protocol. What may be reached is decided by the process that started this one.

pub mod bridge;

use std::convert::Infallible;
use std::io;
use std::sync::LazyLock;

use axum::body::Body;
use hyper::body::Incoming;
use hyper::header::{HOST, HeaderValue, PROXY_AUTHORIZATION};
use hyper::upgrade::Upgraded;
use hyper::{Method, Request, Response, StatusCode, Uri};
use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use hyper_util::rt::TokioIo;
use tokio::io::{AsyncRead, AsyncWrite, copy_bidirectional};
use tokio::net::{TcpStream, UnixListener};

/// In the working folder, whose own path may be too long for a socket's address.
const SOCKET: &str = "socket";

type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Serves until it is ended.
pub fn run() -> io::Result<()> {
    runtime()?.block_on(async {
        let listener = UnixListener::bind(SOCKET)?;
        println!("ready");
        loop {
            let Ok((stream, _)) = listener.accept().await else { continue };
            let connection = hyper::server::conn::http1::Builder::new()
                .half_close(true)
                .serve_connection(TokioIo::new(stream), hyper::service::service_fn(answer));
            tokio::spawn(connection.with_upgrades());
        }
    })
}

fn runtime() -> io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()
}

async fn answer(request: Request<Incoming>) -> Result<Response<Body>, Infallible> {
    let uri = request.uri();
    let is_plain = uri.scheme_str() == Some("http") || request.method() == Method::CONNECT;
    let (Some(host), true) = (uri.host(), is_plain) else {
        return Ok(refusal(StatusCode::BAD_REQUEST, "This is the proxy of AutoDev's sandbox."));
    };
    let target = format!("{host}:{}", uri.port_u16().unwrap_or(80));
    // It blocks the one thread, which keeps each question next to its answer.
    println!("call {target}");
    let verdict = io::stdin().lines().next().and_then(Result::ok).unwrap_or_default();
    if verdict != "yes" {
        return Ok(refusal(StatusCode::FORBIDDEN, &verdict));
    }
    Ok(pass_on(request, &target).await.unwrap_or_else(|cause| {
        refusal(StatusCode::BAD_GATEWAY, &format!("{target} cannot be reached: {cause}."))
    }))
}

fn refusal(status: StatusCode, why: &str) -> Response<Body> {
    let mut response = Response::new(Body::from(format!("{why}\n")));
    *response.status_mut() = status;
    // Of a refused tunnel, most clients show only the status line.
    if status == StatusCode::FORBIDDEN {
        let reason = hyper::ext::ReasonPhrase::from_static(b"Forbidden by AutoDev's sandbox");
        response.extensions_mut().insert(reason);
    }
    response
}

async fn pass_on(mut request: Request<Incoming>, target: &str) -> Result<Response<Body>, Failure> {
    let is_tunnel = request.method() == Method::CONNECT;
    let next = next_proxy(if is_tunnel { "https" } else { "http" }, target);
    let login = next.as_ref().and_then(Intercept::basic_auth).cloned();
    let address = next
        .as_ref()
        .map(Intercept::uri)
        .and_then(|uri| Some(format!("{}:{}", uri.host()?, uri.port_u16().unwrap_or(80))));
    let mut stream = TcpStream::connect(address.as_deref().unwrap_or(target)).await?;
    stream.set_nodelay(true)?;
    if is_tunnel {
        let near = hyper::upgrade::on(&mut request);
        if next.is_some() {
            let mut far = tunnel(stream, target, login).await?;
            tokio::spawn(async move { join(near.await.map(TokioIo::new).ok(), &mut far).await });
        } else {
            tokio::spawn(async move { join(near.await.map(TokioIo::new).ok(), &mut stream).await });
        }
        return Ok(Response::default());
    }
    // The host that was allowed, whatever the header said: a shared server goes by the header.
    let host = HeaderValue::from_str(target.strip_suffix(":80").unwrap_or(target))?;
    let headers = request.headers_mut();
    headers.insert(HOST, host);
    headers.remove("proxy-connection");
    headers.remove(PROXY_AUTHORIZATION);
    headers.extend(login.map(|login| (PROXY_AUTHORIZATION, login)));
    if next.is_none() {
        *request.uri_mut() =
            request.uri().path_and_query().cloned().map(Uri::from).unwrap_or_default();
    }
    Ok(send(stream, request.map(Body::new)).await?.map(Body::new))
}

/// The proxy that the user's own environment names for `target`.
fn next_proxy(scheme: &str, target: &str) -> Option<Intercept> {
    static USERS: LazyLock<Matcher> = LazyLock::new(Matcher::from_env);
    if ["localhost:", "127.", "[::1]:"].iter().any(|start| target.starts_with(start)) {
        return None;
    }
    USERS.intercept(&format!("{scheme}://{target}").parse().ok()?)
}

trait Stream: AsyncRead + AsyncWrite + Unpin + Send + 'static {}
impl<T: AsyncRead + AsyncWrite + Unpin + Send + 'static> Stream for T {}

async fn send(stream: impl Stream, request: Request<Body>) -> Result<Response<Incoming>, Failure> {
    let (mut sender, connection) =
        hyper::client::conn::http1::handshake(TokioIo::new(stream)).await?;
    tokio::spawn(connection.with_upgrades());
    Ok(sender.send_request(request).await?)
}

/// A connection to `target`, through the proxy at the other end of `stream`.
async fn tunnel(
    stream: impl Stream,
    target: &str,
    login: Option<HeaderValue>,
) -> Result<TokioIo<Upgraded>, Failure> {
    let mut request = Request::connect(target).header(HOST, target).body(Body::empty())?;
    request.headers_mut().extend(login.map(|login| (PROXY_AUTHORIZATION, login)));
    let response = send(stream, request).await?;
    if !response.status().is_success() {
        return Err(format!("the next proxy answered {}", response.status()).into());
    }
    Ok(TokioIo::new(hyper::upgrade::on(response).await?))
}

async fn join(near: Option<impl Stream>, far: &mut impl Stream) {
    if let Some(mut near) = near {
        // Either end may hang up, and the other then sees that for itself.
        let _ = copy_bidirectional(&mut near, far).await;
    }
}
