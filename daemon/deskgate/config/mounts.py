"""Checks a [mounts.NAME] table, as far as can be done before its variables have values."""

import re
from urllib.parse import urlsplit

from msgspec.structs import replace

from deskgate.config.checks import absolute, check_name
from deskgate.config.model import LOGINS_KEY, Config, Mount
from deskgate.config.problems import ConfigError, Key
from deskgate.mdp import is_loopback

KEYRING = re.compile(r"\$\{keyring:(?P<entry>[^{}]*)\}")
VARIABLE = re.compile(
    KEYRING.pattern
    + r"|\$\{(?P<name>[A-Za-z_][A-Za-z0-9_]*)(?::-(?P<default>(?:[^{}]|\{[^{}]*\})*))?\}"
)

_LOCAL_KEYS = ("args", "env", "cwd")
_REMOTE_KEYS = ("type", "headers", "ca_file", "allow_other_user")
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)


def checked_mount(mount: Mount, key: Key) -> Mount:
    check_name(key)
    if bool(mount.command) == bool(mount.url):
        raise ConfigError("give either command, for a local server, or url.", key)
    kind, foreign = ("url", _LOCAL_KEYS) if mount.url else ("command", _REMOTE_KEYS)
    for name in foreign:
        if getattr(mount, name) != getattr(Mount(), name):
            raise ConfigError(f"it does not go with {kind}. Remove it.", (*key, name))
    if LOGINS_KEY in map(str.lower, keyring_names(mount)):
        message = f"{LOGINS_KEY} is Deskgate's own key, which no server gets. Use another name."
        raise ConfigError(message, key)
    if mount.url:
        _check_remote(mount.url, mount.headers, key)
        return replace(mount, ca_file=mount.ca_file and absolute(mount.ca_file, (*key, "ca_file")))
    _check_local(mount, key)
    if mount.cwd and not mount.cwd.startswith("${"):
        return replace(mount, cwd=absolute(mount.cwd, (*key, "cwd")))
    return mount


def keyring_names(mount: Mount) -> set[str]:
    return {name for text in private_texts(mount) for name in KEYRING.findall(text)}


def keyring_names_in_use(config: Config) -> set[str]:
    """Those that any server or mount names."""
    of_servers = {server.token for server in config.servers.values() if server.token}
    return of_servers.union(*map(keyring_names, config.mounts.values()))


def private_texts(mount: Mount) -> tuple[str, ...]:
    """The settings that other programs cannot read, and so may hold a secret."""
    return (*mount.env.values(), mount.url or "", *mount.headers.values())


def server_of(mount: Mount) -> Mount:
    """How it is started or reached, without how it is offered."""
    return replace(mount, call="ask", direct=False)


def url_problem(url: str) -> str | None:
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    # Where URL parsers disagree, the host that was checked may not be the one that is dialled.
    if not valid or re.search(r"[\s\\]", url) or not url.isprintable():
        return "write it as https://HOST/PATH."
    if parts.scheme == "http" and not is_loopback(url):
        return "http beyond this machine is not encrypted. Use https."
    return None


def header_problem(name: str, value: str) -> str | None:
    if not _HEADER_NAME.fullmatch(name):
        return "this is not the name of a header."
    return None if value.isascii() and value.isprintable() else "a header is one line of ASCII."


def _check_local(mount: Mount, key: Key) -> None:
    public = {"command": mount.command, "args": " ".join(mount.args), "cwd": mount.cwd}
    for name, text in public.items():
        if text and "${keyring:" in text:
            message = "other programs can read this, so a secret cannot go here. Pass it in env."
            raise ConfigError(message, (*key, name))
    if any(character < " " for character in mount.command or ""):
        message = "it holds a control character. Put the path in single quotes."
        raise ConfigError(message, (*key, "command"))
    for name in mount.env:
        if not re.fullmatch(r"[^=\s\0]+", name):
            raise ConfigError("this is not the name of a variable.", (*key, "env", name))


def _check_remote(url: str, headers: dict[str, str], key: Key) -> None:
    for name, value in headers.items():
        if problem := header_problem(name, value):
            raise ConfigError(problem, (*key, "headers", name))
    if "${" in url:
        return  # judged when the mount connects
    if problem := url_problem(url):
        raise ConfigError(problem, (*key, "url"))
    if urlsplit(url).username or urlsplit(url).password:
        message = "credentials belong in the keyring. Write ${keyring:NAME} in their place."
        raise ConfigError(message, (*key, "url"))
