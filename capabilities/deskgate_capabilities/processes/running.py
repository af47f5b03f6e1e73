"""POST /processes/run, and the calls that come back to its job."""

import time
from typing import Annotated

from msgspec.structs import replace

from deskgate.errors import CallError
from deskgate.gate.arguments import CursorArguments, PagedArguments, about
from deskgate.gate.endpoint import Context, Plan, Preview, Result
from deskgate.locations import Locations
from deskgate.text import byte_size
from deskgate.workers import in_worker
from deskgate_capabilities.files.guard import Guard
from deskgate_capabilities.processes.command import restrictions_in
from deskgate_capabilities.processes.environment import current_login
from deskgate_capabilities.processes.hints import hint_for
from deskgate_capabilities.processes.jobs import Job, Jobs
from deskgate_capabilities.processes.planning import (
    LONGEST_INPUT,
    Planner,
    RunArguments,
    WaitSeconds,
)
from deskgate_capabilities.processes.sandbox import Sandbox
from deskgate_capabilities.processes.streams import ChildEnds
from deskgate_capabilities.processes.trees import Started, start_unconfined
from deskgate_capabilities.processes.words import mentions

_ENDING_CHARACTERS = 1000
_REMEMBERED_INPUT = 4096
_KILL_SECONDS = 10


class OutputArguments(CursorArguments, frozen=True):
    job: str
    wait_seconds: WaitSeconds = 10
    from_start: Annotated[bool, about("Also what was read before.")] = False


class InputArguments(PagedArguments, frozen=True):
    job: str
    text: Annotated[str, about("Sent as is: end a line with \\n.", max_length=LONGEST_INPUT)] = ""
    close: Annotated[bool, about("Then end its input.")] = False
    wait_seconds: WaitSeconds = 10


