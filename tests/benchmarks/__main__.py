"""Times Deskgate and its peers, and prints Markdown tables. It needs Linux.

A missed target is reported in its row. A wrong answer ends its section, and the exit status is 1.
"""

import argparse
import importlib
import secrets
import signal
import sys
import tempfile
import time
import traceback
from pathlib import Path

from tests.benchmarks import machine
from tests.benchmarks.report import print_table
from tests.benchmarks.run import Run

# Each is a module with TITLE, ABOUT, COLUMNS and `rows(run)`.
SECTIONS = ("app", "calls", "throughput", "endpoints", "scaling", "mounts", "hub", "window")


def section_named(name):
    return importlib.import_module(f"tests.benchmarks.sections.{name}")


def parse(argv):
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    add = parser.add_argument
    add("sections", nargs="*", metavar="SECTION", help=f"{', '.join(SECTIONS)}; all by default")
    add("--only", default="", metavar="TEXT", help="just the rows whose name holds TEXT")
    add("--seed", type=int, default=secrets.randbelow(10**6), help="a new one by default")
    add("--folder", type=Path, default="/var/tmp", help="where to work (default: %(default)s)")
    options = parser.parse_args(argv)
    if unknown := [name for name in options.sections if name not in SECTIONS]:
        parser.error(f"there is no section {unknown[0]}. Choose from {', '.join(SECTIONS)}.")
    if sys.platform != "linux":
        parser.error("the benchmarks need Linux, for their desktop and network namespace.")
    if not options.folder.is_dir():
        parser.error(f"{options.folder} is not a folder.")
    if machine.file_system(options.folder) in ("tmpfs", "ramfs"):
        parser.error(f"{options.folder} is in memory, where fsync is free. Pass another --folder.")
    return options


def main(argv):
    options = parse(argv)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it cleans up
    print(machine.describe(options.folder), f"Inputs: `--seed {options.seed}`.", flush=True)
    printed, failed = 0, []
    with tempfile.TemporaryDirectory(prefix="bench-", dir=options.folder) as folder:
        run = Run(options.seed, Path(folder).resolve(), options.only)
        for name in options.sections or SECTIONS:
            began = time.monotonic()
            try:
                section = section_named(name)
                printed += print_table(section, section.rows(run))
            except Exception:
                traceback.print_exc()
                failed.append(name)
            print(f"[{name}: {time.monotonic() - began:.0f} s]", file=sys.stderr)
    if failed:
        sys.exit(f"Failed with --seed {options.seed}: {', '.join(failed)}")
    if not printed:
        sys.exit(f"No row's name holds {options.only!r}.")


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
