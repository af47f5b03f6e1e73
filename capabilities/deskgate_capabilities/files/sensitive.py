"""The built-in lists: what is hidden, and what runs by itself.

Each entry is a gitignore pattern that matches at any depth and in any letter case. What holds
for a directory holds for everything in it.
"""

import os
from collections.abc import Iterator

from deskgate_capabilities.files.links import Route
from deskgate_capabilities.files.observations import Observations
from deskgate_capabilities.files.patterns import Level, compile_patterns

SCRATCH_PREFIX = ".deskgate-scratch-"

_MAC = "Library/Application Support"
_ROAMING = "AppData/Roaming"

_SECRETS = (
    f"{SCRATCH_PREFIX}*",
    # Environment files
    ".env*", ".dev.vars",
    *(f"!.env*{kind}" for kind in ("example", "sample", "template", ".dist", ".defaults")),
    # Private keys
    ".ssh", ".gnupg", "id_rsa*", "id_dsa*", "id_ecdsa*", "id_ed25519*", "ssh_host_*", "!id_*.pub",
    "*.pem", "*.key", "*.p8", "*.p12", "*.pfx", "*.ppk", "*.jks", "*.keystore", ".pki",
    ".config/sops/age", ".Xauthority",
    # Public certificates, without which confined tools could not make TLS connections
    "!cacert.pem", "!ca-bundle.pem", "!ca-certificates.pem", "!roots.pem", "!fullchain.pem",
    # Clouds
    ".aws", ".azure", ".oci", ".kube", "kubeconfig", ".config/gcloud", f"{_ROAMING}/gcloud",
    ".config/doctl", ".config/rclone", ".s3cfg", ".boto", ".vault-token", ".terraformrc",
    ".terraform.d/credentials.tfrc.json", "*.tfstate", "*.tfstate.backup", ".databrickscfg",
    "credentials.json", "client_secret*.json", "service-account*.json", "service_account*.json",
    # Registries, forges and databases
    ".netrc", "_netrc", ".npmrc", ".pypirc", ".git-credentials", ".config/git/credentials",
    ".docker/config.json", ".config/containers/auth.json", ".cargo/credentials",
    ".cargo/credentials.toml", ".gem/credentials", ".m2/settings.xml", ".m2/settings-security.xml",
    ".composer/auth.json", ".config/composer/auth.json", ".config/pypoetry/auth.toml",
    ".config/gh/hosts.yml", f"{_ROAMING}/GitHub CLI", ".config/glab-cli", ".config/hub",
    ".cache/huggingface/token", ".cache/huggingface/stored_tokens", ".pgpass", ".my.cnf",
    ".mylogin.cnf", ".htpasswd",
    # Agents' own sign-ins
    ".claude/.credentials.json", ".codex/auth.json", ".gemini/oauth_creds.json", ".mcp-auth",
    ".config/github-copilot",
    # Password stores, and histories, where typed passwords end up
    ".password-store", "*.kdbx", "*.kdb", "*.keychain", "*.keychain-db", "Library/Keychains",
    ".local/share/keyrings", ".local/share/kwalletd", ".local/share/python_keyring", ".config/op",
    *(f"{base}/{app}" for base in (".config", _MAC, _ROAMING)
      for app in ("1Password", "Bitwarden", "Bitwarden CLI")),
    *(f"AppData/*/Microsoft/{store}" for store in ("Credentials", "Protect", "Vault")),
    ".bash_history", ".zsh_history", ".psql_history", ".mysql_history",
    ".local/share/fish/fish_history", "ConsoleHost_history.txt",
    # Browser and mail profiles
    ".mozilla", ".librewolf", ".thunderbird", "snap/chromium", "Library/Safari", "Library/Cookies",
    "Library/Containers/com.apple.Safari", ".config/google-chrome*", ".config/microsoft-edge*",
    *(f"{base}/{app}" for base in (".config", ".var/app/*/config", _MAC)
      for app in ("google-chrome", "chromium", "BraveSoftware", "vivaldi", "opera", "mozilla")),
    *(f"{_MAC}/{app}" for app in ("Google/Chrome*", "Microsoft Edge", "Firefox", "Arc")),
    *(f"{_ROAMING}/{app}" for app in ("Mozilla", "Thunderbird", "Opera Software")),
    "AppData/Local/*/User Data", "AppData/Local/*/*/User Data",
    "Login Data", "logins.json", "key4.db", "cookies.sqlite",
)  # fmt: skip

