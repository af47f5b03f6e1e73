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


def by_name(findings: dict[str, Finding], has_config: bool) -> list[Finding]:
    """One for each server, mount or plugin, or else one that says why there is none."""
    if not findings:
        return [Finding("skipped", "None in the config.") if has_config else NEEDS_CONFIG]
    return [finding._replace(name=name) for name, finding in findings.items()]
