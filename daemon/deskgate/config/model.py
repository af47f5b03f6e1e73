"""An immutable snapshot of config.toml. Field names are the file's keys."""

import re
from typing import Annotated, Literal, get_args

import msgspec

Decision = Literal["allow", "ask", "deny"]
DECISIONS: tuple[Decision, ...] = get_args(Decision)  # the strictest last
Action = Literal[
    "files.read", "files.write",
    "clipboard.read", "clipboard.write",
    "processes.list", "processes.kill", "processes.run",
    "processes.network", "processes.unconfined",
    "desktop.info", "desktop.notify", "desktop.open", "desktop.screenshot",
    "mounts.call", "hub.call", "plugins.call",
]  # fmt: skip
Text = Annotated[str, msgspec.Meta(min_length=1)]

# The actions whose level is one setting. For files it is the folder's, and each mount has its own.
LEVELLED: tuple[Action, ...] = tuple(
    action for action in get_args(Action) if not action.startswith(("files.", "mounts."))
)

# Calls to what others provide, and the key by which a rule names the provider.
PROVIDER_KEYS: dict[Action, str] = {
    "mounts.call": "mount",
    "hub.call": "client",
    "plugins.call": "plugin",
}

DEFAULT_SERVER_URL = "ws://127.0.0.1:47372"
TOKEN_NAME = re.compile(r"\w[\w.-]{0,31}")  # too short for most secrets
LOGINS_KEY = "mount-logins"  # Deskgate's own entry of the keyring, which encrypts the logins


class Section(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A table of the file. Fields named `resolved_*` are worked out on loading, not keys."""


class Client(Section, frozen=True):
    id: Text | None = None


class Server(Section, frozen=True):
    url: Text
    token: Text | None = None
    ca_file: Text | None = None
    allow_plaintext: bool = False
    allow_other_user: bool = False
    hold_seconds: Annotated[float, msgspec.Meta(gt=0, le=3600)] = 12


class Folder(Section, frozen=True):
    path: Text  # absolute once loaded; links in it are followed at each call
    read: Decision = "allow"
    write: Decision = "ask"
    hide: tuple[str, ...] = ()


class Clipboard(Section, frozen=True):
    read: Decision = "ask"
    write: Decision = "ask"


class Processes(Section, frozen=True):
    list: Decision = "ask"
    kill: Decision = "ask"
    run: Decision = "ask"
    network: Decision = "ask"
    unconfined: Decision = "ask"


class Desktop(Section, frozen=True):
    info: Decision = "allow"
    notify: Decision = "allow"
    open: Decision = "ask"
    screenshot: Decision = "ask"


class Mount(Section, frozen=True):
    """An MCP server. Its ${VARIABLES} stay as written, so that no secret is in a snapshot."""

    command: Text | None = None
    args: tuple[str, ...] = ()
    env: dict[str, str] = msgspec.field(default_factory=dict)
    cwd: Text | None = None
    url: Text | None = None
    type: Literal["http", "sse"] = "http"
    headers: dict[str, str] = msgspec.field(default_factory=dict)
    ca_file: Text | None = None
    allow_other_user: bool = False
    call: Decision = "ask"
    direct: bool = False


class Hub(Section, frozen=True):
    listen: Text | None = None
    tls_cert: Text | None = None
    tls_key: Text | None = None
    origins: tuple[str, ...] = ()
    call: Decision = "ask"


class Plugins(Section, frozen=True):
    enabled: tuple[str, ...] = ()
    call: Decision = "ask"


class Approvals(Section, frozen=True):
    expire_seconds: Annotated[float, msgspec.Meta(gt=0, le=86400)] = 300


class Rule(Section, frozen=True):
    decision: Literal["allow", "deny"]
    action: Action
    caller: Text | None = None
    folder: Text | None = None
    path: Text | None = None  # absolute once loaded
    command: Annotated[tuple[str, ...], msgspec.Meta(min_length=1)] | None = None
    network: bool = False
    unconfined: bool = False
    mount: Text | None = None
    client: Text | None = None  # the id of a client of the hub
    plugin: Text | None = None
    tool: Text | None = None  # a mount's own name for it; otherwise "METHOD /path"
    fingerprint: Text | None = None  # of the tool as it was described when it was allowed
    resolved_path: str | None = None  # where a deny rule's `path` really leads


class Config(Section, frozen=True):
    version: int = 1
    client: Client = Client()
    servers: dict[str, Server] = msgspec.field(default_factory=dict)
    folders: dict[str, Folder] = msgspec.field(default_factory=dict)
    clipboard: Clipboard = Clipboard()
    processes: Processes = Processes()
    desktop: Desktop = Desktop()
    mounts: dict[str, Mount] = msgspec.field(default_factory=dict)
    hub: Hub = Hub()
    plugins: Plugins = Plugins()
    approvals: Approvals = Approvals()
    rules: tuple[Rule, ...] = ()


# In force when the file has never loaded: the defaults could be looser than what it says.
CLOSED = Config(
    clipboard=Clipboard(read="deny", write="deny"),
    processes=Processes(list="deny", kill="deny", run="deny", network="deny", unconfined="deny"),
    desktop=Desktop(info="deny", notify="deny", open="deny", screenshot="deny"),
    hub=Hub(call="deny"),
    plugins=Plugins(call="deny"),
)


def level_of(config: Config, action: Action) -> Decision:
    section, _, setting = action.partition(".")
    level: Decision = getattr(getattr(config, section), setting)
    return level


def as_written(rule: Rule) -> Rule:
    """Where a link leads today is no part of which rule this is."""
    return msgspec.structs.replace(rule, resolved_path=None)
