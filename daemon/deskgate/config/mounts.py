"""Checks a [mounts.NAME] table, as far as can be done before its variables have values."""

import re
from urllib.parse import urlsplit

from msgspec.structs import replace

from deskgate.config.checks import absolute, check_name
from deskgate.config.model import Mount
from deskgate.config.problems import ConfigError, Key
from deskgate.mdp import is_loopback

_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)


def checked_mount(mount: Mount, key: Key) -> Mount:
    check_name(key)
    if bool(mount.command) == bool(mount.url):
        raise ConfigError("give either command, for a local server, or url.", key)
    kind, foreign = (
        ("url", ("args", "env", "cwd")) if mount.url else ("command", ("type", "headers"))
    )
    for name in foreign:
        if getattr(mount, name) != getattr(Mount(), name):
            raise ConfigError(f"it does not go with {kind}. Remove it.", (*key, name))
    if mount.url:
        _check_remote(mount.url, mount.headers, key)
        return mount
    _check_local(mount, key)
    if mount.cwd and not mount.cwd.startswith("${"):
        return replace(mount, cwd=absolute(mount.cwd, (*key, "cwd")))
    return mount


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
        if not _HEADER_NAME.fullmatch(name):
            raise ConfigError("this is not the name of a header.", (*key, "headers", name))
        if not (value.isascii() and value.isprintable()):
            raise ConfigError("a header is one line of ASCII.", (*key, "headers", name))
    if "${" in url:
        return  # judged when the mount connects
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or re.search(r"\s", url):
        raise ConfigError("write it as https://HOST/PATH.", (*key, "url"))
    if parts.username or parts.password:
        message = "credentials belong in the keyring. Write ${keyring:NAME} in their place."
        raise ConfigError(message, (*key, "url"))
    if parts.scheme == "http" and not is_loopback(url):
        raise ConfigError("http beyond this machine is not encrypted. Use https.", (*key, "url"))
