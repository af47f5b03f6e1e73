"""The /processes endpoints."""

from deskgate.errors import CallError
from deskgate.gate.endpoint import Capability, Context, Endpoint, Plan
from deskgate.locations import Locations
from deskgate_capabilities.processes.killing import KillArguments, plan_kill
from deskgate_capabilities.processes.listing import ListArguments, plan_list


def processes_capability(locations: Locations) -> Capability:
    def kill(arguments: KillArguments, context: Context) -> Plan:
        if arguments.pid is None:
            raise CallError("invalid", "Give a pid.")
        return plan_kill(arguments.pid, arguments.force)

    return Capability(
        endpoints=[
            Endpoint(
                "GET",
                "/processes/list",
                "List running processes.",
                ListArguments,
                plan_list,
                needs=("processes.list",),
                long_field="processes",
            ),
            Endpoint(
                "POST",
                "/processes/kill",
                "End a process.",
                KillArguments,
                kill,
                needs=("processes.kill",),
            ),
        ]
    )
