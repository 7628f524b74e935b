//! A repository on a host, read from the URL of a remote or of an issue.

use gix_url::Scheme;

#[derive(Clone, Debug, PartialEq)]
pub struct Address {
    /// With its port, if the web is served on an unusual one.
    pub host: String,
    /// `owner/name`, or with more groups before it.
    pub path: String,
    pub ssh: bool,
}

impl Address {
    /// Reads a URL, or `user@host:path`. A folder has no address.
    pub fn parse(url: &str) -> Option<Self> {
        let url = gix_url::parse(url).ok()?;
        let mut host = url.host_argument_safe()?.to_lowercase();
        if let (Scheme::Http | Scheme::Https, Some(port)) = (&url.scheme, url.port)
            && url.scheme.default_port() != Some(port)
        {
            host = format!("{host}:{port}");
        }
        let path = std::str::from_utf8(&url.path).ok()?.trim_matches('/');
        let path = path.strip_suffix(".git").unwrap_or(path);
        let plain = |text: &str, more: &str| {
            let fits = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c) || more.contains(c);
            !text.trim_matches('.').is_empty() && text.chars().all(fits)
        };
        let fits =
            plain(&host, ":") && path.contains('/') && path.split('/').all(|part| plain(part, "+"));
        let host = match &*host {
            "ssh.github.com" | "www.github.com" => "github.com",
            "altssh.gitlab.com" | "www.gitlab.com" => "gitlab.com",
            host => host,
        };
        fits.then(|| Self { host: host.into(), path: path.into(), ssh: url.scheme == Scheme::Ssh })
    }

    /// The repository and the number of an issue's URL.
    pub fn of_issue(url: &str) -> Option<(Self, u64)> {
        let url = url.split(['#', '?']).next().filter(|url| url.starts_with("http"))?;
        let (rest, number) = url.trim_end_matches('/').rsplit_once('/')?;
        let home = rest.strip_suffix("/issues").or(rest.strip_suffix("/-/work_items"))?;
        Some((Self::parse(home.trim_end_matches("/-"))?, number.parse().ok()?))
    }

    pub fn is(&self, other: &Self) -> bool {
        self.host == other.host && self.path.eq_ignore_ascii_case(&other.path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_remote_is_read_in_each_form_that_git_takes() {
        let read = |url| Address::parse(url).map(|it| format!("{} {}", it.host, it.path));
        for url in [
            "https://github.com/o/r",
            "https://me:secret@GitHub.com:443/o/r.git/",
            "git@github.com:o/r.git",
            "github.com:/o/r",
            "org-7@github.com:o/r.git",
            "git+ssh://git@github.com/o/r",
            "https://me%40work:p%2Fw@github.com/o/r",
            "ssh://git@ssh.github.com:443/o/r.git",
        ] {
            assert_eq!(read(url).as_deref(), Some("github.com o/r"), "{url}");
        }
        assert_eq!(read("http://code.test:8080/a/b/c.git").unwrap(), "code.test:8080 a/b/c");
        for url in ["/srv/o/r.git", "../o/r", "file:///srv/o/r", r"C:\o\r", "-x:o/r", "h:o/../r"] {
            assert_eq!(read(url), None, "{url}");
        }
    }

    #[test]
    fn an_issues_url_gives_its_repository_and_number() {
        let read = |url| Address::of_issue(url).map(|(at, number)| format!("{} {number}", at.path));
        assert_eq!(read("https://github.com/o/r/issues/7#issuecomment-1").unwrap(), "o/r 7");
        assert_eq!(read("https://gitlab.com/a/b/c/-/issues/7/").unwrap(), "a/b/c 7");
        assert_eq!(read("https://gitlab.com/a/b/-/work_items/7?x=1").unwrap(), "a/b 7");
        assert_eq!(read("https://github.com/o/r/pull/7"), None);
    }
}
