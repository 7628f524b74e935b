//! Where people's machines keep secrets, whatever they build. Paths are below the home folder.

/// Where any program may keep anything. The team has its own, and sees only known parts of the user's.
pub const SHARED_CACHES: &[&str] = &[".cache", "Library/Caches"];

/// Folders that hold more than the programs in them.
pub const CROWDED: &[&str] = &[
    ".local/share",
    ".local/state",
    ".config",
    ".cache",
    ".cargo",
    "go",
    "Downloads",
    "Documents",
    "Desktop",
];

/// Files with which a project makes an editor start programs when it is opened.
#[rustfmt::skip]
pub const EDITOR_FILES: &[&str] = &[
    ".vscode/tasks.json", ".vscode/settings.json", ".vscode/mcp.json", ".cursor/mcp.json", ".cursor/hooks.json",
    ".zed/tasks.json", ".zed/settings.json", ".idea/startup.xml", ".idea/watcherTasks.xml",
];

/// A variable that moves a folder, and where that folder usually is.
pub const MOVED_BY: &[(&str, &str)] = &[
    ("GNUPGHOME", ".gnupg"),
    ("GH_CONFIG_DIR", ".config/gh"),
    ("GLAB_CONFIG_DIR", ".config/glab-cli"),
    ("DOCKER_CONFIG", ".docker"),
    ("CLOUDSDK_CONFIG", ".config/gcloud"),
    ("PASSWORD_STORE_DIR", ".password-store"),
];

/// They stay hidden where the folder around them is shown.
#[rustfmt::skip]
pub const SECRETS: &[&str] = &[
    ".ssh", ".gnupg", ".netrc", ".git-credentials", ".config/git/credentials", ".cache/git/credential",
    ".git-credential-cache", ".config/gh", ".config/glab-cli", ".config/hub", ".config/github-copilot",
    ".aws", ".azure", ".config/gcloud", ".kube", ".oci", ".config/doctl", ".fly", ".cloudflared",
    ".config/rclone", ".terraform.d/credentials.tfrc.json", ".vault-token", ".pgpass", ".my.cnf",
    ".docker", ".config/containers/auth.json", ".colima", ".lima", ".orbstack", ".rd",
    ".password-store", ".local/share/keyrings", ".local/share/kwalletd",
    ".config/op", ".1password", ".config/1Password", ".config/Bitwarden", ".config/sops", ".Xauthority",
    ".bash_history", ".zsh_history", ".local/share/fish/fish_history",
    // Browsers, and mail.
    ".mozilla", ".config/mozilla", ".cache/mozilla", ".librewolf", ".thunderbird", ".config/google-chrome",
    ".cache/google-chrome", ".config/chromium", ".cache/chromium", ".config/BraveSoftware",
    ".config/microsoft-edge", ".config/vivaldi", ".config/opera", "snap/firefox", "snap/chromium", ".var/app",
    "Library/Safari", "Library/Cookies", "Library/Application Support/Google/Chrome",
    "Library/Application Support/Chromium", "Library/Application Support/Firefox",
    "Library/Application Support/BraveSoftware", "Library/Application Support/Microsoft Edge",
];

/// Variables that name a secret file, or the socket of something that acts for the user.
#[rustfmt::skip]
pub const SECRET_PATHS: &[&str] = &[
    "SSH_AUTH_SOCK", "XAUTHORITY", "DOCKER_HOST", "CONTAINER_HOST", "DBUS_SESSION_BUS_ADDRESS", "KUBECONFIG",
    "AWS_SHARED_CREDENTIALS_FILE", "GOOGLE_APPLICATION_CREDENTIALS", "NETRC",
];

/// Tokens, and the ways to the user's desktop.
#[rustfmt::skip]
pub const SECRET_VARIABLES: &[&str] = &[
    "GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN", "GITLAB_TOKEN",
    "GITLAB_ACCESS_TOKEN", "NPM_TOKEN", "NODE_AUTH_TOKEN", "CARGO_REGISTRY_TOKEN", "TWINE_PASSWORD",
    "UV_PUBLISH_TOKEN", "HF_TOKEN", "VAULT_TOKEN", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY",
    "AWS_SESSION_TOKEN", "AZURE_CLIENT_SECRET", "CLOUDFLARE_API_TOKEN", "OP_SERVICE_ACCOUNT_TOKEN",
    "DISPLAY", "WAYLAND_DISPLAY", "SSH_AGENT_PID", "GPG_AGENT_INFO", "TMUX",
    // With one of these a browser asks the desktop for its proxy, and not the environment.
    "XDG_CURRENT_DESKTOP", "DESKTOP_SESSION", "GNOME_DESKTOP_SESSION_ID", "KDE_FULL_SESSION",
];

/// Full of other programs' files and sockets, so each job gets its own.
pub const TEMPORARY: &[&str] = &["/tmp", "/var/tmp", "/run"];

/// What the system itself may keep in one of those.
pub const SYSTEM: &[&str] =
    &["/etc/resolv.conf", "/run/current-system", "/run/opengl-driver", "/run/media"];

/// What Chromium calls by itself. A refusal is not worth a notice.
#[rustfmt::skip]
pub const BROWSER_CHATTER: &[&str] = &[
    "accounts.google.com", "www.google.com", "clients2.google.com", "*.clients.google.com", "mtalk.google.com",
    "update.googleapis.com", "safebrowsing.googleapis.com", "content-autofill.googleapis.com",
    "optimizationguide-pa.googleapis.com", "*.gvt1.com",
];
