"""The hosts, and where each keeps its MCP servers."""

from dataclasses import dataclass
from pathlib import Path

from deskgate.errors import DeskgateError
from deskgate_installers import folders


@dataclass(frozen=True)
class Host:
    name: str
    title: str
    candidates: tuple[Path, ...]  # its versions differ; the last is the one to create
    servers_key: str = "mcpServers"
    strict_json: bool = False  # it rejects comments and trailing commas
    wants_type: bool = False
    takes_lock: bool = False  # while it saves, it holds a folder named FILE.lock

    @property
    def files(self) -> list[Path]:
        """One for each version of the host that has been run here."""
        return [file for file in self.candidates if file.parent.is_dir()] or [self.candidates[-1]]

    def is_installed(self) -> bool:
        home = Path.home()
        return any((file if file.parent == home else file.parent).exists() for file in self.files)


def known_hosts() -> list[Host]:
    home, native, dot_config = Path.home(), folders.native_config(), folders.dot_config()
    claude_desktop = tuple(
        folder / "Claude/claude_desktop_config.json"
        for folder in (*folders.store_app_configs("Claude_*"), native)
    )
    claude_code = folders.named_by("CLAUDE_CONFIG_DIR", home) / ".claude.json"
    codex = folders.named_by("CODEX_HOME", home / ".codex") / "config.toml"
    gemini = folders.named_by("GEMINI_CLI_HOME", home) / ".gemini/settings.json"
    windsurf = (dot_config / "devin/mcp_config.json", home / ".codeium/windsurf/mcp_config.json")
    return [
        Host("claude-desktop", "Claude Desktop", claude_desktop, strict_json=True),
        Host(
            "claude-code",
            "Claude Code",
            (claude_code,),
            strict_json=True,
            wants_type=True,
            takes_lock=True,
        ),
        Host("cursor", "Cursor", (home / ".cursor/mcp.json",)),
        Host("vscode", "VS Code", (native / "Code/User/mcp.json",), "servers", wants_type=True),
        Host("codex", "Codex", (codex,), "mcp_servers"),
        Host("gemini", "Gemini CLI", (gemini,)),
        Host("windsurf", "Windsurf", windsurf),
        Host("zed", "Zed", (dot_config / "zed/settings.json",), "context_servers"),
    ]


def host_named(name: str) -> Host:
    hosts = {host.name: host for host in known_hosts()}
    if name not in hosts:
        raise DeskgateError(f'There is no host "{name}". Choose from {", ".join(hosts)}.')
    return hosts[name]
