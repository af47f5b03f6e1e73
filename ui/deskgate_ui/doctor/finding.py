"""What a check reports."""

from typing import Literal, NamedTuple, Self

# A failure: something that was set up does not work. A warning: the app does with less.
Level = Literal["ok", "skipped", "warning", "failure"]


class Finding(NamedTuple):
    level: Level
    detail: str
    remedy: str = ""
    name: str | None = None  # which folder, server, mount, plugin or host

    @classmethod
    def of_message(cls, level: Level, message: object, name: str | None = None) -> Self:
        """From one of the app's own messages, which give the cause and then the remedy."""
        cause, stop, remedy = str(message).partition(". ")
        return cls(level, cause + stop.strip(), remedy or "See the diagnostic log.", name)


NEEDS_CONFIG = Finding("skipped", "Not checked until the config loads.")
