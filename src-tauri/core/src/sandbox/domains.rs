//! The entries of a domain list, and what each covers.

use std::fmt;

const LOOPBACK: &str = "localhost";

/// `example.com`, or `*.example.com` for all below it, on one port or on any.
#[derive(Clone, Debug, PartialEq)]
pub struct Domain {
    host: String,
    below: bool,
    port: Option<u16>,
}

impl Domain {
    /// Also takes a whole address, as people paste it.
    pub fn parse(entry: &str) -> Option<Self> {
        let entry = entry.trim();
        let authority =
            entry.split_once("://").map_or(entry, |(_, rest)| rest).split('/').next()?;
        let authority = authority.rsplit('@').next()?;
        let (host, port) = match authority.rsplit_once(':') {
            Some((host, port)) if !port.ends_with(']') => (host, Some(port.parse().ok()?)),
            _ => (authority, None),
        };
        let below = host.strip_prefix("*.").or(host.strip_prefix('.'));
        Some(Self { host: plain(below.unwrap_or(host))?, below: below.is_some(), port })
    }

    /// The host of a web address. On this machine, only its one port.
    pub fn of_address(address: &str) -> Option<Self> {
        let mut domain = Self::parse(address)?;
        if domain.host == LOOPBACK && address.contains("://") {
            domain.port.get_or_insert(if address.starts_with("https") { 443 } else { 80 });
        }
        Some(domain)
    }

    /// What a tool's message about it would hold.
    pub fn name(&self) -> String {
        self.port.map_or(self.host.clone(), |port| format!(":{port}"))
    }

    /// The narrowest entry worth listing for a call to `host`, if that is the name of a host.
    pub fn for_call(host: &str, port: u16) -> Option<Self> {
        let port = Some(port).filter(|port| ![80, 443].contains(port));
        Some(Self { host: plain(host)?, below: false, port })
    }

    pub fn covers(&self, host: &str, port: u16) -> bool {
        let fits = |host: String| match self.below {
            true => host.strip_suffix(&self.host).is_some_and(|start| start.ends_with('.')),
            false => host == self.host,
        };
        self.port.is_none_or(|own| own == port) && plain(host).is_some_and(fits)
    }

    /// For an entry that means this machine itself, its port if it has one.
    pub fn on_loopback(&self) -> Option<Option<u16>> {
        (self.host == LOOPBACK && !self.below).then_some(self.port)
    }
}

impl fmt::Display for Domain {
    fn fmt(&self, to: &mut fmt::Formatter) -> fmt::Result {
        write!(to, "{}{}", if self.below { "*." } else { "" }, self.host)?;
        self.port.map_or(Ok(()), |port| write!(to, ":{port}"))
    }
}

/// The one spelling of `host`.
fn plain(host: &str) -> Option<String> {
    let host = host.strip_suffix('.').unwrap_or(host).to_ascii_lowercase();
    let is_label = |label: &str| {
        !label.is_empty() && label.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
    };
    let bracketed = host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    let is_host = host.split('.').all(is_label)
        || bracketed.is_some_and(|address| address.parse::<std::net::Ipv6Addr>().is_ok());
    match &*host {
        "127.0.0.1" | "[::1]" => Some(LOOPBACK.into()),
        _ => (is_host && host.len() <= 253).then_some(host),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_covers_what_it_names_and_no_lookalike() {
        for (entry, host, port, covered) in [
            ("Docs.Example", "docs.example.", 443, true),
            ("https://docs.example/", "DOCS.example", 8443, true),
            ("docs.example", "api.docs.example", 443, false),
            ("docs.example", "docs.example.other", 443, false),
            ("*.docs.example", "a.b.docs.example", 443, true),
            ("*.docs.example", "mydocs.example", 443, false),
            ("*.docs.example", "other/.docs.example", 443, false),
            ("http://user:word@127.0.0.1:8000/v1", "localhost", 8000, true),
            ("localhost:8000", "[::1]", 8001, false),
        ] {
            assert_eq!(Domain::parse(entry).unwrap().covers(host, port), covered, "{entry} {host}");
        }
        for odd in ["", "*", "*.", "a b", "docs.example:99999", "`x`"] {
            assert_eq!(Domain::parse(odd), None, "{odd}");
        }
    }
}
