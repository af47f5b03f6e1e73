"""How the service is doing, as the tray, the window and `deskgate status` show it."""

from typing import Literal

import msgspec

from deskgate.config.model import Action, Decision, Rule


class ServerStatus(msgspec.Struct, frozen=True):
    name: str
    url: str
    state: str  # connecting, connected, offline (normal: nobody is listening) or problem
    detail: str = ""


class FolderStatus(msgspec.Struct, frozen=True):
    name: str
    path: str
    read: Decision
    write: Decision
    hide: tuple[str, ...] = ()


class Status(msgspec.Struct, frozen=True):
    # The most pressing that applies. "ready": all is well, and no agent is connected.
    state: Literal["paused", "waiting", "trouble", "connected", "ready"]
    paused: bool
    pending: int  # open prompts
    problems: tuple[str, ...]  # each names its cause and remedy
    servers: tuple[ServerStatus, ...]
    hosts: tuple[str, ...]  # callers connected over MCP
    folders: tuple[FolderStatus, ...]
    config_file: str
    config_error: str | None
    paused_until: float | None = None  # as time.time(), if the pause ends by itself
    revision: int = 0  # grows whenever a new config comes into force


class Permission(msgspec.Struct, frozen=True):
    """A rule of the config, or a temporary grant. Times are as time.time()."""

    rule: Rule
    last_used: float | None
    until: float | None = None  # a grant's end, infinite if that is when the app quits


class Permissions(msgspec.Struct, frozen=True):
    levels: dict[Action, Decision]  # all but those of files, which each folder has
    grants: tuple[Permission, ...]
    rules: tuple[Permission, ...]
