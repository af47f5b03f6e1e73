"""Remembers when each rule last decided a call."""

import asyncio
import hashlib
import logging
from collections.abc import Iterable
from pathlib import Path

import msgspec

from deskgate import storage
from deskgate.config.model import Rule, as_written
from deskgate.workers import in_worker

log = logging.getLogger(__name__)

SAVE_SECONDS: float = 30


class _Version(msgspec.Struct):
    version: int


class _Saved(_Version):
    last_used: dict[str, float]  # by what a rule says, so that its place in the file is no matter


class RuleUses:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._saved: dict[str, float] = {}
        self._recent: dict[Rule, float] = {}
        self._rules: tuple[Rule, ...] = ()
        self._is_ours = True
        self._save_is_due = False
        self._changed = asyncio.Event()
        self._saving = asyncio.Lock()

    async def start(self) -> None:
        self._loop = asyncio.get_running_loop()
        await in_worker(self._read)
        self._task = asyncio.create_task(self._save_lazily())

    async def stop(self) -> None:
        self._task.cancel()
        await self._save()

    def note(self, rule: Rule, when: float) -> None:
        """From any thread."""
        self._recent[rule] = when
        if not self._save_is_due:
            self._save_is_due = True
            self._loop.call_soon_threadsafe(self._changed.set)

    def last_used(self, rule: Rule) -> float | None:
        return self._recent.get(rule) or self._saved.get(_key(rule))

    def keep_only(self, rules: Iterable[Rule]) -> None:
        """So that the store is no larger than the config."""
        self._rules = tuple(rules)
        self._saved = self._by_key()
        self._recent = {}

    def _by_key(self) -> dict[str, float]:
        return {_key(rule): when for rule in self._rules if (when := self.last_used(rule))}

    async def _save_lazily(self) -> None:
        while True:
            await self._changed.wait()
            self._changed.clear()
            await asyncio.sleep(SAVE_SECONDS)
            await asyncio.shield(self._save())

    async def _save(self) -> None:
        async with self._saving:
            if not (self._save_is_due and self._is_ours):
                return
            self._save_is_due = False
            content = msgspec.json.encode(_Saved(1, self._by_key()))
            try:
                await in_worker(storage.save, self._path, content)
            except OSError as error:
                log.warning("The last use of rules cannot be saved: %s", error)

    def _read(self) -> None:
        try:
            content = self._path.read_bytes()
            self._is_ours = msgspec.json.decode(content, type=_Version).version == 1
            if self._is_ours:
                self._saved = msgspec.json.decode(content, type=_Saved).last_used
        except FileNotFoundError:
            pass
        except (OSError, msgspec.DecodeError) as error:
            log.warning("The last use of rules is forgotten: %s", error)


def _key(rule: Rule) -> str:
    return hashlib.sha256(msgspec.json.encode(as_written(rule))).hexdigest()[:24]
