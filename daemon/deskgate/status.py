"""How the service is doing, as the tray, the window and `deskgate status` show it."""

from typing import Literal

import msgspec

from deskgate.config.model import Decision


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
