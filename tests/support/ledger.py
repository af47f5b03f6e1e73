"""A small capability for testing the gate itself: a list that calls append to and read."""

import threading

from deskgate.errors import CallError
from deskgate.gate.arguments import CursorArguments, PagedArguments
from deskgate.gate.effects import Effect
from deskgate.gate.endpoint import Capability, Endpoint, Plan, Preview

READ, WRITE = Effect("clipboard.read"), Effect("clipboard.write")


class Append(PagedArguments, frozen=True):
    text: str
    times: int = 1
    tags: tuple[str, ...] = ()


class Ledger:
    """Governed by the `[clipboard]` settings."""

    def __init__(self):
        self.entries = []
        self.version = 0
        self.is_full = False
        self.may_run = threading.Event()
        self.may_run.set()
        self.before_run = lambda: None

    def capabilities(self, _locations):
        append = Endpoint(
            *("POST", "/ledger/append", "Append.", Append, self._plan_append),
            needs=("clipboard.write",),
            contents=("text",),
            long_fields=("text",),
        )
        read = Endpoint(
            *("GET", "/ledger/read", "Read.", CursorArguments, self._plan_read),
            needs=("clipboard.read",),
            long_fields=("entries",),
        )
        return [Capability([append, read], {"/ledger/skill.md": "# Ledger\n\nKeeps a list."})]

    def _plan_append(self, arguments, _context):
        def run():
            self.before_run()
            assert self.may_run.wait(30)
            self.entries.append(arguments.text)
            return {"text": arguments.text * arguments.times}

        if self.is_full:
            return Plan.failing("append", (WRITE,), CallError("exists", "It is full."), (READ,))
        preview = Preview("text", arguments.text)
        return Plan("append", (WRITE,), run, lambda: preview, target=self.version)

    def _plan_read(self, _arguments, _context):
        return Plan("read", (READ,), lambda: {"entries": list(self.entries)})


def append(gate, text="x", **options):
    return gate.call("POST", "/ledger/append", text=text, **options)
