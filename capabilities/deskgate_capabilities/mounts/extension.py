"""Keeps one link for each mount in the config. Importing this does not import the SDK."""

import asyncio
from collections.abc import Sequence

from msgspec.structs import replace

from deskgate.closing import Closing
from deskgate.config.model import Config
from deskgate.config.mounts import keyring_names, server_of
from deskgate.errors import DeskgateError
from deskgate.extension import Extension
from deskgate.gate.endpoint import Capability
from deskgate.locations import Locations
from deskgate.status import Status
from deskgate.tokens import Tokens
from deskgate_capabilities.mounts import login
from deskgate_capabilities.mounts.endpoints import SKILL, MountEndpoints
from deskgate_capabilities.mounts.link import Link
from deskgate_capabilities.mounts.names import segments

_STOP_SECONDS = 6


class Mounts(Extension):
    def __init__(self, locations: Locations) -> None:
        super().__init__()
        self._locations = locations
        self._config = Config()
        self._links: dict[str, Link] = {}
        self._running: dict[str, asyncio.Task[None]] = {}
        self._closing = Closing()

    def start(self, tokens: Tokens) -> None:
        self._tokens = tokens

    def apply(self, config: Config) -> None:
        """Only a change to how a server is started or reached restarts it."""
        self._config = config
        for name, link in list(self._links.items()):
            mount = config.mounts.get(name)
            if mount is None or server_of(link.mount) != server_of(mount):
                del self._links[name]
                self._halt(link)
        for name, mount in config.mounts.items():
            link = self._links[name] = self._links.get(name) or Link(
                name,
                mount,
                self._locations,
                self._tokens,
                on_listing=lambda: self.catalog_changed.tell(None),
                on_status=lambda: self.status_changed.tell(None),
            )
            link.mount = mount
            if mount.call == "deny":
                self._halt(link)
            elif name not in self._running:
                self._restart(link)

    def retry(self, name: str) -> None:
        """Connect afresh now, however long the wait between tries has grown."""
        if name in self._running:
            self._restart(self._links[name])

    async def login(self, name: str) -> None:
        """Signs in through the browser. Raises `DeskgateError` if that fails."""
        if name not in self._config.mounts:
            raise DeskgateError(f'There is no mount "{name}" to sign in to.')
        await login.sign_in(name, self._config.mounts[name], self._locations, self._tokens)
        self.retry(name)

    def token_changed(self, name: str) -> None:
        for link in self._links.values():
            if name in keyring_names(link.mount):
                self.retry(link.name)

    def capabilities(self) -> Sequence[Capability]:
        if not self._links:
            return ()
        endpoints = [
            endpoint
            for name, segment in segments(self._links, split_words=False).items()
            for endpoint in MountEndpoints(self._links[name], segment, self._config).all()
        ]
        return [Capability(endpoints, {"/mcp/skill.md": SKILL})]

    def add_status(self, status: Status) -> Status:
        mounts = tuple(
            self._links[name].status() for name in self._config.mounts if name in self._links
        )
        troubled = [each for each in mounts if each.state in ("problem", "needs_login")]
        problems = (*status.problems, *(f"{each.name}: {each.detail}" for each in troubled))
        return replace(status, mounts=mounts, problems=problems)

    async def stop(self) -> None:
        self.apply(Config())
        await self._closing.ended(seconds=_STOP_SECONDS)

    def _restart(self, link: Link) -> None:
        self._cancel(link.name)

        async def run() -> None:
            # Two of one server would fight over its port or its files.
            await self._closing.ended(link.name)
            await link.run()

        self._running[link.name] = asyncio.create_task(run())
        link.report("connecting")

    def _halt(self, link: Link) -> None:
        self._cancel(link.name)
        link.report("off")

    def _cancel(self, name: str) -> None:
        if task := self._running.pop(name, None):
            self._closing.cancel(task, name)
