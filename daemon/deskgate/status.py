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


class MountStatus(msgspec.Struct, frozen=True):
    name: str
    target: str  # its command line or URL, as written
    state: Literal["connecting", "connected", "needs_login", "problem", "off"]
    detail: str = ""
    tools: int = 0
    log_file: str | None = None  # what a stdio server writes to stderr


class PluginStatus(msgspec.Struct, frozen=True):
    name: str
    state: Literal["loading", "loaded", "problem"]
    detail: str = ""


class HubClientStatus(msgspec.Struct, frozen=True):
    id: str
    name: str
    token: str  # the name of the one it came in with
    mode: str  # ws or http-loop
    paths: int


class HubStatus(msgspec.Struct, frozen=True):
    state: Literal["off", "starting", "listening", "problem"] = "off"
    url: str = ""  # http or https, with no path
    detail: str = ""
    clients: tuple[HubClientStatus, ...] = ()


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
    mounts: tuple[MountStatus, ...] = ()
    plugins: tuple[PluginStatus, ...] = ()
    hub: HubStatus = HubStatus()


def with_state(status: Status) -> Status:
    connected = status.hosts or any(each.state == "connected" for each in status.servers)
    return msgspec.structs.replace(
        status,
        state=(
            "paused" if status.paused
            else "waiting" if status.pending
            else "trouble" if status.problems
            else "connected" if connected
            else "ready"
        ),
    )  # fmt: skip


class Permission(msgspec.Struct, frozen=True):
    """A rule of the config, or a temporary grant. Times are as time.time()."""

    rule: Rule
    last_used: float | None
    until: float | None = None  # a grant's end, infinite if that is when the app quits


class Permissions(msgspec.Struct, frozen=True):
    levels: dict[Action, Decision]  # all but those of files, which each folder has
    grants: tuple[Permission, ...]
    rules: tuple[Permission, ...]
