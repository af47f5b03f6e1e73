"""What is remembered of a call."""

from typing import Any

import msgspec

UNFINISHED = ("running", "waiting")
WINDOW = "window"  # the caller of what the person did there. No door gives this name.


class CallRecord(msgspec.Struct):
    """Text from a caller is raw here: pass it through `deskgate.text.visible` to show it."""

    id: int  # grows with time
    started: float  # as time.time()
    caller: str
    method: str
    path: str
    arguments: dict[str, Any] = msgspec.field(default_factory=dict)  # contents only as sizes
    summary: str = ""  # "write projects/notes.md"; empty if the call was never planned
    decision: str = ""  # allow, deny, or ask while unanswered; empty if it never came to one
    decided_by: str = ""  # a setting, "rule 2", or "you" for an answer in a prompt
    # running, waiting (for approval, or for the caller to come back), ok, cancelled,
    # interrupted (the app died), or the reason of the error
    outcome: str = "running"
    message: str = ""
    duration_ms: float | None = None
    change: str | None = None  # names the undo data

    @property
    def finished(self) -> bool:
        # A wait that was answered "running" has ended, though its call has not.
        return self.outcome not in UNFINISHED or self.duration_ms is not None

    @property
    def title(self) -> str:
        return self.summary or f"{self.method} {self.path}"