class Commands:
    def __init__(self, locations: Locations) -> None:
        self.jobs = Jobs()
        self._locations = locations
        self._login = current_login()
        self._sandbox = Sandbox()

    async def plan_run(self, arguments: RunArguments, context: Context) -> Plan:
        self.jobs.check_room()  # before a person is asked for nothing
        return await in_worker(self._plan_run, arguments, context)

    def _plan_run(self, arguments: RunArguments, context: Context) -> Plan:
        planner = Planner(arguments, context, Guard(self._locations, context), self._login)
        command = planner.command(self._sandbox)
        summary = f"run `{command.label}` in {planner.cwd.label}"
        if command.unconfined or command.network:
            summary += ", with no sandbox" if command.unconfined else ", with the network"
        if planner.failure:
            return Plan.failing(summary, command.effects, planner.failure, command.effects)

        was_asked = context.decide(*command.effects).decision == "ask"

        def launch(ends: ChildEnds) -> Started:
            if command.unconfined:
                return Started(start_unconfined(command.launch, ends))
            guard, root = planner.guard, planner.root
            if was_asked:  # links and folders may have changed meanwhile
                guard = Guard(self._locations, context)
                root = guard.place_at(command.root, True)
            return self._sandbox.start(command, guard, root, self._login.variables(), ends)

        async def run() -> Result:
            closes = not (arguments.pty or arguments.keep_stdin)
            job = await self.jobs.start(context.caller, command, launch, arguments.stdin, closes)
            job.unfinished_line = _unfinished(arguments.stdin)
            if arguments.timeout_seconds:
                job.end_after(arguments.timeout_seconds)
            await job.wait(arguments.wait_seconds)
            return await _result(job, arguments.max_bytes)

        return Plan(
            summary,
            command.effects,
            run,
            preview=lambda: Preview("text", command.description({"Input": arguments.stdin})),
            warning=command.warning(),
            # The sandbox is built from the settings that were planned with, so they must hold.
            target=(command.launch.argv, command.launch.cwd, command.restrictions),
        )

    async def plan_output(self, arguments: OutputArguments, context: Context) -> Plan:
        job = self._job(arguments.job, context)
        reads = (each for each in job.command.effects if each.action != "files.write")

        async def run() -> Result:
            await job.wait(arguments.wait_seconds, or_prompt_since=0)
            return await _result(job, arguments.max_bytes, arguments.from_start)

        effects = tuple(replace(each, settled=True) for each in reads)
        return Plan(f"read the output of `{job.command.label}`", effects, run)

    async def plan_input(self, arguments: InputArguments, context: Context) -> Plan:
        job = self._job(arguments.job, context)
        command, text = job.command, arguments.text
        if not (text or arguments.close):
            raise CallError("invalid", "Give text, or close. /processes/output only reads.")
        _check_takes_input(job)
        earlier = job.unfinished_line
        said = (*command.effects[0].mentions, *await in_worker(mentions, (), [earlier + text]))

        async def run() -> Result:
            _check_takes_input(job)
            if job.unfinished_line != earlier:
                raise CallError("conflict", "The job got other input meanwhile. Repeat the call.")
            sent_at = time.monotonic()
            job.streams.send(text, close=arguments.close)
            job.unfinished_line = _unfinished(earlier + text)
            await job.wait(arguments.wait_seconds, or_prompt_since=sent_at)
            return await _result(job, arguments.max_bytes)

        what = f"send {byte_size(len(text.encode()))} of input to" if text else "end the input of"
        texts = {"Already typed on this line": earlier, "Input": text}
        return Plan(
            f"{what} `{command.label}` in {command.folder}",
            tuple(replace(each, job=job.id, mentions=said) for each in command.effects),
            run,
            preview=lambda: Preview("text", command.description(texts)),
            warning=command.warning(),
        )

    def plan_kill(self, job_id: str, force: bool, context: Context) -> Plan:
        """It needs no permission, and so gives no output: stopping must always be possible."""
        job = self.jobs.find(context.caller, job_id)

        async def run() -> Result:
            job.end("kill", force=force)
            await job.wait(_KILL_SECONDS)
            return {**_state(job), "ended": job.ended.done(), **_notice(job)}

        return Plan(f"end its job `{job.command.label}`", (), run)

    def plan_list(self, context: Context) -> Plan:
        async def run() -> Result:
            return {"processes": [_row(job) for job in self.jobs.of(context.caller)]}

        return Plan("list its jobs", (), run)

    def _job(self, job_id: str, context: Context) -> Job:
        job = self.jobs.find(context.caller, job_id)
        command, config = job.command, context.config
        # A folder that is no longer exposed is left for policy to deny.
        if command.folder in config.folders and not (
            restrictions_in(config, command.folder, command.root) <= command.restrictions
        ):
            raise CallError(
                "denied",
                f"What may be reached in {command.folder} has changed since this job started. "
                "Kill it, and run the command again.",
            )
        return job


async def _result(job: Job, max_bytes: int, from_start: bool = False) -> Result:
    result, output = {**_state(job), **_notice(job)}, job.streams.output
    final = job.ended.done()

    def read() -> Result:
        text, dropped = output.take(final=final, from_start=from_start)
        if dropped:
            result["dropped_bytes"] = dropped
        if len(text.encode()) > max_bytes >= 8 * _ENDING_CHARACTERS:
            result["ending"] = text[-_ENDING_CHARACTERS:]  # usually the verdict
        failed = result.get("exit_code") and not job.ended_by
        if failed and (hint := hint_for(job.command, output.last_words(), job.caveat)):
            result["hint"] = hint
        return {**result, "text": text}

    return await in_worker(read)


def _state(job: Job) -> Result:
    state: Result = {"job": job.id}
    if job.ended.done():
        state["exit_code"] = job.exit_code
        if job.ended_by:
            state["ended_by"] = job.ended_by
    if job.command.unconfined:
        state["unconfined"] = True
    return state


def _notice(job: Job) -> Result:
    notice, job.notice = job.notice, ""
    return {"notice": notice} if notice else {}


def _row(job: Job) -> Result:
    started = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(job.started_at))
    command = job.command
    return {**_state(job), "command": command.label, "folder": command.folder, "started": started}


def _check_takes_input(job: Job) -> None:
    if job.ended.done():
        raise CallError("invalid", "The job has ended. /processes/output has its exit code.")
    if not job.streams.input_open:
        raise CallError(
            "invalid", "The job's input is closed. To send some, run it with pty or keep_stdin."
        )


def _unfinished(text: str) -> str:
    return text.rpartition("\n")[2][-_REMEMBERED_INPUT:]
