"""Checks what types cannot, and makes every path absolute."""

import os
import re
from urllib.parse import parse_qs, urlsplit

from msgspec.structs import replace

from deskgate.config.checks import absolute, check_name
from deskgate.config.hub import checked_hub
from deskgate.config.model import (
    LOGINS_KEY,
    PROVIDER_KEYS,
    TOKEN_NAME,
    Config,
    Folder,
    Rule,
    Server,
)
from deskgate.config.mounts import checked_mount
from deskgate.config.problems import ConfigError, Key
from deskgate.folders import real_path
from deskgate.mdp import is_loopback
from deskgate.text import suggestion

_LONGEST_PATTERN = 1000  # a far longer one fails to compile
_SECRET_NAME = re.compile("token|key|secret|auth|password", re.IGNORECASE)
_NARROWINGS = {
    "path": ("files.read", "files.write"),
    "folder": ("files.read", "files.write", "processes.run"),
    "command": ("processes.run",),
    "network": ("processes.run",),
    "unconfined": ("processes.run",),
    **{key: (action,) for action, key in PROVIDER_KEYS.items()},
    "tool": tuple(PROVIDER_KEYS),
    "fingerprint": tuple(PROVIDER_KEYS),
}


def resolve(config: Config) -> Config:
    folders = {name: _folder(each, ("folders", name)) for name, each in config.folders.items()}
    servers = {name: _server(each, ("servers", name)) for name, each in config.servers.items()}
    _refuse_twins("folders", "path", {name: each.path for name, each in folders.items()})
    # Two connections with one client id would take turns evicting each other.
    _refuse_twins("servers", "url", {name: each.url for name, each in servers.items()})
    mounts = {name: checked_mount(each, ("mounts", name)) for name, each in config.mounts.items()}
    hub = checked_hub(config.hub)
    config = replace(config, folders=folders, servers=servers, mounts=mounts, hub=hub)
    rules = tuple(_rule(each, config, ("rules", at)) for at, each in enumerate(config.rules))
    return replace(config, rules=rules)


def _folder(folder: Folder, key: Key) -> Folder:
    check_name(key)
    for pattern in folder.hide:
        import pathspec  # it brings RE2, which takes megabytes

        if len(pattern) > _LONGEST_PATTERN:
            message = f"a pattern is over {_LONGEST_PATTERN:,} characters long. Shorten it."
            raise ConfigError(message, (*key, "hide"))
        try:
            pathspec.GitIgnoreSpec.from_lines([pattern])
        except (ValueError, re.error):
            message = f"{pattern!r} is not a gitignore pattern. Separate folders with /."
            raise ConfigError(message, (*key, "hide")) from None
    return replace(folder, path=absolute(folder.path, (*key, "path")))


def _server(server: Server, key: Key) -> Server:
    check_name(key)
    at_url = (*key, "url")
    try:
        url = urlsplit(server.url)
        valid = url.scheme in ("ws", "wss", "http", "https") and url.hostname and url.port != 0
        valid = valid and not re.search(r"[\s#]", server.url)
    except ValueError:
        valid = False
    if not valid:
        raise ConfigError("write it as ws://HOST:PORT (or wss, http, https).", at_url)
    if url.username or url.password or any(map(_SECRET_NAME.search, parse_qs(url.query))):
        raise ConfigError(
            "credentials belong in the keyring, not the URL. Run `deskgate token set NAME` "
            'and add token = "NAME".',
            at_url,
        )
    if url.scheme in ("ws", "http") and not (server.allow_plaintext or is_loopback(server.url)):
        raise ConfigError(
            f"{url.scheme} beyond this machine is not encrypted. "
            f"Use {url.scheme}s, or set allow_plaintext = true.",
            at_url,
        )
    if server.token and not TOKEN_NAME.fullmatch(server.token):
        message = "this is the name given to `deskgate token set`, never the secret itself."
        raise ConfigError(message, (*key, "token"))
    if server.token and server.token.lower() == LOGINS_KEY:
        message = f"{LOGINS_KEY} is Deskgate's own key, which no server gets. Use another name."
        raise ConfigError(message, (*key, "token"))
    if server.ca_file:
        return replace(server, ca_file=absolute(server.ca_file, (*key, "ca_file")))
    return server


def _rule(rule: Rule, config: Config, key: Key) -> Rule:
    for name, actions in _NARROWINGS.items():
        if getattr(rule, name) and rule.action not in actions:
            raise ConfigError(f"it applies only to {', '.join(actions)}. Remove it.", (*key, name))
    program = rule.command[0] if rule.command else None
    if program is not None and (not program or (" " in program and not os.path.dirname(program))):
        message = 'give the program and each argument separately, as in ["git", "push"].'
        raise ConfigError(message, (*key, "command"))
    if rule.caller and not re.fullmatch(r"cli|(mdp|mcp|token):.+", rule.caller):
        message = 'write "cli", "mdp:SERVER", "mcp:CLIENT NAME" or "token:NAME".'
        raise ConfigError(message, (*key, "caller"))
    if rule.path:
        name, _, inside = rule.path.replace(os.sep, "/").partition("/")
        folder = config.folders.get(name)
        path = os.path.join(folder.path, inside) if folder else rule.path
        rule = replace(rule, path=absolute(path, (*key, "path")))
    return _deny_rule(rule, config, key) if rule.decision == "deny" else rule


def _deny_rule(rule: Rule, config: Config, key: Key) -> Rule:
    """An allow rule that matches nothing is harmless. A deny rule like that is a hole."""
    for name in ("network", "unconfined"):
        if getattr(rule, name):
            message = f'it widens an allow rule only. Deny action = "processes.{name}" instead.'
            raise ConfigError(message, (*key, name))
    if rule.fingerprint:
        message = "the denial would end when the tool changes. Remove it."
        raise ConfigError(message, (*key, "fingerprint"))
    if rule.mount and rule.mount not in config.mounts:
        advice = suggestion(rule.mount, config.mounts) if config.mounts else "Remove the rule."
        raise ConfigError(f"there is no such mount. {advice}", (*key, "mount"))
    if rule.folder and rule.folder not in config.folders:
        advice = suggestion(rule.folder, config.folders) if config.folders else "Remove the rule."
        raise ConfigError(f"there is no such folder. {advice}", (*key, "folder"))
    callers = [f"mdp:{name}" for name in config.servers]
    if rule.caller and rule.caller.startswith("mdp:") and rule.caller not in callers:
        advice = suggestion(rule.caller, callers) if callers else "Remove the rule."
        raise ConfigError(f"there is no such server. {advice}", (*key, "caller"))
    if rule.path is None:
        return rule
    if "*" in rule.path or "?" in rule.path:
        raise ConfigError(
            "a rule takes one file or folder, not a pattern. Patterns go in the folder's `hide`.",
            (*key, "path"),
        )
    return replace(rule, resolved_path=real_path(rule.path))


def _refuse_twins(table: str, field: str, values: dict[str, str]) -> None:
    first_with: dict[str, str] = {}
    for name, value in values.items():
        if (first := first_with.setdefault(value, name)) != name:
            raise ConfigError(f'"{first}" has the same {field}. Keep one.', (table, name, field))
