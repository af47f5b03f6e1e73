"""GET /processes/list."""

import functools
import time
from collections.abc import Callable
from typing import Annotated, Any, Literal

from deskgate.gate.arguments import CursorArguments, about
from deskgate.gate.effects import Effect
from deskgate.gate.endpoint import Plan, Result
from deskgate.text import shortened
from deskgate_capabilities.processes import table
from deskgate_capabilities.processes.masking import masked_command

LISTING = Effect("processes.list")

_CPU_SAMPLE_SECONDS = 0.25
_COMMAND_CHARACTERS = 400
_ORDERS: dict[str, Callable[[Result], Any]] = {
    "memory": lambda row: -row["memory"],
    "cpu": lambda row: (-row["cpu_percent"], -row["cpu_seconds"]),
    "pid": lambda row: row["pid"],
    "name": lambda row: row["name"].casefold(),
}


class ListArguments(CursorArguments, frozen=True):
    name: Annotated[str, about("Part of the name or command line.")] | None = None
    pid: Annotated[int, about("Only this process.", ge=0, lt=2**31)] | None = None
    port: Annotated[int, about("Who listens on it.", ge=1, le=65535)] | None = None
    sort: Annotated[Literal["memory", "cpu", "pid", "name"], about("cpu adds cpu_percent.")] = (
        "memory"
    )
    jobs: Annotated[bool, about("List your own jobs instead.")] = False


def plan_list(arguments: ListArguments) -> Plan:
    summary = "list processes"
    if arguments.name:
        summary += f' named "{shortened(arguments.name, 60)}"'
    if arguments.pid is not None:
        summary += f" with pid {arguments.pid}"
    if arguments.port:
        summary += f" listening on port {arguments.port}"
    return Plan(summary, (LISTING,), lambda: {"processes": _rows(arguments)})


def row_of(process: table.Process) -> Result:
    return {
        "pid": process.pid,
        "parent": process.parent,
        "name": process.name,
        "user": process.user,
        "memory": process.memory,
        "cpu_seconds": round(process.cpu_seconds, 2),
        "started": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(process.started)),
        "command": _shown(process.argv),
    }


def _rows(arguments: ListArguments) -> list[Result]:
    processes = _matching(arguments)
    rows = [row_of(process) for process in processes]
    if arguments.sort == "cpu":
        for row, percent in zip(rows, _cpu_percents(processes), strict=True):
            row["cpu_percent"] = percent
    return sorted(rows, key=_ORDERS[arguments.sort])


def _matching(arguments: ListArguments) -> list[table.Process]:
    processes = table.every_process()
    if arguments.pid is not None:
        processes = [each for each in processes if each.pid == arguments.pid]
    if arguments.port:
        listeners = table.listening_on(arguments.port)
        processes = [each for each in processes if each.pid in listeners]
    if arguments.name:
        # Against the masked line, or a caller could find a secret letter by letter.
        part = arguments.name.casefold()
        processes = [p for p in processes if part in f"{p.name}\n{_shown(p.argv)}".casefold()]
    return processes


def _cpu_percents(processes: list[table.Process]) -> list[float]:
    """Of one core, measured now: an average since the start would hide what is busy."""

    def sample() -> list[tuple[table.Process | None, float]]:
        return [(table.find(each.pid), time.monotonic()) for each in processes]

    before = sample()
    time.sleep(_CPU_SAMPLE_SECONDS)
    return [
        round(100 * (new.cpu_seconds - old.cpu_seconds) / (end - start), 1)
        if old and new and old.started == new.started
        else 0.0
        for (old, start), (new, end) in zip(before, sample(), strict=True)
    ]


@functools.lru_cache(2048)
def _shown(argv: tuple[str, ...]) -> str:
    return shortened(masked_command(argv), _COMMAND_CHARACTERS)
