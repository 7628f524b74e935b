//! The tools, served by the daemon on a socket that lasts for one turn.
//!
//! The socket is the caller's identity, so an agent needs no sight of the state folder.
//! A connection carries one call: JSON up to the end of its input, and JSON back.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::turn::outside_own_turn;
use crate::model::{Error, ErrorKind, Result, limits};
use crate::store::Store;
use crate::sys::scratch::{Scratch, with_address};

pub(super) const VARIABLE: &str = "AUTODEV_SOCKET";
/// Room for a few of the longest texts, with every character escaped.
const MOST_BYTES: usize = 16 * limits::MESSAGE_BYTES;

#[derive(Serialize, Deserialize)]
struct Call {
    name: String,
    arguments: Map<String, Value>,
    /// Who the caller takes itself for. It can only be refused for that.
    participant: Option<String>,
    turn: Option<String>,
}

type Answer = std::result::Result<String, (ErrorKind, String, String)>;

pub(crate) struct Server {
    folder: Scratch,
    /// `None` once the turn is over. A call holds it, so none is half done by then.
    caller: Arc<Mutex<Option<Caller>>>,
}

struct Caller {
    store: Store,
    participant: String,
    turn: String,
}

impl Server {
    pub fn start(store: &Store, participant: &str, turn: &str) -> Result<Self> {
        let caller =
            Caller { store: store.clone(), participant: participant.into(), turn: turn.into() };
        let folder = Scratch::within(&store.machine().scratch_dir())?;
        let server = Self { folder, caller: Arc::new(Mutex::new(Some(caller))) };
        let listener = with_address(&server.path(), |address| UnixListener::bind(address))?;
        let caller = Arc::downgrade(&server.caller);
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let Some(caller) = caller.upgrade().filter(|it| it.lock().is_some()) else {
                    return;
                };
                // Each on a thread, so that a client which never finishes holds up no other.
                let _ = std::thread::Builder::new().spawn(move || serve(&stream, &caller));
            }
        });
        Ok(server)
    }

    pub fn folder(&self) -> Option<&Path> {
        Some(self.folder.path())
    }

    /// How the agent finds it.
    pub fn env(&self) -> Vec<(String, OsString)> {
        vec![(VARIABLE.into(), self.path().into())]
    }

    fn path(&self) -> PathBuf {
        self.folder.path().join("tools")
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        *self.caller.lock() = None;
        // Wakes the listener, which then finds the turn over.
        let _ = with_address(&self.path(), |address| UnixStream::connect(address));
    }
}

fn serve(mut stream: &UnixStream, caller: &Mutex<Option<Caller>>) -> io::Result<()> {
    let mut bytes = Vec::new();
    stream.take(MOST_BYTES as u64).read_to_end(&mut bytes)?;
    let rest = io::copy(&mut stream, &mut io::sink())?;
    let answer = match (serde_json::from_slice::<Call>(&bytes), &*caller.lock()) {
        _ if rest > 0 => Err(Error::invalid(
            "The call is too long: the limit for a text is 1 MiB.",
            "Put long material in a file, and name the file.",
        )),
        (Err(cause), _) => Err(Error::invalid(
            format!("The call cannot be read: {cause}."),
            "Make it with `autodev tool`.",
        )),
        (Ok(call), Some(Caller { store, participant, turn }))
            if call.participant.as_ref().is_none_or(|it| it == participant)
                && call.turn.as_ref().is_none_or(|it| it == turn) =>
        {
            super::call_as(store, participant, turn, &call.name, call.arguments)
        }
        _ => Err(outside_own_turn()),
    };
    let answer: Answer = answer.map_err(|error| (error.kind, error.message, error.hint));
    stream.write_all(&serde_json::to_vec(&answer)?)
}

pub(super) fn call(socket: &Path, name: &str, arguments: Map<String, Value>) -> Result<String> {
    let [participant, turn] =
        ["AUTODEV_PARTICIPANT", "AUTODEV_TURN"].map(|it| std::env::var(it).ok());
    let call = Call { name: name.to_owned(), arguments, participant, turn };
    let exchange = |address: &Path| {
        let mut stream = UnixStream::connect(address)?;
        stream.write_all(&serde_json::to_vec(&call)?)?;
        stream.shutdown(Shutdown::Write)?;
        Ok(serde_json::from_str::<Answer>(&io::read_to_string(stream)?)?)
    };
    match with_address(socket, exchange) {
        Ok(answer) => answer.map_err(|(kind, message, hint)| Error::new(kind, message, hint)),
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => Err(Error::refused(
            "This shell is not allowed to reach AutoDev's socket.",
            "Call the tool over MCP.",
        )),
        // The socket goes with the turn, and with a daemon that died.
        Err(_) => Err(outside_own_turn()),
    }
}
