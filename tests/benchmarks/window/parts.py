"""Runs the tray app in this process, and watches its frames."""

import itertools
import multiprocessing
import os
import statistics
import time
from concurrent.futures import Future, ProcessPoolExecutor

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from deskgate.gate.approvals import Answer
from deskgate.history.database import KEPT_CALLS, history_file
from deskgate.locations import Locations
from deskgate_ui.desktop_app import DesktopApp
from deskgate_ui.runner import Runner
from tests.benchmarks.report import US, compared, rate, size, under, within
from tests.benchmarks.window import traffic
from tests.benchmarks.window.watching import Paints, outcome, spin_until

ROUNDS = 3
PROMPTS = 15
FINDING = {
    "most calls": ("module", None),
    "only the oldest": ("notes/first", None),
    "nothing": ("module_x", None),
    "nothing, by one character": ("记", None),
    "two words, one call": ("notes module_77777.py", None),
    "two common words, never together": ("core/ docs/", None),
    "an outcome": ("", "refused"),
    "an outcome that no call has": ("", "open"),
}
FILTERS = {f"Filter that finds {what}": how for what, how in FINDING.items()}
PROMPT = "Call to prompt painted"
FLOODS = {
    source: [f"Flood {source}: {what}" for what in ("longest frame", "a call", "rate reached")]
    for source in ("on the service's loop", "from an MCP host")
}
HIDDEN = "The GUI thread's CPU in a whole flood, while hidden"
HISTORY = ("History: CPU to write a call", f"History: size with {KEPT_CALLS:,} calls")


def typical_and_worst(name, samples, limit):
    return compared(name, {US: statistics.median(samples), "worst": max(samples)}, under(limit))


def prompt(_run, app, caller):
    paints, samples = Paints(app.prompt), []
    for _ in range(PROMPTS):
        moment = time.time()
        call = caller.submit(traffic.call_that_asks)
        painted = paints.first_after(moment)
        asking = app.bridge.prompts[0]
        app.bridge.run(lambda service, at=asking.id: service.answer(at, Answer(False)))
        samples.append(painted - outcome(call))
        spin_until(lambda: not app.prompt.isVisible())
    yield typical_and_worst(PROMPT, samples, 0.1)


def floods(run, app, caller):
    def directly():
        result = Future()
        app.bridge.run(traffic.call_directly, result.set_result)
        return result

    starts = (directly, lambda: caller.submit(traffic.call_steadily))
    for names, start in zip(FLOODS.values(), starts, strict=True):
        if run.wants(*names):
            yield from flood(app, start, *names)


def flood(app, start, frame_name, call_name, rate_name):
    took, rates, ticks, gaps = {False: [], True: []}, {False: [], True: []}, [], []
    frames = QTimer(interval=16, timerType=Qt.TimerType.PreciseTimer)
    frames.timeout.connect(lambda: ticks.append(time.perf_counter()))
    for is_shown in [False, True] * ROUNDS:
        app.window.setVisible(is_shown)
        spin_until(lambda: not app.window.activity.feed.is_loading)
        if is_shown:
            frames.start()
        samples, reached = outcome(start())
        frames.stop()
        took[is_shown] += samples
        rates[is_shown].append(reached)
        gaps += [b - a for a, b in itertools.pairwise(ticks)]
        ticks.clear()

    def shown_and_hidden(samples, average):
        return {US: average(samples[True]), "hidden": average(samples[False])}

    yield compared(frame_name, {US: max(gaps), "median": statistics.median(gaps)}, under(0.05))
    for average in (statistics.median, statistics.mean):
        costs = shown_and_hidden(took, average)
        yield compared(f"{call_name}, {average.__name__}", costs, within(1.2, "hidden"))
    yield compared(rate_name, shown_and_hidden(rates, min), show=rate)


def filters(run, app, _caller):
    app.window.show()
    page = app.window.activity
    boxes, paints, answered = page.filters, Paints(page.calls.viewport()), []
    page.feed.changed.connect(lambda: answered.append(time.time()))
    for name in filter(run.wants, FILTERS):
        (text, ending), samples = FILTERS[name], []
        for _ in range(5):
            boxes.clear()
            spin_until(lambda: not page.feed.is_loading)
            answered.clear()
            began = time.time()
            boxes.text.setText(text)
            boxes.ending.setCurrentIndex(max(boxes.ending.findData(ending), 0))
            spin_until(lambda: answered)
            samples.append(paints.first_after(answered[0]) - began)
        yield typical_and_worst(name, samples, 0.2)
    boxes.clear()


def hidden(_run, app, caller):
    app.window.hide()
    spin_until(lambda: True)
    began = time.thread_time()
    outcome(caller.submit(traffic.call_steadily))
    yield compared(HIDDEN, {US: time.thread_time() - began})


# Each with the names of its rows. The history's come from preparing for the others.
PARTS = {
    filters: [*FILTERS, *HISTORY],
    prompt: [PROMPT],
    floods: [name for names in FLOODS.values() for name in names],
    hidden: [HIDDEN],
}


def measure(run, home, commands):
    (home / "notes").mkdir()
    (home / "notes" / "a.txt").write_text("A line.\n")
    os.environ.clear()
    os.environ.update(commands.env)
    locations = Locations.current()
    locations.create()
    commands.configure('[folders.notes]\npath = "~/notes"\n')
    history = history_file(locations.data)
    seconds = traffic.fill_history(history, run.inputs.chance("history"))
    rows = [
        compared(HISTORY[0], {US: seconds}),
        compared(HISTORY[1], {US: history.stat().st_size}, show=size),
    ]
    application = QApplication(["deskgate"])
    application.setQuitOnLastWindowClosed(False)
    app = DesktopApp(Runner(locations), leave=application.exit)
    app.start()
    try:
        app.open_window()
        spawning = multiprocessing.get_context("spawn")
        with ProcessPoolExecutor(
            1, spawning, traffic.connect, (commands.relay_command(),)
        ) as caller:
            outcome(caller.submit(traffic.call_steadily))  # warms both sides up
            for part, names in PARTS.items():
                if run.wants(*names):
                    rows += part(run, app, caller)
    finally:
        app.stop()
        application.shutdown()  # while its display is still there
    return rows
