//! A package registry on loopback, with the packages of `tests/registry.py`.

use std::fs;
use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use tiny_http::{Header, Response, Server};

use super::Sandbox;

const PACKAGES: [&str; 7] = [".tgz", ".whl", ".crate", ".zip", ".jar", ".pom", ".nupkg"];

pub struct Registry {
    downloads: Arc<Mutex<Vec<String>>>,
}

impl Registry {
    pub const URL: &str = "http://mirror.test";

    /// It is the user's own proxy too. So it can have a name, which no tool takes for loopback and
    /// nobody looks up.
    pub fn start(sandbox: &mut Sandbox) -> Self {
        let server = Server::http("127.0.0.1:0").unwrap();
        sandbox.env.insert("HTTP_PROXY".into(), format!("http://{}", server.server_addr()));
        let tunnels = TcpListener::bind("127.0.0.1:0").unwrap();
        let (own, tunnels_at) = (server.server_addr().to_string(), tunnels.local_addr().unwrap());
        sandbox.env.insert("HTTPS_PROXY".into(), format!("http://{tunnels_at}"));
        std::thread::spawn(move || {
            tunnels.incoming().flatten().for_each(|near| drop(tunnel(near, &own)));
        });
        let folder = sandbox.scratch.with_file_name("registry");
        let mut python = sandbox.command("python3");
        python.args(["-c", include_str!("../../registry.py")]).arg(&folder).arg(Self::URL);
        assert!(python.status().unwrap().success());
        let downloads = Arc::<Mutex<Vec<String>>>::default();
        let log = downloads.clone();
        std::thread::spawn(move || {
            for request in server.incoming_requests() {
                let path = request.url().replace(Self::URL, "").replace(":80", "");
                let (file, kind) = match path.ends_with('/') {
                    true => (format!("{path}index.html"), "text/html"),
                    false => (path.clone(), "application/json"),
                };
                let Ok(bytes) = fs::read(folder.join(&file[1..])) else {
                    let _ = request.respond(Response::empty(404));
                    continue;
                };
                let is_get = *request.method() == tiny_http::Method::Get;
                if is_get && PACKAGES.iter().any(|end| path.ends_with(end)) {
                    log.lock().unwrap().push(path);
                }
                let headers = [("Content-Type", kind), ("Cache-Control", "max-age=86400, public")];
                let mut response = Response::from_data(bytes).with_chunked_threshold(usize::MAX);
                for (name, value) in headers {
                    response.add_header(Header::from_bytes(name, value).unwrap());
                }
                let _ = request.respond(response);
            }
        });
        Self { downloads }
    }

    /// The packages that were downloaded since this was last asked.
    pub fn take_downloads(&self) -> Vec<String> {
        std::mem::take(&mut self.downloads.lock().unwrap())
    }
}

/// Yarn asks a proxy for a tunnel even to a plain address. Only the registry's is given.
fn tunnel(mut near: TcpStream, registry: &str) -> io::Result<()> {
    let lines = BufReader::new(&near).lines().map_while(Result::ok);
    let head = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
    if head.first().is_some_and(|line| line.starts_with("CONNECT mirror.test:80 ")) {
        let far = TcpStream::connect(registry)?;
        near.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
        for (mut from, mut to) in [(near.try_clone()?, far.try_clone()?), (far, near)] {
            std::thread::spawn(move || {
                io::copy(&mut from, &mut to).and_then(|_| to.shutdown(std::net::Shutdown::Write))
            });
        }
    }
    Ok(())
}
