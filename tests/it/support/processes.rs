//! Finding and signalling the processes that a sandbox started, and no others.

use std::fs;

use super::Sandbox;

pub struct Process {
    pub pid: u32,
    /// Its arguments, joined by spaces.
    pub command: String,
}

impl Sandbox {
    /// Every live process whose environment names this sandbox's scratch folder.
    pub fn processes(&self) -> Vec<Process> {
        let mark = format!("SCRATCH={}", self.scratch.display());
        let own = |entry: fs::DirEntry| {
            let read = |name| {
                fs::read(entry.path().join(name))
                    .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
            };
            let pid = entry.file_name().to_str()?.parse().ok()?;
            let command = read("cmdline").ok()?.replace('\0', " ");
            read("environ")
                .ok()?
                .split('\0')
                .any(|variable| variable == mark)
                .then_some(Process { pid, command })
        };
        fs::read_dir("/proc").unwrap().flatten().filter_map(own).collect()
    }

    /// The pids of its processes whose arguments hold `text`.
    pub fn pids(&self, text: &str) -> Vec<u32> {
        self.processes()
            .iter()
            .filter(|process| process.command.contains(text))
            .map(|process| process.pid)
            .collect()
    }

    /// Sends a signal such as `KILL`. A process that has just ended by itself is no error.
    pub fn signal(&self, signal: &str, pids: &[u32]) {
        let mut kill = self.command("sh");
        kill.args(["-c", r#"kill -s "$0" "$@" 2>/dev/null"#, signal])
            .args(pids.iter().map(u32::to_string));
        kill.status().unwrap();
    }
}
