//! Inside a sandbox with no network: carries loopback ports to the proxy's socket.

use std::ffi::OsString;
use std::io;
use std::net::Ipv4Addr;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;

use tokio::io::AsyncReadExt;
use tokio::net::{TcpListener, UnixStream};
use tokio::signal::unix::{SignalKind, signal};

use super::{SOCKET, join, runtime, tunnel};

const BELL: &str = "bell";

/// Runs `argv`, and gives its exit code. The first port is the proxy's own, and each other one
/// leads to the same port on the machine outside.
pub fn run(folder: &Path, ports: &[u16], argv: &[OsString]) -> io::Result<i32> {
    let (program, arguments) = argv.split_first().ok_or(io::ErrorKind::InvalidInput)?;
    let mut command = tokio::process::Command::new(program);
    command.args(arguments).current_dir(std::env::current_dir()?);
    std::env::set_current_dir(folder)?;
    runtime()?.block_on(async {
        // The sandbox ends with this process, so it must outlast a program that is told to end.
        let _ignored = signal(SignalKind::terminate())?;
        for (n, port) in ports.iter().enumerate() {
            match TcpListener::bind((Ipv4Addr::LOCALHOST, *port)).await {
                Ok(listener) => drop(tokio::spawn(carry(listener, (n > 0).then_some(*port)))),
                // Listed twice, or the machine's own loopback is in reach as it is.
                Err(_) if n > 0 => {}
                Err(error) => return Err(error),
            }
        }
        let status = command.status().await.map_err(|error| {
            io::Error::new(error.kind(), format!("cannot start {}: {error}", program.display()))
        })?;
        Ok(status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1))
    })
}

/// The first call rings for the proxy. The bell hangs up once that listens.
async fn connect() -> io::Result<UnixStream> {
    if let Ok(proxy) = UnixStream::connect(SOCKET).await {
        return Ok(proxy);
    }
    if let Ok(mut bell) = UnixStream::connect(BELL).await {
        let _ = bell.read_u8().await;
    }
    UnixStream::connect(SOCKET).await
}

async fn carry(listener: TcpListener, to_port: Option<u16>) {
    loop {
        let Ok((near, _)) = listener.accept().await else { continue };
        tokio::spawn(async move {
            near.set_nodelay(true)?;
            let mut proxy = connect().await?;
            match to_port.map(|port| format!("localhost:{port}")) {
                Some(target) => join(Some(near), &mut tunnel(proxy, &target, None).await?).await,
                None => join(Some(near), &mut proxy).await,
            }
            Ok::<_, super::Failure>(())
        });
    }
}
