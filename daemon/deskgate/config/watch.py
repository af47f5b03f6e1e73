"""Notices that config.toml was saved, however the editor did it."""

import asyncio
import logging
import os
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer

from deskgate.system import watching
from deskgate.workers import in_worker

log = logging.getLogger(__name__)

QUIET_SECONDS = 0.05
# Half a file can be valid TOML that lacks a deny, so a writer is given this long to finish.
WRITER_SECONDS = 5
LOOK_SECONDS = 60
POLL_SECONDS = 1  # when the system has no watch to give
_LONGEST_LINK_CHAIN = 40
_EVENTS: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileAttribEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.DirCreatedEvent,
    events.DirMovedEvent,
    events.DirDeletedEvent,
]


class ConfigWatcher(events.FileSystemEventHandler):
    def __init__(self, path: Path, on_settled: Callable[[], Awaitable[None]]) -> None:
        self._path = path
        self._on_settled = on_settled
        self._loop = asyncio.get_running_loop()
        self._touched = asyncio.Event()
        self._touched_at = 0.0
        self._observer = Observer()
        self._names: set[Path] = set()
        self._watched: dict[Path, int] = {}
        self._folder_changed = False

    async def start(self) -> None:
        watching.report_renames_at_once()
        self._observer.start()
        await in_worker(self._aim)
        self._task = asyncio.create_task(self._follow())

    async def stop(self) -> None:
        self._task.cancel()
        await in_worker(self._observer.stop)

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        if self._names & {Path(os.fsdecode(each)) for each in (event.src_path, event.dest_path)}:
            self._folder_changed |= event.is_directory
            self._touched_at = self._loop.time()
            self._loop.call_soon_threadsafe(self._touched.set)

    async def _follow(self) -> None:
        while True:
            # No event comes for an edit from another machine, or through a hard link.
            with suppress(TimeoutError):
                async with asyncio.timeout(LOOK_SECONDS if self._watched else POLL_SECONDS):
                    await self._touched.wait()
            try:
                await self._settle()
                await self._on_settled()
            except Exception:  # the next save must still be seen
                log.exception("The config could not be applied")

    async def _settle(self) -> None:
        patience = self._loop.time() + WRITER_SECONDS
        while self._loop.time() < patience:
            if (unrest := self._touched_at + QUIET_SECONDS - self._loop.time()) > 0:
                await asyncio.sleep(unrest)
                continue
            self._touched.clear()
            await in_worker(self._aim)
            if await in_worker(watching.is_being_written, self._path):
                await asyncio.sleep(QUIET_SECONDS)
            elif not self._touched.is_set():
                return

    def _aim(self) -> None:
        """Watch the folders that hold the file, its own folder, and each link on the way."""
        self._names = _names_leading_to(self._path)
        try:
            folders = {name.parent: name.parent.stat().st_ino for name in self._names}
            if folders == self._watched and not self._folder_changed:
                return
            self._folder_changed = False
            self._watched = {}
            self._observer.unschedule_all()
            for folder in folders:
                self._observer.schedule(self, str(folder), event_filter=_EVENTS)
            self._watched = folders
        except OSError as error:  # out of inotify watches, say
            log.debug("Cannot watch the config, so checking it every second: %s", error)
            self._watched = {}


def _names_leading_to(path: Path) -> set[Path]:
    """The directory entries whose change can change what `path` holds."""
    names: set[Path] = set()
    here, ahead = Path(path.anchor), list(path.parts[1:])
    while ahead and len(names) < _LONGEST_LINK_CHAIN:
        entry = Path(os.path.normpath(here / ahead.pop(0)))
        try:
            target = here / os.readlink(entry)
        except OSError:
            if not ahead or not os.path.isdir(entry):
                return names | {entry, here}
            here = entry
        else:
            names.add(entry)
            here, ahead = Path(target.anchor), [*target.parts[1:], *ahead]
    return names
