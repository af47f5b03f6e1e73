"""The /processes endpoints."""

from deskgate.errors import CallError
from deskgate.gate.endpoint import Capability, Context, Endpoint, Plan
from deskgate.locations import Locations
from deskgate.workers import in_worker
from deskgate_capabilities.processes.killing import KillArguments, plan_kill
from deskgate_capabilities.processes.listing import ListArguments, plan_list
from deskgate_capabilities.processes.overview import JobsOverview
from deskgate_capabilities.processes.planning import RunArguments
from deskgate_capabilities.processes.running import Commands, InputArguments, OutputArguments
from deskgate_capabilities.processes.skill import SKILL


def processes_capability(locations: Locations) -> Capability:
    commands = Commands(locations)

    async def list_either(arguments: ListArguments, context: Context) -> Plan:
        return commands.plan_list(context) if arguments.jobs else plan_list(arguments)

    async def kill_either(arguments: KillArguments, context: Context) -> Plan:
        if arguments.job is not None and arguments.pid is None:
            return commands.plan_kill(arguments.job, arguments.force, context)
        if arguments.pid is None or arguments.job is not None:
            raise CallError("invalid", "Give either pid or job.")
        return await in_worker(plan_kill, arguments.pid, arguments.force, commands.jobs.keepers())

    return Capability(
        endpoints=[
            Endpoint(
                "GET",
                "/processes/list",
                "List running processes. Memory is in bytes.",
                ListArguments,
                list_either,
                needs=("processes.list",),
                long_fields=("processes",),
            ),
            Endpoint(
                "POST",
                "/processes/kill",
                "End a process or a job.",
                KillArguments,
                kill_either,
                needs=("processes.kill",),
            ),
            Endpoint(
                "POST",
                "/processes/run",
                "Run a command, by default in a sandbox with only its exposed folder and no "
                "network. With no exit_code in the result it is still running, as `job`. "
                "What it leaves in the background ends with it.",
                RunArguments,
                commands.plan_run,
                needs=("processes.run",),
                # A command line may hold a token. The summary has it with those masked.
                contents=("argv", "shell", "env", "stdin"),
                long_fields=("text",),
            ),
            Endpoint(
                "GET",
                "/processes/output",
                "Get a job's new output, and its exit_code once it has ended.",
                OutputArguments,
                commands.plan_output,
                needs=("processes.run",),
                long_fields=("text",),
            ),
            Endpoint(
                "POST",
                "/processes/input",
                "Send input to a job run with pty or keep_stdin, and get its answer.",
                InputArguments,
                commands.plan_input,
                needs=("processes.run",),
                contents=("text",),
                long_fields=("text",),
            ),
        ],
        documents={"/processes/skill.md": SKILL},
        stop=commands.jobs.stop,
        notices=commands.jobs.notices,
        overview=JobsOverview(commands.jobs),
    )
