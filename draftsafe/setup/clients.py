"""The MCP clients that Draftsafe knows, and the file in which each lists its servers."""

from dataclasses import dataclass
from pathlib import Path

from draftsafe.setup.computer import Computer

NAMES = ("claude-code", "claude-desktop", "codex", "cursor", "gemini", "vscode")


@dataclass(frozen=True)
class Client:
    name: str
    title: str
    file: Path
    folder: Path
    """It exists once the client has run."""
    section: str = "mcpServers"
    names_transport: bool = False
    """Whether an entry says `"type": "stdio"`."""

    @property
    def is_installed(self) -> bool:
        return self.folder.is_dir() or self.file.exists()


def known_clients(computer: Computer) -> list[Client]:
    claude = computer.folder("CLAUDE_CONFIG_DIR", "") / ".claude.json"
    desktop = _claude_desktop(computer)
    codex = computer.folder("CODEX_HOME", ".codex")
    cursor, gemini = computer.home / ".cursor", computer.home / ".gemini"
    code = computer.settings / "Code/User"
    claude_folder = computer.folder("CLAUDE_CONFIG_DIR", ".claude")
    return [
        Client("claude-code", "Claude Code", claude, claude_folder, names_transport=True),
        Client("claude-desktop", "Claude Desktop", desktop / "claude_desktop_config.json", desktop),
        Client("codex", "Codex", codex / "config.toml", codex, "mcp_servers"),
        Client("cursor", "Cursor", cursor / "mcp.json", cursor),
        Client("gemini", "Gemini CLI", gemini / "settings.json", gemini),
        Client("vscode", "VS Code", code / "mcp.json", code, "servers", names_transport=True),
    ]


def _claude_desktop(computer: Computer) -> Path:
    """As a Windows package, it has a private copy of the settings folder."""
    packages = computer.folder("LOCALAPPDATA", "AppData/Local") / "Packages"
    return next(packages.glob("Claude_*/LocalCache/Roaming/Claude"), computer.settings / "Claude")
