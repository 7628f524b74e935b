//! The files in a repository that agent CLIs obey.

/// Files with which a repository makes an agent CLI start programs: hooks, servers and plugins.
pub const CLI_FILES: [&str; 14] = [
    ".mcp.json",
    ".claude/settings.json",
    ".claude/settings.local.json",
    ".codex/config.toml",
    ".codex/hooks.json",
    ".gemini/settings.json",
    ".qwen/settings.json",
    "opencode.json",
    "opencode.jsonc",
    ".opencode/opencode.json",
    ".opencode/plugin",
    ".opencode/plugins",
    ".github/hooks",
    ".github/mcp.json",
];

/// Where the scripts usually are that those files name.
pub const HOOK_FOLDERS: [&str; 3] = [".claude/hooks", ".codex/hooks", ".gemini/hooks"];

/// The names of the files, in any folder, in which the user instructs agent CLIs.
pub const INSTRUCTION_FILES: [&str; 2] = ["CLAUDE.md", "AGENTS.md"];

pub fn is_instruction_file(name: &[u8]) -> bool {
    INSTRUCTION_FILES.iter().any(|known| known.as_bytes() == name)
}
