"""Times contenders in turns, so that load on the machine hits all alike."""

import re
import statistics
import time
from contextlib import nullcontext
from pathlib import Path

import psutil

TURN_SECONDS = 0.02
UNWATCHED = nullcontext()


class Stopwatch:
    """Adds up the time spent inside `with`."""

    def __init__(self):
        self.seconds = 0

    def __enter__(self):
        self._began = time.perf_counter()

    def __exit__(self, *_):
        self.seconds += time.perf_counter() - self._began


def race(contenders, rounds, turn_seconds=TURN_SECONDS):
    """Each one's median seconds, by name.

    A contender takes a `Stopwatch`, does its work once inside it, and returns its answer. Answers
    must agree, except for None: that of a floor, or of one that has checked its own. In its turn a
    contender repeats until `turn_seconds` have passed. One more round comes first, to warm up.
    """
    samples, agreed = {name: [] for name in contenders}, None
    names = list(contenders)
    for is_counted in [False] + [True] * rounds:
        for name in names:
            ends = time.perf_counter() + turn_seconds
            while True:
                watch = Stopwatch()
                if (answer := contenders[name](watch)) is not None:
                    agreed = agreed or (name, answer)
                    assert answer == agreed[1], (
                        f"{name} and {agreed[0]} disagree:\n{answer!r:.500}\n{agreed[1]!r:.500}"
                    )
                assert watch.seconds, f"{name} timed nothing"
                if is_counted:
                    samples[name].append(watch.seconds)
                if time.perf_counter() >= ends:
                    break
        names.append(names.pop(0))
    return {name: statistics.median(each) for name, each in samples.items()}


def contender(work, answer=lambda _: None):
    """One that times `work()`, and afterwards makes its answer from the result."""

    def once(watch):
        with watch:
            result = work()
        return answer(result)

    return once


def resident_bytes(pid):
    return psutil.Process(pid).memory_info().rss


class Peak:
    """The most that a process had resident inside `with`, by the kernel's own high-water mark."""

    def __init__(self, pid):
        self._folder, self.bytes = Path(f"/proc/{pid}"), 0

    def __enter__(self):
        (self._folder / "clear_refs").write_text("5")

    def __exit__(self, *_):
        kilobytes = re.search(r"VmHWM:\s*(\d+)", (self._folder / "status").read_text())[1]
        self.bytes = max(self.bytes, int(kilobytes) * 1024)
