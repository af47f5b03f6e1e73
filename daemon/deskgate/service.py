"""Wires the parts together. The one facade for the UI and the doors; use it on its own loop."""

import asyncio
import math
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from msgspec.structs import replace

from deskgate.answering import take_answer
from deskgate.catalog import Catalog, Invocation
from deskgate.config.edit import ConfigEditor
from deskgate.config.live import LiveConfig
from deskgate.config.model import LEVELLED, Config, Rule, level_of
from deskgate.extension import Extension
from deskgate.gate.approvals import Answer, Approver
from deskgate.gate.endpoint import Capability, Endpoint
from deskgate.gate.gate import Gate
from deskgate.gate.offer import offer
from deskgate.history.database import history_file
from deskgate.history.log import CallLog
from deskgate.history.record import CallRecord
from deskgate.history.store import HistoryStore
from deskgate.listeners import Listeners
from deskgate.locations import Locations
from deskgate.pause import Pause
from deskgate.rule_uses import RuleUses
from deskgate.servers import Servers
from deskgate.status import FolderStatus, Permission, Permissions, Status, with_state
from deskgate.tokens import Tokens
from deskgate.workers import in_worker

T = TypeVar("T")
E = TypeVar("E", bound=Extension)


class Service:
    def __init__(
        self, locations: Locations, capabilities: Sequence[Capability], approver: Approver | None
    ) -> None:
        self.locations = locations
        self.started_at = time.time()
        self.catalog = Catalog()
        self.status_listeners: Listeners[Status] = Listeners()
        self.catalog_listeners: Listeners[None] = Listeners()
        self.notice_listeners: Listeners[str] = Listeners()  # what the person should hear at once
        self.endpoints: list[Endpoint[Any]] = []  # those of the extensions too
        self.capabilities = capabilities
        self._extensions: list[Extension] = []
        self._history = HistoryStore(history_file(locations.data), self._publish_status)
        call_log = CallLog(self._history)
        self.call_listeners = call_log.listeners
        self.catalog.use_invocation_middleware(call_log)
        call_log.notices.add(self.notice_listeners.tell)
        for capability in capabilities:
            capability.notices.add(call_log.add_notice)
        self._gate = Gate(call_log, approver)
        self._gate.approvals.listeners.add(lambda _: self._publish_status())
        self._pause = Pause(self._gate, locations, self._publish_status)
        self._rule_uses = RuleUses(locations.data / "rule-uses.json")
        self._gate.settings.on_rule_used = self._rule_uses.note
        self._tokens = Tokens(locations)
        self._servers = Servers(self.catalog, self._tokens, locations.suffix, self._publish_status)
        self._live = LiveConfig(locations, self._apply, self._publish_status)
        self._live.notices.add(self.notice_listeners.tell)
        self._hosts: dict[str, Sequence[str]] = {}  # by door
        self._published: Status | None = None

    async def start(self) -> None:
        await self._live.create_if_absent()
        self._pause.restore()
        await self._rule_uses.start()
        await self._history.start()
        for capability in self.capabilities:
            if capability.start:
                await in_worker(capability.start)
        for extension in self._extensions:
            extension.catalog_changed.add(lambda _: self._offer())
            extension.status_changed.add(lambda _: self._publish_status())
            extension.start(self._tokens)
        self._offer()
        await self._live.start()

    async def stop(self) -> None:
        await self._live.stop()
        self._pause.stop_timer()
        await self._gate.close()
        await self._rule_uses.stop()
        await self._servers.stop()
        await asyncio.gather(*(each.stop() for each in self._extensions))
        for capability in self.capabilities:
            if capability.stop:
                await in_worker(capability.stop)
        await self._history.stop()

    def extend(self, extension: Extension) -> None:
        """Before `start`."""
        self._extensions.append(extension)

    def extension(self, kind: type[E]) -> E:
        if (found := self.find_extension(kind)) is None:
            raise LookupError(f"The service has no {kind.__name__}.")
        return found

    def find_extension(self, kind: type[E]) -> E | None:
        return next((each for each in self._extensions if isinstance(each, kind)), None)

    @property
    def config(self) -> Config:
        return self._gate.settings.config

    @property
    def client_id(self) -> str:
        """What our own catalog goes by, on MDP servers and beside the hub's clients."""
        return self._servers.client_id(self.config)

    def status(self) -> Status:
        servers = self._servers.statuses()
        paused, pending = self._gate.settings.paused, len(self._gate.approvals.prompts)
        problems = [each for each in (self._live.error, self._history.problem) if each]
        problems += [f"{each.name}: {each.detail}" for each in servers if each.state == "problem"]
        status = Status(
            state="ready",
            paused=paused,
            pending=pending,
            problems=tuple(problems),
            servers=servers,
            hosts=tuple(dict.fromkeys(each for door in self._hosts.values() for each in door)),
            folders=tuple(
                FolderStatus(name, folder.path, folder.read, folder.write, folder.hide)
                for name, folder in self.config.folders.items()
            ),
            config_file=str(self.locations.config_file),
            config_error=self._live.error,
            paused_until=self._pause.until,
            revision=self._live.revision,
        )
        for extension in self._extensions:
            status = extension.add_status(status)
        return with_state(status)

    def permissions(self) -> Permissions:
        grants = self._gate.settings.grants().items()
        return Permissions(
            {action: level_of(self.config, action) for action in LEVELLED},
            tuple(Permission(rule, grant.last_used, grant.until) for rule, grant in grants),
            tuple(Permission(rule, self._rule_uses.last_used(rule)) for rule in self.config.rules),
        )

    async def revoke(self, permission: Permission) -> None:
        if permission.until is None:
            await self.edit_config(lambda editor: editor.remove_rule(permission.rule))
        else:
            self._gate.settings.revoke(permission.rule)

    async def flush_history(self) -> None:
        await self._history.flush()

    async def latest_calls(self, count: int) -> list[CallRecord]:
        return await self._history.latest(count)

    async def set_paused(self, paused: bool, seconds: float = math.inf) -> None:
        self._pause.set(paused, seconds)

    async def answer(self, prompt_id: int, answer: Answer) -> None:
        """For the app's own window and terminal only. No door may lead here."""

        async def save_rules(rules: Sequence[Rule]) -> None:
            await self.edit_config(lambda editor: editor.add_rules(rules))

        await take_answer(self._gate, prompt_id, answer, save_rules)

    async def edit_config(self, edit: Callable[[ConfigEditor], T]) -> T:
        """Make an edit and put it in force. Raises `DeskgateError` if it cannot be made."""
        return await self._live.edit(edit)

    async def reload(self) -> None:
        await self._live.reload()

    async def retry_server(self, name: str) -> None:
        """Connect afresh now, however long the wait between tries has grown."""
        others = {each: server for each, server in self.config.servers.items() if each != name}
        self._servers.apply(replace(self.config, servers=others))
        self._servers.apply(self.config)
        self._publish_status()

    async def set_token(self, name: str, token: str) -> None:
        await self._tokens.set(name, token)
        self.token_changed(name)

    async def remove_token(self, name: str) -> None:
        await self._tokens.remove(name)
        self.token_changed(name)

    def token_changed(self, name: str) -> None:
        self._tokens.note_changed(name)
        self._servers.token_changed(name)
        for extension in self._extensions:
            extension.token_changed(name)
        self._publish_status()

    def note_hosts(self, callers: Sequence[str], door: str = "local") -> None:
        self._hosts[door] = callers
        self._publish_status()

    def dismiss(self, caller: str) -> None:
        self._gate.dismiss(caller)

    async def call_private(self, endpoint: Endpoint[Any], invocation: Invocation) -> Any:
        """Through the log and the gate, to an endpoint of a door's own that has no path."""
        return await self.catalog.invoke(invocation, partial(self._gate.enter, endpoint))

    def _apply(self, config: Config) -> None:
        self._rule_uses.keep_only(config.rules)
        self._gate.apply(config)
        for extension in self._extensions:
            extension.apply(config)
        self._offer()
        self._servers.apply(config)

    def _offer(self) -> None:
        added = [each for extension in self._extensions for each in extension.capabilities()]
        capabilities = [*self.capabilities, *added]
        before = self._on_offer()
        self.endpoints = [each for capability in capabilities for each in capability.endpoints]
        offer(self.catalog, self._gate, capabilities)
        if self._on_offer() != before:
            self._servers.sync_catalog()
            self.catalog_listeners.tell(None)

    def _on_offer(self) -> object:
        return self.catalog.describe(), [(each.direct, each.destructive) for each in self.endpoints]

    def _publish_status(self) -> None:
        if (status := self.status()) != self._published:
            self._published = status
            self.status_listeners.tell(status)
