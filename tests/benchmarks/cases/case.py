"""A case is one timed call of a given size, and the check of its answer."""

import subprocess
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from deskgate.limits import LARGEST_RESULT_BYTES
from tests.benchmarks import report
from tests.benchmarks.timing import UNWATCHED

WHOLE = {"max_bytes": LARGEST_RESULT_BYTES}


@dataclass(frozen=True)
class Case:
    work: Callable
    method: str
    path: str
    what: str = ""  # with {} for the size: a count, or {bytes}
    sizes: tuple = (None,)  # small and large
    largest: int | None = None  # if ten times the large size is past a limit
    is_flat: bool = False  # the job does not grow with the size
    calls: int | None = None  # through each door, if the app limits their rate

    def name(self, size):
        what = self.what.format(f"{size:,}", bytes=report.size(size)) if size else self.what
        return f"`{self.path}` {what}".strip()


class Job(ExitStack):
    """A case at one size. What it keeps is there for all its turns, through every door."""

    def __init__(self, case, size, stage):
        super().__init__()
        self.case, self.size, self.stage, self.inputs = case, size, stage, stage.inputs
        self._kept = {}

    def through(self, door, around=UNWATCHED):
        """A contender. `around` is entered just outside its timed calls."""

        def once(watch):
            self._door, self._watch, self._around = door, watch, around
            return self.case.work(self)

        return once

    def timed(self, **arguments):
        with self._around:
            return self._call(self.case.method, self.case.path, arguments, self._watch)

    def untimed(self, method, path, /, **arguments):
        return self._call(method, path, arguments, UNWATCHED)

    def keep(self, make, *, per_door=False):
        """What `make()` gave the first time that this line ran."""
        key = make.__code__, per_door and self._door
        if key not in self._kept:
            self._kept[key] = make()
        return self._kept[key]

    def sleeper(self):
        process = self.enter_context(subprocess.Popen(["sleep", "600"]))
        self.callback(process.kill)
        return process

    def _call(self, method, path, arguments, watch):
        plain = {k: str(v) if isinstance(v, Path) else v for k, v in arguments.items()}
        return self._door.call(method, path, plain, watch)


def case(address, *details, **more):
    return lambda work: Case(work, *address.split(), *details, **more)
