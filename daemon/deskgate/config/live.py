"""Keeps the config in force the same as config.toml, whoever edits the file."""

import asyncio
import logging
from collections.abc import Callable
from typing import TypeVar

from deskgate.config import load
from deskgate.config.edit import ConfigEditor
from deskgate.config.file import ConfigFile
from deskgate.config.model import CLOSED, Config
from deskgate.config.problems import ConfigError
from deskgate.config.watch import ConfigWatcher
from deskgate.config.widening import widening_notice
from deskgate.listeners import Listeners
from deskgate.locations import Locations
from deskgate.text import visible
from deskgate.workers import in_worker

log = logging.getLogger(__name__)

T = TypeVar("T")


class LiveConfig:
    def __init__(
        self, locations: Locations, apply: Callable[[Config], None], on_loaded: Callable[[], None]
    ) -> None:
        self.error: str | None = None  # while the file does not load, the last good config stays
        self.revision = 0
        self.notices: Listeners[str] = Listeners()
        self._locations = locations
        self._apply = apply
        self._on_loaded = on_loaded
        self._config = CLOSED
        self._loading = asyncio.Lock()

    async def create_if_absent(self) -> None:
        await in_worker(ConfigFile(self._locations).create_if_absent)

    async def start(self) -> None:
        self._watcher = ConfigWatcher(self._locations.config_file, self.reload)
        await self._watcher.start()
        await self.reload()

    async def stop(self) -> None:
        await self._watcher.stop()

    async def reload(self) -> None:
        async with self._loading:
            await self._load(is_own_edit=False)

    async def edit(self, edit: Callable[[ConfigEditor], T]) -> T:
        async with self._loading:
            await self._load(is_own_edit=False)  # or an outside edit could pass for a part of it
            result = await in_worker(edit, ConfigEditor(self._locations))
            await self._load(is_own_edit=True)
        return result

    async def _load(self, is_own_edit: bool) -> None:
        try:
            config = await in_worker(load.load, self._locations.config_file)
        except ConfigError as error:
            if str(error) != self.error:
                log.warning("%s", error)
            self.error = str(error)
        else:
            self.error = None
            if config != (old := self._config):
                self._config = config
                self.revision += 1
                self._apply(config)
                if not is_own_edit and old is not CLOSED and (news := widening_notice(old, config)):
                    log.info("%s", visible(news))
                    self.notices.tell(news)
        self._on_loaded()
