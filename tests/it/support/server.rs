//! A phone server of a sandbox, and a client that reaches it over loopback only.

use std::fs;
use std::net::TcpStream;
use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Value, json};
use tungstenite::{ClientRequestBuilder, Message, WebSocket};
use ureq::http::{HeaderMap, Request};

use super::Sandbox;

/// It is stopped when dropped.
pub struct Server<'a> {
    sandbox: &'a Sandbox,
    pub port: u16,
    pub token: String,
    pub pid: u64,
}

pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

pub struct Socket(WebSocket<TcpStream>);

impl Sandbox {
    /// Starts a detached server on a free port.
    #[track_caller]
    pub fn serve(&self, flags: &[&str]) -> Server<'_> {
        self.ok(&[&["serve", "--detach", "--port", "0"], flags].concat());
        self.server()
    }

    /// The server that `serve.json` describes now.
    pub fn server(&self) -> Server<'_> {
        let it = self.descriptor();
        let (port, token) = (it["port"].as_u64().unwrap() as u16, it["token"].as_str().unwrap());
        Server { sandbox: self, port, token: token.into(), pid: it["pid"].as_u64().unwrap() }
    }

    pub fn descriptor_file(&self) -> PathBuf {
        self.home.join(".autodev/serve.json")
    }

    pub fn descriptor(&self) -> Value {
        serde_json::from_slice(&fs::read(self.descriptor_file()).unwrap()).unwrap()
    }
}

impl Server<'_> {
    pub fn request(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: &str,
    ) -> Answer {
        let request =
            Request::builder().method(method).uri(format!("http://127.0.0.1:{}{path}", self.port));
        let request = headers.iter().fold(request, |it, (name, value)| it.header(*name, *value));
        let config = ureq::Agent::config_builder().proxy(None).http_status_as_error(false);
        let agent = config.build().new_agent();
        let response = match body {
            "" => agent.run(request.body(()).unwrap()),
            body => agent.run(request.body(body).unwrap()),
        };
        let (head, mut body) = response.unwrap().into_parts();
        Answer {
            status: head.status.as_u16(),
            headers: head.headers,
            text: body.read_to_string().unwrap(),
        }
    }

    /// The status of `GET /api/workspaces` with `token` and `headers`.
    pub fn status_with(&self, token: &str, headers: &[(&str, &str)]) -> u16 {
        let bearer = format!("Bearer {token}");
        let headers = [&[("Authorization", bearer.as_str())], headers].concat();
        self.request("GET", "/api/workspaces", &headers, "").status
    }

    pub fn post(&self, name: &str, body: &str) -> Answer {
        let bearer = format!("Bearer {}", self.token);
        self.request("POST", &format!("/api/{name}"), &[("Authorization", &bearer)], body)
    }

    /// Calls an operation on the sandbox's project, as the phone does.
    pub fn call(&self, name: &str, argument: Value) -> Answer {
        self.post(name, &json!({"project": self.sandbox.project, "argument": argument}).to_string())
    }

    /// Opens the live socket as a page does, or gives the status that refused it.
    pub fn socket(&self, token: &str, origin: Option<&str>) -> Result<Socket, u16> {
        let address = format!("ws://127.0.0.1:{}/api/live", self.port).parse().unwrap();
        let request = ClientRequestBuilder::new(address)
            .with_sub_protocol("autodev")
            .with_sub_protocol(token);
        let request =
            origin.into_iter().fold(request, |it, origin| it.with_header("Origin", origin));
        let stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(90))).unwrap();
        match tungstenite::client(request, stream) {
            Ok((socket, _)) => Ok(Socket(socket)),
            Err(tungstenite::HandshakeError::Failure(tungstenite::Error::Http(refusal))) => {
                Err(refusal.status().as_u16())
            }
            Err(other) => panic!("{other}"),
        }
    }
}

impl Drop for Server<'_> {
    fn drop(&mut self) {
        self.sandbox.run(&["serve", "--stop"]);
    }
}

impl Answer {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap()
    }

    #[track_caller]
    pub fn ok(&self) -> Value {
        assert_eq!(self.status, 200, "{}", self.text);
        self.json()
    }

    #[track_caller]
    pub fn refused(&self, status: u16, cause: &str) {
        assert!(
            self.status == status && self.text.contains(cause),
            "{} {}",
            self.status,
            self.text
        );
    }
}

/// The changes that arrive, until the server closes the socket.
impl Iterator for Socket {
    type Item = Value;

    fn next(&mut self) -> Option<Value> {
        loop {
            match self.0.read() {
                Ok(Message::Text(text)) => return Some(serde_json::from_str(&text).unwrap()),
                Ok(Message::Close(_)) => return None,
                Ok(_) => {}
                Err(tungstenite::Error::Io(error))
                    if error.kind() == std::io::ErrorKind::WouldBlock =>
                {
                    panic!("the socket stayed open and silent")
                }
                Err(_) => return None,
            }
        }
    }
}
