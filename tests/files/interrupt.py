"""Interrupts one change at each of its system calls in turn, and checks what a restart leaves.

Usage: python -m tests.files.interrupt (kill | fail | fill) SCENARIO FOLDER OTHER_DRIVE

A program of its own, because it forks, which a process with threads must not.
"""

import errno
import itertools
import logging
import os
import shutil
import signal
import sys
import traceback
from contextlib import suppress
from pathlib import Path

from deskgate.config.model import Config, Folder
from deskgate.errors import CallError
from deskgate.gate.arguments import validate
from deskgate.gate.endpoint import Context
from deskgate.locations import Locations
from deskgate_capabilities.files.capability import files_capability
from deskgate_capabilities.files.undo import store
from tests.files.trees import snapshot

LONG = "new " * 100_000  # more than one chunk
SCENARIOS = {
    "create": [("write", {"path": "r/new/a", "text": LONG})],
    "overwrite": [("write", {"path": "r/a", "text": LONG, "mode": "overwrite"})],
    "hard-linked": [("write", {"path": "r/d/b", "text": LONG, "mode": "overwrite"})],
    "append": [("write", {"path": "r/a", "text": LONG, "mode": "append"})],
    "copy": [("copy", {"path": "r/d", "to": "r/e"})],
    "replace-on-other-drive": [("move", {"path": "r/a", "to": "far/a", "overwrite": True})],
    "delete-on-other-drive": [("delete", {"path": "far/d", "recursive": True})],
    "delete-around-a-secret": [("delete", {"path": "r/s", "recursive": True})],
    "too-large-to-keep": [("delete", {"path": "r/s", "recursive": True})],
    "undo": [("move", {"path": "r/a", "to": "r/d/b", "overwrite": True}), ("undo", {})],
}
CHANGING = {
    "FileIO.write", "FileIO.truncate", "fsync", "mkdir", "rmdir", "unlink", "replace",
    "Connection.executemany",
}  # fmt: skip


class App:
    def __init__(self, folder, far):
        self.roots = (folder / "R", far / "R")
        self.home = folder / "app"

    def reset(self):
        for path in (*self.roots, self.home):
            shutil.rmtree(path, ignore_errors=True)
        for root in self.roots:
            (root / "d").mkdir(parents=True)
            (root / "a").write_text(f"old {root}")
            (root / "d/b").write_text("old b")
        (self.roots[0] / "s/t").mkdir(parents=True)
        for name in ("a", "t/.env", "t/b"):
            (self.roots[0] / "s" / name).write_text(name)
        os.link(self.roots[0] / "d/b", self.roots[0] / "d/hard")

    def start(self):
        locations = Locations.under(self.home)
        locations.create()
        self.capability = files_capability(locations)
        self.capability.start()

    def plan(self, name, arguments):
        (endpoint,) = (each for each in self.capability.endpoints if each.path == f"/files/{name}")
        folders = [Folder(path=str(root), write="allow") for root in self.roots]
        config = Config(folders=dict(zip(("r", "far"), folders, strict=True)))
        return endpoint.plan(validate(endpoint.arguments, arguments), Context(config, "cli"))

    def state(self):
        return snapshot(*self.roots)


def forked(function, *arguments):
    """The exit status of a process that runs `function`."""
    if pid := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    try:
        os._exit(function(*arguments) or 0)
    except BaseException:
        traceback.print_exc()
        os._exit(1)


def main(how, scenario, folder, far):
    app = App(Path(folder), Path(far))
    *setup, change = SCENARIOS[scenario]
    store._START_PATIENCE_SECONDS = 60
    if scenario == "too-large-to-keep":
        store.KEPT_BYTES = 0
    logging.disable()
    made, refused, not_interrupted = 10, 11, 12

    def run(calls):
        app.start()
        for each in calls:
            app.plan(*each).run()

    def interrupted(moment):
        run(setup)
        plan, calls = app.plan(*change), itertools.count()

        def watch(_frame, event, function):
            if event == "c_call" and function.__qualname__ in CHANGING and next(calls) == moment:
                if how == "kill":
                    os.kill(os.getpid(), signal.SIGKILL)
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        if how == "fill":
            fill(Path(folder), leaving=moment * 64 * 1024)
        else:
            sys.setprofile(watch)
        try:
            plan.run()
        except CallError:
            return refused
        return not_interrupted if next(calls) <= moment else made

    def restarted(outcome):
        app.start()
        assert app.state() in {refused: [old], made: [new]}.get(outcome, [old, new]), outcome
        if app.state() == new and not setup and store.KEPT_BYTES:
            app.plan("undo", {}).run()
            assert app.state() == old

    states = []
    for calls in (setup, [*setup, change]):
        app.reset()
        assert forked(run, calls) == 0
        states.append(app.state())
    old, new = states
    for moment in itertools.count():
        app.reset()
        outcome = forked(interrupted, moment)
        assert outcome in (made, refused, not_interrupted, -signal.SIGKILL)
        Path(folder, "filler").unlink(missing_ok=True)
        assert forked(restarted, outcome) == 0, f"interrupted at call {moment}"
        if outcome == not_interrupted:
            print(moment)
            return


def fill(folder, leaving):
    with open(folder / "filler", "wb", buffering=0) as filler:
        with suppress(OSError):
            while True:
                filler.write(bytes(65536))
        filler.truncate(max(filler.tell() - leaving, 0))


if __name__ == "__main__":
    main(*sys.argv[1:])
