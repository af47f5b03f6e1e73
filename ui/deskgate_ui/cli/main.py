"""Parses the command line and hands over to the command."""

import importlib
import io
import os
import sys

from deskgate.errors import DeskgateError
from deskgate.text import visible
from deskgate_ui.cli.parser import LAUNCH, build_parser


def main() -> None:
    # Started with no console, as at login on Windows, Python has no streams at all.
    sys.stdout = sys.stdout or open(os.devnull, "w")  # noqa: SIM115
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    parser = build_parser()
    options, rest = parser.parse_known_args()
    # argparse takes key=value pairs only before the first option.
    if hasattr(options, "arguments") and not any(each.startswith("-") for each in rest):
        options.arguments += rest
    elif rest:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    if options.run != LAUNCH and (options.expose or options.headless):
        parser.error("--expose and --headless start the app, and take no command")
    if options.instance:
        os.environ["DESKGATE_HOME"] = options.instance
    module, _, function = options.run.rpartition(".")
    try:
        sys.exit(getattr(importlib.import_module(f"deskgate_ui.{module}"), function)(options))
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # `deskgate log | head`
        os._exit(0)
    except (DeskgateError, OSError) as error:
        sys.exit(f"deskgate: {visible(str(error), multiline=True)}")
