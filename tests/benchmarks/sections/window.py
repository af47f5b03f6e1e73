import multiprocessing
from concurrent.futures import ProcessPoolExecutor

from tests.benchmarks.report import COMPARED
from tests.benchmarks.run import Run
from tests.benchmarks.window.parts import PARTS, measure
from tests.benchmarks.window.traffic import RATE
from tests.support.app import App
from tests.support.desktop import Desktop

TITLE = "The window"
ABOUT = f"""
On a real X server, with a full history in which each call names a file of its own, the worst case
for a filter. A flood aims at {RATE:,} calls a second. A host may not reach that, so it is also made
on the service's own loop.
"""
COLUMNS = COMPARED


def rows(run):
    if not any(run.wants(*names) for names in PARTS.values()):
        return
    home = run.new_home()
    # The app runs where its frames can be watched, and takes over that process's environment.
    spawning = multiprocessing.get_context("spawn")
    with Desktop(home) as desktop, ProcessPoolExecutor(1, spawning) as pool:
        desktop.start_tray()
        afresh = Run(run.seed, run.folder, run.only)
        made = pool.submit(measure, afresh, home, App(home, desktop.env)).result()
    yield from (row for row in made if run.wants(row[0]))
