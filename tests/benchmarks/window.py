"""Times the window against its four targets, on a real X server.

    python -m tests.benchmarks.window [prompt] [flood] [filter] [hidden]

The app runs in this process, so that its frames can be watched. Calls come from an MCP host in
another. A host may not reach the full rate, so the flood is also made on the service's own loop.
"""

import asyncio
import itertools
import multiprocessing
import os
import random
import statistics
import sys
import tempfile
import time
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import closing
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication

from deskgate.catalog import Invocation
from deskgate.gate.approvals import Answer
from deskgate.history.database import KEPT_CALLS, Database, history_file
from deskgate.history.record import CallRecord
from deskgate.locations import Locations
from deskgate_ui.desktop_app import DesktopApp
from deskgate_ui.runner import Runner
from tests.benchmarks.app import report
from tests.support.app import App
from tests.support.desktop import Desktop
from tests.support.host import Host

RATE = 1000
BURST = 10
FLOOD_SECONDS = 3
ROUNDS = 3
PROMPTS = 15

_host = None  # in the calling process


def connect(command):
    global _host
    _host = Host(*command)


def call_steadily():
    """Milliseconds for each call, and the rate reached. A host on stdio gets it only in bursts."""
    began, took = time.perf_counter(), []
    for sent in range(0, RATE * FLOOD_SECONDS, BURST):
        time.sleep(max(began + sent / RATE - time.perf_counter(), 0))
        start = time.perf_counter()
        for call in [_host.begin_tool("files_info", path="notes/a.txt") for _ in range(BURST)]:
            assert "error" not in _host.outcome(call)
            took.append((time.perf_counter() - start) * 1000)
    return took, len(took) / (time.perf_counter() - began)


async def call_directly(service):
    began, took = time.perf_counter(), []
    for sent in range(RATE * FLOOD_SECONDS):
        await asyncio.sleep(began + sent / RATE - time.perf_counter())
        call = Invocation("GET", "/files/info", body={"path": "notes/a.txt"}, caller="mdp:work")
        start = time.perf_counter()
        await service.catalog.invoke(call)
        took.append((time.perf_counter() - start) * 1000)
    return took, len(took) / (time.perf_counter() - began)


def call_that_asks():
    began = time.time()
    _host.call("files_write", path="notes/b.txt", text="A line.\n" * 50)
    return began


def fill_history(file):
    """A month of calls. Each names a file of its own, which is the worst case for a search."""
    pick, start = random.Random(1).choice, time.time() - 29 * 86400
    verbs = ["read"] * 6 + ["info", "list", "edit", "write"]
    outcomes = ["ok"] * 18 + ["denied", "not_found"]

    def record(at):
        started, verb = start + at * 2.5, pick(verbs)
        path = (
            f"notes/src/{pick(['core', 'tests', 'docs'])}/module_{at}.py" if at else "notes/first"
        )
        return CallRecord(
            int(started * 1e6), started, pick(["mcp:claude-code", "mcp:cursor", "mdp:work"]),
            "POST" if verb in ("edit", "write") else "GET", f"/files/{verb}", {"path": path},
            f"{verb} {path}", "allow", "folders.notes.read", pick(outcomes), duration_ms=1,
        )  # fmt: skip

    spent = 0
    with closing(Database(file)) as database:
        for first in range(0, KEPT_CALLS, 100):
            batch = [record(at) for at in range(first, first + 100)]
            began = time.process_time()
            database.write(batch)
            spent += time.process_time() - began
    size = file.stat().st_size / 2**20
    print(f"History: {spent / KEPT_CALLS * 1e6:.0f} µs to write a call, {size:.0f} MB in all")


def spin_until(condition):
    loop, timer = QEventLoop(), QTimer(interval=50)
    timer.timeout.connect(lambda: condition() and loop.quit())
    timer.start()
    loop.exec()


def outcome(future):
    """Wakes the GUI thread only at the end."""
    loop = QEventLoop()
    future.add_done_callback(lambda _: QTimer.singleShot(0, loop, loop.quit))
    loop.exec()
    return future.result()


class Paints(QObject):
    """When a widget's paints were over, and so sent to the screen."""

    def __init__(self, widget):
        super().__init__(widget)
        self.times = []
        widget.installEventFilter(self)

    def eventFilter(self, _, event):
        if event.type() == QEvent.Type.Paint:
            QTimer.singleShot(0, lambda: self.times.append(time.time()))
        return False

    def first_after(self, moment):
        spin_until(lambda: self.times and self.times[-1] > moment)
        return next(each for each in self.times if each > moment)


