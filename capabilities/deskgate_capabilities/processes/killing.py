"""POST /processes/kill."""

import os
import time
from contextlib import suppress
from typing import Annotated

import psutil

from deskgate.errors import CallError
from deskgate.gate.arguments import Arguments, about
from deskgate.gate.effects import Effect
from deskgate.gate.endpoint import Plan, Preview, Result
from deskgate.text import byte_size
from deskgate_capabilities.processes import table
from deskgate_capabilities.processes.listing import LISTING, row_of

_EFFECTS = (Effect("processes.kill"),)
_PATIENCE_SECONDS = 2


class KillArguments(Arguments, frozen=True):
    pid: Annotated[int, about("A process.", lt=2**31)] | None = None
    job: Annotated[str, about("Or a job of yours, with all it started.")] | None = None
    force: Annotated[bool, about("Give it no chance to clean up.")] = False


def plan_kill(pid: int, force: bool, keepers: set[int]) -> Plan:
    if pid < 2:
        raise CallError("invalid", f"{pid} is not a process that can be ended. Give a pid above 1.")
    if pid == os.getpid():
        raise CallError("denied", "That is Deskgate itself. Only the person can quit it.")
    if pid in keepers:
        raise CallError("denied", "That is the part of Deskgate that holds a job. Kill the job.")
    verb = "force-quit" if force else "end"
    # Linux takes a thread's id for its process, Deskgate's included. `pid_exists` does not.
    process = table.find(pid) if psutil.pid_exists(pid) else None
    if process is None:
        return Plan.failing(f"{verb} process {pid}", _EFFECTS, _gone(pid), (LISTING,))
    return Plan(
        f"{verb} process {pid} ({process.name})",
        _EFFECTS,
        run=lambda: _kill(process, force),
        preview=lambda: _preview(process),
        warning="Work that the process has not saved may be lost.",
        target=(pid, process.started),
    )


def _preview(process: table.Process) -> Preview:
    lines = [
        f"Process: {process.name} (pid {process.pid})",
        f"Command: {row_of(process)['command']}",
        f"User:    {process.user}",
        f"Started: {time.strftime('%Y-%m-%d %H:%M:%S', time.localtime(process.started))}",
        f"Memory:  {byte_size(process.memory)}",
    ]
    return Preview("text", "\n".join(lines))


def _kill(shown: table.Process, force: bool) -> Result:
    try:
        # From here on psutil refuses to signal any other process that takes the pid.
        process = psutil.Process(shown.pid)
        now = table.find(shown.pid)
        if now is None or now.started != shown.started:
            raise _gone(shown.pid)
        if force:
            process.kill()
        else:
            process.terminate()
    except psutil.NoSuchProcess:
        raise _gone(shown.pid) from None
    except psutil.AccessDenied:
        message = f"The system does not let this user end process {shown.pid}."
        raise CallError("failed", message) from None
    if _ends_soon(process):
        return {"pid": shown.pid, "ended": True}
    advice = "Check again later." if force else "Check again later, or repeat with force."
    return {"pid": shown.pid, "ended": False, "hint": f"It is still running. {advice}"}


def _ends_soon(process: psutil.Process) -> bool:
    # Not `process.wait`, which would take the exit code of a child of ours from its job.
    deadline = time.monotonic() + _PATIENCE_SECONDS
    with suppress(psutil.NoSuchProcess):
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            if time.monotonic() > deadline:
                return False
            time.sleep(0.01)
    return True


def _gone(pid: int) -> CallError:
    return CallError("not_found", f"There is no process {pid}. List the processes again.")
