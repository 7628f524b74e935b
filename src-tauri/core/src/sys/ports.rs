//! The ports on which this machine listens.

/// Read from Linux's tables, so that no server is called. Empty on other systems.
pub fn listening() -> Vec<u16> {
    const LISTEN: &str = "0A";
    let tables = ["tcp", "tcp6"].map(|it| std::fs::read_to_string(format!("/proc/net/{it}")));
    let port = |line: &str| match Vec::from_iter(line.split_whitespace())[..] {
        [_, local, _, LISTEN, ..] => u16::from_str_radix(local.rsplit(':').next()?, 16).ok(),
        _ => None,
    };
    let mut ports =
        Vec::from_iter(tables.iter().flatten().flat_map(|it| it.lines()).filter_map(port));
    ports.sort_unstable();
    ports.dedup();
    ports
}
