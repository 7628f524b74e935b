//! A forge in memory. It speaks as GitHub on a socket, or as GitLab on loopback, and gives two
//! items to a page, whatever it is asked for.

mod github;
mod gitlab;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use tiny_http::{Header, Request, Response, Server};

const PAGE: usize = 2;

pub struct Mock {
    /// The socket's path, or the host and the port.
    pub place: String,
    pub world: Arc<Mutex<World>>,
    server: Arc<Server>,
}

/// Of its people, `owner` and `writer` may push, `reader` is a member who may not, and anybody
/// else is a stranger.
#[derive(Default)]
pub struct World {
    pub web: String,
    /// The number of each is its place, from 1.
    pub issues: Vec<Issue>,
    /// The number of each is its place, from 101.
    pub pulls: Vec<Pull>,
    pub no_drafts: bool,
    /// The job `unit-tests` fails on every base.
    pub base_fails: bool,
    pub faults: Vec<Fault>,
    /// The method, the URL and the body of each.
    pub requests: Vec<String>,
    /// Those that a fault keeps waiting.
    pub held: Vec<Request>,
    repositories: PathBuf,
}

#[derive(Clone, Default)]
pub struct Issue {
    pub title: String,
    pub body: String,
    pub label: &'static str,
    pub closed: bool,
    pub confidential: bool,
    pub notes: Vec<Note>,
}

#[derive(Clone, Debug, Default)]
pub struct Pull {
    pub branch: String,
    /// Who has the fork that it comes from.
    pub fork: Option<String>,
    pub base: String,
    pub title: String,
    pub body: String,
    pub draft: bool,
    /// `merged` or `closed`, with the commit that it then ended at.
    pub end: Option<(&'static str, String)>,
    pub notes: Vec<Note>,
    /// By a review of `writer`, on GitHub.
    pub changes_requested: bool,
    /// Oldest first.
    pub jobs: Vec<Job>,
}

/// A workflow's run or a pipeline, with one job of the same id.
#[derive(Clone, Copy, Debug, Default)]
pub struct Job {
    pub id: u64,
    /// What it printed, if it failed.
    pub log: Option<&'static str>,
    /// A push set it off, and not the pull request.
    pub by_push: bool,
    /// It ran on an earlier commit.
    pub outdated: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Note {
    pub author: &'static str,
    pub body: String,
    /// Its line of `work.txt`.
    pub line: Option<u64>,
    pub resolved: bool,
    pub internal: bool,
}

/// What happens to the requests that hold `on`.
#[derive(Clone, Copy)]
pub struct Fault {
    pub on: &'static str,
    /// With none, there is no answer.
    pub answer: Option<(u16, &'static str)>,
    /// The request has its effect all the same.
    pub acts: bool,
}

struct Asked<'a> {
    method: &'a str,
    url: &'a str,
    body: Value,
}

struct Answer {
    status: u16,
    body: Value,
    next_page: Option<String>,
}

impl Mock {
    pub fn start(scratch: &Path, gitlab: bool) -> Self {
        let socket = scratch.join("forge.sock");
        let server = if gitlab { Server::http("127.0.0.1:0") } else { Server::http_unix(&socket) };
        let server = Arc::new(server.unwrap());
        let (place, web) = match server.server_addr().to_ip() {
            Some(address) => (address.to_string(), format!("http://{address}")),
            None => (socket.display().to_string(), "https://github.com".into()),
        };
        let world = World { web, repositories: scratch.to_owned(), ..World::default() };
        let mock = Self { place, world: Arc::new(Mutex::new(world)), server };
        let (server, world) = (mock.server.clone(), mock.world.clone());
        std::thread::spawn(move || {
            server.incoming_requests().for_each(|it| world.lock().unwrap().serve(it, gitlab));
        });
        mock
    }
}

impl Drop for Mock {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

impl World {
    fn serve(&mut self, mut request: Request, gitlab: bool) {
        let body = std::io::read_to_string(request.as_reader()).unwrap();
        let (method, url) = (request.method().to_string(), request.url().to_owned());
        let whole = format!("{method} {url} {body}");
        let fault = self.faults.iter().find(|fault| whole.contains(fault.on)).copied();
        self.requests.push(whole);
        let asked = Asked {
            method: &method,
            url: &url,
            body: serde_json::from_str(&body).unwrap_or_default(),
        };
        let forge = if gitlab { gitlab::answer } else { github::answer };
        let answer = fault.is_none_or(|fault| fault.acts).then(|| forge(self, &asked));
        let answer = match fault.map(|fault| fault.answer) {
            Some(Some((status, message))) => Answer::failure(status, message),
            Some(None) => return self.held.push(request),
            None => answer.unwrap(),
        };
        let (kind, text) = match answer.body {
            Value::String(log) => ("text/plain", log),
            body => ("application/json", body.to_string()),
        };
        let header = |name: &str, value: &str| Header::from_bytes(name, value).unwrap();
        let mut response = Response::from_data(text).with_status_code(answer.status);
        response.add_header(header("Content-Type", kind));
        if let Some(next) = answer.next_page {
            let origin = if gitlab { &self.web } else { "https://api.github.com" };
            response.add_header(header("Link", &format!("<{origin}{next}>; rel=\"next\"")));
        }
        let _ = request.respond(response);
    }

