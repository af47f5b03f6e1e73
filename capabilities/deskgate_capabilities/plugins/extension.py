"""Keeps the enabled plugins loaded."""

import asyncio
import logging
from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from deskgate.catalog import Catalog
from deskgate.config.model import Config
from deskgate.errors import DeskgateError
from deskgate.extension import Extension
from deskgate.gate.endpoint import Capability
from deskgate.status import PluginStatus, Status
from deskgate.text import shortened
from deskgate.workers import in_worker
from deskgate_capabilities.plugins.discovery import PluginError, imported
from deskgate_capabilities.plugins.guard import guarded

if TYPE_CHECKING:
    from deskgate.service import Service

log = logging.getLogger(__name__)

_RESERVED = {"calls", "hub", "mcp"}  # besides the first segments of the built-in paths
_TIME_TO_STOP_SECONDS = 2


class _Plugin:
    def __init__(self, name: str) -> None:
        self.status = PluginStatus(name, "loading")
        self.declared: Capability | None = None
        self.offered: Capability | None = None
        self.unwanted = asyncio.Event()


class Plugins(Extension):
    def __init__(self, service: "Service") -> None:
        super().__init__()
        self._service = service
        self._plugins: dict[str, _Plugin] = {}
        self._latest_tasks: dict[str, asyncio.Task[None]] = {}

    def apply(self, config: Config) -> None:
        """One that failed is tried again at each change of a setting."""
        for name, plugin in list(self._plugins.items()):
            if name not in config.plugins.enabled or plugin.status.state == "problem":
                self._plugins.pop(name).unwanted.set()
            elif plugin.declared:
                self._offer(plugin, plugin.declared)
        for name in config.plugins.enabled:
            if name not in self._plugins:
                plugin = self._plugins[name] = _Plugin(name)
                keeping = self._keep(plugin, after=self._latest_tasks.get(name))
                self._latest_tasks[name] = asyncio.create_task(keeping)

    def capabilities(self) -> Sequence[Capability]:
        return [each.offered for each in self._plugins.values() if each.offered]

    def add_status(self, status: Status) -> Status:
        plugins = tuple(each.status for each in self._plugins.values())
        failed = (f"Plugin {each.name}: {each.detail}" for each in plugins if each.detail)
        return replace(status, plugins=plugins, problems=(*status.problems, *failed))

    async def stop(self) -> None:
        self.apply(Config())
        if self._latest_tasks:
            await asyncio.wait(self._latest_tasks.values(), timeout=_TIME_TO_STOP_SECONDS)

    async def _keep(self, plugin: _Plugin, after: asyncio.Task[None] | None) -> None:
        if after:  # its `stop` must not come after this `start`
            await after
        try:
            declared = await in_worker(imported, plugin.status.name)
            if plugin.unwanted.is_set():
                return
            if declared.start:
                await in_worker(declared.start)
            stop_listening = declared.notices.add(self._service.notice_listeners.tell)
            self._offer(plugin, declared)
            self.catalog_changed.tell(None)
            self.status_changed.tell(None)
            await plugin.unwanted.wait()
            stop_listening()
            if declared.stop:
                await in_worker(declared.stop)
        except (Exception, SystemExit) as error:
            _fail(plugin, error)
            self.status_changed.tell(None)

    def _offer(self, plugin: _Plugin, declared: Capability) -> None:
        name = plugin.status.name
        try:
            offered = guarded(name, declared, self._service.config)
            others = [each.offered for each in self._plugins.values() if each is not plugin]
            _check_paths(offered, [*self._service.capabilities, *filter(None, others)])
        except Exception as error:
            _fail(plugin, error)
        else:
            plugin.declared, plugin.offered = declared, offered
            plugin.status = PluginStatus(name, "loaded")


def _check_paths(capability: Capability, others: Sequence[Capability]) -> None:
    trial = Catalog()  # refuses what a server would
    for each in capability.endpoints:
        description, schema = str(each.description), each.input_schema
        trial.expose(
            each.path,
            lambda _: None,
            method=each.method,
            description=description,
            input_schema=schema,
        )
    for path, text in capability.documents.items():
        trial.expose(path, text)
    taken = _RESERVED.union(*map(_first_segments, others))
    if clashes := _first_segments(capability) & taken:
        raise PluginError(f"/{min(clashes)} is taken. A plugin needs a first segment of its own.")


def _first_segments(capability: Capability) -> set[str]:
    paths = [*(each.path for each in capability.endpoints), *capability.documents]
    return {path.split("/")[1] for path in paths}


def _fail(plugin: _Plugin, error: BaseException) -> None:
    name, is_ours = plugin.status.name, isinstance(error, DeskgateError)
    log.warning("The plugin %s failed: %s", name, error, exc_info=None if is_ours else error)
    detail = str(error) if is_ours else f"It failed with {type(error).__name__}: {error}"
    plugin.offered = None
    plugin.status = PluginStatus(name, "problem", shortened(detail, 500))
