"""Wires the parts together. The one facade for the UI and the doors; use it on its own loop."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from typing import TypeVar

from msgspec.structs import replace

from deskgate.catalog import Catalog
from deskgate.config import load
from deskgate.config.edit import ConfigEditor
from deskgate.config.model import Config
from deskgate.config.problems import ConfigError
from deskgate.config.watch import ConfigWatcher
from deskgate.gate.approvals import Answer, Approver, Settlement
from deskgate.gate.endpoint import Capability
from deskgate.gate.gate import Gate
from deskgate.gate.offer import offer
from deskgate.gate.policy import Verdict
from deskgate.gate.settings import THE_PERSON
from deskgate.history.database import history_file
from deskgate.history.log import CallLog
from deskgate.history.record import CallRecord
from deskgate.history.store import HistoryStore
from deskgate.listeners import Listeners
from deskgate.locations import Locations
from deskgate.servers import Servers
from deskgate.status import FolderStatus, Status
from deskgate.tokens import Tokens
from deskgate.workers import in_worker

log = logging.getLogger(__name__)

T = TypeVar("T")


class Service:
    def __init__(
        self, locations: Locations, capabilities: Sequence[Capability], approver: Approver | None
    ) -> None:
        self.locations = locations
        self.catalog = Catalog()
        self.status_listeners: Listeners[Status] = Listeners()
        self.catalog_listeners: Listeners[None] = Listeners()
        self.notice_listeners: Listeners[str] = Listeners()  # what the person should hear at once
        self.endpoints = [each for capability in capabilities for each in capability.endpoints]
        self.capabilities = capabilities
        self._history = HistoryStore(history_file(locations.data), self._publish_status)
        call_log = CallLog(self._history)
        self.call_listeners = call_log.listeners
        self.catalog.use_invocation_middleware(call_log)
        call_log.notices.add(self.notice_listeners.tell)
        for capability in capabilities:
            capability.notices.add(call_log.add_notice)
        self._gate = Gate(call_log, approver)
        self._gate.approvals.listeners.add(lambda _: self._publish_status())
        self._tokens = Tokens(locations)
        self._servers = Servers(self.catalog, self._tokens, locations.suffix, self._publish_status)
        self._editor = ConfigEditor(locations)
        self._reloading = asyncio.Lock()
        self._config_error: str | None = None
        self._hosts: tuple[str, ...] = ()
        self._published: Status | None = None

    async def start(self) -> None:
        await in_worker(self._editor.create_if_absent)
        self._gate.settings.paused = self.locations.is_marked_paused()
        await self._history.start()
        for capability in self.capabilities:
            if capability.start:
                await in_worker(capability.start)
        offer(self.catalog, self._gate, self.capabilities)
        self._watcher = ConfigWatcher(self.locations.config_file, self.reload)
        await self._watcher.start()
        await self.reload()

    async def stop(self) -> None:
        await self._watcher.stop()
        await self._gate.close()
        await self._servers.stop()
        for capability in self.capabilities:
            if capability.stop:
                await in_worker(capability.stop)
        await self._history.stop()

    @property
    def config(self) -> Config:
        return self._gate.settings.config

    def status(self) -> Status:
        servers = self._servers.statuses()
        paused, pending = self._gate.settings.paused, len(self._gate.approvals.prompts)
        problems = [each for each in (self._config_error, self._history.problem) if each]
        problems += [f"{each.name}: {each.detail}" for each in servers if each.state == "problem"]
        connected = self._hosts or any(each.state == "connected" for each in servers)
        return Status(
            state=(
                "paused" if paused
                else "waiting" if pending
                else "trouble" if problems
                else "connected" if connected
                else "ready"
            ),
            paused=paused,
            pending=pending,
            problems=tuple(problems),
            servers=servers,
            hosts=self._hosts,
            folders=tuple(
                FolderStatus(name, folder.path, folder.read, folder.write)
                for name, folder in self.config.folders.items()
            ),
            config_file=str(self.locations.config_file),
            config_error=self._config_error,
        )  # fmt: skip

    async def flush_history(self) -> None:
        await self._history.flush()

    async def latest_calls(self, count: int) -> list[CallRecord]:
        return await self._history.latest(count)

    async def set_paused(self, paused: bool) -> None:
        self._gate.settings.paused = paused
        self._publish_status()
        try:
            self.locations.mark_paused(paused)
        except OSError as error:
            log.warning("Pause will not carry over a restart: %s", error)

    async def answer(self, prompt_id: int, answer: Answer) -> None:
        """For the app's own window and terminal only. No door may lead here."""
        prompt = self._gate.approvals.find(prompt_id)
        if prompt is None:
            return
        lasting = answer.allow and answer.duration != "once"
        asking = self._gate.prompts_decided("ask")
        if lasting:
            caller = None if answer.any_caller else prompt.question.caller
            scope = prompt.question.scopes[answer.scope]
            rules = [replace(rule, caller=caller) for rule in scope.rules]
            if answer.duration == "always" and scope.lasting:
                await self.edit_config(lambda editor: editor.add_rules(rules))
            else:
                seconds = 15 * 60 if answer.duration == "15 minutes" else float("inf")
                self._gate.settings.grant(rules, seconds)
        verdict = Verdict("allow" if answer.allow else "deny", THE_PERSON)
        self._gate.approvals.settle(prompt_id, Settlement(verdict, answer.note))
        # Only those that this answer covers. Were a looser config enough, a command could approve.
        for other, verdict in self._gate.prompts_decided("allow").items():
            if lasting and other in asking:
                self._gate.approvals.settle(other, Settlement(verdict))

    async def edit_config(self, edit: Callable[[ConfigEditor], T]) -> T:
        """Make an edit and put it in force. Raises `DeskgateError` if it cannot be made."""
        result = await in_worker(edit, self._editor)
        await self.reload()
        return result

    async def reload(self) -> None:
        async with self._reloading:
            try:
                config = await in_worker(load.load, self.locations.config_file)
            except ConfigError as error:
                if str(error) != self._config_error:
                    log.warning("%s", error)
                self._config_error = str(error)
            else:
                self._config_error = None
                if config != self.config:
                    self._apply(config)
            self._publish_status()

    async def set_token(self, name: str, token: str) -> None:
        await self._tokens.set(name, token)
        self.token_changed(name)

    def token_changed(self, name: str) -> None:
        self._tokens.note_changed(name)
        self._servers.token_changed(name)
        self._publish_status()

    def note_hosts(self, callers: Sequence[str]) -> None:
        self._hosts = tuple(dict.fromkeys(callers))
        self._publish_status()

    def _apply(self, config: Config) -> None:
        before = self.catalog.describe()
        self._gate.apply(config)
        offer(self.catalog, self._gate, self.capabilities)
        if self.catalog.describe() != before:
            self._servers.sync_catalog()
            self.catalog_listeners.tell(None)
        self._servers.apply(config)

    def _publish_status(self) -> None:
        if (status := self.status()) != self._published:
            self._published = status
            self.status_listeners.tell(status)