_RUNS_BY_ITSELF = (
    # Version control
    *(f"{repository}/{name}" for repository in ("*.git", ".git/modules/**", ".git/worktrees/*")
      for name in ("hooks", "config", "config.worktree", "commondir")),
    ".gitconfig", ".config/git/config", ".githooks", ".husky", ".pre-commit-config.yaml",
    "lefthook.yml", ".lefthook.yml", ".hg/hgrc", ".hgrc",
    # Shells
    ".profile", ".bashrc", ".bashrc.d", ".bash_profile", ".bash_login", ".bash_logout",
    ".bash_aliases", ".zshrc", ".zshenv", ".zprofile", ".zlogin", ".zlogout", ".oh-my-zsh",
    ".kshrc", ".cshrc", ".tcshrc", ".login", ".config/fish", ".config/nushell", ".envrc",
    ".config/direnv", ".tmux.conf", ".config/tmux", "profile.ps1", "*_profile.ps1", ".local/bin",
    ".ssh/config", ".ssh/rc", ".ssh/authorized_keys",
    # Login and timers
    ".config/autostart", ".config/systemd", ".local/share/systemd", ".config/environment.d",
    ".local/share/applications", ".local/share/dbus-1", ".config/plasma-workspace", ".config/i3",
    ".config/sway", ".config/hypr", ".xinitrc", ".xprofile", ".xsession", ".xsessionrc",
    ".pam_environment", "Library/LaunchAgents", "Library/LaunchDaemons",
    "Start Menu/Programs/Startup",
    "/etc/cron*", "/etc/profile*", "/etc/bash.bashrc", "/etc/systemd", "/etc/xdg/autostart",
    "/etc/ld.so.preload", "/var/spool/cron",
    # Editors and interpreters
    ".vscode/tasks.json", ".vscode/settings.json", ".vscode/launch.json", ".vscode/extensions",
    "*.code-workspace", ".devcontainer", ".devcontainer.json", ".idea/workspace.xml",
    ".idea/runConfigurations", ".idea/startup.xml", ".idea/watcherTasks.xml", ".zed", ".config/zed",
    f"{_ROAMING}/Zed", ".vimrc", ".vim", ".exrc", ".nvim.lua", ".config/nvim", ".emacs", ".emacs.d",
    ".config/emacs", ".dir-locals.el", ".gdbinit", ".Rprofile", "sitecustomize.py",
    "usercustomize.py", "site-packages/*.pth",
    *(f"{base}/{editor}/User" for base in (".config", _MAC, _ROAMING)
      for editor in ("Code", "Code - Insiders", "VSCodium", "Cursor", "Windsurf")),
    # MCP hosts
    ".mcp.json", "mcp.json", "mcp_config.json", "*mcp_settings.json", "claude_desktop_config.json",
    *(f"{base}/Claude/claude_desktop_config.json" for base in (".config", _MAC)),
    ".claude.json", ".claude/settings.json", ".claude/settings.local.json", ".claude/hooks",
    ".codex/config.toml", ".gemini/settings.json", ".cursor/mcp.json", ".cursor/hooks.json",
    ".vscode/mcp.json", ".codeium/windsurf/mcp_config.json",
)  # fmt: skip


class SensitiveList:
    def __init__(self, patterns: tuple[str, ...]) -> None:
        self.level: Level = compile_patterns(map(_at_any_depth, patterns), fold=True)
        self._by_directory: dict[str, set[str]] = {"": set()}  # home first, as it vouches for most
        for pattern in patterns:
            if "*" not in pattern and pattern[0] not in "!/":
                directory, _, name = pattern.rpartition("/")
                self._by_directory.setdefault(directory, set()).add(name)

    def links_in(self, home: str, seen: Observations) -> Iterator[Route]:
        """Where the listed entries of the home folder lead, as dotfile managers link them away."""
        for inside, names in self._by_directory.items():
            directory = os.path.join(home, inside)
            way = seen.follow(directory)
            # Behind a link, even what is still missing is going to have another name.
            for name in names if way.aliases else names.intersection(seen.entries(way.real)):
                if (route := seen.follow(os.path.join(directory, name))).aliases:
                    yield route


def _at_any_depth(pattern: str) -> str:
    if pattern.startswith("/"):
        return pattern
    return f"!**/{pattern[1:]}" if pattern.startswith("!") else f"**/{pattern}"


SECRETS = SensitiveList(_SECRETS)
RUNS_BY_ITSELF = SensitiveList(_RUNS_BY_ITSELF)
