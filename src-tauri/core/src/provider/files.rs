//! The files in a repository that agent CLIs obey.

/// Files with which a repository makes an agent CLI start programs: hooks, servers and plugins.
pub const CLI_FILES: [&str; 19] = [
    ".mcp.json",
    ".claude/settings.json",
    ".claude/settings.local.json",
    ".codex/config.toml",
    ".codex/hooks.json",
    ".gemini/settings.json",
    ".gemini/.env",
    ".qwen/.env",
    ".qwen/settings.json",
    "opencode.json",
    "opencode.jsonc",
    ".opencode/opencode.json",
    ".opencode/opencode.jsonc",
    ".opencode/tool",
    ".opencode/tools",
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

/// Whether some CLI reads a file of this name, in whichever folder it works.
pub fn instructs_a_cli(name: &[u8]) -> bool {
    let others = ["CLAUDE.local.md", "AGENTS.override.md", "GEMINI.md", "QWEN.md", "QWEN.local.md"];
    is_instruction_file(name) || others.iter().any(|known| known.as_bytes() == name)
}

/// The files and folders, from a project's own, in which CLIs look for rules and settings.
pub fn project_settings() -> impl Iterator<Item = &'static str> {
    #[rustfmt::skip]
    let rules = [
        ".claude/CLAUDE.md", ".claude/rules", ".claude/agents", ".claude/commands", ".claude/skills",
        ".agents/skills", ".codex/skills", ".gemini/commands", ".gemini/skills", ".gemini/system.md",
        ".qwen/QWEN.local.md", ".qwen/agents", ".qwen/commands", ".qwen/skills",
        ".opencode/agent", ".opencode/agents", ".opencode/command", ".opencode/commands", ".opencode/skills",
        ".github/copilot-instructions.md", ".github/instructions", ".github/agents", ".github/skills",
    ];
    CLI_FILES.into_iter().chain(HOOK_FOLDERS).chain(rules)
}