    /// The commit at the end of `pull`'s branch.
    pub fn head(&self, pull: &Pull) -> String {
        if let Some((_, commit)) = &pull.end {
            return commit.clone();
        }
        let bare = self.repositories.join(pull.fork.as_deref().unwrap_or("acme")).join("shop");
        let mut git = Command::new("git");
        git.env_clear().arg("--git-dir").arg(bare).args([
            "rev-parse",
            "-q",
            "--verify",
            &pull.branch,
        ]);
        String::from_utf8(git.output().unwrap().stdout).unwrap().trim().to_owned()
    }

    /// Merges or closes the pull request at `index`.
    pub fn end(&mut self, index: usize, how: &'static str) {
        self.pulls[index].end = Some((how, self.head(&self.pulls[index])));
    }

    /// Adds `pull` as a forge would, and gives its number.
    fn open(&mut self, pull: Pull) -> Result<usize, &'static str> {
        let same = |old: &Pull| {
            old.end.is_none() && (&old.branch, &old.fork) == (&pull.branch, &pull.fork)
        };
        if self.pulls.iter().any(same) {
            return Err("A pull request already exists for this branch.");
        }
        if self.head(&pull).is_empty() {
            return Err("Head sha can't be blank");
        }
        self.pulls.push(pull);
        Ok(100 + self.pulls.len())
    }

    fn pull(&mut self, number: &str) -> &mut Pull {
        &mut self.pulls[number.parse::<usize>().unwrap() - 101]
    }

    fn issue(&self, number: &str) -> Option<&Issue> {
        self.issues.get(number.parse::<usize>().ok()? - 1)
    }

    /// Newest first, with their numbers.
    fn open_issues(&self, label: Option<&str>) -> impl Iterator<Item = (usize, &Issue)> {
        let all = self.issues.iter().enumerate().map(|(index, issue)| (index + 1, issue)).rev();
        all.filter(move |(_, issue)| !issue.closed && label.is_none_or(|it| it == issue.label))
    }

    fn pulls_from(&self, branch: &str) -> impl Iterator<Item = (usize, &Pull)> {
        let all = self.pulls.iter().enumerate().map(|(index, pull)| (index + 101, pull)).rev();
        all.filter(move |(_, pull)| pull.branch == branch)
    }

    fn job(&self, id: &str) -> Option<&Job> {
        self.pulls.iter().flat_map(|pull| &pull.jobs).find(|job| job.id.to_string() == id)
    }

    fn log(&self, job: &str) -> Answer {
        let log = self.job(job).and_then(|job| job.log);
        log.map_or_else(Answer::missing, |log| json!(log).into())
    }
}

impl Asked<'_> {
    fn path(&self) -> Vec<&str> {
        self.url.split('?').next().unwrap().split('/').skip(1).collect()
    }

    fn query(&self, name: &str) -> Option<String> {
        let mut pairs = self.url.split_once('?')?.1.split('&').filter_map(|it| it.split_once('='));
        Some(pairs.rfind(|(key, _)| *key == name)?.1.replace("%2F", "/").replace('+', " "))
    }

    fn page(&self, items: impl Iterator<Item = Value>) -> Answer {
        let page: usize = self.query("page").map_or(1, |page| page.parse().unwrap());
        let rest: Vec<Value> = items.skip((page - 1) * PAGE).collect();
        let joint = if self.url.contains('?') { '&' } else { '?' };
        let next_page =
            (rest.len() > PAGE).then(|| format!("{}{joint}page={}", self.url, page + 1));
        Answer { status: 200, body: rest.into_iter().take(PAGE).collect(), next_page }
    }
}

impl Answer {
    fn failure(status: u16, message: &str) -> Self {
        Self { status, body: json!({ "message": message }), next_page: None }
    }

    fn missing() -> Self {
        Self::failure(404, "404 Not Found")
    }
}

impl From<Value> for Answer {
    fn from(body: Value) -> Self {
        Self { status: 200, body, next_page: None }
    }
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