def time_prompt(app, caller):
    paints, samples = Paints(app.prompt), []
    for _ in range(PROMPTS):
        moment = time.time()
        call = caller.submit(call_that_asks)
        painted = paints.first_after(moment)
        prompt = app.bridge.prompts[0]
        app.bridge.run(lambda service, at=prompt.id: service.answer(at, Answer(False)))
        samples.append((painted - outcome(call)) * 1000)
        spin_until(lambda: not app.prompt.isVisible())
    report("Call to prompt painted (target 100 ms)", samples)


def time_floods(app, caller):
    def directly():
        result = Future()
        app.bridge.run(call_directly, result.set_result)
        return result

    time_flood("on the service's loop", app, directly)
    time_flood("from an MCP host", app, lambda: caller.submit(call_steadily))


def time_flood(source, app, flood):
    took, rates, ticks, stalls = {False: [], True: []}, [], [], []
    frames = QTimer(interval=16, timerType=Qt.TimerType.PreciseTimer)
    frames.timeout.connect(lambda: ticks.append(time.perf_counter()))
    for is_shown in [False, True] * ROUNDS:
        app.window.setVisible(is_shown)
        spin_until(lambda: not app.window.activity.feed.is_loading)
        if is_shown:
            frames.start()
        samples, rate = outcome(flood())
        frames.stop()
        took[is_shown] += samples
        rates.append(rate)
        stalls += [(b - a) * 1000 for a, b in itertools.pairwise(ticks)]
        ticks.clear()
    print(f"Calls a second {source}: {min(rates):.0f} to {max(rates):.0f}")
    report("Between frames (target 50 ms)", stalls)
    for name, average in (("median", statistics.median), ("mean", statistics.mean)):
        hidden, shown = average(took[False]), average(took[True])
        print(
            f"A call, {name}: {hidden:.2f} ms hidden, {shown:.2f} ms shown, "
            f"{shown / hidden - 1:+.0%} (target +20%)"
        )


def time_filter(app, _):
    app.window.show()
    page = app.window.activity
    filters, paints, answered = page.filters, Paints(page.calls.viewport()), []
    page.feed.changed.connect(lambda: answered.append(time.time()))
    cases = {
        "most calls": ("module", None),
        "only the oldest": ("notes/first", None),
        "nothing": ("module_x", None),
        "nothing, by one character": ("记", None),
        "two words, one call": ("notes module_77777.py", None),
        "two common words, never together": ("core/ docs/", None),
        "an outcome": ("", "refused"),
        "an outcome that no call has": ("", "open"),
    }
    for name, (text, ending) in cases.items():
        samples = []
        for _ in range(5):
            filters.clear()
            spin_until(lambda: not page.feed.is_loading)
            answered.clear()
            began = time.time()
            filters.text.setText(text)
            filters.ending.setCurrentIndex(max(filters.ending.findData(ending), 0))
            spin_until(lambda: answered)
            samples.append((paints.first_after(answered[0]) - began) * 1000)
        report(f"Filter that finds {name} (target 200 ms)", samples)
    filters.clear()


def time_hidden(app, caller):
    app.window.hide()
    spin_until(lambda: True)
    began = time.thread_time()
    count = len(outcome(caller.submit(call_steadily))[0])
    spent = (time.thread_time() - began) * 1000
    print(f"GUI thread while hidden: {spent:.1f} ms of CPU for {count} calls (target: none a call)")


def main(names, home):
    parts = {
        "filter": time_filter,
        "prompt": time_prompt,
        "flood": time_floods,
        "hidden": time_hidden,
    }
    (home / "notes").mkdir()
    (home / "notes" / "a.txt").write_text("A line.\n")
    with Desktop(home) as desktop:
        desktop.start_tray()
        commands = App(home, desktop.env)
        os.environ.clear()
        os.environ.update(commands.env)
        locations = Locations.current()
        locations.create()
        commands.configure('[folders.notes]\npath = "~/notes"\n')
        if not names or "filter" in names:
            fill_history(history_file(locations.data))
        application = QApplication(["deskgate"])
        application.setQuitOnLastWindowClosed(False)
        app = DesktopApp(Runner(locations), leave=application.exit)
        app.start()
        app.open_window()
        spawning = multiprocessing.get_context("spawn")
        with ProcessPoolExecutor(1, spawning, connect, (commands.relay_command(),)) as caller:
            outcome(caller.submit(call_steadily))  # warms both sides up
            for name in names or parts:
                parts[name](app, caller)
        app.stop()
        application.shutdown()  # while its display is still there


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1:], Path(folder))
