"""The sandbox of this system. Only Linux has one."""

import sys

__all__ = ["Sandbox"]

if sys.platform == "linux":
    from deskgate_capabilities.processes.bubblewrap import Sandbox
else:
    from deskgate.errors import CallError
    from deskgate_capabilities.files.guard import Guard, Place
    from deskgate_capabilities.processes.command import Command
    from deskgate_capabilities.processes.streams import ChildEnds
    from deskgate_capabilities.processes.trees import Started

    class Sandbox:
        def problem(self, guard: Guard, root: str) -> str | None:
            return "Deskgate has a sandbox only on Linux"

        def start(
            self,
            command: Command,
            guard: Guard,
            root: Place,
            login: dict[str, str],
            ends: ChildEnds,
        ) -> Started:
            raise CallError("unavailable", "Deskgate has a sandbox only on Linux.")
